//! Holding test data without holding it all in memory.

use parking_lot::Mutex;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::planned::Data;
use crate::util::{Error, ErrorKind, MIB, Result};

const MEMORY_BUDGET: u64 = 16 * MIB;

/// Where some bytes are. Not in the cache, which another process may trim at any time.
#[derive(Clone, Debug)]
pub enum Stored {
    InMemory(Vec<u8>),
    OnDisk { offset: u64, size: usize },
    InPackage(Data),
}

/// Keeps the first bytes in memory, and the rest in a nameless file that goes with the process.
pub struct Storage {
    folder: PathBuf,
    state: Mutex<(u64, Option<File>)>,
}

impl Storage {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, state: Mutex::default() }
    }

    pub fn hold(&self, bytes: Vec<u8>) -> Result<Stored> {
        let (in_memory, file) = &mut *self.state.lock();
        if *in_memory + bytes.len() as u64 <= MEMORY_BUDGET {
            *in_memory += bytes.len() as u64;
            return Ok(Stored::InMemory(bytes));
        }
        let mut append = || -> io::Result<Stored> {
            let file = match file {
                Some(file) => file,
                None => file.insert(tempfile::tempfile_in(&self.folder)?),
            };
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes)?;
            Ok(Stored::OnDisk { offset, size: bytes.len() })
        };
        append()
            .map_err(|cause| Error::io(ErrorKind::Host, "keep test data in", &self.folder, cause))
    }

    pub fn fetch<'h>(&self, stored: &'h Stored) -> Result<Cow<'h, [u8]>> {
        match *stored {
            Stored::InMemory(ref bytes) => Ok(Cow::Borrowed(bytes)),
            Stored::InPackage(ref data) => data.read().map(Cow::Owned),
            Stored::OnDisk { offset, size } => {
                let mut bytes = vec![0; size];
                let (_, file) = &mut *self.state.lock();
                let file = file.as_mut().ok_or(io::Error::from(io::ErrorKind::NotFound));
                let read = file.and_then(|file| {
                    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes))
                });
                read.map_err(|cause| {
                    Error::io(ErrorKind::Host, "read test data in", &self.folder, cause)
                })?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}
