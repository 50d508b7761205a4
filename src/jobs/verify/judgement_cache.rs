//! Judgements that `verify` need not make again, since nothing that they depend on has changed.
//!
//! Only one that was as expected is kept, so that a bad moment of the host does not stick.

use super::expectation;
use crate::host::{Cache, Program};
use crate::judge::{Judge, Judgement, draw_of};
use crate::problem::{Scoring, Solution};
use crate::util::{Digest, Key, Result, parallel};

/// What a pitfall printed on the tests that the package quotes.
pub type Prints = Vec<(String, Vec<u8>)>;

pub struct Memory<'a> {
    cache: &'a Cache,
    /// Covers the tests, and how they are judged and scored.
    setting: Key,
    is_ignored: bool,
}

impl<'a> Memory<'a> {
    pub fn new(Judge { jury, set, reproducer, .. }: &Judge<'a>, is_ignored: bool) -> Result<Self> {
        let (problem, commands) =
            (jury.problem, (&reproducer.binary, &reproducer.options, &reproducer.test_options));
        let mut setting = Key::new("judgement").part(jury.identity()?.0);
        setting =
            setting.part(format!("{:?} {} {commands:?}", problem.groups, problem.is_lower_better));
        for group in &problem.groups {
            if let Scoring::Graded(grading) = &group.scoring
                && let Some(path) = &grading.program
            {
                // One that does not compile is reported when it is needed.
                setting = setting.part(format!("{:?}", jury.helper_identity("grader", path).ok()));
            }
        }
        let identities = parallel::try_map(jury.host.jobs, &set.tests, |test| set.identity(test))?;
        for (test, identity) in set.tests.iter().zip(identities) {
            let (plan, recipe) = (&test.plan, draw_of(&test.plan).map(|draw| &draw.recipe));
            setting = setting.part(identity.0).part(format!(
                "{:?}",
                (&plan.name, &plan.entry, &plan.group, plan.points, test.seed, recipe)
            ));
        }
        Ok(Self { cache: &jury.host.cache, setting, is_ignored })
    }

    fn key(&self, solution: &Solution, program: &Program) -> Digest {
        let how = (&solution.source, &solution.only, expectation::depth(solution));
        self.setting.clone().part(program.identity.0).part(format!("{how:?}")).finish()
    }

    pub fn recall(&self, solution: &Solution, program: &Program) -> Option<(Judgement, Prints)> {
        let bytes = self.cache.get(self.key(solution, program)).filter(|_| !self.is_ignored)?;
        postcard::from_bytes(&bytes).ok()
    }

    pub fn keep(
        &self,
        solution: &Solution,
        program: &Program,
        judgement: &Judgement,
        prints: &Prints,
    ) {
        if let Ok(bytes) = postcard::to_stdvec(&(judgement, prints)) {
            self.cache.put(self.key(solution, program), &bytes);
        }
    }

    pub fn forget(&self, solution: &Solution, program: &Program) {
        self.cache.remove(self.key(solution, program));
    }
}
