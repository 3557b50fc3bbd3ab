//! Links of a server behind a proxy, in a real browser.

use std::process::Stdio;

use crate::site::Site;
use crate::{in_checkout, text};

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_browser_opens_each_kind_of_link_with_no_secret_in_any_request_line() {
    let (mut site, mut browser) = (Site::with_organization(), retake_testkit::browser("links.mjs"));
    // The next server takes the same port, and so can be told its address.
    assert_eq!(site.serve("--no-devices").signal("TERM"), Some(0));
    let _server = site.serve(&format!("--devices 1 --public-url {}", site.origin));
    let run = site.start_run(&in_checkout("sample/sample.apk"), &in_checkout("sample/sample.retake"), &["small-phone"]);
    let build = site.ended(&run)["build"].take();
    let links = [
        (format!("runs/{run}/shares"), "{}"),
        (format!("builds/{}/tester-links", text(&build)), "{}"),
        ("members".to_owned(), r#"{"email": "tester@example.org", "role": "viewer"}"#),
    ];
    let links = links.map(|(route, body)| text(&site.api(&route, &["-d", body])["url"]).to_owned());

    let used = browser.args(&links).env("RETAKE_TOKEN", &site.token).stderr(Stdio::inherit()).output().unwrap();
    assert!(used.status.success());
    let request_lines = String::from_utf8(used.stdout).unwrap();
    for (page, secret) in links.iter().map(|link| link.split_once('#').unwrap()) {
        assert!(request_lines.contains(page) && !request_lines.contains(secret), "{request_lines}");
    }

    // A ticket's clip loads with no cookie, for as long as its link is open.
    let (page, secret) = links[0].split_once('#').unwrap();
    let ticket = site.curl(&format!("{page}/ticket.md"), &["-H", &format!("Authorization: Bearer {secret}")]);
    let ticket = String::from_utf8(ticket).unwrap();
    let clip = ticket.split(['(', ')', '<', '>']).find(|part| part.ends_with("/clip.png")).unwrap();
    assert!(site.curl(clip, &[]).starts_with(b"\x89PNG"));
    let status = |url: &str| site.curl(url, &["--no-fail-with-body", "-o", "answer", "-w", "%{http_code}"]);
    assert_eq!(status(clip.replace("/clips/", "/s/").trim_end_matches("/clip.png")), b"404");
    for share in site.api(&format!("runs/{run}/shares"), &[])["items"].as_array().unwrap() {
        site.fetch(&format!("/api/v1/shares/{}", text(&share["id"])), &["-X", "DELETE"]);
    }
    assert_eq!(status(clip), b"404");
}
