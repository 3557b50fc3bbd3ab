//! Text as people save it, and text as we show it.

use std::sync::LazyLock;

use regex::Regex;
pub(crate) use retake_privacy::quote;

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and makes every line end in `\n`.
///
/// The error is the number of the first line that is not text.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }?;
    // `adb shell` on Windows ends lines with two carriage returns.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0') {
        Some(at) => Err(last_line(&text.as_bytes()[..at])),
        None => Ok(without_wrapping(text.trim_end_matches('\u{1a}'))),
    }
}

/// Without the colour codes of a terminal, or the fence of a code block, that came along when it was copied.
fn without_wrapping(text: &str) -> String {
    static WRAPPING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|(?m:^```[a-z]*$)").expect("the pattern is valid"));
    WRAPPING.replace_all(text, "").into_owned()
}

fn utf8(bytes: &[u8]) -> Result<String, usize> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| last_line(&bytes[..error.valid_up_to()]))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, usize> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| last_line(text.as_bytes()))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(last_line(text.as_bytes())) }
}

/// The number of the line on which `text` ends.
pub(crate) fn last_line(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count() + 1
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_text_name_their_line() {
        assert_eq!(decode(b"a\nb\ncaf\xe9"), Err(3));
        assert_eq!(decode(b"ab\n\0"), Err(2));
    }
}
