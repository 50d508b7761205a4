//! An output validator for DOMjudge, which keeps only the base names of its files.

use std::path::Path;

use super::exporter::safe_name;
use super::programs::script;
use crate::host::File;
use crate::util::{files, shell};

/// Files in folders get flat names, and the `build` script puts them back before it goes on.
pub fn flattened(files: Vec<File>) -> Vec<File> {
    let (mut flat, mut restore, mut build) = (Vec::new(), "set -e\n".to_owned(), String::new());
    for (index, mut file) in files.into_iter().enumerate() {
        if file.name == "build" {
            build = String::from_utf8_lossy(&file.bytes).replacen("#!/bin/sh\n", "", 1);
            continue;
        }
        if file.name.contains('/') {
            let name = format!("{index}-{}", safe_name(&file.name));
            let folder = shell::join([files::folder_of(Path::new(&file.name))]);
            let place = shell::join([&file.name]);
            restore += &format!("mkdir -p {folder} && cp {name} {place} && chmod +x {place}\n");
            file.name = name;
        }
        flat.push(file);
    }
    flat.push(script("build", (restore + &build).trim_end()));
    flat
}
