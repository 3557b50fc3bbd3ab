//! Findings about what a view does and says beside its label, such as whether it takes taps. No pixel shows most of these.
//!
//! Each layout and each version of Android sets them in its own way, so they are compared only on the recording's own device.

use retake_align::Content;
use retake_recording::{ExpectationKind as Kind, Identity, Node, NodeRef, Rect};

use super::Comparison;
use crate::ignoring::is_private;
use crate::{Contradiction, Status};

impl Comparison<'_> {
    /// Adds a finding about each label or view that has another attribute than the recorded one.
    pub fn attributes(&mut self) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        // Calibration must compare them too, or it would not learn which change by themselves.
        if !(self.judge.reproduces() && (self.judge.is_calibrated() || self.judge.is_recorded_build()))
            || recorded.screen() == live.screen()
        {
            return;
        }
        for &at in recorded.labels.iter().chain(&recorded.views) {
            let Some(partner) = self.partner(at).filter(|_| !self.is_ignored(recorded, at)) else { continue };
            // A description that follows a volatile text is not worth a second finding.
            if recorded[at].label() != live[partner].label() {
                continue;
            }
            let mut pairs = attributes(recorded, at).into_iter().zip(attributes(live, partner));
            if let Some((was, is)) = pairs.find(|(was, is)| was != is) {
                self.add_difference(at, [was, is]);
            }
        }
    }

    /// Adds a finding about the first view that has other bounds, outside the `volatile` areas. Both screens must have the same views.
    ///
    /// No pixel shows a touch area that has shrunk, or what has moved in the part of a page that is scrolled away.
    pub fn bounds(&mut self, volatile: &[Rect]) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let has_moved = |&at: &NodeRef| {
            let bounds = recorded[at].bounds;
            bounds != live[at].bounds && volatile.iter().all(|row| row.intersection(bounds).is_none())
        };
        // What covers a secret is as wide as that is, and an ignored view may be of any size.
        let is_fixed = || self.judge.setup.ignored.is_empty() && !recorded.all().any(|at| is_private(&recorded[at]));
        if let Some(at) = recorded.all().find(has_moved).filter(|_| is_fixed()) {
            let words = [recorded, live].map(|screen| {
                let bounds = screen[at].bounds;
                format!("is {} by {} pixels at {},{}", bounds.width(), bounds.height(), bounds.left, bounds.top)
            });
            self.add_difference(at, words);
        }
    }

    /// Adds the contradiction that a recorded view was one way and is another.
    fn add_difference(&mut self, at: NodeRef, [was, is]: [String; 2]) {
        let name = Identity::of(self.alignment.recorded, at).name();
        let finding =
            self.add(Kind::State, &name, [Some(&was), Some(&is)], Status::Contradicted(Contradiction::Differs));
        (finding.node, finding.is_effect) = (Some(at), false);
    }
}

/// Returns a node's attributes, each in the words that follow the view's name in a report.
///
/// It makes no difference to a person whether a view or one around it handles a touch.
fn attributes(screen: &Content, at: NodeRef) -> [String; 5] {
    let node = &screen[at];
    let takes = |handles: fn(&Node) -> bool, what: &str| {
        let is_handled = screen.lineage(at).any(|outer| handles(&screen[outer]));
        format!("takes {}{what}", if is_handled { "" } else { "no " })
    };
    let has = |what: &str, text: &Option<String>| match text.as_deref().filter(|_| node.text.is_some()) {
        Some(text) => format!("has the {what} \"{text}\""),
        None => format!("has no {what}"),
    };
    [
        takes(|node| node.clickable, "taps"),
        takes(|node| node.long_clickable, "long presses"),
        format!("is {} password field", if node.password { "a" } else { "no" }),
        has("description", &node.description),
        has("hint", &node.hint),
    ]
}
