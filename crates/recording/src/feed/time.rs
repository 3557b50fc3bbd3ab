//! Reads the times in feeds.

/// Reads an RFC 3339 time as milliseconds since 1970. A time with no zone is in UTC, as in GPX.
pub(super) fn epoch_millis(text: &str) -> Option<i64> {
    let parse = |text: &str| chrono::DateTime::parse_from_rfc3339(text).ok();
    parse(text).or_else(|| parse(&format!("{text}Z"))).map(|time| time.timestamp_millis())
}
