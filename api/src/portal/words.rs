//! Stored things, as pages word them.

use retake_store::{Build, Time};

pub fn app_name(build: &Build) -> String {
    build.label.clone().filter(|label| !label.trim().is_empty()).unwrap_or_else(|| build.package.clone())
}

pub fn build_facts(build: &Build) -> Vec<String> {
    let version = build.version_name.as_ref().map(|name| format!("Version {name}"));
    let commit = build.commit.as_ref().map(|commit| commit.chars().take(12).collect());
    [Some(build.package.clone()), version, build.branch.clone(), commit].into_iter().flatten().collect()
}

pub fn moment(time: Time) -> String {
    time.utc().format("%-d %b %Y, %H:%M UTC").to_string()
}

pub fn size(bytes: i64) -> String {
    let units = [(1 << 30, "GB"), (1 << 20, "MB")].into_iter().find(|&(unit, _)| bytes >= unit);
    let (unit, name) = units.unwrap_or((1 << 10, "kB"));
    format!("{:.1} {name}", bytes as f64 / unit as f64)
}

/// Words a count from the database with its noun.
pub fn many(count: impl Into<i64>, noun: &str) -> String {
    retake_report::page::counted(count.into().unsigned_abs() as usize, noun)
}
