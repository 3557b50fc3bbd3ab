//! The parts of a log that a page holds.

use std::io;

use super::{Entry, Source};

const TAIL_BYTES: u64 = 64 << 10;
const STEP_BYTES: usize = 2 << 10;
/// How much log is read for all the steps of one replay on one page.
const PAGE_BYTES: u64 = 1 << 20;

pub(super) struct Tail<'a> {
    pub link: &'a str,
    pub text: String,
    pub is_whole: bool,
}

impl<'a> Tail<'a> {
    pub fn of(entry: &'a Entry, replay: usize, source: &dyn Source) -> io::Result<Option<Self>> {
        let Some(link) = entry.report().and_then(|report| report.log.as_deref()) else { return Ok(None) };
        let size = source.log_size(replay)?;
        let start = size.saturating_sub(TAIL_BYTES);
        let text = entry.mask.log(&whole_lines(&source.log(replay, start..size)?, start > 0));
        Ok(Some(Self { link, text, is_whole: start == 0 }))
    }
}

/// Returns the start of what was logged in each span.
pub(super) fn during(
    entry: &Entry,
    replay: usize,
    spans: &[Option<[u64; 2]>],
    source: &dyn Source,
) -> io::Result<Vec<String>> {
    let start = spans.iter().flatten().map(|span| span[0]).min().unwrap_or_default();
    let end =
        spans.iter().flatten().map(|span| span[1]).max().unwrap_or_default().min(start.saturating_add(PAGE_BYTES));
    let log = if end > start && !entry.mask.hides_logs() { source.log(replay, start..end)? } else { Vec::new() };
    let text = |[from, to]: [u64; 2]| {
        let part = log.get((from - start) as usize..log.len().min(to.checked_sub(start)? as usize))?;
        let kept =
            part[..part.len().min(STEP_BYTES)].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let more = if (kept as u64) < to - from { "… more in the whole log" } else { "" };
        Some(entry.mask.log(&String::from_utf8_lossy(&part[..kept])) + more)
    };
    Ok(spans.iter().map(|span| span.and_then(text).unwrap_or_default()).collect())
}

/// Decodes a log. A line whose start is cut off is left out, since a mask could miss the rest of a word.
pub fn whole_lines(log: &[u8], is_cut: bool) -> String {
    let text = String::from_utf8_lossy(log);
    if is_cut { text.split_once('\n').unwrap_or_default().1.to_owned() } else { text.into_owned() }
}
