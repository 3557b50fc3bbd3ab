//! `retake explore --server` and `retake races --server`.

use std::fs;
use std::path::Path;

use anyhow::Context;
use retake_device::Cancel;
use retake_recording::Recording;
use retake_report::Outcome;
use retake_report::search::{SearchReport, Searched};
use retake_store::{SearchKind, SearchOptions, State};
use serde::Deserialize;
use serde_json::json;

use super::client::{Client, POLL_EVERY, is_plain_path};
use super::remote::upload_sealed;
use super::settings::origin;
use crate::failure::Failure;
use crate::output::note;
use crate::progress::Status;

#[derive(clap::Args)]
pub struct ServerArg {
    /// Search on this server, with the API token in RETAKE_TOKEN
    #[arg(long, value_name = "URL", value_parser = origin, conflicts_with_all = ["key", "private_host", "stand_in", "trust"])]
    pub server: Option<String>,
}

/// What to search. All of it has been checked.
pub struct RemoteSearch<'a> {
    pub kind: SearchKind,
    pub apk: &'a Path,
    pub recording: Option<&'a Recording>,
    pub devices: &'a [String],
    pub options: &'a SearchOptions,
}

#[derive(Deserialize)]
struct Search {
    id: String,
    url: String,
    state: State,
    outcome: Option<Outcome>,
    parts: Vec<Part>,
    report: Option<SearchReport>,
}

#[derive(Deserialize)]
struct Part {
    state: State,
    progress: Option<String>,
    reason: Option<String>,
}

impl RemoteSearch<'_> {
    /// Gives its page too. Its files are put in `out`.
    pub fn run(
        &self,
        server: &str,
        out: &Path,
        status: &Status,
        cancel: &Cancel,
    ) -> anyhow::Result<(Searched, String)> {
        let client = Client::connect(server, cancel)?;
        status.show("Uploading what the server lacks");
        let build = client.upload("builds", self.apk, &[])?;
        let recording = self.recording.map(|recording| upload_sealed(&client, recording)).transpose()?;
        let request = json!({"kind": self.kind, "build": build, "recording": recording, "devices": self.devices, "options": self.options});
        let mut search: Search = client.post("searches", &request)?;
        let route = format!("searches/{}", search.id);
        status.above(|| note(&format!("Watch it at {}", search.url)));
        // A cancelled search is followed until its devices have handed in what they found, so this client goes on.
        let patient = Client::connect(server, &Cancel::default())?;
        while !search.state.is_over() || search.parts.iter().any(|part| !part.state.is_over()) {
            status
                .show(search.parts.iter().find_map(|part| part.progress.as_deref()).unwrap_or("Waiting for a device"));
            std::thread::sleep(POLL_EVERY);
            search = match client.get(&route) {
                Err(error) if client.is_cancelled() => {
                    if !search.state.is_over() && client.cancel(&route).is_err() {
                        note("The server did not take the cancellation, so the search may go on");
                        return Err(error);
                    }
                    patient.get(&route)?
                }
                search => search?,
            };
        }
        let (reason, report) = (search.parts.into_iter().find_map(|part| part.reason), search.report);
        let mut searched = match search.outcome {
            Some(outcome) => Searched { outcome, reason, report, cancelled: false },
            None => Searched::cancelled(report),
        };
        for url in searched.paths_mut() {
            let name = url.split_once(&format!("{route}/files/")).map(|(_, name)| name.to_owned());
            *url = name.filter(|name| is_plain_path(name)).with_context(|| format!("{url} is no file of a search"))?;
            let (path, bytes) = (out.join(&url), patient.bytes(&format!("{route}/files/{url}"))?);
            let written = fs::create_dir_all(path.parent().unwrap_or(out)).and_then(|()| fs::write(&path, bytes));
            written.map_err(|error| Failure::unwritable(&path, error))?;
        }
        Ok((searched, search.url))
    }
}
