//! One source that holds many mutants, and runs those that its first argument names.
//!
//! The argument is `rinkside:MUTANTS:STEPS`, with commas between the mutants. A step is a pass through a site,
//! which is a place that has mutants, and a run that takes more steps exits with 9. Mutant -1 is the original.
//! So is -2, which also ends its output with a line `rinkside:` and the count of each site.

mod sites;

use std::collections::BTreeMap;
use std::ops::Range;

use super::finder::Mutation;
use super::syntax::{Language, Syntax, parts};
use sites::{Form, site_of};

pub const OUT_OF_STEPS: i32 = 9;
const COUNTS: &str = "\nrinkside:";

#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Original,
    /// The original, counting its steps.
    Counting,
    /// By their places among the mutations. Of those at one site, only the first has an effect.
    Mutants(&'a [usize]),
}

impl Choice<'_> {
    pub fn argument(self, most_steps: Option<u64>) -> String {
        let numbers = match self {
            Self::Original => "-1".to_owned(),
            Self::Counting => "-2".to_owned(),
            Self::Mutants(all) => Vec::from_iter(all.iter().map(usize::to_string)).join(","),
        };
        format!("rinkside:{numbers}:{}", most_steps.unwrap_or(u64::MAX).min(1 << 62))
    }
}

/// Takes the counts off the end of what a counting run printed.
pub fn take_counts(output: &mut Vec<u8>) -> Option<Vec<u64>> {
    let start = memchr::memmem::rfind(output, COUNTS.as_bytes())?;
    let words = std::str::from_utf8(&output[start + COUNTS.len()..]).ok()?.split_whitespace();
    let counts = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    output.truncate(start);
    Some(counts)
}

#[derive(Default)]
pub struct Switches {
    pub source: Vec<u8>,
    /// For each mutation that is in it.
    pub site_of: BTreeMap<usize, usize>,
    /// The mutations that an error on each line may be due to.
    suspects: BTreeMap<usize, Vec<usize>>,
}

struct Site {
    span: Range<usize>,
    form: Form,
    mutations: Vec<usize>,
}

struct Writer<'a> {
    syntax: Syntax<'a>,
    mutations: &'a [Mutation],
    /// By their starts, and the outer before the inner.
    sites: &'a [Site],
    next_site: usize,
    line: usize,
    made: Switches,
}

impl Switches {
    /// With those of the `wanted` mutations that can be switched.
    pub fn new(
        language: Language,
        source: &[u8],
        mutations: &[Mutation],
        wanted: &[usize],
    ) -> Self {
        let (Some(tree), syntax) = (language.parse(source), Syntax { language, source }) else {
            return Self::default();
        };
        let mut places = BTreeMap::<_, Vec<usize>>::new();
        for &index in wanted {
            if let Some((span, form)) = site_of(syntax, tree.root_node(), &mutations[index]) {
                places.entry((span.start, usize::MAX - span.end, form)).or_default().push(index);
            }
        }
        let site = |((start, end, form), mutations)| Site {
            span: start..usize::MAX - end,
            form,
            mutations,
        };
        let sites = Vec::from_iter(places.into_iter().map(site));
        let mut writer = Writer {
            syntax,
            mutations,
            sites: &sites,
            next_site: 0,
            line: 1,
            made: Self::default(),
        };
        // The includes stay first, so that they can be precompiled.
        let is_code = |node: &&tree_sitter::Node<'_>| {
            !["preproc_include", "future_import_statement"].contains(&node.kind())
        };
        let first_code =
            parts(tree.root_node()).iter().find(is_code).map_or(0, |own| own.start_byte());
        let (runtime, start) = match language {
            Language::C | Language::Cpp => (include_str!("switch.h"), first_code),
            Language::Python => (include_str!("switch.py"), first_code),
            Language::Java => (include_str!("switch.java"), source.len()),
            Language::Rust => (include_str!("switch.rs.txt"), source.len()),
        };
        writer.write_source(0..start);
        let runtime = runtime.replace("SITES", &sites.len().max(1).to_string());
        writer.write(format!("\n{}", runtime.replace("MUTANTS", &mutations.len().to_string())));
        writer.write_source(start..source.len());
        let mut made = writer.made;
        if let (Language::Rust, Some(at)) =
            (language, memchr::memmem::find(&made.source, b"fn main("))
        {
            made.source.splice(at + 3..at + 3, *b"rinkside_");
            made.source.splice(..0, *b"#![allow(warnings)]");
        }
        made
    }

    /// The mutations that a compiler's message about the file called `name` points at.
    pub fn blamed_by(&self, message: &str, name: &str) -> Vec<usize> {
        let line_number = |line: &str| {
            let after = line.rsplit_once(name)?.1.trim_start_matches(['"', ',', ' ', ':']);
            let after = after.strip_prefix("line ").unwrap_or(after);
            after.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
        };
        let lines =
            message.lines().filter(|line| !line.contains("warning:")).filter_map(line_number);
        lines.filter_map(|line| self.suspects.get(&line)).flatten().copied().collect()
    }
}

impl Writer<'_> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.line += memchr::memchr_iter(b'\n', text.as_ref()).count();
        self.made.source.extend_from_slice(text.as_ref());
    }

    fn blame(&mut self, first_line: usize, mutations: &[usize]) {
        for line in first_line..=self.line {
            self.made.suspects.entry(line).or_default().extend(mutations);
        }
    }

    /// With the sites that are in it.
    fn write_source(&mut self, Range { mut start, end }: Range<usize>) {
        while let Some(site) = self.sites.get(self.next_site).filter(|site| site.span.start < end) {
            self.write(&self.syntax.source[start..site.span.start]);
            self.next_site += 1;
            self.write_site(self.next_site - 1, site);
            start = site.span.end;
        }
        self.write(&self.syntax.source[start..end]);
    }

    /// Each mutant has lines of its own, so that a compiler's message says which one is at fault.
    fn write_site(&mut self, number: usize, Site { span, form, mutations }: &Site) {
        let Syntax { language, source } = self.syntax;
        let before = &source[..span.start];
        let margin = String::from_utf8_lossy(
            &before[memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..],
        );
        let (left, right) = match form {
            Form::Condition => ("static_cast<bool>(", ")"),
            Form::Iterated => ("Box::new((", ").into_iter()) as Box<dyn Iterator<Item = _>>"),
            Form::Expression if language != Language::Rust => ("(", ")"),
            _ => ("", ""),
        };
        // What starts the site, each mutant, what comes before the original, and what ends the site.
        let (start, branch, last, end) = match (language, form) {
            (Language::Python, Form::Statement) => {
                ("", format!("if TEST: CODE\n{margin}el"), "se: ", "")
            }
            (Language::Python, _) => ("(\n", "CODE if TEST else\n".to_owned(), "", "\n)"),
            (_, Form::Statement) => ("{\n", "if (TEST) { CODE } else\n".to_owned(), "{ ", " }\n}"),
            (Language::Rust, _) => ("(\n", "if TEST { CODE } else\n".to_owned(), "{ ", " }\n)"),
            _ => ("(\n", "TEST ? CODE :\n".to_owned(), "", "\n)"),
        };
        let owner = match language {
            Language::Java => "RinksideSwitch.",
            Language::Rust => "crate::rinkside_switch::",
            _ => "",
        };
        self.write(start);
        for (rank, &index) in mutations.iter().enumerate() {
            let call =
                if rank == 0 { format!("at({number}, {index})") } else { format!("is({index})") };
            let branch = branch.replacen("TEST", &format!("{owner}rinkside_{call}"), 1);
            let (head, tail) = branch.split_once("CODE").unwrap_or_default();
            let (code, first_line) =
                (self.mutations[index].apply_within(source, span.clone()), self.line);
            self.write([head.as_bytes(), left.as_bytes(), &code, right.as_bytes()].concat());
            self.blame(first_line, &[index]);
            self.write(tail);
            self.made.site_of.insert(index, number);
        }
        let first_line = self.line;
        self.write([last, left].concat());
        self.write_source(span.clone());
        self.write([right, end].concat());
        self.blame(first_line, mutations);
    }
}
