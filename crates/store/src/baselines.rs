//! Approved frames for a recording on a device, which later replays are compared with.

use std::collections::BTreeMap;

use diesel::prelude::*;
use retake_report::{Outcome, StepStatus};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::columns::Parsed;
use crate::db::Conn;
use crate::error::Found;
use crate::schema::baselines;
use crate::{BaselineId, Error, Page, PageRequest, RecordingId, Replay, ReplayId, Result, StoredFile, Tenant, Time};

const MAX_REGIONS: usize = 200;

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = baselines)]
pub struct Baseline {
    pub id: BaselineId,
    #[diesel(column_name = recording_id)]
    pub recording: RecordingId,
    pub device: String,
    /// The replay that was approved, which may have been deleted since.
    #[diesel(column_name = replay_id)]
    pub replay: ReplayId,
    #[diesel(column_name = ignored, deserialize_as = Parsed)]
    pub ignore: Vec<Region>,
    pub created_at: Time,
}

/// A part of the screen that may change.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// The index of the only step that it holds for, or null for all.
    pub step: Option<u32>,
    /// Left, top, right and bottom, in pixels of the frame.
    #[schema(min_items = 4, max_items = 4)]
    pub rect: [u32; 4],
}

/// What a replay's frames are compared with.
pub struct BaselineFrames {
    pub ignore: Vec<Region>,
    /// The approved frames, by the index of their step.
    pub frames: BTreeMap<usize, StoredFile>,
}

impl Tenant {
    /// Makes a replay's frames the baseline in place of any earlier one, whose regions stay unless `ignore` is given.
    pub fn approve(&self, id: &ReplayId, ignore: Option<Vec<Region>>) -> Result<Baseline> {
        if ignore.as_ref().is_some_and(|regions| regions.len() > MAX_REGIONS) {
            return Err(Error::invalid(format!("a baseline may ignore {MAX_REGIONS} regions")));
        }
        let (replay, steps) = (self.replay(id)?, self.steps(id, 0..usize::MAX)?);
        let did_every_step = steps.iter().all(|step| step.report.status != StepStatus::Failed);
        if !(did_every_step
            && !steps.is_empty()
            && matches!(replay.outcome(), Some(Outcome::Passed | Outcome::Diverged)))
        {
            let detail = "only a replay that passed, or failed for its pixels alone, can be approved".to_owned();
            return Err(Error::Conflict { code: "not_approvable", detail });
        }
        self.write(|conn| {
            let earlier = self.baseline_for(conn, &replay)?;
            if let Some(earlier) = &earlier {
                self.remove_baseline(conn, &earlier.id)?;
            }
            let ignore = ignore.or(earlier.map(|earlier| earlier.ignore)).unwrap_or_default();
            let new = BaselineId::fresh();
            for (index, step) in steps.iter().enumerate() {
                if let Some(frame) = &step.report.frame {
                    let file = self.load_file(conn, id.as_str(), frame, "replay")?;
                    self.attach(conn, new.as_str(), &index.to_string(), &file.sha256)?;
                }
            }
            let row = (
                baselines::id.eq(&new),
                baselines::org_id.eq(&self.org),
                baselines::recording_id.eq(&replay.recording_id),
                baselines::device.eq(&replay.device),
                baselines::replay_id.eq(id),
                baselines::ignored.eq(serde_json::to_string(&ignore)?),
                baselines::created_at.eq(Time::now()),
            );
            diesel::insert_into(baselines::table).values(row).execute(conn)?;
            self.audit(conn, "baseline.approve", id.as_str())?;
            self.baseline_for(conn, &replay)?.ok_or(Error::NotFound("baseline"))
        })
    }

    pub fn baselines(&self, recording: Option<&str>, page: &PageRequest) -> Result<Page<Baseline>> {
        let mut query = baselines::table.into_boxed();
        narrow!(query, baselines::recording_id, recording);
        newest_first!(self, page, query, baselines, Baseline, BaselineId)
    }

    pub fn delete_baseline(&self, id: &BaselineId) -> Result<()> {
        self.write(|conn| {
            let own = baselines::table.find(id).filter(baselines::org_id.eq(&self.org));
            own.select(baselines::id).first::<String>(conn).found("baseline")?;
            self.remove_baseline(conn, id)?;
            self.audit(conn, "baseline.delete", id.as_str())
        })
    }

    pub fn baseline_frames(&self, replay: &Replay) -> Result<Option<BaselineFrames>> {
        // In one transaction, or an approval in between would leave no frames, and so no change to find.
        self.write(|conn| {
            let Some(baseline) = self.baseline_for(conn, replay)? else { return Ok(None) };
            let files = self.load_files(conn, baseline.id.as_str(), None)?.into_iter();
            let frames = files.filter_map(|(name, file)| Some((name.parse().ok()?, file))).collect();
            Ok(Some(BaselineFrames { ignore: baseline.ignore, frames }))
        })
    }

    fn baseline_for(&self, conn: &mut Conn, replay: &Replay) -> Result<Option<Baseline>> {
        let of_recording = baselines::table.filter(baselines::recording_id.eq(&replay.recording_id));
        let on_device = of_recording.filter(baselines::device.eq(&replay.device));
        Ok(on_device.select(Baseline::as_select()).first(conn).optional()?)
    }

    pub(crate) fn remove_baselines_of(&self, conn: &mut Conn, recording: &RecordingId) -> Result<()> {
        let ids = baselines::table.filter(baselines::recording_id.eq(recording)).select(baselines::id);
        ids.load::<BaselineId>(conn)?.iter().try_for_each(|id| self.remove_baseline(conn, id))
    }

    fn remove_baseline(&self, conn: &mut Conn, id: &BaselineId) -> Result<()> {
        diesel::delete(baselines::table.find(id)).execute(conn)?;
        self.detach(conn, id.as_str())
    }
}
