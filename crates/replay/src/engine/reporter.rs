//! Turns what a step did and showed into its report and its files. A frame's tree has the frame's name.

use std::io;
use std::sync::Arc;

use retake_device::Frame;
use retake_privacy::Redactor;
use retake_recording::flow::Op;
use retake_recording::{Action, Recording, Screen, Step, Tree};
use retake_report::{Snapshot, StepReport, StepStatus, Touched};

use crate::artifacts::Artifacts;
use crate::perform::Doing;
use crate::session::Session;
use crate::witness::Shot;

pub(super) struct Reporter {
    artifacts: Artifacts,
    /// The frame after the latest step, and the name of its files without the extension.
    latest: Option<(Arc<Frame>, String)>,
    logged_bytes: u64,
}

impl Reporter {
    pub fn new(artifacts: Artifacts) -> Self {
        Self { artifacts, latest: None, logged_bytes: 0 }
    }

    /// After a crash, its frame and tree are the last that the app showed.
    pub fn step(&mut self, session: &mut Session, recording: &Recording, index: usize, doing: Doing) -> StepReport {
        let (step, stem) = (&recording.steps[index], format!("step-{:03}", index + 1));
        let adaptations = std::mem::take(&mut session.adaptations);
        let status = match &doing.skipped {
            Some(_) => StepStatus::Skipped,
            None if adaptations.is_empty() => StepStatus::Done,
            None => StepStatus::Adapted,
        };
        let touched = session.witness.as_mut().and_then(|witness| witness.touched.take());
        let touch = touched.map(|(shot, paths)| self.touch(session.redactor(), &shot, paths, &stem));
        let (shot, logged) = session.witness.as_ref().map_or((None, 0), |it| (it.shot.clone(), it.logged_bytes));
        let tree = shot.as_ref().map_or(&session.latest, |shot| &shot.tree);
        let tree = self.tree(session.redactor(), format!("{stem}.json"), tree);
        let frame = shot.map(|shot| {
            self.latest = Some((Arc::clone(&shot.frame), stem.clone()));
            self.artifacts.frame(format!("{stem}.png"), shot.frame)
        });
        let is_brief = session.witness.as_ref().is_some_and(|witness| witness.is_brief);
        let (recorded_tree, recorded_frame) =
            if is_brief { (None, None) } else { self.recorded(session.redactor(), recording, step, &stem) };
        let description = describe(step, session.redactor());
        let entries = session.witness.as_mut().map(|witness| &mut witness.entries);
        StepReport {
            presses_key: entries.is_some_and(|entries| entries.end_step(&description, &session.latest)),
            description,
            status,
            reason: doing.skipped,
            adaptations,
            target: doing.target,
            matched: doing.matched,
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
    pub fn show_later(&self, session: &Session, step: &mut StepReport) {
        if let Some(shot) = session.witness.as_ref().and_then(|witness| witness.shot.clone()) {
            step.tree = Some(self.tree(session.redactor(), "flipped.json".to_owned(), &shot.tree));
            step.frame = Some(self.artifacts.frame("flipped.png".to_owned(), shot.frame));
        }
    }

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

    /// Most touches begin on the frame that the step before ended with.
    fn touch(&self, redactor: &Redactor, shot: &Shot, paths: Vec<Vec<[i32; 2]>>, stem: &str) -> Touched {
        let (frame, tree) = match self.latest.as_ref().filter(|(frame, _)| Arc::ptr_eq(frame, &shot.frame)) {
            Some((_, earlier)) => (format!("{earlier}.png"), format!("{earlier}.json")),
            None => (
                self.artifacts.frame(format!("{stem}.touch.png"), Arc::clone(&shot.frame)),
                self.tree(redactor, format!("{stem}.touch.json"), &shot.tree),
            ),
        };
        Touched { frame, tree, size: [shot.tree.width, shot.tree.height], paths }
    }
}

/// A script may spell out a password, which must be hidden before the words are cut short.
fn describe(step: &Step, redactor: &Redactor) -> String {
    let mut step = step.clone();
    if let Action::Command(command) = &mut step.action
        && let Op::Type { text } | Op::SetText { text, .. } = &mut command.op
    {
        *text = redactor.reported_text(text);
    }
    step.to_string()
}
