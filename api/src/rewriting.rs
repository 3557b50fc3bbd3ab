//! A stored build with the agent in it, signed with its organization's key.

use std::path::{Path, PathBuf};

use retake_apk::{RewriteReport, SigningKey};
use retake_store::{BuildId, Tenant};

use crate::App;
use crate::problem::{Problem, Result};

/// Puts the agent into an app and signs it. The API is handed one, since it knows no dex.
pub type Rewriter = dyn Fn(&Path, &SigningKey, Rewriting<'_>) -> Result<Rewritten, retake_apk::Error> + Send + Sync;

/// What to add besides the agent and the built-in interceptors.
#[derive(Clone, Copy, Default)]
pub struct Rewriting<'a> {
    /// The text of an interceptor file.
    pub interceptors: &'a str,
    /// The agent's settings for recording with no cable.
    pub tester: Option<&'a str>,
}

/// An app with the agent in it.
pub struct Rewritten {
    /// The rewritten app, which must not be changed.
    pub apk: PathBuf,
    /// A key that is equal for equal rewrites.
    pub key: String,
    pub report: RewriteReport,
}

impl App {
    pub(crate) fn rewrite(&self, tenant: &Tenant, build: &BuildId, how: Rewriting<'_>) -> Result<Rewritten> {
        let (uploaded, scratch) = (tenant.build_file(build)?, self.store.scratch()?);
        let key = SigningKey::from_pem(tenant.signing_key()?.as_bytes()).map_err(Problem::internal)?;
        Ok((self.rewriter)(&uploaded.local(&scratch.path().join("app"))?, &key, how)?)
    }
}
