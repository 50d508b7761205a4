//! Asking a tool about itself, and remembering the answer for as long as it cannot have changed.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::host::cache::Cache;
use crate::host::sandbox::file_stamp;
use crate::util::{Key, files, text};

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

/// What a trusted tool prints. A shim that is not known here is asked every time, and `is_own` says
/// whether an answer shows the tool to be none.
pub fn recall(
    tool: &Path,
    arguments: &[String],
    cache: &Cache,
    is_own: impl Fn(&str) -> bool,
) -> Result<String, String> {
    let settings = shim_settings(tool);
    let mut key =
        Key::new("asked").part(format!("{tool:?} {:?}", file_stamp(tool))).list(arguments);
    for path in settings.iter().flatten() {
        key = key
            .part(format!("{:?}", file_stamp(path)))
            .part(files::read(path, 1 << 20, "").unwrap_or_default());
    }
    let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| {
        VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
    }));
    variables.sort();
    let key = key.part(format!("{variables:?}")).finish();
    if let Some(said) = cache.get(key) {
        return Ok(String::from_utf8_lossy(&said).into_owned());
    }
    let said = ask(tool, arguments)?;
    if settings.is_some()
        || is_compiled(tool) && !files::folder_of(tool).ends_with("shims") && is_own(&said)
    {
        cache.put(key, said.as_bytes());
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
    let home = rustup.and_then(|_| {
        env::var_os("RUSTUP_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".rustup")))
    })?;
    let fixed =
        ["/etc/rustup/settings.toml", "/rust-toolchain", "/rust-toolchain.toml"].map(PathBuf::from);
    Some([home.join("settings.toml"), home.join("toolchains")].into_iter().chain(fixed).collect())
}

fn is_compiled(tool: &Path) -> bool {
    let mut start = [0; 4];
    File::open(tool).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"\x7fELF"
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
