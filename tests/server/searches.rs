//! Searches on a server whose only devices are a host's, and their pages in a real browser.

use std::process::Stdio;

use crate::process::Process;
use crate::site::Site;
use crate::{in_checkout, text};

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_host_finds_a_crash_and_a_race_and_the_portal_shows_their_replays() {
    let (mut site, mut browser) = (Site::with_organization(), retake_testkit::browser("searches.mjs"));
    let _server = site.serve("--no-devices");
    let _host = Process::start(site.retake(&format!("device-host --server {}", site.origin)));
    ["planted", "racy"]
        .into_iter()
        .for_each(|app| site.copy(in_checkout(&format!("tests/apps/{app}.apk")), &format!("{app}.apk")));
    site.write_flow("canvas.yaml", &["tapOn: Canvas"]);
    site.write_flow("races.yaml", &["tapOn: StaleResult", "tapOn: Go", "back", "tapOn: LateLoad", "tapOn: Go"]);
    let on_server =
        |command: &str| site.json(&format!("{command} -d small-phone --out out --server {}", site.origin), 10);

    let crashes = on_server("explore planted.apk --script canvas.yaml --avoid open|broadcast|buttons --actions 30");
    assert!(
        crashes["findings"][0]["verdict"] == "verified"
            && site.path(text(&crashes["findings"][0]["recording"])).is_file()
    );
    let races = on_server("races racy.apk races.yaml");
    assert_eq!([&races["races"][0]["verdict"], &races["races"][1]["verdict"]], ["harmful"; 2]);
    for search in site.api("searches", &[])["items"].as_array().unwrap() {
        let run = site.api(&format!("searches/{}", text(&search["id"])), &[])["parts"][0]["run"].take();
        assert_eq!(site.ended(text(&run))["outcome"], "crashed");
    }
    browser.args([&site.origin, text(&crashes["url"]), text(&races["url"])]).env("RETAKE_TOKEN", &site.token);
    assert!(browser.stderr(Stdio::inherit()).status().unwrap().success());
}

#[test]
fn ctrl_c_cancels_a_search_on_a_host_and_both_ends_keep_what_it_found() {
    let mut site = Site::with_organization();
    let _server = site.serve("--no-devices");
    let _host = Process::start(site.retake(&format!("device-host --server {}", site.origin)));
    site.copy(in_checkout("tests/apps/basics.apk"), "app.apk");
    site.write_flow("crash.yaml", &["tapOn: Crash"]);
    let command = "explore app.apk -d small-phone --script crash.yaml --seconds 3600 --out out --json --server";
    let mut client = Process::start(site.retake(&format!("{command} {}", site.origin)));
    let search = || {
        let id = site.api("searches", &[])["items"][0]["id"].clone();
        Some(site.api(&format!("searches/{}", id.as_str()?), &[]))
    };
    // Each button of the screen where it begins crashes the app.
    let actions =
        || search()?["parts"][0]["progress"].as_str()?.strip_prefix("Exploring: ")?.split(' ').next()?.parse().ok();
    client.until(|_| actions().filter(|&count: &u32| count >= 20));

    assert_eq!(client.signal("INT"), Some(19));
    let printed: serde_json::Value = serde_json::from_str(&client.stdout()).unwrap();
    assert_eq!([&printed["code"], &printed["findings"][0]["verdict"]], ["cancelled", "unverified"], "{printed}");
    assert!(site.read("out/index.html").contains("CrashActivity"));
    assert_eq!(search().unwrap()["report"]["findings"], printed["findings"]);
}
