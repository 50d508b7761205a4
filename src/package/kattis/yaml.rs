//! The YAML files of a Kattis package. Real ones have nulls and stray keys, so they are read loosely.

use std::path::Path;

use serde_json::Value;

use crate::error::{Error, Place, Result};
use crate::{files, limits, text};

pub struct Yaml {
    pub value: Value,
    place: Place,
}

impl Yaml {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::clean(files::read(path, limits::SOURCE_BYTES, "a YAML file")?);
        let place = Place {
            path: path.to_owned(),
            text: String::from_utf8_lossy(&bytes).into(),
            span: 0..0,
        };
        let mut yaml = Self { value: Value::Null, place };
        yaml.value = serde_saphyr::from_str(&yaml.place.text).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line() as usize);
            yaml.error_on(
                line.saturating_sub(1),
                format!("this is not valid YAML: {}", error.without_snippet()),
            )
        })?;
        if !yaml.value.is_object() && !yaml.value.is_null() {
            return Err(yaml.error_on(0, "expected lines of `key: value`".to_owned()));
        }
        Ok(yaml)
    }

    fn error_on(&self, line: usize, message: String) -> Error {
        let start = self.place.text.split_inclusive('\n').take(line).map(str::len).sum();
        Error::package(message).at(Some(&Place { span: start..start, ..self.place.clone() }))
    }

    /// Points at the first line that has `key`.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        let line = self.place.text.lines().position(|line| line.trim_start().starts_with(key));
        self.error_on(line.unwrap_or(0), message.into())
    }

    /// A key's value as the words that it holds, or `None` if it has none.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        match &self.value[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.split_whitespace().map(String::from).collect())),
            Value::Number(number) => Ok(Some(vec![number.to_string()])),
            _ => Err(self.error(key, format!("`{key}` is only supported as a string"))),
        }
    }

    pub fn limit(&self, key: &str) -> Result<Option<f64>> {
        let value = &self.value["limits"][key];
        let number =
            value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| *number > 0.0);
        if value.is_null() || number.is_some() {
            Ok(number)
        } else {
            Err(self.error(key, format!("`{key}` is not a positive number")))
        }
    }
}
