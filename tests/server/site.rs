//! A working folder with a data folder in it, and curl to reach what is served from there.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::Process;
use crate::text;

pub struct Site {
    folder: TempDir,
    pub token: String,
    /// Of the server that was started last.
    pub origin: String,
}

impl Site {
    pub fn empty() -> Self {
        retake_testkit::tool("curl");
        Self { folder: TempDir::new().unwrap(), token: String::new(), origin: String::new() }
    }

    pub fn with_organization() -> Self {
        let site = Self::empty();
        let printed = site.run("admin create-org acme --data data", 0);
        Self { token: printed.strip_suffix('\n').unwrap().to_owned(), ..site }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or a folder here.
    pub fn copy(&self, from: impl AsRef<Path>, name: &str) {
        assert!(Command::new("cp").arg("-R").arg(from.as_ref()).arg(self.path(name)).status().unwrap().success());
    }

    pub fn write_flow(&self, name: &str, commands: &[&str]) {
        let flow = format!("appId: ${{APP_ID}}\n---\n- launchApp\n- {}\n", commands.join("\n- "));
        std::fs::write(self.path(name), flow).unwrap();
    }

    /// Arguments are split at spaces.
    pub fn retake(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_retake"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder).env("RETAKE_TOKEN", &self.token);
        // A developer's own phone is none of a test's business.
        command.env("RETAKE_ADB", "off").env("RETAKE_SPARE_DEVICES", "0");
        // The apps are the project's own, so the tests run where there is no sandbox too.
        command.env("RETAKE_TRUST_APPS", "true");
        command
    }

    /// Gives what it printed on standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str, exit_code: i32) -> String {
        let mut process = Process::start(self.retake(arguments));
        assert_eq!(process.exit_code(), Some(exit_code), "{arguments}");
        process.stdout()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, exit_code: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), exit_code)).unwrap()
    }

    /// On the same port as the server before it, if there was one.
    pub fn serve(&mut self, flags: &str) -> Process {
        let address = self.origin.strip_prefix("http://").unwrap_or("127.0.0.1:0");
        let mut server = Process::start(self.retake(&format!("serve --data data --listen {address} {flags}")));
        self.origin = server.url();
        server
    }

    /// The body of a success, asked for with no token.
    #[track_caller]
    pub fn curl(&self, url: &str, arguments: &[&str]) -> Vec<u8> {
        self.try_curl(url, arguments).unwrap()
    }

    pub fn try_curl(&self, url: &str, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let url = if url.starts_with('/') { format!("{}{url}", self.origin) } else { url.to_owned() };
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--show-error", "--fail-with-body", "--noproxy", "*", "--max-time", "900", &url]);
        let output = curl.args(arguments).current_dir(&self.folder).output().unwrap();
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(format!("{url}: {}", String::from_utf8_lossy(&[output.stderr, output.stdout].concat()))),
        }
    }

    /// `None` when the server is down or refuses.
    pub fn try_api(&self, route: &str, arguments: &[&str]) -> Option<Value> {
        let token = format!("Authorization: Bearer {}", self.token);
        serde_json::from_slice(
            &self.try_curl(&format!("/api/v1/{route}"), &[&["-H", &token], arguments].concat()).ok()?,
        )
        .ok()
    }

    #[track_caller]
    pub fn fetch(&self, url: &str, arguments: &[&str]) -> Vec<u8> {
        self.curl(url, &[&["-H", &format!("Authorization: Bearer {}", self.token)], arguments].concat())
    }

    #[track_caller]
    pub fn api(&self, route: &str, arguments: &[&str]) -> Value {
        serde_json::from_slice(&self.fetch(&format!("/api/v1/{route}"), arguments)).unwrap()
    }

    /// Uploads the files and gives the run's id.
    #[track_caller]
    pub fn start_run(&self, apk: &str, recording: &str, devices: &[&str]) -> String {
        let upload = |kind, file| self.api(kind, &["-F", &format!("file=@{file}")])["id"].clone();
        let request = json!({ "build": upload("builds", apk), "recordings": [upload("recordings", recording)], "devices": devices });
        text(&self.api("runs", &["-d", &request.to_string()])["id"]).to_owned()
    }

    #[track_caller]
    pub fn ended(&self, run: &str) -> Value {
        self.fetch(&format!("/api/v1/runs/{run}/events"), &[]);
        self.api(&format!("runs/{run}"), &[])
    }

    pub fn steps(&self, replay: &Value) -> Value {
        self.api(&format!("replays/{}/steps", text(&replay["id"])), &[])["items"].clone()
    }

    /// Opens a share link with no login, checks that each of its frames loads, and gives the page.
    #[track_caller]
    pub fn open_shared(&self, link: &str) -> String {
        let page = String::from_utf8(self.curl(link, &[])).unwrap();
        let frames: Vec<_> = page.split("<img src=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        assert!(!frames.is_empty() && frames.iter().all(|frame| self.curl(frame, &[]).starts_with(b"\x89PNG")));
        page
    }
}
