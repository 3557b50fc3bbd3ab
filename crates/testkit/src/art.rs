//! Android's own bytecode verifier, through `scripts/art-verify`.

use std::path::Path;
use std::process::Command;

/// What ART's verifier says of an APK's code.
#[derive(Debug)]
pub struct ArtVerdict {
    /// How many classes a phone would refuse.
    pub refused: usize,
    /// Why each is refused.
    pub reasons: String,
}

impl ArtVerdict {
    /// Panics if a dex file is malformed, or if the verifier cannot run here.
    pub fn of(apk: &Path) -> Self {
        let script = crate::checkout().join("scripts/art-verify");
        let output = Command::new(script).arg(apk).output().expect("the script starts");
        assert!(output.status.success(), "{}: {}", apk.display(), String::from_utf8_lossy(&output.stderr));
        let reasons = String::from_utf8_lossy(&output.stdout).into_owned();
        let refused = reasons.trim_end().rsplit_once("refused: ").and_then(|(_, count)| count.parse().ok());
        Self { refused: refused.expect("the script ends with the count"), reasons }
    }
}
