//! Feeds the viewer from the store, for members and for share links alike.

use std::io;
use std::ops::Range;

use retake_report::viewer::{Entry, Focus, PageStart, Portal, Progress, Shared, Source, View};
use retake_report::{ComparedStep, Mask, Masking, ReplayReport};
use retake_store::{Replay, Run, State, StoredFile, Tenant, Waiting};
use serde::Deserialize;

use super::words::{app_name, build_facts, moment};
use crate::download::make_url;
use crate::problem::Result;

/// The query of a viewer's address. Both indexes count from 0.
#[derive(Deserialize)]
pub struct ViewerQuery {
    replay: Option<usize>,
    step: Option<usize>,
    /// Whether the page is asking for a newer copy of itself.
    #[serde(default)]
    pub refresh: bool,
}

impl ViewerQuery {
    pub fn focus(&self, default_step: Option<usize>) -> Focus {
        Focus { replay: self.replay, step: self.step.or(default_step) }
    }
}

/// What one reader may see of a run.
pub struct VisibleRun {
    pub tenant: Tenant,
    pub run: Run,
    pub replays: Vec<Replay>,
    /// The page's own path, which its files are below.
    pub path: String,
    /// What a share link hides. Absent for a member's own page.
    pub masking: Option<Masking>,
}

impl VisibleRun {
    pub fn render(&self, focus: Focus, portal: Option<Portal>, shared: Option<Shared>) -> Result<String> {
        let (build, waiting) = (self.tenant.build(&self.run.build_id)?, self.tenant.why_waiting()?);
        let view = View {
            title: app_name(&build),
            facts: build_facts(&build).into_iter().chain([moment(self.run.created_at)]).collect(),
            replays: self.replays.iter().map(|replay| self.entry(replay, waiting)).collect(),
            cancelled: self.run.state == State::Cancelled,
            portal,
            shared,
        };
        Ok(view.render(focus, self)?)
    }

    pub fn mask(&self, replay: &Replay) -> Mask {
        let Some(masking) = &self.masking else { return Mask::default() };
        let older = replay.report.as_ref().filter(|report| report.keyed.is_none());
        let steps =
            older.and_then(|_| self.tenant.steps(&replay.id, 0..replay.step_count.unsigned_abs() as usize).ok());
        match older.zip(steps) {
            Some((report, steps)) => {
                Mask::inferring_keys(masking, report, &steps.into_iter().map(|step| step.report).collect::<Vec<_>>())
            }
            None => Mask::new(masking, replay.report.as_ref()),
        }
    }

    fn log_of(&self, replay: usize) -> io::Result<Option<StoredFile>> {
        let Replay { id, report, .. } = &self.replays[replay];
        let name = report.as_ref().and_then(|report| report.log.as_ref());
        name.map(|name| self.tenant.replay_file(id, name)).transpose().map_err(io::Error::other)
    }

    fn entry(&self, replay: &Replay, waiting: Waiting) -> Entry {
        let progress = match (replay.report.clone(), replay.waiting_for(waiting)) {
            (Some(mut report), _) => {
                ReplayReport::paths_mut(&mut report).for_each(|name| make_url(&self.files_of(replay), name));
                Progress::Finished(Box::new(report))
            }
            (_, Some(Waiting::Device)) => Progress::Queued("Waiting for a device"),
            (_, Some(Waiting::Quota)) => Progress::Queued("Waiting for the organization's other replays"),
            (_, Some(Waiting::Retry)) => Progress::Queued("Waiting to be tried again"),
            _ if replay.state == State::Running => Progress::Running,
            _ => Progress::Cancelled,
        };
        Entry {
            device: replay.device.clone(),
            recording_key: replay.recording_id.to_string(),
            recording_name: replay.recording_name.clone(),
            progress,
            step_count: replay.step_count.unsigned_abs() as usize,
            mask: self.mask(replay),
        }
    }

    fn files_of(&self, replay: &Replay) -> String {
        format!("{}/files/{}", self.path, replay.id)
    }
}

impl Source for VisibleRun {
    fn steps(&self, replay: usize, range: Range<usize>) -> io::Result<Vec<ComparedStep>> {
        let replay = &self.replays[replay];
        if replay.report.is_none() {
            return Ok(Vec::new());
        }
        let (mut steps, files) =
            (self.tenant.steps(&replay.id, range).map_err(io::Error::other)?, self.files_of(replay));
        steps.iter_mut().flat_map(ComparedStep::paths_mut).for_each(|name| make_url(&files, name));
        Ok(steps)
    }

    fn log_size(&self, replay: usize) -> io::Result<u64> {
        Ok(self.log_of(replay)?.map_or(0, |log| log.size))
    }

    fn log(&self, replay: usize, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.log_of(replay)?.map_or(Ok(Vec::new()), |log| log.read(range).map_err(io::Error::other))
    }

    fn thumbnail(&self, frame: &str) -> String {
        format!("{frame}?small=true")
    }

    fn link(&self, place: PageStart) -> String {
        format!("?replay={}&step={}", place.replay, place.step)
    }
}
