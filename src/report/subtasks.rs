//! A table of solutions by subtask.

use super::style::{self, BAD, DOUBTFUL, FAINT, GOOD, paint};
use crate::judge::{GroupResult, Judgement};
use crate::util::{Verdict, text};

const WIDEST_NAME: usize = 12;

/// Empty unless the problem is scored in several groups. `rows` have their labels padded alike.
pub fn table(rows: &[(String, &Judgement)]) -> String {
    let rows =
        Vec::from_iter(rows.iter().filter_map(|(label, own)| Some((label, own, own.score?.0))));
    let Some((first_label, first, _)) = rows.iter().find(|row| !row.1.groups.is_empty()) else {
        return String::new();
    };
    let columns =
        Vec::from_iter(first.groups.iter().enumerate().filter(|(_, own)| !own.has_subgroups));
    if columns.len() < 2 {
        return String::new();
    }
    let name = |group: &GroupResult| {
        text::snippet(group.name.trim_start_matches("secret/").as_bytes(), WIDEST_NAME)
    };
    let width = |group: &GroupResult| name(group).chars().count().max(6);
    let line = |label: &str, cells: String, total: &str| format!("{label}{cells}  {total:>6}\n");
    let head = |show: &dyn Fn(&GroupResult) -> String| {
        String::from_iter(columns.iter().map(|(_, own)| format!("  {:>1$}", show(own), width(own))))
    };
    let blank = " ".repeat(first_label.chars().count());
    let best = first.score.map(|(_, best)| best.to_string()).unwrap_or_default();
    let mut shown = line(&blank, head(&name), "total")
        + &line(&blank, head(&|own| own.points.to_string()), &best);
    for (label, judgement, score) in &rows {
        let cell = |(index, column): &(usize, &GroupResult)| {
            let (style, text) =
                match judgement.groups.get(*index).and_then(|own| Some((own, own.verdict?))) {
                    None => (FAINT, "-".to_owned()),
                    Some((own, Verdict::Accepted)) if own.score == own.points => {
                        (GOOD, own.score.to_string())
                    }
                    Some((own, verdict)) if verdict == Verdict::Accepted || own.score > 0.0 => {
                        (DOUBTFUL, ((own.score * 100.0).round() / 100.0).to_string())
                    }
                    Some((_, verdict)) => (BAD, verdict.to_string()),
                };
            format!("  {}", paint(style, format_args!("{text:>0$}", width(column))))
        };
        shown += &line(label, columns.iter().map(cell).collect(), &score.to_string());
    }
    style::indent(&shown, 2)
}
