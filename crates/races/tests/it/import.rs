use retake_races::parse_report;

fn sample(name: &str) -> Option<Vec<u8>> {
    retake_testkit::shared(&format!("samples/races/droidracer-{name}.txt")).map(|path| std::fs::read(path).unwrap())
}

#[test]
fn droidracers_reports_give_their_classes() {
    let Some(report) = sample("remindme-report") else { return };
    let classes = parse_report(&report).unwrap();
    assert_eq!(
        classes[..3],
        ["android.support.v4.widget.DrawerLayout", "java.lang.StringBuilder", "android.widget.TextView"]
    );
    assert!(classes.contains(&"com.appsrox.remindme.ui.CheckedImageView".to_owned()));
    let judged = parse_report(&sample("fbreader-verdicts").unwrap()).unwrap();
    assert_eq!(judged[0], "org.geometerplus.android.fbreader.config.ConfigShadow");
    assert!(
        ["fbreader-summary", "remindme-trace-head"].iter().all(|name| parse_report(&sample(name).unwrap()).is_err())
    );
}

#[test]
fn our_own_form_names_each_location_once() {
    let report =
        br#"{"tool": "x", "races": [{"location": "a.B.c", "line": 1}, {"location": "a.B.c"}, {"location": "a.D"}]}"#;
    assert_eq!(parse_report(report).unwrap(), ["a.B.c", "a.D"]);
    assert!([&b"{}"[..], b"[]", b"", br#"{"races": [{}]}"#].into_iter().all(|bad| parse_report(bad).is_err()));
}
