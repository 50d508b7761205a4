//! A C++ validator with hooks, as a `Tracer`. `hooks.hpp` has the protocol.

use std::path::Path;

use super::hooks::add_hooks;
use crate::host::{Call, End, Limits, Program, Role};
use crate::input::trace::{Ending, Mode, Read, Request, Trace, Tracer, Wanted, scaled_bound};
use crate::judge::programs::Programs;
use crate::util::Result;

pub struct HookedValidator {
    program: Program,
    arguments: Vec<String>,
    /// For small inputs, and for those to repair.
    limits: [Limits; 2],
}

impl HookedValidator {
    /// `None` if it is not in C++, or does not read in a way that we know.
    pub fn build(
        programs: &Programs<'_>,
        path: &Path,
        arguments: Vec<String>,
        limits: [Limits; 2],
    ) -> Result<Option<Self>> {
        let mut read = programs.read(path, Role::Helper)?;
        if read.language != "cpp" || read.source.units.len() > 1 || !add_hooks(&mut read.source) {
            return Ok(None);
        }
        let compiled = programs.build(read, path)?.inspect_err(|_| {
            programs.warn(format!(
                "could not watch {} as it reads, so its bounds are found by trying",
                path.display()
            ))
        });
        Ok(compiled.ok().map(|program| Self { program, arguments, limits }))
    }
}

impl Tracer for HookedValidator {
    fn trace(&self, Request { input, mode, seed }: Request<'_>) -> Result<Trace> {
        let head = match mode {
            Mode::Watch => "W 0 0 0\n".to_owned(),
            Mode::Extend { window, most_reads } => format!("E {seed} {window} {most_reads}\n"),
            Mode::Repair => format!("R {seed} 0 0\n"),
        };
        let (stdin, limits) =
            ([head.as_bytes(), input].concat(), self.limits[usize::from(mode == Mode::Repair)]);
        let run =
            self.program.run(Call { arguments: &self.arguments, ..Call::new(&stdin, limits) })?;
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
