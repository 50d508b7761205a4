//! The tests of an export, in folders whose `testdata.yaml` gives their flags and their scores.

use super::exporter::{Exporter, flags, quoted, safe_name};
use crate::formats::export::unsupported;
use crate::formats::format::Format;
use crate::problem::{Grading, Group, Scoring, Test};
use crate::util::Result;

const GRADER: &str = include_str!("scripts/grader.py");

/// What the tests of one folder share.
#[derive(PartialEq)]
struct Shared {
    validator_flags: String,
    checker_flags: String,
    worth: Option<f64>,
}

fn padded(index: usize, count: usize, name: &str) -> String {
    format!("{:0width$}-{}", index + 1, safe_name(name), width = count.to_string().len())
}

impl<'a> Exporter<'a> {
    pub fn add_tests(&mut self) -> Result<()> {
        let (problem, tests) = (self.problem, &self.set.tests);

        let graded =
            problem.rules.groups.iter().filter_map(|group| Some((group, group.grading()?)));
        if graded.clone().next().is_some() && self.is_scored == problem.rules.is_scored() {
            return self.add_graded(&graded.collect::<Vec<_>>());
        }
        let (samples, secrets): (Vec<&Test>, Vec<&Test>) =
            tests.iter().partition(|test| test.plan.sample);
        if self.is_scored {
            let settings = "on_reject: continue\ngrader_flags: first_error\nrange: 0 0\n";
            self.add_folder("data/sample", &samples, settings, |_| Some(0.0))?;
            return self.add_scored();
        }
        self.add_folder("data/sample", &samples, "", |_| None)?;
        // The format needs a secret test.
        let secrets = if secrets.is_empty() { samples } else { secrets };
        self.add_folder("data/secret", &secrets, "", |_| None)
    }

    /// DOMjudge refuses a range that is not of numbers from 0 on.
    fn range(&self, least: f64, most: f64) -> String {
        let is_refused = self.is_for_domjudge() && !(least >= 0.0 && most.is_finite());
        if is_refused { String::new() } else { format!("range: {least} {most}\n") }
    }

    fn members(&self, group: &Group) -> Vec<&'a Test> {
        self.set.in_group(&group.name).collect()
    }

    /// A tree of graders is written as it was read.
    fn add_graded(&mut self, groups: &[(&Group, &Grading)]) -> Result<()> {
        for (group, grading) in groups {
            let (on_reject, (least, most)) =
                (if grading.stops_at_failure { "break" } else { "continue" }, grading.range);
            let kind = if grading.program.is_some() { "custom" } else { "default" };
            let mut settings = format!(
                "on_reject: {on_reject}\ngrading: {kind}\ngrader_flags: {}\n",
                quoted(&flags(&grading.flags)?)
            );
            if self.is_scored {
                let Grading { accept_score, reject_score, .. } = grading;
                if *accept_score < 0.0 && self.is_for_domjudge() {
                    return Err(unsupported("a negative `accept_score`"));
                }
                settings +=
                    &format!("accept_score: {accept_score}\nreject_score: {reject_score}\n");
                settings += &self.range(least, most);
            }
            let folder = group.parent.map_or("data".to_owned(), |_| format!("data/{}", group.name));
            let tests = self.members(group);
            let shared =
                tests.iter().map(|test| self.shared(test, None)).collect::<Result<Vec<_>>>()?;
            if shared.windows(2).any(|pair| pair[0] != pair[1]) {
                return Err(unsupported("flags for single tests under a grader"));
            }
            settings += &shared.first().map(Shared::settings).unwrap_or_default();
            self.writer.add(&format!("{folder}/testdata.yaml"), settings)?;
            tests
                .iter()
                .try_for_each(|test| self.add_test(&format!("data/{}", test.plan.name), test))?;
        }
        let grader = groups.iter().find_map(|(_, grading)| grading.program.as_ref());
        grader.into_iter().try_for_each(|path| self.add_program("graders/grader", path))
    }

    fn add_scored(&mut self) -> Result<()> {
        let all = &self.problem.rules.groups;
        let lineage = |index: usize| std::iter::successors(Some(index), |&index| all[index].parent);
        let required =
            |index: usize| lineage(index).flat_map(|index| all[index].requires.iter().copied());
        let is_required = |index: usize| all.iter().any(|group| group.requires.contains(&index));
        let is_leaf = |index: usize| all.iter().all(|group| group.parent != Some(index));
        if (0..all.len()).any(|index| {
            !is_leaf(index) && (all[index].scoring != Scoring::Sum || is_required(index))
        }) {
            return Err(unsupported(
                "groups within a group that is required, or does not add them up",
            ));
        }
        let is_only_samples = |index: usize| {
            all[index].points == 0.0
                && self.members(&all[index]).iter().all(|test| test.plan.sample)
        };
        let leaves = (0..all.len())
            .filter(|&index| is_leaf(index) && (is_required(index) || !is_only_samples(index)));
        // A group that adds up its tests passes with any one of them, so others require a copy that
        // takes them all.
        let with_gate = |index: usize| {
            let group = &all[index];
            let gate = (is_required(index) && group.scoring == Scoring::Sum)
                .then(|| Group::new(&group.name, 0.0, Scoring::PassFail));
            [group.clone()].into_iter().chain(gate).map(move |group| (index, group))
        };
        let leaves: Vec<(usize, Group)> = leaves.flat_map(with_gate).collect();

        let range =
            format!("on_reject: continue\n{}", self.range(0.0, self.problem.rules.best_score()));
        self.writer.add("data/testdata.yaml", format!("{range}grader_flags: ignore_sample\n"))?;
        let mut grading = "grader_flags: first_error accept_if_any_accepted\n".to_owned();
        if leaves.iter().any(|(index, group)| is_required(*index) || group.points == 0.0) {
            let rule = |(index, _): &(usize, Group)| {
                let places = required(*index)
                    .filter_map(|other| leaves.iter().rposition(|(leaf, _)| *leaf == other));
                places.fold("needs".to_owned(), |rule, place| format!("{rule}:{}", place + 1))
            };
            grading = format!(
                "grading: custom\ngrader_flags: {}\n",
                quoted(&leaves.iter().map(rule).collect::<Vec<_>>().join(" "))
            );
            self.writer.add("graders/grader.py", GRADER)?;
        }
        self.writer.add("data/secret/testdata.yaml", format!("{range}{grading}"))?;

        for (place, (_, group)) in leaves.iter().enumerate() {
            let (tests, is_sum) = (self.members(group), group.scoring == Scoring::Sum);
            let rules = if is_sum {
                "on_reject: continue\ngrader_flags: sum first_error accept_if_any_accepted"
            } else {
                "on_reject: break\ngrader_flags: min"
            };
            let settings = format!("{rules}\ngrading: default\n{}", self.range(0.0, group.points));
            let share = |test: &Test| test.plan.points.unwrap_or(group.points / tests.len() as f64);
            let worth = |test: &Test| Some(if is_sum { share(test) } else { group.points });
            let name = padded(place, leaves.len(), group.name.trim_start_matches("secret/"));
            self.add_folder(&format!("data/secret/{name}"), &tests, &settings, worth)?;
        }
        Ok(())
    }

    /// Tests that differ in their flags or their worth go into subfolders. These repeat `settings`,
    /// since DOMjudge's groups inherit nothing.
    fn add_folder(
        &mut self,
        folder: &str,
        tests: &[&Test],
        settings: &str,
        worth: impl Fn(&Test) -> Option<f64>,
    ) -> Result<()> {
        let tests = tests
            .iter()
            .enumerate()
            .map(|(index, &test)| Ok((index, test, self.shared(test, worth(test))?)));
        let mut tests = tests.collect::<Result<Vec<_>>>()?;
        if folder == "data/sample"
            && tests.windows(2).any(|pair| pair[0].2.validator_flags != pair[1].2.validator_flags)
        {
            let widest = flags(&self.problem.settings.validator_arguments)?;
            tests.iter_mut().for_each(|(_, _, shared)| shared.validator_flags.clone_from(&widest));
        }
        let runs: Vec<_> = tests.chunk_by(|a, b| a.2 == b.2).collect();
        let own = if let [only] = runs[..] { only[0].2.settings() } else { String::new() };
        if !tests.is_empty() {
            self.add_settings(folder, format!("{settings}{own}"))?;
        }
        for (place, run) in runs.iter().enumerate() {
            let mut folder = folder.to_owned();
            if runs.len() > 1 {
                let name = run[0].1.plan.group.as_deref().unwrap_or("tests");
                folder +=
                    &format!("/{}", padded(place, runs.len(), name.trim_start_matches("secret/")));
                self.add_settings(&folder, format!("{settings}{}", run[0].2.settings()))?;
            }
            for (index, test, _) in *run {
                let name =
                    test.plan.name.trim_start_matches("secret/").trim_start_matches("sample/");
                self.add_test(&format!("{folder}/{}", padded(*index, tests.len(), name)), test)?;
            }
        }
        Ok(())
    }

    /// DOMjudge refuses an empty file.
    fn add_settings(&mut self, folder: &str, settings: String) -> Result<()> {
        if settings.is_empty() {
            Ok(())
        } else {
            self.writer.add(&format!("{folder}/testdata.yaml"), settings)
        }
    }

    fn shared(&self, test: &Test, worth: Option<f64>) -> Result<Shared> {
        let (settings, mut validator_words) =
            (&test.plan.settings, test.plan.settings.validator_arguments.clone());
        let has_bounds = |group: &&String| {
            self.problem.spec().is_some_and(|spec| spec.in_group(Some(group)).is_ok())
        };
        let bounded = test.plan.group.as_ref().filter(has_bounds);
        if let Some(group) = bounded.filter(|_| !Format::is_foreign(self.problem)) {
            validator_words.push(format!("group={group}"));
        }
        let mut checker_words = settings.run.checker_arguments.clone();
        checker_words.retain(|_| self.shared_flags.is_none());
        if let Some(worth) = worth.filter(|_| self.passes_worth) {
            let group =
                self.problem.rules.group_of(&test.plan).map(|at| &self.problem.rules.groups[at]);
            match (group.map(|group| &group.scoring), test.plan.points) {
                _ if worth == 0.0 => {}
                (Some(Scoring::PassFail), _) => checker_words.push("whole=yes".to_owned()),
                (Some(Scoring::Min), Some(own)) if own > 0.0 => {
                    checker_words.push(format!("own={own}"))
                }
                _ => {}
            }
            checker_words.push(format!("worth={worth}"));
        }
        Ok(Shared {
            validator_flags: flags(&validator_words)?,
            checker_flags: flags(&checker_words)?,
            worth,
        })
    }

    fn add_test(&mut self, name: &str, test: &Test) -> Result<()> {
        let (input, answer) = (self.set.input(test)?, self.set.answer(test)?);
        self.writer.add(&format!("{name}.in"), &input)?;
        self.writer.add(&format!("{name}.ans"), &answer)?;
        if let Some(description) = &test.plan.description {
            self.writer.add(&format!("{name}.desc"), format!("{description}\n"))?;
        }
        if name.starts_with("data/sample/") && !self.problem.rules.kind.has_answers() {
            let lines = self.facts.interaction(test)?;
            lines
                .iter()
                .try_for_each(|lines| self.writer.add(&format!("{name}.interaction"), lines))?;
        }
        Ok(())
    }
}

impl Shared {
    fn settings(&self) -> String {
        let worth = self.worth.map(|worth| {
            format!("accept_score: {}\n", if worth.is_finite() { worth } else { 1.0 })
        });
        let flags = [("input", &self.validator_flags), ("output", &self.checker_flags)];
        let flags = flags
            .iter()
            .map(|(side, flags)| format!("{side}_validator_flags: {}\n", quoted(flags)));
        worth.into_iter().chain(flags.filter(|line| !line.ends_with("\"\"\n"))).collect()
    }
}
