//! Third-party apps that live on a source. It is a sweep, since not all of them are among the packaged apps.

use retake_device::Frame;
use retake_testkit::Server;

use crate::*;

const BARCODE: &str = "4006381333931";

/// Records with `feeds`, lets `then` take the source away, and replays on a phone and a tablet.
fn sweep(desk: &Desk, commands: &str, feeds: &str, stream: &str, then: impl FnOnce()) {
    desk.flow("it", commands);
    let recorded = desk.json(&format!("record app.apk --device pixel-8 --script it.yaml -o it.retake {feeds}"), 0);
    then();
    assert_eq!(recorded["crash"], Value::Null);
    let replays = desk.replay("it.retake --device pixel-8 --device pixel-tablet", 0);
    assert_eq!(replays[0]["fidelity"]["matched"], replays[0]["fidelity"]["checked"], "{}", replays[0]);
    desk.replay(&format!("it.retake --device pixel-8 --live {stream}"), 10);
}

fn against(app: &str, host: &str, routes: &[(&str, &str)], commands: &str) {
    let desk = Desk::with_app(&retake_testkit::real_app(app));
    let server = Server::start(host, routes);
    desk.write("server.pem", &server.certificate);
    let (http, https) = (server.http_port, server.https_port);
    let feeds =
        format!("--trust server.pem --stand-in {host}:80=localhost:{http} --stand-in {host}:443=localhost:{https}");
    sweep(&desk, commands, &feeds, "network", || drop(server));
}

/// An EAN-13 whose first digit is 4.
fn barcode() -> Vec<u8> {
    const WIDTHS: [&str; 10] = ["3211", "2221", "2122", "1411", "1132", "1231", "1114", "1312", "1213", "3112"];
    let digit = |(place, digit): (usize, u8)| {
        let widths = WIDTHS[usize::from(digit - b'0')];
        let guard = if place == 6 { "11111" } else { "" };
        guard
            .chars()
            .chain(if [1, 4, 5].contains(&place) {
                widths.chars().rev().collect()
            } else {
                Vec::from_iter(widths.chars())
            })
            .collect::<String>()
    };
    let bars: String = BARCODE.bytes().skip(1).enumerate().map(digit).collect();
    let shades = format!("111{bars}111").into_bytes().into_iter().zip([0, 255].into_iter().cycle());
    let modules = shades.flat_map(|(width, shade)| vec![shade; usize::from(width - b'0')]);
    let row: Vec<u8> = [255; 112]
        .into_iter()
        .chain(modules)
        .chain([255; 113])
        .flat_map(|shade| [shade, shade, shade, 255].repeat(2))
        .collect();
    Frame::new(row.len() as u32 / 4, 480, row.repeat(480)).unwrap().to_png()
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS"]
fn on_demand_gps_demo_follows_a_route() {
    let desk = Desk::with_app(&retake_testkit::real_app("gps-demo"));
    let points: String = (1..=4).map(|step| format!(r#"<trkpt lat="48.{step}" lon="2.{step}"/>"#)).collect();
    desk.write("route.gpx", format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"));
    let commands = "assertVisible: .*48.2.*; assertVisible: .*48.4.*";
    sweep(&desk, commands, "--feed location=route.gpx", "location", || {});
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS"]
fn on_demand_barcode_scanner_decodes_recorded_frames() {
    let desk = Desk::with_app(&retake_testkit::real_app("barcode-scanner"));
    desk.write("code.png", barcode());
    sweep(&desk, &format!("assertVisible: '{BARCODE}'"), "--feed camera=code.png", "camera", || {});
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS"]
fn on_demand_forecastie_shows_recorded_weather() {
    let weather = r#""dt": 1768469400, "main": {"temp": 280.15, "pressure": 1011, "humidity": 64}, "wind": {"speed": 3, "deg": 90},
        "weather": [{"id": 800, "description": "frogs at dawn"}]"#;
    let today = format!(
        r#"{{"cod": 200, "name": "Atlantis", "coord": {{"lat": 1, "lon": 2}}, {weather},
        "sys": {{"country": "GR", "sunrise": 1768460000, "sunset": 1768490000}}}}"#
    );
    let forecast = format!(r#"{{"cod": "200", "list": [{{{weather}}}]}}"#);
    let routes = [("/weather", today.as_str()), ("/forecast", &forecast), ("/uvi", r#"{"value": 2}"#)];
    against(
        "forecastie",
        "api.openweathermap.org",
        &routes,
        "assertVisible: Atlantis.*; assertVisible: Frogs at dawn.*",
    );
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS"]
fn on_demand_materialistic_shows_recorded_stories_through_okhttp() {
    let story = |id, title| {
        format!(
            r#"{{"id": {id}, "type": "story", "by": "fixture", "time": 1768460000, "score": 7, "title": "{title}"}}"#
        )
    };
    let [first, second] = [story(11, "Sourdough in orbit"), story(12, "A kettle that compiles")];
    let routes = [("stories.json", "[11, 12]"), ("/item/11", &first), ("/item/12", &second)];
    against(
        "materialistic",
        "hacker-news.firebaseio.com",
        &routes,
        "assertVisible: Sourdough in orbit; assertVisible: A kettle that compiles",
    );
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS"]
fn on_demand_jamendo_shows_recorded_albums_through_apache() {
    let albums = r#"[{"id": 1, "name": "Songs for Stand-ins", "artist_name": "The Fixtures", "image": "", "url": "", "rating": 0.9}]"#;
    let commands =
        "tapOn: Close; tapOn: Search; tapOn: {id: SearchEditText}; inputText: fixtures; tapOn: {id: SearchButton};
                    assertVisible: Songs for Stand-ins.*";
    against("jamendo", "api.jamendo.com", &[("/album/", albums)], commands);
}
