//! What `am instrument -r` prints.

use std::collections::BTreeMap;

/// The output of one instrumentation run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// The code of each status that was sent on the way.
    pub statuses: Vec<i32>,
    /// The results by key, such as `shortMsg`, which says how the process ended if it did not finish by itself.
    pub results: BTreeMap<String, String>,
    /// The result code. Absent while it runs, and if it never started.
    pub code: Option<i32>,
    /// Why it did not start.
    pub failure: Option<String>,
}

impl Report {
    pub fn of(text: &str) -> Self {
        let mut report = Self::default();
        // A value runs on until the next line that has this start.
        for entry in format!("\n{text}").split("\nINSTRUMENTATION_").skip(1) {
            let (kind, value) = entry.split_once(": ").map_or((entry, ""), |(kind, value)| (kind, value.trim()));
            let number = || value.lines().next()?.trim().parse().ok();
            match (kind, value.split_once('=')) {
                ("STATUS_CODE", _) => report.statuses.extend(number()),
                ("CODE", _) => report.code = number(),
                ("RESULT", Some((key, value))) => drop(report.results.insert(key.to_owned(), value.trim().to_owned())),
                ("STATUS", Some(("Error", why))) => report.failure = Some(crate::excerpt(why)),
                ("FAILED" | "ABORTED", _) => drop(report.failure.get_or_insert_with(|| crate::excerpt(value))),
                _ => {}
            }
        }
        report
    }

    /// Returns whether the app ignored input. Under instrumentation Android reports that in this way, and not as an
    /// ANR.
    pub fn timed_out_on_input(&self) -> bool {
        self.results.get("shortMsg").is_some_and(|message| message == "keyDispatchingTimedOut")
    }
}
