//! A C++ validator with hooks, as a `Tracer`. `hooks.hpp` has the protocol.

use std::path::Path;

use parking_lot::Mutex;
use serde::Serialize;

use super::hooks::add_hooks;
use crate::host::{CacheKey, Call, End, Limits, Program, ReadProgram, Role};
use crate::input::trace::{Ending, Mode, Read, Request, Trace, Tracer, Wanted, scaled_bound};
use crate::judge::guess_time::{GuessTime, SMALL_INPUT};
use crate::judge::programs::Programs;
use crate::util::Result;

/// A validator that does not compile with the hooks.
#[derive(Serialize)]
struct RefusesHooks<'a>(&'a ReadProgram);

impl CacheKey for RefusesHooks<'_> {
    type Value = ();
}

pub struct HookedValidator {
    program: Program,
    arguments: Vec<String>,
    for_small: Mutex<(Limits, GuessTime)>,
    /// For a long input that is repaired.
    for_large: Limits,
}

impl HookedValidator {
    /// `None` if it is not in C++, or does not read in a way that we know.
    pub fn build(
        programs: &Programs<'_>,
        path: &Path,
        arguments: Vec<String>,
        [small, for_large]: [Limits; 2],
    ) -> Result<Option<Self>> {
        let mut read = programs.read(path, Role::Helper)?;
        if read.language != "cpp" || read.source.units.len() > 1 || !add_hooks(&mut read.source) {
            return Ok(None);
        }
        let (cache, key) = (&programs.host.cache, RefusesHooks(&read));
        let is_known = cache.get(&key).is_some();
        if !is_known && let (Ok(program), _) = programs.build_leniently(&read, path)? {
            let for_small = Mutex::new((small, GuessTime::default()));
            return Ok(Some(Self { program, arguments, for_small, for_large }));
        }
        cache.put(&key, &());
        let path = path.display();
        programs
            .warn(format!("could not watch {path} as it reads, so its bounds are found by trying"));
        Ok(None)
    }
}

impl Tracer for HookedValidator {
    fn trace(&self, Request { input, mode, seed }: Request<'_>) -> Result<Trace> {
        let head = match mode {
            Mode::Watch => "W 0 0 0\n".to_owned(),
            Mode::Extend { window, most_reads } => format!("E {seed} {window} {most_reads}\n"),
            Mode::Repair => format!("R {seed} 0 0\n"),
        };
        let is_large = mode == Mode::Repair && input.len() > SMALL_INPUT;
        let limits = if is_large { self.for_large } else { self.for_small.lock().0 };
        let stdin = [head.as_bytes(), input].concat();
        let run =
            self.program.run(Call { arguments: &self.arguments, ..Call::new(&stdin, limits) })?;
        if !is_large {
            let (limits, time) = &mut *self.for_small.lock();
            limits.cpu = time.after(&run).unwrap_or(limits.cpu).min(limits.cpu);
        }
        let is_accepted = matches!(run.end, End::Exited(0 | 42));
        let ending = if is_accepted { Ending::Accepted } else { Ending::Refused };
        let (mut trace, mut rest) =
            (Trace { input: Vec::new(), reads: Vec::new(), ending }, &run.stdout[..]);
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let line = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            match (&*line, line.strip_prefix("T ").and_then(|length| length.parse::<usize>().ok()))
            {
                (_, Some(length)) => {
                    trace.input.extend(rest.split_off(..length).unwrap_or_default())
                }
                ("M", _) => trace.ending = Ending::NeedsMore,
                ("S", _) => trace.ending = Ending::Stopped,
                (line, _) => trace.reads.extend(parse_read(line)),
            }
        }
        Ok(trace)
    }
}

fn parse_read(line: &str) -> Option<Read> {
    let mut parts = line.splitn(7, '\t');
    let [kind, at, site, name, low, high, rest] =
        [(); 7].map(|()| parts.next().unwrap_or_default());
    let whole = low.parse().ok().zip(high.parse().ok());
    let wanted = match kind {
        "I" => Wanted::Integer(whole),
        "D" => Wanted::Decimal {
            range: scaled_bound(low).zip(scaled_bound(high)),
            places: rest.split_once('\t').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok())),
        },
        "X" => Wanted::Text { lengths: whole, pattern: (!rest.is_empty()).then(|| rest.into()) },
        "L" => Wanted::Literal(vec![low.parse().ok()?]),
        _ => return None,
    };
    Some(Read { at: at.parse().ok()?, site: site.parse().ok()?, name: name.to_owned(), wanted })
}
