//! Compares a screen's texts: those that the recording has, and those that only the replay has.

use retake_align::wording::{Wording, share_a_string};
use retake_align::{Absence, Content};
use retake_recording::step::GestureKind;
use retake_recording::{Action, ExpectationKind as Kind, Identity, Node, NodeRef, Role, Step};

use super::{Comparison, id};
use crate::{Contradiction, Status, Unobservable, Waiver, tolerance};

impl<'a> Comparison<'a> {
    /// Adds the finding about one recorded label.
    pub fn label(&mut self, at: NodeRef) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let (was, partner) = (Wording::of(&recorded[at]), self.partner(at).filter(|&it| live.text(it).is_some()));
        let is = partner.map(|partner| Wording::of(&live[partner]));
        let absence = || self.alignment.absence(at, self.fit);
        let status = match is.as_ref().map(|is| self.judge.compare(&was, is)) {
            Some(status @ (Status::Confirmed | Status::Waived(_))) => status,
            Some(_) if partner.is_some_and(|partner| self.tells_position(at, partner)) => {
                Status::Waived(Waiver::Position)
            }
            // What stands in its place in another bar or pane is another view.
            Some(status) => match absence() {
                absence @ (Absence::InOverflow | Absence::InOtherPane) => {
                    Status::of_absence(absence, Contradiction::Differs)
                }
                _ if !recorded.is_open(at) && !self.fit.same_layout => Status::Unobservable(Unobservable::OutOfSight),
                _ if partner.is_some_and(|partner| self.is_layouts_own_caption(at, partner)) => {
                    Status::Unobservable(Unobservable::OtherLayout)
                }
                _ => status,
            },
            None if self.heads_layouts_own_captions(at) => Status::Unobservable(Unobservable::OtherLayout),
            None => Status::of_absence(absence(), Contradiction::Missing),
        };
        let (is_effect, texts) = (self.is_new(at), [Some(&*was.text), is.as_ref().map(|is| &*is.text)]);
        let finding = self.add(Kind::Label, id(recorded, at), texts, status);
        (finding.node, finding.is_effect) = (Some(at), is_effect);
    }

    /// Returns whether both nodes are one button that each layout captions in its own way, with a longer text or
    /// another resource. A caption that the step itself set does not count: it must have come with its screen.
    fn is_layouts_own_caption(&self, at: NodeRef, partner: NodeRef) -> bool {
        let (was, is) = (&self.alignment.recorded[at], &self.alignment.live[partner]);
        let [one, other] = [was, is].map(|node| node.label().unwrap_or_default());
        let is_abridged = one.contains(other) || other.contains(one);
        let is_fixed = |node: &Node| {
            node.role == Role::Button
                && node.label().is_some_and(|label| !label.contains(char::is_numeric))
                && (is_abridged || !node.strings.is_empty())
        };
        let was_set = self.is_new(at) && self.changes.as_ref().is_some_and(|[recorded, _]| recorded.is_in_place());
        !self.fit.same_layout && was.id().is_some() && was.id() == is.id() && is_fixed(was) && is_fixed(is) && !was_set
    }

    /// Returns whether the node is a text beside such buttons, which the other layout has put into their captions.
    fn heads_layouts_own_captions(&self, at: NodeRef) -> bool {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let word = recorded.text(at).unwrap_or_default().trim_end_matches([':', ' ']);
        let has_taken_it = |button: NodeRef| {
            self.partner(button).is_some_and(|partner| {
                self.is_layouts_own_caption(button, partner) && live.text(partner).is_some_and(|it| it.contains(word))
            })
        };
        !word.is_empty() && recorded.parent(at).is_some_and(|parent| recorded.children(parent).any(has_taken_it))
    }

    /// Returns whether the labels differ only in numbers that follow from where a finger was, at the step that brought
    /// the text.
    fn tells_position(&self, at: NodeRef, partner: NodeRef) -> bool {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let texts = [recorded.text(at), live.text(partner)].map(Option::unwrap_or_default);
        let [words, its_words] = texts.map(|text| text.replace(char::is_numeric, ""));
        let is_near = tolerance::has_near_numbers(texts[0], texts[1]);
        // A scroll or a stroke ends anywhere on another screen, and "Page 3 of 10" beside the list says where.
        let is_beside_a_list = !self.fit.same_room && recorded.list_of(at).is_none() && words == its_words;
        (is_near || is_beside_a_list)
            && self.came_with(at).is_some_and(|step| {
                (is_near && self.judge.follows_positions(step))
                    || (is_beside_a_list && is_stroke(&self.judge.recording.steps[step]))
            })
    }

    /// Returns the step that brought a recorded label's text onto the screen, unless the first launch did.
    fn came_with(&self, at: NodeRef) -> Option<usize> {
        let text = self.alignment.recorded.text(at);
        self.judge.recording.steps[..=self.index].iter().rposition(|step| {
            let before = step.before.and_then(|id| self.judge.screen(id).ok());
            before.is_some_and(|before| before.labels.iter().all(|&one| before.text(one) != text))
        })
    }

    /// Adds a finding about a live label or view, unless the recording has it too.
    pub fn unexpected(&mut self, at: NodeRef) {
        let (recorded, live, fit) = (self.alignment.recorded, self.alignment.live, self.fit);
        let is_label = live.text(at).is_some();
        let is_known = |&was: &NodeRef| recorded.is_present(was) && (recorded.text(was).is_some() || !is_label);
        if self.alignment.origin(at).as_ref().is_some_and(is_known)
            || self.is_ignored(live, at)
            || !(is_label || fit.same_room)
        {
            return;
        }
        let in_place = self.changes.as_ref().filter(|[recorded, _]| recorded.is_in_place());
        let lingers = in_place.is_some_and(|[change, _]| {
            let says_it = |was| {
                change.before.text(was) == live.text(at)
                    || share_a_string(&change.before[was].strings, &live[at].strings)
            };
            // A second pane may repeat what the recorded screen still says.
            let is_repeated = !fit.same_layout && recorded.labels.iter().any(|&it| recorded.text(it) == live.text(at));
            is_label && !is_repeated && change.vanished().any(says_it)
        });
        let has_just_come = in_place.is_some_and(|[_, change]| change.is_in_place() && change.is_new(at));
        let why = if lingers { Contradiction::Lingers } else { Contradiction::Unexpected };
        let status = match Status::of_absence(self.alignment.absence_from_recording(at, fit), why) {
            // Another layout may show more from the start, but a step that changes a little adds nothing else.
            Status::Contradicted(_) if !fit.same_layout && !lingers && !has_just_come => {
                Status::Unobservable(Unobservable::OtherLayout)
            }
            status => status,
        };
        let name = if is_label { id(live, at).to_owned() } else { Identity::of(live, at).name() };
        let kind = if is_label { Kind::Label } else { Kind::View };
        self.add(kind, &name, [None, live[at].label().or(Some("shown"))], status).is_effect = lingers;
    }

    /// Adds the findings about toasts for a recording of format 1 or 2.
    ///
    /// Such a recording has no toasts among its outputs, but its trees have those that the app drew itself.
    pub fn drawn_toasts(&mut self) {
        let Some([recorded, live]) = self.changes.as_ref().filter(|_| !self.judge.reports_toasts()) else { return };
        let toasts = |screen: &'a Content| screen.tree.toast_nodes().filter(|&at| screen[at].label().is_some());
        let is_first = toasts(recorded.before).next().is_none();
        let wanted = toasts(recorded.after).filter(|&at| is_first && !recorded.after[at].is_virtual);
        let wanted: Vec<_> = wanted.map(|at| Wording::of(&recorded.after[at])).collect();
        let shown =
            [live.after, live.before].into_iter().flat_map(|screen| toasts(screen).map(|at| Wording::of(&screen[at])));
        let shown: Vec<_> = shown.collect();
        for was in wanted {
            let mut statuses = shown.iter().map(|is| (is, self.judge.compare(&was, is)));
            let (is, status) = match statuses.find(|(_, status)| !matches!(status, Status::Contradicted(_))) {
                Some((is, status)) => (Some(&*is.text), status),
                None => (None, Status::Contradicted(Contradiction::Missing)),
            };
            self.add(Kind::Label, "toast", [Some(&was.text), is], status);
        }
    }
}

/// Returns whether the step scrolls, or drags a finger over a canvas.
fn is_stroke(step: &Step) -> bool {
    match (&step.action, step.target.as_ref().map(|it| it.identity.role)) {
        (Action::Gesture(gesture), Some(Role::View | Role::Surface)) if gesture.kind == GestureKind::Drag => true,
        (Action::Gesture(gesture), _) => gesture.kind == GestureKind::Scroll,
        _ => false,
    }
}
