//! Whether a screen already is where a recorded step leads, so that doing the step would overshoot.
//!
//! This only decides whether to skip a step. The verdict still holds the screen to all that is expected of it.

use retake_align::wording::{Translation, Wording};
use retake_align::{Absence, Alignment, Change, Content, Fit, Property};
use retake_recording::NodeRef;

/// Two screens are one place if so many labels are shared for each that is not. Another layout leaves out more.
const SHARED_FOR_EACH_MISSING: [usize; 2] = [2, 3];

/// How many of some labels the other screen has, and how many it lacks for no reason.
#[derive(Default)]
struct Tally {
    found: usize,
    missing: usize,
}

impl Tally {
    fn of(alignment: &Alignment, labels: impl Iterator<Item = NodeRef>, fit: Fit) -> Self {
        let (recorded, live, mut tally) = (alignment.recorded, alignment.live, Self::default());
        for at in labels {
            let agrees = |&other: &NodeRef| {
                let translation = || Wording::of(&recorded[at]).translation(&Wording::of(&live[other]));
                alignment.says_the_same(at, other) || (fit.translated && translation() != Translation::Different)
            };
            match alignment.partner(at).filter(|&other| live.counts(other) && live.text(other).is_some()) {
                Some(other) if agrees(&other) => tally.found += 1,
                Some(_) if !recorded.is_in_bar(at) || fit.same_room => tally.missing += 1,
                _ => tally.missing += usize::from(alignment.absence(at, fit) == Absence::Missing),
            }
        }
        tally
    }

    fn is_most(&self, fit: Fit) -> bool {
        self.found >= self.missing * SHARED_FOR_EACH_MISSING[usize::from(fit.same_layout)]
    }
}

/// Whether the screen is already as the step would leave it.
pub fn is_already_there(change: &Change, live: &Content, fit: Fit) -> bool {
    let (before, after) = (change.before, change.after);
    let alignment = Alignment::new(after, live);
    let brought = Tally::of(&alignment, change.appeared().filter(|&at| after.is_open(at) && !after.is_in_bar(at)), fit);
    let all = Tally::of(&alignment, after.labels.iter().copied().filter(|&at| after.is_open(at)), fit);
    let is_same_activity = live.activity == after.activity;
    let may_be_a_pane = !fit.same_layout && live.activity.is_some() && after.activity.is_some() && brought.found > 0;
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
        let partner = earlier.partner(at).filter(|&it| live.counts(it) && earlier.says_the_same(at, it));
        let is_kept = |it: NodeRef| alignment.origin(it).is_some_and(|origin| alignment.says_the_same(origin, it));
        partner.is_some_and(|it| !is_kept(it) && alignment.novelty(it, fit) == Absence::Missing)
    };
    // Two screens may differ in their bars alone, as a note does from a list of that one note.
    let is_still_before = change.appeared().next().is_some()
        && Tally::of(&alignment, change.appeared(), fit).found == 0
        && Tally::of(&earlier, change.vanished(), fit).found > 0;
    !change.is_empty()
        && !is_still_before
        && (is_same_activity || may_be_a_pane)
        && live.open_windows().start <= after.open_windows().start
        && brought.missing == 0
        && all.is_most(fit)
        && (all.found > 0 || is_same_activity)
        && has_its_states
        && (may_keep_all || !change.vanished().any(stays))
}

/// Whether all that the step brought into sight is on the screen, whatever else is there beside it.
pub(crate) fn shows_all_it_brought(change: &Change, live: &Content, fit: Fit) -> bool {
    let brought = Tally::of(&Alignment::new(change.after, live), change.appeared(), fit);
    brought.found > 0 && brought.missing == 0
}

/// Whether most of what `part` says outside its bars is on `whole` too.
pub fn is_part_of(part: &Content, whole: &Content) -> bool {
    let (said, fit) =
        (part.labels.iter().copied().filter(|&at| part.is_open(at) && !part.is_in_bar(at)), Fit::default());
    let kept = Tally::of(&Alignment::new(part, whole), said, fit);
    kept.found > 0 && kept.is_most(fit)
}
