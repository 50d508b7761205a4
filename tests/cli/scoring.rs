//! Scored groups, partial scores, and the margins of the time limit.

use serde_json::json;

use crate::support::{BUGGY_C, DOUBLE_C, Workspace, fixture, needs};

/// `buggy.c` fails on the multiples of 7.
const PLAN: &str = "groups = [
  { name = 'easy', points = 10 },
  { name = 'each', points = 20, scoring = 'sum' },
  { name = 'whole', points = 30 },
  { name = 'after', points = 40, requires = ['whole'] },
]
tests = [
  { name = 's', input = '1', sample = true },
  { name = 'a', input = '2', group = 'easy' },
  { name = 'b1', input = '7', group = 'each' }, { name = 'b2', input = '3', group = 'each' }, { name = 'b3', input = '4', group = 'each' },
  { name = 'c1', input = '14', group = 'whole' }, { name = 'c2', input = '5', group = 'whole' },
  { name = 'd', input = '6', group = 'after' },
]
";

fn judge(work: &Workspace, options: &str) -> serde_json::Value {
    work.run(&format!("judge -p p --json {options}")).json()["submissions"][0].clone()
}

#[test]
fn groups_add_up_and_only_what_the_score_needs_is_run() {
    needs!("gcc");
    let work = Workspace::new();
    assert_eq!(judge(work.doubling_package(PLAN), "p/double.c")["score"], 100.0);
    for (options, count) in [("-j 1", 6), ("-j 8", 6), ("--all-tests", 8)] {
        let judged = judge(&work, &format!("p/buggy.c {options}"));
        let scores: Vec<_> = judged["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| group["score"].clone())
            .collect();
        assert_eq!(
            json!([judged["verdict"], judged["score"], scores]),
            json!(["WA", 23.333333, [10.0, 13.333333, 0.0, 0.0]])
        );
        assert_eq!(judged["tests"].as_array().unwrap().len(), count);
    }
    work.run("judge p/buggy.c -p p")
        .exits(1)
        .says("23.333333 of 100 points")
        .says("group after: 0 of 40 (a group that it requires failed)");
    let one = judge(&work, "p/buggy.c --test d");
    assert!(one["verdict"] == "AC" && one["score"].is_null());
    assert_eq!(judge(work.write("broken.c", "?"), "broken.c")["score"], 0.0);
}

#[test]
fn a_checker_gives_partial_scores_only_to_what_it_accepts() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("t/problem.toml", "checker = 'kattis:check.c'\ngroups = [{ name = 'g', points = 10 }]\ntests = [{ name = 'a', input = '7', answer = 0, group = 'g' }]");
    let writes = |file: &str, text: &str, code: u8| {
        format!(
            "#include <stdio.h>\nint main(void) {{ fputs(\"{text}\", fopen(\"{file}\", \"w\")); return {code}; }}"
        )
    };
    for (checker, verdict, score) in [
        (writes("score_multiplier.txt", "0.25", 42), "AC", json!(2.5)),
        (writes("score.txt", "7.5\\n", 42), "AC", json!(7.5)),
        (writes("score.txt", "7.5", 43), "WA", json!(0.0)),
        (writes("other.txt", "", 43), "WA", json!(0.0)),
        (writes("score.txt", "11", 42), "JE", json!(null)),
        (writes("score.txt", "nan", 42), "JE", json!(null)),
        (writes("score_multiplier.txt", "1.5", 42), "JE", json!(null)),
    ] {
        assert_eq!(
            work.write("t/check.c", checker).judge("a.c", BUGGY_C, "").is(verdict).submission["score"],
            score
        );
    }
    work.write("t/check.c", writes("score.txt", "7.5", 42));
    assert_eq!(
        work.judge("a.c", "int main(void) { return 1; }", "").is("RE").submission["score"],
        0.0
    );
    work.write("quitp.c", writes("/dev/stderr", "points 0.5 half", 7));
    assert_eq!(
        work.judge("a.c", DOUBLE_C, "--checker testlib:quitp.c").is("AC").submission["score"],
        5.0
    );
    work.write("t/problem.toml", "tests = [{ name = 'a', input = '7', answer = 0 }]");
    work.judge("a.c", DOUBLE_C, "--checker testlib:quitp.c").is("WA").because("points 0.5");
}

#[test]
fn an_expectation_can_be_a_score_or_a_verdict_for_each_group() {
    needs!("gcc");
    let work = Workspace::new();
    let verify = |claim: &str| {
        work.doubling_package(&format!("{PLAN}[[solutions]]\nsource = 'buggy.c'\n{claim}"))
            .run("verify p")
    };
    verify("score = [20, 25]\ngroups = { easy = 'AC', whole = 'WA', after = 'AC' }")
        .exits(0)
        .says("23.333333 points");
    verify("score = 30").exits(1).says("should get 30 points, but gets 23.333333");
    verify("groups = { each = 'AC' }")
        .exits(1)
        .says("should get AC in group `each`, but gets WA on test `b1`");
    verify("groups = { easy = 'TLE' }")
        .exits(1)
        .says("should get TLE in group `easy`, but passes every test");
    verify("groups = { eazy = 'AC' }").exits(2).says("did you mean `easy`?");
    for (from, to, complaint) in [
        ("['whole']", "['after']", "among the groups above"),
        (", group = 'after'", "", "would not count"),
        ("group = 'after'", "group = 'easy'", "has no tests"),
    ] {
        work.doubling_package(&PLAN.replace(from, to)).run("build p").exits(2).says(complaint);
    }
}

#[test]
fn verify_measures_the_margin_on_both_sides_of_the_time_limit() {
    needs!("gcc");
    let work = Workspace::new();
    // Four threads, each for that many milliseconds of CPU time, whatever the machine's speed.
    let busy = |milliseconds: u32| {
        fixture("programs/misbehave.c")
            .replace("#define ON", &format!("amount = {milliseconds};\n#define ON"))
    };
    work.write("p/fast.c", busy(60)).write("p/slow.c", busy(125));
    work.write("p/problem.toml", "reference = 'fast.c'\nlimits.time = 0.4\ntests = [{ name = 'a', input = 'threads' }]\nsolutions = [{ source = 'slow.c', expect = 'TLE' }]");
    let output = work.run("verify p --json");
    let timing = &output
        .exits(0)
        .says("more than half the time limit")
        .says("only just too slow")
        .json()["packages"][0]["timing"];
    assert!(
        timing["slowest_accepted_ms"].as_f64().unwrap() >= 240.0
            && timing["fastest_too_slow_ms"].as_f64().unwrap() >= 500.0
    );
    // The two are too close for any limit to separate them well.
    assert!(timing["suggested_limit_ms"].is_null());
}

#[test]
fn every_template_verifies() {
    needs!("python3");
    for template in ["checker", "interactive", "scored"] {
        let work = Workspace::new();
        work.run(&format!("new p --from {template}")).exits(0);
        work.run("verify p").exits(0).says("2 solutions as expected").never_says("no test has");
    }
}
