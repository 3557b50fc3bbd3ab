use retake_recording::Flow;
use retake_recording::flow::Op;
use retake_script::Env;

use crate::*;

fn parse(text: &str) -> Flow {
    retake_script::parse_flow(text.as_bytes(), &Env::new()).unwrap()
}

/// Each command after the launch: its time, its words, and for a gesture how long it lasts.
pub fn timeline(flow: &Flow) -> Vec<String> {
    let line = |command: &retake_recording::flow::Command| {
        let at = command.at.map(|at| format!("{at}: ")).unwrap_or_default();
        match &command.op {
            Op::Gesture { gesture, .. } => format!("{at}{command} for {}", gesture.touches.last().unwrap().after),
            _ => format!("{at}{command}"),
        }
    };
    flow.commands.iter().skip(1).map(line).collect()
}

#[test]
fn getevent_follows_slots_keys_and_the_range_of_its_panel() {
    let flow = parse(
        "add device 1: /dev/input/event2\n    ABS (0003): 0035  : value 0, min 0, max 2159, fuzz 0\n  0036  : value 0, min 0, max 4799, fuzz 0
        [ 10.000000] /dev/input/event2: 0003 0039 00000007\n[ 10.000000] /dev/input/event2: 0003 0035 00000064
        [ 10.000000] /dev/input/event2: 0003 0036 000000c8\n[ 10.000000] /dev/input/event2: 0000 0000 00000000
        [ 10.020000] /dev/input/event5: 0003 0000 00000fff\n[ 10.020000] /dev/input/event5: 0000 0000 00000000
        [ 10.700400] /dev/input/event2: 0003 0039 ffffffff\n[ 10.700400] /dev/input/event2: 0000 0000 00000000
        [ 12.000000] /dev/input/event1: EV_KEY KEY_BACK DOWN\n[ 12.100000] /dev/input/event1: EV_KEY KEY_BACK UP
        [ 13.000000] /dev/input/event1: EV_KEY KEY_POWER DOWN",
    );
    assert_eq!(timeline(&flow), ["1000: Long-press the point 100,200 for 700", "3000: Press Back"]);
    assert!(matches!(flow.commands[1].op, Op::Gesture { surface: Some((2160, 4800)), .. }));
    assert_eq!(flow.notes, ["presses of other keys than a phone's are left out (1 in all, from line 14)"]);
}

#[test]
fn getevent_follows_two_fingers_without_slots() {
    let contact = |x: u32| format!("0003 0035 {x:08x}\n0003 0036 00000010\n0000 0002 00000000\n");
    let reports =
        [contact(10), contact(10) + &contact(300), contact(20) + &contact(200), "0000 0002 00000000\n".to_owned()];
    let flow = parse(&reports.map(|report| report + "0000 0000 00000000\n").concat());
    let Op::Gesture { gesture, .. } = &flow.commands[1].op else { panic!("{flow:?}") };
    let touches: Vec<_> = gesture.touches.iter().map(|touch| (touch.value.phase, touch.value.pointers.len())).collect();
    assert_eq!(touches, [(Phase::Down, 1), (Phase::Down, 2), (Phase::Move, 2), (Phase::Up, 2), (Phase::Up, 1)]);
}

#[test]
fn a_monkey_log_gives_gestures_pauses_and_its_crash() {
    let flow = parse(
        ":Monkey: seed=1 count=9\n:AllowPackage: app\n:Switch: #Intent;end\nSleeping for 300 milliseconds
:Sending Touch (ACTION_DOWN): 0:(10.0,20.0)\n:Sending Touch (ACTION_POINTER_DOWN 1): 0:(10.0,20.0) 1:(90.0,90.0)
:Sending Touch (ACTION_POINTER_UP 1): 0:(10.0,20.0) 1:(95.0,99.0)\n:Sending Touch (ACTION_UP): 0:(10.0,20.0)
Sleeping for 300 milliseconds\n:Sending rotation degree=1, persist=true\n:Sending Key (ACTION_DOWN): 4    // KEYCODE_BACK
// CRASH: app (pid 1)\n// Short Msg: java.lang.Error\n// Long Msg: java.lang.Error: no\n// java.lang.Error: no\n// \tat app.A.b(A.java:1)\n// ",
    );
    assert_eq!(
        timeline(&flow),
        ["1300: Touch the point 10,20 with several fingers for 0", "1600: Turn to landscape", "1600: Press Back"]
    );
    let crash = Recording::from(flow).crash.unwrap().crash;
    assert_eq!((&*crash.exception, &*crash.stack), ("java.lang.Error", "java.lang.Error: no\n\tat app.A.b(A.java:1)"));
}

pub const ROBO: &str = r#"# A comment
"roboscript": {"executionMode": {"strict": true}}
[{"eventType": "VIEW_CLICKED", "timestamp": 5000, "elementDescriptors": [{"text": "Pay (now) \ud83d\ude00", "resourceId": ""}]},
 // Another
 {"eventType": "ENTER_TEXT", "timestamp": "7500", "replacementText": "Bo",
  "elementDescriptors": [{"resourceId": "__%APP_PACKAGE_NAME%__:id/name", "text": "old"}]},
 {"eventType": "LIST_ITEM_CLICKED", "elementDescriptors": [
   {"className": "Row", "adapterViewChildPosition": 3}, {"resourceId": "app:id/list"}, {"resourceId": "app:id/root"}]},
 {"eventType": "POINT_TAP", "pointTapXPercent": 50, "pointTapYPercent": 10},
 {"eventType": "ONE_POINT_GESTURE", "coordinates": "(10%,50%)->(90%,50%)"},
 {"eventType": "ASSERTION", "contextDescriptor": {"condition": "element_checked", "negateCondition": true, "visionText": "Gift"}},
 {"eventType": "PRESSED_BACK", "contextDescriptor": {"condition": "element_present", "elementDescriptors": [{"textRegex": "Ad.*"}]}}]"#;

#[test]
fn a_robo_script_gives_selectors_and_times() {
    let expected = [
        r#"1000: Tap "Pay \(now\) 😀""#,
        r#"3500: Type "Bo" in id "name""#,
        "3500: Press Enter",
        r#"Tap a view at position 3 in id "app:id/list""#,
        "Tap the point 50%,10%",
        "Swipe from the point 10%,50% to 90%,50%",
        r#"Check that "Gift" (checked) is not visible"#,
        r#"Run 1 commands if "Ad.*" is visible"#,
    ];
    assert_eq!(timeline(&parse(ROBO)), expected);
}

#[test]
fn what_cannot_be_imported_is_refused_by_line() {
    for (text, expected) in [
        (ROBO.replace("POINT_TAP", "ADB_SHELL_COMMAND"), "line 9: this runs a shell command"),
        (ROBO.replace("ASSERTION", "WINK"), "line 11: unknown eventType \"WINK\""),
        (ROBO[..200].to_owned(), "line 3: this is not valid JSON"),
        ("tap 1 2\nwink".to_owned(), "line 2: \"wink\" is not a monkey command"),
    ] {
        let message = retake_script::parse_flow(text.as_bytes(), &Env::new()).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
