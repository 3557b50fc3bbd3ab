//! Whole files in other tools' formats, written for these tests.

use std::path::Path;

use retake_recording::Flow;
use retake_recording::flow::Op;
use retake_script::{Env, ExportFormat, ScriptError};

use crate::export::{exported, plain};
use crate::import::timeline;
use crate::*;

fn fixtures(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder)
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(fixtures(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn load(path: &Path) -> Result<Flow, ScriptError> {
    retake_script::load_flow(path, &Env::new())
}

#[test]
fn maestro_flows_import_and_export_unless_they_need_javascript() {
    let flow = load(&fixtures("maestro").join("sow.yaml")).unwrap();
    let commands = timeline(&flow);
    let after_the_sub_flow = [
        r#"Tap id "org.example.garden:id/add""#,
        r#"Type "Beans""#,
        "Erase up to 2 characters",
        "Press Enter",
        r#"Scroll down to "Bed [0-9]+""#,
        r#"Double-tap "Sow""#,
        r#"Long-press "Bed 1" (index 1)"#,
        "Swipe from the point 90%,50% to 10%,50%",
        "Wait until the screen is still",
        r#"Check that "Sown" is visible"#,
        r#"Check that "Weeds" is not visible"#,
        "Move the device",
        "Turn to landscape",
        "Stop the app",
    ];
    assert_eq!(commands[commands.len() - after_the_sub_flow.len()..], after_the_sub_flow);
    assert_eq!(plain(&exported(&flow.clone().into(), ExportFormat::Maestro).0.commands), plain(&flow.commands));
    for path in files("maestro/javascript") {
        let error = load(&path).unwrap_err();
        assert!(error.at.line == 4 && error.message.contains("JavaScript"), "{path:?}: {error}");
    }
}

#[test]
fn robo_scripts_keep_every_action_and_its_time() {
    let recorded = [
        r#"1000: Tap "Open the shed""#,
        r#"2500: Type "Runner beans" in id "org.example.garden:id/name""#,
        "3100: Press Enter",
        r#"5000: Tap a view at position 2 in id "org.example.garden:id/beds""#,
        r#"6200: Tap "Water \(2 l\)""#,
        "6300: Wait 800 ms",
        r#"8000: Long-press "Sow" with id "org.example.garden:id/sow""#,
        "10000: Press Back",
    ];
    let staged = [r#"1000: Tap "Sow" with id "org.example.garden:id/sow""#, "1700: Press Back"];
    for (name, expected) in [("recorded.json", &recorded[..]), ("with-a-crawl-stage.json", &staged)] {
        let path = fixtures("robo").join(name);
        let flow = load(&path).unwrap();
        assert_eq!(timeline(&flow), expected);
        assert_eq!(
            plain(&exported(&flow.clone().into(), ExportFormat::Robo).0.commands),
            plain(&flow.commands),
            "{path:?}"
        );
        assert!(exported(&flow.into(), ExportFormat::Maestro).0.commands.len() > 1);
    }
}

#[test]
fn getevent_logs_give_their_gestures() {
    let folder = fixtures("getevent");
    let read = |name: &str| load(&folder.join(format!("{name}.txt")));
    for (name, expected) in [
        ("lt-device-list-and-tap", &["1000: Tap the point 300,1500 for 90"][..]),
        ("lt-two-finger-tap", &["1000: Touch the point 200,600 with several fingers for 70"]),
        (
            "lt-repeated-position",
            &["1000: Tap the point 16000,24000 for 100", "3500: Tap the point 16000,24000 for 120"],
        ),
        ("t-protocol-a", &["1000: Tap the point 240,400 for 110"]),
        ("raw-two-fingers", &["1000: Touch the point 100,200 with several fingers for 24"]),
        ("lt-sensor-noise", &[]),
    ] {
        assert_eq!(timeline(&read(name).unwrap()), expected, "{name}");
    }
    let flow = read("lt-slots-used-again").unwrap();
    let touches = flow
        .commands
        .iter()
        .flat_map(|command| if let Op::Gesture { gesture, .. } = &command.op { &gesture.touches[..] } else { &[] });
    let count = |phase| touches.clone().filter(|touch| touch.value.phase == phase).count();
    assert_eq!((count(Phase::Down), count(Phase::Up)), (4, 4), "the log has 4 contacts");
    for description in ["lp-touchscreen", "p-keyboard"] {
        assert!(read(description).unwrap_err().message.contains("holds no events"));
    }
}

#[test]
fn monkey_logs_give_their_gestures_and_crashes() {
    let folder = fixtures("monkey");
    let read = |name: &str| load(&folder.join(format!("{name}.txt"))).unwrap();
    let crashed = read("verbose-java-crash");
    assert_eq!(timeline(&crashed), ["1100: Tap the point 240,96 for 0"]);
    assert_eq!(crashed.crash.unwrap().message.as_deref(), Some("the gate is stuck"));
    let stuck = read("verbose-anr");
    assert_eq!(timeline(&stuck), ["1200: Press Remote Dpad Right", "1300: Press Remote Dpad Down"]);
    assert_eq!(stuck.crash.unwrap().exception, "ANR");
    let commands = [
        "1000: Tap the point 120,340 for 0",
        "1500: Tap the point 600,900 for 80",
        r#"1580: Type "Beans""#,
        "2000: Press Remote Dpad Down",
        "2000: Press Back",
    ];
    assert_eq!(timeline(&read("network-protocol-commands")), commands);
    // The pauses follow from `--throttle`, and the long one from the marks of uptime.
    let whole = read("terse-throttled-run");
    let taps =
        ["1200: Tap the point 50,60 for 0", "1400: Tap the point 700,800 for 0", "6200: Tap the point 90,1000 for 0"];
    assert_eq!(timeline(&whole), [&taps[..], &["6400: Turn to landscape"]].concat());
    let folder = TempDir::new().unwrap();
    Recording::from(whole).save(&folder.path().join("monkey.retake")).unwrap();
    Recording::open(&folder.path().join("monkey.retake")).unwrap();
}
