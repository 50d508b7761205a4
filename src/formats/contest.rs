//! Reading a contest of either kind, and filling in what its files leave open.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::contest_values::letter_at;
use super::discover::{contest_root, name_of, packages_in};
use super::export::is_export;
use super::format::{CONTEST_FILE, Format};
use super::load::load_package;
use super::{kattis, native};
use crate::problem::{Contest, ContestProblem};
use crate::util::{Error, Result, files, text};

/// `None` if `path` is neither a contest's folder nor its file.
pub fn load_contest(path: &Path) -> Result<Option<Contest>> {
    let Some(root) = contest_root(path) else { return Ok(None) };
    let is_native = root.join(CONTEST_FILE).is_file();
    let mut contest =
        if is_native { native::read_contest(root) } else { kattis::read_contest(root) }?;
    contest.root = root.to_owned();
    let mut found = packages_in(root);
    found.retain(|package| package != root && !is_export(package, root));
    if contest.problems.is_empty() {
        let listed = |path: &PathBuf| ContestProblem { path: path.clone(), ..Default::default() };
        contest.problems = found.iter().map(listed).collect();
    }
    if contest.problems.is_empty() {
        return Err(Error::package(format!("{} has no problem", files::or_here(root).display()))
            .hint("`rinkside new NAME` in the contest's folder starts one"));
    }
    if contest.title.is_empty() {
        contest.title = name_of(root);
    }
    contest.id = id_of(&if contest.id.is_empty() { name_of(root) } else { contest.id });
    name_problems(&mut contest)?;
    warn_of_unlisted(&mut contest, found);
    warn_of_other_limits(&mut contest, is_native && native::shares_limits_or_flags(root));
    Ok(Some(contest))
}

fn id_of(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}

fn name_problems(contest: &mut Contest) -> Result<()> {
    let (mut letters, mut paths, mut ids) = (HashSet::new(), HashSet::new(), HashSet::new());
    for ContestProblem { path, letter, .. } in &contest.problems {
        if !letter.is_empty() && !letters.insert(letter.to_uppercase()) {
            return Err(Error::package(format!(
                "two problems of the contest have the letter {letter}"
            )));
        } else if !paths.insert(path) {
            return Err(Error::package(format!("the contest lists {} twice", path.display())));
        }
    }
    for (index, problem) in contest.problems.iter_mut().enumerate() {
        if problem.letter.is_empty() {
            let free = (index..).map(letter_at).find(|letter| letters.insert(letter.clone()));
            problem.letter = free.unwrap_or_default();
        }
        problem.id = id_of(&name_of(&problem.path)).trim_matches('-').to_owned();
        while problem.id.is_empty() || !ids.insert(problem.id.to_lowercase()) {
            problem.id += &problem.letter.to_lowercase();
        }
    }
    Ok(())
}

fn warn_of_unlisted(contest: &mut Contest, mut found: Vec<PathBuf>) {
    let is_listed =
        |path: &Path| contest.problems.iter().any(|own| files::is_same(&own.path, path));
    found.retain(|path| !is_listed(path));
    if !found.is_empty() {
        let names = text::some_of(found.iter().map(|path| path.display()));
        contest.warnings.push(format!("left out, since the contest does not list it: {names}"));
    }
}

fn warn_of_other_limits(contest: &mut Contest, shares_settings: bool) {
    for ContestProblem { path, listed_time_limit, .. } in &contest.problems {
        let shown = path.display();
        if shares_settings && path.exists() && Format::of_folder(path) != Format::Native {
            contest.warnings.push(format!(
                "{shown} keeps its own limits and flags; the contest's go to a problem.toml only"
            ));
        }
        let Some(listed) = listed_time_limit else { continue };
        let own = load_package(path).ok().filter(|own| {
            own.time_rule.is_some() || own.rules.limits.time.as_secs_f64() != *listed
        });
        if own.is_some() {
            contest.warnings.push(format!(
                "{shown} is not judged with the {listed} s that the contest lists, since its own package says otherwise"
            ));
        }
    }
}
