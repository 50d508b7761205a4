//! Building the tree from groups and environments that open and close.

use super::node::{Element, Node};

/// Deeper elements are left out, and their text stays.
const MAX_DEPTH: usize = 100;
const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("<<", "«"),
    (">>", "»"),
    ("`", "‘"),
    ("'", "’"),
];

struct Frame {
    /// `None` for a group. An element ends with the group that it was opened in.
    element: Option<Element>,
    children: Vec<Node>,
}

#[derive(Default)]
pub struct Tree {
    top: Vec<Node>,
    open: Vec<Frame>,
    /// Groups beyond `MAX_DEPTH`.
    unrecorded: usize,
    /// Characters that may still join into one.
    pending: String,
}

impl Tree {
    pub fn add_char(&mut self, c: char) {
        self.pending.push(c);
    }

    pub fn add(&mut self, node: Node) {
        self.flush();
        let children = self.open.last_mut().map_or(&mut self.top, |frame| &mut frame.children);
        match (children.last_mut(), node) {
            (Some(Node::Text(text)), Node::Text(more)) => *text += &more,
            (_, node) => children.push(node),
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.pending);
        if !text.is_empty() {
            let is_code = self.open.iter().any(|frame| frame.element == Some(Element::Code));
            let ligatures = LIGATURES.iter().filter(|_| !is_code);
            self.add(Node::Text(ligatures.fold(text, |text, (from, to)| text.replace(from, to))));
        }
    }

    pub fn open(&mut self, element: Option<Element>) {
        self.flush();
        if self.open.len() < MAX_DEPTH {
            self.open.push(Frame { element, children: Vec::new() });
        } else {
            self.unrecorded += usize::from(element.is_none());
        }
    }

    pub fn close_group(&mut self) {
        if self.unrecorded > 0 {
            self.unrecorded -= 1;
        } else if let Some(index) = self.open.iter().rposition(|frame| frame.element.is_none()) {
            self.close_to(index);
        }
    }

    /// Closes all within the innermost `element` of this group. Says whether there is one.
    pub fn close_within(&mut self, is_it: impl Fn(&Element) -> bool) -> bool {
        let found = self.open.iter().rposition(|frame| frame.element.as_ref().is_none_or(&is_it));
        let found = found.filter(|&index| self.open[index].element.is_some());
        found.inspect(|index| self.close_to(index + 1)).is_some()
    }

    pub fn widen_cell(&mut self, columns: usize) {
        let mut elements = self.open.iter_mut().rev().filter_map(|frame| frame.element.as_mut());
        if let Some(cell) = elements.find(|element| matches!(element, Element::Cell(_))) {
            *cell = Element::Cell(columns);
        }
    }

    fn close_to(&mut self, depth: usize) {
        self.flush();
        while self.open.len() > depth
            && let Some(Frame { element, children }) = self.open.pop()
        {
            match element {
                // The last row of a table usually ends with `\\` too.
                Some(Element::Row) if matches!(&children[..], [Node::Element(_, cell)] if is_blank(cell)) =>
                    {}
                Some(element) => self.add(Node::Element(element, children)),
                None => children.into_iter().for_each(|child| self.add(child)),
            }
        }
    }

    pub fn finish(mut self) -> Vec<Node> {
        self.close_to(0);
        self.top
    }
}

fn is_blank(nodes: &[Node]) -> bool {
    nodes.iter().all(|node| match node {
        Node::Text(text) => text.trim().is_empty(),
        other => *other == Node::ParagraphBreak,
    })
}
