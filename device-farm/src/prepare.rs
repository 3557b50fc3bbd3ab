//! Rewriting and signing an app, and the local user's key for that.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use retake_apk::{Apk, FORMAT_VERSION, Limits, RewriteOptions, RewriteReport, SigningKey};
use retake_device::Cancel;
use retake_recording::AppIdentity;

use crate::cache::{self, Cache};
use crate::error::{At, FarmError};
use crate::interceptors::{BUILT_IN, Interceptors};

/// The code that goes inside every app.
pub const AGENT_DEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent/agent.dex"));

/// An app that any back end can install.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PreparedApp {
    /// The rewritten and signed APK, in the cache.
    pub apk: PathBuf,
    pub report: RewriteReport,
    /// Of the app as it was given.
    pub identity: AppIdentity,
}

impl PreparedApp {
    /// The hooks that could not attach, in words.
    pub fn gaps(&self) -> Vec<String> {
        let skipped = self.report.warnings.iter().filter(|warning| warning.code == "interceptor_skipped");
        skipped.map(|warning| warning.message.clone()).collect()
    }
}

/// How Retake rewrites an app: with the agent and the built-in interceptors.
pub fn rewrite_options(key: &SigningKey) -> RewriteOptions<'_> {
    RewriteOptions::new(AGENT_DEX, key).with_transform(&*BUILT_IN)
}

pub(crate) fn prepare(
    cache: &Cache,
    apk: &Path,
    key: &SigningKey,
    interceptors: &str,
    limits: &Limits,
) -> Result<PreparedApp, FarmError> {
    let app = Apk::open_with(apk, limits)?;
    let sha256 = cache::sha256_of(apk).at(apk)?;
    let made_by = format!("{} {FORMAT_VERSION} {}", env!("CARGO_PKG_VERSION"), key.fingerprint());
    let texts = [&sha256, &made_by, retake_intercept::VERSION, interceptors].map(str::as_bytes);
    let name = cache::key(&[&texts[..], &[AGENT_DEX]].concat());
    let entry = cache.get_or_fill("apps", &name, &Cancel::default(), |entry| {
        let all = Interceptors::with_text(interceptors)?;
        let report =
            app.rewrite(entry.join("app.apk"), &rewrite_options(key).with_transform(&all).with_limits(*limits))?;
        serde_json::to_vec(&report)
            .map_err(Into::into)
            .and_then(|json| fs::write(entry.join("report.json"), json))
            .at(entry)
    })?;
    let report = fs::read(entry.join("report.json")).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(&entry)?;
    let info = app.info();
    let identity = AppIdentity {
        package: info.package.clone(),
        label: info.label.clone(),
        version_name: info.version_name.clone(),
        version_code: Some(info.version_code),
        sha256: Some(sha256),
    };
    Ok(PreparedApp { apk: entry.join("app.apk"), report, identity })
}

/// It is no cache: a phone takes a new build over an old one only if both have the same key.
pub(crate) fn user_key_path() -> PathBuf {
    cache::user_folder("XDG_DATA_HOME", ".local/share").join("signing-key.pem")
}

pub(crate) fn load_or_make_key(path: &Path) -> Result<SigningKey, FarmError> {
    if !path.exists() {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).at(folder)?;
        // A temporary file is readable only by its owner.
        let mut file = tempfile::NamedTempFile::new_in(folder).at(folder)?;
        file.write_all(SigningKey::generate()?.to_pem().as_bytes()).at(path)?;
        match file.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => return Err(lost.error).at(path),
            _ => {}
        }
    }
    Ok(SigningKey::from_pem(&fs::read(path).at(path)?)?)
}
