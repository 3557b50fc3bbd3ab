//! What a replay in a flipped order is judged by: what shows once the app has come to rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use retake_align::wording::side_by_side;
use retake_device::Frame;
use retake_recording::{Tree, quote, quote_data};
use retake_verdict::is_same_but_for_clock;

use crate::error::SessionResult;
use crate::session::DeviceSession;

/// How long work may go on after the last step, in milliseconds.
pub(super) const FLIP_TAIL_MS: u64 = 3000;
/// The time between two readings of a screen at rest. It is no round number, so that whatever ticks has moved.
pub(super) const SECOND_READ_MS: u64 = 1300;
/// How the key of a preference's fact starts. Keys are stored in the recordings of races, so their form is fixed.
const PREFERENCE: &str = "the preference ";

/// The state that can be seen from outside: views, preferences and what the recording watches.
#[derive(Debug, Clone)]
pub struct Checkpoint {
    /// Each part of the state by a key such as `the button "save"`, with its value.
    pub facts: BTreeMap<String, String>,
    /// The facts that change by themselves.
    pub unsteady: BTreeSet<String>,
    pub frame: Option<Frame>,
}

impl Checkpoint {
    /// Reads the state twice, to tell which facts change by themselves.
    pub(super) fn take(session: &mut DeviceSession) -> SessionResult<Self> {
        let earlier = facts(&*session.read_tree()?);
        session.wait(SECOND_READ_MS)?;
        let facts = facts(&*session.read_tree()?);
        Ok(Self {
            unsteady: differing(&earlier, &facts).cloned().collect(),
            facts,
            frame: session.redacted_preview(2)?,
        })
    }

    /// The steady facts on which the two disagree.
    pub fn differences(&self, other: &Self) -> BTreeSet<String> {
        let is_steady = |key: &&String| !self.unsteady.contains(*key) && !other.unsteady.contains(*key);
        differing(&self.facts, &other.facts).filter(is_steady).cloned().collect()
    }

    /// Describes each way in which the state is not as expected.
    pub fn against<'a>(&'a self, expected: &'a BTreeMap<String, Option<String>>) -> impl Iterator<Item = String> {
        expected.iter().filter(|(key, value)| !agree(self.facts.get(*key), value.as_ref())).map(move |(key, value)| {
            let is_shown = key.starts_with("the ") && !key.starts_with(PREFERENCE);
            let [flipped, recorded] =
                side_by_side([self.facts.get(key), value.as_ref()], if is_shown { quote } else { quote_data });
            format!("{key} is {flipped}, but in the recorded order it is {recorded}")
        })
    }
}

fn agree(a: Option<&String>, b: Option<&String>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| is_same_but_for_clock(a, b))
}

fn differing<'a>(a: &'a BTreeMap<String, String>, b: &'a BTreeMap<String, String>) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys()).filter(|key| !agree(a.get(*key), b.get(*key)))
}

fn facts(tree: &Tree) -> BTreeMap<String, String> {
    let mut facts: BTreeMap<_, _> = tree.watched.clone();
    facts.extend(tree.activity.clone().map(|activity| ("the activity".to_owned(), activity)));
    facts.extend(tree.preferences.iter().map(|(key, value)| (format!("{PREFERENCE}{key}"), value.clone())));
    let mut counts = HashMap::new();
    for at in tree.open_nodes() {
        let node = &tree[at];
        let states =
            [(node.checked == Some(true), "checked"), (node.disabled, "disabled")].into_iter().filter(|state| state.0);
        let parts: Vec<_> =
            node.text.as_deref().or(node.label()).into_iter().chain(states.map(|state| state.1)).collect();
        if !parts.is_empty() || (tree.is_leaf(at) && node.id().is_some()) {
            let name = node
                .id()
                .or(node.tag.as_deref())
                .map_or(node.role.noun().to_owned(), |id| format!("{} {}", node.role.noun(), quote(id)));
            let count = *counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            facts.insert(
                if count == 1 { format!("the {name}") } else { format!("the {name} ({count})") },
                parts.join(", "),
            );
        }
    }
    facts
}
