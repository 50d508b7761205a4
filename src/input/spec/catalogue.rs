//! The edge cases that a spec implies. Released packages pin these names and recipes.

use super::model::{Field, Kind, Spec};

pub const SMALLEST: &str = "size=1 style=min";
pub const LARGEST: &str = "size=max style=max";

impl Spec {
    /// Each case's name, and the arguments of the `spec` recipe that makes it.
    pub fn edge_cases(&self) -> Vec<(String, String)> {
        let mut cases = vec![
            ("smallest".to_owned(), SMALLEST.to_owned()),
            ("largest".to_owned(), LARGEST.to_owned()),
        ];
        for field in self.fields.iter().filter(|field| field.has_bounds()) {
            let name = &field.name;
            cases.extend(
                ["min", "max"].map(|end| (format!("{name}-{end}"), format!("{name}={end}"))),
            );
        }
        let fields = self.fields.iter().map(|field| (&field.name, extreme_shapes(field)));
        let graphs = self
            .all_edges()
            .map(|edges| (&edges.name, if edges.is_tree { TREES } else { &TREES[..2] }));
        for (name, shapes) in fields.chain(graphs) {
            let case = |shape| (format!("{name}-{shape}"), format!("{name}={shape} size=max"));
            cases.extend(shapes.iter().map(case));
        }
        let mut seen = std::collections::HashSet::new();
        cases.retain(|(name, _)| seen.insert(name.clone()));
        cases
    }
}

const TREES: &[&str] = &["path", "star", "caterpillar", "binary"];

fn extreme_shapes(field: &Field) -> &'static [&'static str] {
    let pattern = field.pattern;
    let is_ordered = pattern.ascending || pattern.descending || pattern.symmetric;
    match &field.kind {
        Kind::Text(_) if pattern.distinct => &[],
        Kind::Text(_) => &["equal", "periodic", "palindrome", "thue-morse"],
        _ if field.is_single() => &[],
        _ if pattern.parents => TREES,
        _ if pattern.permutation => &["sorted", "reversed"],
        _ if pattern.distinct && is_ordered => &["extremes"],
        _ if pattern.distinct => &["sorted", "reversed", "extremes"],
        _ if is_ordered => &["equal", "few", "extremes"],
        _ => &["equal", "sorted", "reversed", "few", "extremes"],
    }
}
