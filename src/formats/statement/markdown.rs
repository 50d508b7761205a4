//! Markdown as LaTeX.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::util::text;

pub const MARKDOWN_OPTIONS: Options =
    Options::ENABLE_MATH.union(Options::ENABLE_TABLES).union(Options::ENABLE_STRIKETHROUGH);

/// How a statement says where its samples go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleMark {
    Next,
    Remaining,
}

impl SampleMark {
    pub fn in_markdown(text: &str) -> Option<Self> {
        match text.trim() {
            "{{nextsample}}" => Some(Self::Next),
            "{{remainingsamples}}" => Some(Self::Remaining),
            _ => None,
        }
    }
}

/// The text of the heading that it starts with.
pub fn heading(markdown: &str) -> Option<String> {
    let mut events = Parser::new(markdown);
    let is_heading =
        matches!(events.next()?, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
    is_heading.then(|| text::markdown_until(&mut events, TagEnd::Heading(HeadingLevel::H1)))
}

/// Whoever prints it adds the title, so a first heading is dropped. `sample` gives what replaces a
/// block of code that holds a sample, and `picture` the file for a link. Also returns, for each line,
/// the line of `markdown` that it comes from.
pub fn to_latex(
    markdown: &str,
    mut sample: impl FnMut(&str) -> Option<String>,
    mut picture: impl FnMut(&str) -> Option<String>,
) -> (String, Vec<usize>) {
    let mut events = Parser::new_ext(markdown, MARKDOWN_OPTIONS).into_offset_iter();
    let (mut tex, mut lines, mut is_first_cell) = (String::new(), vec![1], false);
    let line_ends = Vec::from_iter(markdown.match_indices('\n').map(|(at, _)| at));
    let mut is_in_comment = false;
    while let Some((event, span)) = events.next() {
        let line = line_ends.partition_point(|&end| end < span.start) + 1;
        let is_formula = matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
        let mut text_until =
            |end| text::markdown_until(&mut events.by_ref().map(|(event, _)| event), end);
        let part = match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if tex.is_empty() => {
                text_until(TagEnd::Heading(HeadingLevel::H1));
                continue;
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let code = text_until(TagEnd::CodeBlock);
                sample(&code).unwrap_or_else(|| {
                    let code = code.replace("\\end{verbatim}", "\\end {verbatim}");
                    format!("\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n")
                })
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                match (escaped(&text_until(TagEnd::Image)), picture(&dest_url)) {
                    (_, Some(file)) => format!(
                        "\\begin{{center}}\n\\includegraphics[width=0.6\\textwidth,height=0.3\\textheight,keepaspectratio]{{{file}}}\n\\end{{center}}\n"
                    ),
                    (description, None) => description,
                }
            }
            Event::Start(Tag::TableCell) => {
                if std::mem::take(&mut is_first_cell) { "" } else { " & " }.to_owned()
            }
            Event::Start(tag) => {
                is_first_cell |= matches!(tag, Tag::TableHead | Tag::TableRow);
                opening(&tag)
            }
            Event::End(tag) => closing(tag).to_owned(),
            Event::Text(text) => match SampleMark::in_markdown(&text) {
                Some(SampleMark::Next) => "\\nextsample{}".to_owned(),
                Some(SampleMark::Remaining) => "\\remainingsamples{}".to_owned(),
                None => escaped(&text),
            },
            Event::Html(text) | Event::InlineHtml(text) => {
                escaped(&text::without_html_comments(&text, &mut is_in_comment))
            }
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math)
                if math.trim().starts_with("\\begin{align") && !math.contains("{aligned") =>
            {
                math.into_string()
            }
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\\\\n".to_owned(),
            Event::Rule => "\\bigskip\n\n".to_owned(),
            _ => continue,
        };
        // Only a formula can hold a mistake.
        lines.last_mut().filter(|_| is_formula).into_iter().for_each(|last| *last = line);
        lines.extend((line + 1..).take(part.matches('\n').count()));
        tex += &part;
    }
    (format!("{}\n", tex.trim_end()), lines)
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::List(None) => "\n\\begin{itemize}\n",
        Tag::List(Some(_)) => "\n\\begin{enumerate}\n",
        Tag::Item => "\\item ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Strikethrough => "\\sout{",
        Tag::Link { dest_url, .. } => {
            let url =
                dest_url.replace(['\\', '{', '}'], "").replace('%', "\\%").replace('#', "\\#");
            return format!("\\href{{{url}}}{{");
        }
        Tag::Table(alignments) => {
            let column = |alignment: &Alignment| match alignment {
                Alignment::Center => "c|",
                Alignment::Right => "r|",
                _ => "l|",
            };
            return format!(
                "\\begin{{center}}\n\\begin{{tabular}}{{|{}}}\n\\hline\n",
                alignments.iter().map(column).collect::<String>()
            );
        }
        _ => "",
    }
    .to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph | TagEnd::HtmlBlock => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link => "}",
        TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
        TagEnd::Table => "\\end{tabular}\n\\end{center}\n\n",
        _ => "",
    }
}

/// So that it is printed as it is.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // A bracket would be taken for the option of an `\item` before it.
        '[' => "{[}".to_owned(),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '"' => "\\textquotedbl{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        '\u{a0}' => "~".to_owned(),
        _ if c.is_control() && c != '\n' => " ".to_owned(),
        _ => c.to_string(),
    };
    let escaped: String = text.chars().map(escape).collect();
    // TeX would join such pairs into one sign.
    let apart =
        |text: String, c: char| text.replace(&format!("{c}{c}"), &format!("{c}{{}}{c}{{}}"));
    ['-', '<', '>', '\'', ','].into_iter().fold(escaped, apart)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_maths_is_not() {
        let markdown = "# T\n\n50% of $a_i$ is `#`, *so*\n\n## In\n\n- [x\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n```\n1 2\n```\n\n```\n_\n```\n\n![p](a.png) ![no](b.svg)";
        let sample = |code: &str| (code == "1 2\n").then(|| "\\textbf{Sample 1.}".to_owned());
        let (tex, lines) =
            to_latex(markdown, sample, |link| link.ends_with("png").then(|| link.to_owned()));
        assert_eq!(lines[0], 3);
        assert!(
            tex.starts_with("50\\% of $a_i$ is \\texttt{\\#}, \\emph{so}\n\n\\section*{In}"),
            "{tex}"
        );
        for part in [
            "\\item {[}x",
            "{|l|r|}",
            "\n1 & 2 \\\\",
            "\\textbf{Sample 1.}",
            "{verbatim}\n_\n",
            "]{a.png}",
            " no\n",
        ] {
            assert!(tex.contains(part), "no {part} in {tex}");
        }
    }
}
