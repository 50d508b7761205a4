//! `problem.xml`, with errors that point into it.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use roxmltree::{Document, Node};

use crate::util::{Error, Place, Result, parallel};

pub struct File {
    pub path: PathBuf,
    pub text: Arc<str>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a File,
}

impl File {
    pub fn parse(&self) -> Result<Document<'_>> {
        let parsed = parallel::on_deep_stack(self.text.len(), || Document::parse(&self.text));
        let too_large = || Error::package(format!("{} is too large to read", self.path.display()));
        parsed.ok_or_else(too_large)?.map_err(|cause| {
            let before =
                self.text.split_inclusive('\n').take((cause.pos().row as usize).saturating_sub(1));
            Error::package(format!("this is not valid XML: {cause}"))
                .at(Some(&self.place(before.map(str::len).sum())))
        })
    }

    fn place(&self, start: usize) -> Place {
        Place { path: self.path.clone(), text: self.text.clone(), span: start..start }
    }
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, file: &'a File) -> Self {
        Self { node: document.root_element(), file }
    }

    pub fn place(self) -> Place {
        self.file.place(self.node.range().start)
    }

    pub fn span(self) -> std::ops::Range<usize> {
        self.node.range()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::package(message).at(Some(&self.place()))
    }

    /// Every element at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.iter().flat_map(|parent| parent.node.children());
            let named = children.filter(|node| node.has_tag_name(name));
            named.map(|node| Self { node, ..self }).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn child(self, path: &str) -> Result<Self> {
        self.first(path)
            .ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.node.tag_name().name())))
    }

    /// An empty attribute counts as missing.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn need(self, name: &str) -> Result<&'a str> {
        self.get(name)
            .ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.node.tag_name().name())))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number<T: FromStr>(self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.error(format!("`{text}` is not a number that fits here")))
    }

    pub fn points(self) -> Result<Option<f64>> {
        let points = self.get("points").map(|points| self.number::<f64>(points)).transpose()?;
        if points.is_some_and(|points| !(0.0..=1e9).contains(&points)) {
            return Err(self.error("`points` is from 0 to 1000000000"));
        }
        Ok(points)
    }

    /// Fills a number into this element's pattern, such as `tests/%02d`.
    pub fn numbered(self, root: &Path, number: usize) -> Result<PathBuf> {
        let filled = self.text().split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
            Some(format!("{before}{number:0width$}{after}").replace('\\', "/"))
        });
        filled
            .map(|path| root.join(path))
            .ok_or_else(|| self.error("expected a pattern such as tests/%02d"))
    }
}
