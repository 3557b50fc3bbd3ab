//! Rewrites stored builds for the API, which hands them to hosts and testers.

use retake_api::{Rewriter, Rewriting, Rewritten};
use retake_device_farm::{Farm, FarmError, FarmSettings, RewriteExtras};

/// Returns a rewriter that prepares apps as devices get them. It needs no JDK.
pub fn rewriter(apk_limits: retake_apk::Limits) -> Box<Rewriter> {
    Box::new(move |apk, key, Rewriting { interceptors, tester }| {
        let prepared = Farm::open(FarmSettings { apk_limits, ..Default::default() })
            .and_then(|it| it.prepare_with(apk, key, RewriteExtras { interceptors, tester, unhooked: false }));
        prepared.map(|app| Rewritten { key: app.key(), apk: app.apk, report: app.report }).map_err(
            |error| match error {
                FarmError::Apk(error) => error,
                error => retake_apk::Error::internal(error.code(), error),
            },
        )
    })
}
