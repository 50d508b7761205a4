//! A statement in one language, and the files that it may use.

use std::path::{Path, PathBuf};

use crate::formats::discover::is_contest;
use crate::host::Part;
use crate::problem::Problem;
use crate::util::{Place, files};

/// Or an editorial.
#[derive(Default)]
pub struct Statement {
    pub text: String,
    pub is_markdown: bool,
    /// An ISO 639 code.
    pub language: String,
    /// Whether its file's name says so.
    pub states_language: bool,
    /// Where the paths of its pictures start.
    pub folder: PathBuf,
    /// The other files that its format keeps with it.
    pub companions: Vec<Part>,
    /// The files that `text` was put together from, each with the number of lines before it.
    pub sources: Vec<(usize, PathBuf)>,
}

impl Statement {
    /// The file and the line that a line of `text` comes from. Lines count from 1.
    pub fn place(&self, line: usize) -> Option<Place> {
        let (before, path) = self.sources.iter().rfind(|(before, _)| *before < line)?;
        let lines = Vec::from_iter(self.text.split_inclusive('\n').skip(*before));
        Some(Place::of_line(path, &lines.concat(), line - before))
    }

    /// The file that `link` means, with or without one of `endings`, if the package or its contest
    /// holds it. The tools of other formats start from either of those too.
    pub fn resolve(&self, problem: &Problem, link: &str, endings: &[&str]) -> Option<PathBuf> {
        let root = problem.root.as_deref()?;
        let above = root.join("..");
        let listed = problem.contest_file.as_deref().and_then(Path::parent);
        let contest = listed.or(Some(&*above).filter(|above| is_contest(above)));
        let bound = files::or_here(contest.unwrap_or(root)).canonicalize().ok()?;
        let names = endings.iter().map(|ending| format!("{link}.{ending}"));
        let names = Vec::from_iter([link.to_owned()].into_iter().chain(names));
        let paths = [&self.folder, root, &above]
            .into_iter()
            .flat_map(|start| names.iter().map(move |name| start.join(name)));
        let is_held = |path: &PathBuf| path.canonicalize().is_ok_and(|own| own.starts_with(&bound));
        paths.filter(|path| path.is_file()).find(is_held)
    }
}
