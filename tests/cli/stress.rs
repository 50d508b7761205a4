//! `stress` and `replay`.

use crate::support::{BUGGY_C, DOUBLE_C, GEN_C, Workspace, needs};

const LOOSE: &str = "'my dir/bad.c' --ref 'my dir/good.c' --gen \"'my dir/gen.c' 1000\"";

fn loose_files() -> Workspace {
    let work = Workspace::new();
    work.write("my dir/bad.c", BUGGY_C)
        .write("my dir/good.c", DOUBLE_C)
        .write("my dir/gen.c", GEN_C);
    work
}

#[test]
fn one_seed_finds_one_failure_at_any_number_of_jobs() {
    needs!("gcc");
    let work = loose_files();
    for seed in [1, 2, u64::MAX] {
        let [serial, parallel] = [1, 8].map(|jobs| {
            work.run(&format!("stress {LOOSE} --seed {seed} -j {jobs} --json")).exits(1).json()
        });
        assert_eq!(serial, parallel);
        let failure = &serial["failure"];
        let n: u64 = failure["input"].as_str().unwrap().trim().parse().unwrap();
        assert_eq!(failure["seed"].as_str().unwrap().parse::<u64>().unwrap() % 1000, n);
        assert_eq!(
            [&failure["expected"], &failure["output"]],
            [&format!("{}\n", 2 * n), &format!("{}\n", 2 * n + 1)]
        );
    }
}

#[test]
fn the_printed_command_replays_the_failure_and_notices_a_changed_generator() {
    needs!("gcc");
    let work = loose_files();
    let found = work.run(&format!("stress {LOOSE} --seed 1 --no-shrink --json")).json();
    let command = format!("{} --json", found["failure"]["replay"].as_str().unwrap());
    assert_eq!(work.paste(&command).exits(1).json()["failure"], found["failure"]);
    assert!(
        work.write("my dir/bad.c", DOUBLE_C).paste(&command).exits(0).json()["failure"].is_null()
    );
    work.edit("my dir/gen.c", "%d", "1%d")
        .paste(&command)
        .exits(2)
        .says("differs from the one that failed");
}

#[test]
fn a_right_program_uses_up_the_budget() {
    needs!("gcc");
    let work = loose_files();
    work.write("my dir/bad.c", DOUBLE_C);
    let searched = work.run(&format!("stress {LOOSE} --iterations 30 --json")).exits(0).json();
    assert!(searched["iterations"] == 30 && searched["failure"].is_null());
    work.run(&format!("stress {LOOSE} --seconds 0.1")).exits(0).says("AC");
    work.write("my dir/bad.c", "?").run(&format!("stress {LOOSE}")).exits(1).says("CE");
}

#[test]
fn what_is_missing_or_invalid_is_named() {
    needs!("gcc");
    let work = loose_files();
    work.run("stress 'my dir/bad.c' --gen 'my dir/gen.c'").exits(2).says("--ref SOURCE");
    work.run("stress 'my dir/bad.c' --ref 'my dir/good.c'").exits(2).says("--gen RECIPE");
    work.run(&format!("stress {LOOSE} --save x")).exits(2).says("needs a package");
    work.write("never.c", "int main(void) { return 1; }");
    work.run(&format!("stress {LOOSE} --validator never.c"))
        .exits(2)
        .says("the input is invalid")
        .says("with seed");
}

#[test]
fn a_saved_failure_becomes_a_test_and_the_manifest_keeps_its_layout() {
    needs!("gcc");
    let stress = "[stress]\r\ngenerators = ['gen.c 1000']  # why\r\n";
    for tests in [
        "[[tests]]  # first\r\nname = 'a'\r\ninput = '1'\r\n",
        "tests = [\r\n  { name = 'a', input = '1' },  # first\r\n]\r\n",
        "# first\r\n",
    ] {
        let work = Workspace::new();
        work.doubling_package(&format!("{tests}{stress}"))
            .run("stress p/buggy.c -p p --save seven")
            .exits(1)
            .says("saved as p/edge-cases/seven.in");
        let manifest = work.read("p/problem.toml");
        assert!(manifest.contains(stress) && manifest.contains("# first\r\n"), "{manifest}");
        work.run("judge p/buggy.c -p p").exits(1).says("test `seven`");
        work.run("stress p/buggy.c -p p --save seven").exits(2).says("already has a test");
    }
}

#[test]
fn a_failure_can_be_saved_into_a_plain_folder() {
    needs!("gcc");
    let work = loose_files();
    work.one_test("1", "2").run(&format!("replay {LOOSE} -p t --seed 14 --save new")).exits(1);
    assert_eq!([work.read("t/new.in"), work.read("t/new.ans")], ["14\n", "28\n"]);
}

#[test]
fn a_pass_on_the_same_few_inputs_says_so() {
    needs!("gcc");
    let work = loose_files();
    let run = |range| {
        let files =
            format!("'my dir/good.c' --ref 'my dir/good.c' --gen \"'my dir/gen.c' {range}\"");
        work.run(&format!("stress {files} --iterations 60 --seed 1"))
    };
    run(3).exits(0).says("60 draws gave only 3 different inputs");
    run(1000).exits(0).never_says("different input");
}
