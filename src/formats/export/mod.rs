//! What the exports to every system share.

mod destination;
mod facts;
mod writer;

pub use destination::{Destination, Target, unsupported};
pub use facts::{ExportedProblem, Judged, ProgramFacts};
pub use writer::{MARK, PackageWriter, is_export};

/// JSON's strings are YAML's too.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// With only the characters that every system allows.
pub fn safe_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || "_.".contains(c) { c } else { '-' })
        .collect();
    if safe.starts_with(|c: char| c.is_ascii_alphanumeric()) { safe } else { format!("x{safe}") }
}
