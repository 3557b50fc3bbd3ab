//! Reads X.509 certificates, as far as signatures and reports need them.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use serde::{Deserialize, Serialize};
use yasna::models::TaggedDerValue;

use crate::error::one_line;

/// The certificate behind a signature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Signer {
    /// The certificate's subject, such as `CN=Android Debug, O=Android, C=US`.
    pub subject: String,
    /// The certificate's SHA-256, as colon-separated hex.
    pub sha256: String,
    /// The certificate's SHA-1, which Google's consoles ask for.
    pub sha1: String,
    /// The schemes among `v1`, `v2`, `v3` and `v3.1` that the APK carries.
    pub schemes: Vec<String>,
}

/// An X.509 certificate and the fields that signatures repeat, each in its own encoding.
#[derive(Clone)]
pub(super) struct Certificate {
    pub der: Vec<u8>,
    pub serial: Vec<u8>,
    pub issuer: Vec<u8>,
    subject: Vec<u8>,
    pub public_key: Vec<u8>,
}

const CONTEXT_0: u8 = 0xa0;
const LARGEST_CERTIFICATE: usize = 64 << 10;

impl Certificate {
    /// Reads by position only: Android accepts many old certificates that a strict parser refuses.
    pub fn parse(der: Vec<u8>) -> Option<Self> {
        if der.len() > LARGEST_CERTIFICATE {
            return None;
        }
        let fields = members(members(&der)?.first()?)?;
        let mut fields = fields.into_iter().skip_while(|version| version.first() == Some(&CONTEXT_0));
        let (serial, issuer, subject, public_key) = (fields.next()?, fields.nth(1)?, fields.nth(1)?, fields.next()?);
        Some(Self { der, serial, issuer, subject, public_key })
    }

    pub fn signer(&self) -> Signer {
        let names = members(&self.subject).unwrap_or_default();
        let names: Vec<_> = names.iter().rev().filter_map(|name| name_part(name)).collect();
        Signer {
            subject: one_line(names.join(", ")),
            sha256: colon_hex(super::sha256(&self.der).as_ref()),
            sha1: colon_hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &self.der).as_ref()),
            schemes: Vec::new(),
        }
    }
}

/// The encoded members of a sequence, a set or a tagged value.
pub(super) fn members(ber: &[u8]) -> Option<Vec<Vec<u8>>> {
    let read = |reader: yasna::BERReader| {
        let tag = reader.lookahead_tag()?;
        reader.read_tagged_implicit(tag, |reader| reader.collect_sequence_of(|member| member.read_der()))
    };
    yasna::parse_ber(ber, read).ok()
}

fn name_part(set: &[u8]) -> Option<String> {
    let [kind, value] = <[Vec<u8>; 2]>::try_from(members(members(set)?.first()?)?).ok()?;
    let label = match yasna::parse_ber(&kind, |reader| reader.read_oid()).ok()?.components().as_slice() {
        [2, 5, 4, 3] => "CN",
        [2, 5, 4, 6] => "C",
        [2, 5, 4, 7] => "L",
        [2, 5, 4, 8] => "ST",
        [2, 5, 4, 10] => "O",
        [2, 5, 4, 11] => "OU",
        [1, 2, 840, 113_549, 1, 9, 1] => "EMAILADDRESS",
        _ => return None,
    };
    let text = yasna::parse_ber(&value, |reader| reader.read_bmp_string()).ok().or_else(|| {
        let value: TaggedDerValue = yasna::parse_ber(&value, |reader| reader.read_tagged_der()).ok()?;
        Some(String::from_utf8_lossy(value.value()).into_owned())
    })?;
    Some(format!("{label}={text}"))
}

fn colon_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":")
}
