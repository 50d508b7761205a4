//! Taking an input apart without a spec.
//!
//! Deleting lines gets nowhere, because the counts stop matching. So this guesses which integers
//! count or index what. Other valid inputs weed out the guesses, and the validator rejects the
//! edits of the wrong ones that remain.

mod builder;
mod grammar;
mod roles;
mod search;

use super::layout::{Items, Layout, LayoutParser};
use grammar::Lines;
use roles::Roles;

const MOST_GUESSES: usize = 6;

/// The likeliest first. With no validator to catch a wrong guess, only the best is returned.
pub fn guess_parsers(
    input: &[u8],
    other_inputs: &[Vec<u8>],
    is_validated: bool,
) -> Vec<LayoutParser<'static>> {
    let all: Vec<Lines> = std::iter::once(input)
        .chain(other_inputs.iter().map(Vec::as_slice))
        .map(Lines::new)
        .collect();
    let fits = |grammar: &grammar::Grammar| {
        all.iter().filter(|lines| grammar.place(lines).is_some()).count()
    };
    let grammars: Vec<_> =
        search::grammars(&all[0]).into_iter().map(|grammar| (fits(&grammar), grammar)).collect();
    let most = grammars.iter().map(|(fits, _)| *fits).max();
    let count = if is_validated { MOST_GUESSES } else { 1 };
    let best = grammars.into_iter().filter(|(fits, _)| Some(*fits) == most).take(count);
    let parser = |(_, grammar): (usize, grammar::Grammar)| -> LayoutParser<'static> {
        let placed: Vec<_> =
            all.iter().filter_map(|lines| Some((lines, grammar.place(lines)?.items))).collect();
        let roles = Roles::guess(&grammar, &placed);
        Box::new(move |input| {
            let lines = Lines::new(input);
            let placed = grammar.place(&lines)?;
            Some(builder::layout(lines, |builder, _| builder.add_all(&grammar, &roles, &placed)))
        })
    };
    let mut parsers: Vec<_> = best.map(parser).collect();
    if is_validated || parsers.is_empty() {
        parsers.push(Box::new(|input| Some(uncounted(input))));
    }
    parsers
}

/// For formats with no counts: any line, token or character may go.
fn uncounted(input: &[u8]) -> Layout {
    builder::layout(Lines::new(input), |builder, lines| {
        builder.free(lines.tokens.len(), Items::Blocks(builder.blocks(0..lines.tokens.len())));
        lines
            .tokens
            .iter()
            .for_each(|tokens| builder.free(tokens.len(), Items::Tokens(tokens.clone())));
        for piece in lines.tokens.iter().cloned().flatten() {
            builder.add_value((0, Vec::new(), 0), piece, false);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::grammar::MOST_CASES_APART;
    use super::guess_parsers;
    use crate::input::layout::Repair;

    #[test]
    fn cases_beyond_those_that_are_taken_apart_can_be_kept_or_removed() {
        let count = MOST_CASES_APART + 9;
        let cases = |count: usize| format!("{count}\n{}1\n8\n", "2\n70 90\n".repeat(count - 1));
        let parsers = guess_parsers(cases(9).as_bytes(), &[], false);
        let layout = parsers[0](cases(count).as_bytes()).unwrap();
        assert_eq!(layout.dimensions.len(), 1 + MOST_CASES_APART);
        assert_eq!(layout.without(0, 0..count - 1, Repair::Slide, 0), b"1\n1\n8\n");
    }
}
