//! How every section names a solution and shows its verdict.

use std::path::Path;

use maud::{Markup, html};

use crate::jobs::verify::{Checked, Verification};
use crate::report::style;

pub fn name_of(checked: &Checked, verification: &Verification) -> String {
    short_path(&checked.solution.source, verification)
}

pub fn short_path(source: &Path, verification: &Verification) -> String {
    style::path(source.strip_prefix(&verification.root).unwrap_or(source))
}

pub fn verdict_of(checked: &Checked) -> Markup {
    let verdict =
        checked.judgement.verdict.as_ref().map_or_else(|_| "--".to_owned(), ToString::to_string);
    html!(b.verdict.(verdict) { (verdict) })
}
