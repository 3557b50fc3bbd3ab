//! A server of its own with one device and a new organization, to which every build is new.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::blocking::{Client, RequestBuilder, multipart};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::apps::PHONE;
use crate::process::{output, retake, timed};

pub struct Server {
    pub process: Child,
    log: Receiver<String>,
    origin: String,
    token: String,
    client: Client,
    _data: TempDir,
}

impl Server {
    pub fn start(spares: usize) -> anyhow::Result<Self> {
        let data = tempfile::tempdir()?;
        let token = output(retake().args(["admin", "create-org", "bench", "--data"]).arg(data.path()))?;
        let mut serve = retake();
        serve.args(["serve", "--listen", "127.0.0.1:0", "--devices", "1", "--spare-devices", &spares.to_string()]);
        let mut process = serve.arg("--data").arg(data.path()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (lines, log) = mpsc::channel();
        let errors = BufReader::new(process.stderr.take().context("no log")?);
        std::thread::spawn(move || errors.lines().map_while(Result::ok).try_for_each(|line| lines.send(line)));
        let mut greeting = String::new();
        BufReader::new(process.stdout.as_mut().context("no output")?).read_line(&mut greeting)?;
        let origin = greeting.split_whitespace().last().unwrap_or_default().to_owned();
        let client = Client::builder().no_proxy().timeout(None).build()?;
        Ok(Self { process, log, origin, token: token.trim().to_owned(), client, _data: data })
    }

    /// Waits until it has made a spare, and so has nothing more to do.
    pub fn rest(&self) -> anyhow::Result<()> {
        while !self.log.recv_timeout(Duration::from_secs(120))?.contains("spare devices are ready") {}
        Ok(())
    }

    pub fn upload(&self, kind: &str, file: &Path) -> anyhow::Result<Value> {
        let form = multipart::Form::new().file("file", file)?;
        Ok(self.send(self.client.post(self.url(kind)).multipart(form))?.json::<Value>()?["id"].take())
    }

    /// The seconds from the request until all is stored. It must pass.
    pub fn run(&self, build: &Value, recording: &Value, repeat: u32) -> anyhow::Result<f64> {
        let run = json!({"build": build, "recordings": [recording], "devices": [PHONE], "options": {"repeat": repeat}});
        let (seconds, route) = timed(|| {
            let run: Value = self.send(self.client.post(self.url("runs")).json(&run))?.json()?;
            let route = format!("runs/{}", run["id"].as_str().context("no id")?);
            self.send(self.client.get(self.url(&format!("{route}/events"))))?.bytes()?;
            Ok(route)
        })?;
        let run: Value = self.send(self.client.get(self.url(&route)))?.json()?;
        ensure!(run["outcome"] == "passed", "{run}");
        Ok(seconds)
    }

    fn url(&self, route: &str) -> String {
        format!("{}/api/v1/{route}", self.origin)
    }

    fn send(&self, request: RequestBuilder) -> anyhow::Result<reqwest::blocking::Response> {
        Ok(request.bearer_auth(&self.token).send()?.error_for_status()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It removes its devices' folders only if it is asked to stop.
        let _ = Command::new("kill").arg(self.process.id().to_string()).status();
        let _ = self.process.wait();
    }
}
