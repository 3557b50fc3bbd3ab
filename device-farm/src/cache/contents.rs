//! The list of a cache entry's files, by which damage is told.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{CONTENTS_FILE, sha256_of};

/// Each file's stamp and SHA-256, by its path within the entry.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents(BTreeMap<PathBuf, (Stamp, String)>);

/// What the file system tells of a file without reading it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Contents {
    /// Lists an entry as it is now, which reads every file.
    pub fn of(entry: &Path) -> io::Result<Self> {
        let hashed = |(path, stamp): (PathBuf, Stamp)| sha256_of(&entry.join(&path)).map(|hash| (path, (stamp, hash)));
        stamps(entry)?.into_iter().map(hashed).collect::<io::Result<_>>().map(Self)
    }

    /// The list that the entry was made with.
    pub fn read(entry: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(entry.join(CONTENTS_FILE)).ok()?).ok()
    }

    pub fn write(&self, entry: &Path) -> io::Result<()> {
        fs::write(entry.join(CONTENTS_FILE), serde_json::to_vec(self)?)
    }

    /// The list as it is now, if the files still have the bytes that they were made with.
    pub fn verified(entry: &Path) -> Option<Self> {
        let made = Self::read(entry)?;
        Self::of(entry).ok().filter(|now| now.hashes().eq(made.hashes()))
    }

    /// Whether the entry has exactly these files, with these bytes.
    pub fn are_in(&self, entry: &Path) -> bool {
        Self::of(entry).is_ok_and(|now| now.hashes().eq(self.hashes()))
    }

    /// Whether the entry has exactly these files, with these sizes and times.
    pub fn look_untouched(&self, entry: &Path) -> bool {
        stamps(entry).is_ok_and(|now| now.iter().eq(self.0.iter().map(|(path, (stamp, _))| (path, stamp))))
    }

    fn hashes(&self) -> impl Iterator<Item = (&PathBuf, &String)> {
        self.0.iter().map(|(path, (_, hash))| (path, hash))
    }
}

fn stamps(entry: &Path) -> io::Result<BTreeMap<PathBuf, Stamp>> {
    let (mut stamps, mut folders) = (BTreeMap::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for item in fs::read_dir(entry.join(&folder))? {
            let item = item?;
            let (path, metadata) = (folder.join(item.file_name()), item.metadata()?);
            if metadata.is_dir() {
                folders.push(path);
            } else if path != Path::new(CONTENTS_FILE) {
                stamps.insert(path, Stamp { bytes: metadata.len(), modified: metadata.modified()? });
            }
        }
    }
    Ok(stamps)
}
