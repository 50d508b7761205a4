//! The kinds of problem, which differ in how a solution meets a test.
//!
//! Only the formats and the code that runs a test name a kind. The rest asks for its `Traits`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::helpers::Helper;
use crate::checkers::convention::Convention;
use crate::util::{Error, Result};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Kind {
    /// It reads the input, and prints an output for the checker.
    #[default]
    Batch,
    /// The same, with a named file in place of one or both of the standard streams.
    NamedFiles(NamedFiles),
    /// The checker can have it run up to this often on a test.
    MultiPass(usize),
    /// It talks to an interactor, in up to this many passes.
    Interactive(Interactor, usize),
    /// It is a file for each test. The package's own solutions can be programs too.
    OutputOnly,
    Communication(Manager),
}

/// It talks to the solution's processes, as in CMS.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manager {
    pub path: PathBuf,
    pub processes: usize,
    /// Whether a process gets the paths of its pipes as arguments, and not as its standard streams.
    pub uses_fifos: bool,
    /// Whether the checker reads what it prints. Otherwise it prints the score.
    pub is_checked: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    /// Whether it is a name in the working folder itself.
    pub fn allows(name: &str) -> bool {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
        is_plain && name.len() <= 100 && name.contains(char::is_alphanumeric)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interactor {
    pub path: PathBuf,
    pub convention: Convention,
    /// Whether the checker reads what it wrote. Otherwise it takes the checker's place.
    pub is_checked: bool,
}

/// Where a test's answer comes from, if the package does not state it.
#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    /// The reference prints it.
    Printed,
    /// The partner writes it while it talks to the reference.
    FromPartner,
    Empty,
}

/// All that the rest of the kit may know of a kind.
pub struct Traits<'a> {
    pub answers: Answers,
    /// The program that a solution talks to.
    pub partner: Option<(Helper, &'a PathBuf)>,
    /// Whether a submission is its outputs, so that it has no limits and needs no reference.
    pub takes_outputs: bool,
    /// Whether one run from standard input to standard output is all there is to a test.
    pub is_one_plain_run: bool,
    /// Whether a solution is given arguments of the judge's.
    pub passes_arguments: bool,
    /// Of a solution, at once.
    pub processes: usize,
    /// Whether a statement shows a sample as what the two sides say in turn.
    pub shows_exchange: bool,
}

impl Kind {
    pub fn traits(&self) -> Traits<'_> {
        let plain = Traits {
            answers: Answers::Printed,
            partner: None,
            takes_outputs: false,
            is_one_plain_run: false,
            passes_arguments: false,
            processes: 1,
            shows_exchange: false,
        };
        let answers = |is_checked| if is_checked { Answers::FromPartner } else { Answers::Empty };
        match self {
            Self::Batch => Traits { is_one_plain_run: true, ..plain },
            Self::NamedFiles(_) => plain,
            Self::MultiPass(_) => Traits { answers: Answers::Empty, shows_exchange: true, ..plain },
            Self::Interactive(own, _) => Traits {
                answers: answers(own.is_checked),
                partner: Some((Helper::Interactor, &own.path)),
                shows_exchange: true,
                ..plain
            },
            Self::OutputOnly => Traits { takes_outputs: true, ..plain },
            Self::Communication(own) => Traits {
                answers: answers(own.is_checked),
                partner: Some((Helper::Manager, &own.path)),
                passes_arguments: own.uses_fifos || own.processes > 1,
                processes: own.processes,
                ..plain
            },
        }
    }

    /// An error says which parts do not go together.
    pub fn of(interactor: Option<Interactor>, passes: usize, files: NamedFiles) -> Result<Self> {
        let why = "together with input or output files is not supported";
        let refuse = |what| Err(Error::package(format!("{what} {why}")));
        match (interactor, passes > 1, files.input.is_some() || files.output.is_some()) {
            (Some(_), _, true) => refuse("an interactor"),
            (None, true, true) => refuse("a second pass"),
            (Some(interactor), _, false) => Ok(Self::Interactive(interactor, passes)),
            (None, true, false) => Ok(Self::MultiPass(passes)),
            (None, false, true) => Ok(Self::NamedFiles(files)),
            (None, false, false) => Ok(Self::Batch),
        }
    }

    /// Whether the reference's output is the answer. Otherwise a test's answer is stated or empty.
    pub fn has_answers(&self) -> bool {
        self.traits().answers == Answers::Printed
    }

    pub fn manager(&self) -> Option<&Manager> {
        if let Self::Communication(manager) = self { Some(manager) } else { None }
    }

    pub fn takes_outputs(&self) -> bool {
        self.traits().takes_outputs
    }

    pub fn interactor(&self) -> Option<&Interactor> {
        if let Self::Interactive(interactor, _) = self { Some(interactor) } else { None }
    }

    pub fn passes(&self) -> usize {
        if let Self::MultiPass(passes) | Self::Interactive(_, passes) = self { *passes } else { 1 }
    }

    pub fn named_files(&self) -> Option<&NamedFiles> {
        if let Self::NamedFiles(files) = self { Some(files) } else { None }
    }
}
