//! What a Polygon package says for its statements: its names, and the samples as they are shown.

use std::path::Path;

use super::loader::Loader;
use crate::formats::statement::language_code;
use crate::problem::{Cleaning, Data, ShownSample};
use crate::util::{Result, files};

impl Loader<'_> {
    pub fn add_names(&mut self) {
        let names = self.xml.all("names/name");
        let pairs = names.iter().filter_map(|name| name.get("language").zip(name.get("value")));
        self.problem
            .names
            .extend(pairs.map(|(language, name)| (language_code(language), name.to_owned())));
    }

    /// Every language has the same examples.
    pub fn add_shown_samples(&mut self) -> Result<()> {
        let folders = ["statement-sections", "statements"]
            .map(|top| files::entries(&self.root.join(top)).unwrap_or_default());
        let Some(folder) = folders.iter().flatten().find(|own| own.join("example.01").is_file())
        else {
            return Ok(());
        };
        let data = |name: String| {
            let path = Some(Path::new(folder).join(name)).filter(|path| path.is_file());
            path.map(|path| self.boundary.check(&path).map(|()| Data::File(path, Cleaning::Always)))
                .transpose()
        };
        for (test, number) in self.problem.tests.iter().filter(|test| test.sample).zip(1..) {
            let (input, answer) =
                (data(format!("example.{number:02}"))?, data(format!("example.{number:02}.a"))?);
            self.problem
                .shown_samples
                .insert(test.name.clone(), ShownSample { input, answer, interaction: None });
        }
        Ok(())
    }
}
