//! `build --out`: writing the tests into a folder that may hold other people's files.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::pairing::is_input;
use super::reader::{OUT_RECORD, OUT_UNFINISHED};
use crate::formats::format::Format;
use crate::host::{Cache, Host};
use crate::problem::TestSet;
use crate::util::{Digest, Error, ErrorKind, Result, files, limits, text};

/// A file's name in the folder, and its hash.
type Written = (String, String);

/// Replaces and removes only files that an earlier build wrote and that nobody has edited since.
/// With `force`, it also replaces others that are in the way.
pub fn write_out(set: &TestSet, folder: &Path, force: bool, host: &Host<'_>) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::io(ErrorKind::Usage, "write tests into", folder, "it is not a folder"));
    }
    let record = folder.join(OUT_RECORD);
    let lasting = record_in_cache(folder, &host.cache);
    let earlier =
        lasting.iter().chain([&record]).flat_map(|path| read_record(path)).collect::<BTreeSet<_>>();
    let read = |name: &str| files::read(&folder.join(name), limits::TEST_BYTES, "a test").ok();
    let hash_on_disk = |name: &str| read(name).map(|bytes| Digest::of(&bytes).to_string());
    let is_ours = |name: &str| {
        hash_on_disk(name).is_some_and(|hash| earlier.contains(&(name.to_owned(), hash)))
    };

    let (mut wanted, mut to_write) = (BTreeSet::new(), Vec::new());
    for test in &set.tests {
        for (extension, held) in [("in", &test.input), ("ans", &test.answer)] {
            let name = format!("{}.{extension}", test.plan.name);
            let (path, hash) =
                (folder.join(&name), Digest::of(&set.storage.fetch(held)?).to_string());
            if hash_on_disk(&name).as_ref() != Some(&hash) {
                if path.symlink_metadata().is_ok() && !force && !is_ours(&name) {
                    return Err(Error::usage(format!(
                        "{} is in the way, and no build wrote it",
                        path.display()
                    ))
                    .hint("move it, choose another folder, or replace it with --force"));
                }
                to_write.push((path, held));
            } else if !is_ours(&name) {
                // It was there before, so it is not for a later build to remove.
                wanted.insert((name, String::new()));
                continue;
            }
            wanted.insert((name, hash));
        }
    }

    host.progress.hold_signals();
    files::remove_old_drafts(folder);
    write_record(&record, OUT_UNFINISHED, earlier.union(&wanted))?;
    for (path, held) in to_write {
        host.progress.stop_if_interrupted()?;
        files::publish(&path, &set.storage.fetch(held)?)?;
    }
    let names: HashSet<&String> = wanted.iter().map(|(name, _)| name).collect();
    for (name, _) in earlier.iter().filter(|(name, _)| !names.contains(name) && is_ours(name)) {
        let path = folder.join(name);
        std::fs::remove_file(&path)
            .or_else(|cause| if path.exists() { Err(cause) } else { Ok(()) })
            .map_err(|cause| Error::io(ErrorKind::Host, "remove", &path, cause))?;
    }
    write_record(lasting.as_ref().unwrap_or(&record), "finished", wanted.iter())?;
    if lasting.is_some() {
        std::fs::remove_file(&record)
            .map_err(|cause| Error::io(ErrorKind::Host, "remove", &record, cause))?;
    }
    let is_stray = |path: &PathBuf| {
        is_input(path)
            && !names.contains(&path.file_name().unwrap_or_default().display().to_string())
    };
    let strays =
        Vec::from_iter(files::entries(folder).unwrap_or_default().into_iter().filter(is_stray));
    if !strays.is_empty() {
        let strays = text::some_of(strays.iter().map(|path| path.display()));
        host.progress
            .warn(&format!("the folder also has tests that are not from this build: {strays}"));
    }
    Ok(())
}

/// problemtools refuses a package with a hidden file, so in its `data` the record cannot stay.
fn record_in_cache(folder: &Path, cache: &Cache) -> Option<PathBuf> {
    let whole = std::path::absolute(files::or_here(folder)).ok()?;
    let (existing, real) =
        whole.ancestors().find_map(|own| Some((own, own.canonicalize().ok()?)))?;
    let real: PathBuf = real.join(whole.strip_prefix(existing).ok()?).components().collect();
    let is_data = real.ancestors().take(3).any(|own| own.ends_with("data"));
    let is_in_package = real.ancestors().any(|own| Format::of_folder(own) == Format::Kattis);
    (is_data || is_in_package)
        .then(|| cache.lasting_file(Digest::of(real.as_os_str().as_encoded_bytes())))
}

fn read_record(path: &Path) -> BTreeSet<Written> {
    let bytes = files::read(path, limits::TOML_BYTES, "a record").unwrap_or_default();
    let stays_inside =
        |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let text = String::from_utf8_lossy(&bytes);
    let lines = text
        .lines()
        .filter_map(|line| line.split_once("  "))
        .filter(|(_, name)| stays_inside(name));
    lines.map(|(hash, name)| (name.to_owned(), hash.to_owned())).collect()
}

fn write_record<'w>(
    path: &Path,
    state: &str,
    written: impl Iterator<Item = &'w Written>,
) -> Result<()> {
    let lines = written
        .filter(|(_, hash)| !hash.is_empty())
        .map(|(name, hash)| format!("{hash}  {name}\n"));
    files::publish(path, format!("{state}\n{}", lines.collect::<String>()).as_bytes())
}
