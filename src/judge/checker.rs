//! Deciding on an output, with a built-in checker or with the package's programs.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::programs::Programs;
use crate::checkers::Mismatch;
use crate::checkers::convention::{Convention, KATTIS_MESSAGE_FILE, Reply, Score};
use crate::host::{Call, End, File, Limits, Program, Run, attachment_path};
use crate::problem::{Checker, Helper, JudgingRules, TestCase};
use crate::util::{Result, text};

pub enum CheckerResult {
    Right(Option<Score>),
    Wrong(Mismatch),
    /// The checker failed, for this reason.
    Unknown(String),
}

impl From<std::result::Result<(), Mismatch>> for CheckerResult {
    fn from(compared: std::result::Result<(), Mismatch>) -> Self {
        compared.map_or_else(Self::Wrong, |()| Self::Right(None))
    }
}

/// Outputs that no problem accepts both of.
const NONSENSE: [&[u8]; 2] = [b"", b"?! no answer looks like this !?\n"];

#[derive(Clone)]
pub struct Checkers<'a> {
    programs: Arc<Programs<'a>>,
    found_convention: Arc<OnceLock<std::result::Result<Convention, String>>>,
}

impl<'a> Checkers<'a> {
    pub fn new(programs: Arc<Programs<'a>>) -> Self {
        Self { programs, found_convention: Arc::default() }
    }

    pub fn check(&self, case: &TestCase<'_>, output: &[u8]) -> Result<CheckerResult> {
        self.check_with(case, output, &[]).map(|(result, _)| result)
    }

    /// The checker's feedback folder starts with `files`, and is returned.
    pub fn check_with(
        &self,
        case: &TestCase<'_>,
        output: &[u8],
        files: &[File],
    ) -> Result<(CheckerResult, Vec<File>)> {
        let rules = &self.programs.rules;
        let ask = |path: &Path, stated| -> Result<_> {
            let checker = self.programs.helper(Helper::Checker, path)?;
            let convention = match self.convention(path, stated, case)? {
                Ok(convention) => convention,
                Err(why) => return Ok((CheckerResult::Unknown(why), Vec::new())),
            };
            let (run, limits) = (
                self.run_checker(&checker, convention, case, output, files)?,
                rules.limits.for_helper(),
            );
            Ok((
                read_result(rules, Helper::Checker, &checker, convention, &run, &limits),
                run.files,
            ))
        };
        let mut checked = match &rules.checker {
            Checker::Program(path, stated) => ask(path, *stated)?,
            Checker::Builtin(usual) => (
                rules.builtin(case.settings).unwrap_or(usual).check(&case.answer, output).into(),
                Vec::new(),
            ),
        };
        for path in &rules.further_checkers {
            let CheckerResult::Right(score) = checked.0 else { break };
            checked = ask(path, Some(Convention::Kattis))?;
            if let CheckerResult::Right(later) = &mut checked.0 {
                *later = later.or(score);
            }
        }
        Ok(checked)
    }

    /// The stated one, or else the one that the checker turns out to follow, or why there is none.
    pub fn convention(
        &self,
        path: &Path,
        stated: Option<Convention>,
        case: &TestCase<'_>,
    ) -> Result<std::result::Result<Convention, String>> {
        if let Some(known) = stated.map(Ok).or_else(|| self.found_convention.get().cloned()) {
            return Ok(known);
        }
        let found = self.find_convention(&*self.programs.helper(Helper::Checker, path)?, case)?;
        Ok(self.found_convention.get_or_init(|| found).clone())
    }

    /// Tries each convention with the answer as the output. Exit code 0 alone proves nothing: it
    /// is also how a broken Kattis checker ends, and then every submission would pass.
    fn find_convention(
        &self,
        checker: &Program,
        case: &TestCase<'_>,
    ) -> Result<std::result::Result<Convention, String>> {
        let (answer, limits) = (&*case.answer, self.programs.rules.limits.for_helper());
        let complaint = |run: &Run| complaint(Helper::Checker, checker, run, &limits);
        let kattis = self.run_checker(checker, Convention::Kattis, case, answer, &[])?;
        if decision(checker, Convention::Kattis, &kattis).is_some() {
            return Ok(Ok(Convention::Kattis));
        }
        let mut why = complaint(&kattis);
        if !matches!(kattis.end, End::Exceeded(_)) {
            let cms = |output| self.run_checker(checker, Convention::Cms, case, output, &[]);
            let share = |run: Run| reply(&run)?.cms_share();
            if share(cms(answer)?) == Some(1.0) {
                for nonsense in NONSENSE {
                    if share(cms(nonsense)?) == Some(0.0) {
                        return Ok(Ok(Convention::Cms));
                    }
                }
            }
            let testlib =
                |output| self.run_checker(checker, Convention::Testlib, case, output, &[]);
            let run = testlib(answer)?;
            why =
                format!("{}\nnote: that was with the answer itself as the output", complaint(&run));
            if decision(checker, Convention::Testlib, &run) == Some(true) {
                for nonsense in NONSENSE {
                    let run = testlib(nonsense)?;
                    if !matches!(run.end, End::Exited(0 | 42 | 43))
                        || run.stderr.starts_with(b"partially correct")
                    {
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
            "{why}\nhelp: to state its convention, put `testlib:`, `kattis:` or `cms:` before its path"
        )))
    }

    fn run_checker(
        &self,
        checker: &Program,
        convention: Convention,
        TestCase { input, answer, settings }: &TestCase<'_>,
        output: &[u8],
        files: &[File],
    ) -> Result<Run> {
        let call = self.programs.helper_call(b"", &[]);
        let [first, second, third] = [0, 1, 2].map(attachment_path);
        let (arguments, attachments, call): (_, &[&[u8]], _) = match convention {
            Convention::Testlib => ([first, second, third], &[input, output, answer], call),
            Convention::Cms => ([first, second, third], &[input, answer, output], call),
            Convention::Kattis => {
                let call = Call { stdin: output, files, collect_files: true, ..call };
                ([first, second, "./".to_owned()], &[input, answer], call)
            }
        };
        let arguments = [&arguments[..], &settings.checker_arguments].concat();
        checker.run(Call { arguments: &arguments, attachments, ..call })
    }
}

/// What the run of a checker or an interactor means. A rejection's score is ignored.
pub fn read_result(
    rules: &JudgingRules,
    role: Helper,
    program: &Program,
    convention: Convention,
    run: &Run,
    limits: &Limits,
) -> CheckerResult {
    let wrong = || {
        let message = Some(said(run)).filter(|said| !said.is_empty());
        let message = message.unwrap_or_else(|| format!("the {role} rejected the output"));
        CheckerResult::Wrong(Mismatch { message, offsets: None })
    };
    match (decision(program, convention, run), reply(run)) {
        (Some(true), Some(reply)) => {
            let file = |name: &str| {
                run.files.iter().find(|file| file.name == name).map(|file| &file.bytes[..])
            };
            match convention.score(reply, rules.testlib_points, file) {
                Ok(Some(score)) if convention.rejects_by(score, rules.is_scored()) => wrong(),
                Ok(score) => CheckerResult::Right(score),
                Err(why) => {
                    CheckerResult::Unknown(format!("the {role} {} {why}", program.path.display()))
                }
            }
        }
        (Some(_), _) => wrong(),
        (None, Some(_)) if !program.crashed(run) => CheckerResult::Unknown(format!(
            "{}\nnote: {}",
            complaint(role, program, run, limits),
            convention.exit_codes()
        )),
        (None, _) => CheckerResult::Unknown(complaint(role, program, run, limits)),
    }
}

fn complaint(role: Helper, program: &Program, run: &Run, limits: &Limits) -> String {
    let (path, reason) = (program.path.display(), program.reason(run, limits));
    format!("the {role} {path} {reason}\n{}", said(run)).trim_end().to_owned()
}

fn decision(checker: &Program, convention: Convention, run: &Run) -> Option<bool> {
    match run.end {
        // An uncaught exception exits with 1 or 2, which testlib would take for a wrong answer.
        End::Exited(1 | 2) if checker.crashed(run) => None,
        _ => convention.accepts(reply(run)?),
    }
}

fn reply(Run { end, stdout, stderr, .. }: &Run) -> Option<Reply<'_>> {
    if let End::Exited(exit_code) = *end { Some(Reply { exit_code, stdout, stderr }) } else { None }
}

fn said(run: &Run) -> String {
    let feedback =
        run.files.iter().filter(|file| file.name == KATTIS_MESSAGE_FILE).map(|file| &file.bytes);
    let mut places = feedback.chain([&run.stderr, &run.stdout]).map(|bytes| bytes.trim_ascii());
    text::tail(places.find(|bytes| !bytes.is_empty()).unwrap_or_default(), 6)
}
