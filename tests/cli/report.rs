//! The HTML report, its pictures, and JUnit XML.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{CHECKOUT, DOUBLE_C, Workspace, needs};

const MARKUP: &str = "</script><img src=x onerror='window.ran=1'><script>window.ran=1</script>]]>";
const TESTS: &str = "tests = [{ name = 'one', input = '21011', sample = true }, { name = 'secret', input = '7000700' }]";

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts({text:?}); }}\n")
}

fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn picture(page: &str, name: &str) -> String {
    let data = data(page);
    let test = data["tests"].as_array().unwrap().iter().find(|test| test["name"] == name).unwrap();
    let encoded = test["picture"].as_str().unwrap().strip_prefix("data:image/svg+xml;base64,");
    String::from_utf8(BASE64_STANDARD.decode(encoded.unwrap()).unwrap()).unwrap()
}

#[test]
fn in_a_browser_a_failing_cell_opens_its_diff_and_markup_is_inert() {
    needs!("gcc", "chromium");
    let work = Workspace::new();
    let plan = format!(
        "name = {MARKUP:?}\nvisualizer = 'draw.c'\n{TESTS}\n[[pitfalls]]\nname = 'shouts'\nwhy = {MARKUP:?}\nsolution = 'shout.c'"
    );
    let svg = "<svg width='9' height='9' onload='window.ran=1'><script>window.ran=1</script><image href='x.png'/><rect width='9' height='9'/></svg>";
    work.doubling_package(&plan).write("p/shout.c", printing(MARKUP));
    work.write("p/draw.c", printing(svg));
    work.write("p/statement.md", format!("# T\n\nPrint $2n$. [a](javascript:ran=1)\n\n{MARKUP}\n"));
    work.run("report p --out p.html").exits(0).says("the package is ready");

    let mut browser = Browser::open(&work.path("p.html"));
    assert!(browser.text("#status").contains("✓ Ready"));
    assert_eq!(browser.text("h1"), MARKUP);
    assert_eq!(
        browser.value("document.querySelector('#statement math') instanceof MathMLElement"),
        true
    );
    assert_eq!([browser.text("#matrix i.AC"), browser.text("#matrix i.WA")], ["·", "W"]);
    assert_eq!(browser.value("detail.open"), false);
    browser.click("#matrix i.WA");
    assert_eq!(browser.value("detail.open"), true);
    assert_eq!(browser.text("#detail h3"), "shout.c on one");
    assert_eq!(browser.text("#detail .removed").trim(), "answer  1: 42022");
    assert_eq!(browser.text("#detail .added").trim(), format!("output  1: {MARKUP}"));
    assert!(browser.text("#detail .pair").contains("21011"));
    crate::interrupts::eventually(|| {
        browser.value("detail.querySelector('img').naturalWidth") == 9
    });

    let active = "[window.ran, document.scripts.length, document.querySelectorAll('[onerror], [src=x], [href^=javascript]').length]";
    assert_eq!(browser.value(active), json!([null, 2, 0]));
    for event in &browser.events {
        // The page's policy would log whatever it had to block.
        let method = event["method"].as_str().unwrap();
        assert!(!["Log.entryAdded", "Runtime.exceptionThrown"].contains(&method), "{event}");
        let url = event["params"]["request"]["url"].as_str().unwrap_or("data:");
        assert!(url.starts_with("data:") || url.ends_with("/p.html"), "{url}");
    }
    let picture = picture(&work.read("p.html"), "one");
    assert!(picture.contains("<rect") && !picture.contains("ran") && !picture.contains("x.png"));
}

#[test]
fn a_report_opens_on_what_is_wrong_and_replaces_only_a_report() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(&format!("{TESTS}\nsolutions = [{{ source = 'buggy.c' }}]"));
    assert_eq!(work.run("report p --out p.html --json").exits(1).json()["ready"], false);
    let page = work.read("p.html");
    let (top, _) = page.split_once("<nav>").unwrap();
    assert!(top.contains("✗ Not ready") && top.contains("buggy.c"), "{top}");

    work.write("p/problem.toml", "refrence = 'double.c'").run("report p --out p.html").exits(2);
    assert!(work.read("p.html").contains("refrence"));
    work.write("notes.html", "mine").run("report p --out notes.html").exits(2).says("notes.html");
    assert_eq!(work.read("notes.html"), "mine");
}

#[test]
fn a_statement_alone_holds_nothing_secret() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(TESTS).write("p/editorial.md", "Shift it left.");
    work.run("report p --statement --out s.html").exits(2).says("statement.md");
    work.write("p/statement.md", "# T\n\nDouble it. <!-- a trap -->\n");
    work.run("report p --statement --out s.html").exits(0);
    work.run("report p --out p.html").exits(0);
    let (statement, report) = (work.read("s.html"), work.read("p.html"));
    assert!(["Double it.", "21011", "42022"].iter().all(|text| statement.contains(text)));
    for secret in ["7000700", "14001400", "Shift it left", "double.c"] {
        assert!(report.contains(secret) && !statement.contains(secret), "{secret}");
    }
    assert!(!statement.contains("a trap"));
}

#[test]
fn a_foreign_package_shows_its_statement_and_is_left_as_it_was() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("k/problem.yaml", "name: Twice\n").write("k/.timelimit", "1");
    work.write("k/problem_statement/problem.en.tex", "\\problemname{Twice}\nIf $a<b$.\n");
    work.write("k/data/secret/1.in", "2\n").write("k/data/secret/1.ans", "4\n");
    work.write("k/submissions/accepted/a.c", DOUBLE_C);
    let before = work.list("k");
    work.run("report k --out k.html").exits(0);
    assert!(work.read("k.html").contains("<mi>a</mi><mo>&lt;</mo><mi>b</mi>"));
    assert_eq!(data(&work.read("k.html"))["solutions"][0]["runs"][0][0], "AC");
    assert_eq!(work.list("k"), before);
}

#[test]
fn large_tests_are_cut_with_a_note() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package("tests = [{ name = 'long', file = 'long.in' }]");
    work.write("p/long.in", "12345 678\n".repeat(300_000)).run("report p --out p.html").exits(0);
    let page = work.read("p.html");
    assert!(page.len() < 50_000, "{}", page.len());
    assert!(data(&page)["tests"][0]["input"].as_str().unwrap().contains("cut"));
}

#[test]
fn the_last_hardening_is_shown_and_its_holes_hold_the_package_back() {
    needs!("gcc");
    let work = Workspace::new();
    let plan = "validator = 'input.spec'\ntests = [{ name = 'one', input = '1' }]";
    work.doubling_package(plan).write("p/input.spec", "n: int 1..100\n");
    work.run("harden p --no-mutants --suspects p/buggy.c").exits(1);
    work.run("report p --out p.html").exits(1);
    assert!(work.read("p.html").contains("harden proved 1 fault"));
    work.edit("p/problem.toml", "'1'", "'7'").run("report p --out p.html").exits(0);
    assert!(work.read("p.html").contains("The package has changed since this run."));
}

#[test]
fn a_spec_draws_grids_trees_and_graphs() {
    needs!("gcc");
    for (spec, input, shape, count) in [
        ("r: int 1..9, c: int 1..9\ng: grid(r, c) of \".#\"", "2 3\n#.#\n..#\n", "<rect", 6),
        ("n: int 1..9\nt: tree(n)", "4\n1 2\n1 3\n3 4\n", "<circle", 4),
        ("n: int 1..9, m: int 0..9\ng: graph(n, m)", "3 3\n1 2\n2 3\n3 1\n", "<circle", 3),
    ] {
        let work = Workspace::new();
        work.doubling_package("validator = 'input.spec'\ntests = [{ name = 'a', file = 'a.in' }]");
        work.write("p/input.spec", spec).write("p/a.in", input);
        work.run("report p --out p.html").exits(0);
        let picture = picture(&work.read("p.html"), "a");
        assert_eq!(picture.matches(shape).count(), count, "{picture}");
    }
}

#[test]
fn a_failing_visualizer_costs_only_the_pictures() {
    needs!("gcc");
    let work = Workspace::new();
    work.doubling_package(&format!("visualizer = 'draw.c'\n{TESTS}"));
    work.write("p/draw.c", printing("<html/>"));
    work.run("report p --out p.html").exits(0).says("does not start with <svg>");
}

#[test]
fn the_visualizers_draw_every_run_trail_and_way() {
    needs!("gcc", "python3");
    for (problem, input, class, count) in [
        ("rink", "3 3\nG..\n...\n..D\n", "run", 2),
        ("trails", "2 2\n", "trail", 16),
        ("ants", "4 4\n", "way", 88),
    ] {
        let work = Workspace::new();
        let source = std::fs::read(format!("{CHECKOUT}/problems/{problem}/visualizer.py")).unwrap();
        work.doubling_package("visualizer = 'draw.py'\ntests = [{ name = 'a', file = 'a.in' }]");
        work.write("p/draw.py", source).write("p/a.in", input);
        work.run("report p --out p.html").exits(0);
        let picture = picture(&work.read("p.html"), "a");
        let start = format!("class=\"{class}\" d=\"");
        let drawn = picture.split(&start).skip(1);
        let paths =
            std::collections::HashSet::<_>::from_iter(drawn.map(|rest| rest.split('"').next()));
        assert_eq!(paths.len(), count, "{problem}");
    }
}

#[test]
fn junit_has_a_case_for_each_solution_and_markup_stays_text() {
    needs!("gcc");
    let work = Workspace::new();
    let plan = "solutions = [{ source = 'shout.c' }, { source = 'buggy.c', expect = 'WA' }]";
    work.doubling_package(&format!("{TESTS}\n{plan}"));
    work.write("p/shout.c", printing(MARKUP).replace("\");", "\\1\\xff\\xef\\xbf\\xbf\");"));
    work.write("q/problem.toml", "<b>").run("verify p q --junit j.xml").exits(2);
    let xml = work.read("j.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases = Vec::from_iter(cases.map(|case| {
        (case.attribute("name").unwrap(), case.first_element_child().and_then(|it| it.text()))
    }));
    let failed = Vec::from_iter(cases.iter().map(|(name, failure)| (*name, failure.is_some())));
    assert_eq!(
        failed,
        [
            ("package", false),
            ("double.c", false),
            ("shout.c", true),
            ("buggy.c", false),
            ("package", true)
        ]
    );
    assert!(cases[2].1.unwrap().contains(MARKUP), "{xml}");
}
