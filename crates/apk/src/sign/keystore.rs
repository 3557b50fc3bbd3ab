//! Keys that users bring: PKCS#12 and JKS keystores.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use p12_keystore::Pkcs12Archive;

use super::SigningKey;
use super::certificate::members;
use super::key::invalid;
use crate::{Error, Result};

/// The most bytes in a keystore. Real ones have a few kilobytes.
const LARGEST_KEYSTORE: usize = 1 << 20;
const JKS: [u8; 4] = [0xfe, 0xed, 0xfe, 0xed];
const JCEKS: [u8; 4] = [0xce, 0xce, 0xce, 0xce];
const DER_SEQUENCE: u8 = 0x30;
const SHA1_BYTES: usize = 20;

/// How to open a keystore, as `apksigner` and Gradle ask for it.
#[derive(Clone, Copy, Default)]
pub struct KeystoreAccess<'a> {
    pub password: &'a str,
    /// The key's alias, which is needed only when the keystore has several keys.
    pub alias: Option<&'a str>,
    /// The password of a JKS key, if it is not the store's.
    pub key_password: Option<&'a str>,
}

impl SigningKey {
    /// Reads a PKCS#12 or JKS keystore, or PEM, whichever `bytes` is. Keep the result with [`Self::to_pem`].
    pub fn import(bytes: &[u8], access: KeystoreAccess) -> Result<Self> {
        if bytes.len() > LARGEST_KEYSTORE {
            Err(invalid("the file is larger than 1 MiB"))
        } else if bytes.starts_with(&JKS) {
            from_jks(bytes, access)
        } else if bytes.starts_with(&JCEKS) {
            Err(invalid("convert this JCEKS keystore with `keytool -importkeystore -deststoretype pkcs12`"))
        } else if bytes.first() == Some(&DER_SEQUENCE) {
            from_pkcs12(bytes, access)
        } else if memchr::memmem::find(bytes, b"-----BEGIN ").is_some() {
            Self::from_pem(bytes)
        } else {
            Err(invalid("the file is not a PKCS#12 or JKS keystore, or PEM"))
        }
    }
}

fn from_pkcs12(bytes: &[u8], access: KeystoreAccess) -> Result<SigningKey> {
    let archive = Pkcs12Archive::from_pkcs12(bytes, access.password).map_err(|error| match error {
        p12_keystore::error::Error::MacError(_) => wrong_password("keystore"),
        error => invalid(format_args!("the PKCS#12 keystore cannot be read: {error}")),
    })?;
    let keys = archive.keys.iter().map(|bag| (bag.friendly_name.clone().unwrap_or_default(), bag.key.as_der()));
    let key = choose(keys.collect(), access.alias)?;
    SigningKey::new(key.to_vec(), archive.certs.iter().map(|bag| bag.cert.as_der().to_vec()))
}

fn from_jks(bytes: &[u8], access: KeystoreAccess) -> Result<SigningKey> {
    let damaged = || invalid("the JKS keystore is damaged");
    let (body, checksum) = bytes.split_last_chunk::<SHA1_BYTES>().ok_or_else(damaged)?;
    let keys = jks_keys(&mut BigEndian(body)).ok_or_else(damaged)?;
    // The phrase is part of the format.
    if sha1(&[&utf16(access.password), b"Mighty Aphrodite", body]) != checksum {
        return Err(wrong_password("keystore"));
    }
    let key = choose(keys, access.alias)?;
    let protected =
        members(key.protected).and_then(|members| yasna::parse_ber(members.get(1)?, |it| it.read_bytes()).ok());
    let pkcs8 = unprotect(&protected.ok_or_else(damaged)?, &utf16(access.key_password.unwrap_or(access.password)));
    SigningKey::new(pkcs8.ok_or_else(|| wrong_password("key"))?, key.certificates)
}

struct JksKey<'a> {
    protected: &'a [u8],
    certificates: Vec<Vec<u8>>,
}

fn jks_keys<'a>(input: &mut BigEndian<'a>) -> Option<Vec<(String, JksKey<'a>)>> {
    const KEY_ENTRY: usize = 1;
    input.take(JKS.len())?;
    let version = input.number(4)?;
    let certificate = |input: &mut BigEndian| {
        if version > 1 {
            let _type = input.sized(2)?;
        }
        input.sized(4).map(<[u8]>::to_vec)
    };
    let mut keys = Vec::new();
    for _ in 0..input.number(4)? {
        let (tag, alias, _date) = (input.number(4)?, input.sized(2)?, input.take(8)?);
        if tag == KEY_ENTRY {
            let protected = input.sized(4)?;
            let certificates = (0..input.number(4)?).map(|_| certificate(input)).collect::<Option<_>>()?;
            keys.push((String::from_utf8_lossy(alias).into_owned(), JksKey { protected, certificates }));
        } else {
            certificate(input)?;
        }
    }
    Some(keys)
}

/// Decrypts a JKS key, which lies under a stream of chained SHA-1 digests, between a salt and a checksum.
fn unprotect(protected: &[u8], password: &[u8]) -> Option<Vec<u8>> {
    let (salt, rest) = protected.split_first_chunk::<SHA1_BYTES>()?;
    let (hidden, checksum) = rest.split_last_chunk::<SHA1_BYTES>()?;
    let blocks = std::iter::successors(Some(salt.to_vec()), |previous| Some(sha1(&[password, previous])));
    let key: Vec<u8> = hidden.iter().zip(blocks.skip(1).flatten()).map(|(byte, mask)| byte ^ mask).collect();
    (sha1(&[password, &key]) == checksum).then_some(key)
}

struct BigEndian<'a>(&'a [u8]);

impl<'a> BigEndian<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Bytes that follow their own length.
    fn sized(&mut self, width: usize) -> Option<&'a [u8]> {
        let length = self.number(width)?;
        self.take(length)
    }
}

/// The key with this alias, whose case Java ignores, or else the only key.
fn choose<K>(mut keys: Vec<(String, K)>, alias: Option<&str>) -> Result<K> {
    let position = match alias {
        Some(alias) => keys.iter().position(|(own, _)| own.to_lowercase() == alias.to_lowercase()),
        None => (keys.len() == 1).then_some(0),
    };
    match position {
        Some(position) => Ok(keys.swap_remove(position).1),
        None if keys.is_empty() => Err(invalid("the keystore holds no private key")),
        None => {
            let aliases = keys.into_iter().map(|(alias, _)| alias).collect::<Vec<_>>().join(", ");
            Err(Error::bad_input("unknown_key_alias", format_args!("name one of the keystore's keys: {aliases}")))
        }
    }
}

fn sha1(parts: &[&[u8]]) -> Vec<u8> {
    digest(&SHA1_FOR_LEGACY_USE_ONLY, &parts.concat()).as_ref().to_vec()
}

fn utf16(password: &str) -> Vec<u8> {
    password.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

fn wrong_password(of: &str) -> Error {
    Error::bad_input("wrong_password", format_args!("the {of}'s password is wrong"))
}
