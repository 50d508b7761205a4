//! The programs that may be wrong although they pass, in the order in which they are tried.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::{Baseline, Original};
use super::context::Context;
use super::record::Expected;
use crate::generators::Sampler;
use crate::host::{File, Program, Role};
use crate::judge::Helpers;
use crate::search::mutation::{self, Language, Mutation};
use crate::util::{Digest, Error, ErrorKind, Result, Verdict, files};

#[derive(Clone)]
pub struct Suspect {
    pub path: PathBuf,
    pub kind: SuspectKind,
}

#[derive(Clone)]
pub enum SuspectKind {
    TooSlow,
    /// An accepted solution other than the reference.
    Accepted,
    Submission,
    Mutant {
        file: Arc<File>,
        mutation: Mutation,
    },
}

impl Suspect {
    pub fn is_mutant(&self) -> bool {
        matches!(self.kind, SuspectKind::Mutant { .. })
    }

    /// The file that has the mistake.
    pub fn file(&self) -> PathBuf {
        match &self.kind {
            SuspectKind::Mutant { file, .. } if self.path.is_dir() => self.path.join(&file.name),
            _ => self.path.clone(),
        }
    }

    /// A mutant's source before and after.
    pub fn change(&self) -> Option<(&[u8], Vec<u8>)> {
        let SuspectKind::Mutant { file, mutation } = &self.kind else { return None };
        Some((&file.bytes, mutation.apply(&file.bytes)))
    }

    pub fn unified_diff(&self) -> Option<String> {
        let ((old, new), name) = (self.change()?, self.file().display().to_string());
        let [old, new] = [old, &new].map(String::from_utf8_lossy);
        let diff = similar::TextDiff::from_lines(&*old, &*new);
        Some(diff.unified_diff().header(&name, &name).to_string())
    }

    pub fn role(&self) -> Expected {
        if matches!(self.kind, SuspectKind::TooSlow) { Expected::TooSlow } else { Expected::Wrong }
    }

    pub fn line(&self) -> Option<usize> {
        let SuspectKind::Mutant { file, mutation } = &self.kind else { return None };
        Some(mutation.line(&file.bytes))
    }

    /// `root` is left off its path.
    pub fn describe(&self, root: &Path) -> String {
        let file = self.file();
        let path = file.strip_prefix(root).unwrap_or(&file).display();
        match &self.kind {
            SuspectKind::Mutant { file, mutation } => {
                format!("{path}:{}: {}", mutation.line(&file.bytes), mutation.mistake)
            }
            SuspectKind::TooSlow => format!("{path}: meant to be too slow"),
            SuspectKind::Accepted => format!("{path}: an accepted solution"),
            SuspectKind::Submission => format!("{path}: a submission"),
        }
    }

    /// A mutant's.
    pub fn original<'b>(&self, baseline: &'b Baseline) -> Option<&'b Original> {
        baseline
            .originals
            .iter()
            .find(|original| self.is_mutant() && original.program.path == self.path)
    }

    /// Known for a mutant without compiling it.
    pub fn identity(&self, baseline: &Baseline) -> Option<Digest> {
        let SuspectKind::Mutant { file, mutation } = &self.kind else { return None };
        let original = self.original(baseline)?.program.identity;
        Some(Digest::of_value(&(original, &file.name, &mutation.edits)))
    }

    /// `None` if it does not compile, or cannot here.
    pub fn compile(&self, helpers: &Helpers<'_>) -> Result<Option<Program>> {
        let compiled = helpers.programs.read_submission(&self.path).and_then(|mut read| {
            if let SuspectKind::Mutant { file, mutation } = &self.kind {
                read.source.is_one_of_many = true;
                let own = read.source.files.iter_mut().filter(|own| own.name == file.name);
                own.for_each(|own| own.bytes = mutation.apply(&file.bytes));
            }
            helpers.programs.build(read, &self.path)
        });
        let why = match compiled {
            Ok(Ok(program)) => return Ok(Some(program)),
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            _ if self.is_mutant() => return Ok(None),
            Ok(Err(_)) => "it does not compile".to_owned(),
            Err(error) => error.message,
        };
        helpers.host.progress.warn(&format!("left out {}: {why}", self.path.display()));
        Ok(None)
    }
}

/// Real programs come before mutants, and those that should be too slow first of all.
pub fn all_suspects(context: Context<'_>, baseline: &Baseline) -> Result<Vec<Suspect>> {
    let (problem, options) = (context.helpers.problem, context.options);
    let others = [Verdict::Accepted, Verdict::WrongAnswer];
    let is_too_slow = |expect: &[Verdict]| {
        expect.contains(&Verdict::TimeLimit) && !expect.iter().any(|own| others.contains(own))
    };
    let slow = problem
        .solutions
        .iter()
        .filter(|solution| is_too_slow(&solution.expect) && solution.only.is_empty());
    let slow = slow
        .map(|solution| &solution.source)
        .filter(|path| options.slow.iter().all(|named| !files::is_same(named, path)));
    let suspect = |kind: SuspectKind| {
        move |path: &PathBuf| Suspect { path: path.clone(), kind: kind.clone() }
    };
    let mut suspects: Vec<Suspect> =
        options.slow.iter().chain(slow).map(suspect(SuspectKind::TooSlow)).collect();
    suspects.extend(options.submissions.iter().map(suspect(SuspectKind::Submission)));
    let measured = || baseline.originals.iter().map(|original| &original.program.path);
    suspects.extend(measured().skip(1).map(suspect(SuspectKind::Accepted)));
    if !options.mutates {
        return Ok(suspects);
    }
    let is_chosen = |path: &&PathBuf| {
        options.only.is_empty() || options.only.iter().any(|named| files::is_same(named, path))
    };
    let mut mutants = Vec::new();
    for path in measured().chain(&baseline.unreached).filter(is_chosen) {
        match mutants_of(context.helpers, path) {
            Ok(own) => mutants.extend(own),
            Err(error) => context.helpers.host.progress.warn(&format!(
                "{} is not mutated: {}",
                path.display(),
                error.message
            )),
        }
    }
    if mutants.is_empty() && suspects.is_empty() {
        return Err(Error::usage("there is nothing to try: no accepted solution has a mutant")
            .hint("name one in C, C++, Java, Python or Rust with --mutate, or submissions with --suspects"));
    }
    // A run that is cut short is then a fair sample. Overflows are few, and the likeliest holes.
    Sampler::new("mutants", options.seed).shuffle(&mut mutants);
    mutants.sort_by_key(|mutant| !matches!(&mutant.kind, SuspectKind::Mutant { mutation, .. } if mutation.narrows_a_type()));
    Ok([suspects, mutants].concat())
}

fn mutants_of(helpers: &Helpers<'_>, path: &Path) -> Result<Vec<Suspect>> {
    let (id, source) =
        helpers.programs.toolchains.source(path, &helpers.problem.build, Role::Submission)?;
    let language =
        Language::of(id).ok_or_else(|| Error::usage("only C, C++, Java, Python and Rust are"))?;
    let mut mutants = Vec::new();
    for file in source
        .files
        .iter()
        .filter(|file| source.units[source.included_count..].contains(&file.name))
    {
        let others = source.files.iter().filter(|other| other.name != file.name);
        let others = Vec::from_iter(others.map(|other| &other.bytes[..]));
        let shared = Arc::new(file.clone());
        let mutant = |mutation| Suspect {
            path: path.to_owned(),
            kind: SuspectKind::Mutant { file: shared.clone(), mutation },
        };
        mutants.extend(mutation::mutations(language, &file.bytes, &others).into_iter().map(mutant));
    }
    Ok(mutants)
}
