//! Finding an input on which a program fails, making it again, and making it small.

mod schedule;
mod shrinking;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::host::{End, Program};
use crate::judge::{Caching, Failure, Invalid, Jury, Outcome, Reproducer};
use crate::problem::Recipe;
use crate::util::{Digest, Error, Result, Verdict};
pub use schedule::Budget;
pub use shrinking::{Ending, Shrunk};

/// How often a failure has to repeat before it is believed.
const REPEATS: usize = 2;

/// An input on which the program fails, with the reference's answer and what the program printed.
#[derive(Clone, Debug)]
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub output: Vec<u8>,
    pub failure: Failure,
    /// `None` when the source does not compile.
    end: Option<End>,
}

impl Case {
    pub fn has_input(&self) -> bool {
        self.end.is_some()
    }

    /// The same verdict and, for a crash, the same signal or exit code.
    fn is_like(&self, outcome: &Outcome) -> bool {
        outcome.verdict == self.failure.verdict
            && (outcome.verdict != Verdict::RuntimeError || Some(outcome.run.end) == self.end)
    }
}

#[derive(Debug)]
pub struct Counterexample {
    pub case: Case,
    /// The recipe and the seed, if the input was generated.
    pub origin: Option<(Arc<Recipe>, u64)>,
    /// Whether the program did not fail in the same way each time.
    pub is_flaky: bool,
    pub shrunk: Option<Shrunk>,
}

impl Counterexample {
    fn new(case: Case, origin: Option<(Arc<Recipe>, u64)>) -> Self {
        Self { case, origin, is_flaky: false, shrunk: None }
    }

    pub fn smallest(&self) -> &Case {
        self.shrunk.as_ref().map_or(&self.case, |shrunk| &shrunk.case)
    }
}

/// Where the inputs come from.
pub enum Quarry<'a> {
    Stress {
        seed: u64,
        budget: Budget,
    },
    Seed {
        seed: u64,
        hash: Option<&'a str>,
    },
    /// The path is `None` for standard input.
    Given {
        input: Vec<u8>,
        path: Option<&'a Path>,
    },
}

#[derive(Debug, Default)]
pub struct Search {
    pub source: PathBuf,
    pub seed: Option<u64>,
    pub is_stress: bool,
    pub iterations: usize,
    pub elapsed: Duration,
    pub found: Option<Counterexample>,
    pub saved: Option<PathBuf>,
    pub written: Option<PathBuf>,
}

enum Attempt {
    Passed,
    Skipped,
    Failed(Box<Counterexample>),
}

pub struct Hunter<'a> {
    jury: &'a Jury<'a>,
    reproducer: &'a Reproducer,
    /// How long to shrink a failure for, if at all.
    shrink_for: Option<Duration>,
    small_inputs: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> Hunter<'a> {
    pub fn new(
        jury: &'a Jury<'a>,
        reproducer: &'a Reproducer,
        shrink_for: Option<Duration>,
    ) -> Self {
        Self { jury, reproducer, shrink_for, small_inputs: OnceLock::new() }
    }

    /// `None` unless the program fails on the input, and reliably so on the result.
    pub fn shrink_input(
        &self,
        program: &Program,
        input: &[u8],
        time: Duration,
    ) -> Result<Option<Vec<u8>>> {
        let Some(case) = self.try_input(program, input, Default::default)? else { return Ok(None) };
        let mut found = Counterexample::new(case, None);
        self.shrink(program, &mut found, time)?;
        Ok(found.shrunk.map(|shrunk| shrunk.case.input))
    }

    pub fn search(&self, source: &Path, quarry: &Quarry<'_>) -> Result<Search> {
        let problem = self.jury.problem;
        if problem.reference.is_none() && problem.has_reference_answers() {
            return Err(Error::usage("there is no reference solution to compare with")
                .hint("name one with --ref SOURCE"));
        }
        let seed = match *quarry {
            Quarry::Stress { seed, .. } | Quarry::Seed { seed, .. } => {
                self.recipe_for(seed).map(|_| Some(seed))?
            }
            Quarry::Given { .. } => None,
        };
        let compiled = std::thread::scope(|scope| {
            let compiling = scope.spawn(|| self.jury.compile(source));
            self.jury.prepare(
                problem
                    .stress
                    .iter()
                    .filter_map(|recipe| recipe.program())
                    .filter(|_| seed.is_some()),
            )?;
            compiling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let is_stress = matches!(quarry, Quarry::Stress { .. });
        let (mut search, started) = (
            Search { source: source.to_owned(), seed, is_stress, ..Search::default() },
            Instant::now(),
        );
        let program = match compiled {
            Ok(program) => program,
            Err(error) => {
                let failure =
                    Failure::of_compile(&error, self.reproducer.replay_input(source, b""));
                let case = Case {
                    input: Vec::new(),
                    expected: Vec::new(),
                    output: Vec::new(),
                    failure,
                    end: None,
                };
                return Ok(Search { found: Some(Counterexample::new(case, None)), ..search });
            }
        };
        (search.iterations, search.found) = match quarry {
            Quarry::Stress { seed, budget } => self.stress(&program, *seed, *budget)?,
            Quarry::Seed { seed, hash } => match self.attempt(&program, *seed, *hash, false)? {
                Attempt::Failed(found) => (1, Some(*found)),
                Attempt::Passed | Attempt::Skipped => (1, None),
            },
            Quarry::Given { input, path } => (1, self.attempt_given(&program, input, *path)?),
        };
        search.elapsed = started.elapsed();
        if let Some(found) =
            search.found.as_mut().filter(|found| found.case.failure.verdict != Verdict::JudgeError)
        {
            found.is_flaky |=
                (is_stress || self.shrink_for.is_some()) && !self.repeats(&program, &found.case)?;
            if let Some(time) = self.shrink_for.filter(|_| !found.is_flaky) {
                self.shrink(&program, found, time)?;
            }
        }
        Ok(search)
    }

    fn repeats(&self, program: &Program, case: &Case) -> Result<bool> {
        // Each repeat of a timeout costs the whole limit.
        for _ in 0..if case.failure.verdict == Verdict::TimeLimit { 1 } else { REPEATS } {
            if !case.is_like(&Outcome::new(self.jury, program, &case.input, &case.expected)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if the program is right on the input. `describe` gives the input's name and command.
    fn try_input(
        &self,
        program: &Program,
        input: &[u8],
        describe: impl FnOnce() -> (String, String),
    ) -> Result<Option<Case>> {
        let expected = self.jury.answer(input, Caching::Quick)?;
        let outcome = Outcome::new(self.jury, program, input, &expected)?;
        if outcome.verdict == Verdict::Accepted {
            return Ok(None);
        }
        let ((subject, command), evidence) =
            (describe(), Some(outcome.evidence(self.jury, input, &expected)));
        let failure = Failure {
            verdict: outcome.verdict,
            subject,
            test: None,
            evidence,
            reason: outcome.reason,
            command,
        };
        Ok(Some(Case {
            input: input.to_vec(),
            expected,
            output: outcome.run.stdout,
            failure,
            end: Some(outcome.run.end),
        }))
    }

    fn attempt(
        &self,
        program: &Program,
        seed: u64,
        hash: Option<&str>,
        may_skip: bool,
    ) -> Result<Attempt> {
        let (jury, recipe) = (self.jury, self.recipe_for(seed)?);
        let attempt = || {
            let input = jury.generate(recipe, seed, Caching::Quick)?;
            hold_to_hash(&input, hash)?;
            match jury.validate(&input, None, Caching::Quick)? {
                // A spec cannot know what a validator program beside it will refuse.
                Err(Invalid::ByProgram(_)) if recipe.is_from_spec() && may_skip => {
                    return Ok(Attempt::Skipped);
                }
                validity => validity.map_err(|invalid| invalid.error("the input"))?,
            }
            let describe = || {
                (
                    recipe.with_seed(seed),
                    self.reproducer.replay(&program.path, recipe, seed, &input),
                )
            };
            let Some(case) = self.try_input(program, &input, describe)? else {
                return Ok(Attempt::Passed);
            };
            // A failure is only worth reporting if the jury's side of it repeats.
            jury.confirm(recipe, seed, &input, &case.expected)?;
            Ok(Attempt::Failed(Box::new(Counterexample::new(case, Some((recipe.clone(), seed))))))
        };
        attempt().map_err(|error: Error| error.in_package().context(recipe.with_seed(seed)))
    }

    /// Someone who asks to shrink an input has seen it fail, so a pass is tried again.
    fn attempt_given(
        &self,
        program: &Program,
        input: &[u8],
        path: Option<&Path>,
    ) -> Result<Option<Counterexample>> {
        let name = path.map_or_else(|| "the input".to_owned(), |path| path.display().to_string());
        self.jury.validate(input, None, Caching::Quick)?.map_err(|invalid| invalid.error(&name))?;
        for passes in 0..=self.shrink_for.map_or(0, |_| REPEATS) {
            let command = || match path {
                Some(path) => self.reproducer.replay_file(&program.path, path),
                None => self.reproducer.replay_input(&program.path, input),
            };
            if let Some(case) = self.try_input(program, input, || (name.clone(), command()))? {
                return Ok(Some(Counterexample {
                    is_flaky: passes > 0,
                    ..Counterexample::new(case, None)
                }));
            }
        }
        Ok(None)
    }
}

fn hold_to_hash(input: &[u8], hash: Option<&str>) -> Result<()> {
    let Some(hash) = hash else { return Ok(()) };
    let actual = Digest::of(input);
    if actual.to_string().starts_with(&hash.to_lowercase()) {
        return Ok(());
    }
    Err(Error::package(format!(
        "the input differs from the one that failed: its hash is {}, not {hash}",
        actual.short()
    ))
    .hint("the generator or its toolchain has changed; leave out --hash to judge the new input"))
}
