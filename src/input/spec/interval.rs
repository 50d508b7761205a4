//! What an expression can be, when its slots are only known to lie in ranges.
//!
//! The result may be too wide but never too narrow, so a rule that is false here is truly false.

use super::expr::{Expr, Op, SlotId};
use super::model::{Fold, Kind, NO_ELEMENT, Slot, Spec, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: i128::MIN, high: i128::MAX };

    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high: high.max(low) }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn can_hold(self) -> bool {
        self != Self::point(0)
    }

    fn has(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn truth(must: bool, can: bool) -> Self {
        Self::new(must.into(), can.into())
    }

    pub fn apply(self, op: Op, other: Self) -> Self {
        let (a, b) = (self, other);
        if a.low == a.high && b.low == b.high {
            return Self::point(op.apply(a.low, b.low));
        }
        let corners = || {
            let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            let values = pairs.map(|(x, y)| op.apply(x, y)).into_iter();
            Self::new(values.clone().fold(i128::MAX, i128::min), values.fold(i128::MIN, i128::max))
        };
        let overlap = a.low <= b.high && b.low <= a.high;
        match op {
            Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max | Op::Less | Op::AtMost => {
                corners()
            }
            Op::Divide if !b.has(0) => corners(),
            Op::Power if a.low >= 0 && b.low >= 0 => corners(),
            Op::Divide | Op::Power => Self::ANY,
            Op::Remainder => Self::new(0, b.low.saturating_abs().max(b.high.saturating_abs()) - 1),
            Op::Apart => Self::new(if overlap { 0 } else { corners().low }, corners().high),
            Op::Equal => Self::truth(false, overlap),
            Op::Unequal => Self::truth(!overlap, true),
            Op::And => Self::truth(!a.has(0) && !b.has(0), a.can_hold() && b.can_hold()),
            Op::Or => Self::truth(!a.has(0) || !b.has(0), a.can_hold() || b.can_hold()),
        }
    }

    /// `self` after `times` more values from `each` are folded in.
    pub fn fold(self, fold: Fold, each: Self, times: Self) -> Self {
        let times = Self::new(times.low.max(0), times.high);
        if fold == Fold::Sum {
            return self.apply(Op::Add, each.apply(Op::Multiply, times));
        }
        let after = Self::new(fold.add(self.low, each.low), fold.add(self.high, each.high));
        match (times.low, times.high) {
            (_, 0) => self,
            (0, _) => Self::new(self.low.min(after.low), self.high.max(after.high)),
            _ => after,
        }
    }
}

impl Expr {
    pub fn interval(&self, slots: &[Interval]) -> Interval {
        match self {
            Self::Constant(value) => Interval::point(*value),
            Self::Slot(slot) => slots[*slot],
            Self::Binary(op, sides) => sides.0.interval(slots).apply(*op, sides.1.interval(slots)),
        }
    }
}

impl Spec {
    /// What a slot can be before any of it is read, given the slots before it.
    pub fn unread_interval(&self, slot: SlotId, slots: &[Interval]) -> Interval {
        match &self.slots[slot] {
            Slot::Value(field) => {
                let field = &self.fields[*field];
                let low = field.floors.iter().fold(field.low.interval(slots).low, |low, floor| {
                    low.max(floor.interval(slots).low)
                });
                let high =
                    field.ceilings.iter().fold(field.high.interval(slots).high, |high, ceiling| {
                        high.min(ceiling.interval(slots).high)
                    });
                Interval::new(low, high)
            }
            Slot::Summary(field, summary) => {
                let field = &self.fields[*field];
                let counts =
                    field.rows.iter().chain(&field.length).map(|count| count.interval(slots));
                let (count, each) = (
                    counts.fold(Interval::point(1), |a, b| a.apply(Op::Multiply, b)),
                    slots[field.slot],
                );
                match (summary, &field.kind) {
                    (Summary::Fold(Fold::Sum), Kind::Text(alphabet)) if field.pattern.distinct => {
                        Interval::new(
                            fewest_letters(count.low, each.low, alphabet.letters.len()),
                            count.high.saturating_mul(each.high),
                        )
                    }
                    (Summary::Fold(fold), _) => {
                        Interval::point(fold.start()).fold(*fold, each, count)
                    }
                    (Summary::Letters(set), Kind::Text(alphabet)) => {
                        // What the letters counted before it have left.
                        let (mut left, mut taken) =
                            (count.apply(Op::Multiply, each), set.letters.clone());
                        for (earlier, other) in
                            self.summaries(field).take_while(|&(earlier, _)| earlier < slot)
                        {
                            if let Summary::Letters(other) = other
                                && !taken.iter().any(|&letter| other.has(letter))
                            {
                                left = left.apply(Op::Subtract, slots[earlier]);
                                taken.extend(&other.letters);
                            }
                        }
                        Interval::new(
                            if taken.len() == alphabet.letters.len() { left.low.max(0) } else { 0 },
                            left.high,
                        )
                    }
                    (Summary::First | Summary::Last, _) if count.low > 0 => each,
                    (Summary::First | Summary::Last, _) => Interval::new(NO_ELEMENT, each.high),
                    _ => Interval::new(0, count.high),
                }
            }
            Slot::Total { fold, of, over, within } => {
                let blocks = self.ancestry(*over).take_while(|block| block != within);
                let passes = blocks.fold(Interval::point(1), |so_far, block| {
                    so_far.apply(Op::Multiply, self.passes(block, slots))
                });
                Interval::point(fold.start()).fold(*fold, of.interval(slots), passes)
            }
        }
    }

    /// How often a block is passed through, for each pass through its parent.
    pub fn passes(&self, block: usize, slots: &[Interval]) -> Interval {
        self.blocks[block].count.as_ref().map_or(Interval::new(0, 1), |count| count.interval(slots))
    }

    /// What every slot can be, from the declared bounds alone.
    pub fn declared_intervals(&self) -> Vec<Interval> {
        let mut intervals = Vec::new();
        for slot in 0..self.slots.len() {
            intervals.push(self.unread_interval(slot, &intervals));
        }
        intervals
    }
}

pub fn strings_of_length(letters: usize, length: i128) -> i128 {
    Op::Power.apply(letters as i128, length)
}

/// No more than the letters in `count` different strings that have at least `shortest` each.
fn fewest_letters(mut count: i128, shortest: i128, letters: usize) -> i128 {
    let mut total: i128 = 0;
    for length in (shortest.max(0)..i128::MAX).take(128) {
        let taken = count.clamp(0, strings_of_length(letters, length));
        (total, count) = (total.saturating_add(taken.saturating_mul(length)), count - taken);
        if count <= 0 {
            break;
        }
    }
    total
}
