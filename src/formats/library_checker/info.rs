//! `info.toml`, and the `params.h` that is made from it.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::util::{Result, TomlFile};

/// Keys that we do not know, which get a warning.
pub type Others = BTreeMap<String, Value>;

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    pub timelimit: f64,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    #[serde(default)]
    pub tests: Vec<Tests>,
    #[serde(default)]
    pub solutions: Vec<Listed>,
    #[serde(flatten)]
    pub others: Others,
}

#[derive(Deserialize)]
pub struct Tests {
    pub name: String,
    pub number: usize,
    #[serde(flatten)]
    pub others: Others,
}

#[derive(Deserialize)]
pub struct Listed {
    pub name: String,
    #[serde(default)]
    pub expect: String,
    #[serde(default)]
    pub allow_wa: bool,
    #[serde(default)]
    pub allow_re: bool,
    #[serde(default)]
    pub allow_tle: bool,
    /// How older problems say that it has to fail in some way.
    #[serde(default)]
    pub wrong: bool,
    /// It is only a function, which the package's grader calls.
    #[serde(default)]
    pub function: bool,
    #[serde(flatten)]
    pub others: Others,
}

pub fn params_header(file: &TomlFile) -> Result<String> {
    #[derive(Deserialize)]
    struct Params {
        #[serde(default)]
        params: BTreeMap<String, Spanned<Value>>,
    }
    let define = |(name, value): (String, Spanned<Value>)| match value.get_ref() {
        Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(file.error(value.span(), "a parameter is a number or a string")),
    };
    file.parse::<Params>()?.params.into_iter().map(define).collect()
}
