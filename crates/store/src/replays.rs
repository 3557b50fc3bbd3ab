//! Replays and their steps.

use std::ops::Range;

use diesel::prelude::*;
use retake_report::{ComparedStep, Outcome, ReplayReport};

use crate::columns::{Parsed, int};
use crate::db::Conn;
use crate::error::Found;
use crate::schema::{replays, runs, steps};
use crate::{CrashId, Page, PageRequest, RecordingId, ReplayId, Result, RunId, State, StoredFile, Tenant, Waiting};

/// One recording on one device, within a run.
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
    /// The report of a finished replay, without its steps. Its paths are names for [`Tenant::replay_file`].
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

impl Tenant {
    pub fn replay(&self, id: &ReplayId) -> Result<Replay> {
        let replay = replays::table.find(id).filter(replays::org_id.eq(&self.org));
        replay.select(Replay::as_select()).first(&mut self.read()?).found("replay").map(|it| self.as_seen(it))
    }

    fn as_seen(&self, mut replay: Replay) -> Replay {
        replay.report.iter_mut().for_each(|report| self.hide_app_data_in_report(report));
        replay
    }

    /// Lists a run's replays, in the order in which they were asked for.
    pub fn replays(&self, run: &RunId) -> Result<Vec<Replay>> {
        let own = replays::table.filter(replays::run_id.eq(run)).filter(replays::org_id.eq(&self.org));
        let replays = own.order(replays::position).select(Replay::as_select()).load(&mut self.read()?)?;
        Ok(replays.into_iter().map(|replay| self.as_seen(replay)).collect())
    }

    /// Returns a page of a replay's steps, each with its index.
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

    pub(crate) fn mark_replay(&self, conn: &mut Conn, id: &ReplayId, state: State, attempts: i32) -> Result<()> {
        let marked = (replays::state.eq(state), replays::attempts.eq(attempts));
        diesel::update(replays::table.find(id)).set(marked).execute(conn)?;
        let run: RunId = replays::table.find(id).select(replays::run_id).first(conn)?;
        let unstarted = runs::table.find(run).filter(runs::state.eq(State::Queued));
        diesel::update(unstarted).set(runs::state.eq(State::Running)).execute(conn)?;
        Ok(())
    }
}
