//! From tokens to the tree: the commands that `prelude.tex` cannot define.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use super::input::{Input, Macro, Macros};
use super::node::{Element, Node, plain_text};
use super::tokens::{Token, command, source};
use super::tree::Tree;
use crate::formats::statement::markdown::SampleMark;
use crate::formats::statement::maths::mathml;
use crate::formats::statement::words::Words;
use crate::util::{files, limits, text};

const PRELUDE: &str = include_str!("prelude.tex");
const PICTURES: [&str; 7] = ["pdf", "png", "jpg", "jpeg", "PDF", "PNG", "JPG"];
const FORMULAS: [&str; 7] =
    ["equation", "align", "gather", "multline", "eqnarray", "displaymath", "math"];
const DRAWINGS: [&str; 2] = ["tikzpicture", "picture"];
const TEXT_WIDTH_CM: f64 = 16.4;
const MOST_INCLUDES: usize = 100;

/// The file that a link means, with or without one of some endings.
pub type Resolve<'a> = &'a dyn Fn(&str, &[&str]) -> Option<PathBuf>;

#[derive(Default)]
pub struct Parsed {
    pub nodes: Vec<Node>,
    pub title: Option<String>,
    /// Those that it names and may use, by their links.
    pub files: BTreeMap<String, PathBuf>,
    pub pictures: BTreeSet<String>,
    /// Those that it asks for, with their options.
    pub packages: Vec<(String, String)>,
    /// What the tree lacks, as in "the command `\foo`".
    pub left_out: BTreeSet<String>,
}

pub fn parse(text: &str, words: &Words, resolve: Resolve<'_>) -> Parsed {
    // A reference can come before its label.
    let (_, labels) = Reader::read(text, words, resolve, HashMap::new());
    Reader::read(text, words, resolve, labels).0
}

struct Reader<'a> {
    words: &'a Words,
    resolve: Resolve<'a>,
    input: Input,
    tree: Tree,
    parsed: Parsed,
    /// Ours for text. A formula knows its own commands.
    text_macros: Macros,
    macros: Macros,
    labels: HashMap<String, usize>,
    /// Of figures and of tables.
    counts: [usize; 2],
    is_in_table: bool,
    includes: usize,
}

impl<'a> Reader<'a> {
    fn read(
        text: &str,
        words: &'a Words,
        resolve: Resolve<'a>,
        labels: HashMap<String, usize>,
    ) -> (Parsed, HashMap<String, usize>) {
        let (input, tree, parsed, text_macros, macros, counts, is_in_table, includes) =
            Default::default();
        let mut reader = Self {
            words,
            resolve,
            input,
            tree,
            parsed,
            text_macros,
            macros,
            labels,
            counts,
            is_in_table,
            includes,
        };
        reader.input.push_text(PRELUDE);
        reader.run();
        reader.tree = Tree::default();
        reader.input.push_text(text);
        reader.run();
        if reader.input.is_endless() {
            reader.leave_out("all after a command that never ends".to_owned());
        }
        (Parsed { nodes: reader.tree.finish(), ..reader.parsed }, reader.labels)
    }

    fn leave_out(&mut self, what: String) {
        self.parsed.left_out.insert(what);
    }

    fn run(&mut self) {
        while let Some(token) = self.input.next() {
            match token {
                Token::Command(name) => self.command(&name),
                Token::Open => self.tree.open(None),
                Token::Close => self.tree.close_group(),
                Token::Space => self.tree.add_char(' '),
                Token::Char('~') => self.tree.add_char('\u{a0}'),
                Token::Char('$') => {
                    let is_displayed = self.input.takes(&Token::Char('$'));
                    let formula = self.input.until(|token| *token == Token::Char('$'));
                    let _ = is_displayed && self.input.takes(&Token::Char('$'));
                    self.formula(&formula, is_displayed);
                }
                Token::Char('&') if self.tree.close_within(|own| *own == Element::Row) => {
                    self.tree.open(Some(Element::Cell(1)))
                }
                Token::Char(c) => self.tree.add_char(c),
                Token::Literal(text) => self.tree.add(Node::Text(text)),
                Token::Parameter(_) => {}
            }
        }
    }

    fn find_macro(&self, name: &str) -> Option<Rc<Macro>> {
        self.macros.get(name).or(self.text_macros.get(name)).cloned()
    }

    fn command(&mut self, name: &str) {
        if let Some(own) = self.find_macro(name) {
            self.input.expand(&own);
        } else if !(self.define(name) || self.structure(name) || self.content(name)) {
            self.leave_out(format!("the command `\\{name}`"));
        }
    }

    /// This and the next two say whether `name` is one of theirs.
    fn define(&mut self, name: &str) -> bool {
        let new_name = |input: &mut Input| {
            input.takes(&Token::Char('*'));
            input.word().trim_start_matches('\\').to_owned()
        };
        match name {
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" | "@text" => {
                let (defined, own) = (new_name(&mut self.input), Rc::new(self.input.definition()));
                let macros = if name == "@text" { &mut self.text_macros } else { &mut self.macros };
                if name != "providecommand" || !macros.contains_key(&defined) {
                    macros.insert(defined, own);
                }
            }
            "newenvironment" | "renewenvironment" => {
                let (defined, start) = (new_name(&mut self.input), self.input.definition());
                let end = Macro { parameters: 0, default: None, body: self.input.argument() };
                self.text_macros.insert(format!("begin {defined}"), Rc::new(start));
                self.text_macros.insert(format!("end {defined}"), Rc::new(end));
            }
            "def" | "gdef" | "edef" => {
                let defined = new_name(&mut self.input);
                let pattern = self.input.until(|token| *token == Token::Open);
                let parameters =
                    pattern.iter().filter(|own| matches!(own, Token::Parameter(_))).count();
                let body = self.input.until(|token| *token == Token::Close);
                self.macros.insert(defined, Rc::new(Macro { parameters, default: None, body }));
            }
            "let" => {
                let defined = new_name(&mut self.input);
                self.input.takes(&Token::Char('='));
                let body = self.input.argument();
                let known = self.find_macro(source(&body).trim().trim_start_matches('\\'));
                let own =
                    known.unwrap_or_else(|| Rc::new(Macro { parameters: 0, default: None, body }));
                self.macros.insert(defined, own);
            }
            "@defined" => {
                let asked = new_name(&mut self.input);
                let is_defined = self.find_macro(&asked).is_some();
                self.input.push(&[command(if is_defined { "iftrue" } else { "iffalse" })]);
            }
            "iffalse" | "else" => self.skip_branch(),
            "usepackage" => {
                let options = source(&self.input.optional().unwrap_or_default());
                let names = self.input.word();
                let packages = names.split(',').map(|own| (own.trim().to_owned(), options.clone()));
                self.parsed.packages.extend(packages);
            }
            _ => return false,
        }
        true
    }

    fn skip_branch(&mut self) {
        let mut depth = 0;
        while let Some(token) = self.input.next() {
            let Token::Command(name) = token else { continue };
            match &*name {
                "fi" | "else" if depth == 0 => return,
                "fi" => depth -= 1,
                _ => {
                    depth += usize::from(
                        name.starts_with("if") && !["iff", "ifthenelse"].contains(&&*name),
                    )
                }
            }
        }
    }

    fn structure(&mut self, name: &str) -> bool {
        match name {
            "begin" => self.begin(),
            "end" => {
                let name = format!("end {}", self.input.word().trim_end_matches('*'));
                let end = self.find_macro(&name);
                self.input.push(&[Token::Close]);
                end.iter().for_each(|end| self.input.expand(end));
            }
            "@open" => {
                let kind = self.input.word();
                let element = self.element(&kind);
                self.tree.open(Some(element));
            }
            "item" => {
                self.tree.close_within(|own| matches!(own, Element::List { .. }));
                self.tree.open(Some(Element::Item));
                if let Some(label) = self.input.optional() {
                    self.input.push(
                        &[
                            &[command("textbf"), Token::Open],
                            &label[..],
                            &[Token::Close, Token::Space],
                        ]
                        .concat(),
                    );
                }
            }
            "\\" | "tabularnewline" => {
                self.input.takes(&Token::Char('*'));
                self.input.optional();
                match self.tree.close_within(|own| *own == Element::Table) {
                    true => self.input.push_text("\\@open{row}\\@open{cell}"),
                    false => self.tree.add(Node::LineBreak),
                }
            }
            "@columns" => self.tree.widen_cell(self.input.word().parse().unwrap_or(1)),
            "newline" => self.tree.add(Node::LineBreak),
            "par" => self.tree.add(Node::ParagraphBreak),
            "nextsample" => self.tree.add(Node::Samples(SampleMark::Next)),
            "remainingsamples" => self.tree.add(Node::Samples(SampleMark::Remaining)),
            "@length" => self.input.skip_length(),
            _ => return false,
        }
        true
    }

    fn element(&mut self, kind: &str) -> Element {
        match kind {
            "bold" => Element::Bold,
            "italic" => Element::Italic,
            "code" => Element::Code,
            "underline" => Element::Underline,
            "struck" => Element::Struck,
            "superscript" => Element::Superscript,
            "subscript" => Element::Subscript,
            "small" => Element::Small,
            "link" => Element::Link(self.input.word()),
            "section" => Element::Heading(2),
            "subsection" => Element::Heading(3),
            "centred" => Element::Centred,
            "quote" => Element::Quote,
            "aside" => Element::Aside(percent(&self.input.word()).unwrap_or(30)),
            "caption" => Element::Caption,
            "bullets" | "numbers" => Element::List { is_numbered: kind == "numbers" },
            "table" => Element::Table,
            "row" => Element::Row,
            "cell" => Element::Cell(1),
            _ => Element::Block,
        }
    }

    fn begin(&mut self) {
        let whole_name = self.input.word();
        let name = whole_name.trim_end_matches('*');
        if FORMULAS.contains(&name) || DRAWINGS.contains(&name) {
            let body = self.body_of(&whole_name);
            let own = match name {
                "align" | "eqnarray" => "aligned",
                "gather" | "multline" => "gather*",
                _ if DRAWINGS.contains(&name) => {
                    self.leave_out("a drawing, which only the PDF has".to_owned());
                    return self
                        .input
                        .push_text("\\par\\emph{(A drawing, which only the PDF has.)}\\par");
                }
                _ => return self.formula(&body, name != "math"),
            };
            let [start, end] =
                ["begin", "end"].map(|at| [Token::Literal(format!("\\{at}{{{own}}}"))]);
            return self.formula(&[&start, &body[..], &end].concat(), true);
        }
        self.tree.open(None);
        if ["figure", "wrapfigure", "table"].contains(&name) {
            self.is_in_table = name == "table";
        }
        match self.find_macro(&format!("begin {name}")) {
            Some(start) => self.input.expand(&start),
            None => self.leave_out(format!("the environment `{name}`")),
        }
    }

    fn body_of(&mut self, environment: &str) -> Vec<Token> {
        let mut body = Vec::new();
        loop {
            body.extend(self.input.until(|token| *token == command("end")));
            match self.input.word() {
                name if name == environment || name.is_empty() => return body,
                name => body.push(Token::Literal(format!("\\end{{{name}}}"))),
            }
        }
    }

    fn content(&mut self, name: &str) -> bool {
        match name {
            "(" | "[" => {
                let end = command(if name == "(" { ")" } else { "]" });
                let formula = self.input.until(|token| *token == end);
                self.formula(&formula, name == "[");
            }
            "ensuremath" => {
                let formula = self.input.argument();
                self.formula(&formula, false);
            }
            "#" | "$" | "%" | "&" | "_" | "{" | "}" | " " => {
                self.tree.add(Node::Text(name.to_owned()))
            }
            "@char" => {
                let code =
                    u32::from_str_radix(&self.input.word(), 16).ok().and_then(char::from_u32);
                self.tree.add(Node::Text(String::from_iter(code)));
            }
            "@code" => self.tree.add(Node::Code(source(&self.input.argument()))),
            "@word" => {
                let Words { input, output, interaction, scoring, notes, .. } = *self.words;
                let all = [input, output, interaction, scoring, notes];
                let word = self.input.word().parse().ok().and_then(|index: usize| all.get(index));
                self.tree.add(Node::Text(word.copied().unwrap_or_default().to_owned()));
            }
            "@number" => {
                let count = &mut self.counts[usize::from(self.is_in_table)];
                *count += 1;
                let kind = if self.is_in_table { self.words.table } else { self.words.figure };
                self.tree.add(Node::Text(format!("{kind} {count}: ")));
            }
            "label" => {
                _ = self
                    .labels
                    .insert(self.input.word(), self.counts[usize::from(self.is_in_table)])
            }
            "ref" => {
                let number = self.labels.get(&self.input.word());
                self.tree.add(Node::Text(number.map_or("?".to_owned(), usize::to_string)));
            }
            "problemname" => self.title(),
            "includegraphics" => {
                let options = source(&self.input.optional().unwrap_or_default()).replace(' ', "");
                let width = options.split(',').find_map(|own| percent(own.strip_prefix("width=")?));
                if let Some((link, _)) = self.file(&PICTURES) {
                    self.parsed.pictures.insert(link.clone());
                    self.tree.add(Node::Picture(link, width));
                }
            }
            "input" | "@listing" => self.include(name == "input"),
            _ => return false,
        }
        true
    }

    /// The title is read where it stands, into a tree of its own.
    fn title(&mut self) {
        let mut title = Input::default();
        title.push(&self.input.argument());
        // Its commands could ask for the title again.
        let nothing = Macro { parameters: 1, default: None, body: Vec::new() };
        self.text_macros.insert("problemname".to_owned(), Rc::new(nothing));
        let outer = (std::mem::replace(&mut self.input, title), std::mem::take(&mut self.tree));
        self.run();
        let text = plain_text(&std::mem::take(&mut self.tree).finish());
        (self.input, self.tree) = outer;
        let words = Vec::from_iter(text.split_whitespace());
        self.parsed.title = (!words.is_empty()).then(|| words.join(" "));
    }

    fn file(&mut self, endings: &[&str]) -> Option<(String, PathBuf)> {
        let argument = self.input.argument();
        let link = self.expanded(&argument).trim().trim_matches('"').to_owned();
        let Some(path) = (self.resolve)(&link, endings) else {
            self.leave_out(format!("the file `{link}`, which is not in the package"));
            return None;
        };
        self.parsed.files.insert(link.clone(), path.clone());
        Some((link, path))
    }

    fn include(&mut self, is_latex: bool) {
        let Some((link, path)) = self.file(&["tex"]) else { return };
        self.includes += 1;
        let bytes = files::read_clean(&path, limits::SOURCE_BYTES, "a statement");
        match bytes.ok().filter(|_| self.includes <= MOST_INCLUDES) {
            Some(bytes) if is_latex => self.input.push_text(&text::decode(&bytes)),
            Some(bytes) => self.tree.add(Node::Code(text::decode(&bytes).into_owned())),
            None => {
                self.leave_out(format!("the file `{link}`, which is too large or too often used"))
            }
        }
    }

    /// With the statement's own macros replaced.
    fn expanded(&mut self, tokens: &[Token]) -> String {
        let (end, mut plain) = (Token::Parameter(usize::MAX), Vec::new());
        self.input.push(&[tokens, std::slice::from_ref(&end)].concat());
        while let Some(token) = self.input.next().filter(|token| *token != end) {
            let name = if let Token::Command(name) = &token { &**name } else { "" };
            let in_formula = self.text_macros.get(&format!("formula@{name}"));
            match self.macros.get(name).or(in_formula).cloned() {
                Some(own) => self.input.expand(&own),
                None => plain.push(token),
            }
        }
        source(&plain)
    }

    fn formula(&mut self, tokens: &[Token], is_displayed: bool) {
        let formula = self.expanded(tokens);
        match mathml(&formula, is_displayed) {
            Some(mathml) => self.tree.add(Node::Maths(mathml)),
            None => {
                let shown = text::snippet(formula.as_bytes(), 60);
                self.leave_out(format!("the formula `{shown}`, which stays as it was written"));
                self.tree
                    .add(Node::Element(Element::Code, vec![Node::Text(format!("${formula}$"))]));
            }
        }
    }
}

/// Of the text's width.
fn percent(length: &str) -> Option<u32> {
    let unit = length.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = length[..length.len() - unit.len()].parse().unwrap_or(1.0);
    let units = [("cm", 1.0), ("mm", 0.1), ("in", 2.54), ("pt", 0.035), ("px", 0.035)];
    let share = match units.iter().find(|(name, _)| *name == unit.trim()) {
        Some((_, centimetres)) => centimetres / TEXT_WIDTH_CM,
        None => (unit.is_empty() || unit.trim().ends_with("width")).then_some(1.0)?,
    };
    Some(((100.0 * number * share) as u32).clamp(1, 100))
}
