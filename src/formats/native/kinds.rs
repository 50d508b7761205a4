//! What makes a problem interactive, multi-pass or scored.

use std::path::Path;

use super::loader::Loader;
use super::plan::check_name;
use super::schema::{self, Manifest, Text};
use crate::checkers::convention::Convention;
use crate::problem::{Checker, Group, Interactor, Kind, NamedFiles, PlannedTest, Problem, Scoring};
use crate::util::{Result, files, limits, text};

const MAX_PASSES: usize = 100;
const MAX_POINTS: f64 = 1e9;

impl Loader<'_> {
    pub fn interaction(&self, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
        let mut given = None;
        if let Some(interactor) = &manifest.interactor {
            if let Some(checker) = &manifest.checker {
                return Err(self
                    .error(checker, "an interactor gives the verdict itself")
                    .hint("remove `checker`"));
            }
            let (stated, path) = Convention::split(interactor.get_ref());
            if stated == Some(Convention::Cms) {
                return Err(self
                    .error(interactor, "`cms:` is for checkers")
                    .hint("use `testlib:` or `kattis:`"));
            }
            let path = self.at(interactor, self.find_source(Path::new(path)))?;

            let uses_testlib =
                includes_testlib(&files::read(&path, limits::SOURCE_BYTES, "a source")?);
            let usual = if uses_testlib { Convention::Testlib } else { Convention::Kattis };
            given =
                Some(Interactor { path, convention: stated.unwrap_or(usual), is_checked: false });
        }
        let count = manifest.passes.as_ref().map_or(1, |passes| *passes.get_ref());
        if let Some(passes) = &manifest.passes {
            if !(1..=MAX_PASSES).contains(&count) {
                return Err(self.error(passes, format!("`passes` is from 1 to {MAX_PASSES}")));
            }
            let convention = match (&given, &mut problem.rules.checker) {
                _ if count == 1 => Convention::Kattis,
                (Some(interactor), _) => interactor.convention,
                (None, Checker::Program(_, convention)) => {
                    *convention.get_or_insert(Convention::Kattis)
                }
                (None, Checker::Builtin(_)) => Convention::Testlib,
            };
            if convention != Convention::Kattis {
                let help = "name a checker or an interactor in the Kattis convention that writes nextpass.in";
                return Err(self.error(passes, "nothing here can start another pass").hint(help));
            }
        }
        if given.is_some() || manifest.passes.is_some() {
            problem.rules.kind = Kind::of(given, count, NamedFiles::default())?;
        }
        self.set_olympiad_kind(manifest, problem)?;
        self.set_named_files(manifest, problem)?;
        let keep = manifest.tests.iter().find_map(|test| test.get_ref().keep.as_ref());
        match keep.filter(|_| !problem.rules.kind.has_answers()) {
            Some(keep) => Err(self
                .error(keep, "an interactive, multi-pass or communication problem has no reference answer to test")
                .hint("remove `keep`")),
            None => Ok(()),
        }
    }

    fn set_named_files(&self, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
        let given = [&manifest.input_file, &manifest.output_file];
        for name in given.into_iter().flatten() {
            if !NamedFiles::allows(name.get_ref()) {
                return Err(self.error(name, "this has to be a file's name, with no folder"));
            }
            if !matches!(problem.rules.kind, Kind::Batch) {
                let help = "remove `interactor`, `passes`, `manager` and `output_only`";
                return Err(self.error(name, "this kind of problem has no named files").hint(help));
            }
        }
        let [input, output] = given.map(|name| name.clone().map(Text::into_inner));
        if input.is_some() || output.is_some() {
            problem.rules.kind = Kind::NamedFiles(NamedFiles { input, output });
        }
        Ok(())
    }

    pub fn groups(&self, manifest: &Manifest) -> Result<Vec<Group>> {
        let mut groups: Vec<Group> = Vec::new();
        for entry in &manifest.groups {
            let name = entry.name.get_ref();
            self.at(&entry.name, check_name(name))?;
            if groups.iter().any(|group| group.name == *name) {
                return Err(self
                    .error(&entry.name, "two groups have this name")
                    .hint("rename one of them"));
            }
            if !(0.0..=MAX_POINTS).contains(entry.points.get_ref()) {
                return Err(
                    self.error(&entry.points, format!("`points` is from 0 to {MAX_POINTS}"))
                );
            }
            let earlier = |required| {
                self.group_number(required, &groups)
                    .map_err(|error| error.context("among the groups above"))
            };
            let requires = entry.requires.iter().map(earlier).collect::<Result<_>>()?;
            entry.includes.iter().try_for_each(|name| earlier(name).map(drop))?;
            let scoring = match entry.scoring {
                schema::Scoring::Min => Scoring::Min,
                schema::Scoring::Sum => Scoring::Sum,
                schema::Scoring::Product => Scoring::Product,
            };
            groups.push(Group { requires, ..Group::new(name, *entry.points.get_ref(), scoring) });
        }
        let tests = || manifest.tests.iter().map(|test| test.get_ref());
        for test in tests().filter(|_| !groups.is_empty()) {
            test.groups().try_for_each(|group| self.group_number(&group, &groups).map(drop))?;
            if test.groups().next().is_none() && !test.sample {
                return Err(self
                    .error(&test.name, "this test would not count towards the score")
                    .hint("give it a `group`, or make it a sample"));
            }
        }
        let is_empty = |entry: &&schema::Group| {
            entry.includes.is_empty()
                && !tests().flat_map(|test| test.groups()).any(|own| own == entry.name)
        };
        match manifest.groups.iter().find(is_empty) {
            Some(entry) => Err(self
                .error(&entry.name, "this group has no tests")
                .hint("name it as the `group` of a [[tests]] entry")),
            None => Ok(groups),
        }
    }

    /// Puts the tests into the groups that include theirs.
    pub fn share_tests(&self, manifest: &Manifest, problem: &mut Problem) -> Result<()> {
        for schema::Group { name, includes, all_that_fit, .. } in &manifest.groups {
            let name = name.get_ref();
            let is_included = |test: &&mut PlannedTest| {
                !test.is_in(name) && includes.iter().any(|own| test.is_in(own.get_ref()))
            };
            problem
                .tests
                .iter_mut()
                .filter(is_included)
                .for_each(|test| test.also_in.push(name.clone()));
            let Some(is_open) = all_that_fit.as_ref().filter(|own| *own.get_ref()) else {
                continue;
            };
            if self.spec.as_ref().is_none_or(|spec| spec.in_group(Some(name)).is_err()) {
                return Err(
                    self.error(is_open, format!("the spec gives no bounds for group `{name}`"))
                );
            }
            problem.open_groups.push(name.clone());
        }
        Ok(())
    }

    pub fn group_number(&self, name: &Text, groups: &[Group]) -> Result<usize> {
        groups.iter().position(|group| group.name == *name.get_ref()).ok_or_else(|| {
            let error = self
                .error(name, format!("no group is called `{}`", name.get_ref()))
                .hint("declare it under [[groups]]");
            error.help(text::suggest(name.get_ref(), groups.iter().map(|group| &group.name)))
        })
    }
}

fn includes_testlib(source: &[u8]) -> bool {
    source.split(|&byte| byte == b'\n').any(|line| {
        let directive = line.trim_ascii().strip_prefix(b"#").unwrap_or_default().trim_ascii();
        directive.starts_with(b"include") && text::contains(directive, "testlib.h")
    })
}
