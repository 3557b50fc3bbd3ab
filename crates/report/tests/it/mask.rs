use retake_device::Frame;
use retake_recording::Screen;
use retake_report::{Mask, Masking, Outcome, ReplayReport, Ticket};
use serde_json::json;

use crate::{crash, replay};

fn mask(masking: &Masking, typed: Option<&[&str]>) -> Mask {
    let typed = typed.map(|texts| texts.iter().map(|&text| text.to_owned()).collect());
    Mask::new(masking, Some(&ReplayReport { typed, ..replay("pixel", "a", Outcome::Passed, 0) }))
}

#[test]
fn the_log_is_shown_only_on_request_and_then_without_credentials_or_typed_text() {
    let log = "   1.250 I App: hello QUILL 250!\n  12.000 D Http: Authorization: Bearer TOKEN\n";
    let shown = |masking| mask(&masking, Some(&["quill", "250"])).log(log);
    assert_eq!(shown(Masking::default()), "");
    let masked = "   1.250 I App: hello •••!\n  12.000 D Http: Authorization: •••\n";
    assert_eq!(shown(Masking { logs: false, ..Masking::default() }), masked);
}

#[test]
fn a_phrase_is_hidden_before_the_replay_has_ended() {
    let masking = Masking { phrases: vec!["Project Heron".into()], ..Masking::default() };
    assert_eq!(Mask::new(&masking, None).name("project-heron login"), "••• login");
}

#[test]
fn the_keys_of_an_older_report_are_told_by_its_steps() {
    let mut report = ReplayReport { keyed: None, ..replay("pixel", "a", Outcome::Passed, 4) };
    for (step, words) in report.steps.iter_mut().zip(["Tap \"4\"", "Tap \"2\"", "Press key 31", "Tap \"Pay $0.42\""]) {
        (step.description, step.target) = (words.into(), Some([0, 0, 9, 9].into()));
    }
    Mask::inferring_keys(&Masking::default(), &report, &report.steps).report(&mut report);
    let shown: Vec<_> = report.steps.iter().map(|step| (step.description.as_str(), step.target.is_some())).collect();
    let key = ("Press a key", false);
    assert_eq!(shown, [key, key, key, ("Tap \"Pay $•••\"", true)]);
}

#[test]
fn a_report_keeps_its_own_words_and_its_stack_frames() {
    let stack = "java.lang.Error: no cart for \"cart\"\n\tat app.cart.Main.total(Main.java:3)\n\tat cart is (the cart of a user)";
    let mut report = ReplayReport { crash: crash(stack), ..replay("pixel", "a", Outcome::Crashed, 2) };
    (report.steps[0].description, report.steps[1].description) =
        ("Type \"type cart\" in \"Name\"".into(), "Press key 31".into());
    report.steps[1].presses_key = true;
    mask(&Masking::default(), Some(&["type cart"])).report(&mut report);
    assert_eq!(
        [&report.steps[0].description, &report.steps[1].description],
        ["Type \"•••\" in \"Name\"", "Press a key"]
    );
    let shown =
        "java.lang.Error: no ••• for \"•••\"\n\tat app.cart.Main.total(Main.java:3)\n\tat ••• is (the ••• of a user)";
    assert_eq!(report.crash.unwrap().stack, shown);
}

/// Seven pixels in a row, each a view of its own with room around it. The last two are in a popup.
fn screen() -> Screen {
    let node = |place: i32, mut node: serde_json::Value| {
        (node["parent"], node["visible"]) = (json!(0), json!([place * 10, 0, place * 10 + 1, 1]));
        node
    };
    let own = [
        json!({ "role": "group" }),
        node(0, json!({ "role": "text", "text": "Title" })),
        node(1, json!({ "role": "text_field", "editable": true, "text": "(reworded)" })),
        node(2, json!({ "role": "text_field", "editable": true, "password": true })),
        node(3, json!({ "role": "image" })),
        node(4, json!({ "role": "view", "class": "app.Chart" })),
    ];
    let popup = [
        json!({ "role": "group" }),
        node(5, json!({ "role": "text", "text": "Hello, quill" })),
        node(6, json!({ "role": "text", "text": "Your pin is ${pin}" })),
    ];
    let windows = json!([{ "nodes": own }, { "kind": "popup", "nodes": popup }]);
    serde_json::from_value(json!({ "width": 70, "height": 1, "dpi": 160, "windows": windows })).unwrap()
}

fn covered(mask: &Mask, screen: Option<Screen>) -> String {
    let mut frame = Frame::new(70, 1, vec![255; 280]).unwrap();
    mask.frame(&mut frame, screen.as_ref());
    frame.rgba().chunks(40).map(|pixels| if pixels[0] == 255 { '.' } else { '#' }).collect()
}

/// B20 of the peers' bugs.
#[test]
fn every_window_is_masked_where_its_views_are() {
    let (typed, default) = (Some(&["quill", "${pin}"][..]), Masking::default);
    for (masking, typed, expected) in [
        (default(), typed, ".##.###"),
        (Masking { typed: false, ..default() }, typed, "..#.#.#"),
        (Masking { images: true, phrases: vec!["title".into()], ..default() }, typed, "#######"),
        (default(), None, "###.###"),
    ] {
        assert_eq!(covered(&mask(&masking, typed), Some(screen())), expected, "{masking:?}");
    }
    let (mask, mut masked) = (mask(&default(), typed), screen());
    assert_eq!([None, Some(Screen { height: 2, ..screen() })].map(|tree| covered(&mask, tree)), ["#######"; 2]);
    mask.tree(&mut masked);
    let texts: Vec<_> = masked.nodes().filter_map(|(_, node)| node.text.as_deref()).collect();
    assert_eq!(texts, ["Title", "•••", "Hello, •••", "Your pin is ${pin}"]);
}

#[test]
fn a_ticket_keeps_an_apps_text_literal() {
    let hostile = "`\n```\n@all [x](y)";
    let mut report = ReplayReport {
        crash: crash(hostile),
        reason: Some(hostile.into()),
        ..replay("pixel-8", "a", Outcome::Crashed, 1)
    };
    report.steps[0].description = hostile.into();
    let ticket =
        Ticket { app: hostile, build: &[hostile.into()], replay: &report, step_count: 1, clip: "c", link: "l" };
    let text = ticket.markdown();
    assert!(
        text.contains("1. `' ''' @all [x](y)`\n\n**Device:** `Pixel 8`")
            && text.ends_with("(<c>)\n\n[Watch the replay](<l>)\n")
    );
    let outside_code =
        text.lines().filter(|line| !line.starts_with("    ")).flat_map(|line| line.split('`').step_by(2));
    assert!(!outside_code.collect::<String>().contains('@'), "{text}");
}

#[test]
fn what_a_request_carried_is_hidden_unless_the_sharer_shows_it() {
    let shown = |masking: &Masking| {
        let mut report = replay("pixel", "a", Outcome::Passed, 1);
        let (text, body) =
            ("POST https://a.test/u/quill/Zo%C3%AB?page=2 → 200".to_owned(), Some("name=quill&age=9".to_owned()));
        report.steps[0].happenings.push(retake_report::TimelineEvent {
            at_ms: 0,
            stream: "network".to_owned(),
            text,
            body,
        });
        report.notices.push("the recording lacks GET https://a.test/?card=1, so it got no network".to_owned());
        mask(masking, Some(&["quill", "Zoë"])).report(&mut report);
        let one = report.steps.remove(0).happenings.remove(0);
        [one.text, one.body.unwrap(), report.notices.remove(0)]
    };
    let lacking = "the recording lacks GET https://a.test/?•••, so it got no network";
    assert_eq!(shown(&Masking::default()), ["POST https://a.test/u/•••?••• → 200", "•••", lacking]);
    let [text, body, _] = shown(&Masking { request_bodies: false, ..Masking::default() });
    assert!(
        text.ends_with("/u/•••?page=2 → 200") && body.contains("age=9") && !body.contains("quill"),
        "{text} {body}"
    );
}
