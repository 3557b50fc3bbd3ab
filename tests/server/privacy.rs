//! Canaries, planted in an app that echoes, logs, encodes, stores, sends and crashes with them, are looked for in all
//! that is stored and served.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use retake_device::Frame;
use retake_testkit::Server;
use serde_json::{Value, json};

use crate::site::Site;
use crate::{each, in_checkout, text};

const BUILT_IN_KEY: &str = "KEY-5521-built-in";
/// The lengths in characters of the name and the password of each case. The app's server tells cases apart by the first.
const LENGTHS: [(usize, usize); 3] = [(4, 3), (11, 12), (40, 70)];

#[derive(Clone)]
struct Canaries {
    name: String,
    password: String,
    /// They are credentials by name, by flow and by shape.
    tokens: [String; 3],
}

impl Canaries {
    fn draw(random: &mut fastrand::Rng, (name, password): (usize, usize)) -> Self {
        let mut draw = |first: &str, characters: &str, length: usize| {
            let characters: Vec<char> = characters.chars().collect();
            let inner: String = (2..length).map(|_| characters[random.usize(..characters.len())]).collect();
            format!("{first}{inner}{}", random.u8(..10))
        };
        let (odd, plain) = ("0123456789&%+=\"\\/<>'@! éж", "QXZJqxzj0123456789");
        let tokens = [draw("Q", plain, 9), draw("x", plain, 7), draw("J", plain, 40)];
        Self { name: draw("ф", odd, name), password: draw("ю", odd, password), tokens }
    }

    /// The same but for the digits of what is typed, all of which are of one width.
    fn twin(&self) -> Self {
        let other = |text: &str| {
            text.chars()
                .map(|c| c.to_digit(10).and_then(|it| char::from_digit((it + 3) % 10, 10)).unwrap_or(c))
                .collect()
        };
        Self { name: other(&self.name), password: other(&self.password), ..self.clone() }
    }

    fn private(&self) -> Vec<&str> {
        self.tokens.iter().map(String::as_str).chain([&*self.password, BUILT_IN_KEY]).collect()
    }
}

/// The value as it is, in a URL, in a form, in JSON, in XML, in hexadecimal, and at each place in Base64.
fn spellings(value: &str) -> Vec<String> {
    let percent = |kept: &str| -> String {
        let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte);
        value.bytes().map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
    };
    let in_json = |text: &str| json!(text).to_string().trim_matches('"').to_owned();
    let xml = value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let mut all = vec![value.to_owned(), percent("-_.*").replace("%20", "+"), percent("-_!.~'()*"), xml];
    all.extend([in_json(value), in_json(value).replace('/', "\\/"), in_json(&in_json(value))]);
    all.push(value.bytes().map(|byte| format!("{byte:02x}")).collect());
    for shift in 0..3 {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..shift], value.as_bytes()].concat());
        all.push(encoded[if shift == 0 { 0 } else { shift + 1 }..encoded.len() - 1].to_owned());
    }
    // Fewer bytes occur in compressed data by chance.
    all.retain(|spelling| spelling == value || spelling.len() >= 6);
    all
}

/// Fails if the content has one of the values, itself or in a file that it holds.
#[track_caller]
fn assert_lacks(place: &str, content: &[u8], values: &[&str]) {
    if let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(content)) {
        for index in 0..zip.len() {
            let (mut entry, mut inner) = (zip.by_index(index).unwrap(), Vec::new());
            entry.read_to_end(&mut inner).unwrap();
            assert_lacks(&format!("{place}/{}", entry.name().unwrap()), &inner, values);
        }
        return;
    }
    let drawn = Frame::text_of_png(content).unwrap_or_default().into_iter().map(|run| run.text).collect::<String>();
    let is_picture = content.starts_with(b"\x89PNG");
    let readable = if is_picture { drawn } else { String::from_utf8_lossy(content).into_owned() };
    for spelling in values.iter().flat_map(|value| spellings(value)) {
        if let Some(at) = readable.find(&spelling) {
            panic!("{place} has {spelling}: {}", &readable[readable.floor_char_boundary(at.saturating_sub(80))..at]);
        }
    }
}

#[track_caller]
fn assert_files_lack(path: &Path, values: &[&str]) {
    match path.read_dir() {
        Ok(files) => files.for_each(|file| assert_files_lack(&file.unwrap().path(), values)),
        Err(_) => assert_lacks(&path.display().to_string(), &std::fs::read(path).unwrap_or_default(), values),
    }
}

fn careless() -> Site {
    let site = Site::with_organization();
    site.copy(in_checkout("tests/apps/careless.apk"), "app.apk");
    site
}

/// Runs Retake with a password that may have spaces in it, and gives all that it printed.
#[track_caller]
fn run(site: &Site, arguments: &str, password: &str, exit_code: i32) -> String {
    let output = site.retake(&format!("{arguments} --secret WORD")).env("WORD", password).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{arguments}\n{printed}");
    printed
}

/// All that a link to the latest run gives, by file name.
fn shared(site: &Site, mask: &Value) -> BTreeMap<String, Vec<u8>> {
    let run = site.ended(text(&site.api("runs", &[])["items"][0]["id"]));
    let link = site.api(&format!("runs/{}/shares", text(&run["id"])), &["-d", &json!({ "mask": mask }).to_string()]);
    let (link, replay) = (text(&link["url"]), &run["replays"][0]);
    let mut names = BTreeSet::from(["app.log".to_owned()]);
    for step in 1..=replay["step_count"].as_u64().unwrap() {
        for stem in ["", ".expected", ".touch", ".snapshot-1"] {
            names.extend(["png", "json", "html"].map(|kind| format!("step-{step:03}{stem}.{kind}")));
        }
    }
    let of_replay = names.into_iter().map(|name| (format!("{link}/files/{}/{name}", text(&replay["id"])), name));
    let of_link = ["ticket.md", "clip.png", "picture.png"].map(|name| (format!("{link}/{name}"), name.to_owned()));
    let all = of_replay.chain(of_link).chain([(link.to_owned(), "page".to_owned())]);
    all.filter_map(|(url, name)| Some((name, site.try_curl(&url, &[]).ok()?))).collect()
}

/// How often a pair of runs against a live server is made again if its frames differ.
const RETRIES: usize = 2;

fn differing_pictures<'a>(one: &'a BTreeMap<String, Vec<u8>>, other: &BTreeMap<String, Vec<u8>>) -> Vec<&'a String> {
    one.iter().filter(|(name, png)| name.ends_with(".png") && other.get(*name) != Some(png)).map(|it| it.0).collect()
}

#[track_caller]
fn assert_same_pictures(one: &BTreeMap<String, Vec<u8>>, other: &BTreeMap<String, Vec<u8>>) {
    let differing = differing_pictures(one, other);
    assert!(
        one.keys().filter(|name| name.ends_with(".png")).count() > 5 && differing.is_empty(),
        "{differing:?} differ"
    );
}

#[test]
fn no_canary_is_stored_or_shared_and_each_recording_replays() {
    let mut site = careless();
    let mut random = fastrand::Rng::with_seed(2026);
    let cases = LENGTHS.map(|lengths| Canaries::draw(&mut random, lengths));
    let route = |Canaries { name, tokens: [access, flow, shape], .. }: &Canaries| {
        (
            format!("/login/{}?", name.chars().count()),
            json!({ "access_token": access, "t": flow, "blob": shape }).to_string(),
        )
    };
    let routes = cases.each_ref().map(route);
    let routes: Vec<_> = routes.iter().map(|(path, body)| (&**path, &**body)).chain([("/me", "welcome")]).collect();
    let backend = Server::start("careless.test", &routes);
    std::fs::write(site.path("backend.pem"), &backend.certificate).unwrap();
    let online =
        format!("-d small-phone --stand-in careless.test:443=localhost:{} --trust backend.pem", backend.https_port);
    let server = site.serve("--devices 1");

    for case in &cases {
        let share = |canaries: Canaries| {
            let typed = format!("inputText: {}", json!(canaries.name));
            let form = ["tapOn: Name", &typed, "tapOn: Word", "inputText: ${WORD}", "hideKeyboard", "tapOn: Send"];
            let end = ["assertVisible: .*is welcome", "tapOn: Ask", "tapOn: 'Yes'", "tapOn: Crash"];
            site.write_flow("flow.yaml", &[&form[..], &end].concat());
            let (password, private) = (&canaries.password, canaries.private());

            let mut printed =
                run(&site, &format!("record app.apk --script flow.yaml -o a.retake {online}"), password, 0);
            printed += &run(
                &site,
                &format!("replay app.apk a.retake -d small-phone --expect crash --server {}", site.origin),
                password,
                0,
            );
            printed +=
                &run(&site, &format!("replay app.apk flow.yaml --out live --junit live.xml {online}"), password, 10);
            assert_lacks("the terminal", printed.as_bytes(), &private);
            assert!(site.read("live/01-flow-small-phone/app.log").contains("it is ${WORD} "));
            ["a.retake", "live", "live.xml"].iter().for_each(|name| assert_files_lack(&site.path(name), &private));
            // The server has the APK, and so the key that is built into it.
            assert_files_lack(&site.path("data"), &private[..private.len() - 1]);

            let (link, with_log) = (shared(&site, &json!({})), shared(&site, &json!({ "logs": false })));
            assert!(
                !link.contains_key("app.log") && String::from_utf8_lossy(&with_log["app.log"]).contains("it is •••")
            );
            for (name, content) in link.iter().chain(&with_log) {
                assert_lacks(name, content, &[&private[..], &[&*canaries.name]].concat());
            }
            link
        };
        // A live server that is slow moves the frames in time. A leak would show in every try.
        let mut links = [case.clone(), case.twin()].map(share);
        for _ in 0..RETRIES {
            if !differing_pictures(&links[0], &links[1]).is_empty() {
                links = [case.clone(), case.twin()].map(share);
            }
        }
        assert_same_pictures(&links[0], &links[1]);
    }
    assert_lacks(
        "the server's log",
        server.stderr().as_bytes(),
        &cases.iter().flat_map(Canaries::private).collect::<Vec<_>>(),
    );
}

#[test]
fn a_link_tells_nothing_of_the_keys_that_were_tapped() {
    let mut site = careless();
    let _server = site.serve("--devices 1");
    let links = ["4259", "7816"].map(|digits| {
        let taps: Vec<_> = digits.chars().map(|digit| format!("tapOn: '{digit}'")).collect();
        let commands =
            ["tapOn: Till"].into_iter().chain(taps.iter().map(String::as_str)).chain(["assertVisible: Paid"]);
        site.write_flow("till.yaml", &commands.collect::<Vec<_>>());
        site.run(&format!("replay app.apk till.yaml -d small-phone --server {}", site.origin), 10);
        shared(&site, &json!({ "logs": false }))
    });
    assert_same_pictures(&links[0], &links[1]);
    for (name, content) in links[0].iter().filter(|(name, _)| name.ends_with(".json") || *name == "app.log") {
        assert_eq!(String::from_utf8_lossy(content), String::from_utf8_lossy(&links[1][name]), "{name}");
    }
    let (ticket, page) = (String::from_utf8_lossy(&links[0]["ticket.md"]), String::from_utf8_lossy(&links[0]["page"]));
    assert!(ticket.matches("Press a key").count() == 4 && ticket.contains("\"Paid\" is not visible"), "{ticket}");
    assert_eq!(page.matches("class=\"halo\"").count(), 1, "only the tap on Till has its touch");
}

#[test]
fn a_link_covers_glyphs_and_leaves_the_dialog_over_them() {
    let mut site = careless();
    let _server = site.serve("--devices 1");
    let name = format!("inputText: {}", "wren".repeat(90));
    site.write_flow("ask.yaml", &["tapOn: Name", &name, "hideKeyboard", "tapOn: Send", "tapOn: Ask"]);
    site.run(&format!("replay app.apk ask.yaml -d small-phone --server {}", site.origin), 0);
    let replay = site.ended(text(&site.api("runs", &[])["items"][0]["id"]))["replays"][0].take();
    let [own, masked] =
        [site.fetch(text(&site.steps(&replay)[5]["frame"]), &[]), shared(&site, &json!({}))["step-006.png"].clone()]
            .map(|png| Frame::from_png(&png).unwrap());
    let runs = own.text.clone().unwrap();
    let is_kept = |area: &retake_recording::Rect| {
        let [mut own, mut masked] = [own.clone(), masked.clone()];
        for frame in [&mut own, &mut masked] {
            frame.fill([0, 0, i32::MAX, area.top].into(), [0; 4]);
            frame.fill([0, area.bottom, i32::MAX, i32::MAX].into(), [0; 4]);
            frame.fill([0, 0, area.left, i32::MAX].into(), [0; 4]);
            frame.fill([area.right, 0, i32::MAX, i32::MAX].into(), [0; 4]);
        }
        own.rgba() == masked.rgba()
    };
    let kept = |start: &str| {
        runs.iter()
            .filter(|run| run.text.starts_with(start))
            .flat_map(|run| &run.visible)
            .map(is_kept)
            .collect::<BTreeSet<_>>()
    };
    assert_eq!([kept("Is that so?"), kept("YES"), kept("wren")], [[true], [true], [false]].map(BTreeSet::from));
}

#[test]
fn an_uploaded_flow_keeps_its_password_among_the_secrets_and_still_replays() {
    let mut site = careless();
    let _server = site.serve("--devices 1");
    let password = "Tr0ub4dor&3";
    let typed = format!("inputText: {password}");
    site.write_flow(
        "flow.yaml",
        &["tapOn: Word", &typed, "hideKeyboard", "tapOn: Send", &format!("assertVisible: .*with {password}.*")],
    );
    let uploaded = site.ended(&site.start_run("app.apk", "flow.yaml", &["small-phone"]));
    assert_eq!(uploaded["outcome"], "passed", "{uploaded}");
    site.run(&format!("replay app.apk flow.yaml -d small-phone --server {}", site.origin), 0);
    for id in each(&site.api("recordings", &[])["items"], "id") {
        assert_lacks("a recording", &site.fetch(&format!("/api/v1/recordings/{id}/file"), &[]), &[password]);
    }
    assert_files_lack(&site.path("data"), &[password]);
    assert_eq!(site.json("import flow.yaml -o flow.retake", 0)["secrets"], json!(["password"]));
    assert_files_lack(&site.path("flow.retake"), &[password]);
}

#[test]
fn a_saved_state_has_no_secret_and_gives_the_app_its_data_back() {
    let site = careless();
    let password = "ю<7 &x";
    site.write_flow("save.yaml", &["tapOn: Word", "inputText: ${WORD}", "hideKeyboard", "tapOn: Send"]);
    site.write_flow("read.yaml", &["assertVisible: 'Stored +${WORD} *'"]);
    run(&site, "record app.apk -d small-phone --script save.yaml -o save.retake --save-state state.zip", password, 0);
    run(&site, "record app.apk -d small-phone --script read.yaml -o read.retake --state state.zip", password, 0);
    ["state.zip", "read.retake"].iter().for_each(|name| assert_files_lack(&site.path(name), &[password]));
    run(&site, "replay app.apk read.retake -d pixel-8 --out out", password, 0);
    assert!(run(&site, "replay app.apk read.retake -d pixel-8 --out out", "a longer one", 2).contains("other values"));
    site.write_flow("start.yaml", &["back"]);
    assert_eq!(
        site.json("replay app.apk start.yaml -d pixel-8 --state state.zip --out out", 2)["code"],
        "missing_secret"
    );
}

#[test]
fn stored_data_has_no_canary_and_another_build_agrees_with_it() {
    let site = careless();
    let canaries = Canaries::draw(&mut fastrand::Rng::with_seed(7), (9, 12));
    let [access, flow, shape] = &canaries.tokens;
    let answer = json!({ "access_token": access, "t": flow, "blob": shape }).to_string();
    let backend = Server::start("careless.test", &[("/login/", &answer), ("/me", "welcome")]);
    std::fs::write(site.path("backend.pem"), &backend.certificate).unwrap();
    let typed = format!("inputText: {}", json!(canaries.name));
    let form = ["tapOn: Name", &typed, "tapOn: Word", "inputText: ${WORD}", "hideKeyboard", "tapOn: Send"];
    site.write_flow("flow.yaml", &[&form[..], &["assertVisible: .*is welcome"]].concat());
    let online = format!("--stand-in careless.test:443=localhost:{} --trust backend.pem", backend.https_port);
    run(
        &site,
        &format!("record app.apk -d small-phone --script flow.yaml -o a.retake {online}"),
        &canaries.password,
        0,
    );
    assert_files_lack(&site.path("a.retake"), &canaries.private());

    let file = std::fs::File::options().read(true).write(true).open(site.path("app.apk")).unwrap();
    let mut rebuilt = zip::ZipWriter::new_append(file).unwrap();
    rebuilt.start_file("assets/later", zip::write::SimpleFileOptions::default()).unwrap();
    rebuilt.finish().unwrap();
    run(&site, "replay app.apk a.retake -d small-phone -d pixel-tablet --out out", &canaries.password, 0);
    assert_files_lack(&site.path("out"), &canaries.private());
}
