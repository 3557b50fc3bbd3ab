//! A recording in memory, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Secrets;
use crate::archive::Archive;
use crate::blob::{BlobId, parse_screen};
use crate::error::RecordingError;
use crate::header::{Header, StartState};
use crate::journal::Crash;
use crate::screen::Screen;
use crate::state::AppState;
use crate::step::{Action, QUICK_SEQUENCE_MS, Step};
use crate::streams::StreamEvent;
use crate::tree::Tree;

/// A recording or a script. The steps are held in memory, while screens and frames are read from the file on demand.
#[derive(Debug)]
pub struct Recording {
    /// What reports call it: the name of its file without the extension, unless the caller changes that.
    pub name: String,
    pub header: Header,
    pub steps: Vec<Step>,
    /// The crash that ended it.
    pub crash: Option<RecordedCrash>,
    /// Whether it was ended on purpose. One that was interrupted stops short of what the person meant to do.
    pub complete: bool,
    /// How many events each stream has.
    pub streams: BTreeMap<String, u64>,
    /// What the agent said that it could not record.
    pub notices: BTreeSet<String>,
    pub(crate) state: Option<AppState>,
    /// The time from which events belong to steps that have been cut off.
    pub(crate) streams_end: Option<u64>,
    pub(crate) archive: Option<Archive>,
    pub(crate) is_edited: bool,
    /// The private variables of the script that it was read from. They are not saved.
    pub(crate) private_variables: Secrets,
}

/// The crash that ended a recording, with its time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedCrash {
    /// The time of the crash, in milliseconds since the first launch.
    pub at: u64,
    #[serde(flatten)]
    pub crash: Crash,
}

impl Recording {
    /// Makes a recording whose steps have no screens or frames.
    pub fn new(header: Header, steps: Vec<Step>) -> Self {
        let (name, streams, notices, state, streams_end, archive) = Default::default();
        Self {
            name,
            header,
            steps,
            crash: None,
            complete: true,
            streams,
            notices,
            state,
            streams_end,
            archive,
            is_edited: false,
            private_variables: Secrets::default(),
        }
    }

    /// The app's data at the first launch. `None` is a clean install.
    pub fn state(&self) -> Option<&AppState> {
        self.state.as_ref()
    }

    /// Makes it start from saved data, and need the secrets which that holds.
    pub fn start_from(&mut self, state: AppState) {
        let given =
            |name: &&str| state.known_secrets().contains(name) || self.header.secrets.iter().any(|own| own == name);
        let needed: Vec<_> = state.secrets().filter(|name| !given(name)).map(str::to_owned).collect();
        self.header.secrets.extend(needed);
        let has_run = self.archive.is_some() && self.header.device.is_some();
        self.header.is_altered |= has_run && self.state.as_ref().is_none_or(|own| own.bytes() != state.bytes());
        (self.header.start, self.state) = (StartState::Saved, Some(state));
    }

    /// Reads the streams from first to last. `visit` must not read from this recording.
    pub fn each_event(
        &self,
        mut visit: impl FnMut(StreamEvent) -> Result<(), RecordingError>,
    ) -> Result<(), RecordingError> {
        let is_kept = |event: &StreamEvent| self.streams_end.is_none_or(|end| event.at < end as i64);
        let archive = self.archive.as_ref().filter(|_| self.header.streams);
        archive
            .map_or(Ok(()), |archive| archive.streams(&mut |event| if is_kept(&event) { visit(event) } else { Ok(()) }))
    }

    /// Returns whether the next input follows this step's before the screen can settle.
    pub fn is_hurried(&self, index: usize) -> bool {
        let is_input = |step: &Step| !matches!(step.action, Action::Check(_) | Action::Command(_) | Action::System(_));
        let (step, next) = (&self.steps[index], self.steps.get(index + 1));
        is_input(step)
            && next.is_some_and(|next| is_input(next) && next.at.saturating_sub(step.end()) < QUICK_SEQUENCE_MS)
    }

    /// Reads a screen or a frame from the file.
    pub fn blob(&self, id: BlobId) -> Result<Vec<u8>, RecordingError> {
        self.archive.as_ref().ok_or_else(|| RecordingError::Damaged(format!("it lacks {}", id.path())))?.blob(id)
    }

    /// The frame that a step led to, if it has one that can be read.
    pub fn frame_after(&self, step: usize) -> Option<retake_screen::Frame> {
        retake_screen::Frame::from_png(&self.blob(self.steps[step].after?.frame?).ok()?)
    }

    pub fn screen(&self, id: BlobId) -> Result<Screen, RecordingError> {
        parse_screen(&self.blob(id)?)
    }

    pub fn tree(&self, id: BlobId) -> Result<Tree, RecordingError> {
        Tree::new(self.screen(id)?).map_err(|error| RecordingError::Damaged(error.to_string()))
    }

    /// Names it after a file, without the extension.
    pub fn named_after(self, path: &Path) -> Self {
        Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..self }
    }

    /// Whether the app had traffic that the streams do not hold. The agent's notice is all that any format keeps of that.
    pub fn lacks_traffic(&self) -> bool {
        self.notices.iter().any(|notice| notice.ends_with("is not captured"))
    }

    /// Whether it holds all that the app was given, so that the recorded build has no cause to do something else.
    pub fn is_self_contained(&self) -> bool {
        self.header.secrets.is_empty() && !self.lacks_traffic()
    }
}
