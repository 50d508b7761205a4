//! A spec, inferred from a package's tests and validators.

use std::path::Path;

use super::options::PackageOptions;
use crate::host::{Host, HostSettings};
use crate::input::infer::{Guess, SPEC_NAME};
use crate::input::spec::Spec;
use crate::judge::Helpers;
use crate::problem::{Input, PlannedTest};
use crate::util::{Error, Result, text};

pub struct InferredSpec {
    pub text: String,
    pub guesses: Vec<Guess>,
}

pub fn infer(settings: &HostSettings<'_>, options: &PackageOptions) -> Result<InferredSpec> {
    let (problem, progress) = (options.problem()?, settings.progress);
    progress.warn_all(&problem.warnings);
    let host = Host::start(settings)?;
    let helpers = Helpers::new(&problem, &host)?;
    progress.stage("inferring", None);
    let (auto, inferred) = (&helpers.generators.auto, helpers.generators.auto.inferred()?);
    let Some(text) = inferred.spec else {
        let why =
            if inferred.valid.is_empty() { auto.reason(inferred.refused)? } else { String::new() };
        return Err(Error::package(format!("found no format that a spec can state{why}")).hint(
            "in a spec, each count comes before what it counts; the recipe `auto` may still work",
        ));
    };
    let spec = Spec::parse(Path::new(SPEC_NAME), &text)?;
    let mut notes = Vec::new();
    match inferred.accepted {
        None => notes.push(
            "there is no validator, so every constraint is guessed from the tests".to_owned(),
        ),
        Some((_, 0)) => notes.push("no input could be drawn from this spec".to_owned()),
        Some((accepted, all)) if accepted < all => notes.push(format!(
            "this spec lacks one of the validator's rules: {} of {all} draws were refused{}",
            all - accepted,
            auto.reason(inferred.refused)?
        )),
        Some(_) => {}
    }
    let is_refused = |test: &&PlannedTest| match &test.input {
        Input::Given(data) => {
            data.read().is_ok_and(|input| spec.validate(&text::clean(input)).is_err())
        }
        _ => false,
    };
    let refused = Vec::from_iter(problem.tests.iter().filter(is_refused).map(|test| &test.name));
    if !refused.is_empty() {
        notes.push(format!("this spec refuses these tests: {}", text::some_of(refused.iter())));
    }
    progress.warn_all(&notes);
    let lines = notes
        .iter()
        .flat_map(|note| note.lines())
        .map(|line| format!("# {}\n", text::printable(line)));
    let mut guesses =
        Vec::from_iter(notes.iter().map(|note| Guess { field: String::new(), what: note.clone() }));
    guesses.extend(inferred.guesses);
    Ok(InferredSpec { text: String::from_iter(lines) + &text, guesses })
}
