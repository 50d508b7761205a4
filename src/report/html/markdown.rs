//! Markdown as HTML, with maths as MathML. Any HTML in it stays text.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::samples::Samples;
use crate::formats::statement::{MARKDOWN_OPTIONS, SampleMark, mathml};
use crate::input::picture::Picture;
use crate::util::text;

/// The page has its own title, so a first heading is dropped, and the others are `lowered`.
pub fn to_html(
    markdown: &str,
    pictures: &HashMap<String, Picture>,
    lowered: usize,
    samples: &mut Samples<'_>,
) -> Markup {
    let (mut events, mut safe) = (Parser::new_ext(markdown, MARKDOWN_OPTIONS), Vec::new());
    let without_comments = |html: &str| text::without_html_comments(html, &mut false);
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
                ours(samples.in_place_of(&code).unwrap_or_else(|| html!(pre { "\n" (code) })))
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let about = text_until(TagEnd::Image);
                ours(match pictures.get(&*dest_url) {
                    Some(picture) => html!(img src=(picture.0) alt=(about);),
                    None => html!(span.faint { "[picture: " (about) "]" }),
                })
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let whole =
                    html!(a href=[web_address(&dest_url)] rel="noreferrer" {}).into_string();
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
            Event::InlineMath(formula) => ours(maths(&formula, false)),
            Event::DisplayMath(formula) => ours(maths(&formula, true)),
            Event::Text(text) => match SampleMark::in_markdown(&text) {
                Some(mark) => ours(samples.at(mark)),
                None => Event::Text(text),
            },
            other => other,
        };
        safe.push(event);
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, safe.into_iter());
    PreEscaped(page)
}

/// Any other kind of link could run a script, or lead to a file that the reader lacks.
pub fn web_address(link: &str) -> Option<&str> {
    Some(link).filter(|link| ["https://", "http://"].iter().any(|start| link.starts_with(start)))
}

/// A formula that cannot be converted is shown as it was written.
fn maths(formula: &str, is_displayed: bool) -> Markup {
    mathml(formula, is_displayed).map_or_else(|| html!(code { "$" (formula) "$" }), PreEscaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &str) -> String {
        to_html(text, &HashMap::new(), 0, &mut Samples::default())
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
