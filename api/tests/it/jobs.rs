use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use retake_report::Outcome;
use retake_store::{Error, Job, Queue, Quotas, ReplayResult, Store};
use serde_json::json;

use crate::client::{each, text};
use crate::fake::report;
use crate::stores::{StoreKind, on_each_store};
use crate::world::{World, eventually};

const LONG: Duration = Duration::from_secs(600);

fn claim(world: &World, term: Duration) -> Option<Job> {
    world.store.claim(Queue::Replay, term, Duration::ZERO).unwrap()
}

fn finish(job: &Job, outcome: Outcome) -> retake_store::Result<()> {
    job.finish_replay(&ReplayResult::of(report("pixel-8", "any", outcome)))
}

#[apply(on_each_store)]
fn a_dead_workers_job_runs_again_and_counts_once(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["passes"], &["pixel-8"]);
        let stalled = claim(world, Duration::ZERO).unwrap();
        let successor = claim(world, LONG).unwrap();
        assert!(claim(world, LONG).is_none());

        assert!(matches!(stalled.heartbeat(LONG), Err(Error::LeaseLost)));
        assert!(matches!(finish(&stalled, Outcome::Crashed), Err(Error::LeaseLost)));
        finish(&successor, Outcome::Passed).unwrap();
        assert!(matches!(finish(&successor, Outcome::Crashed), Err(Error::LeaseLost)));
        let run = acme.run(&id);
        assert_eq!([&run["outcome"], &run["replays"][0]["attempts"]], [&json!("passed"), &json!(2)]);
    });
}

#[apply(on_each_store)]
fn heartbeats_keep_a_job_that_outlasts_its_lease(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["waits"], &["pixel-8"]);
        let _workers = world.workers_with(|settings| settings.lease = Duration::from_secs(3));
        thread::sleep(Duration::from_secs(4));
        world.devices.go_on.cancel();
        assert_eq!((text(&acme.ended(&id)["outcome"]), world.devices.starts()), ("passed", 1));
    });
}

#[apply(on_each_store)]
fn a_job_that_kills_every_worker_ends_as_an_error(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["passes"], &["pixel-8"]);
        (0..3).for_each(|_| drop(claim(world, Duration::ZERO).unwrap()));
        let _workers = world.workers();
        assert_eq!(acme.ended(&id)["replays"][0]["reason"], "no worker finished it in 3 attempts");
        assert_eq!(world.devices.starts(), 0);
    });
}

#[apply(on_each_store)]
fn our_own_errors_are_tried_three_times(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let (acme, _workers) = (world.organization("acme"), world.workers());
        let recovered = &acme.ended(&acme.start(&["errs-once"], &["pixel-8"]))["replays"];
        assert_eq!([each(recovered, "outcome"), each(recovered, "attempts")], [["passed"], ["2"]]);

        let failed = &acme.ended(&acme.start(&["errs", "panics", "escapes"], &["pixel-8"]))["replays"];
        assert_eq!([each(failed, "outcome"), each(failed, "attempts")], [["error"; 3], ["3"; 3]]);
        let reasons = ["the device caught fire", "the replay panicked", r#""../outside" is no file of the replay's"#];
        assert_eq!(each(failed, "reason"), reasons);
    });
}

#[apply(on_each_store)]
fn a_stopping_worker_hands_its_job_back_and_a_draining_one_finishes_it(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let id = acme.start(&["waits"], &["pixel-8", "pixel", "pixel-5"]);
        let workers = world.workers();
        eventually(|| (world.devices.starts() == 2).then_some(()));
        drop(workers);
        let replays = &acme.run(&id)["replays"];
        assert_eq!([each(replays, "state"), each(replays, "attempts")], [["queued"; 3], ["0"; 3]]);

        let workers = world.workers();
        eventually(|| (world.devices.starts() == 4).then_some(()));
        workers.drain(|| {
            world.devices.go_on.cancel();
            false
        });
        assert_eq!(each(&acme.run(&id)["replays"], "state"), ["finished", "finished", "queued"]);
    });
}

#[apply(on_each_store)]
fn many_processes_lease_each_job_once(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let runs = ["a", "b"].map(|name| {
            let client = world.organization(name);
            let run = client.post("runs", client.run_request(&["passes"], &["pixel-8"], json!({ "repeat": 30 }))).id();
            (client, run)
        });
        let work = || {
            let store = Store::open(&world.place).unwrap();
            let jobs = std::iter::from_fn(|| store.claim(Queue::Replay, LONG, Duration::ZERO).unwrap());
            jobs.map(|job| finish(&job, Outcome::Passed).map(|()| job.subject).unwrap()).collect::<Vec<_>>()
        };
        let done = thread::scope(|scope| [(); 6].map(|()| scope.spawn(work)).map(|it| it.join().unwrap())).concat();
        assert_eq!((done.len(), BTreeSet::from_iter(&done).len()), (60, 60));
        for (client, run) in runs {
            assert_eq!(client.run(&run)["outcome"], "passed");
        }
    });
}

#[apply(on_each_store)]
fn a_small_tenant_goes_ahead_of_a_large_ones_backlog(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let [large, small] = ["large", "small"].map(|name| world.organization(name));
        large.post("runs", large.run_request(&["passes"], &["pixel-8"], json!({ "repeat": 500 }))).ok();
        let next = || claim(world, LONG).unwrap().tenant.organization().unwrap().name;
        assert_eq!(next(), "large");
        small.start(&["passes"], &["pixel-8", "pixel"]);
        assert_eq!([(); 5].map(|()| next()), ["small", "large", "small", "large", "large"]);
    });
}

#[apply(on_each_store)]
fn a_tenant_gets_no_more_devices_than_its_quota(store_kind: StoreKind) {
    store_kind.serve(|world| {
        let acme = world.organization("acme");
        let quotas = Quotas { max_devices: Some(1), max_stored_bytes: None };
        world.store.tenant_named("acme").unwrap().set_quotas(quotas).unwrap();
        let id = acme.start(&["passes"], &["pixel-8", "pixel"]);
        let first = claim(world, LONG).unwrap();
        assert!(claim(world, LONG).is_none());
        assert_eq!(each(&acme.run(&id)["replays"], "waiting_for"), ["null", "quota"]);
        finish(&first, Outcome::Passed).unwrap();
        assert!(claim(world, LONG).is_some());
    });
}
