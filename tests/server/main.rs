//! The server as its users have it: the real binary, real devices and curl.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod adb;
mod chaos;
mod ci;
mod database;
mod demo;
mod hosts;
mod lifecycle;
mod links;
mod portal;
mod privacy;
mod process;
mod relay;
mod rest;
mod searches;
mod site;
mod testers;
mod upgrade;
mod viewers;

use serde_json::Value;

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// One field of each item.
fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

fn in_checkout(path: &str) -> String {
    retake_testkit::checkout().join(path).display().to_string()
}
