//! Turns what a device reported into what is kept: stacks in the developer's names, pixel changes, and files.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Context, ensure};
use proguard::{ProguardMapper, ProguardMapping};
use retake_recording::journal::crash_origin;
use retake_report::{ComparedStep, Outcome, ReplayReport};
use retake_store::{Content, ReplayInputs, ReplayResult};

use crate::pixels;

/// Makes what is kept of a replay from its report, whose files are in `out`.
pub fn gather(report: ReplayReport, inputs: &ReplayInputs, out: &Path) -> anyhow::Result<ReplayResult> {
    let mut found = ReplayResult::of(report);
    // Before any of the files is read, since this checks their names.
    add_files(&mut found, out)?;
    if let Some(crash) = &mut found.report.crash {
        if let Some(mapping) = &inputs.mapping {
            retrace(&mut crash.exception, &mut crash.stack, &mapping.read_all()?)?;
        }
        found.crash_method = crash_origin(&crash.stack).unwrap_or_default().to_owned();
    }
    if let Some(baseline) = inputs.baseline.as_ref().filter(|_| found.report.outcome == Outcome::Passed) {
        pixels::compare(&mut found.steps, baseline, out)?;
        found.changed_steps = Some(found.steps.iter().filter(|step| step.pixel_change.is_some()).count());
        if inputs.options.fail_on_pixel_change {
            fail_at_first_change(&mut found);
        }
        add_files(&mut found, out)?;
    }
    Ok(found)
}

/// Undoes R8's renaming.
pub(crate) fn retrace(exception: &mut String, stack: &mut String, mapping: &[u8]) -> anyhow::Result<()> {
    let mapper = ProguardMapper::new(ProguardMapping::new(mapping));
    *stack = mapper.remap_stacktrace(stack)?;
    if let Some(class) = mapper.remap_class(exception) {
        *exception = class.to_owned();
    }
    Ok(())
}

fn fail_at_first_change(found: &mut ReplayResult) {
    let first =
        found.steps.iter().enumerate().find_map(|(index, step)| Some((index, step, step.pixel_change.as_ref()?)));
    if let Some((index, step, change)) = first {
        let (number, description, pixels) = (index + 1, &step.report.description, change.pixels);
        found.report.reason = Some(format!("step {number} ({description}): {pixels} pixels differ from the baseline"));
        (found.report.outcome, found.report.failed_step) = (Outcome::Diverged, Some(index));
    }
}

fn add_files(found: &mut ReplayResult, out: &Path) -> anyhow::Result<()> {
    let out = out.canonicalize()?;
    let mut names = found.report.paths_mut().chain(found.steps.iter_mut().flat_map(ComparedStep::paths_mut));
    names.try_for_each(|name| add_file(&mut found.files, name, &out))
}

/// Adds one file that a report names.
///
/// Devices run hostile code, so nothing is taken from outside `out`, even through a link.
pub(crate) fn add_file(files: &mut BTreeMap<String, Content>, name: &mut String, out: &Path) -> anyhow::Result<()> {
    *name = name.replace('\\', "/");
    if !files.contains_key(name) {
        let path = out.join(&name).canonicalize().with_context(|| format!("the replay did not write {name:?}"))?;
        let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(plain && path.starts_with(out) && path.is_file(), "{name:?} is no file of the replay's");
        files.insert(name.clone(), Content::of(&path)?);
    }
    Ok(())
}
