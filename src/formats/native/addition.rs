//! Adding tests to a `problem.toml`, without disturbing what is there.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use crate::formats::addition::{Addition, NewTest};
use crate::formats::format::{Format, MANIFEST};
use crate::problem::Problem;
use crate::util::{Error, Result, files, limits, text};

pub const NEW_TESTS_FOLDER: &str = "edge-cases";

pub fn add_to_manifest<'a>(
    problem: &Problem,
    root: &Path,
    tests: &[NewTest<'a>],
) -> Result<Addition<'a>> {
    let (manifest, mut files, mut entries) = (root.join(MANIFEST), Vec::new(), Vec::new());
    for NewTest { name, group, input, comment, is_described, .. } in tests {
        let (mut entry, file) = (Table::new(), format!("{NEW_TESTS_FOLDER}/{name}.in"));
        files.push((root.join(&file), (*input).into()));
        entry.insert("name", value(name));
        if let Some(group) = group.as_deref().filter(|_| !Format::is_foreign(problem)) {
            entry.insert("group", value(group));
        }
        entry.insert("file", value(file));
        if text::encoding_flaw(input).is_some() {
            entry.insert("raw", value(true));
        }
        if *is_described {
            entry.insert("description", value(comment));
        }
        entry.decor_mut().set_prefix(if *is_described {
            "\n".to_owned()
        } else {
            format!("\n# {comment}\n")
        });
        entries.push(entry);
    }
    Ok(Addition { files, listings: vec![(manifest.clone(), with_tests(&manifest, entries)?)] })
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
