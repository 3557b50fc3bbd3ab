//! Holds the screen after a step to the recorded one: its activity, labels, views, states, order and preferences.

use std::collections::BTreeMap;
use std::sync::Arc;

use retake_align::wording::{Wording, share_a_string};
use retake_align::{Absence, Alignment, Change, Content, Fit, Property, State};
use retake_recording::step::GestureKind;
use retake_recording::{Action, ExpectationKind as Kind, Identity, Node, NodeRef, RecordingError, Role, Step, Tree};

use crate::ignoring::{is_ignored_key, is_ignored_view, is_of_a_library};
use crate::{Contradiction, Finding, Judge, Status, StepTrace, Unobservable, Waiver};

/// How far a slider may end from its recorded value on a screen of another size, as a part of its range.
const SLIDER_TOLERANCE: f32 = 0.05;

/// One step's recorded screen and the replay's, aligned.
pub(crate) struct Comparison<'a> {
    pub judge: &'a Judge<'a>,
    pub index: usize,
    pub trace: &'a StepTrace,
    pub alignment: Alignment<'a>,
    pub fit: Fit,
    /// The app has been given all that it was in the recording, at the same times.
    pub is_exact: bool,
    /// What the step changed in the recording, and in the replay. A first launch has neither.
    changes: Option<[Change<'a>; 2]>,
    pub findings: Vec<Finding>,
}

impl Judge<'_> {
    pub(crate) fn screen_findings(&self, steps: &[StepTrace], is_exact: bool) -> Result<Vec<Finding>, RecordingError> {
        let (index, recorded) = (steps.len() - 1, &self.recording.steps);
        let Some((after, live)) = recorded[index].after.zip(steps[index].after.as_ref()) else { return Ok(Vec::new()) };
        // A quick sequence is judged as one step.
        let first = steps[..index].iter().rposition(|step| step.after.is_some()).map_or(0, |earlier| earlier + 1);
        let first = (first..=index).find(|&one| recorded[one].before.is_some()).unwrap_or(index);
        let live_before = steps[first].before.as_ref().or_else(|| steps[first.checked_sub(1)?].after.as_ref());
        let (after, live) = (self.screen(after.screen)?, Content::new(Arc::clone(live)));
        let before = recorded[first].before.map(|id| self.screen(id)).transpose()?;
        let live_before = live_before.map(|tree| Content::new(Arc::clone(tree)));
        let changes = before
            .as_ref()
            .zip(live_before.as_ref())
            .map(|(was, is)| [Change::new(was, &after), Change::new(is, &live)]);
        let mut comparison = Comparison::new(self, index, &steps[index], [&after, &live], changes);
        comparison.is_exact = is_exact;
        comparison.of_trees();
        comparison.of_pixels();
        comparison.of_change();
        comparison.allow_for_skipping_and_lag();
        comparison.allow_for_needless_openers(steps);
        Ok(comparison.findings)
    }

    /// How a snapshot that was taken within a step differs from the recorded one.
    pub fn differences(&self, index: usize, trees: [Arc<Tree>; 2]) -> Vec<Finding> {
        let ([recorded, live], trace) = (trees.map(Content::new), StepTrace::default());
        let mut comparison = Comparison::new(self, index, &trace, [&recorded, &live], None);
        comparison.of_trees();
        let mut differences: Vec<_> = comparison.findings.into_iter().filter(Finding::differs).collect();
        differences.iter_mut().for_each(|finding| finding.redact(self.redactor));
        differences
    }
}

impl<'a> Comparison<'a> {
    fn new(
        judge: &'a Judge<'a>,
        index: usize,
        trace: &'a StepTrace,
        [recorded, live]: [&'a Content; 2],
        changes: Option<[Change<'a>; 2]>,
    ) -> Self {
        let (alignment, fit) = (Alignment::new(recorded, live), judge.fit(recorded, live));
        Self { judge, index, trace, alignment, fit, is_exact: false, changes, findings: Vec::new() }
    }

    pub fn add(&mut self, kind: Kind, of: &str, texts: [Option<&str>; 2], status: Status) -> &mut Finding {
        self.findings.push_mut(Finding::new(self.index, kind, of, texts, status))
    }

    pub fn is_ignored(&self, tree: &Tree, at: NodeRef) -> bool {
        is_ignored_view(tree, at, &self.judge.setup.ignored)
    }

    /// The live node that stands for a recorded one, if it shows or could be scrolled to.
    pub fn partner(&self, at: NodeRef) -> Option<NodeRef> {
        self.alignment.partner(at).filter(|&partner| self.alignment.live.counts(partner))
    }

    fn of_trees(&mut self) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        self.activity();
        for &at in recorded.labels.iter().filter(|&&at| !is_ignored_view(recorded, at, &self.judge.setup.ignored)) {
            self.label(at);
        }
        recorded.views.iter().for_each(|&at| self.view(at));
        recorded.all().filter(|&at| recorded.counts(at)).for_each(|at| self.states(at));
        recorded.all().filter(|&at| recorded[at].role.scrolls()).for_each(|list| self.order(list));
        live.labels.iter().chain(&live.views).for_each(|&at| self.unexpected(at));
        self.preferences();
        self.drawn_toasts();
    }

    fn is_new(&self, at: NodeRef) -> bool {
        self.changes.as_ref().is_none_or(|[recorded, _]| recorded.is_new(at))
    }

    fn activity(&mut self) {
        let [was, is] = [self.alignment.recorded, self.alignment.live].map(|it| it.activity.as_deref().unwrap_or(""));
        let status = match () {
            () if was == is => Status::Confirmed,
            // What is an activity on a phone may be a pane on a tablet.
            () if !self.fit.same_layout && !was.is_empty() && !is.is_empty() => {
                Status::Unobservable(Unobservable::OtherLayout)
            }
            () => Status::Contradicted(Contradiction::Differs),
        };
        let is_effect = self.changes.as_ref().is_none_or(|[it, _]| it.before.activity != it.after.activity);
        self.add(Kind::Activity, "", [Some(was), Some(is)], status).is_effect = is_effect;
    }

    fn label(&mut self, at: NodeRef) {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let (was, partner) = (Wording::of(&recorded[at]), self.partner(at).filter(|&it| live.text(it).is_some()));
        let is = partner.map(|partner| Wording::of(&live[partner]));
        let absence = || self.alignment.absence(at, self.fit);
        let status = match is.as_ref().map(|is| self.judge.compare(&was, is, self.index)) {
            // What was there before any finger's place counted cannot follow from one.
            Some(Status::Waived(Waiver::Position))
                if !self.came_with(at).is_some_and(|step| self.judge.follows_positions(step)) =>
            {
                Status::Contradicted(Contradiction::Differs)
            }
            Some(status @ (Status::Confirmed | Status::Waived(_))) => status,
            // What stands in its place in another bar or pane is another view.
            Some(status) => match absence() {
                absence @ (Absence::InOverflow | Absence::InOtherPane) => {
                    Status::of_absence(absence, Contradiction::Differs)
                }
                _ if !recorded.is_open(at) && !self.fit.same_layout => Status::Unobservable(Unobservable::OutOfSight),
                _ if partner.is_some_and(|partner| self.is_layouts_own_caption(at, partner)) => {
                    Status::Unobservable(Unobservable::OtherLayout)
                }
                _ if partner.is_some_and(|partner| self.tells_position(at, partner)) => {
                    Status::Waived(Waiver::Position)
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

    /// Whether they are one button, which came with its screen and has a longer caption or another resource in one layout.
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

    /// Whether it is a text beside such buttons, which the other layout has put into their captions.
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

    /// Whether the labels differ only in numbers that a scroll or a stroke brought about, as "Page 3 of 10" beside a list.
    fn tells_position(&self, at: NodeRef, partner: NodeRef) -> bool {
        let (recorded, live) = (self.alignment.recorded, self.alignment.live);
        let words = |text: Option<&str>| text.map(|text| text.replace(char::is_numeric, ""));
        let is_by_position = |step: &Step| match (&step.action, step.target.as_ref().map(|it| it.identity.role)) {
            (Action::Gesture(gesture), Some(Role::View | Role::Surface)) if gesture.kind == GestureKind::Drag => true,
            (Action::Gesture(gesture), _) => gesture.kind == GestureKind::Scroll,
            _ => false,
        };
        !self.fit.same_room
            && recorded.list_of(at).is_none()
            && words(recorded.text(at)) == words(live.text(partner))
            && self.came_with(at).is_some_and(|step| is_by_position(&self.judge.recording.steps[step]))
    }

    /// The step that brought a recorded label's text onto the screen, unless the first launch did.
    fn came_with(&self, at: NodeRef) -> Option<usize> {
        let text = self.alignment.recorded.text(at);
        self.judge.recording.steps[..=self.index].iter().rposition(|step| {
            let before = step.before.and_then(|id| self.judge.screen(id).ok());
            before.is_some_and(|before| before.labels.iter().all(|&one| before.text(one) != text))
        })
    }

    fn view(&mut self, at: NodeRef) {
        let (recorded, is_effect) = (self.alignment.recorded, self.is_new(at));
        let status = match self.partner(at) {
            Some(_) => Status::Confirmed,
            // Each layout has its own pictures, dividers and ids.
            None if !self.fit.same_room => Status::Unobservable(Unobservable::OtherLayout),
            None => Status::of_absence(self.alignment.absence(at, self.fit), Contradiction::Missing),
        };
        if (is_effect || status != Status::Confirmed) && !self.is_ignored(recorded, at) {
            let texts = [Some("shown"), (status == Status::Confirmed).then_some("shown")];
            let finding = self.add(Kind::View, &Identity::of(recorded, at).name(), texts, status);
            (finding.node, finding.is_effect) = (Some(at), is_effect);
        }
    }

    fn states(&mut self, at: NodeRef) {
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

    fn other_state(&self, at: NodeRef, was: &State, is: &State) -> Status {
        let (recorded, fit) = (self.alignment.recorded, self.fit);
        let is_tab = recorded.lineage(at).any(|outer| recorded[outer].role == Role::Tabs);
        let is_of_layout = match (was, is) {
            (State::Typed(was), State::Typed(is)) => {
                return self.judge.compare(&Wording::new(was), &Wording::new(is), self.index);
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

    /// The first place at which the rows that both lists have come in another order.
    fn order(&mut self, list: NodeRef) {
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

    fn unexpected(&mut self, at: NodeRef) {
        let (recorded, live, fit) = (self.alignment.recorded, self.alignment.live, self.fit);
        let is_label = live.text(at).is_some();
        let is_known = |&was: &NodeRef| recorded.counts(was) && (recorded.text(was).is_some() || !is_label);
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
        let status = match Status::of_absence(self.alignment.novelty(at, fit), why) {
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

    /// On another device the app may open its files at other times, so only what the step stored must be there.
    fn preferences(&mut self) {
        let (recorded, live, setup) = (self.alignment.recorded, self.alignment.live, self.judge.setup);
        let all = |screen: &'a Content| screen.tree.preferences.iter().chain(&screen.tree.watched);
        let value = |screen: &'a Content, key: &str| screen.tree.preferences.get(key).or(screen.tree.watched.get(key));
        let package = &self.judge.recording.header.app.package;
        let mut by_name = BTreeMap::<_, [Option<&String>; 2]>::new();
        for (side, (own, other)) in [(recorded, live), (live, recorded)].into_iter().enumerate() {
            for (key, _) in all(own) {
                // A key may hold one of the app's own credentials, for which the recording has a stand-in.
                let name = if value(other, key).is_some() { key.clone() } else { self.judge.redactor.prose(key) };
                by_name.entry(name).or_default()[side] = Some(key);
            }
        }
        for (key, [recorded_key, live_key]) in &by_name {
            let (was, is) =
                (recorded_key.and_then(|key| value(recorded, key)), live_key.and_then(|key| value(live, key)));
            let is_effect =
                self.changes.as_ref().is_none_or(|[it, _]| value(it.before, recorded_key.unwrap_or(key)) != was);
            // A screen of settings stores a default as it shows the row, which depends on the room.
            let is_of_a_row = is.is_none()
                && !self.fit.same_room
                && self.changes.as_ref().is_some_and(|[it, _]| !it.is_in_place() || it.has_moved());
            let is_due =
                self.judge.is_own_device() || (is_effect && self.changes.is_some() && was.is_some() && !is_of_a_row);
            let status = match was.zip(is) {
                _ if is_of_a_library(key, package) || is_ignored_key(key, &setup.ignored) => continue,
                Some((was, is)) if was == is => Status::Confirmed,
                _ if !is_due => Status::Unobservable(Unobservable::OtherLayout),
                Some((was, is)) => self.judge.compare_data([was, is], self.index),
                None if was.is_some() => Status::Contradicted(Contradiction::Missing),
                // The agent of formats 1 and 2 left out what had been typed.
                None if !self.judge.reports_toasts() => continue,
                None => Status::Contradicted(Contradiction::Unexpected),
            };
            self.add(Kind::Preference, key, [was, is].map(|it| it.map(String::as_str)), status).is_effect = is_effect;
        }
    }

    /// A recording of format 1 or 2 has no toasts among its outputs, but its trees have those that the app drew itself.
    fn drawn_toasts(&mut self) {
        let Some([recorded, live]) = self.changes.as_ref().filter(|_| !self.judge.reports_toasts()) else { return };
        let toasts = |screen: &'a Content| screen.tree.toast_nodes().filter(|&at| screen[at].label().is_some());
        let is_first = toasts(recorded.before).next().is_none();
        let wanted = toasts(recorded.after).filter(|&at| is_first && !recorded.after[at].is_virtual);
        let wanted: Vec<_> = wanted.map(|at| Wording::of(&recorded.after[at])).collect();
        let shown =
            [live.after, live.before].into_iter().flat_map(|screen| toasts(screen).map(|at| Wording::of(&screen[at])));
        let shown: Vec<_> = shown.collect();
        for was in wanted {
            let mut statuses = shown.iter().map(|is| (is, self.judge.compare(&was, is, self.index)));
            let (is, status) = match statuses.find(|(_, status)| !matches!(status, Status::Contradicted(_))) {
                Some((is, status)) => (Some(&*is.text), status),
                None => (None, Status::Contradicted(Contradiction::Missing)),
            };
            self.add(Kind::Label, "toast", [Some(&was.text), is], status);
        }
    }

    /// A step that changed the recorded screen must change this one, unless its effect is there or could be out of sight.
    fn of_change(&mut self) {
        let Some([recorded, live]) = self.changes.as_ref().filter(|_| !self.trace.is_skipped) else { return };
        let action = &self.judge.recording.steps[self.index].action;
        let (was_changed, is_changed) = match action {
            Action::Gesture(gesture) if gesture.kind == GestureKind::Scroll => (recorded.has_moved(), live.has_moved()),
            Action::Gesture(_) | Action::Back => {
                let tells = |finding: &Finding| {
                    let is_hidden = matches!(
                        finding.status,
                        Status::Unobservable(Unobservable::OffScreen | Unobservable::OutOfSight)
                    );
                    finding.is_effect
                        && finding.kind != Kind::Frame
                        && (finding.status == Status::Confirmed || finding.differs() || is_hidden)
                };
                let came = recorded.appeared().any(|at| !recorded.after.is_in_bar(at));
                (came && !self.findings.iter().any(tells), !live.is_empty())
            }
            _ => return,
        };
        if was_changed {
            let status = if is_changed { Status::Confirmed } else { Status::Contradicted(Contradiction::Missing) };
            // Some other change is no evidence of this one, but moving is all that a scroll is for.
            let is_scroll = matches!(action, Action::Gesture(gesture) if gesture.kind == GestureKind::Scroll);
            self.add(Kind::Change, "", [Some("changed"), is_changed.then_some("changed")], status).is_effect =
                is_scroll || !is_changed;
        }
    }

    /// The target of a step that was needless here, such as a button that opens what lies open, need not be there later.
    fn allow_for_needless_openers(&mut self, steps: &[StepTrace]) {
        let skipped =
            steps.iter().zip(&self.judge.recording.steps).filter(|(step, _)| step.is_skipped && !self.fit.same_layout);
        let targets = skipped
            .filter_map(|(_, step)| step.target.as_ref())
            .filter(|it| !it.identity.in_list && !it.identity.role.holds_content());
        let names: Vec<_> = targets.filter_map(|target| Some(&target.identity.labels.first()?.text)).collect();
        let is_gone = |it: &&mut Finding| {
            it.kind == Kind::Label && !it.is_effect && it.status == Status::Contradicted(Contradiction::Missing)
        };
        for finding in
            self.findings.iter_mut().filter(is_gone).filter(|it| it.expected.iter().any(|text| names.contains(&text)))
        {
            finding.status = Status::Unobservable(Unobservable::Skipped);
        }
    }

    fn allow_for_skipping_and_lag(&mut self) {
        let is_last = self.index + 1 == self.judge.recording.steps.len();
        let (is_skipped, is_off_time) = (self.trace.is_skipped && !is_last, !self.judge.is_on_time(self.trace));
        for finding in self.findings.iter_mut().filter(|finding| finding.status != Status::Confirmed) {
            let is_gone = finding.status == Status::Contradicted(Contradiction::Missing);
            if is_skipped {
                finding.status = Status::Unobservable(Unobservable::Skipped);
            } else if is_off_time && is_gone && !finding.is_effect && matches!(finding.kind, Kind::Label | Kind::View) {
                // It was confirmed when it came, and may be a snackbar.
                finding.status = Status::Unobservable(Unobservable::OutOfTime);
            }
        }
    }
}

fn id(content: &Content, at: NodeRef) -> &str {
    content[at].id().or(content[at].tag.as_deref()).unwrap_or_default()
}
