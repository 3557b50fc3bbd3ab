//! Why a script cannot be read.

use std::fmt;

use retake_recording::flow::SourceLocation;

/// A mistake in a script, with its place and a stable code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScriptError {
    pub at: SourceLocation,
    pub message: String,
    code: &'static str,
}

impl ScriptError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { at: SourceLocation { file: None, line }, message: message.into(), code: "bad_script" }
    }

    /// Makes the error for what is valid in its format, but that we will not or cannot do.
    pub(crate) fn refused(line: usize, message: impl Into<String>) -> Self {
        Self::new(line, message).coded("unsupported_script")
    }

    pub(crate) fn too_large(limit: u64) -> Self {
        Self::new(0, format!("the script passes the limit of {limit} bytes")).coded("script_too_large")
    }

    pub(crate) fn not_text(line: usize) -> Self {
        Self::new(line, "this is not text in UTF-8 or UTF-16")
    }

    pub(crate) fn coded(self, code: &'static str) -> Self {
        Self { code, ..self }
    }

    pub fn code(&self) -> &'static str {
        self.code
    }
}

impl std::error::Error for ScriptError {}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.at == SourceLocation::default() {
            out.write_str(&self.message)
        } else {
            write!(out, "{}: {}", self.at, self.message)
        }
    }
}
