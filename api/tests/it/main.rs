//! The API, the portal and the workers together, over real HTTP, with a stand-in for the devices.
#![allow(clippy::unwrap_used)]

#[macro_use(apply)]
extern crate macro_rules_attribute;

mod accounts;
mod client;
mod fake;
mod findings;
mod hosts;
mod isolation;
mod jobs;
mod mock;
mod portal;
mod proxies;
mod recorder;
mod retention;
mod runs;
mod searches;
mod single_sign_on;
mod slow_clients;
mod storage;
mod stores;
mod uploads;
mod webhooks;
mod withdrawal;
mod world;
