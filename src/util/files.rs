//! Bounded reads, and writes that are whole or absent.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::error::{Error, ErrorKind, Result};
use super::limits::{MIB, TEST_BYTES};
use super::text;

/// Of a file or a folder that is still being written. Its writer holds a lock on it.
pub const DRAFT_PREFIX: &str = ".rinkside-";

/// Reads a regular file of at most `limit` bytes. `what` names the limit, as in "a source".
pub fn read(path: &Path, limit: u64, what: &str) -> Result<Vec<u8>> {
    let size = checked_size(path, limit, what)?;
    let file = File::open(path).map_err(|cause| unreadable(path, cause))?;
    read_stream(file, path, size, limit, what)
}

/// Reads a text file that a person saved.
pub fn read_clean(path: &Path, limit: u64, what: &str) -> Result<Vec<u8>> {
    read(path, limit, what).map(text::clean)
}

/// The size of a file that `read` would take. Opening a FIFO could block for ever, so this comes first.
pub fn checked_size(path: &Path, limit: u64, what: &str) -> Result<u64> {
    let metadata = fs::metadata(path).map_err(|cause| unreadable(path, cause))?;
    if !metadata.is_file() {
        let found = if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" };
        return Err(Error::io(ErrorKind::Usage, "read", path, found));
    }
    if metadata.len() > limit {
        return Err(too_large(path, limit, what));
    }
    Ok(metadata.len())
}

pub fn read_stream(
    stream: impl Read,
    name: &Path,
    expected_size: u64,
    limit: u64,
    what: &str,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(name, cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name, limit, what));
    }
    Ok(bytes)
}

fn too_large(path: &Path, limit: u64, what: &str) -> Error {
    let (path, limit) = (path.display(), limit / MIB);
    Error::usage(format!("{path} is too large: the limit for {what} is {limit} MiB"))
}

pub fn unreadable(path: &Path, cause: io::Error) -> Error {
    if cause.kind() != io::ErrorKind::NotFound {
        return Error::io(ErrorKind::Usage, "read", path, cause);
    }
    let neighbours = entries(folder_of(path)).unwrap_or_default();
    let names = neighbours.iter().filter_map(|path| path.file_name()?.to_str());
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let help = text::suggest(&typed, names).filter(|help| help.starts_with("did you mean"));
    Error::usage(format!("{} does not exist", path.display())).help(help)
}

/// What a folder holds, sorted.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(or_here(folder))?.map(|entry| Ok(folder.join(entry?.file_name())));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// A file, a folder or a broken link that `walk` came upon.
pub struct Found {
    pub path: PathBuf,
    /// 1 for what the walked folder itself holds.
    pub depth: usize,
    /// Also for a link to one.
    pub is_folder: bool,
}

/// What lies in and under `folder`, in order of name, without the paths that `is_skipped`. It goes
/// into the folders that `enters` allows, and never round a loop of links.
pub fn walk(
    folder: &Path,
    is_skipped: impl Fn(&Path) -> bool,
    enters: impl Fn(&Found) -> bool,
) -> impl Iterator<Item = Result<Found>> {
    let root = or_here(folder);
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
        .into_iter();
    let found = move |path: &Path, depth, is_folder| Found {
        path: folder.join(path.strip_prefix(root).unwrap_or(path)),
        depth,
        is_folder,
    };
    std::iter::from_fn(move || {
        loop {
            let (found, is_open) = match entries.next()? {
                Ok(entry) if entry.depth() == 0 => continue,
                Ok(entry) => {
                    let is_folder = entry.file_type().is_dir();
                    (found(entry.path(), entry.depth(), is_folder), is_folder)
                }
                Err(error) => match error.path().unwrap_or(root) {
                    link if link.is_symlink() && error.depth() > 0 => {
                        (found(link, error.depth(), link.is_dir()), false)
                    }
                    path => {
                        let cause = error.io_error().map_or(io::ErrorKind::Other, io::Error::kind);
                        return Some(Err(unreadable(path, cause.into())));
                    }
                },
            };
            let is_skipped = is_skipped(&found.path);
            if is_open && (is_skipped || !enters(&found)) {
                entries.skip_current_dir();
            }
            if !is_skipped {
                return Some(Ok(found));
            }
        }
    })
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Of two regular files, without holding either in memory. Any trouble counts as a difference.
pub fn have_same_bytes(a: &Path, b: &Path) -> bool {
    const CHUNK: u64 = 128 << 10;
    let compare = || -> Option<()> {
        let mut left = checked_size(a, u64::MAX, "")
            .ok()
            .filter(|&size| checked_size(b, u64::MAX, "").ok() == Some(size))?;
        let mut sides = [
            (File::open(a).ok()?, vec![0; CHUNK as usize]),
            (File::open(b).ok()?, vec![0; CHUNK as usize]),
        ];
        while left > 0 {
            let size = left.min(CHUNK) as usize;
            sides
                .iter_mut()
                .try_for_each(|(file, buffer)| file.read_exact(&mut buffer[..size]))
                .ok()?;
            left = (sides[0].1 == sides[1].1).then_some(left - size as u64)?;
        }
        Some(())
    };
    compare().is_some()
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn folder_of(path: &Path) -> &Path {
    or_here(path.parent().unwrap_or(path))
}

/// The empty path joins without a leading `./`, but the system does not take it for a folder.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Replaces `path` in one step, keeping its permissions, and writing through a symbolic link.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || -> io::Result<()> {
        let draft = draft(&target, b"")?;
        let mut file = io::BufWriter::new(draft.as_file());
        fill(&mut file).and_then(|()| file.flush())?;
        drop(file);
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::io(ErrorKind::Host, "write", path, cause))
}

/// Refuses to write over anything but an empty file or an earlier result, which begins with `start`.
pub fn check_replaceable(path: &Path, start: &str) -> Result<()> {
    let is_empty = path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    if path.symlink_metadata().is_err() || is_empty || starts_with(path, start) {
        return Ok(());
    }
    let message = format!("{} already exists, and this command did not write it", path.display());
    Err(Error::usage(message).hint("choose another name"))
}

/// Whether it is a regular file that begins so.
pub fn starts_with(path: &Path, start: &str) -> bool {
    let mut found = vec![0; start.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == start.as_bytes()
}

pub fn has_extension(path: impl AsRef<Path>, extensions: &[impl AsRef<str>]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|own| extensions.iter().any(|known| own == known.as_ref()))
}

/// Puts a file that can be made again at `path`, in one step and without waiting for the disk.
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || draft(path, bytes)?.persist(path).map(drop).map_err(|failure| failure.error);
    write().map_err(|cause| Error::io(ErrorKind::Host, "write", path, cause))
}

/// Makes `path` in one step, unless it exists.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || draft(path, bytes)?.persist_noclobber(path).map_err(|failure| failure.error);
    write().map(drop).map_err(|cause| Error::io(ErrorKind::Host, "create", path, cause))
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut draft = builder.prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
    let _ = draft.as_file().try_lock();
    draft.write_all(bytes)?;
    Ok(draft)
}

/// Removes the drafts of commands that were killed.
pub fn remove_old_drafts(folder: &Path) {
    let is_draft = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_random =
            |rest: &str| rest.len() == 6 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric());
        name.strip_prefix(DRAFT_PREFIX).is_some_and(is_random) && (path.is_file() || path.is_dir())
    };
    for path in entries(folder).unwrap_or_default().into_iter().filter(is_draft) {
        if File::open(&path).is_ok_and(|draft| draft.try_lock().is_ok()) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

/// `path` without `.` and `..`, unless it is absolute or climbs out.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// The value of an environment variable, unless it is empty.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Rinkside's folder under an XDG base folder.
pub fn user_folder(base: &str, under_home: &str) -> Option<PathBuf> {
    Some(from_variable(base).or_else(|| Some(env::home_dir()?.join(under_home)))?.join("rinkside"))
}

/// A name for the input, and its bytes. It may be a pipe; `-` or nothing is standard input.
pub fn read_input(file: Option<&Path>) -> Result<(String, Vec<u8>)> {
    let (name, bytes) = match file.filter(|path| *path != Path::new("-")) {
        Some(path) if path.is_file() => (path, read(path, TEST_BYTES, "a test")?),
        Some(path) => {
            let stream = File::open(path).map_err(|cause| unreadable(path, cause))?;
            (path, read_stream(stream, path, 0, TEST_BYTES, "a test")?)
        }
        None => {
            let name = Path::new("the input");
            (name, read_stream(std::io::stdin(), name, 0, TEST_BYTES, "a test")?)
        }
    };
    Ok((name.display().to_string(), bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_follows_links_but_no_loop_and_names_a_broken_one() {
        let root = tempfile::tempdir().unwrap();
        ["a/x", "a/.h/x", "closed/x"]
            .iter()
            .for_each(|name| create(&root.path().join(name), b"").unwrap());
        for (link, target) in [("a/up", ".."), ("b", "a"), ("gone", "nothing")] {
            std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
        }
        let found = walk(root.path(), is_hidden, |found| !found.path.ends_with("closed"));
        let found = found.map(|found| found.unwrap().path.strip_prefix(&root).unwrap().to_owned());
        let expected = ["a", "a/up", "a/x", "b", "b/up", "b/x", "closed", "gone"];
        assert_eq!(Vec::from_iter(found), expected.map(PathBuf::from));
    }
}
