//! Running a suspect on the package's tests, the likeliest to kill it cheaply first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::context::Context;
use super::record::{Expected, PassedTest, Passes, Record, RecordKey, TestId};
use crate::checkers::convention::Score;
use crate::host::Program;
use crate::judge::Outcome;
use crate::problem::{Objective, Test};
use crate::util::{Digest, Result, Verdict, parallel};

/// A mutant that takes this many times as long as its original, and this much more, is taken to loop.
const SLOWDOWN: u32 = 20;
const GRACE: Duration = Duration::from_millis(250);

/// The switches may slow a program down by this much.
const SWITCHES: u32 = 4;
/// That run before a failure among them is seen.
const TESTS_PER_JOB: usize = 4;
const QUICK_TESTS: usize = 25;
/// A quick test takes no longer than the quickest by this much.
const QUICK_MARGIN: Duration = Duration::from_millis(15);

#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Quick,
    All,
    /// As many as there are before this share of the time.
    Before(f64),
}

pub enum Screening {
    Passed,
    Failed,
    /// No test rejects it, but the checker failed on one.
    Undecided,
    Unfinished,
}

pub struct Screener<'a> {
    context: Context<'a>,
    rules: Digest,
    /// No two are alike.
    pub tests: Vec<(TestId, &'a Test)>,
    kills: Vec<AtomicU32>,
}

impl<'a> Screener<'a> {
    pub fn new(context: Context<'a>) -> Result<Self> {
        let (mut tests, mut seen) = (Vec::new(), HashSet::new());
        for test in &context.set.tests {
            let id = context.set.digest(test)?.first_word();
            tests.extend(seen.insert(id).then_some((id, test)));
        }
        let kills = tests.iter().map(|_| AtomicU32::new(0)).collect();
        Ok(Self { context, rules: context.helpers.programs.rules_digest()?, tests, kills })
    }

    pub fn record(&self, expected: Expected, program: Digest) -> Record {
        Record::load(
            &self.context.helpers.host.cache,
            RecordKey { expected, rules: self.rules, program },
        )
    }

    pub fn has_killed(&self, record: &Record) -> bool {
        let killer = self.tests.iter().position(|(id, _)| Some(*id) == record.killer);
        killer.map(|index| self.kills[index].fetch_add(1, Ordering::Relaxed)).is_some()
    }

    pub fn outcome(&self, program: &Program, test: &Test, time: Duration) -> Result<Outcome> {
        self.context.helpers.evaluator.evaluate_for(time, program, &self.context.set.case(test)?)
    }

    pub fn passes_the_quickest(&self, program: &Program, original: &Passes) -> Result<bool> {
        let mut tests = Vec::from_iter(&self.tests);
        tests.sort_by_key(|(id, _)| original.get(id).map(|pass| pass.cpu));
        let time = SWITCHES * self.context.helpers.problem.rules.limits.time;
        tests.into_iter().take(3).try_fold(true, |so_far, (_, test)| {
            Ok(so_far && self.outcome(program, test, time)?.verdict == Verdict::Accepted)
        })
    }

    /// `original` is how a mutant's original did.
    pub fn run(
        &self,
        program: &Program,
        original: Option<&Passes>,
        record: &mut Record,
        tests: Tests,
    ) -> Result<Screening> {
        if self.has_killed(record) {
            return Ok(Screening::Failed);
        }
        let problem = self.context.helpers.problem;
        let usual = |id: &TestId| original.and_then(|original| original.get(id));
        let mut order: Vec<usize> = (0..self.tests.len())
            .filter(|&index| !record.passed.contains_key(&self.tests[index].0))
            .collect();
        order.sort_by_cached_key(|&index| {
            let cost = usual(&self.tests[index].0).map_or(Duration::ZERO, |pass| pass.cpu)
                + Duration::from_millis(2);
            cost / (1 + 4 * self.kills[index].load(Ordering::Relaxed))
        });
        // It is likeliest to be too slow on a long test, and the others may take it nearly as long.
        if record.is_of_a_slow_solution() {
            let bytes = |&index: &usize| {
                self.context.set.input(self.tests[index].1).map_or(0, |own| own.len())
            };
            let kills = |&index: &usize| self.kills[index].load(Ordering::Relaxed);
            order.sort_by_cached_key(|index| Reverse((kills(index), bytes(index))));
        }
        let mut screening = Screening::Passed;
        if tests == Tests::Quick {
            let cpu = |index: &usize| usual(&self.tests[*index].0).map(|pass| pass.cpu);
            let most = order.iter().filter_map(cpu).min().map(|least| least + QUICK_MARGIN);
            order.retain(|index| cpu(index) <= most);
            order.truncate(QUICK_TESTS);
            screening = Screening::Unfinished;
        }
        let limit =
            problem.rules.limits.time * if program.first_argument.is_some() { SWITCHES } else { 1 };
        let run = |&index: &usize| -> Result<Option<(usize, Outcome)>> {
            let (id, test) = self.tests[index];
            let time = usual(&id).map_or(Duration::MAX, |pass| SLOWDOWN * pass.cpu + GRACE);
            let outcome = || Ok((index, self.outcome(program, test, time.min(limit))?));
            let is_late = matches!(tests, Tests::Before(share) if self.context.is_past(share));
            (!is_late && !self.context.should_stop()).then(outcome).transpose()
        };
        // Mutants are many, but a few submissions would leave cores idle.
        let submissions = self.context.options.submissions.len();
        let is_submission = original.is_none() && submissions > 0;
        let jobs = if is_submission { self.context.helpers.host.jobs / submissions } else { 1 };
        let batch = if jobs > 1 { TESTS_PER_JOB * jobs } else { 1 };
        for ran in order.chunks(batch).flat_map(|some| parallel::map(jobs.max(1), some, run)) {
            let Some((index, outcome)) = ran? else { return Ok(Screening::Unfinished) };
            let id = self.tests[index].0;
            if self.context.is_undecided(&outcome) {
                screening = Screening::Undecided;
                continue;
            }
            let amount = |score| match score {
                Some(Score::Points(amount) | Score::Share(amount))
                    if problem.rules.objective == Objective::Minimise =>
                {
                    -amount
                }
                Some(Score::Points(amount) | Score::Share(amount)) => amount,
                None => f64::INFINITY,
            };
            let loses_points =
                usual(&id).is_some_and(|pass| amount(outcome.score) < amount(pass.score));
            if outcome.verdict != Verdict::Accepted || loses_points {
                self.kills[index].fetch_add(1, Ordering::Relaxed);
                record.killer = Some(id);
                return Ok(Screening::Failed);
            }
            record.passed.insert(id, PassedTest { cpu: outcome.run.cpu, score: outcome.score });
        }
        Ok(screening)
    }
}
