//! The page that shows a run's devices side by side, step by step.
//!
//! A page holds a window on the run, so that a long or wide run opens as fast as a small one.

mod disk;
mod grid;
mod inspector;
mod layout;
mod links;
mod logs;
mod rows;
mod window;

use std::io;
use std::ops::Range;

use askama::Template;
use retake_device::Profile;

pub use disk::write_viewer;
pub use inspector::inspector;
pub use logs::whole_lines;
pub use window::{Focus, PageStart};

use crate::{ComparedStep, Mask, Outcome, ReplayReport};

/// A run, as far as it has come.
#[derive(Debug, Clone, Default)]
pub struct View {
    /// The app's name.
    pub title: String,
    /// Short facts for the line below the title.
    pub facts: Vec<String>,
    pub replays: Vec<Entry>,
    /// Whether the run was cancelled, which leaves it with no outcome.
    pub cancelled: bool,
    /// The portal's buttons. Absent on disk, and for a reader who is no member.
    pub portal: Option<Portal>,
    /// What a share link offers, if the page is behind one.
    pub shared: Option<Shared>,
}

/// Where the buttons for someone who is signed in lead.
#[derive(Debug, Clone, Default)]
pub struct Portal {
    pub organization: String,
    pub share: Option<String>,
    pub cancel: Option<String>,
    /// The button that runs it again on the app's newest build.
    pub again: Option<String>,
}

/// What a share link offers besides its page, as whole URLs.
#[derive(Debug, Clone)]
pub struct Shared {
    pub picture: String,
    pub ticket: String,
}

/// One replay of a [`View`].
#[derive(Debug, Clone)]
pub struct Entry {
    pub device: String,
    /// The key of its recording. Replays with the same key have the same steps, and are shown side by side.
    pub recording_key: String,
    pub recording_name: String,
    pub progress: Progress,
    pub step_count: usize,
    /// The mask for all that the page shows of this replay. Files are for their server to mask.
    pub mask: Mask,
}

/// How far a replay has come.
#[derive(Debug, Clone)]
pub enum Progress {
    /// It is queued, with what it waits for in words.
    Queued(&'static str),
    Running,
    Cancelled,
    /// It has a report, whose paths are URLs and its steps are not read.
    Finished(Box<ReplayReport>),
}

impl Entry {
    fn report(&self) -> Option<&ReplayReport> {
        match &self.progress {
            Progress::Finished(report) => Some(report),
            _ => None,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.report().map(|report| report.outcome)
    }

    /// Returns the outcome to sort by, where less is worse.
    fn rank(&self) -> Outcome {
        self.outcome().unwrap_or(Outcome::Passed)
    }

    /// An outcome or a state, which is also the name of its icon and its colour.
    fn status(&self) -> &'static str {
        match &self.progress {
            Progress::Queued(_) => "queued",
            Progress::Running => "running",
            Progress::Cancelled => "cancelled",
            Progress::Finished(report) => report.outcome.name(),
        }
    }
}

/// Names a device for a person: `pixel-8,theme=dark` is "Pixel 8 · theme=dark".
pub fn device_title(device: &str) -> String {
    let Ok(profile) = device.parse::<Profile>() else { return device.to_owned() };
    [profile.model].into_iter().chain(profile.name.split(',').skip(1)).collect::<Vec<_>>().join(" · ")
}

/// The parts of a run that are fetched only when a page shows them. A replay is an index into [`View::replays`].
pub trait Source {
    /// Returns some steps of a replay, with URLs for paths.
    fn steps(&self, replay: usize, range: Range<usize>) -> io::Result<Vec<ComparedStep>>;

    fn log_size(&self, replay: usize) -> io::Result<u64>;

    /// The part of `range` that lies within its log.
    fn log(&self, replay: usize, range: Range<u64>) -> io::Result<Vec<u8>>;

    /// The URL of another page of this run.
    fn link(&self, place: PageStart) -> String;

    /// The URL of a small copy of a frame.
    fn thumbnail(&self, frame: &str) -> String {
        frame.to_owned()
    }
}

impl View {
    pub fn render(&self, focus: Focus, source: &dyn Source) -> io::Result<String> {
        let mut masked = self.clone();
        for entry in &mut masked.replays {
            entry.recording_name = entry.mask.name(&entry.recording_name);
            if let Progress::Finished(report) = &mut entry.progress {
                entry.mask.report(report);
            }
        }
        layout::Page::of(&masked, focus, source)?.render().map_err(io::Error::other)
    }
}
