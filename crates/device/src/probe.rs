//! Probes: the counters and traces in an app's code that guide the searches for crashes and races.

use serde::{Deserialize, Serialize};

/// The measurements that the probes in an app's code take.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Probes {
    /// Count the entries to the app's methods.
    Methods,
    /// Count its accesses to fields too.
    Counts,
    /// Write a trace as well, with the stacks of the accesses that have these numbers.
    Trace { stacks_at: Vec<usize> },
}

/// What the probes have seen since their last report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct ProbeReport {
    /// A key for each place in the code, and how often it was passed.
    pub hits: Vec<(i32, u32)>,
    /// The system's broadcasts that the app listens for now.
    pub broadcasts: Vec<String>,
    #[serde(skip)]
    pub trace: Vec<u8>,
}
