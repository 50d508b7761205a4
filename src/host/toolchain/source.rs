//! A program as a compiler gets it: cleaned, with the headers that it names and the files that its
//! package adds.

use serde::{Deserialize, Serialize};

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::build_settings::{BuildSettings, Part, ProgramSettings};
use super::java;
use super::table::Language;
use crate::host::sandbox::File;
use crate::util::{Error, Result, files, limits, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Source {
    /// The one to start from comes first, unless there is a `grader`.
    pub files: Vec<File>,
    /// The names of those that are in the language.
    pub units: Vec<String>,
    /// Those that are neither source nor header. Each run finds them in its working folder.
    pub data: Vec<File>,
    pub main_class: String,
    pub flags: Vec<String>,
    /// How many of the first `units` the package has added.
    pub included_count: usize,
    /// Whether many sources like it are about to be compiled.
    pub is_one_of_many: bool,
    /// How many sources with its first header are compiled together, if that is known.
    #[serde(skip)]
    pub similar_count: Option<usize>,
    /// Whether to start its runs from a fork server, if its language has one.
    pub uses_fork_server: bool,
    /// Whether to make a debug build, if its language has one.
    pub is_sanitized: bool,
    /// The file that starts in place of the first, and calls it.
    pub grader: Option<String>,
}

/// All that compiling takes, with no more need of the disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReadProgram {
    pub language: String,
    pub source: Source,
}

impl Source {
    pub fn read(
        path: &Path,
        language: &Language,
        build: &BuildSettings,
        included: &[Part],
    ) -> Result<Self> {
        let notes = build.of_program(path).cloned().unwrap_or_default();
        let mut source = if notes.parts.is_empty() && included.is_empty() {
            let bytes = files::read_clean(path, limits::SOURCE_BYTES, "a source")?;
            Self::new(build.fill_if(notes.has_constants, bytes), path, language)
        } else {
            Self::of_parts(path, &notes, included, language, build)?
        };
        if notes.parts.is_empty() {
            let mut folders = vec![files::folder_of(path)];
            if let Some(tree) = build.tree.as_ref().filter(|_| !language.headers.is_empty())
                && let Some(name) = tree.name_of(path)
            {
                (source.files[0].name, source.units[0]) = (name.clone(), name);
                source.files.extend(tree.made_headers.iter().cloned());
                folders = vec![files::or_here(&tree.root)];
                if let Some((grader, name)) =
                    notes.grader.as_ref().and_then(|grader| Some((grader, tree.name_of(grader)?)))
                {
                    let bytes = files::read_clean(grader, limits::SOURCE_BYTES, "a source")?;
                    source.units.push(name.clone());
                    source.files.push(File { name, bytes });
                    folders.push(files::folder_of(grader));
                }
            }
            folders.extend(build.header_folder.as_deref());
            let fill = |bytes| build.fill_if(notes.has_constants, bytes);
            source.add_headers(&folders, language, fill)?;
        }
        Ok(Self { flags: notes.flags, ..source })
    }

    /// Files that refer to each other keep their names. An included file replaces its namesake.
    fn of_parts(
        path: &Path,
        notes: &ProgramSettings,
        included: &[Part],
        language: &Language,
        build: &BuildSettings,
    ) -> Result<Self> {
        let lone = [(
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            path.to_owned(),
        )];
        let own = if notes.parts.is_empty() { &lone[..] } else { &notes.parts };
        let (mut source, mut room) = (Self::default(), limits::PROGRAM_BYTES);
        let mut included_count = 0;
        for (index, (name, path)) in included.iter().chain(own).enumerate() {
            let mut bytes = files::read(path, limits::PROGRAM_BYTES, "a program")?;
            room = room
                .checked_sub(bytes.len() as u64)
                .ok_or_else(|| too_large("program's files", limits::PROGRAM_BYTES))?;
            let is_unit = language.takes(name) || notes.parts.is_empty() && index == included.len();
            let is_code = is_unit || files::has_extension(name, &language.headers);
            if is_code {
                bytes = text::clean(bytes);
            }
            let bytes = build.fill_if(notes.has_constants || index < included.len(), bytes);
            let mut file = File { name: name.clone(), bytes };
            if is_unit
                && language.names_files_by_class()
                && !name.contains('/')
                && text::contains(&file.bytes, "public class ")
            {
                file = Self::new(file.bytes, path, language).files.swap_remove(0);
            }
            if source.files.iter().all(|earlier| earlier.name != file.name) {
                included_count += usize::from(is_unit && index < included.len());
                source.units.extend(is_unit.then(|| file.name.clone()));
                source
                    .data
                    .extend((!is_code && !language.extensions.is_empty()).then(|| file.clone()));
                source.files.push(file);
            }
        }
        source.included_count = included_count;
        source.start_from(notes.entry.as_deref(), language)?;
        Ok(source)
    }

    /// An included driver comes before the stated entry, and that before any file called `main`.
    fn start_from(&mut self, entry: Option<&str>, language: &Language) -> Result<()> {
        let stem = |name: &str| Path::new(name).with_extension("").to_string_lossy().into_owned();
        let is_entry = |name: &str| {
            entry.is_some_and(|entry| entry == name || entry.replace('.', "/") == stem(name))
        };
        let rank = |file: &File| {
            let is_included =
                self.units.iter().position(|unit| *unit == file.name)? < self.included_count;
            let is_main = ["main", "__main__"].contains(&stem(&file.name).to_lowercase().as_str());
            let has_main =
                text::contains(&file.bytes, " main(") || text::contains(&file.bytes, "__main__");
            Some(
                [is_included && is_main, is_entry(&file.name), is_main, has_main, !is_included]
                    .map(|holds| !holds),
            )
        };
        let files = self.files.iter().enumerate();
        let best = files.filter_map(|(index, file)| Some((rank(file)?, index))).min();
        match best {
            Some((_, index)) => self.files.swap(0, index),
            None if language.extensions.is_empty() && !self.files.is_empty() => {}
            None => {
                return Err(Error::usage(format!(
                    "the program has no source in {}",
                    language.name
                )));
            }
        }
        let main = self.main();
        self.main_class =
            java::classes(&String::from_utf8_lossy(&main.bytes), &stem(&main.name)).main;
        Ok(())
    }

    /// The user's file name is not used: it could look like an option, or hide a standard module.
    pub fn new(mut bytes: Vec<u8>, path: &Path, language: &Language) -> Self {
        let extension = &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let usual_extension = language.extensions.first().map_or(extension, String::as_str);
        let name = language.source.clone().unwrap_or_else(|| format!("main.{usual_extension}"));
        let (mut name, mut main_class) =
            (name.replace("{extension}", extension), "Main".to_owned());
        if language.names_files_by_class() {
            // `javac` refuses even a comment that is not UTF-8.
            let text = text::decode(&bytes).into_owned();
            let classes =
                java::classes(&text, &path.file_stem().unwrap_or_default().to_string_lossy());
            bytes = text.into_bytes();
            (name, main_class) = (name.replace("{public_class}", &classes.public), classes.main);
        }
        Self {
            units: vec![name.clone()],
            files: vec![File { name, bytes }],
            main_class,
            ..Self::default()
        }
    }

    pub fn main(&self) -> &File {
        &self.files[0]
    }

    /// Takes the headers in or under `folders` that the source names, directly or through another.
    fn add_headers(
        &mut self,
        folders: &[&Path],
        language: &Language,
        fill: impl Fn(Vec<u8>) -> Vec<u8>,
    ) -> Result<()> {
        let is_header = |path: &Path| files::has_extension(path, &language.headers);
        let mut tried: BTreeSet<PathBuf> =
            self.files.iter().map(|file| PathBuf::from(&file.name)).collect();
        let mut room = limits::HEADER_BYTES;
        let mut next = 0;
        while let Some(file) = self.files.get(next) {
            next += 1;
            let beside = Path::new(&file.name).parent().unwrap_or(Path::new(""));
            let mentions = file.bytes.split(|byte| b"\"<>\n".contains(byte));
            let mentions = mentions
                .filter_map(|m| std::str::from_utf8(m).ok())
                .map(Path::new)
                .filter(|m| is_header(m));
            let names: Vec<PathBuf> = mentions
                .flat_map(|m| [files::inside(&beside.join(m)), files::inside(m)])
                .flatten()
                .collect();
            for name in names.into_iter().filter(|name| tried.insert(name.clone())) {
                // A link may share one header between problems, but not pass off an answer as one.
                let real = folders
                    .iter()
                    .filter_map(|folder| folder.join(&name).canonicalize().ok())
                    .find(|real| real.is_file() && is_header(real));
                let Some(real) = real else { continue };
                let bytes = fill(files::read_clean(&real, limits::HEADER_BYTES, "headers")?);
                room = room
                    .checked_sub(bytes.len() as u64)
                    .ok_or_else(|| too_large("headers", limits::HEADER_BYTES))?;
                self.files.push(File { name: name.to_string_lossy().into_owned(), bytes });
            }
        }
        Ok(())
    }
}

fn too_large(what: &str, limit: u64) -> Error {
    Error::usage(format!("the {what} are too large: the limit is {} MiB", limit / limits::MIB))
}
