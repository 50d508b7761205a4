//! Tests in several groups, products and rounding.

use serde_json::json;

use crate::support::{Workspace, needs};

/// Its checker gives a test the share that the input is, in tenths.
fn with_shares(groups: &str, tests: &str) -> Workspace {
    let work = Workspace::new();
    work.doubling_package(&format!(
        "checker = 'cms:check.py'\nvalidator = 'input.spec'\n{groups}\n{tests}"
    ));
    work.write("p/check.py", "import sys\nprint(int(open(sys.argv[1]).read()) / 10)\n");
    work.write("p/input.spec", "n: int 1..10\ngroup low { n: 1..5 }\n");
    work
}

#[test]
fn a_test_counts_in_each_of_its_groups_and_is_listed_once() {
    needs!("gcc", "python3");
    let work = with_shares(
        "groups = [{ name = 'low', points = 10 }, { name = 'sum', points = 30, scoring = 'sum', includes = ['low'] },
            { name = 'product', points = 60, scoring = 'product' }]",
        "tests = [{ name = 'a', input = '5', group = ['low', 'product'] }, { name = 'b', input = '9', group = ['sum', 'product'] }]",
    );
    let judged = || work.run("judge p/double.c -p p --json").json()["submissions"][0].clone();
    let scores = Vec::from_iter(
        judged()["groups"].as_array().unwrap().iter().map(|own| own["score"].clone()),
    );
    assert_eq!(scores, [json!(5.0), json!(21.0), json!(27.0)]);
    assert_eq!(
        (judged()["score"].as_f64(), judged()["tests"].as_array().unwrap().len()),
        (Some(53.0), 2)
    );
    work.run("verify p").says("low     sum  product   total").says("5      21       27      53");
    work.edit("p/problem.toml", "['sum', 'product']", "['product', 'low']")
        .run("build p")
        .exits(2)
        .says("test `b`");
}

#[test]
fn the_total_is_rounded_once_and_a_half_to_even() {
    needs!("gcc", "python3");
    for (points, precision, total) in [(5, 0, 5.0), (2, 0, 4.0), (4, 0, 4.0), (4, 1, 4.5)] {
        let work = with_shares(
            &format!(
                "score_precision = {precision}\ngroups = [{{ name = 'a', points = 5 }}, {{ name = 'b', points = {points} }}]"
            ),
            "tests = [{ name = 'a', input = '5', group = ['a', 'b'] }]",
        );
        assert_eq!(
            work.run("judge p/double.c -p p --json").json()["submissions"][0]["score"],
            total
        );
    }
}

#[test]
fn a_test_that_fits_an_earlier_group_is_named_or_taken() {
    needs!("gcc", "python3");
    let work = with_shares(
        "groups = [{ name = 'low', points = 10 }, { name = 'all', points = 90 }]",
        "tests = [{ name = 'a', input = '5', group = 'low' }, { name = 'b', input = '2', group = 'all' }, { name = 'c', input = '9', group = 'all' }]",
    );
    work.run("verify p").says("these tests fit group `low`, and are not in it: b\n");
    work.edit("p/problem.toml", "points = 10", "points = 10, all_that_fit = true")
        .run("verify p")
        .never_says("fit group");
    assert_eq!(
        work.run("judge p/double.c -p p --json").json()["submissions"][0]["groups"][0]["score"],
        2.0
    );
    work.edit("p/problem.toml", "points = 90", "points = 90, all_that_fit = true")
        .run("verify p")
        .exits(2)
        .says("no bounds for group `all`");
}
