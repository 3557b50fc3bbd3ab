//! Tells one crash from another.

use retake_recording::journal::{Crash, crash_origin};

/// Returns whether two crashes have the same exception, from the same method of the app. Any two ANRs are the same.
///
/// Line numbers and messages are left out, since they change from build to build.
pub fn is_same_crash(recorded: &Crash, live: &Crash) -> bool {
    let is_anr = recorded.exception == "ANR";
    recorded.exception == live.exception && (is_anr || crash_origin(&recorded.stack) == crash_origin(&live.stack))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash(method: &str, line: u32) -> Crash {
        let stack = format!(
            "java.lang.RuntimeException\n\tat app.Main.onClick(Main.java:1)\nCaused by: java.lang.NumberFormatException: {line}\n\
             \tat java.base/java.lang.Integer.parseInt(Integer.java:{line})\n\tat app.Cart.{method}(Cart.java:{line})\n"
        );
        Crash { exception: "java.lang.NumberFormatException".into(), message: None, thread: "main".into(), stack }
    }

    #[test]
    fn a_crash_is_known_by_the_method_of_the_app_that_it_came_from() {
        assert!(is_same_crash(&crash("total", 10), &crash("total", 14)));
        assert!(!is_same_crash(&crash("total", 10), &crash("discount", 10)));
    }
}
