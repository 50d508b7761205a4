//! The statement with its samples, and the editorial.

use std::collections::HashMap;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use crate::formats::{Statement, check_own, find_statement};
use crate::input::picture::Picture;
use crate::judge::{Evidence, Helpers};
use crate::problem::{Problem, ProblemLimits, Test, TestSet};
use crate::util::{Error, Result, files, limits, text};

const SAMPLE_BYTES: usize = 32 << 10;
const MOST_SAMPLES: usize = 30;
const MOST_PICTURES: usize = 20;

pub struct Document {
    pub text: String,
    pub is_markdown: bool,
    /// By their links.
    pub pictures: HashMap<String, Picture>,
}

/// What contestants get, and nothing else.
pub struct StatementPage {
    pub title: String,
    pub limits: ProblemLimits,
    pub statement: Option<Document>,
    pub samples: Vec<Sample>,
}

pub enum Sample {
    Plain {
        input: String,
        answer: String,
    },
    /// The input is the interactor's secret, so this is the reference's dialogue with it.
    Dialogue(String),
}

impl Document {
    pub fn new(source: Statement, problem: &Problem, warnings: &mut Vec<Error>) -> Self {
        let mut pictures = HashMap::new();
        for event in Parser::new(&source.text).filter(|_| source.is_markdown) {
            let Event::Start(Tag::Image { dest_url: link, .. }) = event else { continue };
            let path = source.folder.join(link.replace("%20", " "));
            let picture = match pictures.len() {
                _ if link.contains("://") => Err("is not in the package".to_owned()),
                MOST_PICTURES.. => Err(format!("comes after the first {MOST_PICTURES}")),
                _ => read_picture(problem, &path),
            };
            match picture {
                Ok(picture) => _ = pictures.insert(link.into_string(), picture),
                Err(why) => warnings
                    .push(Error::package(format!("the picture `{link}` is left out: it {why}"))),
            }
        }
        Self { text: source.text, is_markdown: source.is_markdown, pictures }
    }
}

/// An error completes "it …".
pub fn read_picture(problem: &Problem, path: &Path) -> std::result::Result<Picture, String> {
    check_own(problem, path).map_err(|_| "is not in the package")?;
    let bytes = files::read(path, limits::PICTURE_BYTES, "a picture");
    Picture::of_file(&bytes.map_err(|error| format!("cannot be read ({})", error.message))?)
}

impl StatementPage {
    pub fn new(
        helpers: &Helpers<'_>,
        set: Option<&TestSet>,
        warnings: &mut Vec<Error>,
    ) -> Result<Self> {
        let (problem, mut samples) = (helpers.problem, Vec::new());
        if let Some(set) = set {
            for test in set.tests.iter().filter(|test| test.plan.sample).take(MOST_SAMPLES) {
                samples.extend(sample(helpers, set, test)?);
            }
        }
        let statement = find_statement(problem)?.map(|text| Document::new(text, problem, warnings));
        Ok(Self { title: problem.name.clone(), limits: problem.rules.limits, statement, samples })
    }
}

fn sample(helpers: &Helpers<'_>, set: &TestSet, test: &Test) -> Result<Option<Sample>> {
    let (problem, case) = (helpers.problem, set.case(test)?);
    if problem.rules.kind.interactor().is_none() {
        let [input, answer] =
            [&case.input, &case.answer].map(|bytes| text::excerpt(bytes, SAMPLE_BYTES));
        return Ok(Some(Sample::Plain { input, answer }));
    }
    let Some(reference) = &problem.reference else { return Ok(None) };
    let outcome = helpers.evaluator.evaluate(&*helpers.reference.program(reference)?, &case)?;
    Ok(Evidence::new(&problem.rules, &case, &outcome).transcript.map(Sample::Dialogue))
}
