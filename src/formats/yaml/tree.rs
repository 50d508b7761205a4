//! YAML as a tree in which every scalar is the text that was written.
//!
//! A reader that infers types would turn the answer `1.10` into `1.1`, and the flag `1e5` into
//! `100000.0`.

use std::collections::{HashMap, HashSet};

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
    /// So far, if it is a map.
    keys: Option<HashSet<String>>,
}

/// A line, and what is to be said of it.
pub type Note = (usize, String);

/// Also returns what is written and does not count.
pub fn parse(text: &str) -> Result<(Value, Vec<Note>), Note> {
    let (mut open, mut anchors, mut size) = (Vec::<Open>::new(), HashMap::new(), 0);
    let (mut events, mut dropped) = (Parser::new_from_str(text), Vec::new());
    while let Some(item) = events.next() {
        let (event, span) = item.map_err(|error| (error.marker().line(), error.info()))?;
        let (value, anchor, size_before) = match event {
            Event::SequenceStart { anchor_id: anchor, .. }
            | Event::MappingStart { anchor_id: anchor, .. } => {
                let keys = matches!(event, Event::MappingStart { .. }).then(HashSet::new);
                open.push(Open { items: Vec::new(), anchor, size_before: size, keys });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { items, anchor, size_before, keys }) = open.pop() else { continue };
                (if keys.is_none() { items.into() } else { map(items) }, anchor, size_before)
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
        let Some(outer) = open.last_mut() else {
            let rest = events.find_map(|item| match item {
                Ok((Event::Scalar { value, .. }, _)) if ["", "~"].contains(&&*value) => None,
                Ok((Event::Scalar { .. }, span)) => Some(span.start.line()),
                Ok(_) => None,
                Err(error) => Some(error.marker().line()),
            });
            let why = "only the first document counts, so the file is ignored from here on";
            dropped.extend(rest.map(|line| (line, why.to_owned())));
            return Ok((value, dropped));
        };
        let key = value.as_str().filter(|key| outer.items.len() % 2 == 0 && *key != "<<");
        if let (Some(keys), Some(key)) = (&mut outer.keys, key)
            && !keys.insert(key.to_owned())
        {
            let why = format!("`{key}` is given again, so its earlier value is ignored");
            dropped.push((span.start.line(), why));
        }
        outer.items.push(value);
    }
    Ok((Value::Null, dropped))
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
    fn a_repeated_key_and_a_second_document_are_noted() {
        for (text, lines) in [
            ("a: 1\nb:\n  c: 1\n  c: 2\na: 3", vec![4, 5]),
            ("a: 1\n---\nb: 2", vec![3]),
            ("{\n\t\"a\": 1,\n\t\"a\": 2\n}", vec![3]),
            (
                "---\na: a\nb: [c, c, c]\nd: &x {a: 1}\ne: {<<: *x, <<: *x, a: 2}\n---\n# end\n",
                vec![],
            ),
        ] {
            let (_, dropped) = parse(text).unwrap();
            assert_eq!(Vec::from_iter(dropped.iter().map(|own| own.0)), lines, "{text}");
        }
    }

    #[test]
    fn scalars_stay_as_written_and_aliases_are_bounded() {
        let (tree, _) =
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
