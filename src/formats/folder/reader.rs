//! Finding the tests in a folder.

use std::path::{Path, PathBuf};

use crate::formats::links::{check_data_file, too_many_tests};
use crate::problem::{Cleaning, Data, Input, PlannedTest, Problem};
use crate::util::{Error, ErrorKind, Found, Result, files, limits, text};

/// Where `build --out` lists the files that it wrote.
pub const OUT_RECORD: &str = ".rinkside-written";
/// The record's first line until every file is in place.
pub const OUT_UNFINISHED: &str = "unfinished";
const MAX_DEPTH: usize = 8;
/// Stops a search that was pointed at a home folder, or at `/`.
const MAX_ENTRIES: usize = 10 * limits::TEST_COUNT;

pub fn load_tests(root: &Path) -> Result<Problem> {
    let mut problem = Problem { root: Some(root.to_owned()), ..Problem::default() };
    problem.name = files::or_here(root).display().to_string();
    problem.tests = tests_in(root, root, Cleaning::AfterValidation, &mut problem.warnings)?;
    Ok(problem)
}

/// The tests in and under `folder`, named by their paths from it.
pub fn tests_in(
    root: &Path,
    folder: &Path,
    cleaning: Cleaning,
    warnings: &mut Vec<String>,
) -> Result<Vec<PlannedTest>> {
    let mut tests = Vec::new();
    for path in inputs_in(folder, warnings)? {
        let name = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        if path.is_symlink() || !path.is_file() {
            check_data_file(root, &path)?;
        }
        files::checked_size(&path, limits::TEST_BYTES, "a test")?;
        let answer = answer_beside(root, &path, cleaning)?;
        let description = description_beside(&path);
        let test =
            PlannedTest::new(&name.to_string_lossy(), Input::Given(Data::File(path, cleaning)));
        tests.push(PlannedTest {
            answer,
            description,
            sample: test.name.starts_with("sample"),
            ..test
        });
    }
    tests.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| text::natural_order(&a.name, &b.name))
    });
    Ok(tests)
}

fn inputs_in(folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let enters = |found: &Found| found.depth <= MAX_DEPTH && !found.path.is_symlink();
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    refuse_unfinished(folder)?;
    for (found, seen) in files::walk(folder, files::is_hidden, enters).zip(1..) {
        let found = found?;
        if found.is_folder && enters(&found) {
            refuse_unfinished(&found.path)?;
        } else if found.is_folder {
            let path = found.path.display();
            warnings.push(format!(
                "{path} is a link or nested too deep, and is not searched for tests"
            ));
        } else if is_input(&found.path) {
            inputs.push(found.path);
        } else if files::has_extension(&found.path, &["ans"]) {
            answers.push(found.path);
        }
        if inputs.len() > limits::TEST_COUNT || seen > MAX_ENTRIES {
            return Err(too_many_tests().context(files::or_here(folder).display()));
        }
    }
    answers.retain(|path| inputs.binary_search(&path.with_extension("in")).is_err());
    let unused =
        |path: &PathBuf| format!("{} has no input beside it, and is not used", path.display());
    warnings.extend(answers.iter().map(unused));
    Ok(inputs)
}

pub fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

/// `NAME.ans` wins, since `NAME.out` beside it is usually what some solution printed.
pub fn answer_beside(root: &Path, input: &Path, cleaning: Cleaning) -> Result<Option<Data>> {
    let candidates =
        ["ans", "out", "ANS", "OUT"].into_iter().map(|extension| input.with_extension(extension));
    let found = candidates
        .filter(|path| path != input)
        .find_map(|path| Some((path.symlink_metadata().ok()?, path)));
    let Some((metadata, path)) = found else { return Ok(None) };
    if !metadata.is_file() || metadata.len() > limits::TEST_BYTES {
        check_data_file(root, &path)?;
    }
    Ok(Some(Data::File(
        path,
        if cleaning == Cleaning::Never { cleaning } else { Cleaning::Always },
    )))
}

/// It has no bearing on a verdict, so a link or a file that cannot be read counts as none.
pub fn description_beside(input: &Path) -> Option<String> {
    let path =
        Some(input.with_extension("desc")).filter(|path| !path.is_symlink() && path.is_file())?;
    let bytes = files::read_clean(&path, limits::TOML_BYTES, "a description").ok()?;
    Some(text::decode(&bytes).trim().to_owned())
}

fn refuse_unfinished(folder: &Path) -> Result<()> {
    let record = folder.join(OUT_RECORD);
    if record.is_file()
        && files::read(&record, limits::TOML_BYTES, "a record")?
            .starts_with(OUT_UNFINISHED.as_bytes())
    {
        let why = "the `build --out` that wrote it did not finish";
        let error = Error::io(ErrorKind::Usage, "use", files::or_here(folder), why);
        return Err(error.hint("run that build again"));
    }
    Ok(())
}
