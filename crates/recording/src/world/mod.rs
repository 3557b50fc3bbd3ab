//! All that reaches an app besides a person's input: its streams, its saved data, and what is fed to it.

mod attribution;
mod bodies;
mod choices;
mod event;
mod feed;
mod flip;
mod redaction;
mod route;
mod state;
mod wal;

pub use bodies::{BodyDecoder, BodyEncoder};
pub use choices::{BadChoice, Ignored, STREAMS, ScheduleMode, StreamName, Watch};
pub use event::{Kind, StreamEvent};
pub(crate) use event::{Visit, read_all};
pub use feed::{Feed, FeedError, FeedKind};
pub use flip::{Flip, Hold, SchedulePoint};
pub use route::Route;
pub use state::{AppState, BadState};
