//! Links from one page of a run to its other replays and steps.

use super::window::ReplayGroup;
use super::{PageStart, Source, View, device_title};

/// A replay in brief, as a link to its most telling step.
pub(super) struct ReplayLink {
    pub device: String,
    pub status: &'static str,
    pub link: String,
    /// A small copy of the frame that it ended with.
    pub thumbnail: Option<String>,
}

/// Makes the links of the page at `here`.
pub(super) struct Links<'a, 's> {
    pub view: &'a View,
    pub groups: Vec<ReplayGroup>,
    pub here: PageStart,
    pub source: &'s dyn Source,
}

impl Links<'_, '_> {
    pub fn to(&self, group: &ReplayGroup, step: Option<usize>) -> String {
        let place = group.place_of(step.unwrap_or_default());
        let page = if place == self.here { String::new() } else { self.source.link(place) };
        format!("{page}#step-{}", group.row_of(step))
    }

    pub fn chip(&self, replay: usize) -> ReplayLink {
        let entry = &self.view.replays[replay];
        let group = self.groups.iter().find(|group| group.replays.contains(&replay));
        let link = group.map(|group| self.to(group, entry.telling_step())).unwrap_or_default();
        let thumbnail =
            entry.report().and_then(|report| report.last_frame.as_deref()).map(|it| self.source.thumbnail(it));
        ReplayLink { device: device_title(&entry.device), status: entry.status(), link, thumbnail }
    }
}
