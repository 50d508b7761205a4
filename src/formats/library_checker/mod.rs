//! Loading a problem of Library Checker in place.

mod addition;
mod info;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::format::{LIBRARY_CHECKER_FILE, LIBRARY_CHECKER_HASHES};
use super::links::{self, Boundary};
use crate::checkers::convention::Convention;
use crate::host::{File, SourceTree};
use crate::problem::{
    Checker, Cleaning, Command, Data, Input, JudgingRules, PlannedTest, Policy, Problem,
    ProblemLimits, Rule, Solution, StatedHashes, Validator,
};
use crate::util::Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::util::{Error, Result, TomlFile, files, limits, text};
pub use addition::add_to_library_checker;
use info::{Info, Listed, Others, Tests};

/// The judge's own limit. `info.toml` has no key for it.
const MEMORY_MIB: u64 = 1024;
const OUTPUT_MIB: u64 = 256;
const HELPER_TIME: Duration = Duration::from_secs(120);
/// `params` is read apart, and the others have no bearing on a verdict.
const HARMLESS_KEYS: [&str; 2] = ["params", "forum"];

struct Loader<'a> {
    root: &'a Path,
    boundary: Boundary,
    problem: Problem,
    used: BTreeSet<PathBuf>,
}

pub fn load(root: &Path) -> Result<Problem> {
    let (boundary, path) = (Boundary::new(root)?, root.join(LIBRARY_CHECKER_FILE));
    boundary.check(&path)?;
    let file = TomlFile::read(&path)?;
    let info: Info = file.parse()?;
    let time = ProblemLimits::seconds(info.timelimit)
        .map_err(|why| Error::package(why).context(format!("{}: timelimit", path.display())))?;
    let limits = ProblemLimits {
        time,
        memory_mib: MEMORY_MIB,
        output_mib: Some(OUTPUT_MIB),
        helper_time: Some(HELPER_TIME),
        processes: false,
        allows_any_stderr: true,
    };
    let mut problem = Problem {
        name: info.title.clone().unwrap_or_else(|| files::or_here(root).display().to_string()),
        root: Some(root.to_owned()),
        policy: Policy::LENIENT,
        rules: JudgingRules { limits, retries_helpers: true, ..JudgingRules::default() },
        stated_hashes: read_hashes(root, &boundary)?,
        ..Problem::default()
    };
    let params = File { name: "params.h".to_owned(), bytes: info::params_header(&file)?.into() };
    problem.build.tree = Some(SourceTree { root: root.to_owned(), made_headers: vec![params] });
    problem.build.header_folder = common_folder(root);
    let mut loader = Loader { root, boundary, problem, used: BTreeSet::new() };
    loader.warn_of_keys(&info.others);
    loader.add_helpers(&info)?;
    info.tests.iter().try_for_each(|tests| loader.add_tests(tests))?;
    info.solutions.iter().try_for_each(|listed| loader.add_solution(listed))?;
    loader.warn_of_unused_files();
    Ok(loader.problem)
}

/// The repository's shared headers, which are two levels above a problem.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let real = files::or_here(root).canonicalize().ok()?;
    real.ancestors().take(3).map(|folder| folder.join("common")).find(|folder| folder.is_dir())
}

fn read_hashes(root: &Path, boundary: &Boundary) -> Result<Option<StatedHashes>> {
    let path = root.join(LIBRARY_CHECKER_HASHES);
    if !path.exists() {
        return Ok(None);
    }
    boundary.check(&path)?;
    let bytes = files::read_clean(&path, limits::TOML_BYTES, "a list of hashes")?;
    let all: BTreeMap<String, String> = serde_json::from_slice(&bytes)
        .map_err(|cause| Error::package(cause.to_string()).context(path.display()))?;
    let of_test = |(name, input): (&String, &String)| {
        let test = name.strip_suffix(".in")?;
        Some((test.to_owned(), [input.clone(), all.get(&format!("{test}.out"))?.clone()]))
    };
    Ok(Some(StatedHashes { path, tests: all.iter().filter_map(of_test).collect() }))
}

impl Loader<'_> {
    fn source(&mut self, folder: &str, name: &str) -> Result<PathBuf> {
        let path = self.root.join(folder).join(name);
        self.boundary.check_code(&path, &mut self.problem.warnings)?;
        files::checked_size(&path, limits::PROGRAM_BYTES, "a source")?;
        if files::has_extension(&path, &["cpp"]) {
            self.problem.build.of_program_mut(&path).flags = vec!["-std=c++17".to_owned()];
        }
        self.used.insert(path.clone());
        Ok(path)
    }

    fn warn_of_keys(&mut self, others: &Others) {
        let path = self.root.join(LIBRARY_CHECKER_FILE);
        let unknown = others.keys().filter(|key| !HARMLESS_KEYS.contains(&key.as_str()));
        let warn =
            |key| format!("{}: the key `{key}` is not known, and is ignored", path.display());
        self.problem.warnings.extend(unknown.map(warn));
    }

    fn add_helpers(&mut self, info: &Info) -> Result<()> {
        let checker = self.source("", info.checker.as_deref().unwrap_or("checker.cpp"))?;
        self.problem.rules.checker = Checker::Program(checker, Some(Convention::Testlib));
        let verifier = self.source("", info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
        self.problem.validators.push(Validator::Program(verifier));
        let reference = self.source("sol", "correct.cpp")?;
        self.problem.solutions.push(Solution::accepted(reference.clone()));
        self.problem.reference = Some(reference);
        Ok(())
    }

    fn add_tests(&mut self, Tests { name, number, others }: &Tests) -> Result<()> {
        self.warn_of_keys(others);
        if self.problem.tests.len().saturating_add(*number) > limits::TEST_COUNT {
            return Err(links::too_many_tests());
        }
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        for index in 0..*number {
            let own = format!("{stem}_{index:02}");
            let input = if files::has_extension(name, &["in"]) {
                let path = self.root.join("gen").join(format!("{own}.in"));
                links::check_data_file(self.root, &path)?;
                self.used.insert(path.clone());
                Input::Given(Data::File(path, Cleaning::AfterValidation))
            } else {
                // Only a compiled generator is told the test's number.
                let is_told = files::has_extension(name, &["cpp"]);
                Input::Commanded(Arc::new(Command {
                    program: self.source("gen", name)?,
                    arguments: vec![Vec::from_iter(is_told.then(|| index.to_string()))],
                    ..Command::default()
                }))
            };
            let (entry, sample) = (stem.to_string(), stem == "example");
            self.problem.tests.push(PlannedTest { entry, sample, ..PlannedTest::new(&own, input) });
        }
        Ok(())
    }

    fn add_solution(&mut self, listed: &Listed) -> Result<()> {
        self.warn_of_keys(&listed.others);
        let source = self.source("sol", &listed.name)?;
        if listed.function {
            let grader = self.source("grader", "grader.cpp")?;
            self.problem.build.of_program_mut(&source).grader = Some(grader);
        }
        // The judge's script sets no limit on memory, and there running out of it is a crash.
        let kinds: [(&str, bool, &[_]); 3] = [
            ("WA", listed.allow_wa, &[WrongAnswer]),
            ("RE", listed.allow_re, &[RuntimeError, MemoryLimit]),
            ("TLE", listed.allow_tle, &[TimeLimit]),
        ];
        let stated = kinds.iter().find(|(name, ..)| *name == listed.expect);
        if stated.is_none() && !["", "AC"].contains(&listed.expect.as_str()) {
            let error = Error::package(format!("`expect = \"{}\"` is not known", listed.expect));
            let help = text::suggest(&listed.expect, kinds.map(|(name, ..)| name));
            return Err(error.help(help).context(source.display()));
        }
        let is_wrong = listed.wrong && listed.expect.is_empty();
        let allowed =
            kinds.iter().filter(|(name, allows, _)| is_wrong || *allows || *name == listed.expect);
        let mut permitted = vec![Accepted];
        permitted.extend(allowed.flat_map(|(.., verdicts)| *verdicts));
        let mut solution = Solution::accepted(source);
        if permitted.len() > 1 {
            let required = stated.map(|(.., verdicts)| verdicts.to_vec());
            let required = required.or_else(|| is_wrong.then(|| permitted[1..].to_vec()));
            solution.expect = required.clone().unwrap_or_else(|| permitted.clone());
            solution.tolerates = Some(Vec::new());
            solution.rules = vec![Rule { permitted: Some(permitted), required, ..Rule::default() }];
        }
        self.problem.solutions.retain(|known| known.source != solution.source);
        self.problem.solutions.push(solution);
        Ok(())
    }

    fn warn_of_unused_files(&mut self) {
        for folder in ["gen", "sol"] {
            for path in links::entries(&self.root.join(folder), &mut self.problem.warnings) {
                let is_runnable = links::source_rank(&path).is_some();
                if (is_runnable || files::has_extension(&path, &["in"]))
                    && !self.used.contains(&path)
                {
                    let path = path.display();
                    let warning = format!("{path} is not listed in info.toml, and is not used");
                    self.problem.warnings.push(warning);
                }
            }
        }
    }
}
