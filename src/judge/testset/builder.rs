//! Making one test: get its input, validate it and answer it.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::generators::test_seed;
use crate::input::spec::SpecOptions;
use crate::judge::checker::CheckerResult;
use crate::judge::helpers::Helpers;
use crate::judge::programs::Caching;
use crate::judge::validators::Invalid;
use crate::problem::{
    Cleaning, Command, Data, Draw, Generator, Hashes, Input, PlannedTest, Storage, Stored, Test,
    TestCase,
};
use crate::util::{Digest, Error, ErrorKind, Result, text};

/// A generator that prints one input for this many seeds in a row ignores its seed.
const SAME_IN_A_ROW: u64 = 50;

/// When a validator has refused every draw for this long, the usual number of tries is not waited for.
const ALL_REFUSED_FOR: Duration = Duration::from_secs(4);

pub struct TestBuilder<'a> {
    pub helpers: &'a Helpers<'a>,
    pub storage: &'a Storage,
    /// The edge cases that a validator program refused, each with its reason.
    pub refused: Mutex<BTreeMap<String, Invalid>>,
}

impl TestBuilder<'_> {
    pub fn given(&self, plan: &PlannedTest, data: &Data) -> Result<Test> {
        let problem = self.helpers.problem;
        let needs_no_look =
            problem.validators.is_empty() && problem.reference.is_none() && problem.lock.is_none();
        if let Some(answer) = plan.answer.clone().filter(|_| needs_no_look) {
            let (input, answer) = (Stored::InPackage(data.clone()), Stored::InPackage(answer));
            return Ok(Test { plan: plan.clone(), seed: None, input, answer, hashes: None });
        }
        self.validate(plan, &data.read_for_validator()?, Caching::Confirmed)?;
        self.answered(plan, None, data.read()?)
    }

    pub fn commanded(&self, plan: &PlannedTest, command: &Command) -> Result<Test> {
        let (input, answer) = self.helpers.generators.run_command(command)?;
        self.validate(plan, &input, Caching::Confirmed)?;
        let answer = plan.answer.clone().or(answer.map(|answer| Data::Text(answer.into())));
        let test = self.answered(&PlannedTest { answer, ..plan.clone() }, None, input)?;
        Ok(Test { plan: plan.clone(), ..test })
    }

    pub fn seeded(&self, plan: &PlannedTest, draw: &Draw, seed: u64) -> Result<Test> {
        let make = || {
            let input = self.helpers.generators.generate(&draw.recipe, seed, Caching::Confirmed)?;
            self.validate(plan, &input, Caching::Confirmed)?;
            self.answered(plan, Some(seed), input)
        };
        make().map_err(|error| error.context(draw.recipe.with_seed(seed)))
    }

    /// Why an edge case cannot be generated, though its spec does allow some input.
    pub fn out_of_reach(&self, plan: &PlannedTest, draw: &Draw) -> Option<Error> {
        let Generator::Spec(spec, _) = &draw.recipe.generator else { return None };
        let seed = test_seed(self.helpers.problem.seed, &plan.name, 0);
        let Helpers { generators, problem, .. } = self.helpers;
        let first = || generators.generate(&draw.recipe, seed, Caching::Once).err();
        let error =
            draw.is_edge_case.then(first).flatten().filter(|own| own.kind == ErrorKind::Usage)?;
        spec.generate(&SpecOptions::default().in_version(problem.spec_version), 0)
            .is_ok()
            .then_some(error)
    }

    /// Draws until the input is not `taken` and its answer is one to keep. `None` is an edge case
    /// that other tests already cover.
    pub fn drawn(
        &self,
        plan: &PlannedTest,
        draw: &Draw,
        taken: &HashSet<Digest>,
    ) -> Result<Option<Test>> {
        let (mut tried, mut has_repeat, mut first_unkept) = (HashSet::new(), false, None);
        let (started, mut refusal, mut has_valid) = (Instant::now(), None, false);
        for attempt in 0..draw.tries {
            let seed = test_seed(self.helpers.problem.seed, &plan.name, attempt);
            // The first draw is made twice, so that a generator that is not deterministic is named for that.
            let caching = if attempt == 0 { Caching::Confirmed } else { Caching::None };
            let mut is_wanted = || -> Result<bool> {
                let input = self.helpers.generators.generate(&draw.recipe, seed, caching)?;
                let hash = Digest::of(&input);
                has_repeat |= taken.contains(&hash);
                if !tried.insert(hash) || taken.contains(&hash) {
                    return Ok(false);
                }
                // A spec cannot know what a validator program beside it will refuse.
                if draw.recipe.is_from_spec()
                    && let Err(invalid) = self.helpers.validators.validate(&input, caching)?
                {
                    refusal.get_or_insert(invalid);
                    return Ok(false);
                }
                has_valid = true;
                let Some(keep) = &draw.keep else { return Ok(true) };
                self.validate(plan, &input, caching)?;
                let answer = self.helpers.reference.answer(&input, caching)?;
                first_unkept.get_or_insert_with(|| (seed, text::snippet(answer.trim_ascii(), 40)));
                Ok(keep.holds(&answer))
            };
            if is_wanted().map_err(|error| error.context(draw.recipe.with_seed(seed)))? {
                return self.seeded(plan, draw, seed).map(Some);
            }
            let is_hopeless = !has_valid
                && refusal.is_some()
                && draw.tries == Draw::USUAL_TRIES
                && started.elapsed() > ALL_REFUSED_FOR;
            if is_hopeless || tried.len() == 1 && attempt >= SAME_IN_A_ROW {
                break;
            }
        }
        match refusal.filter(|_| !has_valid && !has_repeat) {
            Some(invalid) if draw.is_edge_case => {
                drop(self.refused.lock().insert(plan.name.clone(), invalid))
            }
            Some(invalid) => return Err(invalid.of_all_from_spec()),
            None => {}
        }
        if draw.is_edge_case {
            return first_unkept.map(|(seed, _)| self.seeded(plan, draw, seed)).transpose();
        }
        let (recipe, different) = (&draw.recipe, text::plural(tried.len(), "different input"));
        Err(match draw.keep.as_ref().zip(first_unkept).filter(|_| !has_repeat) {
            Some((keep, (_, answer))) => Error::package(format!(
                "`{recipe}` gave {different}, and none has `{}`; the first answer is `{answer}`",
                keep.text
            ))
            .hint("change the recipe or `keep`, or raise `tries`"),
            None => Error::package(format!(
                "`{recipe}` gave {different}, and every one that could be kept is already a test"
            ))
            .hint("lower `count`, widen the recipe, or make the generator use its seed"),
        })
    }

    fn validate(&self, plan: &PlannedTest, input: &[u8], caching: Caching) -> Result<()> {
        self.helpers
            .validators
            .validate_as(input, plan, caching)?
            .map_err(|invalid| invalid.error("the input"))
    }

    fn answered(&self, plan: &PlannedTest, seed: Option<u64>, input: Vec<u8>) -> Result<Test> {
        let answer = match &plan.answer {
            Some(stated) => stated
                .read()
                .and_then(|stated| self.hold_reference_to(&input, &stated).map(|()| stated))?,
            None if self.helpers.problem.reference.is_none()
                && plan.settings.reference.is_none()
                && self.helpers.problem.rules.kind.has_answers()
                && !self.helpers.problem.rules.kind.takes_outputs() =>
            {
                return Err(Error::package("it has no answer, and there is no reference solution to give one")
                    .hint("put NAME.ans beside NAME.in, or name a reference with --ref SOURCE or with `reference` in problem.toml"));
            }
            None => {
                // Other tools do not ask for a reference that always prints the same.
                let Helpers { problem, reference, .. } = self.helpers;
                let caching = if problem.policy.answers_are_final {
                    Caching::Once
                } else {
                    Caching::Confirmed
                };
                reference.answer_within(&input, &plan.settings, Duration::MAX, caching)?
            }
        };
        let hashes = Some(Hashes::of(&input, &answer));
        let input = match &plan.input {
            Input::Given(data @ Data::File(_, Cleaning::Never)) => Stored::InPackage(data.clone()),
            _ => self.storage.hold(input)?,
        };
        Ok(Test { plan: plan.clone(), seed, input, answer: self.storage.hold(answer)?, hashes })
    }

    fn hold_reference_to(&self, input: &[u8], stated: &[u8]) -> Result<()> {
        let problem = self.helpers.problem;
        let Some(reference) = problem
            .reference
            .as_ref()
            .filter(|_| problem.rules.kind.has_answers() && !problem.policy.answers_are_final)
        else {
            return Ok(());
        };
        let output = self.helpers.reference.answer(input, Caching::Confirmed)?;
        match self
            .helpers
            .evaluator
            .checkers
            .check(&TestCase::new(input, stated, &problem.settings.run), &output)?
        {
            CheckerResult::Right(_) => Ok(()),
            CheckerResult::Unknown(why) => Err(Error::package(why)),
            CheckerResult::Wrong(mismatch) => {
                let (reference, how) = (reference.display(), mismatch.message);
                Err(Error::new(
                    ErrorKind::FalseClaim,
                    format!("the reference {reference} disagrees with the stated answer: {how}"),
                ))
            }
        }
    }
}
