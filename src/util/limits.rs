//! How much Rinkside accepts. `docs/package.md` lists these for users.

pub const MIB: u64 = 1 << 20;

pub const SOURCE_BYTES: u64 = MIB;
/// All the headers of one source, together.
pub const HEADER_BYTES: u64 = 8 * MIB;
/// All the files of a program that has several, together.
pub const PROGRAM_BYTES: u64 = 64 * MIB;
pub const PROGRAM_FILES: usize = 1000;
/// All that a zipped package unpacks to.
pub const UNPACKED_BYTES: u64 = 4096 * MIB;
/// One input or answer.
pub const TEST_BYTES: u64 = 256 * MIB;
/// An input takes many times its size in memory while it is shrunk.
pub const SHRINK_BYTES: u64 = 32 * MIB;
pub const TEST_COUNT: usize = 100_000;
/// `problem.toml`, `tests.lock` or a language table. A lock of `TEST_COUNT` tests fits.
pub const TOML_BYTES: u64 = 64 * MIB;

/// Of a test.
pub const PICTURE_BYTES: u64 = 2 * MIB;
/// A photograph in a statement.
pub const FIGURE_BYTES: u64 = 16 * MIB;
/// One problem from the browser.
pub const REQUEST_BYTES: u64 = 16 * MIB;
/// A list of submissions.
pub const LIST_BYTES: u64 = 64 * MIB;

pub const MAX_SECONDS: f64 = 3600.0;
pub const MAX_MEMORY_MIB: u64 = 1 << 20;
pub const MAX_OUTPUT_MIB: u64 = 1024;
