use retake_privacy::Direction::{self, Received, Sent};

use crate::*;

fn stored(direction: Direction, data: &str) -> String {
    let mut redactor = Redactor::default();
    redactor.learn_data(direction, data.as_bytes());
    redactor.data_text(data)
}

fn jwt(claims: &Value) -> String {
    format!("eyJhbGciOiJIUzI1NiJ9.{}.c2lnbmF0dXJlLW9mLWl0", URL_SAFE_NO_PAD.encode(claims.to_string()))
}

#[test]
fn credentials_are_found_by_name_and_by_shape() {
    let random = "Zk3Vq9Lm2Xw8Rt5Yb7Nc1Hd4";
    for (direction, data, value) in [
        (Sent, r#"{"pin":1234}"#, "1234"),
        (Sent, "https://a.test/login?key=KEY7731&page=2", "KEY7731"),
        (Sent, "https://a.test/cb?code=550913", "550913"),
        (Sent, "user=ada&cvv=731&x=1", "731"),
        (Sent, "user%5Bpassword%5D=p%40ss+phrase", "phrase"),
        (Sent, "https://ada:hunter2@a.test/", "hunter2"),
        (Sent, "--b\r\nContent-Disposition: form-data; name=\"otp\"\r\n\r\n550913\r\n--b--", "550913"),
        (Received, r#"{"otp":"550913"}"#, "550913"),
        (Received, r#"{"session":"s3ss10nvalue"}"#, "s3ss10nvalue"),
        (Received, r#"{"accessToken":{"value":"opensesame"}}"#, "opensesame"),
        (Received, r#"{"data":"{\"refresh_token\":\"opensesame\"}"}"#, "opensesame"),
        (Received, "<a><wsse:Password>opensesame</wsse:Password></a>", "opensesame"),
        (Received, r#"{"url":"https:\/\/s3.test\/f?X-Amz-Signature=9f86d081884c7d65\u0026a=1"}"#, "9f86d081884c7d65"),
        (Received, &format!(r#"{{"whatever":["{random}"]}}"#), random),
        (Received, &format!("https://a.test/reset/{random}/now"), random),
    ] {
        let stored = stored(direction, data);
        assert!(!stored.contains(value) && (stored.len() == data.len() || data.contains('%')), "{data} is {stored}");
    }
}

#[test]
fn what_an_app_acts_on_stays() {
    let picture = STANDARD.encode([&b"\x89PNG"[..], &[7, 200, 31, 99, 140, 3].repeat(9)].concat());
    for data in [
        r#"{"code":200,"status":{"code":"ERR_4012"},"country_code":"FR12345678","key":"theme","access":"public"}"#,
        r#"{"token_type":"bearer","password":"required","auth":true,"total_tokens":1234,"pass":"is far too short"}"#,
        r#"{"sha":"9fceb02d0ae598e95dc970b74767f19372d61af8","url":"/c/9fceb02d0ae598e95dc970b74767f19372d61af8"}"#,
        r#"{"a":"123e4567-e89b-12d3-a456-426614174000","b":"OAuth2AuthorizationRequestResolver2"}"#,
        r#"{"slug":"2024-05-01-ten-things-about-android-15","oid":"507f1f77bcf86cd799439011"}"#,
        &json!({ "icon": picture, "note": STANDARD.encode("A note of some length, in Base64 2024") }).to_string(),
    ] {
        assert_eq!(stored(Received, data), data);
    }
    let url = "https://a.test/v1/items?key=name&code=US&page=12";
    assert_eq!(stored(Sent, url), url);
}

#[test]
fn a_value_that_came_in_and_goes_out_in_a_header_is_one_whatever_its_name() {
    let (mut redactor, body) = (Redactor::default(), r#"{"t":"k9-f3a","os":"android","tag":"W77","v":"build-12"}"#);
    redactor.learn_header(Sent, "X-Build", "build-12");
    redactor.learn_data(Received, body.as_bytes());
    assert!(redactor.data_text(body) == body && !redactor.take_lateness());
    for (name, value) in [("X-T", "k9-f3a"), ("X-Os", "android"), ("If-None-Match", "W77"), ("X-Build", "build-12")] {
        redactor.learn_header(Sent, name, value);
    }
    let stand_in = redactor.data_text("k9-f3a");
    assert!(redactor.take_lateness() && stand_in != "k9-f3a");
    assert_eq!(redactor.data_text(body), body.replace("k9-f3a", &stand_in));
    assert_eq!(redactor.prose("got k9-f3a"), "got •••");
    assert!(redactor.own_stand_ins(stand_in.as_bytes()).is_empty());
}

#[test]
fn a_jwts_stand_in_is_a_jwt_that_names_nobody() {
    let token = jwt(&json!({ "sub": "user-4711", "email": "ada@a.test", "exp": 1893456000, "plan": "premium" }));
    let stand_in = stored(Received, &token);
    let claims: Value =
        serde_json::from_slice(&URL_SAFE_NO_PAD.decode(stand_in.split('.').nth(1).unwrap()).unwrap()).unwrap();
    assert_eq!((&claims["exp"], &claims["plan"], stand_in.len()), (&json!(1893456000), &json!("premium"), token.len()));
    assert!(claims["sub"] != "user-4711" && claims["email"] != "ada@a.test" && !stand_in.ends_with("LW9mLWl0"));
}

#[test]
fn a_binary_body_keeps_its_lengths() {
    let token = b"Zk3Vq9Lm2Xw8Rt5Yb7Nc1Hd4Zk3Vq9Lm2Xw8Rt5Yb7Nc1Hd4";
    let (body, mut redactor) = ([b"\x08\x01\x2a\x30", &token[..], b"\x10\x02"].concat(), Redactor::default());
    redactor.learn_data(Received, &body);
    let stored = redactor.data(&body);
    assert!(stored[..4] == body[..4] && stored[52..] == body[52..] && stored[4..52] != token[..]);
}

#[test]
fn a_log_loses_credentials_that_nothing_else_told_of() {
    for (line, redacted) in [
        (
            r#"<-- 200 {"access_token":"TOKEN","otp":"550913","n":1}"#,
            r#"<-- 200 {"access_token":"•••","otp":"•••","n":1}"#,
        ),
        ("Authorization: Bearer TOKEN", "Authorization: •••"),
        ("X-Api-Key: sesame", "X-Api-Key: •••"),
        ("body: pw=Tr0ub4dor%263+x%21&pin=${pin}&cvv=7319", "body: pw=•••&pin=${pin}&cvv=•••"),
        (
            "FileNotFoundException: http://a.test/login?key=KEY7731",
            "FileNotFoundException: http://a.test/login?key=•••",
        ),
        ("User(name=ada, password=hunter2)", "User(name=ada, password=•••)"),
        ("\tat app.Auth.token(Auth.java:12)", "\tat app.Auth.token(Auth.java:12)"),
    ] {
        assert_eq!(Redactor::default().prose(line), redacted);
    }
}

#[test]
fn the_apps_own_key_on_a_screen_is_known_again_in_a_replay() {
    let screen = |key: &str| shown(&[json!({ "text": format!("key: {key}.") })]).0;
    let (mut recorder, mut recorded) = (Redactor::default(), screen("AB-7731-key"));
    recorder.learn_header(Sent, "X-Api-Key", "AB-7731-key");
    recorder.recorded_screen(&mut recorded);
    let mut replayer = Redactor::default();
    replayer.compare_with(&recorder.shown_credentials(), false);
    let live = |key| {
        let mut live = screen(key);
        replayer.live_screen(&mut live);
        live
    };
    assert!(recorded != screen("AB-7731-key") && live("AB-7731-key") == recorded && live("AB-7732-key") != recorded);
    assert_eq!(recorder.own_stand_ins(recorder.data_text("?k=AB-7731-key").as_bytes()).len(), 1);
}

#[test]
fn a_typed_code_has_its_stand_in_at_every_keystroke() {
    let mut redactor = Redactor::default();
    redactor.learn_typed("550913");
    redactor.learn_data(Sent, b"otp=550913");
    let stand_in = redactor.data_text("550913");
    assert_eq!(redactor.typed("5509", "550913"), stand_in[..4]);
    assert!(stand_in != "550913" && redactor.own_stand_ins(stand_in.as_bytes()).is_empty());
}

#[test]
fn private_preferences_are_left_out_of_a_screen() {
    let mut screen = Screen::default();
    let all =
        [("auth/theme", "dark"), ("Main/userPin", "1234"), ("Main/use_password", "true"), ("Main/t", "opensesame")];
    screen.preferences = all.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let mut redactor = Redactor::default();
    redactor.learn_header(Sent, "Authorization", "Bearer opensesame");
    redactor.reported_screen(&mut screen);
    assert_eq!(screen.preferences.values().collect::<Vec<_>>(), ["•••", "true", "dark"]);
}
