//! The accepted solutions that guide the search, with their sites and their mutants.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use super::mutant_groups::MutantGroups;
use crate::host::{End, Program};
use crate::judge::{CheckerResult, Helpers};
use crate::problem::TestCase;
use crate::search::mutation::{Choice, Language, OUT_OF_STEPS};
use crate::search::{Mutants, Switched};
use crate::util::{Result, Verdict};

/// A solution with about this many mutants has enough to tell inputs apart, and compiles quickly.
const USUAL_MUTANTS: usize = 150;
const FEW_MUTANTS: usize = 25;
/// A mutant that takes this many times the original's steps or time is taken to loop.
const SLOWDOWN: u32 = 20;
const SPARE_STEPS: u64 = 5000;
const SPARE_TIME: Duration = Duration::from_millis(30);
/// A solution that sets up large tables is no guide.
const SLOW_START: Duration = Duration::from_millis(3);
/// One that is no more than this behind the quickest comes first, since each mutant's run pays for the start.
const QUICK_START: Duration = Duration::from_micros(500);
const STRIDE: usize = 97;
/// A mutant that fails fewer than one input in this many runs in a group. It still runs alone now and then,
/// since one mutant can hide another.
const PATIENCE: u32 = 12;
const PATIENCE_IN_TRIALS: u32 = 6;
/// A mutant that fails so short an input is wrong, and not just slow.
const SHORT_INPUT: usize = 600;
/// Times the original's steps. Only work that grows faster than the input reaches the last.
const TRIAL_SLOWDOWNS: [u32; 3] = [3, 12, 48];

/// How often a mutant was run, and how often it failed.
#[derive(Default)]
struct Record([AtomicU32; 2]);

impl Record {
    /// Whether so many inputs kill it that any test set will.
    fn is_easy(&self) -> bool {
        let [runs, kills] = self.0.each_ref().map(|own| own.load(Relaxed));
        kills >= 2 && kills == runs || kills >= 4 && 4 * kills > runs
    }

    fn runs_alone(&self, turn: usize, patience: u32) -> bool {
        let [runs, kills] = self.0.each_ref().map(|own| own.load(Relaxed));
        runs < patience * (1 + kills) || turn.is_multiple_of(4 + runs as usize)
    }

    fn note(&self, has_failed: bool) {
        self.0[0].fetch_add(1, Relaxed);
        self.0[1].fetch_add(has_failed.into(), Relaxed);
    }
}

/// What is known of a guide's mutants from one kind of input.
struct Records {
    each: Vec<Record>,
    groups: MutantGroups,
    patience: u32,
}

impl Records {
    fn new(count: usize, patience: u32) -> Self {
        let each = (0..count).map(|_| Record::default()).collect();
        Self { each, groups: MutantGroups::default(), patience }
    }
}

pub struct Guide {
    pub mutants: Mutants,
    pub switched: Switched,
    usual: Records,
    in_trials: Records,
    is_wrong: Vec<AtomicBool>,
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
    let is_behind = |start: &Duration| *start > best.1 + best.1 / 2 + QUICK_START;
    all.sort_by_key(|(own, start)| (is_behind(start), own.all.len().abs_diff(USUAL_MUTANTS)));
    // A slow solution is most often the simplest right one without its speed-up.
    for place in 1..all.len() {
        let (earlier, others) = all.split_at_mut(place);
        others.sort_by_cached_key(|(own, start)| {
            let is_copy = earlier.iter().any(|(other, _)| is_copy(own, other));
            (is_behind(start), is_copy, own.all.len() < FEW_MUTANTS, own.all.len())
        });
    }
    all.into_iter().map(|(own, _)| own).collect()
}

/// Whether one more guide is cheap to run, and has mistakes of its own to show.
pub fn is_worth_adding(mutants: &Mutants, guides: &[&Mutants]) -> bool {
    cost_of(mutants.language) <= cost_of(Language::Rust)
        && !guides.iter().any(|other| is_copy(mutants, other))
}

fn is_copy(own: &Mutants, other: &Mutants) -> bool {
    is_mostly_in(&own.file.bytes, &other.file.bytes)
}

/// Juries keep variants of one solution, whose mutants would show nothing new.
fn is_mostly_in(source: &[u8], other: &[u8]) -> bool {
    let lines = |text| <[u8]>::split(text, |own| *own == b'\n').map(<[u8]>::trim_ascii);
    let known = HashSet::<&[u8]>::from_iter(lines(other));
    let (same, new): (Vec<_>, Vec<_>) = lines(source).partition(|own| known.contains(own));
    same.concat().len() > 2 * new.concat().len()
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

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Slow,
    Wrong,
}

/// Whether a program fails, as far as one quick run shows.
pub fn fails(
    helpers: &Helpers<'_>,
    program: &Program,
    case: &TestCase<'_>,
    time: Duration,
) -> Result<bool> {
    Ok(failure(helpers, program, case, time)?.is_some())
}

/// The checker is asked only if the output differs.
fn failure(
    helpers: &Helpers<'_>,
    program: &Program,
    case: &TestCase<'_>,
    time: Duration,
) -> Result<Option<Failure>> {
    let Helpers { evaluator, problem, .. } = helpers;
    if !problem.rules.kind.has_answers() {
        let verdict = evaluator.evaluate_for(time, program, case)?.verdict;
        let has_failed = ![Verdict::Accepted, Verdict::JudgeError].contains(&verdict);
        return Ok(has_failed.then_some(Failure::Wrong));
    }
    let (files, limits) =
        (evaluator.working_files(case)?, problem.rules.solution_limits(time, case.answer.len()));
    let run = evaluator.run_solution(program, evaluator.solution_call(case, &files, limits))?;
    Ok(match run.end {
        End::Exited(0) if run.stdout == *case.answer => None,
        End::Exited(0) => {
            let result = evaluator.checkers.check(case, &run.stdout)?;
            matches!(result, CheckerResult::Wrong(_)).then_some(Failure::Wrong)
        }
        End::Exited(OUT_OF_STEPS) | End::Exceeded(_) => Some(Failure::Slow),
        _ => Some(Failure::Wrong),
    })
}

impl Guide {
    pub fn new(helpers: &Helpers<'_>, mutants: Mutants) -> Result<Option<Self>> {
        let uses_fork_server = helpers.problem.rules.kind.traits().is_one_plain_run;
        let Some(switched) = mutants.switch(helpers, uses_fork_server)? else { return Ok(None) };
        let [usual, in_trials] =
            [PATIENCE, PATIENCE_IN_TRIALS].map(|own| Records::new(mutants.all.len(), own));
        let is_wrong = mutants.all.iter().map(|_| false.into()).collect();
        Ok(Some(Self { mutants, switched, usual, in_trials, is_wrong }))
    }

    /// Whether so many inputs kill a mutant that any test set will.
    pub fn is_easy(&self, mutant: usize) -> bool {
        self.usual.each[mutant].is_easy()
    }

    /// Whether a short input kills it.
    pub fn is_wrong(&self, mutant: usize) -> bool {
        self.is_wrong[mutant].load(Relaxed)
    }

    /// Those at the sites that were reached. There may be no time for all, so each turn starts elsewhere.
    fn reached<'a>(&'a self, counts: &'a [u64], turn: usize) -> impl Iterator<Item = usize> + 'a {
        let (all, first) = (&self.switched.site_of, turn * STRIDE % self.mutants.all.len());
        let all = all.range(first..).chain(all.range(..first));
        all.filter(|(_, site)| counts.get(**site) != Some(&0)).map(|(mutant, _)| *mutant)
    }

    fn failure(
        &self,
        helpers: &Helpers<'_>,
        case: &TestCase<'_>,
        (counts, time): (&[u64], Duration),
        (mutants, slowdown): (&[usize], u32),
    ) -> Result<Option<Failure>> {
        let steps = counts.iter().sum::<u64>() * u64::from(slowdown) + SPARE_STEPS;
        let steps = (!counts.is_empty()).then_some(steps);
        let program = self.switched.program(Choice::Mutants(mutants), steps);
        failure(helpers, &program, case, 3 * time + SPARE_TIME)
    }

    /// Those of `mutants` that fail, as far as there is time to see.
    fn failing(
        &self,
        records: &Records,
        (mutants, turn): (impl Iterator<Item = usize>, usize),
        fails: impl Fn(&[usize]) -> Result<bool>,
        should_stop: impl Fn() -> bool,
    ) -> Result<Vec<usize>> {
        let (alone, grouped): (Vec<_>, Vec<_>) = mutants
            .filter(|&own| !records.each[own].is_easy())
            .partition(|&own| records.each[own].runs_alone(turn + own, records.patience));
        let mut results =
            records.groups.run(&grouped, &self.switched.site_of, &fails, &should_stop)?;
        for mutant in alone.into_iter().take_while(|_| !should_stop()) {
            results.push((mutant, fails(&[mutant])?));
        }
        results.iter().for_each(|&(mutant, has_failed)| records.each[mutant].note(has_failed));
        Ok(results.into_iter().filter(|own| own.1).map(|own| own.0).collect())
    }

    /// The mutants that an input kills, of those that are worth a run. `turn` varies which those are.
    pub fn kills(
        &self,
        helpers: &Helpers<'_>,
        case: &TestCase<'_>,
        usual: (&[u64], Duration),
        turn: usize,
        should_stop: impl Fn() -> bool,
    ) -> Result<Vec<usize>> {
        let fails =
            |own: &[usize]| Ok(self.failure(helpers, case, usual, (own, SLOWDOWN))?.is_some());
        let killed =
            self.failing(&self.usual, (self.reached(usual.0, turn), turn), fails, should_stop)?;
        for &mutant in &killed {
            self.is_wrong[mutant].fetch_or(case.input.len() <= SHORT_INPUT, Relaxed);
        }
        Ok(killed)
    }

    /// For a trial. A mutant that passes the short inputs may have lost what makes the solution quick,
    /// and so stands for a slow solution. Each comes once for each slowdown that it exceeds, or with 0 if it is wrong.
    pub fn slows(
        &self,
        helpers: &Helpers<'_>,
        case: &TestCase<'_>,
        usual: (&[u64], Duration),
        turn: usize,
        should_stop: impl Fn() -> bool,
    ) -> Result<Vec<(usize, u32)>> {
        let failure = |own: &[usize], slowdown| self.failure(helpers, case, usual, (own, slowdown));
        let fails = |own: &[usize]| Ok(failure(own, TRIAL_SLOWDOWNS[0])?.is_some());
        let (mutants, mut slowed) =
            (self.reached(usual.0, turn).filter(|&own| !self.is_wrong(own)), Vec::new());
        for mutant in self.failing(&self.in_trials, (mutants, turn), fails, should_stop)? {
            for slowdown in TRIAL_SLOWDOWNS {
                let failure = failure(&[mutant], slowdown)?;
                slowed.extend(
                    failure.map(|own| (mutant, if own == Failure::Slow { slowdown } else { 0 })),
                );
                if failure != Some(Failure::Slow) {
                    break;
                }
            }
        }
        Ok(slowed)
    }

    pub fn describe(&self, mutant: usize) -> String {
        format!("{} when {}", self.place(mutant), self.mutants.all[mutant].mistake)
    }

    /// As in "a.cpp:12".
    fn place(&self, mutant: usize) -> String {
        let name = self.mutants.path.file_name().unwrap_or_default().display();
        format!("{name}:{}", self.mutants.all[mutant].line(&self.mutants.file.bytes))
    }

    pub fn place_of_site(&self, site: usize) -> String {
        let mutant = self.switched.site_of.iter().find(|(_, own)| **own == site);
        self.place(mutant.map_or(0, |(mutant, _)| *mutant))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_a_copy_however_it_is_indented_and_a_shared_header_is_none() {
        let first = b"#include <cstdio>\nint main() {\n\tlong a, b;\n\tscanf(\"%ld %ld\", &a, &b);\n\tputs(\"1\");\n}\n";
        let variant = b"#include <cstdio>\r\nint main() {\r\n  int a, b;\r\n  scanf(\"%ld %ld\", &a, &b);\r\n}";
        let other = b"#include <cstdio>\nint main() {\n\twhile (getchar() > 0) putchar('1');\n}\n";
        assert!(is_mostly_in(variant, first));
        assert!(!is_mostly_in(other, first));
    }
}
