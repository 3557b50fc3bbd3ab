#![allow(clippy::unwrap_used)]

mod edit;
mod feeds;
mod format;
mod redaction;
mod selectors;
mod steps;
mod take;
mod world;

use take::*;
