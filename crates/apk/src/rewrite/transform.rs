//! The interface through which a caller changes an app's code during a rewrite.

use std::collections::BTreeMap;

use crate::{ApkInfo, DexFile, Error, Result, Warning};

/// Changes an app's code during a rewrite.
pub trait DexTransform: Sync {
    /// Returns the changes to an app's code. `dex` is all of the app's own code in load order, the base APK's first. It
    /// is always the code as the app's developer built it: an earlier rewrite has been undone, and the agent is not
    /// included.
    fn transform(&self, app: &ApkInfo, dex: &[DexFile]) -> Result<Transformed>;
}

/// The changes that a [`DexTransform`] makes.
#[derive(Clone, Debug, Default)]
pub struct Transformed {
    /// One for each dex file that came in.
    pub dex: Vec<DexChange>,
    /// New dex files for the base APK, such as generated stubs. They load after the app's and before the agent's.
    pub added: Vec<Vec<u8>>,
    /// Call sites hooked, by interceptor.
    pub hooked: BTreeMap<String, u64>,
    pub warnings: Vec<Warning>,
}

/// The change to one dex file.
#[derive(Clone, Debug, PartialEq)]
pub enum DexChange {
    /// The file is copied still compressed.
    Unchanged,
    /// The files that take its place in the load order: one, or more when it had to be split.
    Replaced(Vec<Vec<u8>>),
}

pub(super) fn apply(transform: Option<&dyn DexTransform>, app: &ApkInfo, dex: &[DexFile]) -> Result<Transformed> {
    if let Some(file) = dex.iter().find(|file| !file.bytes.starts_with(b"dex\n")) {
        return Err(Error::bad_input("damaged_dex", format_args!("the app's {} is not a dex file", file.name)));
    }
    let Some(transform) = transform else {
        return Ok(Transformed { dex: vec![DexChange::Unchanged; dex.len()], ..Transformed::default() });
    };
    let transformed = transform.transform(app, dex)?;
    if transformed.dex.len() != dex.len() || transformed.dex.contains(&DexChange::Replaced(Vec::new())) {
        return Err(Error::internal("transform_failed", "rewriting the app's code lost a dex file"));
    }
    Ok(transformed)
}
