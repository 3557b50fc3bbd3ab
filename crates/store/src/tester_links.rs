//! Links that give testers a build which records by itself. Only hashes are kept.
//!
//! A link's secret gives the app. The token inside the app can only add recordings, and does not give the link.

use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::Credential;
use crate::db::Conn;
use crate::error::touched;
use crate::schema::tester_links as links;
use crate::{BuildId, Error, OrgId, Page, PageRequest, Result, Store, Tenant, TesterLinkId, Time, vault};

#[derive(Debug, Clone, Serialize, ToSchema, Queryable, Selectable, Insertable)]
#[diesel(table_name = links, treat_none_as_default_value = false)]
pub struct TesterLink {
    pub id: TesterLinkId,
    #[diesel(column_name = build_id)]
    pub build: BuildId,
    pub created_at: Time,
    /// When it stops giving the app and taking recordings.
    pub expires_at: Time,
}

impl Store {
    pub fn open_tester_link(&self, secret: &str) -> Result<(Tenant, TesterLink)> {
        self.tester_link_by_upload_token(&self.upload_token(secret))?.ok_or(Error::NotFound("tester link"))
    }

    /// Finds the link that an app uploads for. Returns `None` for one that is unknown, revoked, expired or forbidden.
    pub fn tester_link_by_upload_token(&self, token: &str) -> Result<Option<(Tenant, TesterLink)>> {
        let (conn, link) = (&mut *self.read()?, links::table.filter(links::upload_hash.eq(vault::hash(token))));
        let row =
            link.select((links::org_id, TesterLink::as_select())).first::<(OrgId, TesterLink)>(conn).optional()?;
        let Some((org, link)) = row else { return Ok(None) };
        let credential = Some(Credential::TesterLink(link.id.clone()));
        let tenant = Tenant { credential, ..self.tenant(org, link.id.as_str()) };
        Ok(tenant.is_tester_link_open(conn, &link.id)?.then_some((tenant, link)))
    }

    /// Returns the token that goes into the app of the link with this secret.
    pub fn upload_token(&self, secret: &str) -> String {
        format!("rtku_{}", hex::encode(self.derived_key(&format!("tester link {secret}"))))
    }
}

impl Tenant {
    /// Makes a tester's link, and returns it with its secret, which cannot be had again.
    pub fn create_tester_link(&self, build: &BuildId, expires_at: Time) -> Result<(TesterLink, String)> {
        let link = TesterLink { id: TesterLinkId::fresh(), build: build.clone(), created_at: Time::now(), expires_at };
        let secret = vault::new_credential("")?;
        let hash = links::upload_hash.eq(vault::hash(&self.store.upload_token(&secret)));
        self.write(|conn| {
            self.load_build(conn, build)?;
            self.check_links_are_allowed(conn)?;
            let row = (&link, links::org_id.eq(&self.org), links::made_by.eq(&self.member), hash);
            diesel::insert_into(links::table).values(row).execute(conn)?;
            self.audit(conn, "tester_link.create", link.id.as_str())
        })?;
        Ok((link, secret))
    }

    pub(crate) fn is_tester_link_open(&self, conn: &mut Conn, id: &TesterLinkId) -> Result<bool> {
        let live = links::table.find(id).filter(links::expires_at.gt(Time::now()));
        Ok(live.count().get_result::<i64>(conn)? > 0 && self.load_organization(conn)?.policy.allow_shares)
    }

    pub fn tester_links(&self, build: &BuildId, page: &PageRequest) -> Result<Page<TesterLink>> {
        self.build(build)?;
        newest_first!(
            self,
            page,
            links::table.filter(links::build_id.eq(build)).into_boxed(),
            links,
            TesterLink,
            TesterLinkId
        )
    }

    pub fn revoke_tester_link(&self, id: &TesterLinkId) -> Result<()> {
        self.write(|conn| {
            touched(
                diesel::delete(links::table.find(id).filter(links::org_id.eq(&self.org))).execute(conn)?,
                "tester link",
            )?;
            self.audit(conn, "tester_link.revoke", id.as_str())
        })
    }
}
