//! Named files of builds, recordings and replays, over blobs that hold each content once for a tenant.
//!
//! A blob's row is written before its object and outlives every file that names it. So a crash at any point leaves
//! at worst a blob that nothing names, which the sweep finds.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diesel::prelude::*;
use sha2::{Digest, Sha256};

use crate::db::Conn;
use crate::schema::{blobs, files, garbage, organizations};
use crate::time::days;
use crate::{Error, Result, Store, Tenant, Time, id};

/// The name of the one file that a build or a recording was made from.
pub(crate) const UPLOAD: &str = "upload";

/// A local file that is to be stored, and must not change until it is.
#[derive(Debug)]
pub struct Content {
    path: PathBuf,
    pub sha256: String,
    pub size: i64,
}

impl Content {
    pub fn of(path: &Path) -> Result<Self> {
        let (mut file, mut hasher, mut size) = (File::open(path)?, Sha256::new(), 0);
        let mut buffer = vec![0; 1 << 16];
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(Self { path: path.to_owned(), sha256: hex::encode(hasher.finalize()), size }),
                count => {
                    hasher.update(&buffer[..count]);
                    size += count as i64;
                }
            }
        }
    }
}

/// A handle for reading a stored file.
#[derive(Clone)]
pub struct StoredFile {
    store: Store,
    place: Location,
    pub sha256: String,
    pub size: u64,
}

#[derive(Clone)]
enum Location {
    /// In the object storage, under this key.
    Object(String),
    Memory(Arc<[u8]>),
}

impl StoredFile {
    /// Returns a file with other content in this one's place, which is stored nowhere.
    pub(crate) fn with_content(self, bytes: Vec<u8>) -> Self {
        let (sha256, size) = (hex::encode(Sha256::digest(&bytes)), bytes.len() as u64);
        Self { place: Location::Memory(bytes.into()), sha256, size, ..self }
    }

    /// Reads the part of `range` that lies within the file.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let range = range.start..range.end.min(self.size);
        Ok(match &self.place {
            _ if range.is_empty() => Vec::new(),
            Location::Object(key) => self.store.0.objects.read(key, range)?,
            Location::Memory(bytes) => bytes[range.start as usize..range.end as usize].to_vec(),
        })
    }

    pub fn read_all(&self) -> Result<Vec<u8>> {
        self.read(0..self.size)
    }

    /// Returns a path to read the file at: `spare`, if it had to be downloaded.
    pub fn local(&self, spare: &Path) -> Result<PathBuf> {
        Ok(match &self.place {
            Location::Object(key) => self.store.0.objects.local(key, self.size, spare)?,
            Location::Memory(bytes) => std::fs::write(spare, bytes).map(|()| spare.to_owned())?,
        })
    }
}

/// Whether a write is refused when the tenant's storage is full.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quota {
    Enforced,
    /// The write goes ahead, since it is the result of a run or a recording session that was accepted.
    Waived,
}

impl Tenant {
    /// Writes the contents that this tenant lacks, and then runs `commit`, which may [`Self::attach`] them.
    pub(crate) fn write_with_contents<T>(
        &self,
        contents: &[&Content],
        quota: Quota,
        commit: impl FnOnce(&mut Conn) -> Result<T>,
    ) -> Result<T> {
        let distinct: BTreeMap<&str, &Content> = contents.iter().map(|&it| (it.sha256.as_str(), it)).collect();
        let keys: Vec<_> =
            self.write(|conn| distinct.values().map(|content| self.hold(conn, content, quota)).collect())?;
        let missing: Vec<_> = distinct.values().zip(keys).filter_map(|(content, key)| Some((key?, *content))).collect();
        self.put_all(&missing)?;
        self.write(|conn| {
            for sha256 in distinct.keys() {
                let released = (blobs::written.eq(true), blobs::holds.eq(blobs::holds - 1));
                diesel::update(blobs::table.find((&self.org, sha256))).set(released).execute(conn)?;
            }
            commit(conn)
        })
    }

    fn put_all(&self, contents: &[(String, &Content)]) -> std::io::Result<()> {
        // Each mostly waits, for the disk or for the network.
        const AT_ONCE: usize = 8;
        let put = |(key, content): &(String, &Content)| self.store.0.objects.put(key, &content.path);
        std::thread::scope(|scope| {
            let shares = contents.chunks(contents.len().div_ceil(AT_ONCE).max(1));
            let writers: Vec<_> = shares.map(|share| scope.spawn(|| share.iter().try_for_each(put))).collect();
            writers.into_iter().try_for_each(|writer| writer.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    /// Keeps the sweep away from a content's blob, and gives the key to write it to unless it is there.
    fn hold(&self, conn: &mut Conn, content: &Content, quota: Quota) -> Result<Option<String>> {
        let blob = blobs::table.find((&self.org, &content.sha256));
        let held_until = blobs::check_at.eq(Time::now() + days(1));
        if let Some((key, written)) =
            blob.select((blobs::object_key, blobs::written)).first::<(String, bool)>(conn).optional()?
        {
            diesel::update(blob).set((blobs::holds.eq(blobs::holds + 1), held_until)).execute(conn)?;
            return Ok((!written).then_some(key));
        }
        if quota == Quota::Enforced {
            self.check_storage_quota(conn, content.size)?;
        }
        let key = format!("{}/{}/{}", self.org, &content.sha256[..2], id::fresh("obj"));
        let row = (
            blobs::org_id.eq(&self.org),
            blobs::sha256.eq(&content.sha256),
            blobs::size.eq(content.size),
            blobs::object_key.eq(&key),
            blobs::holds.eq(1),
            held_until,
        );
        diesel::insert_into(blobs::table).values(row).execute(conn)?;
        self.count_stored(conn, content.size)?;
        Ok(Some(key))
    }

    pub(crate) fn check_storage_quota(&self, conn: &mut Conn, more: i64) -> Result<()> {
        let organization = self.load_organization(conn)?;
        match (organization.stored_bytes, organization.quotas.max_stored_bytes) {
            (stored, Some(most)) if stored + more > most => Err(Error::Forbidden {
                code: "storage_quota_exceeded",
                detail: format!("this would pass the storage quota of {most} bytes, of which {stored} are in use"),
            }),
            _ => Ok(()),
        }
    }

    fn count_stored(&self, conn: &mut Conn, change: i64) -> Result<()> {
        let total = organizations::stored_bytes.eq(organizations::stored_bytes + change);
        diesel::update(organizations::table.find(&self.org)).set(total).execute(conn)?;
        Ok(())
    }

    pub(crate) fn attach(&self, conn: &mut Conn, owner: &str, name: &str, sha256: &str) -> Result<()> {
        let row =
            (files::owner_id.eq(owner), files::name.eq(name), files::org_id.eq(&self.org), files::sha256.eq(sha256));
        diesel::insert_into(files::table).values(row).execute(conn)?;
        Ok(())
    }

    /// Forgets an owner's files, and has the next sweep look at their blobs.
    pub(crate) fn detach(&self, conn: &mut Conn, owner: &str) -> Result<()> {
        let owned = files::table.filter(files::owner_id.eq(owner));
        let idle = blobs::table.filter(blobs::org_id.eq(&self.org)).filter(blobs::holds.le(0));
        diesel::update(idle.filter(blobs::sha256.eq_any(owned.select(files::sha256))))
            .set(blobs::check_at.eq(Time::now()))
            .execute(conn)?;
        diesel::delete(owned).execute(conn)?;
        Ok(())
    }

    pub(crate) fn file(&self, owner: &str, name: &str, what: &'static str) -> Result<StoredFile> {
        self.load_file(&mut *self.read()?, owner, name, what)
    }

    pub(crate) fn load_file(&self, conn: &mut Conn, owner: &str, name: &str, what: &'static str) -> Result<StoredFile> {
        self.load_files(conn, owner, Some(name))?.pop().map(|(_, file)| file).ok_or(Error::NotFound(what))
    }

    /// Loads an owner's files with their names, or only the one that is `named`.
    pub(crate) fn load_files(
        &self,
        conn: &mut Conn,
        owner: &str,
        named: Option<&str>,
    ) -> Result<Vec<(String, StoredFile)>> {
        let mut query = files::table
            .inner_join(blobs::table.on(blobs::org_id.eq(files::org_id).and(blobs::sha256.eq(files::sha256))))
            .filter(files::owner_id.eq(owner))
            .filter(files::org_id.eq(&self.org))
            .select((files::name, blobs::object_key, blobs::sha256, blobs::size))
            .into_boxed();
        narrow!(query, files::name, named);
        let stored = |(name, key, sha256, size): (String, String, String, i64)| {
            (
                name,
                StoredFile {
                    store: self.store.clone(),
                    place: Location::Object(key),
                    sha256,
                    size: size.unsigned_abs(),
                },
            )
        };
        Ok(query.load(conn)?.into_iter().map(stored).collect())
    }

    /// Turns a blob that is due into garbage, unless a file names it.
    pub(crate) fn check_blob(&self, conn: &mut Conn, sha256: &str, now: Time) -> Result<()> {
        let blob = blobs::table.find((&self.org, sha256));
        let due = blob.filter(blobs::check_at.le(now)).select((blobs::object_key, blobs::size));
        let Some((key, size)) = due.first::<(String, i64)>(conn).optional()? else { return Ok(()) };
        let names = files::table.filter(files::org_id.eq(&self.org)).filter(files::sha256.eq(sha256));
        if names.select(files::name).first::<String>(conn).optional()?.is_some() {
            diesel::update(blob).set((blobs::holds.eq(0), blobs::check_at.eq(None::<Time>))).execute(conn)?;
            return Ok(());
        }
        diesel::delete(blob).execute(conn)?;
        diesel::insert_into(garbage::table).values(garbage::object_key.eq(key)).execute(conn)?;
        self.count_stored(conn, -size)
    }
}
