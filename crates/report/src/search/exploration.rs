//! What a search for crashes finds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// How sure it is that a crash is a bug, from the surest to the least sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CrashVerdict {
    Verified,
    LikelyBug,
    /// The search was cancelled before it could tell.
    Unverified,
    LikelyFalsePositive,
    Pruned,
}

impl CrashVerdict {
    pub fn name(self) -> &'static str {
        ["verified", "likely-bug", "unverified", "likely-false-positive", "pruned"][self as usize]
    }
}

/// The report of a search for crashes, on one device or several.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    pub actions: usize,
    pub activities: Activities,
    pub findings: Vec<Finding>,
    /// A recording for each activity reached.
    pub recordings: Vec<String>,
    /// The same recordings, with their activities.
    pub paths: Vec<ActivityPath>,
    pub devices: Vec<DeviceExploration>,
}

/// How many of an app's activities a search has reached.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activities {
    /// How many of them real input has reached.
    pub visited: usize,
    pub total: usize,
    pub missed: BTreeSet<String>,
}

/// One crash that a search has found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: CrashVerdict,
    /// Why it has that verdict.
    pub reason: String,
    /// A text that is the same for equal crashes, on any device and in any run.
    pub signature: String,
    pub exception: String,
    pub message: Option<String>,
    pub stack: String,
    /// The recording that shows it. Absent unless real input makes it crash.
    pub recording: Option<String>,
    pub flow: Option<String>,
    /// The actions that are left, in words.
    pub steps: Vec<String>,
    /// How many actions there were when it was found.
    pub found_after: usize,
    /// The devices that it was seen on. The recording is of the first.
    pub devices: Vec<String>,
}

/// A recording that leads to an activity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActivityPath {
    pub activity: String,
    pub device: String,
    pub recording: String,
}

/// The exploration of one device.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceExploration {
    pub device: String,
    pub seed: u64,
    pub actions: usize,
    /// The app's methods that ran, without well-known libraries. A real device does not tell.
    pub methods: usize,
    /// A hash that is equal for two explorations that took the same actions and saw the same screens.
    pub fingerprint: String,
    /// A sample for each time that coverage grew.
    pub coverage: Vec<CoverageSample>,
    pub screens: Vec<ExploredScreen>,
    pub links: Vec<Transition>,
    /// What the device lacked. None of it is a finding.
    pub gaps: BTreeSet<String>,
    pub exploring_ms: u64,
    pub wall_ms: u64,
}

/// How much had been covered after some number of actions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageSample {
    pub actions: usize,
    pub activities: usize,
    pub methods: usize,
}

/// A screen on the map of an exploration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExploredScreen {
    pub activity: String,
    pub title: String,
    pub thumbnail: Option<String>,
}

/// The first action that was seen to lead from one of the screens to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    pub from: usize,
    pub to: usize,
    pub action: String,
}

impl Exploration {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let findings =
            self.findings.iter_mut().flat_map(|finding| finding.recording.iter_mut().chain(&mut finding.flow));
        let thumbnails =
            self.devices.iter_mut().flat_map(|tour| &mut tour.screens).filter_map(|place| place.thumbnail.as_mut());
        findings
            .chain(thumbnails)
            .chain(&mut self.recordings)
            .chain(self.paths.iter_mut().map(|path| &mut path.recording))
    }

    /// Adds the exploration of another device. Of equal crashes, the surer one stays.
    pub fn merged(mut self, other: Self) -> Self {
        for mut finding in other.findings {
            match self.findings.iter_mut().find(|known| known.signature == finding.signature) {
                Some(known) => {
                    if finding.verdict < known.verdict {
                        std::mem::swap(known, &mut finding);
                    }
                    known.devices.append(&mut finding.devices);
                }
                None => self.findings.push(finding),
            }
        }
        self.findings.sort_by_key(|finding| finding.verdict);
        self.paths.extend(other.paths.into_iter().filter(|path| self.activities.missed.remove(&path.activity)));
        self.recordings = self.paths.iter().map(|path| path.recording.clone()).collect();
        (self.actions, self.activities.visited) = (self.actions + other.actions, self.paths.len());
        self.devices.extend(other.devices);
        self
    }
}
