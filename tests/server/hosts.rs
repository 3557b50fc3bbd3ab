//! Many processes on PostgreSQL and S3, with the devices on hosts.

use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::process::{Process, eventually};
use crate::relay::Relay;
use crate::site::Site;
use crate::{each, in_checkout, text};

/// Spreads connections over the servers that answer.
fn balancer(origins: Vec<String>) -> Relay {
    let turn = Arc::new(AtomicUsize::new(0));
    let connect = move || {
        let mut in_turn = origins.iter().cycle().skip(turn.fetch_add(1, Ordering::Relaxed) % origins.len());
        let server = in_turn.find_map(|origin| TcpStream::connect(origin.trim_start_matches("http://")).ok()).unwrap();
        Ok((server.try_clone()?, server))
    };
    Relay::start(connect, |server| drop(server.shutdown(Shutdown::Both)))
}

fn finished(run: &Value) -> usize {
    each(&run["replays"], "state").into_iter().filter(|&state| state == "finished").count()
}

#[test]
#[ignore = "needs RETAKE_TEST_POSTGRES and RETAKE_TEST_S3"]
fn two_servers_two_workers_and_three_hosts_finish_a_matrix_while_one_of_each_is_killed() {
    let (postgres, s3, mut site) =
        (retake_testkit::setting("RETAKE_TEST_POSTGRES"), retake_testkit::setting("RETAKE_TEST_S3"), Site::empty());
    let (_relays, store) = crate::chaos::relay(&postgres, &s3);
    site.token = site.run(&format!("admin create-org farm {store}"), 0).trim().to_owned();
    let key = site.run(&format!("admin create-host-key pool {store}"), 0);
    let start = |command: &str| Process::start(site.retake(&format!("{command} {store} --lease-seconds 8")));
    let mut servers = [(); 2].map(|()| start("serve --listen 127.0.0.1:0 --no-devices"));
    let mut workers = [(); 2].map(|()| start("worker --devices 1 --trust-apps"));
    let front = balancer(servers.iter_mut().map(Process::url).collect());
    site.origin = format!("http://127.0.0.1:{}", front.port);
    let mut hosts = [key.trim(), key.trim(), &site.token].map(|token| {
        let mut host = site.retake(&format!("device-host --server {} --devices 1 --trust-apps", site.origin));
        host.env("RETAKE_TOKEN", token);
        Process::start(host)
    });
    for process in workers.iter_mut().chain(&mut hosts) {
        process.until(|it| it.stderr().contains("waiting for jobs").then_some(()));
    }

    site.write_flow("flow.yaml", &["tapOn: List", "assertVisible: Row 1"]);
    let devices = ["small-phone", "nexus-7"].repeat(6);
    let run = site.start_run(&in_checkout("tests/apps/basics.apk"), "flow.yaml", &devices);
    for busy in [&mut hosts[0], &mut workers[0]] {
        busy.until(|it| (it.descendants().len() > 1).then_some(()));
        busy.signal("KILL");
    }
    servers[0].signal("KILL");
    let run = site.ended(&run);
    assert_eq!(each(&run["replays"], "outcome"), ["passed"; 12], "{run}");
    let replays = run["replays"].as_array().unwrap();
    assert!(replays.iter().filter(|replay| replay["attempts"].as_u64() > Some(1)).count() >= 2, "{run}");
    assert!(hosts[1..].iter().all(|host| host.stderr().contains("job finished")));
    for replay in replays {
        assert!(site.fetch(text(&site.steps(replay)[1]["frame"]), &[]).starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_result_whose_upload_is_cut_is_sent_again_and_counts_once() {
    let mut site = Site::with_organization();
    let _server = site.serve("--no-devices");
    let line = balancer(vec![site.origin.clone()]);
    line.cut_once_at(b"report.json");
    let mut host =
        Process::start(site.retake(&format!("device-host --server http://127.0.0.1:{} --trust-apps", line.port)));
    site.write_flow("flow.yaml", &["tapOn: List"]);
    let run = site.start_run(&in_checkout("tests/apps/basics.apk"), "flow.yaml", &["small-phone"]);
    let run = eventually(|| Some(site.api(&format!("runs/{run}"), &[])).filter(|run| finished(run) == 1));
    assert!(run["outcome"] == "passed" && run["replays"][0]["attempts"] == 1, "{run}");
    assert!(host.stderr().contains("trying again"));
    assert_eq!(host.signal("TERM"), Some(0));

    site.token = "rtk_unknown".to_owned();
    assert_eq!(site.json(&format!("device-host --server {} --no-virtual", site.origin), 2)["code"], "unauthorized");
}
