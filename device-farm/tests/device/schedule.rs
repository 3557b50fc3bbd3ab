//! Races that crash only under a rare order. With the clock live, only the schedule brings that order back.

use retake_recording::Recording;
use retake_replay::ReplayOptions;
use retake_report::Outcome;

use crate::probe::*;

const RACES: [(&str, &str); 3] = [
    ("race-task", "java.lang.NullPointerException"),
    ("race-looper", "java.lang.NullPointerException"),
    ("race-pool", "java.lang.IndexOutOfBoundsException"),
];

fn record(lab: &Lab, race: &str, year: u32) -> Recording {
    let commands = format!("launchApp; tapOn: {{id: edit}}; inputText: {race}; tapOn: Run");
    lab.record_flow(&commands, PHONE, &fed("clock", &format!("{year}-03-04T05:06:07Z"))).0
}

fn options(schedule: &str) -> ReplayOptions {
    ReplayOptions { expect_crash: true, schedule: schedule.parse().unwrap(), ..live("clock") }
}

/// How many of `times` replays have the recorded crash.
fn recurrences(lab: &Lab, recording: &Recording, device: &str, schedule: &str, times: usize) -> usize {
    let recurs = |_: &usize| {
        let report = lab.replay(recording, device, &options(schedule));
        assert!(matches!(report.outcome, Outcome::Passed | Outcome::Diverged), "{:?}", report.reason);
        report.outcome == Outcome::Passed
    };
    (0..times).filter(recurs).count()
}

#[test]
fn a_rare_order_recurs_with_the_schedule_and_not_without() {
    let (lab, wall) = (Lab::new(), format!("{PHONE},clock=wall"));
    for (race, exception) in RACES {
        assert_eq!(record(&lab, race, 2030).crash, None);
        let recording = record(&lab, race, 2031);
        assert_eq!(recording.crash.as_ref().unwrap().crash.exception, exception);
        for device in [PHONE, "nexus-7", &wall] {
            assert_eq!(recurrences(&lab, &recording, device, "auto", 1), 1, "{race} on {device}");
        }
        assert_eq!(recurrences(&lab, &recording, PHONE, "off", 1), 0, "{race}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn on_demand_a_rare_order_recurs_every_time_on_both_clocks() {
    let sweep = |race: &str| {
        let (lab, wall) = (Lab::new(), format!("{PHONE},clock=wall"));
        let recording = record(&lab, race, 2031);
        for device in [PHONE, &wall] {
            let [on, off] =
                [("auto", 100), ("off", 5)].map(|(mode, times)| recurrences(&lab, &recording, device, mode, times));
            println!("{race} on {device}: {on} of 100, and {off} of 5 with the schedule off");
            assert_eq!((on, off), (100, 0));
        }
    };
    std::thread::scope(|scope| RACES.iter().for_each(|(race, _)| drop(scope.spawn(move || sweep(race)))));
}

#[test]
fn an_event_that_does_not_come_is_logged_and_fails_only_a_strict_replay() {
    let lab = Lab::new();
    let mut recording = record(&lab, "race-task", 2030);
    let retake_recording::Action::Text { edits } = &mut recording.steps[2].action else { panic!() };
    edits.last_mut().unwrap().value.text = "race-pool".to_owned();
    recording.steps.iter_mut().skip(2).for_each(|step| step.after = None);
    let report = lab.replay(&recording, PHONE, &ReplayOptions::default());
    let logged: Vec<_> = report.steps.iter().flat_map(|step| &step.happenings).map(|one| one.text.as_str()).collect();
    assert!(
        report.outcome == Outcome::Passed && logged.iter().any(|text| text.ends_with("was never recorded")),
        "{report:?}"
    );
    let report = lab.replay(&recording, PHONE, &ReplayOptions { strict: false, ..strict() });
    assert!(report.reason.unwrap().contains("the events are not the recorded ones"));
}
