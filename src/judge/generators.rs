//! Making an input from a recipe and a seed, or by a fixed command.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde_bytes::ByteBuf;

use super::auto::Auto;
use super::programs::{Caching, Programs, not_deterministic};
use crate::host::{CacheKey, Call, Run, take_file};
use crate::input::spec::{Spec, SpecOptions, Version};
use crate::problem::{Command, Generator, Helper, Recipe, read_parts};
use crate::util::{Digest, Error, ErrorKind, MIB, Result, TEST_BYTES, shell};

/// A generator has printed the same input in two different seconds.
#[derive(Serialize)]
struct IgnoresClock(Digest);

impl CacheKey for IgnoresClock {
    type Value = ();
}

/// A released seed gives the same bytes in every build, so the build is no part of the key.
#[derive(Serialize)]
struct DrawnFromSpec<'a> {
    spec: &'a str,
    recipe: String,
    version: Version,
    seed: u64,
}

impl CacheKey for DrawnFromSpec<'_> {
    type Value = ByteBuf;
}

/// An input that is drawn faster than this is as quick to draw again as to read.
const WORTH_KEEPING: Duration = Duration::from_micros(300);

/// A program is held to this by its output limit.
fn within_limit(input: Vec<u8>) -> Result<Vec<u8>> {
    if input.len() as u64 <= TEST_BYTES {
        return Ok(input);
    }
    let (size, limit) = ((input.len() as u64).div_ceil(MIB), TEST_BYTES / MIB);
    Err(Error::new(
        ErrorKind::TooSlow,
        format!("the input has {size} MiB: the limit for a test is {limit} MiB"),
    )
    .hint("lower the sizes in the recipe or in the spec"))
}

pub const NEWER_DRAWS: &str =
    "put `spec_version = 2` into problem.toml, and then run `rinkside build --update-lock`";

/// An error says so if the newest version would succeed.
pub fn draw_in_version(
    spec: &Spec,
    options: &SpecOptions,
    version: Version,
    seed: u64,
) -> Result<Vec<u8>> {
    spec.generate(&options.in_version(version), seed).map_err(|error| {
        let is_mended = version != Version::default() && spec.generate(options, seed).is_ok();
        error.help(is_mended.then(|| NEWER_DRAWS.to_owned()))
    })
}

#[derive(Clone)]
pub struct Generators<'a> {
    pub programs: Arc<Programs<'a>>,
    pub auto: Arc<Auto<'a>>,
    pub spec_version: Version,
}

impl Generators<'_> {
    pub fn generate(&self, recipe: &Recipe, seed: u64, caching: Caching) -> Result<Vec<u8>> {
        let path = match &recipe.generator {
            Generator::Family(family, values) => {
                return within_limit(family.generate(values, seed)?);
            }
            Generator::Spec(spec, options) => {
                return self.draw(spec, options, recipe, seed, caching);
            }
            Generator::Auto => {
                return within_limit(self.auto.generate(recipe.written_arguments(), seed)?);
            }
            Generator::Program(path) => path,
        };
        let (generator, arguments) =
            (self.programs.helper(Helper::Generator, path)?, recipe.arguments(seed));
        let input = self.programs.output(
            Helper::Generator,
            path,
            self.programs.helper_call(b"", &arguments),
            caching,
        )?;
        if caching == Caching::Confirmed && generator.may_read_clock {
            // Two runs in a row do not expose `srand(time(0))`, so one more is made in the next second.
            self.programs.host.cache.get_or_make(&IgnoresClock(generator.identity), || {
                let into_second =
                    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
                // `time()` can lag by a clock tick.
                thread::sleep(Duration::from_millis((1020 - into_second).into()));
                self.check_repeats(recipe, seed, &input)
            })?;
        }
        Ok(input)
    }

    fn draw(
        &self,
        spec: &Spec,
        options: &SpecOptions,
        recipe: &Recipe,
        seed: u64,
        caching: Caching,
    ) -> Result<Vec<u8>> {
        let version = self.spec_version;
        let key = || DrawnFromSpec { spec: &spec.text, recipe: recipe.to_string(), version, seed };
        let (cache, key) = (&self.programs.host.cache, (caching != Caching::None).then(key));
        if let Some(known) = key.as_ref().and_then(|key| cache.get(key)) {
            return Ok(known.into_vec());
        }
        let started = Instant::now();
        let input = ByteBuf::from(within_limit(draw_in_version(spec, options, version, seed)?)?);
        key.iter()
            .filter(|_| started.elapsed() > WORTH_KEEPING)
            .for_each(|key| cache.put(key, &input));
        Ok(input.into_vec())
    }

    /// Checks that a generator program prints `input` again.
    pub fn check_repeats(&self, recipe: &Recipe, seed: u64, input: &[u8]) -> Result<()> {
        match recipe.program() {
            Some(path) if self.generate(recipe, seed, Caching::None)? != input => {
                Err(not_deterministic(Helper::Generator, path))
            }
            _ => Ok(()),
        }
    }

    /// The input that a fixed command makes, and the answer if it makes that too.
    pub fn run_command(&self, command: &Command) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let (generator, mut made) =
            (self.programs.helper(Helper::Generator, &command.program)?, Ok(Run::default()));
        let files = &read_parts(&command.files)?;
        for arguments in &command.arguments {
            let call =
                Call { files, collect_files: true, ..self.programs.helper_call(b"", arguments) };
            let run = || generator.run(call);
            made =
                self.programs.run_cached(Helper::Generator, &generator, call, Caching::Once, run);
            made =
                made.map_err(|error| error.context(format!("with `{}`", shell::join(arguments))));
            if !made.as_ref().is_err_and(|error| error.kind == ErrorKind::Package) {
                break;
            }
        }
        let Run { stdout, mut files, .. } = made?;
        let answer = command.answer_file.as_ref().and_then(|name| take_file(&mut files, name));
        let Some(name) = &command.input_file else {
            let [before, after] = &command.around;
            return Ok(([before, &stdout[..], after].concat(), answer));
        };
        let input =
            take_file(&mut files, name).or(Some(stdout).filter(|stdout| !stdout.is_empty()));
        let path = command.program.display();
        let silent = || format!("the generator {path} printed nothing, and did not write `{name}`");
        Ok((input.ok_or_else(|| Error::package(silent()))?, answer))
    }
}
