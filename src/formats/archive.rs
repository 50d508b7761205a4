//! Zipped packages, which are unpacked into the cache.
//!
//! No link is ever made on disk, so nothing can be written or read through one. A link to a file of
//! the same archive becomes a second name for that file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use zip::ZipArchive;

use crate::host::{Cache, Unpacked};
use crate::util::{Error, ErrorKind, Found, MIB, Result, files, limits};

const MAX_ENTRIES: usize = 5 * limits::TEST_COUNT;
const MAX_LINK_HOPS: usize = 16;

pub fn is_archive(path: &Path) -> bool {
    has_archive_name(path) && path.is_file()
}

pub fn has_archive_name(path: &Path) -> bool {
    let has_extension =
        |own: &std::ffi::OsStr| ["zip", "kpp"].iter().any(|known| own.eq_ignore_ascii_case(known));
    path.extension().is_some_and(has_extension)
}

fn open(path: &Path) -> Result<ZipArchive<File>> {
    let file = File::open(path).map_err(|cause| files::unreadable(path, cause))?;
    ZipArchive::new(file).map_err(|cause| Error::io(ErrorKind::Package, "unzip", path, cause))
}

/// Whether it has one of these files, at its top or in a folder there.
pub fn holds_any(path: &Path, markers: &[&str]) -> bool {
    let is_marker = |name: &str| {
        name.matches('/').count() <= 1
            && markers.iter().any(|marker| Path::new(name).ends_with(marker))
    };
    open(path).is_ok_and(|archive| archive.file_names().flatten().any(|name| is_marker(&name)))
}

/// The result's folder is the package's own, however deep the archive has it.
pub fn unpack(path: &Path, cache: &Cache) -> Result<Unpacked> {
    let name = fingerprint(path).map_err(|cause| files::unreadable(path, cause))?;
    let unpacked = cache.unpack(&name, |folder| extract(path, folder))?;
    let mut root = unpacked.folder;
    let is_wrapper = |path: &PathBuf| !files::is_hidden(path) && !path.ends_with("__MACOSX");
    while let [only] = &files::entries(&root)
        .unwrap_or_default()
        .into_iter()
        .filter(is_wrapper)
        .collect::<Vec<_>>()[..]
        && only.is_dir()
    {
        root = only.clone();
    }
    Ok(Unpacked { folder: root, ..unpacked })
}

fn fingerprint(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hex::encode(&hasher.finalize()[..16]))
}

fn extract(path: &Path, root: &Path) -> Result<Vec<String>> {
    let broken = |why: String| Error::io(ErrorKind::Package, "unzip", path, why);
    let mib = limits::UNPACKED_BYTES / MIB;
    let too_large = || broken(format!("the limits are {mib} MiB unpacked and {MAX_ENTRIES} files"));
    let (mut archive, mut links) = (open(path)?, Vec::new());
    if archive.len() > MAX_ENTRIES
        || archive.decompressed_size().is_some_and(|size| size > limits::UNPACKED_BYTES.into())
    {
        return Err(too_large());
    }
    let mut room = limits::UNPACKED_BYTES;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|cause| broken(cause.to_string()))?;
        let written = entry.name().map_err(|cause| broken(cause.to_string()))?.replace('\\', "/");
        let name = files::inside(Path::new(&written))
            .ok_or_else(|| broken(format!("`{written}` lies outside the archive's folder")))?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry
                .take(4096)
                .read_to_string(&mut target)
                .map_err(|cause| broken(format!("`{written}`: {cause}")))?;
            links.push((files::inside(&name.with_file_name(target)), name));
        } else if !written.ends_with('/') && !entry.is_dir() {
            // An entry gets no more than it claims, whatever it would inflate to.
            let (target, size) = (root.join(name), entry.size());
            room = room.checked_sub(size).ok_or_else(too_large)?;
            let file =
                fs::create_dir_all(files::folder_of(&target)).and_then(|()| File::create(&target));
            let copied =
                file.and_then(|mut file| io::copy(&mut (&mut entry).take(size + 1), &mut file));
            let blame = |cause: io::Error| match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    Error::io(ErrorKind::Host, "unzip", path, cause)
                        .hint("make room for the cache, or move it with RINKSIDE_CACHE_DIR")
                }
                _ => broken(format!("`{written}`: {cause}")),
            };
            if copied.map_err(blame)? != size {
                return Err(broken(format!("`{written}` is not of the size that it claims")));
            }
        }
    }
    let mut room = MAX_ENTRIES;
    for _ in 0..MAX_LINK_HOPS {
        let pending: Vec<PathBuf> = links.iter().map(|(_, name)| name.clone()).collect();
        let is_settled = |target: &&PathBuf| {
            !root.join(target).is_dir() || pending.iter().all(|name| !name.starts_with(target))
        };
        links.retain(|(target, name)| {
            target.as_ref().filter(is_settled).is_none_or(|target| {
                mirror(&root.join(target), &root.join(name), &mut room).is_err()
            })
        });
    }
    if room == 0 {
        return Err(too_large());
    }
    Ok(links
        .iter()
        .map(|(_, name)| format!("{:?} is a link to nothing in the archive, and is not used", name))
        .collect())
}

/// Gives a file, or each file under a folder, a second name.
fn mirror(target: &Path, name: &Path, room: &mut usize) -> io::Result<()> {
    let mut link = |file: &Path, name: &Path| {
        *room = room.checked_sub(1).ok_or(io::ErrorKind::QuotaExceeded)?;
        fs::create_dir_all(files::folder_of(name)).and_then(|()| fs::hard_link(file, name))
    };
    if !target.metadata()?.is_dir() {
        return link(target, name);
    }
    let inner = files::walk(target, |_| false, |_| true).flatten().filter(|found| !found.is_folder);
    Vec::from_iter(inner).iter().try_for_each(|Found { path, .. }| {
        link(path, &name.join(path.strip_prefix(target).unwrap_or(path)))
    })
}
