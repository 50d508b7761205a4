//! An input as a plan for a spec and a seed, which can be varied, enlarged and made smaller.

use std::sync::Arc;

use crate::generators::Sampler;
use crate::input::spec::{Plan, Scale, Spec, WHOLE_SHARE};
use crate::judge::Helpers;
use crate::util::{ErrorKind, Result, text};

/// Of the full size. It is long enough for quadratic work to stand out from a program's start.
const SHORTENED: i128 = WHOLE_SHARE / 32;
const MOST_PHRASES: usize = 4;

#[derive(Clone)]
pub struct PlannedInput {
    pub spec: Arc<Spec>,
    pub plan: Plan,
    pub seed: u64,
}

/// The package's spec for the group that new tests go into, or else what is inferred: the likeliest spec,
/// and perhaps a narrower one whose draws are more often valid.
pub fn specs_to_plan_for(helpers: &Helpers<'_>, scale: Scale) -> Result<Vec<Arc<Spec>>> {
    let Helpers { problem, generators, .. } = helpers;
    if let Some(spec) = problem.spec() {
        return Ok(vec![spec.in_group(problem.new_test_group.as_deref()).unwrap_or(spec).clone()]);
    }
    match generators.auto.specs(scale == Scale::Full) {
        Err(error) if error.kind != ErrorKind::Host => Ok(Vec::new()),
        specs => specs,
    }
}

impl PlannedInput {
    pub fn random(spec: &Arc<Spec>, scale: Scale, seed: u64) -> Self {
        let plan = Plan::random(spec, scale, &mut Sampler::new("plan", seed));
        Self { spec: spec.clone(), plan, seed }
    }

    pub fn varied(&self, seed: u64) -> Self {
        let plan = self.plan.varied(&self.spec, &mut Sampler::new("plan", seed));
        Self { spec: self.spec.clone(), plan, seed }
    }

    /// The same input but for one item.
    pub fn flawed(&self, seed: u64) -> Self {
        Self { plan: self.plan.flawed(&self.spec, &mut Sampler::new("flaw", seed)), ..self.clone() }
    }

    /// `spec` may have wider bounds than its own. `None` if it has other fields.
    pub fn enlarged(&self, spec: &Arc<Spec>, seed: u64) -> Option<Self> {
        let enlarge = || self.plan.enlarged(spec, &mut Sampler::new("plan", seed));
        let plan = (spec.fields.len() == self.spec.fields.len()).then(enlarge)?;
        Some(Self { spec: spec.clone(), plan, seed })
    }

    pub fn with_share(&self, share: i128) -> Self {
        Self { plan: Plan { share, ..self.plan.clone() }, ..self.clone() }
    }

    pub fn shortened(&self) -> Self {
        Self { plan: self.plan.for_trial(SHORTENED), ..self.clone() }
    }

    pub fn input(&self) -> Option<Vec<u8>> {
        self.spec.follow(&self.plan, self.seed)
    }

    /// With shorter lists.
    pub fn trial_input(&self, share: i128) -> Option<Vec<u8>> {
        self.spec.follow(&self.plan.for_trial(share), self.seed)
    }

    /// As in "a draw with a ascending".
    pub fn origin(&self) -> String {
        let phrases = self.plan.phrases(&self.spec).into_iter().take(MOST_PHRASES);
        let phrases = Vec::from_iter(phrases.map(|own| own.text));
        match &phrases[..] {
            [] => "a random draw".to_owned(),
            phrases => format!("a draw with {}", text::printable(phrases.join(", "))),
        }
    }
}
