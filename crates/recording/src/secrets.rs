//! Values that are never stored. `${NAME}` stands in their place.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::journal::Crash;
use crate::screen::Screen;

/// A value shorter than this occurs in other text by chance, so it is only hidden where it stands alone.
const DISTINCT_CHARS: usize = 4;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    pub fn placeholder(name: &str) -> String {
        format!("${{{name}}}")
    }

    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_owned(), value.to_owned());
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }

    pub fn name_of(&self, value: &str) -> Option<&str> {
        self.0.iter().find(|(_, known)| *known == value).map(|(name, _)| name.as_str())
    }

    /// Puts each secret's placeholder in place of its value. Doing so twice changes nothing more.
    pub fn scrub(&self, text: &str) -> String {
        if let Some(name) = self.name_of(text).filter(|_| !text.is_empty()) {
            return Self::placeholder(name);
        }
        let distinct = self.0.iter().filter(|(_, value)| value.chars().count() >= DISTINCT_CHARS);
        let hidden = distinct.map(|(name, value)| (value.clone(), Self::placeholder(name)));
        let kept = self.names().map(|name| (Self::placeholder(name), Self::placeholder(name)));
        replace_all(text, hidden.chain(kept).collect())
    }

    /// Puts each secret's value in place of its placeholder.
    pub fn reveal(&self, text: &str) -> String {
        replace_all(text, self.0.iter().map(|(name, value)| (Self::placeholder(name), value.clone())).collect())
    }

    pub fn scrub_screen(&self, screen: &mut Screen) {
        if self.0.is_empty() {
            return;
        }
        screen.preferences.values_mut().for_each(|value| *value = self.scrub(value));
        for node in screen.windows.iter_mut().flat_map(|window| &mut window.nodes) {
            for text in [&mut node.text, &mut node.hint, &mut node.description].into_iter().flatten() {
                *text = self.scrub(text);
            }
        }
    }

    pub fn scrub_crash(&self, crash: &Crash) -> Crash {
        let message = crash.message.as_deref().map(|message| self.scrub(message));
        Crash { message, stack: self.scrub(&crash.stack), ..crash.clone() }
    }
}

/// One pass from the left, the longest match first, so that a replacement is never replaced again.
fn replace_all(text: &str, mut pairs: Vec<(String, String)>) -> String {
    pairs.retain(|(from, _)| text.contains(from));
    if pairs.is_empty() {
        return text.to_owned();
    }
    pairs.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
    let (mut result, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let (taken, put) = match pairs.iter().find(|(from, _)| rest.starts_with(from)) {
            Some((from, to)) => (from.len(), to.as_str()),
            None => (next.len_utf8(), &rest[..next.len_utf8()]),
        };
        result.push_str(put);
        rest = &rest[taken..];
    }
    result
}

impl FromIterator<(String, String)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.names()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(pairs: &[(&str, &str)]) -> Secrets {
        pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn scrubbing_is_undone_by_revealing_and_can_be_repeated() {
        let secrets = secrets(&[("password", "pass"), ("long", "pass phrase")]);
        let scrubbed = secrets.scrub("é pass phrase, pass");
        assert_eq!(scrubbed, "é ${long}, ${password}");
        assert_eq!(secrets.scrub(&scrubbed), scrubbed);
        assert_eq!(secrets.reveal(&scrubbed), "é pass phrase, pass");
    }

    #[test]
    fn a_short_or_empty_value_does_not_eat_other_text() {
        let secrets = secrets(&[("pin", "12"), ("none", "")]);
        assert_eq!(["12", "Item 12", ""].map(|text| secrets.scrub(text)), ["${pin}", "Item 12", ""]);
    }

    #[test]
    fn debug_output_has_no_values() {
        assert_eq!(format!("{:?}", secrets(&[("pin", "8642")])), "{\"pin\"}");
    }
}
