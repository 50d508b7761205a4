//! Writing new tests into a package: all of them, or none.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use crate::util::{Result, files, limits};

#[derive(Clone)]
pub struct NewTest<'a> {
    pub name: String,
    pub group: Option<String>,
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// One line on why it is there.
    pub comment: String,
    /// Whether that line is kept where the format has a test's description, and not only as a comment.
    pub is_described: bool,
}

#[derive(Default)]
pub struct Addition<'a> {
    pub files: Vec<(PathBuf, Cow<'a, [u8]>)>,
    /// The files that list the tests, as they are to be. They are written last.
    pub listings: Vec<(PathBuf, Vec<u8>)>,
}

impl<'a> Addition<'a> {
    pub fn add_file(&mut self, path: PathBuf, bytes: impl Into<Cow<'a, [u8]>>) {
        self.files.push((path, bytes.into()));
    }

    /// With `NAME.desc`, if the test is described.
    pub fn add_described_pair(
        &mut self,
        folder: &Path,
        name: &str,
        answer_extension: &str,
        test: &NewTest<'a>,
    ) {
        if test.is_described {
            self.add_file(
                folder.join(format!("{name}.desc")),
                format!("{}\n", test.comment).into_bytes(),
            );
        }
        self.add_pair(folder, name, answer_extension, test);
    }

    /// The input comes second, since it is what makes the test count.
    pub fn add_pair(
        &mut self,
        folder: &Path,
        name: &str,
        answer_extension: &str,
        test: &NewTest<'a>,
    ) {
        self.add_file(folder.join(format!("{name}.{answer_extension}")), test.answer);
        self.add_file(folder.join(format!("{name}.in")), test.input);
    }

    /// Writes everything, and takes it all back unless `check` then passes. Returns the paths.
    pub fn commit(self, check: impl FnOnce() -> Result<()>) -> Result<Vec<PathBuf>> {
        let (mut created, mut folders, mut old_listings) = (Vec::new(), Vec::new(), Vec::new());
        let write = || {
            for (path, bytes) in &self.files {
                let missing =
                    path.ancestors().skip(1).take_while(|folder| !files::or_here(folder).exists());
                folders.extend(missing.map(Path::to_owned));
                files::create(path, bytes)?;
                created.push(path.clone());
            }
            for (path, bytes) in &self.listings {
                let old = files::read(path, limits::TOML_BYTES, "a list of tests")?;
                files::replace(path, bytes)?;
                old_listings.push((path, old));
            }
            check()
        };
        let Err(error) = write() else {
            return Ok(created
                .into_iter()
                .chain(self.listings.into_iter().map(|(path, _)| path))
                .collect());
        };
        for (path, old) in old_listings {
            files::replace(path, &old)?;
        }
        created.iter().for_each(|path| drop(fs::remove_file(path)));
        folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        Err(error.context("nothing was added"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Error;

    #[test]
    fn a_failure_at_any_step_takes_back_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("list"), "old").unwrap();
        for (second, check) in [("list", Ok(())), ("b", Err(Error::usage("interrupted")))] {
            let files = vec![(path("new/deep/a"), b"a".into()), (path(second), b"b".into())];
            let addition = Addition { files, listings: vec![(path("list"), b"new".to_vec())] };
            assert!(addition.commit(|| check).is_err());
            assert_eq!(files::entries(folder.path()).unwrap(), [path("list")]);
            assert_eq!(fs::read(path("list")).unwrap(), b"old");
        }
    }
}
