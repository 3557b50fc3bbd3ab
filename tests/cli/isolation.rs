//! A machine with no sandbox, which here is one whose `PATH` does not lead to bubblewrap.

use std::process::Stdio;

use crate::*;

fn without_bubblewrap(desk: &Desk, arguments: &str) -> (Option<i32>, Value) {
    let mut command = desk.command(&format!("{arguments} --json"));
    command.env_remove("RETAKE_TRUST_APPS").env("PATH", desk.path("no-tools")).env("RETAKE_TOKEN", "unused");
    let output = command.env("JAVA_HOME", retake_jdk::Jdk::find().unwrap().home).stdin(Stdio::null()).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn with_no_sandbox_nothing_runs_an_app_unless_apps_are_trusted() {
    let desk = Desk::new();
    desk.record("crash", "tapOn: Crash; tapOn: Throw");
    desk.flow("fine", "tapOn: Login");
    for arguments in [
        "replay app.apk fine.yaml -d pixel-8",
        "record app.apk -d pixel-8 --script fine.yaml -o fine.retake",
        "explore app.apk -d pixel-8 --actions 1 --out found",
        "minimize app.apk crash.retake -o short.retake",
        "races app.apk fine.yaml --out races",
        "demo",
        "serve --listen 127.0.0.1:0",
        "worker",
        "device-host --server http://127.0.0.1:1",
    ] {
        let (exit_code, printed) = without_bubblewrap(&desk, arguments);
        assert_eq!((exit_code, &printed["code"]), (Some(20), &"no_isolation".into()), "{arguments}: {printed}");
        assert!(["install bubblewrap", "--trust-apps"].iter().all(|way| text(&printed["detail"]).contains(way)));
    }
    for arguments in ["doctor", "doctor --device pixel-8"] {
        let (exit_code, printed) = without_bubblewrap(&desk, arguments);
        assert!(exit_code == Some(20) && printed.to_string().contains("--trust-apps"), "{arguments}: {printed}");
    }
    for arguments in ["doctor --trust-apps", "replay app.apk fine.yaml -d pixel-8 --out out --trust-apps"] {
        let (exit_code, printed) = without_bubblewrap(&desk, arguments);
        assert_eq!(exit_code, Some(0), "{arguments}: {printed}");
    }
}
