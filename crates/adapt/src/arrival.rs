//! Decides whether the live screen already shows where a recorded step leads, so that doing the step would go too far.
//!
//! This only decides whether to skip a step. The verdict still checks all that is expected of the screen.

use retake_align::wording::{Translation, Wording};
use retake_align::{Absence, Alignment, Change, Content, Fit, Property};
use retake_recording::NodeRef;

/// How many labels two screens must share for each missing one to count as the same screen: in different layouts, and
/// in the same layout. The first is lower, since another layout leaves out more.
const SHARED_FOR_EACH_MISSING: [usize; 2] = [2, 3];

/// Counts how many of some labels the other screen has, and how many it lacks with no explanation.
#[derive(Default)]
struct LabelCounts {
    found: usize,
    missing: usize,
}

impl LabelCounts {
    fn of(alignment: &Alignment, labels: impl Iterator<Item = NodeRef>, fit: Fit) -> Self {
        let (recorded, live, mut counts) = (alignment.recorded, alignment.live, Self::default());
        for at in labels {
            let agrees = |&other: &NodeRef| {
                let translation = || Wording::of(&recorded[at]).translation(&Wording::of(&live[other]));
                alignment.says_the_same(at, other) || (fit.translated && translation() != Translation::Different)
            };
            match alignment.partner(at).filter(|&other| live.is_present(other) && live.text(other).is_some()) {
                Some(other) if agrees(&other) => counts.found += 1,
                Some(_) if !recorded.is_in_bar(at) || fit.same_room => counts.missing += 1,
                _ => counts.missing += usize::from(alignment.absence(at, fit) == Absence::Missing),
            }
        }
        counts
    }

    fn is_most(&self, fit: Fit) -> bool {
        self.found >= self.missing * SHARED_FOR_EACH_MISSING[usize::from(fit.same_layout)]
    }
}

/// Returns whether the live screen is already as the step that made `change` would leave it.
pub fn is_already_there(change: &Change, live: &Content, fit: Fit) -> bool {
    let (before, after) = (change.before, change.after);
    let alignment = Alignment::new(after, live);
    let new_labels =
        LabelCounts::of(&alignment, change.appeared().filter(|&at| after.is_open(at) && !after.is_in_bar(at)), fit);
    let all = LabelCounts::of(&alignment, after.labels.iter().copied().filter(|&at| after.is_open(at)), fit);
    let is_same_activity = live.activity == after.activity;
    let may_be_a_pane = !fit.same_layout && live.activity.is_some() && after.activity.is_some() && new_labels.found > 0;
    let has_its_states = change.changed_states().all(|(at, state)| {
        let is = alignment.partner(at).and_then(|partner| live.state_like(partner, &state));
        let is_of_layout =
            !fit.same_layout && (state.property() == Property::Selected || before.activity != after.activity);
        is.is_none_or(|is| is == state) || is_of_layout
    });
    // A second pane keeps showing what a single one leaves behind.
    let may_keep_all = !change.is_in_place() && !fit.same_layout;
    let earlier = Alignment::new(before, live);
    let stays = |at: NodeRef| {
        let partner = earlier.partner(at).filter(|&it| live.is_present(it) && earlier.says_the_same(at, it));
        let is_kept = |it: NodeRef| alignment.origin(it).is_some_and(|origin| alignment.says_the_same(origin, it));
        partner.is_some_and(|it| !is_kept(it) && alignment.absence_from_recording(it, fit) == Absence::Missing)
    };
    // Two screens may differ in their bars alone, as a note does from a list of that one note.
    let is_still_before = change.appeared().next().is_some()
        && LabelCounts::of(&alignment, change.appeared(), fit).found == 0
        && LabelCounts::of(&earlier, change.vanished(), fit).found > 0;
    !change.is_empty()
        && !is_still_before
        && (is_same_activity || may_be_a_pane)
        && live.open_windows().start <= after.open_windows().start
        && new_labels.missing == 0
        && all.is_most(fit)
        && (all.found > 0 || is_same_activity)
        && has_its_states
        && (may_keep_all || !change.vanished().any(stays))
}

/// Returns whether the live screen has the labels that the step revealed, whatever else it shows beside them.
pub(crate) fn shows_all_new_labels(change: &Change, live: &Content, fit: Fit) -> bool {
    let new_labels = LabelCounts::of(&Alignment::new(change.after, live), change.appeared(), fit);
    new_labels.found > 0 && new_labels.missing == 0
}

/// Returns whether most of the labels that `part` has outside its bars are on `whole` too.
pub fn is_part_of(part: &Content, whole: &Content) -> bool {
    let (said, fit) =
        (part.labels.iter().copied().filter(|&at| part.is_open(at) && !part.is_in_bar(at)), Fit::default());
    let kept = LabelCounts::of(&Alignment::new(part, whole), said, fit);
    kept.found > 0 && kept.is_most(fit)
}
