//! A client of the adb server, and readers of what Android's commands print.
//!
//! Every call has a deadline and can be cancelled. A command is a list of words, each of which is quoted for the
//! device's shell here, so no caller ever builds a command line.

mod connection;
mod handle;
pub mod incident;
pub mod install;
pub mod instrument;
pub mod logcat;
pub mod outputs;
mod server;
mod shell;
mod sync;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use connection::Connection;
pub use handle::DeviceHandle;
pub use server::{ListedDevice, Server};
pub use shell::{Lines, Output, command_line};

/// The reason why a call to the adb server or a device failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("no adb server answers at {0}; start one with `adb start-server`")]
    NoServer(String),
    /// The server's or the device's own words.
    #[error("adb: {0}")]
    Refused(String),
    #[error("the connection to the device was lost")]
    Lost,
    #[error("the device did not answer in {0} seconds")]
    TimedOut(u64),
    #[error("`{command}` failed on the device: {said}")]
    Failed { command: String, said: String },
    #[error("{0}")]
    Local(String),
    #[error("cancelled")]
    Cancelled,
}

/// A flag that another thread sets to make every call that was given it fail with [`Error::Cancelled`].
pub type CancelFlag = Arc<AtomicBool>;

/// The result of a call to the adb server or a device.
pub type Result<T> = std::result::Result<T, Error>;

/// Shortens text from a device to one line, for a message.
fn excerpt(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(300).collect()
}
