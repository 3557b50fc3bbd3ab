//! The `.retake` file, as docs/recording-format.md specifies it.

mod fused;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::blob::BlobId;
use crate::draft::Line;
use crate::flow::Op;
use crate::header::{FORMAT_VERSION, Header, Redaction, StartState};
use crate::recording::{RecordedCrash, Recording};
use crate::screen::{NodeRef, Screen};
use crate::step::{Action, Step};
use crate::text::quote;
use crate::world::{self, AppState, Kind, Visit};

const FORMAT: &str = "retake";
/// The version in which a script is written, since no later one has changed anything that a script holds.
const SCRIPT_VERSION: u32 = 2;
pub(crate) const HEADER: &str = "header.json";
const EVENTS: &str = "events.jsonl";
pub(crate) const JOURNAL: &str = "journal.jsonl";
pub(crate) const STREAMS: &str = "streams.bin";
pub(crate) const STATE: &str = "state.zip";
const MAX_NOTICES: usize = 100;
const MAX_NOTICE_CHARS: usize = 400;

/// The most that the events or the journal may unpack to.
const MAX_ENTRY_BYTES: u64 = 256 << 20;
/// A screen or a frame is read into memory whole. This is the most that a device can send at once.
const MAX_BLOB_BYTES: u64 = 80 << 20;
/// The header and each event are read into memory whole. A gesture that lasts for ten minutes has under half of this.
const MAX_OBJECT_BYTES: u64 = 16 << 20;
/// More than a step a second for a day. A step takes far more memory than its shortest line does.
const MAX_STEPS: usize = 100_000;
const MAX_DURATION_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub recording_bytes: u64,
    pub unpacked_bytes: u64,
    /// For a flow with its sub-flows, or any other script.
    pub script_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { recording_bytes: 2 << 30, unpacked_bytes: 8 << 30, script_bytes: 1 << 20 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("this is not a Retake recording")]
    NotARecording,
    #[error("the recording is damaged: {0}")]
    Damaged(String),
    #[error("the recording is in format version {0}, and this Retake reads up to {FORMAT_VERSION}; update Retake")]
    Newer(u64),
    #[error("the recording passes the limit of {limit} bytes for {what}")]
    TooLarge { what: &'static str, limit: u64 },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl RecordingError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotARecording => "not_a_recording",
            Self::Damaged(_) => "damaged_recording",
            Self::Newer(_) => "newer_recording",
            Self::TooLarge { .. } => "recording_too_large",
            Self::Io(_) => "unreadable_file",
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<H> {
    format: String,
    version: u64,
    #[serde(flatten)]
    header: H,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event<S> {
    Step(S),
    Crash(RecordedCrash),
    End { complete: bool },
}

#[derive(Debug)]
pub(crate) struct Archive(Mutex<ZipArchive<BufReader<File>>>);

impl Archive {
    pub(crate) fn blob(&self, id: BlobId) -> Result<Vec<u8>, RecordingError> {
        let content = self.entry(&id.path(), MAX_BLOB_BYTES)?;
        if BlobId::of(&content) == id { Ok(content) } else { Err(damaged(&id.path(), "its hash is wrong")) }
    }

    pub(crate) fn journal(&self) -> Result<Vec<u8>, RecordingError> {
        self.entry(JOURNAL, MAX_ENTRY_BYTES)
    }

    pub(crate) fn streams(&self, visit: Visit) -> Result<(), RecordingError> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_name(STREAMS).map_err(|error| damaged(STREAMS, error))?;
        let size = entry.size();
        world::read_all(&mut BufReader::new(entry.take(size.saturating_add(1))), false, visit)
    }

    fn entry(&self, name: &str, limit: u64) -> Result<Vec<u8>, RecordingError> {
        let mut content = Vec::new();
        self.stream(name, limit, |entry| entry.read_to_end(&mut content).map_err(|error| damaged(name, error)))?;
        Ok(content)
    }

    /// Lets `read` take an entry piece by piece, and then checks the size and the checksum of all of it.
    fn stream<T>(
        &self,
        name: &str,
        limit: u64,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T, RecordingError>,
    ) -> Result<T, RecordingError> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => RecordingError::Damaged(format!("it lacks {name}")),
            error => damaged(name, error),
        })?;
        let size = entry.size();
        if size > limit {
            return Err(RecordingError::TooLarge { what: "one entry", limit });
        }
        let mut content = BufReader::new(entry.take(size + 1));
        let found = read(&mut content)?;
        io::copy(&mut content, &mut io::sink()).map_err(|error| damaged(name, error))?;
        if content.get_ref().limit() == 1 { Ok(found) } else { Err(damaged(name, "its size is wrong")) }
    }
}

pub(crate) fn damaged(place: &str, why: impl ToString) -> RecordingError {
    RecordingError::Damaged(format!("{place}: {}", quote(&why.to_string()).trim_matches('"')))
}

fn parse<T: DeserializeOwned>(place: &str, json: &[u8]) -> Result<T, RecordingError> {
    serde_json::from_slice(json).map_err(|error| damaged(place, error))
}

pub(crate) fn parse_screen(json: &[u8]) -> Result<Screen, RecordingError> {
    let screen: Screen = parse("a screen", json)?;
    screen.validate().map_err(|error| RecordingError::Damaged(error.to_string()))?;
    Ok(screen)
}

pub(crate) fn parse_header(json: &[u8]) -> Result<Header, RecordingError> {
    #[derive(Deserialize)]
    struct Anything {}
    let Versioned { format, version, header: Anything {} } = parse(HEADER, json)?;
    match version {
        _ if format != FORMAT => Err(RecordingError::NotARecording),
        0 => Err(damaged(HEADER, "there is no version 0")),
        1 | 2 => {
            let header = parse::<Versioned<Header>>(HEADER, json)?.header;
            let has_run = header.device.is_some();
            Ok(Header {
                redaction: Redaction { keeps_credentials: has_run, has_bullets: has_run, shown: Vec::new() },
                ..header
            })
        }
        3 => Ok(parse::<Versioned<Header>>(HEADER, json)?.header),
        _ => Err(RecordingError::Newer(version)),
    }
}

pub(crate) fn header_json(header: &Header) -> io::Result<Vec<u8>> {
    // A server knows a flow by the hash of its sealed file, and keeps its baselines by that.
    let is_script = header.device.is_none() && !header.streams && header.start == StartState::Clean;
    let version = if is_script { SCRIPT_VERSION } else { FORMAT_VERSION };
    Ok(serde_json::to_vec_pretty(&Versioned { format: FORMAT.to_owned(), version: version.into(), header })?)
}

pub(crate) fn read(path: &Path, limits: &Limits) -> Result<Recording, RecordingError> {
    let archive = open(path, limits)?;
    let mut recording = Recording::new(parse_header(&archive.entry(HEADER, MAX_OBJECT_BYTES)?)?, Vec::new());
    archive.stream(EVENTS, MAX_ENTRY_BYTES, |events| read_events(events, &mut recording))?;
    check_times(&recording)?;
    check_blobs(&recording.steps, &archive)?;
    archive.stream(JOURNAL, MAX_ENTRY_BYTES, |_| Ok(()))?;
    if recording.header.start == StartState::Saved {
        let state = archive.entry(STATE, AppState::MAX_BYTES)?;
        recording.state = Some(AppState::new(state).map_err(|error| damaged(STATE, error))?);
    }
    if recording.header.streams {
        take_stock(&archive, &mut recording)?;
    }
    Ok(Recording { archive: Some(archive), ..recording })
}

fn read_events(events: &mut dyn BufRead, recording: &mut Recording) -> Result<(), RecordingError> {
    let (mut line, mut ended) = (Vec::new(), false);
    for number in 1_u64.. {
        line.clear();
        let length = events.take(MAX_OBJECT_BYTES + 1).read_until(b'\n', &mut line);
        let place = || format!("{EVENTS} line {number}");
        match length.map_err(|error| damaged(EVENTS, error))? as u64 {
            0 => break,
            length if length > MAX_OBJECT_BYTES => {
                return Err(damaged(&place(), format!("it is longer than {MAX_OBJECT_BYTES} bytes")));
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => {}
        }
        match parse(&place(), line.trim_ascii_end())? {
            _ if ended => return Err(damaged(&place(), "it follows the end")),
            Event::Step(_) if recording.steps.len() == MAX_STEPS => {
                return Err(damaged(EVENTS, format!("it has more than {MAX_STEPS} steps")));
            }
            Event::Step(step) => recording.steps.push(step),
            Event::Crash(crash) => recording.crash = Some(crash),
            Event::End { complete } => (recording.complete, ended) = (complete, true),
        }
    }
    if ended { Ok(()) } else { Err(damaged(EVENTS, "it is cut off")) }
}

fn take_stock(archive: &Archive, recording: &mut Recording) -> Result<(), RecordingError> {
    archive.streams(&mut |event| {
        match event.kind {
            Kind::Notice if recording.notices.len() < MAX_NOTICES => {
                recording.notices.extend([event.key.chars().take(MAX_NOTICE_CHARS).collect()])
            }
            Kind::Notice | Kind::Response | Kind::Body | Kind::Sent => {}
            Kind::Answer if event.stream == "network" => {}
            _ if world::STREAMS.contains(&event.stream.as_str()) || event.kind == Kind::Turn => {
                *recording
                    .streams
                    .entry(if event.kind == Kind::Turn { "schedule".to_owned() } else { event.stream })
                    .or_default() += 1;
            }
            _ => {}
        }
        Ok(())
    })
}

fn open(path: &Path, limits: &Limits) -> Result<Archive, RecordingError> {
    let mut file = BufReader::new(File::open(path)?);
    if file.get_ref().metadata()?.len() > limits.recording_bytes {
        return Err(RecordingError::TooLarge { what: "a recording", limit: limits.recording_bytes });
    }
    // The header is written first, so its name shows even in a file that has lost its directory.
    let is_ours = file.fill_buf()?.get(30..).is_some_and(|name| name.starts_with(HEADER.as_bytes()));
    let zip = match ZipArchive::new(file) {
        Ok(zip) if is_ours || zip.index_for_name(HEADER).is_some() => zip,
        Err(_) if is_ours => return Err(RecordingError::Damaged("it is cut off, or its directory is lost".to_owned())),
        _ => return Err(RecordingError::NotARecording),
    };
    if zip.decompressed_size().is_some_and(|size| size > limits.unpacked_bytes.into()) {
        return Err(RecordingError::TooLarge { what: "an unpacked recording", limit: limits.unpacked_bytes });
    }
    Ok(Archive(Mutex::new(zip)))
}

fn check_times(recording: &Recording) -> Result<(), RecordingError> {
    let mut latest = 0;
    for (index, step) in recording.steps.iter().enumerate() {
        let offsets: Vec<u64> = match &step.action {
            Action::Gesture(gesture) => gesture.touches.iter().map(|touch| touch.after).collect(),
            Action::Text { edits } => edits.iter().map(|edit| edit.after).collect(),
            Action::Keys { keys } => keys.iter().map(|key| key.after).collect(),
            Action::Command(command) => offsets_of(&command.op),
            _ => vec![0],
        };
        let end =
            step.at.saturating_add(offsets.last().copied().unwrap_or(0)).max(step.after.map_or(0, |after| after.at));
        if offsets.is_empty() || !offsets.is_sorted() || step.at < latest || end > MAX_DURATION_MS {
            return Err(damaged(
                &format!("step {}", index + 1),
                "its times are missing, out of order or past 24 hours",
            ));
        }
        latest = step.at;
    }
    match &recording.crash {
        Some(crash) if crash.at > MAX_DURATION_MS => Err(damaged("the crash", "its time is past 24 hours")),
        _ => Ok(()),
    }
}

fn offsets_of(op: &Op) -> Vec<u64> {
    match op {
        Op::Gesture { gesture, .. } => gesture.touches.iter().map(|touch| touch.after).collect(),
        Op::Keys { keys } => keys.iter().map(|key| key.after).collect(),
        _ => vec![0],
    }
}

/// Every screen and frame is there and sound, and every target is a node of its screen.
fn check_blobs(steps: &[Step], archive: &Archive) -> Result<(), RecordingError> {
    let mut screens: BTreeMap<BlobId, Vec<NodeRef>> =
        steps.iter().flat_map(Step::screens).map(|id| (id, vec![])).collect();
    for step in steps {
        let second = if let Action::Gesture(gesture) = &step.action { gesture.second.as_deref() } else { None };
        for target in step.target.iter().chain(second) {
            let before = step.before.ok_or_else(|| damaged(EVENTS, "a target has no screen"))?;
            screens.entry(before).or_default().push(target.node);
        }
    }
    for (id, targets) in screens {
        let screen = parse_screen(&archive.blob(id)?)?;
        if targets.iter().any(|&at| screen.node(at).is_none()) {
            return Err(damaged(EVENTS, "a target is not in its screen"));
        }
    }
    let frames: BTreeSet<BlobId> = steps.iter().filter_map(Step::frame).collect();
    frames.into_iter().try_for_each(|id| match archive.blob(id)?.starts_with(b"\x89PNG\r\n\x1a\n") {
        true => Ok(()),
        false => Err(damaged(&id.path(), "it is not a PNG")),
    })
}

pub(crate) fn write(
    recording: &Recording,
    journal: &[u8],
    blob: impl Fn(BlobId) -> Result<Vec<u8>, RecordingError>,
    streams: impl FnOnce(Visit) -> Result<(), RecordingError>,
    path: &Path,
) -> Result<(), RecordingError> {
    check_times(recording)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made by `File::create`, so that it gets the user's usual permissions.
    let file = tempfile::Builder::new().prefix(".retake").make_in(folder, |path| File::create_new(path))?;
    let mut zip = ZipWriter::new(fused::Fused::new(BufWriter::new(file.as_file())));
    put(&mut zip, HEADER, &header_json(&recording.header)?)?;
    put(&mut zip, EVENTS, &events_json(recording)?)?;
    put(&mut zip, JOURNAL, journal)?;
    if let Some(state) = &recording.state {
        put(&mut zip, STATE, state.bytes())?;
    }
    if recording.header.streams {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        zip.start_file(STREAMS, options.compression_level(Some(1)).large_file(true)).map_err(io::Error::other)?;
        let mut out = BufWriter::new(&mut zip);
        streams(&mut |event| Ok(event.write(None, &mut out)?))?;
        out.into_inner().map_err(io::Error::from)?;
    }
    let of_steps = recording.steps.iter().flat_map(|step| step.screens().chain(step.frame()));
    let of_journal = Line::parse_all(journal).filter_map(|line| line.screen());
    for id in of_steps.chain(of_journal).collect::<BTreeSet<_>>() {
        put(&mut zip, &id.path(), &blob(id)?)?;
    }
    zip.finish().map_err(io::Error::other)?.flush()?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}

fn put(zip: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    zip.start_file(name, options).map_err(io::Error::other)?;
    zip.write_all(content)
}

fn events_json(recording: &Recording) -> io::Result<Vec<u8>> {
    let end = [recording.crash.clone().map(Event::Crash), Some(Event::End { complete: recording.complete })];
    let mut lines = Vec::new();
    for event in recording.steps.iter().map(Event::Step).chain(end.into_iter().flatten()) {
        serde_json::to_writer(&mut lines, &event)?;
        lines.push(b'\n');
    }
    Ok(lines)
}
