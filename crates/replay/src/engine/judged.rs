//! A replay that has ended, with its trace and its verdict.

use retake_privacy::Redactor;
use retake_verdict::{Trace, Verdict};

/// A replay's verdict, with what is needed to settle it and to put it in a report.
pub(super) struct JudgedReplay {
    pub verdict: Verdict,
    pub trace: Trace,
    pub redactor: Redactor,
    /// Whether its last step got as far as giving its input.
    pub was_performed: bool,
}
