//! Feeds as spreadsheets and cameras write them.

use retake_recording::feed::{Feed, FeedKind};

fn sensors(text: &str) -> Result<Vec<(u64, u32, Vec<f32>)>, String> {
    match Feed::of_file(FeedKind::Sensors, "readings.csv", text.as_bytes()).map_err(|error| error.to_string())? {
        Feed::Sensors { readings } => Ok(readings),
        other => panic!("{other:?}"),
    }
}

#[test]
fn readings_are_the_same_however_a_spreadsheet_saves_them() {
    for text in [
        "1000,accelerometer,-1.5,8.81,1.25\n2000,light,1200",
        ",1000,,accelerometer,-1.5,8.81,1.25\n,2000,,light,1200",
        "1.000;accelerometer;-1,5;8,81;1,25\n2.000;light;1.200",
        "\"1,000\",accelerometer,-1.5,8.81,1.25\n\"2,000\",light,\"1,200.0\"",
        "1\u{a0}000\taccelerometer\t\u{2212}1,5\t8,81\t1,25\r\n2 000\tlight\t1’200\t\t\r\n",
        "sep=,\nA walk, 2031\n,,,\nms,sensor,x,y,z\n1000,accelerometer,-1.5,8.81,1.25\n2000,light,1200,,",
        "1000,accelerometer,-1.5,8.81,1.25,\"on; the, stairs\"\n2000,light,1200,,,dusk",
        "row,Sensor,Z,Y,X,Time (ms),accuracy\n1,accelerometer,1.25,8.81,-1.5,1000,3\n2,light,,,1200,2000,3",
    ] {
        assert_eq!(sensors(text), Ok(vec![(1000, 1, vec![-1.5, 8.81, 1.25]), (2000, 5, vec![1200.0])]), "{text}");
    }
    assert_eq!(sensors("0\tgravity\t9.810\t0.000"), Ok(vec![(0, 9, vec![9.81, 0.0])]));
}

#[test]
fn a_reading_that_is_ambiguous_or_faulty_is_refused_by_its_line_and_value() {
    for (text, words) in [
        ("0;light;3\n\n1.000;light;4", "line 3: \"1.000\" may be 1000 or a fraction"),
        ("0,lihgt,3\n1,light,4", "line 1: \"lihgt\" is not a sensor"),
        ("0,light\n1,light,4", "line 1: expected"),
        ("0,gravity,1,2\n1,gravity,1,n/a", "line 2: \"n/a\" is not a number"),
        ("0;light;1,5,5", "line 1: \"1,5,5\" is not a number"),
        ("time (s),sensor,x\n0.5,light,4", "line 1: the times must be in milliseconds"),
    ] {
        assert!(sensors(text).is_err_and(|why| why.starts_with(words)), "{text}: {:?}", sensors(text));
    }
}

#[test]
fn an_image_that_no_device_could_decode_is_refused_by_its_size() {
    let camera = |side: u32| {
        let start =
            [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, 0, 0, 0, 0]];
        Feed::of_file(FeedKind::Camera, "code.png", &start.concat())
    };
    assert!(camera(4000).is_ok());
    assert!(camera(30_000).unwrap_err().to_string().starts_with("it has 30000 x 30000 pixels, past the limit"));
}
