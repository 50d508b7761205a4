//! A name for each field: the validator's, or else the usual one for its part.

use std::collections::HashSet;

use super::draft::{Draft, Kind};
use super::ranges::Sighting;
use super::structure::Id;

/// Words that mean something else in a spec or a recipe.
const TAKEN: [&str; 9] = ["size", "group", "style", "and", "or", "not", "of", "as", "distinct"];

impl Draft {
    /// `in_source` are used if there is one for each number.
    pub fn name_fields(&mut self, seen: &[Vec<Sighting>], in_source: &[String]) {
        let numbers = Vec::from_iter(self.ids().filter(|&id| self.is_integer(id)));
        let stated = |id: Id| {
            let mut reads = seen[id].iter().filter_map(|own| own.token.read.as_ref());
            let traced = reads.find(|read| !read.name.is_empty()).map(|read| &read.name);
            let place = numbers
                .iter()
                .position(|&own| own == id)
                .filter(|_| numbers.len() == in_source.len());
            // `a[3]` is an element of `a`.
            let name = traced.or(place.map(|place| &in_source[place]))?.split('[').next()?.trim();
            let name = name.replace(|own: char| !own.is_ascii_alphanumeric(), "_");
            Some(name.trim_matches('_').to_owned())
                .filter(|own| own.starts_with(|first: char| first.is_ascii_alphabetic()))
        };
        let stated = Vec::from_iter((0..self.fields.len()).map(stated));
        let mut taken = HashSet::<String>::from_iter(TAKEN.map(String::from));
        let (named, others): (Vec<Id>, _) = (0..stated.len()).partition(|&id| stated[id].is_some());
        for id in named.into_iter().chain(others) {
            let usual = Vec::from_iter(self.usual_names(id).split(' ').map(String::from));
            let choices = stated[id].clone().map_or(usual, |name| vec![name]);
            let numbered = (2..).map(|number| format!("{}{number}", choices[0]));
            let name = choices.iter().cloned().chain(numbered).find(|own| !taken.contains(own));
            self.fields[id].name = name.unwrap_or_default();
            taken.insert(self.fields[id].name.clone());
        }
    }

    fn usual_names(&self, id: Id) -> &'static str {
        let own = &self.positions[id];
        let is_case_count = self.positions.iter().any(|inner| {
            !inner.is_counter
                && !inner.is_only_line
                && inner.blocks.first().is_some_and(|(_, count)| count.slots() == [id])
        });
        match self.fields[id].kind {
            _ if own.is_counter => "i j",
            Kind::Text(_) if self.table_of(id).is_some() => "grid",
            Kind::Text(_) => "s t",
            Kind::Word(_) => "kind",
            _ if own.length.is_some() => "a b c d",
            _ if is_case_count => "t",
            _ if self.is_size(id) => "n m k",
            _ if !self.fields[id].bounds[1].slots().is_empty() => "u v w p l r",
            _ if own.blocks.is_empty() => "n m k x y z",
            _ => "x y z w",
        }
    }
}
