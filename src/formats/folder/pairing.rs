//! Pairing a folder's inputs with their answers.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::names::{Reading, Role, readings};
use crate::formats::links::is_code;
use crate::util::{Error, Result, files, text};

/// Notes, pictures, settings and what builds leave behind.
#[rustfmt::skip]
const NO_TESTS: &[&str] = &[
    "bak", "bin", "class", "desc", "dll", "doc", "docx", "exe", "gif", "gz", "hint", "htm", "html",
    "ini", "interaction", "jar", "jpeg", "jpg", "json", "lock", "log", "md", "pdf", "png", "pyc",
    "spec", "svg", "tex", "toml", "xml", "yaml", "yml", "zip",
];

#[derive(Debug)]
pub struct Pair {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

struct File<'p> {
    path: &'p Path,
    /// From the folder.
    name: String,
    readings: Vec<Reading>,
}

/// An input and an answer that could go together.
struct Match<'f> {
    /// The lower, the likelier: whether the two are named in different styles comes first.
    doubt: (bool, Role, usize),
    files: [usize; 2],
    test: &'f str,
}

pub fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

/// Whether a folder is called something like `in` or `outputs`.
pub fn names_a_role(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    readings(&name).iter().any(|reading| reading.has_word() && reading.test.is_empty())
}

/// The tests among `paths`, which lie in or under `folder`.
pub fn pair(folder: &Path, paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<Pair>> {
    let programs = HashSet::from_iter(
        paths.iter().filter(|path| is_code(path)).filter_map(|path| path.file_stem()),
    );
    let all =
        Vec::from_iter(paths.iter().filter(|path| may_be_data(path, &programs)).map(|path| {
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
            File { path, readings: readings(&name), name }
        }));
    let matches = matches(&all);
    let mut chosen: Vec<Option<&Match<'_>>> = vec![None; all.len()];
    for own in &matches {
        if own.files.iter().all(|&file| chosen[file].is_none()) {
            own.files.iter().for_each(|&file| chosen[file] = Some(own));
        }
    }
    let rivals = rivals(&all, &matches, &chosen, warnings)?;

    // A lone `input.txt` beside real tests is for trying things, and `output.txt` is what came of it.
    let is_real = |own: &Match<'_>| !own.test.is_empty();
    let has_real = chosen.iter().flatten().any(|own| is_real(own));
    let has_pairs = chosen.iter().any(Option::is_some);
    let has_in_files = all.iter().any(|file| is_input(file.path));
    let (mut pairs, mut unused) = (Vec::new(), Vec::new());
    for (index, file) in all.iter().enumerate() {
        let test = |name: &str, answer: Option<usize>| Pair {
            name: name.to_owned(),
            input: file.path.to_owned(),
            answer: answer.map(|answer| all[answer].path.to_owned()),
        };
        match chosen[index] {
            Some(own) if is_real(own) || !has_real || is_input(all[own.files[0]].path) => {
                pairs.extend((own.files[0] == index).then(|| test(own.test, Some(own.files[1]))));
            }
            _ if is_input(file.path) => pairs.push(test("", None)),
            _ if rivals.contains(&index) => {}
            _ => match file.as_lone_input().filter(|_| !has_pairs && !has_in_files) {
                Some(name) => pairs.push(test(name, None)),
                None => unused.extend(file.looks_like_a_test().then_some(file.path.display())),
            },
        }
    }
    if !unused.is_empty() {
        let names = text::some_of(unused.iter());
        warnings.push(format!("not used, since no input and answer pair up there: {names}"));
    }
    settle_names(folder, &mut pairs);
    Ok(pairs)
}

/// `programs` are the names of the sources, without their endings.
fn may_be_data(path: &Path, programs: &HashSet<&OsStr>) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    // In `sum.in.1c`, and in `sum.in.c`, the last part numbers the test.
    let is_numbered = path
        .file_stem()
        .is_some_and(|stem| ending.len() == 1 && files::has_extension(stem, &["in", "out", "ans"]));
    let is_named_after_source =
        path.file_stem().is_some_and(|own| own == "a" || programs.contains(own));
    let may_be_program =
        ending.is_empty() || ending == "o" || ending == "out" && is_named_after_source;
    let is_program = || may_be_program && files::starts_with(path, "\x7fELF");
    is_numbered || !(is_code(path) || NO_TESTS.contains(&&*ending) || is_program())
}

impl File<'_> {
    fn with_word(&self) -> Option<&Reading> {
        let with_word = self.readings.iter().filter(|reading| reading.has_word());
        with_word.max_by_key(|reading| reading.cost)
    }

    /// The name of its test, in a folder that has only inputs.
    fn as_lone_input(&self) -> Option<&str> {
        let is_number = |reading: &&Reading| {
            reading.test.rsplit('/').next().is_some_and(|name| name.parse::<u32>().is_ok())
        };
        let reading = self.with_word().or_else(|| self.readings.iter().find(is_number))?;
        (reading.role == Role::Input).then_some(&reading.test)
    }

    fn looks_like_a_test(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().as_encoded_bytes();
        name.iter().any(u8::is_ascii_digit) || self.with_word().is_some()
    }
}

/// The likeliest first, and one for any two files.
fn matches<'f>(all: &'f [File<'_>]) -> Vec<Match<'f>> {
    let mut by_test = BTreeMap::<&str, [Vec<(usize, &Reading)>; 2]>::new();
    for (index, file) in all.iter().enumerate() {
        for reading in &file.readings {
            let sides = by_test.entry(&reading.test).or_default();
            sides[usize::from(reading.role != Role::Input)].push((index, reading));
        }
    }
    let mut matches = Vec::new();
    for (test, [inputs, answers]) in by_test {
        for (input, as_input) in inputs {
            for (answer, own) in answers.iter().filter(|(answer, _)| *answer != input) {
                let doubt = (as_input.pattern != own.pattern, own.role, as_input.cost + own.cost);
                matches.push(Match { doubt, files: [input, *answer], test });
            }
        }
    }
    matches.sort_by_key(|own| (own.doubt, own.files));
    let mut seen = HashSet::new();
    matches.retain(|own| seen.insert(own.files));
    matches
}

/// The files that lost their partner to a likelier one. Unless the bytes are the same, that is worth
/// a warning, and a tie is an error.
fn rivals(
    all: &[File<'_>],
    matches: &[Match<'_>],
    chosen: &[Option<&Match<'_>>],
    warnings: &mut Vec<String>,
) -> Result<HashSet<usize>> {
    let (mut rivals, mut choices) = (HashSet::new(), Vec::new());
    for (other, side) in matches.iter().flat_map(|own| [(own, 0), (own, 1)]) {
        let (shared, rival) = (other.files[side], other.files[1 - side]);
        let Some(own) = chosen[shared].filter(|own| own.files != other.files) else { continue };
        let is_tie = own.doubt == other.doubt && own.files[side] == shared;
        let is_left_over = chosen[rival].is_none() && rivals.insert(rival);
        let [shared, winner, rival] = [shared, own.files[1 - side], rival].map(|file| &all[file]);
        if !(is_tie || is_left_over) || files::have_same_bytes(winner.path, rival.path) {
            continue;
        }
        let (shared, winner, rival) = (shared.path.display(), &winner.name, &rival.name);
        if is_tie {
            let message = format!("{shared} could go with {winner} or with {rival}, which differ");
            return Err(Error::usage(message).hint("move one of them away, or rename it"));
        }
        choices.push(format!("{shared} goes with {winner} and not with {rival}"));
    }
    if !choices.is_empty() {
        warnings.push(format!("two pairings are possible: {}", text::some_of(choices.iter())));
    }
    Ok(rivals)
}

/// `NAME.in` is called `NAME`. Any other input falls back on its path.
fn settle_names(folder: &Path, pairs: &mut [Pair]) {
    let mut taken = HashSet::new();
    pairs.sort_by_key(|pair| !is_input(&pair.input));
    for Pair { name, input, .. } in pairs {
        let path = input.strip_prefix(folder).unwrap_or(input);
        if is_input(path) {
            *name = path.with_extension("").to_string_lossy().into_owned();
        } else if name.is_empty() || taken.contains(&name.to_lowercase()) {
            *name = path.to_string_lossy().into_owned();
        }
        taken.insert(name.to_lowercase());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test as `name:input>answer`, and the warnings. The files do not exist, so all differ.
    fn paired(names: &str) -> Result<(String, String)> {
        let mut paths = Vec::from_iter(names.split(' ').map(PathBuf::from));
        paths.sort();
        let mut warnings = Vec::new();
        let shown = pair(Path::new(""), &paths, &mut warnings)?.into_iter().map(|own| {
            let answer = own.answer.unwrap_or_default();
            format!("{}:{}>{}", own.name, own.input.display(), answer.display())
        });
        Ok((Vec::from_iter(shown).join(" "), warnings.join("\n")))
    }

    #[test]
    fn one_rule_pairs_the_ways_in_which_tests_are_named() {
        for (name, input, answer) in [
            ("1", "1.in", "1.ans"),
            ("in/a", "in/a.in", "out/a.out"),
            ("00_sample", "in/00_sample.txt", "out/00_sample.txt"),
            ("00", "input/input00.txt", "output/output00.txt"),
            ("sum.1a", "sum.in.1a", "sum.out.1a"),
            ("sum.c", "sum.in.c", "sum.out.c"),
            ("01", "01", "01.a"),
            ("001", "001.dat", "001.ans"),
            ("1", "I.1", "O.1"),
            ("sum.01", "sum.i01", "sum.o01"),
            ("sample-1", "sample-input-1", "sample-output-1"),
            ("sample1", "sampleinput1.txt", "sampleoutput1.txt"),
            ("test1", "testIn1.txt", "testOut1.txt"),
            ("Test01/SUM", "Test01/SUM.INP", "Test01/SUM.OUT"),
            ("7", "7/input.txt", "7/expected_output.txt"),
            ("1", "1.in.txt", "1.out.txt"),
            ("1", "1_in.txt", "answers/1.txt"),
            ("grader.1", "grader.in.1", "grader.expect.1"),
            ("time-out", "time-out.in", "time-out.out"),
            ("fill-in-1", "inputs/fill-in-1.txt", "outputs/fill-in-1.txt"),
            ("größe_1", "größe_input_1", "größe_output_1"),
            ("input.txt", "input.txt", "output.txt"),
        ] {
            let expected = (format!("{name}:{input}>{answer}"), String::new());
            assert_eq!(paired(&format!("{input} {answer} a1.cpp README 1.png")).unwrap(), expected);
        }
    }

    #[test]
    fn styles_in_one_folder_do_not_cross() {
        let (tests, warnings) =
            paired("1.in 1.out input1.txt answer1.txt s.in.i s.out.i s.in.o s.out.o").unwrap();
        let expected =
            "1:1.in>1.out input1.txt:input1.txt>answer1.txt s.i:s.in.i>s.out.i s.o:s.in.o>s.out.o";
        assert_eq!((&*tests, &*warnings), (expected, ""));
    }

    #[test]
    fn files_without_a_partner_are_named() {
        let (tests, warnings) =
            paired("01 01.a 02 q3.txt out4.txt x.ans input.txt output.txt").unwrap();
        assert_eq!(tests, "01:01>01.a");
        assert!(
            warnings.ends_with(": 02, input.txt, out4.txt, output.txt, q3.txt, x.ans"),
            "{warnings}"
        );
    }

    #[test]
    fn a_folder_of_inputs_has_tests_without_answers() {
        assert_eq!(paired("01 in/input2.txt notes.txt").unwrap().0, "01:01> 2:in/input2.txt>");
    }

    #[test]
    fn a_second_answer_is_a_warning_and_a_tie_is_an_error() {
        let (tests, warnings) = paired("1.in 1.out 1.expected").unwrap();
        assert_eq!(tests, "1:1.in>1.expected");
        assert!(warnings.ends_with("1.in goes with 1.expected and not with 1.out"), "{warnings}");
        let error = paired("in/1.txt out/1.txt output/1.txt").unwrap_err();
        assert_eq!(
            error.message,
            "in/1.txt could go with out/1.txt or with output/1.txt, which differ"
        );
    }
}
