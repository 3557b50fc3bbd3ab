//! Processes are killed and services cut off at random while a CI job uploads and replays. It takes ten minutes:
//!
//!     tests/server/with-services cargo test --test server chaos -- --ignored --nocapture

use std::net::{Shutdown, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::process::{Process, eventually};
use crate::relay::Relay;
use crate::site::Site;
use crate::{each, in_checkout, text};

const RUNS: usize = 20;
const REPLAYS_IN_A_RUN: usize = 10;

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_POSTGRES and RETAKE_TEST_S3"]
fn on_demand_nothing_that_was_accepted_is_lost_or_done_twice() {
    let (postgres, s3, mut site) =
        (retake_testkit::setting("RETAKE_TEST_POSTGRES"), retake_testkit::setting("RETAKE_TEST_S3"), Site::empty());
    let (relays, store) = relay(&postgres, &s3);
    site.token = site.run(&format!("admin create-org acme {store}"), 0).trim().to_owned();
    site.write_flow("flow.yaml", &["tapOn: Touch"]);
    let serve = format!("{} --no-devices", store.replace("--data data", ""));
    let server = site.serve(&serve);
    let work = format!("worker {store} --devices 1 --lease-seconds 4 --trust-apps");
    let commands = [
        format!("serve --data data --listen {} {serve}", site.origin.trim_start_matches("http://")),
        work.clone(),
        work,
    ];
    let start = |which: usize| Process::start(site.retake(&commands[which]));
    let (mut processes, done) = ([server, start(1), start(2)], AtomicBool::new(false));

    let (runs, blows) = thread::scope(|scope| {
        let job = scope.spawn(|| {
            let runs =
                std::panic::catch_unwind(|| (0..RUNS).map(|number| submit_and_wait(&site, number)).collect::<Vec<_>>());
            done.store(true, Ordering::SeqCst);
            runs.unwrap()
        });
        let (mut blows, mut dice) = ([0; 5], 1_u64);
        while !done.load(Ordering::SeqCst) {
            dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            thread::sleep(Duration::from_millis(2000 + (dice >> 20) % 10_000));
            let which = (dice >> 40) as usize % blows.len();
            blows[which] += 1;
            if let Some(process) = processes.get_mut(which) {
                process.signal("KILL");
                *process = start(which);
            } else {
                relays[which - 3].cut();
                thread::sleep(Duration::from_secs(5));
                relays[which - 3].mend();
            }
        }
        (job.join().unwrap(), blows)
    });

    eventually(|| site.try_api("runs", &[]));
    assert_eq!(["runs", "builds"].map(|kind| each(&site.api(kind, &[])["items"], "id").len()), [RUNS; 2]);
    let (mut attempts, mut given_up) = (0, 0);
    for (number, id) in runs.iter().enumerate() {
        let run = site.api(&format!("runs/{id}"), &[]);
        let kept = site.fetch(&format!("/api/v1/builds/{}/file", text(&run["build"])), &[]);
        assert!(kept == std::fs::read(site.path(&format!("{number}.apk"))).unwrap());
        assert_eq!(each(&run["replays"], "state"), ["finished"; REPLAYS_IN_A_RUN], "{run}");
        for replay in run["replays"].as_array().unwrap() {
            // A replay can be struck on each of its three attempts. That it says so is its one result.
            if replay["outcome"] == "error" && replay["attempts"].as_u64() >= Some(3) {
                given_up += 1;
                continue;
            }
            assert_eq!(replay["outcome"], "passed", "{replay}");
            let steps = site.steps(replay);
            assert_eq!(each(&steps, "status"), ["done"; 2]);
            assert!(each(&steps, "frame").iter().all(|frame| site.fetch(frame, &[]).starts_with(b"\x89PNG")));
            attempts += replay["attempts"].as_u64().unwrap();
        }
    }
    assert!(blows.iter().all(|&count| count > 0), "{blows:?}");
    assert!(given_up < RUNS, "{given_up} replays were given up");
    println!("{given_up} given up; the others took {attempts} attempts");
    println!("The server, each worker, the database and the storage were struck {blows:?} times");
}

/// Gives the relays to the database and the storage, and the flags that lead through them.
pub fn relay(postgres: &str, s3: &str) -> ([Relay; 2], String) {
    let socket = format!("{}/.s.PGSQL.5432", postgres.split_once("?host=").unwrap().1);
    let database = Relay::start(
        move || UnixStream::connect(&socket).and_then(|it| Ok((it.try_clone()?, it))),
        |it| drop(it.shutdown(Shutdown::Both)),
    );
    let url = reqwest::Url::parse(s3).unwrap();
    let address = url.socket_addrs(|| None).unwrap()[0];
    let storage = Relay::start(
        move || TcpStream::connect(address).and_then(|it| Ok((it.try_clone()?, it))),
        |it| drop(it.shutdown(Shutdown::Both)),
    );
    let flags = format!(
        "--data data --database-url postgres://retake@127.0.0.1:{}/postgres --s3-endpoint http://127.0.0.1:{} --s3-bucket {} --s3-access-key {} --s3-secret-key {}",
        database.port,
        storage.port,
        url.path().trim_matches('/'),
        url.username(),
        url.password().unwrap()
    );
    ([database, storage], flags)
}

/// Asks again until it is answered, as a careful client does. Each build differs, so each is a new object.
fn submit_and_wait(site: &Site, number: usize) -> String {
    let post = |route: &str, arguments: &[&str]| -> Value {
        let key = format!("Idempotency-Key: {route}-{number}");
        eventually(|| site.try_api(route, &[&["-H", &key], arguments].concat()))["id"].clone()
    };
    let apk = site.path(&format!("{number}.apk"));
    std::fs::copy(in_checkout("tests/apps/basics.apk"), &apk).unwrap();
    let mut zip =
        zip::ZipWriter::new_append(std::fs::File::options().read(true).write(true).open(&apk).unwrap()).unwrap();
    zip.start_file(format!("assets/{number}"), zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    let request = json!({
        "build": post("builds", &["-F", &format!("file=@{number}.apk")]),
        "recordings": [post("recordings", &["-F", "file=@flow.yaml"])],
        "devices": ["small-phone,size=360x640,dpi=160"],
        "options": {"repeat": REPLAYS_IN_A_RUN},
    });
    let id = text(&post("runs", &["-d", &request.to_string()])).to_owned();
    eventually(|| site.try_api(&format!("runs/{id}"), &[]).filter(|run| run["state"] == "finished"));
    id
}
