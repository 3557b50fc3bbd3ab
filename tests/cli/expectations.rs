//! Expectations that a person writes or edits, calibration, and what ends as inconclusive.

use crate::builds::{rebuild, recorded};
use crate::{Desk, text};

fn fixture(name: &str) -> Desk {
    Desk::with_app(&retake_testkit::checkout().join(format!("tests/apps/{name}.apk")))
}

#[test]
fn an_edited_list_is_what_the_recording_expects_from_then_on() {
    let desk = recorded("tapOn: Pay");
    let listed = desk.run("expectations order.retake").stdout;
    assert!(listed.contains("label: \"Receipt {*}\"") && listed.contains("state=paid&note=Receipt {*}"), "{listed}");

    let kept = listed.lines().filter(|line| !line.contains("last-order")).map(|line| format!("{line}\r\n"));
    let edited = kept.collect::<String>().replace("7:00 AM", "7:00 {*}M");
    desk.write("list.yaml", format!("\u{feff}{}", edited.replace("steps: 2", "2.new1 toast: Card declined\nsteps: 2")));
    desk.json("expectations order.retake --from list.yaml -o edited.retake", 0);
    let reason = desk.replay("edited.retake -d pixel-8", 10)[0]["reason"].to_string();
    assert!(reason.contains("did not show the toast") && reason.contains("Card declined"), "{reason}");

    rebuild(&desk, &["total", "file", "toast"]);
    desk.replay("edited.retake -d pixel-8 -d pixel-tablet", 0);

    // A list that was cut short would give up every expectation after the cut.
    desk.write("cut.yaml", &listed[..listed.find("# Step 2").unwrap()]);
    desk.json("expectations order.retake --from cut.yaml -o cut.retake", 2);
    assert!(!desk.path("cut.retake").exists());
}

#[test]
fn a_flow_asserts_on_requests_stored_data_and_intents() {
    let desk = fixture("checkout");
    let checks = [
        "assertRequest: 'POST https://checkout.test/orders state=paid{*}x-currency: USD'",
        "assertStored: 'orders.db/orders {*}\"cents\":\"1800\"'",
        "assertNotStored: kettle",
        "assertNoIntent: teapot; tapOn: Share; assertIntent: A teapot",
    ];
    desk.flow("all", &format!("assertNoRequest: POST; tapOn: Pay; {}", checks.join(";")));
    desk.replay("all.yaml -d pixel-8", 0);

    rebuild(&desk, &["header", "row", "file", "intent"]);
    checks.iter().enumerate().for_each(|(index, check)| desk.flow(&index.to_string(), &format!("tapOn: Pay; {check}")));
    let replays = desk.replay("0.yaml 1.yaml 2.yaml 3.yaml -d pixel-8", 10);
    for (replay, named) in replays.iter().zip(["state=paid", "1800", "kettle", "A teapot"]) {
        assert!(replay["outcome"] == "diverged" && text(&replay["reason"]).contains(named), "{}", replay["reason"]);
    }
}

#[test]
fn a_released_recording_passes_at_its_own_pace_and_is_calibrated_only_with_its_own_build() {
    let desk = Desk::with_app(&retake_testkit::checkout().join("sample/sample.apk"));
    std::fs::copy(retake_testkit::checkout().join("sample/sample.retake"), desk.path("old.retake")).unwrap();
    desk.json("calibrate app.apk old.retake -o new.retake", 0);
    for replay in desk.replay("old.retake new.retake -d pixel-8", 0) {
        assert!(!replay["steps"].to_string().contains("another picture"), "{}", replay["steps"]);
    }
    rebuild(&desk, &["none"]);
    assert_eq!(desk.json("calibrate app.apk old.retake -o other.retake", 2)["code"], "other_build");
}

#[test]
fn a_gap_of_the_device_that_the_app_outlives_is_inconclusive_in_every_output() {
    let desk = fixture("shrunk");
    for link in ["caught", "libcore-caught"] {
        desk.write(&format!("{link}.yaml"), format!("appId: ${{APP_ID}}\n---\n- openLink: fixture://{link}\n"));
    }
    let replays = desk.replay("caught.yaml libcore-caught.yaml -d pixel-8 --junit out.xml --summary out.md", 11);
    assert_eq!([&replays[0]["outcome"], &replays[1]["outcome"]], ["passed", "inconclusive"]);
    let reason = text(&replays[1]["reason"]);
    assert!(reason.contains("Compiler") && reason.contains("real device"), "{reason}");
    assert!(desk.read("out.xml").contains("type=\"inconclusive\"") && desk.read("out.md").contains("inconclusive"));
}
