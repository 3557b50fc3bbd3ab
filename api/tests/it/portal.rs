use retake_api::Settings;
use retake_store::{NewShare, Time};
use serde_json::json;

use crate::accounts::PASSWORD;
use crate::client::{Answer, Answered, Client, each, text};
use crate::stores::{StoreKind, on_each_store};

fn sign_in(browser: &Client, fields: &[(&str, &str)]) -> Answer {
    browser.request("POST", "/sign-in").form(fields).answer()
}

pub fn cookie(answer: &Answer) -> String {
    let set = answer.headers.get_all("set-cookie").iter().filter_map(|value| value.to_str().ok()?.split(';').next());
    set.collect::<Vec<_>>().join("; ")
}

/// The values of an attribute, wherever a page has it.
pub fn attributes(html: &str, name: &str) -> Vec<String> {
    html.split(&format!(" {name}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

#[apply(on_each_store)]
fn a_runs_url_leads_a_person_through_sign_in_to_the_run(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, browser, _workers) = (world.organization("acme"), &world.anonymous, world.workers());
        let run = acme.ended(&acme.start(&["crashes"], &["pixel-8"]));
        let path = format!("/runs/{}?replay=0&step=1", text(&run["id"]));
        let form = browser.get(browser.get(&path).header("location")).text();
        assert!(form.contains(&path.replace('&', "&#38;")), "{form}");

        assert_eq!(sign_in(browser, &[("token", "rtk_wrong")]).status, 401);
        let token = acme.token.as_deref().unwrap();
        let entered = sign_in(browser, &[("token", token), ("next", &path)]);
        assert_eq!((entered.status, entered.header("location")), (303, &*path));
        let set = entered.header("set-cookie");
        assert!(set.contains("HttpOnly") && set.contains("SameSite=Lax") && !set.contains(token), "{set}");

        let ask = |method, path: &str| browser.request(method, path).header("cookie", cookie(&entered));
        let page = ask("GET", &path).answer();
        assert!(page.header("content-security-policy").starts_with("default-src 'none'; style-src 'sha256-"));
        for shown in ["Crashed", "App.java:7", "app.log of crashes", "Tap &#60;b&#62;", r#"data-start="2""#] {
            assert!(page.text().contains(shown), "{shown}");
        }
        assert_eq!(ask("GET", &attributes(&page.text(), "src")[0]).answer().header("content-type"), "image/png");
        assert!(ask("GET", "/runs").answer().text().contains(text(&run["id"])));
        ask("GET", "runs").answer().refused(401, "unauthorized");

        let share = format!("/runs/{}/share", text(&run["id"]));
        let ask = |method, path: &str| ask(method, path).form(&[("step", "1")]);
        assert_eq!(ask("POST", &share).header("origin", "https://elsewhere.example").answer().status, 403);
        assert_eq!(ask("POST", &share).header("sec-fetch-site", "same-site").answer().status, 403);
        assert!(ask("POST", &share).header("origin", &browser.origin).answer().text().contains("/s/"));

        assert_eq!(ask("POST", "/sign-out").answer().status, 303);
        assert_eq!(ask("GET", &path).answer().status, 303);
    });
}

#[apply(on_each_store)]
fn sign_in_never_leads_off_the_site_and_ends_with_its_token(store_kind: StoreKind) {
    let settings = Settings { public_url: Some("https://retake.example".to_owned()), ..Settings::default() };
    store_kind.serve_with(&settings, |world| {
        let (acme, browser) = (world.organization("acme"), &world.anonymous);
        let token = acme.post("tokens", json!({ "name": "browser", "scopes": ["read"], "expires_in": 600 })).ok();
        let enter = |next| sign_in(browser, &[("token", text(&token["token"])), ("next", next)]);
        for next in
            ["", "//elsewhere.example", "/\\elsewhere.example", "/\t/elsewhere.example", "https://elsewhere.example"]
        {
            assert_eq!(enter(next).header("location"), "/runs");
        }
        let entered = enter("/");
        assert!(entered.header("set-cookie").contains("Secure"));
        let list = || browser.request("GET", "/runs").header("cookie", cookie(&entered)).answer();
        assert!(list().text().contains("--server https://retake.example"));
        acme.delete(&format!("tokens/{}", text(&token["id"]))).ok();
        assert_eq!(list().status, 303);
    });
}

#[apply(on_each_store)]
fn an_invited_person_chooses_a_password_and_signs_in_with_it(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let browser = &world.anonymous;
        let invited =
            world.organization("acme").post("members", json!({ "email": "a@b.example", "role": "viewer" })).ok();
        let url = text(&invited["url"]);
        assert!(browser.get(url).text().contains("a@b.example"));
        let choose = |password| browser.request("POST", url).form(&[("password", password)]).answer().status;
        assert_eq!(["short", PASSWORD, PASSWORD].map(choose), [422, 303, 404]);
        let enter = |password| sign_in(browser, &[("email", "a@b.example"), ("password", password)]).status;
        assert_eq!(["wrong", PASSWORD].map(enter), [401, 303]);
    });
}

#[apply(on_each_store)]
fn a_share_link_opens_what_it_names_and_nothing_else(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, anyone, _workers) = (world.organization("acme"), &world.anonymous, world.workers());
        let run = acme.ended(&acme.start(&["passes"], &["pixel-8", "pixel-tablet"]));
        let other = acme.ended(&acme.start(&["crashes"], &["pixel-8"]));
        let [phone, tablet, foreign] =
            [&run["replays"][0], &run["replays"][1], &other["replays"][0]].map(|replay| text(&replay["id"]));
        let shares = format!("runs/{}/shares", text(&run["id"]));
        let frame_status = |url, replay| anyone.get(&format!("{url}/files/{replay}/steps/0%20%23.png")).status;

        let whole = acme.request("POST", &shares).answer().ok();
        let page = anyone.get(text(&whole["url"]));
        assert_eq!((page.status, page.header("referrer-policy")), (200, "no-referrer"));
        assert!(page.text().contains("2 of 2 replays passed") && !page.text().contains("acme"));
        let mut frames = attributes(&page.text(), "src");
        frames.retain(|frame| !frame.ends_with("?small=true"));
        assert!(frames.len() == 6 && frames.iter().all(|frame| anyone.get(frame).status == 200));
        assert_eq!([phone, tablet, foreign].map(|replay| frame_status(text(&whole["url"]), replay)), [200, 200, 404]);

        let narrow = acme.post(&shares, json!({ "replay": tablet, "step": 1 })).ok();
        let page = anyone.get(&format!("{}?replay=1&refresh=true", text(&narrow["url"]))).text();
        assert!(page.contains("Pixel Tablet") && page.contains(r#"data-start="2""#));
        assert!(!page.contains("Pixel 8") && !page.contains(phone));
        assert_eq!([phone, tablet].map(|replay| frame_status(text(&narrow["url"]), replay)), [404, 200]);

        acme.post(&shares, json!({ "replay": foreign })).refused(404, "not_found");
        acme.post(&shares, json!({ "step": 3 })).refused(422, "invalid_request");
        assert_eq!(each(&acme.get(&shares).ok()["items"], "views"), ["0", "1"]);
    });
}

#[apply(on_each_store)]
fn a_share_link_closes_when_revoked_expired_or_forbidden(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let run = acme.start(&["passes"], &["pixel-8"]);
        let share = || acme.post(&format!("runs/{run}/shares"), json!({}));
        let [revoked, kept] = [share().ok(), share().ok()];
        let status = |url: &str| world.anonymous.get(url).status;
        assert!(world.anonymous.get(text(&kept["url"])).text().contains(" data-live>"));

        acme.delete(&format!("shares/{}", text(&revoked["id"]))).ok();
        let over = NewShare { replay: None, step: None, masking: Default::default(), expires_at: Time::now() };
        let (_, expired) = world.store.tenant_named("acme").unwrap().create_share(&run.parse().unwrap(), over).unwrap();
        assert_eq!([text(&revoked["url"]), &format!("/s/{expired}"), text(&kept["url"])].map(status), [404, 404, 200]);

        acme.send("PUT", "organization/policy", json!({ "allow_shares": false })).ok();
        assert_eq!(status(text(&kept["url"])), 404);
        share().refused(403, "shares_forbidden");
    });
}

#[apply(on_each_store)]
fn a_link_hides_what_its_maker_chose(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, anyone, _workers) = (world.organization("acme"), &world.anonymous, world.workers());
        let run = acme.ended(&acme.start(&["passes"], &["pixel-8"]));
        let log = |mask| {
            let link = acme.post(&format!("runs/{}/shares", text(&run["id"])), json!({ "mask": mask })).ok();
            let log = anyone.get(&format!("{}/files/{}/app.log", text(&link["url"]), text(&run["replays"][0]["id"])));
            assert!(!anyone.get(text(&link["url"])).text().contains("of passes"));
            (log.status == 200).then(|| log.text())
        };
        assert_eq!(
            log(json!({ "phrases": ["Passes"], "logs": false })).map(|log| log.trim().to_owned()).unwrap(),
            "app.log of ••• on pixel-8"
        );
        assert_eq!([json!({}), json!({ "logs": false, "all_text": true })].map(log), [None, None]);
    });
}

#[apply(on_each_store)]
fn no_page_or_form_serves_another_organization_or_a_lesser_scope(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, other) = (world.organization("acme"), world.organization("other"));
        let run = acme.run(&acme.start(&["passes"], &["pixel-8"]));
        let (id, build, recording) = (text(&run["id"]), text(&run["build"]), text(&run["replays"][0]["recording"]));
        let share = acme.post(&format!("runs/{id}/shares"), json!({})).id();
        let fields = [
            ("name", "x"),
            ("step", "1"),
            ("edit", "remove"),
            ("device", "pixel"),
            ("build", build),
            ("recording", recording),
        ];
        let send = |client: &Client, path: &str| client.request("POST", path).form(&fields).answer().status;

        let pages = [
            format!("/runs/{id}"),
            format!("/runs/{id}/share"),
            format!("/builds/{build}"),
            format!("/recordings/{recording}"),
        ];
        for path in pages
            .into_iter()
            .chain(["retake", "maestro", "robo"].map(|format| format!("/recordings/{recording}/as/{format}")))
        {
            assert_eq!([&acme, &other].map(|client| client.get(&path).status), [200, 404], "{path}");
        }
        let reader = acme.scoped(&["read"]);
        let of_run =
            ["share", "cancel", "again", &format!("shares/{share}/revoke")].map(|verb| format!("/runs/{id}/{verb}"));
        let of_build = ["record", "delete"].map(|verb| format!("/builds/{build}/{verb}"));
        let of_recording = ["label", "edit", "delete"].map(|verb| format!("/recordings/{recording}/{verb}"));
        for path in [&of_run[..], &of_build, &of_recording, &["/runs".to_owned()]].concat() {
            assert_eq!([&other, &reader].map(|client| send(client, &path)), [404, 403], "{path}");
        }
        for page in ["members", "tokens", "webhooks", "audit"] {
            assert_eq!([&acme, &reader].map(|client| client.get(&format!("/settings/{page}")).status), [200, 403]);
        }
        for path in ["", "/members", "/tokens", "/webhooks", "/keys", "/secrets"] {
            assert_eq!(send(&reader, &format!("/settings{path}")), 403, "{path}");
        }
        assert_eq!(send(&acme, &of_build[0]), 409, "it has no devices");
    });
}
