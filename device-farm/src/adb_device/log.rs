//! A device's log: the app's own lines, and what tells how its process ended.

use std::collections::VecDeque;

use retake_adb::logcat::Line;
use retake_adb::{Handle, Lines, incident};
use retake_device::{DeviceError, LogLine};

use crate::conversation::Inbox;

const AGENT_GIVES_UP: &str = "The agent ends the process";
const KEPT_LINES: usize = 5000;

pub(super) struct Log {
    lines: Lines,
    /// Of every process, since the system tells of the app's end. Only the app's lines ever leave here.
    recent: VecDeque<Line>,
}

impl Log {
    pub fn follow(handle: &Handle) -> Result<Self, DeviceError> {
        let lines = handle.follow(&["logcat", "-v", "threadtime", "-b", "main,system,crash", "-T", "1"])?;
        Ok(Self { lines, recent: VecDeque::new() })
    }

    /// Logcat goes by the calendar, so a line gets the device's latest known time.
    pub fn pass_on(&mut self, pid: u32, inbox: &mut Inbox) -> Result<(), DeviceError> {
        for line in self.lines.take().iter().filter_map(|line| Line::parse(line)) {
            if line.pid == pid {
                inbox.log(LogLine {
                    time: inbox.now,
                    level: line.level,
                    tag: line.tag.clone(),
                    message: line.message.clone(),
                })?;
            }
            self.recent.push_back(line);
        }
        self.recent.drain(..self.recent.len().saturating_sub(KEPT_LINES));
        Ok(())
    }

    /// How a process ended, if the log says. Without a `pid` it is whichever had the app's name.
    pub fn end_of(&mut self, package: &str, pid: Option<u32>) -> Option<DeviceError> {
        let lines = self.recent.make_contiguous();
        let mut incidents = incident::in_log(lines).into_iter();
        let crash = incidents.find(|it| pid.map_or(it.process == package, |pid| it.pid == pid)).map(|it| it.crash);
        let exited = |how: &str| Some(DeviceError::Exited(how.to_owned()));
        let exit = lines.iter().filter(|line| Some(line.pid) == pid).find_map(|line| match line.message.as_str() {
            // It comes before the agent ends the process in the same way as the app may.
            AGENT_GIVES_UP => Some(DeviceError::Fault("the connection to the agent was lost".to_owned())),
            text if text.starts_with("System.exit called") => exited("it called System.exit"),
            text if text.starts_with(&format!("Sending signal. PID: {} ", line.pid)) => {
                exited("it called Process.killProcess")
            }
            _ => None,
        });
        crash.map(DeviceError::Crashed).or(exit)
    }
}
