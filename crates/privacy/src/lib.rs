//! The one policy for what is private.
