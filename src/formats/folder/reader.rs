//! Finding the tests in a folder.

use std::path::{Path, PathBuf};

use super::pairing::{Pair, is_input, names_a_role, pair};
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
    problem.rules.allows_own_files = true;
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
    let paths = files_in(folder, warnings)?;
    let has_descriptions = paths.iter().any(|path| files::has_extension(path, &["desc"]));
    for Pair { name, input, answer } in pair(folder, &paths, warnings)? {
        check_file(root, &input)?;
        tests.push(PlannedTest {
            answer: answer.map(|path| answer_at(root, path, cleaning)).transpose()?,
            description: has_descriptions.then(|| description_beside(&input)).flatten(),
            sample: name.starts_with("sample"),
            ..PlannedTest::new(&name, Input::Given(Data::File(input, cleaning)))
        });
    }
    if tests.len() > limits::TEST_COUNT {
        return Err(too_many_tests().context(files::or_here(folder).display()));
    }
    tests.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| text::natural_order(&a.name, &b.name))
    });
    Ok(tests)
}

fn files_in(folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let enters = |found: &Found| found.depth <= MAX_DEPTH && !found.path.is_symlink();
    let mut paths = Vec::new();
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
        } else {
            paths.push(found.path);
        }
        if seen > MAX_ENTRIES {
            return Err(too_many_tests().context(files::or_here(folder).display()));
        }
    }
    Ok(paths)
}

/// Whether the folder itself has tests with answers, if only in folders such as `in` and `out`.
pub fn holds_tests(folder: &Path) -> bool {
    let is_usual_test = |path: PathBuf| {
        is_input(&path) && ["ans", "out"].iter().any(|own| path.with_extension(own).exists())
    };
    // That settles most folders without sorting or pairing their files.
    let mut entries = files::or_here(folder).read_dir().into_iter().flatten().flatten();
    if entries.any(|entry| is_usual_test(entry.path())) {
        return true;
    }
    let enters = |found: &Found| found.depth == 1 && names_a_role(&found.path);
    let found = files::walk(folder, files::is_hidden, enters).flatten();
    let paths = Vec::from_iter(found.filter(|own| !own.is_folder).map(|own| own.path));
    // A lone `input.txt` and `output.txt` are usually for trying things.
    let is_test = |own: &Pair| own.answer.is_some() && own.input != folder.join(&own.name);
    pair(folder, &paths, &mut Vec::new()).map_or(true, |pairs| pairs.iter().any(is_test))
}

/// `NAME.ans` wins, since `NAME.out` beside it is usually what some solution printed.
pub fn answer_beside(root: &Path, input: &Path, cleaning: Cleaning) -> Result<Option<Data>> {
    let mut candidates =
        ["ans", "out", "ANS", "OUT"].into_iter().map(|extension| input.with_extension(extension));
    let found = candidates.find(|path| path != input && path.symlink_metadata().is_ok());
    found.map(|path| answer_at(root, path, cleaning)).transpose()
}

/// A plain file needs only one look.
fn check_file(root: &Path, path: &Path) -> Result<()> {
    let is_plain =
        path.symlink_metadata().is_ok_and(|own| own.is_file() && own.len() <= limits::TEST_BYTES);
    if is_plain { Ok(()) } else { check_data_file(root, path) }
}

fn answer_at(root: &Path, path: PathBuf, cleaning: Cleaning) -> Result<Data> {
    check_file(root, &path)?;
    Ok(Data::File(path, if cleaning == Cleaning::Never { cleaning } else { Cleaning::Always }))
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
