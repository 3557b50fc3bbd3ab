//! What the agent tells of the app's sources during a replay, gathered step by step.

use std::collections::{BTreeMap, BTreeSet};

use retake_privacy::Redactor;
use retake_recording::world::{BodyDecoder, Kind, StreamEvent};
use retake_recording::{Screen, quote};
use retake_report::Happening;
use retake_verdict::Outputs;

use crate::FlipState;

const MAX_OF_A_STEP: usize = 60;
const MAX_NOTICES: usize = 50;
const MAX_SNAPSHOTS: usize = 8;
const MAX_TEXT_CHARS: usize = 400;
const MAX_BODY_CHARS: usize = 2000;
/// Enough of a body to hold all of any credential that begins in the part that is shown.
const READ_BODY_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Timeline {
    /// For the whole replay.
    pub notices: BTreeSet<String>,
    /// The first way in which the order of events was not the recorded one.
    pub disorder: Option<String>,
    pub flip: FlipState,
    /// The app has drawn a random number that the recording lacks.
    pub has_fresh_random: bool,
    /// The latest input was speculative.
    pub is_speculating: bool,
    /// The step that is under way.
    pub step: usize,
    snapshots: Vec<(String, Screen)>,
    /// Their times are the device's uptime.
    happenings: Vec<Happening>,
    left_out: usize,
    /// By stream: the time of the first count, and the sum.
    tallies: BTreeMap<String, (u64, u64)>,
    bodies: BodyDecoder,
}

impl Timeline {
    pub fn note(&mut self, mut event: StreamEvent, outputs: &mut Outputs, redactor: &mut Redactor) {
        self.bodies.decode(&mut event);
        event.teach(redactor);
        // A request to a live server comes twice.
        if event.kind != Kind::Request {
            outputs.note(&event, self.step, self.is_speculating);
        }
        // What is cut short is redacted first, or the start of a value would be left.
        let (at_ms, key) = (event.at.max(0) as u64, event.key.as_str());
        let is_prose = matches!(event.kind, Kind::Exchange | Kind::Notice);
        let key = shortened(&if is_prose { redactor.prose(key) } else { key.to_owned() }, MAX_TEXT_CHARS);
        let stream = shortened(&event.stream, 20);
        let text = match event.kind {
            Kind::Tally if self.tallies.len() < MAX_OF_A_STEP => {
                let count = event.data.get("count").and_then(|count| count.as_u64()).unwrap_or(0);
                let tally = self.tallies.entry(stream).or_insert((at_ms, 0));
                return tally.1 = tally.1.saturating_add(count);
            }
            Kind::Snapshot if self.snapshots.len() < MAX_SNAPSHOTS => {
                let screen = serde_json::from_slice(&event.bytes).ok().map(|mut screen| {
                    redactor.live_screen(&mut screen);
                    (key, screen)
                });
                return self.snapshots.extend(screen);
            }
            Kind::Notice if self.notices.len() < MAX_NOTICES => return self.notices.extend([key]),
            Kind::Exchange => {
                let outcome = event.data.get("outcome").and_then(|outcome| outcome.as_str()).unwrap_or_default();
                format!("{key} → {}", shortened(outcome, 80))
            }
            Kind::Flip => {
                self.flip = serde_json::from_value(key.into()).unwrap_or_default();
                return self.happenings.extend((self.happenings.len() < MAX_OF_A_STEP).then(|| Happening {
                    at_ms,
                    stream,
                    text: self.flip.words().to_owned(),
                    body: None,
                }));
            }
            Kind::Fresh => return self.has_fresh_random = true,
            Kind::Missing => format!("{} did not come", quote(&key)),
            Kind::Unrecorded => format!("{} was never recorded", quote(&key)),
            _ => return,
        };
        if event.kind != Kind::Exchange {
            self.disorder.get_or_insert_with(|| text.clone());
        }
        let start = String::from_utf8_lossy(&event.bytes[..event.bytes.len().min(READ_BODY_BYTES)]);
        let body = (!start.is_empty()).then(|| shortened(&redactor.prose(&start), MAX_BODY_CHARS));
        if self.happenings.len() < MAX_OF_A_STEP {
            self.happenings.push(Happening { at_ms, stream, text, body });
        } else {
            self.left_out += 1;
        }
    }

    /// Those since it was last asked, in order.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        let mut all = std::mem::take(&mut self.happenings);
        let line = |at_ms, stream, text| Happening { at_ms, stream, text, body: None };
        if let (left_out @ 1.., Some(last)) = (std::mem::take(&mut self.left_out), all.last()) {
            all.push(line(last.at_ms, last.stream.clone(), format!("and {left_out} more")));
        }
        for (stream, (at_ms, count)) in std::mem::take(&mut self.tallies) {
            let how = if stream == "schedule" { "in the recorded order" } else { "replayed" };
            all.push(line(at_ms, stream, format!("{count} event{} {how}", if count == 1 { "" } else { "s" })));
        }
        all.sort_by_key(|happening| happening.at_ms);
        all
    }

    pub fn take_snapshots(&mut self) -> Vec<(String, Screen)> {
        std::mem::take(&mut self.snapshots)
    }
}

fn shortened(text: &str, most: usize) -> String {
    let mut short: String =
        text.chars().take(most).map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect();
    short.extend(text.chars().nth(most).map(|_| '…'));
    short
}
