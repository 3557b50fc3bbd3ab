//! Every recording against every device, failures first.

use super::device_title;
use super::links::{Links, ReplayLink};
use super::window::ReplayGroup;

pub(super) struct Grid<'a> {
    pub devices: Vec<String>,
    pub rows: Vec<GridRow<'a>>,
}

pub(super) struct GridRow<'a> {
    pub recording: &'a str,
    pub shown: bool,
    /// For each device, its replays: more than one if the run repeats them.
    pub cells: Vec<Vec<ReplayLink>>,
}

impl<'a> Grid<'a> {
    pub fn of(links: &Links<'a, '_>, shown: &ReplayGroup) -> Self {
        let (replays, mut devices) = (&links.view.replays, Vec::new());
        for entry in replays {
            if !devices.contains(&&entry.device) {
                devices.push(&entry.device);
            }
        }
        let mut recordings = links.view.recordings();
        recordings.iter_mut().for_each(|group| group.sort_by_key(|&index| replays[index].rank()));
        recordings.sort_by_key(|group| replays[group[0]].rank());
        let row = |group: Vec<usize>| {
            let on = |device| group.iter().filter(move |&&index| replays[index].device == device);
            GridRow {
                recording: &replays[group[0]].recording_name,
                shown: group.iter().any(|index| shown.replays.contains(index)),
                cells: devices
                    .iter()
                    .map(|device| on(device.as_str()).map(|&index| links.chip(index)).collect())
                    .collect(),
            }
        };
        let rows = recordings.into_iter().map(row).collect();
        Self { rows, devices: devices.into_iter().map(|device| device_title(device)).collect() }
    }
}
