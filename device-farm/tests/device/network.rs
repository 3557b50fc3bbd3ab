//! The proxy, between a fixture app and a server that the test runs.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use crate::*;

/// Gives its port. It is slow, as servers are, and simulated time must wait for it.
fn serve() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            std::thread::sleep(Duration::from_millis(600));
            let _ = client.write_all(b"HTTP/1.0 200 OK\r\n\r\nserved");
        }
    });
    port
}

#[test]
fn an_app_reaches_only_what_both_the_job_and_the_operator_allow() {
    let (listed, unlisted, unasked) = (serve(), serve(), serve());
    let hosts = |ports: [u16; 2]| ports.map(|port| format!("localhost:{port}").parse().unwrap());
    let farm = Farm::open(FarmSettings { private_hosts: hosts([listed, unasked]).into(), ..settings() }).unwrap();
    let mut phone = Phone::on(&farm.allowing(&hosts([listed, unlisted])), "unruly.apk", "pixel-8");
    for (port, expected) in [(listed, "served done"), (unlisted, "refused"), (unasked, "refused")] {
        assert_eq!(phone.open(&format!("fetch?http://localhost:{port}/")), expected);
    }
}
