//! Why an output is wrong, and how messages quote it.

use std::fmt;

use crate::util::text;

/// Why an output is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub message: String,
    /// Where the answer and the output part ways, as a byte offset into each.
    pub offsets: Option<(usize, usize)>,
}

/// A token or line as messages show it.
pub struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", text::snippet(self.0, 60))
    }
}

pub fn line_number(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}
