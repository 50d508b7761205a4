//! Results on disk, one line of JSON each as they arrive, so that memory holds only where they are.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::util::{Digest, Error, ErrorKind, Hasher, Result};

pub const FORMAT: u32 = 1;
pub const JOURNAL_FILE: &str = "journal.jsonl";
pub const JSON_FILE: &str = "results.json";
pub const CSV_FILE: &str = "results.csv";

#[derive(Serialize, Deserialize)]
struct Heading {
    format: u32,
    /// Under this name a queue keeps the results that the client has not fetched.
    run: String,
}

/// What tells one line from the others.
#[derive(Serialize, Deserialize)]
pub struct Label {
    /// Covers the source and the problem. `None` for a submission that could not be judged.
    pub job: Option<String>,
    pub problem: String,
    pub id: Option<String>,
    pub path: String,
}

impl Label {
    pub fn key(&self) -> Digest {
        Hasher::new("line").part(serde_json::to_vec(self).unwrap_or_default()).finish()
    }
}

/// A line's offset and size.
pub type Position = (u64, usize);

pub struct Journal {
    file: File,
    path: PathBuf,
    pub run: String,
    /// The lines that an interrupted run left.
    earlier: HashMap<Digest, Position>,
}

impl Journal {
    /// One that goes with the process.
    pub fn nameless(scratch: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(scratch)
            .map_err(|cause| Error::io(ErrorKind::Host, "write in", scratch, cause))?;
        Self::open(file, scratch.to_owned())
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL_FILE);
        if !path.exists() && [JSON_FILE, CSV_FILE].iter().any(|name| folder.join(name).exists()) {
            let folder = folder.display();
            return Err(Error::usage(format!("{folder} holds a finished run")).help(format!(
                "choose another folder for --out; --compare {folder} lists what has changed"
            )));
        }
        let open = || {
            fs::create_dir_all(folder)
                .and_then(|()| File::options().read(true).append(true).create(true).open(&path))
        };
        let file = open().map_err(|cause| Error::io(ErrorKind::Usage, "write", &path, cause))?;
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::usage(format!(
                "another command is writing to {}",
                folder.display()
            )));
        }
        Self::open(file, path)
    }

    fn open(file: File, path: PathBuf) -> Result<Self> {
        let run = format!("{:032x}", rand::random::<u128>());
        let mut journal = Self { file, path, run, earlier: HashMap::new() };
        let (mut lines, mut line, mut offset) = (BufReader::new(&journal.file), Vec::new(), 0);
        while lines.read_until(b'\n', &mut line).map_err(|cause| journal.failed(cause))? > 0 {
            if offset == 0 {
                let heading = serde_json::from_slice::<Heading>(&line)
                    .ok()
                    .filter(|heading| heading.format == FORMAT);
                let why = "is no journal that this version of Rinkside can go on with";
                let unknown = || Error::usage(format!("{} {why}", journal.path.display()));
                journal.run = heading.ok_or_else(unknown)?.run;
            } else if let Ok(label) = serde_json::from_slice::<Label>(&line) {
                journal.earlier.insert(label.key(), (offset, line.len()));
            }
            offset += line.len() as u64;
            // A kill can cut the last line short, and the next must not join it.
            if !line.ends_with(b"\n") {
                (&journal.file).write_all(b"\n").map_err(|cause| journal.failed(cause))?;
            }
            line.clear();
        }
        if offset == 0 {
            journal
                .append(&serde_json::json!(Heading { format: FORMAT, run: journal.run.clone() }))?;
        }
        Ok(journal)
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io(ErrorKind::Host, "keep results in", &self.path, cause)
    }

    pub fn earlier(&self, label: &Label) -> Option<Position> {
        self.earlier.get(&label.key()).copied()
    }

    pub fn append(&mut self, result: &Value) -> Result<Position> {
        let line = format!("{result}\n");
        let offset = self.file.seek(SeekFrom::End(0)).map_err(|cause| self.failed(cause))?;
        self.file.write_all(line.as_bytes()).map_err(|cause| self.failed(cause))?;
        Ok((offset, line.len()))
    }

    pub fn read(&self, (offset, size): Position) -> io::Result<Value> {
        let (mut file, mut line) = (&self.file, vec![0; size]);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }

    /// Without its journal, a folder holds a finished run.
    pub fn close(self) -> Result<()> {
        fs::remove_file(&self.path).map_err(|cause| self.failed(cause))
    }
}
