//! `report`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::contest::{conclude, count_done};
use super::options::{Context, Overrides};
use super::status::Status;
use crate::jobs::contest::each_problem;
use crate::jobs::options::PackageOptions;
use crate::jobs::overview::{Overview, overview};
use crate::jobs::statement::{
    Booklet, StatementOptions, booklet_pages, booklet_pdf, check_replaceable_pdf, statement_page,
    statement_pdf,
};
use crate::problem::{Contest, ContestProblem};
use crate::report::{html, json, style, terminal};
use crate::util::{Error, Result, files, plural};

#[derive(clap::Args)]
pub struct Args {
    /// The package or contest [default: the enclosing one]
    #[arg(value_name = "PKG", conflicts_with = "package")]
    path: Option<PathBuf>,
    /// The page to write, or with --statement a .pdf file; only an earlier one is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write only the statement and its samples, or a contest's booklet, for contestants
    #[arg(long)]
    statement: bool,
    /// The statement's language, such as `de`
    #[arg(long, value_name = "CODE", requires = "statement")]
    lang: Option<String>,
    /// Run every solution, even if nothing that it depends on has changed
    #[arg(long, conflicts_with = "statement")]
    rerun: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let (out, is_pdf) = (&args.out, files::has_extension(&args.out, &["pdf"]));
    match (is_pdf, args.statement) {
        (true, true) => check_replaceable_pdf(out)?,
        (true, false) => {
            return Err(Error::usage("only a statement can be a PDF")
                .hint("add --statement, or give --out a name that ends in .html"));
        }
        (false, _) => files::check_replaceable(out, html::START)?,
    }
    let package = args.overrides.options(args.path);
    let contest = package.contest(&context.console)?;
    let options = StatementOptions { package, language: args.lang };
    match (contest, args.statement) {
        (None, true) => statement(context, &options, out, is_pdf),
        (Some(contest), true) => booklet(context, &options, &contest, out, is_pdf),
        (None, false) => report(context, &options.package, out, args.rerun),
        (Some(contest), false) => {
            contest_report(context, &options.package, &contest, out, args.rerun)
        }
    }
}

fn statement(
    context: &Context,
    options: &StatementOptions,
    out: &Path,
    is_pdf: bool,
) -> Result<Status> {
    let content = match is_pdf {
        true => statement_pdf(&context.host(), options)?,
        false => html::statement(&statement_page(&context.host(), options)?).into_bytes(),
    };
    files::replace(out, &content)?;
    context.console.result(
        || format!("wrote {}\n", style::path(out)),
        || json!({ "out": json::path(out), "ready": null }),
    )
}

fn booklet(
    context @ Context { console, .. }: &Context,
    options: &StatementOptions,
    contest: &Contest,
    out: &Path,
    is_pdf: bool,
) -> Result<Status> {
    let Booklet { content, problems } = if is_pdf {
        booklet_pdf(&context.host(), options, contest)?
    } else {
        let Booklet { content, problems } = booklet_pages(&context.host(), options, contest);
        let page = (!content.is_empty()).then(|| html::booklet(contest, &content).into_bytes());
        Booklet { content: page, problems }
    };
    let (status, listed) = conclude(console, contest, &problems, |()| (Status::Fine, json!({})));
    if let Some(content) = &content {
        files::replace(out, content)?;
        console.show(|| format!("wrote {} with {}\n", style::path(out), count_done(&problems)))?;
    }
    let out = content.map(|_| json::path(out));
    console.document(|| json!({ "out": out, "ready": null, "problems": listed })).and(Ok(status))
}

fn report(
    context @ Context { console, .. }: &Context,
    options: &PackageOptions,
    out: &Path,
    reruns: bool,
) -> Result<Status> {
    let overview = overview(&context.host(), options, reruns)?;
    let status = write_report(console, &overview, out, None)?;
    console
        .document(|| json!({ "out": json::path(out), "ready": overview.is_ready() }))
        .and(Ok(status))
}

fn write_report(
    console: &Console,
    overview: &Overview,
    out: &Path,
    contest: Option<&str>,
) -> Result<Status> {
    console.show(String::new)?;
    console.note(&terminal::findings(&overview.verification.findings));
    files::replace(out, html::report(overview, contest).as_bytes())?;
    let (state, least) =
        if overview.is_ready() { ("", Status::Fine) } else { ("not ", Status::Finding) };
    console.show(|| format!("wrote {}: the package is {state}ready\n", style::path(out)))?;
    Ok(Status::from(&overview.verification).max(least))
}

fn contest_report(
    context @ Context { console, .. }: &Context,
    options: &PackageOptions,
    contest: &Contest,
    out: &Path,
    reruns: bool,
) -> Result<Status> {
    let page_of = |entry: &ContestProblem| {
        let mut name = out.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}.html", entry.letter));
        out.with_file_name(name)
    };
    contest
        .problems
        .iter()
        .try_for_each(|own| files::check_replaceable(&page_of(own), html::START))?;
    let results = each_problem(&context.host(), contest, |settings, entry| {
        let (overview, page) = (overview(settings, &options.of(entry), reruns)?, page_of(entry));
        let status = write_report(console, &overview, &page, Some(&html::link_to(out)))?;
        Ok((html::ProblemRow::new(&overview, &page), status, page))
    });
    let (status, listed) = conclude(console, contest, &results, |(row, status, page)| {
        (*status, json!({ "out": json::path(page), "ready": row.is_ready }))
    });
    let rows = Vec::from_iter(
        results.iter().map(|own| own.as_ref().map(|own| &own.0).map_err(Error::clone)),
    );
    files::replace(out, html::contest(contest, &rows).as_bytes())?;
    let ready = rows.iter().flatten().filter(|row| row.is_ready).count();
    console.show(|| {
        format!("wrote {}: {ready} of {} ready\n", style::path(out), plural(rows.len(), "problem"))
    })?;
    let is_ready = ready == rows.len();
    console
        .document(|| json!({ "out": json::path(out), "ready": is_ready, "problems": listed }))
        .and(Ok(status))
}
