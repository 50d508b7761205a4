//! The programs that may be wrong although they pass, in the order in which they are tried.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Run;
use super::baseline::{Baseline, Original};
use crate::generators::Sampler;
use crate::host::{File, Program, Role};
use crate::judge::Jury;
use crate::search::mutation::{self, Language, Mutation};
use crate::util::{Digest, Error, ErrorKind, Key, Result, Verdict, files};

#[derive(Clone)]
pub struct Suspect {
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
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
        matches!(self.kind, Kind::Mutant { .. })
    }

    /// The file that has the mistake.
    pub fn file(&self) -> PathBuf {
        match &self.kind {
            Kind::Mutant { file, .. } if self.path.is_dir() => self.path.join(&file.name),
            _ => self.path.clone(),
        }
    }

    /// A mutant's source before and after.
    pub fn change(&self) -> Option<(&[u8], Vec<u8>)> {
        let Kind::Mutant { file, mutation } = &self.kind else { return None };
        Some((&file.bytes, mutation.apply(&file.bytes)))
    }

    pub fn line(&self) -> Option<usize> {
        let Kind::Mutant { file, mutation } = &self.kind else { return None };
        Some(mutation.line(&file.bytes))
    }

    /// `root` is left off its path.
    pub fn describe(&self, root: &Path) -> String {
        let file = self.file();
        let path = file.strip_prefix(root).unwrap_or(&file).display();
        match &self.kind {
            Kind::Mutant { file, mutation } => {
                format!("{path}:{}: {}", mutation.line(&file.bytes), mutation.mistake)
            }
            Kind::TooSlow => format!("{path}: meant to be too slow"),
            Kind::Accepted => format!("{path}: an accepted solution"),
            Kind::Submission => format!("{path}: a submission"),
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
        let Kind::Mutant { file, mutation } = &self.kind else { return None };
        let key =
            Key::new("mutant").part(self.original(baseline)?.program.identity.0).part(&file.name);
        Some(key.part(format!("{:?}", mutation.edits)).finish())
    }

    /// `None` if it does not compile, or cannot here.
    pub fn compile(&self, jury: &Jury<'_>) -> Result<Option<Program>> {
        let compiled = jury.compile_edited(&self.path, |source| {
            let Kind::Mutant { file, mutation } = &self.kind else { return };
            source.is_one_of_many = true;
            source
                .files
                .iter_mut()
                .filter(|own| own.name == file.name)
                .for_each(|own| own.bytes = mutation.apply(&file.bytes));
        });
        let why = match compiled {
            Ok(Ok(program)) => return Ok(Some(program)),
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            _ if self.is_mutant() => return Ok(None),
            Ok(Err(_)) => "it does not compile".to_owned(),
            Err(error) => error.message,
        };
        jury.host.progress.warn(&format!("left out {}: {why}", self.path.display()));
        Ok(None)
    }
}

/// Real programs come before mutants, and those that should be too slow first of all.
pub fn all(run: Run<'_>, baseline: &Baseline) -> Result<Vec<Suspect>> {
    let (problem, options) = (run.jury.problem, run.options);
    let is_too_slow = |expect: &[Verdict]| {
        expect.contains(&Verdict::TimeLimit)
            && !expect.contains(&Verdict::Accepted)
            && !expect.contains(&Verdict::WrongAnswer)
    };
    let slow = problem
        .solutions
        .iter()
        .filter(|solution| is_too_slow(&solution.expect) && solution.only.is_empty());
    let slow = slow
        .map(|solution| &solution.source)
        .filter(|path| options.slow.iter().all(|named| !files::is_same(named, path)));
    let suspect =
        |kind: Kind| move |path: &PathBuf| Suspect { path: path.clone(), kind: kind.clone() };
    let mut suspects: Vec<Suspect> =
        options.slow.iter().chain(slow).map(suspect(Kind::TooSlow)).collect();
    suspects.extend(options.submissions.iter().map(suspect(Kind::Submission)));
    let measured = || baseline.originals.iter().map(|original| &original.program.path);
    suspects.extend(measured().skip(1).map(suspect(Kind::Accepted)));
    if !options.mutates {
        return Ok(suspects);
    }
    let is_chosen = |path: &&PathBuf| {
        options.only.is_empty() || options.only.iter().any(|named| files::is_same(named, path))
    };
    let mut mutants = Vec::new();
    for path in measured().chain(&baseline.unreached).filter(is_chosen) {
        match mutants_of(run.jury, path) {
            Ok(own) => mutants.extend(own),
            Err(error) => run.jury.host.progress.warn(&format!(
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
    mutants.sort_by_key(|mutant| !matches!(&mutant.kind, Kind::Mutant { mutation, .. } if mutation.narrows_a_type()));
    Ok([suspects, mutants].concat())
}

fn mutants_of(jury: &Jury<'_>, path: &Path) -> Result<Vec<Suspect>> {
    let (id, source) = jury.source(path, Role::Submission)?;
    let language =
        Language::of(id).ok_or_else(|| Error::usage("only C, C++, Java, Python and Rust are"))?;
    let mut mutants = Vec::new();
    for file in source
        .files
        .iter()
        .filter(|file| source.units[source.included_count..].contains(&file.name))
    {
        let others = source
            .files
            .iter()
            .filter(|other| other.name != file.name)
            .map(|other| &other.bytes[..]);
        let shared = Arc::new(file.clone());
        let mutant = |mutation| Suspect {
            path: path.to_owned(),
            kind: Kind::Mutant { file: shared.clone(), mutation },
        };
        mutants.extend(
            mutation::mutations(language, &file.bytes, &others.collect::<Vec<_>>())
                .into_iter()
                .map(mutant),
        );
    }
    Ok(mutants)
}
