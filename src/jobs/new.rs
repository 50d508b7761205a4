//! Starting a package from a template.

use std::path::{Path, PathBuf};

use crate::formats::is_contest;
use crate::formats::native::{add_to_contest, templates};
use crate::host::HostSettings;
use crate::util::Result;

/// Returns the file of the contest that now lists it, if one does.
pub fn new_package(
    settings: &HostSettings<'_>,
    folder: &Path,
    template: &str,
) -> Result<Option<PathBuf>> {
    let table = settings.table()?;
    let is_installed = |source: &Path| {
        let tools = table.identify(source).into_iter().flat_map(|(_, language)| &language.tools);
        tools.into_iter().any(|tool| which::which(tool).is_ok())
    };
    templates::create(folder, template, is_installed)?;
    if is_contest(folder) { Ok(None) } else { add_to_contest(folder) }
}
