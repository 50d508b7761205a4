//! The files that a statement shows in place of a sample's own.

use super::loader::Loader;
use crate::host::Part;
use crate::problem::{Cleaning, Data};
use crate::util::Result;

/// Each is the ending of a file, and a key in `generators.yaml`.
pub const SHOWN_PARTS: [&str; 4] = ["in.statement", "out", "ans.statement", "interaction"];

impl Loader<'_> {
    /// `found` has the files under `data/`.
    pub fn add_shown_samples(&mut self, found: &[Part]) -> Result<()> {
        for part in SHOWN_PARTS {
            for (name, path) in found.iter().filter(|(name, _)| name.starts_with("sample/")) {
                if let Some(sample) = name.strip_suffix(&format!(".{part}")) {
                    self.boundary.check(path)?;
                    self.show_in_sample(sample, part, Data::File(path.clone(), Cleaning::Always));
                }
            }
        }
        Ok(())
    }

    pub fn show_in_sample(&mut self, sample: &str, part: &str, data: Data) {
        let shown = self.problem.shown_samples.entry(sample.to_owned()).or_default();
        *match part {
            "in.statement" => &mut shown.input,
            "interaction" => &mut shown.interaction,
            _ => &mut shown.answer,
        } = Some(data);
    }
}
