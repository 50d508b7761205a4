//! The keys for graders, managers and output-only tasks.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::schema::{self, Manifest, Text};
use crate::formats::links::{self, Boundary};
use crate::formats::olympiad::graders_among;
use crate::host::{Graders, MAX_PROCESSES, Part};
use crate::problem::{Group, Kind, Manager, Objective, Problem, Scoring};
use crate::util::{Result, limits};

const STEMS: [&str; 2] = ["grader", "stub"];
const MOST_DECIMALS: u8 = 6;

impl Loader<'_> {
    pub fn set_olympiad_kind(&self, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
        let rules = &mut problem.rules;
        if let Some(schema::Manager { source, processes, fifos }) = &manifest.manager {
            if !matches!(rules.kind, Kind::Batch) || manifest.checker.is_some() {
                let help = "remove `checker`, `interactor` and `passes`";
                return Err(self.error(source, "a manager gives the score itself").hint(help));
            }
            if let Some(count) =
                processes.as_ref().filter(|own| !(1..=MAX_PROCESSES).contains(own.get_ref()))
            {
                return Err(self.error(count, format!("`processes` is from 1 to {MAX_PROCESSES}")));
            }
            let (path, processes) =
                (self.source(source)?, processes.as_ref().map_or(1, |own| *own.get_ref()));
            rules.kind = Kind::Communication(Manager {
                path,
                processes,
                uses_fifos: *fifos,
                is_checked: false,
            });
        }
        if let Some(key) = manifest.output_only.as_ref().filter(|own| *own.get_ref()) {
            if !matches!(rules.kind, Kind::Batch) || manifest.grader.is_some() {
                let help = "remove `grader`, `manager`, `interactor` and `passes`";
                return Err(self
                    .error(key, "an output-only task runs nothing of the contestant's")
                    .hint(help));
            }
            rules.kind = Kind::OutputOnly;
        }
        if let Some(decimals) = &manifest.score_precision {
            if *decimals.get_ref() > MOST_DECIMALS {
                return Err(
                    self.error(decimals, format!("`score_precision` is from 0 to {MOST_DECIMALS}"))
                );
            }
            rules.score_precision = Some(*decimals.get_ref());
        }
        manifest.grader.iter().try_for_each(|grader| self.set_graders(grader, problem))
    }

    fn set_graders(
        &self,
        schema::Grader { module, private, public }: &schema::Grader,
        problem: &mut Problem,
    ) -> Result<()> {
        let name = module.get_ref();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || STEMS.contains(&&**name) {
            let help = "use letters, digits and `_`, as for a class, and not `grader` or `stub`";
            return Err(self
                .error(module, format!("`{name}` cannot be a module's name"))
                .hint(help));
        }
        let (parts, graders) = self.graders_in(private, name, &mut problem.warnings)?;
        let is_unused = |path: &&PathBuf| {
            links::is_code(path)
                && !graders.sources.iter().chain(&graders.headers).any(|own| own == *path)
        };
        let is_helper = |path: &&PathBuf| problem.rules.programs().any(|(_, own)| own == *path);
        let unused =
            parts.iter().map(|(_, path)| path).filter(is_unused).filter(|path| !is_helper(path));
        let unused = Vec::from_iter(unused.map(|path| {
            format!("{} is neither a grader nor a header, and is not used", path.display())
        }));
        problem.warnings.extend(unused);
        match public {
            None => problem.warnings.push(
                "[grader] has no `public` folder, so contestants get no grader to test with"
                    .to_owned(),
            ),
            Some(public) => {
                let (mut parts, mut own) = self.graders_in(public, name, &mut problem.warnings)?;
                for header in &graders.headers {
                    let name =
                        header.file_name().unwrap_or_default().to_string_lossy().into_owned();
                    if parts.iter().all(|(known, _)| *known != name) {
                        parts.push((name, header.clone()));
                        own.headers.push(header.clone());
                    }
                }
                (problem.public_files, problem.public_graders) = (parts, Some(own));
            }
        }
        problem.build.graders = Some(graders);
        Ok(())
    }

    fn graders_in(
        &self,
        folder: &Text,
        module: &str,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Part>, Graders)> {
        let (path, boundary) =
            (self.resolve(Path::new(folder.get_ref())), Boundary::new(self.root)?);
        let parts = self.at(folder, boundary.files_in(&path, limits::PROGRAM_FILES, warnings))?;
        parts
            .iter()
            .try_for_each(|(_, path)| self.at(folder, boundary.check_code(path, warnings)))?;
        let paths = Vec::from_iter(
            parts.iter().filter(|(name, _)| !name.contains('/')).map(|(_, path)| path.clone()),
        );
        let graders = graders_among(&paths, &STEMS, module).ok_or_else(|| {
            self.error(folder, format!("{} holds no grader", path.display()))
                .hint("call it grader.cpp, grader.py and so on")
        })?;
        Ok((parts, graders))
    }
}

/// With no groups of its own, an output-only task is scored test by test.
pub fn score_each_output(problem: &mut Problem) {
    const GROUP: &str = "outputs";
    if problem.rules.kind.takes_outputs() && problem.rules.groups.is_empty() {
        (problem.rules.objective, problem.rules.groups) =
            (Objective::Maximise, vec![Group::new(GROUP, 100.0, Scoring::Sum)]);
        for test in problem.tests.iter_mut().filter(|test| !test.sample) {
            test.also_in.extend(test.group.replace(GROUP.to_owned()));
        }
    }
}
