//! Holding test data without holding it all in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Kind, Result};
use crate::limits::MIB;
use crate::package::Data;

const MEMORY_BUDGET: u64 = 16 * MIB;

/// Where some bytes are. Not in the cache, which another process may trim at any time.
#[derive(Clone, Debug)]
pub enum Held {
    InMemory(Vec<u8>),
    Shelved { offset: u64, size: usize },
    InPackage(Data),
}

/// Keeps the first bytes in memory, and the rest in a nameless file that goes with the process.
pub struct Shelf {
    folder: PathBuf,
    state: Mutex<(u64, Option<File>)>,
}

impl Shelf {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, state: Mutex::default() }
    }

    pub fn hold(&self, bytes: Vec<u8>) -> Result<Held> {
        let (in_memory, file) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if *in_memory + bytes.len() as u64 <= MEMORY_BUDGET {
            *in_memory += bytes.len() as u64;
            return Ok(Held::InMemory(bytes));
        }
        let mut append = || -> io::Result<Held> {
            let file = match file {
                Some(file) => file,
                None => file.insert(tempfile::tempfile_in(&self.folder)?),
            };
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes)?;
            Ok(Held::Shelved { offset, size: bytes.len() })
        };
        append().map_err(|cause| Error::io(Kind::Host, "keep test data in", &self.folder, cause))
    }

    pub fn fetch<'h>(&self, held: &'h Held) -> Result<Cow<'h, [u8]>> {
        match *held {
            Held::InMemory(ref bytes) => Ok(Cow::Borrowed(bytes)),
            Held::InPackage(ref data) => data.read().map(Cow::Owned),
            Held::Shelved { offset, size } => {
                let mut bytes = vec![0; size];
                let (_, file) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
                let file = file.as_mut().ok_or(io::Error::from(io::ErrorKind::NotFound));
                let read = file.and_then(|file| {
                    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes))
                });
                read.map_err(|cause| {
                    Error::io(Kind::Host, "read test data in", &self.folder, cause)
                })?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}
