//! Compares the states of views, and the order of a list's rows.

use retake_align::wording::Wording;
use retake_align::{Absence, Content, Property, State};
use retake_recording::{ExpectationKind as Kind, Identity, NodeRef, Role};

use super::{Comparison, id};
use crate::{Contradiction, Status, Unobservable, Waiver};

/// How far a slider may end from its recorded value, as a fraction of its range. On a screen of another size, the
/// finger lands on a slightly different value.
const SLIDER_TOLERANCE: f32 = 0.05;

impl Comparison<'_> {
    /// Adds the findings about one recorded node's states.
    pub fn states(&mut self, at: NodeRef) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        for was in recorded.states(at) {
            let is_effect = self.changes.as_ref().map_or(!was.is_usual(), |[it, _]| it.is_new_state(at, &was));
            // A view that the keyboard covers still tells its state.
            let is = self.alignment.partner(at).and_then(|partner| live.state_like(partner, &was));
            let status = match &is {
                Some(is) if *is == was => Status::Confirmed,
                Some(is) => self.other_state(at, &was, is),
                // Whether the view itself is there is another expectation.
                None if self.partner(at).is_some() => Status::Unobservable(Unobservable::OtherLayout),
                None => match Status::of_absence(self.alignment.absence(at, self.fit), Contradiction::Missing) {
                    Status::Contradicted(_) => Status::Unobservable(Unobservable::OtherLayout),
                    status => status,
                },
            };
            let is_telling = !was.is_usual() || (is.is_some() && status != Status::Confirmed);
            if (is_effect || is_telling) && !self.is_ignored(recorded, at) {
                let (was, is) = (was.to_string(), is.map(|is| is.to_string()));
                let finding =
                    self.add(Kind::State, &Identity::of(recorded, at).name(), [Some(&was), is.as_deref()], status);
                (finding.node, finding.is_effect) = (Some(at), is_effect);
            }
        }
    }

    /// Returns the status of a state that differs from the recorded one, which the layout may account for.
    fn other_state(&self, at: NodeRef, was: &State, is: &State) -> Status {
        let (recorded, fit) = (self.alignment.recorded, self.fit);
        let is_tab = recorded.lineage(at).any(|outer| recorded[outer].role == Role::Tabs);
        let is_of_layout = match (was, is) {
            (State::Typed(was), State::Typed(is)) => {
                let status = self.judge.compare(&Wording::new(was), &Wording::new(is));
                return self.judge.allowing_for_position(status, [was, is], self.index);
            }
            (State::Slider(was), State::Slider(is)) if !fit.same_room && (was - is).abs() <= SLIDER_TOLERANCE => {
                return Status::Waived(Waiver::Position);
            }
            // The replay moves the focus as it needs to.
            _ if was.property() == Property::Focused => !self.judge.reproduces(),
            // Only with two panes does a list mark the row whose details show.
            _ if was.property() == Property::Selected => !fit.same_layout && !is_tab,
            // A menu holds what its bar has no room for, and a grid's last row may be filled up.
            (State::Rows(_), _) => {
                !fit.same_room && (recorded[at].is_virtual || recorded.children(at).any(|row| recorded.is_in_bar(row)))
            }
            _ => false,
        };
        // A bar with other room has other actions in the same places.
        let is_elsewhere = (!fit.same_layout && self.alignment.absence(at, fit) == Absence::InOtherPane)
            || (!fit.same_room && recorded.is_in_bar(at) && was.property() == Property::Enabled);
        if is_of_layout || is_elsewhere {
            Status::Unobservable(Unobservable::OtherLayout)
        } else {
            Status::Contradicted(Contradiction::Differs)
        }
    }

    /// Adds a finding about the first place at which the rows that both lists have come in another order.
    pub fn order(&mut self, list: NodeRef) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let is_unique = |content: &Content, list: NodeRef, at: NodeRef| {
            content.labelled(list).filter(|&other| content.text(other) == content.text(at)).nth(1).is_none()
        };
        let Some(other) = self.partner(list).filter(|_| !self.is_ignored(recorded, list)) else { return };
        let names = recorded.children(list).filter(|&row| recorded.list_of(row) == Some(list));
        let names =
            names.filter_map(|row| recorded.labelled(row).next()).filter(|&name| recorded[name].strings.is_empty());
        let kept = names.filter_map(|name| Some((name, self.partner(name)?)));
        let kept: Vec<_> =
            kept.filter(|&(was, is)| live.holds(other, is) && self.alignment.says_the_same(was, is)).collect();
        let mut sorted = kept.clone();
        sorted.sort_by_key(|&(_, is)| is);
        let Some((&(was, _), &(_, is))) = kept.iter().zip(&sorted).find(|(a, b)| a != b) else { return };
        // Each language sorts in its own way, and a staggered grid by the heights of its rows.
        let is_of_layout = self.fit.translated || (!self.fit.same_room && recorded[list].is_virtual);
        if !is_of_layout && is_unique(recorded, list, was) && is_unique(live, other, is) {
            let status = Status::Contradicted(Contradiction::Differs);
            self.add(Kind::Order, id(recorded, list), [recorded[was].label(), live[is].label()], status);
        }
    }
}
