//! Judging a package's solutions side by side.

use std::cmp::Reverse;

use super::expectation::{depth, is_settled_by_a_timeout};
use super::remembering::{OneSolution, Prints};
use crate::host::Compiled;
use crate::judge::{Cores, Depth, Judge, Judgement, Share};
use crate::problem::Solution;
use crate::util::{Digest, Result, Verdict, parallel};

/// A solution that passes its tests gets this many times its even part of the threads.
const PASSING_THREADS: usize = 4;

pub struct Judging<'a> {
    pub judge: Judge<'a>,
    /// From `setting`.
    pub setting: Digest,
    pub reruns: bool,
    pub runs_every_test: bool,
}

pub struct Judged<'a> {
    pub solution: &'a Solution,
    pub compiled: &'a Result<Compiled>,
    pub depth: Depth<'a>,
    /// `None` if it has no program.
    pub key: Option<OneSolution<'a>>,
    pub entry: (Judgement, Prints),
    pub is_cached: bool,
}

impl Judging<'_> {
    /// In the order of `solutions`. After a JE, some may be missing.
    pub fn all<'s>(
        &self,
        solutions: &'s [Solution],
        compiled: &'s [Result<Compiled>],
    ) -> Vec<Judged<'s>> {
        let host = self.judge.evaluator.programs.host;
        let (cores, part) = (Cores::new(host.jobs), (host.jobs / solutions.len().max(1)).max(1));
        // Timeouts are long and cannot be divided, so they start first and the rest fills the gaps.
        let mut order = Vec::from_iter(0..solutions.len());
        order.sort_by_key(|&index| Reverse(solutions[index].expect.contains(&Verdict::TimeLimit)));
        let judge = |turn: usize| {
            let (index, solution) = (order[turn], &solutions[order[turn]]);
            let expects_timeout = solution.expect.contains(&Verdict::TimeLimit);
            // Tests that start beside the first timeout would be run in vain.
            let threads =
                if expects_timeout { part } else { host.jobs.min(PASSING_THREADS * part) };
            let share = Share { cores: &cores, threads, expects_timeout };
            Some((index, self.one(solution, &compiled[index], share)))
        };
        let is_broken =
            |(_, own): &(usize, Judged<'_>)| matches!(own.entry.0.verdict, Ok(Verdict::JudgeError));
        host.progress.stage("runs of the solutions", None);
        let mut all = parallel::scan(host.jobs, solutions.len(), judge, is_broken);
        all.sort_by_key(|(index, _)| *index);
        all.into_iter().map(|(_, judged)| judged).collect()
    }

    fn one<'s>(
        &self,
        solution: &'s Solution,
        compiled: &'s Result<Compiled>,
        share: Share<'_>,
    ) -> Judged<'s> {
        let (Solution { source, only, .. }, Self { judge, setting, .. }) = (solution, self);
        let is_brief =
            !self.runs_every_test && is_settled_by_a_timeout(solution, judge.evaluator.rules());
        let depth = if is_brief { Depth::BriefAfterTimeout } else { depth(solution) };
        let program = compiled.iter().flatten().next();
        let key = program.map(|own| OneSolution {
            setting: *setting,
            program: own.identity,
            source,
            only,
            depth,
        });
        let cache = &judge.evaluator.programs.host.cache;
        let known = key.as_ref().filter(|_| !self.reruns).and_then(|key| cache.get(key));
        let (is_cached, part) = (known.is_some(), judge.set.part(only));
        let judge = Judge { set: part.as_ref().unwrap_or(judge.set), share: Some(share), ..*judge };
        let entry = known.unwrap_or_else(|| (judge.judge(source, compiled, depth), Prints::new()));
        program.iter().for_each(|program| program.release());
        Judged { solution, compiled, depth, key, entry, is_cached }
    }
}
