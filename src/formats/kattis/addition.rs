//! New tests for a Kattis package: files under `data/secret`, and entries in `generators.yaml`.

use std::ops::Range;
use std::path::Path;

use super::loader::GENERATORS_FILE;
use crate::formats::addition::{Addition, NewTest};
use crate::problem::{Data, GROWN_TEST_PREFIX, Input, NEW_TEST_PREFIX, Problem};
use crate::util::{Error, Result, files, limits};

/// BAPCtools removes from `data/` whatever `generators.yaml` does not list.
pub fn add_to_kattis<'a>(
    problem: &Problem,
    root: &Path,
    tests: &[NewTest<'a>],
) -> Result<Addition<'a>> {
    let mut addition = Addition::default();
    let mut groups = Vec::from_iter(tests.iter().map(|test| &test.group));
    groups.sort();
    groups.dedup();
    for group in groups {
        let own = Vec::from_iter(tests.iter().filter(|test| test.group == *group).cloned());
        add_to_group(problem, root, group.as_deref().unwrap_or("secret"), &own, &mut addition)?;
    }
    Ok(addition)
}

fn add_to_group<'a>(
    problem: &Problem,
    root: &Path,
    home: &str,
    tests: &[NewTest<'a>],
    addition: &mut Addition<'a>,
) -> Result<()> {
    let (plan, folder, mut next_number) =
        (root.join(GENERATORS_FILE), root.join("data").join(home), None);
    let neighbours = || problem.tests.iter().filter(|test| test.group.as_deref() == Some(home));
    if plan.is_file() {
        let read = || files::read(&plan, limits::TOML_BYTES, "a YAML file");
        let text =
            String::from_utf8(addition.listings.pop().map_or_else(read, |(_, text)| Ok(text))?);
        let (listing, is_numbered) =
            text.ok().and_then(|text| with_entries(&text, home, tests)).ok_or_else(|| {
                Error::package(format!("cannot find the list of `{home}` in {}", plan.display()))
                    .hint("--out DIR writes the new tests, to be listed by hand")
            })?;
        for test in tests {
            let copies = files::folder_of(&plan).join(folder_of_copies(&test.name));
            add_test(problem, &copies, &test.name, test, addition);
        }
        addition.listings.push((plan, listing.into_bytes()));
        let number = |name: &str| name.rsplit('/').next()?.split('-').next()?.parse::<usize>().ok();
        next_number =
            neighbours().filter_map(|test| number(&test.name)).max().filter(|_| is_numbered);
    }
    let is_stored = neighbours().any(|test| matches!(&test.input, Input::Given(Data::File(path, _)) if path.starts_with(&folder)));
    for (test, count) in
        tests.iter().zip(1..).filter(|_| is_stored || !root.join(GENERATORS_FILE).is_file())
    {
        let prefix =
            next_number.map_or_else(String::new, |last| format!("{}-", last.saturating_add(count)));
        add_test(problem, &folder, &format!("{prefix}{}", test.name), test, addition);
    }
    Ok(())
}

fn folder_of_copies(name: &str) -> &'static str {
    if name.starts_with(GROWN_TEST_PREFIX) { GROWN_TEST_PREFIX } else { NEW_TEST_PREFIX }
}

fn add_test<'a>(
    problem: &Problem,
    folder: &Path,
    name: &str,
    test: &NewTest<'a>,
    addition: &mut Addition<'a>,
) {
    if !(test.is_described && problem.policy.describes_tests_in_yaml) {
        return addition.add_described_pair(folder, name, "ans", test);
    }
    // A JSON string is a YAML string too.
    let line = format!("description: {}\n", serde_json::Value::from(&*test.comment));
    addition.add_file(folder.join(format!("{name}.yaml")), line.into_bytes());
    addition.add_pair(folder, name, "ans", test);
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim().starts_with('#') && line.trim() != "---"
}

/// The lines under the last of `block`'s own keys that `is_wanted`.
fn under(
    lines: &[&str],
    block: Range<usize>,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let filled = || block.clone().filter(|&at| has_content(lines[at]));
    let depth = indent(lines[filled().next()?]);
    let has_key = |at: &usize| {
        let line = lines[*at].trim_start_matches(['\u{feff}', ' ', '-']);
        let key = line.split(':').next().unwrap_or_default();
        indent(lines[*at]) == depth && is_wanted(key.trim().trim_matches(['"', '\'']))
    };
    let start = filled().rfind(has_key)?;
    // A list may stand at the depth of its key.
    let is_item = |at: usize| lines[at].trim_start().starts_with("- ");
    let is_inside = |at: &usize| indent(lines[*at]) > depth || is_item(*at) && !is_item(start);
    Some(start + 1..filled().filter(|&at| at > start).take_while(is_inside).last()? + 1)
}

/// The text with the entries at the end of a folder's `data`, and whether that is a list. Editing
/// lines keeps the comments, which no YAML writer would.
fn with_entries(text: &str, folder: &str, tests: &[NewTest<'_>]) -> Option<(String, bool)> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut block = under(&lines, 0..lines.len(), |key| key == "data")?;
    for name in folder.split('/') {
        let unnumbered =
            name.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches('-');
        block = under(&lines, block, |key| key == name || key == unnumbered)?;
        block = under(&lines, block, |key| key == "data")?;
    }
    let first = lines[block.clone()].iter().find(|line| has_content(line))?;
    let (margin, is_list) = (&first[..indent(first)], first.trim_start().starts_with("- "));
    let (dash, step) = if is_list { ("- ", "    ") } else { ("", "  ") };
    let entry = |NewTest { name, comment, .. }: &NewTest<'_>| {
        let copies = folder_of_copies(name);
        format!("{margin}# {comment}\n{margin}{dash}{name}:\n{margin}{step}copy: {copies}/{name}\n")
    };
    let before = lines[..block.end].concat();
    let entries = if before.ends_with('\n') { "" } else { "\n" }.to_owned()
        + &tests.iter().map(entry).collect::<String>();
    let entries = if text.contains("\r\n") { entries.replace('\n', "\r\n") } else { entries };
    Some((before + &entries + &lines[block.end..].concat(), is_list))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_follow_the_layout_of_their_list() {
        let tests = [NewTest {
            name: "h".into(),
            group: None,
            input: b"",
            answer: b"",
            comment: "Why.".into(),
            is_described: false,
        }];
        for (folder, before, added, after) in [
            (
                "secret",
                "data:\n  secret:\n    data:\n    - a: gen 1\n",
                "    # Why.\n    - h:\n        copy: hardened/h\n",
                "\n# More.\n  sample:\n    data: []\n",
            ),
            (
                "secret",
                "data:\r\n secret:\r\n  data:\r\n   a:\r\n    in: |\r\n     data:",
                "\r\n   # Why.\r\n   h:\r\n     copy: hardened/h\r\n",
                "",
            ),
            (
                "secret/2-big",
                "data:\n  secret:\n    data:\n      - big:\n          data:\n            a: gen\n",
                "            # Why.\n            h:\n              copy: hardened/h\n",
                "      - other: gen\n",
            ),
        ] {
            assert_eq!(
                with_entries(&format!("{before}{after}"), folder, &tests).unwrap().0,
                format!("{before}{added}{after}")
            );
        }
        assert!(with_entries("data: {secret: {data: []}}", "secret", &tests).is_none());
    }
}
