//! Uploads builds, mappings and recordings, unless the server has them already.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;
use reqwest::Method;
use reqwest::blocking::multipart::Form;
use retake_recording::Recording;
use retake_store::Content;
use serde_json::Value;

use crate::client::{Client, Page, idempotency_key, parse};
use crate::http::TRANSFER_TIMEOUT;

/// The first bytes of a zip, which tell a recording from a flow.
const ZIP_MAGIC: &[u8] = b"PK";

impl Client {
    /// Uploads an app with `labels` such as its commit, and returns the build's id.
    pub fn upload_build(&self, apk: &Path, labels: &[(&str, &str)]) -> anyhow::Result<String> {
        self.upload("builds", apk, labels)
    }

    /// Uploads R8's mapping for a build.
    pub fn upload_mapping(&self, build: &str, file: &Path) -> anyhow::Result<()> {
        let request = || self.request(Method::PUT, &format!("builds/{build}/mapping")).timeout(TRANSFER_TIMEOUT);
        self.send(|| Ok(request().multipart(Form::new().file("file", file)?))).map(drop)
    }

    /// Uploads a recording's file as it is, and returns its id.
    pub fn upload_recording_file(&self, file: &Path, name: &str) -> anyhow::Result<String> {
        self.upload("recordings", file, &[("name", name)])
    }

    /// Uploads a recording from memory, and returns its id.
    pub fn upload_recording(&self, recording: &Recording) -> anyhow::Result<String> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("flow.retake");
        recording.save(&file)?;
        self.upload_recording_file(&file, &recording.name)
    }

    /// Uploads a recording that is unchanged since it was read from `file`, and returns its id.
    ///
    /// A flow's own file would not do, since a server has neither its sub-flows nor its variables.
    pub fn upload_unchanged(&self, recording: &Recording, file: &Path) -> anyhow::Result<String> {
        let mut start = Vec::new();
        File::open(file)?.take(ZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
        if start == ZIP_MAGIC {
            self.upload_recording_file(file, &recording.name)
        } else {
            self.upload_recording(recording)
        }
    }

    /// Returns the id of `file` among `builds` or `recordings`. It is sent only if none has its content and fields.
    fn upload(&self, kind: &str, file: &Path, fields: &[(&str, &str)]) -> anyhow::Result<String> {
        let hash = Content::of(file).with_context(|| format!("cannot read {}", file.display()))?.sha256;
        let find = || Ok(self.request(Method::GET, kind).query(fields).query(&[("sha256", &*hash), ("limit", "1")]));
        let uploaded = match parse::<Page<Value>>(&self.send(find)?)?.items.pop() {
            Some(known) => known,
            None => {
                let key = idempotency_key();
                let upload = || {
                    let texts = fields.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
                    let form =
                        texts.fold(Form::new(), |form, (name, value)| form.text(name, value)).file("file", file)?;
                    let request = self.request(Method::POST, kind).header("idempotency-key", &key);
                    Ok(request.timeout(TRANSFER_TIMEOUT).multipart(form))
                };
                parse(&self.send(upload)?)?
            }
        };
        uploaded["id"].as_str().map(str::to_owned).context("the server's answer has no id")
    }
}
