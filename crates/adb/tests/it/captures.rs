//! Text in the forms that devices print, written for these tests. A fixture that no test here reads fails the test.

use retake_adb::ListedDevice;
use retake_adb::incident::{self, Incident};
use retake_adb::install::{Rejection, RejectionCause};
use retake_adb::instrument::Report;
use retake_adb::logcat::{Level, Line};
use retake_adb::outputs::{self, Overridable};
use retake_recording::journal::crash_origin;

fn each_capture(folder: &str, check: impl Fn(&str, &str)) {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder);
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let bytes = std::fs::read(&path).unwrap();
        let text = retake_recording::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        check(path.file_stem().unwrap().to_str().unwrap(), &text);
    }
}

#[test]
fn every_capture_of_a_command_gives_its_values() {
    const BEDS: Option<&str> = Some("org.example.garden/org.example.garden.Beds");
    let check = |name: &str, text: &str| match name {
        "am-start-missing-activity" => {
            assert!(outputs::start_error(text).unwrap().ends_with("MainActivity} does not exist."))
        }
        "devices-l" => {
            let listed: Vec<_> =
                ListedDevice::all(text).into_iter().map(|it| (it.trouble(), it.serial, it.transport)).collect();
            assert_eq!(listed, [(None, "R5GARDEN01".into(), Some(3)), (None, "emulator-5580".into(), Some(12))]);
        }
        "dumpsys-input" => assert_eq!(outputs::touch_area(text), Some((1600, 720))),
        "dumpsys-window-api28" => {
            assert_eq!((outputs::focused_window(text), outputs::rotation(text)), (BEDS, Some(3)))
        }
        "dumpsys-window-api36" => {
            assert_eq!((outputs::focused_window(text), outputs::rotation(text)), (BEDS, Some(0)))
        }
        "install-version-downgrade" => {
            let rejection = Rejection::of(text).unwrap();
            assert_eq!(
                (&*rejection.code, rejection.cause()),
                ("INSTALL_FAILED_VERSION_DOWNGRADE", RejectionCause::InstalledCopy)
            );
            assert_eq!(rejection.detail, "Downgrade detected: Update version code 7 is older than current 8");
        }
        "instrument-app-crash" => {
            let Report { statuses, results, code, failure } = Report::of(text);
            assert_eq!((statuses, code, failure), (vec![1], Some(0), None));
            assert_eq!(results["shortMsg"], "java.lang.NullPointerException");
            assert!(results["longMsg"].ends_with("on a null object reference"));
        }
        "instrument-failed-test" => {
            let Report { statuses, results, code, .. } = Report::of(text);
            assert_eq!((statuses, code), (vec![1, -2, 1, 0], Some(-1)));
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
            assert_eq!(outputs::resumed_activity(text), Some("org.example.garden/.Beds"));
        }
        "getprop-android2.3" => {
            let properties = outputs::properties(text);
            let values =
                ["ro.product.model", "ro.build.version.sdk", "gsm.operator.alpha"].map(|name| properties[name]);
            assert_eq!(
                (values, properties.len()),
                (["Fern One", "10", ""], text.lines().filter(|it| !it.is_empty()).count())
            );
            assert_eq!(outputs::locale(&properties).unwrap(), "pt-BR");
        }
        _ => panic!("nothing reads {name}"),
    };
    each_capture("commands", |name, text| {
        check(name, text);
        assert_eq!(outputs::thrown(text).is_some(), name == "uiautomator-dump-error", "{name}");
    });
}

/// The process, its id, the exception, and where it came from.
fn gist(Incident { process, pid, crash }: &Incident) -> String {
    format!("{process} {pid} {} {}", crash.exception, crash_origin(&crash.stack).unwrap_or("-"))
}

#[test]
fn every_log_and_report_gives_its_incidents_and_no_others() {
    each_capture("logs", |name, text| {
        let lines: Vec<_> = text.lines().filter_map(Line::parse).collect();
        let found = incident::in_report(text).map_or_else(|| incident::in_log(&lines), |one| vec![one]);
        let expected: &[&str] = match name {
            "anr-thread-dump" => &["org.example.garden 4101 ANR org.example.garden.Beds$2.run"],
            "brief-no-crash" | "time-no-crash" => {
                let Line { time, pid, level, tag, message } = &lines[0];
                assert_eq!((*pid, *level, tag.as_str()), (380, Level::Warning, "ActivityManager"));
                assert!(message.starts_with("Permission denied"));
                assert_eq!(time.as_deref(), (name == "time-no-crash").then_some("03-09 08:15:02.100"));
                &[]
            }
            "native-tombstone" => &["./pump 4102 SIGSEGV libpump.so.fill_can"],
            "threadtime-anr" => &["org.example.garden 4103 ANR -"],
            "threadtime-crash-and-anr-utf16" => &[
                "org.example.garden 4104 java.lang.IllegalStateException org.example.garden.Trees.pick$lambda$4",
                "org.example.shed 4105 ANR -",
            ],
            "threadtime-java-crash" => {
                &["org.example.garden 4106 java.lang.ClassNotFoundException org.example.garden.Beds.layOut"]
            }
            "xcrash-java-report" => {
                &["org.example.garden 4107 java.lang.RuntimeException org.example.garden.Gate.open"]
            }
            _ => panic!("nothing reads {name}"),
        };
        assert_eq!(found.iter().map(gist).collect::<Vec<_>>(), expected, "{name}");
        if name.contains("time") || name.contains("brief") {
            let entries = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("---------"));
            assert_eq!(lines.len(), entries.count(), "{name}");
        }
    });
}
