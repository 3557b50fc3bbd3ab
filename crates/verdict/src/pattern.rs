//! Matches text patterns, in which `{*}` stands for anything, and derives one from two texts that differ.

use std::sync::LazyLock;

use regex::Regex;
use retake_privacy::{HIDDEN, Secrets};
use similar::{Algorithm, DiffOp};

/// The wildcard of a pattern.
pub(crate) const ANY: &str = "{*}";
/// The most words that are diffed. A diff may cost the square of this, and only compressed data differs for longer.
const MAX_DIFFED_WORDS: usize = 4000;
/// The fewest common bytes that a pattern keeps between two differences. Random data shares shorter stretches by
/// chance.
const MIN_BINARY_STRETCH: usize = 3;

/// Returns whether all of `text` fits the pattern. A hidden credential stands for any value too.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let pattern = pattern.replace(HIDDEN, ANY);
    let Some((start, end)) = pattern.rsplit_once(ANY) else { return pattern == text };
    let mut pieces = start.split(ANY);
    let rest = pieces.next().and_then(|first| text.strip_prefix(first)?.strip_suffix(end));
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Returns whether a part of `text` fits the pattern, in which `{*}` stands for anything.
pub fn occurs_in(pattern: &str, text: &str) -> bool {
    fits(&format!("{ANY}{pattern}{ANY}"), text)
}

/// Returns whether two texts are equal except for hidden credentials.
///
/// A hidden credential never stands for a secret, which is known to be another value.
pub(crate) fn is_same_but_for_credentials(a: &str, b: &str) -> bool {
    let covers = |hidden: &str, text: &str| hidden.contains(HIDDEN) && !hidden.contains(ANY) && fits(hidden, text);
    (covers(a, b) || covers(b, a)) && Secrets::named_in(a.as_bytes()) == Secrets::named_in(b.as_bytes())
}

/// Cuts a text into words and the signs between them. A time, a date, an amount and a UUID are one word each.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let characters: Vec<_> = text.char_indices().collect();
    let is_in_word = |index: usize| {
        let beside = |at: Option<usize>| at.and_then(|at| characters.get(at)).map(|(_, c)| *c);
        let (before, own, after) = (beside(index.checked_sub(1)), characters[index].1, beside(Some(index + 1)));
        let between = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        own.is_alphanumeric()
            || (matches!(own, ':' | '/' | '.' | ',') && between(char::is_numeric))
            || (matches!(own, '-' | '_' | '+') && between(char::is_alphanumeric))
            || (own == '-' && after.is_some_and(char::is_numeric))
    };
    let starts = (0..characters.len()).filter(|&index| index == 0 || !is_in_word(index) || !is_in_word(index - 1));
    let ends: Vec<_> = starts.map(|index| characters[index].0).chain([text.len()]).collect();
    ends.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

/// Cuts binary data into its characters and escaped bytes. A word of four or more signs is text, and stays whole.
fn bytes(text: &str) -> Vec<&str> {
    static UNIT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\\+x[0-9a-f]{2}|[0-9A-Za-z][0-9A-Za-z:./_+-]{3,}|.").expect("it is valid"));
    UNIT.find_iter(text).map(|unit| unit.as_str()).collect()
}

/// Returns the pairs of words in which two texts differ, or `None` unless they have equally many words.
pub(crate) fn differing_words<'a>(a: &'a str, b: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (a, b) = (words(a), words(b));
    (a.len() == b.len()).then(|| a.into_iter().zip(b).filter(|(a, b)| a != b).collect())
}

/// Returns whether the text stands for binary data: it has control characters, their Unicode pictures, or escaped
/// bytes.
pub(crate) fn is_binary(text: &str) -> bool {
    let is_control = |c: char| {
        let c = u32::from(c).checked_sub('␀'.into()).and_then(char::from_u32).unwrap_or(c);
        c < ' ' && !c.is_whitespace()
    };
    text.contains(is_control) || text.contains("\\x")
}

/// Returns the pattern that has what both texts share, and [`ANY`] where they differ. `a` may be a pattern already.
pub(crate) fn generalize(a: &str, b: &str) -> String {
    let is_binary = is_binary(a) || is_binary(b);
    let is_telling = |stretch: &str| {
        if is_binary {
            bytes(stretch).iter().map(|unit| if unit.starts_with('\\') { 1 } else { unit.len() }).sum::<usize>()
                >= MIN_BINARY_STRETCH
        } else {
            stretch.contains(char::is_alphanumeric)
        }
    };
    // Any byte of binary data may turn out to be a letter.
    let cut = if is_binary { bytes } else { words };
    let ours: Vec<_> = a.split(ANY).flat_map(|piece| [ANY].into_iter().chain(cut(piece))).skip(1).collect();
    let stretches = shared_stretches(&ours, &cut(b));
    let [first, between @ .., last] = &stretches[..] else { return stretches.concat() };
    let between = between.iter().filter(|stretch| is_telling(stretch));
    Vec::from_iter([first].into_iter().chain(between).chain([last]).map(String::as_str)).join(ANY)
}

/// Returns the stretches of words that both have, with a difference between each and the next. The first and the last
/// may be empty.
fn shared_stretches(a: &[&str], b: &[&str]) -> Vec<String> {
    if a.len() == b.len() {
        let pairs = Vec::from_iter(a.iter().zip(b));
        return pairs.split(|(a, b)| a != b).map(|stretch| stretch.iter().map(|(a, _)| **a).collect()).collect();
    }
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [ours, theirs] = [a, b].map(|words| &words[start..words.len() - end]);
    let is_short = ours.len() + theirs.len() <= MAX_DIFFED_WORDS;
    let diff = if is_short { similar::capture_diff_slices(Algorithm::Myers, ours, theirs) } else { Vec::new() };
    let between = diff.iter().filter(|op| matches!(op, DiffOp::Equal { .. })).map(|op| ours[op.old_range()].concat());
    [a[..start].concat()].into_iter().chain(between).chain([a[a.len() - end..].concat()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_differ_are_free() {
        let pattern =
            generalize(r#"{"id":"0b9f-11","sum":10,"at":"9:30:01"}"#, r#"{"id":"7c1d-22","sum":10,"at":"9:31:02"}"#);
        assert_eq!(pattern, r#"{"id":"{*}","sum":10,"at":"{*}"}"#);
        assert!(fits(&pattern, r#"{"id":"1","sum":10,"at":"10:00:00"}"#));
        assert!(!fits(&pattern, r#"{"id":"1","sum":99,"at":"10:00:00"}"#));
        assert_eq!(generalize("Saved just now", "Saved a minute ago"), "Saved {*}");
    }

    #[test]
    fn a_value_between_two_that_change_their_length_stays_exact() {
        let pattern = generalize("Paid just now: $42, due in a week", "Paid 5 minutes ago: $42, due tomorrow");
        assert_eq!(pattern, "Paid {*}: $42, due {*}");
        assert_eq!(generalize(&pattern, "Sent yesterday: $42, due today"), "{*}: $42, due {*}");
    }

    #[test]
    fn what_random_bytes_have_in_common_by_chance_is_free() {
        let pattern = generalize("\0nonce\\x91 a\\x07 amount=\\xc8\u{1}", "\0nonce\\xf0\\x80 a!? amount=\\xc8\u{1}");
        assert!(fits(&pattern, "\0nonceQ amount=\\xc8\u{1}"), "{pattern:?}");
        assert!(!fits(&pattern, "\0nonce\\xee amount=\\xc9\u{1}"), "{pattern:?}");
    }

    #[test]
    fn a_pattern_fits_both_texts_that_it_is_made_of() {
        let mut random = fastrand::Rng::with_seed(18);
        let mut text = || {
            (0..random.usize(..12))
                .map(|_| random.choice(['a', 'b', '1', ' ', ':', '-', 'é', '"', '\0']).unwrap())
                .collect::<String>()
        };
        for (a, b) in (0..2000).map(|_| (text(), text())) {
            let pattern = generalize(&a, &b);
            assert!(words(&a).concat() == a && fits(&pattern, &a) && fits(&pattern, &b), "{a:?} {b:?} {pattern:?}");
        }
    }

    #[test]
    fn a_hidden_credential_stands_for_any_value_and_no_more() {
        let recorded = format!("key={HIDDEN}&sum=10&sig={HIDDEN}");
        assert!(is_same_but_for_credentials(&recorded, "key=abc&sum=10&sig=1"));
        assert!(!is_same_but_for_credentials(&recorded, "key=abc&sum=99&sig=1"));
        assert!(!is_same_but_for_credentials("password=${password}", &format!("password={HIDDEN}")));
    }
}
