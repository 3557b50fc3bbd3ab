//! A step's effect is the difference between the screens before and after it. The replay must show the same.

use std::collections::HashSet;

use retake_recording::{Role, quote};

use super::Likeness;
use super::correspond::{
    StandIns, Tally, activity_name, corresponds, is_excused, list, same_place, state_difference, tally,
};
use super::facts::{Fact, Facts, Property, State, Value};
use crate::wording::{digits, plain, share_a_string, timeless};

/// How far a slider may end from its recorded value, as a part of its range.
pub(crate) const SLIDER_TOLERANCE: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub before: &'a Facts,
    pub after: &'a Facts,
}

impl<'a> Change<'a> {
    /// Nothing that a tree can show has changed.
    pub fn is_empty(self) -> bool {
        self.before.tree.activity == self.after.tree.activity
            && self.appeared().chain(self.vanished()).chain(self.new_toasts()).next().is_none()
            && self.new_parts().chain(self.reversed().new_parts()).next().is_none()
            && self.changed_states().next().is_none()
    }

    /// The app changed something on its screen, rather than going to another.
    pub fn is_in_place(self) -> bool {
        let kept = self.before.labels.iter().filter(|fact| self.after.says(&fact.text)).count();
        self.before.tree.activity == self.after.tree.activity && kept * 2 >= self.before.labels.len()
    }

    /// More came into sight, and nothing went or changed its state.
    pub fn only_adds(self) -> bool {
        self.is_in_place() && self.vanished().next().is_none() && self.changed_states().next().is_none()
    }

    pub fn appeared(self) -> impl Iterator<Item = &'a Fact> {
        let Self { before, after } = self;
        after.labels.iter().filter(move |fact| after.count(after, fact) > before.count(after, fact))
    }

    fn vanished(self) -> impl Iterator<Item = &'a Fact> {
        self.reversed().appeared()
    }

    /// The labels of a toast that the step had the app draw. One that follows another toast may be an earlier step's.
    /// Text toasts are left out, since older recordings lack them.
    fn new_toasts(self) -> impl Iterator<Item = &'a Fact> {
        let Self { before, after } = self;
        after.toasts.iter().filter(move |toast| before.toasts.is_empty() && !after.tree[toast.node].is_virtual)
    }

    fn new_parts(self) -> impl Iterator<Item = &'a Fact> {
        let known: HashSet<&str> = self.before.parts.iter().map(|part| part.text.as_str()).collect();
        self.after.parts.iter().filter(move |part| !known.contains(part.text.as_str()))
    }

    fn changed_states(self) -> impl Iterator<Item = (&'a (String, Property), &'a Value, &'a State)> {
        let same_activity = self.before.tree.activity == self.after.tree.activity;
        let in_place = self.is_in_place();
        self.after.states.iter().filter_map(move |(key, after)| {
            let before = &self.before.states.get(key)?.value;
            let counts = match key.1 {
                Property::Rows | Property::Position => in_place,
                Property::Focused => same_activity && after.value == Value::Flag(true),
                _ => same_activity,
            };
            (counts && *before != after.value).then_some((key, before, after))
        })
    }

    fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }
}

/// What the replay shows of a recorded effect.
#[derive(Default)]
struct Evidence {
    /// Things that changed as they did in the recording.
    happened: usize,
    /// Things that were as the recording left them even before the step.
    were_there: usize,
    /// The first thing that is amiss, but that other evidence may outweigh.
    doubt: Option<String>,
}

/// The error says what did not happen.
pub(crate) fn judge(recorded: Change, live: Change, likeness: Likeness) -> Result<(), String> {
    same_place(&recorded.after.tree, &live.after.tree, likeness)?;
    if recorded.after.tree.activity.is_none() || recorded.is_empty() {
        return Ok(());
    }
    let mut evidence = Evidence::default();
    weigh_states(recorded, live, likeness, &mut evidence)?;
    weigh_appeared(recorded, live, likeness, &mut evidence)?;
    weigh_vanished(recorded, live, likeness, &mut evidence)?;
    weigh_toasts(recorded, live, likeness, &mut evidence)?;
    if evidence.happened > 0 {
        return Ok(());
    }
    if let Some(doubt) = evidence.doubt {
        return Err(doubt);
    }
    if evidence.were_there > 0 {
        return Ok(());
    }
    // No label tells, so what is left is where the app went, and that it did anything at all.
    let (was, is) = (&recorded.after.tree, &live.after.tree);
    if recorded.before.tree.activity != was.activity && is.activity != was.activity {
        return Err(format!("{} is showing, where the recording has {}", activity_name(is), activity_name(was)));
    }
    if live.is_empty() { Err("nothing changed on the screen".to_owned()) } else { Ok(()) }
}

/// Whether the screen is already as the step would leave it.
pub(crate) fn is_already_there(recorded: Change, live: &Facts, likeness: Likeness) -> bool {
    let is_new_there = |fact: &&Fact| recorded.after.is_open(fact) && !fact.place.in_bar;
    let wanted = tally(recorded.after, recorded.appeared().filter(is_new_there), live, likeness);
    let has_left = recorded.before.tree.activity != recorded.after.tree.activity;
    let has_arrived = !has_left || live.tree.activity == recorded.after.tree.activity || wanted.found > 0;
    let is_held_up = has_left && live.tree.activity == recorded.before.tree.activity && wanted.found == 0;
    !recorded.is_empty()
        && has_arrived
        && !is_held_up
        && live.tree.open_windows().start <= recorded.after.tree.open_windows().start
        && corresponds(recorded.after, live, likeness).is_ok()
        && judge(recorded, Change { before: live, after: live }, likeness).is_ok()
}

/// Whether all that the step brought into sight is on the screen, whatever else is there beside it.
pub(crate) fn shows_all_it_brought(recorded: Change, live: &Facts, likeness: Likeness) -> bool {
    let wanted = tally(recorded.after, recorded.appeared(), live, likeness);
    wanted.found > 0 && wanted.missing.is_empty()
}

fn weigh_states(recorded: Change, live: Change, likeness: Likeness, evidence: &mut Evidence) -> Result<(), String> {
    for (key, was, state) in recorded.changed_states() {
        let Some(found) = live.after.states.get(key).map(|state| &state.value) else { continue };
        let earlier = live.before.states.get(key).map(|state| &state.value);
        let holds = match (key.1, was, &state.value, earlier, found) {
            (Property::Value, _, Value::Number(wanted), _, Value::Number(found)) => {
                (wanted - found).abs() <= SLIDER_TOLERANCE
            }
            (_, Value::Number(was), Value::Number(wanted), Some(Value::Number(earlier)), Value::Number(found)) => {
                found == wanted || found - earlier == wanted - was
            }
            (_, _, Value::Text(wanted), _, Value::Text(found)) => {
                wanted == found
                    || (timeless(&plain(wanted)) == timeless(&plain(found)) && plain(wanted) != plain(found))
                    || (likeness.translated && is_same_amount(wanted, found))
            }
            (_, _, wanted, _, found) => wanted == found,
        };
        match (holds, earlier == Some(found)) {
            (true, false) => evidence.happened += 1,
            (true, true) => evidence.were_there += 1,
            // Only with two panes does a list mark the row whose details show.
            (false, _) if key.1 == Property::Selected && !likeness.same_layout && !is_tab(recorded.after, state) => {}
            (false, _) => return Err(state_difference(&recorded.after.name(state), key.1, &state.value, found)),
        }
    }
    Ok(())
}

/// Each language has its own signs for money and for fractions.
fn is_same_amount(recorded: &str, live: &str) -> bool {
    let number = |text: &str| (digits(&plain(text)), text.contains(['-', '−']));
    !recorded.contains(char::is_alphabetic) && !number(recorded).0.is_empty() && number(recorded) == number(live)
}

fn is_tab(screen: &Facts, state: &State) -> bool {
    screen.tree.lineage(state.node).any(|at| screen.tree[at].role == Role::Tabs)
}

fn weigh_appeared(recorded: Change, live: Change, likeness: Likeness, evidence: &mut Evidence) -> Result<(), String> {
    let stand_ins = StandIns::new(live.after, live.appeared(), likeness);
    let showing = StandIns::new(live.after, live.after.labels.iter().filter(|_| likeness.translated), likeness);
    let (mut wanted, mut happened, by_states) = (Tally::default(), 0, evidence.happened);
    for fact in recorded.appeared() {
        let [was, is] = [live.before, live.after].map(|screen| screen.count(recorded.after, fact));
        if is > was || stand_ins.has_one_for(recorded.after, fact) {
            happened += 1;
        } else if is >= recorded.after.count(recorded.after, fact) {
            evidence.were_there += 1;
        } else if !likeness.same_layout && is_of_a_new_view(recorded, fact) && showing.has_one_for(recorded.after, fact)
        {
            // A second pane shows it already, in another language.
            evidence.were_there += 1;
        } else if !likeness.same_layout && is_of_the_other_pane(recorded, fact, live, by_states > 0) {
            continue;
        } else {
            // A label that every row has appears as often as rows fit.
            let is_in_each_row = is > 1 && fact.place.list.is_some() && !likeness.same_fit;
            if !is_excused(recorded.after, fact, live.after, likeness) && !is_a_clock(recorded, fact) && !is_in_each_row
            {
                wanted.missing.push(fact);
            }
            continue;
        }
        wanted.found += 1;
    }
    evidence.happened += happened;
    if wanted.found + wanted.missing.len() == 0 {
        weigh_parts(recorded, live, evidence);
    }
    let in_place = recorded.is_in_place();
    if let Some(wrong) =
        wanted.missing.iter().find_map(|fact| contradiction(recorded, fact, live.after, in_place, likeness))
    {
        return Err(wrong);
    }
    if wanted.missing.is_empty() {
        return Ok(());
    }
    let why = format!("{} did not appear", list(recorded.after, &wanted.missing));
    // One pane of the recording's two shows only a part of what appeared there, but nothing else.
    let known = tally(live.after, live.appeared(), recorded.after, likeness);
    let is_a_part = !likeness.same_layout && happened > 0 && known.is_enough(likeness);
    if !wanted.is_enough(likeness) && !is_a_part {
        return Err(why);
    }
    evidence.doubt.get_or_insert(why);
    Ok(())
}

/// A toast may come a little earlier on another device, and so be gone after the step.
fn weigh_toasts(recorded: Change, live: Change, likeness: Likeness, evidence: &mut Evidence) -> Result<(), String> {
    for toast in recorded.new_toasts() {
        let is_alike = |screen: &Facts, own: &Fact| {
            screen.agrees(own, recorded.after, toast)
                || timeless(&own.text) == timeless(&toast.text)
                || (likeness.translated && recorded.after.strings(toast).is_empty())
        };
        let shows = |screen: &Facts| screen.toasts.iter().any(|own| is_alike(screen, own));
        let why = || format!("{} did not appear", quote(recorded.after.shown(toast)));
        match (shows(live.before), shows(live.after)) {
            (true, _) => evidence.were_there += 1,
            (false, true) => evidence.happened += 1,
            (false, false) if likeness.same_layout => return Err(why()),
            (false, false) => _ = evidence.doubt.get_or_insert_with(why),
        }
    }
    Ok(())
}

fn is_of_a_new_view(recorded: Change, fact: &Fact) -> bool {
    let id = recorded.after.id(fact);
    !id.is_empty() && recorded.before.labels_with_id(id) == 0
}

/// The recording shows it in a list and in the details beside that, and the replay shows only one of the two.
/// What the absent pane alone says is excused only if `has_moved`: the list has changed as it did in the recording.
fn is_of_the_other_pane(recorded: Change, fact: &Fact, live: Change, has_moved: bool) -> bool {
    let id = recorded.after.id(fact);
    let is_in = |screen: &Facts| {
        screen.labels.iter().any(|other| screen.id(other) == id && screen.agrees(other, recorded.after, fact))
    };
    let is_absent = !id.is_empty() && live.after.labels_with_id(id) == 0;
    let is_said_twice = recorded.after.count(recorded.after, fact) > 1 && live.after.count(recorded.after, fact) > 0;
    (is_absent && has_moved && recorded.is_in_place())
        || (is_said_twice && (is_in(recorded.before) || (fact.place.list.is_none() && is_in(live.after))))
}

/// Only a time changed in it, as it would have without the step.
fn is_a_clock(recorded: Change, fact: &Fact) -> bool {
    let (id, text) = (recorded.after.id(fact), timeless(&fact.text));
    let was_alike = |old: &Fact| recorded.before.id(old) == id && timeless(&old.text) == text;
    text != fact.text && fact.place.list.is_none() && recorded.before.labels.iter().any(was_alike)
}

/// The very view that should show a label shows another, which no majority of right labels makes up for.
fn contradiction(recorded: Change, fact: &Fact, live: &Facts, in_place: bool, likeness: Likeness) -> Option<String> {
    let id = recorded.after.id(fact);
    let is_unique = !id.is_empty() && recorded.after.labels_with_id(id) == 1 && live.labels_with_id(id) == 1;
    if !is_unique || fact.place.list.is_some() {
        return None;
    }
    let found = live.labels.iter().find(|other| live.id(other) == id)?;
    let (strings, its_strings) = (recorded.after.strings(fact), live.strings(found));
    let is_other_message = !strings.is_empty() && !its_strings.is_empty() && !share_a_string(strings, its_strings);
    let was_rewritten = in_place && recorded.before.labels_with_id(id) == 1;
    let is_other_record = strings.is_empty() && is_the_subject(recorded, fact);
    (was_rewritten || is_other_record || (is_other_message && likeness.same_layout)).then(|| {
        format!(
            "{} is showing, where the recording has {}",
            quote(live.shown(found)),
            quote(recorded.after.shown(fact))
        )
    })
}

/// It says what the new screen is about: it is most of its text, or repeats a row or a field of the screen before.
fn is_the_subject(recorded: Change, fact: &Fact) -> bool {
    let rows = recorded.before.labels.iter().filter(|old| old.place.list.is_some()).map(|old| old.text.clone());
    let typed = recorded
        .before
        .states
        .values()
        .filter_map(|state| if let Value::Text(text) = &state.value { Some(plain(text)) } else { None });
    let is_repeated = |old: String| old.chars().count() >= 3 && fact.text.contains(&old);
    let is_bulk = fact.text.len() * 2 > recorded.appeared().map(|new| new.text.len()).sum();
    !fact.place.in_bar && (is_bulk || rows.chain(typed).any(is_repeated))
}

fn weigh_parts(recorded: Change, live: Change, evidence: &mut Evidence) {
    for (recorded, live, words) in
        [(recorded, live, "did not appear"), (recorded.reversed(), live.reversed(), "is still there")]
    {
        let wanted: Vec<&Fact> = recorded.new_parts().filter(|part| part.place.list.is_none()).collect();
        let roles: HashSet<_> = live.new_parts().map(|part| live.after.tree[part.node].role).collect();
        if wanted.iter().any(|part| roles.contains(&recorded.after.tree[part.node].role)) {
            evidence.happened += 1;
        } else if let Some(part) = wanted.first() {
            let has = |screen: &Facts| screen.parts.iter().any(|other| other.text == part.text);
            // `live` may be reversed, but by now the part is in both of its screens or in neither.
            if has(live.after) == (words == "did not appear") {
                evidence.were_there += 1;
            } else {
                evidence.doubt.get_or_insert(format!("{} {words}", quote(&part.text)));
            }
        }
    }
}

fn weigh_vanished(recorded: Change, live: Change, likeness: Likeness, evidence: &mut Evidence) -> Result<(), String> {
    let in_place = recorded.is_in_place();
    if !in_place && !likeness.same_layout {
        // A second pane keeps showing what a single one leaves behind.
        return Ok(());
    }
    let (mut gone, mut stayed) = (0, Vec::new());
    for fact in recorded.vanished() {
        let [was, is] = [live.before, live.after].map(|screen| screen.count(recorded.before, fact));
        let list = fact.place.list.and_then(|old| Some((old, recorded.after.list_like(recorded.before, old)?)));
        let has_shrunk = list.is_some_and(|(old, new)| recorded.after.tree[new].rows < recorded.before.tree[old].rows);
        let was_pushed_out = !has_shrunk && list.is_some_and(|(_, new)| !recorded.after.tree[new].scrolls.is_empty());
        if is < was {
            gone += 1;
        } else if is <= recorded.after.count(recorded.before, fact) {
            evidence.were_there += 1;
        } else if in_place && has_shrunk {
            return Err(format!("{} is still there", quote(recorded.before.shown(fact))));
        } else if !was_pushed_out && (likeness.same_fit || !fact.place.in_bar) && !is_a_clock(recorded.reversed(), fact)
        {
            stayed.push(fact);
        }
    }
    evidence.happened += gone;
    if stayed.is_empty() {
        return Ok(());
    }
    let why = format!("{} did not go away", list(recorded.before, &stayed));
    if likeness.same_layout && (in_place || stayed.len() > gone) {
        return Err(why);
    }
    evidence.doubt.get_or_insert(why);
    Ok(())
}
