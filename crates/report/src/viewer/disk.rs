//! The viewer as files beside a run's frames, for a browser with no server.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use retake_recording::Tree;

use super::{Entry, Focus, PageStart, Progress, Source, View, inspector};
use crate::{ComparedStep, Mask, ReplayReport, RunReport, page};

/// Writes `index.html` into `folder`, which the paths in `run` are relative to, and gives its path.
///
/// A run too large for one page gets more pages beside it.
pub fn write_viewer(folder: &Path, title: &str, run: &RunReport) -> io::Result<PathBuf> {
    let replays = run.replays.iter().map(entry).collect();
    let view = View { title: title.to_owned(), replays, ..View::default() };
    let source = Folder { folder, run };
    let places: Vec<PageStart> = view.groups().iter().flat_map(|group| group.places()).collect();
    if places.len() > 1 {
        for place in places {
            fs::write(folder.join(source.link(place)), view.render(place.into(), &source)?)?;
        }
    }
    write_inspectors(folder, run)?;
    let index = folder.join("index.html");
    fs::write(&index, view.render(Focus::default(), &source)?)?;
    Ok(index)
}

fn entry(replay: &ReplayReport) -> Entry {
    let mut report = ReplayReport { steps: Vec::new(), ..replay.clone() };
    report.paths_mut().for_each(make_url);
    Entry {
        device: replay.device.clone(),
        recording_key: replay.recording.clone(),
        recording_name: replay.recording.clone(),
        progress: Progress::Finished(Box::new(report)),
        step_count: replay.steps.len(),
        mask: Mask::default(),
    }
}

fn make_url(path: &mut String) {
    *path = page::escape_path(path);
}

/// Writes, beside each tree, the page that shows it over its frame.
fn write_inspectors(folder: &Path, run: &RunReport) -> io::Result<()> {
    let steps = run.replays.iter().flat_map(|replay| &replay.steps);
    let trees = steps.flat_map(|step| [&step.tree, &step.recorded_tree, &step.expected_tree]).flatten();
    for path in trees.map(|tree| folder.join(tree)).collect::<BTreeSet<_>>() {
        let tree = fs::read(&path).ok().and_then(|json| Tree::new(serde_json::from_slice(&json).ok()?).ok());
        if let Some((tree, stem)) = tree.zip(path.file_stem()) {
            let has_frame = path.with_extension("png").exists();
            fs::write(path.with_extension("html"), inspector(&tree, &stem.to_string_lossy(), has_frame)?)?;
        }
    }
    Ok(())
}

struct Folder<'a> {
    folder: &'a Path,
    run: &'a RunReport,
}

impl Source for Folder<'_> {
    fn steps(&self, replay: usize, range: Range<usize>) -> io::Result<Vec<ComparedStep>> {
        let shown = self.run.replays[replay].steps.iter().take(range.end).skip(range.start);
        let mut steps: Vec<_> = shown.cloned().map(ComparedStep::from).collect();
        steps.iter_mut().flat_map(ComparedStep::paths_mut).for_each(make_url);
        Ok(steps)
    }

    fn log_size(&self, replay: usize) -> io::Result<u64> {
        self.run.replays[replay].log.as_ref().map_or(Ok(0), |log| Ok(fs::metadata(self.folder.join(log))?.len()))
    }

    fn log(&self, replay: usize, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut part = Vec::new();
        if let Some(log) = &self.run.replays[replay].log {
            let mut file = File::open(self.folder.join(log))?;
            file.seek(SeekFrom::Start(range.start))?;
            file.take(range.end.saturating_sub(range.start)).read_to_end(&mut part)?;
        }
        Ok(part)
    }

    fn link(&self, place: PageStart) -> String {
        format!("replay-{}-step-{}.html", place.replay + 1, place.step + 1)
    }
}
