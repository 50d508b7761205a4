//! Solutions that read and write files of their own choosing, as some contests ask.
//!
//! A plain folder does not say what those files are called, so the names are taken from the source.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::host::{Call, End, File, Limit, Limits, Program, Run};
use crate::util::{Result, files, text};

const MOST_INPUTS: usize = 8;
const INPUT_ENDINGS: [&str; 2] = ["in", "inp"];
const PLAIN_ENDINGS: [&str; 2] = ["txt", "dat"];
const OUTPUT_WORDS: [&str; 3] = ["out", "ans", "res"];
const LOG_WORDS: [&str; 3] = ["err", "log", "debug"];

static LITERAL: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?-u)"[\w.%{}/-]{1,60}"|'[\w.%{}/-]{2,60}'"#).ok());

#[derive(Debug, Default)]
pub struct OwnFiles {
    inputs: BTreeSet<String>,
    /// Whether the source has one of them whole. Otherwise they are put together from its strings.
    names_input: bool,
    names_output: bool,
}

impl OwnFiles {
    pub fn of(program: &Program) -> Self {
        let is_compiled_in = |name: &str| {
            program.runner.files().iter().any(|file| text::contains(&file.bytes, name))
        };
        let source = program.source.files.first().map_or(&[][..], |file| &file.bytes);
        Self::in_source(&String::from_utf8_lossy(source), is_compiled_in)
    }

    fn in_source(source: &str, is_compiled_in: impl Fn(&str) -> bool) -> Self {
        let (mut own, mut stems, mut endings) = (Self::default(), Vec::new(), BTreeSet::new());
        for Literal { text, before, is_conditional } in literals(source) {
            let name = text.trim_start_matches("./");
            let Some((stem, ending)) = name.rsplit_once('.').filter(|_| !name.contains('/')) else {
                stems.extend((is_plain(name) && may_name_the_task(before)).then_some(name));
                continue;
            };
            let lowercase = name.to_lowercase();
            let has_any = |words: [&str; 3]| words.iter().any(|word| lowercase.contains(word));
            let is_text = files::has_extension(format!("x{lowercase}"), &PLAIN_ENDINGS);
            let is_input = INPUT_ENDINGS.contains(&&*ending.to_lowercase())
                || is_text && !has_any(OUTPUT_WORDS) && !has_any(LOG_WORDS);
            let is_output = is_text || OUTPUT_WORDS.contains(&&*ending.to_lowercase());
            // Most often the name is under `#ifndef ONLINE_JUDGE`.
            if !(is_input || is_output) || is_conditional && !is_compiled_in(name) {
                continue;
            }
            match (is_input, is_plain(stem)) {
                (true, true) => own.names_input |= own.inputs.insert(name.to_owned()),
                (true, false) => _ = endings.insert(ending),
                (false, _) => own.names_output |= has_any(OUTPUT_WORDS),
            }
        }
        let joined =
            stems.iter().flat_map(|stem| endings.iter().map(move |own| format!("{stem}.{own}")));
        own.inputs = own.inputs.into_iter().chain(joined).take(MOST_INPUTS).collect();
        own
    }

    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && !self.names_output
    }

    /// Gives it the input under each name too. The run's `stdout` is its output, wherever it wrote that.
    /// Also returns what to tell the user, if files had a part in the run.
    pub fn run(&self, program: &Program, call: Call<'_>) -> Result<(Run, Option<String>)> {
        let copy = |name: &String| File { name: name.clone(), bytes: call.stdin.to_vec() };
        let files = &Vec::from_iter(self.inputs.iter().map(copy));
        // Files count as memory, and all but one of these are only guesses.
        let spare = (files.len().saturating_sub(1) * call.stdin.len()) as u64;
        let limits = Limits { memory: call.limits.memory + spare, ..call.limits };
        let mut run = program.run(Call { files, limits, collect_files: true, ..call })?;
        let mut written = std::mem::take(&mut run.files);
        written.retain(|file| !files.contains(file));
        let output = self.output_among(written, run.stdout.trim_ascii().is_empty());
        let uses = match (&output, self.inputs.first().filter(|_| self.names_input)) {
            (Some(File { name, .. }), _) => Some(format!("writes its output to {name}")),
            (None, input) => input.map(|name| format!("finds the input in {name} too")),
        };
        if let Some(File { bytes, .. }) = output {
            run.stdout = bytes;
        }
        if run.end == End::Exited(0) && run.stdout.len() as u64 > limits.output {
            run.end = End::Exceeded(Limit::Stdout);
        }
        Ok((run, uses))
    }

    /// What a program prints beside `sum.in` and `sum.out` is for debugging. Any other file is the
    /// output only if it prints nothing.
    fn output_among(&self, written: Vec<File>, is_silent: bool) -> Option<File> {
        let rank = |file: &File| {
            let name = file.name.to_lowercase();
            let is_partner = name.rsplit_once("out").is_some_and(|(start, end)| {
                let as_input = INPUT_ENDINGS.map(|word| format!("{start}{word}{end}"));
                self.inputs.iter().any(|own| as_input.contains(&own.to_lowercase()))
            });
            let stem = Path::new(&name).with_extension("");
            let is_log =
                LOG_WORDS.iter().any(|word| name.ends_with(word) || stem == Path::new(word));
            match is_partner && (is_silent || !file.bytes.is_empty()) {
                true => Some(0),
                false if !is_silent || is_log => None,
                false => Some(2 - usize::from(OUTPUT_WORDS.iter().any(|word| name.contains(word)))),
            }
        };
        let ranked = written.into_iter().filter_map(|file| Some((rank(&file)?, file)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, file)| file)
    }
}

fn is_plain(stem: &str) -> bool {
    !stem.is_empty() && !stem.contains(['%', '{', '}', '/'])
}

/// As in `setIO("sum")`, `name = "sum"` and `#define TASK "sum"`.
fn may_name_the_task(before: &str) -> bool {
    let before = before.trim().to_lowercase();
    let prints = ["print", "puts", "write", "scanf"].iter().any(|word| before.contains(word));
    before.starts_with("#define")
        || !prints && before.ends_with(['(', '=']) && !before.ends_with("==")
}

/// A short string without spaces.
struct Literal<'s> {
    text: &'s str,
    /// On its line.
    before: &'s str,
    is_conditional: bool,
}

fn literals(source: &str) -> Vec<Literal<'_>> {
    let (mut found, mut depth, mut is_in_comment) = (Vec::new(), 0_usize, false);
    for line in source.lines().map(str::trim_start) {
        let directive = line.strip_prefix('#').map(str::trim_start);
        let is_left_out = is_in_comment || line.starts_with("/*");
        is_in_comment = is_left_out && !line.contains("*/");
        match directive {
            _ if is_left_out => continue,
            Some(own) if own.starts_with("if") && !own.trim_end().ends_with(':') => depth += 1,
            Some(own) if own.starts_with("endif") => depth = depth.saturating_sub(1),
            _ => {}
        }
        if directive.is_none_or(|own| own.starts_with("define")) {
            let code = line.split("//").next().unwrap_or_default();
            found.extend(LITERAL.iter().flat_map(|regex| regex.find_iter(code)).map(|own| {
                Literal {
                    text: &code[own.start() + 1..own.end() - 1],
                    before: &code[..own.start()],
                    is_conditional: depth > 0,
                }
            }));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_whole_or_in_parts_and_never_from_code_that_is_left_out() {
        for (source, names) in [
            (r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#, "sum.in"),
            ("f = open('./INPUT.TXT'); g = open('OUTPUT.TXT', 'w')", "INPUT.TXT"),
            (
                "#define TASK \"SUM\"\nfreopen(TASK \".INP\", \"r\", stdin); puts(\"NO\");",
                "SUM.INP",
            ),
            ("open((s + \".in\").c_str());\nsetIO(\"sum\");\ncout << \"YES\";", "sum.in"),
            ("name = 'sum'\nopen(f'{name}.in')", "sum.in"),
            ("// open(\"a.in\")\n/*\nopen(\"b.in\")\n*/\n# open('c.in')", ""),
            ("#ifndef ONLINE_JUDGE\nopen(\"a.in\");\n#else\nopen(\"live.in\");\n#endif", "live.in"),
            (r#"printf("%.2f", 1.5); open("../a.in");"#, ""),
        ] {
            let own = OwnFiles::in_source(source, |name| name == "live.in");
            assert_eq!(Vec::from_iter(own.inputs).join(" "), names, "{source}");
        }
    }
}
