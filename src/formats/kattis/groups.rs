//! The groups of a Kattis package: a tree of graders in the legacy format, and scored groups since.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::settings::{Settings, folder_of, lineage};
use crate::host::Role;
use crate::problem::{Grading, Group, Objective, Scoring};
use crate::util::{Error, Result};

/// The group that `data/` itself is.
const WHOLE: &str = "data";
const USUAL_POINTS: f64 = 100.0;
const GRADER_KEYS: [&str; 6] =
    ["grader_flags", "grading", "accept_score", "reject_score", "range", "on_reject"];
const SCORING_KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];
const DEFAULT_GRADER_FLAGS: [&str; 10] = [
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "sum",
    "avg",
    "min",
    "max",
    "ignore_sample",
    "accept_if_any_accepted",
];

impl Loader<'_> {
    pub fn add_groups(&mut self, settings: &Settings) -> Result<()> {
        let folders = self.problem.tests.iter().flat_map(|test| lineage(&test.entry));
        let folders = folders.map(PathBuf::from).collect::<BTreeSet<_>>();
        let folders: Vec<String> =
            folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect();
        if let Some(file) =
            settings.0.values().find(|file| file.get("static_validation_score").is_given())
        {
            return Err(file
                .get("static_validation_score")
                .error("static validation is not supported"));
        }
        if self.is_legacy || settings.mention(&GRADER_KEYS) && !settings.mention(&SCORING_KEYS) {
            self.warn_of_ignored_group_keys(settings, &SCORING_KEYS);
            self.add_graders(settings, &folders)
        } else if self.problem.rules.is_scored() {
            self.warn_of_ignored_group_keys(settings, &GRADER_KEYS);
            self.add_scored_groups(settings, &folders)
        } else {
            self.warn_of_ignored_group_keys(settings, &[&GRADER_KEYS[..], &SCORING_KEYS].concat());
            Ok(())
        }
    }

    fn add_graders(&mut self, settings: &Settings, folders: &[String]) -> Result<()> {
        let objective = self.config.any(&["grading", "scoring"]).get("objective");
        let is_lower_better = objective.choice(&["max", "min"])? == Some(1);
        let mut matters = self.problem.rules.is_scored();
        if matters && is_lower_better {
            self.problem.rules.objective = Objective::Minimise;
        }
        for name in folders {
            let grading = self.grading(settings, name)?;
            matters |= grading.program.is_some()
                || !grading.stops_at_failure
                || ["always_accept", "accept_if_any_accepted", "ignore_sample"]
                    .iter()
                    .any(|flag| grading.has(flag));
            let best = if is_lower_better { grading.range.0 } else { grading.range.1 };
            let parent = folders
                .iter()
                .position(|folder| folder == folder_of(name))
                .filter(|_| !name.is_empty());
            let name = if name.is_empty() { WHOLE } else { name };
            self.problem
                .rules
                .groups
                .push(Group { parent, ..Group::new(name, best, Scoring::Graded(grading)) });
        }
        if !matters {
            self.problem.rules.groups.clear();
        }
        Ok(())
    }

    fn grading(&mut self, settings: &Settings, name: &str) -> Result<Grading> {
        // Before there was a testdata.yaml, problem.yaml had some of these keys. They still win.
        let older = self.config.get("grading");
        let get = |key| match older.get(key) {
            given
                if given.is_given() && ["accept_score", "reject_score", "range"].contains(&key) =>
            {
                given
            }
            _ => settings.inherited(name, &[key]),
        };
        let stops_at_failure =
            match older.get("on_reject").choice(&["first_error", "grade", "worst_error"])? {
                Some(choice @ ..2) => choice == 0,
                _ => get("on_reject").choice(&["break", "continue"])? != Some(1),
            };
        let (flags, mut program) = (get("grader_flags").words()?, None);
        if get("grading").choice(&["default", "custom"])? == Some(1) {
            let candidates = self.entries("graders");
            let graders =
                candidates.iter().filter_map(|path| self.program(path, Role::Helper).transpose());
            let [only] = &graders.collect::<Result<Vec<_>>>()?[..] else {
                return Err(
                    get("grading").error("`grading: custom` needs exactly one program in graders/")
                );
            };
            program = Some(only.clone());
        } else if let Some(flag) =
            flags.iter().find(|flag| !DEFAULT_GRADER_FLAGS.contains(&flag.as_str()))
        {
            self.warn(format!(
                "{}: the default grader ignores `{flag}`",
                get("grader_flags").place()
            ));
        }
        Ok(Grading {
            program,
            flags,
            stops_at_failure,
            accept_score: get("accept_score").number()?.unwrap_or(1.0),
            reject_score: get("reject_score").number()?.unwrap_or(0.0),
            range: get("range").range()?.unwrap_or((f64::NEG_INFINITY, f64::INFINITY)),
        })
    }

    fn add_scored_groups(&mut self, settings: &Settings, folders: &[String]) -> Result<()> {
        let is_group = |name: &&String| match folder_of(name) {
            "" => !name.is_empty(),
            above => {
                let is_configured =
                    |other: &String| folder_of(other) == above && settings.0.contains_key(other);
                Path::new(name).starts_with("secret") && folders.iter().any(is_configured)
            }
        };
        let names: Vec<&String> = folders.iter().filter(is_group).collect();
        let nearest = |name: &str| {
            lineage(name).find_map(|name| names.iter().position(|group| *group == name))
        };
        let mut unstated = Vec::new();
        for (index, name) in names.iter().enumerate() {
            // Drafts kept these under `scoring`.
            let (own, draft) = (settings.own(name), settings.own(name).get("scoring"));
            let either =
                |key, old| if own.get(key).is_given() { own.get(key) } else { draft.any(old) };
            let (most, required) = (
                either("max_score", &["max_score", "score"]),
                either("require_pass", &["require_pass"]),
            );
            let scoring = match either("score_aggregation", &["aggregation"]).choice(&[
                "sum",
                "min",
                "pass-fail",
            ])? {
                Some(0) => Scoring::Sum,
                Some(1) => Scoring::Min,
                None if *name == "secret" => Scoring::Sum,
                _ => Scoring::PassFail,
            };
            let points = match most.value.as_str() {
                _ if *name == "sample" => Some(0.0),
                Some("unbounded") => Some(f64::INFINITY),
                _ => most.number()?.or((*name == "secret").then_some(USUAL_POINTS)),
            };
            if points.is_some_and(|points| points < 0.0) {
                return Err(most.error("a score cannot be negative"));
            }
            unstated.extend(points.is_none().then_some(index));
            let mut group = Group::new(name, points.unwrap_or(0.0), scoring);
            group.parent = nearest(folder_of(name));
            for other in required.words()? {
                let is_earlier =
                    |earlier: &&String| **earlier == other && !Path::new(name).starts_with(earlier);
                match names[..index].iter().position(is_earlier) {
                    Some(earlier) => group.requires.push(earlier),
                    None if other == "sample" => {}
                    None => {
                        return Err(required.error(format!("no earlier group is called `{other}`")));
                    }
                }
            }
            self.problem.rules.groups.push(group);
        }
        for test in &mut self.problem.tests {
            test.group = nearest(&test.entry).map(|group| names[group].clone());
        }
        self.share_out(&unstated)
    }

    /// Groups that state no score are unbounded if their parent is, and otherwise share what is left.
    fn share_out(&mut self, unstated: &[usize]) -> Result<()> {
        for (done, &index) in unstated.iter().enumerate() {
            let groups = &self.problem.rules.groups;
            let Some(parent) = groups[index].parent.map(|parent| &groups[parent]) else { continue };
            let is_sibling = |other: &Group| other.parent == groups[index].parent;
            let taken: f64 =
                groups.iter().filter(|other| is_sibling(other)).map(|other| other.points).sum();
            let sharers =
                unstated[done..].iter().filter(|&&other| is_sibling(&groups[other])).count();
            let is_shared = parent.scoring == Scoring::Sum && parent.points.is_finite();
            let share = (parent.points - taken).max(0.0) / sharers as f64;
            let points = if is_shared { share } else { parent.points };
            self.problem.rules.groups[index].points = points;
            if is_shared {
                self.warn(
                    "groups with no `max_score` share the points that are left evenly".to_owned(),
                );
            }
        }
        let groups = &self.problem.rules.groups;
        let parents = || groups.iter().filter_map(|group| group.parent);
        let has_subgroups = |name: &String| parents().any(|parent| groups[parent].name == *name);
        if let Some(stray) =
            self.problem.tests.iter().find(|test| test.group.as_ref().is_some_and(has_subgroups))
        {
            let message = format!("test `{}` lies beside groups, so it has no worth", stray.name);
            return Err(Error::package(message).hint("move it into a group"));
        }
        match self
            .problem
            .rules
            .groups
            .iter()
            .find(|group| group.scoring == Scoring::PassFail && group.points.is_infinite())
        {
            Some(group) => Err(Error::package(format!(
                "the pass-fail group `{}` needs a `max_score`",
                group.name
            ))),
            None => Ok(()),
        }
    }
}
