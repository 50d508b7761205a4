//! Exports for DOMjudge, held to what its importer does with a zip file.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use crate::export::results;
use crate::support::{CHECKOUT, Workspace, needs};

const ECHO: &str = "print(input())\n";
const NEW_FORMAT: &str = "problem_format_version: 2025-09\nname: x\nlimits:\n  time_limit: 2\n";

pub struct Imported {
    pub files: BTreeMap<String, String>,
    pub submissions: Vec<String>,
}

fn value<'t>(yaml: &'t str, key: &str) -> Option<&'t str> {
    yaml.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
}

/// Asserts the importer's rules, and writes what it keeps into the folder `loaded`: the validator's
/// files by their base names, and the submissions that it finds.
#[track_caller]
pub fn import(work: &Workspace, zip: &str) -> Imported {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(work.path(zip)).unwrap()).unwrap();
    let entries = Vec::from_iter((0..archive.len()).map(|index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().to_string(), bytes)
    }));
    let text =
        |(name, bytes): &(String, Vec<u8>)| (name.clone(), String::from_utf8_lossy(bytes).into());
    let files = BTreeMap::<String, String>::from_iter(entries.iter().map(text));
    let config = &files["problem.yaml"];
    assert!(files["domjudge-problem.ini"].starts_with("timelimit = "), "{zip}");
    assert!(
        ["pdf", "html"].iter().any(|own| files.contains_key(&format!("problem.{own}"))),
        "{zip}"
    );

    let validation = value(config, "validation").unwrap();
    assert!(["default", "custom", "custom interactive", "custom multi-pass"].contains(&validation));
    let names = entries.iter().map(|(name, _)| name.as_str());
    let validator =
        names.clone().filter(|own| own.starts_with("output_validator") && !own.ends_with('/'));
    let validator = Vec::from_iter(validator.map(|own| own.rsplit_once('/').unwrap()));
    assert_eq!(validator.is_empty(), validation == "default", "{zip}");
    assert!(validator.iter().all(|(folder, _)| *folder == validator[0].0), "{validator:?}");
    let is_buildable =
        |name: &str| [".c", ".cpp", ".java", ".py"].iter().any(|end| name.ends_with(end));
    match validator[..] {
        [] => {}
        [(_, only)] => assert!(is_buildable(only), "{only}"),
        _ => assert!(validator.iter().any(|(_, name)| *name == "build"), "{validator:?}"),
    }

    let is_scored = value(config, "type").is_some_and(|own| own.contains("scoring"));
    for (name, group) in files.iter().filter(|(name, _)| name.ends_with("/testdata.yaml")) {
        assert!(!group.trim().is_empty(), "{name}");
        let numbers = ["range", "accept_score"].into_iter().filter_map(|key| value(group, key));
        for number in numbers.flat_map(str::split_whitespace).map(|own| own.parse::<f64>().unwrap())
        {
            assert!(number.is_finite() && number >= 0.0, "{name}: {group}");
        }
        // Only a version that reads scores reads a group's flags.
        assert!(is_scored || value(group, "output_validator_flags").is_none(), "{name}: {group}");
    }

    let is_submission = |name: &&str| match name.split('/').collect::<Vec<_>>()[..] {
        ["submissions", _, file] => !file.is_empty(),
        ["submissions", _, _, ""] => true,
        _ => false,
    };
    let submissions = Vec::from_iter(names.filter(is_submission).map(String::from));
    let _ = std::fs::remove_dir_all(work.path("loaded"));
    for (name, bytes) in entries.iter().filter(|(name, _)| !name.ends_with('/')) {
        let is_found = |own: &String| own == name || own.ends_with('/') && name.starts_with(own);
        assert!(!name.starts_with("submissions/") || submissions.iter().any(is_found), "{name}");
        work.write(&format!("loaded/{name}"), bytes);
    }
    Imported { files, submissions }
}

#[track_caller]
fn export(work: &Workspace, package: &str) -> Imported {
    work.run(&format!("export {package} --to domjudge --out e.zip --force")).exits(0);
    import(work, "e.zip")
}

#[test]
fn each_template_loads_and_keeps_its_verdicts() {
    needs!("g++", "python3", "xelatex");
    let work = Workspace::new();
    for template in ["basic", "checker", "scored", "interactive"] {
        work.run(&format!("new {template} --from {template}")).exits(0);
        assert!(export(&work, template).files["problem.pdf"].starts_with("%PDF"));
        assert_eq!(results(&work, "loaded"), results(&work, template), "{template}");
    }
}

/// It runs after they are verified, so that their tests are built only once.
pub fn import_the_shipped_problems() {
    needs!("g++", "python3", "rustc", "xelatex");
    let work = Workspace::new();
    for entry in std::fs::read_dir(Path::new(CHECKOUT).join("problems")).unwrap() {
        let path = entry.unwrap().path();
        // The export judges the slow solutions, which a low limit stops early.
        let imported = export(&work, &format!("'{}' --time-limit 0.1", path.display()));
        assert!(imported.files.contains_key("problem.pdf"), "{path:?}");
        let reference = imported.submissions.iter().find(|own| own.contains("/accepted/")).unwrap();
        if imported.files.contains_key("output_validators/checker/build") {
            work.run(&format!("judge -p loaded --time-limit 5 loaded/{reference}")).exits(0);
        }
    }
}

fn kattis_package(config: &str) -> Workspace {
    let work = Workspace::new();
    work.write("k/problem.yaml", format!("{NEW_FORMAT}{config}"));
    work.write("k/statement/problem.en.md", "Echo.\n")
        .write("k/submissions/accepted/echo.py", ECHO);
    work.write("k/data/secret/1.in", "1\n").write("k/data/secret/1.ans", "1\n");
    work
}

#[test]
fn a_groups_flags_become_the_problems_or_are_refused_by_name() {
    needs!("python3");
    let work = kattis_package("");
    work.write("k/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, '0.1']");
    work.write("close.py", "print(1.05)\n");
    export(&work, "k");
    work.run("judge close.py -p loaded").exits(0);
    work.write("k/data/secret/2.in", "2\n").write("k/data/secret/2.ans", "2\n");
    work.write("k/data/secret/2.yaml", "output_validator_args: [case_sensitive]");
    work.run("export k --to domjudge --out f.zip").exits(2).says("`secret/2` has `case_sensitive`");
}

#[test]
fn an_interactor_keeps_its_flags_and_its_passes() {
    needs!("python3");
    let work = kattis_package("type: [interactive, multi-pass]\n");
    work.write("k/data/secret/test_group.yaml", "output_validator_args: [queries, '10']");
    work.write(
        "k/output_validator/v.py",
        "import sys\nprint(1, flush=True)\nsys.exit(42 if input() == '1' and sys.argv[4:] == ['queries', '10'] else 43)\n",
    );
    let config = &export(&work, "k").files["problem.yaml"];
    assert_eq!(value(config, "validation"), Some("custom interactive"));
    assert_eq!(
        [value(config, "type"), value(config, "validator_flags")],
        [Some("pass-fail multi-pass"), None]
    );
    work.run("verify loaded").exits(0);
    work.run("export k --to domjudge --out e.zip --force").says("need DOMjudge 9.0");
}

#[test]
fn a_solution_that_needs_a_folder_is_found() {
    needs!("python3", "javac");
    let work = kattis_package("");
    let java =
        "public class Main { public static void main(String[] a) { System.out.println(1); } }";
    work.write("k/submissions/accepted/sol.java", java);
    assert_eq!(
        export(&work, "k").submissions,
        ["submissions/accepted/echo.py", "submissions/accepted/sol/"]
    );
}

#[test]
fn a_solution_with_several_verdicts_is_filed_under_the_one_that_it_gets() {
    needs!("gcc");
    let work = Workspace::new();
    let solutions = "solutions = [{ source = 'buggy.c', expect = ['TLE', 'WA'] }]";
    work.doubling_package(&format!("tests = [{{ name = 'a', input = '7' }}]\n{solutions}"));
    work.write("p/statement.md", "Double it.");
    assert!(
        export(&work, "p").submissions.contains(&"submissions/wrong_answer/buggy.c".to_owned())
    );
}

#[test]
fn a_testlib_checker_is_one_validator_and_an_open_range_is_left_out() {
    needs!("gcc", "python3");
    let polygon = crate::polygon::with_points("complete-group");
    let graded = crate::kattis::graded::scored();
    for work in [polygon, graded] {
        work.write("t/statement.md", "Double it.\n");
        export(&work, "t");
        assert_eq!(results(&work, "loaded"), results(&work, "t"));
    }
}

#[test]
fn with_no_tex_the_statement_is_a_page() {
    let work = kattis_package("");
    std::fs::remove_dir_all(work.path("k/submissions")).unwrap();
    let mut command = work.command("export k --to domjudge --out e.zip");
    crate::support::Output::of(command.env("PATH", "/nowhere"), b"").exits(0).says("texlive-xetex");
    assert!(import(&work, "e.zip").files["problem.html"].contains("<p>Echo.</p>"));
}
