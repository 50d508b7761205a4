use proptest::prelude::*;

use super::*;

fn check(name: &str, answer: &str, output: &str) -> Result<(), Mismatch> {
    Builtin::parse(name).unwrap().unwrap().check(answer.as_bytes(), output.as_bytes())
}

fn accepts(name: &str, answer: &str, output: &str) -> bool {
    check(name, answer, output).is_ok()
}

#[test]
fn tokens_ignores_all_six_kinds_of_space_and_nothing_else() {
    for output in ["1 2\r\n3\r\n", "1 2  \n3 \n", "1 2\n3", "\n1\x0b2\x0c3\t"] {
        assert!(accepts("tokens", "1 2\n3\n", output), "{output:?}");
    }
    for output in ["", "1 2", "1 2 3 4", "12 3", "1 2 03", "1\u{a0}2 3", "1 2 3\0"] {
        assert!(!accepts("tokens", "1 2\n3\n", output), "{output:?}");
    }
}

#[test]
fn a_mismatch_says_where_and_what() {
    let mismatch = check("tokens", "a b\nc\n", "a\nb\n\x1bd\n").unwrap_err();
    assert_eq!(mismatch.message, "line 3: expected `c`, found `\\x1bd`");
    assert_eq!(mismatch.offsets, Some((4, 4)));
    assert_eq!(
        check("tokens", "a b", "a").unwrap_err().message,
        "expected `b`, but the output has ended"
    );
}

#[test]
fn only_caseless_ignores_case_and_only_in_ascii() {
    assert!(accepts("caseless", "Yes", "YES\n"));
    assert!(!accepts("tokens", "Yes", "YES"));
    assert!(!accepts("caseless", "é", "É"));
}

#[test]
fn exact_rejects_any_change_of_spacing() {
    assert!(accepts("exact", "1\n", "1\n"));
    for output in ["\n1\n", "1", "1 \n", "1\r\n", "1\n\n"] {
        assert!(!accepts("exact", "1\n", output), "{output:?}");
    }
    let message = check("exact", "a\nb\n", "a\nb \n").unwrap_err().message;
    assert_eq!(message, "line 2, column 2: expected a line end, found a space");
}

#[test]
fn unordered_moves_whole_lines_and_counts_repeats() {
    assert!(accepts("unordered", "1 2\n3 4\n", "3  4 \r\n\n1\t2"));
    assert!(!accepts("unordered", "1 2\n3 4\n", "1 3\n2 4\n"));
    assert!(!accepts("unordered", "1 2\n", "2 1\n"));
    assert_eq!(
        check("unordered", "a\na\nb\n", "a\nb\nb\n").unwrap_err().message,
        "the output lacks a line `a`"
    );
    assert_eq!(
        check("unordered", "a\n", "a\na\n").unwrap_err().message,
        "the output has an extra line `a`"
    );
    assert!(accepts("unordered:tokens", "1 2 2\n", "2\n1 2"));
    assert!(!accepts("unordered:tokens", "1 2 2\n", "1 1 2"));
}

#[test]
fn a_number_exactly_on_the_bound_is_accepted() {
    assert!(accepts("float:rel=1e-6", "331997010.5", "331997342.4970105"));
    assert!(!accepts("float:rel=1e-6", "331997010.5", "331997342.49701050000000001"));
    assert!(accepts("float:abs=0.1", "-0.3", "-0.4"));
    assert!(!accepts("float:abs=0.1", "-0.3", "-0.40000000000000000001"));
}

#[test]
fn absolute_and_relative_bounds_are_separate() {
    assert!(!accepts("float:abs=1e-6", "1000000", "1000000.5"));
    assert!(!accepts("float:rel=1e-6", "0", "1e-400"));
    for both in ["float:1e-6", "float:abs=1e-6,rel=1e-6", "float"] {
        assert!(accepts(both, "1000000 0", "1000000.5 -1e-7"));
    }
}

#[test]
fn the_answer_decides_whether_a_token_is_a_number() {
    assert!(accepts("float", "0.5 5 1000 0 Case", ".5 5. +1e3 -0 Case"));
    for output in ["nan", "inf", "0x1", "1e", ".", "1,0", "1f", "--1"] {
        assert!(!accepts("float:abs=1e9", "1", output), "{output}");
    }
    assert!(!accepts("float", "inf", "1e999"));
}

#[test]
fn numbers_of_any_length_or_size_are_compared() {
    let zeros = "0".repeat(500);
    assert!(accepts("float", "0.1", &format!("0.1{zeros}1")));
    assert!(accepts("float", &format!("1{zeros}"), "1.0000001e500"));
    assert!(!accepts("float", &format!("1{zeros}"), &format!("2{zeros}")));
    assert!(!accepts("float", "1", "1e99999999999999999999999"));
    assert!(accepts("float:abs=1", "1", "1e-99999999999999999999999"));
    assert!(!accepts("float:abs=1", "1", "-1e-99999999999999999999999"));
    let flood = "0".repeat(100_000);
    assert!(accepts("float:abs=1", "1", &format!("2.{flood}")));
    assert!(!accepts("float:abs=1", "1", &format!("2.{flood}1")));
}

#[test]
fn a_bad_tolerance_is_an_error() {
    for name in ["float:", "float:-1", "float:nan", "float:1e6", "float:absolute=1"] {
        assert!(Builtin::parse(name).unwrap().is_err(), "{name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(500))]

    #[test]
    fn the_tolerance_agrees_with_integer_arithmetic(
        answer in -1_000_000_000_000_i128..1_000_000_000_000,
        side in prop_oneof![Just(-1_i128), Just(1)],
        nudge in -1_i128..=1,
        scale in -400..400,
    ) {
        let error = answer.abs() + nudge;
        let output = format!("{}e{}", answer * 1_000_000 + side * error, scale - 6);
        let accepted = accepts("float:rel=1e-6", &format!("{answer}e{scale}"), &output);
        prop_assert_eq!(accepted, error.abs() <= answer.abs());
    }

    #[test]
    fn any_bytes_get_a_verdict_with_offsets_inside_them(answer: Vec<u8>, output: Vec<u8>) {
        for name in NAMES {
            let result = Builtin::parse(name).unwrap().unwrap().check(&answer, &output);
            let (a, b) = result.err().and_then(|mismatch| mismatch.offsets).unwrap_or_default();
            prop_assert!(a <= answer.len() && b <= output.len());
        }
    }
}
