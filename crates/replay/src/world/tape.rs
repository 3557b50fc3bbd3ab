//! Lays a recording's streams out as files for the agent, with each event tied to the step that it came after.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use retake_device::Cue;
use retake_privacy::Redactor;
use retake_recording::step::SystemAct;
use retake_recording::world::{BodyDecoder, BodyEncoder, Kind, STREAMS, StreamEvent};
use retake_recording::{Action, Recording, RecordingError, Step};
use retake_verdict::Outputs;

use crate::options::ReplayOptions;

/// How many questions get an answer even before the step in which they were first asked.
const MAX_DEFAULTS: usize = 2000;
const MAX_SNAPSHOTS_OF_A_STEP: usize = 8;
const MAX_ZONE_CHARS: usize = 64;

/// What the host keeps of it.
pub(super) struct Tape {
    /// One for each step.
    pub cues: Vec<Cue>,
    /// By step: the name of each snapshot, in order. [`snapshot_file`] names its screen.
    pub snapshots: HashMap<usize, Vec<String>>,
    pub outputs: Outputs,
}

pub(super) fn snapshot_file(step: usize, index: usize) -> String {
    format!("{step}-{index}.snapshot")
}

/// `own` takes what the device is not to get.
pub(super) fn lay_out(
    recording: &Recording,
    options: &ReplayOptions,
    folder: &Path,
    own: &Path,
    redactor: &mut Redactor,
) -> Result<Tape, RecordingError> {
    let cue = |(step, Step { at, .. }): (usize, &Step)| Cue { step, at: *at as i64, ..Cue::default() };
    let mut tape = Tape {
        cues: recording.steps.iter().enumerate().map(cue).collect(),
        snapshots: HashMap::new(),
        outputs: Outputs::default(),
    };
    let mut reels = Reels { folder, files: HashMap::new(), defaults: HashSet::new() };
    let (mut dates, mut requests) = (BTreeMap::new(), BodyDecoder::default());
    let (mut decoder, mut encoder) = (BodyDecoder::default(), BodyEncoder::default());
    recording.each_event_by_step(|mut event, step| {
        let is_launch = matches!(recording.steps[step].action, Action::System(SystemAct::Launch(_)));
        let is_in_the_act =
            event.at <= recording.steps[step].at as i64 && matches!(recording.steps[step].action, Action::System(_));
        match event.kind {
            Kind::Act | Kind::Start if is_in_the_act => tape.cues[step].at = event.at,
            Kind::Date => {
                let wall = event.data.get("wall").and_then(|wall| wall.as_i64()).unwrap_or(0);
                dates.insert(
                    step,
                    (wall.saturating_sub(event.at), event.key.chars().take(MAX_ZONE_CHARS).collect::<String>()),
                );
            }
            Kind::Snapshot => {
                let names = tape.snapshots.entry(step).or_default();
                if names.len() < MAX_SNAPSHOTS_OF_A_STEP {
                    std::fs::write(own.join(snapshot_file(step, names.len())), &event.bytes)?;
                    names.push(event.key);
                }
            }
            // Nothing waits for what a live source may never send.
            Kind::Turn
                if STREAMS.contains(&event.key.as_str()) && options.live.iter().any(|live| live.covers(&event.key)) => {
            }
            // The step itself opens that link.
            Kind::Redirect if is_launch => {}
            _ => {
                // Real credentials must not show in the report, and stand-ins not on one side of a comparison only.
                let teaches = recording.header.redaction.keeps_credentials || !options.is_of_recorded_build(recording);
                if teaches && event.stream == "network" {
                    let mut decoded = event.clone();
                    decoder.decode(&mut decoded);
                    decoded.teach(redactor);
                }
                tape.outputs.note_recorded(&event, step, &mut requests, &options.secrets);
                event.reveal(&options.secrets);
                encoder.encode(&mut event)?;
                reels.add(event, step)?;
            }
        }
        Ok(())
    })?;
    reels.files.values_mut().try_for_each(Write::flush)?;
    for cue in &mut tape.cues {
        if let Some((_, (at_zero, zone))) = dates.range(..=cue.step).next_back() {
            (cue.wall, cue.zone) = (at_zero.saturating_add(cue.at), Some(zone.clone()));
        }
    }
    Ok(tape)
}

struct Reels<'a> {
    folder: &'a Path,
    files: HashMap<String, BufWriter<File>>,
    defaults: HashSet<(String, String)>,
}

impl Reels<'_> {
    fn add(&mut self, mut event: StreamEvent, step: usize) -> io::Result<()> {
        let (reel, key) = match event.kind {
            // The stream's name is part of a file's, and a recording may come from anyone.
            _ if !STREAMS.contains(&event.stream.as_str()) && event.stream != "schedule" => return Ok(()),
            Kind::Push => ("push", None),
            Kind::Answer | Kind::Draw | Kind::Redirect => ("answer", None),
            Kind::Turn => ("turn", None),
            Kind::Request => ("exchange", Some("request")),
            Kind::Response => ("exchange", Some("response")),
            Kind::Body => ("exchange", Some("body")),
            _ => return Ok(()),
        };
        key.into_iter().for_each(|key| key.clone_into(&mut event.key));
        let has_room = self.defaults.len() < MAX_DEFAULTS;
        if event.kind == Kind::Answer && has_room && self.defaults.insert((event.stream.clone(), event.key.clone())) {
            self.write(&event, "default", step)?;
        }
        self.write(&event, reel, step)
    }

    fn write(&mut self, event: &StreamEvent, reel: &str, step: usize) -> io::Result<()> {
        let file = match self.files.entry(format!("{}.{reel}", event.stream)) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(new) => {
                let file = File::create(self.folder.join(new.key()))?;
                new.insert(BufWriter::new(file))
            }
        };
        event.write(Some(step as i64), file)
    }
}
