//! Recordings that are being made on this server. Each has a folder that stays until the recording is stored.
//!
//! The process that records holds a lock on the folder's label. A label that can be locked was left by a process that
//! died, or that could not reach the store, and any process with the same data folder finishes its work.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use retake_recording::{Draft, RecordingError};
use serde::{Deserialize, Serialize};

use crate::columns::checked_name;
use crate::files::Quota;
use crate::{Content, Error, NewRecording, Recording, Result, Store, Tags, Tenant, id};

const LABEL: &str = "label.json";

/// The note that says whose recording a folder holds.
#[derive(Serialize, Deserialize)]
struct Label {
    id: String,
    organization: String,
    actor: String,
    name: String,
}

/// A folder to record in. If it is dropped and not kept, the next sweep stores what is in it.
pub struct DraftFolder {
    store: Store,
    path: PathBuf,
    label: Label,
    _lock: File,
}

impl Tenant {
    /// Makes a folder to record in.
    ///
    /// It refuses now whatever would be refused afterwards, when that would lose the recording.
    pub fn begin_draft(&self, name: &str) -> Result<DraftFolder> {
        let name = checked_name("the name", name)?.to_owned();
        self.write(|conn| self.check_storage_quota(conn, 1))?;
        let label = Label { id: id::fresh("drf"), organization: self.org.to_string(), actor: self.actor.clone(), name };
        let path = self.store.0.drafts.join(&label.id);
        fs::create_dir(&path)?;
        let mut lock = File::create_new(path.join(LABEL))?;
        lock.lock()?;
        lock.write_all(&serde_json::to_vec(&label)?)?;
        lock.sync_all()?;
        Ok(DraftFolder { store: self.store.clone(), path, label, _lock: lock })
    }
}

impl Store {
    /// Stores the recordings that were left unfinished in this data folder. One that fails is tried again next time.
    pub fn recover_drafts(&self) -> Result<()> {
        for entry in fs::read_dir(&self.0.drafts)? {
            let path = entry?.path();
            if let Err(error) = self.abandoned_draft(&path).and_then(|it| it.map_or(Ok(()), DraftFolder::recover)) {
                tracing::warn!(%error, path = %path.display(), "cannot store an unfinished recording");
            }
        }
        Ok(())
    }

    /// Takes over the draft at `path`. Returns `None` while a process has it, or is only just making or removing it.
    fn abandoned_draft(&self, path: &Path) -> Result<Option<DraftFolder>> {
        let lock = match File::options().read(true).write(true).open(path.join(LABEL)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            opened => opened?,
        };
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked.map_err(std::io::Error::from)?,
        }
        let label = serde_json::from_reader(&lock).ok();
        Ok(label.map(|label| DraftFolder { store: self.clone(), path: path.to_owned(), label, _lock: lock }))
    }
}

impl DraftFolder {
    /// Returns where the recorder is to write. It keeps its draft beside that.
    pub fn recording_file(&self) -> PathBuf {
        self.path.join("recording.retake")
    }

    /// Stores `file`, whose content is `made`. It was recorded with access, so it is kept though that has since ended.
    pub fn keep(&self, made: &retake_recording::Recording, file: &Path) -> Result<Recording> {
        let Label { id, organization, actor, name } = &self.label;
        let (tenant, key) = (self.store.tenant(organization.parse()?, actor), id.parse()?);
        let new = NewRecording::of(made, name.clone(), Tags::default());
        let stored = tenant.store_recording(&new, &Content::of(file)?, Some(&key), Quota::Waived)?;
        fs::remove_dir_all(&self.path)?;
        Ok(stored)
    }

    fn recover(self) -> Result<()> {
        match self.sealed() {
            Ok(Some((made, file))) if !made.steps.is_empty() => match self.keep(&made, &file) {
                Err(Error::NotFound(_)) => {}
                kept => return kept.map(drop),
            },
            Ok(_) => {}
            Err(RecordingError::Io(error)) => return Err(error.into()),
            Err(error) => {
                // The folder stays for the operator, and with no label it is not tried again.
                fs::rename(self.path.join(LABEL), self.path.join("damaged.json"))?;
                return Err(Error::Damaged(error.to_string()));
            }
        }
        // Nothing was recorded, or its organization is gone.
        Ok(fs::remove_dir_all(&self.path)?)
    }

    /// Returns the folder's recording, if it has one.
    ///
    /// The recorder may have been stopped before it sealed its draft, or after.
    fn sealed(&self) -> Result<Option<(retake_recording::Recording, PathBuf)>, RecordingError> {
        let entries = fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        if let Some(file) = entries.iter().find(|path| path.extension().is_some_and(|end| end == "retake")) {
            return Ok(Some((retake_recording::Recording::open(file)?, file.clone())));
        }
        let (draft, file) = (entries.iter().find(|path| Draft::is_draft(path)), self.recording_file());
        draft.map(|draft| Ok((Draft::seal(draft, &file)?, file))).transpose()
    }
}
