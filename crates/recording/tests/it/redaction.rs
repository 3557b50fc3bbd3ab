use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use retake_privacy::Redactor;
use retake_recording::state::AppState;
use retake_recording::streams::{BodyEncoder, EventKind, StreamEvent};
use retake_recording::{NodeRef, Secrets};
use serde_json::{Value, json};

use crate::*;

const TOKEN: &str = "Quartz-Jug-2026";
/// `{"token":"Quartz-Jug-2026"}` as brotli, in one block that is not compressed.
const BROTLI: &[u8] = b"\x0b\x0d\x80{\"token\":\"Quartz-Jug-2026\"}\x03";

fn with_streams() -> DraftBuilder {
    let (folder, header) = (TempDir::new().unwrap(), Header { streams: true, ..Header::default() });
    let mut draft = Draft::create(&folder.path().join("draft"), &header, Secrets::default()).unwrap();
    draft.system(5000, &SystemAction::Launch(Launch::default())).unwrap();
    DraftBuilder { folder, draft }
}

fn network(kind: EventKind, data: Value, bytes: &[u8]) -> StreamEvent {
    let data = data.as_object().unwrap().clone();
    StreamEvent { data, bytes: bytes.to_vec(), ..StreamEvent::new(5100, "network", kind) }
}

fn response(headers: Value, parts: &[&[u8]]) -> Vec<StreamEvent> {
    let part = |(index, part): (usize, &&[u8])| {
        let data = if index + 1 == parts.len() { json!({ "id": 1, "last": true }) } else { json!({ "id": 1 }) };
        network(EventKind::Body, data, part)
    };
    let head = network(EventKind::Response, json!({ "id": 1, "headers": headers }), b"");
    [head].into_iter().chain(parts.iter().enumerate().map(part)).collect()
}

fn events(recording: &Recording) -> Vec<StreamEvent> {
    let mut all = Vec::new();
    let keep = |event| {
        all.push(event);
        Ok(())
    };
    recording.each_event(keep).unwrap();
    all
}

/// Whether any file of the draft has it, as a killed recorder would leave them.
fn is_on_disk(builder: &DraftBuilder, text: &str) -> bool {
    let files = ["draft", "draft/blobs"].into_iter().flat_map(|folder| builder.path(folder).read_dir().unwrap());
    let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    contents.any(|content| String::from_utf8_lossy(&content).contains(text))
}

#[test]
fn a_body_is_redacted_in_any_coding_and_wherever_it_is_cut() {
    let plain = format!(r#"{{"token":"{TOKEN}"}}"#).into_bytes();
    let (mut gzip, mut zlib) =
        (GzEncoder::new(vec![], Compression::best()), ZlibEncoder::new(vec![], Compression::best()));
    gzip.write_all(&plain).and_then(|()| zlib.write_all(&plain)).unwrap();
    for (coding, body) in [
        ("identity", plain.clone()),
        ("gzip", gzip.finish().unwrap()),
        ("deflate", zlib.finish().unwrap()),
        ("br", BROTLI.to_vec()),
        ("zstd", zstd::encode_all(&plain[..], 3).unwrap()),
    ] {
        for cut in 2..body.len() {
            let mut builder = with_streams();
            builder
                .draft
                .stream(response(json!([["Content-Encoding", coding]]), &[&body[..cut], &body[cut..]]))
                .unwrap();
            let (mut events, mut encoder) = (events(&builder.seal()), BodyEncoder::default());
            events.iter_mut().for_each(|event| encoder.encode(event).unwrap());
            let (sent, mut read) =
                (events.iter().flat_map(|event| event.bytes.clone()).collect::<Vec<_>>(), Vec::new());
            match events[0].data["headers"][0][1].as_str() {
                Some("gzip") => drop(flate2::read::GzDecoder::new(&sent[..]).read_to_end(&mut read).unwrap()),
                _ => read = sent,
            }
            let token = serde_json::from_slice::<Value>(&read).unwrap()["token"].as_str().unwrap().to_owned();
            assert!(token.len() == TOKEN.len() && !token.contains("Jug"), "{coding} cut at {cut} has {token}");
        }
    }
}

#[test]
fn a_body_that_cannot_be_decoded_is_left_out_and_a_picture_is_left_alone() {
    let (mut builder, picture) = (with_streams(), b"\x89PNG\0&token=Zyxwvu");
    builder.draft.stream(response(json!([["Content-Encoding", "zstd"]]), &[b"token=Zyxwvu"])).unwrap();
    builder.draft.stream(response(json!([]), &[picture])).unwrap();
    let recording = builder.seal();
    let bodies: Vec<_> =
        events(&recording).into_iter().filter(|it| it.kind == EventKind::Body).map(|it| it.bytes).collect();
    assert_eq!((bodies, recording.notices.len()), (vec![vec![], picture.to_vec()], 1));
}

#[test]
fn a_value_that_turns_out_to_be_a_credential_leaves_what_was_already_written() {
    let (mut builder, mut shown) = (with_streams(), screen());
    shown.windows[0].nodes[1].text = Some(format!("Got {TOKEN}"));
    builder.draft.stream(response(json!([]), &[json!({ "t": TOKEN }).to_string().as_bytes()])).unwrap();
    builder.draft.settled(5200, &shown, None).unwrap();
    builder.tap(300, (130.0, 250.0));
    builder.draft.stream([network(EventKind::Request, json!({ "id": 2, "headers": [["X-T", TOKEN]] }), b"")]).unwrap();
    builder.draft.settled(5900, &screen(), None).unwrap();
    assert!(!is_on_disk(&builder, TOKEN));
    let recording = builder.seal();
    let stand_in = events(&recording)[2].data["headers"][0][1].as_str().unwrap().to_owned();
    assert_eq!(events(&recording)[1].bytes, json!({ "t": stand_in }).to_string().as_bytes());
    let first = recording.screen(recording.steps[0].after.unwrap().screen).unwrap();
    assert_eq!(first.windows[0].nodes[1].text, Some(format!("Got {stand_in}")));
}

#[test]
fn a_password_that_only_the_agent_knows_leaves_the_streams_however_short() {
    for password in ["7x", "p@ss word"] {
        let mut builder = with_streams();
        builder.look(100);
        for length in 1..=password.len() {
            let text = Some(password[..length].to_owned());
            builder.see(100 + length as u64, Observation::Text { field: NodeRef { window: 0, node: 2 }, text });
        }
        let sent = format!("a=1&x={}", password.replace('@', "%40").replace(' ', "+"));
        builder.draft.stream([network(EventKind::Request, json!({ "id": 1 }), sent.as_bytes())]).unwrap();
        builder.draft.end(true).unwrap();
        let recording = builder.seal();
        let mut request = events(&recording).remove(0);
        assert_eq!(recording.header.secrets, ["pin"]);
        assert_eq!(Secrets::named_in(&request.bytes), ["pin".to_owned()].into());
        request.reveal(&[("pin".to_owned(), password.to_owned())].into_iter().collect());
        assert_eq!(request.bytes, sent.replace('+', "%20").as_bytes());
    }
}

#[test]
fn a_key_that_the_app_drew_is_replaced_wherever_it_went_and_a_die_is_not() {
    let draw =
        |value| StreamEvent { stream: "random".to_owned(), ..network(EventKind::Draw, json!({ "value": value }), b"") };
    let (mut builder, key) = (with_streams(), "gIGCg4SFhoeIiYqLjI2Ojw==");
    let sent = network(EventKind::Request, json!({ "id": 1 }), b"k=808182838485868788898a8b8c8d8e8f");
    builder.draft.stream([draw(json!(["bytes", key])), draw(json!(["Integer", "4"])), sent]).unwrap();
    let stored = events(&builder.seal());
    let stand_in = stored[0].data["value"][1].as_str().unwrap();
    let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, stand_in).unwrap();
    assert!(stand_in != key && stored[1].data["value"][1] == "4");
    assert_eq!(String::from_utf8_lossy(&stored[2].bytes), format!("k={}", hex::encode(bytes)));
}

#[test]
fn a_state_gives_its_files_back_only_for_secrets_that_fit() {
    let files: [(&str, &[u8]); 2] = [("data/a.xml", b"<a>x&amp;y-z</a>"), ("data/b.bin", b"\xff\x05x&y-z\x00")];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    let secrets = |value: &str| [("pw".to_owned(), value.to_owned())].into_iter().collect::<Secrets>();
    let read = |zip: &[u8], name| {
        let mut content = Vec::new();
        zip::ZipArchive::new(Cursor::new(zip)).unwrap().by_name(name).unwrap().read_to_end(&mut content).unwrap();
        content
    };
    let redacted =
        AppState::new(zip.finish().unwrap().into_inner()).unwrap().redacted(&Redactor::new(secrets("x&y-z")));
    let saved = AppState::new(redacted.unwrap().bytes().to_vec()).unwrap();
    assert_eq!(saved.secrets().collect::<Vec<_>>(), ["pw"]);
    assert!(files.iter().all(|(name, _)| !String::from_utf8_lossy(&read(saved.bytes(), name)).contains("y-z")));
    let revealed = saved.revealed(&secrets("x&y-z")).unwrap();
    assert_eq!(
        (read(&revealed, "data/a.xml"), read(&revealed, "data/b.bin")),
        (b"<a>x&#38;y-z</a>".into(), files[1].1.into())
    );
    assert!(saved.revealed(&secrets("another")).unwrap_err().to_string().contains("other values of its secrets"));
}
