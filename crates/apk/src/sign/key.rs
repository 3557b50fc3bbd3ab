//! The key that signs a rewritten app.

use std::sync::Arc;

use aws_lc_rs::digest::{self, Digest};
use aws_lc_rs::signature::{self, EcdsaKeyPair, KeyPair, RsaKeyPair};
use pem::Pem;

use super::certificate::{Certificate, Signer};
use crate::{Error, Result};

const PRIVATE_KEY: &str = "PRIVATE KEY";
const CERTIFICATE: &str = "CERTIFICATE";

/// A private key with its certificate. Android ties an installed app to the certificate, so keep using the same one.
#[derive(Clone)]
pub struct SigningKey {
    pkcs8: Vec<u8>,
    pair: Arc<Pair>,
    pub(super) certificate: Certificate,
}

enum Pair {
    Rsa(RsaKeyPair),
    /// An elliptic-curve key, with the digest that the library ties to its curve.
    Ec(EcdsaKeyPair, &'static digest::Algorithm),
}

impl SigningKey {
    /// A new RSA-2048 key with a self-signed certificate. RSA signatures are reproducible, which EC ones are not.
    pub fn generate() -> Result<Self> {
        let failed = |error| Error::internal("signing_failed", format_args!("could not make a signing key: {error}"));
        let pair = rcgen::KeyPair::generate_rsa_for(&rcgen::PKCS_RSA_SHA256, rcgen::RsaKeySize::_2048);
        let pair = pair.map_err(failed)?;
        let mut parameters = rcgen::CertificateParams::default();
        parameters.distinguished_name.push(rcgen::DnType::CommonName, "Retake");
        let certificate = parameters.self_signed(&pair).map_err(failed)?;
        Self::new(pair.serialize_der(), [certificate.der().to_vec()])
    }

    /// Reads an unencrypted PKCS#8 key and its certificate, as [`Self::to_pem`] writes them.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self> {
        let blocks = pem::parse_many(text).map_err(|error| invalid(format_args!("it is not PEM: {error}")))?;
        let tagged = |tag| blocks.iter().filter(move |block| block.tag() == tag).map(|block| block.contents().to_vec());
        let pkcs8 = tagged(PRIVATE_KEY).next().ok_or_else(|| invalid("it has no \"BEGIN PRIVATE KEY\" block"))?;
        Self::new(pkcs8, tagged(CERTIFICATE))
    }

    /// Pairs a PKCS#8 key with its own certificate among `certificates`.
    pub(super) fn new(pkcs8: Vec<u8>, certificates: impl IntoIterator<Item = Vec<u8>>) -> Result<Self> {
        let pair = Pair::parse(&pkcs8)
            .ok_or_else(|| invalid("it must be RSA of 2,048 to 8,192 bits, or EC on P-256, P-384 or P-521"))?;
        let public_key = match &pair {
            Pair::Rsa(pair) => pair.public_key().as_ref(),
            Pair::Ec(pair, _) => pair.public_key().as_ref(),
        };
        let mut certificates = certificates.into_iter().filter_map(Certificate::parse);
        let certificate = certificates.find(|certificate| certificate.public_key.ends_with(public_key));
        let certificate = certificate.ok_or_else(|| invalid("no certificate for the private key comes with it"))?;
        Ok(Self { pkcs8, pair: Arc::new(pair), certificate })
    }

    /// The private key, unencrypted, and the certificate. Store it as a secret.
    pub fn to_pem(&self) -> String {
        let blocks = [Pem::new(PRIVATE_KEY, self.pkcs8.clone()), Pem::new(CERTIFICATE, self.certificate.der.clone())];
        pem::encode_many_config(&blocks, pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF))
    }

    /// The certificate's SHA-256 as colon-separated hex, as `keytool` prints it.
    pub fn fingerprint(&self) -> String {
        self.signer().sha256
    }

    pub fn signer(&self) -> Signer {
        self.certificate.signer()
    }

    pub(super) fn is_rsa(&self) -> bool {
        matches!(*self.pair, Pair::Rsa(_))
    }

    /// Signs the SHA-256 of `message`.
    pub(super) fn sign(&self, message: &[u8]) -> Result<Vec<u8>> {
        let signed = match &*self.pair {
            Pair::Rsa(pair) => {
                let mut signed = vec![0; pair.public_modulus_len()];
                let random = aws_lc_rs::rand::SystemRandom::new();
                pair.sign(&signature::RSA_PKCS1_SHA256, &random, message, &mut signed).map(|()| signed)
            }
            Pair::Ec(pair, wide) => {
                // ECDSA reads a digest as a number, so leading zeros fit SHA-256 to a larger curve unchanged.
                let mut padded = vec![0; wide.output_len() - digest::SHA256_OUTPUT_LEN];
                padded.extend_from_slice(super::sha256(message).as_ref());
                let signed = Digest::import_less_safe(&padded, wide).and_then(|digest| pair.sign_digest(&digest));
                signed.map(|signed| signed.as_ref().to_vec())
            }
        };
        signed.map_err(|_| Error::internal("signing_failed", "could not sign the app"))
    }
}

impl Pair {
    fn parse(pkcs8: &[u8]) -> Option<Self> {
        let curves = [
            (&signature::ECDSA_P256_SHA256_ASN1_SIGNING, &digest::SHA256),
            (&signature::ECDSA_P384_SHA384_ASN1_SIGNING, &digest::SHA384),
            (&signature::ECDSA_P521_SHA512_ASN1_SIGNING, &digest::SHA512),
        ];
        let on_curve = |(curve, digest)| Some(Self::Ec(EcdsaKeyPair::from_pkcs8(curve, pkcs8).ok()?, digest));
        RsaKeyPair::from_pkcs8(pkcs8).ok().map(Self::Rsa).or_else(|| curves.into_iter().find_map(on_curve))
    }
}

impl std::fmt::Debug for SigningKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SigningKey").field("fingerprint", &self.fingerprint()).finish_non_exhaustive()
    }
}

pub(super) fn invalid(problem: impl std::fmt::Display) -> Error {
    Error::bad_input("invalid_key", format_args!("the signing key cannot be used: {problem}"))
}
