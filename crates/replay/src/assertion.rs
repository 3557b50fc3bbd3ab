//! A flow's assertions on what the app has sent, stored or started.

use retake_device::DeviceError;
use retake_recording::ExpectationKind;
use retake_recording::flow::OutputKind;
use retake_verdict::{Output, occurs_in};

use crate::divergence::Divergence;
use crate::error::SessionResult;
use crate::session::DeviceSession;

/// How often the outputs are looked at, in milliseconds.
const POLL_INTERVAL_MS: u64 = 250;

/// Waits up to `timeout` for a wanted output. One that is not wanted must not have come by then.
pub(crate) fn assert_output(
    session: &mut DeviceSession,
    kind: OutputKind,
    pattern: &str,
    is_wanted: bool,
    timeout: u64,
) -> SessionResult<()> {
    let deadline = session.now().saturating_add(timeout);
    if !is_wanted {
        session.wait_until(deadline)?;
    }
    loop {
        let is_late = session.now() >= deadline || !session.is_running();
        let why = match find(session, kind, pattern)? {
            found if found.is_some() == is_wanted => return Ok(()),
            Some(found) => Divergence::UnwantedOutput { kind, output: session.redactor().prose(&found) },
            None if is_late => Divergence::MissingOutput { kind, pattern: pattern.to_owned() },
            None => {
                session.wait(POLL_INTERVAL_MS)?;
                continue;
            }
        };
        return Err(why.into());
    }
}

/// Gives the first output of this kind that fits the pattern.
fn find(session: &mut DeviceSession, kind: OutputKind, pattern: &str) -> SessionResult<Option<String>> {
    if kind == OutputKind::Stored {
        session.ask_for_storage(true)?;
    }
    // What cannot be seen must not pass for absent.
    if session.streams.is_none()
        || session.outputs.is_cut
        || (kind == OutputKind::Stored && session.outputs.stored_at.is_none())
    {
        let why = format!("this device cannot tell all that the app has {}", kind.participle());
        return Err(DeviceError::Unsupported(why).into());
    }
    let wanted = match kind {
        OutputKind::Request => ExpectationKind::Request,
        OutputKind::Stored => ExpectationKind::Stored,
        OutputKind::Intent => ExpectationKind::Intent,
    };
    let line = |output: &Output| match kind {
        OutputKind::Stored => format!("{} {}", output.of, output.wording.text),
        _ => output.wording.text.clone(),
    };
    let pattern = session.redactor().secrets().reveal(pattern);
    let current = session.outputs.all.iter().filter(|output| output.kind == wanted && output.until.is_none());
    Ok(current.map(line).find(|line| occurs_in(&pattern, line)))
}
