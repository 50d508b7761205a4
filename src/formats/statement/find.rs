//! Finding a package's statements, wherever its format keeps them.

use std::path::{Path, PathBuf};

use super::model::Statement;
use super::words::{Words, language_code};
use crate::formats::links::{Boundary, check_own};
use crate::host::Part;
use crate::problem::Problem;
use crate::util::{Error, Result, files, limits, text};

/// Where the samples go in a statement that was put together from Polygon's sections.
pub const SAMPLES_MARK: &str = "\\Examples\n";

const EDITORIALS: [&str; 7] = [
    "editorial.md",
    "editorial.tex",
    "solution/solution.en.md",
    "solution/solution.en.tex",
    "problem_statement/solution.en.tex",
    "problem_statement/solution.tex",
    "statement-sections/english/tutorial.tex",
];

/// Without a `language`: in the contest's, or else in English, or else in any.
pub fn find_statement(problem: &Problem, language: Option<&str>) -> Result<Option<Statement>> {
    let mut all = all_statements(problem)?;
    let position = |code: &str| all.iter().position(|own| own.language.eq_ignore_ascii_case(code));
    let index = match language {
        _ if all.is_empty() => return Ok(None),
        Some(wanted) => position(&language_code(wanted)).ok_or_else(|| {
            let known = text::some_of(all.iter().map(|own| &own.language));
            Error::package(format!("there is no statement in `{wanted}`, only in: {known}"))
        })?,
        None => problem.language.as_deref().and_then(position).or(position("en")).unwrap_or(0),
    };
    Ok(Some(all.swap_remove(index)))
}

/// One for each language.
pub fn all_statements(problem: &Problem) -> Result<Vec<Statement>> {
    let Some(root) = &problem.root else { return Ok(Vec::new()) };
    let mut all = Vec::new();
    for path in files::entries(root).unwrap_or_default().iter().filter(|path| path.is_file()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(language) = stated_language(&name, "statement") {
            all.push(read(problem, path, language)?);
        }
    }
    for folder in ["statement", "problem_statement"].map(|name| root.join(name)) {
        let mut parts = parts_in(root, &folder)?;
        let own = Vec::from_iter(parts.extract_if(.., |(name, _)| is_statement(name)));
        for (name, path) in own {
            let language = stated_language(&name, "problem").unwrap_or_default();
            all.push(Statement { companions: parts.clone(), ..read(problem, &path, language)? });
        }
    }
    for folder in ["statement", "testo"].map(|name| root.join(name)) {
        for path in files::entries(&folder).unwrap_or_default() {
            // TPS has `index.md`, and task-maker names a file after its language.
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let language = if stem == "index" { "english" } else { &stem };
            if files::has_extension(&path, &["md", "tex"]) && language_code(language) != language {
                all.push(read(problem, &path, language)?);
            }
        }
    }
    for top in ["statement-sections", "statements"] {
        let folders = files::entries(&root.join(top)).unwrap_or_default();
        for folder in folders.iter().filter(|folder| folder.is_dir() && !files::is_hidden(folder)) {
            all.extend(of_polygon(problem, root, folder)?);
        }
    }
    all.sort_by(|a, b| a.language.cmp(&b.language));
    all.dedup_by(|a, b| a.language == b.language);
    Ok(all)
}

fn is_statement(name: &str) -> bool {
    stated_language(name, "problem").is_some()
}

/// Of `STEM.md` or `STEM.CODE.tex` and the like. It is empty if the name has none.
fn stated_language<'n>(name: &'n str, stem: &str) -> Option<&'n str> {
    let rest = name.strip_prefix(stem)?;
    let middle = rest.strip_suffix(".tex").or(rest.strip_suffix(".md"))?;
    let is_code = |code: &&str| {
        (2..=3).contains(&code.split('-').next().unwrap_or_default().len())
            && code.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
    };
    if middle.is_empty() { Some(middle) } else { middle.strip_prefix('.').filter(is_code) }
}

fn parts_in(root: &Path, folder: &Path) -> Result<Vec<Part>> {
    let boundary = Boundary::new(root)?;
    let mut parts = boundary.files_in(folder, limits::PROGRAM_FILES, &mut Vec::new())?;
    // A link to the contest's own files is followed when the statement names it.
    parts.retain(|(name, path)| is_statement(name) || boundary.check(path).is_ok());
    Ok(parts)
}

fn read(problem: &Problem, path: &Path, language: &str) -> Result<Statement> {
    check_own(problem, path)?;
    let bytes = files::read_clean(path, limits::SOURCE_BYTES, "a statement")?;
    let usual = problem.language.as_deref().unwrap_or("en");
    let mut text = text::decode(&problem.build.fill(bytes)).into_owned();
    for (name, value) in &problem.build.constants {
        text = text.replace(&format!("\\constant{{{name}}}"), value);
    }
    Ok(Statement {
        text,
        is_markdown: files::has_extension(path, &["md"]),
        language: language_code(if language.is_empty() { usual } else { language }),
        states_language: !language.is_empty(),
        folder: files::folder_of(path).to_owned(),
        companions: Vec::new(),
        sources: vec![(0, path.to_owned())],
    })
}

/// From its sections, or else from the whole that Polygon makes of them.
fn of_polygon(problem: &Problem, root: &Path, folder: &Path) -> Result<Option<Statement>> {
    let language = language_code(&folder.file_name().unwrap_or_default().to_string_lossy());
    let mut companions = parts_in(root, folder)?;
    companions.retain(|(name, _)| files::has_extension(name, &["png", "jpg", "jpeg", "pdf"]));
    let file = |name: &str| Some(folder.join(format!("{name}.tex"))).filter(|own| own.is_file());
    if file("legend").is_none() {
        let whole = file("problem").map(|path| read(problem, &path, &language)).transpose()?;
        return Ok(whole.map(|whole| Statement { companions, ..whole }));
    }
    let words = Words::of(&language).unwrap_or_default();
    let sections = [
        ("legend", ""),
        ("input", words.input),
        ("output", words.output),
        ("interaction", words.interaction),
        ("scoring", words.scoring),
        ("notes", words.notes),
    ];
    let (mut text, mut sources) = (String::new(), Vec::<(usize, PathBuf)>::new());
    for (name, heading) in sections {
        let Some(path) = file(name) else { continue };
        let body = read(problem, &path, &language)?.text;
        text += if name == "notes" { SAMPLES_MARK } else { "" };
        if !heading.is_empty() && !body.trim().is_empty() {
            text += &format!("\n\\section*{{{heading}}}\n\n");
        }
        sources.push((text.lines().count(), path));
        text += &body;
    }
    let (folder, is_markdown) = (folder.to_owned(), false);
    Ok(Some(Statement {
        text,
        is_markdown,
        language,
        states_language: true,
        folder,
        companions,
        sources,
    }))
}

pub fn find_editorial(problem: &Problem) -> Result<Option<Statement>> {
    let paths = problem.root.iter().flat_map(|root| EDITORIALS.map(|name| root.join(name)));
    paths.filter(|path| path.is_file()).map(|path| read(problem, &path, "")).next().transpose()
}
