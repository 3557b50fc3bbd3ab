//! Finds credentials by name, by shape and by flow, and gives each a stand-in. A value always gets the same one, so an
//! app that sends back a recorded token still asks what the recording holds.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::encodings::{Edit, Escaping, from_base64, is_text, pattern};
use crate::fields::{self, Field};
use crate::names::Meaning;
use crate::shapes;
use crate::stand_ins::StandIns;

/// Lengths in bytes. Fewer can be guessed in a moment, and more are a document.
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=16 << 10;
/// How many hashes of words are kept, at 8 bytes each. Past it, any word counts as received.
const MAX_SEEN: usize = 500_000;
/// How many bytes of credentials are kept. Values that have only the shape of one may take half.
const MAX_KNOWN_BYTES: usize = 4 << 20;
/// How deep documents within documents are read.
const MAX_DEPTH: usize = 3;
/// The largest binary body that is searched. Larger ones are media, in which texts occur only by chance.
const MAX_BINARY_BYTES: usize = 1 << 20;

/// What stands under a private name in place of a value.
const NO_VALUES: [&str; 16] = [
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "required",
    "invalid",
    "missing",
    "expired",
    "function",
    "string",
    "bearer",
    "basic",
    "deleted",
    "yes",
];
/// The starts of the names of HTTP's own headers, which repeat what a server said without being credentials.
const STANDARD_HEADERS: [&str; 13] = [
    "accept",
    "cache-control",
    "connection",
    "content-",
    "host",
    "if-",
    "origin",
    "pragma",
    "range",
    "referer",
    "transfer-encoding",
    "upgrade",
    "user-agent",
];
/// The claims of a JWT that say who its bearer is. Apps act on others, such as `exp` and `roles`.
const PERSONAL_CLAIMS: [&str; 16] = [
    "sub",
    "jti",
    "sid",
    "oid",
    "uid",
    "user",
    "user_id",
    "email",
    "name",
    "given_name",
    "family_name",
    "nickname",
    "username",
    "preferred_username",
    "phone_number",
    "upn",
];

/// Which way some data went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// The app sent it.
    Sent,
    /// The app received it, from a source that a replay stands in for.
    Received,
}

/// A credential of the app's own, such as its API key, that a recorded screen showed. A replay gets the real value from
/// the app again, and knows it by its hash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShownCredential {
    pub stand_in: String,
    /// The hash of the stand-in, which serves as salt, and the value.
    pub sha256: String,
}

/// A credential that has been found, with its stand-in.
#[derive(Debug)]
pub(crate) struct KnownCredential {
    pub stand_in: Vec<u8>,
    /// The app made it or has it built in, so in a replay it sends the real value again.
    pub is_own: bool,
}

/// The credentials that one run has found, and what it has seen that tells of more.
#[derive(Debug, Default)]
pub(crate) struct Credentials {
    pub known: BTreeMap<Vec<u8>, KnownCredential>,
    known_bytes: usize,
    /// One of them has been found that earlier data may hold as it is.
    pub is_late: bool,
    stand_ins: StandIns,
    hasher: RandomState,
    /// Hashes of words: those that the app was given, that it sent of itself, and that stood under an identifying name.
    received: HashSet<u64>,
    sent: HashSet<u64>,
    identifying: HashSet<u64>,
}

impl Credentials {
    /// Reads a URL or a body.
    pub fn learn_data(&mut self, direction: Direction, data: &[u8]) {
        if is_text(data) || data.starts_with(b"--") {
            self.learn_text(direction, data, MAX_DEPTH);
        } else if data.len() <= MAX_BINARY_BYTES {
            fields::of_binary(data).for_each(|text| self.learn_text(direction, text, 1));
        }
    }

    pub fn learn_header(&mut self, direction: Direction, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        if name == "cookie" || name == "set-cookie" {
            let cookies = value.split(';').take(if name == "cookie" { usize::MAX } else { 1 });
            for (name, value) in cookies.filter_map(|cookie| cookie.split_once('=')) {
                let value = value.trim().trim_matches('"');
                let is_named = !matches!(Meaning::of(name), Meaning::Other | Meaning::Identifying);
                if is_value(value) && (is_named || is_opaque(value)) {
                    self.add(direction, value.as_bytes());
                }
            }
        } else if Meaning::of(&name).is_private() {
            let is_scheme = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            let credential = value.split_once(' ').filter(|(scheme, _)| is_scheme(scheme)).map_or(value, |it| it.1);
            self.add(direction, credential.trim().as_bytes());
        } else if direction == Direction::Sent && !STANDARD_HEADERS.iter().any(|start| name.starts_with(start)) {
            for word in value.split([' ', ',', ';', '=', '"']).chain([value]) {
                if is_opaque(word) && self.came_first(word.as_bytes()) {
                    self.add(Direction::Received, word.as_bytes());
                }
            }
        }
        self.learn_field(direction, &name, value);
    }

    /// Reads one named value, such as an intent's extra.
    pub fn learn_field(&mut self, direction: Direction, name: &str, value: &str) {
        self.judge(direction, name, value);
        self.learn_text(direction, value.as_bytes(), MAX_DEPTH - 1);
    }

    /// Reads a file of the app's own. It may hold keys and hashes that the app checks, so shapes say little there.
    pub fn learn_file(&mut self, content: &[u8]) {
        for Field { name, value, .. } in fields::of_data(content) {
            let is_derived = value.trim_end().ends_with('=') || value.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_taken = match Meaning::of(&name) {
                Meaning::Issued => !is_derived,
                Meaning::KnownByHeart => !is_derived && !shapes::is_random(value.as_bytes()),
                _ => false,
            };
            if is_taken && is_value(&value) {
                self.add(Direction::Received, value.as_bytes());
            }
        }
        for jwt in shapes::find(content).into_iter().map(|range| &content[range]).filter(|it| shapes::is_jwt(it)) {
            self.add(Direction::Received, jwt);
        }
    }

    /// Reads a line of the log, of which only a token-like value under a private name is sure enough to be kept.
    pub fn learn_prose(&mut self, text: &str) {
        for Field { name, value, .. } in fields::of_prose(text.as_bytes()) {
            let value = value.rsplit(' ').next().unwrap_or_default();
            if Meaning::of(&name).is_private() && value.len() >= 8 && value.contains(|c: char| c.is_ascii_digit()) {
                self.is_late |= !self.known.contains_key(value.as_bytes());
                self.add(Direction::Received, value.as_bytes());
            }
        }
    }

    /// Notes text that the app was given, and that is no credential as far as can be told yet.
    pub fn note_received(&mut self, text: &[u8]) {
        self.note(Direction::Received, text);
    }

    pub fn was_received(&self, word: &[u8]) -> bool {
        self.has(&self.received, word)
    }

    pub fn is_full(&self) -> bool {
        self.known_bytes >= MAX_KNOWN_BYTES
    }

    /// Adds a credential. Random bytes get random bytes, and any other value a stand-in of its shape.
    pub fn add(&mut self, direction: Direction, value: &[u8]) {
        let is_known = self.known.contains_key(value) || self.stand_ins.contains(value);
        if !LENGTHS.contains(&value.len()) || is_known || value.starts_with(b"${") || self.is_full() {
            return;
        }
        let was_received = self.was_received(value);
        self.known_bytes += value.len();
        self.is_late |= was_received || self.has(&self.sent, value);
        let stand_in = if shapes::is_jwt(value) { self.jwt_stand_in(direction, value) } else { None };
        let known = KnownCredential {
            stand_in: stand_in.unwrap_or_else(|| self.stand_ins.make(value)),
            is_own: direction == Direction::Sent && !was_received,
        };
        self.known.insert(value.to_vec(), known);
    }

    fn learn_text(&mut self, direction: Direction, text: &[u8], depth: usize) {
        for Field { name, value, range } in fields::of_data(text) {
            self.judge(direction, &name, &value);
            let inner = from_base64(value.as_bytes()).filter(|inner| inner.starts_with(b"{") && is_text(inner));
            let inner = inner.or_else(|| (value.as_bytes() != &text[range]).then(|| value.into_bytes()));
            inner.filter(|_| depth > 0).into_iter().for_each(|inner| self.learn_text(direction, &inner, depth - 1));
        }
        // An escape's own letters are no part of a value.
        let plain = [Escaping::Json, Escaping::Percent]
            .into_iter()
            .fold(text.to_vec(), |text, escaping| escaping.decode(&text).map_or(text, |decoded| decoded.bytes));
        for value in shapes::find(&plain).into_iter().map(|range| &plain[range]) {
            let has_room = self.known_bytes < MAX_KNOWN_BYTES / 2;
            if shapes::is_jwt(value) || (has_room && !self.identifying.contains(&self.hasher.hash_one(value))) {
                self.add(direction, value);
            }
        }
        self.note(direction, &plain);
    }

    fn judge(&mut self, direction: Direction, name: &str, value: &str) {
        let is_short_id = || value.len() < 6 && self.was_received(value.as_bytes());
        if is_credential(direction, name, value) && (Meaning::of(name).is_private() || !is_short_id()) {
            let is_header = value.starts_with("Bearer ") || value.starts_with("Basic ");
            self.add(direction, value.split_once(' ').filter(|_| is_header).map_or(value, |it| it.1).as_bytes());
        } else if Meaning::of(name) == Meaning::Identifying && self.identifying.len() < MAX_SEEN {
            self.identifying.insert(self.hasher.hash_one(value.as_bytes()));
        }
        self.note_word(direction, value.as_bytes());
    }

    fn note(&mut self, direction: Direction, text: &[u8]) {
        static WORDS: LazyLock<[Regex; 2]> = LazyLock::new(|| [r"[\w.~+/-]{3,}={0,2}", r"[\w-]{3,}"].map(pattern));
        self.note_word(direction, text.trim_ascii());
        WORDS
            .iter()
            .flat_map(|words| words.find_iter(text))
            .for_each(|word| self.note_word(direction, word.as_bytes()));
    }

    fn note_word(&mut self, direction: Direction, word: &[u8]) {
        let hash = self.hasher.hash_one(word);
        match direction {
            Direction::Received if self.received.len() < MAX_SEEN => drop(self.received.insert(hash)),
            Direction::Sent if self.sent.len() < MAX_SEEN && !self.received.contains(&hash) => {
                self.sent.insert(hash);
            }
            _ => {}
        }
    }

    fn has(&self, seen: &HashSet<u64>, word: &[u8]) -> bool {
        seen.len() >= MAX_SEEN || seen.contains(&self.hasher.hash_one(word))
    }

    /// Whether the app was given it before it ever sent it.
    fn came_first(&self, word: &[u8]) -> bool {
        self.was_received(word) && !self.sent.contains(&self.hasher.hash_one(word))
    }

    /// Apps read a JWT, so its stand-in is one too: with the header, with stand-ins among the claims, and no signature.
    fn jwt_stand_in(&mut self, direction: Direction, jwt: &[u8]) -> Option<Vec<u8>> {
        let [header, payload, signature] = jwt.split(|&byte| byte == b'.').collect::<Vec<_>>()[..] else { return None };
        let mut payload = from_base64(payload)?;
        for (name, claim) in serde_json::from_slice::<Map<String, Value>>(&payload).ok()? {
            let Some(claim) = claim.as_str().filter(|claim| !self.was_received(claim.as_bytes())) else { continue };
            let is_open = ["iss", "aud", "azp", "nonce", "scope", "client_id"].contains(&name.as_str());
            if PERSONAL_CLAIMS.contains(&name.as_str()) || (!is_open && (claim.contains('@') || is_token_like(claim))) {
                self.add(direction, claim.as_bytes());
            }
        }
        for Field { value, range, .. } in fields::of_data(&payload.clone()) {
            if let Some(known) = self.known.get(value.as_bytes()) {
                // Where the claim has escapes, a stand-in of the value would be too short.
                let fitted = known.stand_in.iter().map(|&byte| if b"\"\\".contains(&byte) { b'a' } else { byte });
                payload.splice(range.clone(), fitted.chain(std::iter::repeat(b'a')).take(range.len()));
            }
        }
        let signature = if signature.is_empty() { Vec::new() } else { self.stand_ins.make(signature) };
        Some([header, URL_SAFE_NO_PAD.encode(payload).as_bytes(), &signature].join(&b'.'))
    }
}

/// Where a line of text has credentials by their names or shapes, with nothing known beforehand.
pub(crate) fn spot(text: &[u8], with: &str) -> Vec<Edit> {
    let (mut ranges, mut identifying) = (Vec::new(), HashSet::new());
    for Field { name, value, range } in fields::of_prose(text) {
        if is_credential(Direction::Sent, &name, &value) && !value.starts_with("${") && value != with {
            ranges.push(range);
        } else if Meaning::of(&name) == Meaning::Identifying {
            identifying.insert(range);
        }
    }
    let is_taken = |range: &Range<usize>| !identifying.contains(range) || shapes::is_jwt(&text[range.clone()]);
    ranges.extend(shapes::find(text).into_iter().filter(is_taken));
    ranges.into_iter().map(|range| Edit { range, with: with.into() }).collect()
}

pub(crate) fn is_credential(direction: Direction, name: &str, value: &str) -> bool {
    let is_sentence = value.matches(' ').count() >= 2 && !value.contains(|c: char| c.is_ascii_digit());
    is_value(value)
        && match (Meaning::of(name), direction) {
            (Meaning::KnownByHeart | Meaning::Issued, Direction::Sent) => true,
            (Meaning::KnownByHeart | Meaning::Issued, Direction::Received) => !is_sentence,
            (Meaning::Ambiguous, Direction::Sent) => value.len() >= 4 && !shapes::is_constant(value) && !is_sentence,
            // The app may act on it, as it does on the code of an error.
            (Meaning::Ambiguous, Direction::Received) => is_token_like(value),
            (Meaning::Identifying | Meaning::Other, _) => false,
        }
}

/// Whether a value in a cookie or a header is unlikely to be a setting, such as `dark`, `android` or `en-US`.
fn is_opaque(value: &str) -> bool {
    let is_long_word = value.len() >= 8 && value.chars().all(|c| c.is_ascii_alphabetic());
    value.len() >= 4 && (is_long_word || !shapes::is_constant(value))
}

fn is_value(value: &str) -> bool {
    LENGTHS.contains(&value.trim().len()) && !NO_VALUES.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Whether it is one word of letters and digits, and neither a link nor a constant such as `ERR_4012`.
fn is_token_like(value: &str) -> bool {
    let is_upper_snake = value.contains('_') && !value.contains(|c: char| c.is_ascii_lowercase());
    let is_mixed = value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic());
    value.len() >= 8 && is_mixed && !value.contains([' ', ':']) && !is_upper_snake && !shapes::is_constant(value)
}

impl ShownCredential {
    pub(crate) fn new(stand_in: &[u8], value: &[u8]) -> Self {
        let sha256 = hex::encode(Sha256::new().chain_update(stand_in).chain_update(value).finalize());
        Self { stand_in: String::from_utf8_lossy(stand_in).into_owned(), sha256 }
    }

    /// The value, if the text holds it.
    pub(crate) fn find<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let stand_in = self.stand_in.as_bytes();
        let is_alike = |(&byte, &other): (&u8, &u8)| {
            byte == other || (other.is_ascii_alphanumeric() && (byte.is_ascii_alphanumeric() || !byte.is_ascii()))
        };
        let has_its_shape = |value: &&[u8]| shapes::is_jwt(stand_in) || value.iter().zip(stand_in).all(is_alike);
        text.windows(stand_in.len().max(1)).filter(has_its_shape).find(|value| Self::new(stand_in, value) == *self)
    }
}
