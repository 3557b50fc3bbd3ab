//! Recording with no cable, on a bare virtual device that reaches the server only as a phone would.

use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use retake_device::{Cancel, DeviceError};
use retake_device_farm::{BareDevice, BareEvent, Farm, FarmSettings};
use serde_json::{Value, json};

use crate::process::eventually;
use crate::relay::Relay;
use crate::site::Site;
use crate::{each, in_checkout, text};

struct Tester {
    phone: BareDevice,
    log: String,
}

impl Tester {
    /// Until `enough` holds for an event, or for nothing having happened. An error is the end of the app's process.
    fn watch(&mut self, mut enough: impl FnMut(&Self, Option<Value>) -> bool) -> Result<(), DeviceError> {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < Duration::from_secs(200), "{}", self.log);
            let answer = match self.phone.poll() {
                Some(BareEvent::Ended(how)) => return Err(how),
                Some(BareEvent::Answer(answer)) => Some(answer),
                Some(BareEvent::Log(line)) => {
                    self.log += &format!("{line}\n");
                    continue;
                }
                _ => None,
            };
            if enough(self, answer) {
                return Ok(());
            }
        }
    }

    /// It is asked again until it can be done, and then the tester looks at the screen for a while.
    fn does(&mut self, request: &Value) -> Result<(), DeviceError> {
        let (mut is_done, began) = (false, Instant::now());
        while !is_done {
            assert!(began.elapsed() < Duration::from_secs(100), "{request}\n{}", self.log);
            self.phone.request(request).unwrap();
            self.watch(|_, answer| answer.inspect(|answer| is_done = answer["refused"].is_null()).is_some())?;
        }
        let done = Instant::now();
        self.watch(|_, _| done.elapsed() > Duration::from_millis(2500))
    }

    fn taps(&mut self, words: &str) -> Result<(), DeviceError> {
        self.does(&json!({"op": "tap", "words": words}))
    }

    fn opens_the_app(&mut self) {
        self.log.clear();
        self.phone.start(None).unwrap();
        self.watch(|_, answer| answer.is_some()).unwrap();
        self.does(&json!({"op": "launch"})).unwrap();
    }

    fn starts_recording(&mut self) {
        assert!(matches!(self.taps("Record with Retake"), Err(DeviceError::Exited(_))), "{}", self.log);
        self.opens_the_app();
    }

    fn is_told(&mut self, news: &str) {
        self.watch(|tester, _| tester.log.contains(news)).unwrap();
    }
}

#[test]
fn a_tester_records_with_no_cable_and_a_crash_arrives_at_the_next_start() {
    let Some(mut site) = Site::with_organization() else { return };
    let _server = site.serve("--public-url http://retake.test");
    let address = site.origin.trim_start_matches("http://").to_owned();
    let connect = move || TcpStream::connect(&address).and_then(|server| Ok((server.try_clone()?, server)));
    let network = Relay::start(connect, |server| drop(server.shutdown(Shutdown::Both)));

    let build = site.api("builds", &["-F", &format!("file=@{}", in_checkout("tests/apps/basics.apk"))])["id"].take();
    let link = site.api(&format!("builds/{}/tester-links", text(&build)), &["-d", "{}"]);
    let page = text(&link["url"]).trim_start_matches("http://retake.test");
    let shown = String::from_utf8(site.curl(page, &[])).unwrap();
    assert!(shown.contains("A QR code") && shown.contains("was given network access"), "{shown}");
    site.curl(&format!("{page}/app.apk"), &["-o", "tester.apk"]);

    let stand_ins = vec![format!("retake.test=127.0.0.1:{}", network.port).parse().unwrap()];
    let farm = Farm::open(FarmSettings { stand_ins, trusts_apps: true, ..FarmSettings::default() }).unwrap();
    let phone = farm.bare_device("small-phone".parse().unwrap(), &Cancel::default()).unwrap();
    let mut tester = Tester { phone, log: String::new() };
    tester.phone.install(&site.path("tester.apk")).unwrap();
    tester.opens_the_app();

    tester.starts_recording();
    tester.taps("Login").and_then(|()| tester.taps("Username")).unwrap();
    for text in ["zoe", "", "open-sesame\n"] {
        if text.is_empty() { tester.taps("Password") } else { tester.does(&json!({"op": "type", "text": text})) }
            .unwrap();
    }
    network.cut_once_at(b"\"settled\"");
    tester.taps("Stop recording").unwrap();
    tester.is_told("will be sent at the next start");
    assert_eq!(site.api("recordings", &[])["items"], json!([]));
    tester.opens_the_app();
    tester.is_told("The recording was sent");

    tester.starts_recording();
    tester.taps("Crash").unwrap();
    assert!(matches!(tester.taps("Throw another"), Err(DeviceError::Crashed(_))));
    if std::env::var_os("RETAKE_UPDATE").is_some() {
        let data = tester.phone.data_folder().unwrap().join("user/0/dev.retake.fixture.basics/no_backup/retake");
        let take = std::fs::read_dir(data).unwrap().next().unwrap().unwrap().path();
        std::fs::copy(
            take,
            in_checkout(&format!("crates/device/tests/fixtures/v{}.take", retake_device::take::VERSION)),
        )
        .unwrap();
    }
    tester.opens_the_app();
    let recordings =
        eventually(|| Some(site.api("recordings", &[])["items"].take()).filter(|items| items[1].is_object()));
    assert_eq!(each(&recordings, "name"), ["A tester's crash on Small Phone", "A tester's recording on Small Phone"]);

    for (recording, options, steps) in [
        (&recordings[0], json!({"expect": "crash"}), &["Launch the app", "Tap \"Crash\"", "Tap \"Throw another\""][..]),
        (
            &recordings[1],
            json!({"secrets": {"password": "open-sesame"}}),
            &[
                "Launch the app",
                "Tap \"Login\"",
                "Tap \"Username\"",
                "Type \"zoe\" in \"Username\"",
                "Tap \"Password\"",
                "Type \"${password}\" in \"Password\"",
                "Press Done on the keyboard",
            ],
        ),
    ] {
        let asked = json!({"build": build, "recordings": [recording["id"]], "devices": ["small-phone", "pixel-tablet"], "options": options});
        let run = site.ended(text(&site.api("runs", &["-d", &asked.to_string()])["id"]));
        assert_eq!(each(&site.steps(&run["replays"][0]), "description"), steps, "{run}");
        assert_eq!(each(&run["replays"], "outcome"), ["passed"; 2], "{run}");
    }
}
