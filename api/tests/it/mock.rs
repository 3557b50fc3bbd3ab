//! Another server, whose every answer a test chooses.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::Value;

use crate::world::eventually;

const JSON: &str = "200 OK\r\ncontent-type: application/json";

pub struct Mock(TcpListener);

pub struct Received {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Mock {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    /// Takes one request. `status` may have headers after it.
    pub fn answer(&self, status: &str, answer: &str) -> Received {
        exchange(eventually(|| self.0.accept().ok()).0, status, |_| answer.to_owned())
    }

    /// Answers every request with JSON for as long as `work` lasts.
    pub fn serve<T: Send>(&self, answer: impl Fn(&Received) -> Value, work: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let work = scope.spawn(work);
            while !work.is_finished() {
                match self.0.accept() {
                    Ok((stream, _)) => _ = exchange(stream, JSON, |request| answer(request).to_string()),
                    Err(_) => std::thread::sleep(Duration::from_millis(2)),
                }
            }
            work.join().unwrap()
        })
    }

    pub fn was_called(&self) -> bool {
        !self.0.accept().is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }
}

fn exchange(stream: TcpStream, status: &str, answer: impl FnOnce(&Received) -> String) -> Received {
    stream.set_nonblocking(false).unwrap();
    let mut stream = BufReader::new(stream);
    let mut lines = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let path = lines.next().unwrap().split(' ').nth(1).unwrap().to_owned();
    let headers: BTreeMap<String, String> =
        lines.filter_map(|line| line.split_once(": ").map(|(name, value)| (name.into(), value.into()))).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).unwrap();
    let request = Received { path, headers, body: String::from_utf8(body).unwrap() };
    let answer = answer(&request);
    let response =
        format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}", answer.len());
    stream.get_mut().write_all(response.as_bytes()).unwrap();
    request
}
