//! Uploads as rewritten apps have written them, one of each version.
#![allow(clippy::unwrap_used)]

use retake_recording::Recording;
use retake_tester::UploadError;

const VERSION_1: &[u8] = include_bytes!("fixtures/v1.take");

fn seal(upload: &[u8]) -> Result<Recording, UploadError> {
    let folder = tempfile::tempdir().unwrap();
    retake_tester::seal(upload, Default::default(), folder.path(), &folder.path().join("out.retake"))
}

#[test]
fn version_1_opens_whole() {
    let recording = seal(VERSION_1).unwrap();
    assert_eq!((recording.steps.len(), recording.crash.is_some()), (3, true));
    assert_eq!(recording.header.device.unwrap().name, "Small Phone");
}

#[test]
fn one_that_is_cut_off_keeps_its_steps_and_claims_no_crash() {
    let recording = seal(&VERSION_1[..VERSION_1.len() - 10]).unwrap();
    assert_eq!((recording.steps.len(), recording.crash.is_some()), (3, false));
    assert!(matches!(seal(&VERSION_1[..20]), Err(UploadError::Unreadable(_))));
    assert!(matches!(seal(b"PK\x03\x04 and so on"), Err(UploadError::Unreadable(_))));
}
