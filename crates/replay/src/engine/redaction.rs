//! Redacts a finished replay's report, and its files too if a value turned out to be private after they were written.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use retake_device::Frame;
use retake_privacy::Redactor;
use retake_recording::Screen;
use retake_report::{Outcome, ReplayReport};

/// Redacts a report's sentences. They quote the live screen, which keeps credentials so that it can be compared.
pub(super) fn redact_report(report: &mut ReplayReport, redactor: &Redactor) {
    if report.outcome != Outcome::Diverged {
        report.reason = report.reason.as_deref().map(|reason| redactor.prose(reason));
    }
    let typed = report.typed.iter_mut().flatten();
    let of_steps = report.steps.iter_mut().flat_map(|step| step.sentences_mut());
    typed.chain(&mut report.reason).chain(of_steps).for_each(|text| *text = redactor.reported_text(text));
    let happenings = report.steps.iter_mut().flat_map(|step| &mut step.happenings);
    let of_traffic = happenings.flat_map(|one| one.body.iter_mut().chain([&mut one.text]));
    let of_crash = report.crash.iter_mut().flat_map(|crash| crash.message.iter_mut().chain([&mut crash.stack]));
    of_traffic.chain(&mut report.notices).chain(of_crash).for_each(|text| *text = redactor.prose(text));
}

/// Redacts the trees, frames and log that a report names, and moves its steps' spans of the log to match.
pub(super) fn redact_files(report: &mut ReplayReport, redactor: &Redactor, folder: &Path) -> io::Result<()> {
    let names: BTreeSet<String> = report.paths_mut().map(|name| name.clone()).collect();
    for stem in names.iter().filter_map(|name| name.strip_suffix(".json")) {
        let (tree, png) = (folder.join(format!("{stem}.json")), folder.join(format!("{stem}.png")));
        let earlier: Screen = serde_json::from_slice(&fs::read(&tree)?)?;
        let mut screen = earlier.clone();
        redactor.reported_screen(&mut screen);
        if screen != earlier {
            replace(&tree, &serde_json::to_vec(&screen)?)?;
        }
        let Ok(file) = fs::read(&png) else { continue };
        let has_more = Frame::text_of_png(&file).map_or(screen != earlier, |runs| redactor.finds_more(&runs));
        if let Some(mut frame) = has_more.then(|| Frame::from_png(&file)).flatten() {
            redactor.frame(&mut frame, &screen);
            replace(&png, &frame.to_png())?;
        }
    }
    let Some(path) = report.log.as_ref().map(|log| folder.join(log)) else { return Ok(()) };
    let (earlier, mut log, mut done) = (fs::read(&path)?, String::new(), 0);
    let mut copy_until = |end: u64| {
        let part = earlier.get(std::mem::replace(&mut done, end as usize)..end as usize).unwrap_or_default();
        log.extend(String::from_utf8_lossy(part).split_inclusive('\n').map(|line| {
            let (time, rest) = retake_device::LogLine::split_time(line);
            time.to_owned() + &redactor.reported_text(rest)
        }));
        log.len() as u64
    };
    report.steps.iter_mut().flat_map(|step| &mut step.log_span).flatten().for_each(|end| *end = copy_until(*end));
    copy_until(earlier.len() as u64);
    replace(&path, log.as_bytes())
}

/// Writes a file anew rather than in place, since it may be a link to another that is redacted by itself.
fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::remove_file(path)?;
    fs::write(path, content)
}
