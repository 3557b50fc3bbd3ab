//! What every page shares. The style and the scripts are inside it, so it is whole on a disk as on a server.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

pub const STYLE: &str = concat!(
    include_str!("../../../templates/assets/base.css"),
    include_str!("../../../templates/assets/viewer.css"),
    include_str!("../../../templates/assets/inspector.css"),
    include_str!("../../../templates/assets/portal.css"),
    include_str!("../../../templates/assets/recorder.css"),
    include_str!("../../../templates/assets/search.css"),
);
pub const COPY_SCRIPT: &str = include_str!("../../../templates/assets/copy.js");
pub const VIEWER_SCRIPT: &str = include_str!("../../../templates/assets/viewer.js");
pub const INSPECTOR_SCRIPT: &str = include_str!("../../../templates/assets/inspector.js");
pub const UPLOAD_SCRIPT: &str = include_str!("../../../templates/assets/upload.js");
pub const OPENING_SCRIPT: &str = include_str!("../../../templates/assets/opening.js");
pub const RECORDER_SCRIPT: &str = include_str!("../../../templates/assets/recorder.js");

/// Returns the policy that allows the style and the scripts above by their hashes, and nothing from elsewhere.
pub fn content_security_policy() -> &'static str {
    // A browser hashes what it has parsed, in which a checkout's CRLF has become LF.
    fn hash(text: &str) -> String {
        format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n"))))
    }
    static POLICY: LazyLock<String> = LazyLock::new(|| {
        let scripts = [COPY_SCRIPT, VIEWER_SCRIPT, INSPECTOR_SCRIPT, UPLOAD_SCRIPT, OPENING_SCRIPT, RECORDER_SCRIPT]
            .map(hash)
            .join(" ");
        format!(
            "default-src 'none'; style-src {}; script-src {scripts}; \
             img-src 'self' file: data:; connect-src 'self'; form-action 'self'; base-uri 'none'",
            hash(STYLE)
        )
    });
    &POLICY
}

/// Escapes a file's path as a part of a URL. With its colons escaped, it cannot pass for one with a scheme.
pub fn escape_path(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(&name.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED).to_string()
}

/// Words a number with its noun: `1 step`, `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
