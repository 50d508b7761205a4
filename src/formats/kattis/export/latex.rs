//! Markdown as the LaTeX that Kattis takes.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::util::text;

pub fn title(name: &str) -> String {
    format!("\\problemname{{{}}}\n%% plainproblemname: {name}\n", escaped(name))
}

/// The system prints the title and the samples itself, so a first heading is dropped, and a block
/// that holds one of `samples` becomes its number. `picture` gives the file for a link.
pub fn from_markdown(
    markdown: &str,
    samples: &[Vec<u8>],
    mut picture: impl FnMut(&str) -> Option<String>,
) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let (mut events, mut tex) = (Parser::new_ext(markdown, options), String::new());
    let mut is_first_cell = false;
    while let Some(event) = events.next() {
        let mut text_until = |end| text::markdown_until(&mut events, end);
        tex += &match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if tex.is_empty() => {
                text_until(TagEnd::Heading(HeadingLevel::H1));
                continue;
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let code = text_until(TagEnd::CodeBlock);
                match samples
                    .iter()
                    .position(|sample| sample.trim_ascii() == code.trim().as_bytes())
                {
                    Some(index) => format!("\\textbf{{Sample {}.}}\n", index + 1),
                    None => format!(
                        "\\begin{{verbatim}}\n{}\\end{{verbatim}}\n\n",
                        code.replace("\\end{verbatim}", "\\end {verbatim}")
                    ),
                }
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                match (escaped(&text_until(TagEnd::Image)), picture(&dest_url)) {
                    (_, Some(file)) => format!(
                        "\\begin{{center}}\n\\includegraphics[width=0.6\\textwidth]{{{file}}}\n\\end{{center}}\n"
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
            Event::Text(text) => escaped(&text),
            Event::Html(text) | Event::InlineHtml(text) if !text.starts_with("<!--") => {
                escaped(&text)
            }
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code).replace("--", "-{}-")),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\\\\n".to_owned(),
            Event::Rule => "\\bigskip\n\n".to_owned(),
            _ => continue,
        };
    }
    format!("{}\n", tex.trim_end())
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

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // A bracket would be taken for the option of an `\item` before it.
        '[' => "{[}".to_owned(),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_maths_is_not() {
        let markdown = "# T\n\n50% of $a_i$ is `#`, *so*\n\n## In\n\n- [x\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n```\n1 2\n```\n\n```\n_\n```\n\n![p](a.png) ![no](b.svg)";
        let tex = from_markdown(markdown, &[b"1 2\n".to_vec()], |link| {
            link.ends_with("png").then(|| link.to_owned())
        });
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
