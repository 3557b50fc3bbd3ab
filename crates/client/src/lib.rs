//! A client of the REST API, as a CI job uses it: upload, start a run or a search, follow it, and fetch its files.
//!
//! Every call blocks. A failure that a caller may want to tell apart is a [`ClientError`] inside the `anyhow` error.

mod client;
mod error;
mod files;
pub mod http;
mod runs;
mod searches;
mod uploads;

pub use client::Client;
pub use error::{ClientError, Refusal};
pub use runs::{Replay, Run};
pub use searches::{NewSearch, Search};
