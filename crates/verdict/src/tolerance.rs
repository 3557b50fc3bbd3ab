//! Recognizes the few differences between two texts that no calibration can learn, each tied to a fact of the replay.
//!
//! In each pair of arguments, the recording's value comes first and the replay's second.

use chrono::{DateTime, Datelike, TimeDelta, Timelike, Utc};
use retake_align::wording::plain;
use retake_recording::{AppIdentity, DeviceInfo};

use crate::pattern::differing_words;

/// How many minutes after a run's start a text may tell the host's time. As a rule, no run lasts longer.
const RUN_MINUTES: i64 = 15;
/// How many days a timestamp may lie from the run, since that of a file may be from the app's installation.
const INSTALLED_DAYS: i64 = 30;
/// The most seconds by which holding an event back moves a reading of the clock.
const HELD_SECONDS: i64 = 60;
/// The fraction by which a number that follows from a finger's place may differ on a screen of another size.
const POSITION_TOLERANCE: f64 = 0.25;
/// The lowest version code that is recognized by itself. A lower one may be any count, so it needs the version's name
/// or one of [`VERSION_WORDS`] beside it.
const LEAST_TELLING_CODE: u64 = 100;
const VERSION_WORDS: [&str; 3] = ["version", "build", "code"];

/// Returns whether the texts differ only in that each has the version of its own build.
pub(crate) fn is_other_version(texts: [&str; 2], builds: [&AppIdentity; 2]) -> bool {
    let replaced = |text: &str, versions: [Option<String>; 2]| match versions {
        [Some(old), Some(new)] if !old.is_empty() => text.replace(&old, &new),
        _ => text.to_owned(),
    };
    let named = replaced(texts[0], builds.map(|app| app.version_name.clone()));
    let is_code = named != texts[0]
        || builds[0].version_code >= Some(LEAST_TELLING_CODE)
        || VERSION_WORDS.iter().any(|word| plain(texts[0]).contains(word));
    let coded = |text: &str| replaced(text, builds.map(|app| app.version_code.map(|code| code.to_string())));
    named == texts[1] || (is_code && [coded(&named), coded(texts[0])].iter().any(|text| text == texts[1]))
}

/// Returns whether the texts differ only in that each has the model, size or Android version of its own device.
pub(crate) fn is_other_device(texts: [&str; 2], devices: [&DeviceInfo; 2]) -> bool {
    let [was, is] = [0, 1].map(|side| without_model(texts[side], devices[side]));
    let measures = |device: &DeviceInfo| {
        let in_dp = |side: u32| (u64::from(side) * 160 / u64::from(device.dpi.max(1))) as i64;
        [
            device.width.into(),
            device.height.into(),
            device.dpi.into(),
            device.api.into(),
            in_dp(device.width),
            in_dp(device.height),
        ]
    };
    let facts: Vec<(i64, i64)> = measures(devices[0]).into_iter().zip(measures(devices[1])).collect();
    let are_facts = |(was, is): &(&str, &str)| {
        let (was, is) = (numbers(was), numbers(is));
        !was.is_empty() && was.len() == is.len() && was.into_iter().zip(is).all(|pair| facts.contains(&pair))
    };
    devices[0] != devices[1]
        && plain(texts[0]) != plain(texts[1])
        && differing_words(&was, &is).is_some_and(|pairs| pairs.iter().all(are_facts))
}

pub(crate) fn names_the_model(text: &str, device: &DeviceInfo) -> bool {
    without_model(text, device) != plain(text)
}

/// Returns the normalized text with the word `model` in place of the device's model.
fn without_model(text: &str, device: &DeviceInfo) -> String {
    // A profile's name is its model's, as in `pixel-8`.
    let model = device.name.split(',').next().unwrap_or_default();
    [" ", "-", "_", "+", "%20"]
        .iter()
        .fold(plain(text), |text, space| text.replace(&model.replace('-', space), "model"))
}

/// Returns whether the texts differ only in that each tells the host's time during its own run.
///
/// `walls` are when the runs began, in milliseconds since 1970.
pub(crate) fn is_host_time(texts: [&str; 2], walls: [u64; 2]) -> bool {
    let Some(pairs) = differing_words(texts[0], texts[1]) else { return false };
    let tells = |side: usize, word: &str| {
        let start = DateTime::from_timestamp_millis(walls[side] as i64).unwrap_or_default();
        (-1..=RUN_MINUTES).any(|minutes| tells_the_time(word, texts[side], start + TimeDelta::minutes(minutes)))
    };
    pairs.iter().all(|(was, is)| tells(0, was) && tells(1, is))
}

/// Returns whether `word`, which is a part of `text`, gives the time or date `then`, or a timestamp near it.
fn tells_the_time(word: &str, text: &str, then: DateTime<Utc>) -> bool {
    let own = numbers(word);
    let has = |first: u32, second: u32| own.windows(2).any(|pair| pair == [i64::from(first), i64::from(second)]);
    let is_near = |stamp: Option<DateTime<Utc>>| stamp.is_some_and(|it| (then - it).num_days().abs() < INSTALLED_DAYS);
    let part = |format: &str| then.format(format).to_string();
    // "Jan 2, 2027" is three words, which tell the time only together.
    let is_spelt_out = text.contains(&part("%b")) && numbers(text).contains(&then.day().into());
    (word.contains(':') && (has(then.hour(), then.minute()) || has(then.hour12().1, then.minute())))
        || (own.len() > 2 && (has(then.month(), then.day()) || has(then.day(), then.month())))
        || word
            .parse()
            .is_ok_and(|it| is_near(DateTime::from_timestamp(it, 0)) || is_near(DateTime::from_timestamp_millis(it)))
        || (is_spelt_out && ["%b", "%B", "%a", "%A", "%d", "%-d", "%Y"].iter().any(|format| part(format) == word))
        || (text.contains(&part(":%M")) && part("%p").eq_ignore_ascii_case(word))
}

/// Returns whether the texts differ only in readings of a clock that lie at most a minute apart.
pub fn is_same_but_for_clock(a: &str, b: &str) -> bool {
    let seconds = |word: &str| match numbers(word)[..] {
        [.., hours, minutes, seconds] | [.., hours, minutes, seconds, _] if word.matches(':').count() == 2 => {
            Some(hours.saturating_mul(3600).saturating_add(minutes.saturating_mul(60)).saturating_add(seconds))
        }
        [hours, minutes] if word.contains(':') => {
            Some(hours.saturating_mul(3600).saturating_add(minutes.saturating_mul(60)))
        }
        [stamp] if word.len() == "1700000000".len() => Some(stamp),
        [stamp] if word.len() == "1700000000000".len() => Some(stamp / 1000),
        _ => None,
    };
    let is_near =
        |(a, b): &(&str, &str)| seconds(a).zip(seconds(b)).is_some_and(|(a, b)| a.abs_diff(b) <= HELD_SECONDS as u64);
    differing_words(a, b).is_some_and(|pairs| pairs.iter().all(is_near))
}

/// Returns whether the texts differ only in numbers, each by at most 1 or [`POSITION_TOLERANCE`] of its value.
pub(crate) fn has_near_numbers(a: &str, b: &str) -> bool {
    let value = |word: &str| word.trim_end_matches(char::is_alphabetic).replace(',', ".").parse::<f64>().ok();
    let is_near = |(a, b): &(&str, &str)| {
        value(a).zip(value(b)).is_some_and(|(a, b)| (a - b).abs() <= (a.abs() * POSITION_TOLERANCE).max(1.0))
    };
    differing_words(a, b).is_some_and(|pairs| pairs.iter().all(is_near))
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_present_of_each_run_is_the_hosts_time() {
        let walls = ["2027-01-02T09:14:00Z", "2031-05-06T14:00:20Z"];
        let walls = walls.map(|time| time.parse::<DateTime<Utc>>().unwrap().timestamp_millis() as u64);
        let is = |was, is| is_host_time([was, is], walls);
        assert!(is("Edited Jan 2, 2027", "Edited May 6, 2031") && is("At 9:15 AM", "At 2:01 PM"));
        assert!(is("10 at 2027-01-02 09:14:31", "10 at 2031-05-06 14:00:59") && is("1798881240000", "1935842420000"));
        assert!(!is("10 at 2027-01-02 09:14:31", "14 at 2031-05-06 14:00:59"));
        assert!(!is("Edited Jan 2, 2027", "Lost May 6, 2031") && !is("Departs Mar 3, 2027", "Departs Dec 24, 2031"));
        assert!(!is("Alarm set for 7:00 AM", "Alarm set for 7:00 PM") && !is("2 decks", "6 decks"));
    }

    #[test]
    fn a_build_may_tell_its_own_version() {
        let build = |name: &str, code| AppIdentity {
            version_name: Some(name.into()),
            version_code: Some(code),
            ..AppIdentity::default()
        };
        let is = |was, is| is_other_version([was, is], [&build("1.4", 14), &build("2.0", 20)]);
        assert!(is("Version 1.4 (14)", "Version 2.0 (20)") && is("last_version = 14", "last_version = 20"));
        assert!(!is("14 items", "20 items") && !is("Version 1.4", "Version 2.1"));
    }

    #[test]
    fn near_is_near() {
        assert!(has_near_numbers("Tip $4.50", "Tip $4.75") && !has_near_numbers("Tip $4.50", "Tip $-999"));
        assert!(is_same_but_for_clock("at 9:30:58", "at 9:31:02") && !is_same_but_for_clock("at 9:30", "at 9:45"));
    }
}
