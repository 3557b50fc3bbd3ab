//! Commands on a device, by version 2 of the shell protocol, which every Android from 7.0 on has.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{Connection, DeviceHandle, Error, Result, excerpt, outputs};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_OUTPUT: usize = 32 << 20;
const MAX_LINE: usize = 64 << 10;
/// The most lines that wait to be taken. Past this, a command that nobody reads is held back.
const WAITING_LINES: usize = 20_000;

const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;

/// The output and the exit status of a command that has ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    /// Standard output and standard error, as they came.
    pub text: String,
    pub status: u8,
}

/// What a command prints while it runs. Dropping this hangs up on the command.
pub struct Lines {
    lines: Receiver<String>,
    connection: Connection,
    has_ended: bool,
}

/// Words as a line that a POSIX shell splits into exactly those words.
pub fn command_line(words: &[&str]) -> Result<String> {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./:,".contains(c));
    if words.iter().any(|word| word.contains('\0')) {
        return Err(Error::Local("a command cannot hold a null character".to_owned()));
    }
    let quoted =
        |word: &&str| if is_plain(word) { (*word).to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    Ok(words.iter().map(quoted).collect::<Vec<_>>().join(" "))
}

impl DeviceHandle {
    pub fn try_run(&self, words: &[&str]) -> Result<Output> {
        let (mut connection, mut bytes) = (self.start(words)?, Vec::new());
        loop {
            match packet(&mut connection)? {
                (EXIT, data) => {
                    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
                    return Ok(Output { text, status: data.first().copied().unwrap_or(u8::MAX) });
                }
                (STDOUT | STDERR, data) if bytes.len() < MAX_OUTPUT => bytes.extend(data),
                _ => {}
            }
        }
    }

    /// What a command prints. It is an error if the command fails, which some show only by printing an exception.
    pub fn run(&self, words: &[&str]) -> Result<String> {
        let Output { text, status } = self.try_run(words)?;
        match outputs::thrown(&text).or((status != 0).then_some(text.as_str())) {
            // Later words may be a link with a secret in it.
            Some(said) => Err(Error::Failed { command: words[..words.len().min(2)].join(" "), said: excerpt(said) }),
            None => Ok(text),
        }
    }

    pub fn follow(&self, words: &[&str]) -> Result<Lines> {
        let connection = self.start(words)?;
        let (mut reader, (sender, lines)) = (connection.try_clone()?, mpsc::sync_channel(WAITING_LINES));
        reader.set_timeout(None);
        std::thread::spawn(move || {
            let mut rest = Vec::new();
            while let Ok((STDOUT | STDERR, data)) = packet(&mut reader) {
                rest.extend(data);
                let whole = rest.iter().rposition(|&byte| byte == b'\n').map(|end| end + 1);
                let whole: Vec<u8> =
                    rest.drain(..whole.unwrap_or(if rest.len() > MAX_LINE { rest.len() } else { 0 })).collect();
                if String::from_utf8_lossy(&whole).lines().any(|line| sender.send(line.to_owned()).is_err()) {
                    return;
                }
            }
            let _ = sender.send(String::from_utf8_lossy(&rest).into_owned());
        });
        Ok(Lines { lines, connection, has_ended: false })
    }

    fn start(&self, words: &[&str]) -> Result<Connection> {
        self.service(&format!("shell,v2,raw:{}", command_line(words)?), COMMAND_TIMEOUT)
    }
}

fn packet(connection: &mut Connection) -> Result<(u8, Vec<u8>)> {
    let [kind, length @ ..] = connection.bytes::<5>()?;
    Ok((kind, connection.block((u32::from_le_bytes(length) as usize).min(MAX_OUTPUT))?))
}

impl Lines {
    /// Returns the lines that have come since the last call. It never waits.
    pub fn take(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.len() < WAITING_LINES {
            match self.lines.try_recv() {
                Ok(line) => lines.push(line),
                Err(why) => {
                    self.has_ended = why == mpsc::TryRecvError::Disconnected;
                    break;
                }
            }
        }
        lines
    }

    /// Whether the last line has been taken.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.connection.close();
    }
}
