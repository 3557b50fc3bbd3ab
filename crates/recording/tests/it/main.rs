#![allow(clippy::unwrap_used)]

mod draft_builder;
mod edit;
mod feeds;
mod format;
mod redaction;
mod selectors;
mod steps;
mod streams;

use draft_builder::*;
