//! Making an input from a recipe and a seed.

use std::thread;
use std::time::{Duration, SystemTime};

use super::{Caching, Jury, not_deterministic, take_file};
use crate::host::{Call, File, Program};
use crate::problem::{Command, Generator, Recipe};
use crate::util::{Error, ErrorKind, Key, Result, shell};

/// No file has this name.
const STDOUT: &str = "";

impl Jury<'_> {
    pub fn generate(&self, recipe: &Recipe, seed: u64, caching: Caching) -> Result<Vec<u8>> {
        let path = match &recipe.generator {
            Generator::Family(family, values) => return family.generate(values, seed),
            Generator::Spec(spec, options) => return spec.generate(options, seed),
            Generator::Program(path) => path,
        };
        let (generator, arguments) = (self.program("generator", path)?, recipe.arguments(seed));
        let call =
            Call { arguments: &arguments, ..Call::new(b"", self.problem.limits.for_helper()) };
        let input = self.output("generator", &generator, call, caching)?;
        if caching == Caching::Lasting && generator.may_read_clock {
            self.rule_out_clock(&generator, call, &input)?;
        }
        Ok(input)
    }

    /// The input that a fixed command makes, and the answer if it makes that too.
    pub fn obey(&self, command: &Command) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let generator = self.program("generator", &command.program)?;
        let attempt = |arguments: &Vec<String>| {
            let limits = self.problem.limits.for_helper();
            let call = Call { arguments, collect_files: true, ..Call::new(b"", limits) };
            self.remembered("generator", &generator, &call, Caching::Once, || {
                let mut run = self.success("generator", &generator, generator.run(call)?)?;
                run.files.push(File { name: STDOUT.to_owned(), bytes: run.stdout });
                Ok(postcard::to_stdvec(&run.files).unwrap_or_default())
            })
            .map_err(|error| error.context(format_args!("with `{}`", shell::join(arguments))))
        };
        let mut made = Ok(Vec::new());
        for arguments in &command.arguments {
            made = attempt(arguments);
            if !made.as_ref().is_err_and(|error| error.kind == ErrorKind::Package) {
                break;
            }
        }
        let mut files: Vec<File> = postcard::from_bytes(&made?).unwrap_or_default();
        let mut take = |name: &str| take_file(&mut files, name);
        let answer = command.answer_file.as_deref().and_then(&mut take);
        let written = command.input_file.as_deref().map(&mut take);
        match (written, take(STDOUT).unwrap_or_default()) {
            (Some(None), printed) if printed.is_empty() => Err(Error::package(format!(
                "the generator {} printed nothing, and did not write `{}`",
                command.program.display(),
                command.input_file.as_deref().unwrap_or_default()
            ))),
            (written, printed) => Ok((written.flatten().unwrap_or(printed), answer)),
        }
    }

    /// Checks that the generator and the reference print again what they printed once.
    pub fn confirm(&self, recipe: &Recipe, seed: u64, input: &[u8], answer: &[u8]) -> Result<()> {
        if let Generator::Program(path) = &recipe.generator
            && self.generate(recipe, seed, Caching::Quick)? != input
        {
            return Err(not_deterministic("generator", path));
        }
        match &self.problem.reference {
            // With a checker of its own, another tool lets a reference print any right answer.
            Some(path)
                if !self.problem.is_foreign && self.answer(input, Caching::Quick)? != answer =>
            {
                Err(not_deterministic("reference", path))
            }
            _ => Ok(()),
        }
    }

    /// Two runs in a row do not expose `srand(time(0))`, so one more is made in the next second,
    /// once for each version of a generator.
    fn rule_out_clock(&self, generator: &Program, call: Call<'_>, input: &[u8]) -> Result<()> {
        let key = Key::new("ignores the clock").part(generator.identity.0).finish();
        let check = || {
            let into_second = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_millis();
            // `time()` can lag by a clock tick.
            thread::sleep(Duration::from_millis((1020 - into_second).into()));
            let same = self.output("generator", generator, call, Caching::Quick)? == input;
            if same { Ok(Vec::new()) } else { Err(not_deterministic("generator", &generator.path)) }
        };
        self.host.cache.get_or_make(key, check).map(drop)
    }
}
