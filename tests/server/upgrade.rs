//! What a release stored opens whole in every later one. Each data folder in `fixtures` is a copy of a stopped
//! server's, so this is also a restore from backup. Never change one: add another when the schema changes.

use retake_device::Frame;
use retake_recording::{Recording, Screen};
use serde_json::json;

use crate::site::Site;
use crate::{each, in_checkout, text};

/// These open nothing but the fixture. Its share link was made to last until 2100.
const TOKEN: &str = "rtk_0ae4e3dae8953a77c50f33a81ca7919387a3b439";
const SHARE: &str = "4f269e1c3724854287e6dfdadf5963dc452bf9b6";
const FINGERPRINT: &str =
    "CB:D8:89:68:A4:04:2A:5A:0D:B9:54:5F:29:F6:4D:F6:1B:48:4E:75:28:ED:B4:2F:FE:0C:04:9A:46:D3:DB:37";
const MEMBER: &str = r#"{"email": "owner@example.org", "password": "fixture password"}"#;

#[test]
fn the_data_of_version_1_opens_whole_and_its_queued_run_goes_on() {
    let mut site = Site::empty();
    site.copy(in_checkout("tests/server/fixtures/v1"), "data");
    site.token = TOKEN.to_owned();
    let _server = site.serve("");

    assert_eq!(site.api("organization/signing-key", &[])["fingerprint"], FINGERPRINT);
    assert!(site.api("auth/sign-in", &["-d", MEMBER])["access_token"].is_string());
    let runs = site.api("runs", &[])["items"].clone();
    let [queued, finished] = each(&runs, "id")[..] else { panic!("{runs}") };

    let run = site.ended(finished);
    assert_eq!(each(&run["replays"], "outcome"), ["passed", "crashed"]);
    assert_eq!(each(&site.steps(&run["replays"][1]), "status"), ["done", "done", "failed"]);
    assert_eq!(each(&site.api("crashes", &[])["items"], "id"), [text(&run["replays"][1]["crash"]["group"])]);
    assert!(site.open_shared(&format!("/s/{SHARE}")).contains("IllegalStateException"));
    for (kind, name) in [("suites", "smoke"), ("matrices", "tiny"), ("secrets", "password")] {
        assert_eq!(each(&site.api(kind, &[])["items"], "name"), [name]);
    }

    // It needs the build, the recording, the signing key, the stored secret, its sealed options and the baseline.
    let run = site.ended(queued);
    assert_eq!(run["outcome"], "passed", "{run}");
    assert!(run["replays"][0]["changed_steps"].is_number());
}

/// What opens the fixture of schema version 4. Both links were made to last until 2100.
mod v4 {
    pub const TOKEN: &str = "rtk_9838d239ea16a155e2527525560346c39f6e4c5e";
    /// It has the default masking, and shows a recording and a flow that sign in to the app `basics`.
    pub const SHARE: &str = "caca27e6af20be61526a6a0436650e2e23e3dc9d";
    pub const TESTER_LINK: &str = "26c54c1856d8f347d77e4490e0aa6ce0a8bb0804";
    /// The user name that both type. The app shows it again, and logs it.
    pub const TYPED: &str = "quillfeather";
    pub const PASSWORD: &str = "open-sesame";
    /// Tokens with the scope `admin`: of the owner who made both links, of that token, of an owner who then became a
    /// viewer, and of one who was then removed.
    pub const OWNERS_TOKENS: [&str; 4] = [
        "rtk_06c7d93fe7d9b58f399e6a7acf535470ce1f538d",
        "rtk_e3cb92717e62663ccec156eec3c98b0ac5589b96",
        "rtk_38eb0d7f324957f395723c55156692c9421e9116",
        "rtk_bafe5881677af12ea3f528d6c1373803b717ef80",
    ];
}

pub fn site_of_version_4() -> Site {
    let mut site = Site::empty();
    site.copy(in_checkout("tests/server/fixtures/v4"), "data");
    site.token = v4::TOKEN.to_owned();
    site
}

#[test]
fn the_data_of_version_4_opens_whole_and_its_saved_state_replays() {
    let mut site = site_of_version_4();
    let _server = site.serve("");

    let runs = site.api("runs", &[])["items"].take();
    assert_eq!(each(&runs, "outcome"), ["crashed", "passed", "passed"]);
    let [of_search, login, saved_note] = [0, 1, 2].map(|index| site.ended(text(&runs[index]["id"])));
    for replay in [&of_search, &login, &saved_note].iter().flat_map(|run| run["replays"].as_array().unwrap()) {
        let steps = site.steps(replay);
        assert_eq!(replay["step_count"], steps.as_array().unwrap().len());
        for url in steps.as_array().unwrap().iter().flat_map(|step| [&step["frame"], &step["tree"]]) {
            assert!(url.as_str().is_none_or(|url| !site.fetch(url, &[]).is_empty()));
        }
    }
    assert!(String::from_utf8_lossy(&site.fetch(text(&login["replays"][0]["log"]), &[])).contains(v4::TYPED));

    let search = site.api(&format!("searches/{}", text(&site.api("searches", &[])["items"][0]["id"])), &[]);
    assert_eq!(search["parts"][0]["run"], of_search["id"]);
    assert_eq!(each(&search["report"]["findings"], "verdict"), ["verified"]);
    assert!(site.fetch(text(&search["report"]["findings"][0]["recording"]), &[]).starts_with(b"PK"));

    let shared = site.open_shared(&format!("/s/{}", v4::SHARE));
    assert!(shared.contains("Sign in") && !shared.contains(v4::TYPED) && !shared.contains(v4::PASSWORD));
    // The link was made when showing the log was the default, and its frames tell no drawn text.
    for replay in login["replays"].as_array().unwrap() {
        let shared = |url: &serde_json::Value| {
            let name = text(url).rsplit('/').next().unwrap();
            site.try_curl(&format!("/s/{}/files/{}/{name}", v4::SHARE, text(&replay["id"])), &[])
        };
        let last = site.steps(replay).as_array_mut().unwrap().pop().unwrap();
        assert!(
            shared(&replay["log"]).is_err()
                && !String::from_utf8(shared(&last["tree"]).unwrap()).unwrap().contains(v4::TYPED)
        );
        let screen: Screen = serde_json::from_slice(&site.fetch(text(&last["tree"]), &[])).unwrap();
        let echo = screen.nodes().find(|(_, node)| node.text.as_ref().is_some_and(|text| text.contains(v4::TYPED)));
        let frame = Frame::from_png(&shared(&last["frame"]).unwrap()).unwrap();
        assert!(crate::portal::is_blank(&frame, echo.unwrap().1.visible.unwrap()));
    }
    assert!(site.curl(&format!("/t/{}/app.apk", v4::TESTER_LINK), &[]).starts_with(b"PK"));

    // It checks for a note that only the saved state has.
    let recording = text(&saved_note["replays"][0]["recording"]);
    site.fetch(&format!("/api/v1/recordings/{recording}/file"), &["-o", "saved-note.retake"]);
    let content = Recording::open(&site.path("saved-note.retake")).unwrap();
    assert!(content.state().is_some() && !content.streams.is_empty());
    let again = json!({"build": saved_note["build"], "recordings": [recording], "devices": ["small-phone"]});
    let again = site.ended(text(&site.api("runs", &["-d", &again.to_string()])["id"]));
    assert_eq!(again["outcome"], "passed", "{again}");
}

#[test]
fn what_members_made_in_version_4_is_known_as_theirs_and_nothing_of_it_expires() {
    let mut site = site_of_version_4();
    let _server = site.serve("--no-devices");
    let may = |token: &str, route: &str| {
        let (token, url) = (format!("Authorization: Bearer {token}"), format!("/api/v1/{route}"));
        site.try_curl(&url, &["-H", &token]).is_ok()
    };
    let rights = || v4::OWNERS_TOKENS.map(|token| [may(token, "runs"), may(token, "tokens")]);
    assert_eq!(rights(), [[true; 2], [true; 2], [true, false], [false; 2]]);
    assert!(site.api("organization", &[])["policy"]["retention_days"].is_null());

    let members = site.api("members", &[])["items"].take();
    let leaving = members.as_array().unwrap().iter().find(|member| member["email"] == "leaving@example.org").unwrap();
    site.fetch(&format!("/api/v1/members/{}", text(&leaving["id"])), &["-X", "DELETE"]);
    assert_eq!(rights(), [[false; 2], [false; 2], [true, false], [false; 2]]);
    for link in [format!("/s/{}", v4::SHARE), format!("/t/{}", v4::TESTER_LINK)] {
        assert!(site.try_curl(&link, &[]).is_err());
    }
}
