use super::*;
use crate::util::{Hasher, Result};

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
        format!("{} {recipe}\n", Hasher::new("golden").list(&outputs).finish().short())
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
