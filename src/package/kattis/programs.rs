//! The programs of a Kattis package: validators, and submissions filed by verdict.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::package::{Problem, Solution};
use crate::verdict::Verdict::{self, *};
use crate::{files, limits, text};

/// Of the format's languages, whether or not Rinkside has them.
const SOURCES: [&str; 19] = [
    "c", "cc", "cpp", "cxx", "c++", "C", "java", "py", "py3", "rs", "js", "kt", "go", "cs", "hs",
    "rb", "pl", "ctd", "viva",
];
const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

/// Each folder, the verdicts that it asks for, and those that it allows besides.
const FOLDERS: [(&str, &[Verdict], &[Verdict]); 4] = [
    ("accepted", &[Accepted], &[]),
    ("wrong_answer", &[WrongAnswer], &[]),
    ("time_limit_exceeded", &[TimeLimit], &[WrongAnswer]),
    ("run_time_error", CRASHES, &[WrongAnswer, TimeLimit]),
];

pub fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    files::entries(folder)
        .unwrap_or_default()
        .into_iter()
        .filter(|path| !files::is_hidden(path))
        .collect()
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCES.iter().any(|known| extension == *known))
}

/// The one source of a program, which is a file or a folder. `None` for a stray file.
pub fn source_of(program: &Path) -> Result<Option<PathBuf>> {
    let unsupported = |what: &str| {
        Error::package(format!("{} {what}, which is not supported", program.display()))
    };
    let entries =
        if program.is_dir() { visible_entries(program) } else { vec![program.to_owned()] };
    if program.is_dir()
        && entries.iter().any(|path| path.ends_with("build") || path.ends_with("run"))
    {
        return Err(unsupported("has a `build` or `run` script"));
    }
    let source = match &entries.into_iter().filter(|path| is_source(path)).collect::<Vec<_>>()[..] {
        [] => return Ok(None),
        [only] => only.clone(),
        _ => return Err(unsupported("has several source files")),
    };
    if source.canonicalize().is_ok_and(|real| !is_source(&real)) {
        return Err(Error::package(format!(
            "{} is a link to another kind of file",
            source.display()
        )));
    }
    let bytes = files::read(&source, limits::SOURCE_BYTES, "a source")?;
    match source.extension().and_then(|extension| extension.to_str()) {
        Some("py") if is_python_2(&bytes) => Err(unsupported("is in Python 2")),
        Some("ctd" | "viva") => Err(unsupported("is a checktestdata or VIVA file")),
        _ => Ok(Some(source)),
    }
}

/// By its first line, or by what Python 3 no longer has.
fn is_python_2(source: &[u8]) -> bool {
    let mut lines = source.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let shebang = lines.clone().next().filter(|line| line.starts_with(b"#!")).unwrap_or_default();
    let is_old = |line: &[u8]| {
        let prints = line
            .strip_prefix(b"print ")
            .is_some_and(|rest| !rest.trim_ascii().starts_with(b"(") && !rest.starts_with(b"="));
        prints
            || !line.starts_with(b"#")
                && (text::contains(line, "raw_input(") || text::contains(line, "xrange("))
    };
    text::contains(shebang, "python2") || !text::contains(shebang, "python3") && lines.any(is_old)
}

/// A program that cannot be used gets a warning, and the others go on.
pub fn sources_in(folder: &Path, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let usable = |program: PathBuf| {
        source_of(&program)
            .map_err(|error| warnings.push(format!("skipped: {}", error.message)))
            .ok()
            .flatten()
    };
    visible_entries(folder).into_iter().filter_map(usable).collect()
}

pub fn add_submissions(root: &Path, problem: &mut Problem) {
    for folder in
        visible_entries(&root.join("submissions")).into_iter().filter(|path| path.is_dir())
    {
        let known = FOLDERS.iter().find(|(name, ..)| folder.ends_with(name));
        let mut unclaimed = 0;
        for source in sources_in(&folder, &mut problem.warnings) {
            let (expect, tolerates) = match (stated_verdicts(&source), known) {
                (Some(stated), _) => (stated, Vec::new()),
                (None, Some((_, expect, tolerates))) => (expect.to_vec(), tolerates.to_vec()),
                (None, None) => {
                    unclaimed += 1;
                    continue;
                }
            };
            problem.solutions.push(Solution {
                expect,
                tolerates: Some(tolerates),
                ..Solution::accepted(source)
            });
        }
        if unclaimed > 0 {
            problem
                .warnings
                .push(format!("skipped {}: its name is not a verdict", folder.display()));
        }
    }
    let accepted = problem.solutions.iter().filter(|solution| solution.expect == [Accepted]);
    let speed = |source: &&PathBuf| {
        SOURCES
            .iter()
            .position(|known| source.extension().is_some_and(|extension| extension == *known))
    };
    problem.reference = accepted.map(|solution| &solution.source).min_by_key(speed).cloned();
}

/// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn stated_verdicts(source: &Path) -> Option<Vec<Verdict>> {
    let text =
        String::from_utf8_lossy(&files::read(source, limits::SOURCE_BYTES, "a source").ok()?)
            .to_uppercase()
            .replace('_', "-");
    let names = text
        .split_once("@EXPECTED-RESULTS@:")?
        .1
        .lines()
        .next()?
        .split(|c: char| !c.is_alphabetic() && c != '-');
    let verdicts = names.flat_map(|name| match name {
        "CORRECT" | "ACCEPTED" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" => &[WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => CRASHES,
        "OUTPUT-LIMIT" => &[OutputLimit],
        "COMPILER-ERROR" => &[CompileError],
        _ => &[][..],
    });
    Some(verdicts.copied().collect::<Vec<_>>()).filter(|verdicts| !verdicts.is_empty())
}
