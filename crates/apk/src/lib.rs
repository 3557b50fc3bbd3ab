//! Inspects, rewrites and signs APKs.
//!
//! [`Apk::open`] reads an app as Android does, and [`rewrite`] makes a signed copy with Retake's agent inside.
//! Every input is taken to be hostile: what cannot be read, or is past the [`Limits`], gives a coded [`Error`].

mod apk;
mod bytes;
mod container;
mod error;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod hazards;
mod info;
mod limits;
mod manifest;
mod originals;
mod output;
mod part;
mod res;
mod rewrite;
mod sign;
mod split_needs;
mod splits;
mod zip;

pub use apk::{Apk, Icon};
pub use error::{Error, Result};
pub use info::{Activity, ApkInfo, DeclaredIntent, Warning};
pub use limits::Limits;
pub use part::DexFile;
pub use rewrite::{
    AGENT_INSTRUMENTATION, AGENT_PROVIDER, DexChange, DexTransform, FORMAT_VERSION, MIN_SDK, RewriteOptions,
    RewriteReport, Transformed, rewrite,
};
pub use sign::{KeystoreAccess, Signer, SigningKey};
