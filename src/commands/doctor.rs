use retake_device_farm::{Check, Health};
use retake_report::Outcome;
use serde_json::json;

use super::Exit;
use crate::output::{Output, table};
use crate::progress::Status;

pub fn run(output: Output) -> Exit {
    let checks = Status::default().farm(Default::default())?.doctor();
    let is_ready = checks.iter().all(|check| !matches!(check.health, Health::Bad));
    let row = |check: &Check| {
        let health = match check.health {
            Health::Good => "ok",
            Health::Warning => "note",
            Health::Bad => "problem",
        };
        [health.to_owned(), check.name.to_string(), check.detail.clone()]
    };
    output.result(&json!({"ready": is_ready, "checks": checks}), || table(checks.iter().map(row)));
    Ok(if is_ready { Outcome::Passed } else { Outcome::Error }.exit_code().into())
}
