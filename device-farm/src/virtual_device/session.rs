//! The conversation with one JVM, which is the app's process for one life or several.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use retake_device::protocol::{AgentEvent, Answer};
use retake_device::{Cancel, DeviceError, Event, LogLevel, LogLine, Plan};
use retake_recording::journal::{Crash, Observation};
use retake_recording::world::StreamEvent;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::guard::{self, Guard};
use super::jvm::Jvm;
use super::screen::ScreenState;
use super::wire::{Channel, Message};
use crate::settings::DeviceLimits;

/// How much may wait to be taken. Past it the log is dropped, and a journal is over the limit.
const MAX_UNTAKEN_BYTES: usize = 32 << 20;

const RESET_TIME: Duration = Duration::from_secs(20);
const MOST_GROWTH: f32 = 1.5;

/// What adb would do on a real device.
#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum SystemRequest<'a> {
    Boot {
        root: &'a Path,
        apk: &'a Path,
        classes: [&'a Path; 1],
        model: &'a str,
        screen: ScreenState<'a>,
        deny_permissions: bool,
        uptime: u64,
        /// The date at uptime zero, in milliseconds.
        epoch: u64,
        max_threads: u32,
        proxy: Option<&'a Path>,
        proxies_loopback: bool,
        tasks: &'a [serde_json::Value],
        wall_clock: bool,
        certificates: &'a [String],
        /// The folder of the plan's files.
        world: &'a Path,
        plan: Option<&'a Plan>,
    },
    Launch {
        link: Option<&'a str>,
    },
    Screen {
        screen: ScreenState<'a>,
    },
    Home,
    /// Answers with `tasks`, for a later boot.
    Save,
    /// Ends the process, and waits for another boot. It is refused if the JVM cannot be made clean.
    Reset,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum SystemEvent {
    Log(LogLine),
    Died(Death),
}

#[derive(Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
enum Death {
    Crashed { crash: Crash },
    Exited { detail: String },
    Unsupported { detail: String },
    OverLimit { detail: String },
    Fault { detail: String },
}

/// What outlasts a session: the limits, the time, and the events that nobody has taken yet.
pub(super) struct Continuity {
    pub guard: Guard,
    pub now: u64,
    pub last_change: u64,
    events: Vec<Event>,
    untaken_bytes: usize,
}

impl Continuity {
    pub fn new(guard: Guard) -> Self {
        Self { guard, now: 0, last_change: 0, events: Vec::new(), untaken_bytes: 0 }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.untaken_bytes = 0;
        std::mem::take(&mut self.events)
    }

    fn keep(&mut self, event: Event, bytes: usize) -> Result<(), DeviceError> {
        let had_room = self.untaken_bytes <= MAX_UNTAKEN_BYTES;
        match event {
            Event::Log(_) if !had_room => return Ok(()),
            Event::Journal(_) | Event::Stream(_) if self.untaken_bytes > 8 * MAX_UNTAKEN_BYTES => {
                return Err(DeviceError::OverLimit("the app flooded the journal".to_owned()));
            }
            event => self.events.push(event),
        }
        self.untaken_bytes += bytes;
        if had_room && self.untaken_bytes > MAX_UNTAKEN_BYTES {
            let message = "The app logs too much; the rest of this step's log is left out".to_owned();
            let (time, level, tag) = (self.now, LogLevel::Warning, "Retake".to_owned());
            self.events.push(Event::Log(LogLine { time, level, tag, message }));
        }
        Ok(())
    }
}

pub(super) struct Session {
    jvm: Jvm,
    folder: PathBuf,
    /// The protocol versions that the agent speaks, once it has said so.
    pub agent_versions: Option<(u32, u32)>,
    /// The agent's account, which is the one that a phone gives too.
    crash: Option<Crash>,
    /// The resident bytes after the first reset.
    clean_size: Option<u64>,
}

impl Session {
    pub fn new(jvm: Jvm, folder: &Path) -> Self {
        Self { jvm, folder: folder.to_owned(), agent_versions: None, crash: None, clean_size: None }
    }

    pub fn process_id(&self) -> u32 {
        self.jvm.process_id()
    }

    pub fn is_alive(&mut self) -> bool {
        self.jvm.is_alive()
    }

    /// Ends the app's process. The error says why the JVM is of no further use.
    pub fn reset(&mut self, limits: DeviceLimits) -> Result<(), DeviceError> {
        // What the app says as it is torn down is dropped with this.
        let mut unheard = Continuity::new(Guard::new(DeviceLimits { time: RESET_TIME, ..limits }, Cancel::default()));
        self.ask(Channel::System, &SystemRequest::Reset, &mut unheard)?;
        (self.agent_versions, self.crash) = (None, None);
        let size = guard::usage(self.process_id()).0;
        if size as f32 > *self.clean_size.get_or_insert(size) as f32 * MOST_GROWTH {
            return Err(DeviceError::OverLimit("the JVM has grown".to_owned()));
        }
        Ok(())
    }

    /// Sends a request and gives its answer, with the message that it came in.
    pub fn ask(
        &mut self,
        channel: Channel,
        request: &impl Serialize,
        continuity: &mut Continuity,
    ) -> Result<(Answer, Message), DeviceError> {
        self.jvm.send(channel, serde_json::to_vec(request).map_err(|error| DeviceError::Fault(error.to_string()))?);
        loop {
            continuity.guard.check(self.jvm.process_id(), &self.folder)?;
            let message = match self.jvm.receive(Duration::from_millis(50)) {
                Ok(Some(message)) => message,
                Ok(None) => continue,
                Err(error) if error.kind() == ErrorKind::InvalidData => return Err(garbled(error)),
                Err(_) => return Err(DeviceError::Fault(format!("the virtual device ended with {}", self.jvm.end()))),
            };
            #[derive(Deserialize)]
            struct Kind {
                event: Option<IgnoredAny>,
            }
            match (parse::<Kind>(&message)?.event, message.channel) {
                (Some(_), Channel::System) => self.on_system_event(&message, continuity)?,
                (Some(_), Channel::Agent) => self.on_agent_event(message, continuity)?,
                (None, _) => {
                    let answer: Answer = parse(&message)?;
                    continuity.now = continuity.now.max(answer.time);
                    continuity.last_change = continuity.last_change.max(answer.changed);
                    return answer.error().map_or(Ok((answer, message)), Err);
                }
            }
        }
    }

    fn on_system_event(&mut self, message: &Message, continuity: &mut Continuity) -> Result<(), DeviceError> {
        match parse(message)? {
            SystemEvent::Log(line) => {
                continuity.now = continuity.now.max(line.time);
                continuity.keep(Event::Log(line), message.json.len())
            }
            SystemEvent::Died(death) => Err(match death {
                Death::Crashed { crash } => {
                    let same = self.crash.take().filter(|seen| seen.exception == crash.exception);
                    DeviceError::Crashed(same.unwrap_or(crash))
                }
                Death::Exited { detail } => DeviceError::Exited(detail),
                Death::Unsupported { detail } => DeviceError::Unsupported(detail),
                Death::OverLimit { detail } => DeviceError::OverLimit(detail),
                Death::Fault { detail } => DeviceError::Fault(detail),
            }),
        }
    }

    fn on_agent_event(&mut self, message: Message, continuity: &mut Continuity) -> Result<(), DeviceError> {
        match parse(&message)? {
            AgentEvent::Stream(event) => {
                let size = message.json.len() + message.blob.len();
                continuity.keep(Event::Stream(StreamEvent { bytes: message.blob, ..event }), size)?;
            }
            AgentEvent::Hello { oldest, newest } => self.agent_versions = Some((oldest, newest)),
            AgentEvent::Crash { crash } => self.crash = Some(crash),
            AgentEvent::Fault { detail } => return Err(DeviceError::Fault(detail)),
            AgentEvent::Journal { entry } => {
                if let Observation::Screen { screen } = &entry.observation {
                    screen.validate().map_err(garbled)?;
                }
                continuity.now = continuity.now.max(entry.time);
                continuity.keep(Event::Journal(entry), message.json.len())?;
            }
        }
        Ok(())
    }
}

pub(super) fn parse<T: DeserializeOwned>(message: &Message) -> Result<T, DeviceError> {
    serde_json::from_slice(&message.json).map_err(garbled)
}

pub(super) fn garbled(what: impl std::fmt::Display) -> DeviceError {
    DeviceError::Fault(format!("the virtual device sent something unreadable: {what}"))
}
