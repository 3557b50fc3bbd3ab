//! Where the searches for crashes and races get their devices.

use crate::{Device, DeviceError, Probes};

/// A supply of devices of one kind, each with the same app installed and no data.
pub trait DeviceFactory: Sync {
    fn device(&self, setup: ProbeSetup) -> Result<Box<dyn Device + Send>, DeviceError>;

    /// Whether its devices have a network, and keep [`crate::WritePolicy`] from it. An unhooked app then gets none.
    fn guards_writes(&self) -> bool;
}

/// The instrumentation that a search wants in the app.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProbeSetup {
    Plain,
    /// The app has the agent, but none of its calls is intercepted.
    Unhooked,
    /// A real device has no probes, and goes without.
    Probed(Probes),
}
