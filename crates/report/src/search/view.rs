//! A search as a page, on a disk or in the portal.

use std::collections::VecDeque;

use askama::Template;

use super::{CoverageSample, CrashVerdict, DeviceExploration, GraphNode, RaceVerdict, SearchReport};
use crate::page;

/// How many dismissed races of one verdict are listed. The rest are only in the JSON.
const MOST_LISTED: usize = 200;
const LABEL_CHARS: usize = 44;

#[derive(Template, Default)]
#[template(path = "search/page.html")]
pub struct SearchPage<'a> {
    pub title: String,
    /// The report of the parts that have ended.
    pub report: Option<&'a SearchReport>,
    /// What comes before a path in a link.
    pub files: String,
    /// A line for each part that is still going or has failed.
    pub news: Vec<String>,
    pub is_going: bool,
    pub portal: Option<SearchPortal>,
}

/// What a search's page has besides in the portal.
#[derive(Default)]
pub struct SearchPortal {
    pub organization: String,
    /// For a finding's recording: the page of its replay, and the one that shares that.
    pub replays: Vec<(String, String, Option<String>)>,
    /// Whether the reader may have its recordings and flows.
    pub may_download: bool,
    /// Where to post to cancel it, and to keep its paths as a suite.
    pub cancel: Option<String>,
    pub suite: Option<String>,
}

/// Boxes and the arrows between them.
struct Diagram {
    size: (usize, usize),
    /// The index of what it shows, and its top left.
    boxes: Vec<(usize, usize, usize)>,
    /// An SVG path, and its words with their place.
    arrows: Vec<(String, String, usize, usize)>,
}

impl SearchPage<'_> {
    pub fn html(&self) -> std::io::Result<String> {
        self.render().map_err(std::io::Error::other)
    }

    fn link(&self, path: &str) -> String {
        format!("{}{}", self.files, page::escape_path(path))
    }

    fn offers_downloads(&self) -> bool {
        self.portal.as_ref().is_none_or(|portal| portal.may_download)
    }

    fn replay_of(&self, recording: &str) -> Option<&(String, String, Option<String>)> {
        self.portal.as_ref()?.replays.iter().find(|replay| replay.0 == recording)
    }
}

impl CrashVerdict {
    /// The outcome whose colour and icon it has.
    fn tone(self) -> &'static str {
        ["crashed", "error", "error", "skipped", "cancelled"][self as usize]
    }
}

impl RaceVerdict {
    fn meaning(self) -> &'static str {
        [
            "The other order crashes the app, or changes what it shows or stores",
            "The flip could not be decided",
            "Memory differs, and visible state does not",
            "A branch guards the access",
            "The order of posting fixes it",
            "The flip cannot happen",
        ][self as usize]
    }
}

impl DeviceExploration {
    /// The points of a line in a box of 600 by 160, for activities and for methods.
    fn curves(&self) -> [String; 2] {
        let curve = |value: fn(&CoverageSample) -> usize| {
            let most = self.coverage.last().map_or(1, value).max(1);
            let place = |sample: &CoverageSample| {
                (sample.actions * 600 / self.actions.max(1), 160 - value(sample).min(most) * 160 / most)
            };
            self.coverage.iter().map(place).fold("M0 160".to_owned(), |path, (x, y)| format!("{path}H{x}V{y}"))
        };
        [curve(|sample| sample.activities), curve(|sample| sample.methods)]
    }

    /// Lays out the map of screens. Each screen stands one column to the right of the one that it is first reached
    /// from.
    fn map(&self) -> Diagram {
        let (width, height) = (170, 215);
        let (mut places, mut rows, mut arrows) = (vec![None; self.screens.len()], Vec::<usize>::new(), Vec::new());
        for root in 0..self.screens.len() {
            let mut open = VecDeque::from([(root, None)]);
            while let Some((screen, from)) = open.pop_front() {
                let Some(slot @ None) = places.get_mut(screen) else { continue };
                let column = from.map_or(0, |((column, _), _): ((usize, usize), &str)| column + 1);
                rows.resize(rows.len().max(column + 1), 0);
                let place = *slot.insert((column, rows[column].max(from.map_or(0, |from| from.0.1))));
                rows[column] = place.1 + 1;
                if let Some((start, action)) = from {
                    let ((x1, y1), (x2, y2)) =
                        ((start.0 * width + 112, start.1 * height + 80), (place.0 * width + 6, place.1 * height + 80));
                    arrows.push((
                        format!("M{x1} {y1}C{} {y1} {} {y2} {x2} {y2}", x1 + 35, x2 - 35),
                        action.to_owned(),
                        x2,
                        y2,
                    ));
                }
                open.extend(
                    self.links
                        .iter()
                        .filter(|link| link.from == screen)
                        .map(|link| (link.to, Some((place, link.action.as_str())))),
                );
            }
        }
        let boxes = places
            .iter()
            .enumerate()
            .filter_map(|(index, place)| place.map(|(column, row)| (index, column * width + 10, row * height + 4)));
        Diagram { size: (rows.len() * width, rows.iter().max().unwrap_or(&0) * height), boxes: boxes.collect(), arrows }
    }
}

/// Lays out a race's graph.
///
/// Time runs downwards. What leads to the first access is on the left, and what leads to the second on the right.
fn picture_of(graph: &[GraphNode]) -> Diagram {
    let place = |index: usize| (graph[index].side.map_or(200, |side| 10 + side.min(1) * 380), index * 66 + 4);
    let arrow = |(index, node): (usize, &GraphNode)| {
        let (cause, how) = node.cause.as_ref().filter(|cause| cause.0 < index)?;
        let ((x1, y1), (x2, y2)) = (place(*cause), place(index));
        let (x1, y1, x2) = (x1 + 40, y1 + 34, x2 + 40);
        Some((format!("M{x1} {y1}C{x1} {} {x2} {} {x2} {}", y1 + 20, y1 + 8, y2 - 3), how.clone(), x2 + 10, y2 - 8))
    };
    let boxes = (0..graph.len()).map(|index| (index, place(index).0, place(index).1)).collect();
    Diagram {
        size: (740, graph.len() * 66 - graph.len().min(1) * 24),
        boxes,
        arrows: graph.iter().enumerate().filter_map(arrow).collect(),
    }
}

/// Shortens a name to `Class.method`, without its package.
fn short(name: &str) -> String {
    let is_qualified = !name.contains(' ');
    let start = name
        .match_indices('.')
        .map(|(at, _)| at + 1)
        .find(|&at| name[at..].starts_with(char::is_uppercase))
        .filter(|_| is_qualified);
    clipped(&name[start.unwrap_or(0)..], LABEL_CHARS)
}

fn clipped(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}
