//! The packages that `new` starts from. They are part of the binary.

use std::fs;
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::formats::format::{CONTEST_FILE, MANIFEST};
use crate::util::{Error, ErrorKind, Result, files, text};

pub const DEFAULT: &str = "basic";
const CONTEST: &str = "contest";
/// The contest's problems, and the templates that they come from.
const CONTEST_PROBLEMS: [(&str, &str); 3] =
    [("sum", DEFAULT), ("factor", "checker"), ("guess", "interactive")];

static TEMPLATES: [(&str, Dir<'_>); 9] = [
    (DEFAULT, include_dir!("$CARGO_MANIFEST_DIR/templates/basic")),
    ("checker", include_dir!("$CARGO_MANIFEST_DIR/templates/checker")),
    ("interactive", include_dir!("$CARGO_MANIFEST_DIR/templates/interactive")),
    ("scored", include_dir!("$CARGO_MANIFEST_DIR/templates/scored")),
    ("grader", include_dir!("$CARGO_MANIFEST_DIR/templates/grader")),
    ("output-only", include_dir!("$CARGO_MANIFEST_DIR/templates/output-only")),
    ("communication", include_dir!("$CARGO_MANIFEST_DIR/templates/communication")),
    (CONTEST, include_dir!("$CARGO_MANIFEST_DIR/templates/contest")),
    ("rink", include_dir!("$CARGO_MANIFEST_DIR/problems/rink")),
];

/// Writes `template` as the new folder `target`. The default template's reference is the first of
/// its accepted solutions that `can_run`, so that it verifies with whatever is installed.
pub fn create(target: &Path, template: &str, can_run: impl Fn(&Path) -> bool) -> Result<()> {
    if TEMPLATES.iter().all(|(name, _)| *name != template) {
        return Err(Error::usage(format!("unknown template `{template}`"))
            .help(text::suggest(template, TEMPLATES.iter().map(|t| t.0))));
    }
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
        extract(template, draft.path(), &can_run)?;
        let name = toml_edit::value(&*absolute.file_name().unwrap_or_default().to_string_lossy());
        if template == DEFAULT {
            edit(&draft.path().join(MANIFEST), "name = \"Sum\"", &format!("name = {name}"))?;
        } else if template == CONTEST {
            edit(&draft.path().join(CONTEST_FILE), "title = \"Cup\"", &format!("title = {name}"))?;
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

fn extract(template: &str, folder: &Path, can_run: &impl Fn(&Path) -> bool) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut contents = TEMPLATES.iter().filter(|(name, _)| *name == template);
    contents.try_for_each(|(_, contents)| contents.extract(folder))?;
    if template == DEFAULT {
        choose_reference(&folder.join(MANIFEST), can_run)?;
    }
    for (name, own) in CONTEST_PROBLEMS.into_iter().filter(|_| template == CONTEST) {
        extract(own, &folder.join(name), can_run)?;
        // The contest gives them these.
        edit(&folder.join(name).join(MANIFEST), "limits = { time = 2.0, memory = 256 }\n", "")?;
    }
    Ok(())
}

fn choose_reference(manifest: &Path, can_run: &impl Fn(&Path) -> bool) -> std::io::Result<()> {
    const ACCEPTED: [&str; 3] = ["solutions/sum.cpp", "solutions/sum.py", "solutions/sum.rs"];
    let [usual, ..] = ACCEPTED;
    let chosen = ACCEPTED.into_iter().find(|source| can_run(Path::new(source))).unwrap_or(usual);
    edit(manifest, &format!("source = \"{chosen}\""), &format!("source = \"{usual}\""))?;
    edit(manifest, &format!("reference = \"{usual}\""), &format!("reference = \"{chosen}\""))
}

fn edit(path: &Path, from: &str, to: &str) -> std::io::Result<()> {
    fs::write(path, fs::read_to_string(path)?.replace(from, to))
}
