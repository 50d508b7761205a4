//! The part of the cache that holds unpacked zip files, each in a folder beside its record.
//!
//! A command holds a shared lock on the record while it uses the files, so they are not evicted.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::sandbox::file_stamp;
use crate::util::{Digest, Error, ErrorKind, Result, files};

const RECORD: &str = "record";
const FILES: &str = "package";

#[derive(Serialize, Deserialize)]
struct Record {
    size: u64,
    stamp: Digest,
    warnings: Vec<String>,
}

pub struct Unpacked {
    pub folder: PathBuf,
    pub warnings: Vec<String>,
    /// The files stay for as long as this is open.
    pub hold: File,
}

pub struct UnpackedStore {
    root: PathBuf,
    /// One process at a time checks, fills or evicts.
    _lock: File,
}

impl UnpackedStore {
    /// Waits for its turn, or else fails if another process has it.
    pub fn open(root: PathBuf, waits: bool) -> io::Result<Self> {
        fs::create_dir_all(&root)?;
        let lock = File::open(&root)?;
        if waits {
            lock.lock()?
        } else {
            lock.try_lock()?
        }
        Ok(Self { root, _lock: lock })
    }

    /// The files under `name`. Unless they are just as `fill` once left them, it makes them again.
    pub fn get(
        &self,
        name: &str,
        fill: impl FnOnce(&Path) -> Result<Vec<String>>,
    ) -> Result<Unpacked> {
        let home = self.root.join(name);
        let (folder, path) = (home.join(FILES), home.join(RECORD));
        let warnings = match read_record(&home).filter(|known| known.stamp == survey(&folder).1) {
            Some(known) => known.warnings,
            None => {
                let _ = fs::remove_dir_all(&home);
                let warnings = fill(&folder).inspect_err(|_| drop(fs::remove_dir_all(&home)))?;
                let (size, stamp) = survey(&folder);
                let record = Record { size, stamp, warnings };
                files::publish(&path, &postcard::to_stdvec(&record).unwrap_or_default())?;
                record.warnings
            }
        };
        let hold = File::open(&path).and_then(|file| {
            file.lock_shared().and_then(|()| file.set_modified(SystemTime::now())).map(|()| file)
        });
        let hold = hold.map_err(|cause| Error::io(ErrorKind::Host, "use", &path, cause))?;
        Ok(Unpacked { folder, warnings, hold })
    }

    /// Each folder, with its record's metadata and its size. Those left unfinished are removed.
    pub fn list(&self) -> Vec<(Metadata, u64, PathBuf)> {
        let describe = |home: PathBuf| match read_record(&home) {
            Some(record) => Some((home.join(RECORD).metadata().ok()?, record.size, home)),
            None => fs::remove_dir_all(home).ok().and(None),
        };
        files::entries(&self.root).unwrap_or_default().into_iter().filter_map(describe).collect()
    }

    pub fn evict_unless_in_use(&self, home: &Path) {
        if File::open(home.join(RECORD)).is_ok_and(|record| record.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(home);
        }
    }
}

fn read_record(home: &Path) -> Option<Record> {
    postcard::from_bytes(&fs::read(home.join(RECORD)).ok()?).ok()
}

/// The room that the files take, and a hash that changes with any of them.
fn survey(folder: &Path) -> (u64, Digest) {
    let paths =
        Vec::from_iter(files::walk(folder, |_| false, |_| true).flatten().map(|own| own.path));
    let size = |path: &PathBuf| path.metadata().map_or(0, |own| own.len().next_multiple_of(4096));
    let stamps = Vec::from_iter(paths.iter().map(|path| (path.as_os_str(), file_stamp(path))));
    (paths.iter().map(size).sum(), Digest::of_value(&stamps))
}
