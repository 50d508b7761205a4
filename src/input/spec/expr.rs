//! Integer expressions. Arithmetic saturates at 128 bits, far past any bound that a spec can state.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Constant(i128),
    Slot(SlotId),
    Binary(Op, Box<(Expr, Expr)>),
}

/// Comparisons and logic give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds down. Dividing by zero gives zero.
    Divide,
    /// Never negative. The remainder by zero is zero.
    Remainder,
    Power,
    Min,
    Max,
    /// The distance between the two.
    Apart,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Op {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide if b == 0 => 0,
            Self::Divide => {
                a.saturating_div(b)
                    - i128::from(
                        a.checked_rem(b).is_some_and(|rest| rest != 0) && (a < 0) != (b < 0),
                    )
            }
            Self::Remainder => a.checked_rem_euclid(b).unwrap_or(0),
            Self::Power if b < 0 => 0,
            // Past 128 only the exponent's parity still matters.
            Self::Power => a.saturating_pow(b.min(128 + b % 2) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Apart => a.saturating_sub(b).saturating_abs(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        }
    }

    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Self::Less | Self::AtMost | Self::Equal | Self::Unequal | Self::And | Self::Or
        )
    }
}

impl Expr {
    /// Folds constants.
    pub fn new(op: Op, left: Self, right: Self) -> Self {
        match (op, &left, &right) {
            (_, Self::Constant(a), Self::Constant(b)) => Self::Constant(op.apply(*a, *b)),
            (Op::Multiply, Self::Constant(1), _) => right,
            (Op::Add, _, Self::Constant(0)) | (Op::Multiply, _, Self::Constant(1)) => left,
            _ => Self::Binary(op, Box::new((left, right))),
        }
    }

    pub fn plus(self, constant: i128) -> Self {
        Self::new(Op::Add, self, Self::Constant(constant))
    }

    pub fn times(self, other: Self) -> Self {
        Self::new(Op::Multiply, self, other)
    }

    pub fn at_most(self, other: Self) -> Self {
        Self::new(Op::AtMost, self, other)
    }

    #[inline]
    pub fn value(&self, slots: &[i128]) -> i128 {
        match self {
            Self::Constant(value) => *value,
            Self::Slot(slot) => slots[*slot],
            Self::Binary(op, sides) => op.apply(sides.0.value(slots), sides.1.value(slots)),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn slots(&self) -> Vec<SlotId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Slot(slot) => vec![*slot],
            Self::Binary(_, sides) => [sides.0.slots(), sides.1.slots()].concat(),
        }
    }

    /// `(slot, a, b)` if this is `a × slot + b`.
    pub fn linear(&self) -> Option<(SlotId, i128, i128)> {
        let Self::Binary(op, sides) = self else {
            return if let Self::Slot(slot) = self { Some((*slot, 1, 0)) } else { None };
        };
        let (constant, (slot, a, b)) = match (op, &**sides) {
            (_, (inner, Self::Constant(constant)))
            | (Op::Add | Op::Multiply, (Self::Constant(constant), inner)) => {
                (*constant, inner.linear()?)
            }
            _ => return None,
        };
        match op {
            Op::Add | Op::Subtract => Some((slot, a, op.apply(b, constant))),
            Op::Multiply => Some((slot, op.apply(a, constant), op.apply(b, constant))),
            _ => None,
        }
    }
}

pub type SlotId = usize;
