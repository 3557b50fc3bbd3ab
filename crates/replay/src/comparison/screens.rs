//! Every way in which two screens differ in what they say, and in what the app has stored by then.

use std::collections::{BTreeMap, BTreeSet};

use super::difference::{Difference, Item, Subject};
use super::outputs::is_a_librarys;
use crate::judge::{Fact, Facts, Property, SLIDER_TOLERANCE, Value, state_in_words};

pub(crate) fn of_screens(step: usize, recorded: &Facts, live: &Facts, package: &str) -> Vec<Difference> {
    let mut all = Vec::from_iter(labels(step, recorded, live));
    all.extend(order(step, recorded, live));
    all.extend(states(step, recorded, live));
    let [was, is] = [recorded, live].map(|screen| stored(step, screen, package));
    for subject in was.keys().chain(is.keys()).collect::<BTreeSet<_>>() {
        let items = |of: &BTreeMap<_, Vec<Item>>| of.get(subject).cloned().unwrap_or_default();
        all.extend(Difference::between(subject.clone(), items(&was), items(&is)));
    }
    all
}

fn item(step: usize, screen: &Facts, fact: &Fact) -> Item {
    Item { step, text: screen.shown(fact).to_owned(), strings: screen.strings(fact).to_vec() }
}

fn labels(step: usize, recorded: &Facts, live: &Facts) -> Option<Difference> {
    let all = |screen: &Facts| screen.labels.iter().map(|fact| item(step, screen, fact)).collect();
    let mut difference = Difference::between(Subject::Labels, all(recorded), all(live))?;
    for (items, from, on) in [(&mut difference.missing, recorded, live), (&mut difference.extra, live, recorded)] {
        let is_excused = |item: &Item| {
            from.labels.iter().any(|fact| from.shown(fact) == item.text && may_be_out_of_sight(from, fact, on))
        };
        items.retain(|item| !is_excused(item));
    }
    difference.unless_empty()
}

/// Whether a list that is scrolled a little otherwise, or has room for less, would account for its absence from `on`.
fn may_be_out_of_sight(from: &Facts, fact: &Fact, on: &Facts) -> bool {
    let lists = fact.place.list.and_then(|list| Some((list, on.list_like(from, list)?)));
    let Some((list, its_list)) = lists.filter(|_| on.may_have_scrolled_away(from, fact)) else {
        return on.may_have_scrolled_away(from, fact);
    };
    if fact.place.row.is_some() || on.count(from, fact) > 0 {
        return true;
    }
    // Rows with no numbers: it must lie beyond all that both lists have, and the other must have nothing there.
    let overhang = |from: &Facts, list, on: &Facts| {
        let own: Vec<&Fact> = from.labels.iter().filter(|other| other.place.list == Some(list)).collect();
        let is_anchor = |other: &&Fact| from.count(from, other) == 1 && on.count(from, other) == 1;
        let (first, last) = own.iter().position(is_anchor).zip(own.iter().rposition(is_anchor))?;
        let unknown = |part: &[&Fact]| part.iter().filter(|it| on.count(from, it) == 0).map(|it| it.node).collect();
        Some::<[Vec<_>; 2]>([unknown(&own[..first]), unknown(&own[last + 1..])])
    };
    match overhang(from, list, on).zip(overhang(on, its_list, from)) {
        Some((own, other)) => own.iter().zip(other).any(|(own, other)| own.contains(&fact.node) && other.is_empty()),
        None => true,
    }
}

/// The first place at which the data that both screens have once comes in another order.
fn order(step: usize, recorded: &Facts, live: &Facts) -> Option<Difference> {
    let data = |from: &Facts, on: &Facts| {
        let is_data =
            |fact: &&Fact| from.strings(fact).is_empty() && from.count(from, fact) == 1 && on.count(from, fact) == 1;
        from.labels.iter().filter(is_data).map(|fact| Item::new(step, &fact.text)).collect::<Vec<_>>()
    };
    let (was, is) = (data(recorded, live), data(live, recorded));
    let (was, is) = (was.len() == is.len()).then(|| was.into_iter().zip(is).find(|(was, is)| was != is))??;
    Difference::between(Subject::Order, vec![was], vec![is])
}

fn states(step: usize, recorded: &Facts, live: &Facts) -> Vec<Difference> {
    let mut by_view = BTreeMap::<String, [Vec<Item>; 2]>::new();
    for (key, state) in &recorded.states {
        let Some(found) = live.states.get(key) else { continue };
        let differs = match (key.1, &state.value, &found.value) {
            // A row's place goes by its label, which the rows of one list may share.
            (Property::Focused | Property::Position, ..) => false,
            (Property::Value, Value::Number(was), Value::Number(is)) => (was - is).abs() > SLIDER_TOLERANCE,
            (_, was, is) => was != is,
        };
        if differs {
            let [missing, extra] = by_view.entry(recorded.name(state)).or_default();
            missing.push(Item::new(step, state_in_words(key.1, &state.value)));
            extra.push(Item::new(step, state_in_words(key.1, &found.value)));
        }
    }
    by_view
        .into_iter()
        .map(|(name, [missing, extra])| Difference { subject: Subject::State(name), missing, extra })
        .collect()
}

fn stored(step: usize, screen: &Facts, package: &str) -> BTreeMap<Subject, Vec<Item>> {
    let mut all = BTreeMap::<Subject, Vec<Item>>::new();
    for (key, value) in &screen.tree.preferences {
        let (file, name) = key.split_once('/').unwrap_or(("", key));
        if !is_a_librarys(file, package) {
            all.entry(Subject::Preferences(file.to_owned()))
                .or_default()
                .push(Item::new(step, format!("{name} = {value}")));
        }
    }
    all.extend(
        screen.tree.watched.iter().map(|(key, value)| (Subject::Watched(key.clone()), vec![Item::new(step, value)])),
    );
    all
}
