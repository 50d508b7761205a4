//! task-maker's `gen/gen.toml`: groups of tests, and subtasks that include them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::plan::{INPUT_PATH, Plan};
use crate::formats::links::too_many_tests;
use crate::formats::olympiad::{Subtask, TaskLoader};
use crate::util::{Error, Result, TomlFile, limits};

type Tables = BTreeMap<Spanned<String>, Table>;

#[derive(Deserialize)]
struct Sets {
    #[serde(default)]
    group: Tables,
    subtask: Tables,
}

/// A group's own keys and constants, over those of the file.
struct Scope(Table);

impl Scope {
    fn over(&self, own: &Table) -> Self {
        Self(self.0.clone().into_iter().chain(own.clone()).collect())
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn names(&self, key: &str) -> impl Iterator<Item = &str> {
        self.list(key).iter().filter_map(Value::as_str)
    }

    fn count(&self, key: &str) -> Option<usize> {
        self.0.get(key)?.as_integer()?.try_into().ok()
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// With each `$NAME` filled in.
    fn arguments(&self, key: &str) -> Result<Vec<String>> {
        let fill = |word: &str| match word.strip_prefix('$').map(|name| self.0.get(name)) {
            None => Ok(word.to_owned()),
            Some(Some(Value::Float(number))) => Ok(number.to_string()),
            Some(Some(value)) => Ok(value.as_str().map_or_else(|| value.to_string(), String::from)),
            Some(None) => Err(Error::package(format!("`{word}` is not defined"))),
        };
        self.text(key)
            .unwrap_or_default()
            .split_whitespace()
            .chain(self.names(key))
            .map(fill)
            .collect()
    }
}

#[derive(Default)]
struct Reader {
    plan: Plan,
    /// Each group's own tests, and the groups that it includes.
    groups: BTreeMap<String, (Vec<usize>, Vec<String>)>,
}

/// `task` is its short name.
pub fn read(loader: &mut TaskLoader<'_>, name: &str, task: &str) -> Result<Plan> {
    let file = TomlFile::read(&loader.own_path(name)?)?;
    let (mut top, Sets { group, subtask }) = (Scope(file.parse()?), file.parse()?);
    top.0.retain(|key, _| {
        !["group", "subtask", "include", "copy", "testcases", "repeat"].contains(&key)
    });
    let [groups, subtasks] = [group, subtask].map(|tables| {
        let mut all = Vec::from_iter(tables.into_iter().map(|(name, own)| (name, top.over(&own))));
        all.sort_by_key(|(name, _)| name.span().start);
        all
    });
    let at = |name: &Spanned<String>, error: Error| error.at(Some(&file.place(name.span())));
    let mut reader = Reader::default();
    reader.add_samples(loader, &top, task)?;
    for (name, scope) in groups.iter().chain(&subtasks) {
        reader.add_group(loader, name.get_ref(), scope).map_err(|error| at(name, error))?;
    }
    for (name, scope) in subtasks {
        reader.add_subtask(loader, name.get_ref(), scope).map_err(|error| at(&name, error))?;
    }
    Ok(Plan { has_subtasks: true, ..reader.plan })
}

impl Reader {
    fn add_samples(&mut self, loader: &TaskLoader<'_>, top: &Scope, task: &str) -> Result<()> {
        let own =
            Scope(top.0.get("samples").and_then(Value::as_table).cloned().unwrap_or_default());
        let (tests, _) =
            self.groups.entry(own.text("group_name").unwrap_or("samples").to_owned()).or_default();
        let usual = format!("statement/{task}.input$#.txt");
        for number in
            0..own.count("num").or(top.count("samples")).unwrap_or(0).min(limits::TEST_COUNT)
        {
            let path = own.text("pattern").unwrap_or(&usual).replace("$#", &number.to_string());
            tests.push(self.plan.add_copy(loader, &path)?);
        }
        Ok(())
    }

    fn add_group(&mut self, loader: &mut TaskLoader<'_>, name: &str, scope: &Scope) -> Result<()> {
        let mut tests = scope
            .names("copy")
            .map(|path| self.plan.add_copy(loader, path))
            .collect::<Result<Vec<_>>>()?;
        for case in scope.list("testcases") {
            let plain = || Table::from_iter([("args".to_owned(), case.clone())]);
            let mut own = scope.over(&case.as_table().cloned().unwrap_or_else(plain));
            let generator = loader.needed("gen", own.text("generator").unwrap_or("generator"))?;
            for _ in 0..own.count("repeat").unwrap_or(1) {
                if self.plan.tests.len() >= limits::TEST_COUNT {
                    return Err(too_many_tests());
                }
                own.set("#", self.plan.tests.len() as i64);
                let index =
                    self.plan.add_command(loader, generator.clone(), own.arguments("args")?);
                own.text("group_name").into_iter().for_each(|other| {
                    self.groups.entry(other.to_owned()).or_default().0.push(index)
                });
                tests.push(index);
            }
        }
        let (own, included) = self.groups.entry(name.to_owned()).or_default();
        own.extend(tests);
        included.extend(scope.names("include").map(String::from));
        Ok(())
    }

    fn add_subtask(
        &mut self,
        loader: &mut TaskLoader<'_>,
        name: &str,
        mut scope: Scope,
    ) -> Result<()> {
        let (mut pending, mut seen, mut tests) = (vec![name], BTreeSet::new(), Vec::new());
        while let Some(next) = pending.pop() {
            match self.groups.get(next) {
                _ if !seen.insert(next) => {}
                Some((own, included)) => {
                    tests.extend(own);
                    pending.extend(included.iter().map(String::as_str));
                }
                None if next == "*" => pending.extend(self.groups.keys().map(String::as_str)),
                None => return Err(Error::package(format!("no group is called `{next}`"))),
            }
        }
        scope.set("FILENAME#", INPUT_PATH);
        scope.set("SUBTASK_NAME#", name);
        scope.0.entry("validator_args").or_insert("$FILENAME# $SUBTASK_NAME#".into());
        let validator = loader.needed("gen", scope.text("validator").unwrap_or("validator"))?;
        let score = scope
            .0
            .get("score")
            .and_then(|own| own.as_float().or(own.as_integer().map(|whole| whole as f64)));
        let points = score.ok_or_else(|| Error::package("the subtask has no `score`"))?;
        let validators = vec![(validator, scope.arguments("validator_args")?)];
        self.plan.subtasks.push(Subtask { name: name.to_owned(), points, tests, validators });
        Ok(())
    }
}
