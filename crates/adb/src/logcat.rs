//! Lines of `logcat`, in its formats `threadtime`, `time` and `brief`.

use std::sync::LazyLock;

use regex::Regex;

static FORMATS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"^(?<time>[\d-]+ [\d:.]+) +(?<pid>\d+) +\d+ (?<level>[VDIWEFA]) (?<tag>.*?) *:(?: (?<message>.*))?$",
        r"^(?:(?<time>[\d-]+ [\d:.]+) )?(?<level>[VDIWEFA])/(?<tag>.*?) *\( *(?<pid>\d+)\):(?: (?<message>.*))?$",
    ]
    .map(|format| Regex::new(format).expect("it is valid"))
});

/// The priority of a log entry. Fatal entries and assertions count as errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Verbose,
    Debug,
    Info,
    Warning,
    Error,
}

/// One entry of the log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// The date and time by the device's own calendar, if the format has them.
    pub time: Option<String>,
    pub pid: u32,
    pub level: Level,
    pub tag: String,
    pub message: String,
}

impl Line {
    /// Reads one line. Returns `None` for what is no entry, such as the heading of a buffer.
    pub fn parse(line: &str) -> Option<Self> {
        let found = FORMATS.iter().find_map(|format| format.captures(line.trim_end_matches('\r')))?;
        let part = |name| found.name(name).map(|part| part.as_str().to_owned());
        let level = match &found["level"] {
            "V" => Level::Verbose,
            "D" => Level::Debug,
            "I" => Level::Info,
            "W" => Level::Warning,
            _ => Level::Error,
        };
        let (tag, message) = (part("tag")?, part("message").unwrap_or_default());
        Some(Self { time: part("time"), pid: found["pid"].parse().ok()?, level, tag, message })
    }
}
