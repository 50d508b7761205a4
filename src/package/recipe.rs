//! A recipe: a built-in family or a generator program, with its arguments.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::generators::{self, Family, Values};
use crate::{shell, text, toolchain};

pub struct Recipe {
    pub generator: Generator,
    /// As written, with the generator first.
    words: Vec<String>,
}

pub enum Generator {
    Family(&'static Family, Values),
    Program(PathBuf),
}

impl Recipe {
    /// `find` resolves the path of a program.
    pub fn parse(text: &str, find: impl Fn(&Path) -> Result<PathBuf>) -> Result<Self> {
        // A file's name needs no quotes of its own when it stands alone.
        let is_one_file =
            text.contains([' ', '\'', '"', '\\', '#']) && find(Path::new(text)).is_ok();
        let words =
            if is_one_file { Ok(vec![text.to_owned()]) } else { toolchain::split_words(text) };
        Self::from_words(words.map_err(Error::usage)?, find)
    }

    pub fn from_words(words: Vec<String>, find: impl Fn(&Path) -> Result<PathBuf>) -> Result<Self> {
        let (name, arguments) =
            words.split_first().ok_or_else(|| Error::usage("the recipe is empty"))?;
        let generator = match generators::families().find(|family| family.name == name) {
            Some(family) => Generator::Family(
                family,
                Values::parse(family.params, arguments).map_err(|e| e.context(name))?,
            ),
            None => {
                Generator::Program(find(Path::new(name)).map_err(|error| not_found(name, error))?)
            }
        };
        Ok(Self { generator, words })
    }

    /// A program's arguments. Without `{seed}`, the seed comes last.
    pub fn arguments(&self, seed: u64) -> Vec<String> {
        let (given, seed) = (&self.words[1..], seed.to_string());
        let last = (!given.iter().any(|word| word.contains("{seed}"))).then(|| seed.clone());
        given.iter().map(|word| word.replace("{seed}", &seed)).chain(last).collect()
    }

    /// Names one draw, as in "`rink.open` with seed 7".
    pub fn with_seed(&self, seed: u64) -> String {
        format!("`{self}` with seed {seed}")
    }

    /// The recipe as `--gen` takes it in the current folder.
    pub fn for_command_line(&self) -> String {
        match &self.generator {
            Generator::Family(..) => self.to_string(),
            Generator::Program(path) => {
                let path = path.to_string_lossy().into_owned();
                shell::join(std::iter::once(&path).chain(&self.words[1..]))
            }
        }
    }
}

fn not_found(name: &str, error: Error) -> Error {
    if name.contains('/') || error.help.is_some() || Path::new(name).exists() {
        return error;
    }
    let similar = text::suggest(name, generators::families().map(|family| family.name));
    let help = similar.filter(|help| help.starts_with("did you mean"));
    Error::usage(format!("`{name}` is neither a built-in family nor a file"))
        .hint("`rinkside gen --list` shows the families")
        .help(help)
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
