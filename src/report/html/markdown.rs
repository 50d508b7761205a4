//! Markdown as HTML, with maths as MathML. Any HTML in it stays text.

use math_core::{LatexToMathML, MathDisplay};
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::input::picture::markup;
use crate::jobs::overview::Document;
use crate::util::{parallel, text};

const LONGEST_FORMULA: usize = 4000;

/// The page has its own title, so a first heading is dropped, and the others are `lowered`.
/// `replace` can put something else in the place of a block of code.
pub fn to_html(
    document: &Document,
    lowered: usize,
    mut replace: impl FnMut(&str) -> Option<Markup>,
) -> Markup {
    if !document.is_markdown {
        return html!(p.faint { "This is the LaTeX source." } pre.source { (text::printable(&document.text)) });
    }
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let (mut events, mut safe) = (Parser::new_ext(&document.text, options), Vec::new());
    let lower = |level: HeadingLevel| {
        HeadingLevel::try_from((level as usize).max(2) + lowered).unwrap_or(HeadingLevel::H6)
    };
    let ours = |markup: Markup| Event::InlineHtml(markup.into_string().into());
    while let Some(event) = events.next() {
        let mut text_until = |end| text::markdown_until(&mut events, end);
        let event = match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if safe.is_empty() => {
                text_until(TagEnd::Heading(HeadingLevel::H1));
                Event::Text("".into())
            }
            Event::Start(Tag::Heading { level, .. }) => {
                Event::InlineHtml(format!("<{}>", lower(level)).into())
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
            Event::Start(Tag::CodeBlock(_)) => {
                let code = text_until(TagEnd::CodeBlock);
                ours(replace(&code).unwrap_or_else(|| html!(pre { "\n" (code) })))
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let about = text_until(TagEnd::Image);
                ours(match document.pictures.get(&*dest_url) {
                    Some(picture) => html!(img src=(picture.0) alt=(about);),
                    None => html!(span.faint { "[picture: " (about) "]" }),
                })
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let is_web =
                    ["https://", "http://"].iter().any(|start| dest_url.starts_with(start));
                let whole =
                    html!(a href=[is_web.then_some(&*dest_url)] rel="noreferrer" {}).into_string();
                Event::InlineHtml(whole.trim_end_matches("</a>").to_owned().into())
            }
            // Setters keep notes to themselves in comments.
            Event::Start(Tag::HtmlBlock) => {
                let inner =
                    events.by_ref().take_while(|event| *event != Event::End(TagEnd::HtmlBlock));
                let block: String = inner
                    .filter_map(|event| {
                        if let Event::Html(line) = event { Some(line.into_string()) } else { None }
                    })
                    .collect();
                let shown = without_comments(&block);
                ours(html!(@if !shown.trim().is_empty() { p { (shown) } }))
            }
            Event::Html(tag) | Event::InlineHtml(tag) => Event::Text(without_comments(&tag).into()),
            Event::InlineMath(formula) => ours(maths(&formula, MathDisplay::Inline)),
            Event::DisplayMath(formula) => ours(maths(&formula, MathDisplay::Block)),
            other => other,
        };
        safe.push(event);
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, safe.into_iter());
    PreEscaped(page)
}

fn without_comments(html: &str) -> String {
    let mut parts = html.split("<!--");
    let first = parts.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(parts.map(|part| part.split_once("-->").map_or("", |(_, after)| after)))
        .collect()
}

/// A formula that cannot be converted is shown as it was written.
fn maths(formula: &str, display: MathDisplay) -> Markup {
    let convert =
        || Some(LatexToMathML::default().convert_with_local_state(formula, display).ok()?.mathml);
    let converted = (formula.len() <= LONGEST_FORMULA)
        .then(|| parallel::on_deep_stack(32 * formula.len(), convert));
    let clean = converted.flatten().flatten().and_then(|mathml| markup::MATHML.clean(&mathml).ok());
    clean.map_or_else(|| html!(code { "$" (formula) "$" }), PreEscaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &str) -> String {
        let text =
            Document { text: text.to_owned(), is_markdown: true, pictures: Default::default() };
        to_html(&text, 0, |_| None)
            .into_string()
            .replace(" xmlns=\"http://www.w3.org/1998/Math/MathML\"", "")
    }

    #[test]
    fn maths_becomes_mathml_or_stays_as_written() {
        assert_eq!(
            rendered("# Title\n$n < 2^k$").trim_start(),
            "<p><math><mi>n</mi><mo>&lt;</mo><msup><mn>2</mn><mi>k</mi></msup></math></p>\n"
        );
        assert_eq!(rendered(r"$\nosuch$"), "<p><code>$\\nosuch$</code></p>\n");
        for formula in [
            r"10^5\,000",
            r"\text{a b}",
            r"\texttt{YES}",
            r"\sum_{i=1}^n \frac{a_i}{2}",
            r"\begin{cases} 1 & x \\ 2 & y \end{cases}",
            r"a \bmod b~c",
        ] {
            assert!(rendered(&format!("${formula}$")).contains("<math>"), "{formula}");
        }
        assert!(rendered(&format!("${}x{}$", "{".repeat(1900), "}".repeat(1900))).contains('x'));
    }

    #[test]
    fn markup_stays_text_and_comments_are_dropped() {
        let page = rendered(
            "<script>a()</script>\n\n<!-- secret -->\n\nA <b onclick=a()>b<!-- secret --> [c](javascript:a()) ![d](https://example.org/d.png) $\\text{<img src=x>}$",
        );
        assert!(page.contains("&lt;script&gt;") && page.contains("&lt;b onclick"), "{page}");
        for banned in ["<script", "<b ", "<img", "javascript", "secret", "example.org"] {
            assert!(!page.contains(banned), "{banned} in {page}");
        }
    }
}
