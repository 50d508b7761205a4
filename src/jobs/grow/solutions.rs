//! The programs of a run: the accepted solutions, the guides, and those that tests should stop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::guides::{self, Guide};
use crate::host::Program;
use crate::judge::Helpers;
use crate::problem::{Solution, TestSet};
use crate::search::Mutants;
use crate::search::corpus::Feature;
use crate::util::{Error, ErrorKind, Result, Verdict, files, parallel};

/// These also guide the search for large inputs. The others see only small ones.
pub const MAIN_GUIDES: usize = 2;
const MOST_GUIDES: usize = 5;
/// For each guide, since not every solution compiles with its mutants.
const TRIES: usize = 2;

#[derive(Clone, Copy)]
enum Step<'a> {
    Meanwhile,
    /// With whether it is a main one.
    Guide(bool),
    Target(&'a (Mutants, usize)),
}

pub struct Accepted {
    pub program: Arc<Program>,
    /// What a run on a sample takes.
    pub start: Duration,
}

/// A program that should fail.
pub struct Target {
    pub name: String,
    pub program: Program,
    /// Whether it is expected to fail only by its time.
    pub is_slow: bool,
    pub is_mutant: bool,
    /// On its runs.
    pub spent: Mutex<Duration>,
}

pub struct Solutions {
    /// The reference comes first.
    pub accepted: Vec<Accepted>,
    pub guides: Vec<Guide>,
    pub targets: Vec<Target>,
}

impl Solutions {
    /// Compiles the package's own. One that cannot be used is left out with a warning.
    pub fn compile(helpers: &Helpers<'_>, set: &TestSet) -> Result<Self> {
        let Helpers { problem, host, programs, reference, evaluator, .. } = helpers;
        let path = problem.settings.reference.as_ref().or(problem.reference.as_ref()).ok_or_else(
            || {
                Error::usage("there is no reference solution to give the answers")
                    .hint("name one with --ref SOURCE")
            },
        )?;
        let reference = reference.program(path)?;
        let is_wanted = |own: &&Solution| {
            let has_to_fail = !own.expect.is_empty() && !own.expect.contains(&Verdict::Accepted);
            (own.is_model() || has_to_fail) && !files::is_same(&own.source, &reference.path)
        };
        let wanted = Vec::from_iter(problem.solutions.iter().filter(is_wanted));
        host.progress.stage("compiling the solutions", Some(wanted.len()));
        let compiled = parallel::try_map(host.jobs, &wanted, |own| {
            let why = match (programs.compile_submission(&own.source), host.progress.step()).0 {
                Ok(Ok(program)) => return Ok(Some(program)),
                Err(error) if error.kind == ErrorKind::Host => return Err(error),
                Ok(Err(error)) => error.of("it", 3).message,
                Err(error) => error.message,
            };
            host.progress.warn(&format!("left out {}: {why}", own.source.display()));
            Ok(None)
        })?;
        let (mut right, mut targets) = (vec![reference], Vec::new());
        for (solution, program) in wanted.into_iter().zip(compiled) {
            let Some(program) = program else { continue };
            if solution.is_model() {
                right.push(Arc::new(program));
                continue;
            }
            let name = solution.source.file_name().unwrap_or_default().display().to_string();
            let is_slow = solution.expect == [Verdict::TimeLimit];
            targets.push(Target {
                name,
                program,
                is_slow,
                is_mutant: false,
                spent: Mutex::default(),
            });
        }
        let sample =
            set.tests.first().map(|test| set.case(test).map(|case| (test, case))).transpose()?;
        let time = |program: &Arc<Program>| {
            let Some((test, case)) = &sample else { return Ok(Duration::ZERO) };
            let outcome = evaluator.evaluate(program, case)?;
            if outcome.verdict == Verdict::Accepted {
                return Ok(outcome.run.cpu);
            }
            let (path, name) = (program.path.display(), &test.plan.name);
            Err(Error::package(format!(
                "{path} gets {} on test `{name}`: {}",
                outcome.verdict, outcome.reason
            )))
        };
        let mut accepted = Vec::new();
        for (start, program) in parallel::map(host.jobs, &right, time).into_iter().zip(right) {
            match start {
                Ok(start) => accepted.push(Accepted { program, start }),
                Err(error) if error.kind == ErrorKind::Host => return Err(error),
                Err(error) if accepted.is_empty() => {
                    return Err(error.context("the reference cannot be trusted"));
                }
                Err(error) => host.progress.warn(&format!("left out, as {}", error.message)),
            }
        }
        Ok(Self { accepted, guides: Vec::new(), targets })
    }

    /// What it takes to run every accepted solution on a sample.
    pub fn small_check(&self) -> Duration {
        self.accepted.iter().map(|own| own.start).sum()
    }

    /// Whether so many inputs have it that it was not looked for in most.
    pub fn is_common(&self, feature: &Feature) -> bool {
        match *feature {
            Feature::Kills(guide, mutant) => self.guides[guide].is_easy(mutant),
            Feature::Slows(guide, mutant, _) => self.guides[guide].is_wrong(mutant),
            _ => false,
        }
    }

    /// Compiles the guides, and the few mutants that need a program of their own. `meanwhile` is other work.
    /// There are more than the main guides if those are likely to compile within `time`.
    pub fn add_mutants(
        &mut self,
        helpers: &Helpers<'_>,
        time: Duration,
        meanwhile: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<()> {
        let starts =
            Vec::from_iter(self.accepted.iter().map(|own| (&*own.program.path, own.start)));
        let (candidates, started) = (guides::candidates(helpers, &starts), Instant::now());
        let narrowed = candidates.first().map_or_else(Vec::new, |first| {
            let indices =
                (0..first.all.len()).filter(|&index| first.all[index].narrows_throughout());
            Vec::from_iter(indices.map(|index| (first.clone(), index)))
        });
        let (taken, guides, targets) =
            (Mutex::new(Vec::new()), Mutex::new(Vec::new()), Mutex::new(Vec::new()));
        let (queue, one_compile) = (Mutex::new(candidates.iter().enumerate()), Mutex::new(time));
        let add_guide = |is_main: bool| {
            let is_wanted = |(_, own): &(usize, &Mutants)| {
                let has_time = started.elapsed() + *one_compile.lock() < time;
                is_main || has_time && guides::is_worth_adding(own, &taken.lock())
            };
            for _ in 0..TRIES {
                let Some((rank, mutants)) = queue.lock().find(is_wanted) else { break };
                taken.lock().push(mutants);
                let since = Instant::now();
                if let Some(guide) = Guide::new(helpers, mutants.clone())? {
                    *one_compile.lock() = since.elapsed();
                    guides.lock().push((rank, guide));
                    break;
                }
            }
            Ok(())
        };
        let add_target = |(mutants, index): &(Mutants, usize)| {
            let name = mutants.path.file_name().unwrap_or_default().display();
            let name = format!("{name} when {}", mutants.all[*index].mistake);
            let target = |program| Target {
                name,
                program,
                is_slow: false,
                is_mutant: true,
                spent: Mutex::default(),
            };
            targets.lock().extend(mutants.compile_alone(helpers, *index)?.ok().map(target));
            Ok(())
        };
        helpers.host.progress.stage("compiling the mutants", None);
        let steps = [Step::Meanwhile].into_iter().chain([Step::Guide(true); MAIN_GUIDES]);
        let steps = steps
            .chain(narrowed.iter().map(Step::Target))
            .chain([Step::Guide(false); MOST_GUIDES - MAIN_GUIDES]);
        parallel::try_map(helpers.host.jobs, &Vec::from_iter(steps), |step| match *step {
            Step::Meanwhile => meanwhile(),
            Step::Guide(is_main) => add_guide(is_main),
            Step::Target(mutant) => add_target(mutant),
        })?;
        let mut guides = guides.into_inner();
        guides.sort_by_key(|(rank, _)| *rank);
        self.guides = guides.into_iter().map(|(_, guide)| guide).collect();
        self.targets.extend(targets.into_inner());
        if self.guides.is_empty() && !helpers.host.progress.is_interrupted() {
            helpers.host.progress.warn("no accepted solution could be mutated, so tests are chosen by their shapes and answers alone");
        }
        Ok(())
    }
}
