//! Puts the fixture app `world` under load.

use std::fs;
use std::time::Duration;

use retake_device::{Cancel, Frame};
use retake_device_farm::{Farm, PreparedApp};
use retake_record::RecordOptions;
use retake_recording::feed::{Feed, FeedKind};
use retake_recording::{Action, Recording, Screen};
use retake_replay::ReplayOptions;
use retake_report::ReplayReport;
use retake_script::Env;
use tempfile::TempDir;

use crate::{Failure, usage};

const DEVICES: [&str; 2] = ["small-phone", "small-phone,clock=wall"];
const SECONDS: u64 = 10;
const EVENTS_A_MILLISECOND: u64 = 2;
const FRAME_MILLIS: u64 = 16;

pub struct Probe {
    farm: Farm,
    app: PreparedApp,
    folder: TempDir,
}

fn camera() -> Result<Feed, Failure> {
    let picture = Frame::new(64, 48, (0..64 * 48 * 4).map(|at| at as u8 | 128).collect()).ok_or("a wrong size")?;
    Ok(Feed::of_file(FeedKind::Camera, "picture", &picture.to_png())?)
}

fn running(probe: &str, seconds: u64) -> String {
    let wait = format!("extendedWaitUntil: {{visible: Got .*, timeout: {}}}", seconds * 1000 + 20_000);
    format!("- tapOn: {{id: edit}}\n- inputText: {probe} {seconds}\n- tapOn: Run\n- {wait}\n")
}

fn shown(screen: &Screen) -> String {
    screen.nodes().find_map(|(_, node)| node.text.clone().filter(|text| text.starts_with("Got "))).unwrap_or_default()
}

impl Probe {
    pub fn new(farm: Farm) -> Result<Self, Failure> {
        let app = farm.prepare(&retake_testkit::checkout().join("tests/apps/world.apk"), &farm.user_key()?)?;
        Ok(Self { farm, app, folder: TempDir::new()? })
    }

    pub fn rate(&self) -> Result<(), Failure> {
        let events = (SECONDS - 1) * 1000 * EVENTS_A_MILLISECOND;
        let readings =
            (0..events).map(|event| (event / EVENTS_A_MILLISECOND, 1, vec![event as f32, 0.0, 9.8])).collect();
        let feeds = vec![Feed::Sensors { readings }, camera()?];
        for device in DEVICES {
            let recording = self.record(device, &running("load", SECONDS), feeds.clone())?;
            let last = recording.steps.last().and_then(|step| step.after).ok_or("the recording has no last screen")?;
            let tree = self
                .replay(device, &recording)?
                .steps
                .pop()
                .and_then(|step| step.tree)
                .ok_or("the replay has no last screen")?;
            println!(
                "{device}, {events} events fed in {} s, frames for {SECONDS} s; the recording holds {:?}",
                SECONDS - 1,
                recording.streams
            );
            println!("  recording: {}", shown(&recording.screen(last.screen)?));
            println!("  replay:    {}", shown(&serde_json::from_slice(&fs::read(self.folder.path().join(tree))?)?));
        }
        Ok(())
    }

    /// Times count from the launch, in the recording and in the replay, so any drift shows.
    pub fn timing(&self) -> Result<(), Failure> {
        let commands = "- swipe: {start: '10%,55%', end: '90%,55%', duration: 600}\n- tapOn: Run\n".repeat(15);
        let recording = self.record(DEVICES[1], &commands, Vec::new())?;
        let touches = |step: &retake_recording::Step| match &step.action {
            Action::Gesture(gesture) => gesture.touches.iter().map(|touch| step.at + touch.after).collect(),
            _ => Vec::new(),
        };
        let recorded: Vec<u64> = recording.steps.iter().flat_map(touches).collect();
        let mut device = self.farm.device(&self.app, &DEVICES[1].parse()?, &Cancel::default())?;
        let report = retake_replay::replay(device.as_mut(), &recording, &ReplayOptions::default(), self.folder.path())?;
        let launched = device.now() - report.device_ms;
        let log = fs::read_to_string(self.folder.path().join(report.log.unwrap_or_default()))?;
        let landed: Vec<u64> = log.lines().filter_map(|line| line.split_once(" Touch: ")?.1.parse().ok()).collect();
        let late = |(then, now): (&u64, &u64)| (now - launched) as i64 - (then - recording.steps[0].at) as i64;
        let mut errors: Vec<i64> = recorded.iter().zip(&landed).map(late).collect();
        errors.sort_unstable();
        let within = errors.iter().filter(|error| error.unsigned_abs() <= FRAME_MILLIS).count();
        println!("{} of {} events landed, {within} within {FRAME_MILLIS} ms", landed.len(), recorded.len());
        let spread =
            [0, 1, 25, 50, 75, 99, 100].map(|percent| errors.get(errors.len().saturating_sub(1) * percent / 100));
        println!(
            "Milliseconds late at 0, 1, 25, 50, 75, 99 and 100%: {:?}",
            spread.iter().flatten().collect::<Vec<_>>()
        );
        Ok(())
    }

    pub fn memory(&self) -> Result<(), Failure> {
        let [short, long] = [3, 30].map(|minutes| {
            std::thread::scope(|scope| {
                let recording = scope.spawn(|| {
                    let recorded = camera()
                        .and_then(|camera| self.record(DEVICES[0], &running("trickle", minutes * 60), vec![camera]));
                    recorded.map(|recording| recording.streams).map_err(|error| error.to_string())
                });
                let mut peak = [0, 0];
                while !recording.is_finished() {
                    let now = usage::pages();
                    peak = [peak[0].max(now[0]), peak[1].max(now[1])];
                    std::thread::sleep(Duration::from_millis(50));
                }
                println!("{minutes} minutes: {:?}", recording.join().expect("recording does not panic")?);
                Ok::<_, String>(peak.map(|pages| pages as f64))
            })
        });
        let (short, long) = (short?, long?);
        println!(
            "Peak memory, 30 minutes over 3: {:.2} on the host, {:.2} on the device",
            long[0] / short[0],
            long[1] / short[1]
        );
        Ok(())
    }

    fn record(&self, device: &str, commands: &str, feeds: Vec<Feed>) -> Result<Recording, Failure> {
        let flow = retake_script::parse_flow(
            format!("appId: {}\n---\n{commands}", self.app.identity.package).as_bytes(),
            &Env::new(),
        )?;
        let (file, options) =
            (self.folder.path().join("it.retake"), RecordOptions { feeds, ..RecordOptions::default() });
        self.farm.record(&self.app, &device.parse()?, &flow, &options, &file, &Cancel::default())?;
        Ok(Recording::open(&file)?)
    }

    fn replay(&self, device: &str, recording: &Recording) -> Result<ReplayReport, Failure> {
        Ok(self.farm.replay(
            &self.app,
            &device.parse()?,
            recording,
            &ReplayOptions::default(),
            self.folder.path(),
            &Cancel::default(),
        )?)
    }
}
