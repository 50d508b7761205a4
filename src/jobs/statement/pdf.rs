//! One problem as a PDF: the files that TeX is given, which are all that it can read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::handout::{Handout, Heading};
use super::tex_log::{self, Origins};
use super::tex_samples;
use crate::formats::statement::{Statement, Words, escaped, to_latex};
use crate::host::toolchain::tex::{MAIN_FILE, Tex};
use crate::host::{File, Host};
use crate::problem::Printing;
use crate::util::{Error, Place, Result, files, limits, text};

/// What the class writes into every PDF.
pub const MARK: &str = "(Rinkside statement)";
const CLASS: &str = include_str!("rinkside.cls");
const STATEMENT_FILE: &str = "rinkside-statement.tex";
/// The class does their work, and they would clash with it.
const REPLACED_PACKAGES: [&str; 10] = [
    "inputenc",
    "fontenc",
    "babel",
    "polyglossia",
    "geometry",
    "hyperref",
    "olymp",
    "ulem",
    "xcolor",
    "lmodern",
];
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// A statement as LaTeX.
struct Source {
    text: String,
    /// By the names that the text has for them.
    files: BTreeMap<String, PathBuf>,
    /// For Markdown, the line that each line of the text comes from.
    lines: Vec<usize>,
}

impl Handout<'_> {
    pub fn typeset(&self, host: &Host<'_>, tex: &Tex) -> Result<Vec<u8>> {
        let statement =
            self.statement.as_ref().ok_or_else(|| Error::package("there is no statement"))?;
        self.warn_of_language(host.progress);
        host.progress.stage("typesetting", None);
        let source = match statement.is_markdown {
            true => self.of_markdown(statement, host),
            false => self.of_latex(statement),
        };
        let mut all =
            vec![File { name: STATEMENT_FILE.to_owned(), bytes: source.text.into_bytes() }];
        for (name, path) in source.files.iter().filter(|(name, _)| !name.starts_with("rinkside")) {
            let bytes = files::read(path, limits::PROGRAM_BYTES, "a statement's file")?;
            all.push(File { name: name.clone(), bytes });
        }
        let place = |name: &str, line: usize| match source.files.get(name) {
            Some(path) => {
                let bytes = files::read_clean(path, limits::SOURCE_BYTES, "a statement").ok()?;
                Some(Place::of_line(path, &text::decode(&bytes), line))
            }
            None => {
                statement.place(source.lines.get(line.saturating_sub(1)).copied().unwrap_or(line))
            }
        };
        let names = Vec::from_iter(source.files.keys().map(String::as_str));
        let origins = Origins { main: STATEMENT_FILE, others: &names, place: &place };
        let document = Document {
            printing: self.contest.map(|own| own.printing).unwrap_or_default(),
            words: self.heading.words,
            preamble: self.preamble(&all),
            body: format!(
                "{}\\input{{{STATEMENT_FILE}}}\\par\n\\remainingsamples\n",
                title(&self.heading)
            ),
        };
        document.typeset(host, tex, all, Some(&origins))
    }

    fn preamble(&self, files: &[File]) -> String {
        let draws = files
            .iter()
            .any(|own| own.name.ends_with(".tex") && text::contains(&own.bytes, "tikz"));
        let mut preamble = if draws { "\\usepackage{tikz}\n" } else { "" }.to_owned();
        let asked = self.parsed.iter().flat_map(|parsed| &parsed.packages);
        for (name, options) in asked.filter(|(name, _)| !REPLACED_PACKAGES.contains(&&**name)) {
            preamble += &format!("\\wantpackage{{{options}}}{{{name}}}\n");
        }
        // A booklet numbers its pages itself.
        preamble += if self.contest.is_some() { "\\pagestyle{empty}\n" } else { "" };
        for own in self.contest.iter().flat_map(|contest| &contest.problems) {
            preamble += &format!("\\problemlabel{{{}}}{{{}}}\n", own.id, own.letter);
        }
        preamble += &format!("\\newcommand\\problemyamlname{{{}}}\n", escaped(&self.heading.title));
        preamble + &tex_samples::definitions(&self.samples, &self.heading.words)
    }

    fn of_markdown(&self, statement: &Statement, host: &Host<'_>) -> Source {
        let mut files = BTreeMap::new();
        let sample = |code: &str| {
            let index = self.samples.iter().position(|sample| sample.is_shown_by(code))?;
            Some(format!("\\showsample{{{}}}\n\n", index + 1))
        };
        let picture = |link: &str| {
            let path = statement.resolve(self.problem, &link.replace("%20", " "), &[]);
            let is_picture = |path: &PathBuf| PICTURES.contains(&&*ending(path));
            let Some(path) = path.filter(is_picture) else {
                host.progress.warn(&format!(
                    "the picture `{link}` is left out: it has to be a PNG, JPEG or PDF file in the package"
                ));
                return None;
            };
            let name = format!("picture{}.{}", files.len(), ending(&path));
            files.insert(name.clone(), path);
            Some(name)
        };
        let (text, lines) = to_latex(&statement.text, sample, picture);
        Source { text, files, lines }
    }

    fn of_latex(&self, statement: &Statement) -> Source {
        let mut files = BTreeMap::from_iter(statement.companions.iter().cloned());
        // The statement may be a whole document, and the samples still have to follow it.
        let mut text =
            statement.text.replace("\\begin{document}", "").replace("\\end{document}", "");
        for (link, path) in self.parsed.iter().flat_map(|parsed| &parsed.files) {
            // TeX cannot look above its folder, so such a file gets another name.
            let inside =
                files::inside(Path::new(link)).map(|own| own.to_string_lossy().into_owned());
            let name = inside.unwrap_or_else(|| {
                let name = format!("outside{}.{}", files.len(), ending(path));
                text = text.replace(&format!("{{{link}}}"), &format!("{{{name}}}"));
                name
            });
            let own_ending = path.extension().unwrap_or_default().to_string_lossy();
            let lacks_ending = !own_ending.is_empty() && !name.ends_with(&format!(".{own_ending}"));
            files.insert(
                if lacks_ending { format!("{name}.{own_ending}") } else { name },
                path.clone(),
            );
        }
        Source { text, files, lines: Vec::new() }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn title(Heading { title, words, letter, color, facts, .. }: &Heading) -> String {
    let label = letter.as_ref().map(|letter| format!("{} {letter}", words.problem));
    let facts = facts.iter().map(|(name, value)| format!("\\fact{{{name}}}{{{}}}", escaped(value)));
    format!(
        "\\problemheading{{{}}}{{{}}}{{{}}}{{{}}}\n",
        label.unwrap_or_default(),
        color_digits(color.as_deref()),
        escaped(title),
        String::from_iter(facts)
    )
}

/// As the class takes a colour.
pub fn color_digits(color: Option<&str>) -> String {
    color.unwrap_or_default().trim_start_matches('#').to_uppercase()
}

/// The main file.
pub struct Document {
    pub printing: Printing,
    pub words: Words,
    pub preamble: String,
    pub body: String,
}

impl Document {
    pub fn typeset(
        &self,
        host: &Host<'_>,
        tex: &Tex,
        mut files: Vec<File>,
        origins: Option<&Origins<'_>>,
    ) -> Result<Vec<u8>> {
        let Self { printing, words, preamble, body } = self;
        let Words { language, input, output, interaction, scoring, notes, figure, table, .. } =
            words;
        let words = format!(
            "\\setwords{{{language}}}{{{input}}}{{{output}}}{{{interaction}}}{{{scoring}}}{{{notes}}}{{{figure}}}{{{table}}}\n"
        );
        let sources = files.iter().filter(|own| own.name.ends_with(".tex"));
        let sources = Vec::from_iter(sources.map(|own| String::from_utf8_lossy(&own.bytes)));
        let chars =
            provided_chars(sources.iter().map(|own| &**own).chain([&*words, preamble, body]));
        let paper = if printing.is_letter_size { "letterpaper" } else { "a4paper" };
        let main = format!(
            "\\documentclass[{paper}]{{rinkside}}\n{chars}{words}{preamble}\\begin{{document}}\n{body}\\end{{document}}\n"
        );
        files.push(File { name: MAIN_FILE.to_owned(), bytes: main.into_bytes() });
        files.push(File { name: "rinkside.cls".to_owned(), bytes: CLASS.into() });
        let typeset = tex.typeset(&host.sandbox, files)?;
        let pdf = typeset.pdf.map_err(|why| tex_log::error(&typeset.log, &why, origins))?;
        host.progress.warn_all(&tex_log::warnings(&typeset.log));
        Ok(pdf)
    }
}

/// Has the class look for a font for each character beyond ASCII.
fn provided_chars<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    let chars = BTreeSet::from_iter(texts.flat_map(str::chars).filter(|c| *c > '\u{a0}'));
    let provide = |c: char| {
        let kind = match c {
            '\u{3040}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' => "ideograph",
            '×' | '·' | '±' | '÷' | '…' | 'α'..='ω' | '\u{2190}'..='\u{22ff}' => "sign",
            _ => "letter",
        };
        format!("\\provide{kind}{{{}}}\n", u32::from(c))
    };
    chars.into_iter().map(provide).collect()
}
