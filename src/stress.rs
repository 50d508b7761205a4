//! Searching generated inputs for one on which a program fails, and making that input again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::generators::iteration_seed;
use crate::judge::{Failure, Outcome};
use crate::jury::{Care, Invalid, Jury};
use crate::package::Recipe;
use crate::parallel;
use crate::reproduce::Reproducer;
use crate::toolchain::Program;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub iterations: Option<usize>,
    pub time: Option<Duration>,
}

impl Budget {
    pub const USUAL: Self = Self { iterations: Some(5000), time: Some(Duration::from_secs(30)) };
}

/// An input, the reference's answer and what the program printed.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub output: Vec<u8>,
}

#[derive(Debug)]
pub struct Counterexample {
    pub failure: Failure,
    /// The recipe and the seed. A source that does not compile has none.
    pub origin: Option<(Arc<Recipe>, u64)>,
    pub case: Case,
}

#[derive(Debug, Default)]
pub struct Search {
    pub source: PathBuf,
    pub seed: Option<u64>,
    pub iterations: usize,
    pub elapsed: Duration,
    pub found: Option<Counterexample>,
    pub saved: Option<PathBuf>,
}

pub struct Hunter<'a> {
    pub jury: &'a Jury<'a>,
    pub reproducer: &'a Reproducer,
}

enum Stop {
    OutOfTime,
    Found(Box<Counterexample>),
    Broken(Error),
}

impl Hunter<'_> {
    /// Iteration `i` depends only on `seed` and `i`, and the earliest failure wins, so the number
    /// of threads changes nothing.
    pub fn stress(&self, source: &Path, seed: u64, budget: Budget) -> Result<Search> {
        self.search(source, seed, |program| {
            for recipe in &self.jury.problem.stress {
                let seed = iteration_seed(0, 0);
                self.jury
                    .generate(recipe, seed, Care::Lasting)
                    .map_err(|error| error.context(recipe.with_seed(seed)))?;
            }
            let (workshop, started) = (self.jury.workshop, Instant::now());
            workshop.progress.stage("stressing", budget.iterations);
            let iterate = |index: usize| {
                if index > 0 && budget.time.is_some_and(|time| started.elapsed() >= time) {
                    return Some((index, Stop::OutOfTime));
                }
                let tried = self.attempt(program, iteration_seed(seed, index as u64), None);
                workshop.progress.step();
                Some((
                    index + 1,
                    tried
                        .transpose()?
                        .map_or_else(Stop::Broken, |found| Stop::Found(Box::new(found))),
                ))
            };
            let most = budget.iterations.unwrap_or(usize::MAX / 2);
            match parallel::scan(workshop.jobs, most, iterate, |_| true).pop() {
                None => Ok((most, None)),
                Some((done, Stop::OutOfTime)) => Ok((done, None)),
                Some((done, Stop::Found(found))) => Ok((done, Some(*found))),
                Some((_, Stop::Broken(error))) => Err(error),
            }
        })
    }

    pub fn replay(&self, source: &Path, seed: u64, hash: Option<&str>) -> Result<Search> {
        self.search(source, seed, |program| Ok((1, self.attempt(program, seed, hash)?)))
    }

    fn search(
        &self,
        source: &Path,
        seed: u64,
        look: impl FnOnce(&Program) -> Result<(usize, Option<Counterexample>)>,
    ) -> Result<Search> {
        let problem = self.jury.problem;
        if problem.reference.is_none() {
            return Err(Error::usage("there is no reference solution to compare with")
                .hint("name one with --ref SOURCE"));
        }
        let recipe = self.recipe_for(seed)?;
        let compiled = std::thread::scope(|scope| {
            let compiling = scope.spawn(|| self.jury.compile(source));
            self.jury.prepare(problem.stress.iter().map(|recipe| &**recipe))?;
            compiling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let started = Instant::now();
        let (iterations, found) = match compiled {
            Ok(program) => look(&program)?,
            Err(error) => {
                let input = self.jury.generate(recipe, seed, Care::Quick)?;
                let failure = Failure::of_compile(
                    &error,
                    self.reproducer.replay(source, recipe, seed, &input),
                );
                (0, Some(Counterexample { failure, origin: None, case: Case::default() }))
            }
        };
        Ok(Search {
            source: source.to_owned(),
            seed: Some(seed),
            iterations,
            elapsed: started.elapsed(),
            found,
            saved: None,
        })
    }

    /// The seed alone picks the recipe, so that `replay --seed` needs no `--gen`.
    fn recipe_for(&self, seed: u64) -> Result<&Arc<Recipe>> {
        let recipes = &self.jury.problem.stress;
        let index = seed.checked_rem(recipes.len() as u64).ok_or_else(|| {
            Error::usage("there is no generator to draw inputs from")
                .hint("name one with --gen RECIPE; `rinkside gen --list` shows the built-in ones")
        })?;
        Ok(&recipes[index as usize])
    }

    fn attempt(
        &self,
        program: &Program,
        seed: u64,
        hash: Option<&str>,
    ) -> Result<Option<Counterexample>> {
        let (jury, recipe) = (self.jury, self.recipe_for(seed)?);
        let attempt = || {
            let input = jury.generate(recipe, seed, Care::Quick)?;
            hold_to_hash(&input, hash)?;
            if let Err(Invalid(why)) = jury.validate(&input, Care::Quick)? {
                return Err(Error::package(format!("the input is invalid: {why}")));
            }
            let expected = jury.answer(&input, Care::Quick)?;
            let outcome = Outcome::new(jury, program, &input, &expected)?;
            if outcome.verdict == Verdict::Accepted {
                return Ok(None);
            }
            // A failure is only worth reporting if the jury's side of it repeats.
            jury.confirm(recipe, seed, &input, &expected)?;
            let failure = Failure {
                verdict: outcome.verdict,
                subject: recipe.with_seed(seed),
                evidence: Some(outcome.evidence(jury, &input, &expected)),
                reason: outcome.reason,
                command: self.reproducer.replay(&program.path, recipe, seed, &input),
            };
            let case = Case { input, expected, output: outcome.run.stdout };
            Ok(Some(Counterexample { failure, origin: Some((recipe.clone(), seed)), case }))
        };
        attempt().map_err(|error| error.context(recipe.with_seed(seed)))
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
