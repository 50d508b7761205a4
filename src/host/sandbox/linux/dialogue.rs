//! Two programs that talk to each other, directly or with the judge passing the bytes on.
//!
//! Neither ever gets SIGPIPE, since what it writes is read even after the other has gone. Nor does
//! either see the end of its input until the other's run is over. When the solution has failed, the
//! interactor first gets to deal with all that it was sent, so whether it rejected by itself does
//! not depend on which of the two the scheduler ran first.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ScopedJoinHandle};

use parking_lot::Mutex;

use super::control::{END_INPUT, END_INPUT_WHEN_IDLE, STOP};
use super::pipes::{Connection, Pipes, order};
use super::streams::PIPE_CAPACITY;
use crate::host::sandbox::call::{End, Limit, Run};
use crate::host::sandbox::transcript::{Speaker, Transcript};
use crate::util::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Through the judge, which keeps a transcript and counts the bytes, but doubles the delay.
    /// It gives up after this many messages from the solution.
    Relayed(usize),
    /// Gives up if the solution may have passed the output limit.
    Direct,
}

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub transcript: Transcript,
}

struct Relay<'a> {
    limit: u64,
    most_messages: usize,
    transcript: &'a Mutex<Transcript>,
    has_given_up: &'a AtomicBool,
}

impl Relay<'_> {
    /// Returns whether the speaker stayed within the limit. Without `to`, the bytes are dropped.
    fn run(
        &self,
        speaker: Speaker,
        mut from: PipeReader,
        mut to: Option<PipeWriter>,
        leashes: [&PipeWriter; 2],
    ) -> bool {
        let (mut buffer, mut total, mut messages) = (vec![0; PIPE_CAPACITY], 0, 0);
        let (limit, most_messages) = if speaker == Speaker::Solution {
            (self.limit, self.most_messages)
        } else {
            (u64::MAX, usize::MAX)
        };
        loop {
            let bytes = match from.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return total <= limit,
                Ok(count) => &buffer[..count],
            };
            (total, messages) = (total + bytes.len() as u64, messages + 1);
            if total > limit {
                order(leashes[0], STOP);
            } else if messages > most_messages {
                self.has_given_up.store(true, Ordering::Relaxed);
                leashes.into_iter().for_each(|control| order(control, STOP));
            } else if let Some(to) = &mut to {
                self.transcript.lock().add(speaker, bytes);
                let _ = to.write_all(bytes);
            }
        }
    }
}

fn finish<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The solution is stopped as soon as the interactor ends in a way that `accepts` does not hold for.
/// `None` if the route gave up.
pub fn converse(
    route: Route,
    limit: u64,
    solution: impl FnOnce(&Pipes) -> Result<Run>,
    interactor: impl FnOnce(&Pipes) -> Result<Run> + Send,
    accepts: impl FnOnce(&Run) -> bool + Send,
) -> Result<Option<Dialogue>> {
    let failed = |cause: io::Error| {
        Error::host(format!("cannot connect the solution to the interactor: {cause}"))
    };
    let is_direct = route == Route::Direct;
    let separate = || Ok([Connection::new()?, Connection::new()?]);
    let [(solution_wires, ours), (interactor_wires, theirs)] =
        if is_direct { Connection::joined() } else { separate() }.map_err(failed)?;
    let (backlog, transcript, has_given_up) =
        (theirs.tells.try_clone().map_err(failed)?, Mutex::default(), AtomicBool::new(false));
    let most_messages = if let Route::Relayed(most) = route { most } else { usize::MAX };
    let relay =
        &Relay { limit, most_messages, transcript: &transcript, has_given_up: &has_given_up };
    let leashes @ [our_leash, their_leash] = [&ours.control, &theirs.control];
    let (solution, interactor) = thread::scope(|scope| {
        let (to_them, to_us) =
            ((!is_direct).then_some(theirs.tells), (!is_direct).then_some(ours.tells));
        let mut up = Some(move || relay.run(Speaker::Solution, ours.hears, to_them, leashes));
        let mut down = Some(move || relay.run(Speaker::Interactor, theirs.hears, to_us, leashes));
        // On the direct route, the judge reads only what is said after the listener has gone.
        let relaying_up = up.take_if(|_| !is_direct).map(|up| scope.spawn(up));
        let relaying_down = down.take_if(|_| !is_direct).map(|down| scope.spawn(down));
        let other = scope.spawn(move || {
            let run = interactor(&interactor_wires);
            drop(interactor_wires);
            if !run.as_ref().is_ok_and(accepts) {
                order(our_leash, STOP);
            }
            relaying_down.map(finish);
            order(our_leash, END_INPUT);
            up.map(|drain| drain());
            run
        });
        let mut run = solution(&solution_wires);
        drop(solution_wires);
        let end = run.as_ref().map(|run| run.end).ok();
        // A slow interactor could take for ever over queries that were sent without waiting.
        let is_swamped = rustix::io::ioctl_fionread(&backlog)
            .is_ok_and(|unread| unread >= PIPE_CAPACITY as u64 / 2);
        drop(backlog);
        let may_be_over = is_direct
            && run.as_ref().is_ok_and(|run| run.written.is_none_or(|written| written > limit));
        has_given_up.fetch_or(may_be_over, Ordering::Relaxed);
        if end.is_none() || may_be_over || end == Some(End::Exceeded(Limit::Wall)) && is_swamped {
            order(their_leash, STOP);
        }
        if let (Some(false), Ok(run)) = (relaying_up.map(finish), &mut run) {
            run.end = End::Exceeded(Limit::Stdout);
        }
        let is_clean = run.as_ref().is_ok_and(|run| run.end == End::Exited(0));
        order(their_leash, if is_clean { END_INPUT } else { END_INPUT_WHEN_IDLE });
        down.map(|drain| drain());
        (run, finish(other))
    });
    let transcript = std::mem::take(&mut *transcript.lock());
    let dialogue = Dialogue { solution: solution?, interactor: interactor?, transcript };
    Ok((!has_given_up.into_inner()).then_some(dialogue))
}
