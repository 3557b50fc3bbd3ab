//! What the look of a value says of it, whatever its name.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::encodings::{from_base64, is_text, pattern};

/// Lengths in characters. Shorter values are mostly ids, and longer ones mostly pictures and documents.
const RANDOM_LENGTHS: std::ops::RangeInclusive<usize> = 24..=2048;
/// The fewest hexadecimal digits that are taken for a key: 24 are a database's id, and 32 the shortest usual key.
const MIN_HEX_LENGTH: usize = 32;
/// The share of characters that differ in kind from the one before. It is over 0.4 in random text, and under 0.2 in names.
const MIN_CHANGES: f32 = 0.25;
const MIN_PASSWORD_CHARS: usize = 8;

static JWT: LazyLock<Regex> = LazyLock::new(|| pattern(r"eyJ[\w-]{6,}\.[\w-]*(?:\.[\w-]*){1,3}"));

/// Where the text has JWTs and long random values.
pub(crate) fn find(text: &[u8]) -> Vec<Range<usize>> {
    static RUNS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [r"[[:alnum:]+/]{24,}={0,2}", r"[\w-]{24,}={0,2}"].map(pattern));
    let mut found: Vec<_> = JWT.find_iter(text).map(|jwt| jwt.range()).collect();
    let jwts = found.clone();
    for run in RUNS.iter().flat_map(|runs| runs.find_iter(text)) {
        let before = &text[..run.start()];
        // A host's last label and a path, or a picture.
        let is_other = (run.as_bytes().contains(&b'/') && before.last().is_some_and(|byte| b".:_-".contains(byte)))
            || run.as_bytes().starts_with(b"/")
            || before.ends_with(b"base64,");
        let is_in_jwt =
            jwts.get(jwts.partition_point(|jwt| jwt.end <= run.start())).is_some_and(|jwt| jwt.start < run.end());
        found.extend((!is_other && !is_in_jwt && is_random(run.as_bytes())).then(|| run.range()));
    }
    found
}

pub(crate) fn is_jwt(value: &[u8]) -> bool {
    JWT.find(value).is_some_and(|jwt| jwt.len() == value.len())
}

pub(crate) fn is_random(value: &[u8]) -> bool {
    static UUID: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}"));
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    // A capital and its word are of one kind.
    let changes = |pair: &&[u8]| {
        let begins_word = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && kind(pair[0]) != kind(pair[1]) && !begins_word
    };
    let is_content = |decoded: Vec<u8>| {
        let starts: [&[u8]; 6] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\x1f\x8b", b"\x30\x82"];
        is_text(&decoded) || starts.iter().any(|start| decoded.starts_with(start))
    };
    RANDOM_LENGTHS.contains(&value.len())
        && (value.len() >= MIN_HEX_LENGTH || !value.iter().all(u8::is_ascii_hexdigit))
        && value.windows(2).filter(changes).count() as f32 >= MIN_CHANGES * value.len() as f32
        && !UUID.is_match(value)
        && !from_base64(value).is_some_and(is_content)
}

/// Whether an app may well have it as a constant: a word, a name in code, a language, a version or a date.
pub(crate) fn is_constant(value: &str) -> bool {
    static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:[A-Za-z][a-z]{0,13}|[A-Z]{1,5}|[a-z]{2}[-_][A-Z]{2}|v?\d+(?:\.\d+)+|\d{4}-\d\d-\d\d.*|[A-Z][a-z]+/\w+)$",
        )
    });
    CONSTANT.is_match(value.as_bytes())
}

/// Whether typed text is a password by its look alone: one word of several kinds of characters, and no address.
pub fn looks_like_a_password(text: &str) -> bool {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\S+@\S+\.[[:alpha:]]{2,}$|://|\$\{"));
    let kinds: [fn(char) -> bool; 4] =
        [char::is_lowercase, char::is_uppercase, char::is_numeric, |c| !c.is_alphanumeric() && !"-_.,/:'".contains(c)];
    text.chars().count() >= MIN_PASSWORD_CHARS
        && !text.contains(char::is_whitespace)
        && kinds.into_iter().filter(|&kind| text.contains(kind)).count() >= 3
        && !ADDRESS.is_match(text.as_bytes())
}
