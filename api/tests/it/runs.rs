use std::io::{BufRead, BufReader};
use std::sync::atomic::Ordering;

use retake_store::Pace;
use serde_json::{Value, json};

use crate::client::{Answered, each, flow, form, text};
use crate::stores::{StoreKind, on_each_store};
use crate::uploads::sealed;
use crate::world::{SIGNING_KEY, eventually};

#[apply(on_each_store)]
fn a_run_gives_each_replay_with_its_steps_files_and_junit(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["passes", "crashes"], &["pixel-8", "pixel-tablet, theme=dark"]);
        let queued = acme.run(&id);
        assert_eq!([&queued["state"], &queued["outcome"]], [&json!("queued"), &Value::Null]);
        assert_eq!(each(&queued["replays"], "waiting_for"), ["device"; 4]);
        acme.get(&format!("runs/{id}/junit.xml")).refused(409, "run_not_ended");

        let _workers = world.workers();
        let run = acme.ended(&id);
        assert_eq!([&run["state"], &run["outcome"]], ["finished", "crashed"]);
        assert_eq!(run["url"], format!("{}/runs/{id}", acme.origin));
        assert_eq!(each(&run["replays"], "device"), ["pixel-8", "pixel-tablet,theme=dark"].repeat(2));
        assert_eq!(each(&run["replays"], "outcome"), ["passed", "passed", "crashed", "crashed"]);
        assert_eq!(each(&run["replays"], "attempts"), ["1"; 4], "the app's own failures are not tried again");
        let crashed = &run["replays"][2];
        assert_eq!(crashed["crash"]["exception"], "java.lang.IllegalStateException");
        assert_eq!(crashed["fidelity"], json!({ "checked": 3, "matched": 2 }));
        assert!(crashed.get("steps").is_none());
        assert_eq!(acme.get(&format!("replays/{}", text(&crashed["id"]))).ok(), *crashed);
        assert_eq!(acme.get(text(&crashed["log"])).text(), "app.log of crashes on pixel-8");

        let steps = |query: &str| acme.get(&format!("replays/{}/steps?{query}", text(&crashed["id"]))).ok();
        let first = steps("limit=2");
        let rest = steps(&format!("cursor={}", text(&first["next"])));
        assert_eq!([each(&first["items"], "status"), each(&rest["items"], "status")], [&["done"; 2][..], &["failed"]]);
        assert_eq!([&rest["items"][0]["index"], &rest["next"]], [&json!(2), &Value::Null]);
        let frame = acme.get(text(&rest["items"][0]["frame"]));
        assert!(
            frame.header("content-type") == "image/png" && frame.text().contains("steps/2 #.png of crashes on pixel-8")
        );

        let junit = acme.get(&format!("runs/{id}/junit.xml")).text();
        assert!(junit.contains(r#"tests="4" skipped="0" failures="2" errors="0""#), "{junit}");
        assert!(
            junit.contains("At step 3: Tap &lt;b&gt;2") && junit.contains(&format!("/runs/{id}?replay=3")),
            "{junit}"
        );

        let listed = |query: &str| each(&acme.get(&format!("runs?{query}")).ok()["items"], "id");
        assert_eq!(listed(&format!("state=finished&outcome=crashed&build={}", text(&run["build"]))), [&*id]);
        assert!(listed("outcome=passed").is_empty());

        let again = acme.post(&format!("runs/{id}/rerun"), json!({})).ok();
        assert_eq!(each(&again["replays"], "recording_name"), ["crashes"; 2]);
    });
}

#[apply(on_each_store)]
fn a_run_that_cannot_work_is_refused_at_once(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let good = acme.run_request(&["passes"], &["pixel-8"], Value::Null);
        let foreign = acme.upload("recordings", form("other.yaml", &flow("org.example.other"))).id();
        let needy = acme.upload("recordings", form("needy.retake", &sealed(&["pin"]))).id();
        for (field, value, status, code, named) in [
            ("devices", json!(["pixel-99"]), 422, "unknown_device", "pixel-99"),
            ("devices", json!(["pixel-8,theme=red"]), 422, "invalid_device_option", "light or dark"),
            ("devices", json!([]), 422, "invalid_request", "at least one"),
            ("devices", json!("pixel-8"), 422, "invalid_request", "devices"),
            ("recordings", json!([foreign]), 422, "wrong_app", "org.example.other"),
            ("recordings", json!([needy]), 422, "missing_secret", "pin"),
            ("recordings", json!(["rec_0"]), 404, "not_found", "recording"),
            ("build", json!("\0"), 404, "not_found", "build"),
            ("options", json!({ "expect": "crash" }), 422, "no_recorded_crash", "passes"),
            ("options", json!({ "repeat": 0 }), 422, "invalid_request", "options.repeat"),
            ("options", json!({ "strcit": true }), 422, "invalid_request", "strcit"),
        ] {
            let mut request = good.clone();
            request[field] = value;
            let detail = acme.post("runs", request).refused(status, code);
            assert!(detail.contains(named), "{detail}");
        }
        acme.request("POST", "runs").body("{").answer().refused(400, "malformed_request");
        acme.get("no-such-thing").refused(404, "not_found");
        assert_eq!(acme.get("runs").ok(), json!({ "items": [], "next": null }));
        assert!(each(&acme.get("devices").ok()["items"], "name").contains(&"pixel-tablet".to_owned()));
    });
}

#[apply(on_each_store)]
fn a_run_can_name_a_suite_and_a_matrix(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let recordings = ["a", "b"].map(|name| acme.recording(name));
        acme.send("PUT", "suites/smoke", json!({ "recordings": recordings })).ok();
        acme.send("PUT", "matrices/large", json!({ "devices": ["pixel-99"] })).refused(422, "unknown_device");
        acme.send("PUT", "matrices/large", json!({ "devices": ["pixel-c"] })).ok();
        assert_eq!(acme.get("suites").ok()["items"], json!([{ "name": "smoke", "recordings": recordings }]));
        assert!(acme.delete(&format!("recordings/{}", recordings[1])).refused(409, "in_use").contains("smoke"));

        let request = json!({ "build": acme.build(), "suite": "smoke", "matrix": "large", "devices": ["pixel"] });
        let replays = &acme.post("runs", request.clone()).ok()["replays"];
        assert_eq!(each(replays, "recording_name"), ["a", "a", "b", "b"]);
        assert_eq!(each(replays, "device"), ["pixel", "pixel-c"].repeat(2));
        acme.delete("matrices/large").ok();
        assert_eq!(acme.post("runs", request).refused(404, "not_found"), "no such matrix");
    });
}

#[apply(on_each_store)]
fn a_device_gets_the_options_the_secrets_and_the_lasting_key(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        for (name, value) in [("pin", "replaced"), ("pin", "stored-pin"), ("word", "stored-word")] {
            acme.send("PUT", &format!("secrets/{name}"), json!({ "value": value })).ok();
        }
        let options = json!({ "pace": "fast", "strict": true, "repeat": 2, "secrets": { "word": "given-word" } });
        let mut request = acme.run_request(&[], &["pixel-8"], options);
        request["recordings"] = json!([acme.upload("recordings", form("a.retake", &sealed(&["pin", "word"]))).id()]);
        let run = acme.ended(&acme.post("runs", request).id());
        assert_eq!(each(&run["replays"], "outcome"), ["passed"; 2]);

        let (options, key) = world.devices.started.lock().unwrap().pop().unwrap();
        assert_eq!((options.pace, options.strict, &key), (Pace::Fast, true, &*SIGNING_KEY));
        assert_eq!(json!(options.secrets), json!({ "pin": "stored-pin", "word": "given-word" }));

        let mut seen =
            [run.to_string(), acme.get("secrets").text(), acme.get("organization/audit-log").text()].concat();
        for file in ["retake.db", "retake.db-wal"] {
            seen += &String::from_utf8_lossy(&std::fs::read(world.place.data.join(file)).unwrap_or_default());
        }
        for secret in ["stored-pin", "given-word", "PRIVATE KEY", acme.token.as_deref().unwrap()] {
            assert!(!seen.contains(secret), "{secret}");
        }
    });
}

#[apply(on_each_store)]
fn cancelling_stops_the_devices_and_keeps_what_has_finished(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let id = acme.start(&["passes", "waits", "waits", "waits"], &["pixel-8"]);
        eventually(|| (world.devices.starts() == 3).then_some(()));
        let run = acme.post(&format!("runs/{id}/cancel"), json!({})).ok();
        assert_eq!([&run["state"], &run["outcome"]], [&json!("cancelled"), &Value::Null]);
        assert_eq!(each(&run["replays"], "state"), ["finished", "cancelled", "cancelled", "cancelled"]);
        eventually(|| (world.devices.interrupted.load(Ordering::SeqCst) == 2).then_some(()));
        assert_eq!(acme.post(&format!("runs/{id}/cancel"), json!({})).ok(), run);
        assert!(acme.get(&format!("runs/{id}/junit.xml")).text().contains(r#"errors="3""#));
        assert_eq!(world.devices.starts(), 3);
    });
}

#[apply(on_each_store)]
fn fail_fast_ends_the_run_at_the_first_failure(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let request = acme.run_request(&["waits", "diverges", "passes"], &["pixel-8"], json!({ "fail_fast": true }));
        let run = acme.ended(&acme.post("runs", request).id());
        assert_eq!([&run["state"], &run["outcome"]], ["finished", "diverged"]);
        assert_eq!(each(&run["replays"], "state"), ["cancelled", "finished", "cancelled"]);
    });
}

#[apply(on_each_store)]
fn events_follow_a_run_to_its_end(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["waits"], &["pixel-8"]);
        let response = acme.request("GET", &format!("runs/{id}/events")).send().unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        let mut lines =
            BufReader::new(response).lines().map(Result::unwrap).filter(|line| line.starts_with(['e', 'd']));
        let mut next = || {
            let (name, data) = (lines.next()?, lines.next()?);
            let data: Value = serde_json::from_str(data.strip_prefix("data: ")?).unwrap();
            Some(format!("{} {}", name.strip_prefix("event: ")?, text(&data["state"])))
        };
        assert_eq!(next().unwrap(), "run queued");
        let _workers = world.workers();
        assert_eq!([next().unwrap(), next().unwrap()], ["replay running", "run running"]);
        world.devices.go_on.cancel();
        assert_eq!(std::iter::from_fn(next).collect::<Vec<_>>(), ["replay finished", "run finished"]);
    });
}

#[apply(on_each_store)]
fn probes_and_metrics_need_no_token_and_name_no_tenant(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let run = world.organization("acme").start(&["passes"], &["pixel-8", "pixel"]);
        world.anonymous.get(&format!("runs/{run}")).refused(401, "unauthorized");
        for probe in ["/healthz", "/readyz"] {
            assert_eq!(world.anonymous.get(probe).text(), "ok\n");
            assert_eq!(world.anonymous.request("HEAD", probe).answer().status, 200);
        }
        let metrics = world.anonymous.get("/metrics").text();
        assert!(metrics.contains(r#"retake_jobs{queue="replay",state="waiting"} 2"#), "{metrics}");
        assert!(
            metrics.contains(r#"seconds_count{method="GET",route="/api/v1/runs/{id}",status="401"} 1"#),
            "{metrics}"
        );
        assert!(!metrics.contains(&run) && !metrics.contains("acme"));
    });
}
