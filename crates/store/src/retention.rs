//! Deletes the runs, searches and builds that have outlived an organization's policy, and that nothing needs.

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use crate::db::Conn;
use crate::schema::{baselines, builds, organizations, replays, runs, searches, shares, tester_links};
use crate::sweep::{BATCH, unless_gone};
use crate::time::days;
use crate::{BuildId, OrgId, Result, RunId, SearchId, Store, Tenant, Time};

impl Store {
    /// Deletes what has outlived its organization's retention, and returns how many things that was.
    pub(crate) fn apply_retention(&self, now: Time) -> Result<usize> {
        let rules: Vec<(OrgId, i32)> = organizations::table
            .filter(organizations::retention_days.is_not_null())
            .select((organizations::id, organizations::retention_days.assume_not_null()))
            .load(&mut self.read()?)?;
        let expire = |(org, kept): (OrgId, i32)| {
            let expiry =
                Expiry { tenant: self.tenant(org, "retention"), now, before: now - days(kept.unsigned_abs().into()) };
            Ok(expiry.delete(Expiry::run, Tenant::remove_run)?
                + expiry.delete(Expiry::search, Tenant::remove_search)?
                + expiry.delete(Expiry::build, Tenant::remove_build)?)
        };
        rules.into_iter().map(expire).sum()
    }
}

/// Finds what is due in one organization.
struct Expiry {
    tenant: Tenant,
    now: Time,
    before: Time,
}

impl Expiry {
    /// Deletes the things that are due.
    ///
    /// Each is found again in the transaction that deletes it, since a link to it may have been made meanwhile.
    fn delete<Id>(
        &self,
        find: impl Fn(&Self, &mut Conn) -> Result<Option<Id>>,
        remove: impl Fn(&Tenant, &mut Conn, &Id) -> Result<()>,
    ) -> Result<usize> {
        let mut deleted = 0;
        while deleted < BATCH as usize && find(self, &mut *self.tenant.read()?)?.is_some() {
            let remove_one = |conn: &mut Conn| find(self, conn)?.map_or(Ok(()), |id| remove(&self.tenant, conn, &id));
            unless_gone(self.tenant.write(remove_one))?;
            deleted += 1;
        }
        Ok(deleted)
    }

    /// Finds a run that is due and not shared.
    ///
    /// A link that the policy has closed still counts, since the policy can open it again.
    fn run(&self, conn: &mut Conn) -> Result<Option<RunId>> {
        let links = shares::table.filter(shares::run_id.eq(runs::id)).filter(shares::expires_at.gt(self.now));
        let approved = baselines::table.filter(baselines::org_id.eq(&self.tenant.org)).select(baselines::replay_id);
        let with_baseline = replays::table.filter(replays::id.eq_any(approved)).select(replays::run_id);
        let due = runs::table
            .filter(runs::org_id.eq(&self.tenant.org))
            .filter(runs::ended_at.lt(self.before))
            .filter(not(exists(links)))
            .filter(runs::id.ne_all(with_baseline));
        Ok(due.select(runs::id).first(conn).optional()?)
    }

    fn search(&self, conn: &mut Conn) -> Result<Option<SearchId>> {
        let own = searches::table.filter(searches::org_id.eq(&self.tenant.org));
        Ok(own.filter(searches::ended_at.lt(self.before)).select(searches::id).first(conn).optional()?)
    }

    fn build(&self, conn: &mut Conn) -> Result<Option<BuildId>> {
        let links = tester_links::table.filter(tester_links::build_id.eq(builds::id));
        let due = builds::table
            .filter(builds::org_id.eq(&self.tenant.org))
            .filter(builds::created_at.lt(self.before))
            .filter(not(exists(runs::table.filter(runs::build_id.eq(builds::id)))))
            .filter(not(exists(searches::table.filter(searches::build_id.eq(builds::id)))))
            .filter(not(exists(links.filter(tester_links::expires_at.gt(self.now)))));
        Ok(due.select(builds::id).first(conn).optional()?)
    }
}
