//! Two programs that talk to each other, with the judge passing the bytes on.
//!
//! Neither ever gets SIGPIPE, since what it writes is read even after the other has gone. Nor does
//! either see the end of its input until the other's run is over. When the solution has failed, the
//! interactor first gets to deal with all that it was sent, so whether it rejected by itself does
//! not depend on which of the two the scheduler ran first.

use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};

use super::leash::{END_INPUT, END_INPUT_WHEN_IDLE, STOP};
use super::streams::PIPE_CAPACITY;
use crate::error::{Error, Result};
use crate::sandbox::{End, Limit, Run, Speaker, Transcript, lock};

/// One program's standard input and output, the held end of its input, and its leash.
pub struct Wires(pub(super) Cell<Vec<OwnedFd>>);

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub transcript: Transcript,
}

/// The judge's ends of one program's wires.
struct Ends {
    hears: PipeReader,
    tells: PipeWriter,
    leash: PipeWriter,
}

fn wire() -> io::Result<(Wires, Ends)> {
    let ((stdin, tells), (hears, stdout), (orders, leash)) =
        (io::pipe()?, io::pipe()?, io::pipe()?);
    // The program may be another user, and may want to open `/dev/stdin` or `/dev/stdout`.
    let for_all = rustix::fs::Mode::from_raw_mode(0o666);
    rustix::fs::fchmod(&stdin, for_all).and_then(|()| rustix::fs::fchmod(&stdout, for_all))?;
    let wires = vec![stdin.into(), stdout.into(), tells.try_clone()?.into(), orders.into()];
    Ok((Wires(Cell::new(wires)), Ends { hears, tells, leash }))
}

/// A run that is over no longer listens, which is fine.
fn order(mut leash: &PipeWriter, order: u8) {
    let _ = leash.write_all(&[order]);
}

/// Returns whether the speaker stayed within `limit`.
fn relay(
    speaker: Speaker,
    mut from: PipeReader,
    mut to: PipeWriter,
    limit: u64,
    transcript: &Mutex<Transcript>,
    leash: &PipeWriter,
) -> bool {
    let (mut buffer, mut total) = (vec![0; PIPE_CAPACITY], 0);
    loop {
        let bytes = match from.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return total <= limit,
            Ok(count) => &buffer[..count],
        };
        total += bytes.len() as u64;
        if total > limit {
            order(leash, STOP);
        } else {
            lock(transcript).add(speaker, bytes);
            let _ = to.write_all(bytes);
        }
    }
}

fn finish<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The solution is stopped as soon as the interactor ends in a way that `accepts` does not hold for.
pub fn converse(
    output_limit: u64,
    solution: impl FnOnce(&Wires) -> Result<Run>,
    interactor: impl FnOnce(&Wires) -> Result<Run> + Send,
    accepts: impl FnOnce(&Run) -> bool + Send,
) -> Result<Dialogue> {
    let failed = |cause: io::Error| {
        Error::host(format!("cannot connect the solution to the interactor: {cause}"))
    };
    let ((solution_wires, ours), (interactor_wires, theirs)) =
        (wire().map_err(failed)?, wire().map_err(failed)?);
    let (backlog, transcript) = (theirs.tells.try_clone().map_err(failed)?, Mutex::default());
    let (our_leash, their_leash, log) = (&ours.leash, &theirs.leash, &transcript);
    let (solution, interactor) = thread::scope(|scope| {
        let up = scope.spawn(move || {
            relay(Speaker::Solution, ours.hears, theirs.tells, output_limit, log, our_leash)
        });
        let down = scope.spawn(move || {
            relay(Speaker::Interactor, theirs.hears, ours.tells, u64::MAX, log, their_leash)
        });
        let other = scope.spawn(move || {
            let run = interactor(&interactor_wires);
            drop(interactor_wires);
            if !run.as_ref().is_ok_and(accepts) {
                order(our_leash, STOP);
            }
            finish(down);
            order(our_leash, END_INPUT);
            run
        });
        let mut run = solution(&solution_wires);
        drop(solution_wires);
        let end = run.as_ref().map(|run| run.end).ok();
        // A slow interactor could take for ever over queries that were sent without waiting.
        let is_swamped = rustix::io::ioctl_fionread(&backlog)
            .is_ok_and(|unread| unread >= PIPE_CAPACITY as u64 / 2);
        drop(backlog);
        if end.is_none() || end == Some(End::Exceeded(Limit::Wall)) && is_swamped {
            order(their_leash, STOP);
        }
        if let (false, Ok(run)) = (finish(up), &mut run) {
            run.end = End::Exceeded(Limit::Stdout);
        }
        let is_clean = run.as_ref().is_ok_and(|run| run.end == End::Exited(0));
        order(their_leash, if is_clean { END_INPUT } else { END_INPUT_WHEN_IDLE });
        (run, finish(other))
    });
    let transcript = std::mem::take(&mut *lock(&transcript));
    Ok(Dialogue { solution: solution?, interactor: interactor?, transcript })
}
