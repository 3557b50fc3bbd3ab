//! The server's database (SQLite or PostgreSQL) and object storage (disk or S3).
//!
//! Everything that belongs to an organization is reached through its [`Tenant`]. [`Store`] itself offers only what
//! must cross tenants: finding whose a credential is, handing out jobs, and sweeping. Every call blocks.

#[macro_use]
mod columns;
#[macro_use]
mod page;

mod access;
mod app_data;
mod audit;
mod backup;
mod baselines;
mod builds;
mod crashes;
mod db;
mod drafts;
mod error;
mod files;
mod hosts;
mod id;
mod idempotency;
mod jobs;
mod makers;
mod members;
mod named_lists;
mod objects;
mod options;
mod organizations;
mod postgres_url;
mod real_devices;
mod recordings;
mod replay_jobs;
mod replays;
mod retention;
mod runs;
mod schema;
mod search_options;
mod search_parts;
mod searches;
mod secrets;
mod sessions;
mod shares;
mod sweep;
mod tester_links;
mod time;
mod tokens;
mod upload_folder;
mod vault;
mod webhooks;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use access::{Access, Role, Scope, Scopes};
pub use audit::AuditEntry;
pub use backup::back_up;
pub use baselines::{Baseline, BaselineFrames, Region};
pub use builds::{Build, BuildFilter, NewBuild};
pub use columns::{as_name, checked_name};
pub use crashes::CrashGroup;
pub use drafts::DraftFolder;
pub use error::{Error, Result};
pub use files::{Content, StoredFile};
pub use hosts::Host;
pub use id::{AuditId, BuildId, DeliveryId, MemberId, OrgId, RecordingId, ReplayId, RunId, SessionId};
pub use id::{BaselineId, CrashId, ShareId, TesterLinkId, TokenId, WebhookId};
pub use id::{SearchId, SearchPartId};
pub use idempotency::IdempotencyKey;
pub use jobs::{Heartbeat, Job, Queue, QueueDepth};
pub use members::{Identity, Member, Password};
pub use named_lists::{ListKind, NamedList};
pub use objects::S3Settings;
pub use options::{Expect, Pace, RunOptions};
pub use organizations::{Organization, Policy, Quotas};
pub use page::{Page, PageRequest};
pub use real_devices::{DeviceRequirements, KnownDevice};
pub use recordings::{NewRecording, Recording, RecordingFilter, Tags};
pub use replay_jobs::{ReplayInputs, ReplayResult};
pub use replays::Replay;
pub use runs::{NewRun, Run, RunFilter, State, Waiting};
pub use search_options::{SearchKind, SearchOptions};
pub use search_parts::{SearchInputs, SearchPart};
pub use searches::{NewSearch, Search};
pub use secrets::Secret;
pub use sessions::Session;
pub use shares::{NewShare, Share};
pub use tester_links::TesterLink;
pub use time::Time;
pub use tokens::{NewToken, Token};
pub use upload_folder::UploadFolder;
pub use vault::random;
pub use webhooks::{Delivery, DeliveryState, PendingDelivery, Webhook};

/// Where things are kept. With only `data` set, all of it is in that folder.
#[derive(Clone, Default)]
pub struct Settings {
    pub data: PathBuf,
    /// A `postgres://` URL, in place of SQLite.
    pub postgres: Option<String>,
    /// A bucket, in place of the disk.
    pub s3: Option<S3Settings>,
    /// 64 hex digits, in place of the key file.
    pub secret_key: Option<String>,
}

/// The database and the object storage of a server. Clones share one pool of connections.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    db: db::Database,
    objects: Box<dyn objects::Objects>,
    vault: vault::Vault,
    scratch: PathBuf,
    drafts: PathBuf,
    job_signal: jobs::JobSignal,
}

impl Store {
    /// Creates what is missing and brings the schema up to date.
    pub fn open(settings: &Settings) -> Result<Self> {
        let [scratch, drafts] = ["scratch", "drafts"].map(|name| settings.data.join(name));
        create_private_folder(&scratch)
            .and_then(|()| create_private_folder(&drafts))
            .map_err(|error| Error::Setup(format!("cannot create {}: {error}", settings.data.display())))?;
        let db = db::Database::open(settings)?;
        let vault = vault::Vault::open(settings, &db)?;
        let objects = objects::open(settings)?;
        Ok(Self(Arc::new(Shared { db, objects, vault, scratch, drafts, job_signal: jobs::JobSignal::default() })))
    }

    /// Fails unless the database and the object storage answer, and the disk has room for an upload.
    pub fn check(&self) -> Result<()> {
        self.has_organizations()?;
        check_room(&self.0.scratch)?;
        Ok(self.0.objects.check()?)
    }

    /// Makes a folder for work in progress, which is removed when dropped.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::tempdir_in(&self.0.scratch)?)
    }

    /// Returns a key for `purpose` that is the same in every process of this server.
    pub fn derived_key(&self, purpose: &str) -> Vec<u8> {
        self.0.vault.derive(purpose)
    }

    /// Encrypts a text that leaves the server and comes back. It opens only for the same `purpose`.
    pub fn seal(&self, purpose: &str, plain: &str) -> Result<String> {
        self.0.vault.seal(purpose, plain)
    }

    pub fn unseal(&self, purpose: &str, sealed: &str) -> Option<String> {
        self.0.vault.unseal(purpose, sealed).ok()
    }

    fn tenant(&self, org: OrgId, actor: impl Into<String>) -> Tenant {
        Tenant {
            store: self.clone(),
            org,
            actor: actor.into(),
            member: None,
            credential: None,
            needed: None,
            sees_app_data: true,
        }
    }

    fn read(&self) -> Result<db::Pooled> {
        self.0.db.connection()
    }
}

/// One organization's part of the store, and who is acting on it.
#[derive(Clone)]
pub struct Tenant {
    store: Store,
    org: OrgId,
    actor: String,
    /// The email address of the member who is acting, or who made the token that is.
    member: Option<String>,
    /// What the actor identified itself with. Absent for the operator and for the server's own work.
    credential: Option<access::Credential>,
    /// The scope that the credential must keep.
    needed: Option<Scope>,
    sees_app_data: bool,
}

impl Tenant {
    pub fn id(&self) -> &OrgId {
        &self.org
    }

    fn read(&self) -> Result<db::Pooled> {
        self.store.read()
    }

    /// Runs a transaction that no other of this tenant overlaps, so what it has read stays true until it commits.
    /// It is refused once access has been withdrawn, however long ago the request began.
    fn write<T>(&self, work: impl FnOnce(&mut db::Conn) -> Result<T>) -> Result<T> {
        self.store.0.db.write(|conn| {
            db::lock_organization(conn, &self.org)?;
            self.check_credential(conn)?;
            work(conn)
        })
    }

    fn seal(&self, purpose: &str, plain: &str) -> Result<String> {
        self.store.0.vault.seal(&format!("{} {purpose}", self.org), plain)
    }

    fn unseal(&self, purpose: &str, sealed: &str) -> Result<String> {
        self.store.0.vault.unseal(&format!("{} {purpose}", self.org), sealed)
    }
}

/// Fails unless a file can be written in `folder`.
fn check_room(folder: &Path) -> std::io::Result<()> {
    /// A disk with less room than this takes hardly any app.
    const LEAST_BYTES: usize = 1 << 20;
    tempfile::tempfile_in(folder)?.write_all(&vec![0; LEAST_BYTES])
}

fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
