use crate::generators::tests::generate;
use crate::input::spec::Spec;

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
        let spec = Spec::load(&folder.path().join("a.spec")).unwrap();
        for seed in 0..50 {
            spec.validate(generate(recipe, seed).unwrap().as_bytes())
                .unwrap_or_else(|fault| panic!("{recipe}: {fault}"));
        }
    }
}
