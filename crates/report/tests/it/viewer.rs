use std::fs;

use retake_report::{Adaptation, Outcome, ReplayReport, write_viewer};
use tempfile::TempDir;

use crate::{crash, replay, run};

fn written(title: &str, replays: Vec<ReplayReport>, log: &str) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("log.txt"), log).unwrap();
    let index = write_viewer(folder.path(), title, &run(replays)).unwrap();
    let html = fs::read_to_string(index).unwrap();
    (folder, html)
}

#[test]
fn it_opens_at_the_worst_failure_with_both_screens() {
    let mut diverged = replay("pixel-tablet", "a", Outcome::Diverged, 2);
    diverged.steps[1].expected_frame = Some("as recorded #1.png".into());
    let (folder, html) = written("App", vec![replay("pixel-8", "a", Outcome::Passed, 3), diverged], "");
    for expected in [
        "<title>Diverged: App",
        "1 of 2 replays passed",
        r#"data-start="2">"#,
        r#"src="as%20recorded%20%231.png""#,
        r#"src="pixel-tablet/1.png""#,
        "Pixel Tablet: not reached",
    ] {
        assert!(html.contains(expected), "{expected}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "one page is enough");
}

#[test]
fn a_path_in_a_link_is_escaped_as_utf_8() {
    assert_eq!(retake_report::page::escape_path("01/a_b-c~ë:日.png"), "01/a_b-c~%C3%AB%3A%E6%97%A5.png");
}

#[test]
fn text_from_an_app_stays_text() {
    let hostile = r#""'><img src=x onerror=alert(1)>"#;
    let mut crashed = replay(hostile, hostile, Outcome::Crashed, 1);
    (crashed.crash, crashed.reason, crashed.log) = (crash(hostile), Some(hostile.into()), Some("log.txt".into()));
    let step = &mut crashed.steps[0];
    (step.description, step.reason) = (hostile.into(), Some(hostile.into()));
    step.adaptations.push(Adaptation { kind: hostile.into(), description: hostile.into() });
    (step.matched, step.differences) = (Some(hostile.into()), vec![hostile.into()]);
    step.tree = Some("javascript:alert(1)".into());
    let (_folder, html) = written(hostile, vec![crashed], hostile);
    assert!(html.contains("onerror=alert(1)"));
    assert!(!html.contains("<img src=x") && !html.contains(r#""'>"#) && !html.contains("javascript:"));
}

#[test]
fn a_large_run_is_split_into_pages_whose_links_all_lead_somewhere() {
    let mut replays: Vec<_> = (0..10).map(|_| replay("pixel", "short", Outcome::Passed, 1)).collect();
    replays.push(replay("pixel", "long", Outcome::Crashed, 120));
    let (folder, index) = written("App", replays, "");
    assert!(index.contains(r#"data-start="120""#));
    assert_eq!(index.matches(r#"<section class="step""#).count(), 20);

    let pages: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(pages.len(), 2 + 2 + 3, "the log and the index, two pages of short and three of long");
    for page in &pages {
        let html = fs::read_to_string(page).unwrap();
        for link in html.split(r#"href=""#).filter_map(|rest| rest.split('"').next()?.split_once("#step-")) {
            let target = if link.0.is_empty() { page.clone() } else { folder.path().join(link.0) };
            assert!(fs::read_to_string(target).unwrap().contains(&format!(r#"id="step-{}""#, link.1)), "{link:?}");
        }
    }
}

#[test]
fn only_the_end_of_a_long_log_is_in_the_page() {
    let log: String = (0..20_000).map(|line| format!("line {line}\n")).collect();
    let logged = ReplayReport { log: Some("log.txt".into()), ..replay("pixel", "a", Outcome::Passed, 1) };
    let (_folder, html) = written("App", vec![logged], &log);
    assert!(html.contains(r#"<pre tabindex="0">line "#) && html.contains("line 19999\n"));
    assert!(!html.contains("line 1\n") && html.contains("This is the end of the log."));
}

#[test]
fn each_step_has_its_own_lines_of_the_log_and_a_page_for_its_tree() {
    let mut logged = ReplayReport { log: Some("log.txt".into()), ..replay("pixel", "a", Outcome::Passed, 2) };
    (logged.steps[0].log_span, logged.steps[1].log_span) = (Some([0, 4]), Some([4, 8]));
    logged.steps[0].tree = Some("0.json".into());
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("log.txt"), "one\ntwo\n").unwrap();
    let nodes = r#"[{}, {"parent": 0}, {"parent": 1, "text": "<b>"}, {"parent": 0}]"#;
    fs::write(folder.path().join("0.json"), format!(r#"{{"windows": [{{"nodes": {nodes}}}, {{"nodes": [{{}}]}}]}}"#))
        .unwrap();
    let html = fs::read_to_string(write_viewer(folder.path(), "App", &run(vec![logged])).unwrap()).unwrap();
    assert!([">one\n</pre>", ">two\n</pre>", r#"href="0.html""#].iter().all(|part| html.contains(part)));

    let inspector = fs::read_to_string(folder.path().join("0.html")).unwrap();
    let lists: String = inspector
        .split('<')
        .filter_map(|tag| [("ul>", '['), ("/ul>", ']'), ("li>", 'x')].iter().find(|it| tag.starts_with(it.0)))
        .map(|it| it.1)
        .collect();
    assert_eq!((&*lists, inspector.contains("&#60;b&#62;")), ("[x[x[x]x]x]", true));
}
