//! Makes recordings: of a flow, of what a person does, or of what a program does.

mod driver;
mod live;
mod record;
mod targets;

pub use driver::{Driver, TargetQuery, drive, is_reachable, record_driven, scroll_stroke, touch_point};
pub use live::{LiveUser, record_live};
pub use record::{RecordError, RecordOptions, Recorded, record};
pub use targets::{lacks_targets, with_targets};
