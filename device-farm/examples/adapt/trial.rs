//! Makes one recording or one replay, and keeps the result on disk.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use retake_apk::SigningKey;
use retake_device::{Cancel, Device};
use retake_device_farm::{Farm, PreparedApp};
use retake_record::RecordOptions;
use retake_recording::Recording;
use retake_replay::ReplayOptions;
use retake_report::{Fidelity, Outcome};
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::cases::{Case, Part};
use crate::scenario::{Goal, Scenario};

/// What the saboteur logs once it has done its work.
const STRUCK: &str = "Saboteur: struck";

#[derive(Serialize, Deserialize, Clone, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The replay ended well, and its goal holds.
    Passed,
    Failed(String),
    /// Retake said that it passed, but its goal does not hold.
    FalsePass(String),
    /// The case itself is at fault, and shows nothing.
    Void(String),
}

pub struct Bench {
    pub farm: Farm,
    key: SigningKey,
    apps: PathBuf,
    out: PathBuf,
    prepared: Mutex<HashMap<PathBuf, PreparedApp>>,
}

impl Bench {
    pub fn new(farm: Farm, apps: &Path, out: &Path) -> Result<Self, Failure> {
        fs::create_dir_all(out)?;
        Ok(Self { key: farm.user_key()?, farm, apps: apps.to_owned(), out: out.to_owned(), prepared: Mutex::default() })
    }

    pub fn recording(&self, scenario: &Scenario, device: &str) -> Result<Recording, Failure> {
        let failure = fs::read_to_string(self.path(&format!("{} {device}", scenario.name), "txt"));
        let path = self.path(&format!("{} {device}", scenario.name), "retake");
        Recording::open(&path).map_err(|error| failure.unwrap_or_else(|_| error.to_string()).into())
    }

    pub fn record(&self, scenario: &Scenario, device: &str) {
        let [path, failure] = ["retake", "txt"].map(|kind| self.path(&format!("{} {device}", scenario.name), kind));
        let record = || -> Result<_, Failure> {
            let (app, options) = (self.prepare(&self.apk(&scenario.app))?, RecordOptions::default());
            let recorded =
                self.farm.record(&app, &device.parse()?, &scenario.flow, &options, &path, &Cancel::default())?;
            Ok(self.farm.calibrate(&app, [&path; 2], &recorded.known_secrets, &Cancel::default())?)
        };
        if let Some(Err(error)) = (!path.exists() && !failure.exists()).then(record) {
            fs::write(failure, format!("it cannot be recorded: {error}")).ok();
        }
    }

    /// What a replay is given, and what it is held to.
    pub fn task(&self, case: &Case) -> Result<(Recording, Goal), Failure> {
        let mut recording = self.recording(case.scenario, case.from)?;
        if let Some(recorded) = &recording.crash {
            return Err(format!("its recording ends with {}", recorded.crash.exception).into());
        }
        let goal = Goal::take_from(&mut recording)?;
        Ok((recording, goal))
    }

    pub fn verdict(&self, case: &Case, recording: &Recording, goal: &Goal, retry: bool) -> Verdict {
        let file = self.path(&case.name(), "json");
        let known = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let is_as_hoped = |verdict: &Verdict| match verdict {
            Verdict::Passed => case.fault.is_none(),
            Verdict::Failed(_) => case.fault.is_some() || case.baseline.is_some(),
            _ => false,
        };
        known.filter(|known| !retry || is_as_hoped(known)).unwrap_or_else(|| {
            let folder = file.with_extension("");
            let verdict =
                self.replay(case, recording, goal, &folder).unwrap_or_else(|error| Verdict::Void(error.to_string()));
            if is_as_hoped(&verdict) {
                fs::remove_dir_all(folder).ok();
            }
            if !matches!(verdict, Verdict::Void(_)) {
                fs::write(&file, serde_json::to_vec(&verdict).expect("it is plain data")).ok();
            }
            verdict
        })
    }

    fn replay(&self, case: &Case, recording: &Recording, goal: &Goal, folder: &Path) -> Result<Verdict, Failure> {
        let app = match &case.fault {
            Some(fault) => {
                let faulty = tempfile::NamedTempFile::new_in(&self.out)?;
                fault.plant(&self.apk(&case.app), faulty.path())?;
                self.prepare(faulty.path())?
            }
            None => self.prepare(&self.apk(&case.app))?,
        };
        let mut device = self.farm.device(&app, &case.to.parse()?, &Cancel::default())?;
        let missed = |device: &mut dyn Device| -> Result<_, Failure> {
            Ok(goal.missed(device)?.map(|check| format!("it is not so that {check}")))
        };
        if let Some(baseline) = case.baseline {
            let why = baseline.replay(device.as_mut(), recording).and_then(|()| missed(device.as_mut()));
            return Ok(why.unwrap_or_else(|error| Some(error.to_string())).map_or(Verdict::Passed, Verdict::Failed));
        }
        fs::remove_dir_all(folder).ok();
        let mut options = self.farm.options_for(&app, &ReplayOptions::default());
        options.build.iter_mut().filter(|_| case.part == Part::Rebuilt).for_each(|build| build.sha256 = None);
        let unsettled = retake_replay::replay_unsettled(device.as_mut(), recording, &options, folder)?;
        let missed = missed(device.as_mut());
        drop(device);
        let controls = |control| self.farm.control(&app, recording, &options, control, &Cancel::default());
        let report = unsettled.settle(recording, &controls)?;
        if case.from == case.to && case.part == Part::Devices {
            fs::write(folder.with_extension("fidelity"), serde_json::to_vec(&report.fidelity)?)?;
        }
        fs::write(folder.join("report.json"), serde_json::to_vec_pretty(&report)?)?;
        let reason = report.reason.unwrap_or_default();
        if case.fault.is_some() && !fs::read_to_string(folder.join("app.log"))?.contains(STRUCK) {
            return Err(format!("the fault never struck; {reason}").into());
        }
        Ok(match report.outcome {
            Outcome::Passed => missed?.map_or(Verdict::Passed, Verdict::FalsePass),
            outcome => Verdict::Failed(format!("{}: {reason}", outcome.name())),
        })
    }

    /// Of all replays on the device and the build that they were recorded on.
    pub fn fidelity(&self) -> Result<Fidelity, Failure> {
        let mut sum = Fidelity::default();
        for file in fs::read_dir(&self.out)? {
            let path = file?.path();
            if path.extension().is_some_and(|end| end == "fidelity") {
                let one: Fidelity = serde_json::from_slice(&fs::read(path)?)?;
                sum = Fidelity { checked: sum.checked + one.checked, matched: sum.matched + one.matched };
            }
        }
        Ok(sum)
    }

    fn prepare(&self, apk: &Path) -> Result<PreparedApp, Failure> {
        let known = self.prepared.lock().expect("no trial panics").get(apk).cloned();
        let app = known.map_or_else(|| self.farm.prepare(apk, &self.key), Ok)?;
        self.prepared.lock().expect("no trial panics").insert(apk.to_owned(), app.clone());
        Ok(app)
    }

    fn apk(&self, app: &str) -> PathBuf {
        self.apps.join(format!("{app}.apk"))
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        self.out.join(format!("{}.{extension}", words.join("-")))
    }
}
