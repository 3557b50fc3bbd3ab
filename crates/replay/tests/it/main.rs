//! The engine on a device in memory: flows are recorded on one screen and replayed on others.
#![allow(clippy::unwrap_used)]

mod adapting;
mod fake;
mod false_passes;
mod flows;
mod patterns;
mod peers;
mod secrets;
mod segments;
mod timing;
mod verdicts;

use std::rc::Rc;
use std::sync::Arc;

use fake::*;
use retake_record::{RecordError, RecordOptions};
use retake_recording::{AppIdentity, Flow, Recording};
use retake_replay::{Control, ReplayOptions};
use retake_report::{Outcome, ReplayReport, StepStatus};
use retake_script::Env;
use tempfile::TempDir;

const PHONE: &str = "pixel-8";
const SMALL: &str = "small-phone";
const TABLET: &str = "pixel-tablet";
const FRENCH: &str = "pixel-8,locale=fr";

fn app(views: impl Fn(&State) -> View + 'static) -> App {
    Rc::new(move |state, _| views(state))
}

fn app_with_dialog(views: impl Fn(&State) -> View + 'static, dialog: impl Fn(&State) -> View + 'static) -> App {
    Rc::new(move |state, is_dialog| if is_dialog { dialog(state) } else { views(state) })
}

/// Commands with `;` between them.
fn flow(commands: &str) -> Flow {
    let lines: String = commands.split(';').map(|command| format!("- {}\n", command.trim())).collect();
    retake_script::parse_flow(format!("appId: app\n---\n{lines}").as_bytes(), &Env::new()).unwrap()
}

struct Take {
    folder: TempDir,
    recording: Recording,
}

fn try_record(
    device: &mut Fake,
    commands: &str,
    options: &RecordOptions,
    folder: &TempDir,
) -> Result<Recording, RecordError> {
    let (app, file) =
        (AppIdentity { package: "app".to_owned(), ..AppIdentity::default() }, folder.path().join("take.retake"));
    retake_record::record(device, &app, &flow(commands), options, &file).map(|_| Recording::open(&file).unwrap())
}

fn record(app: &App, profile: &str, commands: &str) -> Take {
    record_on(Fake::new(profile, app), commands)
}

/// A recording from a phone that has the app's requests, toasts and stored rows too.
fn record_with_outputs(app: &App, commands: &str) -> Take {
    record_on(Fake::new(PHONE, app).with_streams(true), commands)
}

fn record_on(mut device: Fake, commands: &str) -> Take {
    let folder = TempDir::new().unwrap();
    let recording = try_record(&mut device, commands, &RecordOptions::default(), &folder).unwrap();
    Take { folder, recording }
}

/// The flow itself in place of a recording.
fn script(commands: &str) -> Take {
    Take { folder: TempDir::new().unwrap(), recording: flow(commands).into() }
}

impl Take {
    fn replay(&self, app: &App, profile: &str) -> Played {
        self.replay_with(Fake::new(profile, app).with_streams(self.recording.header.streams), &ReplayOptions::default())
    }

    /// Replays as a search does, which asks only that each step has its effect. It so gets past a changed first screen.
    fn follow(&self, app: &App, profile: &str) -> Played {
        let (mut device, options) = (Fake::new(profile, app), ReplayOptions::default());
        let observed = retake_replay::observe(&mut device, &self.recording, &options, retake_replay::Purpose::Verdict);
        Played { report: observed.unwrap().report, device }
    }

    fn replay_with(&self, mut device: Fake, options: &ReplayOptions) -> Played {
        let report =
            retake_replay::replay(&mut device, &self.recording, options, &self.folder.path().join("out")).unwrap();
        Played { report, device }
    }

    /// Replays with controls on a phone, as the commands do. A shifted one's clock is a minute ahead.
    fn settle(&self, app: &App, mut device: Fake) -> Played {
        let (recording, options) = (&self.recording, ReplayOptions::default());
        let control = |control| {
            let own = Fake::new(PHONE, app).with_streams(recording.header.streams);
            let mut own = own.later(if control == Control::Shifted { 61_000 } else { 0 });
            Ok(retake_replay::control(&mut own, recording, &options, control)?.map(Arc::new))
        };
        let unsettled = retake_replay::replay_unsettled(&mut device, recording, &options, self.folder.path());
        Played { report: unsettled.unwrap().settle(recording, &control).unwrap(), device }
    }

    fn steps(&self) -> Vec<String> {
        self.recording.steps.iter().map(ToString::to_string).collect()
    }
}

struct Played {
    report: ReplayReport,
    device: Fake,
}

impl Played {
    /// `expected` has a word for each step: `done`, `skipped`, or its adaptations joined by `+`.
    #[track_caller]
    fn passed(self, expected: &str) -> State {
        assert_eq!(self.report.outcome, Outcome::Passed, "{:#?}", self.report);
        let word = |step: &retake_report::StepReport| match step.status {
            StepStatus::Adapted => step.adaptations.iter().map(|made| made.kind.as_str()).collect::<Vec<_>>().join("+"),
            status => format!("{status:?}").to_lowercase(),
        };
        assert_eq!(self.report.steps.iter().map(word).collect::<Vec<_>>().join(" "), expected, "{:#?}", self.report);
        self.device.state
    }

    #[track_caller]
    fn diverged(self, step: usize, why: &str) -> State {
        let report = &self.report;
        assert_eq!((report.outcome, report.failed_step), (Outcome::Diverged, Some(step)), "{report:#?}");
        assert_eq!((report.steps.len(), report.steps[step].status), (step + 1, StepStatus::Failed));
        assert!(report.reason.as_ref().unwrap().contains(why), "{:?}", report.reason);
        self.device.state
    }

    #[track_caller]
    fn inconclusive(self, why: &str) -> ReplayReport {
        let report = self.report;
        assert_eq!((report.outcome, report.failed_step), (Outcome::Inconclusive, None), "{report:#?}");
        assert!(report.reason.as_ref().unwrap().contains(why), "{:?}", report.reason);
        report
    }
}

/// A list of plays, with the chosen one's text beside it on a wide screen and in a second activity on a narrow one.
fn plays() -> App {
    app(|state| {
        let play = |index: i32| {
            let view = text(&format!("Play {index}")).id("title");
            let (is_wide, is_chosen) = (state.is_wide(), state.number("play") == index);
            view.with(|node| node.selected = is_wide && is_chosen).on_tap(move |state| {
                state.set("play", index);
                state.stack.extend((!is_wide).then(|| "Details".to_owned()));
            })
        };
        let chosen = state.number("play");
        let details = column([
            text(&format!("The text of play {chosen}")).id("body"),
            button("Like", move |state| state.set("liked", chosen + 1)).id("like"),
            text(if state.number("liked") == chosen + 1 { "Liked" } else { "Not liked" }).id("liked"),
        ]);
        let plays = list("plays", (0..40).map(play));
        match state.activity() {
            "Details" => column([toolbar([text("Details")]), details]),
            _ if state.is_wide() => column([toolbar([text("Plays")]), row([plays.width(300), details])]),
            _ => column([toolbar([text("Plays")]), plays]),
        }
    })
}

/// One button, and a label that says what it did.
fn one_button(make: impl Fn(&State) -> Vec<View> + 'static) -> App {
    app(move |state| {
        column(
            [text("Form"), text(&format!("Status: {}", state.get("status"))).id("status")]
                .into_iter()
                .chain(make(state)),
        )
    })
}

fn save() -> View {
    button("Save", |state| state.set("status", "saved")).id("save").string("save")
}
