//! Writing a package as a folder or a zip file, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::formats::format::{CMS_FILE, KATTIS_CONTEST_FILE, KATTIS_FILE};
use crate::host::create_file;
use crate::util::{Error, ErrorKind, Progress, Result, files};

pub struct PackageWriter<'a> {
    progress: &'a dyn Progress,
    out: PathBuf,
    /// Beside `out`, so that a rename finishes the job.
    draft: TempDir,
    _lock: File,
    /// With the folder that its entries go in.
    zip: Option<(ZipWriter<ZipFile>, String)>,
}

/// The first line of an export's `problem.yaml`, `task.yaml` or `contest.yaml`.
pub const MARK: &str = "# Exported by Rinkside.\n";
const NEW: &str = "new";

fn is_marked(folder: &Path) -> bool {
    [KATTIS_FILE, KATTIS_CONTEST_FILE, CMS_FILE]
        .iter()
        .any(|name| files::starts_with(&folder.join(name), MARK))
}

/// Whether a package that lies in a contest's folder is part of an export of that contest.
pub fn is_export(package: &Path, contest: &Path) -> bool {
    let mut folders = package.ancestors().skip(1).take_while(|folder| *folder != contest);
    folders.any(is_marked)
}

/// Keeps its first error to itself. `ZipWriter` would print one when it is dropped.
struct ZipFile {
    file: File,
    position: u64,
    size: u64,
    error: Option<io::Error>,
}

impl Write for ZipFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.is_none() {
            self.error = self.file.write_all_at(bytes, self.position).err();
        }
        self.position += bytes.len() as u64;
        self.size = self.size.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for ZipFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

impl<'a> PackageWriter<'a> {
    /// Only a zip file, an empty folder or an earlier export is ever replaced.
    /// With `is_foreign`, every folder in the `source` may have a meaning to its format.
    pub fn check(
        out: &Path,
        is_zip: bool,
        force: bool,
        source: Option<&Path>,
        is_foreign: bool,
    ) -> Result<()> {
        let refuse = |why: &str, help: &str| {
            Err(Error::usage(format!("{} {why}", out.display())).hint(help))
        };
        let real = |path: &Path| files::or_here(path).canonicalize().ok();
        let source = source.and_then(real);
        let holder = out.ancestors().skip(1).find_map(real).zip(source.as_ref());

        let is_export = match is_zip {
            true => files::starts_with(out, "PK"),
            false => is_marked(out) && !out.join(".git").exists(),
        };
        let is_below_root = source
            .as_ref()
            .is_some_and(|source| real(files::folder_of(out)).as_ref() != Some(source));
        if is_foreign
            && is_below_root
            && holder.is_some_and(|(holder, source)| holder.starts_with(source))
        {
            refuse("is among the package's own files", "choose another path")
        } else if out.symlink_metadata().is_err() {
            Ok(())
        } else if real(out).zip(source).is_some_and(|(out, source)| source.starts_with(out)) {
            refuse("holds the package itself", "choose another path")
        } else if !is_zip && files::entries(out).is_ok_and(|entries| entries.is_empty())
            || is_export && force
        {
            Ok(())
        } else if is_export {
            refuse("already exists", "choose another path, or replace it with --force")
        } else {
            refuse("is in the way, and is no earlier export", "move it, or choose another path")
        }
    }

    pub fn new(out: &Path, zip_folder: Option<String>, progress: &'a dyn Progress) -> Result<Self> {
        progress.hold_signals();
        files::remove_old_drafts(files::folder_of(out));
        let open = || -> io::Result<Self> {
            fs::create_dir_all(files::folder_of(out))?;
            let draft = tempfile::Builder::new()
                .prefix(files::DRAFT_PREFIX)
                .tempdir_in(files::folder_of(out))?;
            let _lock = File::open(draft.path()).inspect(|folder| drop(folder.try_lock()))?;
            let zip = zip_folder.map(|folder| {
                File::create(draft.path().join(NEW)).map(|file| {
                    (ZipWriter::new(ZipFile { file, position: 0, size: 0, error: None }), folder)
                })
            });
            Ok(Self { out: out.to_owned(), zip: zip.transpose()?, draft, _lock, progress })
        };
        open().map_err(|cause| Error::io(ErrorKind::Host, "write", out, cause))
    }

    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.progress.stop_if_interrupted()?;
        let bytes = bytes.as_ref();
        let is_script = name.ends_with("/build")
            || ["/run", "check/checker", "check/manager"].iter().any(|end| name.ends_with(end))
            || bytes.starts_with(b"#!") && name.contains("_validators/");
        let mut write = || -> io::Result<()> {
            let Some((zip, folder)) = &mut self.zip else {
                let path = self.draft.path().join(NEW).join(name);
                fs::create_dir_all(files::folder_of(&path))?;
                return create_file(&path, is_script)?.write_all(bytes);
            };
            let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
            zip.start_file(
                format!("{folder}{name}"),
                options.unix_permissions(if is_script { 0o755 } else { 0o644 }),
            )?;
            zip.write_all(bytes)
        };
        write().map_err(|cause| Error::io(ErrorKind::Host, "write", &self.out.join(name), cause))
    }

    /// A zip file gets an entry for it. A folder on disk is made with its first file.
    pub fn add_folder(&mut self, name: &str) -> Result<()> {
        let Some((zip, folder)) = &mut self.zip else { return Ok(()) };
        let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
        let added = zip.add_directory(format!("{folder}{name}"), options.unix_permissions(0o755));
        added.map_err(|cause| Error::io(ErrorKind::Host, "write", &self.out.join(name), cause))
    }

    /// A path that is removed with the draft.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.draft.path().join("parts").join(name)
    }

    pub fn finish(self) -> Result<()> {
        self.progress.stop_if_interrupted()?;
        let (new, old) = (self.draft.path().join(NEW), self.draft.path().join("old"));
        let finish = || -> io::Result<()> {
            if let Some((zip, _)) = self.zip {
                let ZipFile { file, error, .. } = zip.finish()?;
                error.map_or_else(|| file.sync_all(), Err)?;
            } else if self.out.symlink_metadata().is_ok() {
                fs::rename(&self.out, &old)?;
            }
            fs::rename(&new, &self.out).inspect_err(|_| drop(fs::rename(&old, &self.out)))
        };
        finish().map_err(|cause| Error::io(ErrorKind::Host, "write", &self.out, cause))
    }
}
