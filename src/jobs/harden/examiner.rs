//! Taking one suspect from the tests to a proof.
//!
//! Most mutants run in the one program that holds their family. A hole is proved with the mutant compiled alone.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Mutex, RwLock};

use super::proofs::{Prover, Survivor};
use super::record::Record;
use super::result::{SlowSearch, SuspectStatus};
use super::screening::{Screener, Screening, Tests};
use super::suspect::{Family, Suspect, SuspectKind};
use crate::host::Program;
use crate::search::TimeBudget;
use crate::search::mutation::{Choice, Language};
use crate::util::{Result, parallel};

/// Of the time. No family is compiled after it.
const QUICK_SHARE: f64 = 0.6;
/// Of the time: for each program that should be too slow, and for all the submissions together.
const SLOW_SHARES: [f64; 2] = [0.2, 0.5];

type Examined = (SuspectStatus, Option<Survivor>);

pub struct Examiner<'a> {
    pub screener: &'a Screener<'a>,
    pub prover: &'a Prover<'a>,
    pub suspects: &'a [Suspect],
    pub slow: Mutex<Vec<SlowSearch>>,
}

impl Examiner<'_> {
    pub fn examine(&self, index: usize) -> Result<Examined> {
        self.examine_on(index, Tests::All)
    }

    /// `None` if it has no result by this share of the time.
    pub fn examine_before(&self, index: usize, share: f64) -> Result<Option<Examined>> {
        let has_time = !self.prover.context.is_past(share);
        let examined =
            has_time.then(|| self.examine_on(index, Tests::Before(share))).transpose()?;
        Ok(examined.filter(|(status, _)| *status != SuspectStatus::Untried))
    }

    fn examine_on(&self, index: usize, tests: Tests) -> Result<Examined> {
        let (suspect, prover) = (&self.suspects[index], self.prover);
        let mut examined = self.screen(index, tests)?;
        match (&mut examined.1, &suspect.kind) {
            (Some(survivor), SuspectKind::TooSlow) => {
                let search = prover.search_for_slow_input(suspect, survivor, SLOW_SHARES[0])?;
                self.slow.lock().push(search)
            }
            (Some(survivor), _) => prover.search(suspect, survivor)?,
            (None, _) => {}
        }
        let is_unproved =
            |own: &mut Survivor| own.program.first_argument.is_some() && own.proof.is_some();
        if let Some(Survivor { mut record, .. }) = examined.1.take_if(is_unproved) {
            // The record has the input, so the search starts with that.
            (record.runs_alone, record.passed) = (true, Default::default());
            record.save(&prover.context.helpers.host.cache);
            examined = self.screen_with(index, Some(record), Tests::All)?;
            examined.1.iter_mut().try_for_each(|survivor| prover.search(suspect, survivor))?;
        }
        examined.1.iter().for_each(|survivor| survivor.program.release());
        if tests == Tests::All || examined.0 != SuspectStatus::Untried {
            prover.context.helpers.host.progress.step();
        }
        Ok(examined)
    }

    /// They share the time that is left. One for which `must_wait` holds in its turn comes last.
    pub fn examine_in_turn(
        &self,
        places: &[usize],
        must_wait: impl Fn(&usize) -> bool + Sync,
    ) -> Result<Vec<(usize, Examined)>> {
        let effort = |&place: &usize| {
            let suspect = &self.suspects[place];
            let is_settled =
                self.record(suspect).is_some_and(|own| own.is_dropped || own.killer.is_some());
            (place, if is_settled { 0 } else { TimeBudget::effort(suspect.is_mutant()) })
        };
        let (efforts, waiting) = (Vec::from_iter(places.iter().map(effort)), &self.prover.waiting);
        waiting.store(efforts.iter().map(|(_, effort)| effort).sum(), Relaxed);
        let examine = |&(place, effort): &(usize, u32)| {
            let examined = self.examine(place)?;
            waiting.fetch_sub(effort, Relaxed);
            Ok((place, examined))
        };
        let jobs = self.prover.context.helpers.host.jobs;
        parallel::try_map_putting_off(jobs, &efforts, |(place, _)| must_wait(place), examine)
    }

    /// A submission that passes every input of the pool may still be too slow on another.
    pub fn slow_down_submissions(&self, mut survivors: Vec<&mut Survivor>) -> Result<()> {
        survivors.retain(|own| {
            own.proof.is_none() && matches!(self.suspects[own.index].kind, SuspectKind::Submission)
        });
        let share = SLOW_SHARES[1] / survivors.len() as f64;
        survivors.into_iter().try_for_each(|own| {
            self.prover.search_for_slow_input(&self.suspects[own.index], own, share).map(drop)
        })
    }

    /// Each with the places of its mutants that have no result yet. Java comes last, since it is slow.
    fn families_to_switch(&self) -> Vec<(&Arc<Family>, Vec<usize>)> {
        let mut families = Vec::<(&Arc<Family>, Vec<usize>)>::new();
        for (place, suspect) in self.suspects.iter().enumerate() {
            let SuspectKind::Mutant { family, .. } = &suspect.kind else { continue };
            // Python needs no compiling, and the switches would only slow it down.
            if family.mutants.language == Language::Python
                || self.record(suspect).is_none_or(|own| self.status_of(&own).is_some())
            {
                continue;
            }
            match families.iter_mut().find(|(known, _)| Arc::ptr_eq(known, family)) {
                Some((_, members)) => members.push(place),
                None => families.push((family, vec![place])),
            }
        }
        families.sort_by_key(|(family, _)| {
            (family.mutants.language == Language::Java, family.mutants.path.clone())
        });
        families
    }

    /// Most mutants die on a quick test, so none of them waits for the search for a survivor.
    pub fn screen_quickly(&self) -> Result<()> {
        let (context, families) = (self.prover.context, self.families_to_switch());
        // A job compiles the next family only when no mutant is ready to run.
        let (jobs, ready) = (context.helpers.host.jobs, Mutex::new(VecDeque::new()));
        let run_ready = || -> Result<()> {
            while let Some(place) = { ready.lock().pop_front() }.filter(|_| !context.should_stop())
            {
                self.screen(place, Tests::Quick)?;
            }
            Ok(())
        };
        let to_compile = Mutex::new(families.iter().take_while(|_| !context.is_past(QUICK_SHARE)));
        let compiling = RwLock::new(());
        let compile_next = || -> Result<bool> {
            let _compiling = compiling.read();
            let Some((family, members)) = to_compile.lock().next() else { return Ok(false) };
            self.switch(family)?;
            let is_switched = |place: &&usize| self.suspects[**place].switched().is_some();
            ready.lock().extend(members.iter().filter(is_switched).copied());
            Ok(true)
        };
        let work = |(): &()| {
            while compile_next()? {
                run_ready()?;
            }
            // Another job may still be compiling the last family.
            drop(compiling.write());
            run_ready()
        };
        parallel::try_map(jobs, &vec![(); jobs], work).map(drop)
    }

    fn switch(&self, family: &Family) -> Result<()> {
        let Some(switched) = family.mutants.switch(self.prover.context.helpers, false)? else {
            return Ok(());
        };
        let is_original =
            |own: &&super::baseline::Original| own.program.path == family.mutants.path;
        let original = self.prover.baseline.originals.iter().find(is_original);
        let program = switched.program(Choice::Original, None);
        if let Some(passes) = original.and_then(|own| own.passes.get())
            && self.screener.passes_the_quickest(&program, passes)?
        {
            let _ = family.switched.set(switched);
        }
        Ok(())
    }

    /// A mutant is known by its edit, so that one that was killed need not even be compiled again.
    fn record(&self, suspect: &Suspect) -> Option<Record> {
        suspect
            .identity(self.prover.baseline)
            .map(|identity| self.screener.record(suspect.role(), identity))
    }

    fn status_of(&self, record: &Record) -> Option<SuspectStatus> {
        let killed = || self.screener.has_killed(record).then_some(SuspectStatus::Killed);
        record.is_dropped.then_some(SuspectStatus::Dropped).or_else(killed)
    }

    fn screen(&self, index: usize, tests: Tests) -> Result<Examined> {
        self.screen_with(index, self.record(&self.suspects[index]), tests)
    }

    /// Runs a suspect on the tests, as far as what is `known` does not already say how that goes.
    fn screen_with(&self, index: usize, known: Option<Record>, tests: Tests) -> Result<Examined> {
        let (suspect, context) = (&self.suspects[index], self.prover.context);
        let (cache, original) =
            (&context.helpers.host.cache, suspect.original(self.prover.baseline));
        match known.as_ref().and_then(|record| self.status_of(record)) {
            Some(status) => return Ok((status, None)),
            None if suspect.is_mutant() && original.is_none() || context.should_stop() => {
                return Ok((SuspectStatus::Untried, None));
            }
            None => {}
        }
        let is_new = |program: &Program| {
            original.is_none_or(|original| original.object_code != program.object_code())
        };
        let switched =
            suspect.switched().filter(|_| known.as_ref().is_some_and(|own| !own.runs_alone));
        let is_alone = switched.is_none();
        let program =
            if is_alone { suspect.compile(context.helpers)?.filter(is_new) } else { switched };
        let Some(program) = program else {
            known.into_iter().for_each(|record| record.dropped().save(cache));
            return Ok((SuspectStatus::Dropped, None));
        };
        let mut record =
            known.unwrap_or_else(|| self.screener.record(suspect.role(), program.identity));
        if is_alone && !std::mem::replace(&mut record.runs_alone, true) {
            record.passed.clear();
        }
        let screening = self.screener.run(
            &program,
            original.and_then(|own| own.passes.get()),
            &mut record,
            tests,
        )?;
        record.save(cache);
        Ok(match screening {
            Screening::Passed => {
                (SuspectStatus::Unresolved, Some(Survivor { index, program, record, proof: None }))
            }
            Screening::Undecided => (SuspectStatus::Unresolved, None),
            Screening::Unfinished => (SuspectStatus::Untried, None),
            Screening::Failed => {
                // Thousands of these would push all else out of the cache.
                if is_alone && original.is_some() {
                    cache.remove(&program.compiled_files);
                }
                (SuspectStatus::Killed, None)
            }
        })
    }
}
