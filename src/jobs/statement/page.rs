//! A statement or an editorial with its pictures, ready to be shown in a page.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::handout::{Handout, Heading, parse};
use super::samples::Sample;
use crate::formats::check_own;
use crate::formats::statement::latex::Node;
use crate::formats::statement::{MARKDOWN_OPTIONS, Statement, mathml};
use crate::host::Host;
use crate::host::toolchain::tex::pdf_as_png;
use crate::input::picture::Picture;
use crate::problem::Problem;
use crate::util::{Result, files, limits, text};

const MOST_PICTURES: usize = 20;

pub struct Document {
    pub content: Content,
    /// By their links.
    pub pictures: HashMap<String, Picture>,
}

pub enum Content {
    Markdown(String),
    Latex(Vec<Node>),
}

/// What contestants get, and nothing else.
pub struct StatementPage {
    pub heading: Heading,
    pub statement: Option<Document>,
    pub samples: Vec<Sample>,
}

impl Handout<'_> {
    pub fn into_page(self, host: &Host<'_>) -> Result<StatementPage> {
        self.warn_of_language(host.progress);
        let statement =
            self.statement.map(|own| Document::new(own, self.problem, host)).transpose()?;
        Ok(StatementPage { heading: self.heading, statement, samples: self.samples })
    }
}

impl Document {
    /// Warns of what a page cannot show.
    pub fn new(source: Statement, problem: &Problem, host: &Host<'_>) -> Result<Self> {
        let (content, links, left_out) = match parse(&source, problem) {
            Some(mut parsed) => {
                let links =
                    parsed.pictures.iter().map(|link| (link.clone(), parsed.files.remove(link)));
                let links = Vec::from_iter(links);
                (Content::Latex(parsed.nodes), links, parsed.left_out)
            }
            None => {
                let (links, left_out) = in_markdown(&source.text);
                let path = |link: &str| source.resolve(problem, &link.replace("%20", " "), &[]);
                let links = links.into_iter().map(|link| (link.clone(), path(&link))).collect();
                (Content::Markdown(source.text.clone()), links, left_out)
            }
        };
        if let Some((_, path)) = source.sources.first().filter(|_| !left_out.is_empty()) {
            let what = text::some_of(left_out.iter());
            host.progress.warn(&format!("{}: a page cannot show {what}", path.display()));
        }
        let mut pictures = HashMap::new();
        for (link, path) in links {
            let picture = match path {
                None => Err("is not in the package".to_owned()),
                _ if pictures.len() >= MOST_PICTURES => {
                    Err(format!("comes after the first {MOST_PICTURES}"))
                }
                Some(path) => drawn(&path, host)?,
            };
            match picture {
                Ok(picture) => _ = pictures.insert(link, picture),
                Err(why) => {
                    host.progress.warn(&format!("the picture `{link}` is left out: it {why}"))
                }
            }
        }
        Ok(Self { content, pictures })
    }
}

/// The links of its pictures, and the formulas that cannot be converted.
fn in_markdown(markdown: &str) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut links, mut left_out) = (BTreeSet::new(), BTreeSet::new());
    for event in Parser::new_ext(markdown, MARKDOWN_OPTIONS) {
        let is_displayed = matches!(event, Event::DisplayMath(_));
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => _ = links.insert(dest_url.into_string()),
            Event::InlineMath(own) | Event::DisplayMath(own)
                if mathml(&own, is_displayed).is_none() =>
            {
                let shown = text::snippet(own.as_bytes(), 60);
                left_out.insert(format!("the formula `{shown}`, which stays as it was written"));
            }
            _ => {}
        }
    }
    (links, left_out)
}

/// Here and below, the error of a picture completes "it …".
fn drawn(path: &Path, host: &Host<'_>) -> Result<std::result::Result<Picture, String>> {
    Ok(match read(path, limits::FIGURE_BYTES) {
        Ok(pdf) if pdf.starts_with(b"%PDF") => pdf_as_png(&host.sandbox, &pdf)?,
        other => other,
    }
    .and_then(|bytes| Picture::of_file(&bytes, limits::FIGURE_BYTES)))
}

fn read(path: &Path, limit: u64) -> std::result::Result<Vec<u8>, String> {
    files::read(path, limit, "a picture")
        .map_err(|error| format!("cannot be read ({})", error.message))
}

pub fn read_picture(problem: &Problem, path: &Path) -> std::result::Result<Picture, String> {
    check_own(problem, path).map_err(|_| "is not in the package")?;
    Picture::of_file(&read(path, limits::PICTURE_BYTES)?, limits::PICTURE_BYTES)
}
