//! A script as a `Tracer`.

use std::time::Duration;

use super::machine::{Machine, Watcher};
use super::syntax::Script;
use super::value::Stop;
use crate::generators::Sampler;
use crate::input::trace::{Ending, Mode, Request, Trace, Tracer};
use crate::util::Result;

const TIME: Duration = Duration::from_secs(10);

impl Tracer for Script {
    fn trace(&self, Request { input, mode, seed }: Request<'_>) -> Result<Trace> {
        let (chooser, most_reads) = match mode {
            Mode::Extend { most_reads, .. } => (Some(Sampler::new("script", seed)), most_reads),
            Mode::Watch => (None, usize::MAX),
            Mode::Repair => {
                return Ok(Trace {
                    input: input.to_vec(),
                    reads: Vec::new(),
                    ending: Ending::Stopped,
                });
            }
        };
        let mut machine = Machine::new(self, input, TIME);
        machine.watcher = Some(Watcher { reads: Vec::new(), chooser, needs_more: false });
        let outcome = machine.run();
        let Watcher { reads, needs_more, .. } = machine.watcher.unwrap_or_default();
        let ending = match outcome {
            Ok(()) => Ending::Accepted,
            Err(Stop::Invalid(_)) if needs_more && reads.len() > most_reads => Ending::Stopped,
            Err(Stop::Invalid(_)) if needs_more => Ending::NeedsMore,
            Err(_) => Ending::Refused,
        };
        Ok(Trace { input: input.to_vec(), reads, ending })
    }
}
