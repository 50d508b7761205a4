//! Loading a task of the Task Preparation System in place.

mod plan;
mod solutions;

use std::path::Path;

use super::format::TPS_FILE;
use super::olympiad::TaskLoader;
use super::yaml::Yaml;
use crate::checkers::convention::Convention;
use crate::problem::{Checker, Kind, Manager, Problem};
use crate::util::{Error, Result, files, limits, text};

const TYPES: [&str; 3] = ["Batch", "Communication", "OutputOnly"];
const USUAL_DECIMALS: u8 = 2;
const KEYS: [&str; 20] = [
    "name",
    "code",
    "title",
    "description",
    "type",
    "time_limit",
    "memory_limit",
    "score_precision",
    "has_grader",
    "has_manager",
    "has_checker",
    "grader_name",
    "num_processes",
    "cpp_enabled",
    "java_enabled",
    "pascal_enabled",
    "python_enabled",
    "tps_web_url",
    "public_grader",
    "id",
];

pub fn load(root: &Path) -> Result<Problem> {
    let mut loader = TaskLoader::new(root)?;
    let config = Yaml::read_json(&loader.own_path(TPS_FILE)?)?;
    let stated = config.get("type");
    let kind = stated.text()?.unwrap_or_default();
    if !TYPES.contains(&&*kind) {
        return Err(stated
            .error(format!("a task of type `{kind}` is not supported"))
            .help(text::suggest(&kind, TYPES)));
    }
    loader.problem.warnings.extend(config.ignored_keys(&KEYS));
    let has = |key: &str, usually: bool| config.get(key).flag().map(|own| own.unwrap_or(usually));
    let (has_grader, has_manager) =
        (has("has_grader", kind != "OutputOnly")?, has("has_manager", kind == "Communication")?);
    let has_checker = has("has_checker", kind != "Communication")?;
    let name = config.get("name").text()?.ok_or_else(|| config.error("the task has no `name`"))?;
    loader.problem.name = config.get("title").text()?.unwrap_or_else(|| name.clone());
    loader
        .problem
        .rules
        .flags
        .entry("cpp".to_owned())
        .and_modify(|own| own.words.push("-std=c++17".to_owned()));

    if has_grader {
        let folders = loader.entries("grader").into_iter().filter(|own| own.is_dir());
        let paths =
            Vec::from_iter(folders.flat_map(|folder| files::entries(&folder).unwrap_or_default()));
        let stem = config.get("grader_name").text()?.unwrap_or_else(|| "grader".to_owned());
        loader.set_graders(&paths, &[&stem], &name)?;
        if loader.problem.build.graders.is_none() {
            return Err(Error::package(format!(
                "there is no {}",
                root.join(format!("grader/cpp/{stem}.cpp")).display()
            ))
            .hint("a task with no grader has `\"has_grader\": false`"));
        }
    }
    if has_checker {
        loader.problem.rules.checker =
            Checker::Program(loader.needed("checker", "checker")?, Some(Convention::Cms));
    }
    if has_manager {
        let (path, processes) = (
            loader.needed("grader", "manager")?,
            TaskLoader::process_count(&config.get("num_processes"))?,
        );
        let uses_fifos = takes_two_paths(&loader.problem)?;
        loader.problem.rules.kind =
            Kind::Communication(Manager { path, processes, uses_fifos, is_checked: has_checker });
    } else if kind == "OutputOnly" {
        loader.problem.rules.kind = Kind::OutputOnly;
    }
    loader.set_limits(&config, USUAL_DECIMALS)?;
    loader.set_public_files("public")?;
    plan::add_tests(&mut loader)?;
    solutions::add_solutions(&mut loader)?;
    Ok(loader.problem)
}

/// No setting says how a grader reaches the manager, and versions of TPS differ in it.
fn takes_two_paths(problem: &Problem) -> Result<bool> {
    for path in problem.build.graders.iter().flat_map(|own| &own.sources) {
        let source = files::read(path, limits::SOURCE_BYTES, "a grader")?;
        if ["argv[2]", "args[1]"].iter().any(|second| text::contains(&source, second)) {
            return Ok(true);
        }
    }
    Ok(false)
}
