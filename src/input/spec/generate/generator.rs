//! One attempt at an input, statement by statement.

use std::collections::HashSet;

use super::goals;
use super::lookahead::{Lookahead, Stage};
use super::options::{FieldOption, MAX_ITEMS, SpecOptions, Style, Version};
use super::plan::{Cursors, Plan, Scale};
use super::preference::Preference;
use crate::generators::{Sampler, trees};
use crate::input::layout::write_number;
use crate::input::spec::expr::Expr;
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{BlockId, Edges, Field, Item, ROOT, RuleId, Span, Spec, Statement};
use crate::util::{Digest, Error, Result, limits};

pub const ATTEMPTS: usize = 60;
pub const TRIES_FOR_A_PASS: i128 = 30;
/// In rule evaluations and bytes. Work that ends up in the input earns more.
pub const WORK_BUDGET: u64 = 30_000_000;
const WORK_FOR_A_TRY: u64 = 500_000;
const WORK_FOR_A_PLAN: u64 = 100_000;
/// Lists whose lengths multiply would otherwise be drawn for minutes, only to be thrown away.
const ITEMS_FOR_A_TRY: usize = 40_000_000;
pub const WORK_PER_BYTE: u64 = 300;

pub enum DeadEnd {
    Rule(RuleId),
    /// A declaration, and what could not be done for it.
    Declaration(Span, String),
}

pub type Step<T> = std::result::Result<T, DeadEnd>;

impl From<RuleId> for DeadEnd {
    fn from(rule: RuleId) -> Self {
        Self::Rule(rule)
    }
}

pub struct Generator<'a> {
    pub spec: &'a Spec,
    pub options: &'a SpecOptions,
    pub lookahead: Lookahead<'a>,
    pub sampler: Sampler,
    pub size: (i128, i128),
    pub style: Style,
    /// Takes the place of the size, the style and the preferences.
    pub plan: Option<&'a Plan>,
    pub cursors: Cursors,
    /// Chosen once for each field in an input, so that a whole input can lean one way.
    pub preferences: Vec<Option<Preference>>,
    /// Whether to ignore preferences, which have led to a dead end.
    pub is_retrying: bool,
    /// How far to back off from a requested `min` or `max` that has proved out of reach.
    pub slack: i128,
    /// The passes through the current block that the whole input will have.
    pub repetitions: i128,
    /// The values that were drawn for this pass before it began.
    pub forced: Vec<Option<i128>>,
    pub out: Vec<u8>,
    pub is_mid_line: bool,
    work_budget: u64,
    /// Letters count too, and so does what is undone.
    items_left: usize,
    /// Whether an attempt has broken a rule that seemed to hold.
    has_missed_a_rule: bool,
    /// Whether the last attempt settled for less than the recipe asks for.
    has_given_way: bool,
}

impl Spec {
    /// Version 2 keeps the bytes of version 1, unless that fell short for want of watching a rule.
    pub fn generate(&self, options: &SpecOptions, seed: u64) -> Result<Vec<u8>> {
        let mut generator = Generator::new(self, options, seed);
        let first = generator.search(false);
        if options.version == Version::First
            || !generator.has_missed_a_rule
            || first.is_ok() && !generator.has_given_way
        {
            return first;
        }
        Generator::new(self, options, seed).search(true).or(first)
    }

    /// For experiments, many of which ask for what cannot be.
    pub fn try_to_generate(&self, options: &SpecOptions, seed: u64) -> Option<Vec<u8>> {
        let new = || Generator {
            work_budget: WORK_FOR_A_TRY,
            items_left: ITEMS_FOR_A_TRY,
            ..Generator::new(self, options, seed)
        };
        let mut generator = new();
        let first = generator.search(false).ok();
        first.or_else(|| generator.has_missed_a_rule.then(|| new().search(true).ok())?)
    }

    /// It gives up soon, since another plan is cheaper than a search.
    pub fn follow(&self, plan: &Plan, seed: u64) -> Option<Vec<u8>> {
        let options = SpecOptions::default();
        let mut generator = Generator { plan: Some(plan), ..Generator::new(self, &options, seed) };
        (generator.style, generator.work_budget) = (Style::Random, WORK_FOR_A_PLAN);
        generator.items_left = ITEMS_FOR_A_TRY;
        let attempts = if plan.scale == Scale::Full { 1 } else { 2 };
        (0..attempts).find_map(|attempt| generator.attempt(attempt, (1, 1)).ok())
    }
}

impl<'a> Generator<'a> {
    fn new(spec: &'a Spec, options: &'a SpecOptions, seed: u64) -> Self {
        let (size, style) = options.size_and_style(seed);
        Self {
            spec,
            options,
            lookahead: goals::lookahead(spec, options, true),
            sampler: Sampler::new("spec", seed),
            size,
            style,
            plan: None,
            cursors: Cursors::default(),
            preferences: Vec::new(),
            is_retrying: false,
            slack: 0,
            repetitions: 1,
            forced: vec![None; spec.fields.len()],
            out: Vec::new(),
            is_mid_line: false,
            work_budget: WORK_BUDGET,
            items_left: if options.is_inferred { ITEMS_FOR_A_TRY } else { usize::MAX },
            has_missed_a_rule: false,
            has_given_way: false,
        }
    }

    fn search(&mut self, watches_every_rule: bool) -> Result<Vec<u8>> {
        let (size, mut first_error, mut insists) = (self.size, None, true);
        let is_end = |own: &(_, _)| matches!(own.1, FieldOption::Min | FieldOption::Max);
        let asks_for_an_end = self.options.named.iter().any(is_end);
        for attempt in 0..ATTEMPTS {
            if attempt == ATTEMPTS / 3 || self.is_exhausted() && attempt < ATTEMPTS / 3 {
                (self.lookahead, insists) =
                    (goals::lookahead(self.spec, self.options, false), false);
            }
            if watches_every_rule {
                self.lookahead.find_bearings(true);
            }
            match self.attempt(attempt, size) {
                Ok(input) => {
                    self.has_given_way = asks_for_an_end && !insists || self.size.0 < size.0;
                    return Ok(input);
                }
                Err(dead_end) => {
                    let seemed_to_hold =
                        |rule: RuleId| self.lookahead.seems_to_hold(&self.lookahead.rules[rule]);
                    self.has_missed_a_rule |=
                        matches!(dead_end, DeadEnd::Rule(rule) if seemed_to_hold(rule));
                    first_error = first_error.or_else(|| Some(self.explain(dead_end)))
                }
            }
            if self.is_exhausted() && attempt > 0 {
                break;
            }
        }
        Err(first_error.unwrap_or_else(|| Error::usage("found no input")))
    }

    pub fn attempt(&mut self, attempt: usize, wanted: (i128, i128)) -> Step<Vec<u8>> {
        self.lookahead.restart();
        self.lookahead.effort += 10 * self.out.len() as u64;
        self.preferences = vec![None; self.spec.fields.len()];
        (self.is_retrying, self.repetitions, self.is_mid_line) = (attempt % 2 == 1, 1, false);
        self.slack = (1 << (attempt.saturating_sub(ATTEMPTS / 3) / 2)) - 1;
        // The sizes asked for may be too large for the rules, or too small.
        let factor = 1 << (attempt / 4);
        self.size = match attempt % 4 {
            3 => (0, (wanted.1 + 1) * factor.min(1 + 1000 / (wanted.1 + 1))),
            _ => {
                (wanted.0 / (factor * factor), (wanted.1 / (factor * factor)).max(wanted.1.min(4)))
            }
        };
        self.out.clear();
        self.block(ROOT)?;
        // Some combinations, such as a distinct array with a fixed sum, are only met by luck.
        match self.spec.validate(&self.out) {
            Ok(_) => Ok(std::mem::take(&mut self.out)),
            Err(fault) => Err(DeadEnd::Declaration(
                fault.place.span,
                format!("it has to have {}", fault.expected),
            )),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.lookahead.effort > self.work_budget + WORK_PER_BYTE * self.out.len() as u64
            || self.items_left == 0
    }

    pub fn explain(&self, dead_end: DeadEnd) -> Error {
        let rule = match dead_end {
            DeadEnd::Rule(rule) => self.lookahead.rules[rule].clone(),
            DeadEnd::Declaration(span, why) => goals::rule(Expr::Constant(0), &span, ROOT, &why),
        };
        self.spec.unsatisfiable(&rule, "found no input that meets")
    }

    pub fn start_token(&mut self) {
        if std::mem::replace(&mut self.is_mid_line, true) {
            self.out.push(b' ');
        }
    }

    pub fn end_line(&mut self) {
        self.out.push(b'\n');
        self.is_mid_line = false;
    }

    /// The value of a size, if that many can be generated.
    pub fn amount(&mut self, size: &Expr, span: &Span) -> Step<usize> {
        let amount = size.value(&self.lookahead.values);
        if self.is_exhausted() {
            return Err(DeadEnd::Declaration(
                span.clone(),
                "the search got no further than this".to_owned(),
            ));
        }
        if !(0..=MAX_ITEMS).contains(&amount) || self.out.len() as u64 > limits::TEST_BYTES {
            return Err(DeadEnd::Declaration(
                span.clone(),
                format!("its size has to be from 0 to {MAX_ITEMS}, and the input at most 256 MiB"),
            ));
        }
        self.items_left = self.items_left.saturating_sub(amount as usize);
        Ok(amount as usize)
    }

    pub fn block(&mut self, id: BlockId) -> Step<()> {
        let spec = self.spec;
        spec.reset_totals(id, &mut self.lookahead.values);
        for (inner, block) in spec.blocks.iter().enumerate().skip(id + 1) {
            if block.parent < Some(id) {
                break;
            }
            self.lookahead.stages[inner] = Stage::Ahead;
        }
        let made =
            spec.blocks[id].statements.iter().try_for_each(|statement| self.statement(statement));
        for field in spec.fields.iter().filter(|field| field.block == id) {
            for &slot in field.summaries.iter().chain([&field.slot]) {
                self.lookahead.is_chosen[slot] = false;
            }
        }
        self.lookahead.effort += 1;
        made.map(|()| spec.feed_totals(id, &mut self.lookahead.values))
    }

    pub fn statement(&mut self, statement: &'a Statement) -> Step<()> {
        match statement {
            Statement::Line(items) => {
                for (index, item) in items.iter().enumerate() {
                    match item {
                        Item::Field(field) => self.field(*field, index + 1 == items.len())?,
                        Item::Literal(word) => {
                            self.start_token();
                            self.out.extend_from_slice(word.as_bytes());
                        }
                    }
                }
                self.end_line();
                Ok(())
            }
            Statement::Table(field) => self.field(*field, true),
            Statement::Edges(edges) => self.edges(edges),
            Statement::Repeat { body, is_distinct } => self.repeat(*body, *is_distinct, |_, _| {}),
            Statement::Choose(alternatives) => self.choose(alternatives),
            Statement::Require(rule)
                if self.spec.rules[*rule].holds.value(&self.lookahead.values) == 0 =>
            {
                Err(DeadEnd::Rule(*rule))
            }
            Statement::Require(_) => Ok(()),
        }
    }

    /// Tries `make` up to `tries` times, undoing each dead end.
    pub fn persist(
        &mut self,
        tries: i128,
        mut make: impl FnMut(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let (length, values, was_retrying) =
            (self.out.len(), self.lookahead.values.clone(), self.is_retrying);
        let mut made = make(self);
        for _ in 1..tries {
            if made.is_ok() || self.is_exhausted() {
                break;
            }
            self.lookahead.effort += (self.out.len() - length) as u64 + 20;
            self.out.truncate(length);
            self.lookahead.values.clone_from(&values);
            (self.is_retrying, self.is_mid_line) = (true, false);
            made = make(self);
        }
        self.is_retrying = was_retrying;
        made
    }

    /// `start` begins each pass.
    pub fn repeat(
        &mut self,
        body: BlockId,
        is_distinct: bool,
        start: impl Fn(&mut Self, usize),
    ) -> Step<()> {
        let block = &self.spec.blocks[body];
        let count = block.count.as_ref().map_or(Ok(1), |count| self.amount(count, &block.span))?;
        self.cursors.added.clear();
        self.place_vertices(body, count).or_else(|| self.plan_figure(body, count));
        let columns = self.columns(body, count)?;
        self.plan_pairs(body, count);
        let (outer, mut seen) = (self.repetitions, HashSet::new());
        self.repetitions = outer.saturating_mul(count as i128);
        let tries = TRIES_FOR_A_PASS * if is_distinct { count as i128 } else { 1 };
        let made = (0..count).try_for_each(|pass| {
            self.lookahead.stages[body] = Stage::Open((count - 1 - pass) as i128);
            self.amount(&Expr::Constant(0), &block.span)?;
            self.persist(tries, |generator| {
                let from = generator.out.len();
                start(generator, pass);
                columns
                    .iter()
                    .for_each(|(field, values)| generator.forced[*field] = Some(values[pass]));
                if let Some(counter) = block.counter {
                    generator
                        .lookahead
                        .choose(generator.spec.fields[counter].slot, pass as i128 + 1);
                }
                generator.block(body)?;
                if is_distinct && !seen.insert(Digest::of(&generator.out[from..])) {
                    return Err(DeadEnd::Declaration(
                        block.span.clone(),
                        "its items have to differ".to_owned(),
                    ));
                }
                Ok(())
            })
        });
        (self.lookahead.stages[body], self.repetitions) = (Stage::Done, outer);
        made
    }

    pub fn choose(&mut self, alternatives: &[(String, BlockId)]) -> Step<()> {
        let (spec, all): (_, Vec<BlockId>) =
            (self.spec, alternatives.iter().map(|(_, block)| *block).collect());
        let has_options = |block: &BlockId| {
            let is_inside = |field: &&Field| spec.ancestry(field.block).any(|own| own == *block);
            let mut inside = spec.fields.iter().filter(is_inside);
            inside.any(|field| self.options.about(&field.name).next().is_some())
        };
        // The last pass takes an alternative that the recipe names, so that it surely occurs.
        let is_last = matches!(
            self.lookahead.stages[spec.blocks[all[0]].parent.unwrap_or(ROOT)],
            Stage::Open(0)
        );
        let wanted = all.iter().copied().filter(|_| is_last).find(has_options);
        self.persist(TRIES_FOR_A_PASS, |generator| {
            let random = all[match generator.plan {
                Some(plan) => generator.planned_choice(plan, all.len()),
                None => generator.sampler.index(all.len()),
            }];
            let block = wanted.filter(|_| !generator.is_retrying).unwrap_or(random);
            let block = generator.plan.map_or(block, |plan| generator.recall(plan, block));
            all.iter().for_each(|&other| generator.lookahead.stages[other] = Stage::Done);
            generator.lookahead.stages[block] = Stage::Open(0);
            let made = generator.block(block);
            generator.lookahead.stages[block] = Stage::Done;
            if let (Ok(()), Some(plan)) = (&made, generator.plan) {
                generator.remember(plan, block);
            }
            made
        })
    }

    /// The shape that the recipe or the style gives a tree, if either does.
    pub fn tree_shape(&mut self, name: &str) -> Option<trees::Shape> {
        let wanted = self.options.about(name).find_map(|option| {
            if let FieldOption::Tree(shape) = option { Some(shape) } else { None }
        });
        let varies = matches!(self.style, Style::Small | Style::Mixed) && self.sampler.coin();
        wanted.or_else(|| varies.then(|| trees::SHAPES[self.sampler.index(trees::SHAPES.len())].1))
    }

    pub fn edges(&mut self, edges: &Edges) -> Step<()> {
        let block = &self.spec.blocks[edges.body];
        let count = block.count.as_ref().map_or(Ok(0), |count| self.amount(count, &block.span))?;
        let vertices =
            edges.vertices.value(&self.lookahead.values).clamp(0, u64::MAX.into()) as u64;
        let (fewest, most) = edges.traits.edge_bounds(vertices);
        if !(fewest..=most).contains(&(count as u128)) {
            return Err(DeadEnd::Declaration(
                block.span.clone(),
                "its edges have to fit its vertices".to_owned(),
            ));
        }
        let (list, weights) = self.edge_list(edges, vertices, count);
        if list.len() < count {
            return Err(DeadEnd::Declaration(
                block.span.clone(),
                "it has no room for an edge".into(),
            ));
        }
        self.repeat(edges.body, false, |generator, index| {
            for vertex in [list[index].0, list[index].1] {
                generator.start_token();
                write_number(&mut generator.out, edges.base + i128::from(vertex), 0);
            }
            if let Some((field, weights)) = weights.as_ref().filter(|_| !generator.is_retrying) {
                generator.forced[*field] = Some(weights[index]);
            }
        })
    }

    /// The range that the declaration and the recipe leave a field's elements.
    pub fn range_of(&self, field: &Field) -> Option<Interval> {
        let (values, pin) = (&self.lookahead.values, self.lookahead.pins[field.slot]);
        let (low, high) =
            (field.low.value(values).max(pin.low), field.high.value(values).min(pin.high));
        // Bounds that arithmetic has saturated leave no room to compute in.
        let (low, high) = (low.max(-HUGE), high.min(HUGE));
        (low <= high).then(|| self.trial_range(field, Interval::new(low, high)))
    }
}

pub const HUGE: i128 = 10_i128.pow(36);
