//! `problem.toml` as it is written. `docs/package.md` describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};
use toml::Spanned;

use crate::host::Template;
use crate::util::Verdict;

pub type Text = Spanned<String>;
pub type Verdicts = Spanned<OneOrMore<Verdict>>;

/// Read first, so that a newer package is refused as newer and not for its new keys.
#[derive(Deserialize)]
pub struct Version {
    pub format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub name: Option<String>,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    #[serde(default)]
    pub seed: u64,
    pub spec_version: Option<Spanned<u32>>,
    pub reference: Option<Text>,
    pub validator: Option<Spanned<OneOrMore<String>>>,
    pub checker: Option<Text>,
    pub interactor: Option<Text>,
    pub input_file: Option<Text>,
    pub output_file: Option<Text>,
    pub manager: Option<Manager>,
    pub grader: Option<Grader>,
    pub output_only: Option<Spanned<bool>>,
    pub score_precision: Option<Spanned<u8>>,
    pub visualizer: Option<Text>,
    pub passes: Option<Spanned<usize>>,
    #[serde(default)]
    pub groups: Vec<Group>,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub languages: BTreeMap<Text, LanguageFlags>,
    #[serde(default)]
    pub stress: Stress,
    #[serde(default)]
    pub tests: Vec<Spanned<Test>>,
    #[serde(default)]
    pub solutions: Vec<Solution>,
    #[serde(default)]
    pub pitfalls: Vec<Pitfall>,
    #[serde(default)]
    pub checks: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manager {
    pub source: Text,
    pub processes: Option<Spanned<usize>>,
    #[serde(default)]
    pub fifos: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grader {
    pub module: Text,
    pub private: Text,
    pub public: Option<Text>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub time: Option<Spanned<f64>>,
    pub memory: Option<Spanned<u64>>,
    pub output: Option<Spanned<u64>>,
    pub helper_time: Option<Spanned<f64>>,
    #[serde(default)]
    pub processes: bool,
}

/// A package may not choose tools, since finding them happens outside the sandbox.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageFlags {
    pub flags: Template,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stress {
    #[serde(default)]
    pub generators: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: Text,
    #[serde(default)]
    pub sample: bool,
    pub file: Option<Text>,
    pub input: Option<Text>,
    pub folder: Option<Text>,
    pub generator: Option<Text>,
    #[serde(default)]
    pub catalogue: bool,
    pub group: Option<Spanned<OneOrMore<String>>>,
    pub answer: Option<Spanned<Printed>>,
    pub answer_file: Option<Text>,
    pub raw: Option<Spanned<bool>>,
    pub count: Option<Spanned<usize>>,
    pub seed: Option<Spanned<u64>>,
    pub keep: Option<Text>,
    pub tries: Option<Spanned<u64>>,
    pub description: Option<String>,
}

impl Test {
    pub fn groups(&self) -> impl Iterator<Item = Text> {
        let each = |own: &Spanned<OneOrMore<String>>| {
            Vec::from_iter(own.get_ref().0.iter().map(|name| Text::new(own.span(), name.clone())))
        };
        self.group.iter().flat_map(each)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    pub source: Text,
    #[serde(default)]
    pub tests: Vec<Text>,
    pub expect: Option<Verdicts>,
    #[serde(default)]
    pub groups: BTreeMap<Text, Verdicts>,
    pub score: Option<Spanned<Score>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pitfall {
    pub name: Text,
    pub why: String,
    pub solution: Text,
    #[serde(default)]
    pub tests: Vec<Text>,
    pub expect: Option<Verdicts>,
    #[serde(default)]
    pub groups: BTreeMap<Text, Verdicts>,
    pub score: Option<Spanned<Score>>,
    pub witness: Option<Text>,
    #[serde(default)]
    pub shows: BTreeMap<Text, Printed>,
    #[serde(default)]
    pub passes: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Text,
    pub points: Spanned<f64>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub requires: Vec<Text>,
    #[serde(default)]
    pub includes: Vec<Text>,
    pub all_that_fit: Option<Spanned<bool>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Min,
    Sum,
    Product,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub name: Text,
    pub input: String,
    pub answer: Option<Spanned<Printed>>,
    pub output: Option<Printed>,
    pub valid: bool,
}

/// A number, or the least and the most in a list.
pub struct Score(pub f64, pub f64);

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let ends = value.as_array().cloned().unwrap_or_else(|| vec![value.clone(), value]);
        let number =
            |end: &toml::Value| end.as_float().or(end.as_integer().map(|whole| whole as f64));
        match ends.iter().map(number).collect::<Vec<_>>()[..] {
            [Some(least), Some(most)] if least <= most => Ok(Self(least, most)),
            _ => Err(de::Error::custom("a score is a number, or [least, most]")),
        }
    }
}

/// A string, or a list of them. An `untagged` enum would lose the reason for an error.
pub struct OneOrMore<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
                T::deserialize(one.into_deserializer()).map(|one| vec![one])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, more: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(more))
            }
        }
        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

/// A program's output. An integer needs no quotes; a float does, or its digits would be lost.
pub struct Printed(pub String);

impl<'de> Deserialize<'de> for Printed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = String;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
                Ok(text.to_owned())
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<String, E> {
                Ok(number.to_string())
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

pub const JSON_SCHEMA: &str = include_str!("problem.schema.json");

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Manifest;

    /// `wrap` puts a table where `schema` applies. Refusing an unknown key, serde lists the known ones.
    fn check(schema: &Value, wrap: &dyn Fn(Value) -> Value) -> usize {
        if schema["items"].is_object() {
            return check(&schema["items"], &|table| wrap(json!([table])));
        }
        if schema["additionalProperties"].is_object() {
            return check(&schema["additionalProperties"], &|table| wrap(json!({ "any": table })));
        }
        let Some(properties) = schema["properties"].as_object() else { return 0 };
        let text = toml::to_string(&wrap(json!({ "unknown": 0 }))).unwrap();
        let error = toml::from_str::<Manifest>(&text).err().unwrap();
        let mut known = Vec::from_iter(error.message().split('`').skip(3).step_by(2));
        known.sort_unstable();
        assert_eq!(known, Vec::from_iter(properties.keys()), "{text}");
        1 + properties
            .iter()
            .map(|(key, inner)| check(inner, &|table| wrap(json!({ key: table }))))
            .sum::<usize>()
    }

    #[test]
    fn the_json_schema_has_every_key_and_no_other() {
        assert_eq!(check(&serde_json::from_str(super::JSON_SCHEMA).unwrap(), &|table| table), 11);
    }
}
