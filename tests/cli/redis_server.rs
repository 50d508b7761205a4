//! A Redis server of the test's own, on a free loopback port.

use std::net::{TcpListener, TcpStream};

use crate::background::Background;
use crate::interrupts::eventually;
use crate::support::Workspace;

pub struct RedisServer {
    process: Option<Background>,
    options: String,
    pub port: u16,
    work: Workspace,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl RedisServer {
    /// `{port}` in the options stands for the port.
    pub fn start(options: &str) -> Self {
        let mut server =
            Self { process: None, options: options.to_owned(), port: 0, work: Workspace::new() };
        // Another process may take a free port first.
        let has_started = (0..5).any(|_| {
            server.port = free_port();
            server.launch()
        });
        assert!(has_started, "{}", server.process.unwrap().said());
        server
    }

    fn launch(&mut self) -> bool {
        let options = format!("--bind 127.0.0.1 --save '' --port {{port}} {}", self.options);
        let options = shlex::split(&options.replace("{port}", &self.port.to_string())).unwrap();
        let process = Background::start(self.work.program("redis-server").args(options));
        let process = self.process.insert(process);
        eventually(|| process.has_ended() || process.said().contains("Ready to accept"));
        !process.has_ended() && TcpStream::connect(("127.0.0.1", self.port)).is_ok()
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn restart_empty(&mut self) {
        self.stop();
        eventually(|| self.launch());
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn ask<T: redis::FromRedisValue>(&self, words: &[&str]) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::cmd(words[0]).arg(&words[1..]).query(&mut connection).unwrap()
    }

    pub fn keys(&self, pattern: &str) -> Vec<String> {
        self.ask(&["KEYS", pattern])
    }
}
