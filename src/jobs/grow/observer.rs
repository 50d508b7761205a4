//! Running the guides and the targets on a new input, and keeping it if it shows something new.

use std::collections::{HashMap, hash_map};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::context::Context;
use super::guides::fails;
use super::profiler::{Answered, Cost, NoAnswer, Profile, Profiler};
use super::solutions::{MAIN_GUIDES, Solutions};
use super::validity::{Guesser, QUICK_BYTES};
use crate::input::spec::Scale;
use crate::input::thresholds::Answer;
use crate::problem::{Storage, TestCase};
use crate::search::corpus::{Corpus, Entry, Feature, Size, features};
use crate::search::mutation::Language;
use crate::search::{Oracle, PlannedInput};
use crate::util::{Digest, ErrorKind, MIB, Result};

pub const LARGEST_INPUT: usize = 32 << 20;
/// The validator's hooks take seconds over a longer input.
const LARGEST_REPAIRED: usize = 1 << 20;
/// Once so many repairs in a row have failed, only one in this many is tried.
const PATIENCE_WITH_REPAIRS: usize = 20;
/// For all the kept inputs together.
const ROOM: u64 = 2048 * MIB;
const SMALL_INPUT_TIME: Duration = Duration::from_millis(500);
/// Of the time for small inputs, which is at most half: for mutants on any input, and on one that is new.
const MUTANT_SHARES: [f64; 2] = [0.3, 0.56];
const TARGET_SHARE: f64 = 0.4;
/// A solution that starts this quickly is compared with the guides during the search.
const QUICK_START: Duration = Duration::from_millis(15);
const MOST_DOUBTED: usize = 6;

#[derive(Default)]
pub struct NewInput {
    pub input: Vec<u8>,
    pub origin: String,
    pub planned: Option<PlannedInput>,
    /// What is known of it already.
    pub features: Vec<Feature>,
    /// As in "with its values scaled up".
    pub edit: Option<&'static str>,
    pub is_test: bool,
    /// Whether it is made of inputs that have been observed.
    pub is_pack: bool,
    /// If it has been checked, and is too costly to run the guides on as well.
    pub answer: Option<Vec<u8>>,
}

impl NewInput {
    pub fn new(input: Vec<u8>, origin: String) -> Self {
        Self { input, origin, ..Self::default() }
    }

    pub fn planned(planned: PlannedInput) -> Option<Self> {
        Some(Self {
            planned: Some(planned.clone()),
            ..Self::new(planned.input()?, planned.origin())
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    /// With its place in the corpus, if it was kept.
    Before(Option<usize>),
    Invalid,
    Valid(Option<usize>),
}

pub struct Observer<'a> {
    pub context: Context<'a>,
    pub solutions: &'a Solutions,
    pub corpus: Mutex<Corpus>,
    pub storage: Storage,
    pub guesser: Guesser<'a>,
    /// The shortest inputs on which an accepted solution seemed to fail.
    pub doubted: Mutex<Vec<(Vec<u8>, String)>>,
    pub valid_count: AtomicUsize,
    /// One that the validators refused.
    pub refused: OnceLock<Vec<u8>>,
    /// The words that answers are likely to have.
    pub vocabulary: Vec<u8>,
    /// With its place in the corpus.
    seen: Mutex<HashMap<Digest, Option<usize>>>,
    /// The guide that runs the large inputs.
    quickest: OnceLock<usize>,
    on_mutants: Mutex<Duration>,
    /// `None` until the draws start.
    on_small: Mutex<Option<Duration>>,
    bytes: AtomicUsize,
    failed_repairs: AtomicUsize,
    profiler: Profiler<'a>,
}

impl<'a> Observer<'a> {
    pub fn new(context: Context<'a>, solutions: &'a Solutions) -> Result<Self> {
        let sources =
            solutions.accepted.iter().take(3).map(|own| &own.program.source.main().bytes[..]);
        let (corpus, doubted, valid_count, refused, seen, quickest, on_mutants, bytes) =
            Default::default();
        Ok(Self {
            context,
            solutions,
            storage: Storage::new(context.helpers.host.cache.scratch()),
            guesser: Guesser::new(context.helpers)?,
            vocabulary: Vec::from_iter(sources).concat().to_ascii_lowercase(),
            corpus,
            doubted,
            valid_count,
            refused,
            seen,
            quickest,
            on_mutants,
            on_small: Mutex::default(),
            bytes,
            failed_repairs: 0.into(),
            profiler: Profiler::new(context.helpers, &solutions.guides),
        })
    }

    /// With the bounds that it reaches. A draw from a plan may be repaired.
    fn if_valid(&self, input: Vec<u8>, new: &NewInput) -> Result<Option<(Vec<u8>, Vec<Feature>)>> {
        let spec = self.guesser.spec.lock().clone();
        let bounds = spec.and_then(|spec| features::of_bounds(&spec, &input));
        let is_valid = match bounds {
            _ if input.len() > LARGEST_INPUT => return Ok(None),
            _ if new.is_test || new.answer.is_some() => true,
            Some(_) => self.guesser.is_valid_by_spec(&input)?,
            None => self.guesser.is_valid(&input)?,
        };
        if is_valid {
            return Ok(Some((input, bounds.unwrap_or_default())));
        }
        let repaired = new.planned.as_ref().map(|own| self.repaired(&input, own)).transpose()?;
        let _ = self.refused.set(input);
        Ok(repaired.flatten().map(|input| (input, Vec::new())))
    }

    /// A valid input that is close to an invalid draw.
    pub fn repaired(&self, input: &[u8], planned: &PlannedInput) -> Result<Option<Vec<u8>>> {
        let auto = &self.context.helpers.generators.auto;
        let failures = self.failed_repairs.fetch_add(1, Relaxed);
        let is_due =
            failures < PATIENCE_WITH_REPAIRS || failures.is_multiple_of(PATIENCE_WITH_REPAIRS);
        let repaired =
            (is_due && input.len() <= LARGEST_REPAIRED).then(|| auto.repaired(input, planned.seed));
        match repaired.transpose()?.flatten() {
            Some(input) if self.guesser.is_valid(&input)? => {
                self.failed_repairs.store(0, Relaxed);
                Ok(Some(input))
            }
            _ => Ok(None),
        }
    }

    pub fn observe(&self, mut new: NewInput) -> Result<Seen> {
        let (input, mut all) = (std::mem::take(&mut new.input), std::mem::take(&mut new.features));
        let (digest, is_wanted) = (Digest::of(&input), !all.is_empty());
        let known = match self.seen.lock().entry(digest) {
            hash_map::Entry::Occupied(known) => Some(*known.get()),
            hash_map::Entry::Vacant(free) => free.insert(None).map(Some),
        };
        if let Some(entry) = known {
            let mut corpus = self.corpus.lock();
            entry
                .into_iter()
                .for_each(|entry| all.drain(..).for_each(|own| corpus.give(entry, own)));
            return Ok(Seen::Before(entry));
        }
        let Some((input, bounds)) = self.if_valid(input, &new)? else { return Ok(Seen::Invalid) };
        let NewInput { origin, planned, edit, is_test, is_pack, answer, .. } = new;
        let is_full = planned.as_ref().is_some_and(|own| own.plan.scale == Scale::Full);
        let is_costly = answer.is_some();
        let answered = match answer {
            Some(answer) => Ok((answer, Vec::new())),
            None => self.answer(&input, is_full || is_test || is_pack)?,
        };
        if let Err(NoAnswer::TooCostly) = answered {
            return Ok(Seen::Invalid);
        }
        let turn = self.valid_count.fetch_add(usize::from(!is_test), Relaxed);
        self.context.helpers.host.progress.step();
        let Ok((answer, profiles)) = answered else {
            self.doubt(input, origin);
            return Ok(Seen::Valid(None));
        };
        let mut counts =
            Vec::from_iter(profiles.iter().map(|(guide, own)| (*guide, own.counts.clone())));
        let steps = counts.first().map_or(0, |(_, own)| own.iter().sum());
        let size = if is_costly { Size::Large } else { Size::of(&input, steps) };
        let (of_answer, largest_answer) =
            features::of_answer(&input, &answer, size, &self.vocabulary);
        let kind = || features::kind_of_answer(&answer, &self.vocabulary);
        let edited = edit.map(|how| Feature::Edited(how, kind()));
        let drawn = planned.as_ref().filter(|_| !is_full && size != Size::Large);
        let drawn = drawn.map(|own| Feature::Drawn(size, own.plan.figure.is_some(), kind()));
        all.extend(of_answer.into_iter().chain(bounds).chain(edited).chain(drawn));
        for (guide, own) in &counts {
            let reached = Vec::from_iter((0..own.len()).filter(|&site| own[site] > 0));
            all.push(Feature::Path(Digest::of_value(&(guide, &reached)).first_word()));
            all.extend(reached.into_iter().map(|site| Feature::Reaches(*guide, site)));
        }
        counts.truncate(MAIN_GUIDES);

        let case = TestCase::new(&input, &answer, &self.context.helpers.problem.settings.run);
        all.extend(self.stopped_targets(&case, size == Size::Large || is_full, is_costly)?);
        let is_new = is_test || is_wanted || self.corpus.lock().is_new(&all, &counts);
        let is_quick = size != Size::Large;
        if is_quick
            && !is_test
            && (is_new || turn.is_multiple_of(4))
            && self.is_doubtful(&case, turn)?
        {
            self.doubt(input, origin);
            return Ok(Seen::Valid(None));
        }
        let has_time = !is_pack && self.has_time_for_mutants(is_new);
        if is_quick && has_time {
            all.extend(self.killed_mutants(&case, &profiles, turn)?);
        }
        let has_room = self.bytes.load(Relaxed) as u64 <= ROOM;
        if !(has_room && (is_new || is_quick && has_time || is_full || size == Size::Large)) {
            return Ok(Seen::Valid(None));
        }
        let bytes = input.len();
        self.bytes.fetch_add(bytes, Relaxed);
        let input = self.storage.hold(input)?;
        let entry = Entry { input, bytes, size, origin, planned, counts, largest_answer, is_test };
        let place = Some(self.corpus.lock().add(entry, all));
        self.seen.lock().insert(digest, place);
        Ok(Seen::Valid(place))
    }

    pub fn count_small_draw(&self, took: Duration) {
        *self.on_small.lock().get_or_insert_with(|| self.profiler.time_so_far()) += took;
    }

    /// While a job checks a large input, a share of all the time would be all that the small inputs have.
    fn has_time_for_mutants(&self, is_new: bool) -> bool {
        let half = self.profiler.time_so_far() / 2;
        let on_small = self.on_small.lock().map_or(half, |own| own.min(half));
        *self.on_mutants.lock() <= on_small.mul_f64(MUTANT_SHARES[usize::from(is_new)])
    }

    /// For a valid input of no great size: its answer, and the runs of the first `count` guides.
    pub fn quick_runs(
        &self,
        input: &[u8],
        count: usize,
        cost: Cost,
    ) -> Option<(Vec<u8>, Vec<Profile>)> {
        let helpers = self.context.helpers;
        let count = if helpers.problem.rules.kind.has_answers() { count } else { 0 };
        (!self.context.is_past(1.0)).then_some(())?;
        let run = |guide| self.profiler.run(guide, input, (SMALL_INPUT_TIME, cost)).ok()?.ok();
        let profiles: Vec<_> =
            (0..self.solutions.guides.len()).take(count).map(run).collect::<Option<_>>()?;
        match profiles.first() {
            Some(first) => Some((first.answer.clone(), profiles)),
            None => Some((self.answer(input, false).ok()?.ok()?.0, profiles)),
        }
    }

    pub fn quick_answer(&self, input: &[u8]) -> Option<Answer> {
        let (text, profiles) = self.quick_runs(input, 1, Cost::Low)?;
        let steps = profiles.into_iter().flat_map(|own| own.counts).reduce(u64::saturating_add);
        let kind = features::kind_of_answer(&text, &self.vocabulary);
        Some(Answer { class: features::class_of(&kind).to_owned(), kind, text, steps })
    }

    /// The package's own wrong solutions that no input has stopped.
    pub fn open_targets(&self) -> Vec<&'a str> {
        let (corpus, targets) = (self.corpus.lock(), self.solutions.targets.iter().enumerate());
        let open = targets.filter(|(index, _)| corpus.holders(&Feature::Stops(*index)).is_empty());
        open.filter(|(_, own)| !own.is_mutant).map(|(_, own)| own.name.as_str()).collect()
    }

    /// With the guides' runs.
    #[expect(clippy::type_complexity)]
    fn answer(
        &self,
        input: &[u8],
        may_be_slow: bool,
    ) -> Result<Answered<(Vec<u8>, Vec<(usize, Profile)>)>> {
        let (helpers, is_large) = (self.context.helpers, input.len() > QUICK_BYTES);
        let limit = helpers.problem.rules.limits.time;
        let start = self.solutions.accepted.iter().map(|own| own.start).min().unwrap_or_default();
        let allowed = match is_large || may_be_slow {
            true => (3 * limit, Cost::Any),
            false => (3 * start + SMALL_INPUT_TIME, Cost::Low),
        };
        let (only, mut profiles) = (self.quickest.get().filter(|_| is_large), Vec::new());
        for (index, guide) in self.solutions.guides.iter().enumerate() {
            // Counting its steps makes Python several times as slow.
            let is_quick = !is_large || guide.mutants.language != Language::Python;
            let is_main = index < MAIN_GUIDES;
            if helpers.problem.rules.kind.has_answers()
                && is_quick
                && (is_main || !is_large && !may_be_slow)
                && only.is_none_or(|only| *only == index)
            {
                match self.profiler.run(index, input, allowed)? {
                    Ok(profile) => profiles.push((index, profile)),
                    Err(NoAnswer::TooCostly) if !is_main => {}
                    Err(why) => return Ok(Err(why)),
                }
            }
        }
        if let Some(quickest) = profiles.iter().min_by_key(|(_, own)| own.time).filter(|_| is_large)
        {
            let quickest = *self.quickest.get_or_init(|| quickest.0);
            profiles.retain(|(index, _)| *index == quickest);
        }
        if let Some((_, first)) = profiles.first() {
            return Ok(Ok((first.answer.clone(), profiles)));
        }
        match Oracle::for_new_tests(helpers).answer(input.to_vec(), String::new()) {
            Err(error) if error.kind != ErrorKind::Host => Ok(Err(NoAnswer::Failed)),
            candidate => Ok(Ok((candidate?.answer, profiles))),
        }
    }

    fn doubt(&self, input: Vec<u8>, origin: String) {
        let mut doubted = self.doubted.lock();
        doubted.push((input, origin));
        doubted.sort_by_key(|(input, _)| input.len());
        doubted.truncate(MOST_DOUBTED);
    }

    /// Whether the accepted solution whose turn it is disagrees.
    fn is_doubtful(&self, case: &TestCase<'_>, turn: usize) -> Result<bool> {
        let accepted = &self.solutions.accepted;
        let solution = &accepted[(turn + turn / 4) % accepted.len()];
        let time = self.context.helpers.problem.rules.limits.time;
        Ok(accepted.len() > 1
            && solution.start <= QUICK_START
            && fails(self.context.helpers, &solution.program, case, time)?)
    }

    /// Each target is run until two inputs stop it, or it has had its share of the time.
    fn stopped_targets(
        &self,
        case: &TestCase<'_>,
        is_large: bool,
        is_costly: bool,
    ) -> Result<Vec<Feature>> {
        let (helpers, targets, mut stopped) =
            (self.context.helpers, &self.solutions.targets, Vec::new());
        let limit = helpers.problem.rules.limits.time;
        for (index, target) in targets.iter().enumerate() {
            let is_open = |own: &usize| self.corpus.lock().holders(&Feature::Stops(*own)).len() < 2;
            let open_count = (0..targets.len()).filter(is_open).count().max(1);
            let share = if target.is_mutant { TARGET_SHARE / 6.0 } else { TARGET_SHARE };
            let has_time = *target.spent.lock()
                <= self.profiler.time_so_far().mul_f64(share / open_count as f64);
            if !is_open(&index)
                || !has_time
                || target.is_slow && !is_large
                || target.is_mutant && is_costly
                || self.context.is_past(1.0)
            {
                continue;
            }
            // It has to be too slow on a faster machine too.
            let (time, started) =
                (if target.is_slow { limit.mul_f64(1.5) } else { limit }, Instant::now());
            if fails(helpers, &target.program, case, time)? {
                stopped.push(Feature::Stops(index));
            }
            *target.spent.lock() += started.elapsed();
        }
        Ok(stopped)
    }

    fn killed_mutants(
        &self,
        case: &TestCase<'_>,
        profiles: &[(usize, Profile)],
        turn: usize,
    ) -> Result<Vec<Feature>> {
        let (context, started, mut killed) = (self.context, Instant::now(), Vec::new());
        let should_stop = || context.is_past(1.0) || started.elapsed() > context.options.time / 100;
        let guides = &self.solutions.guides;
        for (index, guide) in
            guides.iter().enumerate().cycle().skip(turn % guides.len().max(1)).take(guides.len())
        {
            let profile = profiles.iter().find(|(own, _)| *own == index);
            if profile.is_none() && !profiles.is_empty() {
                continue;
            }
            let usual =
                profile.map_or((&[][..], SMALL_INPUT_TIME / 5), |(_, own)| (&own.counts, own.time));
            let kills = guide.kills(context.helpers, case, usual, turn, should_stop)?;
            killed.extend(kills.into_iter().map(|mutant| Feature::Kills(index, mutant)));
        }
        *self.on_mutants.lock() += started.elapsed();
        Ok(killed)
    }
}
