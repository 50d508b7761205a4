//! A source file as a compiler gets it: cleaned, under a safe name, with the headers that it names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::java;
use super::table::Language;
use crate::error::{Error, Result};
use crate::sandbox::File;
use crate::{files, limits, text};

pub struct Source {
    /// The source itself, then its headers.
    pub files: Vec<File>,
    pub main_class: String,
}

impl Source {
    pub fn read(path: &Path, language: &Language) -> Result<Self> {
        let bytes = text::clean(files::read(path, limits::SOURCE_BYTES, "a source")?);
        let mut source = Self::new(bytes, path, language);
        source.add_headers(files::folder_of(path), &language.headers)?;
        Ok(source)
    }

    /// The user's file name is not used: it could look like an option, or hide a standard module.
    pub fn new(mut bytes: Vec<u8>, path: &Path, language: &Language) -> Self {
        let extension = &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let usual_extension = language.extensions.first().map_or(extension, String::as_str);
        let name = language.source.clone().unwrap_or_else(|| format!("main.{usual_extension}"));
        let (mut name, mut main_class) =
            (name.replace("{extension}", extension), "Main".to_owned());
        if name.contains("{public_class}") {
            // `javac` refuses even a comment that is not UTF-8.
            let text = String::from_utf8(bytes)
                .unwrap_or_else(|latin| latin.as_bytes().iter().copied().map(char::from).collect());
            let classes =
                java::classes(&text, &path.file_stem().unwrap_or_default().to_string_lossy());
            bytes = text.into_bytes();
            (name, main_class) = (name.replace("{public_class}", &classes.public), classes.main);
        }
        Self { files: vec![File { name, bytes }], main_class }
    }

    pub fn main(&self) -> &File {
        &self.files[0]
    }

    /// Takes the headers in or under `folder` that the source names, directly or through another.
    fn add_headers(&mut self, folder: &Path, extensions: &[String]) -> Result<()> {
        let is_header = |path: &Path| {
            path.extension().is_some_and(|e| extensions.iter().any(|known| e == &**known))
        };
        let (mut tried, mut room) = (BTreeSet::new(), limits::HEADER_BYTES);
        let mut next = 0;
        while let Some(file) = self.files.get(next) {
            next += 1;
            let beside = Path::new(&file.name).parent().unwrap_or(Path::new(""));
            let mentions = file.bytes.split(|byte| b"\"<>\n".contains(byte));
            let mentions = mentions
                .filter_map(|m| std::str::from_utf8(m).ok())
                .map(Path::new)
                .filter(|m| is_header(m));
            let names: Vec<PathBuf> =
                mentions.flat_map(|m| [inside(&beside.join(m)), inside(m)]).flatten().collect();
            for name in names.into_iter().filter(|name| tried.insert(name.clone())) {
                // A link may share one header between problems, but not pass off an answer as one.
                let real = folder
                    .join(&name)
                    .canonicalize()
                    .ok()
                    .filter(|real| real.is_file() && is_header(real));
                let Some(real) = real else { continue };
                let bytes = text::clean(files::read(&real, limits::HEADER_BYTES, "headers")?);
                room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                    Error::usage(format!(
                        "the headers are too large: the limit is {} MiB",
                        limits::HEADER_BYTES / limits::MIB
                    ))
                })?;
                self.files.push(File { name: name.to_string_lossy().into_owned(), bytes });
            }
        }
        Ok(())
    }
}

/// `path` without `.` and `..`, unless it is absolute or climbs out.
fn inside(path: &Path) -> Option<PathBuf> {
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
