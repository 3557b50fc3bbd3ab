//! Cuts a trace down. Each guess is tried on a device, so a wrong one costs only time.

use std::collections::{BTreeSet, HashSet};

/// The most trials for one trace, since each is a run on a device.
const MAX_TRIALS: usize = 500;

/// What is known of an action from the run in which it was taken.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SlicingHint {
    /// The earlier action after which it was first on offer.
    pub enabler: usize,
    /// Where it was taken, and all that showed there.
    pub page: u64,
    pub state: u64,
    pub is_edit: bool,
}

/// Guesses at the indices of the actions that the last one needs, the boldest first. The first action always stays.
pub(crate) fn slices(hints: &[SlicingHint]) -> Vec<Vec<usize>> {
    let last = hints.len() - 1;
    let with_enablers = |wanted: &mut dyn Iterator<Item = usize>| {
        let chain = |from| {
            std::iter::successors(Some(from), |&index: &usize| (index > 0).then(|| hints[index].enabler.min(index - 1)))
        };
        wanted.flat_map(chain).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    let fast = with_enablers(&mut [last].into_iter());
    // What was typed just before a kept action, which a button does not depend on to be there.
    let typed_for = |&kept: &usize| {
        (1..kept)
            .rev()
            .take_while(move |&index| hints[index].page == hints[kept].page)
            .filter(|&index| hints[index].is_edit)
    };
    let with_edits = with_enablers(&mut fast.iter().flat_map(typed_for).chain([last]));
    let without_cycles = |key: fn(&SlicingHint) -> u64| {
        let latest_alike =
            |index: usize| (index..=last).rfind(|&later| key(&hints[later]) == key(&hints[index])).unwrap_or(index);
        std::iter::successors(Some(0), |&kept| (kept < last).then(|| latest_alike(kept + 1))).collect::<Vec<_>>()
    };
    let mut all = Vec::new();
    for slice in [fast, with_edits, without_cycles(|hint| hint.state), (0..=last).collect()] {
        if !all.contains(&slice) {
            all.push(slice);
        }
    }
    all
}

/// Gives indices of which none can go. `fails` does some actions, and gives those that it took to fail if that
/// happened. The whole trace must be known to fail.
pub(crate) fn shrink<E>(
    hints: &[SlicingHint],
    mut fails: impl FnMut(&[usize]) -> Result<Option<Vec<usize>>, E>,
) -> Result<Vec<usize>, E> {
    let (mut kept, mut tried): (Vec<usize>, _) = ((0..hints.len()).collect(), HashSet::new());
    tried.insert(kept.clone());
    let mut attempt =
        |some: Vec<usize>| if tried.len() < MAX_TRIALS && tried.insert(some.clone()) { fails(&some) } else { Ok(None) };
    for slice in slices(hints) {
        if let Some(fewer) = attempt(slice)? {
            kept = fewer;
            break;
        }
    }
    remove_what_can_go(hints, kept, |some| attempt(some.to_vec()))
}

/// Removes the actions that the failure does not need: round trips first, then ever shorter runs, and single actions
/// last.
pub(crate) fn remove_what_can_go<E>(
    hints: &[SlicingHint],
    mut kept: Vec<usize>,
    mut fails: impl FnMut(&[usize]) -> Result<Option<Vec<usize>>, E>,
) -> Result<Vec<usize>, E> {
    let mut remove = |kept: &mut Vec<usize>, from: usize, to: usize| {
        let fewer = fails(&[&kept[..from], kept.get(to..).unwrap_or_default()].concat())?;
        Ok(fewer.map(|fewer| *kept = fewer).is_some())
    };
    loop {
        let (before, mut from) = (kept.len(), 1);
        while from < kept.len() {
            let returns: Vec<_> =
                (from + 2..kept.len()).filter(|&to| hints[kept[to]].page == hints[kept[from]].page).collect();
            // The furthest return, then one half as far, and so on.
            let mut ends = std::iter::successors(Some(returns.len()), |count| Some(count / 2))
                .map_while(|count| returns.get(count.checked_sub(1)?));
            let removed =
                ends.find_map(|&to| remove(&mut kept, from, to).map(|is_gone| is_gone.then_some(())).transpose());
            from += usize::from(removed.transpose()?.is_none());
        }
        for size in std::iter::successors(Some(kept.len() / 2), |size| Some(size / 2))
            .take_while(|&size| size > 2)
            .chain([2, 1])
        {
            let mut from = 1;
            while from < kept.len() {
                // Two go together when one undoes the other, wherever they stand.
                from += if remove(&mut kept, from, from + size)? {
                    0
                } else if size > 2 {
                    size
                } else {
                    1
                };
            }
        }
        if kept.len() == before {
            return Ok(kept);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn exactly_the_needed_actions_stay_whatever_the_clues_say() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let hints: Vec<_> = (0..rng.usize(1..80))
                .map(|index| SlicingHint {
                    enabler: rng.usize(..=index),
                    page: rng.u64(..3),
                    state: rng.u64(..9),
                    is_edit: rng.bool(),
                })
                .collect();
            let needed: BTreeSet<_> = (0..4).map(|_| rng.usize(..hints.len())).chain([0]).collect();
            let fails = |some: &[usize]| {
                Ok::<_, Infallible>(needed.iter().all(|one| some.contains(one)).then(|| some.to_vec()))
            };
            assert_eq!(shrink(&hints, fails), Ok(needed.iter().copied().collect()), "seed {seed}");
        }
    }

    #[test]
    fn the_fast_slice_follows_what_enabled_each_action_and_then_adds_what_was_typed() {
        let hint = |enabler, page, is_edit| SlicingHint { enabler, page, state: page, is_edit };
        let hints = [
            hint(0, 0, false),
            hint(0, 1, false),
            hint(1, 2, false),
            hint(0, 1, false),
            hint(3, 3, true),
            hint(3, 3, false),
        ];
        assert_eq!(slices(&hints)[..2], [vec![0, 3, 5], vec![0, 3, 4, 5]]);
    }
}
