//! Makes up the values that stand in for credentials.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use crate::encodings::is_text;

/// How often a stand-in is drawn before one is taken that is in use already. Three digits have only so many.
const MAX_DRAWS: usize = 20;

/// The stand-ins of one run. Each depends only on its place in their order and on its value's form, so it tells nothing
/// more of that value, and two runs of one flow get the same.
#[derive(Debug, Default)]
pub(crate) struct StandIns {
    drawn: u64,
    used: HashSet<Vec<u8>>,
}

impl StandIns {
    pub fn contains(&self, value: &[u8]) -> bool {
        self.used.contains(value)
    }

    /// Makes a stand-in as long as the value and with its punctuation. A number stays one, and hexadecimal stays
    /// hexadecimal.
    pub fn make(&mut self, value: &[u8]) -> Vec<u8> {
        let mut draws = 0;
        loop {
            (self.drawn, draws) = (self.drawn + 1, draws + 1);
            let stand_in = in_the_form_of(value, self.drawn);
            if stand_in != value && (self.used.insert(stand_in.clone()) || draws >= MAX_DRAWS) {
                return stand_in;
            }
        }
    }
}

fn in_the_form_of(value: &[u8], seed: u64) -> Vec<u8> {
    let draws = (0_u64..).flat_map(|block| Sha256::digest([seed, block].map(u64::to_le_bytes).as_flattened()));
    if !is_text(value) {
        return draws.take(value.len()).collect();
    }
    let has = |kind: fn(&u8) -> bool| value.iter().any(kind);
    let alphabet: &[u8] = match (has(u8::is_ascii_digit), has(u8::is_ascii_lowercase), has(u8::is_ascii_uppercase)) {
        // A number may not begin with a zero.
        (true, false, false) => b"123456789",
        (true, false, true) => b"0123456789ABCDEF",
        (true, true, _) => b"0123456789abcdef",
        (false, false, true) => b"ABCDEF",
        (false, ..) => b"abcdef",
    };
    let is_punctuation = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    let has_word = has(u8::is_ascii_alphanumeric);
    let byte = |(&byte, draw): (&u8, u8)| match has_word && is_punctuation(byte) {
        true => byte,
        false => alphabet[usize::from(draw) % alphabet.len()],
    };
    value.iter().zip(draws).map(byte).collect()
}
