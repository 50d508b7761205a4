//! Making sure that an input is fit to be a test: valid, and passed by every accepted solution with time to spare.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::context::Context;
use super::margins::Margin;
use super::solutions::Accepted;
use crate::host::End;
use crate::jobs::harden::{Hole, Suspect, SuspectKind};
use crate::judge::{CheckerResult, Outcome};
use crate::problem::TestCase;
use crate::search::{
    Candidate, Case, Ending, Oracle, Tester, can_shrink, run_unjudged, shrink_case,
};
use crate::util::parallel::IdleJobs;
use crate::util::{ErrorKind, Result, Verdict};

const SHRINK_TIME: Duration = Duration::from_secs(2);

pub enum Checked {
    Agreed(Candidate),
    /// An input of the same kind may do, at this many quarters of the size.
    TooSlow(i64),
    Refused,
}

pub struct Agreement<'a> {
    context: Context<'a>,
    accepted: &'a [Accepted],
    /// The smallest input that each solution has failed, by its place.
    disputes: Mutex<BTreeMap<usize, Case>>,
    /// For each solution, how often it has failed and its longest time. The likeliest to fail is run first.
    records: Mutex<Vec<(usize, Duration)>>,
    /// The solutions that have passed an input without time to spare.
    pub near_limit: Mutex<Vec<usize>>,
    pub has_slow_validator: AtomicBool,
    /// They help to check an input, since one check can take a third of the time.
    pub idle_jobs: IdleJobs,
}

impl<'a> Agreement<'a> {
    pub fn new(context: Context<'a>, accepted: &'a [Accepted]) -> Self {
        let (disputes, near_limit, has_slow_validator, idle_jobs) = Default::default();
        Self {
            context,
            accepted,
            disputes,
            records: Mutex::new(vec![(0, Duration::ZERO); accepted.len()]),
            near_limit,
            has_slow_validator,
            idle_jobs,
        }
    }

    fn tester(&self, solution: usize) -> Tester<'a> {
        Tester::new(Oracle::for_new_tests(self.context.helpers), &self.accepted[solution].program)
    }

    fn margin(&self, solution: usize) -> Margin {
        Margin {
            limit: self.context.helpers.problem.rules.limits.time,
            start: self.accepted[solution].start,
            has_failed: self.records.lock()[solution].0 > 0,
        }
    }

    /// What it takes to run them all on a large input, judged by those that have been run on one.
    pub fn likely_time(&self) -> Duration {
        let longest = self.records.lock().iter().map(|own| own.1).max().unwrap_or_default();
        self.accepted.iter().map(|own| own.start + longest).sum()
    }

    /// `None` if the input is valid.
    pub fn objection(&self, input: &[u8]) -> Result<Option<Checked>> {
        Ok(match self.tester(0).oracle.validate(input) {
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            Err(error) if error.kind == ErrorKind::TooSlow => {
                self.has_slow_validator.store(true, Relaxed);
                Some(Checked::TooSlow(1))
            }
            Ok(Ok(())) => None,
            _ => Some(Checked::Refused),
        })
    }

    /// It gives up between two runs once `is_late` holds.
    pub fn check(
        &self,
        input: Vec<u8>,
        origin: String,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<Checked> {
        self.objection(&input)?.map_or_else(|| self.check_valid(input, origin, is_late), Ok)
    }

    pub fn check_valid(
        &self,
        input: Vec<u8>,
        origin: String,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<Checked> {
        let (candidate, is_settled) = self.answer(input, origin)?;
        let (candidate, mut order) = (Arc::new(candidate), Vec::from_iter(0..self.accepted.len()));
        let records = self.records.lock().clone();
        // Until there are records, one that is slow to start is likeliest to be slow.
        order.sort_by_key(|&own| (own > 0, Reverse((records[own], self.accepted[own].start))));
        let objection = |&solution: &usize| match is_late() {
            true => Some(Ok(Checked::Refused)),
            false => self.objection_of(solution, &candidate).transpose(),
        };
        self.idle_jobs.find_map(&order[usize::from(is_settled)..], objection).unwrap_or_else(|| {
            Ok(Arc::into_inner(candidate).map_or(Checked::Refused, Checked::Agreed))
        })
    }

    /// `None` if the solution passes with time to spare.
    fn objection_of(&self, solution: usize, candidate: &Arc<Candidate>) -> Result<Option<Checked>> {
        let (outcome, false) = self.outcome(solution, candidate)? else { return Ok(None) };
        let verdict = outcome.verdict;
        match verdict {
            Verdict::Accepted => self.near_limit.lock().push(solution),
            _ => self.note(solution, Case { candidate: candidate.clone(), outcome }),
        }
        Ok(Some(match verdict {
            Verdict::Accepted => Checked::TooSlow(3),
            Verdict::TimeLimit | Verdict::MemoryLimit => Checked::TooSlow(2),
            _ => Checked::Refused,
        }))
    }

    /// With whether it passes with time to spare. A close pass is repeated, since it may have been luck.
    fn outcome(&self, solution: usize, candidate: &Candidate) -> Result<(Outcome, bool)> {
        let (tester, margin) = (self.tester(solution), self.margin(solution));
        let passes = |own: &Outcome| own.verdict == Verdict::Accepted && margin.allows(own.run.cpu);
        let mut outcome = tester.outcome(candidate)?;
        for _ in 0..margin.repeats(outcome.run.cpu) {
            if passes(&outcome) {
                outcome = tester.outcome(candidate)?;
            }
        }
        let has_passed = passes(&outcome);
        let (failures, longest) = &mut self.records.lock()[solution];
        *failures += usize::from(!has_passed);
        *longest = outcome.run.cpu.max(*longest);
        Ok((outcome, has_passed))
    }

    /// With whether that run already shows that the reference passes. If it gives no answer, judging it tells why.
    fn answer(&self, input: Vec<u8>, origin: String) -> Result<(Candidate, bool)> {
        let (helpers, problem) = (self.context.helpers, self.context.helpers.problem);
        if !problem.rules.kind.has_answers() {
            return match self.tester(0).oracle.answer(input.clone(), origin.clone()) {
                Err(error) if error.kind != ErrorKind::Host => {
                    Ok((Candidate { input, answer: Vec::new(), origin, is_shrunk: false }, false))
                }
                candidate => Ok((candidate?, false)),
            };
        }
        let margin = self.margin(0);
        let run = run_unjudged(helpers, &self.accepted[0].program, &input, margin.limit)?;
        let case = TestCase::new(&input, &run.stdout, &problem.settings.run);
        let fits = run.stdout.len() as u64
            <= problem.rules.solution_limits(margin.limit, run.stdout.len()).output;
        let is_settled = run.end == End::Exited(0)
            && margin.repeats(run.cpu) == 0
            && fits
            && matches!(
                helpers.evaluator.checkers.check(&case, &run.stdout)?,
                CheckerResult::Right(_)
            );
        // What a run printed before it was cut off is no answer.
        let answer = if run.end == End::Exited(0) { run.stdout } else { Vec::new() };
        Ok((Candidate { input, answer, origin, is_shrunk: false }, is_settled))
    }

    fn note(&self, solution: usize, case: Case) {
        let mut disputes = self.disputes.lock();
        let size =
            |own: &Case| (own.outcome.verdict == Verdict::TimeLimit, own.candidate.input.len());
        if disputes.get(&solution).is_none_or(|known| size(&case) < size(known)) {
            disputes.insert(solution, case);
        }
    }

    /// For each solution: its tester, and the smallest input that it has failed other than by its time.
    pub fn failures(&self) -> Vec<(Tester<'a>, Option<Case>)> {
        let disputes = self.disputes.lock();
        let failure =
            |own| disputes.get(&own).filter(|own| own.outcome.verdict != Verdict::TimeLimit);
        (0..self.accepted.len()).map(|own| (self.tester(own), failure(own).cloned())).collect()
    }

    /// Shrunk for as long as `may_shrink` holds.
    pub fn disputes(&self, may_shrink: impl Fn() -> bool) -> Result<Vec<Hole>> {
        let (progress, small, mut all) =
            (self.context.helpers.host.progress, OnceLock::new(), Vec::new());
        for (solution, mut proof) in std::mem::take(&mut *self.disputes.lock()) {
            // A busy machine can cause one timeout.
            if proof.outcome.verdict == Verdict::TimeLimit
                && !progress.is_interrupted()
                && !self.tester(solution).confirms(&proof)?
            {
                self.near_limit.lock().push(solution);
                continue;
            }
            // The reference cannot judge edits of an input that it fails, and each timeout costs the whole limit.
            let is_costly =
                proof.outcome.verdict == Verdict::TimeLimit && self.context.is_past(0.9);
            if solution > 0 && !is_costly && may_shrink() && can_shrink(&proof, progress) {
                match shrink_case(self.tester(solution), &proof, SHRINK_TIME, &small) {
                    Ok(Some((case, shrinking))) if shrinking.ending != Ending::Interrupted => {
                        proof = case
                    }
                    Err(error) if error.kind == ErrorKind::Host => return Err(error),
                    _ => {}
                }
            }
            let path = self.accepted[solution].program.path.clone();
            let suspect = Suspect { path, kind: SuspectKind::Accepted };
            all.push(Hole { suspect, proof, unvalidated: None, test: None });
        }
        Ok(all)
    }
}
