//! Cuts a person's recording of a crash down, as a finding is.

use std::collections::HashMap;

use retake_device::{DeviceError, DeviceFactory, ProbeSetup};
use retake_recording::{Action, Recording, Step};
use retake_replay::{Purpose, ReplayOptions, observe};
use retake_report::{Outcome, ReplayReport};

use crate::key_of;
use crate::slicing::{SlicingHint, shrink};
use crate::widget::Widget;

/// What came of cutting a recording down.
pub enum Minimized {
    /// The recording now has only the steps of these indices.
    Kept(Vec<usize>),
    /// The recording is unchanged, since this replay of it did not crash as it should.
    NoCrash(Box<ReplayReport>),
}

/// Leaves out each step that a recording's crash does not need. `tried` hears of each replay, with its number of steps.
pub fn minimize(
    device_factory: &dyn DeviceFactory,
    recording: &mut Recording,
    options: &ReplayOptions,
    tried: impl Fn(usize),
) -> Result<Minimized, DeviceError> {
    let options = ReplayOptions { expect_crash: true, ..options.clone() };
    let replay = |recording: &Recording| {
        tried(recording.steps.len());
        let mut device = device_factory.device(ProbeSetup::Plain)?;
        let observed = observe(device.as_mut(), recording, &options, Purpose::Verdict);
        observed.map(|observed| (observed.report, device.withheld())).map_err(|_| DeviceError::Cancelled)
    };
    let (whole, usual) = replay(recording)?;
    if whole.outcome != Outcome::Passed {
        return match usual.notices().next() {
            Some(notice) => Err(DeviceError::Unsupported(format!("the crash did not recur after {notice}"))),
            None => Ok(Minimized::NoCrash(Box::new(whole))),
        };
    }
    let (hints, steps) = (hints(recording), recording.steps.clone());
    let kept = shrink(&hints, |kept| {
        recording.replace_steps(only(&steps, kept));
        let (report, withheld) = replay(recording)?;
        // A step that the replay has to make up for is needed by whoever follows the rest.
        let is_complete = report.steps.iter().zip(kept).all(|(step, &index)| {
            step.adaptations.len() <= whole.steps.get(index).map_or(0, |own| own.adaptations.len())
        });
        let crashes_alike = report.outcome == Outcome::Passed && withheld.beyond(&usual).is_none();
        Ok::<_, DeviceError>((crashes_alike && is_complete).then(|| kept[..report.steps.len()].to_vec()))
    })?;
    recording.replace_steps(only(&steps, &kept));
    Ok(Minimized::Kept(kept))
}

/// Gives the kept steps. Once a step has been left out, the later ones no longer have to show what they did.
fn only(steps: &[Step], kept: &[usize]) -> Vec<Step> {
    let step = |(position, &index): (usize, &usize)| Step {
        after: steps[index].after.filter(|_| position == index),
        ..steps[index].clone()
    };
    kept.iter().enumerate().map(step).collect()
}

fn hints(recording: &Recording) -> Vec<SlicingHint> {
    let mut first_seen = HashMap::new();
    let hint = |(index, step): (usize, &Step)| {
        let earlier = index.saturating_sub(1);
        let Some(tree) = step.before.and_then(|id| recording.tree(id).ok()) else {
            return SlicingHint { enabler: earlier, state: index as u64, ..SlicingHint::default() };
        };
        let (page, widgets) = (key_of((&tree.activity, tree.lasting_windows())), Widget::all(&tree));
        let mut enabler = *first_seen.entry(page).or_insert(earlier);
        for (node, widget) in &widgets {
            let since = *first_seen.entry(key_of((page, widget))).or_insert(earlier);
            if step.target.as_ref().is_some_and(|target| target.node == *node) {
                enabler = since;
            }
        }
        SlicingHint { enabler, page, state: key_of(step.before), is_edit: matches!(step.action, Action::Text { .. }) }
    };
    recording.steps.iter().enumerate().map(hint).collect()
}
