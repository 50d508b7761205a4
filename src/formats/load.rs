//! Reading a package of any format, from a folder or from a zip file.

use std::path::Path;

use super::discover::{is_contest, packages_in, root_of};
use super::folder::{NAMING, load_tests};
use super::format::{Format, MANIFEST, has_manifest};
use super::{archive, cms, companion, kattis, library_checker, native, polygon, tps};
use crate::host::{Cache, Unpacked};
use crate::problem::Problem;
use crate::util::aliases;
use crate::util::{Error, Result, files, text};

pub fn load_package(path: &Path) -> Result<Problem> {
    if companion::is_saved(path) {
        return companion::load_saved(path);
    }
    if !archive::is_archive(path) {
        return load_folder(root_of(path));
    }
    let Unpacked { folder: root, mut warnings, hold } = archive::unpack(path, &*Cache::of_user()?)?;
    aliases::add(&root, path);
    let mut problem = load_folder(&root)?;
    problem.warnings.append(&mut warnings);
    if Path::new(&problem.name) == root {
        problem.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(Problem { archive: Some(path.to_owned()), _archive_hold: Some(hold), ..problem })
}

fn load_folder(root: &Path) -> Result<Problem> {
    let folder = files::or_here(root);
    if !folder.metadata().map_err(|cause| files::unreadable(root, cause))?.is_dir() {
        return Err(Error::usage(format!(
            "{} is a file, and a package is a folder",
            root.display()
        )));
    }
    let foreign = match Format::of_folder(root) {
        Format::Native => return native::load(root, None).map_err(Error::in_package),
        Format::Folder => return load_plain(root),
        Format::Kattis => kattis::load(root),
        Format::Polygon => polygon::load(root),
        Format::LibraryChecker => library_checker::load(root),
        Format::Tps => tps::load(root),
        Format::Cms => cms::load(root),
    };
    let added = |base| if has_manifest(root) { native::load(root, Some(base)) } else { Ok(base) };
    let mut problem = foreign.and_then(added).map_err(Error::in_package)?;
    let programs = Vec::from_iter(problem.named_files().0.into_iter().map(Path::to_owned));
    programs.iter().for_each(|program| problem.build.of_program_mut(program).has_constants = true);
    let mut secrets = problem.tests.iter().rev().filter(|test| !test.sample);
    problem.new_test_group =
        problem.new_test_group.take().or_else(|| secrets.find_map(|test| test.group.clone()));
    Ok(problem)
}

fn load_plain(root: &Path) -> Result<Problem> {
    let shown = files::or_here(root).display();
    if let Some(first) = packages_in(root).first().filter(|first| *first != root) {
        let what = if is_contest(root) { "contest" } else { "folder of packages" };
        return Err(Error::usage(format!("{shown} is a {what}"))
            .help(format!("name one, such as {}", first.display())));
    }
    let mut problem = load_tests(root).map_err(Error::in_package)?;
    let saved = companion::saved_in(root);
    let names = || text::some_of(saved.iter().map(|path| path.display()));
    match &saved[..] {
        [] if problem.tests.is_empty() => {
            let empty = format!("{shown} has no {MANIFEST} and no tests");
            Err(Error::usage([&[empty], &problem.warnings[..]].concat().join("\n"))
                .help(format!("{NAMING}; or start a package with `rinkside new NAME`")))
        }
        [only] if problem.tests.is_empty() => companion::load_saved(only),
        _ if problem.tests.is_empty() => {
            Err(Error::usage(format!("{shown} has the tests of several problems"))
                .help(format!("name one with -p: {}", names())))
        }
        [] => Ok(problem),
        _ => {
            problem.warnings.push(format!("not used, unless it is named with -p: {}", names()));
            Ok(problem)
        }
    }
}
