//! How a search is to be done. Options are stored as this JSON, encrypted since they may hold secrets.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::RunOptions;

text_enum! {
    /// `explore` looks for crashes, and `races` for races in a recording.
    SearchKind {
        Explore = "explore",
        Races = "races",
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SearchOptions {
    /// How many actions to explore with on each device. The default is 1,000, unless `seconds` is given.
    pub actions: Option<u32>,
    /// How long to explore for, at most.
    pub seconds: Option<u32>,
    pub seed: u64,
    /// `guided` (the default), `random`, `breadth-first` or `depth-first`.
    pub strategy: Option<String>,
    /// Explore with real input alone, which is slower.
    pub faithful: bool,
    /// The recording is a flow to play at each start. Otherwise each start has the data that it leaves.
    pub script: bool,
    /// `FIELD=TEXT`: what to type in the fields whose id, hint or label has that regular expression in it.
    pub inputs: Vec<String>,
    /// Regular expressions for the controls, activities and actions that are never to be used.
    pub avoid: Vec<String>,
    /// Races past so many are left undecided. The default is 200.
    pub max_flips: Option<u32>,
    /// The locations of races that another detector has reported, such as `com.example.Cart.total`.
    pub imported: Vec<String>,
    pub secrets: BTreeMap<String, String>,
    pub allow_hosts: Vec<String>,
    /// Send the app's servers what may change something there. By default only its reads are sent.
    pub allow_writes: bool,
}

impl SearchOptions {
    /// Returns the options for the replays of its recording and its findings.
    pub fn for_run(&self) -> RunOptions {
        // A replay sends on whatever its recording cannot answer, writes included.
        let allow_hosts = if self.allow_writes { self.allow_hosts.clone() } else { Vec::new() };
        RunOptions { secrets: self.secrets.clone(), allow_hosts, ..RunOptions::default() }
    }
}
