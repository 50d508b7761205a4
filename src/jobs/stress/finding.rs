//! The three ways to come by a failure: from many seeds, from one, and from a given input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::generators::iteration_seed;
use crate::input::spec::SIZE_LEVELS;
use crate::input::spec::Version;
use crate::judge::{Caching, Generators, Helpers, not_deterministic};
use crate::problem::{Helper, Recipe};
use crate::search::{Candidate, Case, LOWEST_CEILING, RandomInputs, Search, Tester, recipe_for};
use crate::util::{Digest, Error, ErrorKind, Result, files, text};

/// A reference that fails on this many inputs from the start is broken.
const UNANSWERED_IN_A_ROW: usize = 100;
/// With each input drawn this often, their number would overstate what was tried.
const REPEATS_TO_WARN: usize = 4;

pub enum Inputs {
    /// Until either bound is reached.
    Random { seed: u64, count: Option<usize>, time: Option<Duration> },
    /// With the start of the hash that the input has to have.
    Seed { seed: u64, hash: Option<String> },
    /// The path is `None` for standard input.
    Given { input: Vec<u8>, path: Option<PathBuf> },
}

impl Inputs {
    pub fn read(file: Option<&Path>) -> Result<Self> {
        let input = text::clean(files::read_input(file)?.1);
        Ok(Self::Given { input, path: file.filter(|path| path.is_file()).map(Path::to_owned) })
    }
}

/// A failure, and the recipe and the seed of its input if it has them.
pub type FoundCase = (Case, Option<(Arc<Recipe>, u64)>);

/// Returns the number of inputs tried, and the first failure.
pub fn in_random(
    tester: Tester<'_>,
    recipes: &[Arc<Recipe>],
    seed: u64,
    count: Option<usize>,
    time: Option<Duration>,
) -> Result<(usize, Option<FoundCase>)> {
    let helpers @ Helpers { host, .. } = tester.oracle.helpers;
    try_out_generators(helpers, recipes)?;
    if recipes.iter().any(|recipe| recipe.is_auto()) {
        host.progress.stage("inferring", None);
        helpers.generators.auto.generate(&[], 0)?;
    }
    let within = time.map(|time| format!(", for up to {} s", time.as_secs_f64()));
    host.progress.stage(&format!("inputs{}", within.unwrap_or_default()), count);
    let deadline = time.and_then(|time| Instant::now().checked_add(time));
    let (levels, (refused, first_refusal, has_valid)) = (SIZE_LEVELS.len(), Default::default());
    let mut inputs = RandomInputs {
        helpers,
        recipes,
        seed,
        deadline,
        levels,
        refused,
        first_refusal,
        has_valid,
    };
    let (search, mut numbers) = (Search::new(tester), 0..count.unwrap_or(usize::MAX / 2));
    let mut unanswered = Vec::new();
    let tried = loop {
        let (tried, found) = search.run(&inputs, numbers.clone(), host.jobs, |number, case| {
            let (recipe, seed, _) = inputs.origin(number)?;
            repeatable(helpers, case, recipe, seed).map(Some)
        });
        let error = match found {
            Ok(None) => break tried,
            Ok(found) => return Ok((tried, found)),
            Err(error) => error,
        };
        let (recipe, seed, level) = inputs.origin(tried - 1)?;
        let error = error.in_package().context(recipe.with_seed(seed));
        // A guessed input may be one that the reference has no need to cope with.
        if recipe.is_auto() && error.kind == ErrorKind::Package {
            if unanswered.len() >= UNANSWERED_IN_A_ROW && unanswered.len() + 1 == tried {
                return Err(error);
            }
            unanswered.push(error);
            numbers.start = tried;
            continue;
        }
        let (ErrorKind::TooSlow, Some(level @ LOWEST_CEILING..)) = (error.kind, level) else {
            return Err(error);
        };
        let reason = error.message.lines().next().unwrap_or_default();
        host.progress.warn(&format!("{reason}; going on with smaller inputs only"));
        (numbers.start, inputs.levels) = (tried, level);
    };
    if let Some(first) = unanswered.first() {
        if unanswered.len() == tried {
            return Err(first.clone());
        }
        let count = text::plural(unanswered.len(), "input");
        host.progress.warn(&format!(
            "left out {count} that the reference failed on; the first is {}",
            first.message
        ));
    }
    if let Some(count) = search.few_inputs().filter(|count| count * REPEATS_TO_WARN <= tried) {
        let different = text::plural(count, "different input");
        host.progress.warn(&format!("{tried} draws gave only {different}"));
    }
    let tried = tried - unanswered.len();
    match (inputs.refused.into_inner(), inputs.first_refusal.into_inner()) {
        (_, None) => Ok((tried, None)),
        (refused, Some((_, error))) if refused >= tried => Err(error),
        (refused, _) => {
            host.progress.warn(&format!(
                "the validator program refused {refused} of the inputs that the spec generated"
            ));
            Ok((tried - refused, None))
        }
    }
}

/// The search has done its main work, so it is no error if `auto` gets nowhere.
pub fn beside_generators(
    tester: Tester<'_>,
    seed: u64,
    count: Option<usize>,
    time: Option<Duration>,
) -> Result<(usize, Option<FoundCase>)> {
    match in_random(tester, &[Arc::new(Recipe::auto(""))], seed, count, time) {
        Err(error) if error.kind != ErrorKind::Host => {
            let progress = tester.oracle.helpers.host.progress;
            progress.warn(&format!("only the generators were used: {}", error.message));
            Ok((0, None))
        }
        found => found,
    }
}

pub fn at_seed(tester: Tester<'_>, seed: u64, hash: Option<&str>) -> Result<Option<FoundCase>> {
    let (helpers, recipe) =
        (tester.oracle.helpers, recipe_for(&tester.oracle.helpers.problem.stress, seed)?);
    let find = || {
        let mut input = helpers.generators.generate(recipe, seed, Caching::None)?;
        // The command may come from a release that drew in the first way.
        if recipe.is_from_spec() && hold_to_hash(&input, hash).is_err() {
            let first = Generators { spec_version: Version::First, ..helpers.generators.clone() };
            input = first.generate(recipe, seed, Caching::None).unwrap_or(input);
        }
        hold_to_hash(&input, hash)?;
        let candidate =
            Arc::new(tester.oracle.accept(input, "the input", recipe.with_seed(seed))?);
        tester.failure(&candidate)?.map(|case| repeatable(helpers, case, recipe, seed)).transpose()
    };
    find().map_err(|error| error.in_package().context(recipe.with_seed(seed)))
}

/// Tries up to `runs` times, and says whether the program passed before it failed.
pub fn in_given(
    tester: Tester<'_>,
    input: &[u8],
    path: Option<&Path>,
    runs: usize,
) -> Result<(bool, Option<FoundCase>)> {
    let name = path.map_or_else(|| "the input".to_owned(), |path| path.display().to_string());
    let candidate = Arc::new(tester.oracle.accept(input.to_vec(), &name, name.clone())?);
    for passes in 0..runs {
        if let Some(case) = tester.failure(&candidate)? {
            return Ok((passes > 0, Some((case, None))));
        }
    }
    Ok((false, None))
}

/// A failure is only worth reporting if the generator and the reference print the same again.
fn repeatable(
    helpers: &Helpers<'_>,
    case: Case,
    recipe: &Arc<Recipe>,
    seed: u64,
) -> Result<FoundCase> {
    let (Candidate { input, answer, .. }, problem) = (&*case.candidate, helpers.problem);
    helpers.generators.check_repeats(recipe, seed, input)?;
    match problem.reference.as_ref().filter(|_| !problem.policy.answers_are_final) {
        Some(path) if helpers.reference.answer(input, Caching::None)? != *answer => {
            Err(not_deterministic(Helper::Reference, path))
        }
        _ => Ok((case, Some((recipe.clone(), seed)))),
    }
}

/// Names a generator program that is not deterministic, or that ignores its seed.
fn try_out_generators(
    Helpers { generators, host, .. }: &Helpers<'_>,
    recipes: &[Arc<Recipe>],
) -> Result<()> {
    for recipe in recipes.iter().filter(|recipe| recipe.program().is_some()) {
        let (mut seen, mut seeds) =
            (HashSet::new(), (0..8).map(|number| iteration_seed(0, number)));
        while let Some(seed) = seeds.next().filter(|_| seen.len() < 2) {
            let input = generators.generate(recipe, seed, Caching::Confirmed);
            seen.insert(input.map_err(|error| error.context(recipe.with_seed(seed)))?);
        }
        if seen.len() == 1 {
            host.progress
                .warn(&format!("`{recipe}` gave one input for eight seeds; does it use its seed?"));
        }
    }
    Ok(())
}

fn hold_to_hash(input: &[u8], hash: Option<&str>) -> Result<()> {
    let Some(hash) = hash else { return Ok(()) };
    let actual = Digest::of(input);
    if actual.to_string().starts_with(&hash.to_lowercase()) {
        return Ok(());
    }
    Err(Error::package(format!(
        "the input differs from the one that failed: its hash is {}, not {hash}",
        actual.short()
    ))
    .hint("the generator or its toolchain has changed; leave out --hash to judge the new input"))
}
