//! Making a large input of copies of a small one that have nothing in common. It keeps most rules that a spec
//! cannot state, such as that a graph is made of cliques or that no two figures overlap.

use std::collections::HashMap;
use std::ops::Range;

use super::layout::{Dimension, Document, Graph, Items, Layout, Piece, Sequence};
use crate::generators::Sampler;

pub struct Tiling<'a> {
    layout: &'a Layout,
    pieces: Vec<Piece>,
    /// Those that are in no other's items.
    outer: Vec<&'a Dimension>,
    /// By piece: what each copy adds to a number.
    steps: HashMap<usize, i128>,
    /// By piece: the letters with which the number of a copy is written after a text.
    alphabets: HashMap<usize, &'a [u8]>,
}

fn span(items: &Items) -> Range<usize> {
    match items {
        Items::Tokens(span) | Items::Permutation(span, _) | Items::Parents(span, _) => span.clone(),
        Items::Characters(piece) => *piece..piece + 1,
        Items::Blocks(bounds) => {
            bounds.first().map_or(0, |own| *own)..bounds.last().map_or(0, |own| *own)
        }
    }
}

fn is_outer(layout: &Layout, dimension: &Dimension) -> bool {
    let others = layout.dimensions.iter().filter(|own| !std::ptr::eq(*own, dimension));
    let starts =
        dimension.sequences.iter().map(|own| span(&own.items).start).chain(dimension.count);
    let mut spans = others.flat_map(|own| &own.sequences).map(|own| span(&own.items));
    !spans.any(|span| starts.clone().any(|start| span.contains(&start)))
}

fn integer(value: i128) -> Piece {
    Piece::Number { value, places: 0 }
}

impl<'a> Tiling<'a> {
    /// Each copy has indices of its own. By chance, some columns' values are moved apart, and texts are renamed.
    pub fn random(layout: &'a Layout, sampler: &mut Sampler) -> Self {
        let outer = Vec::from_iter(layout.dimensions.iter().filter(|own| is_outer(layout, own)));
        let (halves, renames) = (sampler.index(3), sampler.coin());
        let moved = layout.columns.iter().filter(|_| sampler.index(2) < halves);
        let number =
            |piece: usize| Some((piece, layout.document.number(piece).filter(|own| own.1 < 19)?));
        let moved = Vec::from_iter(moved.flat_map(|own| own.numbers.pieces()).filter_map(number));
        let whole = || moved.iter().map(|(_, (value, places))| value / 10_i128.pow(*places));
        let width = whole().max().unwrap_or(0) - whole().min().unwrap_or(0) + 2;
        let mut steps = HashMap::from_iter(
            moved
                .iter()
                .map(|&(piece, (_, places))| (piece, width.saturating_mul(10_i128.pow(places)))),
        );
        for dimension in &layout.dimensions {
            let is_tiled = outer.iter().any(|own| std::ptr::eq(*own, dimension));
            let lists = dimension.sequences.iter().map(|own| &own.items);
            let lists =
                lists.filter(|own| matches!(own, Items::Permutation(..) | Items::Parents(..)));
            let indices =
                dimension.references.iter().map(|own| own.piece()).chain(lists.flat_map(span));
            steps.extend(
                indices.map(|piece| (piece, if is_tiled { dimension.size as i128 } else { 0 })),
            );
        }
        let named = layout.columns.iter().filter(|own| renames && own.alphabet.len() > 1);
        let alphabets =
            named.flat_map(|own| own.texts.iter().map(|&piece| (piece, &own.alphabet[..])));
        Self {
            layout,
            pieces: layout.document.pieces(),
            outer,
            steps,
            alphabets: alphabets.collect(),
        }
    }

    /// `None` if the input has no list.
    pub fn input(&self, copies: usize) -> Option<Vec<u8>> {
        let (mut added, mut replaced) = (HashMap::<usize, Document>::new(), HashMap::new());
        for dimension in &self.outer {
            let size = dimension.size;
            replaced.extend(dimension.count.map(|count| (count, integer((size * copies) as i128))));
            for graph in dimension.graphs.iter().filter(|own| own.counted_by.is_none()) {
                let to = added.entry(*graph.edges.last()?).or_default();
                (1..copies).try_for_each(|copy| self.add_edges(graph, size, copy, to))?;
            }
            for sequence in &dimension.sequences {
                let span = span(&sequence.items);
                if let Items::Characters(piece) = sequence.items {
                    let old = self.layout.document.bytes(piece);
                    let length = old.len() + (copies - 1) * size * sequence.stride;
                    replaced.insert(
                        piece,
                        Piece::Text(old.iter().cycle().take(length).copied().collect()),
                    );
                } else {
                    let to = added.entry(span.end).or_default();
                    (1..copies).for_each(|copy| self.add_items(sequence, size, copy, to));
                }
            }
        }
        (!replaced.is_empty()).then_some(())?;
        let mut whole = Document::default();
        for at in 0..=self.pieces.len() {
            added.get(&at).into_iter().for_each(|own| whole.append(own));
            replaced.get(&at).or(self.pieces.get(at)).into_iter().for_each(|own| whole.push(own));
        }
        Some(whole.print(&[]))
    }

    fn add_items(&self, sequence: &Sequence, size: usize, copy: usize, to: &mut Document) {
        let (count, all) = (size * sequence.stride, span(&sequence.items));
        match &sequence.items {
            Items::Blocks(bounds) => {
                let blocks = bounds.windows(2).cycle().take(count);
                self.add(blocks.flat_map(|own| own[0]..own[1]), copy, to)
            }
            Items::Parents(_, base) => {
                to.push(&integer(base + (copy * size) as i128 - 1));
                self.add(all, copy, to)
            }
            _ => self.add(all.cycle().take(count), copy, to),
        }
    }

    /// A tree is joined to the copy before it.
    fn add_edges(&self, graph: &Graph, size: usize, copy: usize, to: &mut Document) -> Option<()> {
        let (&[start, end], first) =
            (graph.edges.last_chunk()?, graph.base + (copy * size) as i128);
        if graph.edges.len() == size {
            [first - 1, first].into_iter().for_each(|own| to.push(&integer(own)));
            self.add(start + 2..end, copy, to);
        }
        self.add(graph.edges[0]..end, copy, to);
        Some(())
    }

    fn add(&self, places: impl Iterator<Item = usize>, copy: usize, to: &mut Document) {
        for at in places {
            match (&self.pieces[at], self.steps.get(&at), self.alphabets.get(&at)) {
                (&Piece::Number { value, places }, Some(step), _) => {
                    let value = value.saturating_add(step.saturating_mul(copy as i128));
                    to.push(&Piece::Number { value, places })
                }
                (Piece::Text(text), _, Some(letters)) => {
                    let rests = std::iter::successors(Some(copy), |own| Some(own / letters.len()));
                    let digits =
                        rests.take_while(|own| *own > 0).map(|own| letters[own % letters.len()]);
                    to.push(&Piece::Text(text.iter().copied().chain(digits).collect()))
                }
                (piece, ..) => to.push(piece),
            }
        }
    }

    /// With nearly as many copies as `is_valid` allows, up to `most`.
    pub fn largest(&self, most: usize, is_valid: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        let (mut low, mut high, mut best) = (1, most + 1, None);
        while high - low > 1 + low / 16 {
            let middle = (4 * low).min(low.midpoint(high));
            match self.input(middle).filter(|own| is_valid(own)) {
                Some(input) => (low, best) = (middle, Some(input)),
                None => high = middle,
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::input::spec::Spec;

    /// Each that some seed gives.
    fn largest(spec: &str, input: &str) -> BTreeSet<String> {
        let spec = Spec::parse("input.spec".as_ref(), spec).unwrap();
        let layout = spec.layout(input.as_bytes()).unwrap();
        let tiled = |seed| {
            Tiling::random(&layout, &mut Sampler::new("tiling", seed))
                .largest(1000, |own| spec.validate(own).is_ok())
        };
        (0..30)
            .filter_map(tiled)
            .map(|own| String::from_utf8(own).unwrap().replace('\n', "/"))
            .collect()
    }

    #[test]
    fn copies_of_a_graph_share_no_vertex_and_those_of_a_tree_are_joined() {
        let graph = "n: int 1..9, m: int 0..99\ng: graph(n, m) simple\nstart: int 1..n";
        assert_eq!(
            largest(graph, "3 2\n1 2\n3 1\n2\n"),
            ["9 6/1 2/3 1/4 5/6 4/7 8/9 7/2/".to_owned()].into()
        );
        let tree = "n: int 1..7\nt: tree(n)";
        assert_eq!(largest(tree, "3\n1 2\n1 3\n"), ["6/1 2/1 3/3 4/4 5/4 6/".to_owned()].into());
    }

    #[test]
    fn values_may_be_moved_apart_and_texts_renamed() {
        let all = largest(
            "n: int 1..4\nrepeat n { x: int 0..99, s: string 1..3 of 'a-z' }",
            "2\n1 k\n3 l\n",
        );
        assert!(
            all.contains("4/1 k/3 l/1 k/3 l/") && all.contains("4/1 k/3 l/5 kb/7 lb/"),
            "{all:?}"
        );
    }

    #[test]
    fn an_input_without_a_list_has_no_copies() {
        assert!(largest("a: int 1..9, b: int 1..9", "1 2\n").is_empty());
    }
}
