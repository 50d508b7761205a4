//! The packages that `new` starts from. They are part of the binary.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::formats::format::MANIFEST;
use crate::util::{Error, ErrorKind, Result, files, text};

pub const DEFAULT: &str = "basic";

static TEMPLATES: [(&str, Dir<'_>); 5] = [
    (DEFAULT, include_dir!("$CARGO_MANIFEST_DIR/templates/basic")),
    ("checker", include_dir!("$CARGO_MANIFEST_DIR/templates/checker")),
    ("interactive", include_dir!("$CARGO_MANIFEST_DIR/templates/interactive")),
    ("scored", include_dir!("$CARGO_MANIFEST_DIR/templates/scored")),
    ("rink", include_dir!("$CARGO_MANIFEST_DIR/problems/rink")),
];

/// Writes `template` as the new folder `target`. The default template's reference is the first of
/// its accepted solutions that `can_run`, so that it verifies with whatever is installed.
pub fn create(target: &Path, template: &str, can_run: impl Fn(&Path) -> bool) -> Result<()> {
    let (_, contents) = TEMPLATES.iter().find(|(name, _)| *name == template).ok_or_else(|| {
        Error::usage(format!("unknown template `{template}`"))
            .help(text::suggest(template, TEMPLATES.iter().map(|t| t.0)))
    })?;
    let is_empty_folder = files::entries(target).is_ok_and(|entries| entries.is_empty());
    if target.symlink_metadata().is_ok() && !is_empty_folder {
        return Err(Error::usage(format!("{} already exists", target.display()))
            .hint("choose another name"));
    }
    let absolute = std::path::absolute(target)
        .map_err(|cause| Error::io(ErrorKind::Usage, "create", target, cause))?;
    let write = || -> std::io::Result<()> {
        let parent = files::folder_of(&absolute);
        fs::create_dir_all(parent)?;
        let draft = tempfile::Builder::new().prefix(".rinkside-").tempdir_in(parent)?;
        contents.extract(draft.path())?;
        if template == DEFAULT {
            let name = absolute.file_name().unwrap_or_default().to_string_lossy();
            personalise(&draft.path().join(MANIFEST), &name, &can_run)?;
        }
        if !is_empty_folder {
            return fs::rename(draft.path(), &absolute);
        }
        // Replacing the folder would strand a shell that is in it.
        let mut entries = files::entries(draft.path())?;
        entries.sort_by_key(|entry| entry.ends_with(MANIFEST));
        entries.iter().try_for_each(|entry| {
            fs::rename(entry, absolute.join(entry.file_name().unwrap_or_default()))
        })
    };
    write().map_err(|cause| Error::io(ErrorKind::Host, "create", target, cause))
}

fn personalise(
    manifest: &Path,
    name: &str,
    can_run: &impl Fn(&Path) -> bool,
) -> std::io::Result<()> {
    const ACCEPTED: [&str; 3] = ["solutions/sum.cpp", "solutions/sum.py", "solutions/sum.rs"];
    let [usual, ..] = ACCEPTED;
    let chosen = ACCEPTED.into_iter().find(|source| can_run(Path::new(source))).unwrap_or(usual);
    let text = fs::read_to_string(manifest)?
        .replace(&format!("source = \"{chosen}\""), &format!("source = \"{usual}\""))
        .replace(&format!("reference = \"{usual}\""), &format!("reference = \"{chosen}\""))
        .replace("name = \"Sum\"", &format!("name = {}", toml_edit::value(name)));
    fs::write(manifest, text)
}
