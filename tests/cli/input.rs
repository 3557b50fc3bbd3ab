//! Each kind of input is recorded as what it was, and does the same on another screen.

use crate::*;

#[test]
fn dialogs_popups_menus_and_results() {
    let desk = Desk::new();
    desk.record(
        "windows",
        "tapOn: Windows; tapOn: Show dialog; tapOn: Delete; assertVisible: 'Dialog: deleted';
         tapOn: Show dialog; back; assertVisible: 'Dialog: cancelled';
         tapOn: Show popup; tapOn: Share; assertVisible: 'Popup: Share';
         tapOn: {id: size}; tapOn: Large; assertVisible: 'Spinner: Large';
         tapOn: More options; tapOn: Settings; assertVisible: 'Option: Settings'; back;
         tapOn: Result; tapOn: Pick a colour; tapOn: Blue; assertVisible: Picked Blue;
         tapOn: Pick a colour; back; assertVisible: Cancelled",
    );
    for replay in desk.replay("windows.retake --device small-phone --device pixel-tablet", 0) {
        assert_eq!(column(&replay, "status"), ["done"; 25]);
    }
}

#[test]
fn flings_presses_strokes_and_turns() {
    let desk = Desk::new();
    desk.record(
        "touch",
        "tapOn: List; swipe: {start: '50%,80%', end: '50%,30%', duration: 120}; assertVisible: Flung to .*;
         scrollUntilVisible: {element: Row 90}; longPressOn: Row 90; assertVisible: Held row 90; back;
         tapOn: Touch; doubleTapOn: Press me; assertVisible: 'Taps: 2';
         swipe: {start: '20%,70%', end: '80%,80%', duration: 320}; assertVisible: 'Stroke: .* points in 320 ms';
         setOrientation: LANDSCAPE_LEFT; tapOn: Press me; assertVisible: 'Taps: 1'",
    );
    let steps = desk.steps("touch");
    for step in [
        "Scroll down in the list \"rows\"",
        "Long-press \"Row 90\"",
        "Double-tap \"Press me\"",
        "Swipe right on \"Canvas\"",
        "Turn to landscape",
    ] {
        assert!(steps.contains(&step.to_owned()), "{step} is not in {steps:#?}");
    }
    // On the same device the fling ends on the same row, and the stroke has the same points at the same times.
    desk.replay("touch.retake --device pixel-8 --strict", 0);
    desk.replay("touch.retake --device pixel-tablet", 0);
}

#[test]
fn bare_coordinates_gain_their_targets_on_the_first_device() {
    let desk = Desk::new();
    desk.flow("named", "tapOn: Windows; tapOn: Show dialog; tapOn: Delete");
    let steps = &desk.replay("named.yaml --device small-phone", 0)[0]["steps"];
    let taps = (1..4).map(|index| {
        let side = |side: usize| steps[index]["target"][side].as_i64().unwrap();
        format!("tapOn: {{point: '{},{}'}}; ", (side(0) + side(2)) / 2, (side(1) + side(3)) / 2)
    });
    desk.flow("bare", &(taps.collect::<String>() + "assertVisible: 'Dialog: deleted'"));

    let replays = desk.replay("bare.yaml --device small-phone --device pixel-tablet", 0);
    assert_eq!(column(&replays[1], "description")[1..4], ["Tap \"Windows\"", "Tap \"Show dialog\"", "Tap \"Delete\""]);
    desk.replay("bare.yaml --device pixel-tablet", 10);
}
