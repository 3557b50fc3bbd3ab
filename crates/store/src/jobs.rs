//! The job table. A worker holds a job by a lease that it keeps renewing, and no transaction stays open meanwhile.
//!
//! A job's result commits in the transaction that deletes the job, and only under the current lease. So a job whose
//! worker died runs again, and still counts once.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use diesel::dsl::{And, Eq as Equal, Filter, exists};
use diesel::prelude::*;
use tokio::sync::watch;

use crate::db::Conn;
use crate::real_devices::parse_choice;
use crate::schema::{jobs, organizations};
use crate::{DeviceRequirements, Error, KnownDevice, OrgId, Result, State, Store, Tenant, Time, id};

text_enum! {
    /// A kind of job. Each has workers of its own, so that slow ones hold up no others.
    Queue {
        /// All that needs a device: replays, and the parts of searches.
        Replay = "replay",
        Webhook = "webhook",
    }
}

type LeasedRow<'a> = Filter<jobs::table, And<Equal<jobs::subject, &'a str>, Equal<jobs::lease, &'a str>>>;

/// A job that this process has leased.
pub struct Job {
    pub tenant: Tenant,
    /// The id of the replay, search part or delivery.
    pub subject: String,
    /// Which attempt this is, counted from 1.
    pub attempt: u32,
    /// The real devices that may take it. Absent unless it is for one.
    pub wants: Option<DeviceRequirements>,
    queue: Queue,
    pub(crate) lease: String,
}

/// What a worker learns as it renews its lease.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heartbeat {
    Continue,
    /// The worker is to stop, and hand in what it has found so far.
    Cancelled,
}

/// Says whether a job for a real device is taken, given the devices that its organization knows of.
type TakesReal<'a> = &'a dyn Fn(&DeviceRequirements, &[KnownDevice]) -> bool;

/// Which jobs are asked for.
pub(crate) struct JobFilter<'a> {
    /// The organization whose jobs are taken, or `None` for any.
    pub org: Option<&'a OrgId>,
    /// Whether to take the jobs that want no real device.
    pub plain: bool,
    pub real: Option<TakesReal<'a>>,
}

const WORKER: JobFilter = JobFilter { org: None, plain: true, real: None };

/// How many jobs a queue has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct QueueDepth {
    pub waiting: i64,
    pub running: i64,
}

/// Wakes the workers of this process. Those of other processes find new jobs when they next look.
#[derive(Default)]
pub(crate) struct JobSignal {
    generation: Mutex<u64>,
    changed: Condvar,
    news: watch::Sender<()>,
}

impl Store {
    /// Leases a job for `term`, waiting up to `timeout` for one.
    pub fn claim(&self, queue: Queue, term: Duration, timeout: Duration) -> Result<Option<Job>> {
        let JobSignal { generation, changed, .. } = &self.0.job_signal;
        let generation = || generation.lock().unwrap_or_else(PoisonError::into_inner);
        let seen = *generation();
        if let Some(job) = self.claim_now(queue, term, &WORKER)? {
            return Ok(Some(job));
        }
        let waited = changed.wait_timeout_while(generation(), timeout, |generation| *generation == seen);
        if waited.is_ok_and(|(_, wait)| !wait.timed_out()) { self.claim_now(queue, term, &WORKER) } else { Ok(None) }
    }

    /// Ends the wait of every [`Self::claim`] in this process.
    pub fn wake_workers(&self) {
        *self.0.job_signal.generation.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.job_signal.changed.notify_all();
        self.0.job_signal.news.send_replace(());
    }

    /// Returns a channel that changes whenever this process queues or ends a job.
    pub fn job_news(&self) -> watch::Receiver<()> {
        self.0.job_signal.news.subscribe()
    }

    /// Leases a job that only devices which are gone could have taken.
    pub fn claim_stranded(&self, term: Duration) -> Result<Option<Job>> {
        let is_stranded =
            |wants: &DeviceRequirements, known: &[KnownDevice]| !known.iter().any(|it| wants.is_met_by(&it.device));
        self.claim_now(Queue::Replay, term, &JobFilter { org: None, plain: false, real: Some(&is_stranded) })
    }

    /// Leases a job without waiting. Tenants take turns: the one that was served longest ago goes first.
    pub(crate) fn claim_now(&self, queue: Queue, term: Duration, wanted: &JobFilter<'_>) -> Result<Option<Job>> {
        let own = jobs::table.filter(jobs::org_id.eq(organizations::id)).filter(jobs::queue.eq(queue));
        let is_plain = jobs::wants.is_null().eq_any([wanted.plain, wanted.real.is_none()]);
        let mut waiting = organizations::table
            .filter(exists(own.filter(jobs::ready_at.le(Time::now())).filter(is_plain)))
            .order(organizations::last_lease)
            .select(organizations::id)
            .into_boxed();
        narrow!(waiting, organizations::id, wanted.org);
        let waiting: Vec<OrgId> = waiting.load(&mut self.read()?)?;
        for org in waiting {
            let tenant = self.tenant(org, "worker");
            match tenant.write(|conn| tenant.lease_oldest(conn, queue, term, wanted)) {
                Ok(None) | Err(Error::NotFound(_)) => {}
                leased => return leased,
            }
        }
        Ok(None)
    }

    /// Ends the cancelled jobs whose workers have not handed anything in, and have let their leases run out.
    pub(crate) fn end_abandoned_cancellations(&self, now: Time) -> Result<()> {
        let abandoned = jobs::table.filter(jobs::cancelled).filter(jobs::ready_at.le(now));
        let leases: Vec<(OrgId, String, String)> =
            abandoned.select((jobs::org_id, jobs::subject, jobs::lease.assume_not_null())).load(&mut self.read()?)?;
        for (org, subject, lease) in leases {
            match self.tenant(org, "worker").leased(subject, lease).and_then(|job| job.hand_back()) {
                Err(Error::LeaseLost | Error::NotFound(_)) => {}
                ended => ended?,
            }
        }
        Ok(())
    }

    pub fn queue_depth(&self, queue: Queue) -> Result<QueueDepth> {
        let conn = &mut *self.read()?;
        let all = jobs::table.filter(jobs::queue.eq(queue));
        let running = all.filter(jobs::lease.is_not_null()).filter(jobs::ready_at.gt(Time::now()));
        let (running, all): (i64, i64) = (running.count().get_result(conn)?, all.count().get_result(conn)?);
        Ok(QueueDepth { waiting: (all - running).max(0), running })
    }
}

impl Tenant {
    /// Queues a job. The caller wakes the workers once its transaction has committed.
    pub(crate) fn enqueue(
        &self,
        conn: &mut Conn,
        queue: Queue,
        subject: &str,
        wants: Option<&DeviceRequirements>,
    ) -> Result<()> {
        let row = (
            jobs::id.eq(id::fresh("job")),
            jobs::org_id.eq(&self.org),
            jobs::queue.eq(queue),
            jobs::subject.eq(subject),
            jobs::ready_at.eq(Time::now()),
            jobs::wants.eq(wants.map(serde_json::to_string).transpose()?),
        );
        diesel::insert_into(jobs::table).values(row).execute(conn)?;
        Ok(())
    }

    /// Whether as many of its replays are running as its quota allows.
    pub(crate) fn uses_all_its_devices(&self, conn: &mut Conn) -> Result<bool> {
        let Some(most) = self.load_organization(conn)?.quotas.max_devices else { return Ok(false) };
        let own = jobs::table.filter(jobs::org_id.eq(&self.org)).filter(jobs::queue.eq(Queue::Replay));
        let running = own.filter(jobs::lease.is_not_null()).filter(jobs::ready_at.gt(Time::now()));
        Ok(running.count().get_result::<i64>(conn)? >= i64::from(most))
    }

    fn lease_oldest(
        &self,
        conn: &mut Conn,
        queue: Queue,
        term: Duration,
        wanted: &JobFilter<'_>,
    ) -> Result<Option<Job>> {
        if queue == Queue::Replay && self.uses_all_its_devices(conn)? {
            return Ok(None);
        }
        let now = Time::now();
        let own = jobs::table.filter(jobs::org_id.eq(&self.org)).filter(jobs::queue.eq(queue));
        let (ready, mut taken) = (own.filter(jobs::ready_at.le(now)).filter(jobs::cancelled.eq(false)), Vec::new());
        if let Some(takes) = wanted.real {
            let known = self.load_real_devices(conn)?;
            for json in ready.select(jobs::wants).distinct().load::<Option<String>>(conn)?.into_iter().flatten() {
                if takes(&serde_json::from_str(&json)?, &known) {
                    taken.push(json);
                }
            }
        }
        // Few can take a job for a real device, so those go first.
        let columns = (jobs::subject, jobs::attempts, jobs::wants);
        let oldest = ready.order(jobs::id).select(columns);
        let mut found: Option<(String, i32, Option<String>)> = None;
        if !taken.is_empty() {
            found = oldest.filter(jobs::wants.eq_any(taken)).first(conn).optional()?;
        } else if wanted.plain {
            found = oldest.filter(jobs::wants.is_null()).first(conn).optional()?;
        }
        let Some((subject, attempts, wants)) = found else { return Ok(None) };
        let lease = id::fresh("lse");
        diesel::update(jobs::table.filter(jobs::subject.eq(&subject)))
            .set((jobs::lease.eq(&lease), jobs::ready_at.eq(now + term), jobs::attempts.eq(attempts + 1)))
            .execute(conn)?;
        if queue == Queue::Replay {
            let organization = organizations::table.find(&self.org);
            diesel::update(organization).set(organizations::last_lease.eq(&lease)).execute(conn)?;
            self.mark_subject(conn, &subject, State::Running, attempts + 1)?;
        }
        let wants = wants.as_deref().map(serde_json::from_str).transpose()?;
        Ok(Some(Job { tenant: self.clone(), subject, attempt: attempts.unsigned_abs() + 1, wants, queue, lease }))
    }

    fn mark_subject(&self, conn: &mut Conn, subject: &str, state: State, attempts: i32) -> Result<()> {
        match subject.parse() {
            Ok(part) => self.mark_part(conn, &part, state),
            Err(_) => self.mark_replay(conn, &subject.parse()?, state, attempts),
        }
    }

    pub(crate) fn leased(&self, subject: String, lease: String) -> Result<Job> {
        let row = jobs::table.filter(jobs::subject.eq(&subject)).filter(jobs::lease.eq(&lease));
        let row = row.select((jobs::queue, jobs::attempts, jobs::wants)).first(&mut self.read()?).optional()?;
        let (queue, attempts, wants): (Queue, i32, Option<String>) = row.ok_or(Error::LeaseLost)?;
        let wants = wants.as_deref().map(serde_json::from_str).transpose()?;
        Ok(Job { tenant: self.clone(), subject, attempt: attempts.unsigned_abs(), wants, queue, lease })
    }
}

impl Job {
    /// Renews the lease for `term` from now, or fails with [`Error::LeaseLost`].
    pub fn heartbeat(&self, term: Duration) -> Result<Heartbeat> {
        let (conn, renew) = (&mut *self.tenant.read()?, jobs::ready_at.eq(Time::now() + term));
        held(diesel::update(self.row()).set(renew).execute(conn)?)?;
        Ok(if self.is_cancelled(conn)? { Heartbeat::Cancelled } else { Heartbeat::Continue })
    }

    fn is_cancelled(&self, conn: &mut Conn) -> Result<bool> {
        self.row().select(jobs::cancelled).first(conn).optional()?.ok_or(Error::LeaseLost)
    }

    /// Gives the job up, to be tried again after `delay`.
    pub fn retry(&self, delay: Duration) -> Result<()> {
        self.tenant.write(|conn| self.requeue(conn, delay, self.attempt))
    }

    /// Gives the job up as if it had never been claimed, for a worker that is stopping.
    pub fn hand_back(&self) -> Result<()> {
        self.tenant.write(|conn| self.requeue(conn, Duration::ZERO, self.attempt - 1))
    }

    /// Gives a replay that a virtual device cannot run to the real ones. False if none that is known can take it.
    pub fn move_to_real(&self, replay: &crate::Replay) -> Result<bool> {
        let (choice, build) = (parse_choice(&replay.device)?, self.tenant.run(&replay.run_id)?.build_id);
        self.tenant.write(|conn| match self.tenant.wants_of(conn, &choice, &build) {
            Err(Error::Invalid { .. }) => Ok(false),
            wants => {
                diesel::update(self.row()).set(jobs::wants.eq(serde_json::to_string(&wants?)?)).execute(conn)?;
                self.requeue(conn, Duration::ZERO, 0).map(|()| true)
            }
        })
    }

    pub(crate) fn requeue(&self, conn: &mut Conn, delay: Duration, attempts: u32) -> Result<()> {
        let attempts = attempts.cast_signed();
        if self.is_cancelled(conn)? {
            self.complete(conn)?;
            return self.tenant.mark_subject(conn, &self.subject, State::Cancelled, attempts);
        }
        let free =
            (jobs::lease.eq(None::<String>), jobs::ready_at.eq(Time::now() + delay), jobs::attempts.eq(attempts));
        held(diesel::update(self.row()).set(free).execute(conn)?)?;
        match self.queue {
            Queue::Replay => self.tenant.mark_subject(conn, &self.subject, State::Queued, attempts),
            Queue::Webhook => Ok(()),
        }
    }

    /// Deletes the job. This must be in the transaction that writes the job's result.
    pub(crate) fn complete(&self, conn: &mut Conn) -> Result<()> {
        held(diesel::delete(self.row()).execute(conn)?)
    }

    fn row(&self) -> LeasedRow<'_> {
        jobs::table.filter(jobs::subject.eq(self.subject.as_str()).and(jobs::lease.eq(self.lease.as_str())))
    }
}

fn held(rows: usize) -> Result<()> {
    if rows == 1 { Ok(()) } else { Err(Error::LeaseLost) }
}
