//! Finding a language's tools on the host.
//!
//! A shim (rustup, pyenv, nvm) is slow, and needs the home folder that the sandbox hides. So it is
//! asked once where the real tool is. These are the only commands that run outside the sandbox,
//! and no package can choose them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::query::query;
use super::table::Language;
use crate::host::cache::Cache;
use crate::util::{Digest, Error, ErrorKind, Result, files, text};

/// The parts of an installation that a tool needs. The rest may be someone's home.
const INSTALLED_PARTS: [&str; 9] =
    ["bin", "conf", "include", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg", "release"];
/// Many tools are installed in these, beside other things.
const SHARED: [&str; 3] = ["/", "/usr", "/usr/local"];
/// They stand in for a compiler and need a cache of their own.
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

#[derive(Clone, Debug, Serialize)]
pub struct Tool {
    pub path: PathBuf,
    pub version: String,
    pub expose: Vec<PathBuf>,
    /// Changes when the tool is replaced, or one of its libraries is edited.
    pub identity: Digest,
}

impl Tool {
    /// The conda environment that holds it. Conda's launch scripts find their own files through it.
    pub fn conda_prefix(&self) -> Option<&Path> {
        installation(&self.path).filter(|root| root.join("conda-meta").is_dir())
    }
}

pub fn locate(language: &Language, cache: &Cache) -> Result<Tool> {
    let name = &language.name;
    let missing =
        |why: String| Error::new(ErrorKind::Toolchain, why).help(language.install.clone());
    if let Some(folder) = language.library.iter().find(|folder| !Path::new(folder).is_dir()) {
        let message = format!("the `library` of {name} names {folder}, which is no folder");
        return Err(Error::usage(message).hint("correct it in languages.toml"));
    }
    let on_path = language.tools.iter().filter_map(|tool| which::which_all(tool).ok());
    let found = on_path.flatten().find(is_no_wrapper);
    let found = found.ok_or_else(|| {
        missing(format!("{name} needs `{}`, which is not installed", language.tools.join("` or `")))
    })?;
    let broken = |why: String| {
        missing(format!("{name} needs {}, which does not work: {why}", found.display()))
    };

    let mut path = std::path::absolute(&found).map_err(|cause| broken(cause.to_string()))?;
    let mut said = String::new();
    if !language.locate.is_empty() {
        let find = |said: &str| located(&path, said, &language.locate_label);
        let is_no_shim = |said: &str| find(said).is_some_and(|real| files::is_same(&real, &path));
        said = query(&path, language.locate.words(), cache, is_no_shim).map_err(broken)?;
        path = find(&said).unwrap_or(path);
    }
    let hops = link_chain(&path);
    let real = fs::canonicalize(&path).map_err(|cause| broken(cause.to_string()))?;
    // A link's own name can matter (clang++, a Python venv), unless it lies outside any installation.
    let path = hops.iter().find(|hop| installation(hop).is_some()).unwrap_or(&real).clone();

    let version = match language.version.as_ref().map(|version| version.words()) {
        None => query(&path, &["--version".to_owned()], cache, |_| true).unwrap_or_default(),
        // `locate` has ended on it, and starting the tool again would be slow.
        Some([]) => said.lines().last().unwrap_or_default().to_owned(),
        Some(arguments) => query(&path, arguments, cache, |_| true).map_err(broken)?,
    };
    let version = text::printable(version.trim().lines().next().unwrap_or_default());

    let mut expose: Vec<PathBuf> =
        hops.iter().chain([&real]).flat_map(|hop| needed_for(hop)).collect();
    let libraries = Vec::from_iter(language.expose.iter().flat_map(|pattern| expand(pattern)));
    expose.extend(libraries.clone());
    if let Some(root) =
        installation(&real).filter(|root| !SHARED.iter().any(|shared| root == shared))
    {
        expose.extend(language.parts.iter().map(|part| root.join(part)));
    }
    let metadata = fs::metadata(&real).map_err(|cause| broken(cause.to_string()))?;
    let file = (path.as_os_str(), real.as_os_str(), metadata.len(), metadata.modified().ok());
    let identity =
        Digest::of_value(&(file, &version, super::libraries::of_language(language, libraries)));
    Ok(Tool { path, version, expose, identity })
}

fn is_no_wrapper(tool: &PathBuf) -> bool {
    let real = fs::canonicalize(tool).unwrap_or_default();
    !WRAPPERS.iter().any(|wrapper| real.ends_with(wrapper))
}

/// Reads the real tool, or the folder that it is installed in, from what `locate` printed.
fn located(shim: &Path, said: &str, label: &str) -> Option<PathBuf> {
    let named =
        said.lines().rev().find_map(|line| line.trim().strip_prefix(label)).map(Path::new)?;
    let tool =
        if named.is_dir() { named.join("bin").join(shim.file_name()?) } else { named.to_owned() };
    (tool.is_absolute() && tool.is_file()).then_some(tool)
}

/// `tool`, and each link that it leads through.
fn link_chain(tool: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| {
        let target = files::folder_of(link).join(fs::read_link(link).ok()?);
        if !target.components().any(|part| part == std::path::Component::ParentDir) {
            return Some(target);
        }
        Some(files::folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
    };
    std::iter::successors(Some(tool.to_owned()), follow).take(40).collect()
}

fn installation(tool: &Path) -> Option<&Path> {
    tool.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

fn needed_for(tool: &Path) -> Vec<PathBuf> {
    let Some(root) = installation(tool) else { return vec![tool.to_owned()] };
    let is_part = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A relocatable gcc keeps its C library in a folder such as `x86_64-conda-linux-gnu`.
        INSTALLED_PARTS.contains(&&*name) || name.starts_with(std::env::consts::ARCH)
    };
    files::entries(root).unwrap_or_default().into_iter().filter(is_part).collect()
}

/// A trailing `*` stands for the rest of a name.
fn expand(pattern: &str) -> Vec<PathBuf> {
    let Some(prefix) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = prefix.rsplit_once('/').map_or("", |(folder, _)| folder);
    let entries = files::entries(Path::new(&format!("{folder}/"))).unwrap_or_default();
    entries.into_iter().filter(|path| path.to_string_lossy().starts_with(prefix)).collect()
}
