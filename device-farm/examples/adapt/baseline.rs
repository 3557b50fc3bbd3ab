//! Two plain ways to replay a recording, which adapt nothing and judge nothing.

use retake_device::{Device, Input, LaunchOptions, TimedInput, Until};
use retake_recording::step::{Gesture, SystemAction};
use retake_recording::{Action, Recording, Rect, Selector, Step, Target, Tree};

use crate::Failure;

const SETTLED: Until = Until::Settled { quiet: 400, limit: 3000 };
const PATIENCE_SECONDS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    /// Each point is scaled from the recorded display to the live one.
    Coordinates,
    /// Each target is found by its text and its id, or else by either, among the views that show.
    IdOrText,
}

impl Baseline {
    pub const ALL: [Self; 2] = [Self::Coordinates, Self::IdOrText];

    pub fn name(self) -> &'static str {
        match self {
            Self::Coordinates => "scaled coordinates",
            Self::IdOrText => "id or text",
        }
    }

    pub fn replay(self, device: &mut dyn Device, recording: &Recording) -> Result<(), Failure> {
        let mut began = (0, device.now());
        for step in &recording.steps {
            if step.at > 0 {
                device.advance(Until::Time { time: began.1 + step.at.saturating_sub(began.0) })?;
            }
            let batch = self.input(device, recording, step)?;
            began = (step.at, device.now());
            device.send(&batch)?;
        }
        Ok(device.advance(SETTLED)?)
    }

    fn input(self, device: &mut dyn Device, recording: &Recording, step: &Step) -> Result<Vec<TimedInput>, Failure> {
        let at_once = |input| vec![TimedInput { after: 0, input }];
        Ok(match &step.action {
            Action::System(SystemAction::Launch(_)) => device.launch(&LaunchOptions::default()).map(|()| Vec::new())?,
            Action::Gesture(gesture) => self.touches(device, recording, step, gesture)?,
            Action::Text { edits } => {
                let last = edits.last().map(|edit| edit.value.text.clone());
                at_once(Input::SetText { text: last.unwrap_or_default() })
            }
            &Action::EditorAction { action } => at_once(Input::EditorAction { action: Some(action) }),
            Action::Back => [Input::HideKeyboard, Input::Back].into_iter().flat_map(at_once).collect(),
            Action::HideKeyboard => at_once(Input::HideKeyboard),
            _ => return Err(format!("no scenario should have a step like: {step}").into()),
        })
    }

    fn touches(
        self,
        device: &mut dyn Device,
        recording: &Recording,
        step: &Step,
        gesture: &Gesture,
    ) -> Result<Vec<TimedInput>, Failure> {
        let recorded = recording.screen(step.before.ok_or("a gesture has no screen")?)?;
        let (width, height) = (recorded.width, recorded.height);
        let own = step.target.as_ref().map_or([0, 0, width, height].into(), Target::on_display);
        let selectors = step.target.as_ref().filter(|_| self == Self::IdOrText).map(selectors).unwrap_or_default();
        let (from, to) = match step.target.as_ref().filter(|_| !selectors.is_empty()) {
            Some(target) => {
                (own, find(device, &selectors).map_err(|why| format!("{}: {why}", target.identity.name()))?)
            }
            None => (Rect::from([0, 0, width, height]), Tree::new(device.screen()?)?.display()),
        };
        let scale = |value: f32, from: (i32, i32), to: (i32, i32)| {
            to.0 as f32 + (value - from.0 as f32) * to.1 as f32 / from.1.max(1) as f32
        };
        let touches = gesture.touches.iter().cloned().map(|mut touch| {
            for pointer in &mut touch.value.pointers {
                pointer.x = scale(own.left as f32 + pointer.x, (from.left, from.width()), (to.left, to.width()));
                pointer.y = scale(own.top as f32 + pointer.y, (from.top, from.height()), (to.top, to.height()));
            }
            TimedInput { after: touch.after, input: Input::Touch(touch.value) }
        });
        Ok(touches.collect())
    }
}

/// The most exact first.
fn selectors(target: &Target) -> Vec<Selector> {
    let text = target.identity.labels.first().map(|label| Selector::literal(&label.text));
    let id = target.identity.resource.as_deref().map(Selector::literal);
    let all = [(text.clone(), id.clone()), (text.clone(), None), (None, id.filter(|_| !target.identity.in_list))];
    let all = all.into_iter().map(|(text, id)| Selector { text, id, ..Selector::default() });
    all.filter(|selector| *selector != Selector::default()).collect()
}

fn find(device: &mut dyn Device, selectors: &[Selector]) -> Result<Rect, Failure> {
    for _ in 0..PATIENCE_SECONDS {
        let tree = Tree::new(device.screen()?)?;
        if let Some(area) = selectors.iter().find_map(|selector| tree.shown(*selector.find(&tree).first()?)) {
            return Ok(area);
        }
        device.advance(Until::Time { time: device.now() + 1000 })?;
    }
    Err("it was not found".into())
}
