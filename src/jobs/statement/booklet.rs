//! A contest's booklet: a cover, and then each problem's own PDF with page numbers.
//!
//! The problems are typeset apart, so one cannot clash with another's commands or stop it.

use super::handout::Heading;
use super::pdf::{Document, color_digits};
use crate::formats::statement::escaped;
use crate::host::toolchain::tex::Tex;
use crate::host::{File, Host};
use crate::problem::Contest;
use crate::util::Result;

pub struct Printed {
    pub heading: Heading,
    pub pdf: Vec<u8>,
}

/// `printed` is in the contest's order. `None` if nothing was printed.
pub fn booklet<'p>(
    host: &Host<'_>,
    tex: &Tex,
    contest: &Contest,
    printed: impl Iterator<Item = Option<&'p Printed>>,
) -> Result<Option<Vec<u8>>> {
    let (mut rows, mut pages, mut files, mut words) =
        (String::new(), String::new(), Vec::new(), None);
    for (entry, printed) in contest.problems.iter().zip(printed) {
        let (letter, color) = (&entry.letter, color_digits(entry.color.as_deref()));
        let Some(Printed { heading: Heading { title, limits, words: own, .. }, pdf }) = printed
        else {
            rows += &format!(
                "\\coverrow{{{letter}}}{{{color}}}{{\\emph{{Missing from this booklet}}}}{{}}{{}}\n"
            );
            continue;
        };
        let (title, seconds, memory) =
            (escaped(title), limits.time.as_secs_f64(), limits.memory_mib);
        rows += &format!(
            "\\coverrow{{{letter}}}{{{color}}}{{{title}}}{{{seconds} s}}{{{memory} MiB}}\n"
        );
        pages += &format!("\\bookletproblem{{{letter}}}{{{} {letter}: {title}}}\n", own.problem);
        files.push(File { name: format!("problem{letter}.pdf"), bytes: pdf.clone() });
        words.get_or_insert(*own);
    }
    let Some(words) = words else { return Ok(None) };
    let [title, subtitle, date] =
        [Some(&*contest.title), contest.subtitle.as_deref(), contest.date()]
            .map(|text| escaped(&text.unwrap_or_default().replace('\n', " ")));
    let body = format!(
        "\\cover{{{title}}}{{{subtitle}}}{{{date}}}\n\\coverhead{{{}}}{{{}}}{{{}}}{{{}}}\n{rows}\\coverend\n{pages}",
        words.problems, words.time_limit, words.memory_limit, words.page
    );
    let sides = if contest.printing.is_two_sided { "\\twosidedtrue\n" } else { "" };
    let preamble = format!("\\usepackage{{pdfpages}}\n{sides}");
    Document { printing: contest.printing, words, preamble, body }
        .typeset(host, tex, files, None)
        .map(Some)
}
