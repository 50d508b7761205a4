//! Finding a package's statement, wherever its format keeps it.

use std::path::{Path, PathBuf};

use super::links::Boundary;
use crate::host::Part;
use crate::problem::Problem;
use crate::util::{Result, files, limits};

/// Polygon's files, and their headings.
const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

const EDITORIALS: [&str; 7] = [
    "editorial.md",
    "editorial.tex",
    "solution/solution.en.md",
    "solution/solution.en.tex",
    "problem_statement/solution.en.tex",
    "problem_statement/solution.tex",
    "statement-sections/english/tutorial.tex",
];

/// Or an editorial.
pub struct Statement {
    pub text: String,
    pub is_markdown: bool,
    /// An ISO 639 code.
    pub language: String,
    /// Where the paths of its pictures start.
    pub folder: PathBuf,
    /// All else that a LaTeX statement may need, other languages too.
    pub companions: Vec<Part>,
}

/// In English, if there is a choice.
pub fn find_statement(problem: &Problem) -> Result<Option<Statement>> {
    let Some(root) = &problem.root else { return Ok(None) };
    let boundary = Boundary::new(root)?;
    let read = |path: &Path| boundary.check(path).and_then(|()| read_text(problem, path));
    let parts_in = |folder: &Path| {
        let parts = boundary.files_in(folder, limits::PROGRAM_FILES, &mut Vec::new())?;
        parts.iter().try_for_each(|(_, path)| boundary.check(path)).map(|()| parts)
    };
    let statement = |text, is_markdown, language: &str, folder: PathBuf, companions| {
        Ok(Some(Statement { text, is_markdown, language: language.to_owned(), folder, companions }))
    };
    for (name, is_markdown) in [("statement.md", true), ("statement.tex", false)] {
        if root.join(name).is_file() {
            return statement(read(&root.join(name))?, is_markdown, "en", root.clone(), Vec::new());
        }
    }
    for folder in ["statement", "problem_statement"].map(|name| root.join(name)) {
        let mut parts = parts_in(&folder)?;
        let rank = |(index, (name, _)): (usize, &Part)| {
            let rest = name.strip_prefix("problem")?;
            let language = rest.strip_suffix(".tex").or(rest.strip_suffix(".md"))?;
            let language = if language.is_empty() { "en" } else { language.strip_prefix('.')? };
            Some((language != "en", language.to_owned(), index))
        };
        if let Some((_, language, index)) = parts.iter().enumerate().filter_map(rank).min() {
            let (name, path) = parts.remove(index);
            parts.retain(|(other, _)| !name.ends_with(".md") && !other.ends_with(".md"));
            return statement(read(&path)?, name.ends_with(".md"), &language, folder, parts);
        }
    }
    let languages = files::entries(&root.join("statement-sections")).unwrap_or_default();
    let Some(folder) = languages.into_iter().min_by_key(|folder| !folder.ends_with("english"))
    else {
        return Ok(None);
    };
    let mut text = String::new();
    for (name, heading) in SECTIONS {
        let path = folder.join(format!("{name}.tex"));
        let body = if path.is_file() { read(&path)? } else { continue };
        if !heading.is_empty() && !body.trim().is_empty() {
            text += &format!("\n\\section*{{{heading}}}\n\n");
        }
        text += &body;
    }
    let mut pictures = parts_in(&folder)?;
    pictures.retain(|(name, _)| {
        [".png", ".jpg", ".jpeg", ".pdf"].iter().any(|end| name.ends_with(end))
    });
    let known = [("russian", "ru"), ("chinese", "zh")];
    let language = known.iter().find(|(name, _)| folder.ends_with(name)).map_or("en", |own| own.1);
    statement(text, false, language, folder, pictures)
}

pub fn find_editorial(problem: &Problem) -> Result<Option<Statement>> {
    let Some(root) = &problem.root else { return Ok(None) };
    let Some(path) = EDITORIALS.iter().map(|name| root.join(name)).find(|path| path.is_file())
    else {
        return Ok(None);
    };
    check_own(problem, &path)?;
    Ok(Some(Statement {
        text: read_text(problem, &path)?,
        is_markdown: path.extension().is_some_and(|own| own == "md"),
        language: "en".to_owned(),
        folder: files::folder_of(&path).to_owned(),
        companions: Vec::new(),
    }))
}

fn read_text(problem: &Problem, path: &Path) -> Result<String> {
    let bytes = files::read_clean(path, limits::SOURCE_BYTES, "a statement")?;
    Ok(String::from_utf8_lossy(&problem.build.fill(bytes)).into_owned())
}

/// Refuses a file that the package names but does not hold.
pub fn check_own(problem: &Problem, path: &Path) -> Result<()> {
    Boundary::new(problem.root.as_deref().unwrap_or(Path::new("")))?.check(path)
}
