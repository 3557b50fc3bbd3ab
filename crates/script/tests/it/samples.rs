//! Files that real tools wrote. They are not ours to commit, so these tests need them beside the checkout.

use std::path::Path;

use retake_recording::Flow;
use retake_recording::flow::Op;
use retake_script::{Env, ExportFormat, ScriptError};

use crate::export::{exported, plain};
use crate::import::timeline;
use crate::*;

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn load(path: &Path) -> Result<Flow, ScriptError> {
    retake_script::load_flow(path, &Env::new())
}

#[test]
fn maestro_flows_import_and_export_unless_they_need_javascript() {
    let Some(folder) = retake_testkit::shared("samples/maestro") else { return };
    let mut refused = Vec::new();
    for path in files(&folder) {
        match load(&path) {
            Ok(flow) => assert_eq!(
                plain(&exported(&flow.clone().into(), ExportFormat::Maestro).0.commands),
                plain(&flow.commands)
            ),
            Err(error) => {
                // Three name a sub-flow that the samples lack before they come to their JavaScript.
                assert!(
                    error.at.line > 0 && (error.message.contains("JavaScript") || error.message.contains("setup.yaml")),
                    "{path:?}: {error}"
                );
                refused.push(path.file_stem().unwrap().to_string_lossy().into_owned());
            }
        }
    }
    refused.sort();
    assert_eq!(refused, ["android-advanced-flow", "delete-server", "i18n", "scrollUntilVisible", "setting"]);
}

#[test]
fn robo_scripts_keep_every_action_and_its_time() {
    let Some(folder) = retake_testkit::shared("samples/robo") else { return };
    for path in files(&folder) {
        let (flow, text) = (load(&path).unwrap(), std::fs::read_to_string(&path).unwrap());
        let time = |rest: &str| rest.split(',').next().unwrap().trim().parse::<u64>().unwrap();
        let times: Vec<u64> = text.split("\"timestamp\":").skip(1).map(time).collect();
        let expected: Vec<_> = times.iter().map(|time| Some(time - times[0] + 1000)).collect();
        assert_eq!(flow.commands[1..].iter().map(|command| command.at).collect::<Vec<_>>(), expected, "{path:?}");
        assert_eq!(
            plain(&exported(&flow.clone().into(), ExportFormat::Robo).0.commands),
            plain(&flow.commands),
            "{path:?}"
        );
        assert!(exported(&flow.into(), ExportFormat::Maestro).0.commands.len() > 1);
    }
}

#[test]
fn getevent_logs_give_their_gestures() {
    let Some(folder) = retake_testkit::shared("samples/getevent") else { return };
    let read = |name: &str| load(&folder.join(format!("{name}.txt")));
    for (name, expected) in [
        ("lt-device-list-and-tap", &["1000: Tap the point 370,2516 for 114"][..]),
        ("lt-protocol-b-two-finger-tap", &["1000: Touch the point 171,603 with several fingers for 80"]),
        (
            "lt-repeated-position",
            &["1000: Tap the point 27852,16165 for 125", "3669: Tap the point 27852,16165 for 144"],
        ),
        ("t-protocol-a", &["1000: Tap the point 446,600 for 113"]),
        ("raw-protocol-b-two-fingers", &["1000: Touch the point 616,32 with several fingers for 400"]),
        ("lt-sensor-noise", &[]),
    ] {
        assert_eq!(timeline(&read(name).unwrap()), expected, "{name}");
    }
    let flow = read("lt-protocol-b-multitouch").unwrap();
    let touches = flow
        .commands
        .iter()
        .flat_map(|command| if let Op::Gesture { gesture, .. } = &command.op { &gesture.touches[..] } else { &[] });
    let count = |phase| touches.clone().filter(|touch| touch.value.phase == phase).count();
    assert_eq!((count(Phase::Down), count(Phase::Up)), (18, 18), "the log has 18 contacts");
    for description in ["lp-melfas-touchscreen", "lp-vivo-all-devices", "p-bluetooth-keyboard"] {
        assert!(read(description).unwrap_err().message.contains("holds no events"));
    }
}

#[test]
fn monkey_logs_give_their_gestures_and_crashes() {
    let Some(folder) = retake_testkit::shared("samples/monkey") else { return };
    let read = |name: &str| load(&folder.join(format!("{name}.txt"))).unwrap();
    let crashed = read("verbose-java-crash");
    assert_eq!(timeline(&crashed), ["1100: Tap the point 332,70 for 0"]);
    assert_eq!(crashed.crash.unwrap().message.as_deref(), Some("This is the message"));
    let stuck = read("verbose-anr");
    assert_eq!(timeline(&stuck), ["1200: Press Remote Dpad Right", "1300: Press Remote Dpad Down"]);
    assert_eq!(stuck.crash.unwrap().exception, "ANR");
    let commands = timeline(&read("network-protocol-commands"));
    assert_eq!((commands.len(), commands[1].as_str()), (17, "2000: Tap the point 300,450 for 0"));
    let whole = read("gpl/verbose-full-run");
    assert_eq!(whole.commands.iter().filter(|command| matches!(command.op, Op::Gesture { .. })).count(), 367);
    assert!((125_000..132_000).contains(&whole.commands.last().unwrap().at.unwrap()), "the run took 129,597 ms");
    let folder = TempDir::new().unwrap();
    Recording::from(whole).save(&folder.path().join("monkey.retake")).unwrap();
    Recording::open(&folder.path().join("monkey.retake")).unwrap();
}
