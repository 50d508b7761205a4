//! Looking for an input that a survivor fails, and making sure that it is a proof.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::baseline::Baseline;
use super::holes::Witness;
use super::record::Hunted;
use super::suspect::{Kind, Suspect};
use super::{Run, Survivor};
use crate::host::Program;
use crate::judge::Outcome;
use crate::search::{Drawn, Pool, Prefilter, Probe, TimeBudget};
use crate::util::Verdict::{self, Accepted, JudgeError, TimeLimit};
use crate::util::{Digest, Key, Result};

/// A run has to pass this multiple of the time limit to be too slow on any machine.
pub const PLAINLY_SLOW: f64 = 1.5;

/// How a program fails on an input.
#[derive(Clone)]
pub struct Proof {
    pub witness: Witness,
    pub verdict: Verdict,
    pub reason: String,
    pub output: Vec<u8>,
}

pub struct Hunt<'a> {
    pub run: Run<'a>,
    pub baseline: &'a Baseline,
    pub pool: &'a Pool<'a>,
    /// Covers the inputs, and the accepted solutions, which decide which of those can be a proof.
    setting: Digest,
    /// Whether the accepted solutions all pass an input.
    is_sound: Mutex<HashMap<Digest, bool>>,
    /// The smallest input that each of them has failed, by its place in the baseline.
    pub disputes: Mutex<HashMap<usize, Proof>>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Probe<'_> {
    pub fn witness(&self) -> Witness {
        Witness {
            input: Arc::from(&*self.input),
            answer: Arc::from(&*self.answer),
            origin: self.origin.to_string(),
            is_shrunk: false,
        }
    }
}

impl<'a> Hunt<'a> {
    pub fn new(run: Run<'a>, baseline: &'a Baseline, pool: &'a Pool<'a>) -> Self {
        let accepted = Vec::from_iter(baseline.originals.iter().map(|own| own.program.identity.0));
        let setting = Key::new("hunt").part(pool.identity.0).list(&accepted).finish();
        Self {
            run,
            baseline,
            pool,
            setting,
            is_sound: Mutex::default(),
            disputes: Mutex::default(),
        }
    }

    /// `overtime` is the multiple of the time limit that the run gets.
    pub fn outcome(
        &self,
        program: &Program,
        input: &[u8],
        answer: &[u8],
        overtime: f64,
    ) -> Result<Outcome> {
        let (jury, limits) = (self.run.jury, self.run.jury.problem.limits);
        let limits = limits.timed(limits.time.mul_f64(overtime)).for_solution(answer.len());
        Outcome::within(limits, jury, program, jury.case(input, answer))
    }

    /// Only a failure that repeats counts, and a checker's crash is none.
    pub fn failure(&self, program: &Program, witness: &Witness) -> Result<Option<Proof>> {
        let once = || self.outcome(program, &witness.input, &witness.answer, PLAINLY_SLOW);
        let Outcome { verdict, mut reason, run, .. } = once()?;
        for _ in 0..if verdict == TimeLimit { 0 } else { 2 } {
            if matches!(verdict, Accepted | JudgeError) || once()?.verdict == Accepted {
                return Ok(None);
            }
        }
        if verdict == TimeLimit {
            reason =
                format!("the program was still running at {PLAINLY_SLOW} times the time limit");
        }
        Ok(Some(Proof { witness: witness.clone(), verdict, reason, output: run.stdout }))
    }

    /// An input is fit to be a test only if every accepted solution passes it.
    pub fn is_sound(&self, witness: &Witness) -> Result<bool> {
        let hash = Digest::of(&witness.input);
        if let Some(&known) = lock(&self.is_sound).get(&hash) {
            return Ok(known);
        }
        let mut is_sound = true;
        for (index, original) in self.baseline.originals.iter().enumerate() {
            is_sound =
                self.outcome(&original.program, &witness.input, &witness.answer, 1.0)?.verdict
                    == Accepted;
            if is_sound {
                continue;
            }
            let is_smaller = lock(&self.disputes)
                .get(&index)
                .is_none_or(|known| witness.input.len() < known.witness.input.len());
            // Where the reference fails by its own answer, that answer is not what the checker needs.
            if index > 0
                && is_smaller
                && let Some(proof) = self.failure(&original.program, witness)?
            {
                lock(&self.disputes).insert(index, proof);
            }
            break;
        }
        lock(&self.is_sound).insert(hash, is_sound);
        Ok(is_sound)
    }

    pub fn prove(&self, program: &Program, witness: &Witness) -> Result<Option<Proof>> {
        if self.is_sound(witness)? { self.failure(program, witness) } else { Ok(None) }
    }

    /// Validates and answers an input that does not come from the pool.
    pub fn witness(
        &self,
        input: Vec<u8>,
        origin: String,
        is_shrunk: bool,
    ) -> Result<Option<Witness>> {
        let probe =
            if self.pool.is_valid(&input) { self.pool.answered(input, origin)? } else { None };
        Ok(probe.map(|probe| Witness { is_shrunk, ..probe.witness() }))
    }

    /// Whether the last run's search still stands. If it found a proof, that is made again.
    pub fn resume(&self, survivor: &mut Survivor) -> Result<bool> {
        let Some(hunted) =
            survivor.record.hunt.as_ref().filter(|hunted| hunted.setting == self.setting.0)
        else {
            return Ok(false);
        };
        let Some((input, origin)) = hunted.witness.clone() else {
            return Ok(hunted.was_short_of.is_none_or(|time| time >= self.run.options.time));
        };
        if let Some(witness) = self.witness(input, origin, hunted.is_shrunk)? {
            survivor.proof = self.prove(&survivor.program, &witness)?;
        }
        Ok(survivor.proof.is_some())
    }

    pub fn remember(&self, survivor: &mut Survivor, was_short: bool) {
        let witness = survivor.proof.as_ref().map(|proof| &proof.witness);
        survivor.record.hunt = Some(Hunted {
            setting: self.setting.0,
            was_short_of: was_short.then_some(self.run.options.time),
            witness: witness.map(|witness| (witness.input.to_vec(), witness.origin.clone())),
            is_shrunk: witness.is_some_and(|witness| witness.is_shrunk),
        });
        survivor.record.save(&self.run.jury.host.cache);
    }

    pub fn pursue(&self, suspect: &Suspect, survivor: &mut Survivor) -> Result<()> {
        if self.resume(survivor)? {
            return Ok(());
        }
        let mut time_budget = TimeBudget::new(self.pool.size(), suspect.is_mutant());
        let (mut tried, mut was_short) = (HashSet::new(), false);
        let prefilter = Prefilter::new(self.run.jury, &survivor.program);
        for draw in 0..self.pool.size() {
            if self.run.should_stop() {
                return Ok(());
            }
            let (probe, is_heavy) = match self.pool.draw(draw, time_budget.has_time(true))? {
                Drawn::Probe(probe, is_heavy) => (probe, is_heavy),
                other => {
                    was_short |= matches!(other, Drawn::OutOfTime);
                    continue;
                }
            };
            if !time_budget.has_time(is_heavy) || !tried.insert(Digest::of(&probe.input)) {
                continue;
            }
            let started = Instant::now();
            let verdict = |program: &Program| {
                self.outcome(program, &probe.input, &probe.answer, PLAINLY_SLOW)
                    .map(|outcome| outcome.verdict)
            };
            let passes = (!is_heavy)
                .then(|| prefilter.finds_dull(|_, warm| Ok(verdict(warm)? == Accepted)))
                .flatten();
            let verdict = if passes == Some(true) { Accepted } else { verdict(&survivor.program)? };
            if passes == Some(false) && verdict == Accepted {
                prefilter.was_wrong();
            }
            if !matches!(verdict, Accepted | JudgeError) {
                survivor.proof = self.prove(&survivor.program, &probe.witness())?;
                // An accepted solution's failure has just become a dispute, to be found again next time.
                if matches!(suspect.kind, Kind::Accepted) && !lock(&self.disputes).is_empty() {
                    return Ok(());
                }
            }
            time_budget.spend(is_heavy, started.elapsed());
            if survivor.proof.is_some()
                || !(time_budget.has_time(false) || time_budget.has_time(true))
            {
                break;
            }
        }
        drop(prefilter);
        self.remember(survivor, was_short);
        Ok(())
    }
}
