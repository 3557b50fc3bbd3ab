//! What the app stored or drew differently is named, and can be ignored.

use retake_record::RecordOptions;
use retake_replay::ReplayOptions;
use retake_report::Outcome;

use crate::probe::*;

#[test]
fn a_preference_a_file_a_table_and_a_picture_are_each_named() {
    let lab = Lab::new();
    let watch = ["file:files/year", "database:log", "requests"].map(|one| one.parse().unwrap()).into();
    let recording = lab.record("store", &RecordOptions { watch, ..fed("clock", "2031-03-04T05:06:07Z") });
    let recording = lab.calibrate(&recording).1;
    let same = lab.replay(&recording, PHONE, &strict());
    assert_eq!((same.outcome, same.fidelity.matched), (Outcome::Passed, same.fidelity.checked), "{:?}", same.reason);
    let snapshot = &same.steps[0].snapshots[0];
    assert!(snapshot.moment == "entering Home" && lab.path("out").join(&snapshot.recorded_tree).is_file());

    let differences = |ignore: &[&str], strict| {
        let ignore = ignore.iter().map(|one| one.parse().unwrap()).collect();
        let report = lab.replay(&recording, PHONE, &ReplayOptions { ignore, strict, ..live("clock") });
        (report.outcome, report.steps[3].differences.join("\n"))
    };
    let (outcome, named) = differences(&[], false);
    assert_eq!((outcome, named.lines().count()), (Outcome::Passed, 4), "{named}");
    for part in [r#"/year" is ‹y2026›, but in the recording it is ‹y2031›"#, "database:log/years", "file:files/year"]
    {
        assert!(named.contains(part), "{named}");
    }
    let keys = ["key:year", "key:log/years"];
    assert_eq!(
        differences(&keys, true),
        (Outcome::Diverged, "the screen around the image \"icon\" looks otherwise than in the recording".to_owned())
    );
    for view in ["id:icon", "region:0,0,100,100"] {
        assert_eq!(differences(&[&keys[..], &[view]].concat(), true), (Outcome::Passed, String::new()));
    }
}
