//! Objects in an S3 bucket.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use s3::Region;
use s3::creds::Credentials;
use s3::error::S3Error;
use tokio::runtime::{Builder, Handle, Runtime};

use super::Objects;
use crate::{Error, Result};

const PART_BYTES: u64 = 8 << 20;
const PARTS_IN_FLIGHT: usize = 2;
/// How a failed request is repeated: four more tries within about three seconds.
///
/// That outlasts a busy moment and keeps no upload waiting for long.
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(4).with_jitter();

/// Where a bucket is, and the keys to it.
#[derive(Clone)]
pub struct S3Settings {
    pub bucket: String,
    /// The address of a server other than Amazon's. The bucket is then named in the path.
    pub endpoint: Option<String>,
    pub region: String,
    /// What is put before every key, so that several servers can share a bucket.
    pub prefix: String,
    pub access_key: String,
    pub secret_key: String,
}

pub struct Bucket {
    client: Box<s3::Bucket>,
    prefix: String,
    handle: Handle,
    runtime: Option<Runtime>,
}

impl Bucket {
    pub fn open(settings: &S3Settings) -> Result<Self> {
        let unusable = |error: &dyn std::fmt::Display| {
            Error::Setup(format!("cannot use the S3 bucket {}: {error}", settings.bucket))
        };
        let region = match &settings.endpoint {
            Some(endpoint) => Region::Custom { region: settings.region.clone(), endpoint: endpoint.clone() },
            None => region_named(&settings.region),
        };
        let credentials = Credentials::new(Some(&settings.access_key), Some(&settings.secret_key), None, None, None);
        let credentials = credentials.map_err(|error| unusable(&error))?;
        let mut client = s3::Bucket::new(&settings.bucket, region, credentials).map_err(|error| unusable(&error))?;
        if settings.endpoint.is_some() {
            client.set_path_style();
        }
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("s3").enable_all().build()?;
        let handle = runtime.handle().clone();
        let bucket = Self { client, prefix: settings.prefix.clone(), handle, runtime: Some(runtime) };
        bucket.check().map_err(|error| unusable(&error))?;
        Ok(bucket)
    }

    fn path(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn wait<T>(&self, request: impl Future<Output = Result<T, S3Error>>) -> io::Result<T> {
        self.handle.block_on(request).map_err(io::Error::other)
    }

    /// Sends a write or a deletion, again if it fails.
    ///
    /// The client repeats reads by itself, but no write or deletion. Ours are safe to repeat: a key has one content.
    fn change<F: Future<Output = Result<(), S3Error>>>(&self, request: impl Fn() -> F) -> io::Result<()> {
        (|| self.handle.block_on(request()))
            .retry(RETRIES)
            .when(may_pass)
            .notify(|error, _| tracing::warn!(%error, "S3 failed, and is asked again"))
            .call()
            .map_err(io::Error::other)
    }
}

/// Whether the same request may work in a moment.
fn may_pass(error: &S3Error) -> bool {
    match error {
        S3Error::HttpFailWithBody(408 | 429 | 500.., _) => true,
        // Amazon answers 400 when a body came too slowly, and 200 when a multipart upload fails at its end.
        S3Error::HttpFailWithBody(_, body) => {
            ["RequestTimeout", "InternalError", "SlowDown"].iter().any(|code| body.contains(&format!(">{code}<")))
        }
        _ => true,
    }
}

/// Returns Amazon's region of this name.
///
/// The client takes a region that it does not know for a host's name. Amazon's addresses follow from the region.
fn region_named(name: &str) -> Region {
    match name.parse() {
        Ok(Region::Custom { .. }) | Err(_) => {
            let domain = if name.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
            Region::Custom { region: name.to_owned(), endpoint: format!("https://s3.{name}.{domain}") }
        }
        Ok(known) => known,
    }
}

impl Objects for Bucket {
    fn put(&self, key: &str, file: &Path) -> io::Result<()> {
        self.change(|| async {
            let mut file = tokio::fs::File::open(file).await?;
            let upload = self.client.put_object_stream_builder(self.path(key));
            upload.with_max_concurrent_chunks(PARTS_IN_FLIGHT).execute_stream(&mut file).await.map(drop)
        })
    }

    fn read(&self, key: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let answer = self.wait(self.client.get_object_range(self.path(key), range.start, Some(range.end - 1)))?;
        let bytes = answer.to_vec();
        if bytes.len() as u64 != range.end - range.start {
            return Err(io::Error::other(format!("S3 gave {} bytes for {range:?} of {key}", bytes.len())));
        }
        Ok(bytes)
    }

    fn local(&self, key: &str, size: u64, spare: &Path) -> io::Result<PathBuf> {
        let mut file = File::create(spare)?;
        for start in (0..size).step_by(PART_BYTES as usize) {
            file.write_all(&self.read(key, start..size.min(start + PART_BYTES))?)?;
        }
        Ok(spare.to_owned())
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.change(|| async {
            match self.client.delete_object(self.path(key)).await {
                Err(S3Error::HttpFailWithBody(404, _)) => Ok(()),
                result => result.map(drop),
            }
        })
    }

    fn check(&self) -> io::Result<()> {
        self.wait(self.client.list_page(self.prefix.clone(), None, None, None, Some(1))).map(drop)
    }

    fn piece_bytes(&self) -> u64 {
        2 << 20
    }
}

impl Drop for Bucket {
    fn drop(&mut self) {
        // A plain drop waits for the runtime's threads, which panics if the last owner is an async task.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_that_the_client_does_not_know_is_amazons() {
        assert_eq!(
            ["us-gov-west-1", "cn-south-9", "nyc3"].map(|name| region_named(name).host()),
            ["s3.us-gov-west-1.amazonaws.com", "s3.cn-south-9.amazonaws.com.cn", "nyc3.digitaloceanspaces.com"]
        );
    }
}
