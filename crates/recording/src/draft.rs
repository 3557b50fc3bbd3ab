//! A recording that is still being made: a folder that holds all that has happened so far.
//!
//! Whatever stops the recorder, [`Draft::seal`] can finish it.

mod passwords;
mod revision;

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use retake_privacy::{Redactor, Secrets};
use retake_screen::Frame;

use crate::blob::{BlobId, parse_screen};
use crate::check::Check;
use crate::derive::Deriver;
use crate::error::{RecordingError, damaged};
use crate::file;
use crate::format::{HEADER, JOURNAL, STATE, STREAMS};
use crate::header::{Header, header_json, parse_header};
use crate::journal::{Crash, Entry, Observation};
use crate::journal_line::JournalLine;
use crate::recording::Recording;
use crate::screen::Screen;
use crate::state::AppState;
use crate::step::{Step, SystemAction};
use crate::streams::{self, BodyDecoder, EventKind, StreamEvent};
use passwords::Passwords;

/// A recording under way. All that it writes passes its redactor first, and again when that has learnt more.
pub struct Draft {
    pub redactor: Redactor,
    folder: PathBuf,
    header: Header,
    journal: File,
    streams: BufWriter<File>,
    bodies: BodyDecoder,
    passwords: Passwords,
    /// The saved data that the app started from. It is held unredacted, since what is private is known only in the end.
    state: Option<AppState>,
    /// The agent's latest screen, into which its entries point.
    screen: Screen,
    /// How often what it holds has been redacted anew.
    revision: u32,
}

/// Follows the steps of a draft as it grows.
#[derive(Default)]
pub struct StepFollower {
    deriver: Deriver,
    bytes_read: u64,
    revision: u32,
}

impl StepFollower {
    /// Returns the steps so far, reading only what the journal has gained since the last call.
    pub fn read(&mut self, draft: &Draft) -> Result<&[Step], RecordingError> {
        if self.revision != draft.revision {
            *self = Self { revision: draft.revision, ..Self::default() };
        }
        let (mut journal, mut new) = (File::open(draft.folder.join(JOURNAL))?, Vec::new());
        journal.seek(SeekFrom::Start(self.bytes_read))?;
        self.bytes_read += journal.read_to_end(&mut new)? as u64;
        for line in JournalLine::parse_all(&new) {
            self.deriver.push(line, &|id| parse_screen(&fs::read(draft.folder.join(id.path()))?))?;
        }
        Ok(self.deriver.steps())
    }
}

impl Draft {
    /// Starts a draft in `folder`, which must not exist yet.
    pub fn create(folder: &Path, header: &Header, secrets: Secrets) -> io::Result<Self> {
        fs::create_dir(folder)?;
        fs::create_dir(folder.join("blobs"))?;
        fs::write(folder.join(HEADER), header_json(header)?)?;
        let mut redactor = Redactor::new(secrets);
        if header.redaction.keeps_credentials {
            redactor.keep_credentials();
        }
        Ok(Self {
            redactor,
            folder: folder.to_owned(),
            header: header.clone(),
            journal: File::create_new(folder.join(JOURNAL))?,
            streams: BufWriter::new(File::create_new(folder.join(STREAMS))?),
            bodies: BodyDecoder::default(),
            passwords: Passwords::default(),
            state: None,
            screen: Screen::default(),
            revision: 0,
        })
    }

    /// Returns whether a folder holds a draft.
    pub fn is_draft(folder: &Path) -> bool {
        folder.join(HEADER).is_file() && folder.join(JOURNAL).is_file()
    }

    /// Says which secret the next password field will hold. Otherwise it is named after the field.
    pub fn announce_secret(&mut self, name: &str) {
        self.passwords.announce(name);
    }

    /// Says what the next password field will hold, which is made up and may be kept.
    pub fn disclose(&mut self, text: &str) {
        self.passwords.disclose(text);
    }

    /// Notes that the agent puts bullets wherever a screen shows a password, as those of protocol 3 do.
    pub fn expect_bullets(&mut self) -> io::Result<()> {
        self.header.redaction.has_bullets = true;
        self.write_header()
    }

    /// Records an entry of the agent's journal.
    pub fn observe(&mut self, Entry { time, observation }: Entry) -> io::Result<()> {
        let observation = match observation {
            Observation::Text { field, text } => {
                let text = self.passwords.content(self.screen.node(field), text, &mut self.redactor);
                Observation::Text { field, text: Some(self.noted(self.redactor.data_text(&text))?) }
            }
            Observation::Screen { screen } => {
                self.passwords.end_typing(&mut self.redactor);
                let id = self.put_screen(screen.clone())?;
                self.screen = screen;
                return self.append(&JournalLine::Screen { time, screen: id });
            }
            other => other,
        };
        self.append(&JournalLine::Input(Entry { time, observation }))
    }

    /// Records the saved data that the app starts from.
    pub fn start_from(&mut self, state: &AppState) -> io::Result<()> {
        state.teach(&mut self.redactor).map_err(io::Error::other)?;
        self.state = Some(state.clone());
        self.write_state()
    }

    /// Records events of the streams. They are on disk once it returns.
    pub fn stream(&mut self, events: impl IntoIterator<Item = StreamEvent>) -> io::Result<()> {
        let (mut decoded, was_full) = (Vec::new(), self.redactor.is_full());
        for mut event in events {
            let notice = self.bodies.decode(&mut event);
            event.teach(&mut self.redactor);
            decoded.extend([event].into_iter().chain(notice));
        }
        if let Some(last) = decoded.last().filter(|_| self.redactor.is_full() && !was_full) {
            let key = "the app has more credentials than can be replaced; keep this recording private".to_owned();
            decoded.push(StreamEvent { key, ..StreamEvent::new(last.at, "network", EventKind::Notice) });
        }
        for event in decoded {
            self.redacted(event)?.write(None, &mut self.streams)?;
        }
        self.streams.flush()?;
        self.revise_if_late()
    }

    /// Records something that was done to the device. `time` is when the device had done it.
    pub fn system(&mut self, time: u64, act: &SystemAction) -> io::Result<()> {
        if let SystemAction::Launch(crate::step::Launch { link: Some(link), .. }) = act {
            self.redactor.learn_data(retake_privacy::Direction::Received, link.as_bytes());
        }
        let line = self.redacted_line(JournalLine::System { time, act: act.clone() })?;
        self.append(&line)
    }

    /// Records a check, with the screen that it held on.
    pub fn check(&mut self, time: u64, check: &Check, screen: &Screen) -> io::Result<()> {
        let screen = self.put_screen(screen.clone())?;
        let line = self.redacted_line(JournalLine::Check { time, check: check.clone(), screen })?;
        self.append(&line)
    }

    /// Gives the latest step its screen and its frame.
    pub fn settled(&mut self, time: u64, screen: &Screen, mut frame: Option<Frame>) -> io::Result<()> {
        let id = self.put_screen(screen.clone())?;
        frame.iter_mut().for_each(|frame| self.redactor.frame(frame, screen));
        let frame = frame.map(|frame| self.put(&frame.to_png())).transpose()?;
        self.append(&JournalLine::Settled { time, screen: id, frame })?;
        self.revise_if_late()
    }

    /// Records the crash that ends the recording.
    pub fn crashed(&mut self, time: u64, crash: &Crash) -> io::Result<()> {
        self.append(&JournalLine::Crash { time, crash: crash.redacted(&self.redactor) })
    }

    /// Makes it ready to be sealed. Unless it `is_complete`, it seals as one that was interrupted.
    pub fn end(&mut self, is_complete: bool) -> io::Result<()> {
        self.passwords.end_typing(&mut self.redactor);
        self.redactor.has_learnt().then(|| self.revise()).transpose()?;
        if is_complete { self.append(&JournalLine::End) } else { Ok(()) }
    }

    /// Derives the steps of the draft in `folder`, and writes it as a `.retake` file.
    pub fn seal(folder: &Path, path: &Path) -> Result<Recording, RecordingError> {
        let header = parse_header(&fs::read(folder.join(HEADER))?)?;
        let journal = fs::read(folder.join(JOURNAL))?;
        let blob = |id: BlobId| Ok(fs::read(folder.join(id.path()))?);
        let mut deriver = Deriver::default();
        let mut whole = Vec::new();
        for line in JournalLine::parse_all(&journal) {
            whole.extend(line.to_json().map_err(io::Error::from)?);
            deriver.push(line, &|id| parse_screen(&blob(id)?))?;
        }
        let origin = deriver.origin() as i64;
        let mut recording = deriver.finish(header);
        if folder.join(STATE).exists() {
            recording.start_from(AppState::new(fs::read(folder.join(STATE))?).map_err(|error| damaged(STATE, error))?);
        }
        let streams = |visit: streams::EventVisitor| {
            let mut from = BufReader::new(File::open(folder.join(STREAMS))?);
            streams::read_all(&mut from, true, &mut |event| {
                visit(StreamEvent { at: event.at.saturating_sub(origin), ..event })
            })
        };
        file::write(&recording, &whole, blob, streams, path)?;
        Recording::open(path)
    }

    fn redacted(&mut self, mut event: StreamEvent) -> io::Result<StreamEvent> {
        event.redact(&self.redactor);
        if event.has_text() && !self.redactor.secrets().is_empty() {
            self.note_secrets(&event.bytes)?;
            self.note_secrets(&serde_json::to_vec(&event)?)?;
        }
        Ok(event)
    }

    /// Has the header name the secrets in some redacted data, since a replay needs them.
    fn note_secrets(&mut self, redacted: &[u8]) -> io::Result<()> {
        let is_new = |name: &str| !self.header.secrets.iter().any(|known| known == name);
        if !self.redactor.secrets().names().any(is_new) {
            return Ok(());
        }
        let named = Secrets::named_in(redacted).into_iter();
        let new: Vec<_> = named.filter(|name| self.redactor.secrets().contains(name) && is_new(name)).collect();
        self.header.secrets.extend_from_slice(&new);
        if new.is_empty() { Ok(()) } else { self.write_header() }
    }

    fn noted(&mut self, redacted: String) -> io::Result<String> {
        self.note_secrets(redacted.as_bytes()).map(|()| redacted)
    }

    fn write_header(&self) -> io::Result<()> {
        self.replace(HEADER, |file| file.write_all(&header_json(&self.header)?))
    }

    fn write_state(&self) -> io::Result<()> {
        let state =
            self.state.as_ref().map(|state| state.redacted(&self.redactor)).transpose().map_err(io::Error::other)?;
        state.map_or(Ok(()), |state| self.replace(STATE, |file| file.write_all(state.bytes())))
    }

    /// Replaces a file atomically, so that whenever the recorder stops it is the old one or the new.
    fn replace(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        write(&mut file)?;
        file.into_inner()?.persist(self.folder.join(name)).map(drop).map_err(io::Error::from)
    }

    fn put_screen(&mut self, mut screen: Screen) -> io::Result<BlobId> {
        self.redactor.learn_screen(&screen);
        self.redactor.recorded_screen(&mut screen);
        let (json, shown) = (serde_json::to_vec(&screen)?, self.redactor.shown_credentials());
        if shown != self.header.redaction.shown {
            self.header.redaction.shown = shown;
            self.write_header()?;
        }
        self.note_secrets(&json)?;
        self.put(&json)
    }

    fn put(&self, content: &[u8]) -> io::Result<BlobId> {
        let id = BlobId::of(content);
        let path = self.folder.join(id.path());
        if !path.exists() {
            fs::write(path, content)?;
        }
        Ok(id)
    }

    fn append(&mut self, line: &JournalLine) -> io::Result<()> {
        self.journal.write_all(&line.to_json()?)
    }
}
