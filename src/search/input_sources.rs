//! Where the inputs of a pool come from, and in which order they are drawn.

use std::sync::Arc;

use crate::input::spec::Scale;
use crate::judge::Helpers;
use crate::problem::{Generator, Recipe, SPEC};
use crate::util::Result;

/// The arguments of the `spec` or `auto` recipes that are drawn again and again, from small to large.
const SMALL_SPECS: [&str; 9] = [
    "size=0..3 style=small",
    "size=0..6 style=mixed",
    "size=0..5 style=small",
    "size=0..10 style=mixed",
    "size=0..8 style=small",
    "size=0..3 style=mixed",
    "size=0..20 style=small",
    "size=0..30 style=mixed",
    "size=0..100 style=mixed",
];
const LARGE_SPECS: [&str; 4] = [
    "size=max style=random",
    "size=0..1000 style=mixed",
    "size=max style=mixed",
    "size=0..10000 style=mixed",
];
const SMALL_ARGUMENTS: [i64; 3] = [4, 8, 30];
/// One draw in this many is from the sources that give large inputs.
const LARGE_EVERY: usize = 6;

/// Plans give the most kinds of input, so they count as this many lists.
const PLANNED_LISTS: usize = 4;

pub enum InputSource {
    Recipe(Arc<Recipe>),
    Planned(Scale),
    SmallEdits,
    LargeEdits,
}

impl InputSource {
    pub fn recipe(&self) -> Option<&Arc<Recipe>> {
        if let Self::Recipe(recipe) = self { Some(recipe) } else { None }
    }
}

pub struct InputSources {
    pub all: Vec<InputSource>,
    /// Each list of sources gets the same share of the draws, however long it is.
    small: Vec<Vec<usize>>,
    large: Vec<Vec<usize>>,
}

/// A `spec` recipe within the bounds of the group that new tests go into.
pub fn spec_recipe(helpers: &Helpers<'_>, arguments: &str) -> Result<Arc<Recipe>> {
    let (problem, spec) = (helpers.problem, helpers.problem.spec());
    let group = problem
        .new_test_group
        .as_deref()
        .filter(|&group| spec.is_some_and(|spec| spec.in_group(Some(group)).is_ok()));
    let words = [SPEC].into_iter().chain(arguments.split_whitespace()).map(String::from);
    let words = words.chain(group.map(|group| format!("group={group}")));
    Recipe::from_words(words.collect(), spec, |path| Ok(path.to_owned())).map(Arc::new)
}

impl InputSources {
    /// Without a validator, only what a generator prints for its own arguments is known to be valid.
    pub fn new(helpers: &Helpers<'_>) -> Result<Self> {
        let (problem, is_validated) = (helpers.problem, helpers.validators.exist());
        let mut sources = Self { all: Vec::new(), small: Vec::new(), large: Vec::new() };
        if let Some(spec) = problem.spec() {
            let edges = spec.edge_cases();
            let edges = Vec::from_iter(edges.iter().map(|(_, arguments)| arguments.as_str()));
            for (list, is_large) in
                [(&SMALL_SPECS[..], false), (&edges, true), (&LARGE_SPECS, true)]
            {
                let recipes =
                    list.iter().filter_map(|arguments| spec_recipe(helpers, arguments).ok());
                sources.add(recipes.map(InputSource::Recipe), is_large);
            }
        }
        if problem.spec().is_none() && is_validated {
            for (list, is_large) in [(&SMALL_SPECS[..], false), (&LARGE_SPECS, true)] {
                let recipes = list.iter().map(|arguments| Arc::new(Recipe::auto(arguments)));
                sources.add(recipes.map(InputSource::Recipe), is_large);
            }
        }
        let own = problem
            .stress
            .iter()
            .filter(|recipe| !recipe.takes_size_from_seed() || problem.spec().is_none());
        sources.add(own.clone().cloned().map(InputSource::Recipe), false);
        if is_validated {
            let (programs, mut seen) = (
                own.filter(|recipe| matches!(recipe.generator, Generator::Program(_))),
                std::collections::HashSet::new(),
            );
            seen.extend(programs.clone().map(|recipe| recipe.to_string()));
            let lowered = programs
                .flat_map(|recipe| SMALL_ARGUMENTS.map(|most| recipe.with_arguments_up_to(most)));
            let new = lowered.filter(|recipe| seen.insert(recipe.to_string()));
            sources.add(new.map(|recipe| InputSource::Recipe(Arc::new(recipe))), false);
            sources.add([InputSource::SmallEdits], false);
            sources.add([InputSource::LargeEdits], true);
            for _ in 0..PLANNED_LISTS {
                sources.add([Scale::Small, Scale::Medium].map(InputSource::Planned), false);
                sources.add([InputSource::Planned(Scale::Full)], true);
            }
        }
        Ok(sources)
    }

    fn add(&mut self, sources: impl IntoIterator<Item = InputSource>, is_large: bool) {
        let first = self.all.len();
        self.all.extend(sources);
        let lists = if is_large { &mut self.large } else { &mut self.small };
        lists.extend((first < self.all.len()).then(|| (first..self.all.len()).collect()));
    }

    pub fn of_draw(&self, draw: usize) -> usize {
        let (lists, turn) = match draw % LARGE_EVERY {
            _ if self.large.is_empty() => (&self.small, draw),
            last if last == LARGE_EVERY - 1 => (&self.large, draw / LARGE_EVERY),
            _ => (&self.small, draw - draw / LARGE_EVERY),
        };
        let list = &lists[turn % lists.len()];
        list[turn / lists.len() % list.len()]
    }
}
