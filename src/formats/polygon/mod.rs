//! Loading a Polygon package in place.

mod addition;
mod programs;
mod testset;
mod xml;

use std::path::Path;

use super::links::Boundary;
use crate::checkers::convention::{Convention, Points};
use crate::problem::{Checker, Problem, ProblemLimits, Validator};
use crate::util::{MIB, Result, files, limits, text};
pub use addition::addition;
use xml::Element;

pub const FILE: &str = "problem.xml";
/// The one that contests are judged on.
const TESTSET: &str = "tests";
const HELPER_SECONDS: u64 = 60;

struct Loader<'a> {
    root: &'a Path,
    boundary: Boundary,
    xml: Element<'a>,
    problem: Problem,
}

pub fn load(root: &Path) -> Result<Problem> {
    let (boundary, path) = (Boundary::new(root)?, root.join(FILE));
    boundary.check(&path)?;
    let bytes = text::clean(files::read(&path, limits::TOML_BYTES, "an XML file")?);
    let file = xml::File { path, text: String::from_utf8_lossy(&bytes).trim_start().into() };
    let document = file.parse()?;
    let xml = Element::root(&document, &file);
    let names = xml.all("names/name");
    let name = names.iter().find(|name| name.get("language") == Some("english")).or(names.first());
    let name = name.and_then(|name| name.get("value")).or(xml.get("short-name"));
    let name = name.map_or_else(|| files::or_here(root).display().to_string(), String::from);
    let problem =
        Problem { name, root: Some(root.to_owned()), is_foreign: true, ..Problem::default() };
    let mut loader = Loader { root, boundary, xml, problem };

    let judging = xml.child("judging")?;
    let testset = judged_testset(judging)?;
    loader.set_judging(judging, testset)?;
    loader.add_resources()?;
    loader.add_assets()?;
    loader.add_tests(testset)?;
    loader.add_solutions(testset)?;
    Ok(loader.problem)
}

fn judged_testset(judging: Element<'_>) -> Result<Element<'_>> {
    let named =
        judging.all("testset").into_iter().find(|testset| testset.get("name") == Some(TESTSET));
    named.map_or_else(|| judging.child("testset"), Ok)
}

impl Loader<'_> {
    fn set_judging(&mut self, judging: Element<'_>, testset: Element<'_>) -> Result<()> {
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
        (problem.input_file, problem.output_file) =
            (file("input-file", "stdin")?, file("output-file", "stdout")?);
        let is_percent = judging.get("treat-points-from-checker-as-percent") == Some("true");
        problem.testlib_points = if is_percent { Points::Percent } else { Points::Absolute };
        let (time, memory) = (testset.child("time-limit")?, testset.child("memory-limit")?);
        let (milliseconds, bytes): (f64, u64) =
            (time.number(time.text())?, memory.number(memory.text())?);
        problem.limits.time =
            ProblemLimits::seconds(milliseconds / 1000.0).map_err(|why| time.error(why))?;
        problem.limits.memory_mib =
            ProblemLimits::mebibytes(bytes.div_ceil(MIB), limits::MAX_MEMORY_MIB)
                .map_err(|why| memory.error(why))?;
        problem.limits.helper_time =
            Some(std::time::Duration::from_secs(HELPER_SECONDS).max(2 * problem.limits.time));
        Ok(())
    }

    fn add_assets(&mut self) -> Result<()> {
        let checker = self.xml.first("assets/checker");
        if let Some(checker) = checker {
            if let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib") {
                return Err(checker.error(format!("a checker of type `{kind}` is not supported")));
            }
            self.problem.checker =
                Checker::Program(self.source(checker)?, Some(Convention::Testlib));
        }
        if let Some(interactor) = self.xml.first("assets/interactor") {
            if self.problem.input_file.is_some() || self.problem.output_file.is_some() {
                return Err(interactor
                    .error("an interactor together with input or output files is not supported"));
            }
            self.problem.interactor = Some((self.source(interactor)?, Convention::Testlib));
            (self.problem.limits.is_interactive, self.problem.checks_interactor) =
                (true, checker.is_some());
        }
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
