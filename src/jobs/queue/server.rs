//! Reaching the server. No message from here holds the password.

use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use redis::io::tcp::TcpSettings;
use redis::{Client, Connection, IntoConnectionInfo, RedisError, RedisResult};

use crate::util::{Error, ErrorKind, Progress, Result};

/// For all of it: the name, the connection, TLS and the password.
const CONNECTING: Duration = Duration::from_secs(4);
const CONNECTING_TRIES: usize = 4;
const REPLYING: Duration = Duration::from_secs(30);
const BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// What a server says while it restarts or changes its role, or when it has lost a stream.
const PASSING_CODES: [&str; 6] =
    ["LOADING", "NOGROUP", "UNBLOCKED", "READONLY", "MASTERDOWN", "BusyLoading"];
/// What it says while it is full, cannot save, or is busy with someone else.
const STRAINED_CODES: [&str; 7] =
    ["OOM", "MISCONF", "BUSY", "NOREPLICAS", "TRYAGAIN", "TryAgain", "max number of clients"];

/// A spell in which the server refuses requests.
#[derive(Default)]
pub struct Outage {
    started_and_last: Option<(Instant, Instant)>,
}

fn is_strained(cause: &RedisError) -> bool {
    let said = cause.to_string();
    STRAINED_CODES.iter().any(|code| said.contains(code))
}

#[derive(Clone)]
pub struct Server {
    client: Client,
    pub address: String,
    pub has_password_in_url: bool,
}

impl Server {
    /// It is asked at once, so that a wrong address does not wait for any other work.
    pub fn reach(url: &str) -> Result<Self> {
        let password = env::var("RINKSIDE_QUEUE_PASSWORD").ok().filter(|own| !own.is_empty());
        let server = Self::new(url, password)?;
        server.connect().map(|_| server)
    }

    /// `password` is for a URL that has none.
    fn new(url: &str, password: Option<String>) -> Result<Self> {
        let malformed = |_| {
            Error::usage("--queue takes redis://HOST[:PORT][/DB], or rediss://… for TLS")
                .hint("a password goes into RINKSIDE_QUEUE_PASSWORD, or percent-encoded into redis://USER:PASSWORD@HOST")
        };
        let info = url.into_connection_info().map_err(malformed)?;
        let (settings, address) = (info.redis_settings().clone(), info.addr().to_string());
        // A password with a bare `/`, `?` or `#` would be taken for the host, and shown as that.
        if url.contains('@') && settings.password().is_none() && settings.username().is_none() {
            return Err(malformed((redis::ErrorKind::InvalidClientConfig, "").into()));
        }
        let has_password_in_url = settings.password().is_some();
        let settings = password
            .into_iter()
            .filter(|_| !has_password_in_url)
            .fold(settings, |settings, password| settings.set_password(password));
        let info = info
            .set_redis_settings(settings)
            .set_tcp_settings(TcpSettings::default().set_nodelay(true));
        Ok(Self { client: Client::open(info).map_err(malformed)?, address, has_password_in_url })
    }

    pub fn connect(&self) -> Result<Connection> {
        let (client, (sender, receiver)) = (self.client.clone(), mpsc::channel());
        let connect = move || -> RedisResult<Connection> {
            let mut connection = client.get_connection_with_timeout(CONNECTING)?;
            connection.set_read_timeout(Some(REPLYING))?;
            connection.set_write_timeout(Some(REPLYING))?;
            match redis::cmd("PING").exec(&mut connection) {
                Err(cause) if !is_strained(&cause) => Err(cause),
                _ => Ok(connection),
            }
        };
        // Any signal, even a child's end, interrupts a socket that has a time limit.
        let connect = move || {
            (1..CONNECTING_TRIES).fold(connect(), |result, _| match result {
                Err(cause) if cause.is_io_error() && !cause.is_timeout() => connect(),
                result => result,
            })
        };
        // Looking up a name has no time limit of its own.
        thread::Builder::new()
            .spawn(move || sender.send(connect()).is_ok())
            .map_err(|cause| self.unreachable(cause))?;
        match receiver
            .recv_timeout(CONNECTING)
            .map_err(|_| self.unreachable("it does not answer"))?
        {
            Err(cause)
                if cause.kind() == redis::ErrorKind::AuthenticationFailed
                    || matches!(cause.code(), Some("NOAUTH" | "WRONGPASS")) =>
            {
                Err(Error::usage(format!("the queue at {} needs another password", self.address))
                    .hint("put it into RINKSIDE_QUEUE_PASSWORD, or into the URL"))
            }
            result => result.map_err(|cause| self.unreachable(cause)),
        }
    }

    fn unreachable(&self, cause: impl std::fmt::Display) -> Error {
        Error::host(format!("cannot reach the queue at {}: {cause}", self.address))
            .hint("check that the server runs and listens there; one with TLS needs rediss://, and SSL_CERT_FILE for a certificate of your own")
    }

    /// Tries for that long, or for ever.
    pub fn reconnect(&self, wait: Option<Duration>, progress: &dyn Progress) -> Result<Connection> {
        let (started, mut has_warned) = (Instant::now(), false);
        loop {
            thread::sleep(BETWEEN_TRIES);
            match self.connect() {
                Err(error)
                    if error.kind == ErrorKind::Host
                        && wait.is_none_or(|wait| started.elapsed() < wait) =>
                {
                    if !std::mem::replace(&mut has_warned, true) {
                        progress.warn(&format!("{}; trying again", error.message));
                    }
                }
                result => return result,
            }
        }
    }

    /// `Ok` if asking again may do better. A strained server gets `wait` to recover, or for ever.
    pub fn allows_retry(
        &self,
        cause: &RedisError,
        outage: &mut Outage,
        wait: Option<Duration>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (said, now) = (cause.to_string(), Instant::now());
        if is_strained(cause) {
            let ongoing = outage.started_and_last.filter(|(_, last)| now - *last < REPLYING);
            let started = ongoing.map_or(now, |(started, _)| started);
            outage.started_and_last = Some((started, now));
            if ongoing.is_none() {
                progress
                    .warn(&format!("the queue at {} refuses: {said}; trying again", self.address));
            }
            if wait.is_none_or(|wait| now - started < wait) {
                return Ok(());
            }
        } else if cause.is_io_error()
            || cause.is_unrecoverable_error()
            || PASSING_CODES.iter().any(|code| said.contains(code))
        {
            return Ok(());
        }
        Err(Error::host(format!("the queue at {} refuses: {said}", self.address))
            .hint("it has to be Valkey, or Redis 6.2 or later, without cluster mode and with room for the tests"))
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_connection_that_breaks_while_it_is_made_is_made_again() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("redis://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let stream = listener.incoming().nth(1).unwrap().unwrap();
            let lines = BufReader::new(&stream).lines().map_while(std::io::Result::ok);
            for _ in lines.filter(|line| line.starts_with('*')) {
                (&stream).write_all(b"+OK\r\n").unwrap();
            }
        });
        assert!(Server::new(&url, None).unwrap().connect().is_ok());
    }
}
