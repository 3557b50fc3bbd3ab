//! Runs: one build, and a replay for each recording and device asked for.

use diesel::prelude::*;
use retake_report::Outcome;
use serde::Serialize;
use utoipa::ToSchema;

use crate::columns::{Parsed, int};
use crate::db::Conn;
use crate::error::Found;
use crate::real_devices::parse_choice;
use crate::schema::{jobs, replays, runs};
use crate::{BuildId, Error, IdempotencyKey, Page, PageRequest, Queue, RecordingId, ReplayId, Result, RunId};
use crate::{RunOptions, Tenant, Time};

const OPTIONS: &str = "run options";

text_enum! {
    /// How far a run or a replay has come. Only a finished one has an outcome.
    State {
        Queued = "queued",
        Running = "running",
        Finished = "finished",
        Cancelled = "cancelled",
    }
}

impl State {
    pub(crate) const OPEN: [Self; 2] = [Self::Queued, Self::Running];

    pub fn is_over(self) -> bool {
        !Self::OPEN.contains(&self)
    }
}

/// Why a replay is queued.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Waiting {
    /// No device is free.
    Device,
    /// The organization is using as many devices as it may.
    Quota,
    /// An attempt ended in an error of Retake's, and another will follow.
    Retry,
}

/// A set of replays of one build.
#[derive(Debug, Clone, PartialEq, Queryable, Selectable)]
#[diesel(table_name = runs)]
pub struct Run {
    pub id: RunId,
    pub build_id: BuildId,
    pub state: State,
    #[diesel(deserialize_as = Parsed)]
    pub outcome: Option<Outcome>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
}

/// What a run is asked to do.
#[derive(Serialize)]
pub struct NewRun {
    pub build: BuildId,
    /// A recording and a device for each replay, in order.
    pub replays: Vec<(RecordingId, String)>,
    pub options: RunOptions,
    /// The server's address, for links.
    #[serde(skip)]
    pub origin: String,
}

/// Which runs to list.
#[derive(Debug, Default)]
pub struct RunFilter {
    pub build: Option<String>,
    pub state: Option<State>,
    pub outcome: Option<Outcome>,
}

impl Tenant {
    /// Makes a run, in one transaction with its jobs.
    pub fn create_run(&self, new: &NewRun, key: Option<&IdempotencyKey>) -> Result<Run> {
        if new.replays.is_empty() {
            return Err(Error::invalid("a run needs at least one recording and one device"));
        }
        let run = self.write(|conn| {
            let id = self.once(conn, key, &serde_json::json!(["run", new]), |conn| self.insert_run(conn, new))?;
            self.load_run(conn, &id)
        })?;
        self.store.wake_workers();
        Ok(run)
    }

    fn insert_run(&self, conn: &mut Conn, new: &NewRun) -> Result<RunId> {
        let build = self.load_build(conn, &new.build)?;
        self.check_storage_quota(conn, 1)?;
        let options = self.with_stored_secrets(conn, new.options.clone())?;
        let id = RunId::fresh();
        let row = (
            runs::id.eq(&id),
            runs::org_id.eq(&self.org),
            runs::build_id.eq(&build.id),
            runs::origin.eq(&new.origin),
            runs::sealed_options.eq(self.seal(OPTIONS, &serde_json::to_string(&new.options)?)?),
            runs::state.eq(State::Queued),
            runs::created_at.eq(Time::now()),
        );
        diesel::insert_into(runs::table).values(row).execute(conn)?;
        for (position, (recording, device)) in new.replays.iter().enumerate() {
            let recording = self.load_recording(conn, recording)?;
            options.check(&recording, &build)?;
            let replay = ReplayId::fresh();
            let row = (
                replays::id.eq(&replay),
                replays::org_id.eq(&self.org),
                replays::run_id.eq(&id),
                replays::position.eq(int(position)),
                replays::recording_id.eq(&recording.id),
                replays::recording_name.eq(&recording.name),
                replays::device.eq(device),
                replays::state.eq(State::Queued),
            );
            diesel::insert_into(replays::table).values(row).execute(conn)?;
            let choice = parse_choice(device)?;
            let wants = choice.profile.is_none().then(|| self.wants_of(conn, &choice, &build.id)).transpose()?;
            self.enqueue(conn, Queue::Replay, replay.as_str(), wants.as_ref())?;
        }
        self.audit(conn, "run.create", id.as_str())?;
        Ok(id)
    }

    /// Makes a new run, with the same build and options, of each replay of an ended run that did not pass.
    pub fn rerun_failures(&self, id: &RunId, origin: String, key: Option<&IdempotencyKey>) -> Result<Run> {
        let run = self.run(id)?;
        let failed = self.replays(id)?.into_iter().filter(|replay| replay.outcome() != Some(Outcome::Passed));
        let replays: Vec<_> = failed.map(|replay| (replay.recording_id, replay.device)).collect();
        if !run.state.is_over() || replays.is_empty() {
            let detail = if run.state.is_over() { "every replay passed" } else { "the run has not ended" };
            return Err(Error::Conflict { code: "nothing_to_rerun", detail: detail.to_owned() });
        }
        let options = self.run_options(&mut *self.read()?, id)?;
        self.create_run(&NewRun { build: run.build_id, replays, options, origin }, key)
    }

    /// Makes a run of the same replays, or of `only` one of them, with the same options on the app's newest build.
    pub fn rerun_on_newest(&self, id: &RunId, only: Option<&ReplayId>, origin: String) -> Result<Run> {
        let newest =
            self.newest_build(&self.build(&self.run(id)?.build_id)?.package)?.ok_or(Error::NotFound("build"))?;
        let wanted = self.replays(id)?.into_iter().filter(|replay| only.is_none_or(|only| *only == replay.id));
        let replays = wanted.map(|replay| (replay.recording_id, replay.device)).collect();
        let options = self.run_options(&mut *self.read()?, id)?;
        self.create_run(&NewRun { build: newest.id, replays, options, origin }, None)
    }

    pub fn run(&self, id: &RunId) -> Result<Run> {
        self.load_run(&mut *self.read()?, id)
    }

    pub(crate) fn load_run(&self, conn: &mut Conn, id: &RunId) -> Result<Run> {
        runs::table.find(id).filter(runs::org_id.eq(&self.org)).select(Run::as_select()).first(conn).found("run")
    }

    pub(crate) fn run_options(&self, conn: &mut Conn, id: &RunId) -> Result<RunOptions> {
        let sealed = runs::table.find(id).filter(runs::org_id.eq(&self.org)).select(runs::sealed_options);
        Ok(serde_json::from_str(&self.unseal(OPTIONS, &sealed.first::<String>(conn).found("run")?)?)?)
    }

    pub fn runs(&self, filter: &RunFilter, page: &PageRequest) -> Result<Page<Run>> {
        let mut query = runs::table.into_boxed();
        narrow!(query, runs::build_id, &filter.build);
        narrow!(query, runs::state, filter.state);
        narrow!(query, runs::outcome, filter.outcome.map(Outcome::name));
        newest_first!(self, page, query, runs, Run, RunId)
    }

    /// Why a replay that has not been tried yet would be waiting now.
    pub fn why_waiting(&self) -> Result<Waiting> {
        Ok(if self.uses_all_its_devices(&mut *self.read()?)? { Waiting::Quota } else { Waiting::Device })
    }

    /// Cancels a run. Replays that have finished keep their results. A run that has ended stays as it is.
    pub fn cancel_run(&self, id: &RunId) -> Result<()> {
        self.write(|conn| {
            if self.load_run(conn, id)?.state.is_over() {
                return Ok(());
            }
            cancel_open_replays(conn, id)?;
            self.end_run(conn, id, State::Cancelled, None)?;
            self.audit(conn, "run.cancel", id.as_str())
        })?;
        self.store.wake_workers();
        Ok(())
    }

    /// Ends the run if the replay that has just finished with `latest` was its last.
    pub(crate) fn settle_run(&self, conn: &mut Conn, id: &RunId, latest: Outcome) -> Result<()> {
        if matches!(latest, Outcome::Crashed | Outcome::Diverged) && self.run_options(conn, id)?.fail_fast {
            cancel_open_replays(conn, id)?;
        }
        let own = replays::table.filter(replays::run_id.eq(id));
        let kinds: Vec<(State, Parsed)> = own.select((replays::state, replays::outcome)).distinct().load(conn)?;
        if kinds.iter().any(|(state, _)| !state.is_over()) {
            return Ok(());
        }
        let outcomes = kinds.into_iter().map(|(_, outcome)| outcome.try_into()).collect::<Result<Vec<Option<_>>>>()?;
        self.end_run(conn, id, State::Finished, Outcome::of_run(outcomes.into_iter().flatten()))
    }

    fn end_run(&self, conn: &mut Conn, id: &RunId, state: State, outcome: Option<Outcome>) -> Result<()> {
        let end = (runs::state.eq(state), runs::outcome.eq(outcome.map(Outcome::name)), runs::ended_at.eq(Time::now()));
        diesel::update(runs::table.find(id)).set(end).execute(conn)?;
        self.announce(conn, id)
    }

    /// Deletes a run, and stops it if it is going. The next sweep frees the objects that nothing else uses.
    pub fn delete_run(&self, id: &RunId) -> Result<()> {
        self.write(|conn| self.remove_run(conn, id))
    }

    pub(crate) fn remove_run(&self, conn: &mut Conn, id: &RunId) -> Result<()> {
        self.load_run(conn, id)?;
        cancel_open_replays(conn, id)?;
        for replay in replays::table.filter(replays::run_id.eq(id)).select(replays::id).load::<String>(conn)? {
            self.detach(conn, &replay)?;
        }
        diesel::delete(runs::table.find(id)).execute(conn)?;
        self.audit(conn, "run.delete", id.as_str())
    }
}

/// Cancels the replays of a run that have not ended. A worker learns of it at its next heartbeat.
fn cancel_open_replays(conn: &mut Conn, run: &RunId) -> Result<()> {
    let open = replays::table.filter(replays::run_id.eq(run)).filter(replays::state.eq_any(State::OPEN));
    let subjects: Vec<String> = open.clone().select(replays::id).load(conn)?;
    diesel::delete(jobs::table.filter(jobs::subject.eq_any(subjects))).execute(conn)?;
    diesel::update(open).set(replays::state.eq(State::Cancelled)).execute(conn)?;
    Ok(())
}
