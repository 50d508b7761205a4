//! A submission of outputs, as a folder, a zip file or a single file.

use std::path::Path;

use super::archive;
use super::links::{Boundary, is_code};
use crate::host::{Cache, File};
use crate::util::{Error, Result, files, limits, text};

/// Whether it is outputs, and not a program, given that the task takes both.
pub fn is_outputs(path: &Path) -> bool {
    match path.is_dir() {
        true => !files::entries(path).unwrap_or_default().iter().any(|own| is_code(own)),
        false => archive::is_archive(path) || files::has_extension(path, &["out", "txt", "ans"]),
    }
}

pub fn outputs_in(path: &Path) -> Result<Vec<File>> {
    let unpacked = archive::is_archive(path)
        .then(|| archive::unpack(path, &*Cache::of_user()?))
        .transpose()?;
    let folder = unpacked.as_ref().map_or(path, |own| &own.folder);
    let mut parts =
        vec![(path.file_name().unwrap_or_default().to_string_lossy().into(), path.to_owned())];
    if folder.is_dir() {
        let boundary = Boundary::new(folder)?;
        parts = boundary.files_in(folder, limits::TEST_COUNT, &mut Vec::new())?;
        // A link could pass off the jury's answer as an output.
        parts.iter().try_for_each(|(_, path)| boundary.check(path))?;
    }
    if parts.is_empty() {
        return Err(Error::usage(format!("{} holds no output", path.display())));
    }
    let mut room = limits::TEST_BYTES;
    let read = |(name, path): (String, std::path::PathBuf)| {
        let bytes = files::read(&path, room, "a submission's outputs")?;
        room -= bytes.len() as u64;
        Ok(File { name, bytes: text::clean(bytes) })
    };
    parts.into_iter().map(read).collect()
}

/// Whether a folder holds submissions to an output-only task, and is not one itself.
pub fn holds_submissions(folder: &Path) -> bool {
    let is_one =
        |own: &std::path::PathBuf| own.is_dir() || archive::is_archive(own) || is_code(own);
    let mut entries = files::entries(folder).unwrap_or_default();
    entries.retain(|own| !files::is_hidden(own));
    !entries.is_empty() && entries.iter().all(is_one)
}
