//! What the parts of the reader share.

use std::path::Path;

use super::xml::Element;
use crate::formats::links::Boundary;
use crate::problem::Problem;
use crate::util::Result;

pub struct Loader<'a> {
    pub root: &'a Path,
    pub boundary: Boundary,
    pub xml: Element<'a>,
    pub problem: Problem,
    /// Whether there is a checker that `--testset` and `--group` would not stop.
    pub checker_takes_options: bool,
}

/// The one that contests are judged on.
pub const TESTSET: &str = "tests";

pub fn judged_testset(judging: Element<'_>) -> Result<Element<'_>> {
    let named =
        judging.all("testset").into_iter().find(|testset| testset.get("name") == Some(TESTSET));
    named.map_or_else(|| judging.child("testset"), Ok)
}
