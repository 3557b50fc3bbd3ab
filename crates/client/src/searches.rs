//! Starts a search for crashes or races, follows it, and fetches what it found.

use std::path::Path;

use anyhow::Context;
use retake_recording::Recording;
use retake_report::Outcome;
use retake_report::search::{SearchReport, SearchResult};
use retake_store::{SearchKind, SearchOptions, State};
use serde::Deserialize;
use serde_json::json;

use crate::client::{Client, POLL_EVERY};
use crate::files;

/// What a server is asked to search.
pub struct NewSearch<'a> {
    pub kind: SearchKind,
    pub apk: &'a Path,
    pub recording: Option<&'a Recording>,
    pub devices: &'a [String],
    pub options: &'a SearchOptions,
}

/// A search, as the server last described it.
#[derive(Deserialize)]
pub struct Search {
    id: String,
    /// The address of its page in the portal.
    pub url: String,
    state: State,
    outcome: Option<Outcome>,
    parts: Vec<Part>,
    report: Option<SearchReport>,
}

/// A search's share on one device.
#[derive(Deserialize)]
struct Part {
    state: State,
    progress: Option<String>,
    reason: Option<String>,
}

impl Search {
    fn route(&self) -> String {
        format!("searches/{}", self.id)
    }
}

impl Client {
    /// Uploads what the server lacks, and starts the search.
    pub fn start_search(&self, new: &NewSearch<'_>) -> anyhow::Result<Search> {
        let NewSearch { kind, apk, recording, devices, options } = new;
        let build = self.upload_build(apk, &[])?;
        let recording = recording.map(|recording| self.upload_recording(recording)).transpose()?;
        let request =
            json!({"kind": kind, "build": build, "recording": recording, "devices": devices, "options": options});
        self.post("searches", &request)
    }

    /// Waits for a search to end. Before each wait, `waiting` gets the progress of a running part, if there is one.
    ///
    /// Cancelling this client cancels the search, which is still followed until its devices have handed in what they
    /// found. If the server does not take the cancellation, `not_cancelled` is called and this fails.
    pub fn follow_search(
        &self,
        mut search: Search,
        waiting: impl Fn(Option<&str>),
        not_cancelled: impl FnOnce(),
    ) -> anyhow::Result<Search> {
        let (route, uncancellable) = (search.route(), self.uncancellable());
        while !search.state.is_over() || search.parts.iter().any(|part| !part.state.is_over()) {
            waiting(search.parts.iter().find_map(|part| part.progress.as_deref()));
            std::thread::sleep(POLL_EVERY);
            search = match self.get(&route) {
                Err(error) if self.is_cancelled() => {
                    if !search.state.is_over() && self.cancel(&route).is_err() {
                        not_cancelled();
                        return Err(error);
                    }
                    uncancellable.get(&route)?
                }
                search => search?,
            };
        }
        Ok(search)
    }

    /// Saves the files of an ended search in `out`, even if this client is cancelled, and returns its result.
    pub fn download_search(&self, search: Search, out: &Path) -> anyhow::Result<SearchResult> {
        let (route, uncancellable) = (search.route(), self.uncancellable());
        let (reason, report) = (search.parts.into_iter().find_map(|part| part.reason), search.report);
        let mut searched = match search.outcome {
            Some(outcome) => SearchResult { outcome, reason, report, cancelled: false },
            None => SearchResult::cancelled(report),
        };
        for url in searched.paths_mut() {
            *url = files::name_in(url, &route).with_context(|| format!("{url} is no file of a search"))?;
            files::save(out, url, &uncancellable.bytes(&format!("{route}/files/{url}"))?)?;
        }
        Ok(searched)
    }
}
