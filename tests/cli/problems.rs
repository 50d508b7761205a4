//! The grid-counting problems: their references against known answers, and beyond their limits.

use crate::support::{CHECKOUT, Output, Workspace, needs};

const RINK: &str = "rink-large/solutions/frontier.rs";
const TRAILS: &str = "trails/solutions/sweep.rs";
const ANTS: &str = "ants/solutions/cycle_covers.rs";

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{CHECKOUT}/problems/{name}")).unwrap()
}

/// A row starts with a rink, or with the two sides of a grid.
fn cases(table: &str) -> impl Iterator<Item = (String, &str)> {
    table.lines().skip(1).map(|row| match row.split('\t').collect::<Vec<_>>()[..] {
        [n, m, count, _] => (format!("{n} {m}\n"), count),
        [rink, count, ..] => (crate::rink::as_input(rink), count),
        _ => panic!("{row}"),
    })
}

#[test]
fn the_references_match_every_known_answer() {
    for (reference, table, count) in [
        (RINK, include_str!("../data/rink.tsv"), 157),
        (RINK, include_str!("../data/rink-large.tsv"), 27),
        (TRAILS, include_str!("../data/trails.tsv"), 77),
        (ANTS, include_str!("../data/ants.tsv"), 73),
    ] {
        let work = Workspace::new();
        for (number, (input, answer)) in cases(table).enumerate() {
            work.write(&format!("t/{number}.in"), input).write(&format!("t/{number}.ans"), answer);
        }
        let judged = work.judge("reference.rs", &source(reference), "--time-limit 30");
        assert_eq!(judged.is("AC").submission["tests"].as_array().unwrap().len(), count);
    }
}

#[test]
fn past_the_limits_the_references_are_exact_or_report_overflow() {
    let strip = |length: usize| format!("3 {length}\nG{0}\n.{0}\n{0}D\n", ".".repeat(length - 1));
    let power = |exponent: u32| num_bigint::BigUint::from(2_u8).pow(exponent);
    // Narrow grids have closed forms: the 2 × m ants' is twice the Jacobsthal number before m.
    for (reference, long, count, too_long) in [
        (RINK, strip(902), power(900), strip(1100)),
        (TRAILS, "1 900\n".to_owned(), power(900), "1 1100\n".to_owned()),
        (ANTS, "900 2\n".to_owned(), (power(900) + 2_u8) / 3_u8, "1100 2\n".to_owned()),
    ] {
        let (work, source) = (Workspace::new(), source(reference));
        work.one_test(&long, &count.to_string()).judge("reference.rs", &source, "").is("AC");
        work.one_test(&too_long, "")
            .run("judge reference.rs -p t")
            .exits(1)
            .says("RE")
            .says("overflow: the count needs");
        work.one_test("x", "").run("judge reference.rs -p t").exits(1).says("exited with code 1");
    }
}

#[test]
fn the_comb_solution_finds_hoey_s_numbers_of_combs() {
    needs!("g++");
    let work = Workspace::new();
    work.write("combs.cpp", source("trails/solutions/combs.cpp"));
    Output::of(work.program("g++").args(["-O1", "-std=c++17", "-o", "combs", "combs.cpp"]), b"")
        .exits(0);
    let combs = |height: u32| {
        Output::of(work.program(work.path("combs")).arg(height.to_string()), b"").stdout
    };
    let counts: Vec<u32> = (0..=10).map(|height| combs(height).trim().parse().unwrap()).collect();
    assert_eq!(counts, [1, 2, 6, 16, 50, 156, 532, 1856, 6876, 26200, 104456]);
}

#[test]
fn the_route_checker_fails_when_the_jury_has_missed_a_run() {
    let work = Workspace::new();
    work.write("checker.rs", source("rink-route/checker.rs")).one_test("1 2\nGD\n", "NONE\n");
    let solution = source("rink-route/solutions/backtrack.rs");
    work.judge("a.rs", &solution, "--checker kattis:checker.rs")
        .is("JE")
        .because("the answer file is wrong");
}
