//! Searches text through the encodings that apps put values in: percent, JSON and XML escapes, Base64 and hexadecimal.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use regex::bytes::Regex;

/// How many encodings within one another are undone: Base64 in JSON in a form is three.
const MAX_DEPTH: usize = 3;
/// A shorter run of hexadecimal digits is more likely a number.
const MIN_HEX_DIGITS: usize = 4;

/// A range of some bytes, and what is to stand there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub range: Range<usize>,
    pub with: Vec<u8>,
}

/// What becomes of a replacement that was found within an encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Replacement {
    /// The replacement is encoded as the value was, so that an app can read it and the edit can be undone.
    Encoded,
    /// The replacement stands as it is, for a person to read.
    Plain,
}

/// A way of writing single characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escaping {
    Percent,
    /// Percent escapes, with `+` for a space.
    Form,
    Json,
    Xml,
}

/// Text with its escapes undone, which knows where each byte came from.
pub(crate) struct Decoded {
    pub bytes: Vec<u8>,
    /// The range of each escape in `bytes` and in the source.
    escapes: Vec<(Range<usize>, Range<usize>)>,
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

/// Whether it is UTF-8 that a person could read. It may be cut off within a character.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    let is_utf8 = str::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true);
    is_utf8 && bytes.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

/// Puts the edits in order, without those that lie within another or change nothing. Of two alike, the first wins.
pub(crate) fn resolve(text: &[u8], mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
    let mut end = 0;
    edits.retain_mut(|edit| {
        let is_beyond = edit.range.end > end;
        edit.range.start = edit.range.start.max(end);
        end = end.max(edit.range.end);
        is_beyond && text[edit.range.clone()] != edit.with
    });
    edits
}

pub(crate) fn apply(text: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
    for Edit { range, with } in resolve(text, edits) {
        result.extend_from_slice(&text[done..range.start]);
        result.extend(with);
        done = range.end;
    }
    result.extend_from_slice(&text[done..]);
    result
}

pub(crate) fn apply_to_text(text: &str, edits: Vec<Edit>) -> String {
    String::from_utf8_lossy(&apply(text.as_bytes(), edits)).into_owned()
}

/// A search of a text and of each decoding of it.
pub(crate) struct Search<'a> {
    pub replacement: Replacement,
    pub find: &'a dyn Fn(&[u8]) -> Vec<Edit>,
    /// The fewest bytes in which `find` can find anything. Most words are then too short to be worth decoding.
    pub shortest: usize,
}

impl Search<'_> {
    /// Gives edits of the text itself.
    pub fn run(&self, text: &[u8]) -> Vec<Edit> {
        self.within(text, MAX_DEPTH)
    }

    fn within(&self, text: &[u8], depth: usize) -> Vec<Edit> {
        let mut edits = (self.find)(text);
        let Some(depth) = depth.checked_sub(1) else { return edits };
        for escaping in [Escaping::Form, Escaping::Percent, Escaping::Json, Escaping::Xml] {
            let is_as_percent = escaping == Escaping::Form && !text.contains(&b'+');
            let Some(decoded) = (!is_as_percent).then(|| escaping.decode(text)).flatten() else { continue };
            // What has no such escape in it is found without this decoding, and must not get its encoding.
            let found = self.within(&decoded.bytes, depth).into_iter().filter(|edit| decoded.has_escape(&edit.range));
            edits.extend(found.map(|Edit { range, with }| Edit {
                range: decoded.source(range),
                with: if self.replacement == Replacement::Encoded { escaping.encode(&with) } else { with },
            }));
        }
        // Undoing an escape changes few runs, and the others have been searched already.
        if depth + 2 >= MAX_DEPTH {
            let runs = base64_runs(text).filter(|run| run.len() * 3 / 4 >= self.shortest);
            runs.for_each(|run| edits.extend(self.in_base64(text, run, depth)));
            let runs = hex_runs(text).filter(|run| run.len() / 2 >= self.shortest);
            edits.extend(runs.filter_map(|run| self.in_hex(text, run)));
        }
        edits
    }

    /// Searches bytes that were decoded. If they are no text, they hold no further encoding.
    fn in_decoded(&self, decoded: &[u8], depth: usize) -> Vec<Edit> {
        let is_nested = is_text(decoded) && decoded.iter().any(|byte| b"%+\\&".contains(byte));
        resolve(decoded, self.within(decoded, if is_nested { depth.min(1) } else { 0 }))
    }

    fn in_base64(&self, text: &[u8], run: Range<usize>, depth: usize) -> Vec<Edit> {
        let written = &text[run.clone()];
        if self.replacement == Replacement::Encoded {
            let Some(decoded) = from_base64(written) else { return Vec::new() };
            let edits = self.in_decoded(&decoded, depth);
            let with = (!edits.is_empty()).then(|| to_base64_like(&apply(&decoded, edits), written, decoded.len()));
            return with.map(|with| Edit { range: run, with }).into_iter().collect();
        }
        // On a screen, other letters may stand right before it, so it may begin anywhere.
        let mut edits = Vec::new();
        for skipped in 0..written.len().min(4) {
            let (start, decoded) = (run.start + skipped, from_base64(&written[skipped..]).unwrap_or_default());
            let place = |byte: usize| {
                let digits = (start..run.end).filter(|&at| !text[at].is_ascii_whitespace());
                digits.into_iter().nth(byte * 4 / 3).unwrap_or(run.end)
            };
            edits.extend(self.in_decoded(&decoded, depth).into_iter().map(|Edit { range, with }| Edit {
                range: place(range.start)..(place(range.end) + 1).min(run.end),
                with,
            }));
        }
        edits
    }

    fn in_hex(&self, text: &[u8], run: Range<usize>) -> Option<Edit> {
        let decoded = hex::decode(&text[run.clone()]).ok()?;
        let edits = self.in_decoded(&decoded, 0);
        let with = match self.replacement {
            Replacement::Plain => edits.into_iter().next()?.with,
            Replacement::Encoded if edits.is_empty() => return None,
            Replacement::Encoded if text[run.clone()].iter().any(u8::is_ascii_uppercase) => {
                hex::encode_upper(apply(&decoded, edits)).into()
            }
            Replacement::Encoded => hex::encode(apply(&decoded, edits)).into(),
        };
        Some(Edit { range: run, with })
    }
}

impl Escaping {
    /// Undoes the escapes of this kind, or returns `None` for text that has none.
    pub fn decode(self, text: &[u8]) -> Option<Decoded> {
        static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            [
                r"%[[:xdigit:]]{2}",
                r"%[[:xdigit:]]{2}|\+",
                r#"\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\["\\/bfnrt]"#,
                r"&(?:#[0-9]{1,7}|#x[[:xdigit:]]{1,6}|amp|lt|gt|quot|apos);",
            ]
            .map(pattern)
        });
        let escapes = PATTERNS[self as usize].find_iter(text);
        Decoded::new(text, escapes.filter_map(|escape| Some((escape.range(), self.meaning(escape.as_bytes())?))))
    }

    fn meaning(self, escape: &[u8]) -> Option<Vec<u8>> {
        let escape = str::from_utf8(escape).ok()?;
        let character = match (self, escape) {
            (Self::Percent | Self::Form, "+") => ' ',
            (Self::Percent | Self::Form, _) => return hex::decode(&escape[1..]).ok(),
            (Self::Json, _) => serde_json::from_str(&format!("\"{escape}\"")).ok()?,
            (Self::Xml, "&amp;") => '&',
            (Self::Xml, "&lt;") => '<',
            (Self::Xml, "&gt;") => '>',
            (Self::Xml, "&quot;") => '"',
            (Self::Xml, "&apos;") => '\'',
            (Self::Xml, _) => {
                let number = &escape[2..escape.len() - 1];
                let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
                char::from_u32(u32::from_str_radix(digits, radix).ok()?)?
            }
        };
        Some(character.to_string().into())
    }

    /// Escapes a replacement. `$` is always escaped, so that a placeholder is found within the same escaping as its
    /// value was.
    fn encode(self, bytes: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(bytes);
        let escaped = match self {
            Self::Percent | Self::Form => {
                const RESERVED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
                percent_encode(bytes, RESERVED).to_string()
            }
            Self::Json => {
                let quoted = serde_json::Value::from(text).to_string();
                quoted[1..quoted.len() - 1].replace('$', r"\u0024")
            }
            Self::Xml => {
                let escape = |c: char| if "&<>\"'$".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() };
                text.chars().map(escape).collect()
            }
        };
        escaped.into()
    }
}

impl Decoded {
    /// Takes the ranges that are escapes, in order, each with its meaning. `None` if there are none.
    pub fn new(source: &[u8], escapes: impl Iterator<Item = (Range<usize>, Vec<u8>)>) -> Option<Self> {
        let (mut decoded, mut done) = (Self { bytes: Vec::new(), escapes: Vec::new() }, 0);
        for (range, meaning) in escapes {
            decoded.bytes.extend_from_slice(&source[done..range.start]);
            done = range.end;
            decoded.escapes.push((decoded.bytes.len()..decoded.bytes.len() + meaning.len(), range));
            decoded.bytes.extend(meaning);
        }
        (done > 0).then(|| decoded.bytes.extend_from_slice(&source[done..]))?;
        Some(decoded)
    }

    fn has_escape(&self, range: &Range<usize>) -> bool {
        let next = self.escapes.get(self.escapes.partition_point(|(own, _)| own.end <= range.start));
        next.is_some_and(|(own, _)| own.start < range.end)
    }

    /// The part of the source that a range came from, with all of any escape that it touches.
    pub fn source(&self, range: Range<usize>) -> Range<usize> {
        let of_byte = |at: usize| match self.escapes[..self.escapes.partition_point(|(own, _)| own.start <= at)].last()
        {
            Some((own, source)) if at < own.end => source.clone(),
            Some((own, source)) => source.end + at - own.end..source.end + at - own.end + 1,
            None => at..at + 1,
        };
        of_byte(range.start).start..of_byte(range.end - 1).end
    }
}

/// Runs in either alphabet. Android's encoder breaks its lines after 76 digits, and PEM's after 64.
fn base64_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let runs = move |signs: [u8; 2]| {
        let (is_digit, mut at) = (move |byte: &u8| byte.is_ascii_alphanumeric() || signs.contains(byte), 0);
        std::iter::from_fn(move || {
            let start = at + text[at..].iter().position(is_digit)?;
            at = start;
            loop {
                let line = text[at..].iter().take_while(|byte| is_digit(byte)).count();
                at += line;
                let gap = [&b"\r\n"[..], b"\n"].into_iter().find(|gap| text[at..].starts_with(gap)).map(<[u8]>::len);
                match gap.filter(|gap| matches!(line, 64 | 76) && text.get(at + gap).is_some_and(is_digit)) {
                    Some(gap) => at += gap,
                    None => break,
                }
            }
            at += text[at..].iter().take(2).take_while(|&&byte| byte == b'=').count();
            Some(start..at)
        })
    };
    let is_own = move |run: &Range<usize>| {
        let around = &text[run.start.saturating_sub(1)..text.len().min(run.end + 1)];
        around.iter().any(|byte| b"+/-_".contains(byte))
    };
    runs(*b"+/").chain(runs(*b"-_").filter(is_own))
}

fn hex_runs(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static RUN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("[[:xdigit:]]{{{MIN_HEX_DIGITS},}}")));
    RUN.find_iter(text).map(|run| run.range())
}

fn is_url_safe(written: &[u8]) -> bool {
    written.iter().any(|byte| b"-_".contains(byte))
}

/// Reads either alphabet, with or without padding and line breaks, as far as it has whole bytes.
pub(crate) fn from_base64(written: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    static ENGINES: [GeneralPurpose; 2] =
        [GeneralPurpose::new(&STANDARD, LENIENT), GeneralPurpose::new(&URL_SAFE, LENIENT)];
    let mut digits: Vec<u8> = written.iter().copied().filter(|byte| !b"\r\n=".contains(byte)).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    ENGINES[usize::from(is_url_safe(written))].decode(digits).ok()
}

/// Encodes bytes in the alphabet and with the padding of `written`, which held `length` bytes, as far as that shows
/// them.
fn to_base64_like(bytes: &[u8], written: &[u8], length: usize) -> Vec<u8> {
    let is_padded = written.ends_with(b"=") || (length.is_multiple_of(3) && !is_url_safe(written));
    let is_standard = written.iter().any(|byte| b"+/".contains(byte)) || (is_padded && !is_url_safe(written));
    let config = GeneralPurposeConfig::new().with_encode_padding(is_padded);
    GeneralPurpose::new(if is_standard { &STANDARD } else { &URL_SAFE }, config).encode(bytes).into()
}
