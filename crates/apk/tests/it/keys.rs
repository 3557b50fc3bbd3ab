use std::path::Path;
use std::process::Command;

use retake_apk::{KeystoreAccess, RewriteOptions, SigningKey};

use crate::support::*;

const ACCESS: KeystoreAccess = KeystoreAccess { password: "store-secret", alias: None, key_password: None };

/// Adds a key to a keystore with the JDK's own tool, and gives the keystore.
fn add_key(store: &Path, arguments: &str) -> Vec<u8> {
    let mut keytool = Command::new(retake_jdk::Jdk::find().unwrap().tool("keytool"));
    keytool.args(["-genkeypair", "-dname", "CN=Test Key,O=Retake", "-storepass", ACCESS.password, "-keystore"]);
    output(keytool.arg(store).args(arguments.split(' ')));
    std::fs::read(store).unwrap()
}

fn code(bytes: impl AsRef<[u8]>, access: KeystoreAccess) -> &'static str {
    let error = SigningKey::import(bytes.as_ref(), access).unwrap_err();
    assert!(error.is_bad_input());
    error.code()
}

#[test]
fn a_key_in_format_1_keeps_its_fingerprint() {
    let fingerprint = "85:81:A3:7E:FF:9F:9C:B7:BE:3B:A1:4A:93:22:70:65:98:E1:27:42:E1:81:7F:97:B4:95:F4:5D:7C:07:28:64";
    assert_eq!((&*KEY.fingerprint(), &*KEY.signer().subject), (fingerprint, "CN=Retake"));
    assert_eq!(format!("{:?}", *KEY), format!("SigningKey {{ fingerprint: {fingerprint:?}, .. }}"));
}

#[test]
#[ignore = "needs apksigner"]
fn keys_from_keytool_sign_apps() {
    let kinds = [
        "-storetype pkcs12 -keyalg EC -groupname secp256r1",
        "-storetype pkcs12 -keyalg EC -groupname secp384r1 -J-Dkeystore.pkcs12.legacy",
        "-storetype jks -keypass store-secret -keyalg EC -groupname secp521r1",
        "-storetype pkcs12 -keyalg RSA -keysize 3072",
    ];
    for kind in kinds {
        let app = Scratch::copy(&sample());
        let store = add_key(&app.folder.path().join("store"), kind);
        let key = SigningKey::import(&store, ACCESS).unwrap();
        let key = SigningKey::from_pem(key.to_pem()).unwrap();
        assert_eq!(app.rewrite_with(&RewriteOptions::new(AGENT, &key)).signer.subject, "CN=Test Key, O=Retake");
        assert_signed(&app.path, &key);
        assert_eq!(code(&store, KeystoreAccess { password: "another", ..ACCESS }), "wrong_password", "{kind}");
        for length in (0..store.len()).step_by(7) {
            assert_eq!(code(&store[..length], ACCESS), "invalid_key", "{kind} cut at {length}");
        }
    }
}

#[test]
fn one_of_several_keys_is_chosen_by_alias_and_its_own_password() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    add_key(&path, "-storetype jks -alias old -keypass store-secret -keyalg RSA -keysize 1024");
    let store = add_key(&path, "-storetype jks -alias release -keypass key-secret -keyalg RSA -keysize 2048");

    let error = SigningKey::import(&store, ACCESS).unwrap_err();
    assert!(error.code() == "unknown_key_alias" && error.to_string().contains("release"), "{error:?}");
    let release = KeystoreAccess { alias: Some("Release"), ..ACCESS };
    assert_eq!(code(&store, release), "wrong_password");
    assert_eq!(code(&store, KeystoreAccess { alias: Some("old"), ..ACCESS }), "invalid_key");
    let key = SigningKey::import(&store, KeystoreAccess { key_password: Some("key-secret"), ..release }).unwrap();
    assert_eq!(key.signer().subject, "CN=Test Key, O=Retake");
}

#[test]
fn pem_is_read_as_people_save_it() {
    let pem = KEY.to_pem();
    let (key, certificate) = pem.split_at(pem.find("-----BEGIN CERTIFICATE").unwrap());
    let other = SigningKey::generate().unwrap().to_pem();
    let other_certificate = &other[other.find("-----BEGIN CERTIFICATE").unwrap()..];
    let forms = [
        format!("\u{feff}{}", pem.replace('\n', "\r\n")),
        format!("Bag Attributes\n    friendlyName: a\n{certificate}{key}"),
        format!("{other_certificate}{pem}"),
    ];
    for form in forms {
        assert_eq!(SigningKey::import(form.as_bytes(), ACCESS).unwrap().fingerprint(), KEY.fingerprint());
    }
    for bad in [key, certificate, &format!("{key}{other_certificate}"), "a note"] {
        assert_eq!(code(bad, ACCESS), "invalid_key");
    }
}
