//! YAML as a tree in which every scalar is the text that was written.
//!
//! A reader that infers types would turn the answer `1.10` into `1.1`, and the flag `1e5` into
//! `100000.0`.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 64;
/// Aliases can make a short file stand for a vast one.
const MAX_BYTES: usize = 256 << 20;
const NODE_BYTES: usize = 64;

/// A list, or a map's keys and values in turn, with its anchor and the size before it.
struct Open {
    items: Vec<Value>,
    anchor: usize,
    size_before: usize,
}

/// An error has its line.
pub fn parse(text: &str) -> Result<Value, (usize, String)> {
    let (mut open, mut anchors, mut size) = (Vec::<Open>::new(), HashMap::new(), 0);
    for item in Parser::new_from_str(text) {
        let (event, span) = item.map_err(|error| (error.marker().line(), error.info()))?;
        let (value, anchor, size_before) = match event {
            Event::SequenceStart { anchor_id: anchor, .. }
            | Event::MappingStart { anchor_id: anchor, .. } => {
                open.push(Open { items: Vec::new(), anchor, size_before: size });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { items, anchor, size_before }) = open.pop() else { continue };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                (if is_list { items.into() } else { map(items) }, anchor, size_before)
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                let is_null = matches!(style, ScalarStyle::Plain { .. })
                    && ["", "~", "null", "Null", "NULL"].contains(&&*value);
                let size_before = size;
                size += value.len();
                (if is_null { Value::Null } else { value.into() }, anchor_id, size_before)
            }
            Event::Alias { anchor_id, .. } => {
                let (value, own_size) = anchors.get(&anchor_id).cloned().unwrap_or_default();
                size += own_size;
                (value, 0, size)
            }
            _ => continue,
        };
        size += NODE_BYTES;
        if size > MAX_BYTES || open.len() + depth_of_alias(&value, anchor) > MAX_DEPTH {
            return Err((span.start.line(), "it is too large, or nested too deep".to_owned()));
        }
        if anchor != 0 {
            anchors.insert(anchor, (value.clone(), size - size_before));
        }
        match open.last_mut() {
            Some(outer) => outer.items.push(value),
            None => return Ok(value),
        }
    }
    Ok(Value::Null)
}

/// Only what can be referred to again can come out deeper than it was written.
fn depth_of_alias(value: &Value, anchor: usize) -> usize {
    fn depth(value: &Value) -> usize {
        let items = value.as_array().into_iter().flatten();
        let inner = items.chain(value.as_object().into_iter().flat_map(Map::values));
        inner.map(|inner| 1 + depth(inner)).max().unwrap_or(0)
    }
    if anchor == 0 { 0 } else { depth(value) }
}

/// The last of two equal keys wins, and `<<` merges in other maps.
fn map(items: Vec<Value>) -> Value {
    let (mut map, mut items) = (Map::new(), items.into_iter());
    while let Some((key, value)) = items.next().zip(items.next()) {
        if key != "<<" {
            map.insert(key.as_str().unwrap_or_default().to_owned(), value);
            continue;
        }
        let others = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        for (key, value) in others.iter().filter_map(Value::as_object).flatten() {
            map.entry(key).or_insert_with(|| value.clone());
        }
    }
    map.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_written_and_aliases_are_bounded() {
        let tree =
            parse("a: &x {k: 1.10, l: [1e5, 0x1F, True, '~', ~]}\nb: {<<: *x, k: +5}").unwrap();
        assert_eq!(tree["a"]["k"], "1.10");
        assert_eq!(
            tree["b"],
            serde_json::json!({ "k": "+5", "l": ["1e5", "0x1F", "True", "~", null] })
        );
        let doubling = (1..99).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        let long = format!("a0: &a0 {}\n", "x".repeat(1 << 20));
        assert!(
            parse(&doubling.fold(long, |all, line| all + &line))
                .unwrap_err()
                .1
                .contains("too large")
        );
    }
}
