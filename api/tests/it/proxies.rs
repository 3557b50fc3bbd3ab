//! What the server believes of a request's headers, and what it lets a proxy see.

use std::num::NonZeroU32;

use retake_api::Settings;
use serde_json::json;

use crate::accounts::PASSWORD;
use crate::client::{Answered, Client, text};
use crate::portal::{attributes, cookie};
use crate::stores::{StoreKind, on_each_store};

const PUBLIC_URL: &str = "https://retake.example";

fn behind_a_proxy() -> Settings {
    Settings { public_url: Some(PUBLIC_URL.to_owned()), ..Settings::default() }
}

/// A link's path and its secret.
fn parts(url: &str) -> (&str, &str) {
    let (path, secret) = url.strip_prefix(PUBLIC_URL).unwrap().split_once('#').unwrap();
    assert!(secret.len() == 40 && !path.contains(secret), "{url}");
    (path, secret)
}

/// Does what the page of a link does, and gives the cookie.
fn open(browser: &Client, url: &str) -> String {
    let (path, secret) = parts(url);
    assert!(browser.get(path).text().contains("A private link"));
    let kept = browser.with_token(secret).request("POST", &format!("{path}/cookie")).answer();
    let set = kept.header("set-cookie");
    assert!(["HttpOnly", "Secure", &format!("Path={path};")].iter().all(|it| set.contains(it)), "{set}");
    cookie(&kept)
}

#[apply(on_each_store)]
fn no_header_points_a_link_at_another_machine(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let shares = format!("runs/{}/shares", acme.start(&["passes"], &["pixel-8"]));
        let origin = |name: &str, value: &str| {
            let link = acme.request("POST", &shares).header(name, value).answer().ok();
            text(&link["url"]).split_once("/s/").unwrap().0.to_owned()
        };
        for (name, value) in [
            ("host", "elsewhere.example"),
            ("host", "localhost.elsewhere.example"),
            ("host", "192.0.2.1:8080"),
            ("x-forwarded-host", "elsewhere.example"),
            ("x-forwarded-proto", "javascript"),
            ("forwarded", "host=elsewhere.example;proto=https"),
        ] {
            assert_eq!(origin(name, value), acme.origin, "{name}: {value}");
        }
        assert_eq!(origin("host", "localhost:9000"), "http://localhost:9000");
    });
}

#[apply(on_each_store)]
fn a_cookie_is_secure_wherever_the_browser_uses_tls(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let token = world.organization("acme").token.unwrap();
        let is_secure = |headers: &[(&str, &str)]| {
            let request = world.anonymous.request("POST", "/sign-in").form(&[("token", &token)]);
            let entered = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).answer();
            assert_eq!(entered.status, 303);
            entered.header("set-cookie").contains("Secure")
        };
        assert!(is_secure(&[("x-forwarded-proto", "https")]) && is_secure(&[("forwarded", "proto=https")]));
        assert!(is_secure(&[("host", "retake.example"), ("origin", PUBLIC_URL)]));
        assert!(!is_secure(&[("host", "buildbox:8080"), ("origin", "http://buildbox:8080")]));
    });
}

#[apply(on_each_store)]
fn sign_ins_are_counted_by_the_client_that_the_proxy_names(store_kind: StoreKind) {
    for (mut settings, other_client) in [(behind_a_proxy(), 404), (Settings::default(), 429)] {
        settings.limits.sign_ins_per_minute = NonZeroU32::new(1);
        store_kind.serve_with(&settings, |world| {
            // With no provider, this counts and then fails at once.
            let status = |lines: &[&str]| {
                let request = world.anonymous.request("GET", "/sign-in/oidc");
                lines.iter().fold(request, |request, line| request.header("x-forwarded-for", *line)).answer().status
            };
            for client in ["192.0.2.1", "2001:db8::1"] {
                let disguised = |n| match n % 2 {
                    0 => status(&[&format!("198.51.100.{n}, {client}")]),
                    _ => status(&[&format!("198.51.100.{n}"), &format!("203.0.113.{n}"), client]),
                };
                assert!((0..40).any(|n| disguised(n) == 429));
            }
            // A bucket gains room again every three seconds.
            let usual = |client| if (0..8).any(|_| status(&[client]) == 429) { 429 } else { 404 };
            assert_eq!(["2001:db8::2", "192.0.2.2"].map(usual), [429, other_client]);
        });
    }
}

#[apply(on_each_store)]
fn behind_a_proxy_no_path_opens_a_share_link(store_kind: StoreKind) {
    store_kind.serve_with(&behind_a_proxy(), |world| {
        let (acme, anyone, _workers) = (world.organization("acme"), &world.anonymous, world.workers());
        let shares = format!("runs/{}/shares", text(&acme.ended(&acme.start(&["passes"], &["pixel-8"]))["id"]));
        let [link, other] = [(); 2].map(|()| acme.post(&shares, json!({})).ok());
        let (url, (path, secret)) = (text(&link["url"]), parts(text(&link["url"])));
        let [kept, foreign] = [url, text(&other["url"])].map(|url| open(anyone, url));
        let with = |cookie: &str, path: &str| anyone.request("GET", path).header("cookie", cookie).answer();

        let page = with(&kept, path).text();
        assert!(page.contains("Pixel 8") && !page.contains(secret));
        let ticket = format!("{path}/ticket.md");
        for file in [&attributes(&page, "src")[0], &ticket] {
            let answers =
                [with(&kept, file), anyone.with_token(secret).get(file), anyone.get(file), with(&foreign, file)];
            assert_eq!(answers.map(|answer| answer.status), [200, 200, 401, 401], "{file}");
        }
        assert_eq!(anyone.with_token(&secret[1..]).request("POST", &format!("{path}/cookie")).answer().status, 404);
        assert!(anyone.get(&format!("/s/{secret}")).text().contains("Pixel 8"), "a link of the earlier form opens");

        let markdown = with(&kept, &ticket).text();
        assert!(markdown.contains(url) && !markdown.replace(url, "").contains(secret), "{markdown}");

        acme.delete(&format!("shares/{}", text(&link["id"]))).ok();
        assert_eq!(with(&kept, path).status, 404);
    });
}

#[apply(on_each_store)]
fn behind_a_proxy_no_path_opens_a_tester_link_or_an_invitation(store_kind: StoreKind) {
    store_kind.serve_with(&behind_a_proxy(), |world| {
        let (acme, anyone) = (world.organization("acme"), &world.anonymous);
        let link = acme.post(&format!("builds/{}/tester-links", acme.build()), json!({})).ok();
        let (path, kept) = (parts(text(&link["url"])).0, open(anyone, text(&link["url"])));
        let page = anyone.request("GET", path).header("cookie", &kept).answer().text();
        let app = format!("{path}/app.apk");
        assert!(attributes(&page, "href").contains(&app) && page.contains(text(&link["url"])));
        let downloaded = anyone.request("GET", &app).header("cookie", &kept).answer();
        assert_eq!([downloaded.status, anyone.get(&app).status], [200, 401]);

        let invited = acme.post("members", json!({ "email": "a@b.example", "role": "viewer" })).ok();
        let (path, kept) = (parts(text(&invited["url"])).0, open(anyone, text(&invited["url"])));
        let join = |cookie| anyone.request("POST", path).header("cookie", cookie).form(&[("password", PASSWORD)]);
        assert_eq!(["", &kept].map(|cookie| join(cookie).answer().status), [401, 303]);
    });
}
