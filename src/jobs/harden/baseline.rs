//! The accepted solutions as they are: that they pass the tests, and how long they take.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::context::Context;
use super::record::{Expected, PassedTest, Passes};
use super::screening::Screener;
use crate::host::Program;
use crate::problem::Test;
use crate::util::{Digest, Error, ErrorKind, Result, Verdict, files, parallel};

/// Of the time. Solutions that are not reached by then wait for the next run.
const SHARE: f64 = 0.3;

pub struct Original {
    pub program: Arc<Program>,
    pub object_code: Digest,
    /// Set once it has passed every test.
    pub passes: OnceLock<Passes>,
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
        let mut baseline =
            Self { originals: vec![Original::new(reference.clone())], unreached: Vec::new() };
        // Submissions need no times of the reference, and it has just given these answers.
        let can_wait = |test: &Test| {
            let is_its_own = test.plan.answer.is_none() && test.plan.settings.reference.is_none();
            is_its_own
                && helpers.problem.rules.kind.has_answers()
                && !context.options.submissions.is_empty()
        };
        baseline.measure_reference(context, screener, can_wait)?;
        for &path in &paths[1..] {
            let is_named = context.options.only.contains(path);
            let is_late = || !is_named && context.is_past(SHARE);
            let measure = || match helpers.programs.compile_submission(path)? {
                Ok(program) => {
                    let original = Original::new(Arc::new(program));
                    original.measure(context, screener, |_| is_late())?;
                    Ok(Some(original).filter(|own| own.passes.get().is_some()))
                }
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

    /// A later call goes on with the tests that were passed over.
    pub fn measure_reference(
        &self,
        context: Context<'_>,
        screener: &Screener<'_>,
        passes_over: impl Fn(&Test) -> bool + Sync,
    ) -> Result<()> {
        let help = "mend it or the tests first; `rinkside verify` shows more";
        self.originals[0]
            .measure(context, screener, passes_over)
            .map_err(|error| error.context("the reference cannot be trusted").hint(help))
    }
}

impl Original {
    fn new(program: Arc<Program>) -> Self {
        Self { object_code: program.object_code(), program, passes: OnceLock::new() }
    }

    fn measure(
        &self,
        context: Context<'_>,
        screener: &Screener<'_>,
        passes_over: impl Fn(&Test) -> bool + Sync,
    ) -> Result<()> {
        if self.passes.get().is_some() {
            return Ok(());
        }
        let (host, program) = (context.helpers.host, &self.program);
        let mut record = screener.record(Expected::Accepted, program.identity);
        let new =
            Vec::from_iter(screener.tests.iter().filter(|(id, _)| !record.passed.contains_key(id)));
        host.progress.stage(&program.path.to_string_lossy(), Some(new.len()));
        let passes = parallel::try_map(host.jobs, &new, |&&(id, test)| {
            if passes_over(test) {
                return Ok(None);
            }
            let outcome =
                screener.outcome(program, test, context.helpers.problem.rules.limits.time)?;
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
        if passes.iter().all(Option::is_some) {
            let _ = self.passes.set(record.passed);
        }
        Ok(())
    }
}
