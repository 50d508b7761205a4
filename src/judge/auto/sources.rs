//! What a package offers to infer from: its inputs, and the texts and the runs of its validators.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::tracer::HookedValidator;
use crate::host::{Host, Limits, Role};
use crate::input::infer::Hints;
use crate::input::trace::Tracer;
use crate::judge::guess_time::SMALL_INPUT;
use crate::judge::programs::{self, Caching, Programs};
use crate::judge::validators::Validators;
use crate::problem::{Generator, Helper, Input, Problem, Validator};
use crate::util::{ErrorKind, MIB, Result, text};

/// A validator can loop on an input that its author never thought of.
const SMALL_INPUT_TIME: Duration = Duration::from_secs(1);
const MOST_SMALL: usize = 200;
const MOST_LARGE: usize = 12;
const LARGEST_INPUT: usize = 16 << 20;
/// A header that is longer is a library, and its numbers are not the problem's.
const LONGEST_OWN_HEADER: usize = 3000;
/// How many runs to spend, by how long a language takes to start.
const QUICK_RUNS: usize = 1200;
const SLOW_RUNS: usize = 100;
/// Reading this much takes a compiled validator as long as starting.
const BYTES_PER_RUN: usize = 20_000;
const QUICK_LANGUAGES: [&str; 7] = ["c", "cpp", "rust", "go", "haskell", "python", "pypy"];

pub struct Sources {
    pub tracer: Option<Arc<dyn Tracer>>,
    pub hints: Hints,
    pub runs: usize,
    pub bytes_per_run: usize,
    pub is_python: bool,
}

impl Sources {
    pub fn gather(
        problem: &Problem,
        programs: &Programs<'_>,
        validators: &Validators<'_>,
    ) -> Result<Self> {
        let (mut hints, mut tracer, mut languages) = (Hints::default(), None, Vec::new());
        for validator in validators.usable() {
            match validator {
                Validator::Spec(spec) => hints.add(&spec.text),
                Validator::Checktestdata(script) => {
                    hints.add(&script.text);
                    tracer.get_or_insert(script.clone() as Arc<dyn Tracer>);
                }
                Validator::Program(path) if problem.settings.runs_of(path).is_empty() => {}
                Validator::Program(path) => {
                    let read = programs.read(path, Role::Helper)?;
                    let is_own = |name: &String, size| {
                        read.source.units.contains(name) || size < LONGEST_OWN_HEADER
                    };
                    let own = read
                        .source
                        .files
                        .iter()
                        .filter(|file| is_own(&file.name, file.bytes.len()));
                    own.for_each(|file| hints.add(&text::decode(&file.bytes)));
                    languages.push((path, read.language));
                }
            }
        }
        for (path, _) in &languages {
            hints.add(&problem.settings.validator_arguments_for(path).join(" "));
            let (plain, hooked) = std::thread::scope(|scope| {
                let plain = scope.spawn(|| programs.helper(Helper::Validator, path));
                let hooked = tracer.is_none().then(|| hooked(problem, programs, path));
                (plain.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), hooked)
            });
            plain?;
            tracer = tracer.or(hooked.transpose()?.flatten());
        }
        let all_in =
            |names: &[&str]| languages.iter().all(|(_, own)| names.contains(&own.as_str()));
        let runs = if all_in(&QUICK_LANGUAGES) { QUICK_RUNS } else { SLOW_RUNS };
        let has_python = languages.iter().any(|(_, own)| own == "python");
        let bytes_per_run = BYTES_PER_RUN / if has_python { 5 } else { 1 };
        Ok(Self {
            tracer,
            hints,
            runs,
            bytes_per_run,
            is_python: has_python && all_in(&["python"]),
        })
    }

    /// A fork server is quicker still, and keeps no word of why an input was refused.
    pub fn quick_validators<'a>(
        &self,
        problem: &'a Problem,
        host: &'a Host<'a>,
        needs_reasons: bool,
    ) -> Result<Validators<'a>> {
        let mut rules = problem.rules.clone();
        rules.limits.helper_time =
            Some(SMALL_INPUT_TIME * if self.runs == QUICK_RUNS { 1 } else { 5 });
        let mut programs = Programs::new(rules, programs::Sources::OnDisk(&problem.build), host)?;
        (programs.uses_fork_servers, programs.kept_warnings) =
            (self.is_python && !needs_reasons, Some(Mutex::default()));
        Ok(Validators::new(problem, Arc::new(programs)).for_guesses())
    }
}

/// Good enough to learn from. `None` if it takes an ordinary run to tell.
pub fn guess_validity(quick: &Validators<'_>, input: &[u8]) -> Option<bool> {
    match (input.len() <= SMALL_INPUT).then(|| quick.validate(input, Caching::None))? {
        Ok(validity) => Some(validity.is_ok()),
        Err(error) => (error.kind == ErrorKind::TooSlow).then_some(false),
    }
}

fn hooked(
    problem: &Problem,
    programs: &Programs<'_>,
    path: &Path,
) -> Result<Option<Arc<dyn Tracer>>> {
    let usual = problem.rules.limits.for_helper();
    let small =
        Limits { cpu: SMALL_INPUT_TIME, wall: 5 * SMALL_INPUT_TIME, output: 16 * MIB, ..usual };
    let arguments = problem.settings.validator_arguments_for(path);
    let built = HookedValidator::build(programs, path, arguments, [small, usual])?;
    Ok(built.map(|own| Arc::new(own) as _))
}

/// The inputs of the tests that need no program, the shortest first.
pub fn inputs(problem: &Problem, wants_large: bool) -> Result<Vec<Vec<u8>>> {
    let size = |input: &Input| match input {
        Input::Given(data) => {
            data.path().and_then(|path| path.metadata().ok()).map_or(0, |own| own.len() as usize)
        }
        _ => 0,
    };
    let mut tests =
        Vec::from_iter(problem.tests.iter().map(|test| (size(&test.input), &test.input)));
    tests.retain(|(size, _)| *size <= LARGEST_INPUT);
    tests.sort_by_key(|(size, _)| *size);
    let (small, large) = tests.split_at(tests.partition_point(|(size, _)| *size <= SMALL_INPUT));
    let wanted = if wants_large { MOST_LARGE } else { usize::from(small.is_empty()) };
    let large = large.iter().rev().step_by(large.len() / MOST_LARGE + 1).rev().take(wanted);
    let mut all = Vec::new();
    for (_, input) in small.iter().step_by(small.len() / MOST_SMALL + 1).chain(large) {
        all.extend(match input {
            Input::Given(data) => Some(text::clean(data.read()?)),
            Input::Generated(draw) => match &draw.recipe.generator {
                Generator::Family(family, values) => {
                    family.generate(values, draw.seed.unwrap_or(0)).ok()
                }
                Generator::Spec(spec, options) => {
                    spec.generate(options, draw.seed.unwrap_or(0)).ok()
                }
                Generator::Program(_) | Generator::Auto => None,
            },
            Input::Commanded(_) => None,
        });
    }
    all.retain(|input| !input.trim_ascii().is_empty() && input.len() <= LARGEST_INPUT);
    all.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    all.dedup();
    Ok(all)
}
