//! Turns what a step did and showed into its report and its files. A frame's tree has the frame's name.

use std::io;
use std::sync::Arc;

use retake_device::Frame;
use retake_privacy::Redactor;
use retake_recording::flow::Op;
use retake_recording::{Action, Recording, Screen, Step, Tree};
use retake_report::{Snapshot, StepReport, StepStatus, TouchReport};

use crate::artifacts::ArtifactWriter;
use crate::collector::Screenshot;
use crate::perform::StepExecution;
use crate::session::DeviceSession;

/// Makes the report of each step, and writes the files that it names.
pub(super) struct Reporter {
    artifacts: ArtifactWriter,
    /// The frame after the latest step, and the name of its files without the extension.
    latest: Option<(Arc<Frame>, String)>,
    logged_bytes: u64,
}

impl Reporter {
    pub fn new(artifacts: ArtifactWriter) -> Self {
        Self { artifacts, latest: None, logged_bytes: 0 }
    }

    /// Reports the step that has just ended. After a crash, its frame and tree are the last that the app showed.
    pub fn step(
        &mut self,
        session: &mut DeviceSession,
        recording: &Recording,
        index: usize,
        execution: StepExecution,
    ) -> StepReport {
        let (step, stem) = (&recording.steps[index], format!("step-{:03}", index + 1));
        let adaptations = std::mem::take(&mut session.adaptations);
        let status = match &execution.skip_reason {
            Some(_) => StepStatus::Skipped,
            None if adaptations.is_empty() => StepStatus::Done,
            None => StepStatus::Adapted,
        };
        let touched = session.collector_mut().and_then(|collector| collector.touched.take());
        let touch = touched.map(|(screenshot, paths)| self.touch(session.redactor(), &screenshot, paths, &stem));
        let (screenshot, logged) = session.collector().map_or((None, 0), |it| (it.screenshot.clone(), it.logged_bytes));
        let tree = screenshot.as_ref().map_or(&session.latest, |screenshot| &screenshot.tree);
        let tree = self.tree(session.redactor(), format!("{stem}.json"), tree);
        let frame = screenshot.map(|screenshot| {
            self.latest = Some((Arc::clone(&screenshot.frame), stem.clone()));
            self.artifacts.frame(format!("{stem}.png"), screenshot.frame)
        });
        let is_verdict_only = session.collector().is_some_and(|collector| collector.is_verdict_only);
        let (recorded_tree, recorded_frame) =
            if is_verdict_only { (None, None) } else { self.recorded(session.redactor(), recording, step, &stem) };
        let description = describe(step, session.redactor());
        let latest = Arc::clone(&session.latest);
        let entries = session.collector_mut().map(|collector| &mut collector.entries);
        StepReport {
            presses_key: entries.is_some_and(|entries| entries.end_step(&description, &latest)),
            description,
            status,
            reason: execution.skip_reason,
            adaptations,
            target: execution.target,
            matched: execution.matched,
            frame,
            tree: Some(tree),
            recorded_frame,
            recorded_tree,
            touch,
            log_span: Some([std::mem::replace(&mut self.logged_bytes, logged), logged]),
            ..StepReport::default()
        }
    }

    /// Gives the step the screen as it is now.
    pub fn show_later(&self, session: &DeviceSession, step: &mut StepReport) {
        if let Some(screenshot) = session.collector().and_then(|collector| collector.screenshot.clone()) {
            step.tree = Some(self.tree(session.redactor(), "flipped.json".to_owned(), &screenshot.tree));
            step.frame = Some(self.artifacts.frame("flipped.png".to_owned(), screenshot.frame));
        }
    }

    /// Writes a recorded snapshot and the live one. `earlier` counts the step's snapshots before it.
    pub fn snapshot(
        &self,
        redactor: &Redactor,
        step: usize,
        earlier: usize,
        moment: &str,
        [recorded, live]: [&Tree; 2],
    ) -> Snapshot {
        let stem = format!("step-{:03}.snapshot-{}", step + 1, earlier + 1);
        Snapshot {
            moment: moment.to_owned(),
            tree: self.tree(redactor, format!("{stem}.json"), live),
            recorded_tree: self.tree(redactor, format!("{stem}.expected.json"), recorded),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.artifacts.finish()
    }

    fn tree(&self, redactor: &Redactor, name: String, screen: &Screen) -> String {
        let mut screen = screen.clone();
        redactor.reported_screen(&mut screen);
        self.artifacts.tree(name, &screen)
    }

    /// Copies the tree and the frame that the recording had after a step. It may not have known every secret.
    fn recorded(
        &self,
        redactor: &Redactor,
        recording: &Recording,
        step: &Step,
        stem: &str,
    ) -> (Option<String>, Option<String>) {
        let Some((after, screen)) = step.after.and_then(|after| Some((after, recording.screen(after.screen).ok()?)))
        else {
            return (None, None);
        };
        let frame = after.frame.and_then(|id| recording.blob(id).ok()).map(|png| {
            let is_uncovered = recording.header.redaction.has_bullets && !redactor.secrets().is_empty();
            let has_more = Frame::text_of_png(&png).map_or(is_uncovered, |runs| redactor.finds_more(&runs));
            let name = format!("{stem}.expected.png");
            match has_more.then(|| Frame::from_png(&png)).flatten() {
                Some(mut frame) => {
                    redactor.frame(&mut frame, &screen);
                    self.artifacts.frame(name, Arc::new(frame))
                }
                None => self.artifacts.bytes(name, png),
            }
        });
        (Some(self.tree(redactor, format!("{stem}.expected.json"), &screen)), frame)
    }

    /// Reports a gesture with the frame that it began on, which is mostly the one that the step before ended with.
    fn touch(
        &self,
        redactor: &Redactor,
        screenshot: &Screenshot,
        paths: Vec<Vec<[i32; 2]>>,
        stem: &str,
    ) -> TouchReport {
        let (frame, tree) = match self.latest.as_ref().filter(|(frame, _)| Arc::ptr_eq(frame, &screenshot.frame)) {
            Some((_, earlier)) => (format!("{earlier}.png"), format!("{earlier}.json")),
            None => (
                self.artifacts.frame(format!("{stem}.touch.png"), Arc::clone(&screenshot.frame)),
                self.tree(redactor, format!("{stem}.touch.json"), &screenshot.tree),
            ),
        };
        TouchReport { frame, tree, size: [screenshot.tree.width, screenshot.tree.height], paths }
    }
}

/// Describes a step. A script may spell out a password, which must be hidden before the words are cut short.
fn describe(step: &Step, redactor: &Redactor) -> String {
    let mut step = step.clone();
    if let Action::Command(command) = &mut step.action
        && let Op::Type { text } | Op::SetText { text, .. } = &mut command.op
    {
        *text = redactor.reported_text(text);
    }
    step.to_string()
}
