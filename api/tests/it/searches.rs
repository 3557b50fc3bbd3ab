use std::time::Duration;

use retake_store::{Queue, Time};
use serde_json::{Value, json};

use crate::client::{Client, each, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::eventually;

pub fn start(client: &Client, devices: &[&str], options: Value) -> String {
    let asked = json!({"kind": "explore", "build": client.build(), "devices": devices, "options": options});
    format!("searches/{}", client.post("searches", asked).id())
}

pub fn ended(client: &Client, search: &str) -> Value {
    eventually(|| Some(client.get(search).ok()).filter(|search| !search["ended_at"].is_null()))
}

#[apply(on_each_store)]
fn a_search_merges_its_devices_and_keeps_its_files_until_it_is_deleted(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let route = start(&acme, &["pixel", "nexus-7"], json!({"seed": 13}));
        let search = ended(&acme, &route);
        let finding = &search["report"]["findings"][0];
        assert_eq!((&search["outcome"], &search["report"]["actions"]), (&json!("crashed"), &json!(4)));
        assert_eq!(
            (&finding["devices"], &search["report"]["findings"][1]),
            (&json!(["pixel", "nexus-7"]), &Value::Null)
        );
        let file = format!("{route}/files/01/way.retake");
        assert!(text(&finding["recording"]).ends_with(&file) && acme.get(&file).status == 200);
        assert!(acme.get(&format!("{route}/junit.xml")).text().contains(r#"failures="1""#));
        assert!(!acme.get(&format!("/{route}")).text().contains("<b>recurs"));

        acme.post(&format!("{route}/suite"), json!({"name": "ways"})).ok();
        assert_eq!(acme.get("suites").ok()["items"][0]["recordings"].as_array().unwrap().len(), 1);
        acme.delete(&format!("builds/{}", text(&search["build"]))).refused(409, "in_use");
        acme.delete(&route).ok();
        acme.get(&file).refused(404, "not_found");
    });
}

#[apply(on_each_store)]
fn a_search_shows_its_progress_and_can_be_cancelled_or_refused(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let route = start(&acme, &[], json!({"strategy": "random"}));
        eventually(|| (acme.get(&route).ok()["parts"][0]["progress"] == "Exploring: 1 of 2").then_some(()));
        acme.get(&format!("{route}/junit.xml")).refused(409, "search_not_ended");
        assert_eq!(acme.post(&format!("{route}/cancel"), json!({})).ok()["state"], "cancelled");
        assert!(acme.get(&format!("{route}/junit.xml")).text().contains(r#"errors="1""#));
        acme.post(&format!("{route}/suite"), json!({"name": "ways"})).refused(409, "no_paths");

        let build = acme.build();
        for (kind, options) in
            [("races", json!({})), ("explore", json!({"avoid": ["("]})), ("explore", json!({"seconds": 99_999}))]
        {
            acme.post("searches", json!({"kind": kind, "build": build, "options": options}))
                .refused(422, "bad_options");
        }
    });
}

fn part_states(client: &Client, search: &str) -> Vec<String> {
    each(&client.get(search).ok()["parts"], "state")
}

#[apply(on_each_store)]
fn a_cancelled_search_keeps_its_findings_and_never_passes(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let route = start(&acme, &["pixel", "nexus-7", "pixel-8"], json!({"strategy": "random", "seed": 13}));
        eventually(|| (part_states(&acme, &route) == ["running", "running", "queued"]).then_some(()));
        acme.post(&format!("{route}/cancel"), json!({})).ok();
        eventually(|| (part_states(&acme, &route) == ["cancelled"; 3]).then_some(()));

        let search = acme.get(&route).ok();
        assert_eq!((&search["state"], &search["outcome"]), (&json!("cancelled"), &Value::Null));
        let finding = &search["report"]["findings"][0];
        assert_eq!(finding["devices"], json!(["pixel", "nexus-7"]));
        assert_eq!(acme.get(text(&finding["recording"])).status, 200);
        assert_eq!(each(&acme.get("recordings?tag=finding").ok()["items"], "id").len(), 2);
        assert!(acme.get(&format!("{route}/junit.xml")).text().contains(r#"failures="1" errors="1""#));
        assert!(acme.get(&format!("/{route}")).text().contains("java.lang.Error in App.tap"));
    });
}

#[apply(on_each_store)]
fn a_search_whose_worker_stops_is_done_again_in_full(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, workers) = (world.organization("acme"), world.workers());
        let route = start(&acme, &[], json!({"strategy": "random", "seed": 13}));
        eventually(|| (part_states(&acme, &route) == ["running"]).then_some(()));
        drop(workers);
        assert_eq!(part_states(&acme, &route), ["queued"]);
        world.devices.go_on.cancel();
        let _workers = world.workers();
        assert_eq!(ended(&acme, &route)["outcome"], "crashed");
    });
}

#[apply(on_each_store)]
fn a_cancelled_search_ends_though_its_worker_has_died(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let route = start(&acme, &[], json!({}));
        let claim = || world.store.claim(Queue::Replay, Duration::ZERO, Duration::ZERO).unwrap();
        assert!(claim().is_some());
        acme.post(&format!("{route}/cancel"), json!({})).ok();
        assert!(claim().is_none());
        world.sweep_at(Time::now());
        assert_eq!(part_states(&acme, &route), ["cancelled"]);
    });
}
