//! Loading a task in place.

use std::path::Path;

use super::plan::Plan;
use super::{gen_file, gen_toml, scores, solutions};
use crate::checkers::convention::Convention;
use crate::formats::discover::name_of;
use crate::formats::format::{CMS_FILE, CMS_FILES};
use crate::formats::olympiad::TaskLoader;
use crate::formats::yaml::Yaml;
use crate::problem::{Checker, Kind, Manager, NamedFiles, Problem};
use crate::util::{Error, Result, files};

const HELPER_FOLDERS: [&str; 2] = ["check", "cor"];
const REFUSED_KEYS: [&str; 2] = ["output_only_testcases", "output_optional_testcases"];
/// Those from `version` on have no bearing on a score.
const KEYS: [&str; 40] = [
    "name",
    "nome_breve",
    "title",
    "nome",
    "time_limit",
    "timeout",
    "memory_limit",
    "memlimit",
    "infile",
    "outfile",
    "output_only",
    "num_processes",
    "user_io",
    "score_type",
    "score_type_parameters",
    "score_precision",
    "n_input",
    "total_value",
    "primary_language",
    "version",
    "score_mode",
    "public_testcases",
    "risultati",
    "feedback_level",
    "difficulty",
    "syllabuslevel",
    "token_mode",
    "token_max_number",
    "token_min_interval",
    "token_gen_initial",
    "token_gen_number",
    "token_gen_interval",
    "token_gen_max",
    "token_initial",
    "token_total",
    "token_max",
    "max_submission_number",
    "max_user_test_number",
    "min_submission_interval",
    "min_user_test_interval",
];

pub fn load(root: &Path) -> Result<Problem> {
    let mut loader = TaskLoader::new(root)?;
    let file = CMS_FILES.into_iter().find(|name| root.join(name).exists()).unwrap_or(CMS_FILE);
    let path = loader.own_path(file)?;
    let is_toml = files::has_extension(file, &["toml"]);
    let config =
        if is_toml { Yaml::read_toml(&path)? } else { Yaml::read(&path, &Default::default())? };
    if root.join("managers").is_dir() {
        return Err(Error::package(format!(
            "{} is a task for Terry, which is not supported",
            path.display()
        )));
    }
    if let Some(key) = REFUSED_KEYS.into_iter().find(|key| config.get(key).is_given()) {
        return Err(config.get(key).error(format!("a task with `{key}` is not supported")));
    }
    loader.problem.warnings.extend(config.ignored_keys(&KEYS));
    let name = config.any(&["name", "nome_breve"]).text()?.unwrap_or_else(|| name_of(root));
    loader.problem.name = config.any(&["title", "nome"]).text()?.unwrap_or_else(|| name.clone());
    loader.problem.language = config.get("primary_language").text()?;

    set_kind(&mut loader, &config, &name, file == CMS_FILE)?;
    loader.set_limits(&config, 0)?;
    loader.set_public_files("att")?;
    let mut plan = match ["gen/gen.toml", "gen/cases.gen", "gen/GEN"]
        .into_iter()
        .find(|own| root.join(own).exists())
    {
        Some(own @ "gen/gen.toml") => gen_toml::read(&mut loader, own, &name)?,
        Some(own) => gen_file::read(&mut loader, own)?,
        None => Plan::of_stored(&mut loader)?,
    };
    let scoring = scores::read(&config, &mut plan)?;
    plan.add_to(&mut loader, &scoring)?;
    solutions::add_solutions(&mut loader)?;
    Ok(loader.problem)
}

/// task-maker's own files default to the standard streams, and CMS's to files.
fn set_kind(
    loader: &mut TaskLoader<'_>,
    config: &Yaml,
    name: &str,
    has_old_defaults: bool,
) -> Result<()> {
    if let Some(path) = loader.find(&HELPER_FOLDERS, &["controller"])? {
        return Err(Error::package(format!(
            "{}: a task with a controller is not supported",
            path.display()
        )));
    }
    let (manager, solutions) = (loader.find(&HELPER_FOLDERS, &["manager"])?, loader.entries("sol"));
    let is_output_only = config.get("output_only").flag()? == Some(true);
    let stems: &[&str] = if manager.is_some() { &["stub"] } else { &["grader"] };
    loader.set_graders(&solutions, stems, name)?;
    if let Some(path) = manager.filter(|_| !is_output_only) {
        let usual = has_old_defaults && loader.problem.build.graders.is_some();
        let uses_fifos =
            config.get("user_io").choice(&["std_io", "fifo_io"])?.map_or(usual, |own| own == 1);
        let processes = TaskLoader::process_count(&config.get("num_processes"))?;
        loader.problem.rules.kind =
            Kind::Communication(Manager { path, processes, uses_fifos, is_checked: false });
        return Ok(());
    }
    if let Some(path) = loader.find(&HELPER_FOLDERS, &["checker", "correttore"])? {
        loader.problem.rules.checker = Checker::Program(path, Some(Convention::Cms));
    }
    let file = |key: &str, usual: &str| {
        let given = config.get(key);
        let name = given
            .text()?
            .or(has_old_defaults.then(|| usual.to_owned()))
            .filter(|own| !own.is_empty());
        match name.as_deref().map(|own| files::inside(Path::new(own))) {
            Some(None) => Err(given.error("this is no name for a file in the working folder")),
            _ => Ok(name),
        }
    };
    let named =
        NamedFiles { input: file("infile", "input.txt")?, output: file("outfile", "output.txt")? };
    loader.problem.rules.kind =
        if is_output_only { Kind::OutputOnly } else { Kind::of(None, 1, named)? };
    Ok(())
}
