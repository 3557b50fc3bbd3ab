//! The device interface, device profiles and the agent's protocol.
//!
//! Replay, exploration and recording know a device only through [`Device`].

mod cancel;
mod choice;
mod event;
mod filter;
mod input;
mod probe;
mod profile;
pub mod protocol;
mod real;
mod streams;
pub mod wire;
mod writes;

use std::path::Path;

use retake_recording::Screen;
use retake_recording::feed::Feed;
use retake_recording::state::AppState;
use serde::{Deserialize, Serialize};

pub use cancel::Cancel;
pub use choice::DeviceChoice;
pub use event::{Event, LogLevel, LogLine};
pub use filter::RealFilter;
pub use input::{Input, TimedInput};
pub use probe::{DeviceFactory, HandlerCall, Interaction, InteractionResult, ProbeReport, ProbeSetup, Probes};
pub use profile::{API_LEVELS, DEFAULT_API_LEVEL, FormFactor, Orientation, Profile, ProfileError, Theme};
pub use real::{AppRequirements, RealDevice};
pub use retake_screen::Frame;
pub use streams::{FlipPlan, StepMarker, StreamConfig, StreamPlan};
pub use writes::{WithheldWrites, WritePolicy};

/// A phone or tablet, virtual or real. Times are milliseconds of its uptime.
///
/// Time passes only in `launch`, `send`, `advance` and `configure` on a device with [`Capability::SimulatedTime`].
pub trait Device {
    fn profile(&self) -> &Profile;

    fn supports(&self, capability: Capability) -> bool;

    /// Names all that decides its pixels. Absent for a device that may draw the same screen otherwise each time.
    fn revision(&self) -> Option<String> {
        None
    }

    /// Installs a rewritten APK with no data, in place of any earlier one.
    fn install(&mut self, apk: &Path) -> Result<(), DeviceError>;

    /// Starts the app, and returns once its first activity has been resumed.
    fn launch(&mut self, launch: &LaunchOptions) -> Result<(), DeviceError>;

    /// The time at the end of the last call.
    fn now(&self) -> u64;

    /// Always passes [`Screen::validate`].
    fn screen(&mut self) -> Result<Screen, DeviceError>;

    fn frame(&mut self) -> Result<Frame, DeviceError>;

    /// A frame for a person to watch. Its sides may be divided by `shrink`, where that makes it come sooner.
    fn preview(&mut self, _shrink: u32) -> Result<Frame, DeviceError> {
        self.frame()
    }

    /// The latest time at which the app may have drawn something new.
    fn last_change(&self) -> u64 {
        self.now()
    }

    /// Delivers each input at its time, timed on the device, and returns when the last has been handled.
    fn send(&mut self, batch: &[TimedInput]) -> Result<(), DeviceError>;

    fn advance(&mut self, until: Until) -> Result<(), DeviceError>;

    /// Changes the device under the running app, as a person or the system would.
    fn configure(&mut self, change: &DeviceChange) -> Result<(), DeviceError>;

    /// Sets what the agent does with the app's sources, from the next launch on.
    fn configure_streams(&mut self, _world: &StreamConfig) -> Result<(), DeviceError> {
        Err(no_streams())
    }

    /// Returns once the step may begin.
    fn begin_step(&mut self, _cue: &StepMarker) -> Result<(), DeviceError> {
        Err(no_streams())
    }

    fn feed(&mut self, _feed: &Feed) -> Result<(), DeviceError> {
        Err(no_streams())
    }

    fn interact(&mut self, _act: &Interaction) -> Result<InteractionResult, DeviceError> {
        Err(DeviceError::Unsupported("this device cannot call an app's handlers".to_owned()))
    }

    /// Changes how writes are treated from now on, if this device guards them.
    fn treat_writes(&mut self, _how: WritePolicy) -> Result<(), DeviceError> {
        Ok(())
    }

    fn withheld(&self) -> WithheldWrites {
        WithheldWrites::default()
    }

    /// The running app's private data.
    fn save_state(&mut self) -> Result<AppState, DeviceError> {
        Err(no_streams())
    }

    /// What has happened since the last call. It works after an error too.
    fn take_events(&mut self) -> Vec<Event>;
}

fn no_streams() -> DeviceError {
    DeviceError::Unsupported("this device cannot stand in for an app's sources or data".to_owned())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capability {
    /// It has [`Device::configure_streams`] and what goes with that.
    Streams,
    /// Waiting costs no real time.
    SimulatedTime,
    NativeCode,
    WebView,
    /// It has [`DeviceChange::KillProcess`].
    ProcessDeath,
    /// It has [`DeviceChange::Interrupt`] and the changes after that.
    SystemEvents,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LaunchOptions {
    /// End the app's process first, if it runs. Otherwise a running app is only brought to the front.
    pub stop: bool,
    /// Wipe the app's data first, which ends its process.
    pub clear_data: bool,
    /// Have the agent report [`Event::Journal`] entries.
    pub record: bool,
    /// Open this link instead of the launcher activity.
    pub link: Option<String>,
    /// Refuse the app's requests for runtime permissions, which are otherwise granted from the start.
    pub deny_permissions: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "until", rename_all = "snake_case")]
pub enum Until {
    Time {
        time: u64,
    },
    /// Nothing has been laid out or drawn for `quiet` milliseconds, or `limit` milliseconds have passed.
    Settled {
        quiet: u64,
        limit: u64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum DeviceChange {
    /// Turn the device. An app that fixes its orientation keeps it.
    Rotate {
        orientation: Orientation,
    },
    /// Close or open a foldable.
    Fold {
        folded: bool,
    },
    Theme {
        theme: Theme,
    },
    /// Go to the home screen. [`Device::launch`] returns to the app.
    Home,
    /// End the process of an app in the background, as the system does. Its saved state survives.
    KillProcess,
    /// Pause and resume the app, as a dialog of the system's does.
    Interrupt,
    Broadcast {
        action: String,
    },
    Network {
        connected: bool,
    },
    Storage {
        mounted: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// The app's own failure. Until the next launch, every call that needs the app fails in the same way.
    #[error("the app crashed with {}", .0.exception)]
    Crashed(retake_recording::journal::Crash),
    /// The app ended its own process.
    #[error("the app's process ended: {0}")]
    Exited(String),
    /// The device cannot deliver an input as things stand: text with no focused field, say. It is still usable.
    #[error("{0}")]
    Refused(String),
    /// The app depends on something that this device lacks, which the text names.
    #[error("{0}")]
    Unsupported(String),
    /// The app went past a limit on memory, threads, disk, time or screen size, which the text names.
    #[error("{0}")]
    OverLimit(String),
    #[error("cancelled")]
    Cancelled,
    /// Our own fault, never the app's.
    #[error("{0}")]
    Fault(String),
}
