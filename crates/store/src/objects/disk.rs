//! Objects as files in the data folder.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Objects;

pub struct Disk(PathBuf);

impl Disk {
    pub fn open(root: PathBuf) -> io::Result<Self> {
        crate::create_private_folder(&root)?;
        Ok(Self(root))
    }
}

impl Objects for Disk {
    fn put(&self, key: &str, file: &Path) -> io::Result<()> {
        let path = self.0.join(key);
        let folder = path.parent().unwrap_or(&self.0);
        fs::create_dir_all(folder)?;
        let mut copy = tempfile::NamedTempFile::new_in(folder)?;
        io::copy(&mut File::open(file)?, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        copy.persist(&path)?;
        // The new name must outlast a power cut too, since the database will say that the object is there.
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }

    fn read(&self, key: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut file = File::open(self.0.join(key))?;
        file.seek(SeekFrom::Start(range.start))?;
        let mut bytes = vec![0; usize::try_from(range.end - range.start).map_err(io::Error::other)?];
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn local(&self, key: &str, _size: u64, _spare: &Path) -> io::Result<PathBuf> {
        self.0.join(key).canonicalize()
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        match fs::remove_file(self.0.join(key)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    fn check(&self) -> io::Result<()> {
        crate::check_room(&self.0)
    }

    fn piece_bytes(&self) -> u64 {
        256 << 10
    }
}
