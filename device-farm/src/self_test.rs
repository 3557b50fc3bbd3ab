//! Tries each thing that Retake asks of a device, with the sample app.

use std::path::Path;

use retake_device::{
    Cancel, Device, DeviceChange, DeviceError, Event, LaunchOptions, Orientation, Profile, Theme, Until,
};
use retake_record::RecordOptions;
use retake_recording::Recording;
use retake_replay::ReplayOptions;
use retake_report::Outcome;
use retake_script::Env;

use crate::doctor::{Health, HealthCheck};
use crate::{Farm, PreparedApp};

const UNTIL_SETTLED: Until = Until::Settled { quiet: 400, limit: 3000 };
/// The sample's flow, which taps, types, presses Back and scrolls.
const FLOW: &str = include_str!("../../sample/flow.yaml");

/// What a test found, or why it failed, in words.
type TestResult = Result<String, String>;
type Test = fn(&mut dyn Device) -> TestResult;

/// The tests by name. Each leaves the app running.
const TESTS: [(&str, Test); 8] = [
    ("start", |device| {
        device
            .launch(&LaunchOptions::default())
            .and_then(|()| device.advance(UNTIL_SETTLED))
            .map(|()| "the agent answers".to_owned())
            .map_err(text)
    }),
    ("tree", tree),
    ("frame", frame),
    ("log", log),
    ("state", |device| {
        Ok(format!("{} bytes of the app's data were read", device.save_state().map_err(text)?.bytes().len()))
    }),
    ("rotation", rotation),
    ("theme", theme),
    ("home", home),
];
/// How many of the first tests a device must pass to replay at all.
const ESSENTIAL_TESTS: usize = 3;

impl Farm {
    /// Tests a device with the sample app. Each check is given to `done` as soon as it is known.
    pub fn self_test(
        &self,
        sample: &PreparedApp,
        profile: &Profile,
        cancel: &Cancel,
        mut done: impl FnMut(HealthCheck),
    ) {
        let mut check = |name, found: TestResult, otherwise| {
            let health = if found.is_ok() { Health::Good } else { otherwise };
            done(HealthCheck { name, health, detail: found.unwrap_or_else(|why| why) });
            health != Health::Bad && !cancel.is_cancelled()
        };
        let mut device = match self.device(sample, profile, cancel) {
            Ok(device) => device,
            Err(error) => {
                check("install", Err(text(error)), Health::Bad);
                return;
            }
        };
        check("install", Ok(format!("{}, API level {}", profile.model, profile.api)), Health::Bad);
        for (index, (name, test)) in TESTS.into_iter().enumerate() {
            if !check(name, test(device.as_mut()), if index < ESSENTIAL_TESTS { Health::Bad } else { Health::Warning })
            {
                return;
            }
        }
        let folder = tempfile::tempdir().map_err(text);
        let recording = folder.as_ref().map_err(Clone::clone).and_then(|it| record(device.as_mut(), sample, it.path()));
        let steps =
            recording.as_ref().map(|it| format!("{} steps, with taps, text, Back and scrolling", it.steps.len()));
        if let (true, Ok(folder), Ok(recording)) =
            (check("record", steps.map_err(Clone::clone), Health::Bad), folder, recording)
        {
            check("replay", replay(device.as_mut(), sample, &recording, folder.path()), Health::Bad);
            drop(device);
            check("settings", self.settings(sample, profile, cancel), Health::Warning);
        }
    }

    fn settings(&self, sample: &PreparedApp, usual: &Profile, cancel: &Cancel) -> TestResult {
        let mut profile = usual.clone();
        (profile.size, profile.dpi) = ((usual.size.0 / 4 * 3, usual.size.1 / 4 * 3), usual.dpi / 4 * 3);
        (profile.font_scale, profile.locale) = (1.3, "de-DE".to_owned());
        let mut device = self.device(sample, &profile, cancel).map_err(text)?;
        let screen = device.launch(&LaunchOptions::default()).and_then(|()| device.screen()).map_err(text)?;
        let has = ((screen.width.unsigned_abs(), screen.height.unsigned_abs()), screen.dpi);
        let detail = "it takes a size, a density, a font scale and a language; the app saw the first two";
        expect(
            has == (profile.screen_size(), profile.dpi),
            detail,
            "the app does not see the size and density that were set",
        )
    }
}

fn tree(device: &mut dyn Device) -> TestResult {
    let nodes: usize = device.screen().map_err(text)?.windows.iter().map(|window| window.nodes.len()).sum();
    expect(nodes > 1, &format!("{nodes} views"), "the app shows no window; is the device locked?")
}

fn frame(device: &mut dyn Device) -> TestResult {
    let frame = device.frame().map_err(text)?;
    let is_blank = frame.rgba().chunks(4).all(|pixel| *pixel == frame.rgba()[..4]);
    expect(!is_blank, &format!("{}x{}", frame.width(), frame.height()), "the screenshot is blank")
}

fn log(device: &mut dyn Device) -> TestResult {
    let lines = device.take_events().iter().filter(|event| matches!(event, Event::Log(_))).count();
    expect(lines > 0, &format!("{lines} lines of the app's"), "logcat gives none of the app's lines")
}

fn rotation(device: &mut dyn Device) -> TestResult {
    let mut is_wide_when = |orientation| {
        let screen = device
            .configure(&DeviceChange::Rotate { orientation })
            .and_then(|()| device.advance(UNTIL_SETTLED))
            .and_then(|()| device.screen());
        screen.map(|screen| screen.width > screen.height).map_err(text)
    };
    let turns = is_wide_when(Orientation::Landscape)? & !is_wide_when(Orientation::Portrait)?;
    expect(turns, "it turns both ways", "it does not turn")
}

fn theme(device: &mut dyn Device) -> TestResult {
    let usual = device.profile().theme;
    let other = if usual == Theme::Dark { Theme::Light } else { Theme::Dark };
    [other, usual].into_iter().try_for_each(|theme| device.configure(&DeviceChange::Theme { theme })).map_err(text)?;
    Ok("it takes light and dark".to_owned())
}

fn home(device: &mut dyn Device) -> TestResult {
    let in_front = |device: &mut dyn Device, done: Result<(), DeviceError>| {
        done.and_then(|()| device.advance(UNTIL_SETTLED))
            .and_then(|()| device.screen())
            .map(|it| it.activity.is_some())
            .map_err(text)
    };
    let went = device.configure(&DeviceChange::Home);
    let has_left = !in_front(device, went)?;
    let came = device.launch(&LaunchOptions::default());
    expect(in_front(device, came)? && has_left, "the app leaves and returns", "the app does not leave and return")
}

fn record(device: &mut dyn Device, sample: &PreparedApp, folder: &Path) -> Result<Recording, String> {
    let (script, file) = (folder.join("flow.yaml"), folder.join("sample.retake"));
    std::fs::write(&script, FLOW).map_err(text)?;
    let flow = retake_script::load_flow(&script, &Env::default()).map_err(text)?;
    device.install(&sample.apk).map_err(text)?;
    retake_record::record(device, &sample.identity, &flow, &RecordOptions::default(), &file).map_err(text)?;
    retake_script::load(&file, &Env::default()).map_err(text)
}

fn replay(device: &mut dyn Device, sample: &PreparedApp, recording: &Recording, folder: &Path) -> TestResult {
    device.install(&sample.apk).map_err(text)?;
    let report = retake_replay::replay(device, recording, &ReplayOptions::default(), &folder.join("out"));
    let report = report.map_err(|_| "cancelled")?;
    let alike = format!("{} of {} snapshots are alike", report.fidelity.matched, report.fidelity.checked);
    expect(report.outcome == Outcome::Passed, &alike, &report.reason.unwrap_or_default())
}

fn expect(holds: bool, good: &str, bad: &str) -> TestResult {
    if holds { Ok(good.to_owned()) } else { Err(bad.to_owned()) }
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
