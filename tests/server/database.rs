//! Reaching the database safely, and backing it up.

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::site::Site;
use crate::{in_checkout, text};

#[test]
#[ignore = "needs RETAKE_TEST_POSTGRES_TLS"]
fn postgresql_on_another_machine_must_prove_its_name_over_tls() {
    let (url, site) = (retake_testkit::setting("RETAKE_TEST_POSTGRES_TLS"), Site::empty());
    let (unrooted, roots) = url.split_once("&sslrootcert=").unwrap();
    let migrate = |url: &str, system_roots: Option<&str>| {
        let mut command = site.retake(&format!("admin migrate --data data --secret-key {} --json", "0".repeat(64)));
        command.env("RETAKE_DATABASE_URL", url).envs(system_roots.map(|file| ("SSL_CERT_FILE", file)));
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    // That server takes no connection without TLS.
    for said in [migrate(&url, None), migrate(unrooted, Some(roots))] {
        assert!(said.contains("migrated"), "{said}");
    }
    let untrusted = migrate(unrooted, None);
    assert!(untrusted.contains("certificate verify failed") && untrusted.contains("sslrootcert=FILE"), "{untrusted}");
    let misnamed = migrate(&url.replace("database.test", "other.test"), None);
    assert!(misnamed.contains("does not match host name"), "{misnamed}");
}

#[test]
fn postgresql_on_another_machine_is_told_nothing_in_plain_text() {
    let site = Site::empty();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://retake@database.test:{}/?hostaddr=127.0.0.1", listener.local_addr().unwrap().port());
    let heard = std::thread::spawn(move || {
        let (mut connection, mut request_for_tls) = (listener.accept().unwrap().0, [0; 8]);
        connection.read_exact(&mut request_for_tls).unwrap();
        connection.write_all(b"N").unwrap();
        connection.read(&mut [0; 64]).unwrap()
    });
    let refusal = site.json(&format!("admin migrate --data data --database-url {url}"), 2);
    assert_eq!(heard.join().unwrap(), 0);
    assert!(text(&refusal["detail"]).contains("sslmode=disable"), "{refusal}");
}

#[test]
fn a_backup_of_a_running_server_holds_all_but_the_key() {
    let mut site = Site::with_organization();
    let mut server = site.serve("--no-devices");
    let apk = in_checkout("sample/sample.apk");
    let build = site.api("builds", &["-F", &format!("file=@{apk}")]);
    site.run("admin backup backups/first --data data", 0);
    for mistake in ["backups/first --data data", "other --data absent", "other --database-url postgres://"] {
        assert_eq!(site.json(&format!("admin backup {mistake}"), 2)["code"], "bad_settings", "{mistake}");
    }
    assert!(!site.path("absent").exists() && !site.path("other").exists());
    assert_eq!(server.signal("TERM"), Some(0));

    let key = site.read("data/secret.key");
    let mut search = std::process::Command::new("grep");
    assert_eq!(search.args(["-rqF", key.trim()]).arg(site.path("backups")).status().unwrap().code(), Some(1));
    std::fs::remove_dir_all(site.path("data")).unwrap();
    std::fs::rename(site.path("backups/first"), site.path("data")).unwrap();
    assert_eq!(site.json("admin create-token acme --data data", 2)["code"], "bad_settings");
    let _server = site.serve(&format!("--no-devices --secret-key {key}"));
    let restored = site.fetch(&format!("/api/v1/builds/{}/file", text(&build["id"])), &[]);
    assert!(restored == std::fs::read(apk).unwrap());
}
