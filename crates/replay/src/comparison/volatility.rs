//! Learns which values change by themselves, from two replays of one build. All else is exact.

use chrono::{DateTime, Datelike, TimeDelta, Timelike, Utc};
use retake_recording::AppIdentity;

use super::difference::{Difference, Item, take};
use crate::wording::{plain, timeless, times};

/// A time of day that lies no further back than this may have been read during these replays.
const RECENT_MINUTES: i64 = 10;
/// A timestamp this near may be that of the app's installation, or of one of its files.
const RECENT_DAYS: i64 = 30;

const VERSION_WORDS: [&str; 3] = ["version", "build", "code"];

/// The recorded build and the replayed one. An app shows, stores and sends its own version.
pub(crate) struct Versions<'a>(pub [&'a AppIdentity; 2]);

impl Versions<'_> {
    pub fn excuse(&self, mut difference: Difference) -> Option<Difference> {
        let [names, codes] = [
            self.0.map(|app| app.version_name.clone()),
            self.0.map(|app| app.version_code.map(|code| code.to_string())),
        ];
        let updated = |text: &str, [old, new]: &[Option<String>; 2]| match old.as_ref().zip(new.as_ref()) {
            Some((old, new)) if !old.is_empty() => text.replace(old, new),
            _ => text.to_owned(),
        };
        let Difference { missing, extra, .. } = &mut difference;
        missing.retain(|item| {
            let named = updated(&item.text, &names);
            // A small number by itself may be any count.
            let is_code = |text: &str| {
                codes[0].as_ref().is_some_and(|code| code.len() > 2)
                    || VERSION_WORDS.iter().any(|word| text.contains(word))
            };
            if named == item.text && !is_code(&plain(&item.text)) {
                return true;
            }
            let forms =
                [updated(&named, &codes), named, updated(&item.text, &codes)].map(|text| Item::new(item.step, text));
            take(extra, |live| forms.iter().any(|form| form.agrees_with(live))).is_none()
        });
        difference.unless_empty()
    }
}

/// What is left of a difference once another replay, with another clock and seed, has had its say.
pub(crate) fn recurring(mut first: Difference, others: &[Difference], now: DateTime<Utc>) -> Option<Difference> {
    let Difference { missing, extra, .. } = first.counterpart(others)?;
    let (mut missing, mut extra) = (missing.clone(), extra.clone());
    first.missing.retain(|item| take(&mut missing, |other| other.text == item.text).is_some());
    let (mut steady, mut volatile) = (Vec::new(), Vec::new());
    for item in first.extra {
        match take(&mut extra, |other| other.text == item.text) {
            // Files and SQLite have the host's time, which cannot be shifted.
            Some(_) if tells_the_time(&item.text, now) => volatile.push((words(&item.text), item)),
            Some(_) => steady.push(item),
            None => volatile.push((Vec::new(), item)),
        }
    }
    for (kept, item) in volatile.iter_mut().filter(|(kept, _)| kept.is_empty()) {
        let own = words(&item.text);
        let common = |other: &Item| {
            let theirs = words(&other.text);
            own.iter().filter(|word| theirs.contains(word)).cloned().collect::<Vec<_>>()
        };
        *kept = extra.iter().map(common).max_by_key(Vec::len).unwrap_or_default();
    }
    // The most telling go first, since one with no steady words fits anything.
    volatile.sort_by_key(|(kept, _)| std::cmp::Reverse(kept.len()));
    for (kept, item) in volatile {
        let fits = |recorded: &Item| {
            let words = words(&recorded.text);
            kept.iter().all(|word| words.contains(word))
        };
        if take(&mut first.missing, fits).is_none() && !kept.is_empty() {
            steady.push(item);
        }
    }
    Difference { extra: steady, ..first }.unless_empty()
}

/// Without times and dates. A decimal number is one word.
fn words(text: &str) -> Vec<String> {
    let text = timeless(&plain(text));
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn tells_the_time(text: &str, now: DateTime<Utc>) -> bool {
    times(&plain(text)).any(|time| {
        let numbers: Vec<i64> = time.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
        let is_near =
            |then: Option<DateTime<Utc>>| then.is_some_and(|then| (now - then).num_days().abs() < RECENT_DAYS);
        let is_then = |then: DateTime<Utc>| match numbers[..] {
            [hour, minute, ..] if time.contains(':') => {
                (hour % 12, minute) == ((then.hour() % 12).into(), then.minute().into())
            }
            [number] if time.len() >= 10 && time.bytes().all(|byte| byte.is_ascii_digit()) => {
                is_near(DateTime::from_timestamp(number, 0)) || is_near(DateTime::from_timestamp_millis(number))
            }
            _ => {
                let has_month =
                    numbers.contains(&then.month().into()) || time.contains(&plain(&then.format("%b").to_string()));
                has_month && numbers.contains(&then.day().into())
            }
        };
        (0..=RECENT_MINUTES).any(|minutes| is_then(now - TimeDelta::minutes(minutes)))
    })
}

#[cfg(test)]
mod tests {
    use super::super::difference::Subject;
    use super::super::difference::tests::of;
    use super::*;

    fn recurs(recorded: &[&str], first: &[&str], second: &[&str]) -> bool {
        let now = "2031-05-06T14:03:20Z".parse().unwrap();
        let second = Vec::from_iter(of(Subject::Labels, recorded, second));
        recurring(of(Subject::Labels, recorded, first).unwrap(), &second, now).is_some()
    }

    #[test]
    fn a_value_that_both_replays_have_is_exact() {
        let pairs = [
            ("Alarm set for 7:00 AM", "Alarm set for 7:00 PM"),
            ("Departs Mar 3, 2027", "Departs Dec 24, 2031"),
            ("Account 1234567890", "Account 1999999999"),
            ("3 decks", "12 decks"),
            ("to 0b9f2c1e-1111-4222-8333-444455556666", "to 7c1d3e2f-1111-4222-8333-444455556666"),
        ];
        for (recorded, live) in pairs {
            assert!(recurs(&[recorded], &[live], &[live]), "{live}");
        }
    }

    #[test]
    fn only_the_part_that_differs_between_replays_is_volatile() {
        assert!(!recurs(&["Saved as k3x9"], &["Saved as p0q2"], &["Saved as z7m1"]));
        assert!(recurs(&["Saved as k3x9"], &["Failed as p0q2"], &["Failed as z7m1"]));
        assert!(recurs(&["id=1.5 sum=10 at=4"], &["id=1.7 sum=99 at=5"], &["id=1.9 sum=99 at=6"]));
        assert!(!recurs(&["id=1.5 sum=10 at=4"], &["id=0.7 sum=10 at=5"], &["id=0.9 sum=10 at=6"]));
        assert!(recurs(&[], &["Error 17"], &["Error 85"]));
    }

    #[test]
    fn a_difference_that_does_not_recur_is_none() {
        assert!(!recurs(&["Done"], &["Loading"], &["Done"]));
    }

    #[test]
    fn the_present_by_the_hosts_clock_is_volatile() {
        for (recorded, live) in [("Edited Jan 2, 2027", "Edited May 6, 2031"), ("At 9:15 AM", "At 2:01 PM")] {
            assert!(!recurs(&[recorded], &[live], &[live]), "{live}");
        }
        assert!(recurs(&["Edited Jan 2, 2027"], &["Lost May 6, 2031"], &["Lost May 6, 2031"]));
    }

    #[test]
    fn a_build_may_tell_its_own_version() {
        let build = |name: &str, code| AppIdentity {
            version_name: Some(name.into()),
            version_code: Some(code),
            ..AppIdentity::default()
        };
        let (old, new) = (build("1.4", 14), build("2.0", 20));
        let is_excused = |was, is| Versions([&old, &new]).excuse(of(Subject::Labels, &[was], &[is]).unwrap()).is_none();
        assert!(
            is_excused("Version 1.4 (14)", "Version 2.0 (20)") && is_excused("last_version = 14", "last_version = 20")
        );
        assert!(!is_excused("14 items", "20 items"));
        assert!(!is_excused("Version 1.4", "Version 2.1"));
    }
}
