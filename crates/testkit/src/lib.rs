//! What tests in several crates need: outside tools and services, third-party apps, and a web server.
//!
//! Each lookup panics with what is missing. A test that needs more than the README lists is therefore marked
//! `#[ignore = "needs …"]`, and `.ci/run` installs everything and runs it.

mod apps;
mod art;
mod golden;
mod server;

pub use apps::{for_each_real_app, real_app};
pub use art::ArtVerdict;
pub use golden::GoldenMessages;
pub use server::Server;

use std::path::{Path, PathBuf};
use std::process::Command;

/// The root of the checkout.
pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two levels down").to_owned()
}

/// The value of an environment variable that names an outside service or folder.
#[track_caller]
pub fn setting(name: &str) -> String {
    let Ok(value) = std::env::var(name) else { panic!("this test needs {name} to be set; see docs/testing.md") };
    value
}

/// The path of a program on `PATH`.
#[track_caller]
pub fn tool(name: &str) -> PathBuf {
    let Some(program) = retake_jdk::on_path(name).next() else { panic!("this test needs `{name}` on PATH") };
    program
}

/// A command that runs a script of `tests/browser` with Node.js and Chromium.
#[track_caller]
pub fn browser(script: &str) -> Command {
    assert!(checkout().join("node_modules/puppeteer-core").exists(), "this test needs `npm ci` to have been run");
    let mut node = Command::new(tool("node"));
    node.arg(checkout().join("tests/browser").join(script)).env("CHROMIUM", tool("chromium"));
    node
}
