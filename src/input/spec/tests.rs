use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::util::Hasher;

/// Between them, they use all of the language of format 1.
const SPECS: [&str; 28] = [
    include_str!("../../../tests/fixtures/shapes/cases.spec"),
    include_str!("../../../tests/fixtures/shapes/ranges.spec"),
    include_str!("../../../tests/fixtures/shapes/tree.spec"),
    include_str!("../../../tests/fixtures/shapes/graph.spec"),
    include_str!("../../../tests/fixtures/shapes/strings.spec"),
    include_str!("../../../tests/fixtures/shapes/matrix.spec"),
    include_str!("../../../tests/fixtures/shapes/queries.spec"),
    include_str!("../../../tests/fixtures/shapes/rooted.spec"),
    "r: int 1..20, c: int 1..20; require r * c <= 20; g: grid(r, c) of '.#GD'; require count(g, 'G') == 1 && count(g, 'D') == 1",
    "t: int 1..1e4; repeat t { n: int 2..2e5, q: int 1..2e5; a: int[n] -1e9..1e9; e: tree(n); repeat q { l: int 1..n, r: int l..n } }; require sum(n) <= 2e5; require sum(q) <= 2e5",
    "n: int 0..1000; a: int[n] 1..50 distinct sorted; b: int[2 * n] -5..5 descending",
    "n: int 1..100; repeat n distinct { x: int 1..5, y: int 1..5 }",
    "n: int 1..100; a: decimal[n] -1.5..2.25 places 0..4; x: decimal 0..1 places 2",
    "n: int 1..1e4, m: int 0..1e5; e: graph(n, m) simple directed acyclic from 0, w: int -9..9, kind: word 'road' 'rail'",
    "n: int 1..1e18, m: int 0..100; e: graph(n, m); f: graph(n, min(m, n - 1)) acyclic",
    "n: int 2..1e5; require n % 2 == 0; s: string n of '()'; require count(s, '(') == n / 2",
    "n: int 1..100, total: int 1..1e6; a: int[n] 1..1e4; require sum(a) == total",
    "n: int 1..50; words: string[n] 1..3 of 'ab' distinct; line: string 0..20 of 'a-z '",
    "t: int 1..100; repeat t { n: int 1..1000, m: int 1..1000; a: int[n][m] 0..1 }; require sum(n * m) <= 1e4",
    "let BIG = 2^64 - 1; a: int 0..BIG, b: int 0..BIG; require 1 <= a < b; require abs(a - b) > 1 or a == 1",
    "n: int 2..1e5, q: int 1..100; repeat q { u: int 1..n, v: int 1..n; require u != v }; '0', '0'",
    "k: int 1..1000; repeat k { s: string 1..1e5 of 'a-c' }; require sum(len(s)) <= 1e5; require max(len(s)) >= 2",
    "n: int 1..1e3; a: int[n] 0..9; require count(a, 0) == 1; require max(a) - min(a) <= 5",
    "n: int 1..200; repeat n { k: int 0..n, items: int[k] 1..n distinct }; require sum(k) <= 1000",
    "t: int 1..1e4; repeat t { n: int 2..2e5, m: int 1..2e5; e: graph(n, m) simple connected }; require sum(n) <= 2e5 && sum(m) <= 2e5",
    "n: int 1..2e5; s: string n of '()'; require count(s, '(') == count(s, ')')",
    "n: int 1..1e5; words: string[n] 1..1e5 of 'a-z' distinct; require len(words) <= 2e5",
    "t: int 1..1e4; repeat t { n: int 1..1e6, m: int 1..1e6; g: grid(n, m) of '.#' }; require sum(n * m) <= 1e6",
];

pub fn spec(text: &str) -> Result<Spec> {
    parse::parse(Path::new("input.spec"), text.into())
}

pub fn generate(spec: &Spec, arguments: &str, seed: u64) -> Result<Vec<u8>> {
    let arguments: Vec<String> = arguments.split_whitespace().map(String::from).collect();
    spec.generate(&SpecOptions::parse(spec, &arguments)?, seed)
}

pub fn text_of(spec_text: &str, arguments: &str) -> String {
    String::from_utf8(generate(&spec(spec_text).unwrap(), arguments, 1).unwrap()).unwrap()
}

#[test]
fn an_invalid_input_is_told_where_what_was_expected_and_what_was_found() {
    let list = "n: int 1..9; a: int[n] 1..10";
    let graph = "n: int 1..9, m: int 0..9; e: graph(n, m) ";
    for (text, input, fault) in [
        (list, "2\n5 11\n", "line 2, column 3: a[2]: expected an integer from 1 to 10, found `11`"),
        (
            list,
            "2\n5\n",
            "line 2, column 2: a[2]: expected an integer from 1 to 10, found the end of the line",
        ),
        (
            list,
            "1\n5 6\n",
            "line 2, column 2: after a: expected the end of the line, found more: `6`",
        ),
        (list, "1\n5 \n", "found a space at the end of the line"),
        (list, "2\n5  6\n", "found an extra space"),
        (
            list,
            "1\r\n5\r\n",
            "line 1, column 2: after n: expected the end of the line, found a carriage return (a CRLF line end)",
        ),
        (list, "\u{feff}1\n5\n", "found a byte-order mark (BOM)"),
        (list, "1\n5", "expected the end of the line, found the end of the input"),
        (
            list,
            "1\n5\n\n",
            "line 3, column 1: after a: expected the end of the input, found an empty line",
        ),
        (list, "01\n5\n", "found `01`, which has a leading zero"),
        (list, "+1\n5\n", "found `+1`"),
        (list, "18446744073709551617\n5\n", "found `18446744073709551617`"),
        ("x: int -1..1", "-0\n", "found `-0`"),
        (
            "x: decimal 0..1 places 1..2",
            "0.125\n",
            "expected a decimal from 0.00 to 1.00 with 1 to 2 places, found `0.125`",
        ),
        ("x: decimal 0..1 places 0..2", "1.01\n", "found `1.01`"),
        ("x: decimal 0..1 places 0..2", "1.\n", "found `1.`"),
        ("w: word 'yes' 'no'", "Yes\n", "w: expected one of `yes`, `no`, found `Yes`"),
        (
            "g: grid(2, 2) of '.#'",
            "..\n.x\n",
            "line 2, column 2: g[2]: expected 2 of the characters \".#\", found `x`",
        ),
        ("g: grid(2, 2) of '.#'", "..\n...\n", "found 3: `...`"),
        (
            "a: int[3] 1..9 distinct",
            "4 5 4\n",
            "column 5: a[3]: expected a value that differs from element 1",
        ),
        ("a: int[3] 1..9 sorted", "4 5 4\n", "a[3]: expected no less than the element before it"),
        ("a: string[2] 1 of 'ab' distinct", "a a\n", "a[2]: expected a value that differs"),
        (
            "a: int[2][2] 1..9 symmetric",
            "1 2\n3 4\n",
            "line 2, column 1: a[2][1]: expected the same as a[1][2], found `3`",
        ),
        ("p: permutation(2) from 0", "1 2\n", "p[2]: expected an integer from 0 to 1"),
        ("p: parents(3)", "1 3\n", "p[2]: expected an integer from 1 to 2"),
        (
            "e: tree(4)",
            "1 2\n2 3\n3 1\n",
            "line 3, column 1: e[3]: expected an edge that closes no cycle",
        ),
        (
            &format!("{graph}simple"),
            "2 2\n1 2\n2 1\n",
            "e[2]: expected a new edge, found edge 1 again",
        ),
        (&format!("{graph}simple"), "2 1\n2 2\n", "found a loop"),
        (
            &format!("{graph}connected"),
            "3 1\n1 2\n",
            "expected a connected graph, found 2 separate parts",
        ),
        (&format!("{graph}directed acyclic"), "2 2\n1 2\n2 1\n", "found a cycle"),
        (graph, "2 1\n1 3\n", "e[1]: expected a vertex from 1 to 2, found `3`"),
        (
            "choose { 'add', x: int 1..2; 'pop' }",
            "push 1\n",
            "the tag: expected one of `add`, `pop`, found `push`",
        ),
        (
            "repeat 2 distinct { x: int 1..2 }",
            "1\n1\n",
            "line 2, column 1: repeat 2 distinct: expected a new item, found item 1 again",
        ),
        (
            "r: int 1..9, c: int 1..9; require r * c <= 20",
            "5 5\n",
            "line 1, column 3: r, c: expected `r * c <= 20`, found r = 5, c = 5",
        ),
        (
            "repeat 2 { n: int 1..9 }; require sum(n) <= 9",
            "5\n5\n",
            "line 2, column 1: sum(n): expected `sum(n) <= 9`, found sum(n) = 10",
        ),
    ] {
        let said = spec(text).unwrap().validate(input.as_bytes()).unwrap_err().to_string();
        assert!(said.contains(fault), "{text} on {input:?}: {said}");
    }
}

#[test]
fn totals_start_afresh_in_each_case_and_arithmetic_is_as_documented() {
    for (text, input) in [
        (
            "repeat 2 { repeat 2 { x: int 1..9 }; require sum(x) == 5 }; require sum(x) == 10",
            "1\n4\n2\n3\n",
        ),
        ("n: int 0..1; a: int[n] 1..9; require min(a) >= 5", "0\n\n"),
        ("x: int -9..9; require x / 2 == -4 && x % 2 == 1 && -x^2 == -49 && !(x > 0)", "-7\n"),
        ("n: int 1..9, m: int 0..9; e: graph(n, m) simple directed", "2 2\n1 2\n2 1\n"),
    ] {
        spec(text).unwrap().validate(input.as_bytes()).unwrap();
    }
}

#[test]
fn a_claim_of_a_huge_size_allocates_nothing() {
    let huge = "1000000000000000000";
    for text in [
        "a: int[n] 1..9 distinct",
        "p: permutation(n)",
        "g: grid(n, n) of 'a1'",
        "e: tree(n)",
        "repeat n { x: int 1..9 }",
        "e: graph(n, 1) connected",
    ] {
        let spec = spec(&format!("n: int 1..1e18; {text}")).unwrap();
        for rest in ["", "1\n", "1 2\n"] {
            assert!(spec.validate(format!("{huge}\n{rest}").as_bytes()).is_err(), "{text}");
        }
    }
    let hollow = spec("n: int 1..1e18; repeat n { repeat 0 { x: int 1..9 } }").unwrap();
    assert!(hollow.layout(format!("{huge}\n").as_bytes()).is_some());
}

#[test]
fn a_mistake_is_shown_at_its_place_with_a_suggestion() {
    for (text, at, message) in [
        ("n: itn 1..5", "itn", "did you mean `int`?"),
        ("x: float 1..5", "float", "did you mean `decimal`?"),
        ("rows: int 1..5\na: int[row] 1..5", "row", "did you mean `rows`?"),
        ("n: int 1..5\nrepat n { x: int 1..5 }", "n", "did you mean `repeat`?"),
        ("n: int 5..1", "n: int 5..1", "put the smaller bound first"),
        ("n: int 1-5", "", "expected `..`"),
        ("n: int 1..5 m: int 1..5", "m", "expected `,` or the end of the line"),
        ("n: int 1..5, n: int 1..5", "n", "already declared"),
        ("a: int[3] 1..5 distnct", "distnct", "did you mean `distinct`?"),
        ("n: int 1..5\nrequire n = 2", "n", "compare with `==`"),
        ("a: int[3] 1..5\nrequire a < 2", "a", "use sum(a)"),
        ("repeat 2 { n: int 1..5 }\nrequire n < 2", "n", "use sum(n)"),
        ("repeat 2 { n: int 1..5; require sum(n) < 9 }", "sum(n)", "after its `}`"),
        ("repeat 2 { n: int 1..5", "", "expected `}`"),
        ("n: int 1..5 }", "}", "closes nothing"),
        ("s: string 5 of 'z-a'", "'z-a'", "not a range"),
        ("s: string 5 of “a”", "“", "straight quotes"),
        ("s: string 5 of 'a'\nrequire count(s, 'b') == 1", "'b'", "cannot have `b`"),
        ("n: int 1..1e40", "1e40", "past 1e30"),
        ("n: int 0.5..3", "0.5", "not a whole number"),
        ("n: int 1..9\ngroup a { m: 1..5 }", "m", "unknown name `m`"),
        ("n: int 1..9\ngroup a { n: 20..30 }", "n: 20..30", "can only narrow"),
        ("# nothing\n", "", "describes no input"),
        (&"repeat 1 { ".repeat(17), "repeat 1", "the limit is 16"),
        (&format!("n: int 1..{}", "(".repeat(2000)), "(", "the limit is 100"),
        (&"'a'\n".repeat(3000), "'a'", "the limit is 5000"),
    ] {
        let error = spec(text).unwrap_err();
        let place = error.place.as_ref().unwrap();
        assert!(
            error.to_string().contains(message) && &place.text[place.span.clone()] == at,
            "{text}: {error} at {:?}",
            place.span
        );
    }
}

#[test]
fn a_spec_that_nothing_satisfies_names_the_rule() {
    for (text, rule) in [
        ("n: int 1..9; require n > 9", "`n > 9`"),
        ("a: int[5] 1..3 distinct", "enough different values"),
        ("n: int 1..1e9; require n % 2 == 0; require n % 4 == 1", "`n % "),
        ("a: int 1..1e18, b: int 1..1e18; require a < b; require b < a", " < "),
        ("n: int 5..9, m: int 0..3; e: graph(n, m) connected", "edges enough"),
        ("n: int 1..1e5; a: int[n] 2..2; require sum(a) % 2 == 1", "`sum(a) % 2 == 1`"),
        ("repeat 1000 { repeat 1000 { x: int 1..9; require x * x == 2 } }", "`x * x == 2`"),
        ("a: string[1e5] 1..1e6 of 'a' distinct", "from 0 to 20000000"),
        ("n: int 1e17..1e18; a: int[n] 1..9", "at most 20000000"),
    ] {
        let error = spec(text).and_then(|spec| generate(&spec, "", 1)).unwrap_err().to_string();
        assert!(error.contains(rule), "{text}: {error}");
    }
}

#[test]
fn a_recipe_can_ask_for_bounds_ranges_and_shapes() {
    assert!(text_of(SPECS[0], "n=max").starts_with("1\n200000\n"));
    assert!(text_of(SPECS[8], "c=max").starts_with("1 20\n"));
    assert!(text_of(SPECS[3], "m=max").lines().next().unwrap().ends_with(" 100000"));
    assert_eq!(text_of("n: int 1..9; a: int[n] 1..9", "n=3 a=7..7"), "3\n7 7 7\n");
    assert_eq!(
        text_of("n: int 1..9; p: parents(n); q: permutation(n)", "n=4 p=path q=reversed"),
        "4\n1 2 3\n4 3 2 1\n"
    );
    assert_eq!(text_of("n: int 1..1e9; require n % 7 == 0", "n=max"), "999999994\n");
    assert_eq!(text_of("n: int 24..30", "n=prime"), "29\n");
    let error = generate(&spec(SPECS[1]).unwrap(), "a=sortd", 1).unwrap_err().to_string();
    assert!(error.contains("did you mean `sorted`?"), "{error}");
}

#[test]
fn large_inputs_use_what_the_rules_allow() {
    let tokens = |text: &str, arguments: &str| -> Vec<String> {
        text_of(text, arguments).split_whitespace().map(String::from).collect()
    };
    assert_eq!(tokens(SPECS[24], "size=max")[0], "10000");
    assert_eq!([&tokens(SPECS[25], "n=min")[0], &tokens(SPECS[25], "n=max")[0]], ["2", "200000"]);
    // All 18,278 words of up to three letters take 54,106 of them, and the rest have four each.
    assert_eq!(tokens(SPECS[26], "n=max")[0], (18_278 + (200_000 - 54_106) / 4).to_string());
    assert_eq!(tokens(SPECS[27], "g=periodic size=max")[..3], ["1", "1000", "1000"]);
    let mut parts =
        tokens("n: int 1..1e5, s: int 1..1e9; a: int[n] 1..1e9; require sum(a) == s", "n=1000");
    parts.sort();
    parts.dedup();
    assert!(parts.len() > 900);
    assert!(
        generate(&spec(SPECS[25]).unwrap(), "n=0", 1)
            .unwrap_err()
            .message
            .contains("`n=0` is outside")
    );
}

#[test]
fn a_group_tightens_both_validation_and_generation() {
    let text = format!("{}group points {{ n: 1..3, a: 5; require l == r }}", SPECS[1]);
    let whole = Arc::new(spec(&text).unwrap());
    let group = whole.in_group(Some("points")).unwrap();
    for input in ["4 1\n5 5 5 5\n1 1\n", "1 1\n6\n1 1\n", "2 1\n5 5\n1 2\n"] {
        assert!(
            whole.validate(input.as_bytes()).is_ok() && group.validate(input.as_bytes()).is_err(),
            "{input}"
        );
    }
    assert!(generate(group, "n=max", 1).unwrap().starts_with(b"3 "));
}

#[test]
fn the_catalogue_reaches_every_bound() {
    for text in SPECS.map(|text| {
        text.replace("2e5", "2000")
            .replace("1e5", "1000")
            .replace("10000", "100")
            .replace("1..1e4;", "1..100;")
    }) {
        let spec = spec(&text).unwrap();
        let mut reach = Reach::new(&spec);
        assert!(!spec.unreached(&reach).is_empty());
        for (name, arguments) in spec.edge_cases() {
            let input = generate(&spec, &arguments, 1)
                .unwrap_or_else(|error| panic!("{text}, {name}: {error}"));
            reach.merge(&spec.validate(&input).unwrap());
        }
        let gaps: Vec<String> = spec.unreached(&reach).iter().map(Error::to_string).collect();
        assert!(gaps.is_empty(), "{text}: {gaps:?}");
    }
}

#[test]
fn an_unreached_bound_is_one_that_can_be_reached() {
    let spec = spec("r: int 1..100, c: int 2..100; require r * c <= 20").unwrap();
    let gaps: Vec<String> = spec
        .unreached(&spec.validate(b"1 2\n").unwrap())
        .into_iter()
        .map(|gap| gap.message)
        .collect();
    let limit = "no test has the limited side of `r * c <= 20` = 20; the nearest is 2";
    assert_eq!(
        gaps,
        ["no test has r = 10; the nearest is 1", "no test has c = 20; the nearest is 2", limit]
    );
}

/// Each line of `golden.txt` is a hash of what one of `SPECS` generates.
#[test]
fn released_seeds_give_the_same_bytes() {
    let line = |text: &str| {
        let spec = spec(text).unwrap();
        let levels =
            (0..50).map(|seed| generate(&spec, "", seed_at_level(seed, seed as usize % 10)));
        let styled = ["size=50", "size=9 style=max", "size=1 style=min"]
            .map(|arguments| generate(&spec, arguments, 1));
        let inputs: Vec<Vec<u8>> = levels.chain(styled).map(Result::unwrap).collect();
        format!(
            "{} {}\n",
            Hasher::new("golden")
                .list(&inputs)
                .part(format!("{:?}", spec.edge_cases()))
                .finish()
                .short(),
            spec.fingerprint
        )
    };
    let now: String = SPECS.into_iter().map(line).collect();
    assert!(now == include_str!("golden.txt"), "the specs now give:\n{now}");
}

type Edit = (prop::sample::Index, prop::sample::Index, u8);

/// Replaces, inserts or deletes at a few places, with pieces that the text is made of.
fn damage(text: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut pieces: Vec<Vec<u8>> = text
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
        .map(Vec::from)
        .collect();
    for (at, other, how) in edits.iter().filter(|_| !text.is_empty()) {
        let (at, other) = (at.index(pieces.len()), pieces[other.index(pieces.len())].clone());
        pieces[at] = match how % 8 {
            0 => Vec::new(),
            1 => vec![*how],
            2 => [other, pieces[at].clone()].concat(),
            3 => ["0", "-1", "999999999999999999", "1e30"][usize::from(how / 64)].into(),
            _ => other,
        };
    }
    pieces.concat()
}

proptest! {
    #![proptest_config(crate::seeded_cases(1500))]

    #[test]
    fn what_a_spec_generates_it_accepts_and_prints_back(which in 0..SPECS.len(), level in 0..11_usize, seed: u64) {
        let spec = spec(SPECS[which]).unwrap();
        let input = generate(&spec, "", seed_at_level(seed, level)).map_err(|error| TestCaseError::fail(error.to_string()))?;
        prop_assert!(spec.validate(&input).is_ok());
        prop_assert_eq!(spec.layout(&input).unwrap().document.print(&[]), input);
    }

    #[test]
    fn the_parser_takes_any_bytes(bytes: Vec<u8>) {
        if let Err(error) = spec(&String::from_utf8_lossy(&bytes)) {
            let place = error.place.unwrap();
            prop_assert!(place.text.get(place.span).is_some());
        }
    }

    #[test]
    fn a_damaged_spec_is_refused_or_works(which in 0..SPECS.len(), edits in prop::collection::vec(any::<Edit>(), 1..3), seed: u32) {
        match spec(&String::from_utf8_lossy(&damage(SPECS[which].as_bytes(), &edits))) {
            Err(error) => prop_assert!(error.place.is_some_and(|place| place.text.get(place.span).is_some())),
            Ok(spec) => if let Ok(input) = generate(&spec, "size=1..4 style=mixed", seed.into()) {
                prop_assert_eq!(spec.layout(&input).unwrap().document.print(&[]), input);
            },
        }
    }

    #[test]
    fn the_validator_takes_any_bytes(which in 0..SPECS.len(), edits in prop::collection::vec(any::<Edit>(), 1..4), noise: Vec<u8>, seed in 0..999_u64) {
        let spec = spec(SPECS[which]).unwrap();
        for input in [damage(&generate(&spec, "size=1..4", seed).unwrap(), &edits), noise] {
            match spec.validate(&input) {
                Ok(_) => prop_assert_eq!(spec.layout(&input).unwrap().document.print(&[]), input),
                Err(fault) => prop_assert!(fault.line <= input.len() + 1 && !fault.expected.is_empty()),
            }
        }
    }
}

#[test]
fn a_rule_that_tightens_a_later_field_leaves_the_size_alone() {
    for (rule, arguments) in
        [("k == 1", "n=max"), ("k <= 3", "size=max"), ("k >= n - 1", "n=100000")]
    {
        let spec = format!("n: int 1..1e5, k: int 1..n\na: int[n] 1..9\nrequire {rule}");
        assert!(text_of(&spec, arguments).starts_with("100000 "), "{rule}");
    }
}
