//! New tests for a problem of Library Checker: files in `gen`, their entries, and their hashes.

use std::collections::BTreeMap;
use std::path::Path;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::formats::addition::{Addition, NewTest};
use crate::formats::format::{LIBRARY_CHECKER_FILE, LIBRARY_CHECKER_HASHES};
use crate::util::{Digest, Error, Result, TomlFile, files, limits};

pub fn add_to_library_checker<'a>(root: &Path, tests: &[NewTest<'a>]) -> Result<Addition<'a>> {
    let file = TomlFile::read(&root.join(LIBRARY_CHECKER_FILE))?;
    let broken = |cause: &dyn ToString| Error::package(cause.to_string());
    let mut info: DocumentMut = file.text.parse().map_err(|cause| broken(&cause))?;
    let entries = info.entry("tests").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let entries = entries.as_array_of_tables_mut().ok_or_else(|| {
        file.error(0..0, "cannot add to `tests` here").hint("start each entry with [[tests]]")
    })?;
    let (mut addition, mut hashes) = (Addition::default(), BTreeMap::new());
    for test in tests {
        let mut entry = Table::from_iter([("name", format!("{}.in", test.name))]);
        entry["number"] = value(1);
        entry
            .decor_mut()
            .set_prefix(format!("# {}\n", test.comment.replace(char::is_control, " ")));
        entries.push(entry);
        addition.add_file(root.join("gen").join(format!("{}_00.in", test.name)), test.input);
        for (extension, bytes) in [("in", test.input), ("out", test.answer)] {
            hashes.insert(format!("{}_00.{extension}", test.name), Digest::of(bytes).to_string());
        }
    }
    let path = root.join(LIBRARY_CHECKER_HASHES);
    if path.exists() {
        let old = files::read_clean(&path, limits::TOML_BYTES, "a list of hashes")?;
        hashes.append(&mut serde_json::from_slice(&old).map_err(|cause| broken(&cause))?);
        let new = serde_json::to_vec_pretty(&hashes).map_err(|cause| broken(&cause))?;
        addition.listings.push((path, new));
    }
    addition.listings.push((file.path, info.to_string().into_bytes()));
    Ok(addition)
}
