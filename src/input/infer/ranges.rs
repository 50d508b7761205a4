//! Each field's type and bounds, from what the examples have and what a validator said of them.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::draft::{Basis, Draft, Field, Kind};
use super::example::{Example, Token};
use super::structure::{Id, Structure, formulas};
use crate::input::layout::Piece;
use crate::input::spec::{Expr, Op};
use crate::input::trace::{BOUND_PLACES, TextPattern, Wanted};

const MOST_WORDS: usize = 6;
const MOST_PLACES: u32 = 15;
const LARGEST: i128 = 10_i128.pow(30);
/// A stated bound that varies and is never below this is no index into a small example.
const LARGE: i128 = 1000;

/// When a text's length is taken for a formula of the fields before it, if the examples fit one.
#[derive(Clone, Copy, PartialEq)]
pub enum Lengths {
    /// Unless a few texts are merely as long as other texts.
    Likely,
    Tied,
    Free,
}

/// One token of a field.
pub struct Sighting {
    pub token: Token,
    /// Of the fields before it.
    pub values: Rc<[i128]>,
    pub example: usize,
    pub at: (usize, usize),
}

/// For each field.
pub fn sightings(structure: &Structure, examples: &[Example]) -> Vec<Vec<Sighting>> {
    let mut all = Vec::from_iter((0..structure.field_count).map(|_| Vec::new()));
    for (example, own) in examples.iter().enumerate() {
        structure.place(own, &mut |field: Id, token, at, values| {
            all[field].push(Sighting { token: token.clone(), values: values.into(), example, at })
        });
    }
    all
}

impl Kind {
    /// What the bounds apply to. `None` for a token of another type.
    pub fn value_of(&self, token: &Token) -> Option<i128> {
        match (self, &token.piece) {
            (Self::Text(_), _) => Some(token.length()),
            (Self::Integer, piece) => piece.integer(),
            (Self::Decimal(..), &Piece::Number { value, places }) => {
                let scaled = value.saturating_mul(10_i128.pow(BOUND_PLACES.saturating_sub(places)));
                Some(scaled / 10_i128.pow(places.saturating_sub(BOUND_PLACES)))
            }
            _ => None,
        }
    }
}

impl Draft {
    pub fn new(structure: Structure, examples: &[Example], lengths: Lengths) -> Self {
        let (seen, positions) = (sightings(&structure, examples), structure.positions());
        let mut draft = Self { structure, positions, fields: Vec::new(), rules: Vec::new() };
        for (id, seen) in seen.iter().enumerate() {
            let (kind, kind_basis) = draft.kind(id, seen, examples, lengths);
            let (name, bounds) = (String::new(), [1, 1].map(Expr::Constant));
            draft.fields.push(Field {
                name,
                kind,
                bounds,
                bases: [Basis::Stated; 2],
                kind_basis,
                greatest_seen: None,
            });
        }
        // The lengths of texts come first, since they show which numbers are sizes.
        let (texts, others): (Vec<Id>, _) = (0..seen.len()).partition(|&id| draft.is_text(id));
        for (id, end) in texts.into_iter().chain(others).flat_map(|id| [(id, 1), (id, 0)]) {
            let own = &draft.positions[id];
            let (bound, basis) = match own.blocks.last().filter(|_| own.is_counter) {
                Some((_, count)) => {
                    (if end == 0 { Expr::Constant(1) } else { count.clone() }, Basis::Stated)
                }
                None => draft.bound((id, end), &seen[id], examples, lengths),
            };
            (draft.fields[id].bounds[end], draft.fields[id].bases[end]) = (bound, basis);
        }
        draft
    }

    fn kind(
        &self,
        id: Id,
        seen: &[Sighting],
        examples: &[Example],
        lengths: Lengths,
    ) -> (Kind, Basis) {
        let valid = Vec::from_iter(
            seen.iter().filter(|own| examples[own.example].is_whole || own.token.read.is_some()),
        );
        let wanted = || valid.iter().filter_map(|own| Some(&own.token.read.as_ref()?.wanted));
        let places = |own: &&Sighting| match own.token.piece {
            Piece::Number { places, value } if value.abs() <= LARGEST => Some(places),
            _ => None,
        };
        let (position, texts) =
            (&self.positions[id], valid.iter().map(|own| own.token.piece.to_bytes()));
        let is_row = |&size: &Id| valid.iter().all(|own| own.token.length() == own.values[size]);
        let is_digit_row = wanted().next().is_none()
            && lengths != Lengths::Free
            && position.line == [id]
            && !position.is_size
            && valid.iter().any(|own| own.token.length() > 2)
            && texts.clone().flatten().all(|letter| letter.is_ascii_digit())
            && position.scope.iter().any(is_row);
        if let Some(all) =
            valid.iter().map(places).collect::<Option<BTreeSet<_>>>().filter(|_| !is_digit_row)
        {
            let stated = wanted().find_map(|own| {
                if let Wanted::Decimal { places, .. } = own { Some(*places) } else { None }
            });
            let (fewest, most) =
                (all.first().copied().unwrap_or(0), all.last().copied().unwrap_or(0));
            return match stated {
                None if most == 0 => (Kind::Integer, Basis::Stated),
                Some(Some((fewest, most))) => {
                    (Kind::Decimal(fewest.min(MOST_PLACES), most.min(MOST_PLACES)), Basis::Stated)
                }
                _ => (Kind::Decimal(fewest.min(MOST_PLACES), most.min(MOST_PLACES)), Basis::Seen),
            };
        }
        let patterns = BTreeSet::from_iter(wanted().filter_map(|own| match own {
            Wanted::Text { pattern, .. } => pattern.clone(),
            _ => None,
        }));
        let patterns = Vec::from_iter(patterns.iter().filter_map(|own| TextPattern::parse(own)));
        let listed = patterns.iter().map(TextPattern::words).collect::<Option<Vec<_>>>();
        let (words, is_word) = (BTreeSet::from_iter(texts), |own: &Vec<u8>| {
            !own.is_empty() && own.iter().all(|letter| letter.is_ascii_graphic() && *letter != b'"')
        });
        match listed.map(|lists| BTreeSet::from_iter(lists.concat())).filter(|own| !own.is_empty())
        {
            Some(listed)
                if listed.iter().all(is_word) && listed.iter().any(|own| own.len() > 1) =>
            {
                return (Kind::Word(listed), Basis::Stated);
            }
            _ => {}
        }
        let mut letters = BTreeSet::from_iter(words.iter().flatten().copied());
        let has_one_length = position.scope.iter().any(is_row);
        let looks_listed =
            words.len() <= MOST_WORDS && valid.len() >= 2 * words.len() && letters.len() > 2;
        if patterns.is_empty()
            && looks_listed
            && !has_one_length
            && words.iter().all(is_word)
            && words.iter().any(|own| own.len() > 1)
        {
            return (Kind::Word(words), Basis::Seen);
        }
        letters.extend(patterns.iter().flat_map(TextPattern::letters));
        letters.retain(|&own| own.is_ascii_graphic() || own == b' ' && position.is_sentence);
        letters.extend(letters.is_empty().then_some(b'a'));
        (Kind::Text(letters), if patterns.is_empty() { Basis::Seen } else { Basis::Stated })
    }

    fn bound(
        &self,
        (id, end): (Id, usize),
        seen: &[Sighting],
        examples: &[Example],
        lengths: Lengths,
    ) -> (Expr, Basis) {
        let (kind, scope) = (&self.fields[id].kind, self.scope(id));
        let whole = seen.iter().filter(|own| examples[own.example].is_whole);
        let values = Vec::from_iter(
            whole.filter_map(|own| Some((kind.value_of(&own.token)?, &own.values[..]))),
        );
        let stated = Vec::from_iter(
            seen.iter()
                .filter_map(|own| Some((stated_bound(kind, &own.token, end)?, &own.values[..]))),
        );
        if self.is_text(id) && lengths != Lengths::Free {
            let is_telling = values.iter().any(|own| own.0 != values[0].0)
                || stated.is_empty() && values.iter().any(|own| own.0 > 1);
            let mut usual =
                formulas(&scope).into_iter().filter(|(cost, _)| *cost < 5 || values.len() > 5);
            if let Some((_, exact)) = usual.find(|(_, own)| {
                is_telling && values.iter().all(|(length, at)| own.value(at) == *length)
            }) {
                let others = self.positions[id].scope.iter().filter(|&&own| !self.is_text(own));
                if examples.len() > 3
                    || lengths == Lengths::Tied
                    || exact.slots().iter().all(|own| others.clone().any(|other| other == own))
                {
                    return (exact, Basis::Stated);
                }
            }
        }
        let furthest = |all: &[(i128, &[i128])]| {
            all.iter().map(|own| own.0).reduce(if end == 0 { i128::min } else { i128::max })
        };
        let Some(most) = furthest(&stated) else {
            let index = self.index_bounds(id, &values).into_iter().next().filter(|_| end == 1);
            return (index.unwrap_or(Expr::Constant(furthest(&values).unwrap_or(1))), Basis::Seen);
        };
        let is_fixed = matches!(kind, Kind::Decimal(..)) || stated.iter().all(|own| own.0 == most);
        match (!is_fixed).then(|| fit(&stated, &scope, end, most)) {
            None => (Expr::Constant(most), Basis::Stated),
            Some(Some(formula)) => (formula, Basis::Stated),
            Some(None) => {
                let covers = |(_, own): &(usize, Expr)| {
                    stated.iter().all(|(bound, at)| own.value(at) >= *bound)
                };
                let outer = Vec::from_iter(scope.into_iter().filter(|&own| self.is_size(own)));
                let is_index = end == 1 && stated.iter().any(|own| own.0 < LARGE);
                let room = |own: &Expr| {
                    stated.iter().map(|(_, at)| own.value(at)).fold(0, i128::saturating_add)
                };
                let all = formulas(&outer).into_iter().filter(|_| is_index).filter(covers);
                let cover = all.min_by_key(|(cost, own)| (*cost, room(own)));
                (cover.map_or(Expr::Constant(most), |(_, own)| own), Basis::Probed)
            }
        }
    }

    /// The sizes that these values could be indices into, as upper bounds, the tightest first.
    pub fn index_bounds(&self, id: Id, values: &[(i128, &[i128])]) -> Vec<Expr> {
        if !self.is_integer(id) || self.is_size(id) || values.iter().any(|own| own.0 < -1) {
            return Vec::new();
        }
        let own = &self.positions[id];
        let is_outer = |&size: &Id| {
            let other = &self.positions[size];
            !other.is_counter
                && (self.is_size(size)
                    || other.blocks.len() < own.blocks.len()
                    || own.length.is_some())
        };
        bounds_among(self.scope(id).into_iter().filter(is_outer), values)
    }

    /// The earlier numbers that may bound these values at this end, for a validator to confirm.
    pub fn possible_bounds(&self, id: Id, end: usize, values: &[(i128, &[i128])]) -> Vec<Expr> {
        let is_signed = values.iter().any(|own| own.0 < -1);
        if !self.is_integer(id) || self.is_size(id) || end == 0 && !is_signed {
            return Vec::new();
        }
        let sizes = Vec::from_iter(values.iter().map(|&(value, at)| (value.abs(), at)));
        let mut all = self.index_bounds(id, if is_signed { &sizes } else { values });
        if all.is_empty() && self.positions[id].blocks.is_empty() {
            // The first number may count vertices, though it counts no lines.
            all = bounds_among(self.scope(id).into_iter().take(1), &sizes);
        }
        let mirrored = |own| Expr::new(Op::Subtract, Expr::Constant(0), own);
        all.into_iter().map(|own| if end == 0 { mirrored(own) } else { own }).collect()
    }

    /// Moving one end of an edge often breaks a rule, so a probe can stop short. Two indices side by side get
    /// the wider of their bounds, and a rule can narrow one again.
    pub fn share_index_bounds(&mut self, id: Id) -> Option<()> {
        let before = id.checked_sub(1).filter(|own| self.positions[id].line.contains(own))?;
        let [first, second] = [before, id].map(|own| {
            let Field { bounds, bases, .. } = &self.fields[own];
            (bases[1] == Basis::Probed).then_some((bounds[0].constant()?, bounds[1].linear()?))
        });
        let ((low, (size, times, plus)), (other_low, other)) = (first?, second?);
        (other.0 == size && other.1 == times && low.abs_diff(other_low) <= 1).then_some(())?;
        let high = self.fields[if plus >= other.2 { before } else { id }].bounds[1].clone();
        for own in [before, id] {
            self.fields[own].bounds = [Expr::Constant(low.min(other_low)), high.clone()];
        }
        Some(())
    }

    /// Widens what does not hold for a valid input. Returns whether the input has this structure.
    pub fn widen(&mut self, example: &Example) -> bool {
        let (mut extremes, mut is_outside) =
            (vec![[i128::MAX, i128::MIN]; self.fields.len()], Vec::new());
        let fields = &mut self.fields;
        let fits = self.structure.place(example, &mut |id, token, _, values| {
            let field = &mut fields[id];
            match (&mut field.kind, &token.piece) {
                (Kind::Word(words), piece) => drop(words.insert(piece.to_bytes())),
                (Kind::Text(letters), piece) => letters
                    .extend(piece.to_bytes().into_iter().filter(|own| (b' '..=b'~').contains(own))),
                (Kind::Decimal(fewest, most), &Piece::Number { places, .. }) => {
                    (*fewest, *most) = (places.min(*fewest), places.max(*most).min(MOST_PLACES))
                }
                _ => {}
            }
            let Some(value) = field.kind.value_of(token) else { return };
            extremes[id] = [extremes[id][0].min(value), extremes[id][1].max(value)];
            let is_beyond =
                [value < field.bounds[0].value(values), value > field.bounds[1].value(values)];
            for end in (0..2).filter(|&end| is_beyond[end]) {
                is_outside.extend((!is_outside.contains(&(id, end))).then_some((id, end)));
            }
        });
        for (id, end) in is_outside {
            let old = self.extreme(&self.fields[id].bounds[end], end);
            let new = if end == 0 { old.min(extremes[id][0]) } else { old.max(extremes[id][1]) };
            (self.fields[id].bounds[end], self.fields[id].bases[end]) =
                (Expr::Constant(new), Basis::Seen);
        }
        fits
    }
}

/// Those of the sizes, and of the numbers just below them, that no value exceeds.
fn bounds_among(sizes: impl Iterator<Item = Id>, values: &[(i128, &[i128])]) -> Vec<Expr> {
    let mut all =
        Vec::from_iter(sizes.flat_map(|size| [Expr::Slot(size).plus(-1), Expr::Slot(size)]));
    all.retain(|bound| values.iter().all(|(value, at)| *value <= bound.value(at)));
    // Of two sizes that both fit, the earlier is more often the one that is meant.
    all.sort_by_cached_key(|bound| {
        let is_near =
            values.iter().any(|(value, at)| bound.value(at) - value <= 1 + bound.value(at) / 3);
        (!is_near, bound.slots())
    });
    all
}

fn stated_bound(kind: &Kind, token: &Token, end: usize) -> Option<i128> {
    let (low, high) = match (&token.read.as_ref()?.wanted, kind) {
        (Wanted::Integer(range), Kind::Integer)
        | (Wanted::Decimal { range, .. }, Kind::Decimal(..)) => (*range)?,
        (Wanted::Text { lengths: Some(lengths), .. }, Kind::Text(_)) => *lengths,
        (Wanted::Text { pattern, .. }, Kind::Text(_)) => {
            match TextPattern::parse(pattern.as_ref()?)?.lengths() {
                (shortest, _) if end == 0 => (shortest as i128, 0),
                (_, longest) => (0, longest? as i128),
            }
        }
        _ => return None,
    };
    Some([low, high][end].clamp(-LARGEST, LARGEST))
}

/// A formula that gives each bound from the values before it. `most` is the furthest of the bounds.
fn fit(stated: &[(i128, &[i128])], scope: &[Id], end: usize, most: i128) -> Option<Expr> {
    let (first, at) = *stated.iter().find(|own| own.0 != most)?;
    let least =
        stated.iter().map(|own| own.0).reduce(if end == 0 { i128::max } else { i128::min })?;
    let mut all = Vec::from_iter(formulas(scope).into_iter().map(|(_, own)| own));
    for &id in scope {
        let (own, product) =
            (Expr::Slot(id), stated.iter().map(|(bound, at)| bound.saturating_mul(at[id])).max()?);
        let power = Expr::new(Op::Power, Expr::Constant(2), own.clone());
        all.extend([
            own.clone().times(own.clone().plus(-1)),
            power.plus(-1),
            Expr::Constant(2).times(own.clone()).plus(-2),
        ]);
        all.push(Expr::new(Op::Divide, Expr::Constant(product), own.clone()));
        all.push(Expr::new(Op::Subtract, Expr::Constant(first + at[id]), own.clone()));
        all.push(own.clone().plus(first - at[id]));
        all.push(Expr::new(Op::Divide, own.clone(), Expr::Constant(2)));
        let others = scope.iter().filter(|&&other| other < id);
        all.extend(others.map(|&other| Expr::Slot(other).times(own.clone()).plus(-1)));
    }
    let holds = |own: &Expr| stated.iter().all(|(bound, at)| own.value(at) == *bound);
    let [outer, inner] = if end == 0 { [Op::Max, Op::Min] } else { [Op::Min, Op::Max] };
    let capped =
        |op, limit| all.iter().map(move |own| Expr::new(op, own.clone(), Expr::Constant(limit)));
    all.iter().cloned().chain(capped(outer, most)).chain(capped(inner, least)).find(holds)
}
