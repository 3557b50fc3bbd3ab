use quick_xml::events::Event;
use retake_report::{Outcome, TestCase, junit, junit_of_cases};

use crate::{crash, replay, run};

#[test]
fn a_device_is_a_suite_and_a_repeat_has_its_own_name() {
    let report = run(vec![
        replay("pixel-8", "login", Outcome::Passed, 2),
        replay("nexus-7", "login", Outcome::Error, 0),
        replay("pixel-8", "login", Outcome::Diverged, 2),
    ]);
    let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Retake" tests="3" skipped="0" failures="1" errors="1" time="4.500">
    <testsuite name="pixel-8" tests="2" skipped="0" errors="0" failures="1" time="3.000">
        <testcase name="login" classname="pixel-8" time="1.500"/>
        <testcase name="login #2" classname="pixel-8" time="1.500">
            <failure message="it diverged" type="diverged">it diverged
At step 2: Tap &quot;Item 1&quot;</failure>
        </testcase>
    </testsuite>
    <testsuite name="nexus-7" tests="1" skipped="0" errors="1" failures="0" time="1.500">
        <testcase name="login" classname="nexus-7" time="1.500">
            <error message="it error" type="error">it error</error>
        </testcase>
    </testsuite>
</testsuites>
"#;
    assert_eq!(junit(&report), expected);
}

#[test]
fn the_document_is_clean_only_when_the_exit_code_is_zero() {
    use Outcome::*;
    let results = [Some(Crashed), Some(Diverged), Some(Error), Some(Unsupported), Some(Passed), None];
    for pair in results.iter().flat_map(|&first| results.map(|second| [first, second])) {
        let reports = pair.map(|outcome| outcome.map(|outcome| replay("pixel", "a", outcome, 1)));
        let cases =
            reports.each_ref().map(|it| TestCase { device: "pixel", recording: "a", report: it.as_ref(), link: None });
        let xml = junit_of_cases(&cases);
        let clean = !xml.contains("<failure") && !xml.contains("<error");
        assert_eq!(clean, pair == [Some(Passed); 2], "{xml}");
        assert_eq!(clean, xml.contains(r#"failures="0" errors="0""#), "{xml}");
    }
}

#[test]
fn any_text_from_an_app_leaves_the_xml_well_formed() {
    let hostile: String =
        ('\0'..='\u{ff}').chain(['\u{fffe}', '\u{ffff}', '😀']).chain("]]></failure>".chars()).collect();
    let mut crashed = replay(&hostile, &hostile, Outcome::Crashed, 1);
    (crashed.crash, crashed.reason) = (crash(&hostile), Some(hostile.clone()));
    let xml = junit(&run(vec![crashed]));

    assert!(xml.contains("XYZ") && xml.contains("😀"), "what follows an escape character is kept");
    let allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(xml.chars().all(allowed));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) => {
                assert!(start.attributes().all(|attribute| attribute.is_ok()));
                elements.push(String::from_utf8(start.name().0.to_vec()).unwrap());
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, ["testsuites", "testsuite", "testcase", "failure"]);
}
