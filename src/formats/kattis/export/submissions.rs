//! The solutions of an export, filed by verdict.

use std::collections::HashSet;

use super::exporter::{Exporter, Judged, safe_name};
use crate::formats::kattis::programs::language_code;
use crate::problem::Solution;
use crate::util::Verdict::{self, *};
use crate::util::{Error, ErrorKind, Result, files, limits, text};

/// For a solution that no folder describes. A comment then lists its verdicts.
const MIXED: &str = "mixed";

fn folder_for(verdicts: &[Verdict]) -> &'static str {
    match verdicts {
        [Accepted] => "accepted",
        [WrongAnswer] => "wrong_answer",
        [TimeLimit] => "time_limit_exceeded",
        [RuntimeError | MemoryLimit, rest @ ..]
            if rest
                .iter()
                .all(|other| matches!(other, RuntimeError | MemoryLimit | OutputLimit)) =>
        {
            "run_time_error"
        }
        _ => MIXED,
    }
}

fn domjudge_name(verdict: Verdict) -> &'static str {
    match verdict {
        Accepted => "CORRECT",
        WrongAnswer => "WRONG-ANSWER",
        TimeLimit => "TIMELIMIT",
        OutputLimit => "OUTPUT-LIMIT",
        CompileError => "COMPILER-ERROR",
        RuntimeError | MemoryLimit | JudgeError => "RUN-ERROR",
    }
}

impl Exporter<'_> {
    pub fn add_submissions(&mut self) -> Result<()> {
        let mut taken = HashSet::new();
        for solution in self.problem.all_solutions() {
            let filed = self
                .files_of(&solution.source)
                .and_then(|files| Ok((files, self.filing(&solution)?)));
            let ((language, mut source), (folder, verdicts)) = match filed {
                Err(error) if matches!(error.kind, ErrorKind::Usage | ErrorKind::Toolchain) => {
                    let source = solution.source.display();
                    self.warnings.push(format!("{source} is left out: {}", error.message));
                    continue;
                }
                filed => filed?,
            };
            if folder == MIXED && !text::contains(&source.main().bytes, "@EXPECTED_RESULTS@") {
                let mark = if language.starts_with("py") {
                    "#"
                } else if language == "haskell" {
                    "--"
                } else {
                    "//"
                };
                let names: Vec<&str> = verdicts.into_iter().map(domjudge_name).collect();
                source.files[0]
                    .bytes
                    .extend(format!("{mark} @EXPECTED_RESULTS@: {}\n", names.join(", ")).bytes());
            }
            let stem =
                safe_name(&solution.source.file_stem().unwrap_or_default().to_string_lossy());
            let (own_stem, extension) = source.main().name.rsplit_once('.').unwrap_or_default();
            let is_one_file = source.files.len() == 1 && (language != "java" || own_stem == stem);
            let name = |number: usize| {
                let stem = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
                let is_one_file = is_one_file && (number == 1 || language != "java");
                let ending = if is_one_file { format!(".{extension}") } else { String::new() };
                (format!("submissions/{folder}/{stem}{ending}"), is_one_file)
            };
            let (name, is_one_file) = (1..)
                .map(name)
                .find(|(name, _)| taken.insert(name.to_lowercase()))
                .unwrap_or_default();
            if is_one_file {
                self.writer.add(&name, &source.main().bytes)?
            } else {
                // DOMjudge finds such a solution by its folder's entry, and looks no deeper.
                self.writer.add_folder(&format!("{name}/"))?;
                self.add_files(&name, &source.files)?;
                if self.is_for_domjudge() && source.files.iter().any(|file| file.name.contains('/'))
                {
                    let source = solution.source.display();
                    self.warnings.push(format!(
                        "{source} has files in subfolders, which DOMjudge will not submit"
                    ));
                }
            }
        }
        let build = &self.problem.build;
        for (language, parts) in &build.included {
            for (name, path) in parts {
                let bytes = build.fill(files::read(path, limits::PROGRAM_BYTES, "a program")?);
                self.writer.add(&format!("include/{}/{name}", language_code(language)), bytes)?;
            }
        }
        Ok(())
    }

    /// Kattis accepts whatever earns a point, so a solution is judged if its package leaves that open.
    fn filing(&self, solution: &Solution) -> Result<(&'static str, Vec<Verdict>)> {
        let (is_scored, expect) = (self.problem.rules.is_scored(), &solution.expect);
        let is_partial =
            |(least, most): (f64, f64)| least > 0.0 && most < self.problem.rules.best_score();
        if is_scored && !self.is_scored {
            let Judged { verdict, has_best_score, .. } = self.facts.judge(&solution.source)?;
            let verdict =
                if verdict == Accepted && !has_best_score { WrongAnswer } else { verdict };
            return Ok((folder_for(&[verdict]), vec![verdict]));
        }
        if solution.is_partial || solution.score.is_some_and(is_partial) {
            return Ok(("partially_accepted", Vec::new()));
        }
        let is_plain = !is_scored && !expect.is_empty() && solution.rules.is_empty();
        // DOMjudge reports an error for a folder that is no verdict.
        let is_plain = is_plain && !(self.is_for_domjudge() && folder_for(expect) == MIXED);
        if solution.only.is_empty() && (*expect == [Accepted] || is_plain) {
            return Ok((folder_for(expect), expect.clone()));
        }
        match self.facts.judge(&solution.source)? {
            Judged { earns_points: true, has_best_score: false, .. } => {
                Ok(("partially_accepted", Vec::new()))
            }
            Judged { earns_points: true, verdict, .. } if verdict != Accepted => Err(Error::usage(
                "it fails only tests that are worth nothing, so Kattis would accept it",
            )),
            Judged { verdict, .. } => Ok((folder_for(&[verdict]), vec![verdict])),
        }
    }
}
