//! Searching for the input that takes a program longest.
//!
//! Every well is drawn from once. Then the slowest few inputs breed: another seed, a changed
//! argument, or an edit.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Survivor;
use super::holes::Witness;
use super::proofs::{Hunt, PLAINLY_SLOW};
use crate::generators::{Sampler, integer, iteration_seed};
use crate::input::edits::{self, Scale};
use crate::problem::Recipe;
use crate::search::{InputSource, Probe, spec_recipe};
use crate::util::{Result, Verdict};

/// Of the time, for each program.
const SHARE: u32 = 5;
const KEPT: usize = 4;

pub struct SlowSearch {
    pub path: PathBuf,
    pub longest_test: Duration,
    pub tried: usize,
    /// Runs are stopped a while after the time limit.
    pub longest: Option<(Duration, Witness)>,
}

struct Candidate {
    cpu: Duration,
    recipe: Option<Arc<Recipe>>,
    witness: Witness,
}

impl Hunt<'_> {
    /// One run at a time, so that nothing disturbs the timing.
    pub fn slow_input(&self, survivor: &mut Survivor) -> Result<SlowSearch> {
        let (run, started, sources) = (self.run, Instant::now(), &self.pool.sources.all);
        let longest_test =
            survivor.record.passed.values().map(|pass| pass.cpu).max().unwrap_or_default();
        let (path, progress) = (survivor.program.path.clone(), run.jury.host.progress);
        progress.stage(&format!("inputs, for one that slows {} down", path.display()), None);
        let (mut best, mut tried, mut sampler) =
            (Vec::<Candidate>::new(), 0, Sampler::new("slow", run.options.seed));
        // The wells that give large inputs come last.
        let mut unvisited = Vec::from_iter(sources);
        let has_witness =
            survivor.record.hunt.as_ref().is_some_and(|hunted| hunted.witness.is_some());
        let is_known = has_witness && self.resume(survivor)?;
        for draw in (0..self.pool.size() as u64).take_while(|_| !is_known) {
            if run.should_stop()
                || started.elapsed() > run.options.time / SHARE
                || survivor.proof.is_some()
            {
                break;
            }
            let seed = iteration_seed(!run.options.seed, draw);
            let parent = best.get(sampler.index(best.len()).min(sampler.index(best.len())));
            let is_exploring = draw % 2 == 0 && !unvisited.is_empty() || draw % 5 == 0;
            let (probe, recipe) = match parent.filter(|_| !is_exploring) {
                Some(parent) => self.child(parent, seed, &mut sampler)?,
                None => {
                    let source = unvisited.pop().unwrap_or(&sources[sampler.index(sources.len())]);
                    (
                        self.pool.make(source, seed)?,
                        if let InputSource::Recipe(recipe) = source {
                            Some(recipe.clone())
                        } else {
                            None
                        },
                    )
                }
            };
            let Some(witness) = probe.map(|probe| probe.witness()) else { continue };
            let outcome =
                self.outcome(&survivor.program, &witness.input, &witness.answer, PLAINLY_SLOW)?;
            progress.step();
            tried += 1;
            if outcome.verdict == Verdict::TimeLimit {
                survivor.proof = self.prove(&survivor.program, &witness)?;
            }
            if outcome.verdict == Verdict::Accepted || survivor.proof.is_some() {
                best.push(Candidate { cpu: outcome.run.cpu, recipe, witness });
                best.sort_by_key(|candidate| std::cmp::Reverse(candidate.cpu));
                best.truncate(KEPT);
            }
        }
        self.remember(survivor, false);
        let longest = best.into_iter().next().map(|candidate| (candidate.cpu, candidate.witness));
        Ok(SlowSearch { path, longest_test, tried, longest })
    }

    fn child(
        &self,
        parent: &Candidate,
        seed: u64,
        sampler: &mut Sampler,
    ) -> Result<(Option<Probe<'static>>, Option<Arc<Recipe>>)> {
        let is_validated = self.run.jury.has_validator();
        let Some(recipe) = parent.recipe.as_ref().filter(|_| !is_validated || sampler.index(4) > 0)
        else {
            let (input, origin) =
                (&parent.witness.input, parent.witness.origin.trim_start_matches("an edit of "));
            let edited =
                edits::edit(input, &self.pool.parsers(input), Scale::Large, seed, &|input| {
                    self.pool.is_valid(input)
                });
            return Ok((
                edited
                    .map(|input| self.pool.answered(input, format!("an edit of {origin}")))
                    .transpose()?
                    .flatten(),
                None,
            ));
        };
        let varied =
            (is_validated && sampler.index(3) > 0).then(|| self.varied(recipe, sampler)).flatten();
        let recipe = varied.unwrap_or_else(|| recipe.clone());
        Ok((self.pool.generate(&recipe, seed)?, Some(recipe)))
    }

    /// A spec's recipe takes on one more extreme, and any other has one of its numbers changed.
    fn varied(&self, recipe: &Recipe, sampler: &mut Sampler) -> Option<Arc<Recipe>> {
        let mut arguments = recipe.written_arguments().to_vec();
        if let Some(spec) = self.run.jury.problem.spec().filter(|_| recipe.is_from_spec()) {
            let (_, extreme) = sampler.pick(&Vec::from_iter(&spec.edge_cases()))?.clone();
            let name = |word: &str| word.split('=').next().map(String::from);
            arguments.retain(|own| {
                !own.starts_with("group=") && extreme.split(' ').all(|new| name(new) != name(own))
            });
            return spec_recipe(self.run.jury, &format!("{} {extreme}", arguments.join(" "))).ok();
        }
        let at = sampler.index(arguments.len());
        let word = arguments.get_mut(at)?;
        let (name, value) = word.split_at(word.rfind('=').map_or(0, |sign| sign + 1));
        let old = integer(value.rsplit("..").next()?)?;
        let new = sampler.pick(&[
            old,
            old.saturating_mul(10),
            old.saturating_mul(10),
            old.saturating_mul(2),
            old / 10,
            1,
        ])?;
        *word = format!("{name}{new}");
        recipe.with_arguments(arguments).ok().map(Arc::new)
    }
}
