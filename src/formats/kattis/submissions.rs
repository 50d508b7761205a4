//! The submissions of a Kattis package, and what their folders, their comments and
//! `submissions.yaml` say of them.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::loader::Loader;
use super::programs::language_id;
use super::settings::{folder_of, lineage};
use crate::formats::links;
use crate::formats::outputs::is_outputs;
use crate::formats::yaml::Yaml;
use crate::host::Role;
use crate::problem::{Rule, Scope, Solution};
use crate::util::Verdict::{self, *};
use crate::util::{Result, files, limits, text};

const CRASHES: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];
const BRUTE_FORCE: &[Verdict] = &[TimeLimit, RuntimeError, MemoryLimit, OutputLimit];
const FAILURES: &[Verdict] = &[WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit];
const EXPECTED_RESULTS: &str = "@EXPECTED-RESULTS@";
const PARTIAL: &str = "partially_accepted";

/// Each folder, the verdicts that it asks for, and those that the legacy format allows besides.
const FOLDERS: [(&str, &[Verdict], &[Verdict]); 7] = [
    ("accepted", &[Accepted], &[]),
    (PARTIAL, &[], &[]),
    ("wrong_answer", &[WrongAnswer], &[]),
    ("time_limit_exceeded", &[TimeLimit], &[WrongAnswer]),
    ("run_time_error", CRASHES, &[WrongAnswer, TimeLimit]),
    ("rejected", FAILURES, &[]),
    ("brute_force", BRUTE_FORCE, &[]),
];
const MISSPELT: [(&str, &str); 3] = [
    ("runtime_error", "run_time_error"),
    ("time_limit", "time_limit_exceeded"),
    ("timelimit", "time_limit_exceeded"),
];
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// An entry of `submissions.yaml`.
struct Pattern {
    written: String,
    glob: GlobMatcher,
    entry: Yaml,
}

impl Pattern {
    fn new((written, entry): (String, Yaml)) -> Result<Self> {
        let glob = GlobBuilder::new(written.trim_end_matches('/')).literal_separator(true).build();
        let glob = glob.map_err(|cause| entry.error(cause.to_string()))?.compile_matcher();
        Ok(Self { written, glob, entry })
    }

    fn matches(&self, name: &str) -> bool {
        lineage(name).any(|name| !name.is_empty() && self.glob.is_match(name))
    }
}

impl Loader<'_> {
    pub fn add_submissions(&mut self) -> Result<()> {
        let file = self.read_yaml(&self.root.join("submissions/submissions.yaml"))?;
        self.problem.warnings.extend(file.iter().flat_map(Yaml::dropped_parts));
        let entries = file.map_or(Ok(Vec::new()), |file| file.entries())?;
        let patterns = entries.into_iter().map(Pattern::new).collect::<Result<Vec<_>>>()?;
        let mut names = Vec::new();
        let (folders, mut loose): (Vec<_>, Vec<_>) =
            self.entries("submissions").into_iter().partition(|path| path.is_dir());
        loose.retain(|path| !path.ends_with("submissions.yaml"));
        if self.has_domjudge_file() {
            loose.extend(
                self.entries("").into_iter().filter(|path| links::source_rank(path).is_some()),
            );
        }
        for path in loose {
            let source = self.usable_program(&path, Role::Submission);
            match source.map(|source| self.solution(&source, "", &[])).transpose()? {
                Some(None) => {
                    self.warn(format!("skipped {}: it is in no verdict's folder", path.display()))
                }
                solution => self.problem.solutions.extend(solution.flatten()),
            }
        }
        for folder in folders {
            let written = folder.file_name().unwrap_or_default().to_string_lossy();
            let meant =
                MISSPELT.iter().find(|(wrong, _)| *wrong == written).map(|(_, right)| *right);
            for path in
                self.entries(Path::new("submissions").join(folder.file_name().unwrap_or_default()))
            {
                let source = match self.is("submit-answer") && is_outputs(&path) {
                    true => self.boundary.check(&path).map(|()| Some(path))?,
                    false => self.usable_program(&path, Role::Submission),
                };
                let Some(source) = source else { continue };
                let name =
                    format!("{written}/{}", source.file_name().unwrap_or_default().display());
                let own: Vec<&Pattern> =
                    patterns.iter().filter(|pattern| pattern.matches(&name)).collect();
                match self.solution(&source, meant.unwrap_or(&written), &own)? {
                    Some(solution) => self.problem.solutions.push(solution),
                    None => self.warn(format!(
                        "skipped {}: `{written}` is not a verdict",
                        source.display()
                    )),
                }
                if let Some(meant) = meant {
                    self.warn(format!("{} is taken for `{meant}`", folder.display()));
                }
                names.push(name);
            }
        }
        let is_idle = |pattern: &&Pattern| {
            !names.iter().any(|name| pattern.matches(name))
                && pattern.entry.any(&RULE_KEYS).is_given()
        };
        for pattern in patterns.iter().filter(is_idle) {
            let (place, written) = (pattern.entry.place(), &pattern.written);
            self.warn(format!("{place}: `{written}` matches no submission"));
        }
        let all = self.problem.solutions.iter();
        let accepted = all.filter(|own| own.expect == [Accepted] && !own.is_partial);
        let accepted =
            accepted.filter(|own| !(self.is("submit-answer") && is_outputs(&own.source)));
        let fastest = accepted
            .map(|solution| &solution.source)
            .min_by_key(|source| links::source_rank(source).unwrap_or(usize::MAX));
        self.problem.reference = self.problem.reference.take().or(fastest.cloned());
        Ok(())
    }

    /// `None` if nothing says what to expect of it.
    fn solution(
        &mut self,
        source: &Path,
        folder: &str,
        patterns: &[&Pattern],
    ) -> Result<Option<Solution>> {
        let (comments, known) =
            (self.comments(source), FOLDERS.iter().find(|(name, ..)| *name == folder));
        let stated = stated_verdicts(&comments);
        let words = words_after(EXPECTED_RESULTS, &comments);
        if let Some(unknown) = words.into_iter().find(|word| verdicts_called(word).is_none()) {
            self.warn(format!(
                "{}: `{unknown}` after @EXPECTED_RESULTS@ is no verdict, and is ignored",
                source.display()
            ));
        }
        let (expect, tolerates) = match (&stated, known) {
            (Some(stated), _) => (stated.clone(), Vec::new()),
            (None, Some((_, expect, tolerates))) => (expect.to_vec(), tolerates.to_vec()),
            (None, None) => Default::default(),
        };
        let mut solution = Solution {
            expect,
            tolerates: Some(tolerates),
            ..Solution::accepted(source.to_owned())
        };
        solution.is_partial = folder == PARTIAL && self.problem.rules.is_scored();
        let secret =
            self.problem.rules.groups.iter().filter(|group| folder_of(&group.name) == "secret");
        solution.groups =
            secret.map(|group| group.name.clone()).zip(stated_grades(&comments)).collect();
        let mut by_folder = None;
        if !self.is_legacy && stated.is_none() && !solution.expect.is_empty() {
            let permitted = [&[Accepted], &solution.expect[..]].concat();
            let permitted = if folder == "accepted" { vec![Accepted] } else { permitted };
            by_folder = Some(Rule {
                permitted: Some(permitted),
                required: Some(solution.expect.clone()),
                ..Rule::default()
            });
            solution.tolerates = Some(Vec::new());
        }
        for pattern in patterns {
            let entry = &pattern.entry;
            let notes = self.problem.build.of_program_mut(source);
            let is_open = notes.language.is_some() || links::source_rank(source).is_none();
            let language =
                entry.get("language").text()?.filter(|code| code != "python3" || is_open);
            notes.language =
                language.map(|code| language_id(&code).to_owned()).or(notes.language.take());
            notes.entry = entry.get("entrypoint").text()?.or(notes.entry.take());
            let usual = by_folder.take_if(|_| pattern.written == folder);
            if usual.is_some() || entry.any(&RULE_KEYS).is_given() {
                solution.rules.push(rule(entry, usual.unwrap_or_default())?);
            }
            for part in entry
                .entries()?
                .into_iter()
                .filter(|(key, _)| ![&RULE_KEYS[..], &OTHER_KEYS].concat().contains(&key.as_str()))
            {
                let part = Pattern::new(part)?;
                solution.rules.push(rule(
                    &part.entry,
                    Rule { scope: Some(self.scope(&part)?), ..Rule::default() },
                )?);
            }
        }
        solution
            .rules
            .extend(by_folder.map(|usual| rule(&Yaml::empty(source), usual)).transpose()?);
        let says_nothing = known.is_none() && stated.is_none() && solution.rules.is_empty();
        Ok((!says_nothing).then_some(solution))
    }

    fn scope(&self, pattern: &Pattern) -> Result<Scope> {
        let tests =
            self.problem.tests.iter().map(|test| &test.name).filter(|name| pattern.matches(name));
        let groups = self.problem.rules.groups.iter().map(|group| &group.name);
        let groups = groups.filter(|name| pattern.glob.is_match(name));
        let scope = Scope {
            written: pattern.written.clone(),
            names: tests.chain(groups).cloned().collect(),
        };
        if scope.names.is_empty() && scope.written != "sample" {
            let help = text::suggest(&scope.written, RULE_KEYS.iter().chain(&OTHER_KEYS))
                .filter(|help| help.starts_with("did you"));
            return Err(pattern
                .entry
                .error(format!("`{}` matches no test", scope.written))
                .help(help));
        }
        Ok(scope)
    }

    /// The text of its sources, in capitals.
    fn comments(&self, source: &Path) -> String {
        let parts =
            self.problem.build.of_program(source).into_iter().flat_map(|notes| &notes.parts);
        let paths = [source].into_iter().chain(parts.map(|(_, path)| path.as_path()));
        let texts =
            paths.filter_map(|path| files::read(path, limits::SOURCE_BYTES, "a source").ok());
        String::from_utf8_lossy(&texts.collect::<Vec<_>>().join(&b'\n'))
            .to_uppercase()
            .replace('_', "-")
    }
}

/// The entry's keys, laid over `usual`.
fn rule(entry: &Yaml, usual: Rule) -> Result<Rule> {
    let verdicts = |key| -> Result<Option<Vec<Verdict>>> {
        let (given, mut all) = (entry.get(key), Vec::new());
        for word in given.words()? {
            all.extend(
                verdicts_called(&word)
                    .ok_or_else(|| given.error(format!("`{word}` is not AC, WA, TLE or RTE")))?,
            );
        }
        Ok(given.is_given().then_some(all))
    };
    let mut rule = Rule {
        permitted: verdicts("permitted")?.or(usual.permitted),
        required: verdicts("required")?.or(usual.required),
        message: entry.get("message").text()?,
        score: entry.get("score").range()?,
        ..usual
    };
    let choices = ["true", "false", "lower", "upper"];
    let choice = entry.get("use_for_time_limit").choice(&choices)?.map(|index| choices[index]);
    match choice {
        Some("lower") => rule
            .permitted
            .get_or_insert([&[Accepted], FAILURES].concat())
            .retain(|verdict| *verdict != TimeLimit),
        Some("upper") => rule.required = Some(vec![TimeLimit]),
        _ => {}
    }
    rule.bounds_time = choice != Some("false")
        && rule.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&TimeLimit));
    Ok(rule)
}

fn verdicts_called(name: &str) -> Option<&'static [Verdict]> {
    Some(match name {
        "AC" | "CORRECT" | "ACCEPTED" => &[Accepted],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[WrongAnswer],
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimit],
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => CRASHES,
        "OUTPUT-LIMIT" => &[OutputLimit],
        "COMPILER-ERROR" => &[CompileError],
        _ => return None,
    })
}

fn words_after<'t>(tag: &str, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
    let line = text.split_once(tag).and_then(|(_, rest)| rest.lines().next()).unwrap_or_default();
    line.split(|c: char| !c.is_alphabetic() && c != '-')
        .filter(|word| word.contains(char::is_alphabetic))
}

/// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn stated_verdicts(text: &str) -> Option<Vec<Verdict>> {
    let verdicts: Vec<Verdict> = words_after(EXPECTED_RESULTS, text)
        .filter_map(verdicts_called)
        .flatten()
        .copied()
        .collect();
    (!verdicts.is_empty()).then_some(verdicts)
}

/// `@EXPECTED_GRADES@ AC TLE`, with one verdict for each secret group.
fn stated_grades(text: &str) -> impl Iterator<Item = Vec<Verdict>> {
    words_after("@EXPECTED-GRADES@", text).filter_map(verdicts_called).map(<[Verdict]>::to_vec)
}
