//! Keeping the paths and links of another tool's package from reaching the rest of the host.

use std::path::{Path, PathBuf};

use crate::host::Part;
use crate::problem::Problem;
use crate::util::{Error, Found, Result, files, limits};

/// Of the formats' languages, whether or not Rinkside has them.
const SOURCES: &[&str] = &[
    "c", "cc", "cpp", "cxx", "c++", "C", "rs", "java", "go", "kt", "cs", "hs", "py", "py3", "py2",
    "cpy", "js", "cjs", "mjs", "pypy", "ts", "rb", "pl", "php", "pas", "dpr", "d", "ml", "scala",
    "lisp", "cl", "lua", "jl", "swift", "sh", "nim", "zig", "fs", "dart", "ex", "erl", "f90",
    "cob", "cr", "m", "rkt", "vb", "adb", "odin", "ctd", "viva",
];
/// Notes, pictures and what builds leave behind.
const NO_SOURCES: &[&str] = &[
    "md", "txt", "pdf", "tex", "png", "jpg", "svg", "yaml", "desc", "in", "ans", "out", "o",
    "class", "pyc", "exe", "jar", "zip", "bak", "bin",
];
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
const MAX_DEPTH: usize = 16;

/// Lower is usually faster. `None` for a file that is no source.
pub fn source_rank(path: &Path) -> Option<usize> {
    SOURCES.iter().position(|known| path.extension().is_some_and(|own| own == *known))
}

pub fn is_code(path: &Path) -> bool {
    files::has_extension(path, SOURCES) || files::has_extension(path, &HEADERS)
}

/// Whether it could be a source in some language, if only in one that the user has added.
pub fn may_be_source(path: &Path) -> bool {
    !is_remark(path) && !files::has_extension(path, NO_SOURCES)
}

/// Whether nobody would expect it to be run.
pub fn is_remark(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_ascii_lowercase();
    files::has_extension(path, &HEADERS)
        || files::has_extension(path, &["md"])
        || stem == "readme"
        || stem == "makefile"
}

pub struct Boundary {
    real_root: PathBuf,
}

impl Boundary {
    pub fn new(root: &Path) -> Result<Self> {
        let real_root =
            files::or_here(root).canonicalize().map_err(|cause| files::unreadable(root, cause))?;
        Ok(Self { real_root })
    }

    /// A path that leads nowhere passes, and fails when it is read.
    pub fn check(&self, path: &Path) -> Result<()> {
        if path.canonicalize().is_ok_and(|real| !real.starts_with(&self.real_root)) {
            return Err(Error::package(format!("{} leads outside the package", path.display()))
                .hint("copy it into the package"));
        }
        Ok(())
    }

    /// A contest's problems often share a header, so a link may leave for code, and only for code.
    pub fn check_code(&self, path: &Path, warnings: &mut Vec<String>) -> Result<()> {
        let Err(error) = self.check(path) else { return Ok(()) };
        let real =
            path.canonicalize().ok().filter(|real| is_code(real) && is_code(path)).ok_or(error)?;
        let name = real.file_name().unwrap_or_default().display();
        let risk = "which a contest system may not follow";
        warn_once(warnings, format!("{name} is linked from outside the package, {risk}"));
        Ok(())
    }

    /// Every file in and under `folder`, named by its path from there.
    pub fn files_in(
        &self,
        folder: &Path,
        most: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Part>> {
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let mut parts = Vec::new();
        let walk = files::walk(folder, is_ignored, |found| !is_loop(&found.path));
        for (found, seen) in walk.zip(1..) {
            let Found { path, depth, .. } = found?;
            if seen > most || depth > MAX_DEPTH + 1 {
                let limits = format!("the limits are {most} files and {MAX_DEPTH} levels");
                return Err(Error::package(format!("{} is too large: {limits}", folder.display())));
            }
            if path.is_file() {
                let name =
                    path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
                parts.push((name, path));
            } else if !path.exists() {
                warn_of_broken_link(warnings, &path);
            } else if is_loop(&path) {
                let path = path.display();
                warnings.push(format!("{path} is a link to a folder above it, and is not used"));
            } else if path.is_dir() && path.is_symlink() {
                self.check(&path)?;
            }
        }
        Ok(parts)
    }

    /// The files of a program.
    pub fn parts_in(&self, folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<Part>> {
        let parts = self.files_in(folder, limits::PROGRAM_FILES, warnings)?;
        parts.iter().try_for_each(|(_, path)| self.check_code(path, warnings))?;
        Ok(parts)
    }
}

fn is_loop(path: &Path) -> bool {
    let (real, above) = (path.canonicalize(), files::folder_of(path).canonicalize());
    real.is_ok_and(|real| above.is_ok_and(|above| above.starts_with(real)))
}

/// Without hidden files, and without broken links, which get a warning.
pub fn entries(folder: &Path, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let mut entries = files::entries(folder).unwrap_or_default();
    entries.retain(|path| !is_ignored(path));
    entries
        .extract_if(.., |path| !path.exists())
        .for_each(|link| warn_of_broken_link(warnings, &link));
    entries
}

fn is_ignored(path: &Path) -> bool {
    files::is_hidden(path) || path.ends_with("__pycache__")
}

fn warn_of_broken_link(warnings: &mut Vec<String>, link: &Path) {
    warn_once(warnings, format!("{} is a broken link, and is not used", link.display()));
}

pub fn warn_once(warnings: &mut Vec<String>, warning: String) {
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
}

/// Refuses test data that a package draws from elsewhere on the host, by a path or a link.
pub fn check_data_file(root: &Path, path: &Path) -> Result<()> {
    files::checked_size(path, limits::TEST_BYTES, "a test")?;
    let real = path.canonicalize().map_err(|cause| files::unreadable(path, cause))?;
    let is_test = real.extension().is_some_and(|e| e == "in" || e == "ans" || e == "out");
    if is_test || files::or_here(root).canonicalize().is_ok_and(|root| real.starts_with(root)) {
        return Ok(());
    }
    Err(Error::usage(format!("{} leads outside the package", path.display()))
        .hint("copy the file into the package"))
}

pub fn too_many_tests() -> Error {
    Error::usage(format!("too many tests: the limit is {}", limits::TEST_COUNT))
}

/// Refuses a file that the package names but does not hold.
pub fn check_own(problem: &Problem, path: &Path) -> Result<()> {
    Boundary::new(problem.root.as_deref().unwrap_or(Path::new("")))?.check(path)
}

/// The files in `attachments/`, which contestants get with the statement.
pub fn attachments(problem: &Problem, warnings: &mut Vec<String>) -> Result<Vec<Part>> {
    let Some(root) = &problem.root else { return Ok(Vec::new()) };
    let boundary = Boundary::new(root)?;
    let parts = boundary.files_in(&root.join("attachments"), limits::PROGRAM_FILES, warnings)?;
    parts.iter().try_for_each(|(_, path)| boundary.check(path)).map(|()| parts)
}
