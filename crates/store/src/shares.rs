//! Share links, which open one run or one replay to whoever has them. Only their hashes are kept.

use diesel::prelude::*;
use retake_report::Masking;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Found, touched};
use crate::schema::shares;
use crate::{Error, OrgId, Page, PageRequest, ReplayId, Result, RunId, ShareId, Store, Tenant, Time, vault};

/// The purpose that a link's masking is sealed for. It is sealed since its phrases are what someone wants hidden.
const MASKING: &str = "share masking";
const MAX_PHRASE_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, Serialize, ToSchema, Queryable, Selectable, Insertable)]
#[diesel(table_name = shares, treat_none_as_default_value = false)]
pub struct Share {
    pub id: ShareId,
    #[diesel(column_name = run_id)]
    pub run: RunId,
    /// The only replay that it shows, or null for all.
    #[diesel(column_name = replay_id)]
    pub replay: Option<ReplayId>,
    /// The index of the step that it opens at.
    pub step: Option<i32>,
    /// How often its page has been opened.
    pub views: i64,
    pub created_at: Time,
    pub expires_at: Time,
}

/// A link's masking as it is sealed.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Current {
        mask: Masking,
    },
    /// The older form. Until schema 4 a link showed the log unless its maker hid it, so showing it was nobody's choice.
    WithLogByDefault(Masking),
}

/// What a new share link shows, and for how long.
pub struct NewShare {
    pub replay: Option<ReplayId>,
    pub step: Option<u32>,
    pub masking: Masking,
    pub expires_at: Time,
}

impl Store {
    /// Finds a share by its link's secret.
    ///
    /// A link that is unknown, revoked, expired or forbidden is not found. The caller must show no more than it names.
    pub fn open_share(&self, secret: &str) -> Result<(Tenant, Share)> {
        let (org, share): (OrgId, Share) = shares::table
            .filter(shares::secret_hash.eq(vault::hash(secret)))
            .filter(shares::expires_at.gt(Time::now()))
            .select((shares::org_id, Share::as_select()))
            .first(&mut self.read()?)
            .found("share link")?;
        let tenant = self.tenant(org, share.id.as_str());
        if tenant.organization()?.policy.allow_shares {
            Ok((tenant, share))
        } else {
            Err(Error::NotFound("share link"))
        }
    }
}

impl Tenant {
    /// Makes a share, and returns it with the secret of its link, which cannot be had again.
    pub fn create_share(&self, run: &RunId, new: NewShare) -> Result<(Share, String)> {
        self.run(run)?;
        let mut shown = self.replays(run)?;
        shown.retain(|replay| new.replay.as_ref().is_none_or(|only| *only == replay.id));
        if shown.is_empty() {
            return Err(Error::NotFound("replay"));
        }
        let step = new.step.map(|step| i32::try_from(step).unwrap_or(i32::MAX));
        if let Some(step) = step
            && shown.iter().all(|replay| replay.state.is_over() && step >= replay.step_count)
        {
            return Err(Error::invalid(format!("there is no step {step}; steps are counted from 0")));
        }
        if new.masking.phrases.iter().map(String::len).sum::<usize>() > MAX_PHRASE_BYTES {
            return Err(Error::invalid(format!("the phrases may have {MAX_PHRASE_BYTES} bytes in all")));
        }
        let masking = shares::sealed_masking
            .eq(self.seal(MASKING, &serde_json::to_string(&Stored::Current { mask: new.masking.clone() })?)?);
        let NewShare { replay, expires_at, .. } = new;
        let (id, created_at) = (ShareId::fresh(), Time::now());
        let share = Share { id, run: run.clone(), replay, step, views: 0, created_at, expires_at };
        let secret = vault::new_credential("")?;
        self.write(|conn| {
            self.load_run(conn, run)?;
            self.check_links_are_allowed(conn)?;
            let hash = shares::secret_hash.eq(vault::hash(&secret));
            let row = (&share, shares::org_id.eq(&self.org), shares::made_by.eq(&self.member), hash, masking);
            diesel::insert_into(shares::table).values(row).execute(conn)?;
            self.audit(conn, "share.create", share.id.as_str())
        })?;
        Ok((share, secret))
    }

    pub fn shares(&self, run: &RunId, page: &PageRequest) -> Result<Page<Share>> {
        self.run(run)?;
        newest_first!(self, page, shares::table.filter(shares::run_id.eq(run)).into_boxed(), shares, Share, ShareId)
    }

    pub fn share_masking(&self, id: &ShareId) -> Result<Masking> {
        let column = shares::table.find(id).filter(shares::org_id.eq(&self.org)).select(shares::sealed_masking);
        let sealed: Option<String> = column.first(&mut self.read()?).found("share link")?;
        let Some(sealed) = sealed else { return Ok(Masking::default()) };
        Ok(match serde_json::from_str(&self.unseal(MASKING, &sealed)?)? {
            Stored::Current { mask } => mask,
            Stored::WithLogByDefault(mask) => Masking { logs: true, ..mask },
        })
    }

    pub fn count_view(&self, id: &ShareId) -> Result<()> {
        let share = shares::table.find(id).filter(shares::org_id.eq(&self.org));
        diesel::update(share).set(shares::views.eq(shares::views + 1)).execute(&mut self.read()?)?;
        Ok(())
    }

    pub fn revoke_share(&self, id: &ShareId) -> Result<()> {
        self.write(|conn| {
            let share = shares::table.find(id).filter(shares::org_id.eq(&self.org));
            touched(diesel::delete(share).execute(conn)?, "share link")?;
            self.audit(conn, "share.revoke", id.as_str())
        })
    }
}
