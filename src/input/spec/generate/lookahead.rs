//! Looking ahead during generation: which values of a slot leave every rule still possible.
//!
//! Slots that have been chosen are points and the others are intervals, so this can miss a dead
//! end, but it never sees one that is not there.

use crate::input::spec::expr::{Expr, Op, SlotId};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{BlockId, ROOT, Rule, RuleId, Slot, Spec};

/// How far from a wanted value to look for one that a rule such as `n % 2 == 0` allows.
const NEARBY: i128 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Ahead,
    /// With this many passes after the current one.
    Open(i128),
    Done,
}

/// The rules that a slot has a bearing on, and the slots needed to judge them, in order.
#[derive(Default)]
struct Bearing {
    rules: Vec<RuleId>,
    slots: Vec<SlotId>,
}

pub struct Lookahead<'a> {
    spec: &'a Spec,
    /// The spec's own, and then the recipe's.
    pub rules: Vec<Rule>,
    pub values: Vec<i128>,
    pub is_chosen: Vec<bool>,
    pub stages: Vec<Stage>,
    /// What the recipe holds each slot to.
    pub pins: Vec<Interval>,
    /// What each slot can be in a pass that has not begun.
    unread: Vec<Interval>,
    now: Vec<Interval>,
    bearings: Vec<Bearing>,
    /// Evaluations so far, by which generation knows when to give up.
    pub effort: u64,
}

impl<'a> Lookahead<'a> {
    pub fn new(spec: &'a Spec, more_rules: Vec<Rule>, pins: Vec<Interval>) -> Self {
        let count = spec.slots.len();
        let mut lookahead = Self {
            spec,
            rules: [spec.rules.clone(), more_rules].concat(),
            values: vec![0; count],
            is_chosen: vec![false; count],
            stages: vec![Stage::Ahead; spec.blocks.len()],
            pins,
            unread: Vec::new(),
            now: Vec::new(),
            bearings: (0..count).map(|_| Bearing::default()).collect(),
            effort: 0,
        };
        for slot in 0..count {
            let interval = lookahead.pinned(slot, spec.unread_interval(slot, &lookahead.unread));
            lookahead.unread.push(interval);
        }
        lookahead.now.clone_from(&lookahead.unread);
        lookahead.find_bearings(false);
        lookahead.restart();
        lookahead
    }

    pub fn restart(&mut self) {
        self.is_chosen.fill(false);
        self.stages.fill(Stage::Ahead);
        self.stages[ROOT] = Stage::Open(0);
        (0..self.spec.blocks.len())
            .for_each(|block| self.spec.reset_totals(block, &mut self.values));
    }

    fn pinned(&self, slot: SlotId, interval: Interval) -> Interval {
        let pin = self.pins[slot];
        Interval::new(interval.low.clamp(pin.low, pin.high), interval.high.clamp(pin.low, pin.high))
    }

    /// Whether the bounds seem to make it true. They also do if the rule itself has tightened them.
    pub fn seems_to_hold(&self, rule: &Rule) -> bool {
        rule.holds.interval(&self.unread) == Interval::point(1)
    }

    pub fn find_bearings(&mut self, watches_every_rule: bool) {
        let spec = self.spec;
        self.bearings.fill_with(Bearing::default);
        let direct = |slot: SlotId| match &spec.slots[slot] {
            Slot::Value(field) => {
                let field = &spec.fields[*field];
                let bounds = [&field.low, &field.high].into_iter().chain(&field.floors);
                bounds.chain(&field.ceilings).flat_map(Expr::slots).collect()
            }
            Slot::Summary(field, _) => {
                let field = &spec.fields[*field];
                let earlier = field.summaries.iter().copied().filter(|&earlier| earlier < slot);
                field.count().slots().into_iter().chain(earlier).chain([field.slot]).collect()
            }
            Slot::Total { of, over, .. } => {
                let counts =
                    spec.ancestry(*over).filter_map(|block| spec.blocks[block].count.as_ref());
                counts.chain([of]).flat_map(Expr::slots).collect()
            }
        };
        let direct: Vec<Vec<SlotId>> = (0..spec.slots.len()).map(direct).collect();
        let mut needed_by = vec![vec![false; direct.len()]; direct.len()];
        for (id, rule) in self.rules.iter().enumerate() {
            if !watches_every_rule && self.seems_to_hold(rule) {
                continue;
            }
            let (mut needed, mut pending) = (Vec::new(), rule.holds.slots());
            let mut is_needed = vec![false; direct.len()];
            while let Some(slot) = pending.pop() {
                if !std::mem::replace(&mut is_needed[slot], true) {
                    needed.push(slot);
                    pending.extend(&direct[slot]);
                }
            }
            for &slot in &needed {
                self.bearings[slot].rules.push(id);
                needed.iter().for_each(|&other| needed_by[slot][other] = true);
            }
        }
        for (bearing, needed) in self.bearings.iter_mut().zip(needed_by) {
            bearing.slots = (0..needed.len()).filter(|&slot| needed[slot]).collect();
        }
    }

    pub fn is_watched(&self, slot: SlotId) -> bool {
        !self.bearings[slot].rules.is_empty()
    }

    /// Whether a rule limits a total that the slot adds to.
    pub fn is_totalled(&self, slot: SlotId) -> bool {
        self.bearings[slot]
            .slots
            .iter()
            .any(|&other| matches!(self.spec.slots[other], Slot::Total { .. }))
    }

    /// The largest value in `range` that leaves room for `partner` to be as large.
    pub fn balanced(&mut self, slot: SlotId, range: Interval, partner: SlotId) -> i128 {
        let (pin, most) = (self.pins[partner], self.unread[partner]);
        let (mut fits, mut too_large) = (range.low, range.high + 1);
        while too_large - fits > 1 {
            let middle = fits.midpoint(too_large);
            self.pins[partner] = Interval::new(middle.clamp(most.low, most.high), most.high);
            let is_allowed = self.obstacle(slot, Interval::point(middle)).is_none();
            *if is_allowed { &mut fits } else { &mut too_large } = middle;
        }
        self.pins[partner] = pin;
        fits
    }

    /// The passes through `block` that are still to begin within this pass through `within`.
    fn passes_ahead(&self, block: BlockId, within: BlockId) -> Interval {
        let Some(parent) = self.spec.blocks[block].parent.filter(|_| block != within) else {
            return Interval::point(0);
        };
        let here = match (self.stages[block], self.stages[parent]) {
            (Stage::Open(remaining), _) => Interval::point(remaining),
            (Stage::Ahead, Stage::Open(_)) => self.spec.passes(block, &self.now),
            _ => Interval::point(0),
        };
        let known =
            if matches!(self.stages[parent], Stage::Open(_)) { &self.unread } else { &self.now };
        here.apply(
            Op::Add,
            self.passes_ahead(parent, within).apply(Op::Multiply, self.spec.passes(block, known)),
        )
    }

    fn interval_now(&self, slot: SlotId) -> Interval {
        match &self.spec.slots[slot] {
            Slot::Total { fold, of, over, within }
                if matches!(self.stages[*within], Stage::Open(_)) =>
            {
                let (so_far, ahead) =
                    (Interval::point(self.values[slot]), self.passes_ahead(*over, *within));
                let mut between = self.spec.ancestry(*over).take_while(|block| block != within);
                let has_begun = between.any(|block| self.stages[block] != Stage::Ahead);
                let is_open = Interval::point(matches!(self.stages[*over], Stage::Open(_)).into());
                let later = of.interval(if has_begun { &self.unread } else { &self.now });
                so_far.fold(*fold, of.interval(&self.now), is_open).fold(*fold, later, ahead)
            }
            _ if self.is_chosen[slot] => Interval::point(self.values[slot]),
            _ => self.pinned(slot, self.spec.unread_interval(slot, &self.now)),
        }
    }

    /// A rule in an alternative that may never be taken binds nothing yet.
    fn binds(&self, rule: &Rule) -> bool {
        let is_certain = |block: BlockId| match self.stages[block] {
            Stage::Open(_) => true,
            Stage::Ahead => self.spec.blocks[block].count.is_some(),
            Stage::Done => false,
        };
        self.spec.ancestry(rule.block).all(is_certain)
    }

    /// A rule that no value of `slot` in `range` can meet, if there is one.
    pub fn obstacle(&mut self, slot: SlotId, range: Interval) -> Option<RuleId> {
        let bearing = std::mem::take(&mut self.bearings[slot]);
        self.effort += (bearing.slots.len() + bearing.rules.len()) as u64;
        for &other in &bearing.slots {
            self.now[other] = if other == slot { range } else { self.interval_now(other) };
        }
        let is_broken =
            |rule: &Rule| !rule.holds.interval(&self.now).can_hold() && self.binds(rule);
        let obstacle = bearing.rules.iter().copied().find(|&rule| is_broken(&self.rules[rule]));
        self.bearings[slot] = bearing;
        obstacle
    }

    /// Trims both ends of `range` to what the rules may allow.
    pub fn narrow(&mut self, slot: SlotId, range: Interval) -> Result<Interval, RuleId> {
        if let Some(rule) = self.obstacle(slot, range) {
            return Err(rule);
        }
        let low = self.first_allowed(slot, range.low, range.high);
        Ok(Interval::new(low, self.first_allowed(slot, range.high, low)))
    }

    /// Bisects for how far from `start` towards `end` everything is ruled out.
    fn first_allowed(&mut self, slot: SlotId, start: i128, end: i128) -> i128 {
        if self.obstacle(slot, Interval::point(start)).is_none() {
            return start;
        }
        let (mut ruled_out, mut open) = (start, end);
        while ruled_out.abs_diff(open) > 1 {
            let middle = ruled_out.midpoint(open);
            let is_ruled_out =
                self.obstacle(slot, Interval::new(start.min(middle), start.max(middle))).is_some();
            *if is_ruled_out { &mut ruled_out } else { &mut open } = middle;
        }
        open
    }

    /// The allowed value in `range` nearest to the one that `prefer` picks from what the rules leave of it.
    pub fn settle(
        &mut self,
        slot: SlotId,
        range: Interval,
        prefer: impl FnOnce(Interval) -> i128,
    ) -> Result<i128, RuleId> {
        let range = self.narrow(slot, range)?;
        let wanted = prefer(range).clamp(range.low, range.high);
        let Some(rule) = self.obstacle(slot, Interval::point(wanted)) else { return Ok(wanted) };
        let nearby = (1..=NEARBY)
            .flat_map(|step| [wanted.saturating_add(step), wanted.saturating_sub(step)]);
        // Multiples of a round number, for rules such as `x % 1000 == 0`, and then the ends.
        let round = (2..19)
            .filter_map(|zeros| Some(wanted - wanted.checked_rem_euclid(10_i128.pow(zeros))?));
        let mut candidates = nearby
            .chain(round)
            .chain([range.low, range.high])
            .filter(|value| (range.low..=range.high).contains(value));
        candidates.find(|&value| self.obstacle(slot, Interval::point(value)).is_none()).ok_or(rule)
    }

    pub fn choose(&mut self, slot: SlotId, value: i128) {
        (self.values[slot], self.is_chosen[slot]) = (value, true);
    }
}
