//! What a LaTeX text says, as a tree.

use crate::formats::statement::markdown::SampleMark;

#[derive(Debug, PartialEq)]
pub enum Node {
    Text(String),
    /// Lines that are shown as they are.
    Code(String),
    /// Clean MathML.
    Maths(String),
    /// By its link, with its width in percent of the text's.
    Picture(String, Option<u32>),
    LineBreak,
    ParagraphBreak,
    Samples(SampleMark),
    Element(Element, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Bold,
    Italic,
    Code,
    Underline,
    Struck,
    Superscript,
    Subscript,
    Small,
    Link(String),
    /// 2 is a section's.
    Heading(usize),
    Block,
    Centred,
    Quote,
    /// Beside the text, with its width in percent.
    Aside(u32),
    Caption,
    List {
        is_numbered: bool,
    },
    Item,
    Table,
    Row,
    /// Over this many columns.
    Cell(usize),
}

pub fn plain_text(nodes: &[Node]) -> String {
    let text = |node: &Node| match node {
        Node::Text(text) | Node::Code(text) => text.clone(),
        Node::Maths(mathml) => {
            let document = roxmltree::Document::parse(mathml);
            let parts = document.iter().flat_map(|own| own.descendants());
            parts.filter(|part| part.is_text()).filter_map(|part| part.text()).collect()
        }
        Node::Element(_, children) => plain_text(children),
        _ => " ".to_owned(),
    };
    nodes.iter().map(text).collect()
}
