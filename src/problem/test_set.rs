//! Tests that have been made, with their inputs and answers.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::planned::{PlannedTest, RunSettings};
use super::storage::{Storage, Stored};
use crate::util::{Digest, Result};

#[derive(Clone)]
pub struct TestSet {
    pub tests: Vec<Test>,
    /// False when only some tests were asked for.
    pub is_whole: bool,
    /// How many tests the whole plan has in each group.
    pub planned_sizes: BTreeMap<String, usize>,
    pub wrote_lock: bool,
    pub storage: Arc<Storage>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub plan: PlannedTest,
    pub seed: Option<u64>,
    pub input: Stored,
    pub answer: Stored,
    /// `None` for files that nothing had to look at.
    pub hashes: Option<Hashes>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Hashes {
    pub input: Digest,
    pub answer: Digest,
}

/// One input, with all that a verdict on it takes.
pub struct TestCase<'a> {
    pub input: Cow<'a, [u8]>,
    pub answer: Cow<'a, [u8]>,
    pub settings: &'a RunSettings,
}

impl<'a> TestCase<'a> {
    pub fn new(input: &'a [u8], answer: &'a [u8], settings: &'a RunSettings) -> Self {
        Self { input: input.into(), answer: answer.into(), settings }
    }
}

impl Hashes {
    pub fn of(input: &[u8], answer: &[u8]) -> Self {
        Self { input: Digest::of(input), answer: Digest::of(answer) }
    }
}

impl Test {
    /// Its name, and its recipe if it has one.
    pub fn describe(&self) -> String {
        let origin = self.origin().map(|origin| format!(" ({origin})"));
        format!("test `{}`{}", self.plan.name, origin.unwrap_or_default())
    }

    pub fn origin(&self) -> Option<String> {
        Some(self.plan.draw()?.recipe.with_seed(self.seed?))
    }

    /// The same for two tests on which any submission fares the same, if that is known without reading.
    pub fn known_digest(&self) -> Option<Digest> {
        Some(Digest::of_value(&(self.hashes?, &self.plan.settings.run)))
    }
}

impl TestSet {
    pub fn test(&self, name: &str) -> Option<&Test> {
        self.tests.iter().find(|test| test.plan.name == name)
    }

    /// `None` if `only` is empty, which means all.
    pub fn part(&self, only: &[String]) -> Option<Self> {
        (!only.is_empty()).then(|| Self {
            tests: self.tests.iter().filter(|test| test.plan.is_selected(only)).cloned().collect(),
            is_whole: false,
            planned_sizes: self.planned_sizes.clone(),
            wrote_lock: false,
            storage: self.storage.clone(),
        })
    }

    pub fn in_group(&self, name: &str) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(move |test| test.plan.is_in(name))
    }

    /// How many tests share the points of a group, even if only some of them are here.
    pub fn group_size(&self, name: &str) -> usize {
        match self.planned_sizes.get(name) {
            Some(&planned) if !self.is_whole => planned,
            _ => self.in_group(name).count(),
        }
    }

    pub fn input<'t>(&self, test: &'t Test) -> Result<Cow<'t, [u8]>> {
        self.storage.fetch(&test.input)
    }

    pub fn answer<'t>(&self, test: &'t Test) -> Result<Cow<'t, [u8]>> {
        self.storage.fetch(&test.answer)
    }

    pub fn case<'t>(&self, test: &'t Test) -> Result<TestCase<'t>> {
        let (input, answer) = (self.input(test)?, self.answer(test)?);
        Ok(TestCase { input, answer, settings: &test.plan.settings.run })
    }

    /// Covers all of a test that a verdict depends on, with the contents of its files.
    pub fn digest(&self, test: &Test) -> Result<Digest> {
        let read = || self.case(test).map(|case| Hashes::of(&case.input, &case.answer));
        let settings = &test.plan.settings.run;
        let hashes = test.hashes.map_or_else(read, Ok)?;
        Ok(Digest::of_value(&(hashes, settings, settings.read_files()?)))
    }
}
