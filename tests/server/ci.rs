//! `retake replay --server`.

use serde_json::Value;

use crate::process::Process;
use crate::site::Site;
use crate::{each, in_checkout, text};

fn site_with_app() -> Site {
    let site = Site::with_organization();
    site.copy(in_checkout("tests/apps/basics.apk"), "app.apk");
    site.write_flow("good.yaml", &["tapOn: Touch"]);
    site.write_flow("bad.yaml", &["tapOn: Crash", "tapOn: Throw"]);
    site
}

fn count(site: &Site, kind: &str) -> usize {
    each(&site.api(kind, &[])["items"], "id").len()
}

#[test]
fn it_rides_out_a_restart_and_reports_as_a_local_replay_does() {
    let mut site = site_with_app();
    let mut first = site.serve("--no-devices");
    let replay = format!("replay app.apk good.yaml bad.yaml -d small-phone --commit abc --server {}", site.origin);
    let reports = "--out out --junit junit.xml --summary summary.md --json";
    let mut job = Process::start(site.retake(&format!("{replay} {reports}")));
    job.until(|it| it.stderr().contains("Waiting for a device").then_some(()));
    first.signal("KILL");
    let _second = site.serve("");

    assert_eq!(job.exit_code(), Some(10));
    let result: Value = serde_json::from_str(&job.stdout()).unwrap();
    assert_eq!(
        [each(&result["replays"], "recording"), each(&result["replays"], "outcome")],
        [["good", "bad"], ["passed", "crashed"]]
    );
    let crashed = &result["replays"][1];
    assert_eq!(crashed["crash"]["exception"], "java.lang.IllegalStateException");
    assert!(each(&crashed["steps"], "frame").iter().all(|frame| site.path(frame).is_file()));
    assert!(site.read("out/index.html").contains("IllegalStateException"));
    for report in [site.read("junit.xml"), site.read("summary.md"), job.stderr()] {
        assert!(report.contains(text(&result["url"])), "{report}");
    }

    let again = site.json(&format!("{replay} --async"), 0);
    site.api(&format!("runs/{}/cancel", text(&again["id"])), &["-X", "POST"]);
    assert_eq!(["builds", "recordings", "runs"].map(|kind| count(&site, kind)), [1, 2, 2], "nothing is sent twice");
}

#[test]
fn it_exits_by_what_went_wrong() {
    let mut site = site_with_app();
    let _server = site.serve("--no-devices --max-replays 1");
    let replay = format!("replay app.apk good.yaml -d small-phone --server {}", site.origin);
    assert_eq!(site.json(&format!("{replay} --repeat 2"), 2)["code"], "too_many_replays");

    let mut interrupted = Process::start(site.retake(&replay));
    interrupted.until(|it| it.stderr().contains("Waiting for a device").then_some(()));
    assert_eq!(interrupted.signal("INT"), Some(19));
    assert_eq!(each(&site.api("runs", &[])["items"], "state"), ["cancelled"]);

    for (token, code) in [("rtk_wrong", "unauthorized"), ("", "missing_token")] {
        site.token = token.to_owned();
        assert_eq!(site.json(&replay, 2)["code"], code);
    }
}

#[test]
fn a_server_that_never_answers_is_an_unknown_result() {
    let site = site_with_app();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let replay = format!("replay app.apk good.yaml -d small-phone --server http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    assert_eq!(site.json(&replay, 15)["code"], "server_unreachable");
}

/// One verdict is behind the exit code, the XML, the summary and the page, however many times a replay is repeated.
#[test]
fn the_github_action_fails_the_job_and_every_report_agrees() {
    let mut site = site_with_app();
    let _server = site.serve("");
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_retake"));
    let mut step = std::process::Command::new(in_checkout("scripts/github-action"));
    step.current_dir(site.path("")).env("RETAKE_TOKEN", &site.token).env("INPUT_SERVER", &site.origin);
    step.env("PATH", format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap()));
    step.envs([
        ("INPUT_APK", "app.apk"),
        ("INPUT_RECORDINGS", "b*.yaml\n"),
        ("INPUT_DEVICES", "small-phone,theme=dark\n"),
        ("INPUT_ARGUMENTS", "--repeat\n2"),
        ("INPUT_JUNIT", "junit.xml"),
        ("GITHUB_STEP_SUMMARY", "summary.md"),
        ("GITHUB_SHA", "abc"),
        ("GITHUB_HEAD_REF", "topic"),
        ("RUNNER_TEMP", "."),
    ]);
    assert_eq!(Process::start(step).exit_code(), Some(10));
    assert!(
        site.read("junit.xml").contains(r#"tests="2" skipped="0" failures="2""#)
            && site.read("summary.md").contains("crashed")
    );
    let run = &site.api("runs?outcome=crashed", &[])["items"][0];
    assert!(String::from_utf8(site.fetch(text(&run["url"]), &[])).unwrap().contains("IllegalStateException"));
    assert_eq!(each(&site.api("builds?branch=topic", &[])["items"], "commit"), ["abc"]);
}
