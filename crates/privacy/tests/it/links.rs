use retake_privacy::{Entered, Keypad, LinkPolicy, Reason};
use retake_screen::Tree;

use crate::*;

fn policy(typed: &[&str], keyed: &[&str]) -> LinkPolicy {
    let keyed: Vec<String> = keyed.iter().map(|&run| run.to_owned()).collect();
    let entered = Entered::new(typed.iter().copied(), &keyed);
    LinkPolicy { entered, hides_fields: true, hides_queries: true, ..LinkPolicy::default() }
}

#[test]
fn entered_text_is_hidden_however_the_app_repeats_it() {
    let policy =
        policy(&["Quill.Feather@mail.example", "Al", "你好", "4111222233334444", "Buy the Book!", "1234.5"], &[]);
    for (text, shown) in [
        ("hello QUILL!", "hello •••!"),
        ("GET /u/quill.feather%40mail.example/x", "GET /u/•••/x"),
        ("Al has already a pin", "••• has already a pin"),
        ("card ending 4444, 4111 2222", "card ending •••"),
        ("他说你好吗", "他说•••吗"),
        ("Sent to Fe…", "Sent to •••…"),
        ("so far: Buy the B.", "so far: •••."),
        ("so far: Bo", "so far: •••"),
        ("Total $1,234.50 of 99", "Total $••• of 99"),
        ("a feature in spring", "a feature in spring"),
    ] {
        assert_eq!(policy.text(text), shown);
    }
}

#[test]
fn what_is_left_of_a_text_does_not_depend_on_what_was_entered() {
    let mut random = fastrand::Rng::with_seed(18);
    for length in 2..40 {
        let value = canary(&mut random, length);
        let masked: Vec<_> = spellings(&value).iter().map(|written| policy(&[&value], &[]).text(written)).collect();
        assert_eq!(masked[..2], ["you typed ••• today", "u=ada&x=•••&n=1"], "{value}");
        for text in masked {
            let again = with_secret(&value).data_text(&text);
            assert!(text.contains("•••") && again == text && !text.contains(['ж', '√']), "{value} is in {text}");
        }
    }
}

#[test]
fn a_reason_keeps_our_words_and_loses_the_apps() {
    let masked = |sentence| policy(&["type cart", "-.-"], &[]).reason(Reason::parse(sentence)).to_string();
    for (sentence, shown) in [
        (r#"Type "type cart" in "Name""#, r#"Type "•••" in "Name""#),
        (r#"Type "-." in "Name""#, r#"Type "•••" in "Name""#),
        (r#"it crashed: "no http://a.test/cart?key=1""#, r#"it crashed: "no http://a.test/•••?•••""#),
        ("it lacks GET https://a.test/?card=1, so it failed", "it lacks GET https://a.test/?•••, so it failed"),
    ] {
        assert_eq!(masked(sentence), shown);
    }
}

#[test]
fn only_the_glyphs_are_covered() {
    let toast = json!({ "drawn": "To quill" });
    let field = json!({ "editable": true, "text": "other" });
    let own = json!({ "text": "Quit", "strings": ["quit"] });
    let (mut screen, mut frame) = shown(&[json!({ "text": "Hi quill!" }), toast, field, own]);
    policy(&["quill", "quit it"], &[]).frame(&mut frame, Some(&screen));
    policy(&["quill", "quit it"], &[]).screen(&mut screen);
    assert_eq!(covered(&frame), ["...#####", "...#####", "#####", ""]);
    assert_eq!((texts(&screen), frame.text), (vec!["Hi •••!", "•••", "Quit"], None));
}

#[test]
fn a_frame_that_tells_no_text_is_covered_by_its_views_or_else_whole() {
    let chart = json!({ "role": "view", "class": "app.Chart" });
    let nodes = [
        json!({ "text": "Title", "role": "text" }),
        json!({ "text": "Hi quill" }),
        json!({ "text": "Is ••••" }),
        chart,
    ];
    let masked = |has_screen: bool| {
        let (screen, mut frame) = shown(&nodes);
        frame.text = None;
        policy(&["quill"], &[]).frame(&mut frame, has_screen.then_some(&screen));
        covered(&frame).iter().map(String::len).collect::<Vec<_>>()
    };
    assert_eq!((masked(true), masked(false)), (vec![0, 10, 10, 10], vec![10; 4]));
}

#[test]
fn a_keypad_tells_nothing_of_the_keys_that_were_tapped() {
    let pad = |display: &str| {
        let keys = (0..10).map(|digit| json!({ "text": digit.to_string(), "clickable": true, "role": "button" }));
        shown(&keys.chain([json!({ "text": display })]).collect::<Vec<_>>())
    };
    let keypad = Keypad::of(&Tree::new(pad("").0).unwrap(), &[]).unwrap();
    assert_eq!([keypad.key_at(450.0, 0.0), keypad.key_at(1050.0, 0.0)], [Some('4'), None]);
    let masked = |keyed, display| {
        let (mut screen, mut frame) = pad(display);
        policy(&[], &[keyed]).frame(&mut frame, Some(&screen));
        policy(&[], &[keyed]).screen(&mut screen);
        (screen, frame)
    };
    assert_eq!(masked("4250", "Is $0.42"), masked("7913", "Is $0.79"));
    assert_eq!(covered(&masked("4250", "Is $0.42").1)[10], "....####");
    assert_eq!(policy(&[], &["42950"]).text("Bill $42.50, error 803"), "Bill $•••, error 803");
}

#[test]
fn parts_and_short_secrets_are_found_beside_a_resource_or_a_control_character() {
    for beside in [json!({ "text": "Total", "strings": ["total"] }), json!({ "text": "a\u{7}" })] {
        let (mut screen, mut frame) =
            shown(&[beside.clone(), json!({ "text": "$42.50" }), json!({ "text": "Hi Quil" })]);
        let policy = policy(&["Quillon Al"], &["4250"]);
        policy.frame(&mut frame, Some(&screen));
        policy.screen(&mut screen);
        assert_eq!(
            (&texts(&screen)[1..], &covered(&frame)[1..]),
            (&["$•••", "Hi •••"][..], &[".#####", "...####"].map(str::to_owned)[..])
        );

        let (mut screen, _) = shown(&[beside, json!({ "text": "Code 731" })]);
        with_secret("731").recorded_screen(&mut screen);
        assert!(texts(&screen)[1].starts_with("Code ${"), "{:?}", texts(&screen));
    }
}
