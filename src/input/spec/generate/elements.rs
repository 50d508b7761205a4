//! Generating one field: drawing its elements freely, then bending them to the rules on their
//! sums, extremes and counts.

use super::distinct;
use super::generator::{DeadEnd, Generator, Step};
use crate::generators::series::Cursor;
use crate::generators::{Sampler, arrays, strings, trees};
use crate::input::layout::write_number;
use crate::input::spec::expr::{Expr, SlotId};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{Alphabet, Field, FieldId, Fold, Kind, Summary};

impl Generator<'_> {
    /// Only the last field on a line can be an empty string.
    pub fn field(&mut self, id: FieldId, ends_line: bool) -> Step<()> {
        let field = &self.spec.fields[id];
        let mut amount =
            |size: &Option<_>| size.as_ref().map_or(Ok(1), |size| self.amount(size, &field.span));
        let (rows, width) = (amount(&field.rows)?, amount(&field.length)?);
        let count = if field.is_single() { 1 } else { self.amount(&field.count(), &field.span)? };
        let mut range = match self.range_of(field) {
            Some(range) => range,
            None if count == 0 => Interval::point(0),
            None => return Err(stuck(field, "its range has to hold a value")),
        };
        if let Kind::Text(alphabet) = &field.kind {
            range.low = range.low.max((!ends_line || field.length.is_some()).into());
            let texts = self.texts(id, alphabet, count, Interval::new(range.low, range.high))?;
            self.print(field, rows, width, |generator, index| {
                if !texts[index].is_empty() {
                    generator.start_token();
                    generator.out.extend_from_slice(&texts[index]);
                }
            });
            return Ok(());
        }
        let mut values = if field.is_single() {
            vec![self.value(id, range)?]
        } else {
            self.numbers(id, count, width, range)?
        };
        self.fit_numbers(field, &mut values, range)?;
        self.print(field, rows, width, |generator, index| {
            generator.print_number(field, values[index])
        });
        Ok(())
    }

    fn print(
        &mut self,
        field: &Field,
        rows: usize,
        width: usize,
        mut element: impl FnMut(&mut Self, usize),
    ) {
        for row in 0..rows {
            (0..width).for_each(|column| element(self, row * width + column));
            if field.rows.is_some() {
                self.end_line();
            }
        }
    }

    fn print_number(&mut self, field: &Field, mut value: i128) {
        self.start_token();
        match field.kind {
            Kind::Word(ref words) => self.out.extend_from_slice(words[value as usize].as_bytes()),
            Kind::Decimal(fewest, mut places) => {
                while places > fewest && value % 10 == 0 {
                    (value, places) = (value / 10, places - 1);
                }
                write_number(&mut self.out, value, places);
            }
            _ => write_number(&mut self.out, value, 0),
        }
    }

    fn numbers(
        &mut self,
        id: FieldId,
        count: usize,
        width: usize,
        range: Interval,
    ) -> Step<Vec<i128>> {
        let (field, preference) = (&self.spec.fields[id], self.preference(id));
        let plan = self.plan.filter(|_| !field.pattern.parents || count > 0);
        if field.pattern.parents && plan.is_none() {
            let shape = self.tree_shape(&field.name).unwrap_or(trees::Shape::Uniform);
            return Ok(trees::parents(shape, count + 1, &mut self.sampler)
                .into_iter()
                .map(|parent| range.low + parent as i128)
                .collect());
        }
        let from = preference.within(range, if field.pattern.distinct { count as i128 } else { 0 });
        if field.pattern.distinct && from.high - from.low < count as i128 - 1 {
            return Err(stuck(field, "there have to be enough different values"));
        }
        let draw = if field.pattern.distinct { arrays::draw_distinct } else { arrays::draw };
        let mut values = match plan {
            Some(plan) => {
                let at = Cursor::new(count, width);
                let values = self.planned_list(plan, id, at, range, field.pattern.distinct);
                values.ok_or_else(|| stuck(field, "there have to be enough different values"))?
            }
            None => draw(preference.numbers, count, from.low, from.high, &mut self.sampler),
        };
        for index in (0..count).filter(|_| field.pattern.symmetric) {
            values[index] = values[index.min(index % width * width + index / width)];
        }
        if field.pattern.zero_diagonal {
            values.iter_mut().step_by(width + 1).take(width).for_each(|value| *value = 0);
        }
        Ok(values)
    }

    /// The allowed value of a summary that is nearest to `natural`.
    pub fn target(&mut self, slot: SlotId, natural: i128, range: Interval) -> Step<i128> {
        let is_allowed = self.lookahead.obstacle(slot, Interval::point(natural)).is_none();
        let target =
            if is_allowed { natural } else { self.lookahead.settle(slot, range, |_| natural)? };
        self.lookahead.choose(slot, target);
        Ok(target)
    }

    fn fit_numbers(&mut self, field: &Field, values: &mut [i128], range: Interval) -> Step<()> {
        let (spec, count) = (self.spec, values.len() as i128);
        let measure = |summary: &Summary, values: &[i128]| {
            values.iter().fold(summary.start(), |so_far, &v| summary.add(so_far, v, &[]))
        };
        let sort = |values: &mut [i128]| {
            if field.pattern.ascending || field.pattern.descending {
                values.sort_unstable_by_key(
                    |&value| if field.pattern.ascending { value } else { -value },
                );
            }
        };
        for (slot, summary) in spec.summaries(field).filter(|_| count > 0) {
            if matches!(summary, Summary::First | Summary::Last) {
                sort(values);
            }
            let possible = match summary {
                Summary::Fold(fold) => {
                    Interval::point(fold.start()).fold(*fold, range, Interval::point(count))
                }
                Summary::First | Summary::Last => range,
                _ => Interval::new(0, count),
            };
            let natural = measure(summary, values);
            let target = self.target(slot, natural, possible)?;
            if target != natural {
                let (change, distinct) = (target.saturating_sub(natural), field.pattern.distinct);
                bend(values, summary, change, target, range, distinct, &mut self.sampler);
            }
        }
        sort(values);
        spec.summaries(field)
            .for_each(|(slot, summary)| self.lookahead.choose(slot, measure(summary, values)));
        Ok(())
    }

    fn texts(
        &mut self,
        id: FieldId,
        alphabet: &Alphabet,
        count: usize,
        lengths: Interval,
    ) -> Step<Vec<Vec<u8>>> {
        let (spec, field) = (self.spec, &self.spec.fields[id]);
        let outer = self.repetitions;
        self.repetitions = outer.saturating_mul(count as i128);
        let drawn = if field.is_single() || lengths.low == lengths.high {
            (if count == 0 { Ok(0) } else { self.value(id, lengths) })
                .map(|length| vec![length; count])
        } else {
            Ok(self.lengths(id, count, lengths))
        };
        self.repetitions = outer;
        let mut drawn = drawn?;
        for (slot, _) in spec
            .summaries(field)
            .filter(|(_, summary)| matches!(summary, Summary::Fold(_)) && count > 0)
        {
            let (natural, total) = (drawn.iter().sum(), Summary::Fold(Fold::Sum));
            let possible =
                Interval::point(0).fold(Fold::Sum, lengths, Interval::point(count as i128));
            let target = self.target(slot, natural, possible)?;
            bend(&mut drawn, &total, target - natural, target, lengths, false, &mut self.sampler);
        }
        if field.pattern.distinct {
            distinct::make_room(&mut drawn, lengths, alphabet.letters.len(), &mut self.sampler);
        }
        self.amount(
            &Expr::Constant(drawn.iter().fold(0, |sum, &length| length.saturating_add(sum))),
            &field.span,
        )?;

        // Letters whose count is held to something are placed afterwards.
        let counted: Vec<(SlotId, &Alphabet)> = spec
            .summaries(field)
            .filter_map(|(slot, summary)| match summary {
                Summary::Letters(letters) => Some((slot, letters)),
                _ => None,
            })
            .collect();
        let shape = self.preference(id).letters;
        let mut letters = if field.pattern.distinct {
            distinct::draw(&drawn, &alphabet.letters, &mut self.sampler)
        } else if field.rows.is_some() {
            let (length, letters) =
                (drawn.iter().sum::<i128>(), plentiful(alphabet, &counted, self));
            let width = drawn.first().map_or(1, |&width| width as usize);
            self.letters(id, shape, Cursor::new(length as usize, width), &letters)
        } else {
            let from = plentiful(alphabet, &counted, self);
            drawn
                .iter()
                .map(|&length| Cursor::new(length as usize, length as usize))
                .flat_map(|at| self.letters(id, shape, at, &from))
                .collect()
        };
        if field.pattern.balanced {
            strings::balance(&mut letters, [alphabet.letters[0], alphabet.letters[1]]);
        }
        let (width, size) =
            (drawn.first().map_or(1, |&width| width.max(1) as usize), letters.len());
        let is_on_border = |at: usize| {
            field.border.is_some() && (at < width || at + width >= size || (at + 1) % width <= 1)
        };
        for at in (0..size).filter(|&at| is_on_border(at)) {
            letters[at] = field.border.unwrap_or_default();
        }
        self.fit_letters(&mut letters, alphabet, &counted, is_on_border)?;

        let mut rest = &letters[..];
        let texts: Vec<Vec<u8>> = drawn
            .iter()
            .map(|&length| rest.split_off(..length as usize).unwrap_or_default().to_vec())
            .collect();
        for (slot, summary) in spec.summaries(field) {
            let add = |so_far, text: &Vec<u8>| summary.add(so_far, text.len() as i128, text);
            self.lookahead.choose(slot, texts.iter().fold(summary.start(), add));
        }
        Ok(texts)
    }

    fn letters(&mut self, id: FieldId, shape: strings::Shape, at: Cursor, from: &[u8]) -> Vec<u8> {
        match self.plan {
            Some(plan) => self.planned_letters(plan, id, at, from),
            None => strings::draw(shape, at.count, from, &mut self.sampler),
        }
    }

    /// Of an array's strings. Their total is fitted afterwards, so no one of them says anything of it.
    fn lengths(&mut self, id: FieldId, count: usize, allowed: Interval) -> Vec<i128> {
        let (field, preference) = (&self.spec.fields[id], self.preference(id));
        let has_options = self.options.sets_value_of(&field.name);
        let aim = if has_options { allowed } else { self.sizes(id, &preference) };
        let [low, high] = [aim.low, aim.high].map(|length| length.clamp(allowed.low, allowed.high));
        if let Some(plan) = self.plan {
            return (0..count).map(|_| self.planned_size(plan, id, (allowed.low, high))).collect();
        }
        arrays::draw(arrays::Shape::Each(preference.size), count, low, high, &mut self.sampler)
    }

    fn fit_letters(
        &mut self,
        text: &mut [u8],
        alphabet: &Alphabet,
        counted: &[(SlotId, &Alphabet)],
        is_fixed: impl Fn(usize) -> bool,
    ) -> Step<()> {
        for (index, &(slot, set)) in counted.iter().enumerate() {
            let is_settled =
                |letter: u8| counted[..index].iter().any(|(_, earlier)| earlier.has(letter));
            let natural = text.iter().filter(|&&letter| set.has(letter)).count() as i128;
            let target = self.target(slot, natural, Interval::new(0, text.len() as i128))?;
            let wants_more = target > natural;
            let helps = |&letter: &u8| set.has(letter) == wants_more && !is_settled(letter);
            let replacements = Vec::from_iter(alphabet.letters.iter().copied().filter(helps));
            let may_go =
                |letter| target != natural && set.has(letter) != wants_more && !is_settled(letter);
            let mut places =
                Vec::from_iter((0..text.len()).filter(|&at| may_go(text[at]) && !is_fixed(at)));
            self.sampler.shuffle(&mut places);
            for &at in places.iter().take(target.abs_diff(natural) as usize) {
                text[at] = self.sampler.pick(&replacements).unwrap_or(text[at]);
            }
        }
        Ok(())
    }
}

fn stuck(field: &Field, why: &str) -> DeadEnd {
    DeadEnd::Declaration(field.span.clone(), why.to_owned())
}

/// The letters to draw freely: all but those that a rule keeps rare, such as a grid's one start.
fn plentiful(
    alphabet: &Alphabet,
    counted: &[(SlotId, &Alphabet)],
    generator: &mut Generator<'_>,
) -> Vec<u8> {
    let mut letters = alphabet.letters.clone();
    for &(slot, set) in counted {
        let is_rare = generator.lookahead.obstacle(slot, Interval::new(3, i128::MAX)).is_some();
        if is_rare && letters.iter().any(|&letter| !set.has(letter)) {
            letters.retain(|&letter| !set.has(letter));
        }
    }
    letters
}

/// Changes `values`, within `range`, so that `summary` moves by `change` to `target`.
fn bend(
    values: &mut [i128],
    summary: &Summary,
    mut change: i128,
    target: i128,
    range: Interval,
    distinct: bool,
    sampler: &mut Sampler,
) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    sampler.shuffle(&mut order);
    match *summary {
        Summary::Fold(Fold::Sum) if distinct => {
            // Those nearest the end that they move to go first, and each stops short of the last.
            let (step, mut limit) = if change > 0 { (1, range.high) } else { (-1, range.low) };
            order.sort_by_key(|&index| -step * values[index]);
            for index in order {
                let moved = (limit - values[index]).abs().min(change.saturating_abs()) * step;
                (values[index], change) = (values[index] + moved, change - moved);
                limit = values[index] - step;
            }
        }
        Summary::Fold(Fold::Sum) => {
            // Scaling, and then an even share of the rest, keep the values spread out.
            let end = if change < 0 { range.low } else { range.high };
            let distance =
                values.iter().fold(0_i128, |sum, value| sum.saturating_add((value - end).abs()));
            let factor = distance / distance.saturating_sub(change.saturating_abs()).max(1);
            for value in values.iter_mut() {
                let moved = end + (*value - end) / factor.max(1) - *value;
                (*value, change) = (*value + moved, change.saturating_sub(moved));
            }
            for is_even in [true, false] {
                for (done, &index) in order.iter().enumerate() {
                    let share =
                        if is_even { change / (order.len() - done) as i128 } else { change };
                    let moved = values[index].saturating_add(share).clamp(range.low, range.high)
                        - values[index];
                    (values[index], change) = (values[index] + moved, change - moved);
                }
            }
        }
        Summary::Fold(fold) => {
            let (low, high) =
                if fold == Fold::Min { (target, range.high) } else { (range.low, target) };
            values
                .iter_mut()
                .filter(|value| !(low..=high).contains(&**value))
                .for_each(|value| *value = sampler.integer(low, high));
            if !values.contains(&target) {
                values[order[0]] = target;
            }
        }
        Summary::Equal(wanted) => {
            order.retain(|&index| (values[index] == wanted) == (change < 0));
            for &index in order.iter().take(change.unsigned_abs() as usize) {
                let other = sampler.integer(range.low, range.high - 1);
                values[index] =
                    if change > 0 { wanted } else { other + i128::from(other >= wanted) }
                        .clamp(range.low, range.high);
            }
        }
        Summary::First | Summary::Last => {
            let end = if *summary == Summary::First { 0 } else { values.len() - 1 };
            match values.iter().position(|&value| distinct && value == target) {
                Some(other) => values.swap(end, other),
                None => values[end] = target,
            }
        }
        Summary::Letters(_) => {}
    }
}
