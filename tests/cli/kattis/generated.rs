//! BAPCtools' `generators.yaml`.

use crate::support::{BUGGY_C, DOUBLE_C, GEN_C, Workspace, needs};

const PLAN: &str = "\
solution: /submissions/accepted/a.c
generators:
  listed: [parts/main.c, parts/value.h]
data:
  sample:
    data:
      '1':
  secret:
    data:
      - small:
          data:
            - plain: gen.c 1000 {seed}
            - plain: gen.c 1000 {seed:2}
            - '': {in: 5, ans: 1.10}
            - copied: {copy: manual/x}
            - old: manual/x.in
            - listed: listed
      - large:
          random_salt: salt
          include: [copied]
          data:
            - salted: {generate: 'gen.c 100{count} {seed}', count: 2}
            - files: files.py {name}
            - retried: {generate: 'even.py {seed}', retries: 2}
  invalid_input:
    data:
      negative: {in: '-1'}
";

fn planned() -> Workspace {
    let work = Workspace::new();
    for (name, contents) in [
        ("problem.yaml", ""),
        (".timelimit", "1"),
        ("submissions/accepted/a.c", DOUBLE_C),
        ("input_validators/v.ctd", "INT(0, 10^4) NEWLINE"),
        ("data/sample/1.in", "1\n"),
        ("generators/generators.yaml", PLAN),
        ("generators/gen.c", GEN_C),
        ("generators/manual/x.in", "8\n"),
        (
            "generators/parts/main.c",
            "#include <stdio.h>\n#include \"value.h\"\nint main(void) { puts(VALUE); }",
        ),
        ("generators/parts/value.h", "#define VALUE \"11\""),
        (
            "generators/files.py",
            "import sys\nfor end in '.in', '.ans':\n    open(sys.argv[1] + end, 'w').write('3\\n')",
        ),
        ("generators/even.py", "import sys\nassert int(sys.argv[1]) % 2 == 0\nprint(4)"),
    ] {
        work.write(&format!("t/{name}"), contents);
    }
    work
}

#[test]
fn tests_get_the_names_and_the_seeds_that_bapctools_gives_them() {
    needs!("gcc", "python3");
    let work = planned();
    work.run("build t --out o").exits(0).says("12 tests");
    // The seeds are SHA-512 modulo 2^31, worked out with Python's hashlib.
    for (name, input, answer) in [
        ("1-small/01-plain", 518439495 % 1000, None),
        ("1-small/02-plain", 1921203762 % 1000, None),
        ("1-small/03", 5, Some("1.10")),
        ("1-small/05-old", 8, None),
        ("1-small/06-listed", 11, None),
        ("2-large/04-copied", 8, None),
        ("2-large/07-salted-1", 42093321 % 1001, None),
        ("2-large/08-salted-2", 1461670243 % 1002, None),
        ("2-large/09-files", 3, Some("3")),
        ("2-large/10-retried", 4, None),
    ] {
        assert_eq!(work.read(&format!("o/secret/{name}.in")), format!("{input}\n"), "{name}");
        assert_eq!(
            work.read(&format!("o/secret/{name}.ans")).trim(),
            answer.map_or((2 * input).to_string(), String::from)
        );
    }
    assert_eq!(work.list("t/data"), ["sample"]);
    work.run("verify t").says("1 check of");
}

#[test]
fn stress_draws_from_the_commands_that_take_a_seed() {
    needs!("gcc", "python3");
    let work = planned();
    work.edit("t/generators/generators.yaml", "even.py {seed}", "even.py 2");
    let output = work.write("b.c", BUGGY_C).run("stress b.c -p t --seed 1 --no-shrink");
    work.paste(output.exits(1).reproduction()).exits(1).says("WA");
}

#[test]
fn a_mistake_is_shown_at_its_line_unless_the_tests_are_stored() {
    needs!("gcc");
    let work = planned();
    work.edit("t/generators/generators.yaml", "gen.c 1000 {seed:2}", "gne.c");
    work.run("build t").exits(2).says("generators.yaml:13").says("did you mean `gen.c`");
    work.write("t/data/secret/1.in", "2\n").write("t/data/secret/1.ans", "4\n");
    work.run("build t").exits(0).says("2 tests").says("only the stored tests are used");
}
