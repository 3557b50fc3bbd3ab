//! The signals that cancel a command.

use retake_device::Cancel;
use retake_report::Outcome;

use crate::failure::{CANCELLED, Failure};

/// Returns a flag that Ctrl-C and SIGTERM set, so that devices are shut down and a recording is sealed.
/// A second one ends the process at once.
pub fn on_interrupt() -> Result<Cancel, Failure> {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    let handler = move || if flag.is_cancelled() { std::process::exit(CANCELLED.into()) } else { flag.cancel() };
    ctrlc::set_handler(handler).map_err(|error| Failure::with_outcome(Outcome::Error, "no_signal_handler", error))?;
    Ok(cancel)
}
