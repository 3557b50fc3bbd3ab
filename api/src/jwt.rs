//! Access tokens: short-lived JWTs that name a session, and stop working when it ends.

use std::io;

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use retake_store::SessionId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Result};

pub const LIFE_SECONDS: u64 = 15 * 60;

/// The keys that sign and verify this server's JSON Web Tokens.
pub struct Keys {
    signing: EncodingKey,
    checking: DecodingKey,
    rules: Validation,
}

#[derive(Serialize, Deserialize)]
struct Expiring<T> {
    exp: u64,
    #[serde(flatten)]
    claims: T,
}

#[derive(Serialize, Deserialize)]
struct AccessToken {
    sid: String,
}

impl Keys {
    pub fn new(secret: &[u8]) -> io::Result<Self> {
        let mut rules = Validation::new(Algorithm::HS256);
        rules.leeway = 0;
        let signing = EncodingKey::from_secret(secret).map_err(io::Error::other)?;
        Ok(Self { signing, checking: DecodingKey::from_secret(secret).map_err(io::Error::other)?, rules })
    }

    pub fn issue(&self, session: &SessionId) -> Result<String> {
        self.sign(&AccessToken { sid: session.to_string() }, LIFE_SECONDS)
    }

    pub fn session_of(&self, token: &str) -> Option<SessionId> {
        self.verify::<AccessToken>(token)?.sid.parse().ok()
    }

    /// Signs claims as a token.
    ///
    /// Each kind of claims must need a field that no other kind has, so that one cannot pass for another.
    pub fn sign(&self, claims: &impl Serialize, life_seconds: u64) -> Result<String> {
        self.sign_until(claims, get_current_timestamp() + life_seconds)
    }

    fn sign_until(&self, claims: &impl Serialize, exp: u64) -> Result<String> {
        let header = Header::new(Algorithm::HS256);
        jsonwebtoken::encode(&header, &Expiring { exp, claims }, &self.signing).map_err(Problem::internal)
    }

    pub fn verify<T: DeserializeOwned>(&self, token: &str) -> Option<T> {
        Some(jsonwebtoken::decode::<Expiring<T>>(token, &self.checking, &self.rules).ok()?.claims.claims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_works_only_with_its_key_and_until_it_expires() {
        let [keys, other] = [1, 2].map(|byte| Keys::new(&[byte; 32]).unwrap());
        let session: SessionId = format!("ses_{:032}", 7).parse().unwrap();
        let token = keys.issue(&session).unwrap();
        assert_eq!(keys.session_of(&token), Some(session.clone()));
        assert_eq!(other.session_of(&token), None);
        let expired = keys.sign_until(&AccessToken { sid: session.to_string() }, get_current_timestamp() - 2);
        assert_eq!(keys.session_of(&expired.unwrap()), None);
    }
}
