//! The statements of an export, with their pictures, and the files that go to contestants.

use super::exporter::{Exporter, safe_name};
use crate::formats::links::attachments;
use crate::formats::statement::{
    SAMPLES_MARK, Statement, all_statements, escaped, heading, to_latex,
};
use crate::host::Part;
use crate::util::{Result, files, limits};

const FOLDER: &str = "problem_statement";
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

fn title(name: &str) -> String {
    format!("\\problemname{{{}}}\n%% plainproblemname: {name}\n", escaped(name))
}

impl Exporter<'_> {
    pub fn add_statements(&mut self) -> Result<()> {
        let (all, mut companions) = (all_statements(self.problem)?, Vec::new());
        if all.is_empty() {
            self.warnings.push(
                "there is no statement, so the export's has only the problem's name".to_owned(),
            );
            return self
                .writer
                .add(&format!("{FOLDER}/problem.en.tex"), title(&self.problem.title()));
        }
        for statement in all {
            companions.extend(statement.companions.iter().cloned());
            let text = match statement.is_markdown {
                true => self.of_markdown(&statement, &mut companions)?,
                false => statement.text.replace(SAMPLES_MARK, "").replace("\\problemname{}", ""),
            };
            let is_translation =
                statement.is_markdown && statement.states_language && statement.language != "en";
            let name = (self.problem.names.get(&statement.language).cloned())
                .or_else(|| heading(&statement.text).filter(|_| is_translation))
                .unwrap_or_else(|| self.problem.title());
            let title =
                if text.contains("\\problemname") { String::new() } else { title(&name) + "\n" };
            self.writer.add(
                &format!("{FOLDER}/problem.{}.tex", safe_name(&statement.language)),
                title + &text,
            )?;
        }
        companions.sort_by(|a, b| a.0.cmp(&b.0));
        companions.dedup_by(|a, b| a.0 == b.0);
        // DOMjudge would take an old one for the statement.
        companions
            .retain(|(name, _)| !["problem.pdf", "problem.html", "problem.txt"].contains(&&**name));
        self.add_parts(FOLDER, &companions)?;
        let finished = self.facts.finished_statement();
        finished.into_iter().try_for_each(|file| self.writer.add(&file.name, &file.bytes))
    }

    pub fn add_attachments(&mut self) -> Result<()> {
        let parts = attachments(self.problem, &mut self.warnings)?;
        self.add_parts("attachments", &parts)
    }

    fn add_parts(&mut self, folder: &str, parts: &[Part]) -> Result<()> {
        parts.iter().try_for_each(|(name, path)| {
            let bytes = files::read(path, limits::TEST_BYTES, "a statement's file")?;
            self.writer.add(&format!("{folder}/{name}"), bytes)
        })
    }

    /// The system prints the samples itself, so a block that holds one becomes its number.
    fn of_markdown(&mut self, statement: &Statement, companions: &mut Vec<Part>) -> Result<String> {
        let samples = self.set.tests.iter().filter(|test| test.plan.sample);
        let samples = samples.map(|test| self.set.input(test)).collect::<Result<Vec<_>>>()?;
        let sample = |code: &str| {
            let index =
                samples.iter().position(|own| own.trim_ascii() == code.trim().as_bytes())?;
            Some(format!("\\textbf{{Sample {}.}}\n", index + 1))
        };
        let picture = |link: &str| {
            let path = statement.resolve(self.problem, &link.replace("%20", " "), &[]);
            let Some(path) = path.filter(|_| files::has_extension(link.to_lowercase(), &PICTURES))
            else {
                self.warnings.push(format!("the picture `{link}` is left out: it has to be a PNG, JPEG or PDF file in the package"));
                return None;
            };
            companions.push((safe_name(link), path));
            Some(safe_name(link))
        };
        let (text, _) = to_latex(&statement.text, sample, picture);
        Ok(text.replace("\\nextsample{}", "").replace("\\remainingsamples{}", ""))
    }
}
