//! The programs of an export, with scripts to build and run them where a system needs those.

use std::path::Path;

use super::exporter::{Exporter, safe_name};
use crate::formats::export::unsupported;
use crate::formats::format::Format;
use crate::host::{File, SCRIPT, Source};
use crate::problem::Validator;
use crate::util::{Result, shell, text};

pub const HERE: &str = "here=$(dirname \"$0\")\n";

pub fn script(name: &str, body: &str) -> File {
    File { name: name.to_owned(), bytes: format!("#!/bin/sh\n{body}\n").into_bytes() }
}

/// The line of a `build` script that builds what is in `folder`.
pub fn build_in(folder: &str) -> String {
    format!("(cd {folder} && if [ -e build ]; then ./build; fi)")
}

pub fn in_folder(folder: &str, files: Vec<File>) -> impl Iterator<Item = File> {
    files.into_iter().map(move |file| File { name: format!("{folder}/{}", file.name), ..file })
}

impl Exporter<'_> {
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
                    let mut files = Vec::from_iter(in_folder("program", self.scripted(path)?));
                    files.extend([script("build", &build_in("program")), script("run", &run)]);
                    self.add_files(&name, &files)?;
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

    pub fn add_files(&mut self, folder: &str, files: &[File]) -> Result<()> {
        files
            .iter()
            .try_for_each(|file| self.writer.add(&format!("{folder}/{}", file.name), &file.bytes))
    }

    /// A program that already follows the format's conventions.
    pub fn add_program(&mut self, folder: &str, path: &Path) -> Result<()> {
        let (_, source) = self.files_of(path)?;
        self.add_files(folder, &source.files)
    }

    /// A program with a `run` script, which a wrapper can call whatever its language.
    pub fn scripted(&mut self, path: &Path) -> Result<Vec<File>> {
        let (language, mut source) = self.files_of(path)?;
        let (main, units) = (shell::join([&source.main().name]), shell::join(&source.units));
        let standard = source.flags.first().map_or("-std=gnu++20", String::as_str);
        let (build, run) = match language.as_str() {
            SCRIPT => return Ok(source.files),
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
        source.files.extend((!build.is_empty()).then(|| script("build", &build)));
        source.files.push(script("run", &format!("{HERE}exec {run} \"$@\"")));
        Ok(source.files)
    }
}
