//! Testing the tests: finding wrong programs that pass them, and the inputs that stop those programs.

mod baseline;
mod holes;
mod proofs;
mod record;
mod screening;
mod slow;
mod suspect;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::host::Program;
use crate::judge::{Jury, Reproducer, TestSet};
use crate::search::Pool;
use crate::util::{Error, Result, parallel};
use baseline::Baseline;
pub use holes::{Hole, Witness};
use proofs::{Hunt, Proof};
use record::Record;
use screening::{Screener, Screening};
pub use slow::SlowSearch;
pub use suspect::{Kind, Suspect};

/// Of the time. The rest is for shrinking.
const SEARCH_SHARE: f64 = 0.85;
/// Of the time. After it the mutants go first, or a score of accepted solutions would leave them none.
const ACCEPTED_SHARE: f64 = 0.4;

pub struct Options {
    pub seed: u64,
    pub time: Duration,
    /// How many new inputs a survivor is tried on, at most.
    pub inputs: usize,
    pub shrink_for: Duration,
    pub mutates: bool,
    /// The solutions to mutate. Empty means the accepted ones.
    pub only: Vec<PathBuf>,
    pub submissions: Vec<PathBuf>,
    /// Besides those that the package calls too slow.
    pub slow: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It does not compile, or compiles to the same code as its original.
    Dropped,
    Untried,
    Killed,
    Hole,
    /// It passes the tests and all that was tried. That does not make it right.
    Unresolved,
}

#[derive(Default)]
pub struct Hardening {
    pub seed: u64,
    pub test_count: usize,
    pub fates: Vec<(Suspect, Fate)>,
    pub holes: Vec<Hole>,
    /// Valid inputs on which an accepted solution fails, if the reference is right.
    pub disputes: Vec<Hole>,
    /// The fewest witnesses that stop every hole.
    pub tests: Vec<Witness>,
    pub slow: Vec<SlowSearch>,
    pub is_interrupted: bool,
    pub elapsed: Duration,
}

impl Hardening {
    pub fn count(&self, is_wanted: impl Fn(&Suspect) -> bool, fate: Fate) -> usize {
        self.fates.iter().filter(|(suspect, own)| *own == fate && is_wanted(suspect)).count()
    }
}

/// What every part of a run shares.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub jury: &'a Jury<'a>,
    pub set: &'a TestSet,
    pub options: &'a Options,
    started: Instant,
}

impl Run<'_> {
    fn is_past(&self, share: f64) -> bool {
        self.jury.host.progress.is_interrupted()
            || self.started.elapsed().as_secs_f64() >= self.options.time.as_secs_f64() * share
    }

    fn should_stop(&self) -> bool {
        self.is_past(SEARCH_SHARE)
    }
}

/// A suspect that passes every test.
struct Survivor {
    /// Its place in `Hardening::fates`.
    index: usize,
    program: Program,
    record: Record,
    proof: Option<Proof>,
}

pub fn harden(
    jury: &Jury<'_>,
    set: &TestSet,
    reproducer: &Reproducer,
    options: &Options,
) -> Result<Hardening> {
    let (run, progress) = (Run { jury, set, options, started: Instant::now() }, jury.host.progress);
    if jury.problem.reference.is_none() {
        return Err(Error::usage("there is no reference solution to give the answers")
            .hint("name one with --ref SOURCE"));
    }
    let screener = Screener::new(run)?;
    let baseline = Baseline::measure(run, &screener)?;
    let pool = Pool::new(run)?;
    let hunt = Hunt::new(run, &baseline, &pool);
    progress.catch_interrupts();

    let suspects = suspect::all(run, &baseline)?;
    let (mut slow, mut examined) = (Vec::new(), Vec::new());
    let slow_count =
        suspects.iter().take_while(|suspect| matches!(suspect.kind, Kind::TooSlow)).count();
    for (index, suspect) in suspects[..slow_count].iter().enumerate() {
        let (fate, mut survivor) = screen(run, &screener, &baseline, index, suspect)?;
        if let Some(survivor) = &mut survivor {
            slow.push(hunt.slow_input(survivor)?);
        }
        examined.push((fate, survivor));
    }
    progress.stage(
        &format!("programs, for up to {} s", options.time.as_secs_f64()),
        Some(suspects.len() - slow_count),
    );
    examined.extend(parallel::try_map_putting_off(
        jury.host.jobs,
        &Vec::from_iter(slow_count..suspects.len()),
        |&index| matches!(suspects[index].kind, Kind::Accepted) && run.is_past(ACCEPTED_SHARE),
        |&index| {
            let (fate, mut survivor) = screen(run, &screener, &baseline, index, &suspects[index])?;
            if let Some(survivor) = &mut survivor {
                hunt.pursue(&suspects[index], survivor)?;
                survivor.program.rest();
            }
            progress.step();
            Ok((fate, survivor))
        },
    )?);

    let (fates, survivors): (Vec<Fate>, Vec<_>) = examined.into_iter().unzip();
    let fates = suspects.into_iter().zip(fates).collect();
    let mut hardening = Hardening {
        seed: options.seed,
        test_count: set.tests.len(),
        fates,
        slow,
        ..Hardening::default()
    };
    holes::settle(&hunt, reproducer, survivors.into_iter().flatten().collect(), &mut hardening)?;
    Ok(Hardening {
        is_interrupted: progress.is_interrupted(),
        elapsed: run.started.elapsed(),
        ..hardening
    })
}

/// Runs a suspect on the tests, as far as the cache does not already say how that goes.
fn screen(
    run: Run<'_>,
    screener: &Screener<'_>,
    baseline: &Baseline,
    index: usize,
    suspect: &Suspect,
) -> Result<(Fate, Option<Survivor>)> {
    let (cache, original) = (&run.jury.host.cache, suspect.original(baseline));
    if matches!(suspect.kind, Kind::Mutant { .. }) && original.is_none() {
        return Ok((Fate::Untried, None));
    }
    // A mutant is known by its edit, so that one that was killed need not even be compiled again.
    let known = suspect.identity(baseline).map(|identity| screener.record(suspect, identity));
    match &known {
        Some(record) if record.is_dropped => return Ok((Fate::Dropped, None)),
        Some(record) if screener.has_killed(record) => return Ok((Fate::Killed, None)),
        _ if run.should_stop() => return Ok((Fate::Untried, None)),
        _ => {}
    }
    let is_new = |program: &Program| {
        original.is_none_or(|original| original.object_code != program.object_code())
    };
    let Some(program) = suspect.compile(run.jury)?.filter(is_new) else {
        known.into_iter().for_each(|record| record.dropped().save(cache));
        return Ok((Fate::Dropped, None));
    };
    let mut record = known.unwrap_or_else(|| screener.record(suspect, program.identity));
    let screening = screener.run(&program, original, &mut record)?;
    record.save(cache);
    Ok(match screening {
        Screening::Passed => {
            (Fate::Unresolved, Some(Survivor { index, program, record, proof: None }))
        }
        Screening::Unfinished => (Fate::Untried, None),
        Screening::Failed => {
            // Thousands of these would push all else out of the cache.
            original.into_iter().for_each(|_| cache.remove(program.build));
            (Fate::Killed, None)
        }
    })
}
