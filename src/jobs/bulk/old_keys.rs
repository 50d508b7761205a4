//! The hash by which release d8904f6 knew a problem, so that a run goes on from its journal.
//!
//! The order of the values is that release's, and `tests/releases` holds it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::snapshot::{Snapshot, SnapshotTest};
use crate::host::{ReadProgram, Source};
use crate::problem::{JudgingRules, Kind, Objective, Problem, ProblemLimits, RunSettings};
use crate::util::Digest;

/// The fields that a program had then. Which file is a grader shows in `included_count` too.
pub fn old_form(ReadProgram { language, source }: &ReadProgram) -> impl Serialize {
    let Source {
        files,
        units,
        data,
        main_class,
        flags,
        included_count,
        is_one_of_many,
        uses_fork_server,
        is_sanitized,
        grader: _,
        similar_count: _,
    } = source;
    (
        language,
        files,
        units,
        data,
        main_class,
        flags,
        included_count,
        is_one_of_many,
        uses_fork_server,
        is_sanitized,
    )
}

pub fn old_problem_hash(problem: &Problem, snapshot: &Snapshot) -> Digest {
    // Every field is named, so that adding a rule brings up the question of what to do with it here.
    let JudgingRules {
        kind,
        limits,
        checker,
        further_checkers,
        objective,
        groups,
        needs_checker_score,
        testlib_points,
        flags,
        sanitizes: _,
        retries_helpers,
        uses_icpc_settings,
        score_precision,
        allows_own_files: _,
    } = &snapshot.rules;
    let ProblemLimits { time, memory_mib, output_mib, helper_time, processes, allows_any_stderr } =
        limits;
    let is_new = score_precision.is_some()
        || !matches!(
            kind,
            Kind::Batch | Kind::NamedFiles(_) | Kind::MultiPass(_) | Kind::Interactive(..)
        )
        || snapshot.tests.iter().any(|test| !test.also_in.is_empty());
    if *uses_icpc_settings || *allows_any_stderr || is_new {
        // That release judged such a problem by other rules, so its results are made again.
        return Digest::of_value(snapshot);
    }
    let programs = snapshot.programs.iter().map(|(path, own)| (path, old_form(own)));
    let (programs, interactor) = (BTreeMap::from_iter(programs), kind.interactor());
    let tests = snapshot.tests.iter().map(
        |SnapshotTest { name, group, points, settings, data, also_in: _ }| {
            let RunSettings { arguments, files, checker_arguments, builtin, output_names: _ } =
                settings;
            let file_names = Vec::from_iter(files.iter().map(|(name, _)| name));
            (name, group, points, arguments, checker_arguments, builtin, file_names, data)
        },
    );
    Digest::of_value(&(
        (snapshot.runs_every_test, programs, flags),
        (time, memory_mib, output_mib, helper_time, processes, interactor.is_some()),
        (checker, further_checkers, interactor.map(|own| (&own.path, own.convention))),
        (
            interactor.is_some_and(|own| own.is_checked),
            if kind.passes() > 1 { kind.passes() } else { 0 },
        ),
        (kind.named_files().cloned().unwrap_or_default(), groups, snapshot.rules.is_scored()),
        (*objective == Objective::Minimise, needs_checker_score, testlib_points, retries_helpers),
        Vec::from_iter(tests),
        (!snapshot.is_whole).then(|| Vec::from_iter(problem.tests.iter().map(|plan| &plan.group))),
    ))
}
