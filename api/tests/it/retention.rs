use std::time::Duration;

use retake_store::{StoredFile, Time};
use serde_json::{Value, json};

use crate::client::{APK, each, form, text};
use crate::stores::{StoreKind, on_each_store};
use crate::world::World;

fn in_days(days: u64) -> Time {
    Time::now() + Duration::from_secs(days * 24 * 60 * 60)
}

/// The objects of a run's build and of its first replay's log.
fn objects(world: &World, organization: &str, run: &Value) -> [StoredFile; 2] {
    let tenant = world.store.tenant_named(organization).unwrap();
    let log = tenant.replay_file(&text(&run["replays"][0]["id"]).parse().unwrap(), "app.log").unwrap();
    [tenant.build_file(&text(&run["build"]).parse().unwrap()).unwrap(), log]
}

fn exist(objects: &[StoredFile; 2]) -> [bool; 2] {
    objects.each_ref().map(|object| object.read(0..1).is_ok())
}

#[apply(on_each_store)]
fn an_object_is_freed_with_the_last_thing_that_uses_it(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, workers) = (world.organization("acme"), world.workers());
        let runs = [(); 2].map(|()| acme.ended(&acme.start(&["passes"], &["pixel-8"])));
        drop(workers);
        let shared = objects(world, "acme", &runs[0]);
        let routes = |run: &Value| {
            [("runs", &run["id"]), ("builds", &run["build"]), ("recordings", &run["replays"][0]["recording"])]
                .map(|(kind, id)| format!("{kind}/{}", text(id)))
        };
        for used in &routes(&runs[0])[1..] {
            acme.delete(used).refused(409, "in_use");
        }
        for (run, left) in runs.iter().zip([true, false]) {
            for route in routes(run) {
                acme.delete(&route).ok();
                acme.get(&route).refused(404, "not_found");
            }
            world.sweep_at(Time::now());
            assert_eq!(exist(&shared), [left; 2]);
        }
        assert_eq!(acme.get("organization").ok()["stored_bytes"], 0);
        assert_eq!(acme.get(&format!("builds/{}/file", acme.build())).body, *APK);
    });
}

#[apply(on_each_store)]
fn retention_expires_old_runs_and_builds_and_never_recordings(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let [acme, keeper] = ["acme", "keeper"].map(|name| world.organization(name));
        let workers = world.workers();
        let [expiring, kept] = [&acme, &keeper].map(|client| client.ended(&client.start(&["passes"], &["pixel-8"])));
        drop(workers);
        let policy =
            |days| acme.send("PUT", "organization/policy", json!({ "retention_days": days, "allow_shares": true }));
        keeper.send("PUT", "organization/policy", json!({ "retention_days": null, "allow_shares": true })).ok();
        policy(0).refused(422, "invalid_request");
        policy(30).ok();
        let (expiring, kept) = (objects(world, "acme", &expiring), objects(world, "keeper", &kept));

        world.sweep_at(in_days(29));
        assert_eq!(exist(&expiring), [true; 2]);
        world.sweep_at(in_days(31));
        assert_eq!([exist(&expiring), exist(&kept)], [[false; 2], [true; 2]]);
        let count = |kind| each(&acme.get(kind).ok()["items"], "id").len();
        assert_eq!(["runs", "builds", "recordings"].map(count), [0, 0, 1]);

        let queued = acme.start(&["passes"], &["pixel-8"]);
        world.sweep_at(in_days(31));
        assert_eq!(acme.get(&format!("builds/{}/file", text(&acme.run(&queued)["build"]))).body, *APK);
    });
}

#[apply(on_each_store)]
fn by_default_results_expire_but_for_what_a_live_link_or_a_baseline_needs(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, workers) = (world.organization("acme"), world.workers());
        let [plain, shared, approved] = [(); 3].map(|()| acme.ended(&acme.start(&["draws"], &["pixel-8"])));
        drop(workers);
        let link = |route: String| {
            text(&acme.post(&route, json!({ "expires_in": 200 * 24 * 60 * 60 })).ok()["url"]).to_owned()
        };
        let share = link(format!("runs/{}/shares", text(&shared["id"])));
        let app = link(format!("builds/{}/tester-links", acme.build())) + "/app.apk";
        let baseline = acme.post(&format!("replays/{}/approve", text(&approved["replays"][0]["id"])), json!({})).id();
        let runs_after = |days| {
            world.sweep_at(in_days(days));
            [&plain, &shared, &approved].map(|run| acme.get(text(&run["replays"][0]["log"])).status == 200)
        };
        let builds = || each(&acme.get("builds").ok()["items"], "id").len();

        assert_eq!((runs_after(89), builds()), ([true; 3], 4));
        assert_eq!((runs_after(91), builds()), ([false, true, true], 3));
        assert_eq!((world.anonymous.get(&share).status, world.anonymous.get(&app).body), (200, APK.clone()));
        assert_eq!((runs_after(201), builds()), ([false, false, true], 1));
        acme.delete(&format!("baselines/{baseline}")).ok();
        assert_eq!((runs_after(201), builds()), ([false; 3], 0));
    });
}

#[apply(on_each_store)]
fn an_upload_that_was_stored_but_never_accepted_is_freed(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let keyed =
            |route, form| acme.request("POST", route).header("idempotency-key", "1").multipart(form).send().unwrap();
        assert_eq!(keyed("builds", form("a.apk", &APK)).status(), 201);
        assert_eq!(keyed("recordings", form("a.retake", &crate::uploads::sealed(&[]))).status(), 422);
        world.sweep_at(in_days(2));
        assert_eq!(acme.get("organization").ok()["stored_bytes"], APK.len());
    });
}

#[apply(on_each_store)]
fn deleting_an_organization_frees_its_objects_and_no_others(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let [gone, stays] = ["gone", "stays"].map(|name| world.organization(name));
        let workers = world.workers();
        let [first, second] = [&gone, &stays].map(|client| client.ended(&client.start(&["passes"], &["pixel-8"])));
        drop(workers);
        let (first, second) = (objects(world, "gone", &first), objects(world, "stays", &second));
        let queued = gone.start(&["passes"], &["pixel-8"]);
        let share = gone.post(&format!("runs/{queued}/shares"), json!({})).ok();

        gone.delete(&format!("organizations/{}", gone.get("organization").id())).ok();
        world.sweep_at(Time::now());
        assert_eq!([exist(&first), exist(&second)], [[false; 2], [true; 2]]);
        gone.get("runs").refused(401, "unauthorized");
        assert_eq!(world.anonymous.get(text(&share["url"])).status, 404);
        assert_eq!(world.store.queue_depth(retake_store::Queue::Replay).unwrap().waiting, 0);
    });
}
