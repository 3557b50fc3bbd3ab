//! A web server on the loopback address, for apps to be recorded against.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use retake_jdk::Jdk;
use tempfile::TempDir;

/// It is gone once it is dropped.
pub struct Server {
    pub http_port: u16,
    pub https_port: u16,
    /// Its own, in PEM.
    pub certificate: String,
    process: Child,
    folder: TempDir,
}

impl Server {
    /// Answers a request with the body of the first route that its path and query contain, and any other with 404.
    pub fn start(host: &str, routes: &[(&str, &str)]) -> Self {
        let (jdk, folder) = (Jdk::find().expect("there is a JDK"), TempDir::new().expect("there is room"));
        let keytool = |arguments: &str| {
            let mut keytool = Command::new(jdk.tool("keytool"));
            keytool.current_dir(&folder).args("-keystore keys -storepass fixture -alias own".split(' '));
            let output = keytool.args(arguments.split(' ')).output().expect("keytool runs");
            assert!(output.status.success(), "{output:?}");
            String::from_utf8_lossy(&output.stdout).into_owned()
        };
        // A device has a date of its own, so it is valid for long before and after today.
        keytool(&format!(
            "-genkeypair -keyalg EC -dname CN=stand-in -ext SAN=dns:{host} -startdate 2020/01/01 -validity 20000"
        ));
        let certificate = keytool("-exportcert -rfc");
        let lines: String =
            routes.iter().map(|(part, body)| format!("{part}\t{}\n", body.replace('\n', " "))).collect();
        fs::write(folder.path().join("routes"), lines).expect("there is room");

        let mut java = Command::new(jdk.tool("java"));
        java.current_dir(&folder).arg(crate::checkout().join("crates/testkit/Server.java"));
        let mut process = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Java starts");
        let mut ports = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        let mut port = || ports.next().and_then(|line| line.ok()?.parse().ok()).expect("the server prints its ports");
        Self { http_port: port(), https_port: port(), certificate, process, folder }
    }

    /// The method and path of each request since the last call.
    pub fn take_requests(&self) -> BTreeSet<String> {
        let file = self.folder.path().join("requests");
        let listed = fs::read_to_string(&file).unwrap_or_default();
        fs::write(file, "").expect("there is room");
        listed.lines().map(str::to_owned).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
