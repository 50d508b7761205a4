//! `doctor`.

use super::options::Context;
use super::status::Status;
use crate::jobs::doctor::diagnose;
use crate::report::{json, terminal};
use crate::util::Result;

pub fn run(context: &Context) -> Result<Status> {
    let diagnosis = diagnose(&context.host())?;
    context.console.result(|| terminal::diagnosis(&diagnosis), || json::diagnosis(&diagnosis))?;
    Ok(diagnosis.tier.map_or_else(|error| error.kind.into(), |_| Status::Fine))
}
