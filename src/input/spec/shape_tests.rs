//! Points, polygons, structured graphs and columns.

use super::tests::{generate, spec, text_of};
use super::*;
use crate::input::picture::Picture;

const POLYGON: &str = "n: int 3..1e5; p: polygon(n) WORDS, x: int -1e9..1e9, y: int -1e9..1e9";
const GRAPH: &str = "n: int 2..1e4, m: int 1..3e4; e: graph(n, m) WORDS";

fn fault(text: &str, input: &str) -> String {
    let fault = spec(text).unwrap().validate(input.replace(',', "\n").as_bytes()).err();
    fault.map_or_else(String::new, |fault| fault.expected)
}

fn edges(input: &str) -> Vec<Vec<usize>> {
    input
        .lines()
        .skip(1)
        .map(|line| line.split(' ').map(|own| own.parse().unwrap()).collect())
        .collect()
}

#[test]
fn each_shape_refuses_what_lacks_it() {
    let points = "n: int 0..9; p: points(n) WORDS, x: int 0..9, y: int 0..9";
    let column = "n: int 0..9; repeat n as i { x: int WORDS }";
    for (text, words, input, expected) in [
        (points, "distinct", "3,0 0,1 1,2 2,", ""),
        (points, "distinct", "2,1 2,1 2,", "a new point"),
        (points, "general", "4,0 0,5 1,2 2,1 1,", "no three points on a line"),
        (POLYGON, "simple", "4,0 0,2 2,2 0,0 2,", "a simple polygon"),
        (POLYGON, "simple", "5,0 0,4 0,4 4,2 0,0 4,", "a simple polygon"),
        (POLYGON, "simple", "3,0 0,1 1,2 2,", "a simple polygon"),
        (POLYGON, "simple", "4,0 0,4 0,1 1,0 4,", ""),
        (POLYGON, "convex", "4,0 0,4 0,1 1,0 4,", "a convex polygon"),
        (POLYGON, "convex", "5,0 3,4 3,1 0,2 5,3 0,", "a simple polygon"),
        (POLYGON, "convex", "4,0 0,2 0,4 0,0 4,", ""),
        (POLYGON, "convex strict", "4,0 0,2 0,4 0,0 4,", "a corner"),
        (POLYGON, "clockwise", "3,0 0,4 0,0 4,", "clockwise order"),
        (GRAPH, "loopless", "2 2,1 2,2 2,", "two different vertices"),
        (GRAPH, "ascending", "2 1,2 1,", "the smaller vertex first"),
        (GRAPH, "bipartite", "4 4,1 2,2 3,3 4,4 1,", ""),
        (GRAPH, "bipartite", "3 3,1 2,2 3,3 1,", "a bipartite graph"),
        (GRAPH, "grid(2)", "4 2,1 2,4 2,", ""),
        (GRAPH, "grid(2)", "4 1,2 3,", "neighbours in the grid"),
        (GRAPH, "reaches(1, n)", "3 2,1 2,3 2,", ""),
        (GRAPH, "directed reaches(1, n)", "3 2,1 2,3 2,", "a path between the two ends"),
        ("g: grid(3, 3) of '.#' WORDS", "border '#'", "###,#..,###,", "`#` on the border"),
        ("s: string 0..9 of '()' WORDS", "balanced", "())(,", "balanced brackets"),
        (column, "1..i", "3,1,2,3,", ""),
        (column, "1..i", "2,1,3,", "an integer from 1 to 2"),
        (column, "1..9 sorted", "2,2,1,", "no less than the element before it"),
        (column, "1..9 distinct", "2,2,2,", "a value that differs from element 1"),
        (column, "1..1e18 prime", "2,2,3215031751,", "a prime from 1 to 1000000000000000000"),
    ] {
        assert_eq!(fault(&text.replace("WORDS", words), input), expected, "{words}: {input}");
    }
}

#[test]
fn each_shape_is_generated_at_full_size() {
    let points = "n: int 1..600; p: points(n) WORDS, x: int 0..1000, y: decimal 0..10 places 2";
    for (text, words, first_line) in [
        (points, "distinct", "600"),
        (points, "general", "600"),
        (POLYGON, "simple counterclockwise", "100000"),
        (POLYGON, "convex strict clockwise", "100000"),
        (GRAPH, "simple connected bipartite", "10000 30000"),
        (GRAPH, "simple connected grid(100)", "10000 19800"),
        (GRAPH, "simple directed ascending", "10000 30000"),
        (GRAPH, "directed loopless reaches(1, n)", "10000 30000"),
        ("n: int 1..1e4; repeat n { x: int WORDS }", "1..1e4 distinct sorted", "10000"),
        (
            "n: int 2..1e4; p: permutation(n); require WORDS",
            "first(p) == 1 && last(p) == n",
            "10000",
        ),
    ] {
        let input = text_of(&text.replace("WORDS", words), "size=max");
        assert_eq!(input.lines().next(), Some(first_line), "{words}");
    }
}

#[test]
fn a_recipe_gives_a_graph_its_shape_and_its_ends() {
    let text = GRAPH.replace("WORDS", "simple connected");
    let degrees = |arguments: &str| {
        let mut degrees = std::collections::BTreeMap::<usize, usize>::new();
        edges(&text_of(&text, arguments))
            .concat()
            .into_iter()
            .for_each(|end| *degrees.entry(end).or_default() += 1);
        degrees
    };
    let count =
        |arguments, degree| degrees(arguments).values().filter(|&&own| own == degree).count();
    assert_eq!([2, 3, 4].map(|degree| count("n=100 m=180 e=grid", degree)), [4, 32, 64]);
    assert_eq!([2, 3].map(|degree| count("n=100 m=148 e=ladder", degree)), [4, 96]);
    assert_eq!((count("n=50 m=50 e=cycle", 2), count("n=50 m=49 e=broom", 1)), (50, 25));
    assert_eq!(count("n=50 m=85 e=clique", 9), 9);
    let path = degrees("n=50 m=49 e=path e=ends");
    assert_eq!((path[&1], path[&50], path[&2]), (1, 1, 2));
}

#[test]
fn every_shape_is_generated_at_small_sizes_taken_apart_and_drawn() {
    let spec = spec(include_str!("../../../tests/fixtures/structured.spec")).unwrap();
    for seed in 0..200 {
        let input = generate(&spec, "", seed_at_level(seed, seed as usize % 8)).unwrap();
        assert_eq!(spec.layout(&input).unwrap().document.print(&[]), input);
        let figures = spec.figures(&input);
        assert_eq!(figures.len(), 10);
        assert!(figures.chunks(1).all(|own| Picture::of_figures(own).is_some()));
    }
}

#[test]
fn a_shape_that_cannot_work_is_refused_by_name() {
    for (text, message) in [
        ("p: points(3), x: int 0..9", "expected two coordinates"),
        ("p: points(3), x: int 0..9, y: int 0..x", "the same on every line"),
        ("p: polygon(3), x: int 0..1e19, y: int 0..9", "at most 1e18"),
        ("p: polygon(2), x: int 0..9, y: int 0..9", "at least 3 vertices"),
        (
            "p: polygon(3) clockwise counterclockwise, x: int 0..9, y: int 0..9",
            "exclude each other",
        ),
        ("x: int 0..9 sorted", "does not apply here"),
    ] {
        let error = spec(text).unwrap_err().message;
        assert!(error.contains(message), "{text}: {error}");
    }
}
