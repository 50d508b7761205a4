//! One submission going through a test set, group by group.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use super::{Depth, Failure, GroupResult, Judge, Outcome, TestResult};
use crate::checkers::convention::Score;
use crate::error::Result;
use crate::package::Scoring;
use crate::parallel;
use crate::sandbox::{Limits, Run};
use crate::testset::{Test, draw_of};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// A careful judge distrusts a time above this share of the limit.
const NEAR_LIMIT: f64 = 0.8;
/// How far past the limit it lets a rerun go, to see by how much a solution is too slow.
const OVERTIME: u32 = 2;

pub struct Sitting<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    pub tests: Vec<TestResult>,
    pub groups: Vec<GroupResult>,
    /// The earliest failure and its place in the run, or else a JE, which voids the verdict.
    deciding: Mutex<Option<(usize, Failure)>>,
    /// Runs share it, and a rerun takes it whole.
    cores: RwLock<()>,
    is_plainly_slow: AtomicBool,
}

impl<'a> Sitting<'a> {
    pub fn hold(judge: &'a Judge<'a>, program: &'a Program, depth: Depth) -> Result<Self> {
        let (tests, groups) = (Vec::new(), Vec::new());
        let mut sitting = Self {
            judge,
            program,
            tests,
            groups,
            deciding: Mutex::default(),
            cores: RwLock::default(),
            is_plainly_slow: AtomicBool::new(false),
        };
        let (all, groups) = (&judge.set.tests, &judge.jury.problem.groups);
        judge.jury.workshop.progress.stage(&program.path.to_string_lossy(), Some(all.len()));
        let unscored: Vec<&Test> =
            all.iter().filter(|test| groups.is_empty() || test.plan.group.is_none()).collect();
        sitting.run_all(&unscored, None, depth != Depth::EveryTest)?;
        for group in groups {
            let members: Vec<&Test> =
                all.iter().filter(|test| test.plan.group.as_ref() == Some(&group.name)).collect();
            let has_passed = |&required: &usize| {
                sitting.groups[required].verdict == Some(Verdict::Accepted)
                    && sitting.groups[required].counts
            };
            let (counts, first) =
                (!judge.set.is_whole || group.requires.iter().all(has_passed), sitting.tests.len());
            let is_void =
                sitting.tests.last().is_some_and(|result| result.verdict == Verdict::JudgeError);
            if !is_void && (counts || depth != Depth::Decisive) {
                let planned = judge
                    .jury
                    .problem
                    .tests
                    .iter()
                    .filter(|plan| plan.group.as_ref() == Some(&group.name))
                    .count();
                let worth = group.worth(if judge.set.is_whole { members.len() } else { planned });
                sitting.run_all(
                    &members,
                    Some(worth),
                    depth != Depth::EveryTest && group.scoring == Scoring::Min,
                )?;
            }
            let results = &sitting.tests[first..];
            let failed = results.iter().find(|result| result.verdict != Verdict::Accepted);
            let scores: Vec<f64> = results.iter().filter_map(|result| result.score).collect();
            let (verdict, score) = (
                failed.or(results.first()).map(|result| result.verdict),
                group.score(&scores, members.len()),
            );
            let score = if counts && !results.is_empty() { score } else { 0.0 };
            sitting.groups.push(GroupResult {
                name: group.name.clone(),
                verdict,
                counts,
                score,
                points: group.points,
            });
        }
        Ok(sitting)
    }

    pub fn take_failure(&mut self) -> Option<Failure> {
        self.deciding
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .map(|(_, failure)| failure)
    }

    fn run_all(
        &mut self,
        tests: &[&Test],
        worth: Option<f64>,
        stops_at_failure: bool,
    ) -> Result<()> {
        // A checker that hangs would otherwise do so on every test.
        let stops = |verdict| {
            verdict == Verdict::JudgeError || verdict != Verdict::Accepted && stops_at_failure
        };
        let stop = |result: &Result<(TestResult, _)>| {
            result.as_ref().map_or(true, |(result, _)| stops(result.verdict))
        };
        let (first, jobs) = (self.tests.len(), self.judge.jury.workshop.jobs);
        let run = |index: usize| Some(self.run_one(tests[index], worth, first + index));
        for result in parallel::scan(jobs, tests.len(), run, stop) {
            let (result, void) = result?;
            self.tests.push(result);
            if let Some(failure) = void {
                *self.deciding.get_mut().unwrap_or_else(PoisonError::into_inner) =
                    Some((0, failure));
            }
        }
        Ok(())
    }

    /// Also returns a JE, which only counts if no earlier test turns out to have stopped the run.
    fn run_one(
        &self,
        test: &Test,
        worth: Option<f64>,
        place: usize,
    ) -> Result<(TestResult, Option<Failure>)> {
        let Judge { jury, set, reproducer, .. } = self.judge;
        let (input, answer, name) = (set.input(test)?, set.answer(test)?, &test.plan.name);
        let mut outcome = self.outcome(&input, &answer)?;
        let score = worth.map(|worth| award(&mut outcome, worth));
        let failure = || {
            let origin = draw_of(&test.plan)
                .zip(test.seed)
                .map(|(draw, seed)| format!(" ({})", draw.recipe.with_seed(seed)));
            Failure {
                verdict: outcome.verdict,
                subject: format!("test `{name}`{}", origin.unwrap_or_default()),
                reason: outcome.reason.clone(),
                evidence: Some(outcome.evidence(jury, &input, &answer)),
                command: reproducer.judge(&self.program.path, Some(name)),
            }
        };
        let void = (outcome.verdict == Verdict::JudgeError).then(failure);
        if !matches!(outcome.verdict, Verdict::Accepted | Verdict::JudgeError) {
            let mut deciding = self.deciding.lock().unwrap_or_else(PoisonError::into_inner);
            if deciding.as_ref().is_none_or(|(earliest, _)| place < *earliest) {
                *deciding = Some((place, failure()));
            }
        }
        jury.workshop.progress.step();
        let Outcome { verdict, reason, run: Run { cpu, wall, memory, .. }, .. } = outcome;
        let (entry, group) = (test.plan.entry.clone(), test.plan.group.clone());
        Ok((
            TestResult {
                name: name.clone(),
                entry,
                group,
                verdict,
                reason,
                score,
                cpu,
                wall,
                memory,
            },
            void,
        ))
    }

    fn outcome(&self, input: &[u8], answer: &[u8]) -> Result<Outcome> {
        let (jury, limits) =
            (self.judge.jury, self.judge.jury.problem.limits.for_solution(answer.len()));
        let shared = self.cores.read();
        let first = Outcome::within(limits, jury, self.program, input, answer)?;
        drop(shared);
        let is_doubtful = || {
            self.judge.is_careful
                && first.run.cpu > limits.cpu.mul_f64(NEAR_LIMIT)
                && !self.is_plainly_slow.load(Ordering::Relaxed)
        };
        let Some(_alone) = is_doubtful().then(|| self.cores.write()).filter(|_| is_doubtful())
        else {
            return Ok(first);
        };
        let longer = Limits { cpu: OVERTIME * limits.cpu, wall: OVERTIME * limits.wall, ..limits };
        let mut second = Outcome::within(longer, jury, self.program, input, answer)?;
        self.is_plainly_slow.fetch_or(second.run.cpu > longer.cpu, Ordering::Relaxed);
        if second.run.cpu > limits.cpu && second.verdict != Verdict::JudgeError {
            let reason =
                format!("the program passed the time limit of {} s", limits.cpu.as_secs_f64());
            second = Outcome {
                verdict: Verdict::TimeLimit,
                reason,
                score: None,
                difference: None,
                ..second
            };
        }
        Ok(second)
    }
}

/// The points for a test. A checker that gives more than the test is worth makes it JE.
fn award(outcome: &mut Outcome, worth: f64) -> f64 {
    let points = match outcome.score {
        _ if outcome.verdict != Verdict::Accepted => 0.0,
        None => worth,
        Some(Score::Share(share)) => share * worth,
        Some(Score::Points(points)) => points,
    };
    if points <= worth + 1e-6 {
        return points.min(worth);
    }
    (outcome.verdict, outcome.reason) = (
        Verdict::JudgeError,
        format!("the checker gives {points} points for a test that is worth {worth}"),
    );
    0.0
}
