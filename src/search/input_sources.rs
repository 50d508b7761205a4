//! Where the inputs of a pool come from, and in which order they are drawn.

use std::sync::Arc;

use crate::input::spec::Scale;
use crate::judge::Helpers;
use crate::problem::{Generator, Recipe, SPEC};
use crate::util::Result;
use Length::{Large, Shortened, Small};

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
/// Of each this many draws, one is shortened and one is large.
const ROUND: usize = 6;

/// Plans give the most kinds of input, so they count as this many lists.
const PLANNED_LISTS: usize = 4;

/// The inputs that a source is meant to give.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Small,
    Shortened,
    Large,
}

pub enum InputSource {
    Recipe(Arc<Recipe>),
    Planned(Scale),
    /// Plans for the full size, with shorter lists. Many more shapes can be tried so.
    Shortened,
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
    /// For each `Length`. Each list of sources gets the same share of the draws, however long it is.
    lists: [Vec<Vec<usize>>; 3],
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
        let mut sources = Self { all: Vec::new(), lists: Default::default() };
        if let Some(spec) = problem.spec() {
            let edges = spec.edge_cases();
            let edges = Vec::from_iter(edges.iter().map(|(_, arguments)| arguments.as_str()));
            for (list, length) in
                [(&SMALL_SPECS[..], Small), (&edges, Large), (&LARGE_SPECS, Large)]
            {
                let recipes =
                    list.iter().filter_map(|arguments| spec_recipe(helpers, arguments).ok());
                sources.add(recipes.map(InputSource::Recipe), length);
            }
        }
        if problem.spec().is_none() && is_validated {
            for (list, length) in [(&SMALL_SPECS[..], Small), (&LARGE_SPECS, Large)] {
                let recipes = list.iter().map(|arguments| Arc::new(Recipe::auto(arguments)));
                sources.add(recipes.map(InputSource::Recipe), length);
            }
        }
        let own = problem
            .stress
            .iter()
            .filter(|recipe| !recipe.takes_size_from_seed() || problem.spec().is_none());
        sources.add(own.clone().cloned().map(InputSource::Recipe), Small);
        if is_validated {
            let (programs, mut seen) = (
                own.filter(|recipe| matches!(recipe.generator, Generator::Program(_))),
                std::collections::HashSet::new(),
            );
            seen.extend(programs.clone().map(|recipe| recipe.to_string()));
            let lowered = programs
                .flat_map(|recipe| SMALL_ARGUMENTS.map(|most| recipe.with_arguments_up_to(most)));
            let new = lowered.filter(|recipe| seen.insert(recipe.to_string()));
            sources.add(new.map(|recipe| InputSource::Recipe(Arc::new(recipe))), Small);
            sources.add([InputSource::SmallEdits], Small);
            sources.add([InputSource::LargeEdits], Large);
            sources.add([InputSource::Shortened], Shortened);
            for _ in 0..PLANNED_LISTS {
                sources.add([Scale::Small, Scale::Medium].map(InputSource::Planned), Small);
                sources.add([InputSource::Planned(Scale::Full)], Large);
            }
        }
        Ok(sources)
    }

    fn add(&mut self, sources: impl IntoIterator<Item = InputSource>, length: Length) {
        let first = self.all.len();
        self.all.extend(sources);
        let added = (first < self.all.len()).then(|| (first..self.all.len()).collect());
        self.lists[length as usize].extend(added);
    }

    pub fn length_of(&self, draw: usize) -> Length {
        let wanted = match ROUND - draw % ROUND {
            1 => Large,
            2 => Shortened,
            _ => Small,
        };
        if self.lists[wanted as usize].is_empty() { Small } else { wanted }
    }

    pub fn of_draw(&self, draw: usize) -> usize {
        let length = self.length_of(draw);
        let like_it =
            |places: usize| (0..places).filter(|&own| self.length_of(own) == length).count();
        let turn = draw / ROUND * like_it(ROUND) + like_it(draw % ROUND);
        let lists = &self.lists[length as usize];
        let list = &lists[turn % lists.len()];
        list[turn / lists.len() % list.len()]
    }
}
