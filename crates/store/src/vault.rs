//! The server's key, what is encrypted with it, and random credentials.

use std::io::{self, Write};
use std::path::Path;

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::hmac;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use diesel::prelude::*;
use sha2::{Digest, Sha256};

use crate::db::{Database, lock_server};
use crate::schema::server_values;
use crate::{Error, Result, Settings};

const KEY_FILE: &str = "secret.key";
const KEY_CHECK: &str = "secret key check";
const SEALED_V1: &str = "v1:";

/// The server's secret key, from which all others are derived.
pub struct Vault(hmac::Key);

impl Vault {
    /// Loads the secret key. The first key that opens a database is the only one that ever will.
    pub fn open(settings: &Settings, db: &Database) -> Result<Self> {
        db.write(|conn| {
            lock_server(conn)?;
            let row = server_values::table.find(KEY_CHECK).select(server_values::value);
            let expected: Option<String> = row.first(conn).optional()?;
            let file = settings.data.join(KEY_FILE);
            let wrong = |problem: &str| {
                let advice = format!("give its key in RETAKE_SECRET_KEY or {}", file.display());
                Error::Setup(format!("{problem}; {advice}"))
            };
            let key = match &settings.secret_key {
                Some(key) => key.clone(),
                None if file.exists() => std::fs::read_to_string(&file)?,
                None if expected.is_some() => return Err(wrong("this database holds encrypted data")),
                None => create_key_file(&file)?,
            };
            let key = hex::decode(key.trim()).ok().filter(|key| key.len() == 32);
            let key = key.ok_or_else(|| Error::Setup("the secret key must be 64 hex digits".to_owned()))?;
            let vault = Self(hmac::Key::new(hmac::HMAC_SHA256, &key));
            let check = hex::encode(vault.derive(KEY_CHECK));
            match expected {
                Some(expected) if expected != check => return Err(wrong("this database has another secret key")),
                Some(_) => {}
                None => {
                    let row = (server_values::name.eq(KEY_CHECK), server_values::value.eq(check));
                    diesel::insert_into(server_values::table).values(row).execute(conn)?;
                }
            }
            Ok(vault)
        })
    }

    pub fn derive(&self, purpose: &str) -> Vec<u8> {
        hmac::sign(&self.0, purpose.as_bytes()).as_ref().to_vec()
    }

    /// Encrypts a text. It opens only with the same `context`, so it cannot be moved to another tenant or column.
    pub fn seal(&self, context: &str, plain: &str) -> Result<String> {
        let nonce = random::<NONCE_LEN>()?;
        let mut bytes = plain.as_bytes().to_vec();
        self.cipher()?
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(context), &mut bytes)
            .map_err(io::Error::other)?;
        Ok(format!("{SEALED_V1}{}", STANDARD.encode([&nonce[..], &bytes].concat())))
    }

    pub fn unseal(&self, context: &str, sealed: &str) -> Result<String> {
        let cipher = self.cipher()?;
        let open = || {
            let mut bytes = STANDARD.decode(sealed.strip_prefix(SEALED_V1)?).ok()?;
            let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let plain = cipher.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(context), rest).ok()?;
            String::from_utf8(plain.to_vec()).ok()
        };
        open().ok_or_else(|| Error::Damaged(format!("cannot decrypt {context}")))
    }

    fn cipher(&self) -> Result<LessSafeKey> {
        Ok(LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &self.derive("sealing")).map_err(io::Error::other)?))
    }
}

fn create_key_file(path: &Path) -> Result<String> {
    let key = hex::encode(random::<32>()?);
    // A temporary file can be read by its owner alone.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    writeln!(file, "{key}")?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path).map_err(|error| error.error)?;
    Ok(key)
}

/// Returns random bytes that are fit for a secret.
pub fn random<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    aws_lc_rs::rand::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes)
}

/// Makes a credential of 160 random bits, which is why a fast hash of it is safe to store.
pub fn new_credential(prefix: &str) -> Result<String> {
    Ok(format!("{prefix}{}", hex::encode(random::<20>()?)))
}

pub fn hash(credential: &str) -> String {
    hex::encode(Sha256::digest(credential))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_sealed_opens_only_with_its_key_and_context() {
        let [vault, other] = [1, 2].map(|byte| Vault(hmac::Key::new(hmac::HMAC_SHA256, &[byte; 32])));
        let sealed = vault.seal("org a", "hunter2").unwrap();
        assert_ne!(sealed, vault.seal("org a", "hunter2").unwrap());
        assert_eq!(vault.unseal("org a", &sealed).unwrap(), "hunter2");
        assert!(vault.unseal("org b", &sealed).is_err());
        assert!(other.unseal("org a", &sealed).is_err());
        assert!(vault.unseal("org a", "v1:AAAA").is_err());
    }
}
