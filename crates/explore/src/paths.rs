//! Records a way to an activity with real input, which is what makes it count as visited.

use std::io::ErrorKind;

use retake_device::{DeviceError, Writes};
use retake_report::search::Reached;

use crate::hands::Mode;
use crate::slicing::slices;
use crate::trial::{Trace, Trial};
use crate::{Subject, unwritable};

pub(crate) fn record(
    subject: Subject<'_>,
    activity: &str,
    traces: &[Trace],
    number: usize,
) -> Result<Option<Reached>, DeviceError> {
    let simple_name = activity.rsplit('.').next().unwrap_or(activity).chars().filter(char::is_ascii_alphanumeric);
    let recording = format!("path-{number:03}-{}.retake", simple_name.take(60).collect::<String>());
    let file = subject.out.join(&recording);
    let mut ways: Vec<_> =
        traces.iter().flat_map(|trace| slices(&trace.clues).into_iter().map(move |kept| (trace, kept))).collect();
    ways.sort_by_key(|(_, kept)| kept.len());
    for (trace, kept) in &ways {
        let (actions, mode, writes) = (&trace.actions, Mode::Faithful, Writes::Refused);
        let outcome = Trial { subject, actions, kept, mode, but: None, hangs: false, writes }.record(&file)?;
        if outcome.activities.iter().any(|it| it == activity) && outcome.crash.is_none() && outcome.gap.is_none() {
            return Ok(Some(Reached { activity: activity.to_owned(), device: subject.device.to_owned(), recording }));
        }
    }
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(error)),
        _ => Ok(None),
    }
}
