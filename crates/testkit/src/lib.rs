//! What tests in several crates need: outside tools, sample files and skipping.
//!
//! Each lookup gives `None` after saying that the test was skipped. In CI nothing may be skipped, so it panics there.

mod server;

pub use server::Server;

use std::io::Write;
use std::path::{Path, PathBuf};

/// The root of the checkout.
pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two levels down").to_owned()
}

/// Says that the running test lacks `what`.
pub fn skip<T>(what: &str) -> Option<T> {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    assert!(std::env::var_os("CI").is_none(), "{test} needs {what}, and CI may not skip it");
    // The test harness hides `eprintln!` of a passing test, but not a direct write.
    let _ = writeln!(std::io::stderr(), "SKIPPED {test}: needs {what}");
    None
}

/// The value of an environment variable that names an outside service or folder.
pub fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().or_else(|| skip(&format!("the environment variable {name}")))
}

/// A program on `PATH`.
pub fn tool(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(name)).find(|program| program.is_file());
    found.or_else(|| skip(&format!("`{name}` on PATH")))
}

/// A file or folder below `../shared`, which holds material that may not be committed.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = checkout().join("../shared").join(relative);
    if path.exists() { Some(path) } else { skip(&format!("../shared/{relative}")) }
}

/// One real APK, by its name without `.apk`, from the folder that `RETAKE_TEST_APPS` names.
pub fn real_app(name: &str) -> Option<PathBuf> {
    let path = Path::new(&setting("RETAKE_TEST_APPS")?).join(format!("{name}.apk"));
    if path.is_file() { Some(path) } else { skip(&format!("{name}.apk in RETAKE_TEST_APPS")) }
}

/// Every real APK in the folder that `RETAKE_TEST_APPS` names, in order of name.
pub fn real_apps() -> Option<Vec<PathBuf>> {
    let entries = std::fs::read_dir(setting("RETAKE_TEST_APPS")?).into_iter().flatten().flatten();
    let mut apps: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|e| e == "apk")).collect();
    apps.sort();
    if apps.is_empty() { skip("APKs in RETAKE_TEST_APPS") } else { Some(apps) }
}

/// Runs a script of `tests/browser` with Node.js and Chromium.
pub fn browser(script: &str) -> Option<std::process::Command> {
    let (mut node, chromium) = (std::process::Command::new(tool("node")?), tool("chromium")?);
    if !checkout().join("node_modules/puppeteer-core").exists() {
        return skip("`npm ci` to have been run");
    }
    node.arg(checkout().join("tests/browser").join(script)).env("CHROMIUM", chromium);
    Some(node)
}
