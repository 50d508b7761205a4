//! Checking that what contestants are given compiles.

use crate::host::{BuildSettings, Part, Role};
use crate::judge::Helpers;
use crate::util::{Error, ErrorKind, parallel};

/// Each public grader needs a skeleton that builds with it. A language that is not installed is passed over.
pub fn broken_skeletons(Helpers { problem, programs, host, .. }: &Helpers<'_>) -> Vec<Error> {
    let Some(graders) = &problem.public_graders else { return Vec::new() };
    let mut build = BuildSettings::default();
    build.graders = Some(graders.clone());
    let check = |grader: &std::path::PathBuf| {
        let name =
            format!("{}.{}", graders.module, grader.extension().unwrap_or_default().display());
        let Some((_, path)): Option<&Part> =
            problem.public_files.iter().find(|(own, _)| *own == name)
        else {
            return Err(Error::package(format!(
                "{} has no skeleton beside it, called {name}",
                grader.display()
            )));
        };
        let compiled =
            programs.build(programs.toolchains.read(path, &build, Role::Submission)?, path)?;
        compiled.map(drop).map_err(|error| error.of(format!("the skeleton {}", path.display()), 20))
    };
    let errors =
        parallel::map(host.jobs, &graders.sources, check).into_iter().filter_map(Result::err);
    errors.filter(|error| error.kind != ErrorKind::Toolchain).map(Error::in_package).collect()
}
