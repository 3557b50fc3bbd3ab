//! What viewers and read-only tokens get of an app's private data, on the data folder that has some.

use crate::site::Site;
use crate::upgrade::site_of_version_4;
use crate::{each, text};

/// The key of the preference that the saved state has.
const PREFERENCE: &str = "logbook/SATURN";

/// Whether it is served, and if so whether it has the preference.
fn gives_preference(site: &Site, token: &str, url: &str) -> Option<bool> {
    match site.try_curl(url, &["-H", &format!("Authorization: Bearer {token}")]) {
        Ok(bytes) => Some(String::from_utf8_lossy(&bytes).contains(PREFERENCE)),
        Err(refusal) => {
            assert!(refusal.contains("needs the scope"), "{refusal}");
            None
        }
    }
}

#[test]
fn only_those_who_may_run_an_app_get_its_private_data() {
    let mut site = site_of_version_4();
    let _server = site.serve("--no-devices");
    let token = |scopes: &str| {
        let made = site.api("tokens", &["-d", &format!(r#"{{"name": "test", "scopes": {scopes}}}"#)]);
        text(&made["token"]).to_owned()
    };
    let viewer = r#"{"email": "demoted@example.org", "password": "fixture password"}"#;
    let viewer = text(&site.api("auth/sign-in", &["-d", viewer])["access_token"]).to_owned();
    let callers = [viewer, token(r#"["read"]"#), token(r#"["read", "upload", "run"]"#)];
    let answers = |url: &str| callers.each_ref().map(|token| gives_preference(&site, token, url));
    let served = |url: &str| answers(url).map(|answer| answer.is_some());

    let runs = site.api("runs", &[])["items"].take();
    let [_, login, saved_note] = [0, 1, 2].map(|index| site.ended(text(&runs[index]["id"])));
    let replay = &saved_note["replays"][0];
    let (recording, script) = (text(&replay["recording"]), text(&login["replays"][1]["recording"]));
    let search = site.api(&format!("searches/{}", text(&site.api("searches", &[])["items"][0]["id"])), &[]);
    let finding = &search["report"]["findings"][0];
    let search_files = format!("/api/v1/searches/{}/files", text(&search["id"]));
    let mut private = vec![format!("/api/v1/recordings/{recording}/file")];
    private.extend(["retake", "maestro", "robo"].map(|format| format!("/recordings/{recording}/as/{format}")));
    for url in [text(&finding["recording"]), text(&finding["flow"]), &format!("{search_files}/upload")] {
        private.extend([url.to_owned(), url.replace("/api/v1", "")]);
    }
    for url in private {
        assert_eq!(served(&url), [false, false, true], "{url}");
    }
    let picture = text(&search["report"]["devices"][0]["screens"][0]["thumbnail"]).to_owned();
    for url in [format!("/api/v1/recordings/{script}/file"), format!("/recordings/{recording}"), picture] {
        assert_eq!(served(&url), [true; 3], "{url}");
    }

    let steps = site.steps(replay);
    let snapshots = steps.as_array().unwrap().iter().flat_map(|step| each(&step["snapshots"], "recorded_tree"));
    let in_portal = format!("/runs/{}/files/{}", text(&saved_note["id"]), text(&replay["id"]));
    for tree in each(&steps, "tree").into_iter().chain(snapshots) {
        for url in [tree.to_owned(), format!("{in_portal}/{}", tree.split_once("/files/").unwrap().1)] {
            assert_eq!(answers(&url), [Some(false), Some(false), Some(true)], "{url}");
        }
    }
}
