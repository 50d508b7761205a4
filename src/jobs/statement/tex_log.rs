//! What TeX's log says went wrong, in terms of the statement's own files.

use std::collections::BTreeSet;

use crate::host::toolchain::tex::INSTALL_TEX;
use crate::util::{Error, ErrorKind, Place, text};

/// The files that TeX was given for a statement.
pub struct Origins<'a> {
    pub main: &'a str,
    pub others: &'a [&'a str],
    /// From such a file and its line to what the author wrote.
    pub place: &'a dyn Fn(&str, usize) -> Option<Place>,
}

/// The file, the line and the message of `./file.tex:12: message`.
fn located(line: &str) -> Option<(&str, usize, &str)> {
    let (start, message) = line.split_once(": ")?;
    let (file, number) = start.rsplit_once(':')?;
    Some((file.trim_start_matches("./"), number.parse().ok()?, message))
}

fn between<'t>(text: &'t str, start: &str, end: char) -> Option<&'t str> {
    text.split_once(start)?.1.split(end).next()
}

/// `ending` completes "TeX …".
pub fn error(log: &str, ending: &str, origins: Option<&Origins<'_>>) -> Error {
    let said = |line| located(line).map(|own| own.2).or(line.strip_prefix("! "));
    let mut lines = log.lines().skip_while(|line| said(line).is_none());
    let Some(first) = lines.next() else {
        let place = origins.and_then(|own| (own.place)(own.main, 1));
        return Error::package(format!("TeX {ending}")).at(place.as_ref());
    };
    let mut message =
        said(first).unwrap_or_default().trim_start_matches("LaTeX Error: ").to_owned();
    if message.starts_with("Undefined control sequence") {
        let context = lines.clone().next().unwrap_or_default().trim_end();
        message = format!("unknown command `{}`", &context[context.rfind('\\').unwrap_or(0)..]);
    }
    let missing = between(&message, "File `", '\'').unwrap_or_default();
    if [".sty", ".cls", ".fd"].iter().any(|end| missing.ends_with(end))
        || message.contains("cannot be found") && message.contains("font")
        || message.contains("not loadable")
    {
        return Error::new(ErrorKind::Toolchain, format!("this TeX is not complete: {message}"))
            .hint(INSTALL_TEX);
    }
    let place = origins.and_then(|Origins { main, others, place }| {
        let is_own = |(file, ..): &(&str, _, _)| file == main || others.contains(file);
        // The first is for an environment that is still open when the statement ends.
        let opened = between(&message, "on input line ", ' ').and_then(|own| own.parse().ok());
        let own = [first].into_iter().chain(lines).filter_map(located).find(is_own);
        let (file, line) = own.map_or((*main, opened.unwrap_or(usize::MAX)), |own| (own.0, own.1));
        place(file, line)
    });
    let help = (!missing.is_empty() || message.contains("Unable to load picture"))
        .then(|| "a statement can use only the files of its package and its contest".to_owned());
    Error::package(format!("TeX stopped: {}", message.trim_end_matches('.')))
        .at(place.as_ref())
        .help(help)
}

/// Of what is wrong in a PDF that was made.
pub fn warnings(log: &str) -> Vec<String> {
    let found = |start: &str, end: char| {
        let all = BTreeSet::from_iter(log.lines().filter_map(|line| between(line, start, end)));
        (!all.is_empty()).then(|| text::some_of(all.iter()))
    };
    let chars = found("Missing character: There is no ", ' ').map(|chars| {
        format!("these characters are not printed, since no font has them: {chars}; install fonts-cmu, fonts-dejavu-core or fonts-noto-cjk")
    });
    let labels = found("Warning: Reference `", '\'')
        .map(|own| format!("the statement refers to labels that it lacks: {own}"));
    let packages = found("Rinkside lacks the package ", ';')
        .map(|own| format!("these LaTeX packages are not installed: {own}"));
    let is_past_margin = |line: &str| {
        between(line, "Overfull \\hbox (", '.').and_then(|own| own.parse().ok())
            > Some(MARGIN_POINTS)
    };
    let wide = log
        .lines()
        .any(is_past_margin)
        .then(|| "something in the statement is too wide for the page".to_owned());
    [chars, labels, packages, wide].into_iter().flatten().collect()
}

/// What sticks out further is cut off in print.
const MARGIN_POINTS: u32 = 50;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_package_or_font_is_the_installations_fault() {
        for log in [
            "! LaTeX Error: File `ulem.sty' not found.",
            "/texmf/hyperref.sty:48: Font \\link=pzdr at 1pt not loadable: Metric (TFM) file not found.",
        ] {
            assert!(error(log, "failed", None).to_string().starts_with("this TeX is not complete"));
        }
    }
}
