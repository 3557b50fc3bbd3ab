//! The third-party apps that `scripts/fetch-apps` has put in the folder that `RETAKE_TEST_APPS` names.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, thread};

use crate::{checkout, setting};

/// The APK of one app, by its name without `.apk`.
#[track_caller]
pub fn real_app(name: &str) -> PathBuf {
    let path = Path::new(&setting("RETAKE_TEST_APPS")).join(format!("{name}.apk"));
    assert!(path.is_file(), "this test needs {}; see docs/testing.md", path.display());
    path
}

/// Runs `check` on the APK of each app in `tests/third-party-apps.tsv`, on all cores.
pub fn for_each_real_app(check: impl Fn(&Path) + Sync) {
    let list = fs::read_to_string(checkout().join("tests/third-party-apps.tsv")).expect("it is committed");
    let names = list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split('\t').next());
    let mut apks: Vec<_> = names.map(real_app).collect();
    // The largest are taken first, so that no core is left to finish one alone.
    apks.sort_by_key(|apk| fs::metadata(apk).map_or(0, |file| file.len()));
    let queue = Mutex::new(apks);
    let next = || queue.lock().expect("no check runs under the lock").pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|apk| check(&apk)));
        }
    });
}
