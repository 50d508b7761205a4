//! The flagship package.

use std::collections::{BTreeSet, HashMap};

use crate::support::{CHECKOUT, Workspace, needs};

/// A copy of the package, in `rink`.
fn rink(work: Workspace) -> Workspace {
    work.run("new rink --from rink").exits(0);
    work
}

pub fn as_input(rink: &str) -> String {
    let rows: Vec<&str> = rink.split('/').collect();
    format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}

#[test]
fn the_shipped_problems_verify_as_locked_and_load_into_domjudge() {
    let verified = Workspace::new()
        .run(&format!("verify '{CHECKOUT}/problems' --locked --json"))
        .exits(0)
        .json();
    let rink = verified["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "Resurfacing the rink")
        .unwrap();
    let caught = rink["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|s| s["pitfall"].is_string() && s["as_expected"] == true);
    assert_eq!(caught.count(), 14);
    crate::domjudge::import_the_shipped_problems();
    assert_eq!(verified["packages"].as_array().unwrap().len(), 5);
}

#[test]
fn every_accepted_solution_matches_the_known_answers() {
    needs!("g++", "python3");
    let work = rink(Workspace::new());
    for (number, row) in include_str!("../data/rink.tsv").lines().enumerate().skip(1) {
        let (rink, runs) = row.split_once('\t').unwrap();
        work.write(&format!("t/{number}.in"), as_input(rink))
            .write(&format!("t/{number}.ans"), runs);
    }
    for solution in work.list("rink/solutions") {
        work.run(&format!("judge rink/solutions/{solution} -p t"))
            .exits(0)
            .says("passed 157 of 157");
    }
}

/// Counts the paths with the same start, end and cells, over every shape.
fn possible_answers() -> BTreeSet<u32> {
    fn walk(
        (rows, cols): (usize, usize),
        cell: usize,
        covered: u32,
        runs: &mut HashMap<(usize, u32), u32>,
    ) {
        *runs.entry((cell, covered)).or_default() += 1;
        let adjacent = |next: &usize| {
            (next / cols).abs_diff(cell / cols) + (next % cols).abs_diff(cell % cols) == 1
        };
        for next in (0..rows * cols).filter(adjacent).filter(|next| covered >> next & 1 == 0) {
            walk((rows, cols), next, covered | 1 << next, runs);
        }
    }
    let mut answers = BTreeSet::from([0]);
    for shape in [(1, 20), (2, 10), (3, 6), (4, 5)] {
        for gate in 0..shape.0 * shape.1 {
            let mut runs = HashMap::new();
            walk(shape, gate, 1 << gate, &mut runs);
            answers.extend(runs.values());
        }
    }
    answers
}

#[test]
fn the_tests_have_every_possible_answer_and_most_are_not_zero() {
    let work = rink(Workspace::new());
    work.run("build rink --out out --locked").exits(0);
    let files = work.list("out").into_iter().filter(|name| name.ends_with(".ans"));
    let answers: Vec<u32> =
        files.map(|name| work.read(&format!("out/{name}")).trim().parse().unwrap()).collect();
    assert_eq!(BTreeSet::from_iter(answers.iter().copied()), possible_answers());
    assert_eq!(possible_answers(), (0..=16).chain([20, 23]).collect());
    assert!(answers.iter().filter(|&&answer| answer == 0).count() * 4 < answers.len());
}

#[test]
fn invalid_rinks_are_refused() {
    let work = rink(Workspace::new());
    assert_eq!(work.feed("solve -p rink", as_input("G../.../..D")).stdout, "2\n");
    let too_large = as_input("G....../......./......D");
    for input in [
        "",
        "1 2\nG.\n",
        "1 3\nGDG\n",
        "1 2\nGD.\n",
        "2 2\nGD\n",
        "1 2\nGD\n\n",
        "01 2\nGD\n",
        "1  2\nGD\n",
        "1 3\nGDx\n",
        &too_large,
    ] {
        work.feed("solve -p rink", input).exits(2).says("invalid");
    }
}

#[test]
fn stress_finds_every_pitfall_and_its_command_replays_with_an_empty_cache() {
    let work = rink(Workspace::new());
    let pitfalls = work.list("rink/pitfalls");
    assert_eq!(pitfalls.len(), 14);
    let stress = |name| {
        work.run(&format!("stress rink/pitfalls/{name} -p rink --seed 1 --no-shrink --json"))
            .exits(1)
            .json()
    };
    let found: Vec<_> = pitfalls.iter().map(stress).collect();
    let work = work.with_empty_cache();
    for found in &found {
        let replayed = work
            .paste(&format!("{} --json", found["failure"]["replay"].as_str().unwrap()))
            .exits(1)
            .json();
        assert_eq!(replayed["failure"], found["failure"]);
        assert_eq!(found["failure"]["verdict"], "WA");
    }
}

/// The cells of the smallest rink that exposes each pitfall.
const WITNESS_CELLS: [(&str, usize); 14] = [
    ("never-unmarks", 6),
    ("counts-on-arrival", 3),
    ("one-short", 2),
    ("gate-top-left", 2),
    ("reachable-only", 4),
    ("blocked-as-ice", 3),
    ("ends-anywhere", 3),
    ("through-the-drain", 4),
    ("gate-unmarked", 4),
    ("index-wraps", 2),
    ("bounds-swapped", 2),
    ("exists-only", 9),
    ("memo-without-visited", 6),
    ("prunes-the-drain", 3),
];

#[test]
fn each_pitfall_shrinks_from_a_full_rink_to_within_two_cells_of_its_witness() {
    let work = rink(Workspace::new());
    for (pitfall, cells) in WITNESS_CELLS {
        let family = if pitfall == "reachable-only" { "sealed" } else { "planted" };
        let source = format!("rink/pitfalls/{pitfall}.rs");
        work.run(&format!("stress {source} -p rink --gen 'rink.{family} rows=4..5 cols=4..5 cells=20' --seed 1 --no-shrink --out {pitfall}.in")).exits(1);
        let found = work
            .run(&format!("shrink {source} {pitfall}.in -p rink --seconds 600 --json"))
            .exits(1)
            .json();
        let shrunk = found["failure"]["shrunk"]["input"].as_str().unwrap();
        assert!(shrunk.matches(['G', 'D', '.', '#']).count() <= cells + 2, "{pitfall}: {shrunk}");
    }
}
