use crate::*;

#[test]
fn a_crash_is_recorded_recurs_with_the_apps_own_stack_and_can_be_expected() {
    let desk = Desk::new();
    let recorded = desk.record("throw", "tapOn: Crash; tapOn: Throw; assertVisible: Never reached");
    assert_eq!(recorded["crash"]["exception"], "java.lang.IllegalStateException");

    let crashed = &desk.replay("throw.retake --device pixel-tablet", 10)[0];
    assert_eq!((text(&crashed["outcome"]), &crashed["crash"]["recorded"]), ("crashed", &true.into()));
    assert_eq!(column(crashed, "status"), ["done", "done", "failed"]);
    let source = include_str!("../apps/basics/src/dev/retake/fixture/basics/CrashActivity.java");
    let line = source.lines().position(|line| line.contains("throw new IllegalStateException")).unwrap() + 1;
    assert!(
        text(&crashed["crash"]["stack"]).contains(&format!("basics.CrashActivity.fail(CrashActivity.java:{line})")),
        "{crashed}"
    );

    let expected = desk.replay("throw.retake --device small-phone --expect crash --repeat 2", 0);
    assert_eq!(expected.iter().map(|replay| text(&replay["outcome"])).collect::<Vec<_>>(), ["passed"; 2]);

    desk.edit("throw.retake", "another.retake", "events.jsonl", ("CrashActivity.fail(", "CrashActivity.other("));
    let ran = desk.run("replay app.apk another.retake --device pixel-8 --expect crash --out out");
    assert!(ran.code == 10 && ran.stdout.contains("which is not the recorded crash"), "{}", ran.stdout);
}

#[test]
fn a_crash_on_another_thread_ends_a_flow_that_stands_in_for_a_recording() {
    let desk = Desk::new();
    desk.flow("worker", "tapOn: Crash; tapOn: Throw in background");
    let crashed = &desk.replay("worker.yaml --device pixel-8", 10)[0];
    assert_eq!(
        (text(&crashed["outcome"]), text(&crashed["crash"]["message"])),
        ("crashed", "thrown on a background thread")
    );
}

#[test]
fn the_edit_that_the_app_dies_of_is_recorded() {
    let desk = Desk::with_app(&retake_testkit::checkout().join("tests/apps/careless.apk"));
    for field in ["Watched", "Filtered"] {
        assert!(desk.record("edit", &format!("tapOn: {field}; inputText: hello"))["crash"].is_object());
        assert_eq!(desk.steps("edit")[2..], [format!("Type \"hello\" in \"{field}\"")]);
        desk.replay("edit.retake --device small-phone --expect crash", 0);
    }
}
