//! Scratch folders for uploads, which the next sweep removes when their process was killed.

use std::fs::{self, File};
use std::path::Path;

use tempfile::TempDir;

use crate::{Result, Store};

/// A file that is locked for as long as its folder is in use. The system lets go of it when the process ends.
const LOCK: &str = "upload.lock";

/// A folder for one upload, removed when dropped.
pub struct UploadFolder {
    folder: TempDir,
    _lock: File,
}

impl UploadFolder {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Store {
    pub fn upload_folder(&self) -> Result<UploadFolder> {
        let folder = self.scratch()?;
        // It gets its name once it is locked, so that no sweep finds it free.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let lock = lock.persist(folder.path().join(LOCK)).map_err(|error| error.error)?;
        Ok(UploadFolder { folder, _lock: lock })
    }

    pub(crate) fn remove_abandoned_uploads(&self) -> Result<()> {
        for entry in fs::read_dir(&self.0.scratch)?.flatten() {
            let lock = File::options().write(true).open(entry.path().join(LOCK));
            if lock.is_ok_and(|lock| lock.try_lock().is_ok())
                && let Err(error) = fs::remove_dir_all(entry.path())
            {
                tracing::warn!(%error, path = %entry.path().display(), "cannot remove an abandoned upload");
            }
        }
        Ok(())
    }
}
