//! The steps on one page, each with what every device made of it.

use std::io;

use super::window::ReplayGroup;
use super::{Entry, PageStart, Progress, Source, View, logs};
use crate::{ComparedStep, PixelChange, StepReport, StepStatus, TouchReport};

/// A step. While no replay has any, a row with the number 0 stands in for them.
#[derive(Default)]
pub(super) struct Row {
    pub number: usize,
    pub description: String,
    /// When it began.
    pub at_ms: u64,
    pub recorded: Option<Recorded>,
    /// For the film strip: the status and the frame on the device that did worst.
    pub strip: Option<(&'static str, String)>,
    /// A cell for each column.
    pub cells: Vec<Cell>,
}

/// The recording's screen at a step.
pub(super) struct Recorded {
    pub frame: String,
    pub tree: Option<String>,
    pub frame_before: Option<String>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub status: &'static str,
    /// What stands in for a missing frame.
    pub placeholder: &'static str,
    pub step: StepReport,
    pub pixel_change: Option<PixelChange>,
    pub log: String,
}

pub(super) fn rows(view: &View, group: &ReplayGroup, place: PageStart, source: &dyn Source) -> io::Result<Vec<Row>> {
    let entries = || group.replays.iter().map(|&index| &view.replays[index]);
    if group.step_count == 0 {
        let cells = entries().map(Cell::absent).collect();
        return Ok(vec![Row { description: "Launch the app".to_owned(), cells, ..Row::default() }]);
    }
    let range = group.steps_at(place);
    let column = |(entry, &replay): (&Entry, &usize)| {
        let mut steps = source.steps(replay, range.clone())?;
        steps.iter_mut().for_each(|step| entry.mask.step(&mut step.report));
        let spans: Vec<_> = steps.iter().map(|step| step.report.log_span).collect();
        Ok(steps.into_iter().zip(logs::during(entry, replay, &spans, source)?).map(Cell::of))
    };
    let mut columns = entries().zip(&group.replays).map(column).collect::<io::Result<Vec<_>>>()?;
    let worst = entries().enumerate().min_by_key(|(_, entry)| entry.rank()).map_or(0, |(column, _)| column);
    let (mut rows, mut frame_before) = (Vec::new(), None);
    for index in range.clone() {
        let cells: Vec<Cell> = columns
            .iter_mut()
            .zip(entries())
            .map(|(column, entry)| column.next().unwrap_or_else(|| Cell::absent(entry)))
            .collect();
        let steps = || cells[worst..].iter().chain(&cells).filter(|cell| !cell.step.description.is_empty());
        // Every replay here has the same recording, so any of them can tell.
        let expected =
            steps().find_map(|cell| Some((cell.step.expected_frame.clone()?, cell.step.expected_tree.clone())));
        let after = steps().find_map(|cell| Some((cell.step.recorded_frame.clone()?, cell.step.recorded_tree.clone())));
        let frame_before = std::mem::replace(&mut frame_before, after.clone().map(|(frame, _)| frame));
        rows.push(Row {
            number: index + 1,
            description: steps().next().map(|cell| cell.step.description.clone()).unwrap_or_default(),
            at_ms: steps().next().map_or(0, |cell| cell.step.at_ms),
            recorded: expected.or(after).map(|(frame, tree)| Recorded { frame, tree, frame_before }),
            strip: steps().find_map(|cell| Some((cell.status, source.thumbnail(cell.step.frame.as_ref()?)))),
            cells,
        });
    }
    Ok(rows)
}

impl Row {
    /// Words when the step began, as `1:05.2`.
    pub fn time(&self) -> String {
        format!("{}:{:02}.{}", self.at_ms / 60_000, self.at_ms / 1000 % 60, self.at_ms / 100 % 10)
    }
}

impl Cell {
    fn absent(entry: &Entry) -> Self {
        let (status, placeholder) = match entry.progress {
            Progress::Queued(reason) => ("queued", reason),
            Progress::Running => ("running", "Replaying…"),
            Progress::Cancelled => ("cancelled", "Cancelled"),
            Progress::Finished(_) if entry.step_count == 0 => ("unreached", "The app did not start"),
            Progress::Finished(_) => ("unreached", "The replay ended before this"),
        };
        Self { status, placeholder, ..Self::default() }
    }

    fn of((ComparedStep { report: step, pixel_change }, log): (ComparedStep, String)) -> Self {
        let status = match step.status {
            _ if pixel_change.is_some() => "changed",
            StepStatus::Done => "done",
            StepStatus::Adapted => "adapted",
            StepStatus::Skipped => "skipped",
            StepStatus::Failed => "failed",
        };
        Self { status, placeholder: "No frame", step, pixel_change, log }
    }

    pub fn status_in_words(&self) -> &'static str {
        if self.status == "unreached" { "not reached" } else { self.status }
    }
}

impl TouchReport {
    /// Each finger's path as an SVG path. A tap is a line of no length, which round ends make a dot.
    pub(super) fn outlines(&self) -> Vec<String> {
        let outline = |path: &Vec<[i32; 2]>| path.iter().map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join("L");
        self.paths.iter().map(|path| format!("M{}l0 0", outline(path))).collect()
    }
}
