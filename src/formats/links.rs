//! Keeping the paths and links of another tool's package from reaching the rest of the host.

use std::path::{Path, PathBuf};

use crate::host::Part;
use crate::util::{Error, Result, files, limits};

/// Of the formats' languages, whether or not Rinkside has them.
const SOURCES: [&str; 33] = [
    "c", "cc", "cpp", "cxx", "c++", "C", "rs", "java", "go", "kt", "cs", "hs", "py", "py3", "py2",
    "cpy", "js", "ts", "rb", "pl", "php", "pas", "dpr", "d", "ml", "scala", "lisp", "lua", "jl",
    "swift", "sh", "ctd", "viva",
];
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];
const MAX_DEPTH: usize = 16;

/// Lower is usually faster. `None` for a file that is no source.
pub fn source_rank(path: &Path) -> Option<usize> {
    SOURCES.iter().position(|known| path.extension().is_some_and(|own| own == *known))
}

pub fn is_code(path: &Path) -> bool {
    source_rank(path).is_some()
        || path.extension().is_some_and(|own| HEADERS.iter().any(|known| own == *known))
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
        warn_once(
            warnings,
            format!(
                "{name} is linked from outside the package, which a contest system may not follow"
            ),
        );
        Ok(())
    }

    /// Every file in and under `folder`, named by its path from there.
    pub fn files_in(
        &self,
        folder: &Path,
        most: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Part>> {
        let (mut parts, mut pending, mut seen) = (Vec::new(), vec![(folder.to_owned(), 0)], 0);
        while let Some((current, depth)) = pending.pop() {
            for path in entries(&current, warnings) {
                seen += 1;
                if seen > most || depth > MAX_DEPTH {
                    return Err(Error::package(format!(
                        "{} is too large: the limits are {most} files and {MAX_DEPTH} levels",
                        folder.display()
                    )));
                }
                if path.is_file() {
                    let name =
                        path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
                    parts.push((name, path));
                } else if is_loop(&path) {
                    warnings.push(format!(
                        "{} is a link to a folder above it, and is not used",
                        path.display()
                    ));
                } else if path.is_dir() {
                    if path.is_symlink() {
                        self.check(&path)?;
                    }
                    pending.push((path, depth + 1));
                }
            }
        }
        parts.sort_by(|a, b| a.1.cmp(&b.1));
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
    entries.retain(|path| !files::is_hidden(path) && !path.ends_with("__pycache__"));
    for broken in entries.extract_if(.., |path| !path.exists()) {
        warn_once(warnings, format!("{} is a broken link, and is not used", broken.display()));
    }
    entries
}

pub fn warn_once(warnings: &mut Vec<String>, warning: String) {
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
}
