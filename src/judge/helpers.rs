//! All of a package's own programs, each behind the part that knows how to use it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::auto::Auto;
use super::evaluator::Evaluator;
use super::generators::Generators;
use super::programs::{Caching, Programs, Sources};
use super::reference::Reference;
use super::validators::Validators;
use crate::host::Host;
use crate::problem::{Helper, Input, PlannedTest, Problem};
use crate::util::{Result, files, parallel};

pub struct Helpers<'a> {
    pub problem: &'a Problem,
    pub host: &'a Host<'a>,
    pub programs: Arc<Programs<'a>>,
    pub evaluator: Evaluator<'a>,
    pub generators: Generators<'a>,
    pub validators: Arc<Validators<'a>>,
    pub reference: Reference<'a>,
}

impl<'a> Helpers<'a> {
    pub fn new(problem: &'a Problem, host: &'a Host<'a>) -> Result<Self> {
        Self::with(problem, host, |_| {})
    }

    /// Its warnings wait in `programs.kept_warnings`.
    pub fn keeping_warnings(problem: &'a Problem, host: &'a Host<'a>) -> Result<Self> {
        Self::with(problem, host, |programs| programs.kept_warnings = Some(Mutex::default()))
    }

    /// Helpers whose results are quick guesses, and are not to be cached. `None` where runs need more
    /// than the standard streams.
    pub fn with_fork_servers(&self) -> Option<Self> {
        self.problem.rules.kind.traits().is_one_plain_run.then_some(())?;
        let helpers = Self::with(self.problem, self.host, |programs| {
            (programs.uses_fork_servers, programs.kept_warnings) = (true, Some(Mutex::default()));
        });
        // The checker runs in the ordinary way, so it need not be built and tried again.
        let mut helpers = Self { evaluator: self.evaluator.clone(), ..helpers.ok()? };
        helpers.generators.auto = self.generators.auto.clone();
        Some(helpers)
    }

    fn with(
        problem: &'a Problem,
        host: &'a Host<'a>,
        change: fn(&mut Programs<'_>),
    ) -> Result<Self> {
        host.sandbox.hide(files::or_here(problem.root.as_deref().unwrap_or(Path::new(""))));
        let mut programs =
            Programs::new(problem.rules.clone(), Sources::OnDisk(&problem.build), host)?;
        change(&mut programs);
        let programs = Arc::new(programs);
        let evaluator = Evaluator::new(programs.clone());
        let validators = Arc::new(Validators::new(problem, programs.clone()));
        let auto = Arc::new(Auto::new(problem, programs.clone(), validators.clone()));
        Ok(Self {
            problem,
            host,
            generators: Generators {
                programs: programs.clone(),
                auto,
                spec_version: problem.spec_version,
            },
            validators,
            reference: Reference::new(problem, evaluator.clone()),
            evaluator,
            programs,
        })
    }

    /// The programs that building and judging the tests will need.
    pub fn needed<'r>(
        &'r self,
        generators: impl IntoIterator<Item = &'r PathBuf>,
    ) -> Vec<(Helper, &'r PathBuf)> {
        let problem = self.problem;
        let reference = problem.reference.iter().filter(|_| !problem.policy.answers_are_final);
        let mut wanted = Vec::from_iter(reference.map(|path| (Helper::Reference, path)));
        let validators =
            problem.validator_programs().filter(|path| self.validators.is_usable(path));
        wanted.extend(validators.map(|path| (Helper::Validator, path)));
        wanted.extend(problem.rules.programs().filter(|(role, _)| *role != Helper::Grader));
        for path in generators {
            if !wanted.contains(&(Helper::Generator, path)) {
                wanted.push((Helper::Generator, path));
            }
        }
        wanted
    }

    /// Compiles the programs side by side, so that a broken one shows at once.
    pub fn prepare<'r>(&'r self, generators: impl IntoIterator<Item = &'r PathBuf>) -> Result<()> {
        let wanted = self.needed(generators);
        self.host.progress.stage("compiling", Some(wanted.len()));
        let compile = |&(role, path): &(Helper, &PathBuf)| {
            self.programs.helper(role, path).map(|_| self.host.progress.step())
        };
        parallel::try_map(self.host.jobs, &wanted, compile).map(drop)
    }

    /// The input of a test, without validating it.
    pub fn input_of(&self, plan: &PlannedTest) -> Result<Vec<u8>> {
        match &plan.input {
            Input::Given(data) => data.read(),
            Input::Commanded(command) => Ok(self.generators.run_command(command)?.0),
            Input::Generated(draw) => {
                self.generators.generate(&draw.recipe, draw.seed.unwrap_or(0), Caching::Once)
            }
        }
    }
}
