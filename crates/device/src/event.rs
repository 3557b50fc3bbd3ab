//! The one stream of what happens on a device.

use std::fmt;

use retake_recording::journal::Entry;
use retake_recording::streams::StreamEvent;
use serde::{Deserialize, Serialize};

/// Something that a device reports unasked.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Log(LogLine),
    Journal(Entry),
    Stream(StreamEvent),
    Probed(crate::ProbeReport),
    /// The app has met something that the device lacks, and may go on by another path than on a phone.
    Gap(String),
}

/// One entry of the app's log, with the device's uptime in milliseconds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub time: u64,
    pub level: LogLevel,
    pub tag: String,
    pub message: String,
}

/// The priority of a log entry, as `android.util.Log` has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Verbose,
    Debug,
    Info,
    Warning,
    Error,
}

impl LogLine {
    /// Splits a line as it is written into its time and the rest.
    pub fn split_time(line: &str) -> (&str, &str) {
        let end = line.find('.').map(|point| point + ".000 ".len());
        let is_time = |time: &str| time.ends_with(' ') && time.trim().parse::<f64>().is_ok();
        line.split_at(end.filter(|&end| line.get(..end).is_some_and(is_time)).unwrap_or(0))
    }
}

/// Prints the entry as logcat does: each line of the message has the time in seconds, the level and the tag before it.
impl fmt::Display for LogLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = ["V", "D", "I", "W", "E"][self.level as usize];
        for (index, line) in self.message.trim_end().split('\n').enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(out, "{separator}{:>4}.{:03} {level} {}: {line}", self.time / 1000, self.time % 1000, self.tag)?;
        }
        Ok(())
    }
}
