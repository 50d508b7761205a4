//! The accepted solutions that guide the search, with their sites and their mutants.

use std::path::Path;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::host::{End, Program, Run};
use crate::judge::{CheckerResult, Helpers};
use crate::problem::{Kind, TestCase};
use crate::search::mutation::{Choice, Language, take_counts};
use crate::search::{Mutants, Switched};
use crate::util::{Result, Verdict};

/// A solution with about this many mutants has enough to tell inputs apart, and compiles quickly.
const USUAL_MUTANTS: usize = 150;
/// A mutant that takes this many times the original's steps or time is taken to loop.
const SLOWDOWN: u32 = 20;
const SPARE_STEPS: u64 = 5000;
const SPARE_TIME: Duration = Duration::from_millis(30);
/// A solution that sets up large tables is no guide.
const SLOW_START: Duration = Duration::from_millis(3);
const STRIDE: usize = 97;
/// A mutant that has passed this many inputs is tried half as often, since it is probably right.
const PATIENCE: u32 = 20;

pub struct Guide {
    pub mutants: Mutants,
    pub switched: Switched,
    counting: Program,
    /// For each mutant: how often it was run, and how often killed.
    records: Vec<[AtomicU32; 2]>,
}

/// The original's run on one input.
pub struct Profile {
    pub answer: Vec<u8>,
    pub counts: Vec<u64>,
    pub time: Duration,
}

/// The best to guide come first. Each solution comes with what a run on a sample takes.
pub fn candidates(helpers: &Helpers<'_>, solutions: &[(&Path, Duration)]) -> Vec<Mutants> {
    let largest_file = |&(path, start): &(&Path, Duration)| {
        Some((Mutants::of(helpers, path).ok()?.into_iter().max_by_key(|own| own.all.len())?, start))
    };
    let mut all = Vec::from_iter(solutions.iter().filter_map(largest_file));
    all.retain(|(own, _)| !own.all.is_empty());
    let best =
        all.iter().map(|(own, start)| (cost_of(own.language), *start)).min().unwrap_or_default();
    all.retain(|(own, start)| cost_of(own.language) == best.0 && *start <= 2 * best.1 + SLOW_START);
    all.sort_by_key(|(own, _)| own.all.len().abs_diff(USUAL_MUTANTS));
    all.into_iter().map(|(own, _)| own).collect()
}

/// Of starting a run.
fn cost_of(language: Language) -> u8 {
    match language {
        Language::C | Language::Cpp => 0,
        Language::Rust => 1,
        Language::Python => 2,
        Language::Java => 3,
    }
}

/// For a problem whose answer is what a solution prints.
pub fn run(helpers: &Helpers<'_>, program: &Program, input: &[u8], time: Duration) -> Result<Run> {
    let Helpers { evaluator, problem, .. } = helpers;
    let case = TestCase::new(input, b"", &problem.settings.run);
    let (files, mut limits) =
        (evaluator.working_files(&case)?, problem.rules.solution_limits(time, 0));
    limits.output = limits.output.max(problem.rules.limits.for_helper().output);
    evaluator.run_solution(program, evaluator.solution_call(&case, &files, limits))
}

/// Whether a program fails, as far as one quick run shows. The checker is asked only if the output differs.
pub fn fails(
    helpers: &Helpers<'_>,
    program: &Program,
    case: &TestCase<'_>,
    time: Duration,
) -> Result<bool> {
    let Helpers { evaluator, problem, .. } = helpers;
    if !problem.rules.kind.has_answers() {
        let verdict = evaluator.evaluate_for(time, program, case)?.verdict;
        return Ok(![Verdict::Accepted, Verdict::JudgeError].contains(&verdict));
    }
    let (files, limits) =
        (evaluator.working_files(case)?, problem.rules.solution_limits(time, case.answer.len()));
    let run = evaluator.run_solution(program, evaluator.solution_call(case, &files, limits))?;
    Ok(run.end != End::Exited(0)
        || run.stdout != *case.answer
            && matches!(evaluator.checkers.check(case, &run.stdout)?, CheckerResult::Wrong(_)))
}

impl Guide {
    pub fn new(helpers: &Helpers<'_>, mutants: Mutants) -> Result<Option<Self>> {
        let is_batch = matches!(helpers.problem.rules.kind, Kind::Batch);
        let Some(switched) = mutants.switch(helpers, is_batch)? else { return Ok(None) };
        let records = mutants.all.iter().map(|_| Default::default()).collect();
        Ok(Some(Self {
            counting: switched.program(Choice::Counting, None),
            mutants,
            switched,
            records,
        }))
    }

    /// `None` if the solution does not get to its end. The counts are empty if it leaves no word of them.
    pub fn profile(
        &self,
        helpers: &Helpers<'_>,
        input: &[u8],
        time: Duration,
    ) -> Result<Option<Profile>> {
        let Run { end, stdout: mut answer, wall, .. } = run(helpers, &self.counting, input, time)?;
        let counts = take_counts(&mut answer).unwrap_or_default();
        Ok((end == End::Exited(0)).then_some(Profile { answer, counts, time: wall }))
    }

    /// Whether so many inputs kill a mutant that any test set will.
    pub fn is_easy(&self, mutant: usize) -> bool {
        let [runs, kills] = self.records[mutant].each_ref().map(|own| own.load(Relaxed));
        kills >= 2 && kills == runs || kills >= 4 && 4 * kills > runs
    }

    /// The mutants that an input kills, of those that are worth a run. `turn` varies which those are.
    pub fn kills(
        &self,
        helpers: &Helpers<'_>,
        case: &TestCase<'_>,
        (counts, time): (&[u64], Duration),
        turn: usize,
        should_stop: impl Fn() -> bool,
    ) -> Result<Vec<usize>> {
        let steps = counts.iter().sum::<u64>() * u64::from(SLOWDOWN) + SPARE_STEPS;
        let (steps, mut killed) = ((!counts.is_empty()).then_some(steps), Vec::new());
        // There may be no time for all, so each turn starts elsewhere.
        let (all, first) = (&self.switched.site_of, turn * STRIDE % self.records.len());
        for (&mutant, &site) in all.range(first..).chain(all.range(..first)) {
            let [runs, kills] = &self.records[mutant];
            let every = if kills.load(Relaxed) > 0 { 1 } else { 1 + runs.load(Relaxed) / PATIENCE };
            let is_due = (turn + mutant).is_multiple_of(every as usize);
            if !is_due || counts.get(site) == Some(&0) || self.is_easy(mutant) || should_stop() {
                continue;
            }
            runs.fetch_add(1, Relaxed);
            let program = self.switched.program(Choice::Mutant(mutant), steps);
            if fails(helpers, &program, case, 3 * time + SPARE_TIME)? {
                kills.fetch_add(1, Relaxed);
                killed.push(mutant);
            }
        }
        Ok(killed)
    }

    /// As in "a.cpp:12".
    pub fn place(&self, mutant: usize) -> String {
        let name = self.mutants.path.file_name().unwrap_or_default().display();
        format!("{name}:{}", self.mutants.all[mutant].line(&self.mutants.file.bytes))
    }

    pub fn place_of_site(&self, site: usize) -> String {
        let mutant = self.switched.site_of.iter().find(|(_, own)| **own == site);
        self.place(mutant.map_or(0, |(mutant, _)| *mutant))
    }
}
