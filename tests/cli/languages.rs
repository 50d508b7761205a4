//! Compiling: every language, any file name, headers, and the user's own table.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;

use crate::support::{DOUBLE_C, Output, Workspace, has_all, needs};

const DOUBLE_CPP: &str =
    "#include <iostream>\nint main() { long n; std::cin >> n; std::cout << 2 * n; }";
const DOUBLE_RS: &str = "fn main() {\n let text = std::io::read_to_string(std::io::stdin()).unwrap();\n println!(\"{}\", 2 * text.trim().parse::<i64>().unwrap());\n}";
const DOUBLE_PY: &str = "import random\nprint(2 * int(input()) + random.randrange(1))\nexit()";
const DOUBLE_JAVA: &str = "package a.b;\npublic class Größe { public static void main(String[] x) {\n System.out.println(2 * new java.util.Scanner(System.in).nextLong()); } }";
const DOUBLE_JS: &str = "let text = '';\nprocess.stdin.on('data', d => text += d).on('end', () => console.log(2 * text));";
const LANGUAGES: [(&str, &str, &str); 6] = [
    ("gcc", "c", DOUBLE_C),
    ("g++", "cpp", DOUBLE_CPP),
    ("rustc", "rs", DOUBLE_RS),
    ("python3", "py", DOUBLE_PY),
    ("javac", "java", DOUBLE_JAVA),
    ("node", "js", DOUBLE_JS),
];

#[test]
fn every_language_runs_in_every_sandbox() {
    // Rust usually lives in one user's home; `isolation` runs it in both tiers.
    for (tool, extension, source) in LANGUAGES.into_iter().filter(|(tool, ..)| *tool != "rustc") {
        for work in Workspace::in_every_sandbox(&[tool]) {
            work.one_test("21", "42").judge(&format!("a.{extension}"), source, "").is("AC");
        }
    }
}

#[test]
fn any_file_name_and_any_way_of_saving_works() {
    let work = Workspace::new();
    work.one_test("21", "42");
    for (_, extension, source) in LANGUAGES.into_iter().filter(|(tool, ..)| has_all(&[tool], false))
    {
        work.judge(&format!("random.{extension}"), source, "").is("AC");
        let from_windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        work.judge(&format!("-o @it's (1) é.v2.{extension}"), &from_windows, "").is("AC");
    }
    let name = OsStr::from_bytes(b"\xff\x1b.rs");
    std::fs::write(work.path("").join(name), "fn main() {}").unwrap();
    let output = Output::of(work.command("judge -p t").arg(name), b"");
    output.exits(1).never_says("\x1b");
    work.paste(output.reproduction()).exits(1).says("WA");
}

#[test]
fn a_syntax_error_is_ce_and_names_the_users_file() {
    let work = Workspace::new();
    work.one_test("", "");
    for (_, extension, _) in LANGUAGES.into_iter().filter(|(tool, ..)| has_all(&[tool], false)) {
        let name = format!("broken.{extension}");
        work.judge(&name, "this is ) wrong", "").is("CE").because(&name);
    }
    work.judge("library.rs", "#![crate_type = \"lib\"]", "").is("CE").because("no program");
}

#[test]
fn headers_beside_a_source_are_found_and_a_change_to_one_rebuilds() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("", "1")
        .write("s/a.h", "#include \"lib/b.h\"")
        .write("s/lib/b.h", "#include \"../c.h\"")
        .write("s/c.h", "#define N 1");
    let source = "#include <stdio.h>\n#include <a.h>\nint main(void) { printf(\"%d\", N); }";
    work.judge("s/a.c", source, "").is("AC");
    work.write("s/c.h", "#define N 2").judge("s/a.c", source, "").is("WA");
    work.write("s/other.c", "int main(void) {}")
        .judge("s/b.c", "#include \"other.c\"", "")
        .is("CE");
}

#[test]
fn programs_are_linked_statically() {
    needs!("gcc");
    let source = "#include <stdio.h>\n#include <sys/auxv.h>\nint main(void) { puts(getauxval(AT_BASE) ? \"dynamic\" : \"static\"); }";
    Workspace::new().one_test("", "static").judge("a.c", source, "").is("AC");
}

#[test]
fn flags_come_from_the_users_table_an_option_or_the_package() {
    needs!("gcc");
    let work = Workspace::new();
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }";
    work.one_test("", "1").judge("a.c", source, "").is("CE");
    work.write("config/rinkside/languages.toml", "[c]\nflags = '-DN=1'")
        .judge("a.c", source, "")
        .is("AC");
    work.write("mine.toml", "[c]\nflags = '-DN=2'")
        .judge("a.c", source, "--languages mine.toml")
        .is("WA");
    work.write(
        "t/problem.toml",
        "languages.c.flags = '-DN=3'\n[[tests]]\nname = 'a'\ninput = ''\nanswer = 3",
    );
    work.judge("a.c", source, "").is("AC");
    work.edit("t/problem.toml", "languages.c.flags", "languages.c.locate")
        .run("judge a.c -p t")
        .exits(2)
        .says("unknown key `locate`");
}

#[test]
fn a_user_can_add_a_language() {
    let work = Workspace::new();
    work.write(
        "mine.toml",
        "[shell]\nextensions = ['sh']\ntools = ['sh']\nrun = '{tool} {source}'\nprocesses = true",
    );
    work.one_test("a\nb", "b a").judge("a.sh", "cat | sort -r", "--languages mine.toml").is("AC");
    work.run("judge a.sh -p t").exits(2).says("no known language");
}

#[test]
fn a_flag_that_the_toolchain_lacks_is_left_out_and_a_broken_toolchain_is_not_ce() {
    needs!("gcc");
    let work = Workspace::new();
    work.one_test("1", "2")
        .write("new.toml", "[c]\nsupported = [['-std=gnu99999', '-std=gnu11'], ['-no-such-flag']]");
    work.judge("a.c", DOUBLE_C, "--languages new.toml").is("AC");
    work.run("doctor --languages new.toml").says("-std=gnu11 -O2");
    work.write("bad.toml", "[c]\nflags = '-no-such-flag'");
    work.run("judge a.c -p t --languages bad.toml")
        .exits(3)
        .says("fails on an empty program")
        .never_says("CE");
}

#[test]
fn a_missing_toolchain_is_named_and_verify_skips_its_solutions() {
    needs!("gcc");
    let work = Workspace::new();
    work.write("config/rinkside/languages.toml", "[java]\ntools = ['no-such-javac']")
        .write("p/a.java", DOUBLE_JAVA);
    work.doubling_package("[[tests]]\nname = 'a'\ninput = '1'\n[[solutions]]\nsource = 'a.java'");
    work.run("judge p/a.java p/double.c -p p")
        .exits(3)
        .says("`no-such-javac`")
        .says("install a JDK")
        .says("AC  p/double.c");
    work.run("doctor").exits(0).says("missing Java").says("install a JDK");
    let package =
        &work.run("verify p --json").exits(0).says("skipped p/a.java").json()["packages"][0];
    assert!(package["ok"] == true && package["submissions"][1]["verdict"].is_null());
}

#[test]
fn python_behind_a_shim_outside_usr_runs() {
    for work in Workspace::in_every_sandbox(&["python3"]) {
        Output::of(work.program("python3").args(["-m", "venv", "--without-pip", "private"]), b"")
            .exits(0);
        let shim =
            format!("#!/bin/sh\nexec {} \"$@\"\n", work.path("private/bin/python3").display());
        work.write("shims/python3", shim)
            .one_test("", "private")
            .write("a.py", "import sys; print(sys.prefix.split('/')[-1])");
        std::fs::set_permissions(
            work.path("shims/python3"),
            std::fs::Permissions::from_mode(0o755),
        )
        .unwrap();
        Output::of(work.command("judge a.py -p t").env("PATH", work.path("shims")), b"").exits(0);
    }
}

#[test]
fn a_tool_in_a_conda_environment_finds_its_own_files() {
    for work in Workspace::in_every_sandbox(&[]) {
        work.write("conda/conda-meta/history", "")
            .write("conda/bin/answer", "#!/bin/sh\nexec cat $CONDA_PREFIX/libexec/answer\n")
            .write("conda/libexec/answer", "42")
            .write("l.toml", "[x]\nextensions = ['x']\ntools = ['answer']\nrun = '{tool}'")
            .write("a.x", "-")
            .one_test("", "42");
        let executable = std::fs::Permissions::from_mode(0o755);
        std::fs::set_permissions(work.path("conda/bin/answer"), executable).unwrap();
        let mut command = work.command("judge a.x -p t --languages l.toml");
        Output::of(command.env("PATH", work.path("conda/bin")), b"").exits(0);
    }
}

#[test]
fn the_further_languages_run_in_both_tiers() {
    for (tool, name, source) in [
        ("pypy3", "a.pypy", DOUBLE_PY),
        (
            "go",
            "a.go",
            "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }",
        ),
        (
            "mcs",
            "a.cs",
            "class A { static void Main() { System.Console.WriteLine(2 * int.Parse(System.Console.ReadLine())); } }",
        ),
        ("ghc", "a.hs", "main = readLn >>= print . (* 2)"),
        ("kotlinc", "a.kt", "fun main(args: Array<String>) { println(2 * readLine()!!.toInt()) }"),
    ] {
        for tier in ["container", "landlock"].into_iter().filter(|_| has_all(&[tool], false)) {
            Workspace::new()
                .one_test("21", "42")
                .judge(name, source, &format!("--sandbox {tier}"))
                .is("AC");
        }
    }
}

#[test]
fn java_is_compiled_for_whichever_version_is_installed() {
    needs!("javac");
    let source = "public class A { public static void main(String[] x) throws Exception {
        java.io.DataInputStream own = new java.io.DataInputStream(A.class.getResourceAsStream(\"A.class\"));
        own.skipBytes(6);
        System.out.println(System.getProperty(\"java.class.version\").equals(own.readShort() + \".0\")); } }";
    Workspace::new().one_test("", "true").judge("A.java", source, "").is("AC");
}

#[test]
fn a_precompiled_header_changes_no_verdict_even_when_it_is_damaged() {
    needs!("g++");
    let work = Workspace::new().with_empty_cache();
    let source =
        |rest: &str| format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {rest}; }}\n");
    let headers = || {
        let entries = std::fs::read_dir(work.cache.join("v1/entries"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        Vec::from_iter(
            entries.filter(|path| path.extension().is_some_and(|extension| extension == "gch")),
        )
    };
    work.one_test("", "1").judge("a.cpp", &source("1"), "").is("AC");
    assert!(headers().is_empty());
    work.judge("a.cpp", &source("2"), "").is("WA");
    work.judge("a.cpp", &source("unknown"), "").is("CE").because("a.cpp:2:");
    std::fs::write(&headers()[0], "damaged").unwrap();
    work.judge("a.cpp", &source("0 + 1"), "").is("AC");
    assert!(headers().is_empty());
}

#[test]
fn a_library_outside_the_folder_is_explained_and_once_exposed_its_edits_count() {
    needs!("gcc");
    let work = Workspace::new();
    let source =
        format!("#include <mine/two.h>\n{}", crate::support::DOUBLE_C.replace("2 *", "TWO *"));
    work.one_test("1", "2").write("lib/mine/two.h", "#define TWO 2\n");
    work.judge("a.c", &source, "").is("CE").because("library = [");
    let library = work.path("lib");
    work.write("l.toml", format!("[c]\nflags = '-I{0}'\nexpose = ['{0}']", library.display()));
    work.judge("a.c", &source, "--languages l.toml").is("AC");
    work.edit("lib/mine/two.h", "2", "3").judge("a.c", &source, "--languages l.toml").is("WA");
}
