//! The tutorial, the help, and what shells and editors are given.

use std::path::Path;

use crate::support::{BINARY, Output, Workspace, needs, search_path};

/// A block that names a file is written to it. In a `console` block each command is run, and has to
/// print the lines under it, in which `…` stands for anything.
fn follow(page: &str, work: &Workspace) -> usize {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let (path, mut commands) = (format!("{folder}:{}", search_path()), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once(' ') {
            work.write(name, body);
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let output =
                Output::of(work.program("bash").args(["-c", command]).env("PATH", &path), b"");
            assert!(output.status == 0 || output.status == 1, "{output}");
            for part in shown.lines().flat_map(|line| line.split('…')) {
                output.says(part.trim());
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_tutorial_works_as_written() {
    needs!("g++", "python3");
    assert!(follow(include_str!("../../docs/tutorial.md"), &Workspace::new()) >= 8);
}

#[test]
fn the_failure_in_the_readme_is_real() {
    let work = Workspace::new();
    work.run("new problems/rink --from rink").exits(0);
    assert_eq!(follow(include_str!("../../README.md"), &work), 2);
}

#[test]
fn every_command_has_an_example_a_row_in_the_manual_and_completions() {
    let work = Workspace::new();
    let help = work.run("--help").stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = Vec::from_iter(names.filter(|name| !["", "help"].contains(name)));
    assert!(names.contains(&"verify") && names.contains(&"schema"), "{names:?}");
    for name in &names {
        let help = work.run(&format!("{name} --help")).stdout;
        assert!(help.split_once("Example: ").unwrap().1.contains(&format!("rinkside {name}")));
        assert!(include_str!("../../docs/commands.md").contains(&format!("| `{name}")), "{name}");
    }
    for shell in ["zsh", "fish"] {
        work.run(&format!("completions {shell}")).exits(0).says("sanitize");
    }
    work.write("rinkside.bash", work.run("completions bash").stdout);
    let complete = "source rinkside.bash; COMP_WORDS=(rinkside judge --san); COMP_CWORD=2; _rinkside rinkside --san judge; echo $COMPREPLY";
    assert_eq!(work.paste(complete).stdout, "--sanitize\n");
    assert!(work.run("schema").exits(0).json()["properties"]["reference"].is_object());
}
