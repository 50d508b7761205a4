//! Starting a package from a template.

use std::path::Path;

use crate::formats::native::templates;
use crate::host::HostSettings;
use crate::util::Result;

pub fn new_package(settings: &HostSettings<'_>, folder: &Path, template: &str) -> Result<()> {
    let table = settings.table()?;
    let is_installed = |source: &Path| {
        let tools = table.identify(source).into_iter().flat_map(|(_, language)| &language.tools);
        tools.into_iter().any(|tool| which::which(tool).is_ok())
    };
    templates::create(folder, template, is_installed)
}
