//! A set of values to search for, each with what is to stand in its place.

use std::borrow::Cow;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use crate::encodings::{Edit, Replacement, Search, is_text};

/// The fewest bytes of a value's start or end that count as that value when an ellipsis cuts it short.
const MIN_CUT_BYTES: usize = 3;

/// A change to text that makes it comparable with the needles.
pub(crate) type Fold = fn(&[u8]) -> Cow<'_, [u8]>;
pub(crate) const AS_IT_IS: Fold = |text| text.into();

/// A value to search for, with its replacement.
#[derive(Debug, Clone)]
pub(crate) struct Needle {
    pub value: Vec<u8>,
    pub with: Vec<u8>,
    /// Whether it would occur within other words by chance, and so counts only where it is a word of its own.
    pub is_short: bool,
}

impl Needle {
    /// A value of letters and digits is short below `distinct` characters. Signs make one distinct sooner.
    pub fn new(value: &str, with: &str, distinct: usize) -> Self {
        let is_word = value.chars().all(|c| c.is_alphanumeric() && !is_unspaced(c));
        let is_short = if is_word { value.chars().count() < distinct } else { value.len() < 3 };
        Self { value: value.into(), with: with.into(), is_short }
    }
}

/// A set of needles that are all searched for in one pass.
#[derive(Debug, Clone, Default)]
pub(crate) struct Needles {
    needles: Vec<Needle>,
    automaton: Option<AhoCorasick>,
}

impl FromIterator<Needle> for Needles {
    fn from_iter<I: IntoIterator<Item = Needle>>(needles: I) -> Self {
        let needles: Vec<_> = needles.into_iter().filter(|needle| !needle.value.is_empty()).collect();
        let build = || AhoCorasick::new(needles.iter().map(|needle| &needle.value)).expect("their size is bounded");
        Self { automaton: (!needles.is_empty()).then(build), needles }
    }
}

impl Needles {
    pub fn is_empty(&self) -> bool {
        self.needles.is_empty()
    }

    /// Finds them in any encoding. `fold` is applied to each decoding first, and must keep its length.
    pub fn search(&self, text: &[u8], replacement: Replacement, fold: Fold) -> Vec<Edit> {
        let Some(automaton) = &self.automaton else { return Vec::new() };
        Search { replacement, find: &|text| self.find(&fold(text)), shortest: automaton.min_pattern_len() }.run(text)
    }

    pub fn find(&self, text: &[u8]) -> Vec<Edit> {
        let mut found: Vec<_> = self.automaton.iter().flat_map(|all| all.find_overlapping_iter(text)).collect();
        found.sort_by_key(|one| (one.start(), one.pattern()));
        let is_readable = std::cell::LazyCell::new(|| is_text(text));
        let counts = |one: &aho_corasick::Match| match self.needles[one.pattern()].is_short {
            false => true,
            true if *is_readable => stands_alone(text, one.range()),
            // Binary formats put a text's length before it.
            true => one.start() > 0 && usize::from(text[one.start() - 1]) == one.len(),
        };
        let edit =
            |one: aho_corasick::Match| Edit { range: one.range(), with: self.needles[one.pattern()].with.clone() };
        found.into_iter().filter(counts).map(edit).collect()
    }

    /// Finds the start of a value before an ellipsis, and its end after one.
    pub fn find_cut(&self, text: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (at, ellipsis) in text.match_indices('…').chain(text.match_indices("...")) {
            let (before, after) = (&text[..at], text[at + ellipsis.len()..].trim_start_matches('\u{feff}'));
            for Needle { value, with, .. } in self.needles.iter().filter(|needle| !needle.value.starts_with(b"${")) {
                let lengths = || (MIN_CUT_BYTES..value.len()).rev();
                let start = lengths().find(|&length| before.as_bytes().ends_with(&value[..length]));
                let end = lengths().find(|&length| after.as_bytes().starts_with(&value[value.len() - length..]));
                let resumes = text.len() - after.len();
                let ranges = [start.map(|length| at - length..at), end.map(|length| resumes..resumes + length)];
                let is_whole = |range: &Range<usize>| {
                    text.get(range.clone()).is_some() && stands_alone(text.as_bytes(), range.clone())
                };
                edits.extend(
                    ranges.into_iter().flatten().filter(is_whole).map(|range| Edit { range, with: with.clone() }),
                );
            }
        }
        edits
    }
}

/// Whether no letter continues its letters, no digit its digits, and no sign its signs.
pub(crate) fn stands_alone(text: &[u8], range: Range<usize>) -> bool {
    let lossy = |range: Range<usize>| String::from_utf8_lossy(&text[range]).into_owned();
    let (before, own, after) = (
        lossy(range.start.saturating_sub(char::MAX_LEN_UTF8)..range.start),
        lossy(range.clone()),
        lossy(range.end..text.len().min(range.end + char::MAX_LEN_UTF8)),
    );
    let is_signs = !own.chars().any(char::is_alphanumeric);
    let continues = |inner: Option<char>, outer: Option<char>| {
        inner.zip(outer).is_some_and(|(inner, outer)| match is_signs {
            true => !outer.is_whitespace() && !"\"'=&".contains(outer),
            false if inner.is_numeric() => outer.is_numeric(),
            false => inner.is_alphabetic() && outer.is_alphabetic() && !is_unspaced(outer),
        })
    };
    !continues(own.chars().next(), before.chars().next_back())
        && !continues(own.chars().next_back(), after.chars().next())
}

/// Returns whether a character is of a script without spaces, where a word may be one letter with nothing around it:
/// Thai and its neighbours, Chinese, Japanese and Korean.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..)
}
