use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::*;

const ENDLESS: &str = "tapOn: Touch; repeat: {times: 5000, commands: [tapOn: Press me]}";

fn descendants(process: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let listed: Vec<String> =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    let children = listed.iter().flat_map(|list| list.split_whitespace()).map(|child| child.parse().unwrap());
    children.flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
}

fn is_running(process: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/status")).is_ok_and(|status| !status.contains("(zombie)"))
}

#[track_caller]
fn wait_for(what: &str, seconds: u64, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    while !is_so() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Sends Ctrl-C's signal once `is_under_way`, and gives the JSON that the command then printed.
fn interrupt(mut child: Child, is_under_way: impl Fn() -> bool) -> Value {
    wait_for("the device", 900, || is_under_way() || child.try_wait().unwrap().is_some());
    let devices = descendants(child.id());
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), devices.is_empty()), (Some(19), false), "{output:?}");
    wait_for("the device to end", 10, || !devices.iter().copied().any(is_running));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn ctrl_c_ends_a_replay_and_its_devices() {
    let desk = Desk::new();
    desk.flow("long", ENDLESS);
    let child = desk
        .command("replay app.apk long.yaml --device small-phone --repeat 9 --out out --json")
        .stdout(Stdio::piped())
        .spawn();
    let printed = interrupt(child.unwrap(), || desk.path("out/01-long-small-phone/step-003.json").exists());
    assert_eq!(printed["code"], "cancelled");
}

#[test]
fn ctrl_c_keeps_what_was_recorded_and_leaves_an_earlier_recording_alone() {
    let desk = Desk::new();
    desk.flow("long", ENDLESS);
    desk.json("import long.yaml -o long.retake", 0);
    let earlier = std::fs::read(desk.path("long.retake")).unwrap();
    let child = desk
        .command("record app.apk --device small-phone --script long.yaml -o long.retake --json")
        .stdout(Stdio::piped())
        .spawn();
    let journal = || std::fs::read_to_string(desk.path("long.draft/journal.jsonl")).unwrap_or_default();
    let printed = interrupt(child.unwrap(), || journal().matches("\"settled\"").count() > 3);
    assert_eq!(printed["detail"], "cancelled; the steps until then are in long.incomplete.retake");
    assert!(std::fs::read(desk.path("long.retake")).unwrap() == earlier);
    let replay = &desk.replay("long.incomplete.retake --device pixel-8", 11)[0];
    assert!(column(replay, "status").len() > 3 && text(&replay["reason"]).contains("incomplete"), "{replay}");
}

/// Interrupts a search once it says that it is `doing` that, and checks that its reports do not pass.
fn interrupt_search(desk: &Desk, search: &str, doing: &str) -> Value {
    let said = std::fs::File::create(desk.path("said")).unwrap();
    let mut command = desk.command(&format!("{search} --device small-phone --out out --junit junit.xml --json"));
    let child = command.stdout(Stdio::piped()).stderr(said).spawn();
    let printed = interrupt(child.unwrap(), || desk.read("said").contains(doing));
    assert!(printed["code"] == "cancelled" && printed["outcome"].is_null(), "{printed}");
    assert!(desk.read("junit.xml").contains(r#"errors="1""#) && desk.read("out/index.html").contains("cancelled"));
    printed
}

#[test]
fn ctrl_c_keeps_the_crashes_that_exploring_has_met() {
    let desk = Desk::new();
    desk.flow("crash", "tapOn: Crash");
    let printed = interrupt_search(&desk, "explore app.apk --script crash.yaml --actions 30", "Verifying crashes");
    let finding = items(&printed["findings"]).iter().find(|finding| finding["verdict"] == "unverified").unwrap();
    assert!(text(&finding["stack"]).contains("CrashActivity") && items(&finding["steps"]).len() > 1, "{finding}");
}

#[test]
fn ctrl_c_keeps_the_races_that_have_been_traced() {
    let desk = Desk::with_app(&retake_testkit::checkout().join("tests/apps/racy.apk"));
    desk.flow("visits", "tapOn: StaleResult; tapOn: Go; back; tapOn: LateLoad; tapOn: Go");
    let printed = interrupt_search(&desk, "races app.apk visits.yaml", "Flipping races");
    let is_open = |race: &Value| race["verdict"] == "undecided" && race["reason"] == "the search was cancelled";
    assert!(items(&printed["races"]).iter().any(is_open), "{printed}");
}
