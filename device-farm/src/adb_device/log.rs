//! A device's log: the app's own lines, and what tells how its process ended.

use std::collections::VecDeque;

use retake_adb::logcat::Line;
use retake_adb::{Lines, incident};
use retake_device::{DeviceError, LogLine};

use super::handle::{Handle, log_level, recorded_crash};
use crate::agent_messages::Inbox;

const AGENT_GIVES_UP: &str = "The agent ends the process";
const KEPT_LINES: usize = 5000;

/// A running `logcat`.
pub(super) struct Log {
    lines: Lines,
    recent: Recent,
}

/// The latest lines of every process, since the system tells of the app's end. Only the app's lines ever leave here.
#[derive(Default)]
struct Recent {
    lines: VecDeque<Line>,
    /// How many of the last came while the app's id was unknown.
    unsorted: usize,
}

impl Recent {
    /// Gives the app's lines that have not been given yet.
    fn add(&mut self, lines: impl Iterator<Item = Line>, pid: Option<u32>) -> Vec<Line> {
        let sorted = self.lines.len().saturating_sub(self.unsorted);
        self.lines.extend(lines);
        let own = self.lines.range(sorted..).filter(|line| Some(line.pid) == pid).cloned().collect();
        self.unsorted = if pid.is_some() { 0 } else { self.lines.len() - sorted };
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES));
        own
    }
}

impl Log {
    pub fn follow(handle: &Handle) -> Result<Self, DeviceError> {
        let lines = handle.follow(&["logcat", "-v", "threadtime", "-b", "main,system,crash", "-T", "1"])?;
        Ok(Self { lines, recent: Recent::default() })
    }

    /// Gives the app's new lines to `inbox`. Logcat goes by the calendar, so a line gets the device's latest known
    /// time.
    pub fn pass_on(&mut self, pid: Option<u32>, inbox: &mut Inbox) -> Result<(), DeviceError> {
        let lines = self.lines.take();
        for line in self.recent.add(lines.iter().filter_map(|line| Line::parse(line)), pid) {
            inbox.log(LogLine {
                time: inbox.now,
                level: log_level(line.level),
                tag: line.tag,
                message: line.message,
            })?;
        }
        Ok(())
    }

    /// How a process ended, if the log says. Without a `pid` it is whichever had the app's name.
    pub fn end_of(&mut self, package: &str, pid: Option<u32>) -> Option<DeviceError> {
        let lines = self.recent.lines.make_contiguous();
        let mut incidents = incident::in_log(lines).into_iter();
        let crash = incidents
            .find(|it| pid.map_or(it.process == package, |pid| it.pid == pid))
            .map(|it| recorded_crash(it.crash));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_app_logs_before_its_id_is_known_is_passed_on_once() {
        let mut recent = Recent::default();
        let mut add = |by: u32, text: &str, pid| -> Vec<String> {
            let line = Line::parse(&format!("01-15 09:30:00.000 {by:5} {by:5} I Tag     : {text}"));
            recent.add(line.into_iter(), pid).into_iter().map(|line| line.message).collect()
        };
        assert!(add(7, "early", None).is_empty());
        assert_eq!(add(8, "another's", Some(7)), ["early"]);
        assert_eq!(add(7, "late", Some(7)), ["late"]);
    }
}
