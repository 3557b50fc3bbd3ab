//! Records a way to an activity with real input, which is what makes it count as visited.

use std::io::ErrorKind;

use retake_device::{DeviceError, WritePolicy};
use retake_report::search::ActivityPath;

use crate::options::ExecutionMode;
use crate::slicing::slices;
use crate::trial::{ActionTrace, Trial};
use crate::{ExploreContext, unwritable};

/// Records the shortest slice of these traces that reaches the activity with real input, if any does.
pub(crate) fn record(
    context: ExploreContext<'_>,
    activity: &str,
    traces: &[ActionTrace],
    number: usize,
) -> Result<Option<ActivityPath>, DeviceError> {
    let simple_name = activity.rsplit('.').next().unwrap_or(activity).chars().filter(char::is_ascii_alphanumeric);
    let recording = format!("path-{number:03}-{}.retake", simple_name.take(60).collect::<String>());
    let file = context.out.join(&recording);
    let mut ways: Vec<_> =
        traces.iter().flat_map(|trace| slices(&trace.hints).into_iter().map(move |kept| (trace, kept))).collect();
    ways.sort_by_key(|(_, kept)| kept.len());
    for (trace, kept) in &ways {
        let (actions, mode, writes) = (&trace.actions, ExecutionMode::Faithful, WritePolicy::Refused);
        let outcome =
            Trial { context, actions, kept, mode, faithful_index: None, hangs: false, writes }.record(&file)?;
        if outcome.activities.iter().any(|it| it == activity) && outcome.crash.is_none() && outcome.gap.is_none() {
            return Ok(Some(ActivityPath {
                activity: activity.to_owned(),
                device: context.device.to_owned(),
                recording,
            }));
        }
    }
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(error)),
        _ => Ok(None),
    }
}
