//! The reference's answer to one input.

use std::path::Path;

use super::options::PackageOptions;
use crate::host::{Host, HostSettings};
use crate::judge::Helpers;
use crate::search::Oracle;
use crate::util::{Error, Result, files, text};

pub fn solve(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    file: Option<&Path>,
) -> Result<Vec<u8>> {
    let problem = options.problem()?;
    settings.progress.warn_all(&problem.warnings);
    if !problem.rules.kind.has_answers() {
        return Err(Error::usage(
            "an interactive, multi-pass or communication problem has no one answer to print",
        )
        .hint("`rinkside replay SOURCE --input FILE` judges a program on one input"));
    }
    let ((name, input), host) = (files::read_input(file)?, Host::start(settings)?);
    let helpers = Helpers::new(&problem, &host)?;
    Ok(Oracle::new(&helpers).accept(text::clean(input), &name, String::new())?.answer)
}
