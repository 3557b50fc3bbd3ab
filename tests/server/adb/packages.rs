//! The phone's installer, which refuses what Android's does.

use std::io::Read;
use std::path::PathBuf;
use std::process::Command;

use retake_apk::{Apk, Limits};
use tempfile::TempDir;

use super::adbd::Input;
use super::phone::{Phone, State};

/// Android 15's.
const LOWEST_TARGET: u32 = 24;

pub struct Session {
    folder: TempDir,
    files: Vec<PathBuf>,
    takes_old_targets: bool,
}

pub fn run(phone: &Phone, words: &[String], input: Input) -> String {
    match words.iter().map(String::as_str).collect::<Vec<_>>()[2..] {
        ["install-create", ref flags @ ..] => {
            let takes_old_targets = flags.contains(&"--bypass-low-target-sdk-block");
            let sessions = &mut phone.state().sessions;
            sessions.push(Session { folder: TempDir::new().unwrap(), files: Vec::new(), takes_old_targets });
            format!("Success: created install session [{}]\n", sessions.len() - 1)
        }
        ["install-write", "-S", size, session, name, "-"] => {
            let mut bytes = Vec::new();
            input.take(size.parse().unwrap()).read_to_end(&mut bytes).unwrap();
            let session = &mut phone.state().sessions[session.parse::<usize>().unwrap()];
            session.files.push(session.folder.path().join(name));
            std::fs::write(session.folder.path().join(name), &bytes).unwrap();
            format!("Success: streamed {} bytes\n", bytes.len())
        }
        ["install-commit", session] => commit(&mut phone.state(), session.parse().unwrap())
            .map_or_else(|why| format!("Failure [{why}]\n"), |()| "Success\n".to_owned()),
        _ => format!("Unknown command: {}\n", words[2]),
    }
}

fn commit(state: &mut State, session: usize) -> Result<(), String> {
    let Session { files, takes_old_targets, .. } = &state.sessions[session];
    let manifest =
        Command::new("aapt").args(["dump", "xmltree"]).arg(&files[0]).arg("AndroidManifest.xml").output().unwrap();
    let manifest = String::from_utf8_lossy(&manifest.stdout);
    if files.len() == 1 && (manifest.contains("isSplitRequired") || manifest.contains("requiredSplitTypes")) {
        return Err("INSTALL_FAILED_MISSING_SPLIT: Missing split for the package".to_owned());
    }
    let verifies = |file| {
        Command::new("apksigner")
            .args(["verify", "--min-sdk-version", "28"])
            .arg(file)
            .output()
            .unwrap()
            .status
            .success()
    };
    if !files.iter().all(verifies) {
        return Err("INSTALL_PARSE_FAILED_NO_CERTIFICATES: Failed to collect certificates from base.apk".to_owned());
    }
    let app =
        Apk::open_files(files, &Limits::default()).map_err(|error| format!("INSTALL_PARSE_FAILED_NOT_APK: {error}"))?;
    let (app, base) = (app.info().clone(), files[0].clone());
    if app.target_sdk < LOWEST_TARGET && !takes_old_targets {
        let target = app.target_sdk;
        return Err(format!(
            "INSTALL_FAILED_DEPRECATED_SDK_VERSION: App package must target at least SDK version {LOWEST_TARGET}, but found {target}"
        ));
    }
    if state.app.as_ref().is_some_and(|old| old.package == app.package && old.signer != app.signer) {
        return Err(format!(
            "INSTALL_FAILED_UPDATE_INCOMPATIBLE: Existing package {} signatures do not match newer version; ignoring!",
            app.package
        ));
    }
    state.stop_app();
    state.device.install(&base).unwrap();
    (state.app, state.apk) = (Some(app), base);
    Ok(())
}
