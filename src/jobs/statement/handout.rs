//! All that a contestant is told of one problem, before it becomes a page or a PDF.

use super::samples::Sample;
use crate::formats::statement::latex::{self, Parsed};
use crate::formats::statement::{Statement, Words, find_statement, heading};
use crate::problem::{Contest, ContestProblem, Problem, ProblemLimits};
use crate::util::Result;

pub struct Handout<'a> {
    pub problem: &'a Problem,
    pub heading: Heading,
    pub statement: Option<Statement>,
    /// Of a statement in LaTeX.
    pub parsed: Option<Parsed>,
    pub samples: Vec<Sample>,
    /// If it is to be in that contest's booklet.
    pub contest: Option<&'a Contest>,
}

/// What stands above the statement.
#[derive(Clone)]
pub struct Heading {
    pub title: String,
    pub language: String,
    pub words: Words,
    pub letter: Option<String>,
    pub color: Option<String>,
    pub limits: ProblemLimits,
    /// Each with its name.
    pub facts: Vec<(&'static str, String)>,
}

impl<'a> Handout<'a> {
    pub fn new(
        problem: &'a Problem,
        samples: Vec<Sample>,
        language: Option<&str>,
        place: Option<(&'a Contest, &ContestProblem)>,
    ) -> Result<Self> {
        let statement = find_statement(problem, language)?;
        let language = statement.as_ref().map_or("en", |own| &own.language).to_owned();
        let (words, limits) = (Words::of(&language).unwrap_or_default(), problem.rules.limits);
        let parsed = statement.as_ref().and_then(|own| parse(own, problem));
        // The name in the settings is in one language, and a translation's heading in its own.
        let is_heading_better = |own: &&Statement| {
            own.is_markdown && (own.states_language && language != "en" || problem.is_unnamed())
        };
        let title = (parsed.as_ref().and_then(|own| own.title.clone()))
            .or_else(|| problem.names.get(&language).cloned())
            .or_else(|| heading(&statement.as_ref().filter(is_heading_better)?.text))
            .unwrap_or_else(|| problem.title());
        let mut facts = vec![
            (words.time_limit, format!("{} s", limits.time.as_secs_f64())),
            (words.memory_limit, format!("{} MiB", limits.memory_mib)),
        ];
        facts.retain(|_| !problem.rules.kind.takes_outputs());
        if let Some(named) = problem.rules.kind.named_files() {
            let streams = [(words.input, &named.input), (words.output, &named.output)];
            facts
                .extend(streams.into_iter().filter_map(|(word, name)| Some((word, name.clone()?))));
        }
        let (letter, color) = place.map(|(_, own)| (own.letter.clone(), own.color.clone())).unzip();
        let heading =
            Heading { title, language, words, letter, color: color.flatten(), limits, facts };
        let contest = place.map(|(contest, _)| contest);
        Ok(Self { problem, heading, statement, parsed, samples, contest })
    }

    pub fn warn_of_language(&self, progress: &dyn crate::util::Progress) {
        let language = &self.heading.language;
        if Words::of(language).is_none() {
            progress.warn(&format!(
                "words such as \"Time limit\" are in English, as we lack them in `{language}`"
            ));
        }
    }
}

/// `None` for Markdown.
pub fn parse(statement: &Statement, problem: &Problem) -> Option<Parsed> {
    let words = Words::of(&statement.language).unwrap_or_default();
    let resolve = |link: &str, endings: &[&str]| statement.resolve(problem, link, endings);
    (!statement.is_markdown).then(|| latex::parse(&statement.text, &words, &resolve))
}
