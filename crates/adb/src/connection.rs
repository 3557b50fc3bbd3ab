//! One connection to the adb server, which serves one service.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::{CancelFlag, Error, Result, excerpt};

/// How often a wait looks whether it has been cancelled.
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(100);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// A connection to one service, whose reads and writes end at a deadline or on cancelling.
#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    cancel: CancelFlag,
    /// The start and the length of the time allowed. Absent for a stream that may stay silent for as long as its reader
    /// lives.
    deadline: Option<(Instant, Duration)>,
}

impl Connection {
    pub(crate) fn open(address: &str, time: Duration, cancel: &CancelFlag) -> Result<Self> {
        let mut addresses = address.to_socket_addrs().into_iter().flatten();
        let stream = addresses.find_map(|address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).ok());
        let stream = stream.ok_or_else(|| Error::NoServer(address.to_owned()))?;
        stream
            .set_read_timeout(Some(CANCEL_POLL_INTERVAL))
            .and(stream.set_write_timeout(Some(CANCEL_POLL_INTERVAL)))
            .and(stream.set_nodelay(true))?;
        Ok(Self { stream, cancel: cancel.clone(), deadline: Some((Instant::now(), time)) })
    }

    /// Allows this much time from now on, in place of the deadline before.
    pub fn set_timeout(&mut self, time: Option<Duration>) {
        self.deadline = time.map(|time| (Instant::now(), time));
    }

    /// Returns another handle on the same connection, for another thread.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { stream: self.stream.try_clone()?, cancel: self.cancel.clone(), deadline: self.deadline })
    }

    /// Ends the connection, for its clones too.
    pub fn close(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    pub(crate) fn request(&mut self, service: &str) -> Result<()> {
        let length =
            u16::try_from(service.len()).map_err(|_| Error::Local("a command is too long for adb".to_owned()))?;
        self.write_all(format!("{length:04x}{service}").as_bytes())?;
        match &self.bytes::<4>()? {
            b"OKAY" => Ok(()),
            b"FAIL" => Err(Error::Refused(excerpt(&self.text()?))),
            _ => Err(not_adb()),
        }
    }

    /// A string with its length before it.
    pub(crate) fn text(&mut self) -> Result<String> {
        let length = usize::from_str_radix(&String::from_utf8_lossy(&self.bytes::<4>()?), 16).map_err(|_| not_adb())?;
        Ok(String::from_utf8_lossy(&self.block(length)?).into_owned())
    }

    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads exactly `length` bytes, and takes only as much memory as really comes.
    pub(crate) fn block(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut block = Vec::new();
        self.take(length as u64).read_to_end(&mut block)?;
        if block.len() == length { Ok(block) } else { Err(Error::Lost) }
    }

    fn retry_until_deadline<T>(&mut self, mut attempt: impl FnMut(&mut TcpStream) -> io::Result<T>) -> io::Result<T> {
        loop {
            if self.cancel.load(Ordering::Relaxed) {
                return Err(io::Error::other(Error::Cancelled));
            }
            if let Some((_, time)) = self.deadline.filter(|(since, time)| since.elapsed() > *time) {
                return Err(io::Error::other(Error::TimedOut(time.as_secs())));
            }
            match attempt(&mut self.stream) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                result => return result,
            }
        }
    }
}

fn not_adb() -> Error {
    Error::Refused("what answers is no adb server".to_owned())
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry_until_deadline(|stream| stream.read(buffer))
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry_until_deadline(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or(Self::Lost)
    }
}
