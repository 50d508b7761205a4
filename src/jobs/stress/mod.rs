//! Finding an input on which a program fails, making it again, and making it small.

mod finding;
mod result;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::options::PackageOptions;
use crate::formats::{NewTest, check_new_name, save_test};
use crate::host::{Host, HostSettings};
use crate::judge::{Failure, Helpers, Reproducer};
use crate::problem::Recipe;
use crate::search::{Oracle, REPEATS, Tester, can_shrink, recipe_for, shrink_case};
use crate::util::{Error, Result, Verdict, files, text};
pub use finding::Inputs;
use finding::{FoundCase, at_seed, beside_generators, in_given, in_random};
pub use result::{Counterexample, FailedInput, StressResult};

/// Of the time and the inputs, for `auto` beside generators.
const AUTO_SHARE: f64 = 0.25;

pub struct StressOptions {
    pub package: PackageOptions,
    pub source: PathBuf,
    pub inputs: Inputs,
    /// How long to shrink a failure for, if at all.
    pub shrink_for: Option<Duration>,
    /// A new file for the failing input.
    pub out: Option<PathBuf>,
    /// The name of a new test for it.
    pub save: Option<String>,
}

pub fn stress(settings: &HostSettings<'_>, options: &StressOptions) -> Result<StressResult> {
    let mut problem = options.package.problem()?;
    options.save.iter().try_for_each(|name| check_new_name(&problem, name).map(drop))?;
    if let Some(path) = options.out.as_ref().filter(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::usage(format!("{} already exists", path.display()))
            .hint("choose another name for --out"));
    }
    let host = Host::start(settings)?;
    options.package.settle(&mut problem, &host)?;
    host.progress.warn_all(&problem.warnings);
    if problem.stress.is_empty() && !(problem.validators.is_empty() && problem.tests.is_empty()) {
        problem.stress.push(Arc::new(Recipe::auto("")));
    }
    let (reproducer, helpers) =
        (options.package.reproducer(&problem, settings), Helpers::new(&problem, &host)?);
    let mut result = search(&helpers, &reproducer, options)?;
    result.save_error = save(&mut result, &helpers, options).err();
    Ok(result)
}

pub fn search(
    helpers: &Helpers<'_>,
    reproducer: &Reproducer,
    options: &StressOptions,
) -> Result<StressResult> {
    let (problem, StressOptions { source, inputs, shrink_for, .. }) = (helpers.problem, options);
    if problem.reference.is_none() && problem.rules.kind.has_answers() {
        return Err(Error::usage("there is no reference solution to compare with")
            .hint("name one with --ref SOURCE"));
    }
    let seed = match *inputs {
        Inputs::Random { seed, .. } | Inputs::Seed { seed, .. } => {
            recipe_for(&problem.stress, seed).map(|_| Some(seed))?
        }
        Inputs::Given { .. } => None,
    };
    let compiled = thread::scope(|scope| {
        let compiling = scope.spawn(|| helpers.programs.compile_submission(source));
        helpers.prepare(problem.stress.iter().filter_map(|recipe| seed.and(recipe.program())))?;
        compiling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    let is_stress = matches!(inputs, Inputs::Random { .. });
    let mut result = StressResult { source: source.clone(), seed, is_stress, ..Default::default() };
    let program = match compiled {
        Ok(program) => program,
        Err(error) => {
            let failure = Failure::of_compile(&error, reproducer.replay_input(source, b""));
            let (input, expected, output, origin, is_flaky, shrunk) = Default::default();
            let case = FailedInput { input, expected, output, failure };
            return Ok(StressResult {
                found: Some(Counterexample { case, origin, is_flaky, shrunk }),
                ..result
            });
        }
    };
    let (tester, started, mut has_passed, found);
    (tester, started, has_passed) =
        (Tester::new(Oracle::new(helpers), &program), Instant::now(), false);
    result.iterations = 1;
    match inputs {
        &Inputs::Random { seed, count, time } => {
            let adds_auto = options.package.recipe.is_none()
                && problem.spec().is_none()
                && helpers.validators.exist()
                && !problem.stress.iter().any(|recipe| recipe.is_auto());
            // The generators go first and undisturbed, since released seeds pin their inputs.
            let share =
                |part: f64| time.map(|time| if adds_auto { time.mul_f64(part) } else { time });
            let mut first;
            (result.iterations, first) =
                in_random(tester, &problem.stress, seed, count, share(1.0 - AUTO_SHARE))?;
            if first.is_none() && adds_auto {
                let count = count.map(|count| (count as f64 * AUTO_SHARE).ceil() as usize);
                (result.auto_iterations, first) =
                    beside_generators(tester, seed, count, share(AUTO_SHARE))?;
            }
            found = first;
        }
        Inputs::Seed { seed, hash } => found = at_seed(tester, *seed, hash.as_deref())?,
        // Someone who asks to shrink an input has seen it fail, so a pass is tried again.
        Inputs::Given { input, path } => {
            (has_passed, found) =
                in_given(tester, input, path.as_deref(), 1 + shrink_for.map_or(0, |_| REPEATS))?
        }
    }
    result.elapsed = started.elapsed();
    let found = found.map(|found| examine(tester, found, has_passed, reproducer, options));
    Ok(StressResult { found: found.transpose()?, ..result })
}

/// Confirms a failure, shrinks it if that is wanted, and gives it its commands.
fn examine(
    tester: Tester<'_>,
    (case, origin): FoundCase,
    mut is_flaky: bool,
    reproducer: &Reproducer,
    StressOptions { source, inputs, shrink_for, .. }: &StressOptions,
) -> Result<Counterexample> {
    let (Helpers { problem, host, .. }, mut shrunk) = (tester.oracle.helpers, None);
    let is_doubted = matches!(inputs, Inputs::Random { .. }) || shrink_for.is_some();
    if is_doubted && case.outcome.verdict != Verdict::JudgeError {
        is_flaky |= !tester.confirms(&case)?;
        if let Some(time) = shrink_for.filter(|_| !is_flaky && can_shrink(&case, host.progress)) {
            shrunk = shrink_case(tester, &case, time, &OnceLock::new())?;
            is_flaky = shrunk.is_none();
        }
    }
    let command = match (&origin, inputs) {
        (Some((recipe, seed)), _) if !recipe.is_auto() => {
            reproducer.replay(source, recipe, *seed, &case.candidate.input)
        }
        (_, Inputs::Given { path: Some(path), .. }) => reproducer.replay_file(source, path),
        _ => reproducer.replay_input(source, &case.candidate.input),
    };
    let shrunk = shrunk.map(|(case, shrinking)| {
        let command = reproducer.replay_input(source, &case.candidate.input);
        (FailedInput::new(&case, problem, "the shrunk input", command), shrinking)
    });
    let case = FailedInput::new(&case, problem, &case.candidate.origin, command);
    Ok(Counterexample { case, origin, is_flaky, shrunk })
}

fn save(result: &mut StressResult, helpers: &Helpers<'_>, options: &StressOptions) -> Result<()> {
    let has_input = |found: &&Counterexample| found.case.failure.verdict != Verdict::CompileError;
    let Some(found) = result.found.as_ref().filter(has_input) else { return Ok(()) };
    let (case, how) =
        found.shrunk.as_ref().map_or((&found.case, "From"), |(case, _)| (case, "Shrunk from"));
    if let Some(path) = &options.out {
        files::create(path, &case.input)?;
        result.written = Some(path.clone());
    }
    if let Some(name) = options.save.clone() {
        let (program, verdict) =
            (result.source.file_name().unwrap_or_default().display(), case.failure.verdict);
        let comment = format!("Gives {program} {verdict}. {how} {}.", found.case.failure.subject);
        let comment = text::snippet(comment.as_bytes(), 300);
        let test = NewTest {
            name,
            group: None,
            input: &case.input,
            answer: &case.expected,
            comment,
            is_described: false,
        };
        let copies = super::placing::place(helpers, vec![test])?;
        helpers.host.progress.hold_signals();
        result.saved = Some(save_test(helpers.problem, &copies)?);
    }
    Ok(())
}
