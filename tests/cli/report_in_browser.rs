//! What a jury member does with a report, on a desktop and on a phone.

use serde_json::json;

use crate::browser::Browser;
use crate::interrupts::eventually;
use crate::statements::assert_in_order;
use crate::support::{Workspace, needs};

/// Also checks that nothing makes the page, or its open dialog, wider than the screen.
fn at_each_width(work: &Workspace, page: &str, check: impl Fn(&mut Browser)) {
    let mut browser = Browser::open(&work.path(page));
    for (width, height) in [(1280, 800), (360, 640)] {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500 });
        browser.call("Emulation.setDeviceMetricsOverride", metrics);
        browser.go_to(&work.path(page));
        check(&mut browser);
        let widths = "[document.documentElement, ...document.querySelectorAll('dialog[open]')]
            .map((it) => Math.max(it.scrollWidth, it.getBoundingClientRect().right))";
        let widths = browser.value(widths);
        let fits = |own: &serde_json::Value| own.as_f64().unwrap() <= f64::from(width);
        assert!(widths.as_array().unwrap().iter().all(fits), "{widths} on {width}");
    }
}

#[test]
fn scores_stopped_runs_and_the_limit_are_plain_to_see() {
    needs!("python3", "chromium");
    let work = Workspace::new();
    work.run("new p --from scored").exits(0);
    work.run("report p --out p.html").exits(0);
    at_each_width(&work, "p.html", |browser| {
        let parts = [
            "small",
            "large",
            "100 of 100",
            "all_pairs.py",
            "30 of 100",
            "30 of 30",
            "0 of 70 TLE",
        ];
        assert_in_order(&browser.text("#scores"), &parts);
        assert_in_order(
            &browser.text("#separation"),
            &["separates right from slow", "count.py", "all_pairs.py"],
        );
        assert_in_order(
            &browser.text("#times .chart"),
            &["count.py", "all_pairs.py", "stopped at"],
        );
        let arrows = "[...document.querySelectorAll('#times svg')].map((it) => !!it.querySelector('.stopped'))";
        assert_eq!(browser.value(arrows), json!([false, true]));
    });
}

#[test]
fn a_conversation_can_be_read_whole() {
    needs!("python3", "chromium");
    let work = Workspace::new();
    let plan = "reference = 'echo.py'\ninteractor = 'kattis:talk.py'\ntests = [{ name = 'a', input = '1' }]\nsolutions = [{ source = 'wrong.py', expect = 'WA' }]";
    let echo = "for _ in range(300):\n    print(input(), flush=True)\n";
    work.write("p/problem.toml", plan).write("p/echo.py", echo);
    work.write("p/wrong.py", echo.replace("input()", "input().replace('299', 'no')"));
    work.write(
        "p/talk.py",
        "for n in range(300):\n    print(f'line {n}', flush=True)\n    if input() != f'line {n}':\n        exit(43)\nexit(42)\n",
    );
    work.run("report p --out p.html").exits(0);
    at_each_width(&work, "p.html", |browser| {
        browser.click("#matrix i.WA");
        assert!(!browser.text(".conversation").contains("line 150"));
        browser.click("button.whole");
        let whole = browser.text(".conversation pre");
        assert_eq!((whole.lines().count(), whole.lines().last()), (600, Some("> line no")));
    });
    work.run("judge -v -p p p/wrong.py").exits(1).says("> line 150");
}

#[test]
fn the_status_names_what_is_in_the_way_and_a_dialog_copies_and_closes_on_back() {
    needs!("gcc", "chromium");
    let work = Workspace::new();
    let long = "7 ".repeat(200);
    work.doubling_package(&format!(
        "tests = [{{ name = 'a', input = '{long}7' }}]\nsolutions = [{{ source = 'buggy.c' }}]"
    ));
    work.run(&format!("report {} --out p.html", work.path("p").display())).exits(1);
    at_each_width(&work, "p.html", |browser| {
        assert_eq!(browser.text("h1"), "p");
        assert_eq!(browser.text(".blockers"), "1 solution not as expected: buggy.c");
        assert!(!browser.text("#status").contains(work.path("").to_str().unwrap()));
        browser.click("#matrix i.WA");
        assert_eq!(
            [".removed", ".added"].map(|own| browser.text(own).trim().to_owned()),
            ["answer  1: 14", "output  1: 15"]
        );
        browser.click("#detail .pair .copy");
        assert_eq!(browser.text("#detail .pair .copy"), "Copied");
        assert_eq!(browser.clipboard(), format!("{long}7\n"));
        browser.value("history.back()");
        eventually(|| browser.value("detail.open") == false);
        // Closing it by its button must leave no step for Back to take.
        browser.click("#matrix i.WA");
        browser.click("#detail form button");
        eventually(|| browser.value("history.state").is_null());
        browser.click("#matrix i.WA");
        assert_eq!(browser.value("detail.open"), true);
    });
}

#[test]
fn a_contests_page_has_a_row_and_a_link_for_each_problem() {
    needs!("gcc", "chromium");
    let work = crate::contest::partly_broken("50% & <b>");
    work.run("report --out 'cup #1.html'").exits(2).says("1 of 3 problems ready");
    at_each_width(&work, "cup #1.html", |browser| {
        assert_eq!(browser.text("h1"), "50% & <b>");
        let rows = [
            "A",
            "cannot be read",
            "✗ Not ready",
            "B",
            "Twice p",
            "✓ Ready",
            "C",
            "buggy.c",
            "✗ Not ready",
        ];
        assert_in_order(&browser.text("#problems"), &rows);
        for (link, title) in
            [("#problems tr:nth-child(2) a", "Twice p"), ("main > p > a", "50% & <b>")]
        {
            browser.click(link);
            browser.wait_for_page(&format!("document.title == '{title}: report'"));
        }
    });
}
