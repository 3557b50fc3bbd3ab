#![allow(clippy::unwrap_used)]

mod export;
mod flows;
mod import;
mod samples;
#[allow(dead_code, reason = "the recording's own tests use the rest")]
#[path = "../../../recording/tests/it/take.rs"]
mod take;

use take::*;
