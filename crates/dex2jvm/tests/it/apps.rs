//! Real apps.

use std::fs;

use retake_dex2jvm::Redirects;
use retake_testkit::{for_each_real_app, real_app};

use crate::apk::dex_files;
use crate::toolchain::App;

fn translated(apk: &std::path::Path) -> App {
    App::new(&dex_files(apk).iter().map(Vec::as_slice).collect::<Vec<_>>(), &Redirects::default())
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn every_method_of_every_app_translates() {
    for_each_real_app(|apk| {
        let summary = translated(apk).summary;
        assert_eq!(summary.untranslatable, [""; 0], "{}", apk.display());
        assert!(summary.methods > 0, "{}", apk.display());
    });
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn an_app_translates_to_sound_methods_and_always_to_the_same_bytes() {
    let apk = real_app("apidemos-5.0.0");
    let (first, second) = (translated(&apk), translated(&apk));
    assert!(fs::read(first.jar()).unwrap() == fs::read(second.jar()).unwrap());
    assert_eq!(crate::analyse(&[first.jar()]), first.summary.methods);
}
