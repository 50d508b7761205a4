//! Adding a test to a package, without disturbing what is there.

use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::{Problem, manifest};
use crate::error::{Error, Result};
use crate::{files, limits, text};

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
    if problem.is_foreign && !root.join(manifest::FILE).exists() {
        return Err(Error::usage("saving into another tool's package is not supported").hint(
            "put a problem.toml beside it to save into, or write the input with --out FILE",
        ));
    }
    manifest::check_name(name)?;
    let folder = if root.join(manifest::FILE).exists() { root.join(FOLDER) } else { root.clone() };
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

/// Returns the path of the input. The file that makes the test count is written last.
pub fn save_test(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: &[u8],
    comment: &str,
) -> Result<PathBuf> {
    let path = check_new_name(problem, name)?;
    let manifest = problem.root.clone().unwrap_or_default().join(manifest::FILE);
    if !manifest.exists() {
        files::create(&path.with_extension("ans"), answer)?;
        files::create(&path, input)?;
        return Ok(path);
    }
    let mut entry = Table::new();
    entry.insert("name", value(name));
    entry.insert("file", value(format!("{FOLDER}/{name}.in")));
    if text::blemish(input).is_some() {
        entry.insert("raw", value(true));
    }
    entry.decor_mut().set_prefix(format!("\n# {}\n", text::snippet(comment.as_bytes(), 300)));
    let edited = with_test(&manifest, entry)?;
    files::create(&path, input)?;
    files::replace(&manifest, &edited)?;
    Ok(path)
}

fn with_test(manifest: &Path, entry: Table) -> Result<Vec<u8>> {
    let original = files::read(manifest, limits::TOML_BYTES, "a TOML file")?;
    let has_crlf = text::contains(&original, "\r\n");
    let broken =
        |why: String| Error::package(format!("cannot add a test to {}: {why}", manifest.display()));
    let cleaned =
        String::from_utf8(text::clean(original)).map_err(|cause| broken(cause.to_string()))?;
    let mut document: DocumentMut = cleaned.parse().map_err(|cause| broken(format!("{cause}")))?;
    match document.entry("tests").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(tests) => tests.push(entry),
        Item::Value(Value::Array(tests)) => push_like_last(tests, entry),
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
