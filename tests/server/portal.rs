//! The portal in a real browser, and what its share links give away.

use std::process::Stdio;

use retake_device::Frame;
use retake_recording::Rect;

use crate::site::Site;
use crate::{in_checkout, text};

const TYPED: [&str; 2] = ["quillfeather", "sesame"];

#[test]
#[ignore = "needs Chromium and Node.js"]
fn a_person_goes_from_an_empty_portal_to_a_link_that_keeps_their_secrets() {
    let (mut site, mut browser) = (Site::with_organization(), retake_testkit::browser("portal.mjs"));
    site.copy(in_checkout("tests/apps/basics.apk"), "app.apk");
    site.write_flow("tour.yaml", &["tapOn: Login", "back", "tapOn: Crash"]);
    site.run("replay app.apk tour.yaml --device small-phone --out tour", 0);
    let mut server = site.serve("");
    server.until(|it| it.stderr().contains("waiting for jobs").then_some(()));

    browser.arg(&site.origin).args(["app.apk", "tour", "tour.yaml"].map(|name| site.path(name)));
    let used = browser.env("RETAKE_TOKEN", &site.token).stderr(Stdio::inherit()).output().unwrap();
    assert!(used.status.success());
    let run = String::from_utf8(used.stdout).unwrap().trim().to_owned();

    let link = site.api(&format!("runs/{run}/shares"), &["-d", r#"{"mask": {"logs": false}}"#]);
    let link = text(&link["url"]);
    let mut reached = vec![link.to_owned()];
    reached.extend(["ticket.md", "clip.png", "picture.png"].map(|name| format!("{link}/{name}")));
    let mut covered = 0;
    for replay in site.ended(&run)["replays"].as_array().unwrap() {
        let shared = |url: &str| format!("{link}/files/{}/{}", text(&replay["id"]), url.rsplit('/').next().unwrap());
        assert!(String::from_utf8_lossy(&site.fetch(text(&replay["log"]), &[])).contains(TYPED[0]));
        reached.push(shared(text(&replay["log"])));
        let steps = site.steps(replay);
        for frame in steps
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|step| [&step["frame"], &step["recorded_frame"]])
            .filter_map(|it| it.as_str())
        {
            let tree = &frame.replace(".png", ".json");
            let [frame, page] = [".png", ".html"].map(|kind| shared(&tree.replace(".json", kind)));
            let (own, masked) = (site.fetch(&tree.replace(".json", ".png"), &[]), site.curl(&frame, &[]));
            for area in telling_areas(&own) {
                assert!(is_blank(&Frame::from_png(&masked).unwrap(), area), "{frame}");
                covered += 1;
            }
            reached.extend([shared(tree), page, frame]);
        }
    }
    assert!(covered > 10, "{covered}");
    for url in reached {
        let bytes = String::from_utf8_lossy(&site.curl(&url, &[])).to_lowercase();
        assert!(!TYPED.iter().any(|typed| bytes.contains(typed)), "{url}");
    }
    assert!(!server.stderr().contains(link.rsplit('/').next().unwrap()));
}

fn telling_areas(png: &[u8]) -> Vec<Rect> {
    let runs = Frame::text_of_png(png).unwrap();
    let areas = runs.iter().filter_map(|run| run.text.find(TYPED[0]).map(|at| run.areas(at..at + TYPED[0].len())));
    areas.flatten().collect()
}

pub fn is_blank(frame: &Frame, area: Rect) -> bool {
    let (mut painted, corner) = (frame.clone(), (area.top as usize * frame.width() as usize + area.left as usize) * 4);
    painted.fill(area, frame.rgba()[corner..corner + 4].try_into().unwrap());
    painted == *frame
}
