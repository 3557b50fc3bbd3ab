//! Writes a replay's frames and trees on a thread of its own, so that the device never waits for a PNG.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use retake_device::Frame;
use retake_recording::Screen;

/// How many files may wait to be written. A frame takes up to 16 MB, so only a few may.
const QUEUE_LENGTH: usize = 4;

enum FileContent {
    Frame(Arc<Frame>),
    Bytes(Vec<u8>),
}

/// A thread that writes files into a replay's folder. Each method that takes a name gives it back, for the report.
pub(crate) struct ArtifactWriter {
    queue: SyncSender<(String, FileContent)>,
    writer: JoinHandle<io::Result<()>>,
}

impl ArtifactWriter {
    pub fn new(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (queue, received) = sync_channel::<(String, FileContent)>(QUEUE_LENGTH);
        let mut files = DeduplicatedFiles { folder: folder.to_owned(), ..DeduplicatedFiles::default() };
        let write = move || received.into_iter().try_for_each(|(name, content)| files.write(&name, content));
        let writer = thread::Builder::new().name("artifacts".to_owned()).spawn(write)?;
        Ok(Self { queue, writer })
    }

    /// Queues a frame, to be written as a PNG.
    pub fn frame(&self, name: String, frame: Arc<Frame>) -> String {
        self.put(name, FileContent::Frame(frame))
    }

    pub fn tree(&self, name: String, screen: &Screen) -> String {
        self.bytes(name, serde_json::to_vec(screen).expect("a screen is plain data"))
    }

    pub fn bytes(&self, name: String, bytes: Vec<u8>) -> String {
        self.put(name, FileContent::Bytes(bytes))
    }

    fn put(&self, name: String, content: FileContent) -> String {
        // The writer stops only on an error, which `finish` gives.
        self.queue.send((name.clone(), content)).ok();
        name
    }

    /// Waits until all is written, and gives the first error.
    pub fn finish(self) -> io::Result<()> {
        drop(self.queue);
        self.writer.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }
}

/// A folder in which equal files are hard links to one.
#[derive(Default)]
struct DeduplicatedFiles {
    folder: PathBuf,
    hasher: RandomState,
    by_hash: HashMap<u64, PathBuf>,
    last_frame: Option<(Arc<Frame>, Vec<u8>)>,
}

impl DeduplicatedFiles {
    fn write(&mut self, name: &str, content: FileContent) -> io::Result<()> {
        match content {
            FileContent::Bytes(bytes) => self.store(name, &bytes),
            FileContent::Frame(frame) => {
                // A check shows the same frame as the step before it.
                let png =
                    self.last_frame.take().filter(|last| last.0 == frame).map_or_else(|| frame.to_png(), |last| last.1);
                self.store(name, &png)?;
                self.last_frame = Some((frame, png));
                Ok(())
            }
        }
    }

    fn store(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.folder.join(name);
        // What an earlier replay left under this name may be linked to another file.
        let _ = fs::remove_file(&path);
        let first = self.by_hash.entry(self.hasher.hash_one(bytes)).or_insert_with(|| path.clone());
        let is_linked = fs::read(&first).is_ok_and(|there| there == bytes) && fs::hard_link(first, &path).is_ok();
        if is_linked { Ok(()) } else { fs::write(path, bytes) }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn equal_files_are_stored_once_and_part_again_in_a_later_replay() {
        let folder = tempfile::tempdir().unwrap();
        let written = |texts: [&str; 3]| {
            let artifacts = ArtifactWriter::new(folder.path()).unwrap();
            let names: Vec<_> =
                (0..).zip(texts).map(|(at, text)| artifacts.bytes(at.to_string(), text.into())).collect();
            artifacts.finish().unwrap();
            let read = |path: PathBuf| (fs::read_to_string(&path).unwrap(), path.metadata().unwrap().nlink());
            names.iter().map(|name| read(folder.path().join(name))).collect::<Vec<_>>()
        };
        assert_eq!(written(["a", "b", "a"]), [("a".into(), 2), ("b".into(), 1), ("a".into(), 2)]);
        assert_eq!(written(["c", "b", "d"]), [("c".into(), 1), ("b".into(), 1), ("d".into(), 1)]);
    }
}
