//! Why a call to a device fails.

use retake_recording::journal::Crash;

/// The reason why a call to a device failed, which also says whose fault that is.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// The app's own failure. Until the next launch, every call that needs the app fails in the same way.
    #[error("the app crashed with {}", .0.exception)]
    Crashed(Crash),
    /// The app ended its own process.
    #[error("the app's process ended: {0}")]
    Exited(String),
    /// The device cannot deliver an input as things stand: text with no focused field, say. It is still usable.
    #[error("{0}")]
    Refused(String),
    /// The app depends on something that this device lacks, which the text names.
    #[error("{0}")]
    Unsupported(String),
    /// The app went past a limit on memory, threads, disk, time or screen size, which the text names.
    #[error("{0}")]
    OverLimit(String),
    #[error("cancelled")]
    Cancelled,
    /// Our own fault, never the app's.
    #[error("{0}")]
    Fault(String),
}
