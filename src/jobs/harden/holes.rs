//! From the survivors' proofs to small inputs, and to a few new tests that stop them all.

use std::sync::{Arc, OnceLock};

use super::context::Context;
use super::proofs::{Prover, Survivor, worded};
use super::result::{Hardening, Hole, SuspectStatus};
use super::suspect::{Suspect, SuspectKind};
use crate::host::Program;
use crate::judge::Helpers;
use crate::search::{Candidate, Case, Ending, can_shrink, shrink_case};
use crate::util::{Result, Verdict, parallel, set_cover};

struct Chooser<'a> {
    prover: &'a Prover<'a>,
    small_inputs: OnceLock<Vec<Vec<u8>>>,
}

pub fn choose_tests<'a>(
    prover: &'a Prover<'a>,
    mut survivors: Vec<Survivor>,
    hardening: &mut Hardening,
) -> Result<()> {
    let (chooser, Helpers { host, validators, .. }) =
        (Chooser { prover, small_inputs: OnceLock::new() }, prover.context.helpers);
    let kind = |survivor: &Survivor| &hardening.suspects[survivor.index].0.kind;
    let size = |survivor: &Survivor| {
        survivor.proof.as_ref().map_or(usize::MAX, |proof| proof.candidate.input.len())
    };
    survivors.retain(|survivor| !matches!(kind(survivor), SuspectKind::Accepted));
    survivors.sort_by_key(|survivor| (size(survivor), survivor.index));
    let mut witnesses = Vec::new();
    for survivor in &mut survivors {
        let may_shrink = validators.exist() && !matches!(kind(survivor), SuspectKind::TooSlow);
        chooser.improve(survivor, &mut witnesses, may_shrink)?;
    }
    witnesses.sort_by_key(|witness| witness.input.len());
    host.progress.stage("programs on the new tests", Some(survivors.len()));
    let failures =
        parallel::try_map(host.jobs, &survivors, |own| chooser.failures(own, &witnesses))?;
    let choices = failures.iter().map(|failed| failed.iter().map(|(index, _)| *index).collect());
    let (chosen, _) = set_cover::smallest(&Vec::from_iter(choices));
    hardening.tests = chosen.iter().map(|&index| witnesses[index].clone()).collect();
    for (survivor, failed) in survivors.iter().zip(failures) {
        let test = chosen.iter().position(|chosen| failed.iter().any(|(index, _)| index == chosen));
        let Some((_, proof)) = failed.into_iter().next() else { continue };
        let is_wanted = !validators.exist() && proof.outcome.verdict != Verdict::TimeLimit;
        let smaller = chooser.shrink(&survivor.program, &proof, is_wanted)?;
        let unvalidated = smaller
            .map(|case| case.candidate.input.clone())
            .filter(|input| *input != proof.candidate.input);
        let (suspect, status) = &mut hardening.suspects[survivor.index];
        *status = SuspectStatus::Hole;
        hardening.holes.push(Hole { suspect: suspect.clone(), proof, unvalidated, test });
        survivor.program.release();
    }
    hardening
        .holes
        .sort_by_key(|Hole { suspect, .. }| (suspect.is_mutant(), suspect.file(), suspect.line()));
    for (index, proof) in std::mem::take(&mut *prover.disputes.lock()) {
        let program = &prover.baseline.originals[index].program;
        let is_wanted = validators.exist() && proof.outcome.verdict != Verdict::TimeLimit;
        let proof = chooser.shrink(program, &proof, is_wanted)?.unwrap_or(proof);
        let suspect = Suspect { path: program.path.clone(), kind: SuspectKind::Accepted };
        hardening.disputes.push(Hole { suspect, proof, unvalidated: None, test: None });
    }
    if let Some(complaint) = prover.pool.complaint() {
        host.progress.warn(&format!("no new input could be used; the first was {complaint}"));
    }
    Ok(())
}

impl Chooser<'_> {
    /// Gives a survivor a small proof, whose input is then among the `witnesses`.
    fn improve(
        &self,
        survivor: &mut Survivor,
        witnesses: &mut Vec<Arc<Candidate>>,
        may_shrink: bool,
    ) -> Result<()> {
        let (prover, mut better) = (self.prover, None);
        let Some(own) = survivor.proof.take() else { return Ok(()) };
        // Most holes fall to an input that has been shrunk for another.
        for known in
            witnesses.iter().filter(|_| !own.candidate.is_shrunk && !prover.context.is_past(1.0))
        {
            if better.is_none() && known.input.len() <= own.candidate.input.len() {
                better = prover.confirmed_failure(&survivor.program, known)?;
            }
        }
        let is_wanted = better.is_none() && may_shrink && !own.candidate.is_shrunk;
        if let Some(shrunk) = self.shrink(&survivor.program, &own, is_wanted)? {
            better = prover.is_agreed(&shrunk.candidate)?.then_some(shrunk);
        }
        let Case { candidate, .. } = survivor.proof.insert(better.unwrap_or(own));
        if witnesses.iter().all(|known| known.input != candidate.input) {
            witnesses.push(candidate.clone());
        }
        prover.remember(survivor, false);
        survivor.program.release();
        Ok(())
    }

    fn shrink(&self, program: &Program, case: &Case, is_wanted: bool) -> Result<Option<Case>> {
        let context @ Context { helpers, options, started, .. } = self.prover.context;
        let time = options.shrink_for.min(options.time.saturating_sub(started.elapsed()));
        if !is_wanted
            || context.is_past(1.0)
            || time.is_zero()
            || !can_shrink(case, helpers.host.progress)
        {
            return Ok(None);
        }
        let tester = self.prover.tester(program);
        let shrunk = shrink_case(tester, case, time, &self.small_inputs)?;
        // A result that was interrupted has not been confirmed.
        Ok(shrunk
            .filter(|(_, shrinking)| shrinking.ending != Ending::Interrupted)
            .map(|(case, _)| worded(case)))
    }

    /// The witnesses that a survivor fails, in order. When time is up, only its own is known.
    fn failures(
        &self,
        survivor: &Survivor,
        witnesses: &[Arc<Candidate>],
    ) -> Result<Vec<(usize, Case)>> {
        let (prover, mut failures) = (self.prover, Vec::new());
        for (index, witness) in witnesses.iter().enumerate() {
            let proof =
                match survivor.proof.as_ref().filter(|own| own.candidate.input == witness.input) {
                    None if !prover.context.is_past(1.0) => {
                        prover.confirmed_failure(&survivor.program, witness)?
                    }
                    own => own.cloned(),
                };
            failures.extend(proof.map(|proof| (index, proof)));
        }
        survivor.program.release();
        prover.context.helpers.host.progress.step();
        Ok(failures)
    }
}
