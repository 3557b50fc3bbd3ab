//! Hosts, as programs that speak their protocol.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use reqwest::blocking::multipart::{Form, Part};
use retake_report::{Outcome, ReplayReport};
use retake_store::Time;
use serde_json::{Value, json};

use crate::client::{Answer, Answered, Client, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::{World, eventually};

fn tablet() -> Value {
    json!({
        "serial": "T1", "model": "Slate", "form_factor": "tablet", "size": [1600, 2560], "dpi": 320, "api": 34,
        "locale": "en-US", "font_scale": 1.0, "theme": "light", "abis": ["arm64-v8a"], "features": [], "libraries": [],
    })
}

fn announce(host: &Client, device: &Value) {
    assert_eq!(host.send("PUT", "/host/v1/presence", json!({"name": "lab", "devices": [[device, null]]})).status, 204);
}

fn lease(host: &Client, real: &[Value]) -> Value {
    host.post("/host/v1/leases", json!({"has_virtual": real.is_empty(), "real": real})).ok()
}

fn about(host: &Client, job: &Value, method: &str, route: &str) -> reqwest::blocking::RequestBuilder {
    host.request(method, &format!("/host/v1/job{route}")).header("retake-ticket", text(&job["ticket"]))
}

fn finish(host: &Client, job: &Value, outcome: Outcome, other_file: Option<&str>) -> Answer {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let report = serde_json::to_vec(&ReplayReport::not_started("forged", "forged", outcome, "so".to_owned())).unwrap();
    for name in other_file.into_iter().chain(["report.json"]) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&report).unwrap();
    }
    let form = Form::new().part("file", Part::bytes(zip.finish().unwrap().into_inner()));
    about(host, job, "POST", "/result").multipart(form).answer()
}

fn shared_host(world: &World, name: &str) -> Client {
    world.anonymous.with_token(&world.store.create_host_key(name).unwrap())
}

#[apply(on_each_store)]
fn a_host_reaches_only_its_own_organization_and_the_job_that_it_has_leased(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, other) = (world.organization("acme"), world.organization("other"));
        let (own, foreign, shared) = (acme.scoped(&["host"]), other.scoped(&["host"]), shared_host(world, "pool"));
        let run = acme.start(&["passes"], &["pixel", "nexus-7"]);
        acme.scoped(&["read", "run", "admin"]).post("/host/v1/leases", json!({})).refused(403, "missing_scope");
        own.get("runs").refused(403, "missing_scope");
        shared.get("runs").refused(401, "unauthorized");
        assert!(lease(&foreign, &[]).is_null());

        let (first, second) = (lease(&own, &[]), lease(&shared, &[]));
        assert_eq!([&first["device"], &second["device"]], ["pixel", "nexus-7"]);
        assert!(!first.to_string().contains("PRIVATE KEY") && lease(&own, &[]).is_null());
        for route in ["/app", "/app/file", "/recording"] {
            assert_eq!(about(&own, &first, "GET", route).answer().status, 200);
            for thief in [&foreign, &shared] {
                about(thief, &first, "GET", route).answer().refused(404, "not_found");
            }
        }
        assert_eq!(finish(&own, &first, Outcome::Passed, None).status, 204);
        finish(&own, &first, Outcome::Crashed, None).refused(409, "lease_lost");
        about(&own, &first, "GET", "/recording").answer().refused(409, "lease_lost");

        assert_eq!(finish(&shared, &second, Outcome::Passed, Some("../../escaped")).status, 204);
        let replays = acme.get(&format!("runs/{run}")).ok()["replays"].take();
        assert_eq!([&replays[0]["outcome"], &replays[1]["waiting_for"]], ["passed", "retry"]);
        world.store.revoke_host_key("pool").unwrap();
        shared.post("/host/v1/leases", json!({})).refused(401, "unauthorized");
    });
}

#[apply(on_each_store)]
fn jobs_go_to_the_real_devices_that_can_serve_them_and_end_when_those_are_gone(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, other) = (world.organization("acme"), world.organization("other"));
        let ask = |client: &Client, device: &str| {
            client.post(
                "runs",
                json!({"build": client.build(), "recordings": [client.recording("passes")], "devices": [device]}),
            )
        };
        ask(&acme, "real").refused(422, "no_such_device");
        let host = acme.scoped(&["host"]);
        announce(&host, &tablet());
        assert_eq!(acme.get("devices").ok()["items"].as_array().unwrap().last().unwrap()["host"], "lab");
        assert!(!other.get("devices").text().contains("Slate"));
        ask(&other, "T1").refused(422, "unknown_device");
        for device in ["real,phone", "tablet,real,min-api=35"] {
            ask(&acme, device).refused(422, "no_such_device");
        }

        let stays = ask(&acme, "pixel-tablet").id();
        finish(&host, &lease(&host, &[]), Outcome::Unsupported, None);
        assert!(lease(&host, &[tablet()]).is_null());
        assert_eq!(acme.ended(&stays)["outcome"], "unsupported");

        let run = ask(&acme, "pixel-tablet,or-real").id();
        assert!(lease(&host, &[tablet()]).is_null());
        finish(&host, &lease(&host, &[]), Outcome::Unsupported, None);
        assert!(lease(&host, &[]).is_null());
        let moved = lease(&host, &[tablet()]);
        assert_eq!(moved["serial"], "T1");
        finish(&host, &moved, Outcome::Unsupported, None);
        assert_eq!(acme.ended(&run)["outcome"], "unsupported");

        let (stranded, shared) = (ask(&acme, "T1").id(), shared_host(world, "pool"));
        let presence = json!({"name": "pool", "devices": [[tablet(), null]]});
        shared.send("PUT", "/host/v1/presence", presence).refused(403, "shared_host");
        assert!(lease(&shared, &[tablet()]).is_null() && !other.get("devices").text().contains("Slate"));
        world.sweep_at(Time::now() + Duration::from_secs(3600));
        let _workers = world.workers();
        assert!(text(&acme.ended(&stranded)["replays"][0]["reason"]).contains("no host has a device"));
    });
}

/// Gives the leases a second.
fn lease_together(world: &World, hosts: usize, organizations: usize, jobs_each: usize) -> f64 {
    for number in 0..organizations {
        world.organization(&format!("org-{number}")).start(&["passes"], &vec!["pixel"; jobs_each]);
    }
    let (host, began) = (shared_host(world, "pool"), Instant::now());
    let work = || {
        let leases = std::iter::repeat_with(|| {
            eventually(|| {
                Some(host.post("/host/v1/leases", json!({"has_virtual": true, "real": []})))
                    .filter(|it| it.status != 503)
            })
            .ok()
        });
        leases.map_while(|job| job["subject"].as_str().map(str::to_owned)).collect::<Vec<_>>()
    };
    let leased: Vec<String> = std::thread::scope(|scope| {
        let hosts: Vec<_> = (0..hosts).map(|_| scope.spawn(work)).collect();
        hosts.into_iter().flat_map(|host| host.join().unwrap()).collect()
    });
    let jobs = organizations * jobs_each;
    assert_eq!((leased.len(), leased.iter().collect::<BTreeSet<_>>().len()), (jobs, jobs));
    jobs as f64 / began.elapsed().as_secs_f64()
}

fn with_long_leases(store_kind: StoreKind, test: impl Fn(&World)) {
    let work = retake_workers::Settings { lease: Duration::from_secs(3600), ..Default::default() };
    store_kind.serve_with(&retake_api::Settings { work, ..Default::default() }, test);
}

#[apply(on_each_store)]
fn among_200_hosts_no_job_is_leased_twice(store_kind: StoreKind) {
    with_long_leases(store_kind, |world| _ = lease_together(world, 200, 2, 200));
}

#[test]
#[ignore = "is a benchmark"]
fn on_demand_leases_a_second() {
    let rate = |store_kind, hosts| {
        with_long_leases(store_kind, |world| {
            println!("{store_kind:?}, {hosts} hosts: {:.0} leases a second", lease_together(world, hosts, 8, 500));
        })
    };
    for hosts in [1, 200] {
        rate(StoreKind::SqliteAndDisk, hosts);
        rate(StoreKind::PostgresAndS3, hosts);
    }
}

#[apply(on_each_store)]
fn the_token_in_a_testers_app_can_only_send_takes_and_ends_with_its_link(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let link = acme.post(&format!("builds/{}/tester-links", acme.build()), json!({})).ok();
        let secret = text(&link["url"]).rsplit('/').next().unwrap();
        let token = world.store.upload_token(secret);
        let app = world.anonymous.with_token(&token);
        let send = |take: &'static [u8], key: &str| {
            let request = app.request("POST", "/takes/v1").header("idempotency-key", key);
            request.multipart(Form::new().part("file", Part::bytes(take))).answer()
        };
        let take = include_bytes!("../../../crates/tester/tests/fixtures/v1.take");
        assert_eq!([send(take, "a").status, send(take, "a").status], [201; 2]);
        assert_eq!(acme.get("recordings").ok()["items"].as_array().unwrap().len(), 1);
        send(b"nonsense", "b").refused(422, "not_a_take");
        app.get("recordings").refused(401, "unauthorized");
        app.post("/host/v1/leases", json!({})).refused(401, "unauthorized");
        assert_eq!([secret, &token].map(|it| world.anonymous.get(&format!("/t/{it}/app.apk")).status), [200, 404]);

        acme.delete(&format!("tester-links/{}", text(&link["id"]))).ok();
        send(take, "c").refused(401, "unauthorized");
        assert_eq!(world.anonymous.get(&format!("/t/{secret}")).status, 404);
    });
}
