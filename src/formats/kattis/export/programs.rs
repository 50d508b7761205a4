//! The checker and the validators of an export, wrapped where they follow other conventions.

use std::path::Path;

use super::exporter::{Exporter, flags, safe_name, unsupported};
use crate::checkers::Builtin;
use crate::checkers::convention::{Convention, Points};
use crate::formats::format::Format;
use crate::host::{File, SCRIPT, Source};
use crate::problem::{Checker, Validator};
use crate::util::{Result, shell, text};

const ADAPTER: &str = include_str!("scripts/adapter.py");
const UNORDERED: &str = include_str!("scripts/unordered.py");
const CHECKER: &str = "output_validators/checker";
const HERE: &str = "here=$(dirname \"$0\")\n";

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

impl Exporter<'_> {
    /// Returns the value of `validation`.
    pub fn add_checker(&mut self) -> Result<String> {
        let (problem, set) = (self.problem, self.set);
        let arguments = &set.tests[0].plan.settings.run.checker_arguments;
        if set.tests.iter().all(|test| test.plan.settings.run.checker_arguments == *arguments) {
            self.shared_flags = Some(flags(arguments)?);
        }
        let interactor = problem.rules.kind.interactor();
        let checker = match &problem.rules.checker {
            _ if interactor.is_some_and(|interactor| !interactor.is_checked) => None,
            Checker::Builtin(builtin) => return self.add_builtin(builtin).map(String::from),
            Checker::Program(path, stated) => {
                Some(("checker", path, self.facts.convention(path, *stated)?))
            }
        };
        self.passes_worth = problem.rules.is_scored() && !problem.rules.is_graded();
        let interactor = interactor.map(|own| ("interactor", &own.path, own.convention));
        let programs = Vec::from_iter(interactor.into_iter().chain(checker));
        match programs[..] {
            [(_, path, Convention::Kattis)] if !self.passes_worth => {
                self.add_program(CHECKER, path)?
            }
            _ => {
                let (mut options, mut builds) = (String::new(), "set -e".to_owned());
                for (role, path, convention) in programs {
                    self.add_scripted(&format!("{CHECKER}/{role}"), path)?;
                    options += &format!(" {role}={}", convention.name());
                    builds += &format!("\n(cd {role} && if [ -e build ]; then ./build; fi)");
                }
                let points = match problem.rules.testlib_points {
                    Points::Share => "share",
                    Points::Percent => "percent",
                    Points::Absolute => "absolute",
                };
                self.writer.add(&format!("{CHECKER}/adapter.py"), ADAPTER)?;
                self.writer.add(&format!("{CHECKER}/build"), script(&builds))?;
                let run = format!(
                    "{HERE}exec python3 \"$here/adapter.py\" 'points={points}{options}' \"$@\""
                );
                self.writer.add(&format!("{CHECKER}/run"), script(&run))?;
            }
        }
        for (index, path) in problem.rules.further_checkers.iter().enumerate() {
            self.add_program(&format!("{CHECKER}{}", index + 2), path)?;
        }
        let modes = [
            (" interactive", problem.rules.kind.interactor().is_some()),
            (" multi-pass", problem.rules.kind.passes() > 1),
            (" score", self.passes_worth || problem.rules.needs_checker_score),
        ];
        Ok(modes
            .iter()
            .filter(|(_, applies)| *applies)
            .fold("custom".to_owned(), |all, (mode, _)| all + mode))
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
            Builtin::UnorderedLines => ("custom", "lines".to_owned()),
            Builtin::UnorderedTokens => ("custom", "tokens".to_owned()),
        };
        if validation == "custom" {
            self.writer.add(&format!("{CHECKER}/unordered.py"), UNORDERED)?;
        }
        self.shared_flags = Some(flags);
        Ok(validation)
    }

    pub fn add_validators(&mut self) -> Result<()> {
        if self.problem.validators.is_empty() {
            self.warnings.push("there is no input validator, and Kattis asks for one".to_owned());
        }
        for (index, validator) in self.problem.validators.iter().enumerate() {
            let name = format!("input_validators/validator{}", index + 1);
            match validator {
                Validator::Spec(spec) => {
                    self.writer.add(&format!("{name}.cpp"), spec.standalone())?
                }
                Validator::Checktestdata(script) => {
                    self.writer.add(&format!("{name}.ctd"), &*script.text)?
                }
                Validator::Program(path) if self.problem.policy.validators_exit_with_42 => {
                    self.add_program(&name, path)?
                }
                Validator::Program(path) => {
                    // The flags of a package of ours are for its spec.
                    let arguments = if Format::is_foreign(self.problem) { " \"$@\"" } else { "" };
                    let run = format!(
                        "{HERE}\"$here/program/run\"{arguments}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac"
                    );
                    self.add_scripted(&format!("{name}/program"), path)?;
                    self.writer.add(
                        &format!("{name}/build"),
                        script("cd program && if [ -e build ]; then ./build; fi"),
                    )?;
                    self.writer.add(&format!("{name}/run"), script(&run))?;
                }
            }
        }
        Ok(())
    }

    /// Its language, and its own files under names that a contest system can build.
    pub fn files_of(&mut self, path: &Path) -> Result<(String, Source)> {
        let (language, mut source) = self.facts.source(path)?;
        let File { name, bytes } = &mut source.files[0];
        let original = name.clone();
        match language {
            "python" | "pypy" | "python2" => {
                // Older systems take a file with no first line for Python 2.
                let version = if language == "python2" { 2 } else { 3 };
                let first =
                    bytes.starts_with(b"#!").then(|| memchr::memchr(b'\n', bytes)).flatten();
                bytes.splice(
                    ..first.map_or(0, |end| end + 1),
                    format!("#!/usr/bin/env python{version}\n").into_bytes(),
                );
            }
            "java" if source.main_class.contains(['.', '$']) => {
                self.warnings.push(format!(
                    "{} has its `main` in a package or an inner class, where Kattis does not look",
                    path.display()
                ));
            }
            "java"
                if !text::contains(bytes, &format!("class {}", name.trim_end_matches(".java"))) =>
            {
                *name = format!("{}.java", source.main_class)
            }
            _ => {}
        }
        let units = source.units.iter_mut();
        units.filter(|unit| **unit == original).for_each(|unit| unit.clone_from(name));
        Ok((language.to_owned(), source))
    }

    pub fn add_files(&mut self, folder: &str, source: &Source) -> Result<()> {
        source
            .files
            .iter()
            .try_for_each(|file| self.writer.add(&format!("{folder}/{}", file.name), &file.bytes))
    }

    /// A program that already follows the format's conventions.
    pub fn add_program(&mut self, folder: &str, path: &Path) -> Result<()> {
        let (_, source) = self.files_of(path)?;
        self.add_files(folder, &source)
    }

    /// A program with a `run` script, which a wrapper can call whatever its language.
    fn add_scripted(&mut self, folder: &str, path: &Path) -> Result<()> {
        let (language, source) = self.files_of(path)?;
        self.add_files(folder, &source)?;
        let (main, units) = (shell::join([&source.main().name]), shell::join(&source.units));
        let standard = source.flags.first().map_or("-std=gnu++20", String::as_str);
        let (build, run) = match language.as_str() {
            SCRIPT => return Ok(()),
            "c" => (format!("cc -O2 -I. -o program {units} -lm"), "\"$here/program\"".to_owned()),
            "cpp" => (
                format!("c++ -O2 {standard} -idirafter . -o program {units}"),
                "\"$here/program\"".to_owned(),
            ),
            "rust" => (
                format!("rustc -O --edition=2021 -o program {main}"),
                "\"$here/program\"".to_owned(),
            ),
            "java" => (
                format!("javac -encoding UTF-8 -d . {units}"),
                format!(
                    "java -XX:+UseSerialGC -cp \"$here\" {}",
                    shell::join([&source.main_class])
                ),
            ),
            "python" | "pypy" => (String::new(), format!("python3 \"$here\"/{main}")),
            "javascript" => (String::new(), format!("node \"$here\"/{main}")),
            _ => {
                let (path, language) = (path.display(), safe_name(&language));
                return Err(unsupported(&format!(
                    "{path}, which would need a wrapper for {language}"
                )));
            }
        };
        if !build.is_empty() {
            self.writer.add(&format!("{folder}/build"), script(&build))?;
        }
        self.writer.add(&format!("{folder}/run"), script(&format!("{HERE}exec {run} \"$@\"")))
    }
}
