//! Opens whatever a user gives in place of a recording, going by its content.

use std::io;
use std::path::Path;

use retake_recording::{Flow, Limits, Recording, RecordingError};

use crate::file::read_start;
use crate::{Env, ScriptError, import};

/// The reason why a file is neither a sound recording nor a sound script.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error(transparent)]
    Script(#[from] ScriptError),
}

impl LoadError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Recording(error) => error.code(),
            Self::Script(error) => error.code(),
        }
    }
}

/// Opens a `.retake` file or a script of the user's own, which may name sub-flows.
pub fn load(path: &Path, env: &Env) -> Result<Recording, LoadError> {
    open(path, env, &Limits::default(), path.parent())
}

/// Opens a `.retake` file or a script from someone else. No other file is read, whatever it names.
pub fn load_upload(path: &Path, limits: &Limits) -> Result<Recording, LoadError> {
    open(path, &Env::new(), limits, None)
}

/// Reads a script of the user's own, in any format that can be imported, with the sub-flows that it names.
pub fn load_flow(path: &Path, env: &Env) -> Result<Flow, ScriptError> {
    let limit = Limits::default().script_bytes;
    let unreadable = |error: io::Error| ScriptError::new(0, error.to_string()).coded("unreadable_file");
    import::parse(&read_start(path, limit).map_err(unreadable)?, env, path.parent(), limit)
}

/// Reads a script that may name no other file.
pub fn parse_flow(bytes: &[u8], env: &Env) -> Result<Flow, ScriptError> {
    import::parse(bytes, env, None, Limits::default().script_bytes)
}

fn open(path: &Path, env: &Env, limits: &Limits, folder: Option<&Path>) -> Result<Recording, LoadError> {
    let start = read_start(path, limits.script_bytes).map_err(RecordingError::from)?;
    if start.starts_with(b"PK") {
        return Ok(Recording::open_with(path, limits)?);
    }
    match import::parse(&start, env, folder, limits.script_bytes) {
        Ok(flow) => Ok(Recording::from(flow).named_after(path)),
        Err(_) if path.extension().is_some_and(|end| end == "retake") => Err(RecordingError::NotARecording.into()),
        Err(error) => Err(error.into()),
    }
}
