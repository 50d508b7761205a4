//! Precompiling the system headers that a C++ source starts with.
//!
//! It only ever saves time: whatever goes wrong, the source is then compiled in the plain way.

use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;

use super::compiler::{Compiler, LIMITS};
use super::source::{ReadProgram, Source};
use super::template::Template;
use crate::host::cache::CacheKey;
use crate::host::sandbox::{End, Limits, Run, make_readable};
use crate::util::{Digest, MIB, files};

const EVERYTHING: &str = "#include <bits/stdc++.h>\n";
const LARGEST: u64 = 200 * MIB;
/// Precompiling costs as much as it saves this many sources.
const PAYS_FROM: usize = 5;

/// Other threads wait for a header instead of making it too.
static PRECOMPILING: Mutex<()> = Mutex::new(());

#[derive(Serialize)]
struct PrecompiledHeader {
    compiler: Digest,
    command: Template,
    text: String,
    libraries: Digest,
}

impl CacheKey for PrecompiledHeader {
    /// How many sources have been compiled without it. `None` if precompiling it does not work.
    type Value = Option<usize>;
}

impl ReadProgram {
    pub fn includes_everything(&self) -> bool {
        let text = self.source.files.first().map(|main| String::from_utf8_lossy(&main.bytes));
        text.is_some_and(|text| leading_includes(&text).starts_with(EVERYTHING))
    }
}

/// Whether the source should precompile its header, after `earlier` others have done without.
fn is_worth_it(source: &Source, earlier: usize) -> bool {
    match source.similar_count {
        _ if source.is_one_of_many => true,
        Some(count) => count >= PAYS_FROM || earlier >= PAYS_FROM,
        // A source that is compiled twice is being worked on.
        None => earlier > 0,
    }
}

impl Compiler {
    /// `None` unless it compiled.
    pub fn run_with_precompiled_header(&self, source: &Source) -> Option<Run> {
        if self.language.precompile.is_empty()
            || source.units.len() != 1 + usize::from(source.uses_fork_server)
        {
            return None;
        }
        let text = match leading_includes(&String::from_utf8_lossy(&source.main().bytes)) {
            text if text.starts_with(EVERYTHING) => EVERYTHING.to_owned(),
            text if source.is_one_of_many && !text.is_empty() => text,
            _ => return None,
        };
        let header = Source {
            flags: source.flags.clone(),
            ..Source::new(text.clone().into(), Path::new("prelude"), &self.language)
        };
        let command = self.command(&self.language.compile, &header);
        let libraries = super::libraries::included_by([text.as_bytes()].into_iter());
        let key = &PrecompiledHeader { compiler: self.identity(), command, text, libraries };
        let path = self.precompiled(key, header, source)?;
        let run = self.run_including(source, &path);
        // The source is at fault, unless the file is damaged.
        if run.is_none() && !self.works(&path, &source.flags) {
            let _ = fs::remove_file(path);
        }
        run
    }

    fn precompiled(
        &self,
        key: &PrecompiledHeader,
        header: Source,
        source: &Source,
    ) -> Option<PathBuf> {
        let _alone = PRECOMPILING.lock();
        let path = self.cache.plain_file(key, "gch", LARGEST)?;
        if path.exists() {
            return Some(path);
        }
        let earlier = self.cache.get(key).unwrap_or(Some(0))?;
        if !is_worth_it(source, earlier) {
            self.cache.put(key, &Some(earlier + 1));
            return None;
        }
        let limits = Limits { output: LARGEST, ..LIMITS };
        let run =
            self.run_compiler(&header, self.language.precompile.words(), None, limits).ok()?;
        let is_made = matches!((run.end, &run.files[..]), (End::Exited(0), [file])
            if files::replace(&path, &file.bytes).is_ok() && make_readable(&path).is_ok());
        let works = is_made && self.works(&path, &header.flags);
        self.cache.put(key, &works.then_some(earlier));
        if !works {
            let _ = fs::remove_file(&path);
        }
        works.then_some(path)
    }

    fn works(&self, path: &Path, flags: &[String]) -> bool {
        let probe = self.language.probe.clone().unwrap_or_default().into_bytes();
        let flags = [flags, &["-fsyntax-only".to_owned()]].concat();
        let source = Source { flags, ..Source::new(probe, Path::new("probe"), &self.language) };
        self.run_including(&source, path).is_some()
    }

    /// The compiler looks for `NAME.gch` before `NAME`, which does not exist.
    fn run_including(&self, source: &Source, path: &Path) -> Option<Run> {
        let flags = ["-include".to_owned(), path.with_extension("").to_str()?.to_owned()];
        let run = self.run_compiler(source, &flags, Some(path.to_owned()), LIMITS).ok()?;
        (run.end == End::Exited(0)).then_some(run)
    }
}

/// The `#include <…>` lines before anything but comments, so that no macro can bear on them.
fn leading_includes(mut rest: &str) -> String {
    let mut includes = String::new();
    loop {
        rest = rest.trim_start();
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if let Some((_, after)) =
            rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/"))
        {
            rest = after;
        } else if line.starts_with("//") && !line.trim_end().ends_with('\\') {
            rest = after;
        } else if let Some((name, _)) = system_header(line) {
            includes += &format!("#include <{name}>\n");
            rest = rest.split_once('>').map_or("", |(_, after)| after);
        } else {
            return includes;
        }
    }
}

fn system_header(line: &str) -> Option<(&str, &str)> {
    let named = line.strip_prefix('#')?.trim_start().strip_prefix("include")?;
    named.trim_start().strip_prefix('<')?.split_once('>')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leading_includes_end_at_whatever_could_change_a_header() {
        for (source, includes) in [
            (
                "/* a\n#include <x> */ // b\n#include<map> // c\n# include <set>\nint a;",
                "#include <map>\n#include <set>\n",
            ),
            ("#include <map>\n#define NDEBUG\n#include <cassert>\n", "#include <map>\n"),
            ("#pragma GCC optimize(3)\n#include <map>\n", ""),
            ("// goes on \\\n#include <map>\n", ""),
            ("#include \"mine.h\"\n#include <map>\n", ""),
        ] {
            assert_eq!(leading_includes(source), includes, "{source}");
        }
    }
}
