//! Tasks of CMS and task-maker: read in place, and exported.

use crate::support::{Workspace, needs};

fn task(config: &str) -> Workspace {
    let work = Workspace::new();
    work.write(
        "t/task.yaml",
        format!("nome_breve: twice\nnome: Twice\ntimeout: 1\nmemlimit: 64\n{config}"),
    );
    work.write("t/gen/generator.py", "import sys\nprint(sys.argv[1])\n")
        .write("t/gen/bounds.py", "MOST = [9, 9, 99]\n");
    work.write("t/testo/twice.input0.txt", "1\n");
    let files = "open('output.txt', 'w').write(str(2 * int(open('input.txt').read())";
    work.write("t/sol/soluzione.py", format!("{files}))\n"));
    work.write(
        "t/sol/low.py",
        format!("# @check-accepted: sm*\n# @check-wrong-answer: full\n{files} % 20))\n"),
    );
    work
}

fn scores(work: &Workspace, package: &str) -> Vec<String> {
    let document = work.run(&format!("verify {package} --json")).exits(0).json();
    let all = document["packages"][0]["submissions"].as_array().unwrap().iter();
    let mut scores = Vec::from_iter(
        all.map(|own| format!("{} {}", own["verdict"].as_str().unwrap(), own["score"])),
    );
    scores.sort();
    scores
}

const SCORES: [&str; 2] = ["AC 100.0", "WA 30.0"];

fn validator(index: &str) -> String {
    format!(
        "import sys\nfrom bounds import MOST\nassert int(open(sys.argv[1]).read()) <= MOST[{index}]\n"
    )
}

#[test]
fn a_gen_file_gives_subtasks_tests_and_the_validators_arguments() {
    needs!("python3");
    let work = task("");
    work.write("t/gen/valida.py", validator("int(sys.argv[2]) - 1"));
    work.write("t/gen/GEN", "# n\r\n#ST: 0\r\n#COPY: testo/twice.input0.txt\r\n#ST: 30\r\n#STNAME: small\r\n2 # two\r\n#ST: 70\r\n#STNAME: full\r\n#STDEP: small\r\n14\r\n");
    assert_eq!(scores(&work, "t"), SCORES);
    work.edit("t/sol/low.py", "wrong-answer", "runtime-error")
        .run("verify t")
        .exits(1)
        .says("in group `full`, but gets WA");
    work.edit("t/gen/GEN", "2 # two", "12").run("build t").exits(2).says("test `001`");
    work.write("t/gen/GEN", "1\n2\n14\n").write("t/gen/valida.py", "");
    assert_eq!(
        work.run("judge t/sol/low.py -p t --json").says("matches no subtask").json()["submissions"]
            [0]["score"],
        67.0
    );
}

#[test]
fn task_makers_own_lists_are_read() {
    needs!("python3");
    let work = task("");
    work.write("t/gen/validator.py", validator("int(sys.argv[2]) + 1"));
    work.write(
        "t/gen/cases.gen",
        ": GEN default gen/generator.py N\n: VAL default gen/validator.py\n: SUBTASK 30 small\n: COPY testo/twice.input0.txt\n2\n: SUBTASK 70 full\n: STDEP *\n: RUN default 14\n",
    );
    assert_eq!(scores(&work, "t"), SCORES);
    work.write("t/task.toml", "title = 'Twice'\ntime_limit = 1.0\nmemory_limit = 64\ninfile = 'input.txt'\noutfile = 'output.txt'\n");
    work.write("t/gen/validator.py", validator("2 * (sys.argv[2] == 'full')"));
    work.write(
        "t/gen/gen.toml",
        "samples = { num = 1, pattern = 'testo/twice.input$#.txt' }\nN = 2\n[subtask.small]\nscore = 30\ninclude = ['samples']\ntestcases = ['$N', { args = '$#', repeat = 2 }]\n[subtask.full]\nscore = 70\nN = 14\ninclude = ['*']\ntestcases = [['$N']]\n",
    );
    assert_eq!(scores(&work, "t"), SCORES);
    work.run("build t --out built").exits(0);
    assert_eq!(
        ["001", "003", "004"].map(|name| work.read(&format!("built/{name}.in"))),
        ["2\n", "3\n", "14\n"]
    );
}

#[test]
fn the_templates_verify_and_keep_their_scores_once_exported() {
    needs!("g++", "python3", "javac", "rustc", "xelatex");
    let work = Workspace::new();
    for (template, setting) in [
        ("grader", "name: \"rise\""),
        ("output-only", "score_type: \"Sum\""),
        ("communication", "num_processes: 2"),
        ("scored", "score_type: \"GroupMin\""),
    ] {
        work.run(&format!("new {template} --from {template}")).exits(0);
        let own = scores(&work, template);
        work.run(&format!("export {template} --to cms --out e --force"))
            .exits(0)
            .never_says("warning");
        assert!(
            work.read("e/task.yaml").contains(setting)
                && work.path("e/statement/statement.pdf").exists()
        );
        assert_eq!(scores(&work, "e"), own, "{template}");
        if template == "grader" {
            let zip =
                zip::ZipArchive::new(std::fs::File::open(work.path("e/att/rise.zip")).unwrap())
                    .unwrap();
            let has = |name: &str| zip.index_for_name(&format!("rise/{name}")).is_some();
            assert!(
                ["rise.h", "rise.cpp", "grader.cpp", "samples/sample.in", "samples/sample.out"]
                    .into_iter()
                    .all(has)
            );
        }
    }
    work.run("export communication --to domjudge --out e.zip")
        .exits(2)
        .says("no place for a manager");
}

#[test]
fn each_checker_is_as_strict_as_it_was() {
    needs!("gcc", "python3");
    let work = Workspace::new();
    let outputs =
        ["a 1\\nb\\n", "A 1\\nb\\n", "a 1 b", "b\\na 1\\n", "a 1.1\\nb\\n", "a 1.2\\nb\\n"];
    for (index, output) in outputs.iter().enumerate() {
        work.write(
            &format!("s/{index}.c"),
            format!("#include <stdio.h>\nint main(void) {{ fputs(\"{output}\", stdout); }}"),
        );
    }
    work.one_test("", "a 1\nb\n")
        .write("check.py", "import sys\nsys.exit(42 if 'A' in input() else 43)\n");
    let verdicts = |options: &str| {
        let judged = work.run(&format!("judge s --json {options}")).json();
        Vec::from_iter(
            judged["submissions"].as_array().unwrap().iter().map(|own| own["verdict"].clone()),
        )
    };
    for checker in
        ["tokens", "lines", "caseless", "exact", "unordered", "float:abs=0.1", "kattis:check.py"]
    {
        work.run(&format!("export t --checker {checker} --to cms --out e --force"))
            .exits(0)
            .says("100 points or none");
        assert_eq!(verdicts("-p e"), verdicts(&format!("-p t --checker {checker}")), "{checker}");
    }
}

#[test]
fn polygons_points_are_kept_and_a_contest_lists_its_tasks() {
    needs!("gcc", "python3");
    let work = crate::polygon::with_points("each-test");
    work.write(
        "contest.toml",
        "start = 2030-03-01T10:00:00+01:00\nduration = '5:00'\nproblems = ['t', 'talk']",
    );
    work.run("new talk --from interactive").exits(0);
    work.run("export --to cms --out e")
        .exits(2)
        .says("no place for an interactor")
        .says("1 of 2 problems");
    assert!(work.read("e/contest.yaml").contains("start: 1898586000\nstop: 1898604000\n"));
    assert_eq!(scores(&work, "e"), scores(&work, "t"));
}

#[test]
fn a_generator_gets_the_files_that_it_is_told_of_and_may_be_a_link_to_echo() {
    needs!("python3");
    let work = task("");
    work.write("t/gen/GEN", "#ST: 100\ntesto/twice.input0.txt\n")
        .write("t/gen/generator.py", "import sys\nprint(int(open(sys.argv[1]).read()) + 6)\n")
        .write("t/sol/low.py", "");
    work.run("build t --out out").exits(0);
    assert_eq!(work.read("out/000.in"), "7\n");

    work.write("t/testo/italian.tex", "9\n")
        .write("t/gen/samples.py", "TEXT = open('testo/' + 'italian.tex').read()\n")
        .write("t/gen/generator.py", "from samples import TEXT\nprint(int(TEXT))\n");
    work.run("build t --out out").exits(0);
    assert_eq!(work.read("out/000.in"), "9\n");

    std::fs::remove_file(work.path("t/gen/generator.py")).unwrap();
    std::os::unix::fs::symlink("/bin/echo", work.path("t/gen/generator.sh")).unwrap();
    work.write("t/gen/GEN", "#ST: 100\n8\n").run("build t --out out").exits(0);
    assert_eq!(work.read("out/000.in"), "8\n");

    // Python 3 stands in for Python 2, which few machines have.
    work.write("l.toml", "[python2]\ntools = ['python3']")
        .write("t/gen/valida.py", "#!/usr/bin/python2\nimport bounds\nexit('no')\n");
    work.run("build t --languages l.toml").exits(2).says("valida.py says: no");
}

#[test]
fn a_generator_that_asks_for_pypy_gets_it() {
    needs!("python3", "pypy3");
    let work = task("");
    let generator = "import sys\nprint(int(hasattr(sys, 'pypy_version_info')))\n";
    work.write("t/gen/GEN", "#ST: 100\n1\n").write("t/sol/low.py", "");
    for (python, expected) in [("python3", "0\n"), ("pypy3", "1\n")] {
        work.write("t/gen/generator.py", format!("#!/usr/bin/env {python}\n{generator}"));
        work.run("build t --out out").exits(0);
        assert_eq!(work.read("out/000.in"), expected);
    }
}
