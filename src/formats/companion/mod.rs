//! A problem as the Competitive Companion browser extension sends it, and as the cph editor plug-in saves it.

mod received;
mod saved;
mod schema;

pub use received::{Received, write_received};
pub use saved::{is_saved, load_saved, saved_for, saved_in};
pub use schema::Task;
