//! Reading one field: a single value, an array, a grid or a matrix.

use std::cmp::Ordering;

use super::reader::{Fault, Read, Reader};
use crate::generators::numbers::is_prime;
use crate::generators::strings;
use crate::input::layout::{Items, Piece, write_number};
use crate::input::spec::model::{Field, FieldId, Kind, Pattern};
use crate::util::text;

/// One field as it is being read.
struct FieldState<'a> {
    id: FieldId,
    field: &'a Field,
    low: i128,
    high: i128,
    row: u128,
    column: u128,
    /// Each element and its offset, kept only if a pattern has to be checked.
    seen: Vec<(i128, usize)>,
    texts: Vec<(&'a [u8], usize)>,
}

impl FieldState<'_> {
    fn name(&self) -> String {
        let index = |is_there: bool, index: u128| {
            if is_there { format!("[{}]", index + 1) } else { String::new() }
        };
        let (field, row, column) = (self.field, self.row, self.column);
        let (row, column) =
            (index(field.rows.is_some(), row), index(field.length.is_some(), column));
        format!("{}{row}{column}", field.name)
    }

    fn expected(&self) -> String {
        let show = |value: i128| {
            let mut bytes = Vec::new();
            write_number(&mut bytes, value, self.field.places());
            text::printable(bytes)
        };
        let range = |low: i128, high: i128| {
            if low == high { low.to_string() } else { format!("{low} to {high}") }
        };
        let (low, high) = (self.low, self.high);
        match &self.field.kind {
            Kind::Integer if self.field.pattern.prime => format!("a prime from {low} to {high}"),
            Kind::Integer => format!("an integer from {low} to {high}"),
            Kind::Decimal(fewest, most) => {
                let places = range((*fewest).into(), (*most).into());
                format!("a decimal from {} to {} with {places} places", show(low), show(high))
            }
            Kind::Word(words) => format!("one of `{}`", words.join("`, `")),
            Kind::Text(alphabet) => {
                format!("{} of the characters \"{}\"", range(low, high), alphabet.written)
            }
        }
    }
}

impl<'a> Reader<'a> {
    pub fn field(&mut self, id: FieldId) -> Read<()> {
        let (spec, field) = (self.spec, &self.spec.fields[id]);
        self.latest = (&field.name, &field.span);
        let (low, high) = (field.low.value(&self.values), field.high.value(&self.values));
        let mut reading = FieldState {
            id,
            field,
            low,
            high,
            row: 0,
            column: 0,
            seen: Vec::new(),
            texts: Vec::new(),
        };
        for (slot, summary) in spec.summaries(field) {
            (self.values[slot], self.offsets[slot]) = (summary.start(), self.cursor.at);
        }
        if field.is_single() {
            return self.element(&mut reading);
        }
        let length = field.length.as_ref().map_or(Ok(1), |length| self.size(length))?;
        match &field.rows {
            None => self.row(&mut reading, length)?,
            Some(rows) => {
                let (mut bounds, height) = (vec![self.next_piece()], self.size(rows)?);
                for row in 0..height {
                    let start = self.cursor.at;
                    reading.row = row;
                    self.row(&mut reading, length)?;
                    self.check_border(&reading, start, row == 0 || row + 1 == height)?;
                    self.end_line()?;
                    bounds.extend(self.recorder.is_some().then(|| self.next_piece()));
                }
                self.recorder
                    .iter_mut()
                    .for_each(|recorder| recorder.sequence(rows, Items::Blocks(bounds.clone())));
            }
        }
        self.check_pattern(reading, length)
    }

    fn check_border(&self, reading: &FieldState<'_>, start: usize, is_outer: bool) -> Read<()> {
        let Some(border) = reading.field.border else { return Ok(()) };
        let is_on_edge = |&at: &usize| is_outer || at == start || at + 1 == self.cursor.at;
        let mut edge = (start..self.cursor.at).filter(is_on_edge);
        edge.find(|&at| self.cursor.input[at] != border).map_or(Ok(()), |at| {
            let [expected, found] =
                [border, self.cursor.input[at]].map(|own| format!("`{}`", char::from(own)));
            Err(self.fault(at, reading.name(), expected + " on the border", found))
        })
    }

    fn row(&mut self, reading: &mut FieldState<'a>, length: u128) -> Read<()> {
        let (field, first) = (reading.field, self.next_piece());
        for column in 0..length {
            reading.column = column;
            if field.pattern.parents {
                reading.high = reading.low + column as i128;
            }
            if field.pattern.zero_diagonal && column == reading.row {
                let range = (std::mem::take(&mut reading.low), std::mem::take(&mut reading.high));
                self.element(reading)?;
                (reading.low, reading.high) = range;
            } else {
                self.element(reading)?;
            }
        }
        let pieces = first..self.next_piece();
        if let (Some(recorder), Some(length)) = (&mut self.recorder, &field.length) {
            let items = match field.pattern {
                Pattern { permutation: true, .. } => Items::Permutation(pieces, reading.low),
                Pattern { parents: true, .. } => Items::Parents(pieces, reading.low),
                _ => Items::Tokens(pieces),
            };
            recorder.sequence(length, items);
        }
        Ok(())
    }

    #[inline(always)]
    fn element(&mut self, reading: &mut FieldState<'a>) -> Read<()> {
        let field = reading.field;
        let is_empty_text = matches!(field.kind, Kind::Text(_))
            && field.length.is_none()
            && self.cursor.peek() == Some(b'\n');
        let (is_separated, at) = (is_empty_text || self.cursor.start_token(), self.cursor.at);
        let (value, places, text) = match &field.kind {
            _ if !is_separated => {
                return Err(self.unexpected(at, reading.name(), reading.expected()));
            }
            Kind::Integer => (self.cursor.number(false).map(|(value, _)| value), 0, &[][..]),
            &Kind::Decimal(fewest, most) => match self
                .cursor
                .number(true)
                .filter(|(_, places)| (fewest..=most).contains(places))
            {
                Some((digits, places)) => {
                    (Some(digits.saturating_mul(10_i128.pow(most - places))), places, &[][..])
                }
                None => (None, 0, &[][..]),
            },
            Kind::Word(words) => {
                let token = self.cursor.token();
                let place = words.iter().position(|word| word.as_bytes() == token);
                (place.map(|place| place as i128), 0, token)
            }
            Kind::Text(alphabet) => {
                let text = self.cursor.take_while(|byte| alphabet.has(byte));
                if self.cursor.peek().is_some_and(|byte| byte > b' ') {
                    return Err(self.stray_character(reading));
                }
                if field.pattern.balanced && !strings::is_balanced(text, alphabet.letters[0]) {
                    return Err(self.unexpected(
                        at,
                        reading.name(),
                        "balanced brackets".to_owned(),
                    ));
                }
                (Some(text.len() as i128).filter(|&length| length > 0 || is_empty_text), 0, text)
            }
        };
        let fits = |value: &i128| {
            (reading.low..=reading.high).contains(value)
                && (!field.pattern.prime || u64::try_from(*value).is_ok_and(is_prime))
        };
        let Some(value) = value.filter(fits) else {
            return Err(self.bad_element(reading, at, text));
        };
        (self.values[field.slot], self.offsets[field.slot]) = (value, at);
        self.reach.note_field(reading.id, value);
        for (slot, summary) in self.spec.summaries(field) {
            self.values[slot] = summary.add(self.values[slot], value, text);
        }
        if field.pattern != Pattern::default() {
            if let Kind::Text(_) = field.kind {
                reading.texts.push((text, at))
            } else {
                reading.seen.push((value, at))
            }
        }
        if let Some(recorder) = &mut self.recorder {
            let piece = match field.kind {
                Kind::Integer | Kind::Decimal(..) => {
                    Piece::Number { value: value / 10_i128.pow(field.places() - places), places }
                }
                Kind::Word(_) | Kind::Text(_) => Piece::Text(text.into()),
            };
            recorder.element(reading.id, field, piece, (reading.low, reading.high));
        }
        Ok(())
    }

    #[cold]
    fn stray_character(&self, reading: &FieldState<'_>) -> Box<Fault> {
        let at = self.cursor.at;
        match self.cursor.peek().filter(u8::is_ascii) {
            Some(byte) => {
                let found = format!("`{}`", text::printable([byte]));
                self.fault(at, reading.name(), reading.expected(), found)
            }
            None => self.unexpected(at, reading.name(), reading.expected()),
        }
    }

    #[cold]
    fn bad_element(&self, reading: &FieldState<'_>, at: usize, text: &[u8]) -> Box<Fault> {
        let mut found = self.cursor.describe(at);
        let token = self.cursor.token_at(at);
        match (&reading.field.kind, token.strip_prefix(b"-").unwrap_or(token)) {
            (Kind::Text(_), _) if !text.is_empty() => {
                found = format!("{}: `{}`", text.len(), text::snippet(text, 40))
            }
            (Kind::Integer | Kind::Decimal(..), [b'0', b'0'..=b'9', ..]) => {
                found += ", which has a leading zero"
            }
            _ => {}
        }
        self.fault(at, reading.name(), reading.expected(), found)
    }

    fn check_pattern(&self, mut reading: FieldState<'a>, length: u128) -> Read<()> {
        let (pattern, seen, width) = (reading.field.pattern, &reading.seen, length.max(1) as usize);
        let value = |index: usize| seen[index].0;
        let mirror = |index: usize| index % width * width + index / width;
        let lopsided = (0..seen.len()).find(|&index| {
            pattern.symmetric && mirror(index) < index && value(index) != value(mirror(index))
        });
        let lopsided = lopsided.map(|index| {
            let (row, column) = (index % width + 1, index / width + 1);
            (index, format!("the same as {}[{row}][{column}]", reading.field.name))
        });
        let in_texts = || repeated(pattern, &reading.texts);
        let Some((index, expected)) = out_of_pattern(pattern, seen).or(lopsided).or_else(in_texts)
        else {
            return Ok(());
        };
        let at = seen.get(index).map_or_else(|| reading.texts[index].1, |&(_, at)| at);
        (reading.row, reading.column) = ((index / width) as u128, (index % width) as u128);
        Err(self.unexpected(at, reading.name(), expected))
    }
}

/// The first element that is out of order or a repeat, and what was expected of it.
pub fn out_of_pattern(pattern: Pattern, seen: &[(i128, usize)]) -> Option<(usize, String)> {
    let out_of_order =
        (1..seen.len()).find_map(|index| match seen[index].0.cmp(&seen[index - 1].0) {
            Ordering::Less if pattern.ascending => {
                Some((index, "no less than the element before it"))
            }
            Ordering::Greater if pattern.descending => {
                Some((index, "no more than the element before it"))
            }
            _ => None,
        });
    out_of_order.map(|(index, why)| (index, why.to_owned())).or_else(|| repeated(pattern, seen))
}

fn repeated<T: Ord + Copy>(pattern: Pattern, seen: &[(T, usize)]) -> Option<(usize, String)> {
    let (index, earlier) = pattern.distinct.then(|| first_repeat(seen))??;
    Some((index, format!("a value that differs from element {}", earlier + 1)))
}

/// The first element that equals an earlier one, and that earlier one.
pub fn first_repeat<T: Ord + Copy>(elements: &[(T, usize)]) -> Option<(usize, usize)> {
    let mut sorted: Vec<(T, usize)> =
        elements.iter().enumerate().map(|(index, &(value, _))| (value, index)).collect();
    sorted.sort_unstable();
    sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[1].1, pair[0].1)).min()
}
