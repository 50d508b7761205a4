//! The files that a problem names.

use std::path::{Path, PathBuf};

use super::planned::{Data, Input};
use super::recipe::Generator;
use super::{Checker, Problem, Validator};

impl Problem {
    /// The programs, and the other files.
    pub fn named_files(&self) -> (Vec<&Path>, Vec<&Path>) {
        let mut programs = Vec::from_iter(
            self.reference.iter().chain(self.solutions.iter().map(|solution| &solution.source)),
        );
        let mut others = Vec::new();
        programs.extend(self.interactor.iter().map(|(path, _)| path));
        if let Checker::Program(path, _) = &self.checker {
            programs.push(path);
        }
        for validator in &self.validators {
            match validator {
                Validator::Program(path) => programs.push(path),
                Validator::Spec(spec) => others.push(&spec.path),
                Validator::Checktestdata(_) => {}
            }
        }
        for test in &self.tests {
            let given = if let Input::Given(data) = &test.input { Some(data) } else { None };
            others.extend(
                given.into_iter().chain(&test.answer).filter_map(|data| {
                    if let Data::File(path, _) = data { Some(path) } else { None }
                }),
            );
            let Input::Generated(draw) = &test.input else { continue };
            match &draw.recipe.generator {
                Generator::Program(path) => programs.push(path),
                Generator::Spec(spec, _) => others.push(&spec.path),
                Generator::Family(..) => {}
            }
        }
        (
            programs.into_iter().map(PathBuf::as_path).collect(),
            others.into_iter().map(PathBuf::as_path).collect(),
        )
    }
}
