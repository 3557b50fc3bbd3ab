use crate::process::Process;
use crate::site::Site;
use crate::{each, in_checkout, text};

#[test]
fn a_replay_outlives_a_stopped_worker_and_a_killed_one_and_no_device_does() {
    let mut site = Site::with_organization();
    let _server = site.serve("--no-devices");
    let id = site.start_run(&in_checkout("sample/sample.apk"), &in_checkout("sample/sample.retake"), &["small-phone"]);
    let replay = || site.api(&format!("runs/{id}"), &[])["replays"][0].clone();
    let busy_worker = || {
        let mut worker = Process::start(site.retake("worker --data data --lease-seconds 5 --trust-apps"));
        worker.until(|it| (it.stderr().contains("waiting for jobs") && !it.descendants().is_empty()).then_some(()));
        worker
    };

    assert_eq!(busy_worker().signal("INT"), Some(0));
    assert_eq!([&replay()["state"], &replay()["attempts"]], [&serde_json::json!("queued"), &0.into()]);
    assert_eq!(busy_worker().signal("KILL"), None);
    assert_eq!(replay()["state"], "running");

    let _worker = busy_worker();
    assert_eq!(each(&site.ended(&id)["replays"], "outcome"), ["passed"]);
    assert_eq!(replay()["attempts"], 2);
}

#[test]
fn a_build_is_started_in_a_spare_before_its_first_run_which_needs_no_new_jvm() {
    let mut site = Site::with_organization();
    let mut server = site.serve("--devices 1 --spare-devices 1");
    let rested = |server: &mut Process, times| {
        server.until(|it| (it.stderr().matches("spare devices are ready").count() == times).then(|| it.descendants()))
    };
    let upload = |kind, file| site.api(kind, &["-F", &format!("file=@{}", in_checkout(file))])["id"].take();
    let one_jvm = rested(&mut server, 1);
    let build = upload("builds", "sample/sample.apk");
    let before = rested(&mut server, 2);
    assert!(before.len() == 2 * one_jvm.len() && one_jvm.iter().all(|id| before.contains(id)));

    let recordings = [upload("recordings", "sample/sample.retake")];
    let run = serde_json::json!({"build": build, "recordings": recordings, "devices": ["nexus-7"]});
    assert_eq!(site.ended(crate::text(&site.api("runs", &["-d", &run.to_string()])["id"]))["outcome"], "passed");
    assert_eq!(server.descendants(), before);
    assert_eq!(server.signal("TERM"), Some(0));
}

#[test]
fn mistakes_of_the_operator_get_a_code_and_exit_with_2() {
    let mut site = Site::with_organization();
    let _server = site.serve("--no-devices");
    let taken = format!("serve --data data --listen {}", site.origin.trim_start_matches("http://"));
    for (arguments, code) in [
        (&*taken, "cannot_listen"),
        ("admin create-org acme --data data", "name_taken"),
        ("admin create-token nobody --data data", "not_found"),
        ("admin create-org other --data data/secret.key", "bad_settings"),
        ("worker --data data --database-url retake.db", "bad_settings"),
        ("serve --max-apk lots", "bad_arguments"),
    ] {
        assert_eq!(site.json(arguments, 2)["code"], code, "{arguments}");
    }
    site.run("admin set-quotas acme --data data --max-storage 1GiB", 0);
    site.token = site.run("admin --data data create-token acme", 0).trim().to_owned();
    assert_eq!(site.api("organization", &[])["quotas"]["max_stored_bytes"], 1 << 30);
}

#[test]
fn only_the_first_start_invites_an_owner() {
    let mut site = Site::empty();
    assert_eq!(site.run("serve --data data --listen 127.0.0.1:0 --no-devices --owner nobody", 2).lines().count(), 1);
    let mut first = site.serve("--no-devices --owner owner@example.org");
    let invitation = first.until(|it| Some(it.stdout().split_once("/join/")?.1.split_once('\n')?.0.to_owned()));
    let acceptance = serde_json::json!({"invitation": invitation, "password": "long enough password"}).to_string();
    site.token = crate::text(&site.api("auth/accept-invitation", &["-d", &acceptance])["access_token"]).to_owned();
    assert_eq!(each(&site.api("members", &[])["items"], "role"), ["owner"]);
    first.signal("TERM");

    let second = site.serve("--no-devices --owner other@example.org");
    assert_eq!(each(&site.api("members", &[])["items"], "email"), ["owner@example.org"]);
    assert!(!second.stdout().contains("/join/"));
}

#[test]
fn what_was_being_recorded_is_under_recordings_after_the_server_is_killed() {
    let mut site = Site::with_organization();
    let mut server = site.serve("");
    server.until(|it| it.stderr().contains("waiting for jobs").then_some(()));
    let build = site.api("builds", &["-F", &format!("file=@{}", in_checkout("tests/apps/basics.apk"))])["id"].take();
    site.fetch(&format!("/builds/{}/record", text(&build)), &["-d", "device=small-phone&name=unfinished"]);
    let within =
        |folder: std::path::PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let journal = |draft: std::path::PathBuf| std::fs::read_to_string(draft.join("journal.jsonl")).ok();
    server.until(|_| {
        within(site.path("data/drafts")).flat_map(within).filter_map(journal).find(|lines| lines.contains("settled"))
    });
    server.signal("KILL");

    let _server = site.serve("");
    let recordings = site.api("recordings", &[])["items"].take();
    assert_eq!(each(&recordings, "name"), ["unfinished"]);
    let asked = serde_json::json!({"build": build, "recordings": [recordings[0]["id"]], "devices": ["small-phone"]});
    let run = site.ended(text(&site.api("runs", &["-d", &asked.to_string()])["id"]));
    assert_eq!(each(&site.steps(&run["replays"][0]), "status"), ["done"], "{run}");
}
