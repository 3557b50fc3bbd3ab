//! Text as people save it, and text as we show it.

use std::sync::LazyLock;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::Regex;
pub(crate) use retake_privacy::quote;

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and makes every line end in `\n`.
///
/// The error is the number of the first line that is not text.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let text = decode_strictly(encoding, &bytes[mark_length..])?;
    // `adb shell` on Windows ends lines with two carriage returns.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0') {
        Some(at) => Err(last_line(&text.as_bytes()[..at])),
        None => Ok(without_wrapping(text.trim_end_matches('\u{1a}'))),
    }
}

/// Removes the colour codes of a terminal, and the fence of a code block, that came along when a text was copied.
fn without_wrapping(text: &str) -> String {
    static WRAPPING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m|(?m:^```[a-z]*$)").expect("the pattern is valid"));
    WRAPPING.replace_all(text, "").into_owned()
}

/// Decodes all of the bytes, or returns the number of the line on which they stop being text.
fn decode_strictly(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, usize> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).expect("the bytes fit in memory");
    let mut text = String::with_capacity(room);
    match decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 {
        DecoderResult::InputEmpty => Ok(text),
        _ => Err(last_line(text.as_bytes())),
    }
}

/// Returns the number of the line on which `text` ends.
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
        assert_eq!(decode(b"\xff\xfea\0\n\0\0\xd8b\0"), Err(2), "a lone surrogate");
        assert_eq!(decode(b"\0a\0\n\0"), Err(2), "half a unit");
    }

    #[test]
    fn each_encoding_reads_alike_with_or_without_its_mark() {
        for text in ["a: é𝄞\r\n", "\u{feff}a: é𝄞\r\n"] {
            let utf16 = |bytes_of: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes_of).collect::<Vec<_>>();
            for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(&bytes).as_deref(), Ok("a: é𝄞\n"));
            }
        }
    }
}
