//! Finds what a person entered in other text, however the app has spelt it, put it together or cut it short.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::HIDDEN;
use crate::encodings::{Edit, Replacement, Search};
use crate::needles::{Needle, Needles, is_unspaced};
use crate::secrets::{DISTINCT_CHARS, PLACEHOLDER};
use crate::shown::{self, without_spacing};

/// The number of letters in a row that a word must share with an entered one to be taken to come from it.
const SHARED_CHARS: usize = 6;

pub(crate) static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d(?:[.,'\u{a0}\u{202f}]?\d)*").expect("the pattern is valid"));

/// The texts that a person typed, and the characters that they tapped on keypads of the app's own.
#[derive(Debug, Clone, Default)]
pub struct Entered {
    /// The entered texts, in lower case and with single spaces.
    texts: BTreeSet<String>,
    whole: Needles,
    words: BTreeSet<String>,
    word_needles: Needles,
    /// The runs of [`DISTINCT_CHARS`] to [`SHARED_CHARS`] letters in the words.
    pieces: HashSet<String>,
    /// The digits of each text that is a number, and of each visit to a keypad.
    typed_numbers: BTreeSet<String>,
    keyed_numbers: Vec<String>,
    has_keyed: bool,
}

impl Entered {
    /// Indexes what was entered. `keyed` has a text for each run of taps on a keypad. Placeholders of secrets are left
    /// out of both.
    pub fn new<'a>(typed: impl IntoIterator<Item = &'a str>, keyed: &'a [String]) -> Self {
        let mut entered = Self { has_keyed: !keyed.is_empty(), ..Self::default() };
        let mut as_typed = Vec::new();
        for text in typed.into_iter().chain(keyed.iter().map(String::as_str)) {
            for part in PLACEHOLDER.split(text.as_bytes()).map(lower) {
                let part = String::from_utf8_lossy(&part);
                as_typed.push(part.trim().to_owned());
                let part = part.split_whitespace().collect::<Vec<_>>().join(" ");
                entered.words.extend(words(&part).map(|word| part[word].to_owned()));
                entered.typed_numbers.extend((!part.contains(char::is_alphabetic)).then(|| significant_digits(&part)));
                entered.texts.extend((!part.is_empty()).then_some(part));
            }
        }
        entered.typed_numbers.remove("");
        entered.keyed_numbers = keyed.iter().map(|run| run.replace(|c: char| !c.is_numeric(), "")).collect();
        entered.keyed_numbers.retain(|digits| !digits.is_empty());
        for letters in entered.words.iter().map(|word| word.chars().collect::<Vec<_>>()) {
            let runs = (DISTINCT_CHARS..=SHARED_CHARS).flat_map(|length| letters.windows(length));
            entered.pieces.extend(runs.map(String::from_iter));
        }
        let needle = |text: &str| Needle::new(text, HIDDEN, DISTINCT_CHARS);
        entered.whole = as_typed.iter().flat_map(|text| [needle(text), needle(&without_spacing(text))]).collect();
        let letters = entered.words.iter().flat_map(|word| word.matches(is_unspaced));
        let words = entered.words.iter().map(String::as_str).filter(|word| word.len() > 1);
        entered.word_needles = words.chain(letters).map(needle).collect();
        entered
    }

    /// Whether a step that names this text may have been a tap on a key.
    pub fn key_named(text: &str) -> Option<char> {
        crate::keypad::character_of(text)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub(crate) fn has_keyed(&self) -> bool {
        self.has_keyed
    }

    /// Finds only whole texts that are too long to occur by chance.
    pub(crate) fn find_distinct(&self, text: &str) -> Vec<Edit> {
        let mut edits = shown::find(text, &self.whole, lower);
        edits.retain(|edit| text[edit.range.clone()].chars().count() >= DISTINCT_CHARS);
        edits
    }

    /// Finds the entered parts of a text. Those that follow one another become one, with the signs between them.
    pub(crate) fn find(&self, text: &str) -> Vec<Edit> {
        if self.is_empty() {
            return Vec::new();
        }
        let whole: Vec<_> = shown::find(text, &self.whole, lower).into_iter().map(|edit| edit.range).collect();
        let mut parts = shown::find(text, &self.word_needles, lower);
        let find = |decoded: &[u8]| self.find_parts(decoded);
        parts.extend(
            Search { replacement: Replacement::Plain, find: &find, shortest: DISTINCT_CHARS }.run(text.as_bytes()),
        );
        // Where all of a text is found, what is hidden depends on nothing but its place. Keys have a notation around them.
        let is_apart = |part: &Range<usize>| {
            let next = whole.get(whole.partition_point(|one| one.end <= part.start));
            self.has_keyed || next.is_none_or(|one| one.start >= part.end)
        };
        let parts = parts.into_iter().map(|edit| edit.range).filter(is_apart).map(|part| self.widened(text, part));
        let mut ranges: Vec<_> = parts.chain(whole.iter().cloned()).collect();
        ranges.sort_by_key(|range| range.start);
        let mut edits: Vec<Edit> = Vec::new();
        for range in ranges {
            let is_joined = |last: &&mut Edit| {
                text.get(last.range.end..range.start)
                    .is_none_or(|gap| !gap.contains(|c| is_letter(c) || "\"\n".contains(c)))
            };
            match edits.last_mut().filter(is_joined) {
                Some(last) => last.range.end = last.range.end.max(range.end),
                None => edits.push(Edit { range, with: HIDDEN.into() }),
            }
        }
        edits
    }

    /// Whether it is the start of an entered text, as a step quotes that.
    pub(crate) fn begins_a_text(&self, quoted: &str) -> bool {
        let start = String::from_utf8_lossy(&lower(quoted.trim_end_matches('…').as_bytes())).into_owned();
        !start.is_empty() && has_start(&self.texts, &start)
    }

    /// Finds the starts and pieces of words, and numbers in another notation.
    fn find_parts(&self, text: &[u8]) -> Vec<Edit> {
        let Ok(text) = String::from_utf8(lower(text).into_owned()) else {
            return Vec::new();
        };
        let is_part = |range: &Range<usize>| {
            let (word, letters) = (&text[range.clone()], text[range.clone()].chars().collect::<Vec<_>>());
            ((letters.len() > 1 || text[range.end..].starts_with('…')) && has_start(&self.words, word))
                || self.pieces.contains(word)
                || letters.windows(SHARED_CHARS).any(|run| self.pieces.contains(&String::from_iter(run)))
        };
        let numbers = NUMBER.find_iter(&text).filter(|number| self.has_number(number.as_str()));
        let ranges = words(&text).filter(is_part).chain(numbers.map(|number| number.range()));
        ranges.map(|range| Edit { range, with: HIDDEN.into() }).collect()
    }

    fn has_number(&self, number: &str) -> bool {
        let digits = significant_digits(number);
        // Some taps on a keypad are taken back. Every lone digit is hidden, or those that are would tell the keys.
        let was_keyed = |keyed: &String| {
            let mut keyed = keyed.chars();
            number.len() == 1 || (!digits.is_empty() && digits.chars().all(|digit| keyed.any(|key| key == digit)))
        };
        let has_any = !self.typed_numbers.is_empty();
        self.typed_numbers.contains(&digits)
            || self.keyed_numbers.iter().any(was_keyed)
            || (has_any && !digits.is_ascii())
    }

    /// Widens a match to whole words, and on for as long as that is still a part of an entered text.
    fn widened(&self, text: &str, part: Range<usize>) -> Range<usize> {
        let (start, end) = (text.floor_char_boundary(part.start), text.ceil_char_boundary(part.end));
        let mut range = text[..start].trim_end_matches(is_letter).len()
            ..text.len() - text[end..].trim_start_matches(is_letter).len();
        let is_entered = |range: Range<usize>| {
            let own = String::from_utf8_lossy(&lower(text[range].as_bytes())).into_owned();
            self.texts.iter().any(|entered| entered.contains(&own))
        };
        let first = range.clone();
        while let Some(c) =
            text[range.end..].chars().next().filter(|c| is_entered(range.start..range.end + c.len_utf8()))
        {
            range.end += c.len_utf8();
        }
        while let Some(c) =
            text[..range.start].chars().next_back().filter(|c| is_entered(range.start - c.len_utf8()..range.end))
        {
            range.start -= c.len_utf8();
        }
        // The first letters of another word, and spaces, agree by chance.
        if text[range.end..].starts_with(is_letter) {
            range.end = text[..range.end].trim_end_matches(is_letter).len().max(first.end);
        }
        if text[..range.start].ends_with(is_letter) {
            range.start = (text.len() - text[range.start..].trim_start_matches(is_letter).len()).min(first.start);
        }
        let own = &text[range.clone()];
        range.start + own.len() - own.trim_start().len()..range.start + own.trim_end().len()
    }
}

fn has_start(texts: &BTreeSet<String>, start: &str) -> bool {
    texts.range(start.to_owned()..).next().is_some_and(|text| text.starts_with(start))
}

/// Returns a number's digits without signs, and without the zeros that a notation adds at either end.
fn significant_digits(number: &str) -> String {
    number.replace(|c: char| !c.is_numeric(), "").trim_matches('0').to_owned()
}

/// Returns the text in lower case, but for the few letters that would change their length.
fn lower(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.to_ascii_lowercase().into();
    }
    let own = |c: char| c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c);
    let chunk = |chunk: std::str::Utf8Chunk| {
        [chunk.valid().chars().map(own).collect::<String>().as_bytes(), chunk.invalid()].concat()
    };
    text.utf8_chunks().flat_map(chunk).collect()
}

/// Returns whether a character counts as a letter, as emoji do too.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c >= '\u{1f000}'
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(is_letter)?;
        at = text[start..].find(|c| !is_letter(c)).map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}
