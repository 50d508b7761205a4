//! Asking a validator for the bounds and the letters that it has not stated, by changing one value at a time.

use std::collections::BTreeSet;

use super::draft::{Basis, Kind};
use super::learner::Learner;
use super::ranges::{Sighting, sightings};
use super::size_probing::LARGEST_NUMBER;
use super::structure::Id;
use crate::input::layout::Piece;
use crate::input::spec::Expr;
use crate::input::trace::BOUND_PLACES;
use crate::util::Result;

/// One edit can break another rule, so this many places are tried.
const PLACES: usize = 3;
const MOST_PLACES: u32 = 15;
/// In digits. No number in a spec is so long.
const LONG_NUMBER: usize = 35;
const CLASSES: [std::ops::RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];

impl Learner<'_> {
    /// `most_tokens` is how large an input may get.
    pub fn probe_values(&mut self, most_tokens: i128) -> Result<()> {
        self.valid.sort_by_key(|own| own.text.len());
        let examples =
            Vec::from_iter(self.valid.iter().step_by(self.valid.len() / 30 + 1).cloned());
        let all = sightings(&self.draft.structure, &examples);
        for id in Vec::from_iter(self.draft.ids()) {
            if all[id].is_empty() || self.draft.is_size(id) {
                continue;
            }
            // Each probe reorders the sightings and drops some.
            let (examples, seen) = (&examples[..], || Vec::from_iter(&all[id]));
            Prober { learner: self, examples, id, seen: seen() }.kind()?;
            for end in [1, 0] {
                Prober { learner: self, examples, id, seen: seen() }.bound(end, most_tokens)?;
            }
            self.draft.share_index_bounds(id);
        }
        Ok(())
    }
}

struct Prober<'p, 'a> {
    learner: &'p mut Learner<'a>,
    examples: &'p [super::example::Example],
    id: Id,
    seen: Vec<&'p Sighting>,
}

impl Prober<'_, '_> {
    fn field(&mut self) -> &mut super::draft::Field {
        &mut self.learner.draft.fields[self.id]
    }

    /// Whether the validator accepts what `change` makes of one of the first few sightings.
    fn allows(&mut self, change: impl Fn(&Sighting) -> Option<Piece>) -> Result<bool> {
        let edits = self
            .seen
            .iter()
            .filter_map(|own| Some(self.examples[own.example].with(own.at, change(own)?)));
        for input in edits.take(PLACES) {
            if self.learner.runs > 0 && self.learner.accepts(&input)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a text may have `letter` in place of its commonest one.
    fn allows_letter(&mut self, letter: u8) -> Result<bool> {
        self.allows(|own| {
            let mut text = own.token.piece.to_bytes();
            let middle = text.len() / 2;
            let rank = |&at: &usize| {
                (
                    text.iter().filter(|&&other| other == text[at]).count(),
                    std::cmp::Reverse(at.abs_diff(middle)),
                )
            };
            let at = (0..text.len().min(200)).max_by_key(rank)?;
            text[at] = letter;
            Some(Piece::Text(text.into()))
        })
    }

    /// Whether only the samples speak for its type, and no bound depends on that.
    fn is_open_integer(&self) -> bool {
        let (fields, id) = (&self.learner.draft.fields, self.id);
        let is_bound =
            fields.iter().flat_map(|own| &own.bounds).any(|own| own.slots().contains(&id));
        fields[id].kind == Kind::Integer && fields[id].bases == [Basis::Seen; 2] && !is_bound
    }

    /// The samples can have only whole numbers where any are allowed.
    fn fractions(&mut self) -> Result<()> {
        let values = Vec::from_iter(self.seen.iter().filter_map(|own| own.token.piece.integer()));
        let (Some(&low), Some(&high), true) =
            (values.iter().min(), values.iter().max(), self.is_open_integer())
        else {
            return Ok(());
        };
        let with_half = |own: &Sighting| {
            let value = own.token.piece.integer()?;
            Some(Piece::Number { value: 10 * value + if value < high { 5 } else { -5 }, places: 1 })
        };
        if high.max(-low) < LARGEST_NUMBER && self.allows(with_half)? {
            let field = self.field();
            field.bounds = [low, high].map(|end| Expr::Constant(end * 10_i128.pow(BOUND_PLACES)));
            (field.kind, field.kind_basis) = (Kind::Decimal(0, 1), Basis::Seen);
        }
        Ok(())
    }

    /// The samples can have only short numbers where a line may hold any number of digits.
    fn long_numbers(&mut self) -> Result<()> {
        let position = &self.learner.draft.positions[self.id];
        let is_open =
            position.line == [self.id] && position.length.is_none() && self.is_open_integer();
        let longer = |own: &Sighting| {
            let digits = own.token.piece.to_bytes().into_iter().cycle().take(LONG_NUMBER);
            Some(Piece::Text(digits.collect()))
        };
        let negative = |_: &Sighting| Some(Piece::Number { value: -1, places: 0 });
        if is_open && self.allows(longer)? && !self.allows(negative)? {
            let field = self.field();
            field.bounds = [1, LONG_NUMBER as i128].map(Expr::Constant);
            field.kind = Kind::Text(BTreeSet::from_iter(b'0'..=b'9'));
        }
        Ok(())
    }

    fn kind(&mut self) -> Result<()> {
        self.fractions()?;
        self.long_numbers()?;
        if self.field().kind_basis != Basis::Seen
            || self.learner.draft.positions[self.id].is_sentence
        {
            return Ok(());
        }
        self.seen.reverse();
        if let Kind::Word(words) = self.field().kind.clone() {
            let turned = |own: &Sighting| {
                Some(own.token.piece.to_bytes().into_iter().rev().collect::<Vec<_>>())
            };
            if self.allows(|own| {
                turned(own)
                    .filter(|text| !words.contains(text))
                    .map(|text| Piece::Text(text.into()))
            })? {
                let lengths = BTreeSet::from_iter(words.iter().map(|own| own.len() as i128));
                let field = self.field();
                field.bounds = [lengths.first(), lengths.last()]
                    .map(|own| Expr::Constant(own.copied().unwrap_or(1)));
                (field.kind, field.bases) =
                    (Kind::Text(words.into_iter().flatten().collect()), [Basis::Seen; 2]);
            }
        }
        match self.field().kind.clone() {
            Kind::Text(mut letters) => {
                for class in CLASSES {
                    let unseen = Vec::from_iter(class.clone().filter(|own| !letters.contains(own)));
                    let (Some(&first), Some(&last)) = (unseen.first(), unseen.last()) else {
                        continue;
                    };
                    if self.allows_letter(last)?
                        && self.allows_letter(first)?
                        && self.allows_letter(unseen[unseen.len() / 2])?
                    {
                        letters.extend(class);
                    } else if unseen.len() < class.len() {
                        self.seen.truncate(1);
                        self.add_allowed(unseen, &mut letters)?;
                    }
                }
                let signs =
                    self.learner.hints.letters.iter().copied().filter(|own| !letters.contains(own));
                self.add_allowed(signs.collect(), &mut letters)?;
                self.field().kind = Kind::Text(letters);
            }
            Kind::Decimal(mut fewest, mut most) => {
                let with_places = |places: u32| {
                    move |own: &Sighting| match own.token.piece {
                        Piece::Number { value, places: old } => {
                            let value =
                                value.checked_mul(10_i128.pow(places.saturating_sub(old)))?;
                            Some(Piece::Number {
                                value: value / 10_i128.pow(old.saturating_sub(places)),
                                places,
                            })
                        }
                        _ => None,
                    }
                };
                while fewest > 0 && self.allows(with_places(fewest - 1))? {
                    fewest -= 1;
                }
                while most < MOST_PLACES && self.allows(with_places(most + 1))? {
                    most += 1;
                }
                self.field().kind = Kind::Decimal(fewest, most);
            }
            _ => {}
        }
        self.field().kind_basis = Basis::Probed;
        Ok(())
    }

    fn add_allowed(&mut self, tried: Vec<u8>, letters: &mut BTreeSet<u8>) -> Result<()> {
        tried
            .into_iter()
            .try_for_each(|own| self.allows_letter(own).map(|is| letters.extend(is.then_some(own))))
    }

    fn allows_value(&mut self, value: impl Fn(&Sighting) -> i128) -> Result<bool> {
        let kind = self.field().kind.clone();
        self.allows(|own| match (&kind, &own.token.piece) {
            (Kind::Text(_), piece) => {
                let length = usize::try_from(value(own)).ok().filter(|&length| length > 0)?;
                Some(Piece::Text(piece.to_bytes().into_iter().cycle().take(length).collect()))
            }
            (Kind::Decimal(..), &Piece::Number { places, .. }) => Some(Piece::Number {
                value: value(own).checked_mul(10_i128.checked_pow(places)?)?,
                places,
            }),
            _ => Some(Piece::Number { value: value(own), places: 0 }),
        })
    }

    fn bound(&mut self, end: usize, most_tokens: i128) -> Result<()> {
        let (kind, id, sign) = (self.field().kind.clone(), self.id, if end == 0 { -1 } else { 1 });
        let values =
            self.seen.iter().filter_map(|own| Some((kind.value_of(&own.token)?, &own.values[..])));
        let values = Vec::from_iter(values);
        let Some(furthest) = values.iter().map(|own| sign * own.0).max() else { return Ok(()) };
        if self.field().bases[end] != Basis::Seen {
            return Ok(());
        }
        // The value that is furthest out in its input can go further, in a sorted list too.
        self.seen.sort_by_key(|own| (own.example, -sign * kind.value_of(&own.token).unwrap_or(0)));
        let all = self.seen.clone();
        self.seen.dedup_by_key(|own| own.example);
        self.seen.reverse();
        self.seen.extend(all.iter().take(PLACES));
        for bound in self.learner.draft.possible_bounds(id, end, &values) {
            let next = |own: &Sighting| bound.value(&own.values) + sign;
            let far = |own: &Sighting| 2 * bound.value(&own.values) + 3 * sign;
            // A number that counts no lines may be far from a fixed bound that refuses all these.
            let is_likely = bound.slots().iter().all(|&own| self.learner.draft.is_size(own))
                || values.iter().any(|(value, at)| bound.value(at) == *value);
            if !self.allows_value(next)?
                && !self.allows_value(far)?
                && (is_likely || self.allows_value(|own| bound.value(&own.values))?)
            {
                let field = self.field();
                (field.bounds[end], field.bases[end]) = (bound, Basis::Probed);
                field.greatest_seen = field.greatest_seen.or((end == 1).then_some(furthest));
                return Ok(());
            }
        }
        let unit = if let Kind::Decimal(..) = kind { 10_i128.pow(BOUND_PLACES) } else { 1 };
        let most = match kind {
            Kind::Text(_) if end == 0 => -1,
            Kind::Text(_) => most_tokens,
            Kind::Decimal(..) => 10_i128.pow(15),
            _ => LARGEST_NUMBER,
        };
        // All this is in whole numbers, and mirrored for a lower bound.
        let start = furthest.div_euclid(unit);
        let ladder = self.learner.signed_ladder(start, most);
        let (mut low, mut high) = (0, ladder.len());
        while low < high {
            // A long text is slow to check, so lengths go up a step at a time.
            let middle = if let Kind::Text(_) = kind { low } else { low.midpoint(high) };
            if self.allows_value(|_| sign * ladder[middle])? {
                low = middle + 1
            } else {
                high = middle
            }
        }
        let mut best = low.checked_sub(1).map_or(start, |last| ladder[last]);
        if let Some(&refused) = ladder.get(low) {
            let (examples, seen) = (self.examples, self.seen.clone());
            best = self.learner.exactly(best, refused, 64, |learner, value| {
                Prober { learner, examples, id, seen: seen.clone() }.allows_value(|_| sign * value)
            })?;
        }
        let is_open = low == ladder.len() && end == 1 && matches!(kind, Kind::Text(_));
        let mut best = furthest.max(best * unit);
        // A bound such as `0 < r` leaves out only its end.
        if let Kind::Decimal(_, places @ 1..=BOUND_PLACES) = kind {
            let value = (best.div_euclid(unit) + 1) * 10_i128.pow(places) - 1;
            if self.allows(|_| Some(Piece::Number { value: sign * value, places }))? {
                best = value * 10_i128.pow(BOUND_PLACES - places);
            }
        }
        let field = self.field();
        field.bounds[end] = Expr::Constant(sign * best);
        field.bases[end] = if is_open { Basis::Seen } else { Basis::Probed };
        Ok(())
    }
}
