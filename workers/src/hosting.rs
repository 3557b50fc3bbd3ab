//! What a host and a server say to each other. Hosts are upgraded at their own pace, so fields are only ever added.

use retake_device::RealDevice;
use retake_store::{RunOptions, SearchKind, SearchOptions};
use serde::{Deserialize, Serialize};

pub const PREFIX: &str = "/host/v1";
/// The header that names the job in each request about it.
pub const TICKET: &str = "retake-ticket";
/// The entry of a result's zip that holds the report. The others are its files.
pub const REPORT: &str = "report.json";

/// The code of the refusal of an app that is itself at fault.
pub const UNREWRITABLE: &str = "unrewritable_app";
/// The code that answers a heartbeat once a search is cancelled. The lease goes on, for the result so far.
pub const CANCELLED: &str = "job_cancelled";

/// Whose jobs a host's credential gets.
#[derive(Serialize, Deserialize)]
pub struct Owner {
    /// The organization's id. Absent for a shared host, which gets no job for a real device.
    pub organization: Option<String>,
}

/// A host's real devices, each with why it is set aside.
#[derive(Serialize, Deserialize)]
pub struct Presence {
    pub name: String,
    pub devices: Vec<(RealDevice, Option<String>)>,
}

/// The devices that are free.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub has_virtual: bool,
    pub real: Vec<RealDevice>,
}

/// A job that a host has leased.
#[derive(Default, Serialize, Deserialize)]
pub struct Assignment {
    pub ticket: String,
    /// The id of the replay or search part, for the log.
    pub subject: String,
    /// How long the lease lasts after each heartbeat.
    pub lease_ms: u64,
    /// The real device to use. Absent for a virtual one.
    pub serial: Option<String>,
    pub device: String,
    pub first_device: String,
    pub recording_name: String,
    pub options: RunOptions,
    /// What to search, if the job is no replay. Its result's report is then that of a search.
    pub search: Option<SearchAssignment>,
}

/// What an [`Assignment`] has besides, when it is a part of a search.
#[derive(Serialize, Deserialize)]
pub struct SearchAssignment {
    pub kind: SearchKind,
    pub has_recording: bool,
    pub options: SearchOptions,
}

/// The job's app. The server rewrites it, so no host has an organization's key.
#[derive(Serialize, Deserialize)]
pub struct HostedApp {
    /// A key that is equal for equal rewrites.
    pub key: String,
    /// The hash of the app as it was uploaded.
    pub sha256: String,
    pub report: retake_apk::RewriteReport,
}
