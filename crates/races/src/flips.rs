//! Gives each pair its verdict, with as few flips as that takes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use retake_device::DeviceError;
use retake_report::search::{RaceVerdict, SearchProgress};

use crate::detect::{self, Pair};
use crate::graph::Graph;
use crate::hold::{self, HoldPlan};
use crate::verify::{Harm, Judgement, Verifier};
use crate::{RaceContext, RaceError, describe};

/// A pair of conflicting accesses with its verdict.
pub(crate) struct JudgedPair {
    pub process: usize,
    pub pair: Pair,
    pub judgement: Judgement,
    pub is_own: bool,
}

/// The races that one hold flips, each until a later point.
type HoldGroup = Vec<(JudgedPair, HoldPlan)>;

/// Judges every pair in the graphs, and flips those that happens-before leaves open.
pub(crate) fn judge_all(
    context: RaceContext<'_>,
    verifier: &Verifier,
    graphs: &[Graph],
) -> Result<Vec<JudgedPair>, RaceError> {
    let (mut judged, mut groups, mut total) = (Vec::new(), BTreeMap::<_, HoldGroup>::new(), 0);
    for (process, graph) in graphs.iter().enumerate() {
        for pair in detect::pairs(graph, |place| context.is_own(place))? {
            let is_own = pair.accesses.iter().any(|&access| context.is_own(&graph.site(access).place));
            let has_room = total < context.options.max_flips;
            let plan = (pair.is_race() && has_room).then(|| hold::plan(graph, pair.accesses)).flatten();
            let [first, second] = pair.accesses.map(|access| graph.task(access));
            let judgement =
                describe::dismissal(&pair).unwrap_or_else(|| match (has_room, first.is_main && second.is_main) {
                    (false, _) => {
                        Judgement::new(RaceVerdict::Undecided, format!("it is past the limit of {total} flips"))
                    }
                    (true, true) if !hold::can_be_late(graph, pair.accesses) => Judgement::new(
                        RaceVerdict::Queued,
                        "nothing that leads to the first alone can be slow, so the queue's order holds",
                    ),
                    (true, _) => Judgement::new(
                        RaceVerdict::Undecided,
                        "the agent has no place to hold the first without the second",
                    ),
                });
            let one = JudgedPair { process, pair, judgement, is_own };
            total += usize::from(plan.is_some());
            match plan {
                Some(plan) => groups.entry((process, plan.marks[0])).or_default().push((one, plan)),
                None => judged.push(one),
            }
        }
    }

    let done = AtomicUsize::new(0);
    let tell = || {
        (context.progress)(SearchProgress {
            doing: "Flipping races".to_owned(),
            done: done.fetch_add(1, Ordering::Relaxed),
            total,
        })
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(context.options.devices.max(1)).build();
    let flip = |((process, _), group): ((usize, _), _)| judge_group(verifier, &graphs[process], group, &tell);
    let groups: Vec<_> = groups.into_iter().collect();
    let flipped: Result<Vec<_>, _> = pool
        .map_err(|error| DeviceError::Fault(error.to_string()))?
        .install(|| groups.into_par_iter().with_max_len(1).map(flip).collect());
    for one in flipped?.into_iter().flatten() {
        // One harm is one report, whichever of its accesses shows it.
        match judged.iter_mut().find(|known| is_same_harm(&known.judgement, &one.judgement)) {
            Some(known) => known.pair.locations.extend(one.pair.locations),
            None => judged.push(one),
        }
    }
    Ok(judged)
}

fn judge_group(
    verifier: &Verifier,
    graph: &Graph,
    mut group: HoldGroup,
    tell: &(dyn Fn() + Sync),
) -> Result<Vec<JudgedPair>, DeviceError> {
    group.sort_by_key(|(_, plan)| plan.marks[1]);
    let mut known: Vec<(usize, JudgedPair)> = Vec::new();
    for (mut one, HoldPlan { marks: [_, until], flip }) in group {
        tell();
        // A longer hold passes through a shorter one, and meets the same dead end or crash.
        let settles = |(earlier, other): &&(usize, JudgedPair)| {
            let is_end = other.judgement.verdict == RaceVerdict::Impossible
                || other.judgement.harm.as_ref().is_some_and(|harm| harm.crash.is_some());
            *earlier == until
                || (is_end
                    && graph.order.reaches(
                        graph.accesses[other.pair.accesses[1]].node,
                        graph.accesses[one.pair.accesses[1]].node,
                    ))
        };
        one.judgement = match known.iter().find(settles) {
            Some((_, other)) => other.judgement.clone(),
            None => {
                let tasks = one.pair.accesses.map(|access| graph.accesses[access].task);
                let sites: BTreeSet<_> = graph
                    .accesses
                    .iter()
                    .filter(|access| tasks.contains(&access.task))
                    .map(|access| graph.sites[access.site].key)
                    .collect();
                match verifier.judge(&flip, &sites) {
                    Err(DeviceError::Cancelled) => Judgement::new(RaceVerdict::Undecided, "the search was cancelled"),
                    judgement => judgement?,
                }
            }
        };
        known.push((until, one));
    }
    Ok(known.into_iter().map(|(_, one)| one).collect())
}

fn is_same_harm(a: &Judgement, b: &Judgement) -> bool {
    let stack = |harm: &Harm| harm.crash.as_ref().map(|crash| crash.stack.clone());
    a.harm.as_ref().zip(b.harm.as_ref()).is_some_and(|(a, b)| stack(a) == stack(b) && a.differences == b.differences)
}
