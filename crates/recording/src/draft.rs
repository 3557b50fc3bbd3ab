//! A recording that is still being made: a folder to which things are only ever added.
//!
//! Whatever stops the recorder, the folder holds all that happened until then, and [`Draft::seal`] can finish it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::archive::{self, HEADER, JOURNAL, RecordingError, STATE, STREAMS};
use crate::blob::BlobId;
use crate::check::Check;
use crate::derive::Deriver;
use crate::header::Header;
use crate::journal::{Crash, Entry, Observation};
use crate::recording::Recording;
use crate::screen::{Node, NodeRef, Screen};
use crate::secrets::Secrets;
use crate::step::{Step, SystemAct};
use crate::world::{self, AppState, Kind, StandIns, StreamEvent};

/// One line of the stored journal. Times are the device's uptime.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "line", rename_all = "snake_case")]
pub(crate) enum Line {
    /// The agent's `Screen` entry, with the screen put in a blob.
    Screen {
        time: u64,
        screen: BlobId,
    },
    /// Any other entry of the agent's.
    Input(Entry),
    System {
        time: u64,
        act: SystemAct,
    },
    Check {
        time: u64,
        check: Check,
        screen: BlobId,
    },
    /// The host looked at the screen once the step before had taken effect.
    Settled {
        time: u64,
        screen: BlobId,
        frame: Option<BlobId>,
    },
    Secret {
        name: String,
    },
    Crash {
        time: u64,
        crash: Crash,
    },
    End,
}

impl Line {
    /// As far as the lines are whole.
    pub(crate) fn parse_all(journal: &[u8]) -> impl Iterator<Item = Self> {
        journal.split(|&byte| byte == b'\n').map_while(|line| serde_json::from_slice(line).ok())
    }

    pub(crate) fn screen(&self) -> Option<BlobId> {
        match self {
            Self::Screen { screen, .. } | Self::Check { screen, .. } | Self::Settled { screen, .. } => Some(*screen),
            _ => None,
        }
    }
}

/// No value of a secret that it has been told of reaches the disk.
#[derive(Debug)]
pub struct Draft {
    folder: PathBuf,
    journal: File,
    streams: BufWriter<File>,
    stand_ins: StandIns,
    secrets: Secrets,
    names: BTreeSet<String>,
    /// The agent's latest screen, into which its entries point.
    screen: Screen,
    /// The name of the secret that is being typed.
    typing: Option<String>,
    /// The name that the host gave to the next secret to be typed.
    announced: Option<String>,
    /// What the next password field will hold, if that is no secret.
    disclosed: Option<String>,
}

/// Follows the steps of a draft as it grows.
#[derive(Default)]
pub struct StepsSoFar {
    deriver: Deriver,
    bytes_read: u64,
}

impl StepsSoFar {
    pub fn read(&mut self, draft: &Draft) -> Result<&[Step], RecordingError> {
        let (mut journal, mut new) = (File::open(draft.folder.join(JOURNAL))?, Vec::new());
        journal.seek(SeekFrom::Start(self.bytes_read))?;
        self.bytes_read += journal.read_to_end(&mut new)? as u64;
        for line in Line::parse_all(&new) {
            self.deriver.push(line, &|id| archive::parse_screen(&fs::read(draft.folder.join(id.path()))?))?;
        }
        Ok(self.deriver.steps())
    }
}

impl Draft {
    /// `folder` must not exist yet.
    pub fn create(folder: &Path, header: &Header) -> io::Result<Self> {
        fs::create_dir(folder)?;
        fs::create_dir(folder.join("blobs"))?;
        fs::write(folder.join(HEADER), archive::header_json(header)?)?;
        Ok(Self {
            folder: folder.to_owned(),
            journal: File::create_new(folder.join(JOURNAL))?,
            streams: BufWriter::new(File::create_new(folder.join(STREAMS))?),
            stand_ins: StandIns::default(),
            secrets: Secrets::default(),
            names: BTreeSet::new(),
            screen: Screen::default(),
            typing: None,
            announced: None,
            disclosed: None,
        })
    }

    pub fn is_draft(folder: &Path) -> bool {
        folder.join(HEADER).is_file() && folder.join(JOURNAL).is_file()
    }

    /// From now on these are kept out of all that is written.
    pub fn hide(&mut self, secrets: &Secrets) -> io::Result<()> {
        self.secrets = secrets.clone();
        secrets.names().try_for_each(|name| self.declare(name))
    }

    /// Says which secret the next password field will hold. Otherwise it is named after the field.
    pub fn announce_secret(&mut self, name: &str) {
        (self.announced, self.disclosed) = (Some(name.to_owned()), None);
    }

    /// Says what the next password field will hold, which is made up and may be kept.
    pub fn disclose(&mut self, text: &str) {
        self.disclosed = Some(text.to_owned());
    }

    pub fn observe(&mut self, Entry { time, observation }: Entry) -> io::Result<()> {
        let typing = self.typing.take();
        let observation = match observation {
            Observation::Screen { screen } => {
                let id = self.put_screen(&screen)?;
                self.screen = screen;
                return self.append(&Line::Screen { time, screen: id });
            }
            Observation::Text { field, text: Some(text) } => {
                Observation::Text { field, text: Some(self.secrets.scrub(&text)) }
            }
            Observation::Text { field, text: None } if self.disclosed.is_some() => {
                Observation::Text { field, text: self.disclosed.clone() }
            }
            Observation::Text { field, text: None } => {
                let name = self.announced.take().or(typing).unwrap_or_else(|| self.new_name(field));
                self.declare(&name)?;
                Observation::Text { field, text: Some(Secrets::placeholder(self.typing.insert(name))) }
            }
            other => other,
        };
        self.append(&Line::Input(Entry { time, observation }))
    }

    pub fn keep_credentials(&mut self) {
        self.stand_ins = StandIns::keeping_credentials();
    }

    pub fn start_from(&self, state: &AppState) -> io::Result<()> {
        fs::write(self.folder.join(STATE), state.bytes())
    }

    /// The events are on disk once it returns.
    pub fn stream(&mut self, events: impl IntoIterator<Item = StreamEvent>) -> io::Result<()> {
        for mut event in events {
            self.stand_ins.hide(&mut event, &self.secrets);
            if event.kind == Kind::Snapshot {
                let mut screen: Screen = serde_json::from_slice(&event.bytes).unwrap_or_default();
                self.secrets.scrub_screen(&mut screen);
                event.bytes = serde_json::to_vec(&screen)?;
            }
            event.write(None, &mut self.streams)?;
        }
        self.streams.flush()
    }

    /// `time` is when the device had done it.
    pub fn system(&mut self, time: u64, act: &SystemAct) -> io::Result<()> {
        let mut act = act.clone();
        if let SystemAct::Launch(launch) = &mut act {
            launch.link = launch.link.as_deref().map(|link| self.secrets.scrub(link));
        }
        self.append(&Line::System { time, act })
    }

    pub fn check(&mut self, time: u64, check: &Check, screen: &Screen) -> io::Result<()> {
        let screen = self.put_screen(screen)?;
        self.append(&Line::Check { time, check: check.scrubbed(&self.secrets), screen })
    }

    /// Gives the latest step its screen and its frame, as a PNG.
    pub fn settled(&mut self, time: u64, screen: &Screen, frame: Option<&[u8]>) -> io::Result<()> {
        let (screen, frame) = (self.put_screen(screen)?, frame.map(|png| self.put(png)).transpose()?);
        self.append(&Line::Settled { time, screen, frame })
    }

    pub fn crashed(&mut self, time: u64, crash: &Crash) -> io::Result<()> {
        self.append(&Line::Crash { time, crash: self.secrets.scrub_crash(crash) })
    }

    /// Marks it complete. A draft that is only dropped seals as incomplete.
    pub fn end(mut self) -> io::Result<()> {
        self.append(&Line::End)
    }

    /// Derives the steps of the draft in `folder`, and writes it as a `.retake` file.
    pub fn seal(folder: &Path, path: &Path) -> Result<Recording, RecordingError> {
        let header = archive::parse_header(&fs::read(folder.join(HEADER))?)?;
        let journal = fs::read(folder.join(JOURNAL))?;
        let blob = |id: BlobId| Ok(fs::read(folder.join(id.path()))?);
        let mut deriver = Deriver::default();
        let mut whole = Vec::new();
        for line in Line::parse_all(&journal) {
            serde_json::to_writer(&mut whole, &line).map_err(io::Error::from)?;
            whole.push(b'\n');
            deriver.push(line, &|id| archive::parse_screen(&blob(id)?))?;
        }
        let origin = deriver.origin() as i64;
        let mut recording = deriver.finish(header);
        if folder.join(STATE).exists() {
            recording.start_from(
                AppState::new(fs::read(folder.join(STATE))?).map_err(|error| archive::damaged(STATE, error))?,
            );
        }
        let streams = |visit: world::Visit| {
            let mut from = BufReader::new(File::open(folder.join(STREAMS))?);
            world::read_all(&mut from, true, &mut |event| {
                visit(StreamEvent { at: event.at.saturating_sub(origin), ..event })
            })
        };
        archive::write(&recording, &whole, blob, streams, path)?;
        Recording::open(path)
    }

    fn new_name(&self, field: NodeRef) -> String {
        secret_name(self.screen.node(field), |name| self.names.contains(name))
    }

    fn declare(&mut self, name: &str) -> io::Result<()> {
        if self.names.insert(name.to_owned()) { self.append(&Line::Secret { name: name.to_owned() }) } else { Ok(()) }
    }

    fn put_screen(&self, screen: &Screen) -> io::Result<BlobId> {
        let mut screen = screen.clone();
        self.secrets.scrub_screen(&mut screen);
        self.put(&serde_json::to_vec(&screen)?)
    }

    fn put(&self, content: &[u8]) -> io::Result<BlobId> {
        let id = BlobId::of(content);
        let path = self.folder.join(id.path());
        if !path.exists() {
            fs::write(path, content)?;
        }
        Ok(id)
    }

    fn append(&mut self, line: &Line) -> io::Result<()> {
        let mut json = serde_json::to_vec(line)?;
        json.push(b'\n');
        self.journal.write_all(&json)
    }
}

impl Secrets {
    /// Keeps what is typed in a password field under a name made from that field, unless it has a name already.
    pub fn adopt(&mut self, value: &str, field: &Node) -> String {
        let name = self.name_of(value).map(str::to_owned);
        let name = name.unwrap_or_else(|| secret_name(Some(field), |name| self.contains(name)));
        self.insert(&name, value);
        name
    }
}

/// The field's id or tag, or `password`, with a number after it if that is taken.
fn secret_name(field: Option<&Node>, is_taken: impl Fn(&str) -> bool) -> String {
    let is_word = |id: &&str| (1..=64).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let base = field.and_then(|field| field.id().or(field.tag.as_deref())).filter(is_word).unwrap_or("password");
    let mut name = base.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{base}_{number}");
    }
    name
}
