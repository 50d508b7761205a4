//! Small parts that all the rest shares: errors, files, text, digests and parallel loops.

pub mod aliases;
mod digest;
mod error;
pub mod files;
pub mod limits;
pub mod parallel;
mod progress;
pub mod set_cover;
pub mod shell;
pub mod text;
mod toml_file;
mod verdict;

pub use digest::{Digest, Hasher};
pub use error::{Error, ErrorKind, Place, Result};
pub use files::Found;
pub use limits::{MIB, TEST_BYTES};
pub use progress::{Diverted, Muted, Progress, Silent};
pub use text::{excerpt, head, plural, printable, snippet};
pub use toml_file::TomlFile;
pub use verdict::Verdict;
