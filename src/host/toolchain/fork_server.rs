//! Fork servers: a program that has started once, and is copied for each run.
//!
//! The server shares its sandbox with the runs, which could tamper with it, and it measures them only
//! roughly. So its results are guesses: they may let a search pass over an input, and decide nothing else.
//!
//! A request is three little-endian 32-bit words (the number of arguments, their size and the size of the
//! input), the arguments, each ended by a NUL, and the input. A reply is three more (the wait status, the
//! peak memory in KiB and the size of the output), and the output.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::source::Source;
use super::table::Server;
use super::template::Template;
use crate::host::sandbox::linux::pipes::Connection;
use crate::host::sandbox::{Call, End, File, Limits, PROGRAM_FOLDER, Run, Runner};
use crate::util::MIB;

const LIFETIME: Duration = Duration::from_secs(3600);
const OWN_MEMORY: u64 = 64 * MIB;

impl Server {
    /// Returns the command that starts it.
    pub fn add_to(self, source: &mut Source, run: &Template) -> Option<Template> {
        let (name, text) = match self {
            _ if !source.data.is_empty() => return None,
            Self::None => return None,
            Self::C => ("rinkside-server.c", include_str!("servers/server.c")),
            Self::Python => ("rinkside-server.py", include_str!("servers/server.py")),
        };
        source.files.push(File { name: name.to_owned(), bytes: text.into() });
        source.units.push(name.to_owned());
        Some(run.splice("source", &[format!("{PROGRAM_FOLDER}/{name}"), "{source}".to_owned()]))
    }
}

/// The idle ones of one program.
#[derive(Default)]
pub struct ForkServers(Mutex<Vec<Running>>);

struct Running {
    connection: Option<Connection>,
    thread: Option<JoinHandle<()>>,
    /// A compiled program has room for only so many arguments, and the stack follows the memory limit.
    shape: (usize, u64),
}

impl ForkServers {
    /// A run that goes wrong in any way, or comes near a limit, ends as `Stopped`.
    pub fn run(&self, runner: &Arc<dyn Runner>, command: &[String], call: Call<'_>) -> Run {
        let idle = || self.0.lock();
        let (shape, started) = ((call.arguments.len(), call.limits.memory), Instant::now());
        let is_plain = call.pipes.is_none()
            && call.attachments.is_empty()
            && call.files.is_empty()
            && !call.collect_files;
        let serve = || {
            let mut waiting = idle();
            let known = waiting
                .iter()
                .position(|server| server.shape == shape)
                .map(|index| waiting.swap_remove(index));
            drop(waiting);
            let mut server = known.or_else(|| {
                Running::start(runner.clone(), [command, call.arguments].concat(), shape).ok()
            })?;
            let result = server.ask(&call, started + call.limits.cpu).ok()?;
            idle().push(server);
            Some(result)
        };
        let (end, stdout) = is_plain.then(serve).flatten().unwrap_or((End::Stopped, Vec::new()));
        Run { end, cpu: started.elapsed(), wall: started.elapsed(), stdout, ..Run::default() }
    }

    pub fn release(&self) {
        self.0.lock().clear();
    }
}

impl Running {
    fn start(runner: Arc<dyn Runner>, argv: Vec<String>, shape: (usize, u64)) -> io::Result<Self> {
        let (pipes, connection) = Connection::new()?;
        connection.unblock()?;
        let limits = Limits {
            cpu: LIFETIME,
            wall: LIFETIME,
            memory: shape.1 + OWN_MEMORY,
            output: 8 * MIB,
            limits_stderr: true,
        };
        let serve = move || {
            _ = runner.run(Call { arguments: &argv, pipes: Some(&pipes), ..Call::new(b"", limits) })
        };
        Ok(Self {
            connection: Some(connection),
            thread: Some(thread::Builder::new().spawn(serve)?),
            shape,
        })
    }

    fn ask(&mut self, call: &Call<'_>, deadline: Instant) -> io::Result<(End, Vec<u8>)> {
        let connection = self.connection.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let arguments =
            Vec::from_iter(call.arguments.iter().flat_map(|argument| argument.bytes().chain([0])));
        let sizes = [call.arguments.len(), arguments.len(), call.stdin.len()]
            .map(|size| (size as u32).to_le_bytes());
        connection.send(&[sizes.as_flattened(), &arguments, call.stdin].concat(), deadline)?;
        let mut reply = [[0; 4]; 3];
        connection.receive(reply.as_flattened_mut(), deadline)?;
        let [status, memory_kib, size] = reply.map(|word| u64::from(u32::from_le_bytes(word)));
        if size > call.limits.output || memory_kib * 1024 > call.limits.memory / 2 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let mut stdout = vec![0; size as usize];
        connection.receive(&mut stdout, deadline)?;
        let (signal, code) = ((status & 0x7f) as i32, (status >> 8 & 0xff) as i32);
        Ok((if signal == 0 { End::Exited(code) } else { End::Signalled(signal) }, stdout))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.connection.take());
        self.thread.take().map(JoinHandle::join);
    }
}
