//! `shrink`, and shrinking in `stress`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BUGGY_C, DOUBLE_C, Workspace, fixture, needs};

/// Sets up a shape's spec and programs, and a failing `big.in` from `recipe`.
fn shape(name: &str, recipe: &str) -> Workspace {
    let work = Workspace::new();
    for file in ["shape.h".to_owned(), format!("{name}.h"), format!("{name}.spec")] {
        work.write(&file, fixture(&format!("shapes/{file}")));
    }
    for mode in ["validator", "right", "buggy"] {
        work.write(
            &format!("{mode}.c"),
            format!("#define MODE {}\n#include \"{name}.h\"\n", mode.to_uppercase()),
        );
    }
    work.run(&format!("stress buggy.c --ref right.c --gen '{name}.spec {recipe}' --seed 1 --no-shrink --out big.in")).exits(1);
    work
}

/// `items` measures an input from its tokens.
#[track_caller]
fn shrinks_to_ten_items(name: &str, recipe: &str, items: impl Fn(&[&str]) -> usize) {
    needs!("gcc");
    let work = shape(name, recipe);
    let measure = |input: &str| items(&input.split_whitespace().collect::<Vec<_>>());
    assert!(measure(&work.read("big.in")) >= 1000);
    for validator in [&format!("{name}.spec"), "validator.c"] {
        let output = work.run(&format!(
            "shrink buggy.c big.in --ref right.c --validator {validator} --seconds 120 --json"
        ));
        let shrunk = &output.exits(1).json()["failure"]["shrunk"];
        let input = shrunk["input"].as_str().unwrap();
        assert!(
            measure(input) <= 10 && shrunk["finished"] == true && shrunk["output"] == "wrong\n",
            "with {validator}: {shrunk}"
        );
        work.feed(&format!("validate --validator {name}.spec --validator validator.c"), input)
            .exits(0);
    }
}

fn first_two(tokens: &[&str]) -> [usize; 2] {
    [0, 1].map(|index| tokens[index].parse().unwrap())
}

#[test]
fn cases_with_a_bound_on_their_sum() {
    shrinks_to_ten_items("cases", "t=300 n=2..20", |tokens| tokens.len());
}

#[test]
fn an_array_with_range_queries() {
    shrinks_to_ten_items("ranges", "n=1000 q=1000", |tokens| first_two(tokens).iter().sum());
}

#[test]
fn a_weighted_tree() {
    shrinks_to_ten_items("tree", "n=2000", |tokens| tokens[0].parse().unwrap());
}

#[test]
fn a_simple_connected_graph() {
    shrinks_to_ten_items("graph", "n=1000 m=1500", |tokens| {
        first_two(tokens).into_iter().max().unwrap()
    });
}

#[test]
fn strings() {
    shrinks_to_ten_items("strings", "n=2000 pattern=500", |tokens| {
        tokens[1].len() + tokens[2].len()
    });
}

#[test]
fn a_square_matrix() {
    shrinks_to_ten_items("matrix", "n=50", |tokens| tokens.len() - 1);
}

#[test]
fn tagged_queries() {
    shrinks_to_ten_items("queries", "n=1000 q=1000", |tokens| first_two(tokens).iter().sum());
}

#[test]
fn parents_and_a_permutation() {
    shrinks_to_ten_items("rooted", "n=1000", |tokens| tokens[0].parse().unwrap());
}

#[test]
fn the_result_is_the_same_at_any_number_of_jobs_and_says_if_it_is_unvalidated() {
    needs!("gcc");
    let work = shape("tree", "n=2000");
    let shrink =
        |options: &str| work.run(&format!("shrink buggy.c big.in --ref right.c {options}"));
    let [serial, parallel] =
        [1, 6].map(|jobs| shrink(&format!("--validator tree.spec --json -j {jobs}")).json());
    assert_eq!(serial, parallel);
    let output = shrink("--out small.in");
    output.exits(1).says("unvalidated").says("wrote small.in");
    work.paste(output.reproduction()).exits(1).says("found `wrong`");
    work.run("validate small.in --validator tree.spec").exits(0);
    assert!(work.read("small.in").starts_with("4\n"));
    shrink("--out small.in").exits(2).says("already exists");
}

#[test]
fn stress_needs_only_a_spec_and_goes_from_small_inputs_to_the_bounds() {
    needs!("g++");
    let work = Workspace::new();
    work.run("new p").exits(0);
    let stress = |source: &str| {
        work.run(&format!(
            "stress {source} --ref p/solutions/sum.cpp --validator p/input.spec --seed 1 --json"
        ))
        .exits(1)
        .json()
    };
    let overflow = &stress("p/pitfalls/overflow.cpp")["failure"];
    assert!(overflow["shrunk"]["input"].as_str().unwrap().starts_with("3\n"), "{overflow}");
    let seed = overflow["seed"].as_str().unwrap();
    assert_eq!(
        work.run(&format!("gen spec --validator p/input.spec --seed {seed}")).stdout,
        overflow["input"]
    );

    work.write(
        "short.cpp",
        work.read("p/solutions/sum.cpp").replace("i < n", "i < n && i < 99999"),
    );
    let late = work.run("stress short.cpp --ref p/solutions/sum.cpp --validator p/input.spec --seed 1 --no-shrink --json").exits(1).json();
    assert!(
        late["failure"]["input"].as_str().unwrap().starts_with("100000\n")
            && late["iterations"].as_u64().unwrap() > 80
    );
    assert!(late["failure"]["shrunk"].is_null());
}

#[test]
fn a_brute_force_reference_keeps_stress_to_small_inputs() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("a.spec", "n: int 1..1e9").write("a.c", DOUBLE_C).write(
        "slow.c",
        DOUBLE_C
            .replace("printf", "while (n > 999) {} printf")
            .replace("long n", "volatile long n"),
    );
    work.run("stress a.c --ref slow.c --validator a.spec --iterations 200 --seed 1 --helper-time-limit 0.1").exits(0).says("smaller inputs only").says("passed 200");
}

#[test]
fn the_shrunk_input_fails_in_the_same_way() {
    needs!("gcc");
    let work = Workspace::new();
    let source = DOUBLE_C
        .replace("printf", "if (n > 500) return 3; if (n > 50) return 4; n += n > 5; printf");
    work.write("a.spec", "n: int 1..1e9").write("right.c", DOUBLE_C).write("a.c", source);
    for (input, smallest) in [("987654", "501\n"), ("400", "51\n"), ("40", "6\n")] {
        let found = work
            .feed("shrink a.c - --ref right.c --validator a.spec --json", input)
            .exits(1)
            .json();
        assert_eq!(found["failure"]["shrunk"]["input"], smallest);
    }
    assert!(work.feed("shrink a.c - --ref right.c --validator a.spec --json", "3").exits(0).json()["failure"].is_null());
    work.feed("shrink a.c - --ref right.c --validator a.spec", "0")
        .exits(2)
        .says("expected an integer from 1");
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    needs!("gcc");
    let work = Workspace::new();
    let rarely =
        DOUBLE_C.replace("printf", "unsigned char r; getrandom(&r, 1, 0); n += r < 2; printf");
    work.write("a.spec", "n: int 1..9")
        .write("right.c", DOUBLE_C)
        .write("a.c", format!("#include <sys/random.h>\n{rarely}"));
    // A fork server's failures do not count, so most of the chances would be lost.
    work.write("config/rinkside/languages.toml", "c.warm = 'none'");
    let failure =
        &work.run("stress a.c --ref right.c --validator a.spec --json").exits(1).json()["failure"];
    assert!(failure["flaky"] == true && failure["shrunk"].is_null());
}

#[test]
fn the_budget_or_ctrl_c_keeps_the_best_so_far() {
    needs!("gcc", "script");
    let work = Workspace::new();
    let slow = BUGGY_C
        .replace("n % 7 == 0", "n > 123456789012345")
        .replace("printf", "usleep(100000); printf");
    work.write("a.spec", "n: int 1..1e18")
        .write("right.c", DOUBLE_C)
        .write("a.c", format!("#include <unistd.h>\n{slow}"))
        .write("big.in", "999999999999999999");
    let shrink = "shrink a.c big.in --ref right.c --validator a.spec -j 1";
    assert_eq!(
        work.run(&format!("{shrink} --seconds 0 --json")).exits(1).json()["failure"]["shrunk"]["finished"],
        false
    );

    // On a terminal, the progress line says when there is something to keep.
    let line =
        format!("echo $$; exec '{}' {shrink} --seconds 600 --out best.in", crate::support::BINARY);
    let mut command = work.program("script");
    command
        .args(["-qec", &format!("stty cols 120 rows 24; {line}"), "/dev/null"])
        .env("TERM", "xterm")
        .env("SHELL", "/bin/sh");
    let mut terminal = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut screen = BufReader::new(terminal.stdout.take().unwrap())
        .split(b'\r')
        .map(|line| String::from_utf8(line.unwrap()).unwrap());
    let pid = Pid::from_raw(screen.next().unwrap().trim().parse().unwrap()).unwrap();
    assert!(screen.any(|line| line.contains("shrunk from 19 bytes to")));
    kill_process(pid, Signal::INT).unwrap();
    assert!(screen.collect::<String>().contains("interrupted"));
    assert_eq!(terminal.wait().unwrap().code(), Some(1));
    assert!(
        (123_456_789_012_346..999_999_999_999_999_999_u64)
            .contains(&work.read("best.in").trim().parse().unwrap())
    );
}
