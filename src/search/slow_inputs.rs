//! Inputs that take a program longer and longer.
//!
//! The plans that were slowest with shorter lists come first. Then every source of the pool is drawn from once.
//! After that, most inputs are variations of the slowest few: another seed, a changed argument or plan, or an edit.

use std::sync::Arc;
use std::time::Duration;
use std::vec;

use parking_lot::Mutex;

use super::input_sources::{InputSource, spec_recipe};
use super::oracle::Candidate;
use super::planned_input::PlannedInput;
use super::pool::Pool;
use super::run::{Attempt, Draw, Source};
use crate::generators::{Sampler, integer, iteration_seed};
use crate::input::edits::Scale;
use crate::input::spec;
use crate::problem::Recipe;
use crate::util::Result;

const KEPT: usize = 4;

pub struct SlowInputs<'a> {
    pool: &'a Pool<'a>,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    pub state: Mutex<State<'a>>,
}

pub struct State<'a> {
    /// Of the inputs that the program passed, the slowest first.
    pub slowest: Vec<(Duration, Drawn)>,
    pub tried: usize,
    last: Option<Drawn>,
    sampler: Sampler,
    /// Those that give large inputs come last, and are taken first.
    unvisited: Vec<&'a InputSource>,
    plans: vec::IntoIter<PlannedInput>,
}

pub struct Drawn {
    pub candidate: Arc<Candidate>,
    maker: Maker,
}

enum Maker {
    Recipe(Arc<Recipe>),
    Plan(PlannedInput),
    Edit,
}

impl<'a> SlowInputs<'a> {
    pub fn new(
        pool: &'a Pool<'a>,
        plans: Vec<PlannedInput>,
        should_stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        let (sampler, unvisited) =
            (Sampler::new("slow", pool.seed), pool.sources.all.iter().collect());
        let state = State {
            slowest: Vec::new(),
            tried: 0,
            last: None,
            sampler,
            unvisited,
            plans: plans.into_iter(),
        };
        Self { pool, should_stop, state: Mutex::new(state) }
    }

    fn variation(
        &self,
        parent: &Drawn,
        seed: u64,
        sampler: &mut Sampler,
    ) -> Result<(Option<Candidate>, Maker)> {
        let (pool, is_validated) = (self.pool, self.pool.oracle.helpers.validators.exist());
        let recipe = match &parent.maker {
            Maker::Recipe(recipe) if !is_validated || sampler.index(4) > 0 => recipe,
            Maker::Plan(planned) => {
                let varied = planned.varied(seed);
                return Ok((pool.follow(&varied)?, Maker::Plan(varied)));
            }
            _ => {
                let Candidate { input, origin, .. } = &*parent.candidate;
                let name = origin.trim_start_matches("an edit of ");
                return Ok((
                    pool.edit(input, &pool.parsers(input), Scale::Large, seed, name)?,
                    Maker::Edit,
                ));
            }
        };
        let varied = (is_validated && sampler.index(3) > 0).then(|| self.varied(recipe, sampler));
        let recipe = varied.flatten().unwrap_or_else(|| recipe.clone());
        Ok((pool.generate(&recipe, seed)?, Maker::Recipe(recipe)))
    }

    /// A spec's recipe takes on one more extreme, and any other has one of its numbers changed.
    fn varied(&self, recipe: &Recipe, sampler: &mut Sampler) -> Option<Arc<Recipe>> {
        let mut arguments = recipe.written_arguments().to_vec();
        if let Some(spec) =
            self.pool.oracle.helpers.problem.spec().filter(|_| recipe.is_from_spec())
        {
            let (_, extreme) = sampler.pick(&Vec::from_iter(&spec.edge_cases()))?.clone();
            let name = |word: &str| word.split('=').next().map(String::from);
            arguments.retain(|own| {
                !own.starts_with("group=") && extreme.split(' ').all(|new| name(new) != name(own))
            });
            let arguments = format!("{} {extreme}", arguments.join(" "));
            return spec_recipe(self.pool.oracle.helpers, &arguments).ok();
        }
        let at = sampler.index(arguments.len());
        let word = arguments.get_mut(at)?;
        let (name, value) = word.split_at(word.rfind('=').map_or(0, |sign| sign + 1));
        let old = integer(value.rsplit("..").next()?)?;
        let new = sampler.pick(&[
            old,
            old.saturating_mul(10),
            old.saturating_mul(10),
            old.saturating_mul(2),
            old / 10,
            1,
        ])?;
        *word = format!("{name}{new}");
        recipe.with_arguments(arguments).ok().map(Arc::new)
    }
}

impl Source for SlowInputs<'_> {
    fn draw(&self, number: usize) -> Result<Draw<'_>> {
        if (self.should_stop)() {
            return Ok(Draw::End);
        }
        let State { slowest, last, sampler, unvisited, plans, .. } = &mut *self.state.lock();
        let (seed, all) = (iteration_seed(!self.pool.seed, number as u64), &self.pool.sources.all);
        let parent = slowest.get(sampler.index(slowest.len()).min(sampler.index(slowest.len())));
        let is_exploring =
            number.is_multiple_of(2) && !unvisited.is_empty() || number.is_multiple_of(5);
        let (candidate, maker) = match (plans.next(), parent.filter(|_| !is_exploring)) {
            (Some(planned), _) => (self.pool.follow(&planned)?, Maker::Plan(planned)),
            (None, Some((_, parent))) => self.variation(parent, seed, sampler)?,
            (None, None) => match unvisited.pop().unwrap_or(&all[sampler.index(all.len())]) {
                InputSource::Planned(_) | InputSource::Shortened => {
                    match self.pool.plan(spec::Scale::Full, seed)? {
                        Some(planned) => (self.pool.follow(&planned)?, Maker::Plan(planned)),
                        None => (None, Maker::Edit),
                    }
                }
                source => (
                    self.pool.make(source, seed)?,
                    source.recipe().cloned().map_or(Maker::Edit, Maker::Recipe),
                ),
            },
        };
        *last = candidate.map(|candidate| Drawn { candidate: Arc::new(candidate), maker });
        Ok(last.as_ref().map_or(Draw::Nothing, |drawn| Draw::Heavy(drawn.candidate.clone())))
    }

    fn observe(&self, _: usize, attempt: &Attempt, _: Duration) -> Result<()> {
        let state = &mut *self.state.lock();
        self.pool.oracle.helpers.host.progress.step();
        state.tried += 1;
        if let (Attempt::Passed(cpu), Some(drawn)) = (attempt, state.last.take()) {
            state.slowest.push((*cpu, drawn));
            state.slowest.sort_by_key(|(cpu, _)| std::cmp::Reverse(*cpu));
            state.slowest.truncate(KEPT);
        }
        Ok(())
    }
}
