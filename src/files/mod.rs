//! The files that a command writes. None takes the place of an input, of another, or of a file that is not Retake's.

mod folder;
mod reports;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use retake_apk::Apk;
use retake_device_farm::{sha256_of, user_folder};
use retake_recording::state::AppState;
use retake_recording::{Recording, RecordingError};

use crate::failure::Failure;
use crate::inputs::read_at_most;
pub use folder::FileSet;
use folder::Folder;
pub use reports::{ReportPaths, Reports};

const FOREIGN: &str = "Retake did not write the file that is there, or it has been changed since; move that away first";
/// Enough of a report to hold what marks it as ours, a page's policy included.
const REPORT_START_BYTES: u64 = 16 << 10;
/// How many symbolic links are followed, which is as many as Linux does.
const MOST_LINKS: usize = 40;

/// What an output holds.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Recording,
    State,
    Apk,
    /// What `retake export` writes.
    Script,
    Junit,
    Summary,
    Page,
}

/// The inputs of one command, and the outputs that it has claimed so far.
pub struct Files {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Files {
    pub fn reading<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        let inputs = inputs.into_iter().filter_map(|input| input.as_ref().canonicalize().ok()).collect();
        Self { inputs, outputs: Vec::new() }
    }

    /// Makes the folder for a file that is to be written, or says why it may not be.
    pub fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<(), Failure> {
        match kind {
            // These are moved into place, which would replace a device or a pipe.
            OutputKind::Recording | OutputKind::Apk if is_stream(path) => {
                return Err(Failure::bad_output(path, "it is no plain file"));
            }
            _ if is_stream(path) => return Ok(()),
            _ => {}
        }
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        let real = made.and_then(|()| resolve(path)).map_err(|error| Failure::unwritable(path, error))?;
        self.check_unused(path, &real)?;
        match path.metadata() {
            Ok(found) if found.is_dir() => Err(Failure::bad_output(path, "it is a folder")),
            Ok(found) if found.len() > 0 && !kind.is_in(path) => Err(Failure::bad_output(path, FOREIGN)),
            _ => {
                self.outputs.push(real);
                Ok(())
            }
        }
    }

    /// Writes an exported script. Nothing in it tells it from a person's own, so the cache keeps the hash of each.
    pub fn write_script(mut self, path: &Path, text: &str) -> Result<(), Failure> {
        let is_there = !is_stream(path) && fs::read(path).is_ok_and(|there| there == text.as_bytes());
        if is_there {
            note_export(path).ok();
        }
        self.claim(path, OutputKind::Script)?;
        fs::write(path, text).map_err(|error| Failure::unwritable(path, error))?;
        if !is_stream(path) {
            note_export(path).ok();
        }
        Ok(())
    }

    /// Fails if a file is an input or another output. `real` is where `path` leads.
    fn check_unused(&self, path: &Path, real: &Path) -> Result<(), Failure> {
        let uses = [(&self.inputs, "it is also an input"), (&self.outputs, "it is also another output")];
        let found = uses.into_iter().find(|(paths, _)| paths.iter().any(|other| other == real));
        found.map_or(Ok(()), |(_, why)| Err(Failure::bad_output(path, why)))
    }
}

impl OutputKind {
    /// Whether Retake wrote this file as one of this kind.
    fn is_in(self, path: &Path) -> bool {
        let start =
            || String::from_utf8_lossy(&read_at_most(path, REPORT_START_BYTES).unwrap_or_default()).into_owned();
        match self {
            Self::Recording => matches!(Recording::open(path), Ok(_) | Err(RecordingError::Newer(_))),
            Self::State => read_at_most(path, AppState::MAX_BYTES).is_ok_and(|zip| AppState::new(zip).is_ok()),
            Self::Apk => Apk::open(path).is_ok_and(|apk| apk.info().rewritten.is_some()),
            Self::Script => export_mark(path).is_ok_and(|mark| mark.exists()),
            Self::Junit => start().lines().nth(1).is_some_and(|line| line.starts_with("<testsuites name=\"Retake\"")),
            Self::Summary => start().starts_with("### Retake: "),
            Self::Page => start().contains(" · Retake</title>"),
        }
    }
}

fn export_mark(script: &Path) -> io::Result<PathBuf> {
    Ok(user_folder("XDG_CACHE_HOME", ".cache").join("exports").join(sha256_of(script)?))
}

fn note_export(script: &Path) -> io::Result<()> {
    let mark = export_mark(script)?;
    mark.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&mark, ""))
}

/// Writes a file that only its owner can read.
pub fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    #[cfg(unix)]
    if !is_stream(path) {
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    io::Write::write_all(&mut file, content)
}

/// Tells whether a path is a terminal, a pipe or a descriptor.
///
/// Such a one has no content to lose, and can be written only once.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Returns the canonical path of a file, which need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let end =
        std::iter::successors(Some(std::path::absolute(path)?), target).take(MOST_LINKS).last().unwrap_or_default();
    match end.parent().zip(end.file_name()).filter(|_| !end.exists()) {
        Some((folder, name)) => Ok(folder.canonicalize()?.join(name)),
        None => end.canonicalize(),
    }
}

/// Holds a file until it is closed, which a killed process does too. A file system with no locks goes without.
fn lock(file: &fs::File, shown: &Path) -> Result<(), Failure> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(Failure::bad_output(shown, "another run is writing there")),
        _ => Ok(()),
    }
}

fn rewrite(mut file: &fs::File, content: &[u8]) -> io::Result<()> {
    use io::{Seek, Write};
    file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(content))
}
