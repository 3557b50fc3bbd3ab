//! Other tools' scripts and logs. Each becomes a [`Flow`].

mod getevent;
mod monkey;
pub(crate) mod robo;
mod timeline;

use std::path::Path;

use crate::{Env, ScriptError};
use retake_recording::decode;
use retake_recording::flow::{self, Flow};

/// Tells the format by the content. `folder` is where a Maestro flow's sub-flows lie, if it may have any.
pub(crate) fn parse(bytes: &[u8], env: &Env, folder: Option<&Path>, limit: u64) -> Result<Flow, ScriptError> {
    if bytes.len() as u64 > limit {
        return Err(ScriptError::too_large(limit));
    }
    // Logs hold whatever bytes devices and apps printed, but none in the lines that matter.
    let text = decode(bytes);
    let lossy = text.clone().unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
    let mut flow = match () {
        () if robo::is_script(&lossy) => robo::parse(&text.map_err(ScriptError::not_text)?),
        () if lossy.lines().any(|line| line.starts_with("appId:")) => crate::maestro::parse(bytes, env, folder, limit),
        () if getevent::is_log(&lossy) => getevent::parse(&lossy),
        () if monkey::is_log(&lossy) => monkey::parse_log(&lossy),
        () if monkey::is_script(&lossy) => monkey::parse_script(&lossy),
        () => crate::maestro::parse(bytes, env, folder, limit),
    }?;
    flow::launch_first(&mut flow.commands);
    Ok(flow)
}

/// Returns each line, trimmed, with its number.
fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim))
}
