//! Adapts to content that is open on a large screen and collapsed on a small one: to its heading, its first words or an
//! icon.

use retake_recording::{Identity, Label, NodeRef, Tree, quote};

use super::{Move, MoveAction, Pattern, PatternContext, RecordedStep, StepOverride, Undo};
use retake_align::wording::{agree, plain};

/// The fewest characters that a truncated text must keep. A shorter prefix could be the start of anything.
const MIN_PREFIX_CHARS: usize = 4;
/// How many of the labels before the goal are tried as its heading, the nearest first. Each may cost a move.
const MAX_HEADINGS: usize = 12;

/// Expands a text that is cut short, as in `Deliver to…`, by tapping it.
pub(super) struct TruncatedText;

impl Pattern for TruncatedText {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        by_own_label(context, |at, whole| {
            let text =
                Identity::of(context.live, at).labels.first().map(|label| plain(&label.text)).unwrap_or_default();
            let start = text.strip_suffix('…').or(text.strip_suffix("...")).map(str::trim_end).unwrap_or_default();
            // `Delete…` is a whole word, and so an action that asks more, not the start of `Delete all`.
            let rest = plain(&whole.text).strip_prefix(start).map(str::to_owned);
            let is_cut = rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric) || start.contains(' '));
            start.chars().count() >= MIN_PREFIX_CHARS && is_cut
        })
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let label = Identity::of(step.recorded, step.node).labels.into_iter().next()?;
        (label.text.ends_with('…') || label.text.ends_with("...")).then(|| step.skip_if_content_visible())?
    }
}

/// Expands a field that is an icon until it is tapped, as a search box is.
pub(super) struct CollapsedField;

impl Pattern for CollapsedField {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let is_field = context.hints.recorded.is_some_and(|(recorded, at)| recorded[at].editable);
        by_own_label(context, |at, hint| {
            let description = context.live[at].description.as_deref().filter(|_| context.live[at].text.is_none());
            let is_its_icon = |label: Label| agree(&label, hint) || plain(&hint.text).starts_with(&plain(&label.text));
            is_field && description.is_some() && Label::of(context.live, at).is_some_and(is_its_icon)
        })
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        let opened_field = step.next.is_some_and(|(next, _)| next.identity.editable) && step.revealed_next_target();
        let stayed = step.recorded.activity == step.change.after.tree.activity
            && step.recorded.lasting_windows() == step.change.after.tree.lasting_windows();
        let is_icon = step.recorded[step.node].text.is_none() && step.recorded[step.node].description.is_some();
        let is_needless = step.is_missing && !step.fit.same_room && step.can_reach_next_target(step.live);
        (opened_field && stayed && is_icon && is_needless).then_some(StepOverride::ALREADY_THERE)
    }
}

/// Returns a tap on the first live view that `stands_for` the goal's own label, if the layout differs.
fn by_own_label(context: &PatternContext, stands_for: impl Fn(NodeRef, &Label) -> bool) -> Vec<Move> {
    let own = context.hints.recorded.and_then(|(recorded, at)| Identity::of(recorded, at).labels.into_iter().next());
    let (live, Some(own)) = (context.live, own.filter(|_| !context.hints.same_layout)) else { return Vec::new() };
    let open = |at| Move {
        description: format!("Expanded {}", Identity::of(live, at).name()),
        action: MoveAction::Tap(at),
        undo: Undo::Dismiss,
    };
    live.open_nodes().filter(|&at| may_open(live, at) && stands_for(at, &own)).take(1).map(open).collect()
}

/// Returns whether a tap on the node may expand something: it is clickable, and neither a toggle nor a field.
fn may_open(tree: &Tree, at: NodeRef) -> bool {
    tree[at].clickable && tree[at].checked.is_none() && !tree[at].editable
}

/// Expands a section that is collapsed to its heading, by tapping that.
pub(super) struct CollapsedSection;

impl Pattern for CollapsedSection {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, context: &PatternContext) -> Vec<Move> {
        let (live, Some((recorded, target))) = (context.live, context.hints.recorded) else { return Vec::new() };
        let before = std::iter::successors(recorded.label_before(target), |&label| recorded.label_before(label));
        // Only what could not be tapped in the recording is a heading. Anything else is an action of its own.
        let is_inert = |&at: &NodeRef| !recorded.lineage(at).any(|at| recorded.takes_taps(at));
        let headings = before.filter(is_inert).take(MAX_HEADINGS).filter_map(|at| Label::of(recorded, at));
        let open = |heading: Label| {
            let opener = live.open_nodes().find(|&at| is_opener(live, at, &heading))?;
            Some(Move {
                description: format!("Expanded {}", quote(&heading.text)),
                action: MoveAction::Tap(opener),
                undo: Undo::Dismiss,
            })
        };
        headings.filter(|heading| !is_an_action_too(recorded, heading)).filter_map(open).collect()
    }

    fn step_override(&self, step: &RecordedStep) -> Option<StepOverride> {
        (step.is_missing && step.change.only_adds() && step.can_reach_next_target(step.live))
            .then(|| step.skip_if_content_visible())?
    }
}

/// Returns whether the node can be tapped and has the heading as its label, alone or before a count or an arrow.
fn is_opener(tree: &Tree, at: NodeRef, heading: &Label) -> bool {
    let bears = |label: &Label| {
        let rest = plain(&label.text).strip_prefix(&plain(&heading.text)).map(str::to_owned);
        agree(label, heading) || rest.is_some_and(|rest| !rest.chars().any(char::is_alphabetic))
    };
    may_open(tree, at) && Identity::of(tree, at).labels.first().is_some_and(bears)
}

/// Returns whether a button has the heading's words too, as in a dialog titled "Delete" with a button of that name.
fn is_an_action_too(tree: &Tree, heading: &Label) -> bool {
    tree.open_nodes().any(|at| is_opener(tree, at, heading))
}
