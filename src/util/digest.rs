//! SHA-256 of contents, of values, and of the parts that a seed is derived from.

use serde::{Deserialize, Serialize};

use std::fmt;

use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// A value that cannot be serialised, such as a path that is not UTF-8, gets a digest that
    /// matches no other. So nothing that depends on it is ever taken from the cache.
    pub fn of_value(value: &impl serde::Serialize) -> Self {
        postcard::to_stdvec(value).map_or_else(|_| Self(rand::random()), |bytes| Self::of(&bytes))
    }

    /// Enough of the hash to notice that a replayed input has changed.
    pub fn short(self) -> String {
        self.to_string().chars().take(8).collect()
    }

    pub fn first_word(self) -> u64 {
        self.0.iter().take(8).fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// Hashes a list of parts. Seeds are derived with it, so the encoding is frozen: each part is its
/// length as eight little-endian bytes, then its bytes.
pub struct Hasher(Sha256);

impl Hasher {
    pub fn new(tag: &str) -> Self {
        Self(Sha256::new()).part(tag)
    }

    pub fn part(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn number(self, number: u64) -> Self {
        self.part(number.to_le_bytes())
    }

    #[cfg(test)]
    pub fn list<T: AsRef<[u8]>>(self, parts: &[T]) -> Self {
        parts.iter().fold(self.number(parts.len() as u64), Self::part)
    }

    pub fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_sha256_vector() {
        assert_eq!(Digest::of(b"abc").short(), "ba7816bf");
        assert_eq!(Digest::of(b"abc").first_word(), 0xba78_16bf_8f01_cfea);
    }

    #[test]
    fn moving_a_boundary_between_parts_changes_the_key() {
        let key = |a, b| Hasher::new("t").part(a).part(b).finish();
        assert_ne!(key("ab", "c"), key("a", "bc"));
    }
}
