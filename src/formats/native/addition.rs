//! Adding a test to a package, without disturbing what is there.

use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::FILE;
use super::plan::check_name;
use crate::formats::addition::{Addition, NewTest};
use crate::problem::Problem;
use crate::util::{Error, Result, files, limits, text};

const FOLDER: &str = "edge-cases";

/// Where a new test's input would go. Fails if that would take a name or a file that is in use.
pub fn check_new_name(problem: &Problem, name: &str) -> Result<PathBuf> {
    let root = problem.root.as_ref().ok_or_else(|| {
        Error::usage("--save needs a package to save into")
            .hint("name one with -p, or write the input to a file with `rinkside gen`")
    })?;
    if let Some(archive) = &problem.archive {
        return Err(Error::usage(format!("cannot save into {}", archive.display()))
            .hint("unzip it, or write the input with --out FILE"));
    }
    if problem.is_foreign && !root.join(FILE).exists() {
        return Err(Error::usage("saving into another tool's package is not supported").hint(
            "put a problem.toml beside it to save into, or write the input with --out FILE",
        ));
    }
    check_name(name)?;
    let folder = if root.join(FILE).exists() { root.join(FOLDER) } else { root.clone() };
    let input = folder.join(format!("{name}.in"));
    let is_planned = problem
        .tests
        .iter()
        .any(|test| [&test.name, &test.entry].iter().any(|n| n.eq_ignore_ascii_case(name)));
    if is_planned
        || ["in", "ans", "out"].iter().any(|e| input.with_extension(e).symlink_metadata().is_ok())
    {
        return Err(Error::usage(format!("the package already has a test called `{name}`"))
            .hint("choose another name"));
    }
    Ok(input)
}

/// Returns the path of the input.
pub fn save_test(problem: &Problem, test: NewTest<'_>) -> Result<PathBuf> {
    let (path, root) =
        (check_new_name(problem, &test.name)?, problem.root.clone().unwrap_or_default());
    let addition = if root.join(FILE).exists() {
        addition(problem, &root, &[test])
    } else {
        Addition::of(problem, &[test])
    };
    addition?.commit(|| Ok(())).map(|_| path)
}

pub fn addition<'a>(problem: &Problem, root: &Path, tests: &[NewTest<'a>]) -> Result<Addition<'a>> {
    let (manifest, mut files, mut entries) = (root.join(FILE), Vec::new(), Vec::new());
    for NewTest { name, input, comment, .. } in tests {
        let (mut entry, file) = (Table::new(), format!("{FOLDER}/{name}.in"));
        files.push((root.join(&file), *input));
        entry.insert("name", value(name));
        if let Some(group) = problem.home_group().filter(|_| !problem.is_foreign) {
            entry.insert("group", value(group));
        }
        entry.insert("file", value(file));
        if text::blemish(input).is_some() {
            entry.insert("raw", value(true));
        }
        entry.decor_mut().set_prefix(format!("\n# {comment}\n"));
        entries.push(entry);
    }
    Ok(Addition { files, listing: Some((manifest.clone(), with_tests(&manifest, entries)?)) })
}

fn with_tests(manifest: &Path, entries: Vec<Table>) -> Result<Vec<u8>> {
    let original = files::read(manifest, limits::TOML_BYTES, "a TOML file")?;
    let has_crlf = text::contains(&original, "\r\n");
    let broken =
        |why: String| Error::package(format!("cannot add a test to {}: {why}", manifest.display()));
    let cleaned =
        String::from_utf8(text::clean(original)).map_err(|cause| broken(cause.to_string()))?;
    let mut document: DocumentMut = cleaned.parse().map_err(|cause| broken(format!("{cause}")))?;
    match document.entry("tests").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(tests) => tests.extend(entries),
        Item::Value(Value::Array(tests)) => {
            entries.into_iter().for_each(|entry| push_like_last(tests, entry))
        }
        _ => return Err(broken("`tests` is not a list".to_owned())),
    }
    let edited = document.to_string();
    Ok(if has_crlf { edited.replace('\n', "\r\n") } else { edited }.into_bytes())
}

/// Keeps a list that has one entry a line that way.
fn push_like_last(tests: &mut Array, entry: Table) {
    let before_last =
        tests.iter().last().and_then(|last| last.decor().prefix()?.as_str()).unwrap_or_default();
    let indent = before_last.rfind('\n').map_or(" ", |newline| &before_last[newline..]).to_owned();
    tests.push_formatted(Value::from(entry.into_inline_table()).decorated(indent, ""));
}
