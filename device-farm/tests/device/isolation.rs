//! An app that oversteps harms nothing. Its targets are this test's own, and all that it uses is bounded.

use std::net::TcpListener;
use std::time::Duration;

use retake_device_farm::{DeviceLimits, Health};

use crate::*;

const APP: &str = "unruly.apk";
const MIB: u64 = 1 << 20;

fn isolated() -> Farm {
    let farm = farm();
    let works = farm.doctor().iter().any(|check| check.name == "isolation" && check.health == Health::Good);
    assert!(works, "this test needs bubblewrap, and the right to make namespaces");
    farm
}

#[test]
#[ignore = "needs a working bubblewrap"]
fn it_sees_no_file_listener_or_variable_of_the_host() {
    let farm = isolated();
    let folder = tempfile::tempdir().unwrap();
    let (kept, planted) = (folder.path().join("kept"), folder.path().join("planted"));
    std::fs::write(&kept, "private").unwrap();
    for path in [folder.path(), &kept] {
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();

    let mut phone = Phone::on(&farm, APP, "pixel-8");
    assert_eq!(phone.open(&format!("read?{}", kept.display())), "refused");
    assert_eq!(phone.open(&format!("write?{}", kept.display())), "refused");
    assert_eq!(phone.open(&format!("write?{}", planted.display())), "refused");
    assert_eq!(phone.open(&format!("connect?{}", listener.local_addr().unwrap().port())), "refused");
    assert_eq!(phone.open("environment?CARGO_MANIFEST_DIR"), "has null done");
    assert_eq!((std::fs::read_to_string(kept).unwrap().as_str(), planted.exists()), ("private", false));
    assert!(listener.accept().is_err());
}

#[test]
#[ignore = "needs a working bubblewrap"]
fn it_has_a_phones_paths() {
    let farm = isolated();
    assert_eq!(
        Phone::on(&farm, "platform.apk", "pixel-8").open("Library.paths"),
        "true true /storage/emulated/0/Android/data/dev.retake.fixture.platform/files"
    );
}

#[test]
fn each_limit_is_named_and_the_next_job_runs() {
    let usual = DeviceLimits::default();
    for (limits, link, named) in [
        (DeviceLimits { heap_bytes: 192 * MIB, ..usual }, "heap?256", "out of memory"),
        (DeviceLimits { memory_bytes: 700 * MIB, ..usual }, "bitmaps?900", "memory limit of 700 MiB"),
        (DeviceLimits { disk_bytes: 48 * MIB, ..usual }, "disk?96", "disk limit of 48 MiB"),
        (DeviceLimits { threads: 20, ..usual }, "threads?40", "20 threads"),
        (DeviceLimits { time: Duration::from_secs(8), ..usual }, "spin?4000", "time limit of 8 seconds"),
    ] {
        let farm = Farm::open(FarmSettings { limits, ..settings() }).unwrap();
        let mut phone = Phone::on(&farm, APP, "pixel-8");
        // Memory and disk are measured four times a second.
        let result = phone.try_open(link).and_then(|_| {
            std::thread::sleep(Duration::from_millis(300));
            phone.after(0)
        });
        assert!(matches!(&result, Err(DeviceError::OverLimit(what)) if what.contains(named)), "{link}: {result:?}");
    }
    assert_eq!(Phone::new(APP, "pixel-8").open("heap?1"), "done");
}

#[test]
fn exiting_and_blocking_the_main_thread_end_only_the_app() {
    let mut phone = Phone::new(APP, "pixel-8");
    assert_eq!(phone.try_open("exit"), Err(DeviceError::Exited("it called System.exit(3)".to_owned())));
    let Err(DeviceError::Crashed(crash)) = phone.try_open("block") else { panic!("no ANR") };
    assert!(crash.exception == "ANR" && crash.stack.contains("Unruly.overstep(Unruly.java:"), "{crash:?}");
    assert_eq!(phone.open("heap?1"), "done");
}
