//! What the searches for crashes and races need of a device, beyond what a person can do and see.

use retake_recording::{NodeRef, Screen};
use serde::{Deserialize, Serialize};

use crate::{Device, DeviceError};

/// Gives one app a device of one kind, with no data, as often as it is asked.
pub trait DeviceFactory: Sync {
    fn device(&self, setup: ProbeSetup) -> Result<Box<dyn Device + Send>, DeviceError>;

    /// Whether its devices have a network, and keep [`crate::WritePolicy`] from it. An unhooked app then gets none.
    fn guards_writes(&self) -> bool;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProbeSetup {
    Plain,
    /// The app has the agent, but none of its calls is intercepted.
    Unhooked,
    /// A real device has no probes, and goes without.
    Probed(Probes),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Probes {
    /// Count the entries to the app's methods.
    Methods,
    /// Count its accesses to fields too.
    Counts,
    /// Write a trace as well, with the stacks of the accesses that have these numbers.
    Trace { stacks_at: Vec<usize> },
}

/// What the probes have seen since their last report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct ProbeReport {
    /// A key for each place in the code, and how often it was passed.
    pub hits: Vec<(i32, u32)>,
    /// The system's broadcasts that the app listens for now.
    pub broadcasts: Vec<String>,
    #[serde(skip)]
    pub trace: Vec<u8>,
}

/// Does something or nothing, waits for the screen and for work in the background, and reads the screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Interaction {
    pub direct: Option<HandlerCall>,
    /// Turn animations off, for the rest of the process.
    pub still: bool,
    /// As in [`crate::Until::Settled`].
    pub quiet: u64,
    pub limit: u64,
}

/// A call of the app's handler. A node is one of the screen that the last [`Interaction`] gave.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum HandlerCall {
    Click { node: NodeRef },
    LongClick { node: NodeRef },
    SetText { node: NodeRef, text: String },
    Enter { node: NodeRef },
    Pick { node: NodeRef, by: i32 },
    ShowRow { node: NodeRef, row: u32 },
    PauseResume,
    StopStart,
    Recreate,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct InteractionResult {
    pub screen: Screen,
    /// The window, index and `android.text.InputType` of each text field that is a view.
    pub input_types: Vec<(usize, usize, i32)>,
    /// The classes of the activities that this process has made.
    pub activities: Vec<String>,
}
