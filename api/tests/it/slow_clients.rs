//! Uploads that stall, trickle, crowd in, or lose their server.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use retake_api::Settings;
use retake_store::Time;

use crate::client::{APK, Client, form};
use crate::stores::{StoreKind, on_each_store};
use crate::world::{World, eventually};

const FORM_START: &str = "--x\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\nPK";

/// Sends the start of a body that is said to be much longer.
fn begin(client: &Client, path: &str, content_type: &str, start: &str) -> TcpStream {
    let mut connection = TcpStream::connect(client.origin.trim_start_matches("http://")).unwrap();
    connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let token = client.token.as_deref().unwrap_or_default();
    let headers = format!("authorization: Bearer {token}\r\ncontent-type: {content_type}\r\ncontent-length: 9000");
    write!(connection, "POST {path} HTTP/1.1\r\nhost: localhost\r\n{headers}\r\n\r\n{start}").unwrap();
    connection
}

fn begin_upload(client: &Client) -> TcpStream {
    begin(client, "/api/v1/builds", "multipart/form-data; boundary=x", FORM_START)
}

fn scratch_folders(world: &World) -> usize {
    std::fs::read_dir(world.place.data.join("scratch")).unwrap().count()
}

#[apply(on_each_store)]
fn a_body_that_stalls_or_trickles_is_given_up(store_kind: StoreKind) {
    let mut settings = Settings::default();
    settings.limits.stall = Duration::from_millis(300);
    store_kind.serve_with(&settings, |world| {
        let acme = world.organization("acme");
        for (mut connection, status) in [
            (begin_upload(&acme), 408),
            (begin(&acme, "/api/v1/runs", "application/json", "{"), 408),
            (begin(&acme, "/sign-in", "application/x-www-form-urlencoded", "token="), 408),
            (begin_upload(&world.anonymous), 401),
        ] {
            let mut answer = String::new();
            connection.read_to_string(&mut answer).expect("the server closes the connection");
            assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")), "{answer}");
        }
        let mut trickling = begin_upload(&acme);
        eventually(|| trickling.write_all(b"!").err());
        eventually(|| (scratch_folders(world) == 0).then_some(()));
    });
}

#[apply(on_each_store)]
fn an_upload_past_the_limit_is_refused_until_another_ends(store_kind: StoreKind) {
    let mut settings = Settings::default();
    settings.limits.uploads_at_once = 1;
    store_kind.serve_with(&settings, |world| {
        let acme = world.organization("acme");
        let first = begin_upload(&acme);
        eventually(|| (scratch_folders(world) == 1).then_some(()));
        let refusal = acme.upload("builds", form("a.apk", b"PK"));
        assert!(refusal.refused(429, "rate_limited").contains("uploads") && refusal.header("retry-after") == "5");
        drop(first);
        eventually(|| (acme.upload("builds", form("a.apk", b"PK")).status == 422).then_some(()));
        acme.upload("builds", form("a.apk", &APK)).ok();
    });
}

#[apply(on_each_store)]
fn the_sweep_removes_the_upload_of_a_killed_process_and_no_other(store_kind: StoreKind) {
    store_kind.serve_with(&Settings::default(), |world| {
        let (alive, dead) = (world.store.upload_folder().unwrap(), world.place.data.join("scratch/dead"));
        std::fs::write(alive.path().join("upload"), b"PK").unwrap();
        // A copy has the same files, and nobody holds its lock.
        std::fs::create_dir(&dead).unwrap();
        for file in std::fs::read_dir(alive.path()).unwrap().flatten() {
            std::fs::copy(file.path(), dead.join(file.file_name())).unwrap();
        }
        world.sweep_at(Time::now());
        assert_eq!([alive.path().exists(), dead.exists()], [true, false]);
    });
}
