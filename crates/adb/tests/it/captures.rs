//! What real devices printed. A capture that no test here reads fails the test.

use retake_adb::Listed;
use retake_adb::incident::{self, Incident};
use retake_adb::install::{Cause, Rejection};
use retake_adb::instrument::Report;
use retake_adb::logcat::Line;
use retake_adb::outputs::{self, Overridable};
use retake_device::LogLevel;
use retake_recording::journal::crash_origin;

fn each_capture(folder: &str, check: impl Fn(&str, &str)) {
    let Some(folder) = retake_testkit::shared(folder) else { return };
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let bytes = std::fs::read(&path).unwrap();
        let text = retake_recording::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        check(path.file_stem().unwrap().to_str().unwrap(), &text);
    }
}

#[test]
fn every_capture_of_a_command_gives_its_values() {
    const SETTINGS: Option<&str> = Some("com.android.settings/com.android.settings.Settings");
    let check = |name: &str, text: &str| match name {
        "am-start-missing-activity" => {
            assert!(outputs::start_error(text).unwrap().ends_with("MainActivity} does not exist."))
        }
        "devices-l" => {
            let listed: Vec<_> =
                Listed::all(text).into_iter().map(|it| (it.trouble(), it.serial, it.transport)).collect();
            assert_eq!(listed, [(None, "emulator-5554".into(), Some(1)), (None, "emulator-5556".into(), Some(10))]);
        }
        "dumpsys-input" => assert_eq!(outputs::touch_area(text), Some((2064, 3096))),
        "dumpsys-window-api28" => {
            assert_eq!((outputs::focused_window(text), outputs::rotation(text)), (SETTINGS, Some(3)))
        }
        "dumpsys-window-api36" => {
            assert_eq!((outputs::focused_window(text), outputs::rotation(text)), (SETTINGS, Some(0)))
        }
        "install-version-downgrade" => {
            let rejection = Rejection::of(text).unwrap();
            assert_eq!(
                (&*rejection.code, rejection.cause()),
                ("INSTALL_FAILED_VERSION_DOWNGRADE", Cause::InstalledCopy)
            );
            assert_eq!(rejection.detail, "Downgrade detected: Update version code 1 is older than current 2");
        }
        "instrument-app-crash" => {
            let Report { statuses, results, code, failure } = Report::of(text);
            assert_eq!((statuses, code, failure), (vec![1], Some(0), None));
            assert_eq!(results["shortMsg"], "java.lang.NullPointerException");
            assert!(results["longMsg"].ends_with("on a null object reference"));
        }
        "instrument-failed-test" => {
            let Report { statuses, results, code, .. } = Report::of(text);
            assert_eq!((statuses, code), (vec![1, -2, 1, 0, 1, 0, 1, 0], Some(-1)));
            assert!(results.is_empty(), "a failed test is no death of the process");
        }
        "uiautomator-dump-error" => {
            assert!(outputs::thrown(text).unwrap().starts_with("java.io.FileNotFoundException: "))
        }
        "wm-size-override" => {
            let size = Overridable::of(text).unwrap();
            assert_eq!([size.physical, size.current()].map(outputs::size), [Some((1080, 2400)), Some((720, 1600))]);
        }
        "dumpsys-activity-android2.3" => {
            assert_eq!(outputs::resumed_activity(text), Some("com.sonymobile.chkbugreport.testapp/.Deadlock"));
        }
        "getprop-android2.3" => {
            let properties = outputs::properties(text);
            let values =
                ["ro.product.model", "ro.build.version.sdk", "gsm.operator.alpha"].map(|name| properties[name]);
            assert_eq!(
                (values, properties.len()),
                (["Nexus One", "10", ""], text.lines().filter(|it| !it.is_empty()).count())
            );
            assert_eq!(outputs::locale(&properties).unwrap(), "zh-CN");
        }
        _ => panic!("nothing reads {name}"),
    };
    for folder in ["samples/adb", "samples/adb/gpl"] {
        each_capture(folder, |name, text| {
            check(name, text);
            assert_eq!(outputs::thrown(text).is_some(), name == "uiautomator-dump-error", "{name}");
        });
    }
}

/// The process, its id, the exception, and where it came from.
fn gist(Incident { process, pid, crash }: &Incident) -> String {
    format!("{process} {pid} {} {}", crash.exception, crash_origin(&crash.stack).unwrap_or("-"))
}

#[test]
fn every_log_and_report_gives_its_incidents_and_no_others() {
    each_capture("samples/logcat", |name, text| {
        let lines: Vec<_> = text.lines().filter_map(Line::parse).collect();
        let found = incident::in_report(text).map_or_else(|| incident::in_log(&lines), |one| vec![one]);
        let expected: &[&str] = match name {
            "anr-thread-dump" => &["io.sentry.samples.android 28941 ANR io.sentry.samples.android.MainActivity$2.run"],
            "brief-no-crash" | "time-no-crash" => {
                let Line { time, pid, level, tag, message } = &lines[0];
                assert_eq!((*pid, *level, tag.as_str()), (380, LogLevel::Warning, "ActivityManager"));
                assert!(message.starts_with("Permission denied"));
                assert_eq!(time.as_deref(), (name == "time-no-crash").then_some("07-19 13:29:22.804"));
                &[]
            }
            "native-tombstone" => &["./ffmpeg 31986 SIGSEGV libavcodec.so.x264_8_mbtree_propagate_cost_neon"],
            "threadtime-anr" => &["name.mlopatkin.shuttle 18535 ANR -"],
            "threadtime-crash-and-anr-utf16" => &[
                "chromahub.rhythm.app 18770 java.lang.IllegalStateException chromahub.rhythm.app.util.ImageUtils.buildImageRequest$lambda$4",
                "com.android.nfc 18669 ANR -",
            ],
            "threadtime-java-crash" => &[
                "de.gaffga.android.zazentimer 5572 java.lang.ClassNotFoundException de.gaffga.android.zazentimer.ZazenTimerActivity.initView",
            ],
            "xcrash-java-report" => &["xcrash.sample 21356 java.lang.RuntimeException xcrash.XCrash.testJavaCrash"],
            _ => panic!("nothing reads {name}"),
        };
        assert_eq!(found.iter().map(gist).collect::<Vec<_>>(), expected, "{name}");
        if name.contains("time") || name.contains("brief") {
            let entries = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("---------"));
            assert_eq!(lines.len(), entries.count(), "{name}");
        }
    });
}
