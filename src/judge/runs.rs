//! Running one submission on single tests, from any number of threads.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use super::evidence::Evidence;
use super::jury::TestCase;
use super::outcome::Outcome;
use super::testset::Test;
use super::{Failure, Judge, TestResult};
use crate::checkers::convention::Score;
use crate::host::{Limits, Program, Run};
use crate::util::{Digest, Result, Verdict};

/// A careful judge distrusts a time above this share of the limit.
const NEAR_LIMIT: f64 = 0.8;
/// How far past the limit it lets a rerun go, to see by how much a solution is too slow.
const OVERTIME: u32 = 2;
/// Of what a checker writes about one test.
const MESSAGE_BYTES: usize = 4096;

pub struct Runs<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    /// Groups often share tests, which then run once.
    done: Mutex<HashMap<Digest, Ran>>,
    /// Runs share it, and a rerun takes it whole.
    cores: RwLock<()>,
    is_plainly_slow: AtomicBool,
}

/// A test's result before it is scored.
#[derive(Clone)]
pub struct Ran {
    pub result: TestResult,
    pub given: Option<Score>,
    pub failure: Option<Arc<Failure>>,
}

impl Ran {
    /// Of no test as yet.
    pub fn new(outcome: Outcome) -> Self {
        let Outcome {
            verdict,
            reason,
            score: given,
            message,
            tolerance_used,
            run: Run { cpu, wall, memory, .. },
            ..
        } = outcome;
        let message =
            String::from_utf8_lossy(&message[..message.len().min(MESSAGE_BYTES)]).into_owned();
        let (name, entry) = Default::default();
        let result = TestResult {
            name,
            entry,
            group: None,
            score: None,
            verdict,
            reason,
            message,
            tolerance_used,
            evidence: None,
            cpu,
            wall,
            memory,
        };
        Self { result, given, failure: None }
    }
}

impl<'a> Runs<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &'a Program) -> Self {
        Self {
            judge,
            program,
            done: Mutex::default(),
            cores: RwLock::default(),
            is_plainly_slow: AtomicBool::new(false),
        }
    }

    pub fn overtime(&self) -> Option<Duration> {
        let limit = OVERTIME * self.judge.jury.problem.limits.time;
        self.is_plainly_slow.load(Ordering::Relaxed).then_some(limit)
    }

    pub fn run(&self, test: &Test) -> Result<Ran> {
        let done = || self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let likeness =
            if self.judge.jury.problem.groups.is_empty() { None } else { test.likeness() };
        let known = likeness.and_then(|likeness| done().get(&likeness).cloned());
        let limits = self.judge.jury.problem.limits;
        let is_in_time = |Ran { result, .. }: &Ran| {
            result.cpu <= limits.time.mul_f64(NEAR_LIMIT)
                && result.wall <= limits.wall_for(limits.time)
        };
        let known =
            known.or_else(|| self.judge.measured.get(self.program, test).filter(is_in_time));
        let mut ran = known.map_or_else(|| self.run_afresh(test), Ok)?;
        if let Some(likeness) = likeness {
            done().insert(likeness, ran.clone());
        }
        let (result, plan) = (&mut ran.result, &test.plan);
        (result.name, result.entry, result.group) =
            (plan.name.clone(), plan.entry.clone(), plan.group.clone());
        if let Some(failure) = &mut ran.failure {
            let evidence = failure.evidence.clone();
            *failure = Arc::new(Failure { evidence, ..self.failure(test, result) });
        }
        self.judge.jury.host.progress.step();
        Ok(ran)
    }

    fn run_afresh(&self, test: &Test) -> Result<Ran> {
        let Judge { jury, set, .. } = self.judge;
        let (input, answer) = (set.input(test)?, set.answer(test)?);
        let outcome = self.outcome(TestCase {
            input: &input,
            answer: &answer,
            settings: &test.plan.settings.run,
        })?;
        let evidence =
            (outcome.verdict != Verdict::Accepted).then(|| outcome.evidence(jury, &input, &answer));
        let mut ran = Ran::new(outcome);
        ran.result.evidence =
            evidence.clone().map(|whole| Box::new(Evidence { input: String::new(), ..whole }));
        ran.failure = evidence
            .is_some()
            .then(|| Arc::new(Failure { evidence, ..self.failure(test, &ran.result) }));
        Ok(ran)
    }

    pub fn failure(&self, test: &Test, result: &TestResult) -> Failure {
        let name = &test.plan.name;
        Failure {
            verdict: result.verdict,
            subject: test.describe(),
            test: Some(name.clone()),
            reason: result.reason.clone(),
            evidence: None,
            command: self.judge.reproducer.judge(&self.program.path, Some(name)),
        }
    }

    fn outcome(&self, case: TestCase<'_>) -> Result<Outcome> {
        let (jury, limits) =
            (self.judge.jury, self.judge.jury.problem.limits.for_solution(case.answer.len()));
        let is_doubted = || self.judge.is_careful && !self.is_plainly_slow.load(Ordering::Relaxed);
        // With one job, every run is made alone.
        if jury.host.jobs == 1 && is_doubted() {
            return self.with_overtime(limits, case);
        }
        let shared = self.cores.read();
        let first = Outcome::within(limits, jury, self.program, case)?;
        drop(shared);
        let is_doubtful = || first.run.cpu > limits.cpu.mul_f64(NEAR_LIMIT) && is_doubted();
        match is_doubtful().then(|| self.cores.write()).filter(|_| is_doubtful()) {
            Some(_alone) => self.with_overtime(limits, case),
            None => Ok(first),
        }
    }

    fn with_overtime(&self, limits: Limits, case: TestCase<'_>) -> Result<Outcome> {
        let longer = Limits { cpu: OVERTIME * limits.cpu, wall: OVERTIME * limits.wall, ..limits };
        let mut outcome = Outcome::within(longer, self.judge.jury, self.program, case)?;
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
