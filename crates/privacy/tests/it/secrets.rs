use retake_privacy::Secrets;

use crate::*;

#[test]
fn no_spelling_of_a_secret_is_left_and_each_comes_back() {
    let mut random = fastrand::Rng::with_seed(17);
    for length in (2..40).chain([300]) {
        let value = canary(&mut random, length);
        let (redactor, other) = (with_secret(&value), with_secret(&format!("{value}ü")));
        for (written, others) in spellings(&value).iter().zip(spellings(&format!("{value}ü"))) {
            let (stored, line) = (redactor.data_text(written), redactor.prose(written));
            assert_eq!(Secrets::named_in(stored.as_bytes()), ["pw".to_owned()].into(), "{written} is {stored}");
            assert!(line.contains("${pw}") || line.contains("•••"), "{written} is {line}");
            if !written.starts_with("you") && !written.contains("/reset/") && !written.starts_with("q=ey") {
                assert_eq!(stored.len(), other.data_text(&others).len(), "{stored} tells of {value}");
            }
            assert_eq!(redactor.data_text(&stored), stored);
            let revealed = String::from_utf8(redactor.secrets().reveal_data(stored.as_bytes())).unwrap();
            let is_named = |text: &str| !Secrets::named_in(text.as_bytes()).is_empty();
            assert!(!is_named(&revealed) && is_named(&redactor.data_text(&revealed)), "{written} is {revealed}");
        }
    }
}

#[test]
fn what_comes_back_is_encoded_as_it_was() {
    let redactor = with_secret("Tr0ub4dor&3 \"x\"!");
    let back = |text: &str| String::from_utf8(redactor.secrets().reveal_data(&redactor.data(text.as_bytes()))).unwrap();
    assert_eq!(back("pw=Tr0ub4dor%263+%22x%22%21&a=1"), "pw=Tr0ub4dor%263%20%22x%22%21&a=1");
    assert_eq!(back(r#"{"a":"Tr0ub4dor\u00263 \"x\"!"}"#), r#"{"a":"Tr0ub4dor&3 \"x\"!"}"#);
    assert_eq!(back("as TR0UB4DOR&3 \"X\"!"), "as TR0UB4DOR&3 \"X\"!");
    let basic = format!("Basic {}", STANDARD.encode("ada:Tr0ub4dor&3 \"x\"!"));
    assert_eq!(back(&basic), basic);
}

#[test]
fn a_short_secret_is_hidden_wherever_it_is_a_word_of_its_own() {
    let redactor = with_secret("731");
    for (text, redacted) in [
        ("731", "${pw}"),
        ("CVV731, or 731.", "CVV${pw}, or ${pw}."),
        ("as NzMx", "as ${pw}"),
        ("17310 steps", "17310 steps"),
    ] {
        assert_eq!(redactor.label(text), redacted);
    }
    assert_eq!(redactor.data(b"\x0a\x03731\x10\xff731"), b"\x0a\x03${pw}\x10\xff731");
    assert_eq!(with_secret("").label("text"), "text");
    assert_eq!(with_secret("pw").label("${pw} pw"), "${pw} ${pw}");
}

#[test]
fn a_secret_is_found_when_it_is_grouped_cut_short_or_spread_over_views() {
    let redactor = with_secret("41112222");
    assert_eq!(redactor.label("Card 4111 2222, 4111-2222, 41112…"), "Card ${pw}, ${pw}, ${pw}…");
    let (mut screen, mut frame) = shown(&["is 4111", "22", "22 ok", "4"].map(|text| json!({ "text": text })));
    redactor.frame(&mut frame, &screen);
    redactor.recorded_screen(&mut screen);
    assert_eq!(covered(&frame), ["...####", "##", "##", ""]);
    assert_eq!(texts(&screen), ["is ${pw}", "${pw}", "${pw} ok", "4"]);
    assert!(!String::from_utf8_lossy(&frame.to_png()).contains("4111"));
}

#[test]
fn a_password_field_keeps_its_bullets_and_its_hint_and_no_character() {
    let field =
        |drawn| json!({ "password": true, "editable": true, "hint": "Secret", "text": "hunter2", "drawn": drawn });
    let (mut screen, mut frame) = shown(&[field("••••••2"), field("h"), field("hunter2"), field("Secret")]);
    with_secret("hunter2").frame(&mut frame, &screen);
    with_secret("hunter2").live_screen(&mut screen);
    assert_eq!((covered(&frame), texts(&screen).len()), (["......#", "#", "#######", ""].map(String::from).into(), 0));
}

#[test]
fn one_of_the_apps_own_strings_stays_since_hiding_it_would_tell() {
    let (mut screen, mut frame) =
        shown(&[json!({ "text": "Password", "strings": ["label"] }), json!({ "text": "Password" })]);
    with_secret("Password").frame(&mut frame, &screen);
    with_secret("Password").recorded_screen(&mut screen);
    assert_eq!((covered(&frame), texts(&screen)), (vec![String::new(), "########".into()], vec!["Password", "${pw}"]));
}

#[test]
fn without_drawn_text_whole_views_are_covered() {
    let chart = json!({ "role": "view", "class": "app.Chart" });
    let (screen, mut frame) =
        shown(&[json!({ "text": "Title", "role": "text" }), json!({ "text": "Hi hunter2" }), chart]);
    frame.text = None;
    let mut redactor = with_secret("hunter2");
    assert_eq!(redactor.reveal("${pw}"), "hunter2");
    redactor.frame(&mut frame, &screen);
    assert_eq!(covered(&frame), ["", "##########", "##########"]);
}

#[test]
fn what_a_password_was_while_it_was_typed_is_hidden_as_a_value_only() {
    let mut redactor = Redactor::default();
    ["p", "pass", "password", "password12"].iter().for_each(|typed| redactor.set_unfinished_secret("pw", typed));
    assert_eq!(redactor.data_text(r#"{"password":"pass","n":"p"}"#), r#"{"password":"${pw}","n":"p"}"#);
    assert!(redactor.take_lateness() && !redactor.take_lateness());
    assert_eq!(
        ["to ", "to pas", "to password12"].map(|it| redactor.typed(it, "to password12")),
        ["to ", "to ${pw}", "to ${pw}"]
    );
}

#[test]
fn two_secrets_of_one_value_read_the_same() {
    let redactor =
        Redactor::new(["again", "first"].map(|name| (name.to_owned(), "hunter2".to_owned())).into_iter().collect());
    assert_eq!(redactor.label("${first} is hunter2"), "${again} is ${again}");
}

#[test]
fn debug_output_has_no_values() {
    assert_eq!(format!("{:?}", with_secret("8642").secrets()), "{\"pw\"}");
}
