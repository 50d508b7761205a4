//! A solution's processes against a manager, by the rules of CMS.

use super::checker::{CheckerResult, read_result};
use super::outcome::Pass;
use super::programs::Programs;
use crate::checkers::convention::{Convention, TESTLIB_OUTPUT_FILE};
use crate::host::sandbox::linux::pipes::Pipes;
use crate::host::{
    Call, Communication, End, File, Limit, Program, Run, attachment_path, communicate,
};
use crate::problem::{Helper, Manager};
use crate::util::Result;

/// A manager can read this in place of its standard input.
const INPUT_FILE: &str = "input.txt";

/// `check` decides on what a checked manager prints, which the pass also has as a file.
pub fn manage(
    programs: &Programs<'_>,
    &Manager { ref path, processes: count, uses_fifos, is_checked }: &Manager,
    solution: &Program,
    call: Call<'_>,
    check: impl FnOnce(&[u8]) -> Result<CheckerResult>,
) -> Result<Pass> {
    let (manager, mut limits) =
        (programs.helper(Helper::Manager, path)?, programs.rules.limits.for_helper());
    // It may do as much work as the processes, and wait for each in turn.
    limits.cpu = limits.cpu.max(count as u32 * call.limits.cpu);
    limits.wall = limits.wall.max(limits.cpu) + 2 * count as u32 * call.limits.wall;
    let paths = &Vec::from_iter((0..2 * count).map(attachment_path));
    let files = &[File { name: INPUT_FILE.to_owned(), bytes: call.stdin.to_vec() }];
    let (input, Call { limits: own_limits, .. }) = (call.stdin, call);
    let run_manager = |pipes: &Pipes| {
        manager.run(Call {
            arguments: paths,
            files,
            pipes: Some(pipes),
            ..Call::new(input, limits)
        })
    };
    let run_process = |process_number: usize, pipes: &Pipes| {
        let own_paths = paths[..if uses_fifos { 2 } else { 0 }].iter().cloned();
        let arguments =
            &Vec::from_iter(own_paths.chain((count > 1).then(|| process_number.to_string())));
        solution.run(Call {
            arguments,
            pipes: Some(pipes),
            process_number,
            ..Call::new(b"", own_limits)
        })
    };
    let result_of = |run: &Run| match run.end {
        End::Exited(0) if is_checked => CheckerResult::Right(None),
        _ => read_result(&programs.rules, Helper::Manager, &manager, Convention::Cms, run, &limits),
    };
    let accepts = |run: &Run| matches!(result_of(run), CheckerResult::Right(_));
    let Communication { manager: ended, processes, shown_failure } =
        communicate((count, uses_fifos), run_manager, run_process, accepts)?;

    let run = merged(processes, shown_failure, own_limits.cpu);
    let has_failed = !matches!(run.end, End::Exited(0) | End::Stopped);
    // Once the manager is left without a partner, what it makes of that says nothing.
    let result = match has_failed && (shown_failure.is_some() || ended.end == End::Stopped) {
        true => None,
        false if is_checked && accepts(&ended) => Some(check(&ended.stdout)?),
        false => Some(result_of(&ended)),
    };
    let result = result.filter(|own| !(has_failed && matches!(own, CheckerResult::Right(_))));
    let feedback = vec![File { name: TESTLIB_OUTPUT_FILE.to_owned(), bytes: ended.stdout }];
    Ok(Pass { run, result, transcript: None, feedback })
}

/// The time limit is for all of them together, and the memory limit for each.
fn merged(mut runs: Vec<Run>, shown_failure: Option<usize>, limit: std::time::Duration) -> Run {
    let cpu = runs.iter().map(|run| run.cpu).sum();
    let wall = runs.iter().map(|run| run.wall).max().unwrap_or_default();
    let memory = runs.iter().map(|run| run.memory).max().unwrap_or_default();
    let failed = || runs.iter().position(|run| !matches!(run.end, End::Exited(0) | End::Stopped));
    let first = shown_failure.or_else(failed).unwrap_or(0);
    let mut run = Run { cpu, wall, memory, stdout: Vec::new(), ..runs.swap_remove(first) };
    if run.end == End::Exited(0) && cpu > limit {
        run.end = End::Exceeded(Limit::Cpu);
    }
    run
}
