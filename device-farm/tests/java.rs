//! Runs the JUnit tests of the agent and the virtual device, so that `cargo test` covers the Java too.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

use retake_jdk::Jdk;

#[test]
fn the_java_unit_tests_pass() {
    let out = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut maven = Jdk::find().unwrap().maven().unwrap();
    maven.current_dir(env!("CARGO_MANIFEST_DIR")).args(["--quiet", "--activate-profiles", "unit-tests", "test"]);
    let output = maven.arg(format!("-Dretake.out={}", out.path().display())).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{maven:?}\n{}", String::from_utf8_lossy(&printed));

    // Maven also succeeds when it has skipped the tests or found none.
    for module in ["agent", "virtual"] {
        assert!(has_files(&out.path().join(module).join("surefire-reports")), "no test of {module} ran");
    }
}

fn has_files(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}
