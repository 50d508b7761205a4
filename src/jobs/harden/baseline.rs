//! The accepted solutions as they are: that they pass the tests, and how long they take.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::Context;
use super::record::{Expected, PassedTest, Passes};
use super::screening::Screener;
use crate::host::Program;
use crate::util::{Digest, Error, ErrorKind, Result, Verdict, files, parallel};

/// Of the time. Solutions that are not reached by then wait for the next run.
const SHARE: f64 = 0.3;

pub struct Original {
    pub program: Arc<Program>,
    pub object_code: Digest,
    pub passes: Passes,
}

pub struct Baseline {
    /// The reference comes first.
    pub originals: Vec<Original>,
    pub unreached: Vec<PathBuf>,
}

impl Baseline {
    pub fn measure(context: Context<'_>, screener: &Screener<'_>) -> Result<Self> {
        let (helpers, progress) = (context.helpers, context.helpers.host.progress);
        let reference = helpers
            .reference
            .program(helpers.problem.reference.as_deref().unwrap_or(Path::new("")))?;
        let accepted = helpers.problem.solutions.iter().filter(|solution| solution.is_model());
        let mut paths = vec![&reference.path];
        for path in context.options.only.iter().chain(accepted.map(|solution| &solution.source)) {
            if paths.iter().all(|known| !files::is_same(known, path)) {
                paths.push(path);
            }
        }
        let help = "mend it or the tests first; `rinkside verify` shows more";
        let original = Original::measure(context, screener, reference.clone(), || false)
            .map_err(|error| error.context("the reference cannot be trusted").hint(help))?;
        let mut baseline = Self { originals: Vec::from_iter(original), unreached: Vec::new() };
        for &path in &paths[1..] {
            let is_named = context.options.only.contains(path);
            let is_late = || !is_named && context.is_past(SHARE);
            let measure = || match helpers.programs.compile_submission(path)? {
                Ok(program) => Original::measure(context, screener, Arc::new(program), is_late),
                Err(error) => Err(error.of(path.display(), 3)),
            };
            match if is_late() { Ok(None) } else { measure() } {
                Ok(Some(original)) => baseline.originals.push(original),
                Ok(None) => baseline.unreached.push(path.clone()),
                Err(error) if is_named || error.kind == ErrorKind::Host => return Err(error),
                Err(Error { message, .. }) => {
                    progress.warn(&format!("left out {}: {}", path.display(), message.trim_end()))
                }
            }
        }
        Ok(baseline)
    }
}

impl Original {
    /// `None` if it became too late.
    fn measure(
        context: Context<'_>,
        screener: &Screener<'_>,
        program: Arc<Program>,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<Option<Self>> {
        let host = context.helpers.host;
        let mut record = screener.record(Expected::Accepted, program.identity);
        let new =
            Vec::from_iter(screener.tests.iter().filter(|(id, _)| !record.passed.contains_key(id)));
        host.progress.stage(&program.path.to_string_lossy(), Some(new.len()));
        let passes = parallel::try_map(host.jobs, &new, |&&(id, test)| {
            if is_late() {
                return Ok(None);
            }
            let outcome =
                screener.outcome(&program, test, context.helpers.problem.rules.limits.time)?;
            host.progress.step();
            if outcome.verdict == Verdict::Accepted {
                return Ok(Some((id, PassedTest { cpu: outcome.run.cpu, score: outcome.score })));
            }
            let (path, name) = (program.path.display(), &test.plan.name);
            Err(Error::package(format!(
                "{path} gets {} on test `{name}`: {}",
                outcome.verdict, outcome.reason
            )))
        })?;
        record.passed.extend(passes.iter().flatten().copied());
        record.save(&host.cache);
        record.passed.retain(|id, _| screener.tests.iter().any(|(own, _)| own == id));
        let original = Self { object_code: program.object_code(), program, passes: record.passed };
        Ok(passes.iter().all(Option::is_some).then_some(original))
    }
}
