//! Making a new valid input out of an old one. The validator has the last word on every edit, and
//! is also how the bounds are found.

use super::layout::{Column, Layout, LayoutParser, Piece, Repair};
use crate::generators::Sampler;

const TRIES: usize = 8;
const LARGE_SIZES: [usize; 11] =
    [1_000_000, 500_000, 300_000, 200_000, 100_000, 10_000, 5000, 2000, 1000, 300, 100];
const FEW_ITEMS: u64 = 8;
const LARGEST_INPUT: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Cut down, and then changed here and there.
    Small,
    /// Grown, and then changed throughout.
    Large,
}

type Changes = Vec<(usize, Piece)>;

struct Editor<'a> {
    sampler: Sampler,
    is_valid: &'a dyn Fn(&[u8]) -> bool,
}

/// `None` if no edit was valid.
pub fn edit(
    input: &[u8],
    parsers: &[LayoutParser<'_>],
    scale: Scale,
    seed: u64,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let mut editor = Editor { sampler: Sampler::new("edit", seed), is_valid };
    // The first reading is the likeliest.
    let parser = parsers
        .get(editor.sampler.index(parsers.len()).min(editor.sampler.index(parsers.len())))?;
    let (mut layout, mut edited) = (parser(input)?, None);
    let mut wanted = editor.sampler.between(1, 3);
    for step in 0..TRIES {
        let resizes =
            step == 0 && (scale == Scale::Large || input.len() > 100 || editor.sampler.coin());
        let next = match (resizes, scale, editor.sampler.index(8)) {
            (true, Scale::Large, _) => editor.grown(&layout, &LARGE_SIZES),
            (true, _, 0 | 1) => editor.grown(&layout, &[12, 6, 3]),
            (true, ..) | (_, Scale::Small, 0) => editor.cut(&layout),
            (_, Scale::Large, 0..4) | (_, _, 1) => editor.pushed(&layout, scale),
            _ => editor.changed(&layout, scale),
        };
        let Some(next) = next.filter(|next| next != input) else { continue };
        let read = parser(&next);
        edited = Some(next);
        wanted -= u64::from(!resizes);
        match read {
            Some(read) if wanted > 0 => layout = read,
            _ => break,
        }
    }
    edited
}

/// Only repeats the input's items, as often as is valid, so that a pattern in it holds at full size.
pub fn repeated(
    input: &[u8],
    parser: &LayoutParser<'_>,
    seed: u64,
    is_valid: &dyn Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let mut editor = Editor { sampler: Sampler::new("repeated", seed), is_valid };
    let layout = parser(input)?;
    let once = editor.grown(&layout, &LARGE_SIZES)?;
    let again = (layout.dimensions.len() > 1).then(|| editor.grown(&parser(&once)?, &LARGE_SIZES));
    again.flatten().or(Some(once))
}

fn number(layout: &Layout, piece: usize) -> (i128, u32) {
    layout.document.number(piece).unwrap_or_default()
}

impl Editor<'_> {
    fn checked(&self, input: Vec<u8>) -> Option<Vec<u8>> {
        (self.is_valid)(&input).then_some(input)
    }

    /// The first valid one of some candidates that start out too extreme, by bisection.
    fn first_valid(
        &self,
        count: usize,
        candidate: impl Fn(usize) -> Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        let (mut low, mut high, mut best) = (0, count, None);
        while low < high {
            let middle = (low + high) / 2;
            match candidate(middle).and_then(|input| self.checked(input)) {
                Some(input) => (high, best) = (middle, Some(input)),
                None => low = middle + 1,
            }
        }
        best
    }

    /// Larger dimensions are picked more often.
    fn dimension(&mut self, layout: &Layout) -> Option<usize> {
        let count = layout.dimensions.len();
        let two = [0; 2].map(|_| self.sampler.index(count));
        two.into_iter()
            .filter(|&index| index < count)
            .max_by_key(|&index| layout.dimensions[index].size)
    }

    fn cut(&mut self, layout: &Layout) -> Option<Vec<u8>> {
        let index = self.dimension(layout)?;
        let (dimension, size) = (&layout.dimensions[index], layout.dimensions[index].size);
        let kept = self
            .sampler
            .between(1, FEW_ITEMS.min(size.checked_sub(1).filter(|most| *most > 0)? as u64))
            as usize;
        let start = self.sampler.index(kept + 1);
        let repair = self.sampler.pick(&dimension.repairs()).unwrap_or(Repair::Slide);
        self.checked(layout.without(index, start..start + size - kept, repair, u8::MAX))
    }

    fn grown(&mut self, layout: &Layout, sizes: &[usize]) -> Option<Vec<u8>> {
        let index = self.dimension(layout)?;
        let larger = Vec::from_iter(
            sizes.iter().copied().filter(|&size| size > layout.dimensions[index].size),
        );
        self.first_valid(larger.len(), |choice| {
            layout.repeated(index, larger[choice], LARGEST_INPUT)
        })
    }

    fn column<'l>(
        &mut self,
        layout: &'l Layout,
        is_wanted: impl Fn(&Column) -> bool,
    ) -> Option<&'l Column> {
        self.sampler.pick(&Vec::from_iter(layout.columns.iter().filter(|column| is_wanted(column))))
    }

    /// Some or all of `items`.
    fn some_of<T: Copy>(&mut self, items: &[T], scale: Scale) -> Vec<T> {
        match (self.sampler.index(4), scale) {
            (0, _) | (1 | 2, Scale::Large) => items.to_vec(),
            (1, _) | (_, Scale::Large) => {
                items.iter().copied().filter(|_| self.sampler.coin()).collect()
            }
            _ => Vec::from_iter(self.sampler.pick(items)),
        }
    }

    /// Takes a field's numbers as far from zero as the validator lets them go.
    fn pushed(&mut self, layout: &Layout, scale: Scale) -> Option<Vec<u8>> {
        let column = self.column(layout, |column| !column.numbers.is_empty())?;
        let (pieces, sign) = (
            self.some_of(&Vec::from_iter(column.numbers.iter()), scale),
            if self.sampler.index(4) == 0 { -1 } else { 1 },
        );
        let is_spread = self.sampler.index(3) == 0;
        let bounds = Vec::from_iter(
            (0..=18).rev().flat_map(|zeros| [5, 2, 1].map(|digit| digit * 10_i128.pow(zeros))),
        );
        self.first_valid(bounds.len(), |choice| {
            let change = |(rank, &(piece, _)): (usize, &(usize, i128))| {
                let (places, size) = (
                    number(layout, piece).1,
                    bounds[choice] - if is_spread { rank as i128 % bounds[choice] } else { 0 },
                );
                let value = sign * size.checked_mul(10_i128.checked_pow(places)?)?;
                Some((piece, Piece::Number { value, places }))
            };
            let changes = pieces.iter().enumerate().map(change).collect::<Option<Changes>>()?;
            Some(layout.document.print(&changes))
        })
    }

    fn changed(&mut self, layout: &Layout, scale: Scale) -> Option<Vec<u8>> {
        let column =
            self.column(layout, |column| !column.numbers.is_empty() || !column.texts.is_empty())?;
        let change = if column.texts.is_empty() { Self::numbers } else { Self::letters };
        let mut changes = change(self, layout, column, scale);
        changes.sort_by_key(|(piece, _)| *piece);
        self.checked(layout.document.print(&changes))
    }

    fn numbers(&mut self, layout: &Layout, column: &Column, scale: Scale) -> Changes {
        let mut all = Vec::from_iter(column.numbers.pieces().map(|piece| number(layout, piece)));
        let way = self.sampler.index(9);
        if way < 2 {
            if way == 0 {
                self.sampler.shuffle(&mut all)
            } else {
                all.sort_unstable()
            }
            if self.sampler.coin() {
                all.reverse();
            }
            let numbers = all.into_iter().map(|(value, places)| Piece::Number { value, places });
            return column.numbers.pieces().zip(numbers).collect();
        }
        let (low, high) = all.iter().fold((i128::MAX, i128::MIN), |(low, high), &(value, _)| {
            (low.min(value), high.max(value))
        });
        let other = self.sampler.pick(&all).unwrap_or_default().0;
        let change = |(piece, simplest): (usize, i128), sampler: &mut Sampler| {
            let (old, places) = number(layout, piece);
            let value = match way {
                2 => other,
                3 => simplest,
                4 | 5 => simplest + sampler.integer(-i128::from(low < 0) * 3, 3),
                6 => old + sampler.integer(-1, 1),
                7 => {
                    if sampler.coin() {
                        low
                    } else {
                        high
                    }
                }
                _ => sampler.integer(low.min(simplest), high + 2),
            };
            (piece, Piece::Number { value, places })
        };
        self.some_of(&Vec::from_iter(column.numbers.iter()), scale)
            .into_iter()
            .map(|own| change(own, &mut self.sampler))
            .collect()
    }

    /// Exchanging letters keeps the count of each, which a format often fixes.
    fn letters(&mut self, layout: &Layout, column: &Column, scale: Scale) -> Changes {
        let texts = Vec::from_iter(column.texts.iter().map(|&piece| layout.document.bytes(piece)));
        let mut letters = texts.concat();
        let (way, one) = (self.sampler.index(5), self.sampler.pick(&column.alphabet));
        match way {
            0 => self.sampler.shuffle(&mut letters),
            1 => letters.reverse(),
            _ => {
                for at in self.some_of(&Vec::from_iter(0..letters.len()), scale) {
                    let other = self.sampler.index(letters.len());
                    match way {
                        2 => letters.swap(at, other),
                        3 => letters[at] = one.unwrap_or(letters[at]),
                        _ => {
                            letters[at] = self.sampler.pick(&column.alphabet).unwrap_or(letters[at])
                        }
                    }
                }
            }
        }
        let mut letters = letters.into_iter();
        let new = texts.iter().map(|old| Piece::Text(letters.by_ref().take(old.len()).collect()));
        column.texts.iter().copied().zip(new).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::input::guess::guess_parsers;

    #[test]
    fn long_words_are_not_repeated_beyond_the_room() {
        let input = format!("2\n{0} {0}\n", "a".repeat(500));
        for parser in guess_parsers(input.as_bytes(), &[], true) {
            let layout = parser(input.as_bytes()).unwrap();
            let all =
                (0..layout.dimensions.len()).filter_map(|own| layout.repeated(own, 100, 1000));
            assert_eq!(all.filter(|own| own.len() > 3000).count(), 0);
        }
    }

    #[test]
    fn lists_grids_permutations_and_trees_keep_their_form_as_they_grow() {
        for (input, grown) in [
            ("3\n70 80 90\n", "5\n70 80 90 70 80\n"),
            ("4\n2 4 1 3\n", "5\n2 4 1 3 5\n"),
            ("2 3\n#..\n.#.\n", "5 3\n#..\n.#.\n#..\n.#.\n#..\n"),
            ("2 3\n#..\n.#.\n", "2 5\n#..#.\n.#..#\n"),
            ("4\n1 2 50\n1 3 60\n3 4 70\n", "5\n1 2 50\n1 3 60\n3 4 70\n4 5 70\n"),
        ] {
            let layout = guess_parsers(input.as_bytes(), &[], true)[0](input.as_bytes()).unwrap();
            let all = (0..layout.dimensions.len())
                .filter_map(|dimension| layout.repeated(dimension, 5, 1000));
            let all = Vec::from_iter(all.map(|bytes| String::from_utf8(bytes).unwrap()));
            assert!(all.iter().any(|made| made == grown), "{all:?}");
        }
    }
}
