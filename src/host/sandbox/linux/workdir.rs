//! A worker's two folders: the program's files, and the one place where the program may write.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};

use super::errors::Step;
use super::protocol::Listing;
use super::seccomp::PASS;

pub const PROGRAM: &str = "program";
pub const WORK: &str = "work";
pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_ENTRIES: usize = 4096;

/// Makes both folders under `home`, with the program's files taken from the spool.
pub fn install(home: &Path, files: &Listing, spool: &File) -> io::Result<()> {
    fs::create_dir_all(home.join(WORK))?;
    fs::create_dir(home.join(PROGRAM))?;
    unpack(&home.join(PROGRAM), files, spool)
}

pub fn unpack(folder: &Path, files: &Listing, mut spool: &File) -> io::Result<()> {
    spool.rewind()?;
    for (name, size) in files {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other(format!("{name} is outside its folder")));
        }
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let created = File::options().write(true).create_new(true).mode(0o755).open(path);
        let copied = created.and_then(|mut file| io::copy(&mut spool.take(*size), &mut file));
        copied.step(format_args!("install {name}"))?;
    }
    Ok(())
}

/// The home of a worker that has no file system of its own.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn create(parent: &Path) -> io::Result<Self> {
        tempfile::tempdir_in(parent).map(Self).step(format_args!("write to {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = wipe(self.path());
    }
}

pub struct Workdir {
    path: PathBuf,
    is_own_tmpfs: bool,
}

impl Workdir {
    /// Makes it the worker's current folder, which children inherit.
    pub fn enter(home: &Path, is_own_tmpfs: bool) -> io::Result<Self> {
        let path = home.join(WORK);
        std::env::set_current_dir(&path)?;
        Ok(Self { path, is_own_tmpfs })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Bytes in use, or `None` if the folder is past its caps.
    pub fn usage(&self) -> Option<u64> {
        if self.is_own_tmpfs {
            let stats = rustix::fs::statfs(".").ok()?;
            return Some((stats.f_blocks - stats.f_bfree) * stats.f_bsize as u64);
        }
        let bytes = self.files().ok()?.iter().map(|(_, metadata)| metadata.blocks() * 512).sum();
        (bytes <= MAX_BYTES).then_some(bytes)
    }

    pub fn empty(&self) -> io::Result<()> {
        // Counting the inodes costs a tenth as much as listing the folder.
        let has_only_itself =
            || rustix::fs::statfs(".").is_ok_and(|own| own.f_files - own.f_ffree == 1);
        if self.is_own_tmpfs && has_only_itself() { Ok(()) } else { wipe(&self.path) }
    }

    /// Copies the folder's files into the spool, from `offset` on.
    pub fn collect(&self, mut spool: &File, offset: u64) -> io::Result<Listing> {
        spool.seek(SeekFrom::Start(offset))?;
        let (mut listing, mut room) = (Listing::new(), MAX_BYTES);
        let mut files = self.files()?;
        files.sort_by(|a, b| a.0.cmp(&b.0));
        for (path, _) in files {
            let name = path.strip_prefix(&self.path).ok().and_then(Path::to_str);
            if let (Some(name), Ok(file)) = (name, File::open(&path)) {
                let size = io::copy(&mut file.take(room), &mut spool)?;
                room -= size;
                listing.push((name.to_owned(), size));
            }
        }
        Ok(listing)
    }

    fn files(&self) -> io::Result<Vec<(PathBuf, fs::Metadata)>> {
        let (mut files, mut pending, mut seen) = (Vec::new(), vec![self.path.clone()], 0);
        while let Some(folder) = pending.pop() {
            let entries = match fs::read_dir(folder) {
                // A running program may have removed it.
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) =>
                {
                    continue;
                }
                entries => entries?,
            };
            for entry in entries.flatten() {
                seen += 1;
                if seen > MAX_ENTRIES {
                    return Err(io::ErrorKind::QuotaExceeded.into());
                }
                match entry.metadata() {
                    Ok(metadata) if metadata.is_dir() => {
                        open_up(&entry.path());
                        pending.push(entry.path());
                    }
                    Ok(metadata) if metadata.is_file() => files.push((entry.path(), metadata)),
                    _ => {}
                }
            }
        }
        Ok(files)
    }
}

/// A program can make a folder that its owner may not list.
fn open_up(folder: &Path) {
    if let Ok(path) = CString::new(folder.as_os_str().as_encoded_bytes()) {
        // SAFETY: the path outlives the call, which ignores its fourth argument.
        unsafe { libc::syscall(libc::SYS_fchmodat, libc::AT_FDCWD, path.as_ptr(), 0o700, *PASS) };
    }
}

/// Empties `root`. Nested folders are moved to the top first, so no depth can exhaust the stack,
/// the descriptors or the length of a path.
fn wipe(root: &Path) -> io::Result<()> {
    let mut fresh_names = (0_u64..).map(|number| root.join(number.to_string()));
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path);
            if folder != root {
                let top = fresh_names.find(|name| !name.exists()).unwrap_or_default();
                fs::rename(&path, &top)?;
                path = top;
            }
            pending.push(path);
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
