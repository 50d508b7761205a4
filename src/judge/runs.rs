//! Running one submission on single tests, from any number of threads.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::cores::Cores;
use super::evaluator::Evaluator;
use super::evidence::Evidence;
use super::outcome::Outcome;
use super::reproduce::Reproducer;
use super::result::{Failure, TestResult};
use crate::checkers::convention::Score;
use crate::host::{End, Limit, Limits, Program, Run};
use crate::problem::{Test, TestCase, TestSet};
use crate::util::{Digest, Result, Verdict};

/// A careful judge distrusts a time above this share of the limit.
const NEAR_LIMIT: f64 = 0.8;
/// How far past the limit it lets a rerun go, to see by how much a solution is too slow.
const OVERTIME: u32 = 2;
/// A brief run gets this share of the time limit, and at least enough for a runtime to start.
const BRIEF_SHARE: f64 = 0.1;
const BRIEF_LEAST: Duration = Duration::from_millis(100);
/// Of what a checker writes about one test.
const MESSAGE_BYTES: usize = 4096;

pub struct Runs<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub set: &'a TestSet,
    pub reproducer: &'a Reproducer,
    measured: Option<&'a MeasuredRuns>,
    pub program: &'a Program,
    /// Groups often share tests, which then run once.
    done: Mutex<HashMap<Digest, TestRun>>,
    pub share: Option<Share<'a>>,
    own_cores: Cores,
    is_plainly_slow: AtomicBool,
}

/// A submission's part of the host, while several are judged.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub cores: &'a Cores,
    pub threads: usize,
    /// Its runs then get overtime at once, since one that uses it up needs no second run.
    pub expects_timeout: bool,
}

/// A test's result before it is scored.
#[derive(Clone)]
pub struct TestRun {
    pub result: TestResult,
    pub given: Option<Score>,
    pub failure: Option<Arc<Failure>>,
}

impl TestRun {
    /// Of no test as yet.
    pub fn new(outcome: Outcome) -> Self {
        let Outcome { verdict, reason, score: given, message, tolerance_used, .. } = outcome;
        let Run { cpu, wall, memory, end, .. } = outcome.run;
        let message =
            String::from_utf8_lossy(&message[..message.len().min(MESSAGE_BYTES)]).into_owned();
        let (name, entry, group, also_in, score, evidence) = Default::default();
        let result = TestResult {
            name,
            entry,
            group,
            also_in,
            is_partial: matches!(given, Some(Score::Share(..1.0))),
            score,
            verdict,
            reason,
            message,
            tolerance_used,
            evidence,
            cpu,
            wall,
            memory,
            was_stopped: matches!(end, End::Exceeded(_)),
        };
        Self { result, given, failure: None }
    }
}

/// The accepted runs that inferring a time limit made, by the digests of the program and the test.
pub type MeasuredRuns = HashMap<(Digest, Digest), TestRun>;

impl<'a> Runs<'a> {
    pub fn new(
        evaluator: &'a Evaluator<'a>,
        set: &'a TestSet,
        reproducer: &'a Reproducer,
        measured: Option<&'a MeasuredRuns>,
        share: Option<Share<'a>>,
        program: &'a Program,
    ) -> Self {
        let (done, is_plainly_slow) = Default::default();
        let own_cores = Cores::new(evaluator.programs.host.jobs);
        Self {
            evaluator,
            set,
            reproducer,
            measured,
            program,
            done,
            share,
            own_cores,
            is_plainly_slow,
        }
    }

    pub fn overtime(&self) -> Option<Duration> {
        let limit = OVERTIME * self.evaluator.rules().limits.time;
        self.is_plainly_slow.load(Ordering::Relaxed).then_some(limit)
    }

    pub fn run(&self, test: &Test) -> Result<TestRun> {
        let (rules, measured) =
            (self.evaluator.rules(), self.measured.filter(|runs| !runs.is_empty()));
        let by_name = || Digest::of(test.plan.name.as_bytes());
        let digest =
            (!rules.groups.is_empty()).then(|| test.known_digest().unwrap_or_else(by_name));
        let Limits { cpu, wall, .. } = rules.solution_limits(rules.limits.time, 0);
        let measured = || {
            let ran = measured?.get(&(self.program.identity, test.known_digest()?))?;
            (ran.result.cpu <= cpu.mul_f64(NEAR_LIMIT) && ran.result.wall <= wall)
                .then(|| ran.clone())
        };
        let known = digest.and_then(|digest| self.done.lock().get(&digest).cloned());
        let ran = known.or_else(measured).map_or_else(|| self.run_afresh(test), Ok)?;
        if digest.is_none_or(|digest| self.done.lock().insert(digest, ran.clone()).is_none()) {
            self.evaluator.programs.host.progress.step();
        }
        Ok(self.named(ran, test))
    }

    /// `None` if it does not end within a small part of the time limit.
    pub fn run_briefly(&self, test: &Test) -> Result<Option<TestRun>> {
        let (rules, case) = (self.evaluator.rules(), self.set.case(test)?);
        let time = rules.limits.time.mul_f64(BRIEF_SHARE).max(BRIEF_LEAST).min(rules.limits.time);
        let wall = 2 * time;
        let limits = Limits { wall, ..rules.solution_limits(time, case.answer.len()) };
        let run = || self.evaluator.evaluate_under(limits, self.program, &case);
        let outcome = self.cores().on_one(run)?;
        self.evaluator.programs.host.progress.step();
        // An interactor may give its verdict on a program that was stopped.
        let has_ended = outcome.verdict != Verdict::TimeLimit
            && !matches!(outcome.run.end, End::Exceeded(Limit::Cpu | Limit::Wall));
        Ok(has_ended.then(|| self.named(self.with_evidence(test, &case, outcome), test)))
    }

    fn named(&self, mut ran: TestRun, test: &Test) -> TestRun {
        let (result, plan) = (&mut ran.result, &test.plan);
        (result.name, result.entry, result.group) =
            (plan.name.clone(), plan.entry.clone(), plan.group.clone());
        result.also_in.clone_from(&plan.also_in);
        if let Some(failure) = &mut ran.failure {
            let evidence = failure.evidence.clone();
            *failure = Arc::new(Failure { evidence, ..self.failure(test, result) });
        }
        ran
    }

    fn run_afresh(&self, test: &Test) -> Result<TestRun> {
        let case = self.set.case(test)?;
        Ok(self.with_evidence(test, &case, self.outcome(&case)?))
    }

    fn with_evidence(&self, test: &Test, case: &TestCase<'_>, outcome: Outcome) -> TestRun {
        let evidence = (outcome.verdict != Verdict::Accepted)
            .then(|| Evidence::new(self.evaluator.rules(), case, &outcome));
        let mut ran = TestRun::new(outcome);
        if let Some(whole) = evidence {
            ran.result.evidence = Some(Box::new(whole.brief()));
            ran.failure = Some(Arc::new(Failure {
                evidence: Some(whole),
                ..self.failure(test, &ran.result)
            }));
        }
        ran
    }

    pub fn failure(&self, test: &Test, result: &TestResult) -> Failure {
        let command = self.reproducer.judge(&self.program.path, Some(&test.plan.name));
        let failure = Failure::new(result.verdict, test.describe(), result.reason.clone(), command);
        Failure { test: Some(test.plan.name.clone()), ..failure }
    }

    fn outcome(&self, case: &TestCase<'_>) -> Result<Outcome> {
        let rules = self.evaluator.rules();
        let limits = rules.solution_limits(rules.limits.time, case.answer.len());
        let is_doubted =
            || self.measured.is_some() && !self.is_plainly_slow.load(Ordering::Relaxed);
        // With one job, every run is made alone.
        let is_alone = self.evaluator.programs.host.jobs == 1;
        let expects_timeout = self.share.is_some_and(|share| share.expects_timeout);
        let first =
            self.cores().on_one(|| match (is_alone || expects_timeout) && is_doubted() {
                true => self.with_overtime(limits, case),
                false => self.evaluator.evaluate_under(limits, self.program, case),
            })?;
        let is_doubtful =
            || !is_alone && first.run.cpu > limits.cpu.mul_f64(NEAR_LIMIT) && is_doubted();
        let again = || is_doubtful().then(|| self.with_overtime(limits, case));
        is_doubtful().then(|| self.cores().alone(again)).flatten().unwrap_or(Ok(first))
    }

    fn cores(&self) -> &Cores {
        self.share.map_or(&self.own_cores, |share| share.cores)
    }

    /// How many of its tests to start at once.
    pub fn threads(&self) -> usize {
        self.share.map_or(self.evaluator.programs.host.jobs, |share| share.threads)
    }

    fn with_overtime(&self, limits: Limits, case: &TestCase<'_>) -> Result<Outcome> {
        let longer = Limits { cpu: OVERTIME * limits.cpu, wall: OVERTIME * limits.wall, ..limits };
        let mut outcome = self.evaluator.evaluate_under(longer, self.program, case)?;
        self.is_plainly_slow.fetch_or(outcome.run.cpu > longer.cpu, Ordering::Relaxed);
        let (has_waited, is_slow) = (outcome.run.wall > limits.wall, outcome.run.cpu > limits.cpu);
        if (has_waited || is_slow) && outcome.verdict != Verdict::JudgeError {
            let (kind, limit) =
                if is_slow { ("time", limits.cpu) } else { ("wall time", limits.wall) };
            let reason =
                format!("the program passed the {kind} limit of {} s", limit.as_secs_f64());
            outcome = Outcome {
                verdict: Verdict::TimeLimit,
                reason,
                score: None,
                difference: None,
                ..outcome
            };
        }
        Ok(outcome)
    }
}
