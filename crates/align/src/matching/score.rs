//! Scores the evidence that a view on one screen is the same as a view on another.

use retake_recording::{Identity, Label, Role};

use crate::wording::{agree, share_a_string};

/// The points that each kind of evidence adds to a score. What names a view outweighs what only describes it.
mod weight {
    pub const MENU_ITEM: u32 = 40;
    pub const TAG: u32 = 30;
    pub const LABEL: u32 = 30;
    pub const ID: u32 = 20;
    pub const NEIGHBOUR: u32 = 8;
    pub const FURTHER_LABEL: u32 = 4;
    pub const CONTAINER: u32 = 4;
    pub const ROLE: u32 = 2;
    pub const CLASS: u32 = 2;
    pub const ROW: u32 = 1;
}

/// What the two screens imply about how a target's candidates must be scored.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    /// Whether the replay is in another language than the recording.
    pub translated: bool,
    /// Whether no other recorded node had the target's id, so that the id alone identifies it.
    pub id_is_enough: bool,
    /// Whether only the label beside the target told it from another node.
    pub needs_neighbour: bool,
    /// Whether the live screen has another width, so that the same action may be an item of another menu.
    pub other_menus: bool,
    /// Whether only the target's position told it from another row.
    pub needs_row: bool,
}

/// How well a candidate matches, with the names of the evidence that a report gives for it.
#[derive(Default)]
pub(super) struct Score {
    pub points: u32,
    pub evidence: Vec<&'static str>,
}

impl Score {
    /// Adds the points for one kind of evidence, if it `holds`. An empty name keeps it out of reports.
    fn add(&mut self, holds: bool, points: u32, name: &'static str) {
        if holds {
            self.points += points;
            self.evidence.extend(Some(name).filter(|name| !name.is_empty()));
        }
    }
}

/// Returns the highest score that a candidate for `identity` can have, which is its score against itself.
pub(super) fn best_points(identity: &Identity, rules: Rules) -> u32 {
    score(identity, identity, rules).map_or(0, |score| score.points)
}

/// Scores `found` as a candidate for `wanted`. Returns `None` if something says that it is another view.
pub(super) fn score(wanted: &Identity, found: &Identity, rules: Rules) -> Option<Score> {
    let compare = |a: &Option<String>, b: &Option<String>| a.as_ref().zip(b.as_ref()).map(|(a, b)| a == b);
    let (menu_item, tag) = (compare(&wanted.menu_item, &found.menu_item), compare(&wanted.tag, &found.tag));
    let is_same_action =
        wanted.labels.first().zip(found.labels.first()).is_some_and(|(a, b)| share_a_string(&a.strings, &b.strings));
    let menu_item = menu_item.filter(|&is_same| is_same || !(rules.other_menus && is_same_action));
    let same_id = compare(&wanted.resource, &found.resource) == Some(true);
    let same_row = wanted.row.is_some() && wanted.row == found.row;
    if menu_item == Some(false) || tag == Some(false) || (rules.needs_row && !same_row) {
        return None;
    }
    let mut score = Score::default();
    score.add(menu_item == Some(true), weight::MENU_ITEM, "menu item");
    score.add(tag == Some(true), weight::TAG, "test tag");
    score.add(same_id, weight::ID, "id");

    let by_id = menu_item == Some(true) || (tag == Some(true) && !wanted.in_list) || (same_id && rules.id_is_enough);
    let is_named = if wanted.labels.is_empty() {
        let is_like = wanted.resource.is_none() && found.labels.is_empty() && wanted.class == found.class;
        score.points > 0 || (is_like && wanted.container == found.container) || wanted.role.scrolls()
    } else if let Some(points) = compare_labels(&wanted.labels, &found.labels, rules) {
        score.add(true, points, "label");
        true
    } else {
        // Under the same id, another string resource is another action; other text may only be other data.
        let is_worded = |identity: &Identity| identity.labels.first().is_some_and(|label| !label.strings.is_empty());
        by_id && (menu_item == Some(true) || !(is_worded(wanted) && is_worded(found)))
    };
    if !is_named || wanted.role.holds_content() != found.role.holds_content() {
        return None;
    }

    let is_in_a_menu = wanted.menu_item.is_some() && found.menu_item.is_some();
    if wanted.in_list && !wanted.context.is_empty() && !is_in_a_menu {
        let points = compare_labels(&wanted.context, &found.context, rules).filter(|_| found.in_list)?;
        score.add(true, points, "row");
    } else if wanted.in_list && wanted.labels.is_empty() && wanted.row != found.row && menu_item.is_none() {
        return None;
    }
    let same_neighbour = wanted.context.first().zip(found.context.first()).is_some_and(|(a, b)| agree(a, b));
    // Only its neighbour tells a bare switch from one that is scrolled out of sight.
    let is_bare = wanted.labels.is_empty() && wanted.resource.is_none() && wanted.tag.is_none();
    let is_toggle = matches!(wanted.role, Role::Switch | Role::Checkbox | Role::Radio);
    if is_bare && is_toggle && !wanted.context.is_empty() && !same_neighbour {
        return None;
    }
    score.add(rules.needs_neighbour && same_neighbour, weight::NEIGHBOUR, "the label beside it");
    score.add(wanted.container == found.container, weight::CONTAINER, "");
    score.add(wanted.role == found.role, weight::ROLE, "");
    score.add(wanted.class == found.class, weight::CLASS, "");
    score.add(same_row, weight::ROW, "position");
    Some(score)
}

/// Scores two lists of labels. Returns `None` unless the first agrees, and no other contradicts the one in its place.
fn compare_labels(wanted: &[Label], found: &[Label], rules: Rules) -> Option<u32> {
    let (first, rest) = wanted.split_first()?;
    let in_place_of =
        |label: &Label| found.iter().find(|other| label.resource.is_some() && other.resource == label.resource);
    in_place_of(first).or(found.first()).filter(|other| agree(first, other))?;
    let is_there = |label: &Label| found.iter().any(|other| agree(label, other));
    let is_contradicted = |label: &Label| {
        let may_be_reworded = rules.translated && label.strings.is_empty();
        let has_its_place = in_place_of(label).is_some() || (label.resource.is_none() && wanted.len() == found.len());
        has_its_place && !may_be_reworded && !is_there(label)
    };
    let further = rest.iter().filter(|label| is_there(label)).count() as u32;
    (!rest.iter().any(is_contradicted)).then_some(weight::LABEL + further * weight::FURTHER_LABEL)
}
