//! Loading a Polygon package in place.

mod addition;
mod loader;
mod programs;
mod statements;
mod testset;
mod xml;

use std::path::Path;

use super::format::POLYGON_FILE;
use super::links::Boundary;
use crate::checkers::convention::{Convention, Points};
use crate::problem::{
    Checker, Interactor, JudgingRules, Kind, NamedFiles, Policy, Problem, ProblemLimits, Validator,
};
use crate::util::{MIB, Result, files, limits, text};
pub use addition::add_to_polygon;
use loader::{Loader, judged_testset};
use xml::Element;

const HELPER_SECONDS: u64 = 60;

pub fn load(root: &Path) -> Result<Problem> {
    let (boundary, path) = (Boundary::new(root)?, root.join(POLYGON_FILE));
    boundary.check(&path)?;
    let bytes = files::read_clean(&path, limits::TOML_BYTES, "an XML file")?;
    let file = xml::File { path, text: String::from_utf8_lossy(&bytes).trim_start().into() };
    let document = file.parse()?;
    let xml = Element::root(&document, &file);
    let names = xml.all("names/name");
    let name = names.iter().find(|name| name.get("language") == Some("english")).or(names.first());
    let name = name.and_then(|name| name.get("value")).or(xml.get("short-name"));
    let name = name.map_or_else(|| files::or_here(root).display().to_string(), String::from);
    let problem = Problem {
        name,
        root: Some(root.to_owned()),
        policy: Policy::LENIENT,
        rules: JudgingRules { retries_helpers: true, ..JudgingRules::default() },
        ..Problem::default()
    };
    let testlib =
        files::read(&root.join("files/testlib.h"), limits::HEADER_BYTES, "").unwrap_or_default();
    // Before it knew these options, testlib refused a checker that got them.
    let is_old = text::contains(&testlib, "<input-file> <output-file>")
        && !text::contains(&testlib, "[--group");
    let checker_takes_options = !is_old && xml.first("assets/checker").is_some();
    let mut loader = Loader { root, boundary, xml, problem, checker_takes_options };

    let judging = xml.child("judging")?;
    let testset = judged_testset(judging)?;
    let named_files = loader.set_judging(judging, testset)?;
    loader.add_resources()?;
    loader.add_assets(named_files)?;
    loader.add_tests(testset)?;
    loader.add_names();
    loader.add_shown_samples()?;
    loader.add_solutions(testset)?;
    loader.warn_of_unused_parts(judging, testset);
    Ok(loader.problem)
}

impl Loader<'_> {
    fn set_judging(&mut self, judging: Element<'_>, testset: Element<'_>) -> Result<NamedFiles> {
        if let Some(count) = judging.get("run-count").filter(|count| *count != "1") {
            return Err(judging.error(format!("`run-count=\"{count}\"` is not supported")));
        }
        let file = |key, stream| match judging.get(key).filter(|name| *name != stream) {
            Some(name) if name.contains(['/', '\\']) || name.starts_with('.') => {
                Err(judging.error(format!("`{name}` cannot be the name of a file")))
            }
            name => Ok(name.map(String::from)),
        };
        let problem = &mut self.problem;
        let (input, output) = (file("input-file", "stdin")?, file("output-file", "stdout")?);
        let is_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
        problem.rules.testlib_points = if is_percent { Points::Percent } else { Points::Absolute };
        let (time, memory) = (testset.child("time-limit")?, testset.child("memory-limit")?);
        let (milliseconds, bytes): (f64, u64) =
            (time.number(time.text())?, memory.number(memory.text())?);
        problem.rules.limits.time =
            ProblemLimits::seconds(milliseconds / 1000.0).map_err(|why| time.error(why))?;
        problem.rules.limits.memory_mib =
            ProblemLimits::mebibytes(bytes.div_ceil(MIB), limits::MAX_MEMORY_MIB)
                .map_err(|why| memory.error(why))?;
        problem.rules.limits.allows_any_stderr = true;
        problem.rules.limits.helper_time =
            Some(std::time::Duration::from_secs(HELPER_SECONDS).max(2 * problem.rules.limits.time));
        Ok(NamedFiles { input, output })
    }

    fn warn_of_unused_parts(&mut self, judging: Element<'_>, judged: Element<'_>) {
        let is_other =
            |own: &Element<'_>| own.span() != judged.span() && !own.all("tests/test").is_empty();
        let Problem { warnings, solutions, .. } = &mut self.problem;
        for other in judging.all("testset").into_iter().filter(is_other) {
            let name = other.get("name").unwrap_or_default();
            warnings.push(format!("{}: the testset `{name}` is not used", other.place()));
        }
        for scorer in
            [self.xml.all("assets/scorer"), self.xml.all("assets/programs/scorer")].concat()
        {
            warnings
                .push(format!("{}: the scorer is not run, so scores may differ", scorer.place()));
        }
        let listed = self.xml.all("assets/solutions/solution/source");
        let listed = listed.iter().filter_map(|source| source.get("path"));
        let listed = Vec::from_iter(listed.map(|path| self.root.join(path.replace('\\', "/"))));
        for path in super::links::entries(&self.root.join("solutions"), warnings) {
            let is_used = listed.contains(&path) || solutions.iter().any(|own| own.source == path);
            if super::links::source_rank(&path).is_some() && !is_used {
                warnings.push(format!(
                    "{} is not listed in problem.xml, and is not run",
                    path.display()
                ));
            }
        }
    }

    fn add_assets(&mut self, named_files: NamedFiles) -> Result<()> {
        let checker = self.xml.first("assets/checker");
        if let Some(checker) = checker {
            if let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib") {
                return Err(checker.error(format!("a checker of type `{kind}` is not supported")));
            }
            self.problem.rules.checker =
                Checker::Program(self.source(checker)?, Some(Convention::Testlib));
        }
        let (stated, is_checked) = (self.xml.first("assets/interactor"), checker.is_some());
        let path = stated.map(|interactor| self.source(interactor)).transpose()?;
        let interactor =
            path.map(|path| Interactor { path, convention: Convention::Testlib, is_checked });
        self.problem.rules.kind = Kind::of(interactor, 1, named_files)
            .map_err(|error| error.at(stated.map(Element::place).as_ref()))?;
        for validator in
            [self.xml.all("assets/validators/validator"), self.xml.all("assets/validator")].concat()
        {
            let source = self.source(validator)?;
            self.problem.validators.push(Validator::Program(source));
            self.add_checks(validator, "validator")?;
        }
        checker.into_iter().try_for_each(|checker| self.add_checks(checker, "checker"))
    }
}
