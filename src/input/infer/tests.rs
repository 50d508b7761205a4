//! A spec plays the validator, and the inferred spec has to agree with it.

use std::path::Path;

use super::learner::{Check, Reasons, generate};
use super::*;
use crate::input::checktestdata::Script;
use crate::input::spec::Spec;

const RECIPES: [&str; 4] =
    ["size=1..3 style=small", "size=2..9 style=mixed", "size=12", "size=40 style=mixed"];

fn parse(text: &str) -> Spec {
    Spec::parse(Path::new("input.spec"), text).unwrap()
}

fn draws(spec: &Spec) -> impl Iterator<Item = Vec<u8>> {
    (0..80).map(|seed| generate(spec, RECIPES[seed as usize % 4], 1000 + seed).unwrap())
}

fn asking<'a>(
    inputs: &'a [Vec<u8>],
    validator: (Check<'a>, Reasons<'a>),
    hints: &'a Hints,
) -> Evidence<'a> {
    let (validator, depth) = (Some(validator), Depth::Full);
    Evidence { inputs, validator, tracer: None, hints, runs: 1200, bytes_per_run: 20_000, depth }
}

/// How the inferred spec differs from the true one.
fn as_black_box(text: &str, samples: &[&str]) -> Option<String> {
    let (truth, mut hints) = (parse(text), Hints::default());
    hints.add(text);
    let inputs = Vec::from_iter(samples.iter().map(|own| own.replace(',', "\n").into_bytes()));
    let check = |input: &[u8]| Ok(truth.validate(input).is_ok());
    let reason = |input: &[u8]| Ok(vec![truth.validate(input).err().map(|_| String::new())]);
    let evidence = asking(&inputs, (&check, &reason), &hints);
    let inferred = infer(&evidence).unwrap().spec.unwrap();
    let spec = parse(&inferred);
    for (from, to) in [(&truth, &spec), (&spec, &truth)] {
        for input in draws(from).chain(generate(from, "size=max", 1)) {
            if let Err(fault) = to.validate(&input) {
                return Some(format!("{text}\ngave\n{inferred}and they differ: {fault}\n\n"));
            }
        }
    }
    None
}

#[test]
fn bounds_and_rules_are_found_by_asking_a_validator() {
    let mut differences = String::new();
    for (text, samples) in [
        ("n: int 1..500; a: int[n] -1e9..1e9 distinct", &["3,5 -1 7,"][..]),
        ("n: int 1..500; a: int[n] 0..1e6 sorted", &["4,1 1 7 20,"]),
        ("n: int 1..300; p: permutation(n)", &["4,3 1 4 2,"]),
        ("n: int 2..300; e: tree(n), w: int 1..77", &["4,1 2 50,2 3 9,4 2 12,", "2,2 1 7,"]),
        (
            "n: int 2..200, m: int 1..400; e: graph(n, m) simple connected",
            &["4 5,1 2,2 3,4 2,1 3,3 4,", "3 2,1 3,3 2,"],
        ),
        (
            "t: int 1..50; repeat t { n: int 1..400; a: int[n] 1..99 }; require sum(n) <= 400",
            &["2,3,10 20 30,1,44,"],
        ),
        (
            "n: int 2..50, q: int 1..99; repeat q { i: int 1..n, j: int 1..n; require i != j; require j <= i + 1; require i - 1 <= j }",
            &["6 4,1 2,4 3,5 6,3 4,", "3 2,2 1,2 3,"],
        ),
        ("n: int 1..99; repeat n { r: decimal 0.001..9 places 0..3 }", &["2,1,4,"]),
        (
            "n: int 1..99; repeat n { a: int 0..999, b: int 0..999, c: int 0..999, d: int 0..999, e: int 0..999 }",
            &["4,1 2 2 3 1,1 1 2 5 10,2 2 5 5 100,3 1 5 2 900,"],
        ),
        (
            "a: int 100..900, b: int 100..900, c: int 100..900; d: int 1..9, e: int 1..9, f: int 1..9; g: int 0..50, h: int 0..50, i: int 0..50",
            &["300 200 400,7 1 4,10 20 15,", "500 120 410,5 8 9,0 33 41,"],
        ),
        ("n: int 1..999; a: int[n] 2..3", &["4,2 2 3 2,"]),
        ("n: int 1..200; s: string n of 'a-z'", &["5,abcab,", "2,zz,"]),
        (
            "r: int 1..30, c: int 1..40; g: grid(r, c) of '.#S'; require count(g, 'S') == 1",
            &["2 4,.#.S,#...,"],
        ),
        ("n: int 1..99; repeat n { x: decimal -50..50 places 0..3 }", &["2,1.5,-3.25,"]),
        (
            "n: int 1..99, q: int 1..200; repeat q { choose { 'add', i: int 1..n, x: int 0..1e4; 'sum', l: int 1..n, r: int l..n; 'undo' } }",
            &["5 4,add 2 100,sum 1 5,undo,sum 3 4,", "3 2,add 3 7,sum 2 2,"],
        ),
        (
            "n: int 3..60; p: polygon(n) convex counterclockwise, x: int -1e4..1e4, y: int -1e4..1e4",
            &["4,0 0,40 0,50 30,0 40,"],
        ),
    ] {
        differences.extend(as_black_box(text, samples));
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn a_bound_is_found_though_a_rule_ties_it_to_another_value() {
    let cases = [
        (
            "n: int 1..99; repeat n { l: int 0..1e9, r: int 0..1e9; require l <= r }",
            &["3,1 4,2 6,5 7,"][..],
        ),
        (
            "n: int 1..99; repeat n { l: int 1..1e6, r: int 1..1e6; require l < r }",
            &["3,1 3,2 3,1 2,"],
        ),
        ("a: int 1..1e6, b: int 1..1e6, c: int 1..1e6; require a < b < c", &["3 5 9,", "1 20 30,"]),
        ("k: int 1..500, n: int k..500; a: int[n] 1..99", &["2 5,1 4 2 8 5,", "3 3,7 7 1,"]),
        (
            "n: int 2..900, m: int 0..99; repeat m { x: int -n..n, y: int x..n }",
            &["5 3,-3 -2,2 5,-1 1,", "3 1,-2 0,"],
        ),
        (
            "n: int 1..99; repeat n { k: int 0..n - 1; a: int[k] 1..n distinct }",
            &["3,2,2 3,1,1,1,2,"],
        ),
    ];
    let differences =
        String::from_iter(cases.iter().filter_map(|(text, own)| as_black_box(text, own)));
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn what_holds_in_the_samples_by_chance_is_not_taken_for_the_format() {
    let cases = [
        ("r: int 1..50, c: int 1..50; g: int[r][c] 0..1e9", &["3 3,1 2 3,4 5 6,7 8 9,"][..]),
        ("n: int 2..50; d: int[n][n] 0..1e6 symmetric zero_diagonal", &["3,0 2 5,2 0 4,5 4 0,"]),
        ("n: int 2..99, m: int 1..200; e: graph(n, m) simple connected", &["4 4,1 2,2 3,3 4,4 2,"]),
        ("t: int 1..20; repeat t { n: int 1..99; a: int[n] 1..1e9 }", &["1,3,1 5 9,"]),
        ("n: int 1..99; m: int 100..1e4; a: int[n] 0..m", &["3,500,20 100 350,"]),
        ("n: int 1..99; repeat n { s: string 3 of 'A-Z' }", &["3,ICE,BOX,SKY,"]),
        ("s: string 1..1000 of '0-9'", &["12345,", "907,"]),
        (
            "n: int 2..99, m: int 1..200, s: int 1..n, t: int 1..n; require s != t; e: graph(n, m) simple, w: int 1..1e9",
            &["4 4 1 4,1 2 5,2 3 1,3 4 2,1 3 10,", "3 2 2 1,1 3 4,3 2 7,"],
        ),
        (
            "n: int 3..20, m: int 0..190; e: graph(n, m) simple; f: graph(n, m) simple",
            &["4 3,1 2,4 2,3 4,1 3,4 1,2 3,", "3 2,1 2,3 2,2 3,1 3,"],
        ),
    ];
    let differences =
        String::from_iter(cases.iter().filter_map(|(text, own)| as_black_box(text, own)));
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn a_validator_that_ignores_line_ends_does_not_change_how_the_lines_are_read() {
    let check = |input: &[u8]| {
        let mut numbers =
            str::from_utf8(input).unwrap().split_whitespace().map(str::parse::<usize>);
        let count =
            numbers.next().and_then(std::result::Result::ok).filter(|own| (1..=50).contains(own));
        Ok(count.is_some_and(|count| {
            numbers.map_while(std::result::Result::ok).filter(|own| *own < 99).count() >= count
        }))
    };
    let (inputs, hints) = ([b"3\n3 1 2\n".to_vec()], Hints::default());
    let evidence =
        Evidence { depth: Depth::Small, ..asking(&inputs, (&check, &|_| Ok(Vec::new())), &hints) };
    let spec = infer(&evidence).unwrap().spec.unwrap();
    assert!(parse(&spec).validate(b"5\n1 2 3 2 1\n").is_ok(), "{spec}");
}

fn by_script(script: &Script, check: Check<'_>, inputs: &[Vec<u8>], hints: &Hints) -> Inferred {
    let evidence =
        Evidence { tracer: Some(script), ..asking(inputs, (check, &|_| Ok(Vec::new())), hints) };
    infer(&evidence).unwrap()
}

#[test]
fn a_script_gives_its_names_and_bounds_with_no_sample() {
    let text = "INT(2, 1000, n) SPACE INT(1, n, k) NEWLINE REGEX(\"[a-c]+\", word) NEWLINE ASSERT(STRLEN(word) == n)
        REPI(i, k) INT(1, n, from) SPACE INT(from, n, to) SPACE FLOATP(0, 1, 2, 2, share) NEWLINE END";
    let script = Script::parse(Path::new("input.ctd"), text.into()).unwrap();
    let check =
        |input: &[u8]| Ok(script.rejection(input, std::time::Duration::from_secs(9))?.is_none());
    let inferred = by_script(&script, &check, &[], &Hints::default());
    assert_eq!(
        inferred.spec.unwrap(),
        "n: int 2..1000, k: int 1..n\nword: string n of \"abc\"\nrepeat k {\n  from: int 1..n, to: int from..n, share: decimal 0..1 places 2\n}\n"
    );
    assert!(inferred.guesses.is_empty());
}

#[test]
fn with_samples_alone_draws_stay_close_to_them_and_every_bound_is_a_guess() {
    let inputs = [b"4\n1 2 5\n2 3 -7\n4 2 9\n".to_vec()];
    let hints = Hints::default();
    let evidence = Evidence {
        inputs: &inputs,
        validator: None,
        tracer: None,
        hints: &hints,
        runs: 0,
        bytes_per_run: 1,
        depth: Depth::Room(10),
    };
    let inferred = infer(&evidence).unwrap();
    let truth = parse("n: int 1..10; e: tree(n), w: int -7..9");
    assert!(draws(&parse(&inferred.spec.unwrap())).all(|input| truth.validate(&input).is_ok()));
    assert_eq!(
        Vec::from_iter(inferred.guesses.iter().map(|own| own.field.as_str())),
        ["n", "x", "edges"]
    );
}

proptest::proptest! {
    #![proptest_config(crate::seeded_cases(150))]

    #[test]
    fn any_samples_give_a_spec_that_parses_or_none(samples in proptest::collection::vec("([0-3 ]{1,6}\n|[-0-9a.\"' é]{0,9}\n){0,6}", 1..3)) {
        let (inputs, hints) = (Vec::from_iter(samples.into_iter().map(String::into_bytes)), Hints::default());
        let evidence = Evidence { inputs: &inputs, validator: None, tracer: None, hints: &hints, runs: 0, bytes_per_run: 1, depth: Depth::Room(10) };
        if let Some(text) = infer(&evidence).unwrap().spec {
            proptest::prop_assert!(Spec::parse(Path::new("a"), &text).is_ok(), "{}", text);
        }
    }
}

#[test]
fn a_limit_that_only_makes_an_unknown_rule_likely_is_not_guessed() {
    let text = "INT(3, 301, n) SPACE INT(1, 44850, m) NEWLINE REP(m) INT(1, n) SPACE INT(1, n) NEWLINE END";
    let (script, mut hints) =
        (Script::parse(Path::new("input.ctd"), text.into()).unwrap(), Hints::default());
    hints.add(text);
    // No rule of a spec allows loops and forbids an edge both ways.
    let check = |input: &[u8]| {
        let mut seen = std::collections::HashSet::new();
        let mut edges = str::from_utf8(input).unwrap().lines().skip(1);
        let is_new =
            |edge| seen.insert(std::collections::BTreeSet::from_iter(str::split(edge, ' ')));
        Ok(script.rejection(input, std::time::Duration::from_secs(9))?.is_none()
            && edges.all(is_new))
    };
    let sample = b"3 3\n1 2\n2 2\n3 1\n".to_vec();
    let inferred = by_script(&script, &check, &[sample], &hints);
    let (spec, narrower) = (inferred.spec.unwrap(), inferred.narrower.unwrap());
    assert!(spec.contains("1..44850") && !spec.contains("require"), "{spec}");
    let largest = generate(&parse(&narrower), "size=max", 1).unwrap();
    assert!(largest.len() > 100_000 && check(&largest).unwrap(), "{narrower}");
}

#[test]
fn a_rule_that_no_spec_states_does_not_make_others_seem_needed() {
    let text =
        "INT(3, 1000, n) NEWLINE REP(n) REP(4, SPACE) INT(-1000000, 1000000) END NEWLINE END";
    let (script, mut hints) =
        (Script::parse(Path::new("input.ctd"), text.into()).unwrap(), Hints::default());
    hints.add(text);
    // The segments make a closed figure.
    let check = |input: &[u8]| {
        let numbers = Vec::from_iter(str::from_utf8(input).unwrap().split_whitespace().skip(1));
        let is_shared = |end| numbers.chunks(2).filter(|own| *own == end).count() > 1;
        Ok(script.rejection(input, std::time::Duration::from_secs(9))?.is_none()
            && numbers.chunks(2).all(is_shared)
            && numbers.chunks(4).all(|own| own[..2] != own[2..]))
    };
    let sample = b"6\n-1 0 1 0\n1 0 2 1\n2 1 1 2\n1 2 0 3\n0 3 -2 1\n-2 1 -1 0\n".to_vec();
    let (inputs, no_reasons) = ([sample], |_: &[u8]| Ok(Vec::new()));
    let evidence = asking(&inputs, (&check, &no_reasons), &hints);
    let evidence = Evidence { tracer: Some(&script), depth: Depth::Small, ..evidence };
    let spec = infer(&evidence).unwrap().spec.unwrap();
    for triangle in ["3,70 90 80 5,80 5 3 40,3 40 70 90,", "3,-7 -9 -8 -5,-8 -5 -3 -4,-3 -4 -7 -9,"]
    {
        assert!(parse(&spec).validate(triangle.replace(',', "\n").as_bytes()).is_ok(), "{spec}");
    }
}
