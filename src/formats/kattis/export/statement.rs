//! The statement of an export, with its pictures.

use std::path::Path;

use super::exporter::{Exporter, safe_name};
use super::latex;
use crate::formats::statement::{check_own, find_statement};
use crate::util::{Result, files, limits};

const FOLDER: &str = "problem_statement";
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

impl Exporter<'_> {
    pub fn add_statement(&mut self) -> Result<()> {
        let title = latex::title(&self.name());
        let Some(statement) = find_statement(self.problem)? else {
            self.warnings.push(
                "there is no statement, so the export's has only the problem's name".to_owned(),
            );
            return self.writer.add(&format!("{FOLDER}/problem.en.tex"), title);
        };
        let (mut text, mut companions) = (statement.text, statement.companions);
        if statement.is_markdown {
            let samples = self.set.tests.iter().filter(|test| test.plan.sample);
            let samples = samples
                .map(|test| Ok(self.set.input(test)?.into_owned()))
                .collect::<Result<Vec<_>>>()?;
            let picture = |link: &str| {
                let path = statement.folder.join(link);
                let is_picture = Path::new(link).extension().is_some_and(|own| {
                    PICTURES.iter().any(|known| own.eq_ignore_ascii_case(known))
                });
                if !is_picture || !path.is_file() || check_own(self.problem, &path).is_err() {
                    self.warnings.push(format!("the picture `{link}` is left out: it has to be a PNG, JPEG or PDF file in the package"));
                    return None;
                }
                let name = safe_name(link);
                if companions.iter().all(|(known, _)| *known != name) {
                    companions.push((name.clone(), path));
                }
                Some(name)
            };
            text = latex::from_markdown(&text, &samples, picture);
        }
        for (name, value) in &self.problem.build.constants {
            text = text.replace(&format!("\\constant{{{name}}}"), value);
        }
        text = text.replace("\\problemname{}", "");
        if !text.contains("\\problemname") {
            text = format!("{title}\n{text}");
        }
        self.writer.add(&format!("{FOLDER}/problem.{}.tex", statement.language), text)?;
        companions.iter().try_for_each(|(name, path)| {
            let bytes = files::read(path, limits::TEST_BYTES, "a picture")?;
            self.writer.add(&format!("{FOLDER}/{name}"), bytes)
        })
    }
}
