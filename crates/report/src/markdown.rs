//! A summary of a run for a pull request or a CI job's page, and of a replay for a ticket.

use crate::viewer::device_title;
use crate::{Outcome, ReplayReport, RunReport};

const STACK_LINES: usize = 15;

/// Summarizes a run in Markdown. `link` is where a person can watch the run.
pub fn markdown(run: &RunReport, link: Option<&str>) -> String {
    let passed = run.replays.iter().filter(|replay| replay.outcome == Outcome::Passed).count();
    let mut text = format!("### Retake: {}\n\n{passed} of {} replays passed.", run.outcome.name(), run.replays.len());
    if let Some(link) = link {
        text += &format!(" [Watch the run](<{link}>)");
    }
    text += "\n\n| Recording | Device | Outcome | Reason |\n|---|---|---|---|\n";
    let mut replays: Vec<_> = run.replays.iter().collect();
    replays.sort_by_key(|replay| replay.outcome);
    let mut remarks = String::new();
    for replay in replays {
        let reason = replay.reason.as_deref().unwrap_or_default();
        let [recording, named, reason] = [&replay.recording, &replay.device, reason].map(literal);
        let device =
            replay.ran_on.as_deref().map_or(named.clone(), |ran_on| format!("{} for {named}", literal(ran_on)));
        text += &format!("| {recording} | {device} | {} | {reason} |\n", replay.outcome.name());
        remarks
            .extend(replay.remarks().iter().map(|remark| format!("\n- {recording} on {device}: {}", literal(remark))));
    }
    if remarks.is_empty() { text } else { text + &remarks + "\n" }
}

/// What a developer needs of one replay. The addresses must be our own.
pub struct Ticket<'a> {
    pub app: &'a str,
    pub build: &'a [String],
    /// The replay, with the steps to list.
    pub replay: &'a ReplayReport,
    pub step_count: usize,
    pub clip: &'a str,
    pub link: &'a str,
}

impl Ticket<'_> {
    pub fn markdown(&self) -> String {
        let Self { app, build, replay, step_count, clip, link } = *self;
        let (app, device) = (literal(app), literal(&device_title(replay.ran_on.as_ref().unwrap_or(&replay.device))));
        let mut lines = vec![format!("### {app} {} on {device}\n", replay.outcome.name())];
        lines.extend(replay.reason.as_deref().map(|reason| literal(reason) + "\n"));
        lines.push("**Steps to reproduce**\n".to_owned());
        lines
            .extend((1..).zip(&replay.steps).map(|(number, step)| format!("{number}. {}", literal(&step.description))));
        lines.extend((step_count > replay.steps.len()).then(|| format!("\nThe link has all {step_count} steps.")));
        lines.push(format!("\n**Device:** {device}\n\n**Build:** {}\n", literal(&build.join(", "))));
        if let Some(crash) = &replay.crash {
            lines.push(format!("**Crash:** {}\n", literal(&crash.exception)));
            // No line can end an indented block, as one can a fenced block.
            let stack = crash.stack.lines().take(STACK_LINES);
            lines.extend(stack.map(|line| format!("    {}", line.replace(char::is_control, "  "))));
        }
        lines.push(format!("\n![The replay, animated](<{clip}>)\n\n[Watch the replay](<{link}>)\n"));
        lines.join("\n")
    }
}

/// Writes a text as a code span, where an app's text can be no link, mention, markup or table border.
pub(crate) fn literal(text: &str) -> String {
    let safe = |c: char| match c {
        '`' => '\'',
        '|' => '¦',
        _ if c.is_control() => ' ',
        _ => c,
    };
    let text: String = text.chars().map(safe).collect();
    if text.trim().is_empty() { String::new() } else { format!("`{text}`") }
}
