//! Real apps with the real agent inside, before Android's own verifiers.

use std::process::Command;

use retake_apk::SigningKey;
use retake_device_farm::rewrite_options;
use retake_testkit::{ArtVerdict, for_each_real_app, tool};

use crate::tools::output;

#[test]
#[ignore = "needs RETAKE_TEST_APPS, aapt2, apksigner, zipalign and ART's verifier"]
fn every_rewritten_app_passes_androids_verifiers() {
    let [apksigner, zipalign, aapt2] = ["apksigner", "zipalign", "aapt2"].map(tool);
    let (folder, key) = (tempfile::tempdir().unwrap(), SigningKey::generate().unwrap());
    for_each_real_app(|app| {
        let rewritten = folder.path().join(app.file_name().unwrap());
        let report = retake_apk::rewrite(app, &rewritten, &rewrite_options(&key)).unwrap();

        output(Command::new(&apksigner).arg("verify").arg(&rewritten));
        output(Command::new(&zipalign).args(["-c", "-p", "4"]).arg(&rewritten));
        let badging = output(Command::new(&aapt2).args(["dump", "badging"]).arg(&rewritten));
        assert!(badging.starts_with(&format!("package: name='{}'", report.app.package)), "{badging}");

        let ArtVerdict { refused, reasons } = ArtVerdict::of(&rewritten);
        assert!(refused == 0 || refused <= ArtVerdict::of(app).refused, "{app:?} has more refused classes:\n{reasons}");
        std::fs::remove_file(rewritten).unwrap();
    });
}
