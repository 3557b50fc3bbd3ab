//! The reports of other detectors: our JSON form, and DroidRacer's.

use retake_report::search::{ImportedRace, Race, RaceVerdict};
use serde::Deserialize;

/// Why another detector's report cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadReport(String);

#[derive(Deserialize)]
struct Document {
    races: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    location: String,
}

/// The location of each race, once: `package.Class.field`, or `package.Class` where only a field's offset is told.
pub fn parse_report(bytes: &[u8]) -> Result<Vec<String>, BadReport> {
    let text =
        retake_recording::decode(bytes).map_err(|_| BadReport("it is not text in UTF-8 or UTF-16".to_owned()))?;
    let mut locations: Vec<_> = if text.trim_start().starts_with(['{', '[']) {
        let document: Document = serde_json::from_str(&text)
            .map_err(|error| BadReport(format!("it is no report of races in JSON: {error}")))?;
        document.races.into_iter().map(|entry| entry.location).collect()
    } else if text.contains("Races detected") || text.contains("Multithreaded races") {
        text.split(['\n', '\r']).filter_map(of_droidracer).collect()
    } else {
        return Err(BadReport("it is neither JSON nor a report of DroidRacer's that names races".to_owned()));
    };
    let mut seen = std::collections::HashSet::new();
    locations.retain(|location| seen.insert(location.clone()));
    Ok(locations)
}

fn of_droidracer(line: &str) -> Option<String> {
    let line = line.trim_start();
    let value = |label: &str| {
        line.split_once(label)?
            .1
            .split_whitespace()
            .next()
            .filter(|word| !["field", "fieldIdx", "tid", "dbPath"].contains(word))
    };
    let class = if line.starts_with("RACE ") {
        value("class - ")
    } else {
        line.strip_prefix("class:")?.split_whitespace().next()
    };
    let Some(class) = class else { return value("dbPath - ").map(|_| "the database".to_owned()) };
    let class = class.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(class).replace('/', ".");
    Some(value("field - ").map_or(class.clone(), |field| format!("{class}.{field}")))
}

pub(crate) fn verdict_on(location: &str, races: &[Race]) -> ImportedRace {
    let fits = |own: &String| own == location || own.rsplit_once('.').is_some_and(|(class, _)| class == location);
    let found: Vec<_> = (0..races.len()).filter(|&index| races[index].locations.iter().any(fits)).collect();
    let verdict = found.iter().map(|&index| races[index].verdict).min().unwrap_or(RaceVerdict::Undecided);
    ImportedRace { location: location.to_owned(), verdict, races: found }
}
