//! The errors of preparing an app and of setting up devices.

use std::io;
use std::path::{Path, PathBuf};

use retake_device::DeviceError;

/// Why an app could not be prepared, or a device not set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FarmError {
    #[error(transparent)]
    Apk(#[from] retake_apk::Error),
    #[error("the app's code cannot be read: {0}")]
    Code(#[from] retake_dex2jvm::Error),
    #[error(transparent)]
    MissingTool(#[from] retake_jdk::MissingTool),
    #[error("the virtual device could not be set up: {0}")]
    Setup(String),
    #[error(
        "apps cannot be isolated on this machine, so none is run: {0}. On Linux, install bubblewrap and allow user \
         namespaces; or pass --trust-apps to run apps with your own rights, files and network"
    )]
    NoIsolation(String),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("cancelled")]
    Cancelled,
}

impl FarmError {
    /// The stable name of this error in JSON.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Apk(error) => error.code(),
            Self::Code(retake_dex2jvm::Error::Io(_)) | Self::Io { .. } => "io_error",
            Self::Code(_) => "damaged_dex",
            Self::MissingTool(_) => "missing_tool",
            Self::Setup(_) => "device_setup_failed",
            Self::NoIsolation(_) => "no_isolation",
            Self::Cancelled => "cancelled",
        }
    }

    /// Whether the file that the user gave is at fault, and not this machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Apk(error) => error.is_bad_input(),
            Self::Code(error) => !matches!(error, retake_dex2jvm::Error::Io(_)),
            _ => false,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Cancelled)
    }
}

impl From<FarmError> for DeviceError {
    fn from(error: FarmError) -> Self {
        match error {
            FarmError::Cancelled => Self::Cancelled,
            error if error.is_bad_input() => Self::Unsupported(error.to_string()),
            error => Self::Fault(error.to_string()),
        }
    }
}

/// Says which file an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, FarmError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, FarmError> {
        self.map_err(|source| FarmError::Io { path: path.to_owned(), source })
    }
}
