//! The checker and the interactor of an export, as one output validator.

use std::path::Path;

use super::exporter::{Exporter, flags};
use super::flat::flattened;
use super::programs::{HERE, build_in, in_folder, script};
use crate::checkers::Builtin;
use crate::checkers::convention::{Convention, Points};
use crate::formats::export::unsupported;
use crate::host::File;
use crate::problem::{Checker, Test};
use crate::util::{Result, shell};

const ADAPTER: &str = include_str!("scripts/adapter.py");
const UNORDERED: &str = include_str!("scripts/unordered.py");
const CHECKER: &str = "output_validators/checker";

/// Its role, which is also its folder.
type Part<'p> = (&'static str, &'p Path, Convention);

impl Exporter<'_> {
    /// Returns the value of `validation`.
    pub fn add_checker(&mut self) -> Result<String> {
        let rules = &self.problem.rules;
        self.shared_flags = self.flags_for_all()?;
        let interactor = rules.kind.interactor();
        let checker = match &rules.checker {
            _ if interactor.is_some_and(|interactor| !interactor.is_checked) => None,
            Checker::Builtin(builtin) if interactor.is_none() => {
                return self.add_builtin(builtin).map(String::from);
            }
            Checker::Builtin(_) => {
                return Err(unsupported("an interactor with a built-in checker"));
            }
            Checker::Program(path, stated) => {
                Some(("checker", &**path, self.facts.convention(path, *stated)?))
            }
        };
        self.passes_worth = self.is_scored && !rules.is_graded();
        let needs_adapter = rules.is_scored() && !rules.is_graded();
        let interactor = interactor.map(|own| ("interactor", &*own.path, own.convention));
        let files = match Vec::from_iter(interactor.into_iter().chain(checker))[..] {
            [(role, path, Convention::Kattis)] if !needs_adapter && self.is_for_domjudge() => {
                self.wrapped(&[(role, path, Convention::Kattis)], &format!("\"$here/{role}/run\""))?
            }
            [(_, path, Convention::Kattis)] if !needs_adapter => self.files_of(path)?.1.files,
            ref parts => self.adapted(parts)?,
        };
        self.add_files(CHECKER, &if self.is_for_domjudge() { flattened(files) } else { files })?;
        for (index, path) in rules.further_checkers.iter().enumerate() {
            self.add_program(&format!("{CHECKER}{}", index + 2), path)?;
        }
        let modes = [
            (" interactive", interactor.is_some()),
            (" multi-pass", rules.kind.passes() > 1),
            (" score", !self.is_for_domjudge() && (self.passes_worth || rules.needs_checker_score)),
        ];
        let modes = modes.into_iter().filter(|(_, applies)| *applies).map(|(mode, _)| mode);
        // DOMjudge takes any other value for `default`.
        Ok(["custom"]
            .into_iter()
            .chain(modes.take(if self.is_for_domjudge() { 1 } else { 3 }))
            .collect())
    }

    /// `None` if each group has to give its own. DOMjudge's releases read none from a group.
    fn flags_for_all(&mut self) -> Result<Option<String>> {
        let words = |test: &Test| test.plan.settings.run.checker_arguments.clone();
        let (tests, is_for_domjudge) = (&self.set.tests, self.is_for_domjudge());
        let last = tests.iter().rfind(|test| !test.plan.sample).unwrap_or(&tests[0]);
        let mut others = tests.iter().filter(|test| words(test) != words(last));
        let without_group = |test: &Test| {
            let words = words(test);
            words.chunks(2).filter(|pair| pair[0] != "--group").collect::<Vec<_>>().concat()
        };
        let warning = match others.clone().find(|test| !test.plan.sample) {
            _ if others.clone().next().is_none() => return flags(&words(last)).map(Some),
            _ if !is_for_domjudge => return Ok(None),
            _ if others.all(|test| without_group(test) == without_group(last)) => {
                "the checker is not told a test's group, since DOMjudge gives every test the same flags".to_owned()
            }
            None => format!(
                "the samples are checked with the secret tests' flags, `{}`, since DOMjudge gives every test the same",
                words(last).join(" ")
            ),
            Some(other) => {
                let [a, b] = [other, last].map(|test| format!("`{}` has `{}`", test.plan.name, words(test).join(" ")));
                return Err(unsupported(&format!("checker flags that differ between tests: {a}, and {b}")));
            }
        };
        self.warnings.push(warning);
        flags(&without_group(last)).map(Some)
    }

    fn adapted(&mut self, parts: &[Part<'_>]) -> Result<Vec<File>> {
        let points = match self.problem.rules.testlib_points {
            Points::Share => "share",
            Points::Percent => "percent",
            Points::Absolute => "absolute",
        };
        let mut options = format!("points={points}");
        options.extend(parts.iter().map(|(role, _, own)| format!(" {role}={}", own.name())));
        options += if self.problem.rules.is_scored() { " scored=yes" } else { "" };
        let mut files =
            self.wrapped(parts, &format!("python3 \"$here/adapter.py\" '{options}'"))?;
        files.push(File { name: "adapter.py".to_owned(), bytes: ADAPTER.into() });
        Ok(files)
    }

    /// Each part in its folder, and scripts that build them and start `command`.
    fn wrapped(&mut self, parts: &[Part<'_>], command: &str) -> Result<Vec<File>> {
        let (mut files, mut build) = (Vec::new(), "set -e".to_owned());
        for &(role, path, _) in parts {
            files.extend(in_folder(role, self.scripted(path)?));
            build += &format!("\n{}", build_in(role));
        }
        // DOMjudge gives an interactor no flags, and a group's flags replace the problem's.
        let is_for_domjudge = self.is_for_domjudge();
        let own = self.shared_flags.as_mut().filter(|_| is_for_domjudge).map(std::mem::take);
        let run = match own.filter(|own| !own.is_empty()).map(|own| shell::join(own.split(' '))) {
            Some(own) => format!(
                "{HERE}input=$1 answer=$2 feedback=$3\nshift 3\nexec {command} \"$input\" \"$answer\" \"$feedback\" {own} \"$@\""
            ),
            None => format!("{HERE}exec {command} \"$@\""),
        };
        files.extend([script("build", &build), script("run", &run)]);
        Ok(files)
    }

    fn add_builtin(&mut self, builtin: &Builtin) -> Result<&'static str> {
        let (validation, flags) = match builtin {
            Builtin::Kattis(_) => return Ok("default"),
            Builtin::Caseless => ("default", String::new()),
            Builtin::Tokens => ("default", "case_sensitive".to_owned()),
            Builtin::Exact => ("default", "case_sensitive space_change_sensitive".to_owned()),
            Builtin::Float(tolerance) => {
                ("default", format!("case_sensitive {}", tolerance.kattis_flags()))
            }
            Builtin::Lines => ("custom", "in-order".to_owned()),
            Builtin::UnorderedLines => ("custom", "lines".to_owned()),
            Builtin::UnorderedTokens => ("custom", "tokens".to_owned()),
        };
        if validation == "custom" {
            self.writer.add(&format!("{CHECKER}/unordered.py"), UNORDERED)?;
        }
        self.shared_flags = Some(flags);
        Ok(validation)
    }
}
