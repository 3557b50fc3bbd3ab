//! Lines of `logcat`, in its formats `threadtime`, `time` and `brief`.

use std::sync::LazyLock;

use regex::Regex;
use retake_device::LogLevel;

static FORMATS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"^(?<time>[\d-]+ [\d:.]+) +(?<pid>\d+) +\d+ (?<level>[VDIWEFA]) (?<tag>.*?) *:(?: (?<message>.*))?$",
        r"^(?:(?<time>[\d-]+ [\d:.]+) )?(?<level>[VDIWEFA])/(?<tag>.*?) *\( *(?<pid>\d+)\):(?: (?<message>.*))?$",
    ]
    .map(|format| Regex::new(format).expect("it is valid"))
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// By the device's own calendar, if the format has it.
    pub time: Option<String>,
    pub pid: u32,
    pub level: LogLevel,
    pub tag: String,
    pub message: String,
}

impl Line {
    /// `None` for what is no entry, such as the heading of a buffer.
    pub fn parse(line: &str) -> Option<Self> {
        let found = FORMATS.iter().find_map(|format| format.captures(line.trim_end_matches('\r')))?;
        let part = |name| found.name(name).map(|part| part.as_str().to_owned());
        let level = match &found["level"] {
            "V" => LogLevel::Verbose,
            "D" => LogLevel::Debug,
            "I" => LogLevel::Info,
            "W" => LogLevel::Warning,
            _ => LogLevel::Error,
        };
        let (tag, message) = (part("tag")?, part("message").unwrap_or_default());
        Some(Self { time: part("time"), pid: found["pid"].parse().ok()?, level, tag, message })
    }
}
