//! Deletes what has expired, and frees the objects that nothing names. Any number of processes may do so at once.

use std::time::SystemTime;

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use crate::schema::{blobs, builds, garbage, idempotency_keys, organizations, runs, searches, sessions};
use crate::time::days;
use crate::{BuildId, Error, OrgId, Result, RunId, SearchId, Store, Tenant, Time};

const BATCH: i64 = 200;

impl Store {
    /// Does a bounded share of the work that is due at `now`, and says whether there may be more.
    pub fn sweep(&self, now: Time) -> Result<bool> {
        diesel::delete(sessions::table.filter(sessions::expires_at.le(now))).execute(&mut self.read()?)?;
        diesel::delete(idempotency_keys::table.filter(idempotency_keys::expires_at.le(now)))
            .execute(&mut self.read()?)?;
        self.forget_devices(now)?;
        self.remove_abandoned_uploads()?;
        self.remove_abandoned_scratch()?;
        let done = [self.apply_retention(now)?, self.check_blobs(now.max(Time::now()))?, self.delete_garbage()?];
        Ok(done.iter().any(|&count| count > 0))
    }

    fn apply_retention(&self, now: Time) -> Result<usize> {
        let rules: Vec<(OrgId, i32)> = organizations::table
            .filter(organizations::retention_days.is_not_null())
            .select((organizations::id, organizations::retention_days.assume_not_null()))
            .load(&mut self.read()?)?;
        let expire =
            |(org, kept): (OrgId, i32)| self.tenant(org, "retention").expire(now - days(kept.unsigned_abs().into()));
        rules.into_iter().map(expire).sum()
    }

    fn check_blobs(&self, now: Time) -> Result<usize> {
        let due = blobs::table.filter(blobs::check_at.le(now)).select((blobs::org_id, blobs::sha256));
        let mut due: Vec<(OrgId, String)> = due.limit(BATCH).load(&mut self.read()?)?;
        due.sort();
        for batch in due.chunk_by(|a, b| a.0 == b.0) {
            let tenant = self.tenant(batch[0].0.clone(), "retention");
            let check = |conn: &mut _| batch.iter().try_for_each(|(_, sha256)| tenant.check_blob(conn, sha256, now));
            unless_overtaken(tenant.write(check))?;
        }
        Ok(due.len())
    }

    fn delete_garbage(&self) -> Result<usize> {
        let keys: Vec<String> = garbage::table.select(garbage::object_key).limit(BATCH).load(&mut self.read()?)?;
        for key in &keys {
            self.0.objects.delete(key)?;
        }
        diesel::delete(garbage::table.filter(garbage::object_key.eq_any(&keys))).execute(&mut self.read()?)?;
        Ok(keys.len())
    }

    /// Removes what a killed process left. Nothing that is alive works in one folder for a day.
    fn remove_abandoned_scratch(&self) -> Result<()> {
        for entry in std::fs::read_dir(&self.0.scratch)?.flatten() {
            let changed = entry.metadata().and_then(|metadata| metadata.modified());
            if changed.is_ok_and(|changed| changed + days(1) < SystemTime::now())
                && let Err(error) = std::fs::remove_dir_all(entry.path())
            {
                tracing::warn!(%error, path = %entry.path().display(), "cannot remove an abandoned scratch folder");
            }
        }
        Ok(())
    }
}

impl Tenant {
    fn expire(&self, before: Time) -> Result<usize> {
        let old = runs::table.filter(runs::org_id.eq(&self.org)).filter(runs::ended_at.lt(before));
        let old_runs: Vec<RunId> = old.select(runs::id).limit(BATCH).load(&mut self.read()?)?;
        old_runs.iter().try_for_each(|id| unless_overtaken(self.delete_run(id)))?;
        let old = searches::table.filter(searches::org_id.eq(&self.org)).filter(searches::ended_at.lt(before));
        let old_searches: Vec<SearchId> = old.select(searches::id).limit(BATCH).load(&mut self.read()?)?;
        old_searches.iter().try_for_each(|id| unless_overtaken(self.delete_search(id)))?;

        let old_builds: Vec<BuildId> = builds::table
            .filter(builds::org_id.eq(&self.org))
            .filter(builds::created_at.lt(before))
            .filter(not(exists(runs::table.filter(runs::build_id.eq(builds::id)))))
            .filter(not(exists(searches::table.filter(searches::build_id.eq(builds::id)))))
            .select(builds::id)
            .limit(BATCH)
            .load(&mut self.read()?)?;
        old_builds.iter().try_for_each(|id| unless_overtaken(self.delete_build(id)))?;
        Ok(old_runs.len() + old_searches.len() + old_builds.len())
    }
}

/// Someone else may have deleted it, or begun to use it, since it was listed.
fn unless_overtaken(result: Result<()>) -> Result<()> {
    match result {
        Err(Error::NotFound(_) | Error::Conflict { .. }) => Ok(()),
        result => result,
    }
}
