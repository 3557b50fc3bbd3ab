//! One file for each command but those of a server.

pub mod calibrate;
pub mod completions;
pub mod devices;
pub mod doctor;
pub mod expectations;
pub mod explore;
pub mod export;
pub mod import;
pub mod inspect;
pub mod minimize;
pub mod races;
pub mod record;
pub mod replay;
pub mod rewrite;
mod searching;
