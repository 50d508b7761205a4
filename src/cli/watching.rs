//! `--watch`.

use std::path::PathBuf;

use super::args::Overrides;
use super::{Context, Status};
use crate::formats::{enclosing, packages_in};
use crate::jobs::watch::Watched;
use crate::util::{Result, files, text};

/// Ends only by a signal. `packages` are those that the command names without `-p`.
pub fn repeat(
    context: &Context,
    overrides: &Overrides,
    packages: &[PathBuf],
    sources: &[PathBuf],
    mut round: impl FnMut() -> Result<Status>,
) -> Result<Status> {
    let console = &context.console;
    loop {
        let watched = watched(context, overrides, packages, sources);
        // Taken first, so that a save during the round is not missed.
        let before = watched.snapshot();
        if let Err(error) = round() {
            console.fail(&error);
        }
        console.show(String::new)?;
        console.note("watching for changes; Ctrl-C ends\n");
        let changed = watched.wait(&before);
        console.note(&format!(
            "\n── {} changed\n",
            text::printable(changed.as_os_str().as_encoded_bytes())
        ));
    }
}

fn watched(
    Context { global, .. }: &Context,
    overrides: &Overrides,
    packages: &[PathBuf],
    sources: &[PathBuf],
) -> Watched {
    let mut roots = Vec::from_iter(packages.iter().chain(&overrides.package).cloned());
    if roots.is_empty() {
        roots.push(enclosing().unwrap_or_default());
    }
    let mut named = Vec::from_iter(
        sources
            .iter()
            .chain(&global.languages)
            .chain(&overrides.reference)
            .chain(&overrides.validator)
            .cloned(),
    );
    for root in roots.iter().flat_map(|root| packages_in(root)) {
        if let Ok(problem) = overrides.problem(Some(&root)) {
            let (programs, others) = problem.named_files();
            named.extend(programs.into_iter().chain(others).map(PathBuf::from));
            named.extend(problem.stress.iter().filter_map(|recipe| recipe.program().cloned()));
        }
        named.push(root);
    }
    let (folders, files) = named.into_iter().partition(|path| files::or_here(path).is_dir());
    let languages = global.table().map(|table| table.0).unwrap_or_default();
    Watched {
        folders,
        files,
        header_extensions: languages.into_values().flat_map(|language| language.headers).collect(),
    }
}
