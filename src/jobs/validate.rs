//! Checking inputs, exactly as they are, against the validators.

use std::path::{Path, PathBuf};

use super::options::PackageOptions;
use crate::host::{Host, HostSettings};
use crate::judge::{Caching, Helpers, Invalid};
use crate::util::{Error, ErrorKind, Result, files};

pub struct Validated {
    pub name: String,
    pub invalid: Option<Invalid>,
}

/// With no `inputs` it reads standard input.
pub fn validate(
    settings: &HostSettings<'_>,
    options: &PackageOptions,
    inputs: &[PathBuf],
    group: Option<&str>,
    on_result: &dyn Fn(&Validated) -> Result<()>,
) -> Result<Vec<Validated>> {
    let problem = options.problem()?;
    settings.progress.warn_all(&problem.warnings);
    let member =
        problem.tests.iter().find(|test| group.is_some() && test.group.as_deref() == group);
    if problem.validators.is_empty()
        || group.is_some() && problem.spec().is_none() && member.is_none()
    {
        let missing = if group.is_some() { "spec" } else { "validator" };
        return Err(Error::usage(format!("there is no {missing}"))
            .hint("name one with --validator, or with `validator` in problem.toml"));
    }
    let spec = problem
        .spec()
        .map(|spec| spec.in_group(group).or_else(|error| member.map(|_| spec).ok_or(error)));
    let spec = spec.transpose()?;
    // A lone spec needs no sandbox.
    let host = (spec.is_none() || problem.validators.len() > 1)
        .then(|| Host::start(settings))
        .transpose()?;
    let helpers = host.as_ref().map(|host| Helpers::new(&problem, host)).transpose()?;
    let validators = helpers.map(|all| all.validators);
    if validators.as_ref().is_some_and(|validators| !validators.exist()) {
        return Err(Error::new(ErrorKind::Toolchain, "none of the validators can run here"));
    }
    let own = member.map_or(&problem.settings, |test| &test.settings);
    let validate = |file: Option<&Path>| {
        let (name, input) = files::read_input(file)?;
        let invalid = match &validators {
            Some(validators) => validators.validate_in(&input, group, own, Caching::None)?.err(),
            None => spec.and_then(|spec| spec.validate(&input).err()).map(Invalid::BySpec),
        };
        let result = Validated { name, invalid };
        on_result(&result).map(|()| result)
    };
    let named = inputs.iter().map(|file| Some(&**file));
    named.chain(inputs.is_empty().then_some(None)).map(validate).collect()
}
