//! What is going on: one moving line on a terminal, and plain lines anywhere else.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use retake_device_farm::{Farm, FarmSettings, Progress};

use crate::failure::Failure;
use crate::output::{note, printable};

const TICK: Duration = Duration::from_millis(120);

/// The line of progress. Clones share it.
#[derive(Clone, Default)]
pub struct Status(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    spinner: Option<ProgressBar>,
    /// What was last printed off a terminal, without its figures.
    topic: String,
}

impl Status {
    /// Opens a farm that tells of its downloads and set-up here.
    pub fn farm(&self, settings: FarmSettings) -> Result<Farm, Failure> {
        let status = self.clone();
        let report = move |progress| match progress {
            Progress::Working(text) => status.show(&text),
            Progress::Notice(text) => status.above(|| note(&text)),
            Progress::Done => status.clear(),
        };
        Ok(Farm::open(FarmSettings { progress: Some(Arc::new(report)), ..settings })?)
    }

    /// Shows what is going on. Off a terminal, only a change in what comes before a colon is printed.
    pub fn show(&self, text: &str) {
        let mut line = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let topic = text.split(':').next().unwrap_or(text);
        if io::stderr().is_terminal() {
            let spinner = line.spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(printable(text));
            spinner.enable_steady_tick(TICK);
        } else if line.topic != topic {
            topic.clone_into(&mut line.topic);
            note(topic);
        }
    }

    /// Prints without tearing the moving line.
    pub fn above(&self, print: impl FnOnce()) {
        match &self.0.lock().unwrap_or_else(PoisonError::into_inner).spinner {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }

    pub fn clear(&self) {
        if let Some(spinner) = self.0.lock().unwrap_or_else(PoisonError::into_inner).spinner.take() {
            spinner.finish_and_clear();
        }
    }
}
