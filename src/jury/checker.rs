//! Ruling on an output, with a built-in checker or with the package's program.

use super::Jury;
use crate::checkers::Mismatch;
use crate::checkers::convention::{Convention, KATTIS_MESSAGE_FILE};
use crate::error::Result;
use crate::package::Checker;
use crate::sandbox::{End, Run, attachment_path};
use crate::text;
use crate::toolchain::{Call, Program};

pub enum Ruling {
    Right,
    Wrong(Mismatch),
    /// The checker failed, for this reason.
    Unknown(String),
}

/// Outputs that no problem accepts both of.
const NONSENSE: [&[u8]; 2] = [b"", b"?! no answer looks like this !?\n"];

impl Jury<'_> {
    pub fn check(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Ruling> {
        let (path, stated) = match &self.problem.checker {
            Checker::Builtin(builtin) => {
                return Ok(builtin
                    .check(answer, output)
                    .map_or_else(Ruling::Wrong, |()| Ruling::Right));
            }
            Checker::Program(path, stated) => (path, *stated),
        };
        let checker = self.program("checker", path)?;
        let convention = match (stated, self.convention.get()) {
            (Some(stated), _) => Ok(stated),
            (None, Some(known)) => known.clone(),
            (None, None) => {
                let found = self.find_convention(&checker, input, answer)?;
                self.convention.get_or_init(|| found).clone()
            }
        };
        let convention = match convention {
            Ok(convention) => convention,
            Err(why) => return Ok(Ruling::Unknown(why)),
        };
        let run = self.run_checker(&checker, convention, input, answer, output)?;
        Ok(match decision(&checker, convention, &run) {
            Some(true) => Ruling::Right,
            Some(false) => {
                let message = Some(said(&run)).filter(|said| !said.is_empty());
                let message =
                    message.unwrap_or_else(|| "the checker rejected the output".to_owned());
                Ruling::Wrong(Mismatch { message, offsets: None })
            }
            None if matches!(run.end, End::Exited(_)) && !checker.crashed(&run) => Ruling::Unknown(
                format!("{}\nnote: {}", self.complaint(&checker, &run), convention.exit_codes()),
            ),
            None => Ruling::Unknown(self.complaint(&checker, &run)),
        })
    }

    /// Tries both conventions with the answer as the output. Exit code 0 alone proves nothing: it
    /// is also how a broken Kattis checker ends, and then every submission would pass.
    fn find_convention(
        &self,
        checker: &Program,
        input: &[u8],
        answer: &[u8],
    ) -> Result<std::result::Result<Convention, String>> {
        let kattis = self.run_checker(checker, Convention::Kattis, input, answer, answer)?;
        if decision(checker, Convention::Kattis, &kattis).is_some() {
            return Ok(Ok(Convention::Kattis));
        }
        let mut why = self.complaint(checker, &kattis);
        if !matches!(kattis.end, End::Exceeded(_)) {
            let testlib =
                |output| self.run_checker(checker, Convention::Testlib, input, answer, output);
            let run = testlib(answer)?;
            why = format!(
                "{}\nnote: that was with the answer itself as the output",
                self.complaint(checker, &run)
            );
            if run.end == End::Exited(0) {
                for nonsense in NONSENSE {
                    if !matches!(testlib(nonsense)?.end, End::Exited(0 | 42 | 43)) {
                        return Ok(Ok(Convention::Testlib));
                    }
                }
                why = format!(
                    "the checker {} rejects nothing with a testlib exit code, and does not exit with 42 or 43",
                    checker.path.display()
                );
            }
        }
        Ok(Err(format!(
            "{why}\nhelp: to state its convention, put `testlib:` or `kattis:` before its path"
        )))
    }

    fn run_checker(
        &self,
        checker: &Program,
        convention: Convention,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
    ) -> Result<Run> {
        let call = Call::new(b"", self.problem.limits.for_helper());
        let [first, second, third] = [0, 1, 2].map(attachment_path);
        let (arguments, attachments, call): (_, &[&[u8]], _) = match convention {
            Convention::Testlib => ([first, second, third], &[input, output, answer], call),
            Convention::Kattis => {
                let call = Call { stdin: output, collect_files: true, ..call };
                ([first, second, "./".to_owned()], &[input, answer], call)
            }
        };
        checker.run(Call { arguments: &arguments, attachments, ..call })
    }

    fn complaint(&self, checker: &Program, run: &Run) -> String {
        let reason = checker.reason(run, &self.problem.limits.for_helper());
        format!("the checker {} {reason}\n{}", checker.path.display(), said(run))
            .trim_end()
            .to_owned()
    }
}

fn decision(checker: &Program, convention: Convention, run: &Run) -> Option<bool> {
    match run.end {
        // An uncaught exception exits with 1, which testlib would take for a wrong answer.
        End::Exited(1) if checker.crashed(run) => None,
        End::Exited(code) => convention.accepts(code),
        _ => None,
    }
}

fn said(run: &Run) -> String {
    let feedback =
        run.files.iter().filter(|file| file.name == KATTIS_MESSAGE_FILE).map(|file| &file.bytes);
    let mut places = feedback.chain([&run.stderr, &run.stdout]).map(|bytes| bytes.trim_ascii());
    text::tail(places.find(|bytes| !bytes.is_empty()).unwrap_or_default(), 6)
}
