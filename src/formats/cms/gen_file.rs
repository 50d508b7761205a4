//! `gen/GEN`, and task-maker's `gen/cases.gen`. Both have a line for each test.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::plan::{INPUT_PATH, Plan, numbered, usual_validator, whole};
use crate::formats::olympiad::{Subtask, TaskLoader};
use crate::host::split_words;
use crate::problem::ValidatorRun;
use crate::util::{Error, Place, Result, files, limits, text};

const DEFAULT: &str = "default";

struct Reader<'l, 'a> {
    loader: &'l mut TaskLoader<'a>,
    plan: Plan,
    /// By their names. A `GEN` has only the default ones.
    generators: BTreeMap<String, PathBuf>,
    validators: BTreeMap<String, ValidatorRun>,
    /// Of the subtask that lines go into.
    generator: String,
    /// For each subtask: its validator, and the subtasks whose tests it takes too.
    choices: Vec<(String, Vec<String>)>,
}

pub fn read(loader: &mut TaskLoader<'_>, file: &str) -> Result<Plan> {
    let (path, is_old) = (loader.own_path(file)?, file.ends_with("GEN"));
    let text = text::decode(&files::read_clean(&path, limits::TOML_BYTES, "a list of tests")?)
        .into_owned();
    let (plan, generators, validators, choices) = Default::default();
    let mut reader =
        Reader { loader, plan, generators, validators, generator: DEFAULT.to_owned(), choices };
    if let Some(path) = is_old.then(|| usual_validator(reader.loader)).flatten() {
        let arguments = ["$INPUT", "$ST_PLACE"].map(String::from).into();
        reader.validators.insert(DEFAULT.to_owned(), (path, arguments));
    }
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let read = if is_old { reader.line_of_gen(line) } else { reader.line_of_cases(line) };
        read.map_err(|error| error.at(Some(&Place::of_line(&path, &text, number))))?;
    }
    reader.finish().map_err(|error| error.context(path.display()))
}

fn words_of(text: &str) -> Vec<String> {
    text.split('#').next().unwrap_or_default().split_whitespace().map(String::from).collect()
}

impl Reader<'_, '_> {
    fn line_of_gen(&mut self, line: &str) -> Result<()> {
        // CMS takes `# ST:` for a subtask too.
        let command = line.strip_prefix('#').and_then(|rest| rest.trim_start().split_once(':'));
        match command.filter(|(name, _)| ["ST", "STNAME", "STDEP", "COPY"].contains(name)) {
            Some((name, rest)) => {
                self.command(if name == "ST" { "SUBTASK" } else { name }, &words_of(rest))
            }
            None if words_of(line).is_empty() => Ok(()),
            None => {
                if self.generators.is_empty() {
                    let found = self.loader.find(&["gen"], &["generator", "generatore"])?;
                    self.generators.extend(found.map(|path| (DEFAULT.to_owned(), path)));
                }
                // For CMS a `GEN` only has to count the tests.
                if self.generators.is_empty()
                    && self.loader.root.join(self.plan.stored("input")).exists()
                {
                    let index = self.plan.add_stored(self.loader)?;
                    self.subtask().tests.push(index);
                    return Ok(());
                }
                self.run(DEFAULT, words_of(line))
            }
        }
    }

    fn line_of_cases(&mut self, line: &str) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default();
        let words = split_words(line.strip_prefix(':').unwrap_or(line)).map_err(Error::package)?;
        match words.split_first() {
            None => Ok(()),
            Some((name, rest)) if line.starts_with(':') => self.command(name, rest),
            Some(_) => self.run(&self.generator.clone(), words),
        }
    }

    fn command(&mut self, name: &str, words: &[String]) -> Result<()> {
        match (name, words) {
            ("SUBTASK", [points, name @ ..]) => {
                let points = points
                    .parse()
                    .map_err(|_| Error::package(format!("`{points}` is no score")))?;
                if !self.plan.has_subtasks && !self.plan.tests.is_empty() {
                    return Err(Error::package("there are tests before the first subtask"));
                }
                let name = if name.is_empty() {
                    numbered(self.plan.subtasks.len())
                } else {
                    name.join("-")
                };
                self.plan.has_subtasks = true;
                self.open(Subtask { name, points, ..Subtask::default() });
            }
            ("STNAME", [name]) => self.subtask().name.clone_from(name),
            ("STDEP", names) => self.choices().1.extend_from_slice(names),
            ("COPY", [path]) => {
                let index = self.plan.add_copy(self.loader, path)?;
                self.subtask().tests.push(index);
            }
            ("RUN", [generator, arguments @ ..]) => self.run(generator, arguments.to_vec())?,
            ("GEN", [name]) => self.generator.clone_from(name),
            ("VAL", [name]) => self.choices().0.clone_from(name),
            ("GEN", [name, path, ..]) => {
                _ = self.generators.insert(name.clone(), self.loader.needed("", path)?)
            }
            ("VAL", [name, path, arguments @ ..]) => {
                let usual = ["$INPUT", "$ST_NUM"].map(String::from);
                let arguments = if arguments.is_empty() { &usual[..] } else { arguments };
                self.validators
                    .insert(name.clone(), (self.loader.needed("", path)?, arguments.to_vec()));
            }
            ("CONSTRAINT", _) => {
                self.loader.warn("the CONSTRAINT lines of cases.gen are not checked".to_owned())
            }
            _ => return Err(Error::package(format!("this use of `{name}` is not understood"))),
        }
        Ok(())
    }

    fn run(&mut self, generator: &str, arguments: Vec<String>) -> Result<()> {
        let missing = || Error::package(format!("there is no generator called `{generator}`"));
        let index = self.plan.add_command(
            self.loader,
            self.generators.get(generator).ok_or_else(missing)?.clone(),
            arguments,
        );
        self.subtask().tests.push(index);
        Ok(())
    }

    fn open(&mut self, subtask: Subtask) {
        self.plan.subtasks.push(subtask);
        self.choices.push((DEFAULT.to_owned(), Vec::new()));
        DEFAULT.clone_into(&mut self.generator);
    }

    fn last(&mut self) -> usize {
        if self.plan.subtasks.is_empty() {
            self.open(whole());
        }
        self.plan.subtasks.len() - 1
    }

    fn subtask(&mut self) -> &mut Subtask {
        let last = self.last();
        &mut self.plan.subtasks[last]
    }

    fn choices(&mut self) -> &mut (String, Vec<String>) {
        let last = self.last();
        &mut self.choices[last]
    }

    fn finish(mut self) -> Result<Plan> {
        let own = self.plan.subtasks.clone();
        for (index, subtask) in self.plan.subtasks.iter_mut().enumerate() {
            let (mut reached, mut next) = (vec![index], 0);
            while let Some(&at) = reached.get(next) {
                next += 1;
                for name in &self.choices[at].1 {
                    let named = Vec::from_iter(
                        (0..own.len()).filter(|&other| name == "*" || own[other].name == *name),
                    );
                    if named.is_empty() {
                        return Err(Error::package(format!("no subtask is called `{name}`")));
                    }
                    reached.extend(Vec::from_iter(
                        named.into_iter().filter(|other| !reached.contains(other)),
                    ));
                }
            }
            subtask.tests = reached.iter().flat_map(|&at| own[at].tests.clone()).collect();
            let chosen = &self.choices[index].0;
            let fill = |word: &String| match &**word {
                "$INPUT" => Ok(INPUT_PATH.to_owned()),
                "$ST_NUM" => Ok(index.to_string()),
                "$ST_PLACE" => Ok((index + 1).to_string()),
                "$ST_NAME" => Ok(subtask.name.clone()),
                _ if word.starts_with('$') => {
                    Err(Error::package(format!("`{word}` for a validator is not supported")))
                }
                _ => Ok(word.clone()),
            };
            subtask.validators = match self.validators.get(chosen) {
                Some((path, words)) => {
                    vec![(path.clone(), words.iter().map(fill).collect::<Result<_>>()?)]
                }
                None if chosen == DEFAULT => Vec::new(),
                None => {
                    return Err(Error::package(format!("there is no validator called `{chosen}`")));
                }
            };
        }
        Ok(self.plan)
    }
}
