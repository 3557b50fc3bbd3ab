use retake_races::parse_report;

/// A report in the form that DroidRacer writes. It leaves `field` empty where it knows only an offset.
const REPORT: &str = " \n HB Graph size : 12\n\nRaces detected\n
RACE rwId1:5 type - WRITE  obj - 0x40a1  class - Lorg/example/Bed; field -   fieldIdx - 8  dbPath -   tid - 1  accessId - 2
     rwId2:9 type - READ  obj - 0x40a1  class - Lorg/example/Other; field -   fieldIdx - 8  dbPath -   tid - 7  accessId - 3
RACE rwId1:6 type - READ  obj - 0x0  class - Lorg/example/Shed$1; field - rakes  fieldIdx - 2  dbPath -   tid - 1  accessId - 2
RACE rwId1:7 type - WRITE  obj - 0x40a2  class - Lorg/example/Bed; field -   fieldIdx - 12  dbPath -   tid - 1  accessId - 4
RACE rwId1:8 type - WRITE  obj - 0x0  class -  field -   fieldIdx - 0  dbPath - /data/beds.db  tid - 1  accessId - 5";

/// The form in which DroidRacer's races are sorted by kind, with a person's notes between them.
const SORTED: &str =
    "Multithreaded races\r\nclass: Lorg/example/Pump;  field:28\r\n\r\nAsync races (on single thread)\r
class: Lorg/example/Hose;  field:16\r\n->1. TRUE-POSITIVE: 40, 49    field: length\r\n     both are in Hose.coil()\r\n";

#[test]
fn droidracers_reports_give_their_classes() {
    let locations = |report: &str| parse_report(report.as_bytes());
    assert_eq!(locations(REPORT).unwrap(), ["org.example.Bed", "org.example.Shed$1.rakes", "the database"]);
    assert_eq!(locations(SORTED).unwrap(), ["org.example.Pump", "org.example.Hose"]);
    let summary = "traceTime: 7 s raceTime: 1 s #trace: 90  #multi-thread-races: 1  #asyncRaces: 2\n";
    let trace = "1 START\n2 THREADINIT tid:1\n3 POST src:1 msg:1 dest:-1 delay:0\n";
    assert!(locations(summary).is_err() && locations(trace).is_err());
}

#[test]
fn our_own_form_names_each_location_once() {
    let report =
        br#"{"tool": "x", "races": [{"location": "a.B.c", "line": 1}, {"location": "a.B.c"}, {"location": "a.D"}]}"#;
    assert_eq!(parse_report(report).unwrap(), ["a.B.c", "a.D"]);
    assert!([&b"{}"[..], b"[]", b"", br#"{"races": [{}]}"#].into_iter().all(|bad| parse_report(bad).is_err()));
}
