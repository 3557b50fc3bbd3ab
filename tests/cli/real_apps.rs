use crate::*;

/// The width and height that a PNG's header gives.
fn size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

fn api_demos() -> Desk {
    Desk::with_app(&retake_testkit::real_app("apidemos-5.0.0"))
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn api_demos_passes_on_phones_shows_its_own_bug_on_a_tablet_and_fails_a_wrong_check() {
    let desk = api_demos();
    desk.record(
        "plays",
        "tapOn: App; tapOn: Fragment; tapOn: Layout; tapOn: Henry V; assertVisible: Hear him but reason in divinity.*;
         back; tapOn: Othello; assertVisible: Virtue! a fig!.*",
    );
    let replays =
        desk.replay("plays.retake --device pixel-8 --device small-phone --device pixel-tablet --junit junit.xml", 10);
    for (replay, (device, display)) in replays.iter().zip([("pixel-8", [1080, 2400]), ("small-phone", [720, 1280])]) {
        assert_eq!([&replay["device"], &replay["recording"], &replay["outcome"]], [device, "plays", "passed"]);
        assert!(column(replay, "frame").iter().all(|frame| size(&std::fs::read(desk.path(frame)).unwrap()) == display));
        assert!(desk.read(column(replay, "tree").last().unwrap()).contains("Virtue! a fig!"));
    }
    assert_eq!(column(&replays[0], "status"), ["done"; 9]);
    // A snapshot after each step, and one as each activity is entered and left.
    assert_eq!(replays[0]["fidelity"], serde_json::json!({"checked": 22, "matched": 22}));
    // With two panes, the app puts every play but the first in a container that none of its layouts has.
    assert_eq!((text(&replays[2]["outcome"]), &replays[2]["failed_step"]), ("crashed", &4.into()));
    assert!(text(&replays[2]["crash"]["message"]).contains("No view found for id 0x7f090007"));
    assert_eq!(desk.read("junit.xml").matches("<testcase ").count(), 3);
    assert!(desk.read("out/index.html").contains("Henry V"));

    desk.edit("plays.retake", "wrong.retake", "events.jsonl", ("divinity.*", "geometry.*"));
    let wrong = &desk.replay("wrong.retake --device pixel-8", 10)[0];
    assert_eq!((text(&wrong["outcome"]), &wrong["failed_step"]), ("diverged", &5.into()));
    assert_eq!(column(wrong, "status")[4..], ["done", "failed"]);
    assert!(desk.path(text(&wrong["steps"][5]["expected_frame"])).is_file());
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn with_two_panes_api_demos_is_scrolled_and_its_back_is_skipped() {
    let desk = api_demos();
    desk.record(
        "first",
        "tapOn: App; tapOn: Fragment; tapOn: Layout; tapOn: Henry IV (1); assertVisible: So shaken as we are.*; back;
         assertVisible: King Lear",
    );
    let replays = desk.replay("first.retake --device pixel-tablet --device pixel-8,orientation=landscape", 0);
    assert_eq!(column(&replays[0], "status")[3..], ["done", "skipped", "done", "skipped", "done"]);
    assert_eq!(column(&replays[1], "status")[3..], ["adapted", "skipped", "done", "skipped", "adapted"]);
    assert_eq!(replays[1]["steps"][3]["adaptations"][0]["kind"], "scroll");
}

#[test]
fn the_sample_recording_passes_at_the_fast_pace_on_a_phone_and_a_tablet() {
    let sample = retake_testkit::checkout().join("sample");
    let desk = Desk::with_app(&sample.join("sample.apk"));
    std::fs::copy(sample.join("sample.retake"), desk.path("sample.retake")).unwrap();
    let replays = desk.replay("sample.retake --device pixel-8 --device pixel-tablet --pace fast", 0);
    let back = column(&replays[0], "description").iter().position(|step| step == "Press Back").unwrap();
    assert_eq!([0, 1].map(|device| column(&replays[device], "status")[back].clone()), ["done", "skipped"]);
    assert!(column(&replays[1], "description").last().unwrap().contains("Edit note"));
}
