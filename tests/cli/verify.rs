//! `verify` notices each kind of false claim, and `new` makes none.

use serde_json::json;

use crate::support::{DOUBLE_C, Output, Workspace, needs};

const TESTS: &str =
    "[[tests]]\nname = 'one'\ninput = '1'\n[[tests]]\nname = 'seven'\ninput = '7'\n";
const PITFALL: &str = "[[pitfalls]]\nname = 'sevens'\nwhy = 'Off by one.'\nsolution = 'buggy.c'\n";

#[test]
fn true_claims_verify_and_the_catching_tests_are_listed() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(&format!(
        "{TESTS}{PITFALL}witness = 'seven'\nshows = {{ seven = 15, one = 2 }}\npasses = ['one']"
    ));
    work.run("verify p")
        .exits(0)
        .says("prints 15 on seven")
        .says("caught by 1 of 2: seven")
        .says("no validator");
    let pitfall = &work.run("verify p --json").json()["packages"][0]["submissions"][1];
    assert_eq!(
        [&pitfall["verdict"], &pitfall["as_expected"], &pitfall["caught_by"]],
        [&json!("WA"), &json!(true), &json!(["seven"])]
    );
}

#[test]
fn each_false_claim_is_a_finding() {
    needs!("gcc");
    for (claim, finding) in [
        (&format!("{PITFALL}shows = {{ seven = 16 }}")[..], "prints `15` on `seven`, not `16`"),
        (&format!("{PITFALL}shows = {{ one = 2 }}"), "not exposed by any test"),
        (&format!("{PITFALL}witness = 'one'"), "passes its witness `one`"),
        (&format!("{PITFALL}passes = ['seven']"), "gets WA on `seven`"),
        (
            &format!("{PITFALL}expect = ['TLE', 'RE']"),
            "should get TLE or RE, but gets WA on test `seven`",
        ),
        (&PITFALL.replace("buggy", "double"), "should get WA, but passes every test"),
        (&PITFALL.replace("buggy", "broken"), "should get WA, but gets CE"),
        ("[[solutions]]\nsource = 'buggy.c'", "should get AC, but gets WA on test `seven`"),
        ("answer = 15", "disagrees with the stated answer"),
    ] {
        let work = Workspace::new();
        let output = work
            .write("p/broken.c", "?")
            .doubling_package(&format!("{TESTS}{claim}"))
            .run("verify p --json");
        let package = &output.exits(1).says(finding).json()["packages"][0];
        assert!(
            package["ok"] == false
                && package["findings"].as_array().unwrap().iter().any(|f| f["severity"] == "error")
        );
    }
}

#[test]
fn a_folder_of_packages_means_all_and_a_broken_one_stops_no_other() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(TESTS)
        .write("broken/problem.toml", "name = ")
        .write("p/solutions/stray.c", "");
    work.run("verify .")
        .exits(2)
        .says("failed broken")
        .says("verified p")
        .says("stray.c is not listed");
    work.run("judge p/double.c -p .").exits(2).says("folder of packages");
}

#[test]
fn a_new_package_verifies_and_nothing_is_overwritten() {
    needs!("g++", "python3");
    let work = Workspace::new();
    work.run("new 'my \"demo\"'").exits(0);
    work.run("verify 'my \"demo\"'").exits(0).says("4 solutions as expected").never_says("warning");
    work.write("taken/notes", "mine").run("new taken").exits(2).says("already exists");
    assert_eq!(work.list("taken"), ["notes"]);
    work.run("new other --from rnk").exits(2).says("did you mean `rink`?");
    std::fs::create_dir(work.path("empty")).unwrap();
    Output::of(work.command("new .").current_dir(work.path("empty")), b"").exits(0);
    assert!(work.read("empty/problem.toml").contains("name = \"empty\""));
}

#[test]
fn checks_hold_the_validator_and_the_checker_to_what_they_should_take() {
    needs!("gcc");
    let work = Workspace::new();
    let checks = "checks = [
        { name = 'no-line-end', input = '1', valid = false },
        { name = 'spaced', input = '4', output = ' 8 ', valid = true },
        { name = 'stated', input = '4', answer = '9', output = '8', valid = false },
    ]";
    work.doubling_package(&format!(
        "validator = 'input.spec'\n{checks}\n[[tests]]\nname = 'a'\ninput = '1'"
    ));
    work.write("p/input.spec", "n: int 1..1").run("verify p").exits(0).says("3 checks");
    work.run("verify p --checker exact")
        .exits(1)
        .says("check `spaced`: the checker should accept it")
        .says("problem.toml:6");
}

#[test]
fn a_solution_can_be_held_to_some_of_the_tests() {
    needs!("gcc");
    let work = Workspace::new();
    let tests = "tests = [{ name = 'one', input = '1' }, { name = 'seven', input = '7' }]";
    work.doubling_package(&format!("{tests}\n[[solutions]]\nsource = 'buggy.c'\ntests = ['one']"));
    work.run("verify p").exits(0).says("on 1 test");
    work.edit("p/problem.toml", "['one']", "['seven']").run("verify p").exits(1);
    work.edit("p/problem.toml", "['seven']", "['sevn']")
        .run("verify p")
        .exits(2)
        .says("did you mean `seven`");
}

#[test]
fn after_a_timeout_the_other_tests_run_briefly_and_the_report_says_so() {
    needs!("gcc");
    let work = Workspace::new();
    let tests =
        Vec::from_iter((1..=5).map(|n| format!("{{ name = 't{n}', input = '{n}' }}"))).join(", ");
    work.doubling_package(&format!(
        "limits.time = 0.3\ntests = [{tests}]\nsolutions = [{{ source = 'slow.c', expect = 'TLE' }}]"
    ));
    let slow = DOUBLE_C.replace("printf", "while (*(volatile long *)&n > 1 && n < 5); printf");
    let verified = work.write("p/slow.c", &slow).run("verify p");
    verified.exits(0).says("2 of 5 tests not run to the end").says("fastest too slow");
    let whole = work.run("verify p --all-tests --json").json();
    let checked = &whole["packages"][0]["submissions"][1];
    assert_eq!(
        (&checked["not_run"], &checked["caught_by"]),
        (&0.into(), &vec!["t2", "t3", "t4"].into())
    );
    work.write("p/slow.c", slow.replace("2 * n", "2 * n % 10"));
    work.run("verify p").exits(1).says("should get TLE, but gets WA on test `t5`");
}
