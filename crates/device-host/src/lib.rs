//! The daemon behind `retake device-host`, which offers this machine's devices to a server.
//!
//! It only ever connects outward: it asks the server for jobs, runs them, and uploads their results. The messages are
//! those of `retake_workers::hosting`.

mod connection;
mod host;
mod job;
mod wait;

pub use connection::Connection;
pub use host::{Settings, serve};
