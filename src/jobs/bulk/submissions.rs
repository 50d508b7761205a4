//! Which submissions to judge on which problems: from files, from folders, or from a list.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::formats::{holds_submissions, is_code, load_package, name_of, packages_in};
use crate::host::Table;
use crate::problem::Contest;
use crate::util::{Error, Found, Result, files, limits, text};

const DEEPEST_FOLDER: usize = 8;

pub struct Entry {
    /// The list's own name for it.
    pub id: Option<String>,
    /// Its place in `SubmissionList::packages`.
    pub package: usize,
    pub source: PathBuf,
}

pub struct SubmissionList {
    root: PathBuf,
    /// What `root` holds, or else just `root`.
    known: Vec<PathBuf>,
    /// A contest's letters, in the order of `known`.
    letters: Vec<String>,
    /// Each problem's name, and its package if it has one.
    pub packages: Vec<(String, Result<PathBuf>)>,
    pub entries: Vec<Entry>,
    /// Files in the folders that are no sources.
    pub skipped: Vec<PathBuf>,
}

impl SubmissionList {
    /// `root` is a package, or a folder of them.
    pub fn new(root: &Path, contest: Option<&Contest>) -> Self {
        let problems = contest.iter().flat_map(|contest| &contest.problems);
        let (listed, letters) = problems.map(|own| (own.path.clone(), own.letter.clone())).unzip();
        Self {
            root: contest.map_or(root, |contest| &contest.root).to_owned(),
            known: if contest.is_some() { listed } else { packages_in(root) },
            letters,
            packages: Vec::new(),
            entries: Vec::new(),
            skipped: Vec::new(),
        }
    }

    fn is_contest(&self) -> bool {
        !files::is_same(files::or_here(&self.known[0]), files::or_here(&self.root))
            && self.root.is_dir()
            || self.known.len() > 1
    }

    fn takes_outputs(&self) -> bool {
        !self.is_contest()
            && load_package(&self.known[0]).is_ok_and(|own| own.rules.kind.takes_outputs())
    }

    /// In a contest, a source is for the problem that it, or a folder on the way to it, is named after.
    pub fn add_path(&mut self, path: &Path, table: &Table) -> Result<()> {
        let mut sources = vec![path.to_owned()];
        if path.is_dir() && self.takes_outputs() {
            if holds_submissions(path) {
                sources = files::entries(path).map_err(|cause| files::unreadable(path, cause))?;
                sources.retain(|own| !files::is_hidden(own));
            }
        } else if path.is_dir() {
            let others;
            (sources, others) = sources_in(path, table)?;
            // One in a language that the table lacks is still a submission, and is reported as not judged.
            for other in others.into_iter().filter(|other| !table.is_header(other)) {
                if is_code(&other) { sources.push(other) } else { self.skipped.push(other) }
            }
            if sources.is_empty() {
                return Err(no_sources(path));
            }
        }
        let is_contest = self.is_contest();
        for source in sources {
            let stem = source.with_extension("");
            let below = stem.strip_prefix(path.parent().unwrap_or(path)).unwrap_or(&stem);
            let mut names = below.iter().map(|name| name.to_string_lossy()).chain(
                source.parent().and_then(Path::file_name).map(|name| name.to_string_lossy()),
            );
            let name = is_contest
                .then(|| names.find(|name| self.find(name).is_some()).unwrap_or_default());
            let package = self.package(name.as_deref());
            self.entries.push(Entry { id: None, package, source });
        }
        Ok(())
    }

    pub fn add_list(&mut self, path: &Path) -> Result<()> {
        let bytes = files::read_clean(path, limits::LIST_BYTES, "a list")?;
        let rows = rows(&bytes)
            .map_err(|cause| Error::usage(cause.to_string()).context(path.display()))?;
        let titles = rows.first().map_or(&[][..], |(_, cells)| cells);
        let column = |names: &[&str]| {
            titles.iter().position(|title| names.contains(&&*title.to_lowercase()))
        };
        let (source, problem, id, first) = match column(&["source", "path"]) {
            Some(source) => (source, column(&["problem"]), column(&["id"]), 1),
            None if titles.len() == 1 => (0, None, None, 0),
            None if titles.len() == 2 && column(&["problem", "id"]).is_none() => {
                (1, Some(0), None, 0)
            }
            None => {
                return Err(Error::usage(format!(
                    "{} has no column called `source`",
                    path.display()
                ))
                .hint("its first line names the columns: problem,source and, if you like, id"));
            }
        };
        let mut ids = HashSet::new();
        for (line, cells) in &rows[first..] {
            let cell = |column: Option<usize>| cells.get(column?).filter(|cell| !cell.is_empty());
            let mistake = |what: String| Error::usage(format!("{}:{line}: {what}", path.display()));
            let typed =
                cell(Some(source)).ok_or_else(|| mistake("the source is missing".to_owned()))?;
            if let Some(id) = cell(id).filter(|&id| !ids.insert(id)) {
                return Err(mistake(format!("the id `{id}` is used twice")));
            }
            let beside = |typed: &str| path.parent().unwrap_or(path).join(typed);
            let places = [beside(typed), beside(&typed.replace('\\', "/")), typed.into()];
            let source =
                places.into_iter().find(|place| place.exists()).unwrap_or_else(|| beside(typed));
            let package =
                self.package(cell(problem).map(String::as_str).or(self.is_contest().then_some("")));
            self.entries.push(Entry { id: cell(id).cloned(), package, source });
        }
        if rows.len() == first {
            return Err(Error::usage(format!("{} lists no submission", path.display())));
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let only = |is_it: &dyn Fn(&PathBuf) -> bool| match Vec::from_iter(
            self.known.iter().filter(|path| is_it(path)),
        )[..]
        {
            [path] => Some(path.clone()),
            _ => None,
        };
        only(&|path| *path == self.root.join(name) && !name.is_empty())
            .or_else(|| only(&|path| name_of(path) == name))
            .or_else(|| only(&|path| name_of(path).eq_ignore_ascii_case(name)))
            .or_else(|| {
                let index = self.letters.iter().position(|own| own.eq_ignore_ascii_case(name))?;
                Some(self.known[index].clone())
            })
    }

    fn package(&mut self, name: Option<&str>) -> usize {
        if let Some(index) = self.packages.iter().position(|(own, _)| Some(&**own) == name) {
            return index;
        }
        // A plain folder of tests has nothing that marks it as a package.
        let plain = |name: &str| {
            let inside = files::inside(Path::new(name)).filter(|_| !name.is_empty());
            inside.map(|name| self.root.join(name)).filter(|path| path.is_dir())
        };
        let found = name.map_or_else(
            || Some(self.root.clone()),
            |name| self.find(name).or_else(|| plain(name)),
        );
        if let Some(index) = self
            .packages
            .iter()
            .position(|(_, own)| found.is_some() && own.as_ref().ok() == found.as_ref())
        {
            return index;
        }
        let name = name.unwrap_or_default();
        self.packages.push(match found {
            Some(path) if name.contains('/') => (name.to_owned(), Ok(path)),
            Some(path) => (name_of(&path), Ok(path)),
            None if name.is_empty() => {
                let help =
                    "name it or its folder after its problem, or give it a `problem` in a --list";
                (
                    String::new(),
                    Err(Error::usage("nothing says which problem it is for").hint(help)),
                )
            }
            None => {
                let help = text::suggest(name, self.known.iter().map(|path| name_of(path)));
                (
                    name.to_owned(),
                    Err(Error::usage(format!("there is no problem `{name}`")).help(help)),
                )
            }
        });
        self.packages.len() - 1
    }
}

/// With their line numbers, and without the blank ones. The first line decides the separator.
fn rows(bytes: &[u8]) -> csv::Result<Vec<(u64, Vec<String>)>> {
    let first = bytes.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let separator = [b'\t', b';', b',']
        .into_iter()
        .max_by_key(|separator| first.iter().filter(|byte| *byte == separator).count());
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator.unwrap_or(b','));
    reader.has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows = Vec::new();
    for record in reader.from_reader(bytes).byte_records() {
        let record = record?;
        let cells = Vec::from_iter(record.iter().map(|cell| text::decode(cell).trim().to_owned()));
        let is_directive =
            rows.is_empty() && cells.first().is_some_and(|cell| cell.starts_with("sep="));
        if !is_directive && cells.iter().any(|cell| !cell.is_empty()) {
            rows.push((record.position().map_or(0, csv::Position::line), cells));
        }
    }
    Ok(rows)
}

/// The files in a known language, and the others.
pub fn sources_in(folder: &Path, table: &Table) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let enters = |found: &Found| found.depth <= DEEPEST_FOLDER && !found.path.is_symlink();
    let mut found = files::walk(folder, files::is_hidden, enters).collect::<Result<Vec<_>>>()?;
    found.retain(|found| !(found.is_folder && enters(found)));
    found.sort_by(|a, b| {
        let names = a.path.iter().zip(&b.path).find(|(a, b)| a != b).unwrap_or_default();
        text::natural_order(&names.0.to_string_lossy(), &names.1.to_string_lossy())
    });
    let paths = found.into_iter().map(|found| found.path);
    Ok(paths.partition(|path| !path.is_dir() && table.identify(path).is_ok()))
}

pub fn no_sources(folder: &Path) -> Error {
    Error::usage(format!("{} holds no source in a known language", folder.display()))
}
