//! The key that an app is signed with.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use retake_apk::{KeystoreAccess, SigningKey};
use retake_device_farm::Farm;

use crate::failure::Failure;

/// How much of a keystore is read: more than any may have, so that the reader refuses it.
const READ_AT_MOST: u64 = 2 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Signing")]
pub struct SigningArgs {
    /// Your own PKCS#12, JKS or PEM file. Passwords come from RETAKE_KEYSTORE_PASSWORD and RETAKE_KEY_PASSWORD
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Which key to use, when the keystore has several
    #[arg(long, value_name = "NAME", requires = "key")]
    key_alias: Option<String>,
}

impl SigningArgs {
    /// Reads the key that `--key` names, or else the user's lasting one.
    pub fn read(&self, farm: &Farm) -> Result<SigningKey, Failure> {
        let Some(path) = &self.key else { return Ok(farm.user_key()?) };
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(READ_AT_MOST).read_to_end(&mut bytes));
        read.map_err(|error| Failure::bad_input("unreadable_file", error).about(path))?;
        let [password, key_password] =
            ["RETAKE_KEYSTORE_PASSWORD", "RETAKE_KEY_PASSWORD"].map(|name| std::env::var(name).ok());
        let access = KeystoreAccess {
            password: password.as_deref().unwrap_or_default(),
            alias: self.key_alias.as_deref(),
            key_password: key_password.as_deref(),
        };
        SigningKey::import(&bytes, access).map_err(|error| Failure::from(error).about(path))
    }
}
