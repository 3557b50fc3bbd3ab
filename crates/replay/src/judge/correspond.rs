//! How much of what one screen says is on another.

use std::collections::HashSet;

use retake_recording::{Tree, quote};

use super::Likeness;
use super::facts::{Fact, Facts, Property, Value};
use crate::wording::{digits, timeless, without_numbers};

const MAX_DIFFERENCES: usize = 20;

#[derive(Default)]
pub(super) struct Tally<'a> {
    pub found: usize,
    pub missing: Vec<&'a Fact>,
}

impl Tally<'_> {
    /// Most of what could be looked for is there. Another layout leaves out more.
    pub fn is_enough(&self, likeness: Likeness) -> bool {
        self.found >= self.missing.len() * if likeness.same_layout { 3 } else { 2 }
    }
}

/// Labels that stand where a missing one was, and differ from it only as they are bound to.
pub(super) struct StandIns {
    likeness: Likeness,
    forms: HashSet<(String, u8, String)>,
}

impl StandIns {
    pub fn new<'a>(screen: &Facts, labels: impl Iterator<Item = &'a Fact>, likeness: Likeness) -> Self {
        Self { likeness, forms: labels.flat_map(|fact| forms(screen, fact, likeness)).collect() }
    }

    pub fn has_one_for(&self, screen: &Facts, fact: &Fact) -> bool {
        // Each language writes dates in its own way.
        let is_a_foreign_date = self.likeness.translated && timeless(&fact.text) != fact.text;
        forms(screen, fact, self.likeness).any(|form| self.forms.contains(&form))
            || (is_a_foreign_date
                && self.forms.iter().any(|(id, _, text)| id == screen.id(fact) && !digits(text).is_empty()))
    }
}

fn forms(screen: &Facts, fact: &Fact, likeness: Likeness) -> impl Iterator<Item = (String, u8, String)> + use<> {
    let (id, text) = (screen.id(fact).to_owned(), timeless(&fact.text));
    // Text that the app put together has no string resource to follow into another language. Its numbers stay.
    let numbers = (likeness.translated && screen.strings(fact).is_empty()).then(|| digits(&text));
    let words = likeness.numbers_may_differ.then(|| without_numbers(&text));
    (0..).zip([Some(text), numbers, words]).filter_map(move |(kind, form)| Some((id.clone(), kind, form?)))
}

/// The screen `on` has good cause to lack `fact` of `from`.
pub(super) fn is_excused(from: &Facts, fact: &Fact, on: &Facts, likeness: Likeness) -> bool {
    (fact.place.in_bar && !likeness.same_fit) || on.may_have_scrolled_away(from, fact)
}

pub(super) fn tally<'a>(
    from: &Facts,
    facts: impl Iterator<Item = &'a Fact>,
    on: &Facts,
    likeness: Likeness,
) -> Tally<'a> {
    let stand_ins = StandIns::new(on, on.labels.iter(), likeness);
    let mut tally = Tally::default();
    for fact in facts {
        if on.count(from, fact) > 0 || stand_ins.has_one_for(from, fact) {
            tally.found += 1;
        } else if !is_excused(from, fact, on, likeness) {
            tally.missing.push(fact);
        }
    }
    tally
}

pub(super) fn activity_name(tree: &Tree) -> String {
    tree.activity
        .as_deref()
        .map_or("no screen of the app".to_owned(), |name| quote(name.rsplit('.').next().unwrap_or(name)))
}

/// The app is in the same place: it is on screen in both or in neither, and on like layouts in the same activity.
pub(super) fn same_place(recorded: &Tree, live: &Tree, likeness: Likeness) -> Result<(), String> {
    let must_be_equal = likeness.same_layout || recorded.activity.is_none() || live.activity.is_none();
    if must_be_equal && recorded.activity != live.activity {
        return Err(format!("{} is showing, where the recording has {}", activity_name(live), activity_name(recorded)));
    }
    Ok(())
}

/// `"A", "B" and 3 more`.
pub(super) fn list(screen: &Facts, facts: &[&Fact]) -> String {
    let named: Vec<String> = facts.iter().take(2).map(|fact| quote(screen.shown(fact))).collect();
    match facts.len() - named.len() {
        0 => named.join(" and "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// The error says how they differ.
pub(crate) fn corresponds(recorded: &Facts, live: &Facts, likeness: Likeness) -> Result<(), String> {
    same_place(&recorded.tree, &live.tree, likeness)?;
    let kept = tally(recorded, recorded.labels.iter().filter(|fact| recorded.is_open(fact)), live, likeness);
    let known = tally(live, live.labels.iter().filter(|fact| live.is_open(fact)), recorded, likeness);
    let is_mostly_known = known.found >= known.missing.len();
    let is_same_activity = recorded.tree.activity == live.tree.activity;
    let is_covered = live.tree.open_windows().len() < live.tree.windows.len() && !is_mostly_known;
    // One pane of two is contained in the other screen, whichever of them that is.
    let contains =
        |tally: &Tally| tally.is_enough(likeness) && (tally.found > 0 || (is_same_activity && is_mostly_known));
    let holds = match likeness.same_layout {
        true => kept.is_enough(likeness) && is_mostly_known,
        false => !is_covered && (contains(&kept) || (contains(&known) && known.found > 0)),
    };
    match (kept.missing.as_slice(), known.missing.as_slice()) {
        _ if holds => Ok(()),
        ([], []) => Err("the screen has nothing in common with the recorded one".to_owned()),
        ([], extra) => Err(format!("the screen shows {}, which the recording does not", list(live, extra))),
        (missing, _) => Err(format!("the screen lacks {}", list(recorded, missing))),
    }
}

/// Most of what `part` says outside its bars is on `whole` too.
pub(crate) fn is_part_of(part: &Facts, whole: &Facts) -> bool {
    let said = part.labels.iter().filter(|fact| part.is_open(fact) && !fact.place.in_bar);
    let kept = tally(part, said, whole, Likeness::default());
    kept.found > 0 && kept.is_enough(Likeness::default())
}

/// Every way in which the screens differ that their sizes do not account for, a line each.
pub(crate) fn differences(recorded: &Facts, live: &Facts, likeness: Likeness) -> Vec<String> {
    let absent = |from: &Facts, on: &Facts, words: &str| {
        let stand_ins = likeness.translated.then(|| StandIns::new(on, on.labels.iter(), likeness));
        let is_translated = |fact: &Fact| stand_ins.as_ref().is_some_and(|stand_ins| stand_ins.has_one_for(from, fact));
        let is_absent =
            |fact: &&Fact| on.count(from, fact) == 0 && !is_translated(fact) && !is_excused(from, fact, on, likeness);
        from.labels
            .iter()
            .filter(is_absent)
            .map(|fact| format!("{} {words}", quote(from.shown(fact))))
            .collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = same_place(&recorded.tree, &live.tree, likeness).err().into_iter().collect();
    lines.extend(absent(recorded, live, "is missing"));
    if likeness.same_layout {
        lines.extend(absent(live, recorded, "is not in the recording"));
    }
    if likeness.same_fit {
        let reworded = recorded.labels.iter().filter(|fact| live.count(recorded, fact) > 0 && !live.says(&fact.text));
        lines.extend(reworded.map(|fact| format!("{} is worded differently", quote(recorded.shown(fact)))));
    }
    for (key, state) in &recorded.states {
        let counts = matches!(key.1, Property::Checked | Property::Enabled | Property::Typed | Property::Rows);
        if let Some(found) = live.states.get(key).filter(|found| counts && found.value != state.value) {
            lines.push(state_difference(&recorded.name(state), key.1, &state.value, &found.value));
        }
    }
    lines.extend(super::preferences::differing(&recorded.tree, &live.tree).map(|(_, line)| line));
    lines.extend(super::preferences::watched(&recorded.tree, &live.tree));
    if lines.len() > MAX_DIFFERENCES {
        let more = lines.split_off(MAX_DIFFERENCES).len();
        lines.push(format!("and {more} more"));
    }
    lines
}

pub(super) fn state_difference(name: &str, property: Property, recorded: &Value, live: &Value) -> String {
    format!("{name} {}, but in the recording it {}", state_in_words(property, live), state_in_words(property, recorded))
}

pub(crate) fn state_in_words(property: Property, value: &Value) -> String {
    match (property, value) {
        (_, Value::Text(text)) => format!("holds {}", quote(text)),
        (Property::Rows, Value::Number(rows)) => format!("has {rows} rows"),
        (Property::Position, Value::Number(row)) => format!("is row {}", row + 1.0),
        (_, Value::Number(part)) => format!("is at {:.0}%", part * 100.0),
        (_, Value::Flag(is)) => {
            format!("is {}{}", if *is { "" } else { "not " }, format!("{property:?}").to_lowercase())
        }
    }
}
