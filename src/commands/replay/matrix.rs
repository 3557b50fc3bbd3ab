//! Runs every recording on every device, several at a time.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use retake_device::DeviceChoice;
use retake_recording::Recording;
use retake_report::ReplayReport;

use crate::output::count;
use crate::progress::Status;

const NAME_CHARS: usize = 80;

pub(super) struct Matrix<'a> {
    pub recordings: &'a [Recording],
    pub choices: &'a [DeviceChoice],
    pub repeat: u32,
    pub folder: &'a Path,
    /// The name of each replay's own folder within `folder`.
    pub names: &'a [String],
}

impl Matrix<'_> {
    /// Runs the replays, and returns their reports in the order of the arguments, with paths from `folder`.
    ///
    /// It returns `None` as soon as `replay` does.
    pub fn run(
        &self,
        at_once: usize,
        status: &Status,
        replay: impl Fn(&Recording, &DeviceChoice, &Path) -> Option<ReplayReport> + Sync,
    ) -> Option<Vec<ReplayReport>> {
        let jobs: Vec<_> =
            pairs(self.recordings, self.choices, self.repeat).map(|pair| (pair, OnceLock::new())).collect();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let show = |done: usize| status.show(&format!("Running {}: {done} done", count(jobs.len(), "replay")));
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(((recording, choice), slot)) = jobs.get(index) else { break };
                let name = &self.names[index];
                let Some(mut report) = replay(recording, choice, &self.folder.join(name)) else { break };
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

fn pairs<'a>(
    recordings: &'a [Recording],
    choices: &'a [DeviceChoice],
    repeat: u32,
) -> impl Iterator<Item = (&'a Recording, &'a DeviceChoice)> {
    let pairs = recordings.iter().flat_map(move |recording| choices.iter().map(move |choice| (recording, choice)));
    pairs.flat_map(move |pair| std::iter::repeat_n(pair, repeat as usize))
}

/// Names a folder for each replay, safe in a path and in a URL whatever the recording is called.
///
/// Those of a run on a server are only numbers.
pub(super) fn folder_names(
    recordings: &[Recording],
    choices: &[DeviceChoice],
    repeat: u32,
    is_remote: bool,
) -> Vec<String> {
    let name = |(number, (recording, choice)): (usize, (&Recording, &DeviceChoice))| {
        let name = if is_remote { format!("{number:02}") } else { format!("{number:02}-{}-{choice}", recording.name) };
        name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(NAME_CHARS).collect()
    };
    (1..).zip(pairs(recordings, choices, repeat)).map(name).collect()
}
