//! What an app gives out, whatever its layout: toasts, requests, intents, and the data that it stores.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use retake_align::wording::{Wording, digits};
use retake_privacy::{HIDDEN, Redactor, Secrets};
use retake_recording::world::{BodyDecoder, Kind as Event, StreamEvent};
use retake_recording::{ExpectationKind as Kind, Recording, RecordingError};
use serde::{Deserialize, Serialize};

use crate::ignoring::{is_ignored_text, is_of_a_library};
use crate::pattern::{is_binary, is_same_but_for_credentials, words};
use crate::{Contradiction, End, Finding, Judge, Status, Trace, Unobservable, Waiver, tolerance};

/// So many outputs of one run are kept, and so many bytes of their texts.
const MAX_OUTPUTS: usize = 50_000;
const MAX_BYTES: usize = 32 << 20;
const MAX_BODY_BYTES: usize = 32 << 10;
/// Pairing what is left of one table costs the square of its number, and so many differences already tell the verdict.
const MAX_PAIRED: usize = 300;
/// What a request that changes nothing is said to be of.
pub(crate) const READ: &str = "read";
/// An HTTP client sets these by itself, and its next version may set them otherwise.
const CLIENT_HEADERS: [&str; 9] = [
    "Accept-Encoding",
    "Connection",
    "Content-Length",
    "Content-Type",
    "Host",
    "If-Modified-Since",
    "If-None-Match",
    "Transfer-Encoding",
    "User-Agent",
];

/// A toast, a request, an intent for another app, or something that was stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Output {
    pub step: usize,
    pub kind: Kind,
    /// The table or folder of what was stored.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub of: String,
    #[serde(flatten)]
    pub wording: Wording,
    /// The step in which what was stored was changed or deleted again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<usize>,
    /// It came while the replay was making a speculative move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_speculative: bool,
}

/// The outputs of a recording or of a replay, in order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outputs {
    pub all: Vec<Output>,
    /// When the app's data was last read, in milliseconds.
    pub stored_at: Option<i64>,
    /// There were more than are kept.
    pub is_cut: bool,
    #[serde(skip)]
    bytes: usize,
}

impl Outputs {
    /// Reads a recording's. `secrets` are put in, as a replayed app has them, so that both are redacted alike.
    pub fn of(recording: &Recording, secrets: &Secrets) -> Result<Self, RecordingError> {
        let (mut outputs, mut decoder) = (Self::default(), BodyDecoder::default());
        recording.each_event_by_step(|event, step| {
            outputs.note_recorded(&event, step, &mut decoder, secrets);
            Ok(())
        })?;
        Ok(outputs)
    }

    pub fn note_recorded(&mut self, event: &StreamEvent, step: usize, decoder: &mut BodyDecoder, secrets: &Secrets) {
        if event.kind != Event::Request {
            return self.note(event, step, false);
        }
        let mut request = event.clone();
        decoder.decode(&mut request);
        request.reveal(secrets);
        self.note(&request, step, false);
    }

    /// A request's body must have been decoded.
    pub fn note(&mut self, event: &StreamEvent, step: usize, is_speculative: bool) {
        let output =
            |kind, of: &str, wording| Output { step, kind, of: of.to_owned(), wording, until: None, is_speculative };
        match event.kind {
            Event::Stored => {
                self.stored_at = Some(event.at);
                let lines = String::from_utf8_lossy(&event.bytes);
                for (place, text) in self.note_unchanged(lines.lines().filter_map(|line| line.split_once('\t')), step) {
                    self.push(output(Kind::Stored, place, Wording::new(text)));
                }
            }
            Event::Shown => {
                let sources: Wording = serde_json::from_value(event.data.clone().into()).unwrap_or_default();
                self.push(output(Kind::Toast, "", Wording { text: event.key.clone(), ..sources }));
            }
            Event::Sent => self.push(output(Kind::Intent, "", Wording::new(&event.key))),
            Event::Request | Event::Exchange => {
                let text = request_text(event);
                let is_read = ["GET ", "HEAD ", "OPTIONS "].iter().any(|method| text.starts_with(method));
                self.push(output(Kind::Request, if is_read { READ } else { "" }, Wording::new(text)));
            }
            _ => {}
        }
    }

    /// Ends what is stored no more, and gives what is new.
    fn note_unchanged<'t>(
        &mut self,
        stored: impl Iterator<Item = (&'t str, &'t str)>,
        step: usize,
    ) -> Vec<(&'t str, &'t str)> {
        let (mut stored, mut counts) = (Vec::from_iter(stored), HashMap::<(&str, &str), usize>::new());
        stored.iter().for_each(|&item| *counts.entry(item).or_default() += 1);
        let mut counts: HashMap<_, _> =
            counts.into_iter().map(|((place, text), count)| (format!("{place}\t{text}"), count)).collect();
        let mut take = |place: &str, text: &str| {
            counts.get_mut(&format!("{place}\t{text}")).filter(|count| **count > 0).map(|count| *count -= 1)
        };
        for earlier in self.all.iter_mut().filter(|one| one.kind == Kind::Stored && one.until.is_none()) {
            earlier.until = take(&earlier.of, &earlier.wording.text).map_or(Some(step), |()| None);
        }
        stored.retain(|(place, text)| take(place, text).is_some());
        stored
    }

    fn push(&mut self, output: Output) {
        self.bytes += output.wording.text.len();
        self.is_cut |= self.all.len() == MAX_OUTPUTS || self.bytes > MAX_BYTES;
        self.all.extend((!self.is_cut).then_some(output));
    }

    pub(crate) fn redacted(&self, redactor: &Redactor) -> Self {
        let redacted = |output: &Output| {
            let text = redactor.prose(&output.wording.text);
            let wording = if text == output.wording.text { output.wording.clone() } else { Wording::new(text) };
            Output { of: redactor.reported_text(&output.of), wording, ..output.clone() }
        };
        Self { all: self.all.iter().map(redacted).collect(), ..*self }
    }
}

/// The method, the URL, the body and the app's own headers.
fn request_text(event: &StreamEvent) -> String {
    let data = |name| event.data.get(name).and_then(|value| value.as_str()).unwrap_or_default();
    let line =
        if event.kind == Event::Request { format!("{} {}", data("method"), data("url")) } else { event.key.clone() };
    let mut body = escaped(&event.bytes[..event.bytes.len().min(MAX_BODY_BYTES)]);
    // A client makes up the boundary between the parts of a form.
    if let Some(boundary) = body.strip_prefix("--").and_then(|rest| Some(rest.split_once("\r\n")?.0.to_owned())) {
        body = body.replace(&boundary, "");
    }
    let is_own = |(name, _): &(&str, &str)| !CLIENT_HEADERS.iter().any(|other| name.eq_ignore_ascii_case(other));
    let headers = event.headers().filter(is_own).map(|(name, value)| format!(" | {}: {value}", name.to_lowercase()));
    let text = format!("{line} {body}").trim_end().to_owned() + &String::from_iter(headers.collect::<BTreeSet<_>>());
    // A replayed app sends its own credentials as they really are.
    let stand_ins = event.data.get("own_stand_ins").and_then(|all| all.as_array()).into_iter().flatten();
    stand_ins
        .filter_map(|one| one.as_str())
        .filter(|it| !it.is_empty())
        .fold(text, |text, one| text.replace(one, HIDDEN))
}

/// The bytes as text, with `\xNN` for each that is not UTF-8, so that no two values read alike.
fn escaped(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

impl Judge<'_> {
    /// Whether the recording's agent told of toasts and intents, as those of formats 1 and 2 did not.
    pub(crate) fn reports_toasts(&self) -> bool {
        self.recording.header.streams && !self.recording.header.redaction.has_bullets
    }

    /// Outputs are compared once a replay has ended, since one may come a step later on another device.
    pub(crate) fn outputs(&self, recorded: &Outputs, trace: &Trace) -> Vec<Finding> {
        let (recording, live) = (self.recording, &trace.outputs);
        if trace.end != End::Finished || !recording.header.streams || recording.header.flip.is_some() {
            return Vec::new();
        } else if recorded.is_cut || live.is_cut {
            let status = Status::Unobservable(Unobservable::OverLimit);
            return vec![Finding::new(
                recording.steps.len() - 1,
                Kind::Request,
                "",
                [Some("all that it did"), None],
                status,
            )];
        }
        // A recording that ends early does not tell what its last step would have done.
        let is_whole = recording.complete && recording.crash.is_none();
        // Calibration must compare all that an exact replay will, or it would not learn what is unsteady there.
        let is_exact = self.reproduces()
            && (self.is_calibrated() || self.is_recorded_build())
            && trace.steps.iter().all(|step| self.is_on_time(step));
        let is_compared = |output: &&Output| {
            let is_known = match output.kind {
                Kind::Stored => {
                    let package = &recording.header.app.package;
                    let mut names =
                        output.of.split('/').chain(output.of.ends_with('/').then_some(&*output.wording.text));
                    is_whole
                        && recorded.stored_at.and(live.stored_at).is_some()
                        && (is_exact || output.until.is_none())
                        // Analytics keep what they know of the device in hidden files.
                        && !names.any(|name| is_of_a_library(name, package) || (!is_exact && name.starts_with('.')))
                }
                Kind::Request => true,
                _ => self.reports_toasts(),
            };
            is_known
                && (is_whole || output.step + 1 < recording.steps.len())
                && ![&output.of, &output.wording.text].iter().any(|text| is_ignored_text(text, &self.setup.ignored))
        };
        let [recorded, live] = [recorded, live].map(|outputs| outputs.redacted(self.redactor));
        let mut groups = BTreeMap::<_, [Vec<&Output>; 2]>::new();
        for (side, outputs) in [&recorded, &live].into_iter().enumerate() {
            let mut reads = HashSet::new();
            // A read that is made again, as a cache decides, asks for nothing new.
            for output in
                outputs.all.iter().filter(is_compared).filter(|it| it.of != READ || reads.insert(&it.wording.text))
            {
                groups.entry((output.kind, &output.of, output.until.is_some())).or_default()[side].push(output);
            }
        }
        let pairs = groups.into_values().flat_map(|[recorded, live]| pair(recorded, live));
        pairs.map(|(was, is)| self.output_finding(was, is, trace)).collect()
    }

    fn output_finding(&self, was: Option<&Output>, is: Option<&Output>, trace: &Trace) -> Finding {
        let own = was.or(is).expect("a pair has a side");
        let last = self.recording.steps.len() - 1;
        let status = match (was, is) {
            (Some(was), Some(is)) if was.kind == Kind::Toast => {
                let status = self.compare(&was.wording, &is.wording);
                self.allowing_for_position(status, [&was.wording.text, &is.wording.text], last)
            }
            (Some(was), Some(is)) => self.compare_data(was.kind, [&was.wording.text, &is.wording.text], last),
            (Some(_), None) => Status::Contradicted(Contradiction::Missing),
            (None, _) => Status::Contradicted(Contradiction::Unexpected),
        };
        let is_skipped = was.is_some_and(|was| trace.steps.get(was.step).is_some_and(|step| step.is_skipped));
        let status = match status {
            // Which pictures and pages are fetched depends on what fits, and the screen shows what came of them.
            Status::Contradicted(_) if own.of == READ && !(self.is_own_device() && self.setup.keeps_pace) => {
                Status::Unobservable(Unobservable::OtherLayout)
            }
            Status::Contradicted(_) if is.is_some_and(|is| is.is_speculative) => {
                Status::Unobservable(Unobservable::Speculative)
            }
            Status::Contradicted(_) if was.zip(is).is_some_and(|(was, is)| self.describes_the_device([was, is])) => {
                Status::Waived(Waiver::Device)
            }
            Status::Contradicted(_) if is_skipped => Status::Unobservable(Unobservable::Skipped),
            status => status,
        };
        Finding::new(own.step.min(last), own.kind, &own.of, [was, is].map(|it| it.map(|it| &*it.wording.text)), status)
    }

    /// Whether both are binary and name their own devices. What else they say of those has no words to compare.
    fn describes_the_device(&self, outputs: [&Output; 2]) -> bool {
        let Some(own) = self.recording.header.device.as_ref().filter(|own| own.name != self.setup.device.name) else {
            return false;
        };
        outputs.iter().zip([own, &self.setup.device]).all(|(output, device)| {
            let text = &output.wording.text;
            is_binary(text) && tolerance::names_the_model(text, device)
        })
    }

    /// How a text that no screen shows stands to the recorded one.
    pub(crate) fn compare_data(&self, kind: Kind, texts: [&str; 2], index: usize) -> Status {
        match self.waiver(texts) {
            _ if texts[0] == texts[1] || is_same_but_for_credentials(texts[0], texts[1]) => Status::Confirmed,
            Some(waiver) => Status::Waived(waiver),
            None if self.is_translated() && may_be_translated(kind, texts) => {
                Status::Unobservable(Unobservable::LocalFormat)
            }
            None => self.allowing_for_position(Status::Contradicted(Contradiction::Differs), texts, index),
        }
    }
}

/// Whether two outputs differ only in words, as when an app stores or sends a name that it has translated.
///
/// An app may also keep a number as it has shown it. A server cannot read "4,50" for "4.50", so a request may not.
fn may_be_translated(kind: Kind, texts: [&str; 2]) -> bool {
    let numbers = |text| Vec::from_iter(words(text).into_iter().filter(|word| word.contains(char::is_numeric)));
    digits(texts[0]) == digits(texts[1]) && (kind != Kind::Request || numbers(texts[0]) == numbers(texts[1]))
}

type Pair<'a> = (Option<&'a Output>, Option<&'a Output>);

/// Equal texts go together, and then those that have the most words in common.
fn pair<'a>(recorded: Vec<&'a Output>, live: Vec<&'a Output>) -> Vec<Pair<'a>> {
    let mut by_text = HashMap::<&str, Vec<usize>>::new();
    live.iter()
        .enumerate()
        .rev()
        .for_each(|(index, output)| by_text.entry(&output.wording.text).or_default().push(index));
    let (mut live, mut pairs, mut left) = (Vec::from_iter(live.into_iter().map(Some)), Vec::new(), Vec::new());
    for was in recorded {
        match by_text.get_mut(&*was.wording.text).and_then(Vec::pop) {
            Some(index) => pairs.push((Some(was), live[index].take())),
            None => left.push(Some(was)),
        }
    }
    live.retain(Option::is_some);
    let bags = |outputs: &[Option<&'a Output>]| -> Vec<HashSet<&'a str>> {
        let bag =
            |output: &&'a Output| words(&output.wording.text).into_iter().chain(output.wording.resources()).collect();
        outputs.iter().flatten().take(MAX_PAIRED).map(bag).collect()
    };
    let (ours, theirs) = (bags(&left), bags(&live));
    let mut candidates: Vec<_> = (0..ours.len()).flat_map(|was| (0..theirs.len()).map(move |is| (was, is))).collect();
    candidates.sort_by_cached_key(|&(was, is)| (ours[was].symmetric_difference(&theirs[is]).count(), was.abs_diff(is)));
    for (was, is) in candidates {
        if left[was].is_some() && live[is].is_some() {
            pairs.push((left[was].take(), live[is].take()));
        }
    }
    pairs.extend(left.into_iter().flatten().map(|was| (Some(was), None)));
    pairs.extend(live.into_iter().flatten().map(|is| (None, Some(is))));
    pairs
}
