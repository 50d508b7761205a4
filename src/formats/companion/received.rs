//! Writing a received problem as a new package.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::schema::Task;
use crate::formats::format::MANIFEST;
use crate::problem::{NamedFiles, ProblemLimits};
use crate::util::{Error, ErrorKind, Result, files, limits, text};

const SAMPLES: &str = "samples";
/// Even in four bytes each, they fit in a file's name.
const NAME_CHARACTERS: usize = 50;

pub struct Received {
    pub name: String,
    pub folder: PathBuf,
    pub sample_count: usize,
    pub limits: ProblemLimits,
    /// Otherwise the folder was there already, and is as it was.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// Makes a folder in `parent`, inside one for the contest if several problems come together.
pub fn write_received(task: &Task, parent: &Path) -> Result<Received> {
    let mut warnings = Vec::new();
    let (limits, named) = (task.limits(&mut warnings), task.named_files(&mut warnings));
    let has_tests = task.interactive != Some(true) && !task.tests.is_empty();
    if task.tests.is_empty() {
        warnings.push("it has no samples".to_owned());
    } else if !has_tests {
        warnings.push(format!(
            "it is interactive, so its samples are no tests; name an `interactor` in {MANIFEST}"
        ));
    }
    let mut contents =
        vec![(MANIFEST.into(), manifest(task, limits, named, has_tests).into_bytes())];
    for (sample, number) in task.tests.iter().zip(1..) {
        for (ending, own) in [("in", &sample.input), ("ans", &sample.output)] {
            contents
                .push((format!("{SAMPLES}/{number}.{ending}"), text::clean(own.clone().into())));
        }
    }
    let mut parent = parent.to_owned();
    if task.batch.as_ref().is_some_and(|batch| batch.size > 1) {
        let name = folder_name(task.group.as_deref().unwrap_or_default(), "contest");
        // A link could lead out of the folder.
        parent = first_free(&parent, &name, |path| path.is_dir() && !path.is_symlink());
    }
    let is_same = |folder: &Path| {
        contents.iter().all(|(name, bytes)| {
            files::read(&folder.join(name), limits::TEST_BYTES, "").is_ok_and(|own| own == *bytes)
        })
    };
    let folder = first_free(&parent, &folder_name(&task.name, "problem"), is_same);
    let is_new = !folder.exists();
    if is_new {
        create(&folder, &contents)
            .map_err(|cause| Error::io(ErrorKind::Host, "create", &folder, cause))?;
    }
    let (name, sample_count) = (task.name.clone(), task.tests.len());
    Ok(Received { name, folder, sample_count, limits, is_new, warnings })
}

fn manifest(task: &Task, limits: ProblemLimits, named: NamedFiles, has_tests: bool) -> String {
    let mut manifest = DocumentMut::new();
    manifest["format"] = value(1);
    for (key, text) in [
        ("name", Some(task.name.clone())),
        ("source", task.url.clone()),
        ("input_file", named.input),
        ("output_file", named.output),
    ] {
        text.into_iter().for_each(|text| manifest[key] = value(text));
    }
    let time = Value::from(limits.time.as_secs_f64());
    let limits = [("time", time), ("memory", Value::from(limits.memory_mib as i64))];
    manifest["limits"] = value(InlineTable::from_iter(limits));
    if has_tests {
        let keys = [("name", value("sample")), ("sample", value(true)), ("folder", value(SAMPLES))];
        manifest["tests"] = Item::ArrayOfTables(ArrayOfTables::from_iter([Table::from_iter(keys)]));
    }
    manifest.to_string()
}

/// Only letters, digits and `-`, so that it is one harmless part of a path.
fn folder_name(title: &str, otherwise: &str) -> String {
    let lowercase = title.to_lowercase();
    let words = lowercase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = String::from_iter(Vec::from_iter(words).join("-").chars().take(NAME_CHARACTERS));
    if name.is_empty() { otherwise } else { name.trim_end_matches('-') }.to_owned()
}

/// The first of `NAME`, `NAME-2`, … that does not exist, or that `will_do`.
fn first_free(parent: &Path, name: &str, will_do: impl Fn(&Path) -> bool) -> PathBuf {
    let (mut path, mut number) = (parent.join(name), 1);
    while path.symlink_metadata().is_ok() && !will_do(&path) {
        number += 1;
        path = parent.join(format!("{name}-{number}"));
    }
    path
}

fn create(folder: &Path, contents: &[(String, Vec<u8>)]) -> std::io::Result<()> {
    let parent = files::folder_of(folder);
    fs::create_dir_all(parent)?;
    let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempdir_in(parent)?;
    fs::create_dir(draft.path().join(SAMPLES))?;
    contents.iter().try_for_each(|(name, bytes)| fs::write(draft.path().join(name), bytes))?;
    fs::rename(draft.path(), folder)
}
