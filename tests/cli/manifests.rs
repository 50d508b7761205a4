//! Mistakes in `problem.toml`: each is shown at its line, with a way out.

use crate::support::{Workspace, needs};

#[test]
fn each_mistake_is_shown_at_its_line_with_a_suggestion() {
    let test = "[[tests]]\nname = 'a'\n";
    let pitfall = "[[tests]]\nname = 'small'\ninput = '1'\n[[pitfalls]]\nname = 'b'\nwhy = ''\nsolution = 'buggy.c'\n";
    for (rest, line, message) in [
        ("checkr = 'exact'", 3, "did you mean `checker`?"),
        ("checker = 'exat'", 3, "did you mean `exact`?"),
        ("checker = exact", 3, "quotes"),
        ("checker = “exact”", 3, "quotes"),
        ("validator = 'gem.c'", 3, "did you mean `gen.c`?"),
        ("limits = { time = '1s' }", 3, "without quotes or a unit"),
        ("limits = { time = -1 }", 3, "from 0.001 to 3600"),
        ("limits = { time = nan }", 3, "from 0.001 to 3600"),
        ("limits = { memory = 268435456 }", 3, "in MiB"),
        ("languages.cp.flags = ''", 3, "did you mean `cpp`?"),
        ("[tests]\nname = 'a'", 3, "[[double brackets]]"),
        ("[[tests]]\ninput = '1'", 3, "`name` is missing"),
        ("[[tests]]\nname = '../a'\ninput = '1'", 4, "cannot be a name"),
        (test, 4, "exactly one of"),
        (&format!("{test}input = '1'\n{test}input = '2'"), 7, "two tests are called `a`"),
        (&format!("{test}file = 'nowhere.in'"), 5, "does not exist"),
        (&format!("{test}file = '../outside'"), 5, "outside the package"),
        (&format!("{test}input = '1'\ncount = 2"), 6, "goes with `generator`"),
        (&format!("{test}input = '1'\nanswer = 0.10"), 6, "double quotes"),
        (&format!("{test}generator = 'rink.plantd'"), 5, "did you mean `rink.planted`?"),
        (&format!("{test}generator = 'rink.open row=3'"), 5, "did you mean `rows=`?"),
        (&format!("{test}generator = 'gen.c'\ncount = 99999999999"), 6, "the limit is 100000"),
        (&format!("{test}generator = 'gen.c'\nkeep = 'answer = 0'"), 6, "answer != 0"),
        (&format!("{pitfall}expect = 'wa'"), 10, "did you mean `WA`?"),
        (&format!("{pitfall}expect = 'AC'"), 10, "has to fail"),
        (&format!("{pitfall}shows = {{ smal = '1' }}"), 10, "did you mean `small`?"),
    ] {
        let work = Workspace::new();
        let output = work.write("outside", "1").doubling_package(rest).run("build p");
        output.exits(2).says(&format!("p/problem.toml:{line}:")).says(message);
    }
}

#[test]
fn a_newer_format_is_refused_as_such() {
    let work = Workspace::new();
    work.write("p/problem.toml", "format = 2\nnovelty = true")
        .run("verify p")
        .exits(2)
        .says("newer Rinkside");
}

#[test]
fn a_package_saved_on_windows_gives_the_same_tests() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("p/d/a.in", "1\n").write("p/d/a.ans", "2\n");
    work.doubling_package("checker = 'exact'\n[[tests]]\nname = 'a'\nfile = 'd/a.in'\n[[tests]]\nname = 'b'\ninput = '''\n3\n'''");
    work.run("build p").exits(0);
    for name in ["problem.toml", "tests.lock", "d/a.in", "d/a.ans", "double.c"]
        .map(|name| format!("p/{name}"))
    {
        work.write(&name, format!("\u{feff}{}", work.read(&name).trim_end().replace('\n', "\r\n")));
    }
    work.edit("p/problem.toml", "d/a.in", "d\\a.in").run("verify p --locked").exits(0);
}
