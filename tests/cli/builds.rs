//! A recording with no assertions, replayed on other builds of its app.

use serde_json::Value;

use crate::{Desk, items, text};

const DEVICES: &str = "-d pixel-8 -d pixel-tablet -d pixel-8,locale=fr";

pub(crate) fn recorded(commands: &str) -> Desk {
    let desk = Desk::with_app(&retake_testkit::checkout().join("tests/apps/checkout.apk"));
    desk.record("order", commands);
    desk
}

/// Makes `app.apk` another build, which has these faults too.
pub(crate) fn rebuild(desk: &Desk, faults: &[&str]) {
    let file = std::fs::File::options().read(true).write(true).open(desk.path("app.apk")).unwrap();
    let mut zip = zip::ZipWriter::new_append(file).unwrap();
    for fault in faults {
        zip.start_file(format!("assets/faults/{fault}"), zip::write::SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap();
}

fn outcomes(replays: &[Value]) -> Vec<&str> {
    replays.iter().map(|replay| text(&replay["outcome"])).collect()
}

#[test]
fn every_kind_of_wrong_output_is_named_on_each_device() {
    let desk = recorded("tapOn: Pay");
    rebuild(&desk, &["total", "ink", "drawing", "toast", "preference", "row", "file", "request"]);
    let everywhere = [
        "\"Thank you\" cannot be read",
        "the toast \"Card declined\"",
        "lacks ‹account.xml: <boolean name=\"paid\"",
        "\"databases/orders.db/orders\" has",
        "state=void",
    ];
    let on_its_own = [
        "\"Due at 7:00 PM: $18\", where the recording has \"Due at 7:00 AM: $18\"",
        "draws another picture",
        "the preference \"account/paid\" is absent",
        "‹last-order: kettle›",
    ];
    let replays = desk.replay(&format!("order.retake {DEVICES} --junit out.xml --summary out.md"), 10);
    for (replay, more) in replays.iter().zip([&on_its_own[..], &[], &[]]) {
        let differences = items(&replay["steps"][1]["differences"]).iter().map(text).collect::<Vec<_>>().join("\n");
        assert_eq!((text(&replay["outcome"]), &replay["failed_step"]), ("diverged", &1.into()));
        let is_named = everywhere.iter().chain(more).all(|one| differences.contains(one));
        assert!(is_named, "{}: {differences}", replay["device"]);
    }
    for report in ["out.xml", "out.md"].map(|name| desk.read(name)) {
        assert!(report.contains("step 2 (Tap ") && !report.contains("differs after step 2"), "said once: {report}");
    }
}

#[test]
fn what_another_device_cannot_compare_is_taken_from_the_recordings_own() {
    let desk = recorded("tapOn: Pay");
    rebuild(&desk, &["drawing"]);
    for replay in desk.replay("order.retake -d pixel-tablet -d pixel-8,locale=fr", 10) {
        let reason = text(&replay["reason"]);
        assert!(reason.contains("on pixel-8, which made the recording, the view \"custom\" draws another"), "{reason}");
    }
}

#[test]
fn a_build_that_works_passes_and_a_fault_counts_only_where_it_shows() {
    let desk = recorded("tapOn: Pay");
    rebuild(&desk, &["none"]);
    let replays = desk.replay(&format!("order.retake {DEVICES}"), 0);
    assert!(replays[0]["steps"][1]["differences"].to_string().contains("Receipt"), "its number is volatile");

    rebuild(&desk, &["phone", "file"]);
    let replays = desk.replay(&format!("order.retake {DEVICES} --ignore key:last-order"), 10);
    assert_eq!(outcomes(&replays), ["diverged", "passed", "diverged"]);
}

#[test]
fn a_build_that_is_only_slower_passes_and_one_that_draws_otherwise_too_does_not() {
    let desk = recorded("tapOn: Pay");
    rebuild(&desk, &["slow"]);
    desk.replay("order.retake -d pixel-8", 0);
    rebuild(&desk, &["drawing"]);
    let replays = desk.replay("order.retake -d pixel-8", 10);
    assert!(text(&replays[0]["reason"]).contains("draws another picture"), "{}", replays[0]["reason"]);
}

#[test]
fn a_replay_is_still_on_time_after_a_second_launch() {
    let desk = recorded("launchApp; tapOn: Pay");
    let replays = desk.replay("order.retake -d pixel-8", 0);
    let trace = desk.read(text(&replays[0]["trace"]));
    let lags: Vec<_> =
        trace.lines().skip(1).map(|step| serde_json::from_str::<Value>(step).unwrap()["lag_ms"].clone()).collect();
    assert_eq!(lags, [0; 3]);
}

#[test]
fn an_intent_and_a_header_are_compared() {
    let desk = recorded("tapOn: Pay");
    desk.record("share", "tapOn: Share");
    rebuild(&desk, &["intent", "header"]);
    let replays = desk.replay("share.retake order.retake -d pixel-8", 10);
    for (replay, named) in replays.iter().zip(["A teapot", "x-currency: EUR"]) {
        assert!(replay["reason"].to_string().contains(named), "{}", replay["reason"]);
    }
}

#[test]
fn a_write_that_only_a_tablet_loses_fails_there_on_the_recorded_build() {
    let desk = recorded("tapOn: Pay");
    rebuild(&desk, &["tablet"]);
    desk.record("order", "tapOn: Pay");
    let replays = desk.replay(&format!("order.retake {DEVICES}"), 10);
    assert_eq!(outcomes(&replays), ["passed", "diverged", "passed"]);
    assert!(text(&replays[1]["reason"]).contains("the app did not send ‹POST https://checkout.test/orders"));
}
