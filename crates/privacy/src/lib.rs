//! The one policy for what is private.
//!
//! - A *secret* is a value that the user gives a replay, such as a password. `${NAME}` is stored in its place.
//! - A *credential* is a value that opens an account, such as a token. A stand-in is stored in its place.
//! - *Entered* text is all else that the person typed or tapped on a keypad. It is stored, but not shared.
//!
//! A [`Redactor`] keeps the first two out of what is stored. A [`LinkPolicy`] keeps all three from a share link.

mod credentials;
mod encodings;
mod entered;
mod fields;
mod glyphs;
mod keypad;
mod link;
mod names;
mod needles;
mod reason;
mod redactor;
mod secrets;
mod shapes;
mod shown;
mod stand_ins;

pub use credentials::{Direction, ShownCredential};
pub use entered::Entered;
pub use keypad::Keypad;
pub use link::LinkPolicy;
pub use names::{VARYING_NAMES, names_a_secret};
pub use reason::{Reason, quote, quote_data, without_app_data};
pub use redactor::Redactor;
pub use secrets::Secrets;
pub use shapes::looks_like_a_password;

/// What stands for hidden text that has no placeholder or stand-in, whatever its length.
pub const HIDDEN: &str = "•••";
