//! Writing new tests into the package, or into a folder of their own.

use std::path::{Path, PathBuf};

use super::options::PackageOptions;
use super::placing::place;
use crate::formats::{Addition, NewTest, addition_for, check_can_add, load_package};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::Problem;
use crate::search::Case;
use crate::util::{Error, Result, files};

/// Refuses what cannot be done, before any work is.
pub fn check_can_save(problem: &Problem, applies: bool, out: Option<&Path>) -> Result<()> {
    if applies {
        check_can_add(problem)?;
    }
    let is_taken =
        |path: &&Path| files::entries(path).map_or(path.exists(), |held| !held.is_empty());
    out.filter(is_taken).map_or(Ok(()), |path| {
        Err(Error::usage(format!("{} already exists", path.display()))
            .hint("choose another name for --out"))
    })
}

/// All of them or none. `may_finish` has the last word. Returns the files that were written.
pub fn add_tests(
    helpers @ Helpers { problem, host, .. }: &Helpers<'_>,
    package: &PackageOptions,
    tests: Vec<NewTest<'_>>,
    may_finish: impl Fn() -> Result<()>,
) -> Result<Vec<PathBuf>> {
    let (root, tests) = (check_can_add(problem)?, place(helpers, tests)?);
    let count_before = load_package(root)?.tests.len();
    addition_for(problem, &tests)?.commit(|| {
        let grown = load_package(root)?;
        if grown.tests.len() != count_before + tests.len() {
            return Err(Error::package("the package would not have just the new tests more")
                .hint("--out DIR writes them, to be added by hand"));
        }
        may_finish()?;
        // This writes the lock, which nothing may fail after.
        if grown.lock.as_ref().is_some_and(|lock| lock.exists()) && package.reference.is_none() {
            build_tests(&Helpers::new(&grown, host)?, Locking::Follow, &[])?;
        }
        Ok(())
    })
}

pub fn new_folder<'a>(
    folder: &Path,
    tests: &[NewTest<'a>],
    disputes: impl Iterator<Item = &'a Case>,
) -> Addition<'a> {
    let mut addition = Addition::default();
    tests.iter().for_each(|test| addition.add_described_pair(folder, &test.name, "ans", test));
    for (dispute, number) in disputes.zip(1..) {
        addition
            .add_file(folder.join(format!("dispute-{number}.txt")), &dispute.candidate.input[..]);
    }
    addition
}
