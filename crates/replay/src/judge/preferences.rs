//! What the app stored, which tells of a choice that no screen shows.

use retake_recording::{Tree, quote, quote_data};

use super::Change;
use crate::wording::{plain, timeless};

/// So many digits in a row are a time, an id or a measure, which differ from run to run.
const VOLATILE_DIGITS: usize = 5;

/// For a step that ticked something: whatever it stored in the recording, the replay has stored nothing else.
pub(crate) fn same_choice(recorded: Change, live: &Tree) -> Result<(), String> {
    let (before, after) = (&recorded.before.tree, &recorded.after.tree);
    let mut differing = differing(after, live);
    differing
        .find(|(key, _)| before.preferences.get(*key) != after.preferences.get(*key))
        .map_or(Ok(()), |(_, why)| Err(why))
}

/// Each key that both have with other values, and that in words.
pub(super) fn differing<'a>(recorded: &'a Tree, live: &'a Tree) -> impl Iterator<Item = (&'a String, String)> {
    recorded.preferences.iter().filter_map(|(key, was)| {
        let is = live.preferences.get(key).filter(|&is| is != was && is_steady(is) && is_steady(was))?;
        let name = quote(key.split_once('/').map_or(key, |(_, name)| name));
        Some((
            key,
            format!("the preference {name} is {}, but in the recording it is {}", quote_data(is), quote_data(was)),
        ))
    })
}

/// Each file, table or set of requests that the user watches and that differs, in words.
pub(super) fn watched<'a>(recorded: &'a Tree, live: &'a Tree) -> impl Iterator<Item = String> {
    recorded.watched.iter().filter(|(key, was)| live.watched.get(*key) != Some(was)).map(|(key, was)| {
        let is = live.watched.get(key).map_or("absent", String::as_str);
        format!("{} is {}, but in the recording it is {}", quote(key), quote_data(is), quote_data(was))
    })
}

fn is_steady(value: &str) -> bool {
    let value = plain(value);
    timeless(&value) == value && value.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() < VOLATILE_DIGITS)
}
