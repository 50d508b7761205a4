//! BAPCtools' `generators/generators.yaml`, with its names and its seeds.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use sha2::{Digest, Sha512};

use super::data::{Case, Cases, part_of};
use super::loader::{GENERATORS_FILE, Loader};
use super::samples::SHOWN_PARTS;
use super::settings::{self, Settings};
use crate::formats::links::too_many_tests;
use crate::formats::yaml::Yaml;
use crate::host::{Role, split_words};
use crate::problem::{Command, Data, Input, PlannedTest, Recipe};
use crate::util::{Error, Result, files, limits};

const TEST_KEYS: [&str; 10] = [
    "copy",
    "generate",
    "count",
    "input",
    "in",
    "ans",
    "out",
    "interaction",
    "in.statement",
    "in.download",
];
const OTHER_KEYS: [&str; 19] = [
    "data",
    "include",
    "solution",
    "random_salt",
    "retries",
    "generators",
    "yaml",
    "testdata.yaml",
    "test_group.yaml",
    "type",
    "version",
    "visualizer",
    "desc",
    "hint",
    "match",
    "ans.statement",
    "ans.download",
    "gitignore_generated",
    "parallel",
];
const MAX_COUNT: i64 = 100;
const MAX_RETRIES: f64 = 1000.0;
const SEED_RANGE: u32 = 1 << 31;
/// What `{name}` stands for.
const STEM: &str = "testcase";

/// What a folder hands down.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<PathBuf>,
    salt: String,
    retries: u32,
}

struct Plan<'l, 'r> {
    loader: &'l mut Loader<'r>,
    settings: &'l mut Settings,
    /// The generators that are made of listed files.
    listed: Yaml,
    cases: Cases,
    /// The names that each key has been given, for `include`.
    named: BTreeMap<String, Vec<String>>,
    /// Tests in lists are numbered through the whole file.
    next_number: usize,
    number_width: usize,
    programs: BTreeMap<String, PathBuf>,
    stressed: HashSet<Vec<String>>,
}

impl Loader<'_> {
    pub fn generated_cases(&mut self, settings: &mut Settings) -> Result<Cases> {
        let path = self.root.join(GENERATORS_FILE);
        self.boundary.check(&path)?;
        if !path.is_file() {
            return Ok(Cases::new());
        }
        // Constants are filled into commands, and not into the inputs that are written out.
        let file = Yaml::read(&path, &Default::default())?;
        let (listed, number_width) =
            (file.get("generators"), numbered_tests(&file)?.to_string().len());
        let (cases, named, programs, stressed) = Default::default();
        let mut plan = Plan {
            loader: self,
            settings,
            listed,
            cases,
            named,
            next_number: 1,
            number_width,
            programs,
            stressed,
        };
        plan.loader.problem.reference = plan.inherit(&file, &Inherited::default())?.solution;
        plan.folder("", &file, &Inherited::default())?;
        Ok(plan.cases)
    }
}

fn is_folder(entry: &Yaml) -> bool {
    entry.value.as_object().is_some_and(|keys| TEST_KEYS.iter().all(|key| !keys.contains_key(*key)))
}

fn numbered_tests(folder: &Yaml) -> Result<usize> {
    let (data, mut total) = (folder.get("data"), 0);
    for (_, entry) in data.entries()? {
        total += match is_folder(&entry) {
            true => numbered_tests(&entry)?,
            false if data.value.is_array() => counts(&entry)?.len(),
            false => 0,
        };
    }
    Ok(total)
}

/// The values of `{count}`.
fn counts(entry: &Yaml) -> Result<Vec<i64>> {
    let count = entry.get("count");
    let range =
        |first: i64, last: i64| (first..=last).take(MAX_COUNT as usize + 1).collect::<Vec<_>>();
    let values = match &count.value {
        Value::Null => Some(vec![1]),
        Value::Array(items) => items.iter().map(|item| item.as_str()?.parse().ok()).collect(),
        other => other.as_str().and_then(|text| {
            let (first, last) = text.split_once("..=").unwrap_or(("1", text));
            Some(range(first.parse().ok()?, last.parse().ok()?))
        }),
    };
    values.filter(|values| (1..=MAX_COUNT as usize).contains(&values.len())).ok_or_else(|| {
        count.error(format!(
            "`count` is a number, a list or a range such as `1..=5`, of 1 to {MAX_COUNT} values"
        ))
    })
}

/// The hash of the salt, the count and the command, as a number, modulo 2^31.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let count = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % SEED_RANGE
}

/// Drops the number from `{seed:3}`, which only serves to change the hash.
fn with_plain_seed(word: &str) -> String {
    let numbered = word.split_once("{seed:").and_then(|(before, rest)| {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('}')?;
        Some(format!("{before}{{seed}}{after}"))
    });
    numbered.unwrap_or_else(|| word.to_owned())
}

impl Plan<'_, '_> {
    fn inherit(&mut self, entry: &Yaml, outer: &Inherited) -> Result<Inherited> {
        let known = [&TEST_KEYS[..], &OTHER_KEYS].concat();
        let unknown = entry.ignored_keys(&known).into_iter().filter(|_| entry.value.is_object());
        unknown.for_each(|warning| self.loader.warn(warning));
        let solution = entry.get("solution");
        let path = solution.text()?.map(|path| self.loader.root.join(path.trim_start_matches('/')));
        let program = path.map(|path| {
            self.program_at(&path, Role::Submission)
                .map_err(|error| error.at(Some(solution.place())))
        });
        let salt = entry.get("random_salt").text()?.unwrap_or_else(|| outer.salt.clone());
        let retries = entry.get("retries").positive()?.map(|own| own.min(MAX_RETRIES) as u32);
        let solution = program.transpose()?.or_else(|| outer.solution.clone());
        Ok(Inherited { solution, salt, retries: retries.unwrap_or(outer.retries) })
    }

    fn folder(&mut self, name: &str, entry: &Yaml, outer: &Inherited) -> Result<()> {
        let (inherited, data) = (self.inherit(entry, outer)?, entry.get("data"));
        let own = entry.any(&settings::FILES);
        if own.is_given() {
            self.settings
                .0
                .entry(name.to_owned())
                .or_insert(own.filled(&self.loader.problem.build));
        }
        let included = self.included(name, &entry.get("include"))?;
        let mut children = data.entries()?;
        if name.is_empty() {
            children.sort_by_key(|(key, _)| (key != "sample", key != "secret"));
        }
        let (is_numbered, mut folders) = (data.value.is_array(), 0);
        let folder_width =
            children.iter().filter(|(_, child)| is_folder(child)).count().to_string().len();
        let under = |key: &str, number: usize, width: usize| {
            let child = match (is_numbered, key) {
                (false, _) => key.to_owned(),
                (true, "") => format!("{number:0width$}"),
                (true, _) => format!("{number:0width$}-{key}"),
            };
            if name.is_empty() { child } else { format!("{name}/{child}") }
        };
        for (key, child) in &children {
            if key.contains(['/', '\\']) || key.starts_with('.') || key.is_empty() && !is_numbered {
                return Err(child.error(format!("`{key}` cannot be the name of a test or a group")));
            }
            if is_folder(child) {
                folders += 1;
                let name = under(key, folders, folder_width);
                self.named.entry(key.clone()).or_default().push(name.clone());
                self.folder(&name, child, &inherited)?;
                continue;
            }
            let (counts, inherited) = (counts(child)?, self.inherit(child, &inherited)?);
            let ends = counts.iter().max().zip(counts.iter().min());
            let span = ends.map_or(0, |(most, least)| most.abs_diff(*least));
            let widths = counts.iter().map(|count| count.to_string().len());
            let width = widths.max().filter(|_| span == counts.len() as u64 - 1).unwrap_or(0);
            for count in counts {
                let mut name = under(key, self.next_number, self.number_width);
                self.next_number += usize::from(is_numbered);
                if child.get("count").is_given() {
                    name += &format!("-{count:0width$}");
                }
                self.named.entry(key.clone()).or_default().push(name.clone());
                let case = self
                    .case(&name, child, count, &inherited)
                    .map_err(|error| error.at(Some(child.place())))?;
                self.cases.extend(case.map(|case| (name.into(), case)));
            }
        }
        for (name, case) in included {
            self.cases.entry(name).or_insert(case);
        }
        if self.cases.len() > limits::TEST_COUNT { Err(too_many_tests()) } else { Ok(()) }
    }

    fn included(&self, folder: &str, keys: &Yaml) -> Result<Cases> {
        let mut cases = Cases::new();
        for key in keys.words()? {
            let Some([source]) = self.named.get(&key).map(Vec::as_slice) else {
                return Err(keys.error(format!(
                    "`{key}` is not the key of exactly one earlier test or group"
                )));
            };
            for (path, case) in self.cases.iter().filter(|(path, _)| path.starts_with(source)) {
                let name = format!("{folder}/{}", path.file_name().unwrap_or_default().display());
                let test = PlannedTest { name: name.clone(), ..case.test.clone() };
                cases.insert(name.into(), Case { test, ..case.clone() });
            }
        }
        Ok(cases)
    }

    /// `None` for an entry with no input, such as one that only names a stored test.
    fn case(
        &mut self,
        name: &str,
        entry: &Yaml,
        count: i64,
        inherited: &Inherited,
    ) -> Result<Option<Case>> {
        let short =
            if entry.value.is_object() { entry.get("input") } else { entry.clone() }.text()?;
        let stem = short.as_ref().and_then(|short| short.strip_suffix(".in")).map(String::from);
        let command = short.filter(|_| stem.is_none()).or(entry.get("generate").text()?);
        let stem_path = stem
            .or(entry.get("copy").text()?)
            .map(|stem| self.loader.root.join("generators").join(format!("{stem}.in")));
        let copied = (stem_path.as_ref())
            .filter(|path| command.is_none() || path.exists())
            .map(|path| self.loader.stored_case(name, path))
            .transpose()?;
        let written = |key| -> Result<Option<Data>> {
            let end = |text: String| {
                if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
            };
            Ok(entry.get(key).text()?.map(|text| Data::Text(end(text).into_bytes().into())))
        };
        // Stored samples have their own files, perhaps under other numbers.
        if part_of(name) == "sample" && self.loader.entries("data/sample").is_empty() {
            for part in SHOWN_PARTS {
                let beside = |stem: &PathBuf| stem.with_extension(part);
                let stored = stem_path.as_ref().map(beside).filter(|path| path.is_file());
                let stored = stored.map(|path| self.loader.stored_data(path)).transpose()?;
                let data = written(part)?.or(stored);
                data.into_iter().for_each(|data| self.loader.show_in_sample(name, part, data));
            }
        }
        let input = match (written("in")?, &copied, command) {
            (Some(data), ..) => Input::Given(data),
            (_, Some(copied), _) => copied.test.input.clone(),
            (.., Some(command)) => {
                Input::Commanded(Arc::new(self.command(name, &command, count, inherited)?))
            }
            _ => {
                let is_for_statement =
                    ["interaction", "in.statement"].iter().any(|key| entry.get(key).is_given());
                if !is_for_statement && !self.loader.root.join(format!("data/{name}.in")).exists() {
                    self.loader
                        .warn(format!("{}: `{name}` has no input, and is no test", entry.place()));
                }
                return Ok(None);
            }
        };
        if entry.get("yaml").is_given() {
            self.settings
                .0
                .entry(name.to_owned())
                .or_insert(entry.get("yaml").filled(&self.loader.problem.build));
        }
        let (answer, output) =
            copied.map(|case| (case.test.answer, case.output)).unwrap_or_default();
        let test = PlannedTest {
            answer: written("ans")?.or(answer),
            place: Some(entry.place().clone()),
            ..PlannedTest::new(name, input)
        };
        Ok(Some(Case {
            test,
            output: written("out")?.or(output),
            solution: inherited.solution.clone(),
        }))
    }

    fn command(
        &mut self,
        test: &str,
        line: &str,
        count: i64,
        inherited: &Inherited,
    ) -> Result<Command> {
        let line = String::from_utf8_lossy(&self.loader.problem.build.fill(line.into()))
            .replace("{count}", &count.to_string());
        // To BAPCtools a `#` starts no comment.
        let words = split_words(&line.replace('#', "\u{1}")).map_err(Error::package)?;
        let words: Vec<String> =
            words.iter().map(|word| with_plain_seed(&word.replace('\u{1}', "#"))).collect();
        let (name, given) =
            words.split_first().ok_or_else(|| Error::package("the command is empty"))?;
        let (program, first) = (self.generator(name)?, seed(&inherited.salt, count, &line));
        let mentions = |placeholder| given.iter().any(|word| word.contains(placeholder));
        if mentions("{seed}")
            && !mentions("{name}")
            && part_of(test) == "secret"
            && self.stressed.insert(words.clone())
        {
            let recipe = Recipe::of_program(program.clone(), name, given);
            self.loader.problem.stress.push(Arc::new(recipe));
        }
        let attempt = |retry: u32| {
            let seed = ((first + retry) % SEED_RANGE).to_string();
            given.iter().map(|word| word.replace("{name}", STEM).replace("{seed}", &seed)).collect()
        };
        let arguments = (0..inherited.retries.max(1)).map(attempt).collect();
        Ok(Command {
            files: Vec::new(),
            around: Default::default(),
            program,
            arguments,
            input_file: Some(format!("{STEM}.in")),
            answer_file: Some(format!("{STEM}.ans")),
        })
    }

    fn generator(&mut self, name: &str) -> Result<PathBuf> {
        if let Some(known) = self.programs.get(name) {
            return Ok(known.clone());
        }
        let folder = self.loader.root.join("generators");
        let listed: Vec<PathBuf> =
            self.listed.get(name).words()?.iter().map(|file| folder.join(file)).collect();
        let program =
            self.program_at(listed.first().unwrap_or(&folder.join(name)), Role::Helper)?;
        if listed.len() > 1 {
            listed.iter().try_for_each(|path| {
                self.loader.boundary.check_code(path, &mut self.loader.problem.warnings)
            })?;
            let part = |path: PathBuf| {
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path)
            };
            let notes = self.loader.problem.build.of_program_mut(&program);
            notes.parts = listed.into_iter().map(part).collect();
            notes.entry = notes.parts.first().map(|(name, _)| name.clone());
        }
        self.programs.insert(name.to_owned(), program.clone());
        Ok(program)
    }

    fn program_at(&mut self, path: &Path, role: Role) -> Result<PathBuf> {
        path.metadata().map_err(|cause| files::unreadable(path, cause))?;
        self.loader
            .program(path, role)?
            .ok_or_else(|| Error::package(format!("{} is no program", path.display())))
    }
}
