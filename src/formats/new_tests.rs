//! Adding tests to a package, in the way of its format.

use std::path::{Path, PathBuf};

use super::addition::{Addition, NewTest};
use super::folder;
use super::format::{Format, has_manifest};
use super::kattis::add_to_kattis;
use super::library_checker::add_to_library_checker;
use super::native::{NEW_TESTS_FOLDER, add_to_manifest, check_name};
use super::polygon::add_to_polygon;
use crate::problem::{GROWN_TEST_PREFIX, NEW_TEST_PREFIX, PlannedTest, Problem};
use crate::util::{Error, Result};

pub fn check_can_add(problem: &Problem) -> Result<&Path> {
    let help = "--out DIR writes the new tests somewhere else";
    match (&problem.archive, &problem.root) {
        (Some(archive), _) => {
            Err(Error::usage(format!("cannot add tests to {}", archive.display())).hint(help))
        }
        (_, Some(root)) if matches!(Format::of_folder(root), Format::Tps | Format::Cms) => {
            Err(Error::usage("adding tests to a task of TPS or CMS is not supported").hint(help))
        }
        (_, Some(root)) => Ok(root),
        _ => Err(Error::usage("there is no package to add tests to").hint(help)),
    }
}

pub fn addition_for<'a>(problem: &Problem, tests: &[NewTest<'a>]) -> Result<Addition<'a>> {
    let root = check_can_add(problem)?;
    match Format::of_folder(root) {
        Format::Native | Format::Tps | Format::Cms => add_to_manifest(problem, root, tests),
        Format::Kattis => add_to_kattis(problem, root, tests),
        Format::Polygon => add_to_polygon(root, tests),
        Format::LibraryChecker => add_to_library_checker(root, tests),
        Format::Folder => Ok(folder::addition(problem, root, tests)),
    }
}

/// Names that no test has, and no file that a test of that name would need.
pub fn fresh_names(problem: &Problem) -> impl Iterator<Item = String> {
    let is_free = |name: &String| {
        let is_planned =
            problem.tests.iter().any(|test| test.name.ends_with(name) || test.entry == *name);
        !is_planned && problem.root.as_ref().is_none_or(|root| !is_taken(problem, root, name))
    };
    (1..).map(|number| format!("{NEW_TEST_PREFIX}-{number}")).filter(is_free)
}

/// One more than the highest number in the name of a grown test. Polygon has that name in the description.
pub fn next_grown_number(problem: &Problem) -> usize {
    let number = |text: &String| {
        let after = text.split_once(&format!("{GROWN_TEST_PREFIX}-"))?.1;
        after.split('-').next()?.parse::<u32>().ok()
    };
    let texts = problem.tests.iter().flat_map(|test| test.description.iter().chain([&test.name]));
    texts.filter_map(number).max().unwrap_or(0) as usize + 1
}

/// Where a new test's input would go. Fails if that would take a name or a file that is in use.
pub fn check_new_name(problem: &Problem, name: &str) -> Result<PathBuf> {
    let root = problem.root.as_ref().ok_or_else(|| {
        Error::usage("--save needs a package to save into")
            .hint("name one with -p, or write the input to a file with `rinkside gen`")
    })?;
    if let Some(archive) = &problem.archive {
        return Err(Error::usage(format!("cannot save into {}", archive.display()))
            .hint("unzip it, or write the input with --out FILE"));
    }
    if Format::is_foreign(problem) && !has_manifest(root) {
        return Err(Error::usage("saving into another tool's package is not supported").hint(
            "put a problem.toml beside it to save into, or write the input with --out FILE",
        ));
    }
    check_name(name)?;
    if is_taken(problem, root, name) {
        return Err(Error::usage(format!("the package already has a test called `{name}`"))
            .hint("choose another name"));
    }
    Ok(input_path(root, name))
}

fn input_path(root: &Path, name: &str) -> PathBuf {
    let folder = if has_manifest(root) { root.join(NEW_TESTS_FOLDER) } else { root.to_owned() };
    folder.join(format!("{name}.in"))
}

fn is_taken(problem: &Problem, root: &Path, name: &str) -> bool {
    let has_name = |test: &PlannedTest| {
        [&test.name, &test.entry].iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    let has_file =
        |ending: &&str| input_path(root, name).with_extension(ending).symlink_metadata().is_ok();
    problem.tests.iter().any(has_name) || ["in", "ans", "out"].iter().any(has_file)
}

/// `copies` is one test, for each of its groups. Returns the path of the first one's input.
pub fn save_test(problem: &Problem, mut copies: &[NewTest<'_>]) -> Result<PathBuf> {
    if Format::is_foreign(problem) {
        // A manifest beside such a package has no groups.
        copies = &copies[..1];
    }
    let paths = copies
        .iter()
        .map(|test| check_new_name(problem, &test.name))
        .collect::<Result<Vec<_>>>()?;
    let root = problem.root.clone().unwrap_or_default();
    let addition = match has_manifest(&root) {
        true => add_to_manifest(problem, &root, copies),
        false => addition_for(problem, copies),
    };
    addition?.commit(|| Ok(())).map(|_| paths[0].clone())
}
