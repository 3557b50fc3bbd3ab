//! What lies open on a large screen is folded away on a small one: behind its heading, a stub of itself, or an icon.

use retake_recording::{Identity, Label, NodeRef, Tree, quote};

use super::{Act, Move, Pattern, Relief, Scene, Taken, Undo};
use retake_align::wording::{agree, plain};

/// A shorter stub could be the start of anything.
const SHORTEST_STUB: usize = 4;
const MAX_HEADINGS: usize = 12;

/// A text is cut short, as in `Deliver to…`, and opens on a tap.
pub(super) struct Stub;

impl Pattern for Stub {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        by_own_label(scene, |at, whole| {
            let text = Identity::of(scene.live, at).labels.first().map(|label| plain(&label.text)).unwrap_or_default();
            let start = text.strip_suffix('…').or(text.strip_suffix("...")).map(str::trim_end).unwrap_or_default();
            // `Delete…` is a whole word, and so an action that asks more, not the start of `Delete all`.
            let rest = plain(&whole.text).strip_prefix(start).map(str::to_owned);
            let is_cut = rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric) || start.contains(' '));
            start.chars().count() >= SHORTEST_STUB && is_cut
        })
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let label = Identity::of(step.recorded, step.node).labels.into_iter().next()?;
        (label.text.ends_with('…') || label.text.ends_with("...")).then(|| step.as_uncovering())?
    }
}

/// A field is an icon until it is tapped, as a search box is.
pub(super) struct Icon;

impl Pattern for Icon {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let is_field = scene.clues.recorded.is_some_and(|(recorded, at)| recorded[at].editable);
        by_own_label(scene, |at, hint| {
            let description = scene.live[at].description.as_deref().filter(|_| scene.live[at].text.is_none());
            let is_its_icon = |label: Label| agree(&label, hint) || plain(&hint.text).starts_with(&plain(&label.text));
            is_field && description.is_some() && Label::of(scene.live, at).is_some_and(is_its_icon)
        })
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        let opened_field = step.next.is_some_and(|(next, _)| next.identity.editable) && step.brought_next();
        let stayed = step.recorded.activity == step.change.after.tree.activity
            && step.recorded.lasting_windows() == step.change.after.tree.lasting_windows();
        let is_icon = step.recorded[step.node].text.is_none() && step.recorded[step.node].description.is_some();
        let is_needless = step.is_missing && !step.fit.same_room && step.offers_next(step.live);
        (opened_field && stayed && is_icon && is_needless).then_some(Relief::ALREADY_THERE)
    }
}

/// Taps on what `stands_for` the label of the goal itself.
fn by_own_label(scene: &Scene, stands_for: impl Fn(NodeRef, &Label) -> bool) -> Vec<Move> {
    let own = scene.clues.recorded.and_then(|(recorded, at)| Identity::of(recorded, at).labels.into_iter().next());
    let (live, Some(own)) = (scene.live, own.filter(|_| !scene.clues.same_layout)) else { return Vec::new() };
    let open = |at| Move {
        description: format!("Expanded {}", Identity::of(live, at).name()),
        act: Act::Tap(at),
        undo: Undo::Dismiss,
    };
    live.open_nodes().filter(|&at| may_open(live, at) && stands_for(at, &own)).take(1).map(open).collect()
}

fn may_open(tree: &Tree, at: NodeRef) -> bool {
    tree[at].clickable && tree[at].checked.is_none() && !tree[at].editable
}

/// A section is folded behind its heading.
pub(super) struct Heading;

impl Pattern for Heading {
    fn name(&self) -> &str {
        "expand"
    }

    fn moves(&self, scene: &Scene) -> Vec<Move> {
        let (live, Some((recorded, target))) = (scene.live, scene.clues.recorded) else { return Vec::new() };
        let before = std::iter::successors(recorded.label_before(target), |&label| recorded.label_before(label));
        // Only what could not be tapped in the recording is a heading. Anything else is an action of its own.
        let is_inert = |&at: &NodeRef| !recorded.lineage(at).any(|at| recorded.takes_taps(at));
        let headings = before.filter(is_inert).take(MAX_HEADINGS).filter_map(|at| Label::of(recorded, at));
        let open = |heading: Label| {
            let opener = live.open_nodes().find(|&at| is_opener(live, at, &heading))?;
            Some(Move {
                description: format!("Expanded {}", quote(&heading.text)),
                act: Act::Tap(opener),
                undo: Undo::Dismiss,
            })
        };
        headings.filter(|heading| !is_an_action_too(recorded, heading)).filter_map(open).collect()
    }

    fn relief(&self, step: &Taken) -> Option<Relief> {
        (step.is_missing && step.change.only_adds() && step.offers_next(step.live)).then(|| step.as_uncovering())?
    }
}

/// It bears the heading: as its text, as its description, or with a count or an arrow after it.
fn is_opener(tree: &Tree, at: NodeRef, heading: &Label) -> bool {
    let bears = |label: &Label| {
        let rest = plain(&label.text).strip_prefix(&plain(&heading.text)).map(str::to_owned);
        agree(label, heading) || rest.is_some_and(|rest| !rest.chars().any(char::is_alphabetic))
    };
    may_open(tree, at) && Identity::of(tree, at).labels.first().is_some_and(bears)
}

/// A dialog titled "Delete" has a button of that name.
fn is_an_action_too(tree: &Tree, heading: &Label) -> bool {
    tree.open_nodes().any(|at| is_opener(tree, at, heading))
}
