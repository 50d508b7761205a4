//! A manager that talks to one or several processes of a solution, each in a sandbox of its own.
//!
//! As with an interactor, the manager first deals with all that a failed process sent, and only then
//! sees the end of it. So whether it rejected by itself does not depend on the scheduler.

use std::io;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::link::{Link, Watched};
use super::pipes::Pipes;
use crate::host::sandbox::call::{End, Limit, Run};
use crate::util::{Error, Result};

const TICK: Duration = Duration::from_millis(1);

pub struct Communication {
    pub manager: Run,
    /// One that was never needed counts as stopped.
    pub processes: Vec<Run>,
    /// The first whose failure the manager was shown, as the end of its output.
    pub shown_failure: Option<usize>,
}

/// The manager's descriptors from 3 on are the pipes from and to each process in turn. A process has
/// its two as standard input and output, or with `uses_paths` as 3 and 4. The processes are stopped
/// as soon as the manager ends in a way that `accepts` does not hold for.
pub fn communicate(
    (count, uses_paths): (usize, bool),
    manager: impl FnOnce(&Pipes) -> Result<Run> + Send,
    process: impl Fn(usize, &Pipes) -> Result<Run> + Sync,
    accepts: impl Fn(&Run) -> bool,
) -> Result<Communication> {
    let failed =
        |cause| Error::host(format!("cannot connect the solution to the manager: {cause}"));
    let (links, paths): (_, Vec<_>) =
        (0..count).map(|_| Link::new()).collect::<io::Result<_>>().map_err(failed)?;
    let (pipes, watched) =
        Watched::new(None, paths.into_iter().flatten().collect()).map_err(failed)?;
    let (sender, ends) = mpsc::channel();
    thread::scope(|scope| {
        // Dropping it stops whatever still runs, which the scope then waits for.
        let mut parties = Parties::new(links, watched);
        let own_sender = sender.clone();
        scope.spawn(move || _ = own_sender.send((count, manager(&pipes))));
        while !parties.are_over() {
            for (index, pipes) in parties.start_processes(uses_paths).map_err(failed)? {
                let (sender, process) = (sender.clone(), &process);
                scope.spawn(move || _ = sender.send((index, process(index, &pipes))));
            }
            if let Ok((index, run)) = ends.recv_timeout(TICK) {
                let run = run?;
                parties.is_rejected |= index == count && !accepts(&run);
                parties.note_end(index, run);
            }
            parties.watch();
        }
        Ok(parties.finish())
    })
}

struct Parties {
    links: Vec<Link>,
    /// Those that run. Here and in `runs`, the manager comes after the processes.
    watched: Vec<Option<Watched>>,
    runs: Vec<Option<Run>>,
    is_rejected: bool,
    /// Whether the processes that the manager has not written to start anyway.
    starts_all: bool,
    /// Those that were running when all waited for each other.
    deadlocked: Vec<usize>,
    shown_failure: Option<usize>,
}

impl Parties {
    fn new(links: Vec<Link>, manager: Watched) -> Self {
        let watched = Vec::from_iter(links.iter().map(|_| None).chain([Some(manager)]));
        let (is_rejected, starts_all, deadlocked, shown_failure) = Default::default();
        let runs = vec![None; watched.len()];
        Self { links, watched, runs, is_rejected, starts_all, deadlocked, shown_failure }
    }

    fn is_manager_over(&self) -> bool {
        self.runs[self.links.len()].is_some()
    }

    fn is_decided(&self) -> bool {
        self.is_rejected || !self.deadlocked.is_empty()
    }

    fn are_over(&self) -> bool {
        self.watched.iter().all(Option::is_none)
            && (self.is_decided() || self.runs.iter().all(Option::is_some))
    }

    fn start_processes(&mut self, uses_paths: bool) -> io::Result<Vec<(usize, Pipes)>> {
        let (mut started, is_manager_over) = (Vec::new(), self.is_manager_over());
        let count = if self.is_decided() { 0 } else { self.links.len() };
        for (index, link) in self.links.iter_mut().enumerate().take(count) {
            let is_ready = link.own_ends.is_some() && (is_manager_over || link.is_open());
            let Some(ends) = link.own_ends.take_if(|_| is_ready || self.starts_all) else {
                continue;
            };
            if !is_ready {
                link.hold_input()?;
            }
            let (pipes, watched) = match uses_paths {
                true => Watched::new(None, ends.into())?,
                false => Watched::new(Some(ends), Vec::new())?,
            };
            self.watched[index] = Some(watched);
            started.push((index, pipes));
        }
        Ok(started)
    }

    fn note_end(&mut self, index: usize, run: Run) {
        match self.links.get_mut(index) {
            Some(link) => _ = link.held_output.take_if(|_| run.end == End::Exited(0)),
            None => self.links.iter_mut().for_each(|link| link.held_input = None),
        }
        (self.runs[index], self.watched[index]) = (Some(run), None);
        self.watched.iter_mut().flatten().for_each(Watched::forget);
        if self.is_rejected {
            self.watched.iter().flatten().for_each(Watched::stop);
        }
    }

    fn watch(&mut self) {
        self.watched.iter_mut().flatten().for_each(Watched::take_reports);
        let is_manager_over = self.is_manager_over();
        let is_manager_idle = self.watched[self.links.len()].as_ref().is_some_and(Watched::is_idle);
        for (index, (link, run)) in self.links.iter_mut().zip(&self.runs).enumerate() {
            link.drain(run.is_some(), is_manager_over);
            if is_manager_idle && run.is_some() && link.held_output.take().is_some() {
                self.shown_failure.get_or_insert(index);
            }
        }
        if !self.is_decided()
            && self.watched.iter().flatten().map(Watched::is_stuck).min() == Some(true)
        {
            self.loosen();
        }
    }

    /// Everything waits. That is a deadlock, unless the judge itself is holding something back.
    fn loosen(&mut self) {
        if self.links.iter().any(|link| link.own_ends.is_some()) {
            self.starts_all = true;
        } else if self.links.iter_mut().filter_map(|link| link.held_input.take()).count() == 0 {
            self.deadlocked
                .extend((0..self.watched.len()).filter(|&own| self.watched[own].is_some()));
            self.watched.iter().flatten().for_each(Watched::stop);
        }
        self.watched.iter_mut().flatten().for_each(Watched::forget);
    }

    fn finish(self) -> Communication {
        let mut processes = Vec::from_iter(self.runs.into_iter().map(Option::unwrap_or_default));
        // One can see another stopped, and end by itself before its own order comes.
        for index in self.deadlocked {
            let is_manager = index == self.links.len();
            processes[index].end =
                if is_manager { End::Stopped } else { End::Exceeded(Limit::Deadlock) };
        }
        let manager = processes.pop().unwrap_or_default();
        Communication { manager, processes, shown_failure: self.shown_failure }
    }
}
