//! The job of one replay: what a worker needs to do it, and how what it found is kept.

use std::collections::BTreeMap;

use diesel::prelude::*;
use retake_report::{ComparedStep, ReplayReport};

use crate::columns::int;
use crate::files::Quota;
use crate::schema::{replays, steps};
use crate::{BaselineFrames, Content, Job, Replay, ReplayId, Result, RunOptions, State, StoredFile, Tenant};

/// All that a worker needs to do a replay.
pub struct ReplayInputs {
    pub apk: StoredFile,
    pub recording: StoredFile,
    pub first_device: String,
    /// The organization's key, as PEM text.
    pub signing_key: String,
    /// The run's options, with the stored secrets that the recording needs.
    pub options: RunOptions,
    /// R8's mapping for the build.
    pub mapping: Option<StoredFile>,
    pub baseline: Option<BaselineFrames>,
}

/// All that is kept of a replay.
pub struct ReplayResult {
    /// The report, without its steps.
    pub report: ReplayReport,
    pub steps: Vec<ComparedStep>,
    /// The files, by the names that the report and the steps give them.
    pub files: BTreeMap<String, Content>,
    /// The method that the report's crash came from, which equal crashes share.
    pub crash_method: String,
    pub changed_steps: Option<usize>,
}

impl ReplayResult {
    pub fn of(mut report: ReplayReport) -> Self {
        let steps = report.steps.drain(..).map(ComparedStep::from).collect();
        Self { report, steps, files: BTreeMap::new(), crash_method: String::new(), changed_steps: None }
    }
}

impl Tenant {
    pub fn replay_inputs(&self, replay: &Replay) -> Result<ReplayInputs> {
        let options = self.run_options(&mut *self.read()?, &replay.run_id)?;
        let (given, needed) = (options.secrets.clone(), self.recording(&replay.recording_id)?.secrets);
        let mut options = self.with_stored_secrets(&mut *self.read()?, options)?;
        // A device gets none of the organization's secrets but those that this recording names.
        options.secrets.retain(|name, _| given.contains_key(name) || needed.contains(name));
        let build = self.run(&replay.run_id)?.build_id;
        let of_run = replays::table.filter(replays::run_id.eq(&replay.run_id)).order(replays::position);
        let first_device = of_run.select(replays::device).first(&mut self.read()?)?;
        Ok(ReplayInputs {
            first_device,
            apk: self.build_file(&build)?,
            mapping: self.mapping(&build)?,
            baseline: self.baseline_frames(replay)?,
            recording: self.recording_file(&replay.recording_id)?,
            signing_key: self.signing_key()?,
            options,
        })
    }
}

impl Job {
    /// Keeps what the replay found, unless the lease has been lost.
    pub fn finish_replay(&self, found: &ReplayResult) -> Result<()> {
        let (tenant, id) = (&self.tenant, self.subject.parse::<ReplayId>()?);
        let ReplayResult { report, steps, files, crash_method, changed_steps } = found;
        tenant.write_with_contents(&files.values().collect::<Vec<_>>(), Quota::Waived, |conn| {
            self.complete(conn)?;
            for (name, content) in files {
                tenant.attach(conn, id.as_str(), name, &content.sha256)?;
            }
            for (position, step) in steps.iter().enumerate() {
                let row = (
                    steps::replay_id.eq(&id),
                    steps::position.eq(int(position)),
                    steps::org_id.eq(&tenant.org),
                    steps::report.eq(serde_json::to_string(step)?),
                );
                diesel::insert_into(steps::table).values(row).execute(conn)?;
            }
            let run = replays::table.find(&id).select(replays::run_id).first(conn)?;
            let crash = report.crash.as_ref().map(|it| tenant.count_crash(conn, &run, &it.exception, crash_method));
            let result = (
                replays::crash_id.eq(crash.transpose()?),
                replays::changed_steps.eq(changed_steps.map(int)),
                replays::state.eq(State::Finished),
                replays::outcome.eq(report.outcome.name()),
                replays::report.eq(serde_json::to_string(report)?),
                replays::step_count.eq(int(steps.len())),
            );
            diesel::update(replays::table.find(&id)).set(result).execute(conn)?;
            tenant.settle_run(conn, &run, report.outcome)
        })?;
        tenant.store.wake_workers();
        Ok(())
    }
}
