//! Asking a tool about itself, and remembering the answer for as long as it cannot have changed.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Serialize;

use crate::host::cache::{Cache, CacheKey};
use crate::host::sandbox::{FileStamp, file_stamp};
use crate::util::{files, text};

/// How the names start of the variables that choose a tool or bear on what it says.
const VARIABLES: [&str; 11] = [
    "PATH",
    "HOME",
    "RUST",
    "PYENV",
    "PYTHON",
    "VIRTUAL_ENV",
    "JAVA",
    "_JAVA",
    "JDK",
    "NODE",
    "GO",
];

#[derive(Serialize)]
struct Query<'a> {
    tool: (&'a OsStr, Option<FileStamp>),
    arguments: &'a [String],
    shim_settings: Vec<(Option<FileStamp>, Option<Vec<u8>>)>,
    variables: Vec<(OsString, OsString)>,
}

impl CacheKey for Query<'_> {
    type Value = String;
}

/// What a trusted tool prints. A shim that is not known here is asked every time, and `is_own` says
/// whether an answer shows the tool to be none.
pub fn query(
    tool: &Path,
    arguments: &[String],
    cache: &Cache,
    is_own: impl Fn(&str) -> bool,
) -> Result<String, String> {
    let settings = shim_settings(tool);
    let read = |path: &PathBuf| (file_stamp(path), files::read(path, 1 << 20, "").ok());
    let shim_settings = settings.iter().flatten().map(read).collect();
    let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| {
        VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
    }));
    variables.sort();
    let key =
        Query { tool: (tool.as_os_str(), file_stamp(tool)), arguments, shim_settings, variables };
    if let Some(said) = cache.get(&key) {
        return Ok(said);
    }
    let said = ask(tool, arguments)?;
    if settings.is_some()
        || files::starts_with(tool, "\x7fELF")
            && !files::folder_of(tool).ends_with("shims")
            && is_own(&said)
    {
        cache.put(&key, &said);
    }
    Ok(said)
}

/// For rustup and pyenv, the files that decide which tool they start from the root folder.
fn shim_settings(tool: &Path) -> Option<Vec<PathBuf>> {
    let folder = tool.parent()?;
    if folder.ends_with("shims") && folder.with_file_name("versions").is_dir() {
        return Some(vec![
            folder.with_file_name("version"),
            folder.with_file_name("versions"),
            "/.python-version".into(),
        ]);
    }
    let rustup =
        file_stamp(&folder.join("rustup")).filter(|stamp| Some(stamp) == file_stamp(tool).as_ref());
    let named = files::from_variable("RUSTUP_HOME");
    let home = rustup.and(named.or_else(|| Some(env::home_dir()?.join(".rustup"))))?;
    let fixed =
        ["/etc/rustup/settings.toml", "/rust-toolchain", "/rust-toolchain.toml"].map(PathBuf::from);
    Some([home.join("settings.toml"), home.join("toolchains")].into_iter().chain(fixed).collect())
}

fn ask(tool: &Path, arguments: &[String]) -> Result<String, String> {
    // In a package's folder, a `rust-toolchain.toml` or the like could name any program to run.
    let mut command = Command::new(tool);
    let output = command.args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let output = output.map_err(|cause| cause.to_string())?;
    if !output.status.success() {
        return Err(format!("{}\n{}", output.status, text::head(&output.stderr, 5)));
    }
    Ok(String::from_utf8_lossy(&[output.stderr, output.stdout].join(&b'\n')).trim().to_owned())
}
