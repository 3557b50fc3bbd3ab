use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// From the surest to the least sure that it is a bug.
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    pub actions: usize,
    pub activities: Activities,
    pub findings: Vec<Finding>,
    /// One for each activity reached.
    pub recordings: Vec<String>,
    /// The same, with their activities.
    pub paths: Vec<Reached>,
    pub devices: Vec<Tour>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activities {
    /// Those that real input has reached.
    pub visited: usize,
    pub total: usize,
    pub missed: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: CrashVerdict,
    /// Why it has that verdict.
    pub reason: String,
    /// The same for equal crashes, on any device and in any run.
    pub signature: String,
    pub exception: String,
    pub message: Option<String>,
    pub stack: String,
    /// Absent unless real input makes it crash.
    pub recording: Option<String>,
    pub flow: Option<String>,
    /// The actions that are left, in words.
    pub steps: Vec<String>,
    /// How many there were when it was found.
    pub found_after: usize,
    /// Where it was seen. The recording is of the first.
    pub devices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reached {
    pub activity: String,
    pub device: String,
    pub recording: String,
}

/// The exploration of one device.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tour {
    pub device: String,
    pub seed: u64,
    pub actions: usize,
    /// The app's methods that ran, without well-known libraries. A real device does not tell.
    pub methods: usize,
    /// Equal for two explorations that took the same actions and saw the same screens.
    pub fingerprint: String,
    /// One each time that coverage grew.
    pub coverage: Vec<Sample>,
    pub screens: Vec<Place>,
    pub links: Vec<Link>,
    /// What the device lacked. None of it is a finding.
    pub gaps: BTreeSet<String>,
    pub exploring_ms: u64,
    pub wall_ms: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub actions: usize,
    pub activities: usize,
    pub methods: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub activity: String,
    pub title: String,
    pub thumbnail: Option<String>,
}

/// The first action that was seen to lead from one of the screens to another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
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

    /// Adds that of another device. Of equal crashes, the surer one stays.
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
