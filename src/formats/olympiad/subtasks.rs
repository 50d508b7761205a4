//! Subtasks that share their tests.

use std::sync::Arc;

use super::programs::TaskLoader;
use crate::formats::links::too_many_tests;
use crate::problem::{Group, PlannedTest, Scoring, TestSettings, Validator, ValidatorRun};
use crate::util::{Error, Result, limits, text};

#[derive(Clone, Default)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// By their places in the task's list.
    pub tests: Vec<usize>,
    pub validators: Vec<ValidatorRun>,
}

impl TaskLoader<'_> {
    pub fn set_subtasks(
        &mut self,
        mut tests: Vec<PlannedTest>,
        subtasks: Vec<Subtask>,
        scoring: &Scoring,
    ) -> Result<()> {
        if tests.len() > limits::TEST_COUNT {
            return Err(too_many_tests());
        }
        let problem = &mut self.problem;
        for Subtask { name, points, tests: members, validators } in subtasks {
            if members.is_empty() && points == 0.0 {
                problem.warnings.push(format!("subtask `{name}` has no tests, and is left out"));
                continue;
            }
            let flaws = [
                (members.is_empty(), "has no tests"),
                (!(0.0..=1e9).contains(&points), "has a score below 0, or an absurd one"),
                (problem.group_settings.contains_key(&name), "is there twice"),
            ];
            if let Some((_, flaw)) = flaws.iter().find(|(applies, _)| *applies) {
                return Err(Error::package(format!("subtask `{name}` {flaw}")));
            }
            for (path, _) in &validators {
                if problem.validator_programs().all(|known| known != path) {
                    problem.validators.push(Validator::Program(path.clone()));
                }
            }
            let settings = Arc::new(TestSettings {
                validator_runs: Some(validators),
                ..TestSettings::default()
            });
            for test in members {
                match &mut tests[test] {
                    test if test.is_in(&name) => {}
                    PlannedTest { group: Some(_), also_in, .. } => also_in.push(name.clone()),
                    test => (test.group, test.settings) = (Some(name.clone()), settings.clone()),
                }
            }
            problem.rules.groups.push(Group::new(&name, points, scoring.clone()));
            problem.group_settings.insert(name.clone(), settings.clone());
            (problem.new_test_group, problem.settings) = (Some(name), settings);
        }
        let unused =
            Vec::from_iter(tests.extract_if(.., |test| test.group.is_none()).map(|test| test.name));
        if !unused.is_empty() {
            let names = text::some_of(unused.iter());
            problem
                .warnings
                .push(format!("these tests are in no subtask, and are not used: {names}"));
        }
        problem.tests = tests;
        Ok(())
    }
}
