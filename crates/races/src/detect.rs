//! Finds the conflicting accesses that a plain detector would report, grouped by the two events that make them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::graph::{Graph, Rule};
use crate::trace::{BadTrace, TaskKind};

/// An access is compared with the latest read and write of so many kinds of event.
const REMEMBERED: usize = 16;

/// The conflicting accesses of two events.
#[derive(Debug, Clone)]
pub struct Pair {
    /// The two that show it best, in the recorded order.
    pub accesses: [usize; 2],
    pub locations: BTreeSet<String>,
    /// The least rule by which they are in order. With none, or only that of locks, they race.
    pub rule: Option<Rule>,
}

impl Pair {
    pub fn is_race(&self) -> bool {
        self.rule.is_none_or(|rule| rule == Rule::Lock)
    }
}

/// `is_own` says whether a method is in the app's own package.
pub fn pairs(graph: &Graph, is_own: impl Fn(&str) -> bool) -> Result<Vec<Pair>, BadTrace> {
    let plain = graph.clocks_by(Rule::Plain)?;
    let [queued, waited, locked] = [Rule::Queue, Rule::Wait, Rule::Lock].map(|rule| graph.clocks_by(rule));
    let by_rule =
        [(Rule::Queue, &queued?), (Rule::Wait, &waited?), (Rule::Lifecycle, &graph.order), (Rule::Lock, &locked?)];
    let labels = numbered(graph.tasks.iter().map(|task| task.label()));
    // A field may be named through any class that has it.
    let fields = numbered(graph.sites.iter().map(|site| site.location.rsplit('.').next().unwrap_or_default()));
    let names = numbered(graph.sites.iter().map(|site| site.location.as_str()));
    let ranks: Vec<_> = graph
        .sites
        .iter()
        .map(|site| (site.location.starts_with("the contents"), !is_own(&site.place), site.location.contains(' ')))
        .collect();
    let rank = |[first, second]: [usize; 2]| {
        (ranks[graph.accesses[first].site].min(ranks[graph.accesses[second].site]), second - first)
    };

    let mut recent: HashMap<(u32, usize), Vec<usize>> = HashMap::new();
    // By the second event, and then the first. One table for all would outgrow the processor's cache.
    let mut groups = vec![BTreeMap::<_, ([usize; 2], BTreeSet<usize>)>::new(); graph.tasks.len()];
    for (index, access) in
        graph.accesses.iter().enumerate().filter(|(_, access)| graph.tasks[access.task].kind != TaskKind::Frame)
    {
        let writes = graph.site(index).writes;
        let earlier = recent
            .entry((access.object, if access.object == 0 { names[access.site] } else { fields[access.site] }))
            .or_default();
        for &other in earlier.iter().filter(|&&other| writes || graph.site(other).writes) {
            let before = graph.accesses[other];
            if plain.reaches(before.node, access.node) {
                continue;
            }
            let rule = by_rule.iter().find(|(_, clocks)| clocks.reaches(before.node, access.node)).map(|found| found.0);
            // What is dismissed is told of once for each two kinds of event.
            let events = [before.task, access.task]
                .map(|task| if rule.is_none_or(|rule| rule == Rule::Lock) { task } else { labels[task] });
            let group = groups[events[1]].entry((rule, events[0])).or_insert(([other, index], BTreeSet::new()));
            group.0 = std::cmp::min_by_key(group.0, [other, index], |&pair| rank(pair));
            group.1.insert(access.site);
        }
        earlier.retain(|&other| {
            (labels[graph.accesses[other].task], graph.site(other).writes) != (labels[access.task], writes)
        });
        earlier.push(index);
        earlier.drain(..earlier.len().saturating_sub(REMEMBERED));
    }

    let mut distinct = HashMap::new();
    for ((rule, _), (accesses, sites)) in groups.into_iter().flatten() {
        let locations: BTreeSet<_> = sites.into_iter().map(|site| graph.sites[site].location.as_str()).collect();
        let best = distinct
            .entry((rule, accesses.map(|access| labels[graph.accesses[access].task]), locations))
            .or_insert(accesses);
        *best = std::cmp::min_by_key(*best, accesses, |&pair| (rank(pair), pair));
    }
    let pair = |((rule, _, locations), accesses): ((_, _, BTreeSet<&str>), _)| Pair {
        accesses,
        locations: locations.into_iter().map(str::to_owned).collect(),
        rule,
    };
    let mut pairs: Vec<_> = distinct.into_iter().map(pair).collect();
    pairs.sort_by_key(|pair| (rank(pair.accesses).0, pair.accesses));
    Ok(pairs)
}

/// Equal texts get equal numbers.
fn numbered<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |text| {
        let next = numbers.len();
        *numbers.entry(text).or_insert(next)
    };
    texts.map(number).collect()
}
