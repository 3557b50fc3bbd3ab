//! The lines of the stored journal.

use serde::{Deserialize, Serialize};

use crate::blob::BlobId;
use crate::check::Check;
use crate::journal::{Crash, Entry};
use crate::step::SystemAction;

/// One line of the stored journal. Times are the device's uptime.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "line", rename_all = "snake_case")]
pub(crate) enum JournalLine {
    /// The agent's `Screen` entry, with the screen put in a blob.
    Screen {
        time: u64,
        screen: BlobId,
    },
    /// An entry of the agent's other than a screen.
    Input(Entry),
    System {
        time: u64,
        act: SystemAction,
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
    /// The name of a secret, in journals of formats 1 and 2. Since then a draft's header names its secrets.
    Secret {
        name: String,
    },
    Crash {
        time: u64,
        crash: Crash,
    },
    End,
}

impl JournalLine {
    /// Reads a journal up to its first line that is not whole.
    pub(crate) fn parse_all(journal: &[u8]) -> impl Iterator<Item = Self> {
        journal.split(|&byte| byte == b'\n').map_while(|line| serde_json::from_slice(line).ok())
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        Ok([serde_json::to_vec(self)?, vec![b'\n']].concat())
    }

    pub(crate) fn screen(&self) -> Option<BlobId> {
        match self {
            Self::Screen { screen, .. } | Self::Check { screen, .. } | Self::Settled { screen, .. } => Some(*screen),
            _ => None,
        }
    }
}
