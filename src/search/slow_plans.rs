//! Finding the plans that slow one program down, by timing it on hundreds of them with shorter lists.

use std::cmp::Reverse;
use std::time::Duration;

use super::case::run_unjudged;
use super::planned_input::PlannedInput;
use super::pool::Pool;
use crate::generators::{Sampler, iteration_seed};
use crate::host::Program;
use crate::input::spec::Scale;
use crate::util::Result;

const KEPT: usize = 4;
const MOST_TRIALS: u64 = 1500;
/// Of the time limit. At full size, a trial that takes this long is too slow even if its time grows linearly.
const ENOUGH: u32 = 8;

/// The slowest first.
pub fn slowest_plans(
    pool: &Pool<'_>,
    program: &Program,
    should_stop: impl Fn() -> bool,
) -> Result<Vec<PlannedInput>> {
    let (helpers, sampler) = (pool.oracle.helpers, &mut Sampler::new("slow plans", pool.seed));
    let enough = helpers.problem.rules.limits.time / ENOUGH;
    let mut slowest: Vec<(Duration, PlannedInput)> = Vec::new();
    if !helpers.validators.exist() || !helpers.problem.rules.kind.has_answers() {
        return Ok(Vec::new());
    }
    for seed in (0..MOST_TRIALS).map(|number| iteration_seed(pool.seed, number)) {
        if should_stop() || slowest.first().is_some_and(|(cpu, _)| *cpu >= enough) {
            break;
        }
        let parent = slowest.get(sampler.index(4 * KEPT)).map(|(_, own)| own.varied(seed));
        let planned = parent.map_or_else(|| pool.plan(Scale::Full, seed), |own| Ok(Some(own)))?;
        let Some(planned) = planned else { break };
        let Some(input) = planned.shortened().input() else { continue };
        let cpu = run_unjudged(helpers, program, &input, enough)?.cpu;
        let is_among_them = slowest.get(KEPT - 1).is_none_or(|(least, _)| cpu > *least);
        if is_among_them && matches!(pool.oracle.validate(&input), Ok(Ok(()))) {
            slowest.push((cpu, planned));
            slowest.sort_by_key(|(cpu, _)| Reverse(*cpu));
            slowest.truncate(KEPT);
        }
    }
    Ok(slowest.into_iter().map(|(_, planned)| planned).collect())
}
