//! An earlier run's results, to compare with.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::{FORMAT, JOURNAL_FILE, JSON_FILE};
use crate::util::{Error, Result, Verdict, files, limits, text};

/// A submission's result, as the JSON of `judge` has it.
#[derive(Clone, Deserialize)]
pub struct SavedResult {
    pub problem: Option<String>,
    pub id: Option<String>,
    pub path: String,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Mark {
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
}

#[derive(Deserialize)]
struct Document {
    format: Option<u32>,
    submissions: Vec<SavedResult>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Name {
    Id(String),
    Path(Option<String>, PathBuf),
}

impl SavedResult {
    pub fn mark(&self) -> Mark {
        Mark { verdict: self.verdict, score: self.score }
    }

    fn by_path(&self, problem: Option<String>) -> Name {
        let path = Path::new(&self.path);
        Name::Path(problem, path.strip_prefix(".").unwrap_or(path).to_owned())
    }
}

pub struct Earlier {
    /// With whether the new run has it too.
    marks: Vec<(Mark, bool)>,
    places: HashMap<Name, usize>,
    has_ids: bool,
}

impl Earlier {
    /// `path` is a folder that `--out` wrote, or a file of what `--json` printed.
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(JSON_FILE) } else { path.to_owned() };
        if !file.exists() && path.join(JOURNAL_FILE).exists() {
            return Err(Error::usage(format!("the run in {} is unfinished", path.display()))
                .hint("its own command goes on with it"));
        }
        files::checked_size(&file, u64::MAX, "")?;
        let streamed = serde_json::from_reader(BufReader::new(
            File::open(&file).map_err(|cause| files::unreadable(&file, cause))?,
        ));
        // A shell's `>` or an editor may have changed the encoding.
        let cleaned = |cause| {
            let bytes = files::read(&file, limits::TEST_BYTES, "results").map_err(|_| cause)?;
            serde_json::from_slice(&text::clean(bytes))
        };
        let document: Document = streamed.or_else(cleaned).map_err(|cause| {
            Error::usage(format!("{} holds no results of `judge`: {cause}", file.display()))
                .hint("name a folder that --out wrote, or a file of what --json printed")
        })?;
        if document.format > Some(FORMAT) {
            return Err(Error::usage(format!("{} needs a newer Rinkside", file.display())));
        }
        let mut earlier = Self { marks: Vec::new(), places: HashMap::new(), has_ids: false };
        for (place, saved) in document.submissions.into_iter().enumerate() {
            earlier.has_ids |= saved.id.is_some();
            earlier.marks.push((saved.mark(), false));
            earlier.places.insert(saved.by_path(saved.problem.clone()), place);
            earlier.places.extend(saved.id.map(|id| (Name::Id(id), place)));
        }
        Ok(earlier)
    }

    /// By the id if both runs have ids, and otherwise by the problem and the path.
    pub fn mark_of(&mut self, now: &SavedResult) -> Option<Mark> {
        let names = match now.id.clone().filter(|_| self.has_ids) {
            Some(id) => vec![Name::Id(id)],
            None => vec![now.by_path(now.problem.clone()), now.by_path(None)],
        };
        let (mark, is_matched) =
            &mut self.marks[*names.iter().find_map(|name| self.places.get(name))?];
        *is_matched = true;
        Some(*mark)
    }

    pub fn unmatched(&self) -> usize {
        self.marks.iter().filter(|(_, is_matched)| !is_matched).count()
    }
}
