//! New tests for a Polygon package: numbered files, and their entries in `problem.xml`.

use std::path::Path;

use super::loader::judged_testset;
use super::xml::{self, Element};
use crate::formats::addition::{Addition, NewTest};
use crate::formats::format::POLYGON_FILE;

use crate::util::{Error, Result, files, limits};

pub fn add_to_polygon<'a>(root: &Path, tests: &[NewTest<'a>]) -> Result<Addition<'a>> {
    let path = root.join(POLYGON_FILE);
    let whole = String::from_utf8(files::read(&path, limits::TOML_BYTES, "an XML file")?).map_err(
        |_| Error::package(format!("{} is not UTF-8, and cannot be edited", path.display())),
    )?;
    let (lead, text) = whole.split_at(whole.find('<').unwrap_or(0));
    let file = xml::File { path: path.clone(), text: text.into() };
    let document = file.parse()?;
    let testset = judged_testset(Element::root(&document, &file).child("judging")?)?;
    let entries = testset.all("tests/test");
    let last = *entries.last().ok_or_else(|| testset.error("there are no tests"))?;

    let before = &text[..last.span().start];
    let margin = &before[before.trim_end().len()..];
    let escaped =
        |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");

    let points = last.get("points").map_or("", |_| " points=\"0.0\"");
    let (mut addition, mut added) = (Addition::default(), String::new());
    for (test, number) in tests.iter().zip(entries.len() + 1..) {
        if let Some(answers) = testset.first("answer-path-pattern") {
            addition.add_file(answers.numbered(root, number)?, test.answer);
        }
        addition.add_file(testset.child("input-path-pattern")?.numbered(root, number)?, test.input);
        let group = test.group.as_deref().filter(|_| last.get("group").is_some());
        let group =
            group.map_or_else(String::new, |group| format!(" group=\"{}\"", escaped(group)));
        let description = escaped(&format!("{}: {}", test.name, test.comment));
        added += &format!(
            "{margin}<test description=\"{description}\"{group} method=\"manual\"{points}/>"
        );
    }
    if addition
        .files
        .iter()
        .any(|(path, _)| path.strip_prefix(root).ok().and_then(files::inside).is_none())
    {
        return Err(testset.error("the tests' paths lead outside the package"));
    }
    let count = format!("<test-count>{}</test-count>", entries.len() + tests.len());
    let mut edits = vec![(last.span().end..last.span().end, added)];
    edits.extend(testset.first("test-count").map(|stated| (stated.span(), count)));
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut edited = text.to_owned();
    edits.into_iter().for_each(|(span, new)| edited.replace_range(span, &new));
    Ok(Addition { listings: vec![(path, format!("{lead}{edited}").into_bytes())], ..addition })
}
