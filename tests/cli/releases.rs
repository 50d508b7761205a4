//! What each release promised. `tests/releases/record.py` recorded it with that release's binary.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{CHECKOUT, Workspace, needs};

const RELEASES: [&str; 1] = ["d8904f6"];

/// Each release's folder, and a copy of the files that it was recorded on.
fn releases() -> impl Iterator<Item = (PathBuf, Workspace)> {
    RELEASES.into_iter().map(|name| {
        let (folder, work) =
            (Path::new(CHECKOUT).join("tests/releases").join(name), Workspace::new());
        let copy = work.program("cp").arg("-R").arg(folder.join("files/.")).arg(".").status();
        assert!(copy.unwrap().success());
        (folder, work)
    })
}

fn read(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// The path of the first value that `now` lacks or has changed. It may have more keys.
fn difference(recorded: &Value, now: &Value) -> Option<String> {
    let is_kept = match (recorded, now) {
        (Value::Object(keys), Value::Array(items)) if keys.contains_key("<each>") => {
            return keys["<each>"].get(0).and_then(|shape| difference(shape, items.first()?));
        }
        (Value::Object(keys), Value::Object(own)) => {
            return keys.iter().find_map(|(key, value)| match own.get(key) {
                Some(own) => Some(format!(".{key}{}", difference(value, own)?)),
                None => Some(format!(".{key} is gone")),
            });
        }
        (Value::Array(items), Value::Array(own)) if items.len() == own.len() => {
            let mut pairs = items.iter().zip(own).enumerate();
            return pairs.find_map(|(at, (a, b))| Some(format!("[{at}]{}", difference(a, b)?)));
        }
        _ if recorded == "<any>" => true,
        _ if recorded == "<string>" => now.is_string() || now.is_null(),
        _ if recorded == "<number>" => now.is_number() || now.is_null(),
        _ if recorded == "<boolean>" => now.is_boolean(),
        _ => recorded == now,
    };
    (!is_kept).then(|| format!(" was {recorded} and is {now}"))
}

#[test]
fn a_lost_key_a_changed_value_and_a_changed_type_are_noticed() {
    let recorded = json!({ "a": [{ "b": 1, "c": "<number>" }], "d": { "<each>": [{ "e": 1 }] } });
    let now = |a: Value, d: Value| difference(&recorded, &json!({ "a": [a], "d": [d], "new": 0 }));
    assert_eq!(now(json!({ "b": 1, "c": 9 }), json!({ "e": 1 })), None);
    assert_eq!(now(json!({ "c": 9 }), json!({ "e": 1 })).unwrap(), ".a[0].b is gone");
    assert_eq!(now(json!({ "b": 1, "c": 9 }), json!({ "e": 2 })).unwrap(), ".d.e was 1 and is 2");
    assert!(now(json!({ "b": 1, "c": "9" }), json!({ "e": 1 })).is_some());
}

#[test]
fn the_public_rust_item_keeps_its_path() {
    let main: fn() -> std::process::ExitCode = rinkside::main;
    assert_eq!(std::any::type_name_of_val(&rinkside::main), "rinkside::main", "{main:?}");
}

#[test]
fn every_command_keeps_its_options() {
    for (folder, work) in releases() {
        let commands: Value = serde_json::from_str(&read(&folder, "options.json")).unwrap();
        for (command, options) in commands.as_object().unwrap() {
            let help = work.run(&format!("{command} -h"));
            for option in options.as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
                let is_it =
                    |line: &str| format!("{} ", line.trim()).starts_with(&format!("{option} "));
                assert!(help.exits(0).stdout.lines().any(is_it), "{command} has lost {option}");
            }
        }
    }
}

#[test]
fn every_command_keeps_its_exit_status_and_its_json() {
    needs!("gcc");
    for (folder, work) in releases() {
        for line in read(&folder, "runs.jsonl").lines() {
            let run: Value = serde_json::from_str(line).unwrap();
            let output = work.run(&format!("{} --json", run["command"].as_str().unwrap()));
            output.exits(run["status"].as_i64().unwrap() as i32);
            assert_eq!(difference(&run["json"], &output.json()), None, "{output}");
        }
    }
}

#[test]
fn a_recipe_and_a_seed_give_the_same_bytes() {
    for (folder, work) in releases() {
        for line in read(&folder, "seeds.txt").lines() {
            let [hash, seed, recipe] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!()
            };
            let digest = Sha256::digest(&work.run(&format!("gen {recipe} --seed {seed}")).stdout);
            let now = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
            assert_eq!(now, hash, "{line}");
        }
    }
}

#[test]
fn a_plan_with_no_lock_draws_the_tests_that_the_release_drew() {
    needs!("gcc");
    for (_, work) in releases() {
        let packages = work.list("packages").into_iter().map(|name| format!("packages/{name}"));
        let locked =
            Vec::from_iter(packages.filter(|path| work.path(path).join("tests.lock").exists()));
        assert!(locked.len() >= 5);
        for package in locked {
            let (lock, stored) =
                (format!("{package}/tests.lock"), work.read(&format!("{package}/tests.lock")));
            std::fs::remove_file(work.path(&lock)).unwrap();
            work.run(&format!("build {package}")).exits(0);
            assert_eq!(work.read(&lock), stored, "{package}");
        }
    }
}

#[test]
fn a_bulk_run_goes_on_from_its_journal_and_compares_with_its_results() {
    needs!("gcc");
    for (_, work) in releases() {
        let stored: Value = serde_json::from_str(&work.read("judged/results.json")).unwrap();
        work.write("missing.c", work.read("broken.c")).write("before.json", stored.to_string());
        work.run("judge --list submissions.csv -p packages --out judged --compare before.json")
            .exits(1)
            // The Kattis and Polygon packages now have other rules, so their four are judged again.
            .says("10 from the interrupted run")
            .says("1 changed");
        let now: Value = serde_json::from_str(&work.read("judged/results.json")).unwrap();
        let first = |results: &Value| results["submissions"].as_array().unwrap()[..14].to_vec();
        assert_eq!(first(&now)[..10], first(&stored)[..10]);
        for (now, stored) in first(&now).iter().zip(first(&stored)) {
            assert_eq!((&now["path"], &now["verdict"]), (&stored["path"], &stored["verdict"]));
        }
    }
}
