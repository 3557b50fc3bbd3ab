//! Writes an output file atomically.

use std::fs::File;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A file that appears whole or not at all.
pub(crate) struct Output<'a> {
    path: &'a Path,
    draft: NamedTempFile,
}

impl<'a> Output<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        // Renaming over a device or a pipe would replace it.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(Error::bad_input("unwritable_file", format_args!("{} is not a file", path.display())));
        }
        // Opened by us, since a temporary file's own permissions would leave the result private.
        let draft = tempfile::Builder::new().prefix(".retake-").make_in(folder_of(path), |path| File::create_new(path));
        Ok(Self { path, draft: draft.map_err(|error| unwritable(path, error))? })
    }

    pub fn file(&mut self) -> &mut File {
        self.draft.as_file_mut()
    }

    /// A nameless file on the same disk.
    pub fn scratch(&self) -> Result<File> {
        tempfile::tempfile_in(folder_of(self.path)).map_err(|error| unwritable(self.path, error))
    }

    pub fn commit(self) -> Result<()> {
        self.draft.persist(self.path).map(drop).map_err(|failure| unwritable(self.path, failure.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: std::io::Error) -> Error {
    Error::path("unwritable_file", "write", path, error)
}
