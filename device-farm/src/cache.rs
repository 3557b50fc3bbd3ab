//! The cache: folders named by a hash of what they were made from. One that is not whole is made again.

mod contents;

use std::collections::VecDeque;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use retake_device::Cancel;
use sha2::{Digest, Sha256};

use crate::error::{At, FarmError};
use contents::Contents;

/// The file with an entry's [`Contents`], which is written last. Its time says when the entry was last used.
const CONTENTS_FILE: &str = ".whole";
/// How long an entry is kept after its last use.
const MAX_UNUSED_TIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A folder of entries, each at `KIND/KEY`, that several processes may share.
#[derive(Debug, Clone)]
pub(crate) struct Cache {
    root: PathBuf,
}

impl Cache {
    /// Opens the cache at `root`, or else the user's own.
    pub fn at(root: Option<&Path>) -> Result<Self, FarmError> {
        let root = root.map_or_else(|| user_folder("XDG_CACHE_HOME", ".cache"), Path::to_owned);
        Ok(Self { root: std::path::absolute(&root).at(&root)? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Gives an entry whose files have the names, sizes and times that they were made with. None is read.
    pub fn find(&self, kind: &str, key: &str) -> Option<PathBuf> {
        let entry = self.root.join(kind).join(key);
        Contents::read(&entry).filter(|contents| contents.look_untouched(&entry))?;
        let _ = File::options()
            .write(true)
            .open(entry.join(CONTENTS_FILE))
            .and_then(|it| it.set_modified(SystemTime::now()));
        Some(entry)
    }

    /// Gives an entry, after having `fill` make it if it is absent or damaged. Other processes wait, and then share the
    /// result.
    pub fn get_or_fill(
        &self,
        kind: &str,
        key: &str,
        cancel: &Cancel,
        fill: impl FnOnce(&Path) -> Result<(), FarmError>,
    ) -> Result<PathBuf, FarmError> {
        if let Some(entry) = self.find(kind, key) {
            return Ok(entry);
        }
        let entries = self.root.join(kind);
        fs::create_dir_all(&entries).at(&entries)?;
        let _lock = lock(&entries.join(format!("{key}.lock")), cancel)?;
        if let Some(entry) = self.find(kind, key) {
            return Ok(entry);
        }
        let entry = entries.join(key);
        // A cache that was copied, as CI does, has other times and the same bytes.
        let contents = match Contents::verified(&entry) {
            Some(contents) => contents,
            None => {
                remove_unused(&entries);
                let _ = fs::remove_dir_all(&entry).or_else(|_| fs::remove_file(&entry));
                fs::create_dir(&entry).at(&entry)?;
                fill(&entry).inspect_err(|_| drop(fs::remove_dir_all(&entry)))?;
                Contents::of(&entry).at(&entry)?
            }
        };
        contents.write(&entry).at(&entry)?;
        Ok(entry)
    }

    /// Reads all of the entry that `path` is in, and has it made again if a byte has changed. That finds the damage
    /// which leaves sizes and times alone, and costs too much for each start.
    pub fn verify(&self, path: &Path) {
        let entry = path.ancestors().find(|entry| entry.parent().and_then(Path::parent) == Some(&self.root));
        if let Some(entry) = entry.filter(|entry| Contents::read(entry).is_some_and(|made| !made.are_in(entry))) {
            tracing::warn!(entry = %entry.display(), "an entry of the cache is damaged, and will be made again");
            let _ = fs::remove_file(entry.join(CONTENTS_FILE));
        }
    }

    /// Does [`Self::verify`] for an entry that is about to go into another, where its damage would pass for whole.
    pub fn verify_entry(&self, kind: &str, key: &str) {
        self.verify(&self.root.join(kind).join(key));
    }
}

/// Gives bytes that change whenever the entry is made again or copied.
pub(crate) fn edition(entry: &Path) -> Vec<u8> {
    fs::read(entry.join(CONTENTS_FILE)).unwrap_or_default()
}

/// The cache's entries for rewritten dex files. One that cannot be kept is made again the next time.
pub(crate) struct DexCache<'a> {
    pub cache: &'a Cache,
    /// Names whatever else the results depend on.
    pub made_by: String,
}

impl DexCache<'_> {
    const KIND: &'static str = "dex";
    const FILE: &'static str = "result";

    /// Gives a name for whatever is made from exactly these parts.
    fn key(&self, inputs: &[&[u8]]) -> String {
        key(&[&[self.made_by.as_bytes()], inputs].concat())
    }
}

impl retake_dex::Memo for DexCache<'_> {
    fn recall(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let key = self.key(inputs);
        self.cache.verify_entry(Self::KIND, &key);
        fs::read(self.cache.find(Self::KIND, &key)?.join(Self::FILE)).ok()
    }

    fn keep(&self, inputs: &[&[u8]], result: &[u8]) {
        let fill = |entry: &Path| fs::write(entry.join(Self::FILE), result).at(entry);
        let _ = self.cache.get_or_fill(Self::KIND, &self.key(inputs), &Cancel::default(), fill);
    }
}

/// Gives the folder `retake` in one of the XDG base folders.
pub fn user_folder(variable: &str, below_home: &str) -> PathBuf {
    let set = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    set.unwrap_or_else(|| std::env::home_dir().unwrap_or_else(std::env::temp_dir).join(below_home)).join("retake")
}

/// A name for whatever is made from exactly these parts.
pub(crate) fn key(parts: &[&[u8]]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..16])
}

/// The hashes of the latest files, so that each replay of a build need not read all of it again.
#[derive(Default)]
pub(crate) struct HashCache(Mutex<VecDeque<(Version, String)>>);

/// A path, with its size and time.
type Version = (PathBuf, u64, SystemTime);

impl HashCache {
    const KEPT: usize = 64;

    /// Gives the SHA-256 of a file. Only files in `cache` are remembered, since nothing changes those in place.
    pub fn of(&self, path: &Path, cache: &Cache) -> io::Result<String> {
        let metadata = path.metadata()?;
        let version = (path.to_owned(), metadata.len(), metadata.modified()?);
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, hash)) = known().iter().find(|(other, _)| *other == version) {
            return Ok(hash.clone());
        }
        let hash = sha256_of(path)?;
        if path.starts_with(cache.root()) {
            let mut known = known();
            known.truncate(Self::KEPT);
            known.push_front((version, hash.clone()));
        }
        Ok(hash)
    }
}

/// The SHA-256 of a file, in hex.
pub fn sha256_of(path: &Path) -> io::Result<String> {
    hash_of::<Sha256>(path)
}

/// The hash of a file, in hex.
pub(crate) fn hash_of<Hash: Digest>(path: &Path) -> io::Result<String> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Hash::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hash.finalize())),
            length => hash.update(&buffer[..length]),
        }
    }
}

fn lock(path: &Path, cancel: &Cancel) -> Result<File, FarmError> {
    let file = File::create(path).at(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error).at(path),
            Err(TryLockError::WouldBlock) if cancel.is_cancelled() => return Err(FarmError::Cancelled),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}

fn remove_unused(entries: &Path) {
    for entry in fs::read_dir(entries).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let used = entry.join(CONTENTS_FILE).metadata().and_then(|marker| marker.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|idle| idle > MAX_UNUSED_TIME)) {
            let _ = fs::remove_file(entry.join(CONTENTS_FILE));
            let _ = fs::remove_dir_all(&entry);
            let _ = fs::remove_file(entry.with_extension("lock"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill_with(cache: &Cache, key: &str, name: &str) -> Vec<String> {
        let fill = |entry: &Path| fs::write(entry.join(name), "").at(entry);
        let entry = cache.get_or_fill("kind", key, &Cancel::default(), fill).unwrap();
        let names = fs::read_dir(entry).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name != CONTENTS_FILE).collect()
    }

    #[test]
    fn an_entry_is_made_once() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(Some(folder.path())).unwrap();
        assert_eq!(fill_with(&cache, "a", "first"), ["first"]);
        assert_eq!(fill_with(&cache, "a", "second"), ["first"]);
    }

    #[test]
    fn what_an_interrupted_run_left_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("kind/a")).unwrap();
        fs::write(folder.path().join("kind/a/half"), "").unwrap();
        let cache = Cache::at(Some(folder.path())).unwrap();
        assert_eq!(cache.find("kind", "a"), None);
        assert_eq!(fill_with(&cache, "a", "whole"), ["whole"]);
    }

    #[test]
    fn a_damaged_entry_is_made_again_and_a_copied_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, file) = (Cache::at(Some(folder.path())).unwrap(), folder.path().join("kind/a/inner/file"));
        let is_made = || {
            let mut is_made = false;
            let fill = |entry: &Path| {
                is_made = true;
                fs::create_dir(entry.join("inner")).and_then(|()| fs::write(&file, "whole")).at(entry)
            };
            cache.get_or_fill("kind", "a", &Cancel::default(), fill).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), "whole");
            is_made
        };
        let write = |text: &str, time| {
            fs::write(&file, text).and_then(|()| File::options().write(true).open(&file)?.set_modified(time))
        };
        let (entry, time) = (folder.path().join("kind/a"), || file.metadata().unwrap().modified().unwrap());
        let damages: [&dyn Fn() -> io::Result<()>; 7] = [
            &|| write("who", time()),
            &|| write("whale", SystemTime::UNIX_EPOCH),
            &|| write("whale", time()).map(|()| cache.verify(&file)),
            &|| fs::remove_file(&file),
            &|| fs::write(file.with_file_name("stray"), ""),
            &|| fs::write(entry.join(CONTENTS_FILE), ""),
            &|| fs::remove_dir_all(&entry).and_then(|()| fs::write(&entry, "")),
        ];
        assert!(is_made());
        for (index, damage) in damages.iter().enumerate() {
            damage().unwrap();
            assert_eq!([is_made(), is_made()], [true, false], "{index}");
        }
        write("whole", SystemTime::UNIX_EPOCH).unwrap();
        assert!(!is_made() && cache.find("kind", "a").is_some());
    }

    #[test]
    fn an_entry_that_is_long_unused_makes_way() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(Some(folder.path())).unwrap();
        for key in ["old", "recent"] {
            fill_with(&cache, key, "file");
        }
        let marker = File::options().write(true).open(folder.path().join("kind/old").join(CONTENTS_FILE)).unwrap();
        marker.set_modified(SystemTime::now() - 2 * MAX_UNUSED_TIME).unwrap();
        fill_with(&cache, "new", "file");
        assert_eq!((cache.find("kind", "old").is_some(), cache.find("kind", "recent").is_some()), (false, true));
    }
}
