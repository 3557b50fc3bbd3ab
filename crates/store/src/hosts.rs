//! Hosts: machines that offer devices over HTTP. A host reaches only the jobs that it has leased.

use std::time::Duration;

use diesel::prelude::*;
use retake_device::RealDevice;

use crate::columns::{as_name, checked_name};
use crate::error::touched;
use crate::jobs::JobFilter;
use crate::schema::{host_keys, real_devices};
use crate::{Error, Job, OrgId, Queue, Result, Scope, Store, Time, Token, vault};

const KEY_PREFIX: &str = "rtkh_";
const MOST_DEVICES: usize = 200;

/// A device host, as known by its credential, which several machines may share.
#[derive(Clone)]
pub struct Host {
    store: Store,
    /// The organization that it serves.
    ///
    /// Absent for a shared host. That has no real devices, since one organization's apps would find another's files.
    org: Option<OrgId>,
    credential_hash: String,
}

impl Store {
    /// Makes and returns a key for shared hosts, in place of any earlier one of that name.
    pub fn create_host_key(&self, name: &str) -> Result<String> {
        let (name, secret) = (checked_name("name", name)?, vault::new_credential(KEY_PREFIX)?);
        self.0.db.write(|conn| {
            diesel::delete(host_keys::table.find(name)).execute(conn)?;
            let row = (host_keys::name.eq(name), host_keys::secret_hash.eq(vault::hash(&secret)));
            Ok(diesel::insert_into(host_keys::table).values(row).execute(conn)?)
        })?;
        Ok(secret)
    }

    pub fn revoke_host_key(&self, name: &str) -> Result<()> {
        touched(diesel::delete(host_keys::table.find(name)).execute(&mut self.read()?)?, "host key")
    }

    /// Finds a host by a shared host's key, or by an API token with the scope `host`. `None` if that is not valid.
    pub fn host(&self, secret: &str) -> Result<Option<Host>> {
        let host = |org| Host { store: self.clone(), org, credential_hash: vault::hash(secret) };
        if !secret.starts_with(Token::PREFIX) {
            let key = host_keys::table.filter(host_keys::secret_hash.eq(vault::hash(secret))).select(host_keys::name);
            return Ok(key.first::<String>(&mut self.read()?).optional()?.map(|_| host(None)));
        }
        match self.access_by_token(secret)? {
            Some(access) if !access.scopes.has(Scope::Host) => {
                Err(Error::Forbidden { code: "missing_scope", detail: "this needs the scope `host`".to_owned() })
            }
            access => Ok(access.map(|access| host(Some(access.tenant.org)))),
        }
    }
}

impl Host {
    pub fn organization(&self) -> Option<&OrgId> {
        self.org.as_ref()
    }

    /// Says that the machine `name` has these devices now, each with why it is set aside.
    pub fn announce(&self, name: &str, devices: &[(RealDevice, Option<String>)]) -> Result<()> {
        let Some(owner) = self.org.as_ref().map(OrgId::as_str) else {
            let detail = "a real device serves one organization; use an API token with the scope `host`".to_owned();
            return Err(Error::Forbidden { code: "shared_host", detail });
        };
        let name = checked_name("name", name)?;
        if devices.len() > MOST_DEVICES {
            return Err(Error::invalid(format!("a host may have {MOST_DEVICES} real devices")));
        }
        self.store.0.db.write(|conn| {
            for (device, trouble) in devices {
                let serial = checked_name("serial", &device.serial)?;
                diesel::delete(real_devices::table.find((owner, name, serial))).execute(conn)?;
                let row = (
                    real_devices::owner.eq(owner),
                    real_devices::host.eq(name),
                    real_devices::serial.eq(serial),
                    real_devices::description.eq(serde_json::to_string(device)?),
                    real_devices::trouble.eq(trouble.as_deref().map(as_name)),
                    real_devices::seen_at.eq(Time::now()),
                );
                diesel::insert_into(real_devices::table).values(row).execute(conn)?;
            }
            Ok(())
        })
    }

    /// Leases a job for one of the devices that are free, and gives its ticket too.
    pub fn claim(&self, has_virtual: bool, real: &[RealDevice], term: Duration) -> Result<Option<(Job, String)>> {
        let real = if self.org.is_some() { real } else { &[] };
        if !has_virtual && real.is_empty() {
            return Ok(None);
        }
        let serves = |wants: &crate::DeviceRequirements, _: &[_]| real.iter().any(|device| wants.is_met_by(device));
        let taker =
            JobFilter { org: self.org.as_ref(), plain: has_virtual, real: (!real.is_empty()).then_some(&serves) };
        let ticketed = |job: Job| {
            let held = serde_json::to_string(&(job.tenant.id(), &job.subject, &job.lease))?;
            Ok((job, self.store.0.vault.seal(&self.ticket_context(), &held)?))
        };
        self.store.claim_now(Queue::Replay, term, &taker)?.map(ticketed).transpose()
    }

    /// Returns the job of a ticket that this host was given, while its lease lasts.
    pub fn job(&self, ticket: &str) -> Result<Job> {
        let held = self.store.0.vault.unseal(&self.ticket_context(), ticket).map_err(|_| Error::NotFound("job"))?;
        let (org, subject, lease): (String, String, String) = serde_json::from_str(&held)?;
        self.store.tenant(org.parse()?, "host").leased(subject, lease)
    }

    fn ticket_context(&self) -> String {
        format!("ticket of {}", self.credential_hash)
    }
}
