use retake_device::DeviceError;
use retake_recording::{Action, Check, Selector};

use crate::*;

fn thrower(method: Option<&'static str>) -> App {
    one_button(move |_| vec![save().on_tap(move |state| state.thrown = method)])
}

#[test]
fn a_crash_is_recorded_and_told_from_another() {
    let take = record(&thrower(Some("save")), PHONE, "tapOn: Save; assertVisible: Never played");
    assert_eq!(take.steps(), ["Launch the app", "Tap \"Save\""]);
    for (method, expect_crash, outcome, is_recorded) in [
        (Some("save"), false, Outcome::Crashed, Some(true)),
        (Some("save"), true, Outcome::Passed, Some(true)),
        (Some("other"), true, Outcome::Crashed, Some(false)),
        (None, true, Outcome::Diverged, None),
        (None, false, Outcome::Passed, None),
    ] {
        let options = ReplayOptions { expect_crash, ..ReplayOptions::default() };
        let report = take.replay_with(Fake::new(TABLET, &thrower(method)), &options).report;
        assert_eq!(
            (report.outcome, report.crash.map(|crash| crash.recorded)),
            (outcome, is_recorded),
            "{method:?} {expect_crash}"
        );
    }
}

#[test]
fn a_wrong_check_diverges_at_its_step_with_both_screens() {
    let form = one_button(|_| vec![save()]);
    let mut take = record(&form, PHONE, "tapOn: Save; assertVisible: 'Status: saved'; tapOn: Save");
    take.recording.steps[2].action = Action::Check(Check::Visible(Selector::with_text("Status: lost")));
    let played = take.replay(&form, TABLET);
    let failed = &played.report.steps[2];
    for file in [&failed.frame, &failed.tree, &failed.expected_frame, &failed.expected_tree, &played.report.log] {
        assert!(take.folder.path().join("out").join(file.as_ref().unwrap()).is_file());
    }
    played.diverged(2, "step 3 (Check that \"Status: lost\" is visible): \"Status: lost\" is not visible");
}

#[test]
fn what_the_device_lacks_or_gets_wrong_is_never_the_apps_fault() {
    let form = one_button(|_| vec![save()]);
    let take = record(&form, PHONE, "tapOn: Save");
    let failing = |error| Fake::new(PHONE, &form).failing_after(1, error);
    for (error, outcome) in [
        (DeviceError::Fault("lost".into()), Outcome::Error),
        (DeviceError::Unsupported("WebView".into()), Outcome::Unsupported),
    ] {
        let report = take.replay_with(failing(error.clone()), &ReplayOptions::default()).report;
        assert_eq!((report.outcome, report.crash), (outcome, None));
        assert!(report.reason.unwrap().ends_with(&error.to_string()));
    }
    let cancelled = retake_replay::replay(
        &mut failing(DeviceError::Cancelled),
        &take.recording,
        &ReplayOptions::default(),
        take.folder.path(),
    );
    assert_eq!(cancelled, Err(retake_replay::Cancelled));
}

#[test]
fn a_reworded_string_is_reported_and_fails_only_a_strict_replay() {
    let form = |footer: &'static str| one_button(move |_| vec![save(), text("Help"), text(footer).string("footer")]);
    let take = record(&form("Thanks"), PHONE, "tapOn: Save");
    let (played, difference) =
        (take.replay(&form("Thank you"), PHONE), "the screen shows \"Thank you\", where the recording has \"Thanks\"");
    assert_eq!((played.report.fidelity.checked, played.report.fidelity.matched), (2, 0));
    assert_eq!(played.report.steps[1].differences, [difference]);
    played.passed("done done");
    let strict = ReplayOptions { strict: true, ..ReplayOptions::default() };
    take.replay_with(Fake::new(PHONE, &form("Thank you")), &strict).diverged(0, difference);
}

#[test]
fn a_speculative_move_that_writes_is_reported_and_not_green() {
    let menu = |writes: bool| {
        let share = || button("Share", |state| (_, state.overlay) = (state.set("status", "shared"), None));
        let share = move || share().with(|node| node.menu_item = Some("share".to_owned()));
        let more = button("", move |state| {
            state.overlay = Some("menu".to_owned());
            state.rows.extend(writes.then(|| "opened the menu".to_owned()));
        });
        let more = more.with(|node| node.description = Some("More options".to_owned()));
        let bar = move |state: &State| toolbar([text("Title"), if state.width > 400 { share() } else { more.clone() }]);
        app_with_dialog(move |state| column([bar(state), text(state.get("status"))]), move |_| list("menu", [share()]))
    };
    let take = record_with_outputs(&menu(true), "tapOn: Share");
    take.replay(&menu(false), SMALL).passed("done overflow");
    let report = take.replay(&menu(true), SMALL).inconclusive("A move that Retake tried may be why");
    assert!(report.reason.unwrap().contains("opened the menu"));
    assert_eq!(report.steps[1].adaptations[0].kind, "overflow");
}

#[test]
fn an_effect_that_no_screen_has_shown_by_the_end_is_inconclusive() {
    let log = app(|state| {
        let line = |index: i32| match index {
            0 => save(),
            13 => text(&format!("Status: {}", state.get("status"))),
            _ => text(&format!("Line {index}")),
        };
        list("lines", (0..14).map(line))
    });
    record(&log, PHONE, "tapOn: Save")
        .replay(&log, SMALL)
        .inconclusive("never showed that the screen shows \"Status: saved\"");
    record(&log, PHONE, "tapOn: Save; assertVisible: 'Status: saved'").replay(&log, SMALL).passed("done done scroll");
}

#[test]
fn a_gap_of_the_device_that_the_app_has_touched_is_inconclusive() {
    let touch = |state: &mut State| {
        state.gaps.push("the app asked for Bluetooth".to_owned());
        state.set("status", "saved");
    };
    let take = record(&one_button(|_| vec![save()]), PHONE, "tapOn: Save");
    take.replay(&one_button(move |_| vec![save().on_tap(touch)]), PHONE)
        .inconclusive("the app asked for Bluetooth, and the app went on without it; replay it on a real device");
}

#[test]
fn an_interrupted_recording_replays_as_far_as_it_goes_and_is_inconclusive() {
    let folder = TempDir::new().unwrap();
    let mut device = Fake::new(PHONE, &plays()).failing_after(4, DeviceError::Cancelled);
    let error =
        try_record(&mut device, "tapOn: Play 1; back; tapOn: Play 2", &RecordOptions::default(), &folder).unwrap_err();
    let RecordError::Device { error: DeviceError::Cancelled, partial: Some(partial) } = error else {
        panic!("{error:?}")
    };
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1, "only the partial recording is left");
    let played = Take { recording: Recording::open(&partial).unwrap(), folder }.replay(&plays(), PHONE);
    assert!(played.report.reason.as_ref().unwrap().contains("incomplete"));
    assert_eq!((played.report.outcome, played.report.steps.len()), (Outcome::Inconclusive, 3));
}

#[test]
fn a_failed_assertion_names_its_line_and_ends_the_partial_recording() {
    let folder = TempDir::new().unwrap();
    let error = try_record(
        &mut Fake::new(PHONE, &plays()),
        "tapOn: Play 1; assertVisible: Hamlet",
        &RecordOptions::default(),
        &folder,
    );
    let Err(RecordError::Diverged { reason, partial: Some(partial) }) = error else { panic!("{error:?}") };
    assert_eq!(reason, "line 4: \"Hamlet\" is not visible");
    Take { recording: Recording::open(&partial).unwrap(), folder }
        .replay(&plays(), PHONE)
        .diverged(2, "is not visible");
}

#[test]
fn bad_requests_are_known_before_a_device_starts() {
    let take = record(&plays(), PHONE, "launchApp");
    assert_eq!(ReplayOptions::default().check(&take.recording, "other.app").unwrap_err().code(), "wrong_app");
    let expecting = ReplayOptions { expect_crash: true, ..ReplayOptions::default() };
    assert_eq!(expecting.check(&take.recording, "app").unwrap_err().code(), "no_recorded_crash");
    let unset = ReplayOptions::default().check(&script("back; inputText: ${NAME}").recording, "app").unwrap_err();
    assert!(unset.to_string().starts_with("line 4: NAME has no value"), "{unset}");
}
