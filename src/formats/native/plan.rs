//! The `[[tests]]` entries, expanded into single tests.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::loader::Loader;
use super::schema::{Check, Test, Text};
use crate::formats::folder::{NAMING, answer_beside, tests_in};
use crate::formats::links::{check_data_file, too_many_tests};
use crate::problem::{
    Cleaning, Data, Draw, HelperCheck, Input, Keep, PlannedTest, Problem, Recipe, SPEC,
};
use crate::util::{Error, Result, limits, shell};

const MAX_NAME: usize = 100;
/// Edge cases can be as large as inputs get.
const EDGE_TRIES: u64 = 3;
const EDGE_TRIES_WITH_KEEP: u64 = 50;
const MAX_TRIES: u64 = 1_000_000;

/// A name becomes a file name on any system, and a word in commands.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= MAX_NAME {
        return Ok(());
    }
    Err(Error::usage(format!("`{name}` cannot be a name")).help(format!(
        "use up to {MAX_NAME} letters, digits, `-`, `_` and `.`, starting with a letter or a digit"
    )))
}

impl Loader<'_> {
    pub fn plan(
        &self,
        entries: &[Spanned<Test>],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PlannedTest>> {
        let (mut tests, mut names) = (Vec::new(), HashSet::new());
        for entry in entries.iter().map(Spanned::get_ref) {
            let room = limits::TEST_COUNT - tests.len();
            for mut test in self.at(&entry.name, self.expand(entry, room, warnings))? {
                // Some file systems would take `A.in` and `a.in` for one file.
                if !names.insert(test.name.to_lowercase()) {
                    return Err(self
                        .error(&entry.name, format!("two tests are called `{}`", test.name))
                        .hint("rename one of them"));
                }
                test.entry.clone_from(entry.name.get_ref());
                test.sample = entry.sample;
                test.description = entry.description.clone().or(test.description);
                let mut groups = entry.groups().map(Text::into_inner);
                (test.group, test.also_in) = (groups.next(), groups.collect());
                test.place = Some(self.file.place(entry.name.span()));
                tests.push(test);
            }
        }
        Ok(tests)
    }

    fn expand(
        &self,
        entry: &Test,
        room: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PlannedTest>> {
        let name = entry.name.get_ref();
        check_name(name)?;
        self.refuse_misplaced_keys(entry)?;
        // A scored group need not have bounds of its own.
        for group in &Vec::from_iter(entry.groups().filter(|_| !self.is_scored)) {
            let spec = self.spec.as_ref().ok_or_else(|| {
                self.error(group, "there is no spec and no [[groups]] entry to declare this group")
            })?;
            self.at(group, spec.in_group(Some(group.get_ref())))?;
        }
        let is_raw = entry.raw.as_ref().is_some_and(|raw| *raw.get_ref());
        let cleaning = if is_raw { Cleaning::Never } else { Cleaning::Always };
        let text =
            |text: &str| if is_raw { Data::Text(text.as_bytes().into()) } else { Data::text(text) };
        let mut answer = match (&entry.answer, &entry.answer_file) {
            (Some(_), Some(file)) => {
                return Err(self.error(file, "a test has `answer` or `answer_file`, not both"));
            }
            (Some(printed), None) => Some(text(&printed.get_ref().0)),
            (None, file) => file.as_ref().map(|file| self.data_file(file, cleaning)).transpose()?,
        };
        let input = match (&entry.file, &entry.input, &entry.generator, &entry.folder) {
            (None, None, None, None) if entry.catalogue => return self.catalogue(entry, room),
            _ if entry.catalogue => {
                return Err(Error::usage("`catalogue` makes its own inputs")
                    .hint("give it an entry of its own"));
            }
            (Some(file), None, None, None) => {
                if answer.is_none() {
                    let input = self.resolve(Path::new(file.get_ref()));
                    answer = answer_beside(self.root, &input, cleaning)?;
                }
                Input::Given(self.data_file(file, cleaning)?)
            }
            (None, Some(input), None, None) => Input::Given(text(input.get_ref())),
            (None, None, Some(generator), None) => {
                Input::Generated(self.at(generator, self.draw(entry, generator.get_ref()))?)
            }
            (None, None, None, Some(path)) => {
                return self.at(path, self.folder(name, path, cleaning, room, warnings));
            }
            _ => {
                return Err(Error::usage(format!(
                    "test `{name}` needs exactly one of `file`, `input`, `generator`, `folder` and `catalogue`"
                )));
            }
        };
        let test = PlannedTest { answer, ..PlannedTest::new(name, input) };
        match &entry.count {
            None if room == 0 => Err(too_many_tests()),
            None => Ok(vec![test]),
            Some(count) if *count.get_ref() == 0 => Err(self.error(count, "`count` is at least 1")),
            Some(count) if *count.get_ref() > room => self.at(count, Err(too_many_tests())),
            Some(count) => Ok(test.numbered(*count.get_ref()).collect()),
        }
    }

    pub fn checks(&self, entries: &[Check], problem: &Problem) -> Result<Vec<HelperCheck>> {
        let raw = |text: &str| Data::Text(text.as_bytes().into());
        let check = |entry: &Check| {
            if let (Some(answer), None) = (&entry.answer, &entry.output) {
                return Err(self
                    .error(answer, "`answer` goes with `output`")
                    .hint("remove this key"));
            }
            if entry.output.is_some() && !problem.rules.kind.has_answers() {
                return Err(self.error(
                    &entry.name,
                    "an interactive, multi-pass or communication problem has no one output to check",
                ));
            }
            let input =
                if entry.output.is_some() { Data::text(&entry.input) } else { raw(&entry.input) };
            let test = PlannedTest {
                answer: entry.answer.as_ref().map(|answer| Data::text(&answer.get_ref().0)),
                settings: problem.settings.clone(),
                place: Some(self.file.place(entry.name.span())),
                ..PlannedTest::new(entry.name.get_ref(), Input::Given(input))
            };
            Ok(HelperCheck {
                test,
                output: entry.output.as_ref().map(|output| raw(&output.0)),
                should_pass: entry.valid,
            })
        };
        entries.iter().map(check).collect()
    }

    fn refuse_misplaced_keys(&self, entry: &Test) -> Result<()> {
        fn span<T>(value: &Option<Spanned<T>>) -> Option<std::ops::Range<usize>> {
            value.as_ref().map(Spanned::span)
        }
        let drawn = entry.generator.is_some();
        let rules = [
            (
                span(&entry.count),
                drawn && entry.seed.is_none(),
                "`count` goes with `generator`, and not with `seed`",
            ),
            (span(&entry.seed), drawn, "`seed` goes with `generator`"),
            (span(&entry.keep), drawn || entry.catalogue, "`keep` goes with `generator`"),
            (span(&entry.tries), drawn || entry.catalogue, "`tries` goes with `generator`"),
            (span(&entry.raw), !drawn, "a generator's output is always used as it is"),
            (
                span(&entry.answer).or(span(&entry.answer_file)),
                entry.folder.is_none() && !entry.catalogue,
                "one answer cannot serve all the tests of this entry",
            ),
        ];
        match rules
            .into_iter()
            .find_map(|(span, fits, rule)| span.filter(|_| !fits).zip(Some(rule)))
        {
            Some((span, rule)) => Err(self.file.error(span, rule).hint("remove this key")),
            None => Ok(()),
        }
    }

    fn data_file(&self, path: &Text, cleaning: Cleaning) -> Result<Data> {
        let file = self.resolve(Path::new(path.get_ref()));
        self.at(path, check_data_file(self.root, &file))?;
        Ok(Data::File(file, cleaning))
    }

    fn catalogue(&self, entry: &Test, room: usize) -> Result<Vec<PlannedTest>> {
        let spec = self.spec.as_ref().ok_or_else(|| {
            Error::usage("a catalogue is made from a spec")
                .hint("name a .spec file with `validator`")
        })?;
        let test = |(case, arguments): (String, String)| {
            let mut draw =
                Draw { is_edge_case: true, ..self.draw(entry, &format!("{SPEC} {arguments}"))? };
            if entry.tries.is_none() {
                draw.tries = if draw.keep.is_some() { EDGE_TRIES_WITH_KEEP } else { EDGE_TRIES };
            }
            Ok(PlannedTest::new(
                &format!("{}-{case}", entry.name.get_ref()),
                Input::Generated(draw),
            ))
        };
        let cases = spec.edge_cases();
        if cases.len() > room {
            Err(too_many_tests())
        } else {
            cases.into_iter().map(test).collect()
        }
    }

    fn draw(&self, entry: &Test, recipe: &str) -> Result<Draw> {
        let parse =
            |text: &str| Recipe::parse(text, self.spec.as_ref(), |path| self.find_source(path));
        let mut parsed = parse(recipe)?;
        if parsed.is_auto() {
            return Err(Error::usage(
                "`auto` may draw other inputs in a later release, so a test cannot use it",
            )
            .hint("store what it draws as a file: rinkside gen auto > tests/NAME.in"));
        }
        let has_bounds = |group: &Text| {
            self.spec.as_ref().is_some_and(|spec| spec.in_group(Some(group.get_ref())).is_ok())
        };
        if let Some(group) = entry.groups().find(has_bounds).filter(|_| parsed.is_from_spec()) {
            parsed = parse(&format!(
                "{recipe} {}",
                shell::join([format!("group={}", group.get_ref())])
            ))?;
        }
        let mut draw = Draw::new(Arc::new(parsed));
        draw.seed = entry.seed.as_ref().map(|seed| *seed.get_ref());
        if let Some(keep) = &entry.keep {
            draw.keep = Some(Arc::new(self.at(keep, Keep::parse(keep.get_ref()))?));
        }
        if let Some(tries) = &entry.tries {
            draw.tries = *tries.get_ref();
            if !(1..=MAX_TRIES).contains(&draw.tries) {
                return Err(self.error(tries, format!("`tries` is from 1 to {MAX_TRIES}")));
            }
        }
        Ok(draw)
    }

    fn folder(
        &self,
        name: &str,
        path: &Text,
        cleaning: Cleaning,
        room: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PlannedTest>> {
        let folder = self.resolve(Path::new(path.get_ref()));
        let mut tests = tests_in(self.root, &folder, cleaning, warnings)?;
        if tests.is_empty() {
            return Err(Error::usage(format!("{} has no tests", folder.display())).hint(NAMING));
        }
        if tests.len() > room {
            return Err(too_many_tests());
        }
        for test in &mut tests {
            test.name = format!("{name}-{}", test.name.replace('/', "-"));
        }
        Ok(tests)
    }
}
