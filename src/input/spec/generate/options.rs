//! The arguments of a `spec` recipe: `size=100 style=small n=max a=sorted k=1..5`.

use crate::generators::{arrays, integer, strings, structured_graphs, trees};
use crate::input::spec::model::{Field, Kind, Spec};
use crate::util::{Error, Result, text};

/// No generated input has more elements in one array, grid, string or `repeat`.
pub const MAX_ITEMS: i128 = 20_000_000;

/// How to choose values that the recipe does not name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Near zero.
    Small,
    /// Each field in a way of its own, bounds included.
    Mixed,
    Random,
    Min,
    Max,
}

const STYLES: [(&str, Style); 5] = [
    ("small", Style::Small),
    ("mixed", Style::Mixed),
    ("random", Style::Random),
    ("min", Style::Min),
    ("max", Style::Max),
];

/// From small inputs to large: a cap on sizes, and a style.
pub const SIZE_LEVELS: [(i128, Style); 14] = [
    (2, Style::Small),
    (3, Style::Small),
    (5, Style::Small),
    (8, Style::Small),
    (20, Style::Small),
    (3, Style::Mixed),
    (6, Style::Mixed),
    (10, Style::Mixed),
    (30, Style::Mixed),
    (100, Style::Mixed),
    (1000, Style::Mixed),
    (10_000, Style::Mixed),
    (100_000, Style::Mixed),
    (MAX_ITEMS, Style::Mixed),
];
/// The size level of the seeds that people type.
const USUAL_LEVEL: usize = 7;
const LEVEL_SHIFT: u32 = 27;

/// A bare `spec` recipe takes its size level from the top four of a seed's 31 bits, so that the seed
/// alone brings an input back. This sets those bits.
pub fn seed_at_level(seed: u64, level: usize) -> u64 {
    seed & ((1 << LEVEL_SHIFT) - 1) | (((level + 16 - USUAL_LEVEL) % 16) as u64) << LEVEL_SHIFT
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldOption {
    Min,
    Max,
    Within(i128, i128),
    Numbers(arrays::Shape),
    Letters(strings::Shape),
    Tree(trees::Shape),
    Graph(structured_graphs::Shape),
    /// The first and the last vertex are far apart, and a path leads from one to the other.
    Ends,
}

/// Of the way to draw. A package keeps the one that it was made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Version {
    First = 1,
    #[default]
    Second,
}

#[derive(Clone, Debug, Default)]
pub struct SpecOptions {
    pub version: Version,
    /// The range that sizes aim for.
    size: Option<(i128, i128)>,
    style: Option<Style>,
    pub named: Vec<(String, FieldOption)>,
    /// An inferred spec may ask for far more than the real format allows, so a huge draw is given up.
    pub is_inferred: bool,
}

impl SpecOptions {
    pub fn at_level(level: usize) -> Self {
        let (size, style) = SIZE_LEVELS[level];
        Self { size: Some((0, size)), style: Some(style), ..Self::default() }
    }

    pub fn in_version(&self, version: Version) -> Self {
        Self { version, ..self.clone() }
    }

    /// Keeps the size and the style that this seed gives, for draws with other seeds.
    pub fn with_size_of(self, seed: u64) -> Self {
        let (size, style) = self.size_and_style(seed);
        Self { size: Some(size), style: Some(style), ..self }
    }

    /// Whether the seed decides how large the input is.
    pub fn is_bare(&self) -> bool {
        self.size.is_none() && self.style.is_none() && self.named.is_empty()
    }

    pub fn size_and_style(&self, seed: u64) -> ((i128, i128), Style) {
        let of_seed = ((seed >> LEVEL_SHIFT) as usize + USUAL_LEVEL) % 16 % SIZE_LEVELS.len();
        let level = if self.is_bare() { of_seed } else { USUAL_LEVEL };
        let (size, style) = SIZE_LEVELS[level];
        let style = self.style.unwrap_or(if self.is_bare() { style } else { Style::Random });
        (self.size.unwrap_or((0, size)), style)
    }

    pub fn about(&self, name: &str) -> impl Iterator<Item = FieldOption> {
        self.named.iter().filter(move |(known, _)| known == name).map(|(_, option)| *option)
    }

    pub fn sets_value_of(&self, name: &str) -> bool {
        self.about(name).any(|option| {
            matches!(option, FieldOption::Min | FieldOption::Max | FieldOption::Within(..))
        })
    }

    pub fn parse(spec: &Spec, arguments: &[String]) -> Result<Self> {
        let mut options = Self::default();
        for argument in arguments {
            let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
            let bad = |known: Vec<&str>| {
                Error::usage(format!("`{argument}`: unknown value"))
                    .help(text::suggest(value, known))
            };
            match name {
                "size" => {
                    let stated = range(value).filter(|(low, _)| *low >= 0);
                    let size = if value == "max" { Some((MAX_ITEMS, MAX_ITEMS)) } else { stated };
                    options.size = Some(size.ok_or_else(|| bad(vec!["max", "100", "1..100"]))?);
                }
                "style" => {
                    options.style = Some(find(&STYLES, value).ok_or_else(|| bad(names(&STYLES)))?)
                }
                _ => {
                    options.named.push((name.to_owned(), option(spec, name, value)?.map_err(bad)?))
                }
            }
        }
        Ok(options)
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

fn names<T>(table: &[(&'static str, T)]) -> Vec<&'static str> {
    table.iter().map(|(name, _)| *name).collect()
}

fn range(text: &str) -> Option<(i128, i128)> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    Some((integer(low)?.into(), integer(high)?.into())).filter(|(low, high)| low <= high)
}

/// The inner error lists the values that the field does take.
fn option(
    spec: &Spec,
    name: &str,
    value: &str,
) -> Result<std::result::Result<FieldOption, Vec<&'static str>>> {
    let tree =
        || find(&trees::SHAPES, value).map(FieldOption::Tree).ok_or_else(|| names(&trees::SHAPES));
    let Some(field) = spec.fields.iter().find(|field| field.name == name && !field.is_counter)
    else {
        let graphs = spec.all_edges().map(|edges| edges.name.as_str());
        let mut known: Vec<&str> = graphs
            .chain(
                spec.fields
                    .iter()
                    .filter(|field| !field.is_counter)
                    .map(|field| field.name.as_str()),
            )
            .collect();
        if known.contains(&name) {
            let shape = find(&structured_graphs::SHAPES, value).map(FieldOption::Graph);
            let others = [names(&structured_graphs::SHAPES), vec!["ends"]].concat();
            let option = shape.or((value == "ends").then_some(FieldOption::Ends));
            return Ok(option.map_or_else(tree, Ok).map_err(|trees| [trees, others].concat()));
        }
        known.extend(["size", "style", "group"]);
        return Err(Error::usage(format!("{} has no field `{name}`", spec.path.display()))
            .help(text::suggest(name, known)));
    };
    Ok(match (field, value, range(value)) {
        (Field { pattern, .. }, ..) if pattern.parents => tree(),
        (_, "min", _) => Ok(FieldOption::Min),
        (_, "max", _) => Ok(FieldOption::Max),
        (.., Some((low, high))) => {
            let (allowed, unit) =
                (spec.declared_intervals()[field.slot], 10_i128.pow(field.places()));
            if low * unit > allowed.high || high * unit < allowed.low {
                let error =
                    Error::usage(format!("`{name}={value}` is outside what the spec allows"))
                        .at(Some(&spec.place(&field.span)));
                return Err(error.help(format!("`{name}=min` and `{name}=max` give its bounds")));
            }
            Ok(FieldOption::Within(low, high))
        }
        (Field { kind: Kind::Text(_), .. }, ..) => find(&strings::SHAPES, value)
            .map(FieldOption::Letters)
            .ok_or_else(|| names(&strings::SHAPES)),
        _ => find(&arrays::SHAPES, value)
            .map(FieldOption::Numbers)
            .ok_or_else(|| names(&arrays::SHAPES)),
    })
}
