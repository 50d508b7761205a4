//! From the survivors' proofs to small inputs, and to the fewest new tests that stop them all.

use std::sync::Arc;
use std::time::Duration;

use super::proofs::{Hunt, Proof, lock};
use super::suspect::{Kind, Suspect};
use super::{Fate, Hardening, Survivor};
use crate::host::Program;
use crate::jobs::stress::Hunter;
use crate::judge::Reproducer;
use crate::util::{Result, Verdict, parallel, set_cover};

/// A valid input that every accepted solution passes, and the reference's answer.
#[derive(Clone)]
pub struct Witness {
    pub input: Arc<[u8]>,
    pub answer: Arc<[u8]>,
    pub origin: String,
    pub is_shrunk: bool,
}

pub struct Hole {
    pub suspect: Suspect,
    pub proof: Proof,
    /// A smaller input that it fails, which nothing has validated.
    pub unvalidated: Option<Vec<u8>>,
    /// The place in `Hardening::tests` of one that stops it.
    pub test: Option<usize>,
}

struct Settler<'a> {
    hunt: &'a Hunt<'a>,
    hunter: Hunter<'a>,
}

pub fn settle(
    hunt: &Hunt<'_>,
    reproducer: &Reproducer,
    mut survivors: Vec<Survivor>,
    hardening: &mut Hardening,
) -> Result<()> {
    let (run, host) = (hunt.run, hunt.run.jury.host);
    let settler = Settler { hunt, hunter: Hunter::new(run.jury, reproducer, None) };
    let size = |survivor: &Survivor| {
        survivor.proof.as_ref().map_or(usize::MAX, |proof| proof.witness.input.len())
    };
    survivors.retain(|survivor| !matches!(hardening.fates[survivor.index].0.kind, Kind::Accepted));
    survivors.sort_by_key(|survivor| (size(survivor), survivor.index));
    let is_slow =
        |survivor: &Survivor| matches!(hardening.fates[survivor.index].0.kind, Kind::TooSlow);
    let is_validated = run.jury.has_validator();

    // Most holes fall to an input that has been shrunk for another.
    let mut witnesses = Vec::<Witness>::new();
    for survivor in &mut survivors {
        let Some(own) = survivor.proof.clone() else { continue };
        let mut proof = None;
        for known in witnesses.iter().filter(|_| !own.witness.is_shrunk && !run.is_past(1.0)) {
            if proof.is_none() && known.input.len() <= own.witness.input.len() {
                proof = hunt.failure(&survivor.program, known)?;
            }
        }
        if proof.is_none() && is_validated && !own.witness.is_shrunk && !is_slow(survivor) {
            let shrunk = settler.shrunk(&survivor.program, &own.witness)?;
            proof = shrunk
                .map(|witness| hunt.prove(&survivor.program, &witness))
                .transpose()?
                .flatten();
        }
        let proof = survivor.proof.insert(proof.unwrap_or(own));
        if witnesses.iter().all(|known| known.input != proof.witness.input) {
            witnesses.push(proof.witness.clone());
        }
        hunt.remember(survivor, false);
        survivor.program.rest();
    }

    witnesses.sort_by_key(|witness| witness.input.len());
    host.progress.stage("programs on the new tests", Some(survivors.len()));
    let failures = parallel::try_map(host.jobs, &survivors, |survivor| {
        settler.failures(survivor, &witnesses)
    })?;
    let choices = Vec::from_iter(
        failures.iter().map(|failed| failed.iter().map(|(index, _)| *index).collect()),
    );
    let chosen = set_cover::smallest(&choices);
    hardening.tests = chosen.iter().map(|&index| witnesses[index].clone()).collect();
    for (survivor, failed) in survivors.iter().zip(failures) {
        let test = chosen.iter().position(|chosen| failed.iter().any(|(index, _)| index == chosen));
        let Some((_, proof)) = failed.into_iter().next() else { continue };
        let unvalidated = match is_validated || proof.verdict == Verdict::TimeLimit {
            true => None,
            false => settler
                .shrink(&survivor.program, &proof.witness)?
                .filter(|input| **input != *proof.witness.input),
        };
        let (suspect, fate) = &mut hardening.fates[survivor.index];
        *fate = Fate::Hole;
        hardening.holes.push(Hole { suspect: suspect.clone(), proof, unvalidated, test });
        survivor.program.rest();
    }
    hardening
        .holes
        .sort_by_key(|hole| (hole.suspect.is_mutant(), hole.suspect.file(), hole.suspect.line()));
    hardening.disputes = settler.disputes()?;
    if let Some(complaint) = hunt.pool.complaint() {
        host.progress.warn(&format!("no new input could be used; the first was {complaint}"));
    }
    Ok(())
}

impl Settler<'_> {
    fn shrink(&self, program: &Program, witness: &Witness) -> Result<Option<Vec<u8>>> {
        let run = self.hunt.run;
        let left = run.options.time.saturating_sub(run.started.elapsed());
        if run.is_past(1.0) || run.options.shrink_for == Duration::ZERO {
            return Ok(None);
        }
        self.hunter.shrink_input(program, &witness.input, run.options.shrink_for.min(left))
    }

    fn shrunk(&self, program: &Program, witness: &Witness) -> Result<Option<Witness>> {
        let input = self.shrink(program, witness)?;
        Ok(input
            .map(|input| self.hunt.witness(input, witness.origin.clone(), true))
            .transpose()?
            .flatten())
    }

    /// The witnesses that a survivor fails, in order. When time is up, only its own is known.
    fn failures(&self, survivor: &Survivor, witnesses: &[Witness]) -> Result<Vec<(usize, Proof)>> {
        let mut failures = Vec::new();
        for (index, witness) in witnesses.iter().enumerate() {
            let proof =
                match survivor.proof.clone().filter(|own| own.witness.input == witness.input) {
                    None if !self.hunt.run.is_past(1.0) => {
                        self.hunt.failure(&survivor.program, witness)?
                    }
                    own => own,
                };
            failures.extend(proof.map(|proof| (index, proof)));
        }
        survivor.program.rest();
        self.hunt.run.jury.host.progress.step();
        Ok(failures)
    }

    fn disputes(&self) -> Result<Vec<Hole>> {
        let mut found = Vec::from_iter(std::mem::take(&mut *lock(&self.hunt.disputes)));
        found.sort_by_key(|(index, _)| *index);
        let dispute = |(index, proof): (usize, Proof)| {
            let program = &self.hunt.baseline.originals[index].program;
            let can_shrink =
                self.hunt.run.jury.has_validator() && proof.verdict != Verdict::TimeLimit;
            let shrunk = if can_shrink { self.shrunk(program, &proof.witness)? } else { None };
            let proof = shrunk
                .map(|witness| self.hunt.failure(program, &witness))
                .transpose()?
                .flatten()
                .unwrap_or(proof);
            Ok(Hole {
                suspect: Suspect { path: program.path.clone(), kind: Kind::Accepted },
                proof,
                unvalidated: None,
                test: None,
            })
        };
        found.into_iter().map(dispute).collect()
    }
}
