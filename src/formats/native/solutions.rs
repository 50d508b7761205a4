//! The `[[solutions]]` and `[[pitfalls]]` entries.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::loader::Loader;
use super::plan::check_name;
use super::schema::{self, Manifest, Text, Verdicts};
use crate::formats::format::MANIFEST;
use crate::formats::outputs::is_outputs;
use crate::problem::{
    Behaviour, Checker, Claim, Generator, Pitfall, PlannedTest, Problem, Solution,
};
use crate::util::{Result, Verdict, files, text};

/// What an entry says of its program: `expect`, `groups` and `score`.
type Expectation<'m> =
    (&'m Option<Verdicts>, &'m BTreeMap<Text, Verdicts>, &'m Option<Spanned<schema::Score>>);

impl Loader<'_> {
    pub fn solutions(&self, manifest: &Manifest, problem: &Problem) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        for entry in &manifest.solutions {
            let (source, expected) = (&entry.source, (&entry.expect, &entry.groups, &entry.score));
            solutions.push(self.solution(
                source,
                &entry.tests,
                expected,
                Verdict::Accepted,
                problem,
            )?);
        }
        let mut names = HashSet::new();
        for entry in &manifest.pitfalls {
            self.at(&entry.name, check_name(entry.name.get_ref()))?;
            if !names.insert(entry.name.get_ref()) {
                return Err(self
                    .error(&entry.name, "two pitfalls have this name")
                    .hint("rename one of them"));
            }
            let (source, expected) =
                (&entry.solution, (&entry.expect, &entry.groups, &entry.score));
            let solution =
                self.solution(source, &entry.tests, expected, Verdict::WrongAnswer, problem)?;
            if let Some(expect) =
                entry.expect.as_ref().filter(|_| solution.expect.contains(&Verdict::Accepted))
            {
                return Err(self
                    .error(expect, "a pitfall has to fail")
                    .hint("list a right program under [[solutions]]"));
            }
            let (pitfall, mut solution) = (self.pitfall(entry, &problem.tests)?, solution);
            if !solution.only.is_empty() {
                solution.only.extend(pitfall.claims.iter().map(|claim| claim.test.clone()));
            }
            solutions.push(Solution { pitfall: Some(pitfall), ..solution });
        }
        Ok(solutions)
    }

    fn solution(
        &self,
        source: &Text,
        only: &[Text],
        (expect, groups, score): Expectation<'_>,
        usual: Verdict,
        problem: &Problem,
    ) -> Result<Solution> {
        let verdicts = |given: &Verdicts| match &given.get_ref().0 {
            all if all.is_empty() || all.contains(&Verdict::JudgeError) => {
                Err(self.error(given, "expect one or more of AC, WA, TLE, MLE, OLE, RE and CE"))
            }
            all => Ok(all.clone()),
        };
        if let Some(score) = score.as_ref().filter(|_| !problem.rules.is_scored()) {
            return Err(self
                .error(score, "the problem is not scored")
                .hint("add [[groups]], or use `expect`"));
        }
        if let Some(score) = score.as_ref().filter(|_| !only.is_empty()) {
            return Err(self.error(score, "a score takes every test").hint("remove `tests`"));
        }
        let known = |name: &Text| {
            if problem.tests.iter().any(|test| test.is_called(name.get_ref())) {
                return Ok(name.get_ref().clone());
            }
            let help = text::suggest(name.get_ref(), problem.tests.iter().map(|test| &test.entry));
            Err(self
                .error(name, format!("no test or group is called `{}`", name.get_ref()))
                .help(help))
        };
        let in_group = |(name, given): (&Text, _)| {
            self.group_number(name, &problem.rules.groups)
                .and_then(|_| Ok((name.get_ref().clone(), verdicts(given)?)))
        };
        let path = self.resolve(Path::new(source.get_ref()));
        let takes_outputs =
            problem.rules.kind.takes_outputs() && path.exists() && is_outputs(&path);
        let path = if takes_outputs { path } else { self.source(source)? };
        let usual = Vec::from_iter((groups.is_empty() && score.is_none()).then_some(usual));
        Ok(Solution {
            expect: expect.as_ref().map_or(Ok(usual), verdicts)?,
            groups: groups.iter().map(in_group).collect::<Result<_>>()?,
            score: score.as_ref().map(|score| (score.get_ref().0, score.get_ref().1)),
            only: only.iter().map(known).collect::<Result<_>>()?,
            place: Some(self.file.place(source.span())),
            ..Solution::accepted(path)
        })
    }

    fn pitfall(&self, entry: &schema::Pitfall, tests: &[PlannedTest]) -> Result<Pitfall> {
        let claim = |(test, does): (&Text, Behaviour)| {
            let name = test.get_ref();
            if !tests.iter().any(|planned| planned.name == *name) {
                let help = text::suggest(name, tests.iter().map(|planned| &planned.name));
                return Err(self.error(test, format!("no test is called `{name}`")).help(help));
            }
            Ok(Claim { test: name.clone(), does, place: Some(self.file.place(test.span())) })
        };
        let fails = entry.witness.iter().map(|test| (test, Behaviour::Fails));
        let prints =
            entry.shows.iter().map(|(test, printed)| (test, Behaviour::Prints(printed.0.clone())));
        let passes = entry.passes.iter().map(|test| (test, Behaviour::Passes));
        let claims = fails.chain(prints).chain(passes).map(claim).collect::<Result<_>>()?;
        Ok(Pitfall { name: entry.name.get_ref().clone(), why: entry.why.trim().to_owned(), claims })
    }
}

/// Warns of programs that look as if `verify` checks them, though it does not.
pub fn unlisted(root: &Path, problem: &Problem) -> Vec<String> {
    let mut listed: Vec<&PathBuf> =
        problem.solutions.iter().map(|solution| &solution.source).collect();
    listed.extend(problem.reference.iter().chain(problem.validator_programs()));
    if let Checker::Program(path, _) = &problem.rules.checker {
        listed.push(path);
    }
    for recipe in &problem.stress {
        if let Generator::Program(path) = &recipe.generator {
            listed.push(path);
        }
    }

    let present = ["solutions", "pitfalls"]
        .into_iter()
        .flat_map(|name| files::entries(&root.join(name)).unwrap_or_default());
    let sources = present
        .filter(|path| path.extension().is_some() && crate::formats::links::may_be_source(path));
    let unlisted = sources.filter(|path| !files::is_hidden(path) && !listed.contains(&path));
    let why = format!("is not listed in {MANIFEST}, so `verify` does not check it");
    unlisted.map(|path| format!("{} {why}", path.display())).collect()
}
