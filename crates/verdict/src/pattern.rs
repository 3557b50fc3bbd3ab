//! Texts in which `{*}` stands for anything, and how one is made of two texts that differ.

use retake_privacy::{HIDDEN, Secrets};

pub(crate) const ANY: &str = "{*}";

/// Whether all of `text` fits the pattern. A hidden credential stands for any value too.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let pattern = pattern.replace(HIDDEN, ANY);
    let Some((start, end)) = pattern.rsplit_once(ANY) else { return pattern == text };
    let mut pieces = start.split(ANY);
    let rest = pieces.next().and_then(|first| text.strip_prefix(first)?.strip_suffix(end));
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Whether a part of `text` fits the pattern.
pub fn occurs_in(pattern: &str, text: &str) -> bool {
    fits(&format!("{ANY}{pattern}{ANY}"), text)
}

/// Whether two texts are equal but for hidden credentials. Those never stand for a secret, which is known to be another.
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

/// The words in which two texts of as many words differ.
pub(crate) fn differing_words<'a>(a: &'a str, b: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (a, b) = (words(a), words(b));
    (a.len() == b.len()).then(|| a.into_iter().zip(b).filter(|(a, b)| a != b).collect())
}

/// The pattern that has what both texts have, and [`ANY`] where they differ.
pub(crate) fn generalize(a: &str, b: &str) -> String {
    let (a, b) = (words(a), words(b));
    if a.len() == b.len() {
        let word = |(a, b): (&'_ &str, &'_ &str)| if a == b { (*a).to_owned() } else { ANY.to_owned() };
        return a.iter().zip(&b).map(word).collect();
    }
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    [&a[..start].concat(), ANY, &a[a.len() - end..].concat()].concat()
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
    fn a_pattern_fits_both_texts_that_it_is_made_of() {
        let mut random = fastrand::Rng::with_seed(18);
        let mut text = || {
            (0..random.usize(..12))
                .map(|_| random.choice(['a', 'b', '1', ' ', ':', '-', 'é', '"']).unwrap())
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
