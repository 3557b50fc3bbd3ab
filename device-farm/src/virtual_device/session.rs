//! The conversation with one JVM, which is the app's process for one life or several.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use retake_device::wire::{Channel, Message};
use retake_device::{Cancel, DeviceError, LogLine, Plan, Probed, Probes};
use retake_recording::journal::Crash;
use serde::{Deserialize, Serialize};

use super::guard::{self, Guard};
use super::jvm::Jvm;
use super::screen::ScreenState;
use crate::conversation::{Agent, Inbox, Reply, garbled, is_event, parse, to_json};
use crate::settings::DeviceLimits;

const LOOK_EVERY: Duration = Duration::from_millis(10);
const RESET_TIME: Duration = Duration::from_secs(20);
const MOST_GROWTH: f32 = 1.5;

/// What adb would do on a real device.
#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "each is made only to be sent")]
pub(super) enum SystemRequest<'a> {
    Boot {
        root: &'a Path,
        apk: &'a Path,
        classes: &'a [PathBuf],
        /// Differs from one build to another, as the paths need not.
        build: &'a str,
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
        probes: Option<&'a Probes>,
        outages: Outages,
        /// Give the agent no port.
        bare: bool,
        instrumentation: Option<&'a str>,
    },
    Launch {
        link: Option<&'a str>,
    },
    Screen {
        screen: ScreenState<'a>,
    },
    Home,
    Interrupt,
    Broadcast {
        action: &'a str,
    },
    Outages {
        outages: Outages,
    },
    /// Answers with `tasks`, for a later boot.
    Save,
    /// Ends the process, and waits for another boot. It is refused if the JVM cannot be made clean.
    Reset {
        keep_files: bool,
    },
}

/// What the device has lost.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Outages {
    pub network: bool,
    pub storage: bool,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum SystemEvent {
    Log(LogLine),
    /// Only on a bare device.
    Listening {
        name: String,
    },
    Probed(Probed),
    Gap {
        detail: String,
    },
    Died(Death),
}

#[derive(Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub(super) enum Death {
    Crashed { crash: Crash },
    Exited { detail: String },
    Unsupported { detail: String },
    OverLimit { detail: String },
    Fault { detail: String },
}

impl From<Death> for DeviceError {
    fn from(death: Death) -> Self {
        match death {
            Death::Crashed { crash } => Self::Crashed(crash),
            Death::Exited { detail } => Self::Exited(detail),
            Death::Unsupported { detail } => Self::Unsupported(detail),
            Death::OverLimit { detail } => Self::OverLimit(detail),
            Death::Fault { detail } => Self::Fault(detail),
        }
    }
}

pub(super) struct Session {
    pub jvm: Jvm,
    folder: PathBuf,
    pub agent: Agent,
    /// The resident bytes after the first reset.
    clean_size: Option<u64>,
}

impl Session {
    pub fn new(jvm: Jvm, folder: &Path) -> Self {
        Self { jvm, folder: folder.to_owned(), agent: Agent::default(), clean_size: None }
    }

    pub fn process_id(&self) -> u32 {
        self.jvm.process_id()
    }

    /// Another build has another size.
    pub fn forget_size(&mut self) {
        self.clean_size = None;
    }

    pub fn is_alive(&mut self) -> bool {
        self.jvm.is_alive()
    }

    /// Ends the app's process. The error says why the JVM is of no further use.
    pub fn reset(&mut self, limits: DeviceLimits, keep_files: bool, cancel: &Cancel) -> Result<(), DeviceError> {
        let mut guard = Guard::new(DeviceLimits { time: RESET_TIME, ..limits }, cancel.clone());
        // What the app says as it is torn down is dropped.
        self.ask(Channel::System, &SystemRequest::Reset { keep_files }, &mut guard, &mut Inbox::default())?;
        self.agent = Agent::default();
        let size = guard::usage(self.process_id()).0;
        if size as f32 > *self.clean_size.get_or_insert(size) as f32 * MOST_GROWTH {
            return Err(DeviceError::OverLimit("the JVM has grown".to_owned()));
        }
        Ok(())
    }

    pub fn ask(
        &mut self,
        channel: Channel,
        request: &impl Serialize,
        guard: &mut Guard,
        inbox: &mut Inbox,
    ) -> Result<Reply, DeviceError> {
        self.jvm.send(channel, to_json(request)?);
        loop {
            let Some(message) = self.receive(guard)? else { continue };
            match (is_event(&message)?, message.channel) {
                (false, _) => return inbox.answered(message),
                (true, Channel::System) => self.on_system_event(message, inbox)?,
                (true, _) => inbox.hear(&mut self.agent, message)?,
            }
        }
    }

    /// Waits a moment for a message.
    pub fn receive(&mut self, guard: &mut Guard) -> Result<Option<Message>, DeviceError> {
        guard.check(self.jvm.process_id(), &self.folder)?;
        self.jvm.receive(LOOK_EVERY).map_err(|error| match error.kind() {
            ErrorKind::InvalidData => garbled(error),
            _ => DeviceError::Fault(format!("the virtual device ended with {}", self.jvm.end())),
        })
    }

    fn on_system_event(&mut self, message: Message, inbox: &mut Inbox) -> Result<(), DeviceError> {
        match parse(&message)? {
            SystemEvent::Probed(probed) => inbox.probed(probed, message),
            SystemEvent::Gap { detail } => inbox.gap(detail),
            SystemEvent::Log(line) => inbox.log(line),
            SystemEvent::Listening { .. } => Ok(()),
            // The agent's account is the one that a phone gives too.
            SystemEvent::Died(Death::Crashed { crash }) => {
                let same = self.agent.crash.take().filter(|seen| seen.exception == crash.exception);
                Err(DeviceError::Crashed(same.unwrap_or(crash)))
            }
            SystemEvent::Died(death) => Err(death.into()),
        }
    }
}
