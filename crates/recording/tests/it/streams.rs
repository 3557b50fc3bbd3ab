use std::io::Cursor;

use retake_recording::Edit;
use retake_recording::feed::{Feed, FeedKind};
use retake_recording::state::AppState;
use retake_recording::streams::{EventKind, StreamEvent};
use serde_json::json;

use crate::*;

#[test]
fn streams_are_kept_as_far_as_they_are_whole_and_are_cut_with_their_steps() {
    let folder = TempDir::new().unwrap();
    let mut draft =
        Draft::create(&folder.path().join("draft"), &Header { streams: true, ..Header::default() }, Default::default())
            .unwrap();
    draft.system(5000, &SystemAction::Launch(Launch::default())).unwrap();
    let mut builder = DraftBuilder { folder, draft };
    let frame = |at| StreamEvent { bytes: vec![b'\n'; 40], ..StreamEvent::new(at, "camera", EventKind::Push) };
    builder.draft.stream([4990, 5050, 5200, 5300].map(frame)).unwrap();
    builder.tap(100, (130.0, 250.0));
    let file = std::fs::File::options().write(true).open(builder.path("draft/streams.bin")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 1).unwrap();

    let times = |recording: &Recording| {
        let mut times = Vec::new();
        let read = recording.each_event(|event| {
            times.push((event.at, event.bytes.len()));
            Ok(())
        });
        read.map(|()| times).unwrap()
    };
    let mut recording = builder.seal();
    assert_eq!((times(&recording), recording.complete), (vec![(-10, 40), (50, 40), (200, 40)], false));
    recording.edit(Edit::EndAfter(0)).unwrap();
    recording.save(&builder.path("cut.retake")).unwrap();
    assert_eq!(times(&Recording::open(&builder.path("cut.retake")).unwrap()), [(-10, 40), (50, 40)]);
}

#[test]
fn a_file_that_version_2_wrote_opens_whole() {
    let recording =
        Recording::open(&retake_testkit::checkout().join("crates/recording/tests/fixtures/version-2.retake")).unwrap();
    assert_eq!(words(&recording)[1..3], ["Type \"random\" in the field \"edit\"", "Tap \"Run\""]);
    assert_eq!((recording.streams["random"], recording.state().is_some(), recording.header.watch.len()), (6, true, 1));
}

#[test]
fn a_file_that_version_3_wrote_opens_whole() {
    let recording =
        Recording::open(&retake_testkit::checkout().join("crates/recording/tests/fixtures/version-3.retake")).unwrap();
    assert_eq!(words(&recording)[1], "Type \"${WORD}\" in \"Word\"");
    assert_eq!((recording.streams["network"], recording.state().is_some()), (1, true));
    let frame = recording.blob(recording.steps[4].after.unwrap().frame.unwrap()).unwrap();
    assert!(retake_screen::Frame::text_of_png(&frame).unwrap().iter().any(|run| run.text == "SEND"));
}

#[test]
fn feeds_are_read_as_people_save_them() {
    let read = |kind, text: &str| {
        let utf16: Vec<u8> =
            format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        let feed = Feed::of_file(kind, "file", text.as_bytes());
        assert_eq!(feed, Feed::of_file(kind, "file", &utf16));
        feed.map(|feed| json!(feed)).map_err(|error| error.to_string())
    };
    let readings = json!({"feed": "sensors", "readings": [[5, 5, [0.5]], [20, 1, [1.5, 2.0]]]});
    for text in [
        "# a walk\nms,sensor,x,y\n20,Accelerometer,1.5,2\n\n5,5,0.5,\n",
        "\"ms\";\"sensor\"\n20;accelerometer;1,5;2\n5;light;0,5",
    ] {
        assert_eq!(read(FeedKind::Sensors, text), Ok(readings.clone()));
    }
    assert!(read(FeedKind::Sensors, "0,light,1\n1,light,NaN").unwrap_err().starts_with("line 2"));
    assert!(read(FeedKind::Sensors, ",,,\n0.0,light,1\n1,gravity,,2,3").unwrap_err().starts_with("line 3"));
    let gpx = "<?xml version=\"1.0\"?>\n<gpx xmlns=\"urn:gpx\"><wpt lat=\"9\" lon=\"9\"/><rte>\n\
               <rtept lat=\"1\" lon=\"2\"><ele>3</ele></rtept><rtept lat=\"-1\" lon=\"2\"/></rte></gpx>";
    assert_eq!(read(FeedKind::Location, gpx).unwrap()["route"], json!([[0, 1.0, 2.0, 3.0], [1000, -1.0, 2.0, null]]));
    assert!(read(FeedKind::Location, &gpx.replace("-1", "91")).unwrap_err().starts_with("line 3"));
}

#[test]
fn a_state_may_not_lead_out_of_the_apps_data() {
    let zip = |name: &str| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        AppState::new(zip.finish().unwrap().into_inner())
    };
    assert!(zip("data/shared_prefs/a.xml").is_ok());
    for name in ["data/../../other", "/data/a", "sdcard/a", "data\\..\\a"] {
        assert!(zip(name).unwrap_err().to_string().contains("not below data/"), "{name}");
    }
}
