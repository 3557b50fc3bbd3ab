//! An app's private data: what it has saved, and what its sources gave it.
//!
//! A credential needs the scope `run` to get any. Whoever may run an app on that data can bring it to light anyway.
//! Others get the screens, steps and logs of replays.

use retake_recording::{Recording, Screen, without_app_data};
use retake_report::search::{SearchReport, SearchResult};
use retake_report::{ReplayReport, StepReport};

use crate::{Error, Result, StoredFile, Tenant};

impl Tenant {
    pub fn sees_app_data(&self) -> bool {
        self.sees_app_data
    }

    /// Whether the caller may have this recording as a file of any format. A bare script holds nothing of the app's.
    pub fn may_download(&self, recording: &Recording) -> bool {
        self.sees_app_data || (recording.state().is_none() && recording.to_flow().is_some())
    }

    pub fn check_download(&self, recording: &Recording) -> Result<()> {
        self.may_download(recording).then_some(()).ok_or_else(refusal)
    }

    /// Fails unless the caller may have this file of a search. Besides pictures, it has only recordings and their
    /// exports.
    pub(crate) fn check_search_file(&self, name: &str) -> Result<()> {
        (self.sees_app_data || name.ends_with(".png")).then_some(()).ok_or_else(refusal)
    }

    /// Gives a replay's file as the caller may have it.
    pub(crate) fn without_app_data(&self, name: &str, file: StoredFile) -> Result<StoredFile> {
        if self.sees_app_data || name.ends_with(".png") || name.ends_with(".log") {
            return Ok(file);
        } else if !name.ends_with(".json") {
            return Err(refusal());
        }
        let mut screen: Screen = serde_json::from_slice(&file.read_all()?).map_err(|_| refusal())?;
        (screen.preferences, screen.watched) = Default::default();
        Ok(file.with_content(serde_json::to_vec(&screen)?))
    }

    pub(crate) fn hide_app_data_in_step(&self, step: &mut StepReport) {
        if !self.sees_app_data {
            step.happenings.retain(|happening| happening.stream != "network");
            // They quote preferences among the rest.
            step.differences.clear();
            step.expectations.clear();
            step.reason = step.reason.as_deref().map(without_app_data);
        }
    }

    pub(crate) fn hide_app_data_in_report(&self, report: &mut ReplayReport) {
        if !self.sees_app_data {
            report.trace = None;
            report.notices.retain(|notice| !notice.contains("://"));
            report.reason = report.reason.as_deref().map(without_app_data);
        }
    }

    pub(crate) fn hide_app_data_in_search(&self, searched: &mut SearchResult) {
        if let (Some(SearchReport::Races(found)), false) = (&mut searched.report, self.sees_app_data) {
            for race in found.races.iter_mut().filter(|race| !race.differences.is_empty()) {
                race.differences.clear();
                "flipped, the app shows or keeps something else".clone_into(&mut race.reason);
            }
        }
    }
}

fn refusal() -> Error {
    let detail = "this may hold the app's private data, so it needs the scope `run` too".to_owned();
    Error::Forbidden { code: "missing_scope", detail }
}
