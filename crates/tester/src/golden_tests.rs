//! Checks that the notes are read from the golden messages, which JUnit checks that the agent writes.

use retake_recording::step::{Launch, SystemAction};
use retake_testkit::{GoldenMessages, one_of_each};

use super::HostMessage;

const TIME: u64 = 9000;

#[test]
fn notes_are_read() {
    let mut golden = GoldenMessages::read("tester-note");
    let mut read = |name: &str| serde_json::from_str::<HostMessage>(&golden.take(name)).expect(name);
    let notes = one_of_each! {
        "begin": HostMessage::Begin { .. } => read("begin"),
        "act": HostMessage::Act { .. } => read("act"),
        "system-home": HostMessage::System { .. } => read("system-home"),
        "settled": HostMessage::Settled { .. } => read("settled"),
        "end": HostMessage::End => read("end"),
    };
    for (_, note) in notes {
        match note {
            HostMessage::Begin { version, device, clock } => {
                assert_eq!((version, device.name.as_str(), device.api), (1, "Small Phone", 35));
                assert_eq!((device.width, device.height, device.dpi), (720, 1280, 320));
                assert_eq!((device.locale.as_str(), device.font_scale), ("en-US", 1.0));
                assert_eq!((clock.wall, clock.uptime, clock.simulated), (1_768_469_400_000, TIME, false));
            }
            HostMessage::Act { time } => assert_eq!(time, TIME),
            HostMessage::System { time, act } => assert_eq!((time, act), (TIME, SystemAction::Home)),
            HostMessage::Settled { time, screen } => assert_eq!((time, screen.width), (TIME, 720)),
            HostMessage::End => {}
        }
    }
    for (name, expected) in [
        ("system-launch", SystemAction::Launch(Launch::default())),
        ("system-rotate", SystemAction::Rotate { landscape: true }),
        ("system-theme", SystemAction::Theme { dark: true }),
    ] {
        assert!(matches!(read(name), HostMessage::System { act, .. } if act == expected), "{name}");
    }
    golden.assert_all_checked();
}
