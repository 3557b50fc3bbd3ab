//! `retake record` with no script, driven from a real browser.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::*;

#[test]
#[ignore = "needs Chromium and Node.js"]
fn what_a_person_does_in_the_browser_replays_on_a_tablet() {
    let mut browser = retake_testkit::browser("record.mjs");
    let desk = Desk::new();
    desk.flow("tour", "tapOn: Login; tapOn: Password; inputText: wrong; pressKey: Enter");
    desk.json("replay app.apk tour.yaml --device small-phone --out tour", 0);
    let mut recorder =
        desk.command("record app.apk --device small-phone -o live.retake").stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(recorder.stderr.take().unwrap()).lines().map(Result::unwrap);
    let url = said.find_map(|line| Some(line.strip_prefix("Use the app at ")?.to_owned())).unwrap();

    let client = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    let status = |url: &str| client.get(url).header("Origin", "http://other.example").send().unwrap().status();
    let refusals = [status(&url[..url.len() - 1]), status(&format!("{url}/socket"))];
    let used = browser.arg(&url).arg(desk.path("tour")).status().unwrap();
    if !used.success() {
        recorder.kill().unwrap();
    }
    assert!(recorder.wait().unwrap().success());
    assert_eq!(refusals, [404, 403]);

    assert!(desk.unzip("live.retake").iter().all(|(_, content)| !String::from_utf8_lossy(content).contains("sesame")));
    let replay = "live.retake --device small-phone --device pixel-tablet --secret password=";
    desk.replay(&format!("{replay}open-sesame"), 0);
    desk.replay(&format!("{replay}another"), 10);
}
