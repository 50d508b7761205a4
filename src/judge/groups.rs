//! One submission going through a test set, group by group.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::grader::ask_grader;
use super::result::{Failure, GroupResult, TestResult};
use super::runs::{Runs, TestRun};
use crate::checkers::convention::{Points, Score};
use crate::problem::{Grading, Group, JudgingRules, Scoring, Test, TestSet, rounded};
use crate::util::Verdict::{self, Accepted, JudgeError, TimeLimit};
use crate::util::{ErrorKind, Result, parallel};

const SLACK: f64 = 1e-6;

pub struct GroupEvaluation<'a> {
    runs: &'a Runs<'a>,
    rules: &'a JudgingRules,
    set: &'a TestSet,
    depth: Depth<'a>,
    pub tests: Vec<TestResult>,
    /// Those among them that are in several groups.
    shared_tests: HashSet<String>,
    /// In the order of the problem's.
    pub groups: Vec<GroupResult>,
    /// A JE, which replaces the verdict and ends the judging.
    judge_error: Option<Arc<Failure>>,
    /// Whether the remaining tests get only brief runs.
    is_brief: bool,
}

/// The result of a test or of a group.
#[derive(Clone)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
    /// The one behind the verdict, or the first that a grader let pass.
    pub failure: Option<Arc<Failure>>,
}

/// Neighbouring tests, which run side by side, or a subgroup.
enum Member<'t> {
    Tests(Vec<&'t Test>),
    Group(usize),
}

impl<'a> GroupEvaluation<'a> {
    pub fn new(runs: &'a Runs<'a>, depth: Depth<'a>) -> Self {
        let (rules, set) = (runs.evaluator.rules(), runs.set);
        let declared = &rules.groups;
        let groups = declared.iter().enumerate().map(|(index, group)| GroupResult {
            name: group.name.clone(),
            verdict: None,
            counts: true,
            has_subgroups: declared.iter().any(|other| other.parent == Some(index)),
            score: 0.0,
            points: group.points,
        });
        Self {
            runs,
            rules,
            set,
            depth,
            tests: Vec::new(),
            shared_tests: HashSet::new(),
            groups: groups.collect(),
            judge_error: None,
            is_brief: false,
        }
    }

    /// The tests outside any group come first. The score is the sum of the outermost groups'.
    pub fn run(&mut self) -> Result<Grade> {
        let (all, groups) = (&self.set.tests, &self.rules.groups);
        let progress = self.runs.evaluator.programs.host.progress;
        if self.runs.share.is_none() {
            progress.stage(&self.runs.program.path.to_string_lossy(), Some(all.len()));
        }
        let is_loose = |test: &&Test| self.rules.group_of(&test.plan).is_none();
        let mut grades =
            self.run_all(&all.iter().filter(is_loose).collect::<Vec<_>>(), None, true)?;
        for index in (0..groups.len()).filter(|&index| groups[index].parent.is_none()) {
            grades.extend(self.group(index)?);
        }
        Ok(match self.judge_error.clone() {
            Some(failure) => Grade { verdict: JudgeError, score: 0.0, failure: Some(failure) },
            None => Grade {
                score: self.rules.total(grades.iter().map(|grade| grade.score).sum()),
                ..first_failure(&grades)
            },
        })
    }

    fn members(&self, index: usize) -> Vec<Member<'a>> {
        let groups = &self.rules.groups;
        let mut members = Vec::new();
        for test in &self.set.tests {
            let is_member = test.plan.is_in(&groups[index].name);
            let own = if is_member { Some(index) } else { self.rules.group_of(&test.plan) };
            let mut lineage = std::iter::successors(own, |&group| groups[group].parent);
            match (lineage.find(|&group| groups[group].parent == Some(index)), members.last_mut()) {
                (Some(child), Some(Member::Group(last))) if *last == child => {}
                (Some(child), _) => members.push(Member::Group(child)),
                (None, Some(Member::Tests(tests))) if own == Some(index) => tests.push(test),
                (None, _) if own == Some(index) => members.push(Member::Tests(vec![test])),
                (None, _) => {}
            }
        }
        members
    }

    /// `None` if none of it was run.
    fn group(&mut self, index: usize) -> Result<Option<Grade>> {
        let group = &self.rules.groups[index];
        let has_passed = |&required: &usize| {
            self.groups[required].verdict == Some(Accepted) && self.groups[required].counts
        };
        let counts = !self.set.is_whole || group.requires.iter().all(has_passed);
        self.groups[index].counts = counts;
        if self.judge_error.is_some()
            || !counts && matches!(self.depth, Depth::Decisive | Depth::Past(_))
        {
            return Ok(None);
        }
        let (members, mut grades, mut is_whole) = (self.members(index), Vec::new(), true);
        let has_failed = |grade: &Grade| grade.verdict != Accepted;
        // A subgroup that fails can still have points, and a later one fewer.
        let stops_at_failure = group.stops_at_failure()
            && !(group.scoring == Scoring::Min && self.groups[index].has_subgroups);
        for member in &members {
            if stops_at_failure
                && grades.iter().any(|grade: &Grade| self.depth.ends_at(grade.verdict))
            {
                break;
            }
            match member {
                Member::Tests(tests) => {
                    grades.extend(self.run_all(tests, Some(group), stops_at_failure)?)
                }
                Member::Group(child) => {
                    let grade = self.group(*child)?;
                    is_whole &= grade.is_some();
                    grades.extend(grade);
                }
            }
        }
        if let Some(first) = grades.iter().position(has_failed).filter(|_| stops_at_failure) {
            grades.truncate(first + 1);
        }
        if grades.is_empty() || self.judge_error.is_some() {
            return Ok(None);
        }
        let (plain, scores) = (first_failure(&grades), grades.iter().map(|grade| grade.score));
        let mut grade = match &group.scoring {
            Scoring::Graded(grading) => self.graded(group, grading, &grades)?,
            Scoring::Sum => Grade { score: scores.sum(), ..plain },
            _ if !is_whole || has_failed(&plain) && !self.groups[index].has_subgroups => plain,
            Scoring::Min => Grade { score: scores.fold(group.points, f64::min), ..plain },
            Scoring::Product if group.points == 0.0 => plain,
            Scoring::Product => {
                let share: f64 = scores.map(|score| score / group.points).product();
                Grade { score: share * group.points, ..plain }
            }
            Scoring::PassFail if has_failed(&plain) => plain,
            Scoring::PassFail => Grade { score: group.points, ..plain },
        };
        let (least, most) = group.grading().map_or((0.0, group.points), |grading| grading.range);
        let is_checked = self.set.is_whole && self.rules.is_scored() && !has_failed(&grade);
        if is_checked && !(least - SLACK..=most + SLACK).contains(&grade.score) {
            let reason = format!(
                "its score is {}, outside its range of {least} to {most}",
                rounded(grade.score)
            );
            self.judge_error = Some(self.group_failure(group, JudgeError, reason));
        }
        grade.score = if counts { grade.score } else { 0.0 };
        (self.groups[index].verdict, self.groups[index].score) =
            (Some(grade.verdict), rounded(grade.score));
        Ok(Some(grade))
    }

    fn graded(&mut self, group: &Group, grading: &Grading, mut grades: &[Grade]) -> Result<Grade> {
        let results = |grades: &[Grade]| {
            Vec::from_iter(grades.iter().map(|grade| (grade.verdict, grade.score)))
        };
        let everything = results(grades);
        if grading.has("ignore_sample") && group.parent.is_none() {
            grades = &grades[grades.len() - 1..];
        }
        let (verdict, score) = match &grading.program {
            None => grading.by_default(&results(grades)),
            Some(path) => {
                match ask_grader(&self.runs.evaluator.programs, path, &grading.flags, &everything) {
                    Err(error) if matches!(error.kind, ErrorKind::Package | ErrorKind::TooSlow) => {
                        self.judge_error =
                            Some(self.group_failure(group, JudgeError, error.message));
                        (JudgeError, 0.0)
                    }
                    result => result?,
                }
            }
        };
        let mut failures = grades.iter().filter_map(|grade| grade.failure.clone());
        let failure = match failures.clone().find(|failure| failure.verdict == verdict) {
            None if verdict == Accepted => failures.next(),
            None => Some(self.group_failure(group, verdict, "its grader rejects it".to_owned())),
            behind => behind,
        };
        Ok(Grade { verdict, score, failure })
    }

    fn group_failure(&self, group: &Group, verdict: Verdict, reason: String) -> Arc<Failure> {
        let command = self.runs.reproducer.judge(&self.runs.program.path, None);
        Arc::new(Failure::new(verdict, format!("group `{}`", group.name), reason, command))
    }

    fn run_all(
        &mut self,
        tests: &[&Test],
        group: Option<&Group>,
        stops_at_failure: bool,
    ) -> Result<Vec<Grade>> {
        if self.judge_error.is_some() {
            return Ok(Vec::new());
        }

        // A checker that hangs would otherwise do so on every test.
        let turns_brief = |verdict| self.depth == Depth::BriefAfterTimeout && verdict == TimeLimit;
        let stops = |verdict| {
            verdict == JudgeError
                || turns_brief(verdict)
                || stops_at_failure && self.depth.ends_at(verdict)
        };
        let stop =
            |ran: &Result<TestRun>| ran.as_ref().map_or(true, |ran| stops(ran.result.verdict));
        let count = group.map_or(0, |group| self.set.group_size(&group.name));
        let run = |index: usize| {
            let test = tests[index];
            let ran = match self.is_brief {
                true => self.runs.run_briefly(test).transpose()?,
                false => self.runs.run(test),
            };
            Some(ran.map(|ran| {
                group.into_iter().fold(ran, |ran, group| self.scored(ran, test, group, count))
            }))
        };
        let jobs = self.runs.evaluator.programs.host.jobs;
        let threads = if self.is_brief { jobs } else { self.runs.threads() };
        let (mut grades, all) = (Vec::new(), parallel::scan(threads, tests.len(), run, stop));
        let is_turning = all.iter().flatten().any(|ran| turns_brief(ran.result.verdict));
        for ran in all {
            let TestRun { result, failure, .. } = ran?;
            if result.verdict == JudgeError {
                self.judge_error.clone_from(&failure);
            }
            grades.push(Grade {
                verdict: result.verdict,
                score: result.score.unwrap_or(0.0),
                failure,
            });
            if result.also_in.is_empty() || self.shared_tests.insert(result.name.clone()) {
                self.tests.push(result);
            }
        }
        if is_turning {
            self.is_brief = true;
            grades.extend(self.run_all(&tests[grades.len()..], group, stops_at_failure)?);
        }
        Ok(grades)
    }

    fn scored(&self, mut ran: TestRun, test: &Test, group: &Group, count: usize) -> TestRun {
        let has_worth = match group.scoring {
            Scoring::Sum => test.plan.points.is_some_and(|own| own > 0.0),
            _ => group.points > 0.0,
        };
        // A testlib checker that gives points has no other way to reject.
        if self.rules.testlib_points == Points::Absolute
            && ran.given == Some(Score::Points(0.0))
            && has_worth
        {
            (ran.result.verdict, ran.result.reason) =
                (Verdict::WrongAnswer, "the checker gives 0 points".to_owned());
            ran.failure = Some(Arc::new(self.runs.failure(test, &ran.result)));
        }
        match award(&ran, group, test.plan.points, count) {
            Ok(points) => ran.result.score = self.rules.is_scored().then_some(points),
            Err(why) => {
                (ran.result.verdict, ran.result.reason) =
                    (JudgeError, format!("the checker gives {why}"));
                ran.failure = Some(Arc::new(self.runs.failure(test, &ran.result)));
            }
        }
        ran
    }
}

/// With no score.
fn first_failure(grades: &[Grade]) -> Grade {
    let failed = grades.iter().find(|grade| grade.verdict != Accepted);
    let failure = failed.into_iter().chain(grades).find_map(|grade| grade.failure.clone());
    Grade { verdict: failed.map_or(Accepted, |grade| grade.verdict), score: 0.0, failure }
}

/// The points for one of a group's `count` tests. An error completes "the checker gives …".
fn award(
    ran: &TestRun,
    group: &Group,
    own: Option<f64>,
    count: usize,
) -> std::result::Result<f64, String> {
    let is_accepted = ran.result.verdict == Accepted;
    let worth = match (&group.scoring, ran.given) {
        (Scoring::Graded(grading), _) if !is_accepted => return Ok(grading.reject_score),
        (Scoring::Graded(_), Some(Score::Points(points))) => return Ok(points),
        (Scoring::Graded(grading), Some(Score::Share(share))) => {
            return Ok(share * grading.accept_score);
        }
        (Scoring::Graded(grading), None) => return Ok(grading.accept_score),
        _ if !is_accepted || group.points == 0.0 => return Ok(0.0),
        (Scoring::Sum, _) => own.unwrap_or(group.points / count as f64),
        // Its own points are the most that the checker gives for it, and stand for the whole group's.
        (Scoring::Min, Some(Score::Points(points))) if own.is_some_and(|own| own > 0.0) => {
            let own = own.unwrap_or_default();
            return within(points, own).map(|points| points / own * group.points);
        }
        (Scoring::Min | Scoring::Product, _)
        | (Scoring::PassFail, None | Some(Score::Share(1.0))) => group.points,
        (Scoring::PassFail, _) => {
            return Err("a partial score in a group that is all or nothing".to_owned());
        }
    };
    let points = match ran.given {
        Some(Score::Points(points)) => points,
        _ if worth.is_infinite() => {
            return Err("no score.txt for a test of unbounded worth".to_owned());
        }
        Some(Score::Share(share)) => share * worth,
        None => worth,
    };
    within(points, worth)
}

fn within(points: f64, worth: f64) -> std::result::Result<f64, String> {
    if (0.0..=worth + SLACK).contains(&points) {
        return Ok(points.min(worth));
    }
    Err(format!("{points} points for a test that is worth {worth}"))
}

/// How much to run of a submission that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Depth<'a> {
    /// What the verdict and the score need.
    Decisive,
    /// The same, as if these verdicts were no failures.
    Past(&'a [Verdict]),
    /// Also the groups that cannot count.
    EveryGroup,
    EveryTest,
    /// Every test, but after the first timeout only briefly. One that takes longer has no result.
    BriefAfterTimeout,
}

impl Depth<'_> {
    pub fn for_submission(runs_every_test: bool) -> Self {
        if runs_every_test { Self::EveryTest } else { Self::Decisive }
    }

    /// Whether a group that needs every test to pass ends at this verdict.
    pub fn ends_at(self, verdict: Verdict) -> bool {
        match self {
            Self::EveryTest | Self::BriefAfterTimeout => false,
            Self::Past(tolerated) if tolerated.contains(&verdict) => false,
            _ => verdict != Verdict::Accepted,
        }
    }
}
