//! `schema`.

use super::options::Context;
use super::status::Status;
use crate::formats::JSON_SCHEMA;
use crate::util::Result;

pub fn run(Context { console, .. }: &Context) -> Result<Status> {
    console.stream(|out| out.write_all(JSON_SCHEMA.as_bytes())).map(|()| Status::Fine)
}
