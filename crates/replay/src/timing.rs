//! The waits that recording and replaying share. All are in milliseconds of the device's uptime.

/// How long a step's target or effect may be late. It is as long as Android waits before it reports an ANR.
pub(crate) const STEP_TIMEOUT_MS: u64 = 5000;

/// How long after the last step what the app sends and stores still belongs to the recording.
pub const TAIL_MS: u64 = 1000;

/// How long a screen must be unchanged to count as settled. It is longer than the pause within a double tap, and
/// shorter than the blink of a cursor.
pub const IDLE_WINDOW_MS: u64 = 400;

/// How long to wait for a screen to settle. One that still moves then, as a spinner does, is taken as it is.
pub const SETTLE_TIMEOUT_MS: u64 = 3000;
