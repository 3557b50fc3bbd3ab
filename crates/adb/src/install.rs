//! Installing an app, and what Android means when it refuses.

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::sync::{PIECE_TIMEOUT, in_pieces};
use crate::{DeviceHandle, Error, Result, command_line, excerpt};

/// The time allowed for the answer to an install. Android verifies and compiles the app before it answers.
const INSTALL_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_ANSWER: u64 = 64 << 10;

/// The package manager's refusal to install an app.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rejection {
    /// The failure's code, such as `INSTALL_FAILED_OLDER_SDK`. Empty if Android gave none.
    pub code: String,
    pub detail: String,
}

/// The kind of obstacle behind a [`Rejection`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RejectionCause {
    /// The app and this device do not fit, and never will.
    Unfit,
    /// A copy of the app is in the way.
    InstalledCopy,
    /// The device's state, or a fault of ours.
    Other,
}

/// The ends of codes, with their causes and what they mean.
const MEANINGS: [(&str, RejectionCause, &str); 17] = {
    use RejectionCause::{InstalledCopy, Other, Unfit};
    [
        ("UPDATE_INCOMPATIBLE", InstalledCopy, "the device has this app, signed with another key"),
        ("VERSION_DOWNGRADE", InstalledCopy, "the device has a later version of this app"),
        ("ALREADY_EXISTS", InstalledCopy, "the device has this app already"),
        ("OLDER_SDK", Unfit, "the app needs a later Android"),
        ("DEPRECATED_SDK_VERSION", Unfit, "the app targets an Android that is too old for this one"),
        ("NO_MATCHING_ABIS", Unfit, "the app has no native code for this processor"),
        ("MISSING_SPLIT", Unfit, "the app needs splits that were not given; use the whole .apks or .xapk"),
        ("MISSING_SHARED_LIBRARY", Unfit, "the app needs a library that the device lacks"),
        ("MISSING_FEATURE", Unfit, "the app needs a feature that the device lacks"),
        ("SHARED_USER_INCOMPATIBLE", Unfit, "the app shares its user with one that is signed with another key"),
        ("DUPLICATE_PERMISSION", Unfit, "another app on the device declares one of its permissions; remove that one"),
        ("CONFLICTING_PROVIDER", Unfit, "another app on the device has one of its providers; remove that one"),
        ("MANIFEST_MALFORMED", Unfit, "this Android does not accept the app's manifest"),
        ("INSUFFICIENT_STORAGE", Other, "the device is full"),
        ("USER_RESTRICTED", Other, "the device does not allow installing over USB; allow it in Developer options"),
        ("VERIFICATION_FAILURE", Other, "Play Protect stopped it; turn off \"Verify apps over USB\""),
        ("CERTIFICATES", Other, "the APK's signature does not hold"),
    ]
};

impl Rejection {
    /// Reads the package manager's answer. Returns `None` only for a success.
    pub fn of(answer: &str) -> Option<Self> {
        if answer.trim_start().starts_with("Success") {
            return None;
        }
        let failure = answer.split_once("Failure [").and_then(|(_, rest)| Some(rest.rsplit_once(']')?.0));
        let (code, detail) = match failure {
            Some(failure) => failure.split_once(": ").unwrap_or((failure, "")),
            // It is thrown while the session is made, before there is a code.
            None if answer.contains("not enough space") => ("INSTALL_FAILED_INSUFFICIENT_STORAGE", ""),
            None => ("", answer),
        };
        Some(Self { code: excerpt(code), detail: excerpt(detail) })
    }

    fn meaning(&self) -> Option<&(&str, RejectionCause, &str)> {
        MEANINGS.iter().find(|meaning| self.code.ends_with(meaning.0))
    }

    pub fn cause(&self) -> RejectionCause {
        self.meaning().map_or(RejectionCause::Other, |meaning| meaning.1)
    }
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let said: Vec<_> = [&*self.code, &*self.detail].into_iter().filter(|part| !part.is_empty()).collect();
        let meaning = self.meaning().map_or("Android refused it", |meaning| meaning.2);
        write!(out, "the app cannot be installed: {meaning} ({})", said.join(": "))
    }
}

impl DeviceHandle {
    /// Installs a base APK and its splits together, with the flags of `pm install`. Their names must differ.
    pub fn install(&self, apks: &[PathBuf], flags: &[&str]) -> Result<std::result::Result<(), Rejection>> {
        let open = |path: &PathBuf| File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let files: Vec<_> =
            apks.iter().map(open).collect::<std::io::Result<_>>().map_err(|error| Error::Local(error.to_string()))?;
        let total = files.iter().map(|file| file.0).sum::<u64>().to_string();
        let created = self.package(&[&["install-create", "-S", &total], flags].concat(), None)?;
        let session = created.split_once('[').and_then(|(_, rest)| Some(rest.split_once(']')?.0));
        let Some(session) = session.filter(|_| Rejection::of(&created).is_none()) else {
            return Rejection::of(&created).map(Err).ok_or(Error::Lost);
        };
        let write_and_commit = || {
            for (path, (size, file)) in apks.iter().zip(files) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let written =
                    self.package(&["install-write", "-S", &size.to_string(), session, &name, "-"], Some(file))?;
                if let Some(rejection) = Rejection::of(&written) {
                    return Ok(Err(rejection));
                }
            }
            Ok(Rejection::of(&self.package(&["install-commit", session], None)?).map_or(Ok(()), Err))
        };
        let result = write_and_commit();
        if result != Ok(Ok(())) {
            let _ = self.uncancellable().try_run(&["cmd", "package", "install-abandon", session]);
        }
        result
    }

    fn package(&self, words: &[&str], input: Option<File>) -> Result<String> {
        let mut connection = self.service(&format!("exec:cmd package {}", command_line(words)?), PIECE_TIMEOUT)?;
        let written = input.map_or(Ok(()), |file| {
            in_pieces(file, |piece| {
                connection.set_timeout(Some(PIECE_TIMEOUT));
                Ok(connection.write_all(piece)?)
            })
        });
        // Android may have hung up because it has something to say.
        written.or_else(|error| if error == Error::Lost { Ok(()) } else { Err(error) })?;
        connection.set_timeout(Some(INSTALL_TIMEOUT));
        let mut answer = Vec::new();
        connection.take(MAX_ANSWER).read_to_end(&mut answer)?;
        if answer.is_empty() { Err(Error::Lost) } else { Ok(String::from_utf8_lossy(&answer).into_owned()) }
    }
}
