//! The commands that bring a failure back.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::problem::Recipe;
use crate::util::{Digest, shell};

const LONGEST_INLINE_INPUT: usize = 2000;

#[derive(Clone, Default, Serialize)]
pub struct Reproducer {
    /// How the user's shell finds this binary.
    pub binary: OsString,
    /// The package and every option that can change a verdict.
    pub options: Vec<OsString>,
    /// The options that add generated tests.
    pub test_options: Vec<OsString>,
}

impl Reproducer {
    fn command(
        &self,
        name: &str,
        source: &Path,
        more: impl IntoIterator<Item = OsString>,
    ) -> String {
        let start = [
            self.binary.clone(),
            name.into(),
            not_an_option(&crate::util::aliases::shown(source)).into(),
        ];
        shell::join(start.into_iter().chain(self.options.iter().cloned()).chain(more))
    }

    pub fn judge(&self, source: &Path, test: Option<&str>) -> String {
        let selection = test.into_iter().flat_map(|test| option("--test", test));
        self.command("judge", source, self.test_options.iter().cloned().chain(selection))
    }

    pub fn replay_file(&self, source: &Path, input: &Path) -> String {
        self.command("replay", source, option("--input", input))
    }

    /// The command holds the input itself, if that is short. Otherwise it reads standard input.
    pub fn replay_input(&self, source: &Path, input: &[u8]) -> String {
        let replay = self.command("replay", source, ["--input".into(), "-".into()]);
        if input.len() > LONGEST_INLINE_INPUT {
            return format!("{replay} < FILE  # --out FILE writes the input");
        }
        let escape = |&byte: &u8| match byte {
            b'\n' => "\\n".to_owned(),
            b'\\' | b'\'' | ..b' ' | 0x7f.. => format!("\\0{byte:03o}"),
            _ => char::from(byte).to_string(),
        };
        format!("printf %b '{}' | {replay}", input.iter().map(escape).collect::<String>())
    }

    pub fn replay(&self, source: &Path, recipe: &Recipe, seed: u64, input: &[u8]) -> String {
        let values = [
            ("--gen", recipe.for_command_line()),
            ("--seed", seed.to_string()),
            ("--hash", Digest::of(input).short()),
        ];
        let options = values.into_iter().flat_map(|(name, value)| option(name, value));
        self.command("replay", source, options)
    }
}

/// An option and its value, joined if the value could be taken for another option.
pub fn option(name: &str, value: impl Into<OsString>) -> Vec<OsString> {
    let value = value.into();
    if !value.as_encoded_bytes().starts_with(b"-") {
        return vec![name.into(), value];
    }
    vec![[format!("{name}=").into(), value].into_iter().collect()]
}

fn not_an_option(path: &Path) -> PathBuf {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path)
    } else {
        path.to_owned()
    }
}
