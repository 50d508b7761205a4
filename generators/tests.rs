use super::*;
use crate::util::Key;

pub fn generate(recipe: &str, seed: u64) -> Result<String> {
    let words: Vec<String> = recipe.split(' ').map(String::from).collect();
    let family = families().find(|family| family.name == words[0]).unwrap();
    let bytes = family.generate(&Values::parse(family.params, &words[1..])?, seed)?;
    Ok(String::from_utf8(bytes).unwrap())
}

/// Each line of `golden.txt` is a recipe and a hash of its output for seeds 0 to 19.
#[test]
fn released_seeds_give_the_same_bytes() {
    let golden = include_str!("golden.txt");
    let line = |line: &str| {
        let (_, recipe) = line.split_once(' ').unwrap();
        let outputs: Vec<String> = (0..20).map(|seed| generate(recipe, seed).unwrap()).collect();
        format!("{} {recipe}\n", Key::new("golden").list(&outputs).finish().short())
    };
    let now: String = golden.lines().map(line).collect();
    assert!(now == golden, "the families now give:\n{now}");
    for family in families() {
        assert!(golden.contains(&format!(" {}\n", family.name)), "{} is not pinned", family.name);
    }
}

#[test]
fn a_mistake_in_a_parameter_is_explained() {
    for (recipe, explanation) in [
        ("rink.open row=3", "did you mean `rows=`?"),
        ("rink.open rows=5..3", "the range is empty"),
        ("rink.open rows=0", "must lie in 1..4000000"),
        ("rink.open rows=9e99", "expected a whole number"),
        ("rink.open rows=2 rows=3", "given twice"),
        ("rink.open ends=corner", "did you mean `corners`?"),
    ] {
        let error = generate(recipe, 1).unwrap_err().to_string();
        assert!(error.contains(explanation), "{error}");
    }
}

#[test]
fn each_general_family_meets_a_spec_of_what_it_promises() {
    let (list, graph) = (
        "n: int 1..10; a: int[n] 1..1e9",
        "n: int 2..10, m: int 0..45; e: graph(n, m) simple connected",
    );
    for (recipe, spec) in [
        ("array.sorted", &format!("{list} sorted")[..]),
        ("array.reversed", &format!("{list} descending")),
        ("array.equal", &format!("{list}; require min(a) == max(a)")),
        (
            "array.extremes values=1..9",
            &format!("{list}; require count(a, 1) + count(a, 2) + count(a, 8) + count(a, 9) == n"),
        ),
        ("string.periodic alphabet=a-c0", "n: int 1..10; s: string n of 'abc0'"),
        ("tree.uniform weights=1..3 from=0", "n: int 2..10; e: tree(n) from 0, w: int 1..3"),
        ("tree.caterpillar", "n: int 2..10; e: tree(n)"),
        ("graph.sparse", &format!("{graph}; require m <= 2 * n")),
        ("graph.dense", &format!("{graph}; require 3 * m >= n * (n - 1)")),
        ("graph.dag", &format!("{graph} directed acyclic")),
        ("number.prime values=24..30", "'29'"),
        ("number.highly-composite values=700..900", "x: word '720' '840'"),
        ("number.near-power values=100..200", "x: int 127..129"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.spec"), spec).unwrap();
        let spec = crate::input::spec::Spec::load(&folder.path().join("a.spec")).unwrap();
        for seed in 0..50 {
            spec.validate(generate(recipe, seed).unwrap().as_bytes())
                .unwrap_or_else(|fault| panic!("{recipe}: {fault}"));
        }
    }
}

#[test]
fn strings_have_their_shapes() {
    let palindrome = generate("string.palindrome n=9 header=no", 1).unwrap();
    assert!(palindrome.trim().chars().eq(palindrome.trim().chars().rev()));
    assert!(
        ["abbabaab\n", "baababba\n"]
            .contains(&&*generate("string.thue-morse n=8 alphabet=ab header=no", 1).unwrap())
    );
    let periodic = generate("string.periodic n=99 header=no", 1).unwrap();
    assert!((1..=8).any(|period| periodic.starts_with(periodic[period..].trim())));
}
