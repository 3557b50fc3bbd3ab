//! Recording with no cable, on a bare virtual device that reaches the server only as a phone would.

use std::io::Read;
use std::net::{Shutdown, TcpStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use retake_device::{Cancel, DeviceError};
use retake_device_farm::{BareDevice, BareEvent, Farm, FarmSettings};
use retake_recording::Recording;
use serde_json::{Value, json};

use crate::process::{Process, eventually};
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

/// A server with a build, and a tester who has installed that from its link.
struct Setting {
    tester: Tester,
    network: Relay,
    build: Value,
    /// The link's page.
    page: String,
    /// The app's own folder on the phone.
    data: PathBuf,
    _farm: Farm,
    _server: Process,
    site: Site,
}

impl Setting {
    fn new(apk: &str) -> Self {
        let mut site = Site::with_organization();
        let server = site.serve("--public-url http://retake.test");
        let address = site.origin.trim_start_matches("http://").to_owned();
        let connect = move || TcpStream::connect(&address).and_then(|server| Ok((server.try_clone()?, server)));
        let network = Relay::start(connect, |server| drop(server.shutdown(Shutdown::Both)));

        let mut build = site.api("builds", &["-F", &format!("file=@{}", in_checkout(apk))]);
        let link = site.api(&format!("builds/{}/tester-links", text(&build["id"])), &["-d", "{}"]);
        let path = format!("/t/{}", text(&link["url"]).rsplit(['/', '#']).next().unwrap());
        let page = String::from_utf8(site.curl(&path, &[])).unwrap();
        site.curl(&format!("{path}/app.apk"), &["-o", "tester.apk"]);

        let stand_ins = vec![format!("retake.test=127.0.0.1:{}", network.port).parse().unwrap()];
        let farm = Farm::open(FarmSettings { stand_ins, trusts_apps: true, ..FarmSettings::default() }).unwrap();
        let mut phone = farm.bare_device("small-phone".parse().unwrap(), &Cancel::default()).unwrap();
        phone.install(&site.path("tester.apk")).unwrap();
        let data = phone.data_folder().unwrap().join("user/0").join(text(&build["package"]));
        let tester = Tester { phone, log: String::new() };
        Self { tester, network, build: build["id"].take(), page, data, _farm: farm, _server: server, site }
    }
}

fn takes_on_the_phone(data: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(data.join("no_backup/retake")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_take_leaves_the_phone_only_if_the_tester_agrees_and_with_saved_data_only_if_they_include_it() {
    const NOTE: &str = "a private note";
    let Setting { tester, site, data, .. } = &mut Setting::new("sample/sample.apk");
    tester.opens_the_app();
    ["Venus", "Add a note", "What did you see?"].iter().for_each(|words| tester.taps(words).unwrap());
    tester.does(&json!({"op": "type", "text": NOTE})).and_then(|()| tester.taps("Save")).unwrap();
    let mut records_and_answers = |answers: &[&str], news: &str| {
        tester.starts_recording();
        ["Mercury", "Stop recording"].iter().chain(answers).for_each(|words| tester.taps(words).unwrap());
        tester.is_told(news);
        assert!(takes_on_the_phone(data).is_empty());
        site.api("recordings", &[])["items"].take()
    };
    // The recording, and whether any of its unpacked entries has the note.
    let newest = |recordings: Value| {
        site.fetch(&format!("/api/v1/recordings/{}/file", text(&recordings[0]["id"])), &["-o", "take.retake"]);
        let mut zip = zip::ZipArchive::new(std::fs::File::open(site.path("take.retake")).unwrap()).unwrap();
        let mut unpacked = Vec::new();
        for index in 0..zip.len() {
            zip.by_index(index).unwrap().read_to_end(&mut unpacked).unwrap();
        }
        (Recording::open(&site.path("take.retake")).unwrap(), String::from_utf8_lossy(&unpacked).contains(NOTE))
    };

    assert_eq!(records_and_answers(&["Delete"], "The recording was deleted"), json!([]));

    let (plain, has_note) = newest(records_and_answers(&["Send"], "The recording was sent"));
    assert_eq!((plain.state().is_some(), has_note, plain.steps.len()), (false, false, 2));
    assert!(plain.notices.iter().any(|notice| notice.contains("left out the app's saved data")));

    let (whole, has_note) = newest(records_and_answers(&["Include the app's saved data (", "Send"], "was sent"));
    assert_eq!((whole.state().is_some(), has_note, whole.steps.len()), (true, true, 2));
}

#[test]
fn a_tester_records_with_no_cable_and_a_crash_arrives_at_the_next_start() {
    let Setting { tester, network, build, page, data, site, .. } = &mut Setting::new("tests/apps/basics.apk");
    assert!(page.contains("A QR code") && page.contains("was given network access"), "{page}");
    tester.opens_the_app();

    tester.starts_recording();
    tester.taps("Login").and_then(|()| tester.taps("Username")).unwrap();
    for text in ["zoe", "", "open-sesame\n"] {
        if text.is_empty() { tester.taps("Password") } else { tester.does(&json!({"op": "type", "text": text})) }
            .unwrap();
    }
    network.cut_once_at(b"\"settled\"");
    // A tap waits until its words show, so this one finds what was typed in the list of what would be sent.
    ["Stop recording", "What you typed (", "Send"].iter().for_each(|words| tester.taps(words).unwrap());
    tester.is_told("will be sent at the next start");
    assert_eq!(site.api("recordings", &[])["items"], json!([]));
    tester.opens_the_app();
    tester.is_told("The recording was sent");

    tester.starts_recording();
    tester.taps("Crash").unwrap();
    assert!(matches!(tester.taps("Throw another"), Err(DeviceError::Crashed(_))));
    if std::env::var_os("RETAKE_UPDATE").is_some() {
        std::fs::copy(
            &takes_on_the_phone(data)[0],
            in_checkout(&format!("crates/tester/tests/fixtures/v{}.take", retake_tester::VERSION)),
        )
        .unwrap();
    }
    tester.opens_the_app();
    tester.taps("The crash (").and_then(|()| tester.taps("Later")).unwrap();
    assert_eq!(each(&site.api("recordings", &[])["items"], "name").len(), 1);
    tester.opens_the_app();
    tester.taps("Send").unwrap();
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
