//! Submissions to output-only tasks: reading one, and finding the file for each test.

use std::path::Path;
use std::sync::Arc;

use crate::formats::outputs_in;
use crate::host::{File, OUTPUTS, ReadProgram, Source};
use crate::problem::{JudgingRules, RunSettings, Test, TestSet};
use crate::util::{Error, Result, text};

pub fn read(path: &Path) -> Result<ReadProgram> {
    let source = Source { files: outputs_in(path)?, ..Source::default() };
    Ok(ReadProgram { language: OUTPUTS.to_owned(), source })
}

/// A test's file is named after it, or numbered as CMS numbers them. `tests` are all of them.
pub fn name_outputs(rules: &JudgingRules, tests: &mut [Test]) {
    let asked = tests.iter_mut().filter(|test| rules.asks_output_for(&test.plan));
    for (number, Test { plan, .. }) in asked.enumerate() {
        let (whole, short) = (&plan.name, plan.name.trim_start_matches("secret/"));
        let names = [short, whole, &format!("output_{number:03}"), &format!("output{number}")];
        Arc::make_mut(&mut plan.settings).run.output_names = names.map(String::from).into();
    }
}

/// The inner error is why the test gets nothing.
pub fn output_for<'f>(
    files: &'f [File],
    settings: &RunSettings,
) -> Result<std::result::Result<&'f File, String>> {
    let mut found = files.iter().filter(|file| settings.takes_output(&file.name));
    match (found.next(), found.next(), settings.output_names.first()) {
        (_, _, None) => {
            Err(Error::usage("a folder of outputs has none for a new input").hint("name a program"))
        }
        (Some(a), Some(b), Some(test)) => Err(Error::usage(format!(
            "{} and {} are both outputs for test `{test}`",
            a.name, b.name
        ))),
        (found, _, Some(test)) => {
            Ok(found.ok_or_else(|| format!("the submission has no {test}.out")))
        }
    }
}

/// Of the tests that have no file, and the files that have no test.
pub fn warnings(path: &Path, files: &[File], set: &TestSet) -> Vec<String> {
    let asked = Vec::from_iter(set.tests.iter().map(|test| &test.plan.settings.run));
    let lacking = asked.iter().filter(|own| !files.iter().any(|file| own.takes_output(&file.name)));
    let missing = Vec::from_iter(
        lacking.filter_map(|own| Some(format!("{}.out", own.output_names.first()?))),
    );
    let is_stray =
        |file: &&File| set.is_whole && !asked.iter().any(|own| own.takes_output(&file.name));
    let stray = Vec::from_iter(files.iter().filter(is_stray).map(|file| file.name.clone()));
    let lists =
        [("lacks these outputs, which get 0", missing), ("has files that are for no test", stray)];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists
        .map(|(what, names)| format!("{} {what}: {}", path.display(), text::some_of(names.iter())))
        .collect()
}
