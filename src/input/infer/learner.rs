//! Experiments with a validator: drawing from a draft, and seeing what is refused.

use std::collections::HashMap;
use std::path::Path;

use super::draft::{Draft, Rule};
use super::example::Example;
use super::source_hints::Hints;
use crate::input::spec::{Spec, SpecOptions};
use crate::util::{Digest, Result};

pub const SPEC_NAME: &str = "the inferred spec";
/// Small sizes with few values make every kind of coincidence likely, and larger ones make it unlikely.
const TRIAL_RECIPES: [&str; 8] = [
    "size=1..3 style=small",
    "size=3..6 style=small",
    "size=0..4 style=mixed",
    "size=4..8 style=random",
    "size=2..10 style=mixed",
    "size=6..14 style=small",
    "size=2..5 style=small",
    "size=8..12 style=mixed",
];
/// A draw that fails has searched for long.
const FAILED_DRAW: usize = 10;
const MOST_VERTICES: i128 = 2_000_000;
const MOST_VALID: usize = 400;
pub const SMALL_BYTES: usize = 20_000;

/// Says whether an input is valid.
pub type Check<'a> = &'a (dyn Fn(&[u8]) -> Result<bool> + Sync);

/// For each validator: why it refuses an input, if it does.
pub type Reasons<'a> = &'a dyn Fn(&[u8]) -> Result<Vec<Option<String>>>;

pub struct Learner<'a> {
    pub check: Check<'a>,
    pub reasons: Reasons<'a>,
    pub hints: &'a Hints,
    pub draft: Draft,
    /// The small inputs that are known to be valid.
    pub valid: Vec<Example>,
    pub large_valid: Vec<Vec<u8>>,
    /// How many more runs of the validator may be made. Time would not give the same spec twice.
    pub runs: usize,
    pub bytes_per_run: usize,
    pub seed: u64,
    pub known: HashMap<Digest, bool>,
}

/// What came of some draws.
#[derive(Default)]
pub struct Trial {
    pub accepted: usize,
    pub refused: Vec<Vec<u8>>,
    /// Of the longest.
    pub bytes: usize,
}

impl Draft {
    pub fn spec(&self) -> Option<Spec> {
        spec_to_draw_from(&self.print(&mut |_| None)?)
    }
}

/// A number of vertices counts no lines, and is still a size. Otherwise a small input could not be asked for.
pub fn spec_to_draw_from(text: &str) -> Option<Spec> {
    let mut spec = Spec::parse(Path::new(SPEC_NAME), text).ok()?;
    let (declared, sizes) =
        (spec.declared_intervals(), spec.fields.iter().filter(|own| own.is_size));
    let mut slots = Vec::from_iter(sizes.flat_map(|own| own.low.slots()));
    let pairs = (0..spec.blocks.len()).filter_map(|block| spec.pair_in(block));
    slots.extend(
        pairs
            .flat_map(|[_, to]| spec.fields[to].high.slots())
            .filter(|&own| declared[own].high <= MOST_VERTICES),
    );
    for field in spec.fields.iter_mut().filter(|own| own.is_single() && !own.is_counter) {
        field.is_size |= slots.contains(&field.slot);
    }
    Some(spec)
}

pub fn generate(spec: &Spec, recipe: &str, seed: u64) -> Option<Vec<u8>> {
    let arguments = Vec::from_iter(recipe.split(' ').map(String::from));
    spec.try_to_generate(&SpecOptions::parse(spec, &arguments).ok()?, seed)
}

impl Learner<'_> {
    pub fn spend(&mut self, runs: usize) {
        self.runs = self.runs.saturating_sub(runs);
    }

    pub fn accepts(&mut self, input: &[u8]) -> Result<bool> {
        let digest = Digest::of(input);
        if let Some(&is_valid) = self.known.get(&digest) {
            return Ok(is_valid);
        }
        self.spend(1 + input.len() / self.bytes_per_run);
        let is_valid = (self.check)(input)?;
        self.known.insert(digest, is_valid);
        if is_valid && input.len() <= SMALL_BYTES && self.valid.len() < MOST_VALID {
            self.valid.push(Example::new(input));
        }
        Ok(is_valid)
    }

    pub fn draw(&mut self, spec: &Spec, recipe: &str) -> Option<Vec<u8>> {
        self.seed += 1;
        let input = generate(spec, recipe, self.seed);
        self.spend(input.as_ref().map_or(FAILED_DRAW, |input| input.len() / self.bytes_per_run));
        input
    }

    pub fn draw_small(&mut self, spec: &Spec) -> Option<Vec<u8>> {
        self.draw(spec, TRIAL_RECIPES[self.seed as usize % TRIAL_RECIPES.len()])
    }

    /// With no recipe, it draws small inputs of all kinds.
    pub fn try_out(&mut self, draft: &Draft, recipe: Option<&str>, count: usize) -> Result<Trial> {
        let (mut trial, Some(spec)) = (Trial::default(), draft.spec()) else {
            return Ok(Trial::default());
        };
        let mut failures = 0;
        for _ in 0..count {
            if self.runs == 0 || failures > 2 + trial.accepted + trial.refused.len() {
                break;
            }
            let drawn = match recipe {
                Some(recipe) => self.draw(&spec, recipe),
                None => self.draw_small(&spec),
            };
            trial.bytes = trial.bytes.max(drawn.as_ref().map_or(0, Vec::len));
            match drawn {
                Some(input) if self.accepts(&input)? => trial.accepted += 1,
                Some(input) => trial.refused.push(input),
                None => failures += 1,
            }
        }
        Ok(trial)
    }

    /// Whether adding a rule to the draft rules out no input that is known to be valid.
    pub fn is_sound(&self, with_rule: &Spec, without: &Spec) -> bool {
        let mut valid = self.valid.iter().map(|own| &own.text).chain(&self.large_valid);
        valid.all(|input| with_rule.validate(input).is_ok() || without.validate(input).is_err())
    }

    /// The rules that would have kept some of these inputs from being drawn, and how many. The best first.
    pub fn explanations(
        &self,
        draft: &Draft,
        others: &[Rule],
        refused: &[Vec<u8>],
    ) -> Vec<(usize, Rule, Spec)> {
        let explain = |rule: Rule| {
            let spec = (!draft.rules.contains(&rule)).then(|| draft.with(&rule).spec())??;
            let count = refused.iter().filter(|input| spec.validate(input).is_err()).count();
            (count > 0).then_some((count, rule, spec))
        };
        let mut all = Vec::from_iter(
            draft
                .candidates()
                .into_iter()
                .map(|(_, rule)| rule)
                .chain(others.iter().cloned())
                .filter_map(explain),
        );
        all.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
        all
    }
}
