//! Puts stand-ins in the place of credentials. A value always gets the same one, so an app that sends back a
//! recorded token still asks what the recording holds.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use regex::bytes::{Captures, Regex};
use serde_json::Value;

use super::{Kind, StreamEvent};
use crate::secrets::Secrets;

/// Fields and parameters whose values are private, as a pattern that Java reads too.
pub const PRIVATE_NAMES: &str = r"[\w.-]{0,40}(?:token|password|passwd|passcode|secret|api[_-]?key|session[_-]?id|authorization|credential)s?|pwd|pass|pin|jwt|appid";

/// A shorter value occurs in other text by chance.
const DISTINCT_BYTES: usize = 8;
const MAX_REMEMBERED: usize = 500;
const MAX_UNPACKED_BYTES: u64 = 32 << 20;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i-u){text}")).expect("the pattern is valid")
}

/// In each, the first group leads up to a private value and the second is that value.
static FIELDS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        format!(r#"((?:^|[?&#])(?:{PRIVATE_NAMES})=)([^&\s"'<]+)"#),
        format!(r#"("(?:{PRIVATE_NAMES})"\s*:\s*")((?:[^"\\]|\\.)+)"#),
        format!(r#"(name="(?:{PRIVATE_NAMES})"\r\n(?:[^\r]+\r\n)*\r\n)([^\r]+)"#),
        format!(r"(<(?:\w+:)?(?:{PRIVATE_NAMES})>)([^<]+)"),
        r"(://[^/:@\s]+:)([^/@\s]+@)".to_owned(),
    ]
    .map(|text| pattern(&text))
});
static PRIVATE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^(?:{PRIVATE_NAMES}|[\w-]*auth)$")));
static AFTER_SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w+ +|)(.+)"));
static EACH_COOKIE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(=)([^;]+)"));
static FIRST_COOKIE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^=]*=)([^;]+)"));

#[derive(Debug, Default)]
pub struct StandIns {
    /// Never stored, so a stand-in tells nothing of its value.
    salt: RandomState,
    known: BTreeMap<Vec<u8>, Vec<u8>>,
    /// Only what was typed as a secret is hidden.
    keeps_credentials: bool,
}

impl StandIns {
    pub fn keeping_credentials() -> Self {
        Self { keeps_credentials: true, ..Self::default() }
    }

    pub fn hide(&mut self, event: &mut StreamEvent, secrets: &Secrets) {
        if matches!(event.stream.as_str(), "sensors" | "camera" | "audio" | "random" | "schedule") {
            return;
        }
        let is_sent = matches!(event.stream.as_str(), "network" | "intents");
        event.key = if is_sent { self.text(&event.key, secrets) } else { secrets.scrub(&event.key) };
        for (name, value) in &mut event.data {
            match value {
                Value::Array(headers) if name == "headers" => {
                    headers.iter_mut().for_each(|header| self.header(header, secrets))
                }
                value => self.strings(value, is_sent, secrets),
            }
        }
        if matches!(event.kind, Kind::Request | Kind::Body | Kind::Exchange) {
            event.bytes = self.body(std::mem::take(&mut event.bytes), secrets);
        }
    }

    fn strings(&mut self, value: &mut Value, is_sent: bool, secrets: &Secrets) {
        match value {
            Value::String(text) => *text = if is_sent { self.text(text, secrets) } else { secrets.scrub(text) },
            Value::Array(items) => items.iter_mut().for_each(|item| self.strings(item, is_sent, secrets)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.strings(field, is_sent, secrets)),
            _ => {}
        }
    }

    fn header(&mut self, header: &mut Value, secrets: &Secrets) {
        let Some([Value::String(name), Value::String(value)]) = header.as_array_mut().map(Vec::as_mut_slice) else {
            return;
        };
        let private = match name.to_ascii_lowercase().as_str() {
            _ if self.keeps_credentials => None,
            "cookie" => Some(&EACH_COOKIE),
            "set-cookie" => Some(&FIRST_COOKIE),
            name => PRIVATE_NAME.is_match(name.as_bytes()).then_some(&AFTER_SCHEME),
        };
        *value = match private {
            Some(private) => String::from_utf8_lossy(&self.replace(private, value.as_bytes())).into_owned(),
            None => self.text(value, secrets),
        };
    }

    fn body(&mut self, body: Vec<u8>, secrets: &Secrets) -> Vec<u8> {
        let mut unpacked = Vec::new();
        if GzDecoder::new(&body[..]).take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked).is_err()
            || unpacked.len() as u64 == MAX_UNPACKED_BYTES
        {
            return if is_text(&body) { self.bytes(body, secrets) } else { body };
        }
        let hidden =
            is_text(&unpacked).then(|| self.bytes(unpacked.clone(), secrets)).filter(|hidden| *hidden != unpacked);
        hidden.map_or(body, |hidden| {
            let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
            packed.write_all(&hidden).and_then(|()| packed.finish()).expect("memory takes any write")
        })
    }

    fn text(&mut self, text: &str, secrets: &Secrets) -> String {
        String::from_utf8_lossy(&self.bytes(text.into(), secrets)).into_owned()
    }

    fn bytes(&mut self, text: Vec<u8>, secrets: &Secrets) -> Vec<u8> {
        let scrubbed = |chunk: std::str::Utf8Chunk| [secrets.scrub(chunk.valid()).as_bytes(), chunk.invalid()].concat();
        let mut text: Vec<u8> = text.utf8_chunks().flat_map(scrubbed).collect();
        for field in FIELDS.iter().filter(|_| !self.keeps_credentials).collect::<Vec<_>>() {
            text = self.replace(field, &text);
        }
        let spellings = secrets.values().filter(|value| value.len() >= 4).flat_map(encodings);
        let spellings: Vec<_> = spellings.map(|value| (value.clone(), self.stand_in(&value))).collect();
        for (value, stand_in) in self.known.iter().chain(spellings.iter().map(|(value, stand_in)| (value, stand_in))) {
            for at in memchr::memmem::find_iter(&text, value).collect::<Vec<_>>() {
                text[at..at + value.len()].copy_from_slice(stand_in);
            }
        }
        text
    }

    fn replace(&mut self, pattern: &Regex, text: &[u8]) -> Vec<u8> {
        let replaced = pattern.replace_all(text, |found: &Captures| {
            let (value, stand_in) = (&found[2], self.stand_in(&found[2]));
            if value.len() >= DISTINCT_BYTES && self.known.len() < MAX_REMEMBERED {
                self.known.insert(value.to_vec(), stand_in.clone());
            }
            [&found[1], &stand_in].concat()
        });
        replaced.into_owned()
    }

    /// As long as the value, with its punctuation and escapes. Apps read a JWT's claims, so only its signature goes.
    fn stand_in(&self, value: &[u8]) -> Vec<u8> {
        let is_jwt = value.starts_with(b"eyJ") && value.iter().filter(|&&byte| byte == b'.').count() == 2;
        let mut kept = match value.iter().rposition(|&byte| byte == b'.') {
            _ if value.starts_with(b"${") && value.ends_with(b"}") => value.len(),
            Some(last_dot) if is_jwt => last_dot,
            _ => 0,
        };
        let seed = self.salt.hash_one(value);
        let mut stand_in = value.to_vec();
        for (index, byte) in stand_in.iter_mut().enumerate() {
            let alphabet: &[u8] = match *byte {
                _ if index < kept => continue,
                b'\\' | b'%' => {
                    kept = index
                        + if *byte == b'%' {
                            3
                        } else if value.get(index + 1) == Some(&b'u') {
                            6
                        } else {
                            2
                        };
                    continue;
                }
                b'0'..=b'9' => b"0123456789",
                b'a'..=b'z' | b'A'..=b'Z' | 0x80.. => b"abcdef",
                _ => continue,
            };
            *byte = alphabet[self.salt.hash_one((seed, index)) as usize % alphabet.len()];
        }
        stand_in
    }
}

fn is_text(body: &[u8]) -> bool {
    body.starts_with(b"--") || body.iter().take(512).all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

/// As a form, a URL and JSON would spell it.
fn encodings(value: &str) -> Vec<Vec<u8>> {
    let percent = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-_.*".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let in_url: String = value.bytes().map(percent).collect();
    let in_json = Value::from(value).to_string();
    let all = [in_url.replace("%20", "+"), in_json[1..in_json.len() - 1].to_owned(), in_url];
    all.into_iter().filter(|spelling| spelling != value).map(String::into_bytes).collect()
}
