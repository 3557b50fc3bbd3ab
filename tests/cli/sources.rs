//! Feeds, streams and states, by their flags.

use crate::*;

fn world() -> Desk {
    Desk::with_app(&retake_testkit::checkout().join("tests/apps/world.apk"))
}

#[test]
fn a_login_with_a_redirect_is_a_prefix_or_a_saved_state() {
    let desk = world();
    desk.flow("login", "tapOn: {id: edit}; inputText: login; tapOn: Run; assertVisible: Got signed in as ada");
    let feed = "--feed redirect=world://back?user=ada&state={state}";
    desk.json(
        &format!("record app.apk -d small-phone --script login.yaml -o login.retake {feed} --save-state ada.zip"),
        0,
    );
    let streams = &desk.json("inspect login.retake", 0)["streams"];
    assert!(streams["intents"] == 1 && streams["random"] == 1, "{streams}");
    desk.replay("login.retake -d small-phone --live random", 10);

    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&desk.path("ada.zip").metadata().unwrap()) & 0o777, 0o600);
    desk.flow("next", "assertVisible: 'Account: ada'");
    desk.replay("next.yaml -d small-phone --state ada.zip", 0);
    desk.json("record app.apk -d small-phone --script next.yaml -o next.retake --prefix login.retake", 0);
    desk.replay("next.retake -d small-phone", 0);
}

#[test]
fn what_cannot_be_fed_or_restored_is_refused_before_a_device_starts() {
    let desk = world();
    desk.flow("it", "back");
    desk.write("note.txt", "no picture, sound, route or zip");
    for (arguments, words) in [
        ("record --feed smell=roses", "is not location, sensors"),
        ("record --feed camera=note.txt", "no PNG"),
        ("record --feed audio=note.txt", "not a WAV"),
        ("record --feed location=note.txt", "not GPX"),
        ("record --feed location=91,0", "LATITUDE,LONGITUDE"),
        ("record --feed picker=absent.txt", "is not a file"),
        ("record --watch file:../other", "within the app's data"),
        ("record --trust note.txt", "no certificate"),
        ("record --stand-in api.test=localhost", "localhost:8000"),
        ("replay --state note.txt", "not an app's state"),
        ("replay --live weather", "is not a stream"),
        ("replay --ignore region:50,0,10,10", "in percent"),
    ] {
        let (command, flags) = arguments.split_once(' ').unwrap();
        let rest = if command == "record" { "--script it.yaml -o it.retake" } else { "it.yaml" };
        let failure = desk.json(&format!("{command} app.apk {rest} -d small-phone {flags}"), 2);
        assert!(text(&failure["detail"]).contains(words), "{arguments}: {failure}");
    }
}
