//! Decides whether two labels say the same thing, in one language or in two.

use std::collections::{BTreeMap, BTreeSet};

use retake_recording::{Label, Node};
use serde::{Deserialize, Serialize};

/// The template that the agent gives the names of months, days and halves of a day.
const DATE: &str = "android:date";
/// The counts that have a plural form of their own in some language, which may then leave out the digit.
const SPELT_OUT: [&str; 3] = ["0", "1", "2"];

/// A text with the string resources that it was made of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wording {
    pub text: String,
    /// The names of the string resources whose value is the whole text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strings: Vec<String>,
    /// The fixed words of each resource that makes up a part of the text, by the resource's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub templates: BTreeMap<String, Vec<String>>,
}

/// How a text in another language compares with the recorded one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Translation {
    /// The text has the same resources and the same arguments.
    Same,
    Different,
    /// The text has a date or a time, which each language writes in its own way.
    LocalFormat,
    /// The text's words come from no resource, and may or may not mean the same.
    Untraced,
}

impl Wording {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Returns the wording of a node's label. Its text is empty if the node has none.
    pub fn of(node: &Node) -> Self {
        let text = node.label().unwrap_or_default().to_owned();
        Self { text, strings: node.strings.clone(), templates: node.templates.clone() }
    }

    /// Returns the names of the text's resources, without the markers that the agent puts around a name.
    pub fn resources(&self) -> BTreeSet<&str> {
        let whole = self.strings.iter().map(|name| name.split(['{', '}']).nth(1).unwrap_or(name));
        whole.chain(self.templates.keys().map(String::as_str).filter(|&name| name != DATE)).collect()
    }

    /// Returns what is left of the text without the words of its resources, such as the 3 of "3 items".
    pub fn arguments(&self) -> String {
        let mut pieces: Vec<_> = self.templates.values().flatten().map(|piece| plain(piece)).collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        let text = if self.strings.is_empty() { plain(&self.text) } else { String::new() };
        pieces.iter().filter(|piece| !piece.is_empty()).fold(text, |text, piece| text.replacen(piece, " ", 1))
    }

    /// Returns whether `live` is a translation of this recorded text, as far as that can be told.
    pub fn translation(&self, live: &Self) -> Translation {
        let (ours, theirs) = (self.resources(), live.resources());
        let is_one_message = !ours.is_disjoint(&theirs);
        if !is_one_message && !ours.is_empty() && !theirs.is_empty() {
            return Translation::Different;
        }
        let [whole, its_whole] = [self, live].map(|one| plain(&one.text));
        if words(&whole) == words(&its_whole) && is_same_amount(&whole, &its_whole) {
            return Translation::Same;
        }
        let (was, is) = (self.arguments(), live.arguments());
        let has_date = [self, live].iter().any(|one| one.templates.contains_key(DATE)) || has_date_or_time(&was);
        // Some languages spell out the "one" of a plural.
        let counts = [&was, &is].map(|text| digits(text));
        let is_spelt_out = is_one_message && counts.contains(&String::new()) && SPELT_OUT.contains(&&*counts.concat());
        let same_numbers = is_same_amount(&was, &is) || numbers(&was) == numbers(&is) || is_spelt_out;
        let (old, new) = (words(&was), words(&is));
        let shared = old.iter().filter(|word| new.contains(word)).count();
        match (same_numbers, old == new) {
            _ if has_date && (old == new || ours.len() != theirs.len()) => Translation::LocalFormat,
            (false, _) => Translation::Different,
            (true, true) if ours.len() == theirs.len() || is_one_message => Translation::Same,
            // A language that has these words in common has not translated it.
            _ if ours.is_empty() && theirs.is_empty() && shared > 0 && shared * 2 >= old.len() => {
                Translation::Different
            }
            _ => Translation::Untraced,
        }
    }
}

/// Normalizes a text for comparing: lower case, single spaces, no direction marks, and Western digits.
pub fn plain(text: &str) -> String {
    let is_mark =
        |c: &char| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let letters: String = text.chars().filter(|c| !is_mark(c)).map(western).flat_map(char::to_lowercase).collect();
    letters.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Converts an Arabic, Persian, Devanagari or Bengali digit to one of `0` to `9`. Other characters stay.
fn western(character: char) -> char {
    let value = |zero: u32| u32::from(character).checked_sub(zero).and_then(|value| char::from_digit(value, 10));
    [0x660, 0x6f0, 0x966, 0x9e6].into_iter().find_map(value).unwrap_or(character)
}

/// Returns only the digits of a text that has been through [`plain`].
pub fn digits(plain: &str) -> String {
    plain.chars().filter(char::is_ascii_digit).collect()
}

/// Returns whether two texts have the same digits and sign. The rest is left out, since each language has its own
/// symbols for money, thousands and fractions.
fn is_same_amount(was: &str, is: &str) -> bool {
    digits(was) == digits(is) && is_negative(was) == is_negative(is)
}

fn is_negative(text: &str) -> bool {
    !digits(text).is_empty() && text.contains(['-', '−'])
}

/// Returns a text's numbers, and whether it has a minus sign. They are sorted, since a translation may reorder them.
fn numbers(text: &str) -> (Vec<&str>, bool) {
    let mut all: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    all.sort_unstable();
    (all, is_negative(text))
}

/// Returns a text's words, sorted. Beside a number a single letter is left out, since it is a unit or part of a currency's symbol.
fn words(text: &str) -> Vec<&str> {
    let least = if text.contains(char::is_numeric) { 2 } else { 1 };
    let mut all: Vec<_> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() >= least).collect();
    all.sort_unstable();
    all
}

fn has_date_or_time(text: &str) -> bool {
    let joints = |sign: u8| {
        let is_joint = |three: &&[u8]| three[0].is_ascii_digit() && three[1] == sign && three[2].is_ascii_digit();
        text.as_bytes().windows(3).filter(is_joint).count()
    };
    joints(b':') > 0 || [b'/', b'.', b'-'].into_iter().any(|sign| joints(sign) > 1)
}

/// Returns whether two lists of string resources have a name in common.
pub fn share_a_string(a: &[String], b: &[String]) -> bool {
    a.iter().any(|name| b.contains(name))
}

/// Returns whether two labels have the same words, or the same string resource in another language or build.
pub fn agree(a: &Label, b: &Label) -> bool {
    share_a_string(&a.strings, &b.strings) || a.text == b.text || plain(&a.text) == plain(&b.text)
}

/// Quotes two values for a message that compares them. Long ones are quoted from just before they first differ.
pub fn side_by_side(values: [Option<&String>; 2], quote: fn(&str) -> String) -> [String; 2] {
    const CONTEXT: usize = 24;
    let shared =
        values[0].zip(values[1]).map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let cut = shared.saturating_sub(CONTEXT);
    let rest = |value: &String| (cut > 0).then_some('…').into_iter().chain(value.chars().skip(cut)).collect::<String>();
    values.map(|value| value.map_or("absent".to_owned(), |value| quote(&rest(value))))
}

#[cfg(test)]
mod tests {
    use super::Translation::*;
    use super::*;

    /// Builds a wording. Each template is given as its name and then its words.
    fn made(text: &str, templates: &[&[&str]]) -> Wording {
        let words = |template: &&[&str]| (template[0].to_owned(), template[1..].iter().map(|&it| it.into()).collect());
        Wording { templates: templates.iter().map(words).collect(), ..Wording::new(text) }
    }

    #[test]
    fn a_translation_has_the_same_resources_and_arguments() {
        let sent = made("Sent 3 files to Ada", &[&["sent", "sent", "files to"]]);
        let french = |text, name| made(text, &[&[name, "a reçu", "fichiers"]]);
        assert_eq!(sent.translation(&french("Ada a reçu 3 fichiers", "sent")), Same);
        assert_eq!(sent.translation(&french("Ada a reçu 4 fichiers", "sent")), Different);
        assert_eq!(sent.translation(&french("Ada a reçu 3 fichiers", "lost")), Different);
        assert_eq!(sent.translation(&french("Ada a reçu fichiers", "sent")), Different, "its count is gone");
        assert_ne!(sent.translation(&french("Bob a reçu 3 fichiers", "sent")), Same);
    }

    #[test]
    fn text_from_no_resource_may_differ_only_in_its_signs() {
        let of = |was, is| Wording::new(was).translation(&Wording::new(is));
        assert_eq!([of("$1,234.50", "1 234,50 €"), of("Item 3", "item ٣")], [Same; 2]);
        assert_eq!([of("$4.50", "-4,50 €"), of("Status: saved", "Status: failed")], [Different; 2]);
        assert_eq!(of("Plan A", "Plan B"), Different);
        assert_eq!([of("1/15/26", "15.01.26"), of("No mail", "Aucun message")], [LocalFormat, Untraced]);
    }

    #[test]
    fn long_texts_are_quoted_where_they_differ() {
        let [a, b] = ["one", "two"].map(|end| "é".repeat(200) + end);
        assert_eq!(
            side_by_side([Some(&a), Some(&b)], retake_recording::quote),
            ["one", "two"].map(|end| format!("\"…{}{end}\"", "é".repeat(24)))
        );
        assert_eq!(side_by_side([None, Some(&"a".to_owned())], retake_recording::quote), ["absent", "\"a\""]);
    }
}
