//! The built-in interceptors on real apps.

use std::path::Path;
use std::process::Command;

use retake_dex::Dex;
use retake_intercept::{Intercepted, STUB_PACKAGE, Spec, intercept};
use retake_testkit::{ArtVerdict, for_each_real_app, real_app, tool};

use crate::all_files;
use crate::apk::dex_files;
use crate::toolchain::output_of;

fn with_hooks(apk: &Path, check: impl FnOnce(&[&[u8]], &Intercepted)) {
    let originals = dex_files(apk);
    let originals: Vec<_> = originals.iter().map(Vec::as_slice).collect();
    let result = intercept(&originals, &Spec::built_in()).unwrap();
    check(&all_files(&originals, &result), &result);
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS and dexdump"]
fn every_app_is_hooked_in_full_into_files_that_art_accepts() {
    let dexdump = tool("dexdump");
    for_each_real_app(|apk| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("classes.dex");
        with_hooks(apk, |_, result| {
            assert_eq!(result.warnings, [], "{}", apk.display());
            for file in result.files.iter().flatten().flatten().chain(&result.stubs) {
                std::fs::write(&path, file).unwrap();
                output_of(Command::new(&dexdump).arg("-c").arg(&path));
            }
        });
    });
}

#[test]
#[ignore = "needs RETAKE_TEST_APPS"]
fn no_direct_call_to_a_hooked_method_is_left() {
    let apk = real_app("apidemos-5.0.0");
    with_hooks(&apk, |files, result| {
        for stream in ["sensors", "camera", "random", "clock", "intents", "preferences", "schedule"] {
            assert!(result.hooked.iter().any(|hooked| hooked.stream == stream), "{stream}");
        }
        for dex in files.iter().flat_map(|file| Dex::parse(file).unwrap()) {
            let holds_stubs = dex.class_name(dex.classes[0].ty).unwrap().starts_with(STUB_PACKAGE.as_bytes());
            let methods: Vec<_> = (0..dex.methods.len()).map(|id| dex.describe_method(id as u32).unwrap()).collect();
            for hooked in ["java.lang.System.currentTimeMillis()J", "android.os.Handler.post(Ljava/lang/Runnable;)Z"] {
                assert_eq!(methods.iter().any(|method| method == hooked), holds_stubs, "{hooked}");
            }
        }
    });
}

/// The number of classes that ART's verifier would refuse.
pub fn refused_classes(files: &[&[u8]]) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("app.apk");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (file, number) in files.iter().zip(1..) {
        let name = if number == 1 { "classes.dex".into() } else { format!("classes{number}.dex") };
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        std::io::Write::write_all(&mut zip, file).unwrap();
    }
    zip.finish().unwrap();
    ArtVerdict::of(&path).refused
}

#[test]
#[ignore = "takes minutes, and needs RETAKE_TEST_APPS and ART's verifier"]
fn on_demand_art_refuses_no_class_of_any_app_that_it_took_before() {
    for_each_real_app(|apk| {
        with_hooks(apk, |files, _| {
            let after = refused_classes(files);
            assert!(after == 0 || after == ArtVerdict::of(apk).refused, "{}", apk.display());
        });
    });
}
