//! The parts of judging many submissions on many problems, each different one once.

mod earlier;
mod job_list;
mod journal;
mod old_keys;
mod results;
mod snapshot;
mod submissions;

pub use earlier::{Earlier, Mark, SavedResult};
pub use job_list::{Job, JobList, OnJudged, PreparedProblem};
pub use journal::{CSV_FILE, FORMAT, JSON_FILE, Journal, Label};
pub use results::{Results, Tally};
pub use snapshot::{Blob, Snapshot, SnapshotTest, data_of};
pub use submissions::{Entry, SubmissionList, no_sources, sources_in};
