//! The YAML files of other tools. Real ones have nulls and stray keys, so they are read loosely.

mod tree;

use std::path::Path;

use serde_json::Value;

use crate::host::BuildSettings;
use crate::util::{Error, Place, Result, TomlFile, files, limits, text};

/// A file, or a value within one.
#[derive(Clone)]
pub struct Yaml {
    pub value: Value,
    /// Where it starts, as far as that can be told from the keys.
    place: Place,
    key: String,
    /// Only a whole file has these.
    dropped: Vec<tree::Note>,
}

impl Yaml {
    fn new(value: Value, place: Place) -> Self {
        Self { value, place, key: String::new(), dropped: Vec::new() }
    }

    pub fn read(path: &Path, build: &BuildSettings) -> Result<Self> {
        let yaml = Self::read_filled(path, build)?;
        match yaml.value {
            Value::Object(_) | Value::Null => Ok(yaml),
            _ => Err(yaml.error("expected lines of `key: value`")),
        }
    }

    /// Of a file that need not be a map.
    pub fn read_any(path: &Path) -> Result<Self> {
        Self::read_filled(path, &BuildSettings::default())
    }

    fn read_filled(path: &Path, build: &BuildSettings) -> Result<Self> {
        let bytes = build.fill(files::read_clean(path, limits::TOML_BYTES, "a YAML file")?);
        let place = Place {
            path: path.to_owned(),
            text: with_plain_spaces(&String::from_utf8_lossy(&bytes)).into(),
            span: 0..0,
        };
        let mut yaml = Self::new(Value::Null, place);
        match tree::parse(&yaml.place.text) {
            Ok((value, dropped)) => Ok(Self { value, dropped, ..yaml }),
            Err((line, why)) => {
                let before = yaml.place.text.split_inclusive('\n').take(line.saturating_sub(1));
                let start = before.map(str::len).sum();
                yaml.place.span = start..start;
                Err(yaml.error(format!("this is not valid YAML: {why}")))
            }
        }
    }

    /// The same settings in another notation.
    pub fn read_toml(path: &Path) -> Result<Self> {
        let file = TomlFile::read(path)?;
        Ok(Self::new(file.parse()?, file.place(0..0)))
    }

    pub fn read_json(path: &Path) -> Result<Self> {
        let bytes = files::read_clean(path, limits::TOML_BYTES, "a JSON file")?;
        let text = text::decode(&bytes);
        let value = serde_json::from_str(&text).map_err(|cause| {
            let place = Place::of_line(path, &text, cause.line());
            Error::package(format!("this is not valid JSON: {cause}")).at(Some(&place))
        })?;
        // JSON is YAML too.
        let dropped = tree::parse(&text).map(|(_, dropped)| dropped).unwrap_or_default();
        let place = Place { path: path.to_owned(), text: text.into(), span: 0..0 };
        Ok(Self { dropped, ..Self::new(value, place) })
    }

    pub fn flag(&self) -> Result<Option<bool>> {
        match self.text()?.map(|text| text.to_lowercase()).as_deref() {
            None => Ok(None),
            Some("true" | "yes") => Ok(Some(true)),
            Some("false" | "no") => Ok(Some(false)),
            Some(_) => Err(self.is_not("true or false")),
        }
    }

    pub fn empty(path: &Path) -> Self {
        let place = Place { path: path.to_owned(), text: "".into(), span: 0..0 };
        Self::new(Value::Null, place)
    }

    /// With the package's constants in its strings.
    pub fn filled(self, build: &BuildSettings) -> Self {
        let value = serde_json::from_slice(&build.fill(self.value.to_string().into_bytes()));
        Self { value: value.unwrap_or(self.value), ..self }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::package(message).at(Some(&self.place))
    }

    fn is_not(&self, what: &str) -> Error {
        self.error(format!("`{}` is not {what}", self.key))
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    /// Null if the key is missing.
    pub fn get(&self, key: &str) -> Self {
        self.child(key, &self.value[key], self.place.span.end)
    }

    /// For a whole file, a warning of each repeated key, and of a second document.
    pub fn dropped_parts(&self) -> Vec<String> {
        const MOST: usize = 20;
        let Place { path, text, .. } = &self.place;
        let warning =
            |(line, why): &tree::Note| format!("{}: {why}", Place::of_line(path, text, *line));
        let more = (self.dropped.len() > MOST).then(|| {
            format!("{}: {} more parts are ignored", path.display(), self.dropped.len() - MOST)
        });
        self.dropped.iter().take(MOST).map(warning).chain(more).collect()
    }

    /// The `dropped_parts`, and a warning of each key that is not `known`, or of a value that is no
    /// map at all.
    pub fn ignored_keys(&self, known: &[&str]) -> Vec<String> {
        let Some(map) = self.value.as_object() else {
            let warning =
                format!("{}: `{}` is ignored, since it is not a map", self.place, self.key);
            return Vec::from_iter(self.is_given().then_some(warning));
        };
        let warning = |(key, _): (&String, _)| {
            let help = text::suggest(key, known).filter(|help| help.starts_with("did you mean"));
            format!(
                "{}: `{key}` is ignored{}",
                self.get(key).place,
                help.map_or_else(String::new, |help| format!("; {help}"))
            )
        };
        let unknown = map.iter().filter(|(key, _)| !known.contains(&key.as_str()));
        unknown.map(warning).chain(self.dropped_parts()).collect()
    }

    /// The first of these keys that has a value.
    pub fn any(&self, keys: &[&str]) -> Self {
        self.get(keys.iter().find(|key| !self.value[**key].is_null()).unwrap_or(&keys[0]))
    }

    fn child(&self, key: &str, value: &Value, from: usize) -> Self {
        let text = &self.place.text;
        let is_key = |&at: &usize| {
            let line = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at];
            text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
                && !line.contains('#')
                && (key.is_empty() || !line.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
        };
        let found = (!value.is_null())
            .then(|| text[from..].match_indices(key).map(|(at, _)| from + at).find(is_key))
            .flatten();
        let span = found.map_or(self.place.span.clone(), |at| at..at + key.len());
        Self {
            key: key.to_owned(),
            ..Self::new(value.clone(), Place { span, ..self.place.clone() })
        }
    }

    /// The keys and values of a map, in alphabetical order, or of each map in a list.
    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        let maps = self.value.as_array().map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        let (mut entries, mut from) = (Vec::new(), self.place.span.end);
        for map in maps.iter().filter(|map| !map.is_null()) {
            for (key, value) in map.as_object().ok_or_else(|| self.is_not("a map"))? {
                let child = self.child(key, value, from);
                if self.value.is_array() {
                    from = from.max(child.place.span.end);
                }
                entries.push((key.clone(), child));
            }
        }
        Ok(entries)
    }

    /// The maps of a list.
    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().filter(|items| items.iter().all(Value::is_object));
        if items.is_none() && self.is_given() {
            return Err(self.error("expected a list, with lines such as `- id: hello`"));
        }
        let starts = self.place.text.match_indices("- ").map(|(at, _)| at);
        let mut starts = starts.filter(|&at| at >= self.place.span.end);
        let item = |value: &Value| {
            let span = starts.next().map_or(self.place.span.clone(), |at| at..at + 1);
            let place = Place { span, ..self.place.clone() };
            Self { key: self.key.clone(), ..Self::new(value.clone(), place) }
        };
        Ok(items.into_iter().flatten().map(item).collect())
    }

    pub fn text(&self) -> Result<Option<String>> {
        match &self.value {
            Value::Null => Ok(None),
            value => scalar(value).map(Some).ok_or_else(|| self.is_not("a string")),
        }
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Array(items) => items
                .iter()
                .map(scalar)
                .collect::<Option<_>>()
                .ok_or_else(|| self.is_not("a list of strings")),
            _ => {
                Ok(self.text()?.unwrap_or_default().split_whitespace().map(String::from).collect())
            }
        }
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let parse =
            |text: String| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        self.text()?.map(|text| parse(text).ok_or_else(|| self.is_not("a number"))).transpose()
    }

    pub fn positive(&self) -> Result<Option<f64>> {
        match self.number() {
            Ok(number) if number.is_none_or(|number| number > 0.0) => Ok(number),
            _ => Err(self.is_not("a positive number")),
        }
    }

    /// One number, or the least and the most.
    pub fn range(&self) -> Result<Option<(f64, f64)>> {
        match self.words()?.iter().map(|word| word.parse::<f64>().ok()).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [Some(only)] if only.is_finite() => Ok(Some((only, only))),
            [Some(least), Some(most)] if least <= most => Ok(Some((least, most))),
            _ => Err(self.is_not("a range of scores")),
        }
    }

    /// Its place in `choices`.
    pub fn choice(&self, choices: &[&str]) -> Result<Option<usize>> {
        let find = |word: String| {
            let place = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&word));
            let error = self.error(format!("`{}: {word}` is not supported", self.key));
            place.ok_or_else(|| error.help(text::suggest(&word, choices)))
        };
        self.text()?.map(find).transpose()
    }
}

/// Text pasted from a web page has no-break spaces, and YAML would take them for part of a key.
fn with_plain_spaces(text: &str) -> String {
    let plain = |line: &str| {
        let key = line.trim_start_matches([' ', '\u{a0}', '-']);
        let value =
            key.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.-/*".contains(c));
        let rest =
            value.strip_prefix(':').map_or(key, |value| value.trim_start_matches([' ', '\u{a0}']));
        line[..line.len() - rest.len()].replace('\u{a0}', " ") + rest
    };
    text.split_inclusive('\n').map(plain).collect()
}

/// YAML gives only strings here; JSON and TOML give the other two.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}
