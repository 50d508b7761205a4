//! The general families, which print arrays, strings, trees, graphs and numbers in the usual layouts.

use std::io::Write;

use super::family::Family;
use super::graphs::{self, Traits};
use super::numbers::{self, Kind};
use super::params::{Accepts, Param, Values};
use super::sampler::Sampler;
use super::{arrays, strings, trees};
use crate::util::{Error, Result};

const MAX_ITEMS: i64 = 10_000_000;

const fn size(name: &'static str, default: &'static str, about: &'static str) -> Param {
    Param { name, default, about, accepts: Accepts::Integers(1, MAX_ITEMS) }
}

const HEADER: Param = Param {
    name: "header",
    default: "yes",
    about: "start with a line of sizes",
    accepts: Accepts::Words(&["yes", "no"]),
};
const VALUES: Param = Param {
    name: "values",
    default: "1..1000000000",
    about: "the range of the numbers",
    accepts: Accepts::Integers(i64::MIN, i64::MAX),
};
const WEIGHTS: Param = Param {
    name: "weights",
    default: "none",
    about: "the range of a third number on each edge",
    accepts: Accepts::OptionalIntegers(i64::MIN, i64::MAX),
};
const FIRST: Param = Param {
    name: "from",
    default: "1",
    about: "the number of the first vertex",
    accepts: Accepts::Integers(0, 1),
};
const VERTICES: Param = size("n", "2..10", "vertices");
const EDGES: Param = Param {
    name: "m",
    default: "none",
    about: "edges, as far as `n` allows; `none` leaves it to the family",
    accepts: Accepts::OptionalIntegers(0, MAX_ITEMS),
};
const CONNECTED: Param = Param {
    name: "connected",
    default: "yes",
    about: "whether it has to be",
    accepts: Accepts::Words(&["yes", "no"]),
};

const ARRAY: &[Param] = &[size("n", "1..10", "length"), VALUES, HEADER];
const STRING: &[Param] = &[
    size("n", "1..10", "length"),
    Param {
        name: "alphabet",
        default: "a-z",
        about: "letters and ranges of them",
        accepts: Accepts::Alphabet,
    },
    HEADER,
];
const TREE: &[Param] = &[VERTICES, WEIGHTS, FIRST, HEADER];
const GRAPH: &[Param] = &[VERTICES, EDGES, CONNECTED, WEIGHTS, FIRST, HEADER];
const NUMBER: &[Param] =
    &[VALUES, size("n", "1", "how many, one on each line"), Param { default: "no", ..HEADER }];

macro_rules! family {
    ($name:literal, $about:literal, $params:ident, $print:ident, $shape:expr) => {
        Family {
            name: $name,
            about: $about,
            params: $params,
            generate: |values, sampler| $print($shape, values, sampler),
        }
    };
}

#[rustfmt::skip]
pub static FAMILIES: &[Family] = &[
    family!("array.random", "Numbers at random", ARRAY, array, arrays::Shape::Each(Kind::Uniform)),
    family!("array.equal", "One number, repeated", ARRAY, array, arrays::Shape::Equal),
    family!("array.sorted", "Ascending", ARRAY, array, arrays::Shape::Sorted),
    family!("array.reversed", "Descending", ARRAY, array, arrays::Shape::Reversed),
    family!("array.few", "Two or three different values", ARRAY, array, arrays::Shape::Few),
    family!("array.extremes", "At or next to the ends of the range", ARRAY, array, arrays::Shape::Each(Kind::Extreme)),
    family!("string.random", "Letters at random", STRING, string, strings::Shape::Random),
    family!("string.periodic", "Up to eight letters, repeated", STRING, string, strings::Shape::Periodic),
    family!("string.palindrome", "The same both ways", STRING, string, strings::Shape::Palindrome),
    family!("string.thue-morse", "Breaks hashes modulo 2^64", STRING, string, strings::Shape::ThueMorse),
    family!("tree.uniform", "Any labelled tree, evenly", TREE, tree, trees::Shape::Uniform),
    family!("tree.path", "The deepest tree", TREE, tree, trees::Shape::Path),
    family!("tree.star", "The flattest tree", TREE, tree, trees::Shape::Star),
    family!("tree.caterpillar", "A path with leaves", TREE, tree, trees::Shape::Caterpillar),
    family!("tree.binary", "A balanced binary tree", TREE, tree, trees::Shape::Binary),
    family!("graph.sparse", "A simple graph with up to 2n edges", GRAPH, graph, Density::Sparse),
    family!("graph.dense", "A simple graph with most of its edges", GRAPH, graph, Density::Dense),
    family!("graph.dag", "A directed graph with no cycle", GRAPH, graph, Density::Dag),
    family!("number.prime", "Primes", NUMBER, number, Kind::Prime),
    family!("number.highly-composite", "Numbers with record counts of divisors", NUMBER, number, Kind::HighlyComposite),
    family!("number.near-power", "Within 1 of a power of two", NUMBER, number, Kind::NearPower),
];

fn header(values: &Values, sizes: impl std::fmt::Display) -> Vec<u8> {
    if values.word("header") == "yes" { format!("{sizes}\n").into_bytes() } else { Vec::new() }
}

fn value_range(values: &Values) -> (i128, i128) {
    let (low, high) = values.range("values").into_inner();
    (low.into(), high.into())
}

fn print_list(values: &Values, list: &[i128], separator: char) -> Vec<u8> {
    let mut text = header(values, list.len());
    for (index, number) in list.iter().enumerate() {
        let _ = write!(text, "{number}{}", if index + 1 == list.len() { '\n' } else { separator });
    }
    text
}

fn array(shape: arrays::Shape, values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let (count, (low, high)) = (values.draw("n", sampler) as usize, value_range(values));
    Ok(print_list(values, &arrays::draw(shape, count, low, high, sampler), ' '))
}

fn number(kind: Kind, values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let (count, (low, high)) = (values.draw("n", sampler) as usize, value_range(values));
    numbers::draw(kind, low, high, sampler)
        .ok_or_else(|| Error::usage(format!("there is no such number in {low}..{high}")))?;
    Ok(print_list(
        values,
        &arrays::draw(arrays::Shape::Each(kind), count, low, high, sampler),
        '\n',
    ))
}

fn string(shape: strings::Shape, values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let length = values.draw("n", sampler) as usize;
    Ok([
        header(values, length),
        strings::draw(shape, length, values.alphabet("alphabet"), sampler),
        vec![b'\n'],
    ]
    .concat())
}

fn tree(shape: trees::Shape, values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let size = values.draw("n", sampler) as u64;
    let edges = graphs::edges(size, size as usize - 1, Traits::TREE, Some(shape), sampler);
    Ok(print_edges(header(values, size), &edges, values, sampler))
}

#[derive(Clone, Copy, PartialEq)]
enum Density {
    Sparse,
    Dense,
    Dag,
}

fn graph(density: Density, values: &Values, sampler: &mut Sampler) -> Result<Vec<u8>> {
    let (size, is_dag) = (values.draw("n", sampler) as u64, density == Density::Dag);
    let traits = Traits {
        simple: true,
        connected: values.word("connected") == "yes",
        directed: is_dag,
        acyclic: is_dag,
    };
    let (fewest, most) = traits.edge_bounds(size);
    let (fewest, most) = (fewest as u64, most.min(MAX_ITEMS as u128) as u64);
    let (low, high) = match (values.optional_range("m"), density) {
        (Some(range), _) => (*range.start() as u64, *range.end() as u64),
        (None, Density::Dense) => (most - most / 4, most),
        (None, _) => (size / 2, 2 * size),
    };
    let count = sampler.between(low.clamp(fewest, most), high.clamp(fewest, most));
    let edges = graphs::edges(size, count as usize, traits, None, sampler);
    Ok(print_edges(header(values, format_args!("{size} {count}")), &edges, values, sampler))
}

fn print_edges(
    mut text: Vec<u8>,
    edges: &[(u64, u64)],
    values: &Values,
    sampler: &mut Sampler,
) -> Vec<u8> {
    let (first, is_weighted) =
        (values.draw("from", sampler) as u64, values.optional_range("weights").is_some());
    for (from, to) in edges {
        let _ = write!(text, "{} {}", from + first, to + first);
        if is_weighted {
            let _ = write!(text, " {}", values.draw("weights", sampler));
        }
        text.push(b'\n');
    }
    text
}
