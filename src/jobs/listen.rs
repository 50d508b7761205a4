//! Receiving problems from the Competitive Companion browser extension.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use oxhttp::Server;
use oxhttp::model::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use parking_lot::Mutex;

use crate::formats::companion::{Received, Task, write_received};
use crate::util::{Error, ErrorKind, Result, files, limits};

/// The extension sends each problem to all of these, and other tools may have taken some.
const PORTS: [u16; 7] = [10043, 10045, 1327, 4244, 6174, 10042, 27121];
const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 32;

pub struct Listener {
    pub port: u16,
    /// What came of each request, without end.
    pub results: mpsc::Receiver<Result<Received>>,
}

/// Port 0 is any that is free.
pub fn listen(folder: &Path, port: Option<u16>) -> Result<Listener> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::io(ErrorKind::Usage, "write into", folder, "it is not a folder"));
    }
    let (ports, mut refusal) = (port.map_or(PORTS.to_vec(), |port| vec![port]), String::new());
    for &port in &ports {
        match start(folder.to_owned(), port) {
            Ok(listener) => return Ok(listener),
            Err(cause) => refusal = cause.to_string(),
        }
    }
    let ports = Vec::from_iter(ports.iter().map(u16::to_string)).join(", ");
    Err(Error::host(format!("cannot listen on port {ports}: {refusal}"))
        .hint("choose another with --port, and add it to the extension's custom ports"))
}

fn start(folder: PathBuf, port: u16) -> io::Result<Listener> {
    // The server does not say which port it got.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
    // One problem is written at a time, so that two cannot choose the same name.
    let ((sender, results), folder) = (mpsc::channel(), Mutex::new(folder));
    let answer = move |request: &mut Request<Body>| {
        let write = |task| {
            write_received(&task, &folder.lock())
                .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error))
        };
        let (result, mut response) =
            (task_of(request).and_then(write), Response::new(Body::empty()));
        *response.status_mut() = result.as_ref().map_or_else(|own| own.0, |_| StatusCode::OK);
        let _ = sender.send(result.map_err(|(_, error)| error.context("a request was not taken")));
        response
    };
    let server = Server::new(answer).bind(address).with_global_timeout(TIMEOUT);
    server.with_max_concurrent_connections(MOST_CONNECTIONS).spawn()?;
    Ok(Listener { port: address.port(), results })
}

fn task_of(request: &mut Request<Body>) -> std::result::Result<Task, (StatusCode, Error)> {
    let refuse = |status, why: &str| Err((status, Error::usage(why)));
    let header = |name: HeaderName| Some(request.headers().get(name)?.to_str().unwrap_or_default());
    // A browser names a page's origin in every POST. A page whose own name leads here shows in the host.
    let is_extension = |origin: &str| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    let host = header(HOST).and_then(|host| host.split(':').next());
    if !header(ORIGIN).is_none_or(is_extension) || !matches!(host, Some("localhost" | "127.0.0.1"))
    {
        return refuse(StatusCode::FORBIDDEN, "it comes from a web page");
    }
    if request.method() != Method::POST {
        return refuse(StatusCode::METHOD_NOT_ALLOWED, "it is not a POST");
    }
    if !header(CONTENT_TYPE).is_some_and(|own| own.starts_with("application/json")) {
        return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "its type is not application/json");
    }
    let (name, most) = (Path::new("it"), limits::REQUEST_BYTES);
    let body = files::read_stream(request.body_mut(), name, 0, most, "a request");
    let body = body.map_err(|error| (StatusCode::PAYLOAD_TOO_LARGE, error))?;
    Task::parse(body).map_err(|error| (StatusCode::BAD_REQUEST, error))
}
