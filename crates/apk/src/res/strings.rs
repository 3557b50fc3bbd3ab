//! The string pools of binary XML and of the resource table.

use super::chunk::{self, Chunk, STRING_POOL};
use crate::bytes::{Fields, Put};

const UTF8: u32 = 0x100;

/// A `ResStringPool`. It decodes strings on demand, as Android does, so a bad one that nothing uses does no harm.
#[derive(Clone, Copy, Default)]
pub(super) struct StringPool<'a> {
    offsets: &'a [u8],
    data: &'a [u8],
    utf8: bool,
}

impl<'a> StringPool<'a> {
    pub fn parse(chunk: Chunk<'a>) -> Option<Self> {
        let count = chunk.bytes.size_at(8)?;
        if count == 0 {
            return Some(Self::default());
        }
        Some(Self {
            offsets: chunk.body.slice(0, count.checked_mul(4)?)?,
            data: chunk.bytes.get(chunk.bytes.size_at(20)?..)?,
            utf8: chunk.bytes.u32_at(16)? & UTF8 != 0,
        })
    }

    pub fn get(&self, index: u32) -> Option<String> {
        let text = self.data.get(self.offsets.size_at(usize::try_from(index).ok()?.checked_mul(4)?)?..)?;
        if self.utf8 {
            let (_utf16_length, text) = short_length(text)?;
            let (length, text) = short_length(text)?;
            return Some(decode_utf8(text.slice(0, length)?));
        }
        let (length, start) = match usize::from(text.u16_at(0)?) {
            high @ 0x8000.. => ((high & 0x7fff) << 16 | usize::from(text.u16_at(2)?), 4),
            length => (length, 2),
        };
        let units = text.slice(start, length.checked_mul(2)?)?.as_chunks().0.iter().copied().map(u16::from_le_bytes);
        Some(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    }
}

fn short_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [high @ 0x80..=0xff, low, rest @ ..] => Some((usize::from(high & 0x7f) << 8 | usize::from(*low), rest)),
        [length @ 0..0x80, rest @ ..] => Some((usize::from(*length), rest)),
        _ => None,
    }
}

/// Decodes a string of a UTF-8 pool. aapt2 writes a character past U+FFFF as two three-byte surrogates, and other tools
/// as four bytes.
fn decode_utf8(mut bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut units = Vec::new();
    while let [lead, rest @ ..] = bytes {
        let following = (lead.leading_ones() as usize).saturating_sub(1).min(3).min(rest.len());
        let first = u32::from(*lead) & (0x7f >> lead.leading_ones());
        let point = rest[..following].iter().fold(first, |point, byte| point << 6 | u32::from(byte & 0x3f));
        match char::from_u32(point) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(point).unwrap_or(0xfffd)),
        }
        bytes = &rest[following..];
    }
    String::from_utf16_lossy(&units)
}

/// Appends a pool in UTF-16, which every version of Android reads in a manifest.
pub(super) fn write(output: &mut Vec<u8>, strings: &[&str]) {
    let (mut body, mut data) = (Vec::new(), Vec::new());
    for string in strings {
        body.u32(data.len() as u32);
        let length = string.encode_utf16().count();
        if length >= 0x8000 {
            data.u16(0x8000 | (length >> 16) as u16);
        }
        data.u16(length as u16);
        data.extend(string.encode_utf16().chain([0]).flat_map(u16::to_le_bytes));
    }
    data.resize(data.len().next_multiple_of(4), 0);
    let mut header = Vec::new();
    header.u32(strings.len() as u32).u32(0).u32(0).u32(28 + body.len() as u32).u32(0);
    chunk::write(output, STRING_POOL, &header, body.put(&data));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_of_an_emoji_decode() {
        assert_eq!(decode_utf8("é😀".as_bytes()), "é😀");
        assert_eq!(decode_utf8(b"a\xc3\xa9\xed\xa0\xbd\xed\xb8\x80"), "aé😀");
    }

    #[test]
    fn a_string_past_32767_units_round_trips() {
        let long = "é".repeat(70_000);
        let mut bytes = Vec::new();
        write(&mut bytes, &["", &long, "😀"]);
        let pool = StringPool::parse(Chunk::parse(&bytes).unwrap()).unwrap();
        assert_eq!([0, 1, 2, 3].map(|i| pool.get(i)), [Some(String::new()), Some(long), Some("😀".into()), None]);
    }
}
