use std::io::{Cursor, Read, Write};

use retake_recording::Limits;
use retake_script::Env;

use crate::*;

fn file() -> Vec<u8> {
    let mut builder = DraftBuilder::new();
    builder.tap(100, (130.0, 250.0));
    builder.draft.settled(5600, &screen(), retake_screen::Frame::new(1, 1, vec![9; 4])).unwrap();
    builder.seal();
    std::fs::read(builder.path("take.retake")).unwrap()
}

fn open(bytes: &[u8], limits: &Limits) -> Result<Recording, (&'static str, String)> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("given.retake"), bytes).unwrap();
    retake_script::load_upload(&folder.path().join("given.retake"), limits)
        .map_err(|error| (error.code(), error.to_string()))
}

/// The file with each entry whose name starts so changed, or left out.
fn edited(prefix: &str, change: impl Fn(String) -> Option<String>) -> Vec<u8> {
    let (mut zip, mut out) =
        (zip::ZipArchive::new(Cursor::new(file())).unwrap(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..zip.len() {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        let name = entry.name().unwrap().into_owned();
        let content = if name.starts_with(prefix) {
            change(String::from_utf8_lossy(&content).into_owned()).map(String::into_bytes)
        } else {
            Some(content)
        };
        if let Some(content) = content {
            out.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            out.write_all(&content).unwrap();
        }
    }
    out.finish().unwrap().into_inner()
}

#[test]
fn a_file_that_version_1_wrote_opens_whole() {
    let recording = open(include_bytes!("../fixtures/version-1.retake"), &Limits::default()).unwrap();
    let expected = [
        "Tap \"Login\"",
        "Tap \"Password\"",
        "Type \"${password}\" in \"Password\"",
        "Press Done on the keyboard",
        "Check that \"Signed in .*\" is visible",
        "Close the keyboard",
        "Press Back",
        "Turn to landscape",
        "Tap \"Crash\"",
        "Tap \"Throw\"",
    ];
    assert_eq!(words(&recording), expected);
    assert_eq!(
        (recording.header.app.package.as_str(), &recording.header.secrets[..]),
        ("dev.retake.fixture.basics", &["password".to_owned()][..])
    );
    assert_eq!(recording.crash.as_ref().unwrap().crash.exception, "java.lang.IllegalStateException");
    let turned = recording.steps[8].after.unwrap();
    assert_eq!((recording.screen(turned.screen).unwrap().width, recording.complete), (640, true));
    assert!(recording.blob(turned.frame.unwrap()).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_saved_copy_is_the_same_file() {
    let (recording, folder) = (open(&file(), &Limits::default()).unwrap(), TempDir::new().unwrap());
    recording.save(&folder.path().join("copy")).unwrap();
    assert_eq!((recording.name.as_str(), std::fs::read(folder.path().join("copy")).unwrap()), ("given", file()));
}

#[test]
fn what_is_wrong_with_a_file_is_named() {
    let replace = |entry, from: &'static str, to: &'static str| edited(entry, move |text| Some(text.replace(from, to)));
    for (bytes, code, words) in [
        (Vec::new(), "not_a_recording", "not a Retake recording"),
        (b"\x89PNG\r\n".to_vec(), "not_a_recording", "not a Retake recording"),
        (edited("header", |_| None), "not_a_recording", "not a Retake recording"),
        (
            edited("header", |_| Some(r#"{"format": "retake", "version": 4, "app": 7}"#.to_owned())),
            "newer_recording",
            "version 4",
        ),
        (edited("blobs", |_| None), "damaged_recording", "it lacks blobs/"),
        (replace("blobs", "Pear", "Plum"), "damaged_recording", "its hash is wrong"),
        (replace("events", r#"{"type":"end","complete":false}"#, ""), "damaged_recording", "it is cut off"),
        (replace("events", r#""type":"gesture""#, r#""type":"wink""#), "damaged_recording", "events.jsonl line 2"),
        (replace("events", r#""node":1}"#, r#""node":99}"#), "damaged_recording", "a target is not in its screen"),
        (replace("events", r#""at":100,"#, r#""at":18446744073709551615,"#), "damaged_recording", "past 24 hours"),
    ] {
        let (found, message) = open(&bytes, &Limits::default()).unwrap_err();
        assert!(found == code && message.contains(words) && !message.contains('\n'), "{words}: {found}: {message}");
    }
}

#[test]
fn a_cut_file_is_refused_and_a_changed_byte_is_refused_or_harmless() {
    let (whole, limits) = (file(), Limits::default());
    let steps = open(&whole, &limits).unwrap().steps;
    for at in (45..whole.len()).step_by(13) {
        assert_eq!(open(&whole[..at], &limits).unwrap_err().0, "damaged_recording", "cut at {at}");
        let mut changed = whole.clone();
        changed[at] ^= 0x55;
        assert!(open(&changed, &limits).ok().is_none_or(|recording| recording.steps == steps), "changed at {at}");
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    let refusal = |limits| open(&file(), &limits).unwrap_err();
    let (code, message) = refusal(Limits { recording_bytes: 100, ..Limits::default() });
    assert_eq!(
        (code, message.as_str()),
        ("recording_too_large", "the recording passes the limit of 100 bytes for a recording")
    );
    assert!(refusal(Limits { unpacked_bytes: 100, ..Limits::default() }).1.ends_with("an unpacked recording"));
    let long = format!("- back\n#{}", "x".repeat(1 << 20));
    assert_eq!(retake_script::parse_flow(long.as_bytes(), &Env::new()).unwrap_err().code(), "script_too_large");
}

#[test]
fn what_would_fill_the_memory_is_refused_before_it_is_read_whole() {
    let refusal = |entry, content: String| open(&edited(entry, |_| Some(content.clone())), &Limits::default());
    let past_an_object = "\0".repeat((16 << 20) + 1);
    let (code, message) = refusal("events.jsonl", past_an_object.clone()).unwrap_err();
    assert!(code == "damaged_recording" && message.ends_with("line 1: it is longer than 16777216 bytes"), "{message}");
    assert_eq!(refusal("header.json", past_an_object).unwrap_err().0, "recording_too_large");

    let step = r#"{"type": "step", "at": 0, "action": {"type": "back"}}"#;
    let message = refusal("events.jsonl", format!("{step}\n").repeat(100_001)).unwrap_err().1;
    assert!(message.ends_with("it has more than 100000 steps"), "{message}");
}
