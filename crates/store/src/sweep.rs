//! Deletes what has expired, and frees the objects that nothing names. Any number of processes may do so at once.

use std::time::SystemTime;

use diesel::prelude::*;

use crate::schema::{blobs, garbage, idempotency_keys, sessions};
use crate::time::days;
use crate::{Error, OrgId, Result, Store, Time};

/// How many rows of one kind a sweep takes at a time, which keeps its transactions short.
pub(crate) const BATCH: i64 = 200;

impl Store {
    /// Does a bounded share of the work that is due at `now`, and says whether there may be more.
    pub fn sweep(&self, now: Time) -> Result<bool> {
        diesel::delete(sessions::table.filter(sessions::expires_at.le(now))).execute(&mut self.read()?)?;
        diesel::delete(idempotency_keys::table.filter(idempotency_keys::expires_at.le(now)))
            .execute(&mut self.read()?)?;
        self.forget_devices(now)?;
        self.remove_abandoned_uploads()?;
        self.end_abandoned_cancellations(now)?;
        self.recover_drafts()?;
        self.remove_abandoned_scratch()?;
        let done = [self.apply_retention(now)?, self.check_blobs(now.max(Time::now()))?, self.delete_garbage()?];
        Ok(done.iter().any(|&count| count > 0))
    }

    fn check_blobs(&self, now: Time) -> Result<usize> {
        let due = blobs::table.filter(blobs::check_at.le(now)).select((blobs::org_id, blobs::sha256));
        let mut due: Vec<(OrgId, String)> = due.limit(BATCH).load(&mut self.read()?)?;
        due.sort();
        for batch in due.chunk_by(|a, b| a.0 == b.0) {
            let tenant = self.tenant(batch[0].0.clone(), "retention");
            let check = |conn: &mut _| batch.iter().try_for_each(|(_, sha256)| tenant.check_blob(conn, sha256, now));
            unless_gone(tenant.write(check))?;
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

/// Takes "not found" for an empty result, since the organization may have been deleted since it was listed.
pub(crate) fn unless_gone<T: Default>(result: Result<T>) -> Result<T> {
    match result {
        Err(Error::NotFound(_)) => Ok(T::default()),
        result => result,
    }
}
