//! Runs replays, searches and live recordings on this machine's devices.
//!
//! The API and the workers know no devices, and the farm knows no store. This crate joins them, by implementing the
//! traits of the former with the latter.

mod live_recording;
mod rewriter;
mod runner;
mod search;

pub use rewriter::rewriter;
pub use runner::Runner;
pub use search::{DEFAULT_FLIPS, Search, explore_options};
