//! When two labels say the same thing.

use std::sync::LazyLock;

use regex::Regex;
use retake_recording::Label;

/// What changes from run to run by itself: times of day, dates, timestamps, object addresses and UUIDs.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?";
    let day = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?";
    let forms = [
        r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}".to_owned(),
        r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?[ap]m)?".to_owned(),
        format!(r"{day}[0-9]{{1,4}}[/.-][0-9]{{1,2}}[/.-][0-9]{{2,4}}"),
        format!(r"{day}(?-u:\b)(?:{month} [0-9]{{1,2}}|[0-9]{{1,2}} {month})(?-u:\b)(?:,? [0-9]{{4}})?"),
        r"1[0-9]{9}(?:[0-9]{3})?(?-u:\b)".to_owned(),
        r"@[0-9a-f]{6,8}(?-u:\b)".to_owned(),
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// Without differences of case, spacing or direction marks, and with Western digits.
pub(crate) fn plain(text: &str) -> String {
    let is_mark = |c: &char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let letters: String = text.chars().filter(|c| !is_mark(c)).map(western).flat_map(char::to_lowercase).collect();
    letters.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Arabic, Persian, Devanagari and Bengali digits as `0` to `9`.
fn western(character: char) -> char {
    let value = |zero: u32| u32::from(character).checked_sub(zero).and_then(|value| char::from_digit(value, 10));
    [0x660, 0x6f0, 0x966, 0x9e6].into_iter().find_map(value).unwrap_or(character)
}

/// Plain text, without what changes by itself.
pub(crate) fn timeless(plain: &str) -> String {
    if plain.bytes().any(|byte| byte.is_ascii_digit()) {
        VOLATILE.replace_all(plain, "#").into_owned()
    } else {
        plain.to_owned()
    }
}

/// What [`timeless`] takes out.
pub(crate) fn times(plain: &str) -> impl Iterator<Item = &str> {
    VOLATILE.find_iter(plain).map(|found| found.as_str())
}

/// Long texts are quoted from just before where they part.
pub(crate) fn side_by_side(values: [Option<&String>; 2], quote: fn(&str) -> String) -> [String; 2] {
    const CONTEXT: usize = 24;
    let shared =
        values[0].zip(values[1]).map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let cut = shared.saturating_sub(CONTEXT);
    let rest = |value: &String| (cut > 0).then_some('…').into_iter().chain(value.chars().skip(cut)).collect::<String>();
    values.map(|value| value.map_or("absent".to_owned(), |value| quote(&rest(value))))
}

pub(crate) fn digits(plain: &str) -> String {
    plain.chars().filter(char::is_ascii_digit).collect()
}

pub(crate) fn without_numbers(plain: &str) -> String {
    plain.chars().filter(|c| !c.is_ascii_digit() && !matches!(c, '.' | ',' | '-')).collect()
}

pub(crate) fn share_a_string(a: &[String], b: &[String]) -> bool {
    a.iter().any(|name| b.contains(name))
}

/// The same words, or the same string resource in another language or build.
pub(crate) fn agree(a: &Label, b: &Label) -> bool {
    share_a_string(&a.strings, &b.strings) || a.text == b.text || plain(&a.text) == plain(&b.text)
}

pub(crate) fn agree_but_for_time(a: &Label, b: &Label) -> bool {
    timeless(&plain(&a.text)) == timeless(&plain(&b.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_by_itself_is_ignored() {
        let same = |a: &str, b: &str| timeless(&plain(a)) == timeless(&plain(b));
        assert!(same("Saved 12:03:44 PM", "Saved 9:15:00\u{202f}AM"));
        assert!(same("Fri, Dec 25, 2026", "Mon, Jan 4, 2027"));
        assert!(same("Edited 25/12/2026", "Edited 04/01/2027"));
        assert!(same("Item ٣", "item 3"));
        assert!(!same("3 decks", "12 decks"));
        assert!(!same("Total: 10", "Total: 11"));
        assert!(!same("$12.50", "$13.50"));
        assert!(!same("Saved 12:03", "Failed 12:03"));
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
