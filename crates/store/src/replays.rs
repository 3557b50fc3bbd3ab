//! Replays: what a worker needs to do one, and what it found.

use std::collections::BTreeMap;
use std::ops::Range;

use diesel::prelude::*;
use retake_report::{ComparedStep, Outcome, ReplayReport};

use crate::columns::{Parsed, int};
use crate::db::Conn;
use crate::error::Found;
use crate::files::Quota;
use crate::schema::{replays, runs, steps};
use crate::{BaselineFrames, CrashId, StoredFile, Tenant, Waiting};
use crate::{Content, Job, Page, PageRequest, RecordingId, ReplayId, Result, RunId, RunOptions, State};

#[derive(Debug, Clone, PartialEq, Queryable, Selectable)]
#[diesel(table_name = replays)]
pub struct Replay {
    pub id: ReplayId,
    pub run_id: RunId,
    pub recording_id: RecordingId,
    /// The recording's name when the run was made.
    pub recording_name: String,
    pub device: String,
    pub state: State,
    /// Present once it has finished, without its steps. Its paths are names for [`Tenant::replay_file`].
    #[diesel(deserialize_as = Parsed)]
    pub report: Option<ReplayReport>,
    pub step_count: i32,
    pub attempts: i32,
    pub crash_id: Option<CrashId>,
    /// How many of its frames differ from the baseline, if it was compared with one.
    pub changed_steps: Option<i32>,
}

impl Replay {
    pub fn outcome(&self) -> Option<Outcome> {
        self.report.as_ref().map(|report| report.outcome)
    }

    /// Why it is queued, if it is, given [`Tenant::why_waiting`].
    pub fn waiting_for(&self, untried: Waiting) -> Option<Waiting> {
        (self.state == State::Queued).then_some(if self.attempts > 0 { Waiting::Retry } else { untried })
    }
}

pub struct ReplayInputs {
    pub apk: StoredFile,
    pub recording: StoredFile,
    pub first_device: String,
    /// As PEM text.
    pub signing_key: String,
    /// With the organization's stored secrets among its own.
    pub options: RunOptions,
    /// R8's, for the build.
    pub mapping: Option<StoredFile>,
    pub baseline: Option<BaselineFrames>,
}

/// All that is kept of a replay.
pub struct Findings {
    /// Without its steps.
    pub report: ReplayReport,
    pub steps: Vec<ComparedStep>,
    /// By the names that the report and the steps give them.
    pub files: BTreeMap<String, Content>,
    /// The method that the report's crash came from, which equal crashes share.
    pub crash_method: String,
    pub changed_steps: Option<usize>,
}

impl Findings {
    pub fn of(mut report: ReplayReport) -> Self {
        let steps = report.steps.drain(..).map(ComparedStep::from).collect();
        Self { report, steps, files: BTreeMap::new(), crash_method: String::new(), changed_steps: None }
    }
}

impl Tenant {
    pub fn replay(&self, id: &ReplayId) -> Result<Replay> {
        let replay = replays::table.find(id).filter(replays::org_id.eq(&self.org));
        replay.select(Replay::as_select()).first(&mut self.read()?).found("replay").map(|it| self.as_seen(it))
    }

    fn as_seen(&self, mut replay: Replay) -> Replay {
        replay.report.iter_mut().for_each(|report| self.hide_app_data_in_report(report));
        replay
    }

    /// In the order in which they were asked for.
    pub fn replays(&self, run: &RunId) -> Result<Vec<Replay>> {
        let own = replays::table.filter(replays::run_id.eq(run)).filter(replays::org_id.eq(&self.org));
        let replays = own.order(replays::position).select(Replay::as_select()).load(&mut self.read()?)?;
        Ok(replays.into_iter().map(|replay| self.as_seen(replay)).collect())
    }

    /// Each step with its index.
    pub fn step_page(&self, replay: &ReplayId, page: &PageRequest) -> Result<Page<(usize, ComparedStep)>> {
        self.replay(replay)?;
        let start = page.after::<u32>()?.map_or(0, |last| last as usize + 1);
        let steps = self.steps(replay, start..start + page.rows()? as usize)?;
        page.page((start..).zip(steps).collect(), |(index, _)| index.to_string())
    }

    pub fn steps(&self, replay: &ReplayId, range: Range<usize>) -> Result<Vec<ComparedStep>> {
        let reports: Vec<String> = steps::table
            .filter(steps::replay_id.eq(replay))
            .filter(steps::org_id.eq(&self.org))
            .filter(steps::position.ge(int(range.start)))
            .filter(steps::position.lt(int(range.end)))
            .order(steps::position)
            .select(steps::report)
            .load(&mut self.read()?)?;
        let mut steps =
            reports.iter().map(|json| serde_json::from_str(json)).collect::<Result<Vec<ComparedStep>, _>>()?;
        steps.iter_mut().for_each(|step| self.hide_app_data_in_step(&mut step.report));
        Ok(steps)
    }

    pub fn replay_file(&self, replay: &ReplayId, name: &str) -> Result<StoredFile> {
        self.without_app_data(name, self.file(replay.as_str(), name, "file")?)
    }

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

    pub(crate) fn mark_replay(&self, conn: &mut Conn, id: &ReplayId, state: State, attempts: i32) -> Result<()> {
        let marked = (replays::state.eq(state), replays::attempts.eq(attempts));
        diesel::update(replays::table.find(id)).set(marked).execute(conn)?;
        let run: RunId = replays::table.find(id).select(replays::run_id).first(conn)?;
        let unstarted = runs::table.find(run).filter(runs::state.eq(State::Queued));
        diesel::update(unstarted).set(runs::state.eq(State::Running)).execute(conn)?;
        Ok(())
    }
}

impl Job {
    /// Keeps what the replay found, unless the lease has been lost.
    pub fn finish_replay(&self, found: &Findings) -> Result<()> {
        let (tenant, id) = (&self.tenant, self.subject.parse::<ReplayId>()?);
        let Findings { report, steps, files, crash_method, changed_steps } = found;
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
