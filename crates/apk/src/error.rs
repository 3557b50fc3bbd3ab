//! The crate's one error, which has a stable code and says whether the input is to blame.

use std::fmt::Display;
use std::path::Path;

/// The result of reading, rewriting or signing an app.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an app or a key was refused, or what failed on our side. It displays as one line.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    code: &'static str,
    detail: String,
    bad_input: bool,
}

impl Error {
    /// A refusal of the input. `code` is stable snake_case.
    pub fn bad_input(code: &'static str, detail: impl Display) -> Self {
        Self { code, detail: one_line(detail), bad_input: true }
    }

    /// A fault of ours or of this machine. `code` is stable snake_case.
    pub fn internal(code: &'static str, detail: impl Display) -> Self {
        Self { code, detail: one_line(detail), bad_input: false }
    }

    pub(crate) fn io(doing: impl Display, error: std::io::Error) -> Self {
        Self::internal("io_error", format_args!("could not {doing}: {error}"))
    }

    /// The caller's fault when the path names no usable place, and ours otherwise.
    pub(crate) fn path(code: &'static str, verb: &str, path: &Path, error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound, PermissionDenied};
        let blames_path =
            matches!(error.kind(), NotFound | PermissionDenied | NotADirectory | IsADirectory | InvalidFilename);
        let fault = Self::io(format_args!("{verb} {}", path.display()), error);
        if blames_path { Self { code, bad_input: true, ..fault } } else { fault }
    }

    /// Says which file of several is at fault.
    pub(crate) fn within(self, file: impl Display) -> Self {
        Self { detail: one_line(format_args!("{file}: {}", self.detail)), ..self }
    }

    /// A name for this kind of error that programs can rely on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Returns whether the input is to blame, so that trying again cannot help.
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }
}

/// Messages quote names from the app, which may be huge or hold line breaks and terminal escapes.
pub(crate) fn one_line(text: impl Display) -> String {
    const LONGEST: usize = 600;
    let text = text.to_string();
    let mut line: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        line.push('…');
    }
    line
}
