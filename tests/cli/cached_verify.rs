//! What `verify` does not run again, and every kind of change after which it must.

use std::os::unix::fs::PermissionsExt;

use crate::support::{DOUBLE_C, Output, Workspace, needs};

const CHECKER: &str = "#include <stdio.h>\nint main(int n, char **v) { long a, b; fscanf(fopen(v[2], \"r\"), \"%ld\", &a); return scanf(\"%ld\", &b) == 1 && a == b ? 42 : 43; }";

fn package() -> Workspace {
    let work = Workspace::new().with_empty_cache();
    work.doubling_package(
        "checker = 'kattis:check.c'\n[[tests]]\nname = 'a'\nfile = 'a.in'\n[[solutions]]\nsource = 'other.c'\n\
         [[pitfalls]]\nname = 'p'\nwhy = 'w'\nsolution = 'buggy.c'\nexpect = 'WA'\nshows = { a = '15' }",
    );
    work.write("p/a.in", "7\n").write("p/check.c", CHECKER).write("p/two.h", "#define TWO 2\n");
    work.write("p/other.c", format!("#include \"two.h\"\n{}", DOUBLE_C.replace("2 *", "TWO *")));
    work.run("verify p").exits(0);
    work
}

/// The solutions that really ran.
fn ran(output: &Output) -> String {
    let all = output.json()["packages"][0]["submissions"].as_array().unwrap().clone();
    let fresh = all.iter().filter(|solution| solution["cached"] == false);
    fresh
        .map(|solution| solution["path"].as_str().unwrap().trim_start_matches("p/"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn only_what_has_changed_runs_again() {
    needs!("gcc");
    let (work, all) = (package(), "double.c other.c buggy.c");
    let settled = |options: &str| {
        let first = ran(&work.run(&format!("verify p --json {options}")));
        work.run("verify p");
        assert_eq!(ran(&work.run("verify p --json")), "");
        first
    };
    assert_eq!(settled(""), "");
    work.run("verify p").says("3 unchanged and not run again without --rerun");
    for options in ["--rerun", "--time-limit 3", "--memory-limit 100", "--sandbox none"] {
        assert_eq!(settled(options), all, "{options}");
    }
    for (name, from, to, expected) in [
        ("other.c", "long n", "long  n", "other.c"),
        ("two.h", "2", "(2)", "other.c"),
        ("problem.toml", "why = 'w'", "why = 'x'", ""),
        ("check.c", "a == b", "b == a", all),
        ("a.in", "7", "+7", all),
        ("problem.toml", "checker", "limits = { time = 4 }\nchecker", all),
        ("problem.toml", "checker", "languages.c.flags = '-O1'\nchecker", all),
    ] {
        work.edit(&format!("p/{name}"), from, to);
        assert_eq!(settled(""), expected, "{name}: {to}");
    }
}

#[test]
fn a_remembered_success_never_hides_a_new_fault() {
    needs!("gcc");
    let work = package();
    for (name, from, to) in [
        ("two.h", "2", "3"),
        ("problem.toml", "'15'", "'16'"),
        ("a.in", "7", "8"),
        ("check.c", "a == b", "a <= b"),
    ] {
        work.run("verify p").exits(0);
        work.edit(&format!("p/{name}"), from, to);
        // A failure is not remembered either.
        work.run("verify p").exits(1);
        work.run("verify p").exits(1);
        work.edit(&format!("p/{name}"), to, from);
        work.run("verify p").exits(0);
    }
    work.write("outside.c", DOUBLE_C).edit("p/problem.toml", "'other.c'", "'../outside.c'");
    work.run("verify p").exits(0);
    work.edit("outside.c", "2 *", "3 *").run("verify p").exits(1);
}

#[test]
fn switching_the_tool_behind_a_shim_is_noticed() {
    let work = Workspace::new().with_empty_cache();
    let script = |name: &str, body: &str| {
        work.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(work.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    };
    work.write(
        "p/problem.toml",
        "reference = 'a.own'\n[[tests]]\nname = 'a'\ninput = ''\nanswer = 'one'",
    )
    .write("p/a.own", "");
    for version in ["one", "two"] {
        script(&format!("env/versions/{version}/bin/own"), &format!("echo {version}"));
    }
    // The first is laid out as pyenv's, whose settings are watched. The second is asked every time.
    for shim in ["env/shims/own", "elsewhere/own"] {
        script(
            shim,
            &format!("echo {0}/versions/$(cat {0}/version)/bin/own", work.path("env").display()),
        );
        work.write(
            "config/rinkside/languages.toml",
            format!(
                "[own]\nextensions = ['own']\ntools = [{:?}]\nlocate = 'where'\nrun = '{{tool}}'",
                work.path(shim)
            ),
        );
        for (version, status) in [("one", 0), ("one", 0), ("one", 0), ("two", 1)] {
            work.write("env/version", version).run("verify p").exits(status);
        }
    }
}
