#![allow(clippy::unwrap_used)]

mod import;
mod order;
mod random;
