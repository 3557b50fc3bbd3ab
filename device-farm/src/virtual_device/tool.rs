//! Runs a program of the one-time set-up.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use retake_device::Cancel;

use crate::error::FarmError;

const LINES_KEPT: usize = 40;

/// Runs a program, and calls `on_line` for all that it prints. If it fails, the error is the line that seems to say
/// why.
pub(super) fn run(mut command: Command, cancel: &Cancel, mut on_line: impl FnMut(&str)) -> Result<(), FarmError> {
    let name = command.get_program().display().to_string();
    let cannot_run = |error: io::Error| FarmError::Setup(format!("cannot run {name}: {error}"));
    let (output, writer) = io::pipe().map_err(cannot_run)?;
    command.stdin(Stdio::null()).stdout(writer.try_clone().map_err(cannot_run)?).stderr(writer);
    let mut child = command.spawn().map_err(cannot_run)?;
    // The command holds the pipe open.
    drop(command);

    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        // A progress meter ends its lines with a bare carriage return.
        for chunk in BufReader::new(output).split(b'\r').map_while(Result::ok) {
            String::from_utf8_lossy(&chunk).lines().for_each(|line| drop(sender.send(line.trim().to_owned())));
        }
    });
    let mut last = VecDeque::new();
    while !cancel.is_cancelled() {
        match lines.recv_timeout(Duration::from_millis(50)) {
            Ok(line) => {
                on_line(&line);
                last.push_back(line);
                last.drain(..last.len().saturating_sub(LINES_KEPT));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if cancel.is_cancelled() {
        let _ = child.kill();
    }
    let status = child.wait().map_err(cannot_run)?;
    if cancel.is_cancelled() {
        return Err(FarmError::Cancelled);
    }
    let why = last.iter().find(|line| ["ERROR", "Error", "Exception"].iter().any(|word| line.contains(word)));
    match why.or(last.back()) {
        _ if status.success() => Ok(()),
        Some(why) => Err(FarmError::Setup(why.clone())),
        None => Err(FarmError::Setup(format!("{name} ended with {status}"))),
    }
}
