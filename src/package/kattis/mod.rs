//! Loading a pass-or-fail Kattis/ICPC package in the `legacy` or `legacy-icpc` format, in place.
//!
//! Whatever would change a verdict and is not supported is refused by name.

mod programs;
mod yaml;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::{Checker, Cleaning, Problem, ProblemLimits, Validator, folder};
use crate::checkers::convention::Convention;
use crate::checkers::{Builtin, KattisFlags};
use crate::error::{Error, Result};
use crate::{files, limits};
use yaml::Yaml;

pub const FILE: &str = "problem.yaml";
const USUAL_MEMORY_MIB: f64 = 2048.0;
const USUAL_TIME_FACTOR: f64 = 5.0;
const USUAL_VALIDATION_SECONDS: f64 = 60.0;

pub fn load(root: &Path) -> Result<Problem> {
    let config = Yaml::read(&root.join(FILE))?;
    refuse_unsupported(root, &config)?;
    let name = config.value["name"]
        .as_str()
        .map_or_else(|| files::or_here(root).display().to_string(), String::from);
    let mut problem =
        Problem { name, root: Some(root.to_owned()), is_foreign: true, ..Problem::default() };
    set_limits(root, &config, &mut problem)?;
    let group_flags = add_tests(root, &mut problem)?;
    let flags = [config.words("validator_flags")?.unwrap_or_default(), group_flags].concat();
    set_checker(root, &config, flags, &mut problem)?;
    for name in ["input_validators", "input_format_validators"] {
        let sources = programs::sources_in(&root.join(name), &mut problem.warnings);
        problem.validators.extend(sources.into_iter().map(Validator::Program));
    }
    programs::add_submissions(root, &mut problem);
    Ok(problem)
}

fn refuse_unsupported(root: &Path, config: &Yaml) -> Result<()> {
    for (key, supported) in [
        ("problem_format_version", &["legacy", "legacy-icpc"][..]),
        ("type", &["pass-fail"]),
        ("validation", &["default", "custom", "interactive"]),
    ] {
        if let Some(word) = config
            .words(key)?
            .unwrap_or_default()
            .iter()
            .find(|word| !supported.contains(&word.as_str()))
        {
            return Err(config
                .error(key, format!("a Kattis package with `{key}: {word}` is not supported")));
        }
    }
    match ["include", "graders"]
        .into_iter()
        .map(|name| root.join(name))
        .find(|folder| !programs::visible_entries(folder).is_empty())
    {
        Some(folder) => Err(Error::package(format!("{} is not supported", folder.display()))),
        None => Ok(()),
    }
}

fn set_limits(root: &Path, config: &Yaml, problem: &mut Problem) -> Result<()> {
    let size = |key, usual: f64, most| {
        ProblemLimits::mebibytes(config.limit(key)?.unwrap_or(usual).ceil() as u64, most)
            .map_err(|why| config.error(key, why))
    };
    let limits = &mut problem.limits;
    limits.memory_mib = size("memory", USUAL_MEMORY_MIB, limits::MAX_MEMORY_MIB)?;
    limits.output_mib = Some(size("output", 8.0, limits::MAX_OUTPUT_MIB)?);
    let validation = config.limit("validation_time")?.unwrap_or(USUAL_VALIDATION_SECONDS);
    limits.helper_time = Some(
        ProblemLimits::seconds(validation).map_err(|why| config.error("validation_time", why))?,
    );
    match stated_time_limit(root)? {
        Some(time) => limits.time = time,
        None => {
            problem.time_factor =
                Some(config.limit("time_multiplier")?.unwrap_or(USUAL_TIME_FACTOR))
        }
    }
    Ok(())
}

/// The format has no place for one, so contest systems have made their own.
fn stated_time_limit(root: &Path) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let Some(path) = Some(root.join(name)).filter(|path| path.is_file()) else { continue };
        let text = String::from_utf8_lossy(&crate::text::clean(files::read(
            &path,
            limits::SOURCE_BYTES,
            "a limit",
        )?))
        .into_owned();
        let Some(value) = text
            .lines()
            .find_map(|line| line.trim().strip_prefix(key).filter(|rest| !rest.is_empty()))
        else {
            continue;
        };
        let seconds = value.trim_matches([' ', '\t', '=', '\'', '"']).parse().unwrap_or(f64::NAN);
        return ProblemLimits::seconds(seconds)
            .map(Some)
            .map_err(|why| Error::package(why).context(path.display()));
    }
    Ok(None)
}

/// Returns the output validator's flags from `testdata.yaml`.
fn add_tests(root: &Path, problem: &mut Problem) -> Result<Vec<String>> {
    let (data, mut output_flags) = (root.join("data"), BTreeSet::new());
    for part in ["sample", "secret"].into_iter().filter(|part| data.join(part).is_dir()) {
        let mut tests =
            folder::tests_in(root, &data.join(part), Cleaning::Never, &mut problem.warnings)?;
        tests.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
        for mut test in tests {
            (test.name, test.sample) = (format!("{part}/{}", test.name), part == "sample");
            if test.answer.is_none() {
                return Err(Error::package(format!(
                    "{}.in has no .ans beside it",
                    data.join(&test.name).display()
                )));
            }
            let group = test.name.rsplit_once('/').map_or(part, |(group, _)| group).to_owned();
            if !problem.validator_arguments.contains_key(&group) {
                output_flags.insert(inherited(&data, &group, "output_validator_flags")?);
                problem
                    .validator_arguments
                    .insert(group.clone(), inherited(&data, &group, "input_validator_flags")?);
            }
            (test.entry, test.group) = (group.clone(), Some(group));
            problem.tests.push(test);
        }
    }
    if problem.tests.iter().all(|test| test.sample) {
        let help = root
            .join("generators/generators.yaml")
            .exists()
            .then(|| "generators.yaml is not supported; generate the tests first".to_owned());
        return Err(
            Error::package(format!("{} has no tests", data.join("secret").display())).help(help)
        );
    }
    if output_flags.len() > 1 {
        return Err(Error::package(
            "`output_validator_flags` that differ between groups are not supported",
        )
        .context(data.display()));
    }
    Ok(output_flags.pop_first().unwrap_or_default())
}

/// From the nearest `testdata.yaml` that has `key`.
fn inherited(data: &Path, group: &str, key: &str) -> Result<Vec<String>> {
    for path in Path::new(group)
        .ancestors()
        .map(|folder| data.join(folder).join("testdata.yaml"))
        .filter(|path| path.is_file())
    {
        let settings = Yaml::read(&path)?;
        let changes_verdicts = |flag: &String| {
            ["always_accept", "accept_if_any_accepted", "ignore_sample"].contains(&flag.as_str())
        };
        if let Some(flag) =
            settings.words("grader_flags")?.unwrap_or_default().into_iter().find(changes_verdicts)
        {
            return Err(settings
                .error("grader_flags", format!("the grader flag `{flag}` is not supported")));
        }
        if let Some(words) = settings.words(key)? {
            return Ok(words);
        }
    }
    Ok(Vec::new())
}

fn set_checker(
    root: &Path,
    config: &Yaml,
    flags: Vec<String>,
    problem: &mut Problem,
) -> Result<()> {
    let (validation, folder) =
        (config.words("validation")?.unwrap_or_default(), root.join("output_validators"));
    let programs = programs::visible_entries(&folder);
    if validation.iter().all(|word| word == "default") {
        if !programs.is_empty() {
            problem.warnings.push(format!(
                "{} is not used, since `validation` is not `custom`",
                folder.display()
            ));
        }
        let flags =
            KattisFlags::parse(&flags).map_err(|why| config.error("validator_flags", why))?;
        problem.checker = Checker::Builtin(Builtin::Kattis(flags));
        return Ok(());
    }
    let sources = programs
        .iter()
        .filter_map(|program| programs::source_of(program).transpose())
        .collect::<Result<Vec<_>>>()?;
    let [source] = &sources[..] else {
        return Err(config.error(
            "validation",
            format!(
                "{} has {} programs, and exactly one is supported",
                folder.display(),
                sources.len()
            ),
        ));
    };
    problem.checker_arguments = flags;
    if validation.iter().any(|word| word == "interactive") {
        problem.limits.is_interactive = true;
        problem.interactor = Some((source.clone(), Convention::Kattis));
    } else {
        problem.checker = Checker::Program(source.clone(), Some(Convention::Kattis));
    }
    Ok(())
}
