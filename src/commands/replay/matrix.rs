//! Runs every recording on every device, several at a time.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use retake_device::Choice;
use retake_recording::Recording;
use retake_report::ReplayReport;

use crate::output::count;
use crate::progress::Status;

const NAME_CHARS: usize = 80;

pub(super) struct Matrix<'a> {
    pub recordings: &'a [Recording],
    pub choices: &'a [Choice],
    pub repeat: u32,
    pub folder: &'a Path,
}

impl Matrix<'_> {
    /// The reports in the order of the arguments, with paths from `folder`. `None` as soon as `replay` gives that.
    pub fn run(
        &self,
        at_once: usize,
        status: &Status,
        replay: impl Fn(&Recording, &Choice, &Path) -> Option<ReplayReport> + Sync,
    ) -> Option<Vec<ReplayReport>> {
        let pairs =
            self.recordings.iter().flat_map(|recording| self.choices.iter().map(move |choice| (recording, choice)));
        let jobs: Vec<_> = pairs.flat_map(|pair| (0..self.repeat).map(move |_| (pair, OnceLock::new()))).collect();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let show = |done: usize| status.show(&format!("Running {}: {done} done", count(jobs.len(), "replay")));
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(((recording, choice), slot)) = jobs.get(index) else { break };
                let name = folder_name(index, recording, choice);
                let Some(mut report) = replay(recording, choice, &self.folder.join(&name)) else { break };
                report.paths_mut().for_each(|path| *path = format!("{name}/{path}"));
                slot.get_or_init(|| report);
                show(done.fetch_add(1, Ordering::Relaxed) + 1);
            }
        };
        show(0);
        std::thread::scope(|scope| (0..at_once.clamp(1, jobs.len())).for_each(|_| drop(scope.spawn(work))));
        jobs.into_iter().map(|(_, slot)| slot.into_inner()).collect()
    }
}

/// Safe in a path and in a URL, whatever the recording is called.
fn folder_name(index: usize, recording: &Recording, choice: &Choice) -> String {
    let name = format!("{:02}-{}-{choice}", index + 1, recording.name);
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(NAME_CHARS).collect()
}
