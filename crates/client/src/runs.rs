//! Starts a run, follows it, and fetches what its replays found.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;
use retake_report::{Outcome, ReplayReport};
use retake_store::{RunOptions, State};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Client, POLL_EVERY, Page};
use crate::files;

/// A run, as the server last described it.
#[derive(Deserialize)]
pub struct Run {
    pub id: String,
    pub url: String,
    pub state: State,
    pub outcome: Option<Outcome>,
    pub replays: Vec<Replay>,
}

/// One replay of a [`Run`].
#[derive(Deserialize)]
pub struct Replay {
    pub id: String,
    pub device: String,
    pub recording_name: String,
    pub state: State,
    pub outcome: Option<Outcome>,
    pub reason: Option<String>,
}

impl Client {
    /// Starts a run of each recording on each device. The build and the recordings are given by their ids.
    pub fn start_run(
        &self,
        build: &str,
        recordings: &[String],
        devices: &[String],
        options: &RunOptions,
    ) -> anyhow::Result<Run> {
        self.post("runs", &json!({ "build": build, "recordings": recordings, "devices": devices, "options": options }))
    }

    /// Makes a share link for a run, and returns its URL.
    pub fn share(&self, run: &Run) -> anyhow::Result<String> {
        let share: Value = self.post(&format!("runs/{}/shares", run.id), &json!({}))?;
        share["url"].as_str().map(str::to_owned).context("the server's answer has no url")
    }

    /// Waits for a run to end.
    ///
    /// `finished` gets each replay with its index as soon as it has ended. `waiting` gets the run before each wait,
    /// with the number of replays that have ended.
    pub fn follow_run(
        &self,
        mut run: Run,
        waiting: impl Fn(&Run, usize),
        mut finished: impl FnMut(usize, &Replay) -> anyhow::Result<()>,
    ) -> anyhow::Result<Run> {
        let mut seen = BTreeSet::new();
        loop {
            for (index, replay) in run.replays.iter().enumerate() {
                if replay.state == State::Finished && seen.insert(index) {
                    finished(index, replay)?;
                }
            }
            if run.state.is_over() {
                return Ok(run);
            }
            waiting(&run, seen.len());
            std::thread::sleep(POLL_EVERY);
            run = self.get(&format!("runs/{}", run.id))?;
        }
    }

    /// Asks the server once to cancel a run, even if this client is cancelled.
    pub fn cancel_run(&self, id: &str) -> anyhow::Result<()> {
        self.cancel(&format!("runs/{id}"))
    }

    /// Fetches the report of a finished replay. Its paths are names for [`Self::download_replay`].
    pub fn report(&self, replay: &Replay) -> anyhow::Result<ReplayReport> {
        let route = format!("replays/{}", replay.id);
        let mut report = ReplayReport { recording: replay.recording_name.clone(), ..self.get(&route)? };
        let mut query = Some(String::new());
        while let Some(cursor) = query {
            let page: Page<_> = self.get(&format!("{route}/steps?limit=1000{cursor}"))?;
            report.steps.extend(page.items);
            query = page.next.map(|next| format!("&cursor={next}"));
        }
        for url in report.paths_mut() {
            *url = files::name_in(url, &route).with_context(|| format!("{url} is no file of a replay"))?;
        }
        Ok(report)
    }

    /// Saves a replay's files in `folder` within `out`, and makes the report's paths relative to `out`.
    pub fn download_replay(
        &self,
        replay: &Replay,
        report: &mut ReplayReport,
        out: &Path,
        folder: &str,
    ) -> anyhow::Result<()> {
        for name in report.paths_mut() {
            let bytes = self.bytes(&format!("replays/{}/files/{name}", replay.id))?;
            *name = format!("{folder}/{name}");
            files::save(out, name, &bytes)?;
        }
        Ok(())
    }

    /// Fetches the JUnit XML of a run that has ended.
    pub fn junit(&self, run: &Run) -> anyhow::Result<String> {
        Ok(String::from_utf8(self.bytes(&format!("runs/{}/junit.xml", run.id))?)?)
    }
}
