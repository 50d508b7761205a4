//! What was read of a LaTeX text, as HTML.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::markdown::web_address;
use super::samples::Samples;
use crate::formats::statement::latex::{Element, Node};
use crate::input::picture::Picture;

pub struct Writer<'a, 's> {
    pub pictures: &'a HashMap<String, Picture>,
    /// By how many levels the headings go down.
    pub lowered: usize,
    pub samples: &'a mut Samples<'s>,
}

impl Writer<'_, '_> {
    pub fn paragraphs(&mut self, nodes: &[Node]) -> Markup {
        let paragraphs = Vec::from_iter(nodes.split(|node| *node == Node::ParagraphBreak));
        html! {
            @for paragraph in &paragraphs {
                @let content = html!(@for node in *paragraph { (self.node(node)) });
                @if paragraphs.len() == 1 { (content) }
                @else if !content.0.trim().is_empty() { div.paragraph { (content) } }
            }
        }
    }

    fn node(&mut self, node: &Node) -> Markup {
        html! { @match node {
            Node::Text(text) => (text),
            Node::Code(code) => pre { "\n" (code) },
            Node::Maths(mathml) => (PreEscaped(mathml)),
            Node::Picture(link, width) => @match self.pictures.get(link) {
                Some(picture) => img src=(picture.0) alt="" style=[width.map(|own| format!("width:{own}%"))];,
                None => span.faint { "[picture: " (link) "]" },
            },
            Node::LineBreak => br;,
            Node::ParagraphBreak => " ",
            Node::Samples(mark) => (self.samples.at(*mark)),
            Node::Element(element, children) => (self.element(element, children)),
        } }
    }

    fn element(&mut self, element: &Element, children: &[Node]) -> Markup {
        let content = self.paragraphs(children);
        html! { @match element {
            Element::Bold => b { (content) },
            Element::Italic => em { (content) },
            Element::Code => code { (content) },
            Element::Underline => u { (content) },
            Element::Struck => s { (content) },
            Element::Superscript => sup { (content) },
            Element::Subscript => sub { (content) },
            Element::Small => small { (content) },
            Element::Link(address) => a href=[web_address(address)] rel="noreferrer" { (content) },
            Element::Heading(level) => @match level + self.lowered {
                ..=2 => h2 { (content) },
                3 => h3 { (content) },
                _ => h4 { (content) },
            },
            Element::Block => div.paragraph { (content) },
            Element::Centred => div.paragraph.centred { (content) },
            Element::Quote => blockquote { (content) },
            Element::Aside(width) => aside style={ "--width:" (width) "%" } { (content) },
            Element::Caption => div.faint.centred { (content) },
            Element::List { is_numbered: true } => ol { (content) },
            Element::List { is_numbered: false } => ul { (content) },
            Element::Item => li { (content) },
            Element::Table => table { (content) },
            Element::Row => tr { (content) },
            Element::Cell(columns) => td colspan=[Some(columns).filter(|own| **own > 1)] { (content) },
        } }
    }
}
