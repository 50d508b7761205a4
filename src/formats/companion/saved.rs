//! The `.prob` files in which cph keeps the tests of a source.

use std::path::{Path, PathBuf};

use super::schema::Task;
use crate::problem::{Data, Input, Kind, PlannedTest, Problem};
use crate::util::{Error, Result, files, limits, text};

const FOLDER: &str = ".cph";

pub fn is_saved(path: &Path) -> bool {
    files::has_extension(path, &["prob"]) && path.is_file()
}

/// Those for the sources in `folder`.
pub fn saved_in(folder: &Path) -> Vec<PathBuf> {
    let own = if folder.ends_with(FOLDER) { folder.to_owned() } else { folder.join(FOLDER) };
    files::entries(&own).unwrap_or_default().into_iter().filter(|path| is_saved(path)).collect()
}

/// It is called `.NAME_HASH.prob`. The hash is of the source's path, so a moved source has several,
/// of which cph uses the newest.
pub fn saved_for(source: &Path) -> Option<PathBuf> {
    let wanted = format!(".{}", source.file_name()?.to_str()?);
    let is_its = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.rsplit_once('_').is_some_and(|(own, _)| own == wanted)
    };
    let own = saved_in(source.parent()?).into_iter().filter(is_its);
    own.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

pub fn load_saved(path: &Path) -> Result<Problem> {
    let in_file = |error: Error| error.in_package().context(path.display());
    let task = Task::parse(files::read(path, limits::TEST_BYTES, "tests")?).map_err(in_file)?;
    if task.interactive == Some(true) {
        return Err(in_file(Error::package(
            "the problem is interactive, and has no interactor here",
        )));
    }
    let mut problem = Problem { archive: Some(path.to_owned()), ..Problem::default() };
    let (rules, warnings) = (&mut problem.rules, &mut problem.warnings);
    (rules.limits, rules.allows_own_files) = (task.limits(warnings), true);
    rules.kind = Kind::of(None, 1, task.named_files(warnings))?;
    let mut unanswered = Vec::new();
    for (sample, number) in task.tests.iter().zip(1..) {
        let test = PlannedTest::new(&format!("{number}"), Input::Given(Data::text(&sample.input)));
        match sample.output.trim().is_empty() {
            true => unanswered.push(number),
            false => {
                problem.tests.push(PlannedTest { answer: Some(Data::text(&sample.output)), ..test })
            }
        }
    }
    if !unanswered.is_empty() {
        let numbers = text::some_of(unanswered.iter());
        warnings.push(format!("these tests have no expected output, and are not used: {numbers}"));
    }
    Ok(Problem { name: task.name, ..problem })
}
