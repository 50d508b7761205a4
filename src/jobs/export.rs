//! Exporting a package or a contest: tests are built, and programs asked what the writer cannot know.

use std::path::Path;

use super::contest::each_problem;
use super::options::PackageOptions;
use super::statement::{Handout, Printed, StatementPage, booklet, interaction_of, samples_of};
use crate::checkers::convention::Convention;
use crate::formats::{
    ContestExport, Destination, ExportedProblem, Judged, ProgramFacts, Target, check_export,
    load_package, write_export,
};
use crate::host::toolchain::tex::Tex;
use crate::host::{File, Host, HostSettings, Role, Source};
use crate::judge::{
    Depth, Helpers, Judge, Judgement, Locking, MeasuredRuns, Reproducer, build_tests,
};
use crate::problem::{Contest, ContestProblem, Helper, ProblemLimits, Test, TestSet};
use crate::util::{Error, ErrorKind, Result, Verdict};

pub struct ExportOptions {
    pub package: PackageOptions,
    /// Of the statement that teams see.
    pub language: Option<String>,
    pub to_html: fn(&StatementPage) -> String,
}

pub struct Exported {
    pub test_count: usize,
    /// About what the export lacks.
    pub warnings: Vec<String>,
    title: String,
    limits: ProblemLimits,
    module: Option<String>,
    printed: Option<Printed>,
}

pub fn export(
    settings: &HostSettings<'_>,
    options: &ExportOptions,
    destination: &Destination<'_>,
) -> Result<Exported> {
    export_problem(settings, options, None, destination)
}

/// A problem that cannot be exported is left out. Nothing is written if that is all of them.
pub fn export_contest(
    settings: &HostSettings<'_>,
    options: &ExportOptions,
    contest: &Contest,
    destination: &Destination<'_>,
) -> Result<Vec<Result<Exported>>> {
    let (host, mut out) =
        (Host::start(settings)?, ContestExport::new(contest, destination, settings.progress)?);
    let loaded = contest.problems.iter().filter_map(|entry| load_package(&entry.path).ok());
    let is_scored = Vec::from_iter(loaded).iter().all(|problem| problem.rules.is_scored());
    let all = each_problem(settings, contest, |settings, entry| {
        let (path, target) = (&out.draft_for(entry), destination.target);
        let keeps_scores = is_scored || target != Target::Domjudge;
        let own = Destination { path, keeps_scores, entry: Some(entry), ..*destination };
        let exported = export_problem(settings, options, Some((contest, entry)), &own)?;
        let (title, module) = (exported.title.clone(), exported.module.clone());
        let listed =
            ExportedProblem { entry: entry.clone(), title, limits: exported.limits, module };
        out.add(listed).map(|()| exported)
    });
    if all.iter().any(Result::is_ok) {
        let printed = all.iter().map(|own| own.as_ref().ok()?.printed.as_ref());
        let pdf = Tex::locate(&host.cache).ok().map(|tex| booklet(&host, &tex, contest, printed));
        host.progress.warn_all(&out.finish(is_scored, pdf.transpose()?.flatten())?);
    }
    Ok(all)
}

fn export_problem(
    settings: &HostSettings<'_>,
    options: &ExportOptions,
    place: Option<(&Contest, &ContestProblem)>,
    destination: &Destination<'_>,
) -> Result<Exported> {
    let package = place.map_or(options.package.clone(), |(_, entry)| options.package.of(entry));
    let mut problem = package.problem()?;
    check_export(&problem, destination)?;
    let host = Host::start(settings)?;
    let rule = problem.time_rule.filter(|_| destination.infers_time_limit());
    let measured = &package.settle(&mut problem, &host)?;
    problem.time_rule = rule;
    host.progress.warn_all(&problem.warnings);
    let helpers = &Helpers::new(&problem, &host)?;
    let set = &build_tests(helpers, package.locking(Locking::Check)?, &[])?;
    let (mut title, mut statement, mut printed, mut warnings) =
        (problem.title(), None, None, Vec::new());
    let mut language = "en".to_owned();
    if destination.needs_finished_statement() {
        let handout = Handout::new(
            &problem,
            samples_of(helpers, Some(set))?,
            options.language.as_deref(),
            place,
        )?;
        title = options.language.as_ref().map_or(title, |_| handout.heading.title.clone());
        language.clone_from(&handout.heading.language);
        (statement, printed) = finish_statement(handout, &host, options, &mut warnings)?;
    }
    host.progress.stage("exporting", None);
    let facts = Facts { helpers, set, measured, statement, language };
    warnings.extend(write_export(&problem, set, &facts, destination, host.progress)?);
    Ok(Exported {
        test_count: set.tests.len(),
        warnings,
        title,
        limits: problem.rules.limits,
        module: problem.build.graders.as_ref().map(|own| own.module.clone()),
        printed,
    })
}

/// A PDF, or else a page.
fn finish_statement(
    handout: Handout<'_>,
    host: &Host<'_>,
    options: &ExportOptions,
    warnings: &mut Vec<String>,
) -> Result<(Option<File>, Option<Printed>)> {
    if handout.statement.is_none() {
        return Ok((None, None));
    }
    match Tex::locate(&host.cache).and_then(|tex| handout.typeset(host, &tex)) {
        Ok(pdf) => {
            let file = File { name: "problem.pdf".to_owned(), bytes: pdf.clone() };
            Ok((Some(file), Some(Printed { heading: handout.heading, pdf })))
        }
        Err(error) if error.kind == ErrorKind::Host => Err(error),
        Err(error) => {
            warnings.push(format!("the statement is HTML, and not a PDF: {error}"));
            let bytes = (options.to_html)(&handout.into_page(host)?).into_bytes();
            Ok((Some(File { name: "problem.html".to_owned(), bytes }), None))
        }
    }
}

struct Facts<'a> {
    helpers: &'a Helpers<'a>,
    set: &'a TestSet,
    measured: &'a MeasuredRuns,
    statement: Option<File>,
    language: String,
}

impl ProgramFacts for Facts<'_> {
    fn source(&self, path: &Path) -> Result<(&str, Source)> {
        self.helpers.programs.toolchains.source(path, &self.helpers.problem.build, Role::Helper)
    }

    fn binary(&self, role: Helper, path: &Path) -> Result<Option<Vec<u8>>> {
        let program = self.helpers.programs.helper(role, path)?;
        let is_it = |file: &&File| file.name == "main" && file.bytes.starts_with(b"\x7fELF");
        Ok(program.runner.files().iter().find(is_it).map(|file| file.bytes.clone()))
    }

    fn convention(&self, checker: &Path, stated: Option<Convention>) -> Result<Convention> {
        let case = self.set.case(&self.set.tests[0])?;
        self.helpers.evaluator.checkers.convention(checker, stated, &case)?.map_err(Error::package)
    }

    fn interaction(&self, test: &Test) -> Result<Option<String>> {
        interaction_of(self.helpers, self.set, &test.plan)
    }

    fn statement_language(&self) -> &str {
        &self.language
    }

    fn finished_statement(&self) -> Option<&File> {
        self.statement.as_ref()
    }

    fn judge(&self, source: &Path) -> Result<Judged> {
        let (Helpers { programs, evaluator, .. }, reproducer) =
            (self.helpers, &Reproducer::default());
        let judge =
            Judge { measured: Some(self.measured), ..Judge::new(evaluator, self.set, reproducer) };
        let Judgement { verdict, graded, score, .. } =
            judge.judge(source, &programs.compile_submission(source), Depth::Decisive);
        let earns = |(score, _)| graded.map_or(score > 0.0, |graded| graded == Verdict::Accepted);
        let has_best_score = score.is_some_and(|(score, best)| score == best);
        Ok(Judged { verdict: verdict?, earns_points: score.is_some_and(earns), has_best_score })
    }
}
