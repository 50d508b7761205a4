//! Looking for an input that a survivor fails, and making sure that it is a proof.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

use super::baseline::{Baseline, Original};
use super::context::Context;
use super::record::{Expected, Record, Searched};
use super::result::SlowSearch;
use super::suspect::{Suspect, SuspectKind};
use crate::host::Program;
use crate::search::{
    Candidate, Case, Oracle, Pool, PoolInputs, Search, SlowInputs, Tester, TimeBudget,
    slowest_plans,
};
use crate::util::{Digest, Result, Verdict};

/// A run has to pass this multiple of the time limit to be too slow on any machine.
const PLAINLY_SLOW: f64 = 1.5;
/// Of the time for finding a slow input: for trying plans with shorter lists.
const TRIALS_SHARE: f64 = 0.5;

/// A suspect that passes every test.
pub struct Survivor {
    /// Its place in `Hardening::suspects`.
    pub index: usize,
    pub program: Program,
    pub record: Record,
    pub proof: Option<Case>,
}

pub struct Prover<'a> {
    pub context: Context<'a>,
    pub baseline: &'a Baseline,
    pub pool: &'a Pool<'a>,
    setting: Digest,
    /// The effort that the suspects need which are not done with.
    pub waiting: AtomicU32,
    /// Whether the accepted solutions all pass an input.
    is_agreed: Mutex<HashMap<Digest, bool>>,
    /// The smallest input that each of them has failed, by its place in the baseline.
    pub disputes: Mutex<BTreeMap<usize, Case>>,
}

impl<'a> Prover<'a> {
    pub fn new(context: Context<'a>, baseline: &'a Baseline, pool: &'a Pool<'a>) -> Self {
        let accepted = Vec::from_iter(baseline.originals.iter().map(|own| own.program.identity));
        let (setting, (waiting, is_agreed, disputes)) =
            (Digest::of_value(&(pool.digest, accepted)), Default::default());
        Self { context, baseline, pool, setting, waiting, is_agreed, disputes }
    }

    pub fn tester<'t>(&'t self, program: &'t Program) -> Tester<'t> {
        let usual = Tester::new(Oracle::for_new_tests(self.context.helpers), program);
        Tester { time: usual.time.mul_f64(PLAINLY_SLOW), ..usual }
    }

    pub fn confirmed_failure(
        &self,
        program: &Program,
        candidate: &Arc<Candidate>,
    ) -> Result<Option<Case>> {
        self.tester(program)
            .failure(candidate)?
            .map_or(Ok(None), |case| self.confirmed(program, case))
    }

    /// A checker's crash is no failure of the program.
    fn confirmed(&self, program: &Program, case: Case) -> Result<Option<Case>> {
        let counts =
            !self.context.is_undecided(&case.outcome) && self.tester(program).confirms(&case)?;
        Ok(counts.then(|| worded(case)))
    }

    /// An input is fit to be a test only if every accepted solution passes it.
    pub fn is_agreed(&self, candidate: &Arc<Candidate>) -> Result<bool> {
        let (hash, mut is_agreed) = (Digest::of(&candidate.input), true);
        if let Some(&known) = self.is_agreed.lock().get(&hash) {
            return Ok(known);
        }
        for (index, Original { program, .. }) in self.baseline.originals.iter().enumerate() {
            if Tester::new(self.pool.oracle, program).failure(candidate)?.is_none() {
                continue;
            }
            let known = self.disputes.lock().get(&index).map(|known| known.candidate.input.len());
            // Where the reference fails by its own answer, that answer is not what the checker needs.
            if index > 0 && known.is_none_or(|size| candidate.input.len() < size) {
                let dispute = self.confirmed_failure(program, candidate)?;
                self.disputes.lock().extend(dispute.map(|case| (index, case)));
            }
            is_agreed = false;
            break;
        }
        self.is_agreed.lock().insert(hash, is_agreed);
        Ok(is_agreed)
    }

    fn prove(&self, program: &Program, case: Case) -> Result<Option<Case>> {
        let counts =
            !self.context.is_undecided(&case.outcome) && self.is_agreed(&case.candidate)?;
        if counts { self.confirmed(program, case) } else { Ok(None) }
    }

    /// Whether the last run's search still stands. If it found a proof, that is made again.
    fn resume(&self, survivor: &mut Survivor) -> Result<bool> {
        let searched = survivor.record.searched.as_ref();
        let Some(searched) = searched.filter(|own| own.setting == self.setting) else {
            return Ok(false);
        };
        let Some(witness) = &searched.witness else {
            return Ok(searched.was_short_of.is_none_or(|time| time >= self.context.options.time));
        };
        if self.is_agreed(witness)? {
            survivor.proof = self.confirmed_failure(&survivor.program, witness)?;
        }
        Ok(survivor.proof.is_some())
    }

    pub fn remember(&self, survivor: &mut Survivor, was_short: bool) {
        survivor.record.searched = Some(Searched {
            setting: self.setting,
            was_short_of: was_short.then_some(self.context.options.time),
            witness: survivor.proof.as_ref().map(|proof| proof.candidate.clone()),
        });
        survivor.record.save(&self.context.helpers.host.cache);
    }

    pub fn search(&self, suspect: &Suspect, survivor: &mut Survivor) -> Result<()> {
        if self.resume(survivor)? {
            return Ok(());
        }
        let (should_stop, program) = (|| self.context.should_stop(), &survivor.program);
        let share = self.context.time_left() / self.waiting.load(Relaxed).max(1);
        let budget = TimeBudget::new(self.pool.size(), suspect.is_mutant(), share);
        let is_cut = budget.is_cut;
        let inputs =
            PoolInputs::new(self.pool, budget, survivor.record.longest_test(), &should_stop);
        let keep = |_, case| match self.prove(program, case)? {
            // An accepted solution's failure has just become a dispute, to be found again next time.
            _ if matches!(suspect.kind, SuspectKind::Accepted)
                && !self.disputes.lock().is_empty() =>
            {
                Ok(Some(None))
            }
            proof => Ok(proof.map(Some)),
        };
        let (_, found) =
            Search::new(self.tester(program)).run(&inputs, 0..self.pool.size(), 1, keep);
        match found? {
            Some(None) => return Ok(()),
            None if should_stop() => return Ok(()),
            proof => survivor.proof = proof.flatten(),
        }
        self.remember(survivor, is_cut || inputs.was_short.into_inner());
        Ok(())
    }

    /// For up to `share` of the time.
    pub fn search_for_slow_input(
        &self,
        suspect: &Suspect,
        survivor: &mut Survivor,
        share: f64,
    ) -> Result<SlowSearch> {
        let (Context { helpers, options, .. }, started) = (self.context, Instant::now());
        let path = survivor.program.path.clone();
        helpers
            .host
            .progress
            .stage(&format!("inputs, for one that slows {} down", path.display()), None);
        let time = options
            .time
            .mul_f64(share)
            .min(options.time.saturating_sub(self.context.started.elapsed()));
        let is_past = |part| self.context.should_stop() || started.elapsed() > time.mul_f64(part);
        let has_witness =
            survivor.record.searched.as_ref().is_some_and(|own| own.witness.is_some());
        let is_proved = has_witness && self.resume(survivor)?;
        let plans =
            slowest_plans(self.pool, &survivor.program, || is_proved || is_past(TRIALS_SHARE))?;
        let should_stop = || is_past(1.0);
        let (inputs, mut longest) = (SlowInputs::new(self.pool, plans, &should_stop), None);
        if !is_proved {
            let keep = |_, case: Case| match (case.outcome.verdict, suspect.role()) {
                (Verdict::TimeLimit, _) | (_, Expected::Wrong) => {
                    self.prove(&survivor.program, case)
                }
                _ => Ok(None),
            };
            let proof = Search::new(self.tester(&survivor.program))
                .run(&inputs, 0..self.pool.size(), 1, keep)
                .1?;
            longest =
                proof.as_ref().map(|case| (case.outcome.run.cpu, case.candidate.origin.clone()));
            survivor.proof = proof;
        }
        self.remember(survivor, false);
        let state = inputs.state.into_inner();
        let passed =
            state.slowest.first().map(|(cpu, drawn)| (*cpu, drawn.candidate.origin.clone()));
        let longest_test = survivor.record.longest_test();
        Ok(SlowSearch { path, longest_test, tried: state.tried, longest: longest.max(passed) })
    }
}

/// The run had more than the time limit, which is not what the usual reason says.
pub fn worded(mut case: Case) -> Case {
    if case.outcome.verdict == Verdict::TimeLimit {
        case.outcome.reason =
            format!("the program was still running at {PLAINLY_SLOW} times the time limit");
    }
    case
}
