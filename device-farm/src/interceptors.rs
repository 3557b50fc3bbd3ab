//! Applies interceptors while an app is rewritten.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use retake_apk::{Apk, ApkInfo, DexChange, DexFile, DexTransform, Error, Transformed, Warning};
use retake_dex::Memo;
use retake_intercept::{Spec, intercept_with};

pub(crate) static BUILT_IN: LazyLock<Interceptors> = LazyLock::new(|| Interceptors(Spec::built_in()));

/// The built-in interceptors, and perhaps a user's.
pub struct Interceptors(Spec);

impl Interceptors {
    /// The built-in ones and those in a user's file.
    pub fn with_file(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough for the parser to refuse it.
        File::open(path)
            .and_then(|file| file.take(Spec::MAX_SIZE as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::bad_input("unreadable_file", format_args!("cannot be read: {cause}")))?;
        Self::with_text(&String::from_utf8_lossy(&bytes))
    }

    pub(crate) fn with_text(text: &str) -> Result<Self, Error> {
        BUILT_IN.0.clone().with(text).map(Self).map_err(|mistake| Error::bad_input("bad_interceptors", mistake))
    }
}

/// How many places the built-in interceptors would hook, by interceptor.
pub fn hooked_sites(app: &Apk) -> Result<BTreeMap<String, u64>, Error> {
    Ok(BUILT_IN.transform(app.info(), &app.own_dex_files()?)?.hooked)
}

impl DexTransform for Interceptors {
    fn transform(&self, _: &ApkInfo, dex: &[DexFile]) -> Result<Transformed, Error> {
        self.apply(dex, None)
    }
}

/// Interceptors, and where their work on earlier builds is kept.
pub(crate) struct CachedInterceptors<'a>(pub &'a Interceptors, pub &'a dyn Memo);

impl DexTransform for CachedInterceptors<'_> {
    fn transform(&self, _: &ApkInfo, dex: &[DexFile]) -> Result<Transformed, Error> {
        self.0.apply(dex, Some(self.1))
    }
}

impl Interceptors {
    fn apply(&self, dex: &[DexFile], memo: Option<&dyn Memo>) -> Result<Transformed, Error> {
        let files: Vec<_> = dex.iter().map(|file| file.bytes.as_slice()).collect();
        let result = intercept_with(&files, &self.0, memo).map_err(|error| match error {
            retake_intercept::Error::Dex { number, source } => {
                Error::bad_input("damaged_dex", format_args!("the app's {}: {source}", dex[number - 1].name))
            }
            retake_intercept::Error::AlreadyIntercepted => {
                Error::bad_input("already_intercepted", format_args!("{error}: use the original APK"))
            }
            _ => Error::internal("transform_failed", error),
        })?;
        let mut transformed = Transformed {
            dex: result
                .files
                .into_iter()
                .map(|files| files.map_or(DexChange::Unchanged, DexChange::Replaced))
                .collect(),
            added: result.stubs,
            warnings: result.warnings.iter().map(|warning| Warning::new(warning.code, &warning.message)).collect(),
            ..Transformed::default()
        };
        // One method can be listed both as a call and as a callback.
        for hooked in result.hooked {
            *transformed.hooked.entry(hooked.method).or_default() += hooked.sites;
        }
        Ok(transformed)
    }
}
