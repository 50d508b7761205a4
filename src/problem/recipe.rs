//! A recipe: a built-in family, a spec, `auto` or a generator program, with its arguments.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::helpers::Validator;
use crate::generators::{self, Family, Values};
use crate::host::split_words;
use crate::input::spec::{Spec, SpecOptions};
use crate::util::{Error, Result, shell, text};

/// The recipe that generates from the package's spec.
pub const SPEC: &str = "spec";

/// The recipe that draws from the best that the package has.
pub const AUTO: &str = "auto";

pub struct Recipe {
    pub generator: Generator,
    /// As written, with the generator first.
    words: Vec<String>,
}

#[derive(Clone)]
pub enum Generator {
    Family(&'static Family, Values),
    Spec(Arc<Spec>, SpecOptions),
    Program(PathBuf),
    Auto,
}

impl Recipe {
    /// `spec` is what the word `spec` stands for, and `find` resolves the path of a file.
    pub fn parse(
        text: &str,
        spec: Option<&Arc<Spec>>,
        find: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<Self> {
        // A file's name needs no quotes of its own when it stands alone.
        let is_one_file = text.contains([' ', '\'', '"', '\\', '#'])
            && !is_built_in_with_options(text)
            && find(Path::new(text)).is_ok();
        let words = if is_one_file { Ok(vec![text.to_owned()]) } else { split_words(text) };
        Self::from_words(words.map_err(Error::usage)?, spec, find)
    }

    pub fn from_words(
        words: Vec<String>,
        spec: Option<&Arc<Spec>>,
        find: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<Self> {
        let (name, arguments) =
            words.split_first().ok_or_else(|| Error::usage("the recipe is empty"))?;
        let generator = match generators::families().find(|family| family.name == name) {
            Some(family) => Generator::Family(
                family,
                Values::parse(family.params, arguments).map_err(|e| e.context(name))?,
            ),
            None if name == SPEC => {
                let missing = || {
                    Error::usage("there is no spec to generate from").hint(
                        "name a .spec file with --validator, or with `validator` in problem.toml",
                    )
                };
                from_spec(spec.ok_or_else(missing)?, arguments)?
            }
            // A package may have had a generator of this name first.
            None if name == AUTO && find(Path::new(name)).is_err() => {
                let is_general =
                    |word: &&String| word.starts_with("size=") || word.starts_with("style=");
                let general = Vec::from_iter(arguments.iter().filter(is_general).cloned());
                SpecOptions::parse(spec.map_or(&Spec::default(), |own| own), &general)
                    .map(|_| Generator::Auto)?
            }
            None => match Validator::load(
                find(Path::new(name)).map_err(|error| not_found(&words, error))?,
            )? {
                Validator::Spec(spec) => from_spec(&spec, arguments)?,
                Validator::Program(path) => Generator::Program(path),
                Validator::Checktestdata(_) => {
                    return Err(Error::usage("a checktestdata file cannot generate inputs"));
                }
            },
        };
        Ok(Self { generator, words })
    }

    /// `arguments` are as for a spec.
    pub fn auto(arguments: &str) -> Self {
        let words = [AUTO].into_iter().chain(arguments.split_whitespace()).map(String::from);
        Self { generator: Generator::Auto, words: words.collect() }
    }

    pub fn of_program(path: PathBuf, name: &str, arguments: &[String]) -> Self {
        Self {
            generator: Generator::Program(path),
            words: [&[name.to_owned()], arguments].concat(),
        }
    }

    /// A program's arguments. Without `{seed}`, the seed comes last.
    pub fn arguments(&self, seed: u64) -> Vec<String> {
        let (given, seed) = (&self.words[1..], seed.to_string());
        let last = (!given.iter().any(|word| word.contains("{seed}"))).then(|| seed.clone());
        given.iter().map(|word| word.replace("{seed}", &seed)).chain(last).collect()
    }

    pub fn written_arguments(&self) -> &[String] {
        &self.words[1..]
    }

    pub fn with_arguments(&self, arguments: Vec<String>) -> Result<Self> {
        let generator = match &self.generator {
            Generator::Family(family, _) => {
                Generator::Family(family, Values::parse(family.params, &arguments)?)
            }
            Generator::Spec(spec, _) => from_spec(spec, &arguments)?,
            Generator::Program(_) | Generator::Auto => self.generator.clone(),
        };
        Ok(Self { generator, words: [&self.words[..1], &arguments].concat() })
    }

    pub fn program(&self) -> Option<&PathBuf> {
        if let Generator::Program(path) = &self.generator { Some(path) } else { None }
    }

    pub fn is_from_spec(&self) -> bool {
        matches!(self.generator, Generator::Spec(..))
    }

    pub fn is_auto(&self) -> bool {
        matches!(self.generator, Generator::Auto)
    }

    /// Whether its seed says how large the input is.
    pub fn takes_size_from_seed(&self) -> bool {
        matches!(&self.generator, Generator::Spec(_, options) if options.is_bare())
            || self.is_auto() && self.words.len() == 1
    }

    /// A program with each larger number among its arguments lowered to `most`.
    pub fn with_arguments_up_to(&self, most: i64) -> Self {
        let lower = |word: &String| {
            let (name, value) = word.split_at(word.rfind('=').map_or(0, |sign| sign + 1));
            let is_larger = generators::integer(value).is_some_and(|value| value > most);
            if is_larger { format!("{name}{most}") } else { word.clone() }
        };
        Self { generator: self.generator.clone(), words: self.words.iter().map(lower).collect() }
    }

    /// Names one draw, as in "`rink.open` with seed 7".
    pub fn with_seed(&self, seed: u64) -> String {
        format!("`{self}` with seed {seed}")
    }

    /// The recipe as `--gen` takes it in the current folder.
    pub fn for_command_line(&self) -> String {
        let path = match &self.generator {
            Generator::Spec(spec, _) if self.words[0] != SPEC => &spec.path,
            Generator::Program(path) => path,
            Generator::Family(..) | Generator::Spec(..) | Generator::Auto => {
                return self.to_string();
            }
        };
        shell::join(std::iter::once(&path.to_string_lossy().into_owned()).chain(&self.words[1..]))
    }
}

/// Most recipes are, and looking for a file that is not there is slow, since the error suggests another.
fn is_built_in_with_options(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(name, options)| {
        (name == SPEC || generators::families().any(|family| family.name == name))
            && options.split(' ').all(|word| word.contains('='))
    })
}

fn from_spec(spec: &Arc<Spec>, arguments: &[String]) -> Result<Generator> {
    let (groups, others): (Vec<String>, _) =
        arguments.iter().cloned().partition(|word| word.starts_with("group="));
    let spec = spec.in_group(groups.last().and_then(|word| word.strip_prefix("group=")))?;
    Ok(Generator::Spec(spec.clone(), SpecOptions::parse(spec, &others)?))
}

fn not_found(words: &[String], error: Error) -> Error {
    let name = &words[0];
    if words.get(1).is_some_and(|source| source.contains('.') && !source.contains('='))
        && which::which(name).is_ok()
    {
        return Error::usage(format!("a recipe starts with a source file, not with `{name}`"))
            .help(format!("leave out `{name}`"));
    }
    if name.contains('/') || error.help.is_some() || Path::new(name).exists() {
        return error;
    }
    let similar =
        text::suggest(name, generators::families().map(|family| family.name).chain([SPEC, AUTO]));
    Error::usage(format!("`{name}` is neither a built-in family nor a file"))
        .hint("`rinkside gen --list` shows the families")
        .help(similar.filter(|help| help.starts_with("did you mean")))
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell::join(&self.words))
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
