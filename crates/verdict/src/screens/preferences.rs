//! Compares the preferences and watched values that come with each screen.

use std::collections::BTreeMap;

use retake_align::Content;
use retake_recording::ExpectationKind as Kind;

use super::Comparison;
use crate::ignoring::{is_ignored_key, is_of_a_library};
use crate::{Contradiction, Status, Unobservable};

impl<'a> Comparison<'a> {
    /// Adds a finding about each preference.
    ///
    /// On another device the app may open its files at other times, so only what the step stored must be there.
    pub fn preferences(&mut self) {
        let (recorded, live, setup) = (self.alignment.recorded, self.alignment.live, self.judge.setup);
        let all = |screen: &'a Content| screen.tree.preferences.iter().chain(&screen.tree.watched);
        let value = |screen: &'a Content, key: &str| screen.tree.preferences.get(key).or(screen.tree.watched.get(key));
        let package = &self.judge.recording.header.app.package;
        let mut by_name = BTreeMap::<_, [Option<&String>; 2]>::new();
        for (side, (own, other)) in [(recorded, live), (live, recorded)].into_iter().enumerate() {
            for (key, _) in all(own) {
                // A key may hold one of the app's own credentials, for which the recording has a stand-in.
                let name = if value(other, key).is_some() { key.clone() } else { self.judge.redactor.prose(key) };
                by_name.entry(name).or_default()[side] = Some(key);
            }
        }
        for (key, [recorded_key, live_key]) in &by_name {
            let (was, is) =
                (recorded_key.and_then(|key| value(recorded, key)), live_key.and_then(|key| value(live, key)));
            let is_effect =
                self.changes.as_ref().is_none_or(|[it, _]| value(it.before, recorded_key.unwrap_or(key)) != was);
            // A screen of settings stores a default as it shows the row, which depends on the room.
            let is_of_a_row = is.is_none()
                && !self.fit.same_room
                && self.changes.as_ref().is_some_and(|[it, _]| !it.is_in_place() || it.has_moved());
            let is_due =
                self.judge.is_own_device() || (is_effect && self.changes.is_some() && was.is_some() && !is_of_a_row);
            let status = match was.zip(is) {
                _ if is_of_a_library(key, package) || is_ignored_key(key, &setup.ignored) => continue,
                Some((was, is)) if was == is => Status::Confirmed,
                _ if !is_due => Status::Unobservable(Unobservable::OtherLayout),
                Some((was, is)) => self.judge.compare_data(Kind::Preference, [was, is], self.index),
                None if was.is_some() => Status::Contradicted(Contradiction::Missing),
                // The agent of formats 1 and 2 left out what had been typed.
                None if !self.judge.reports_toasts() => continue,
                None => Status::Contradicted(Contradiction::Unexpected),
            };
            self.add(Kind::Preference, key, [was, is].map(|it| it.map(String::as_str)), status).is_effect = is_effect;
        }
    }
}
