#![allow(clippy::unwrap_used)]

mod credentials;
mod links;
mod secrets;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use retake_privacy::Redactor;
use retake_screen::{DrawnText, Frame, Screen};
use serde_json::{Value, json};

fn with_secret(value: &str) -> Redactor {
    Redactor::new([("pw".to_owned(), value.to_owned())].into_iter().collect())
}

/// A seeded value of odd characters, which begins and ends with no space.
fn canary(random: &mut fastrand::Rng, length: usize) -> String {
    let characters: Vec<char> = "QXZJqxzj0739 &%+=\"\\/<>'@!$é√ж你🔑".chars().collect();
    let inner: String = (2..length).map(|_| characters[random.usize(..characters.len())]).collect();
    format!("ж{inner}√")
}

#[test]
fn no_text_of_an_apps_is_too_odd() {
    let pieces = [
        "a",
        "Z",
        "7",
        "é",
        "İ",
        "你",
        "🔑",
        " ",
        "\n",
        "%",
        "%4",
        "%C3",
        "\\",
        "\\u00",
        "\\ud83d",
        "&#",
        ";",
        "=",
        "+",
        "/",
        "\"",
        "…",
        "...",
        "${",
        "}",
        "${pw}",
        "pw=",
        "token",
        ":",
        "://",
        "?",
        "eyJhbGciOi.",
        "w6k",
        "c3a9",
        "\u{feff}",
        "•",
    ];
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..1500 {
        let mut draw =
            |most| (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let (value, keyed) = (draw(5), [draw(3)]);
        let lines = [draw(12) + &value + &draw(6), draw(8), draw(3)];
        let (mut screen, mut frame) = shown(&lines.each_ref().map(|text| json!({ "text": text })));
        let mut redactor = with_secret(&value);
        redactor.learn_data(retake_privacy::Direction::Sent, lines[0].as_bytes());
        redactor.learn_header(retake_privacy::Direction::Received, "Set-Cookie", &lines[1]);
        redactor.secrets().reveal_data(&redactor.data(redactor.prose(&lines[0]).as_bytes()));
        let entered = retake_privacy::Entered::new([value.as_str()], &keyed);
        let link = retake_privacy::LinkPolicy { entered, hides_queries: true, ..Default::default() };
        link.reason(retake_privacy::Reason::parse(&lines[0]));
        link.frame(&mut frame.clone(), Some(&screen));
        redactor.frame(&mut frame, &screen);
        redactor.recorded_screen(&mut screen);
        let is_distinct = value.trim().len() >= 8 && !value.contains(['$', '•', '}']);
        assert!(
            !is_distinct || !(texts(&screen)[0].contains(&value) || link.text(&lines[0]).contains(&value)),
            "{value:?} in {lines:?}"
        );
    }
}

/// The value within other text, in each way that an app may write it.
fn spellings(value: &str) -> Vec<String> {
    let percent = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let escaped: String = value.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    let xml = value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    vec![
        format!("you typed {value} today"),
        format!("u=ada&x={}&n=1", percent(value)),
        format!("u=ada&x={}&n=1", percent(value).replace("%20", "+")),
        json!({ "x": value }).to_string(),
        format!(r#"{{"x":"{escaped}"}}"#),
        format!("<x>{xml}</x>"),
        format!("Basic {}", STANDARD.encode(format!("ada:{value}"))),
        format!("https://a.test/reset/{}/now", URL_SAFE_NO_PAD.encode(value)),
        format!("q={}", percent(&json!({ "x": value }).to_string())),
        format!("q={}", percent(&STANDARD.encode(json!({ "x": value }).to_string()))),
        format!("hex {}.", hex::encode(value)),
    ]
}

/// A row of nodes, each 100 pixels wide, with a frame in which each character is drawn 10 pixels wide.
fn shown(nodes: &[Value]) -> (Screen, Frame) {
    let (mut all, mut runs) = (vec![json!({ "role": "group" })], Vec::new());
    for (left, node) in (0..).step_by(100).zip(nodes) {
        let mut node = node.clone();
        let text = node["drawn"].as_str().or(node["text"].as_str()).unwrap_or_default().to_owned();
        (node["parent"], node["visible"]) = (json!(0), json!([left + 5, 0, left + 95, 1]));
        let edges = (left..).step_by(10).take(text.chars().count() + 1).collect();
        runs.push(DrawnText { text, edges, overhang: 0, visible: vec![[left, 0, left + 100, 1].into()] });
        all.push(node);
    }
    let width = 100 * nodes.len();
    let screen = json!({ "width": width, "height": 1, "dpi": 160, "windows": [{ "nodes": all }] });
    let mut frame = Frame::new(width as u32, 1, vec![255; 4 * width]).unwrap();
    frame.text = Some(runs);
    (serde_json::from_value(screen).unwrap(), frame)
}

/// For each node of [`shown`], a `#` for each covered character and a `.` for each other, without the last dots.
fn covered(frame: &Frame) -> Vec<String> {
    let cells: String = frame.rgba().chunks(40).map(|cell| if cell[20] == 255 { '.' } else { '#' }).collect();
    cells.as_bytes().chunks(10).map(|node| String::from_utf8_lossy(node).trim_end_matches('.').to_owned()).collect()
}

fn texts(screen: &Screen) -> Vec<&str> {
    screen.nodes().filter_map(|(_, node)| node.text.as_deref()).collect()
}
