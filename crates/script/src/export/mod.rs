//! Writes a recording as another tool's script, and says what that format cannot hold.

mod commands;
mod maestro;
mod robo;

use std::collections::BTreeMap;

use retake_recording::Recording;
use retake_recording::RecordingError;

/// A format that a recording can be exported to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    Maestro,
    Robo,
}

/// An exported script, with what its format could not hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exported {
    pub text: String,
    /// What is lost, a line for each kind of thing, with its steps.
    pub losses: Vec<String>,
}

/// The things that an export loses: for each kind, the numbers of the steps that lose it.
#[derive(Default)]
struct Losses {
    step: usize,
    found: BTreeMap<&'static str, Vec<usize>>,
}

impl Losses {
    fn add(&mut self, what: &'static str) {
        let steps = self.found.entry(what).or_default();
        if steps.last() != Some(&self.step) {
            steps.push(self.step);
        }
    }

    fn add_if(&mut self, is_lost: bool, what: &'static str) {
        if is_lost {
            self.add(what);
        }
    }

    fn lines(self) -> impl Iterator<Item = String> {
        const NAMED: usize = 8;
        self.found.into_iter().map(|(what, steps)| {
            let named: Vec<String> = steps.iter().take(NAMED).map(usize::to_string).collect();
            let more = if steps.len() > NAMED { format!(" and {} more", steps.len() - NAMED) } else { String::new() };
            format!("{what} (step{} {}{more})", if steps.len() > 1 { "s" } else { "" }, named.join(", "))
        })
    }
}

pub fn export(recording: &Recording, format: ExportFormat) -> Result<Exported, RecordingError> {
    let (mut losses, mut items) = (Losses::default(), Vec::new());
    let mut typed_in = None;
    for (index, step) in recording.steps.iter().enumerate() {
        losses.step = index + 1;
        let (commands, by_description) = commands::of(recording, step, &mut losses)?;
        for command in &commands {
            items.extend(match format {
                ExportFormat::Maestro => maestro::command(command, &recording.header.secrets, &mut losses),
                ExportFormat::Robo => {
                    robo::Writer { by_description, typed_in: &mut typed_in, losses: &mut losses }.command(command)
                }
            });
        }
    }
    let text = match format {
        ExportFormat::Maestro => maestro::document(&recording.header.app.package, &items),
        ExportFormat::Robo => format!("{:#}\n", serde_json::Value::Array(items)),
    };
    let general = [
        (recording.header.device.is_some(), "the recorded screens and frames, by which a replay adapts and is judged"),
        (format == ExportFormat::Maestro && recording.steps.iter().any(|step| step.at > 0), "the time between steps"),
        (
            format == ExportFormat::Robo && !recording.header.secrets.is_empty(),
            "secrets, whose placeholders stand as text",
        ),
        (recording.crash.is_some(), "the crash that ended it"),
        (recording.header.flip.is_some(), "the flipped order of events"),
    ];
    let general = general.into_iter().filter(|loss| loss.0).map(|loss| loss.1.to_owned());
    Ok(Exported { text, losses: general.chain(losses.lines()).collect() })
}
