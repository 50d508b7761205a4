//! The programs that may be wrong although they pass, in the order in which they are tried.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::baseline::{Baseline, Original};
use super::context::Context;
use super::record::Expected;
use crate::generators::Sampler;
use crate::host::{File, Program};
use crate::judge::Helpers;
use crate::search::mutation::{Choice, Mutation};
use crate::search::{Mutants, Switched};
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
        family: Arc<Family>,
        /// Its place there.
        index: usize,
    },
}

/// The mutants of one file.
pub struct Family {
    pub mutants: Mutants,
    /// Set once it has been compiled, and seen to do what the original does.
    pub switched: OnceLock<Switched>,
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
        let SuspectKind::Mutant { file, mutation, .. } = &self.kind else { return None };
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
        let SuspectKind::Mutant { file, mutation, .. } = &self.kind else { return None };
        Some(mutation.line(&file.bytes))
    }

    /// `root` is left off its path.
    pub fn describe(&self, root: &Path) -> String {
        let file = self.file();
        let path = file.strip_prefix(root).unwrap_or(&file).display();
        match &self.kind {
            SuspectKind::Mutant { file, mutation, .. } => {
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
            .filter(|original| original.passes.get().is_some())
    }

    /// Known for a mutant without compiling it.
    pub fn identity(&self, baseline: &Baseline) -> Option<Digest> {
        let SuspectKind::Mutant { file, mutation, .. } = &self.kind else { return None };
        let original = self.original(baseline)?.program.identity;
        Some(Digest::of_value(&(original, &file.name, &mutation.edits)))
    }

    /// The mutant in the program that holds its family.
    pub fn switched(&self) -> Option<Program> {
        let SuspectKind::Mutant { family, index, .. } = &self.kind else { return None };
        let switched = family.switched.get().filter(|own| own.site_of.contains_key(index))?;
        Some(switched.program(Choice::Mutants(&[*index]), None))
    }

    /// Lower comes first. Overflows are few, and the likeliest holes. A compile costs as much as a search.
    pub fn rank(&self) -> u8 {
        match &self.kind {
            SuspectKind::Mutant { mutation, .. } if mutation.narrows_throughout() => 0,
            SuspectKind::Mutant { .. } if self.switched().is_some() => 1,
            SuspectKind::Mutant { mutation, .. } if mutation.narrows_a_type() => 2,
            _ => 3,
        }
    }

    /// `None` if it does not compile, or cannot here.
    pub fn compile(&self, helpers: &Helpers<'_>) -> Result<Option<Program>> {
        let compiled = match &self.kind {
            SuspectKind::Mutant { family, index, .. } => {
                family.mutants.compile_alone(helpers, *index)
            }
            _ => helpers.programs.compile_submission(&self.path),
        };
        let why = match compiled {
            Ok(Ok(program)) => return Ok(Some(program)),
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            _ if self.is_mutant() => return Ok(None),
            Ok(Err(error)) => error.of("it", 3).message,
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
    // A run that is cut short is then a fair sample.
    Sampler::new("mutants", options.seed).shuffle(&mut mutants);
    Ok([suspects, mutants].concat())
}

fn mutants_of(helpers: &Helpers<'_>, path: &Path) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::new();
    for mutants in Mutants::of(helpers, path)? {
        let family = Arc::new(Family { mutants, switched: OnceLock::new() });
        let Mutants { file, all, .. } = &family.mutants;
        suspects.extend(all.iter().cloned().enumerate().map(|(index, mutation)| Suspect {
            path: path.to_owned(),
            kind: SuspectKind::Mutant {
                file: file.clone(),
                mutation,
                family: family.clone(),
                index,
            },
        }));
    }
    Ok(suspects)
}
