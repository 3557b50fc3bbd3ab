//! Does one recorded step on the live screen. Whether it had its effect is for the caller to judge.

use std::sync::Arc;

use retake_adapt::aim::{Aim, TouchTarget};
use retake_adapt::gesture::{self, Mapping};
use retake_adapt::patterns::{self, RecordedStep, SearchHints, StepOverride};
use retake_adapt::{arrival, finger, scroll};
use retake_align::wording::share_a_string;
use retake_align::{Alignment, Change, Content, Fit, Found, Goal, Matcher};
use retake_device::{DeviceError, Input, TimedInput};
use retake_recording::step::{Gesture, GestureKind, SystemAction};
use retake_recording::{Action, Check, Identity, Node, Rect, Selector, Step, Target, Tree, UserPattern};

use crate::divergence::{Divergence, Obstacle};
use crate::error::{SessionError, SessionResult};
use crate::reveal::{Requirement, TargetSearch};
use crate::session::DeviceSession;

/// Does one recorded step. It holds the step's screens, and how the replay differs from the recording.
pub(crate) struct StepPerformer<'a> {
    pub step: &'a Step,
    pub before: Option<&'a Content>,
    pub after: Option<&'a Content>,
    pub fit: Fit,
    /// Whether a live label that reads otherwise stands for a recorded one.
    pub agrees: &'a dyn Fn(&Node, &Node) -> bool,
    /// The size of the recording's display.
    pub display: Option<Rect>,
    /// How long to wait for the target, in milliseconds.
    pub timeout: u64,
    /// The string resources behind the text that a check names, if the replay is in another language.
    pub strings: &'a [String],
    /// Whether the replay may be scrolled differently from the recording by now.
    pub has_drifted: bool,
    /// The live screens that the replay left where the recording stayed.
    pub left_behind: &'a [Arc<Tree>],
    /// The target of the next step that has one, with its screen, if only checks and scrolls come between.
    pub next: Option<(&'a Target, &'a Tree)>,
    pub user_patterns: &'a [UserPattern],
}

/// How a step was done.
#[derive(Default)]
pub(crate) struct StepExecution {
    /// Why the step was left out, if it was.
    pub skip_reason: Option<String>,
    /// Where its target was on the live screen.
    pub target: Option<Rect>,
    /// How its target was recognized, in words.
    pub matched: Option<String>,
    /// The screen that it found, before any adaptation.
    pub arrived_at: Option<Arc<Tree>>,
    /// When its first input was given, and the screen at that moment.
    pub began: Option<(u64, Arc<Tree>)>,
    /// The frame at the moment of its first input, if its target draws itself.
    pub frame: Option<retake_device::Frame>,
    /// Whether `frame` is to be taken.
    pub wants_frame: bool,
}

impl StepExecution {
    fn begin(&mut self, session: &mut DeviceSession) -> SessionResult<()> {
        session.end_speculation()?;
        if self.wants_frame {
            self.frame = session.frame()?;
        }
        session.begin_step()?;
        self.began = Some((session.now(), Arc::clone(&session.latest)));
        Ok(())
    }

    fn send(&mut self, session: &mut DeviceSession, batch: Vec<TimedInput>) -> SessionResult<()> {
        self.begin(session)?;
        session.send_step_input(batch)
    }

    fn press(&mut self, session: &mut DeviceSession, input: Input) -> SessionResult<()> {
        self.send(session, vec![TimedInput { after: 0, input }])
    }

    fn skip(&mut self, why: &str) -> SessionResult<()> {
        self.skip_reason = Some(why.to_owned());
        Ok(())
    }
}

impl StepPerformer<'_> {
    /// Does the step. All input before the step's own is speculative.
    pub fn perform(&self, session: &mut DeviceSession, execution: &mut StepExecution) -> SessionResult<()> {
        session.is_speculating = true;
        let result = self.act(session, execution);
        session.is_speculating = false;
        result
    }

    fn act(&self, session: &mut DeviceSession, execution: &mut StepExecution) -> SessionResult<()> {
        match &self.step.action {
            Action::System(act) => self.system(session, act, execution),
            Action::Check(check) => self.check(session, check, execution),
            Action::Gesture(gesture) => self.gesture(session, gesture, execution),
            Action::Text { edits } => {
                self.focus(session, execution)?;
                let set = |text: &String| Input::SetText { text: text.clone() };
                execution.send(
                    session,
                    edits.iter().map(|edit| TimedInput { after: edit.after, input: set(&edit.value.text) }).collect(),
                )
            }
            &Action::EditorAction { action } => {
                self.focus(session, execution)?;
                execution.press(session, Input::EditorAction { action: Some(action) })
            }
            Action::Keys { keys } => {
                session.read_tree()?;
                execution.send(session, finger::keys(keys))
            }
            Action::Back => self.back(session, execution),
            Action::HideKeyboard if session.read_tree()?.keyboard.is_none() => execution.skip("no keyboard is showing"),
            Action::HideKeyboard => execution.press(session, Input::HideKeyboard),
            Action::Command(_) => Err(DeviceError::Fault("a command is not a recorded step".to_owned()).into()),
        }
    }

    fn change(&self) -> Option<Change<'_>> {
        self.before.zip(self.after).map(|(before, after)| Change::new(before, after))
    }

    /// Whether the live screen already shows what the step led to in the recording.
    fn is_already_there(&self, live: &Arc<Tree>) -> bool {
        let live = Content::new(Arc::clone(live));
        let is_unchanged = self
            .before
            .is_some_and(|before| before.activity == live.activity && Alignment::new(before, &live).is_identical());
        !is_unchanged && self.change().is_some_and(|change| arrival::is_already_there(&change, &live, self.fit))
    }

    fn system(
        &self,
        session: &mut DeviceSession,
        act: &SystemAction,
        execution: &mut StepExecution,
    ) -> SessionResult<()> {
        if let (&SystemAction::Rotate { landscape }, Some(before)) = (act, self.before) {
            let is_that_way = |tree: &Tree| (tree.width > tree.height) == landscape;
            // What a turn does to an app matters more than how the device ends up.
            if !is_that_way(&before.tree) && is_that_way(&*session.read_tree()?) {
                session.system(&SystemAction::Rotate { landscape: !landscape })?;
                session.settle()?;
                session.note_adaptation(
                    "rotate",
                    "Turned the device the other way first, since it was already held this way".to_owned(),
                );
            }
        }
        session.end_speculation()?;
        let result = session.system(act);
        execution.began = Some((session.now(), Arc::clone(&session.latest)));
        result
    }

    fn back(&self, session: &mut DeviceSession, execution: &mut StepExecution) -> SessionResult<()> {
        let live = session.read_tree()?;
        if self.is_already_there(&live) {
            return execution.skip("where it leads is already showing");
        }
        if live.keyboard.is_some() {
            session.press(Input::HideKeyboard)?;
            session.settle()?;
            session.note_adaptation("keyboard", "Closed the keyboard, which would have taken the Back".to_owned());
        }
        // One Back leaves both of the recording's panes, which are a screen each here.
        if let Some((before, after)) = self.before.zip(self.after).map(|(before, after)| (&before.tree, &after.tree))
            && ![&after.activity, &live.activity].contains(&&before.activity)
            && self.left_behind.last().is_some_and(|pane| pane.activity == before.activity)
        {
            session.press(Input::Back)?;
            session.settle()?;
            session.note_adaptation("panes", "Went back to the other pane first".to_owned());
        }
        execution.press(session, Input::Back)
    }

    fn matcher<'t>(&'t self, target: &'t Target) -> SessionResult<(Matcher<'t>, &'t Tree)> {
        let before = self.before.ok_or_else(|| DeviceError::Fault("a target has no screen".to_owned()))?;
        Ok((Matcher::new(target, &before.tree, self.fit.translated).allowing(self.agrees), &before.tree))
    }

    /// Whether the live screen is the very one that was recorded. There the target is where it was, even if nothing
    /// names it or all of it is covered.
    fn is_as_recorded(
        &self,
        live: &Arc<Tree>,
        target: &Target,
        matcher: &Matcher,
        execution: &mut StepExecution,
    ) -> bool {
        let content = Content::new(Arc::clone(live));
        let alignment = self.before.map(|before| Alignment::new(before, &content)).filter(Alignment::is_identical);
        let Some(alignment) = alignment else { return false };
        let own = alignment.partner(target.node);
        execution.target = Some(target.on_display());
        execution.matched = Some(match matcher.find(live) {
            Found::One(node) if own == Some(node) => matcher.explain(live, node),
            _ => format!("{}, in its place on the recorded screen", matcher.name()),
        });
        true
    }

    fn hints(&self) -> SearchHints<'_> {
        let recorded = self.before.zip(self.step.target.as_ref()).map(|(before, target)| (&*before.tree, target.node));
        SearchHints {
            recorded,
            left_behind: self.left_behind,
            same_layout: self.fit.same_layout,
            user_patterns: self.user_patterns,
        }
    }

    /// Brings the target within reach, and notes what was matched.
    fn reach(
        &self,
        session: &mut DeviceSession,
        matcher: &Matcher,
        need: Requirement,
        execution: &mut StepExecution,
    ) -> SessionResult<TouchTarget> {
        let search = TargetSearch { goal: matcher, need, timeout: self.timeout, hints: Some(self.hints()) };
        let will_show = self.change().is_some_and(|change| !change.is_empty());
        let spot = match search.run(session) {
            Err(SessionError::Diverged(why)) if will_show && matches!(matcher.find(&session.latest), Found::None) => {
                matcher.allow_inference();
                search.search_screen(session)?.ok_or(why)?
            }
            result => result?,
        };
        (execution.target, execution.matched) =
            (Some(spot.tree[spot.node].bounds), Some(matcher.explain(&spot.tree, spot.node)));
        Ok(spot)
    }

    /// Gives the step's field the focus, if it lacks it.
    fn focus(&self, session: &mut DeviceSession, execution: &mut StepExecution) -> SessionResult<()> {
        let live = session.read_tree()?;
        let Some(target) = &self.step.target else { return Ok(()) };
        let (matcher, recorded) = self.matcher(target)?;
        if recorded[target.node].focused && self.is_as_recorded(&live, target, &matcher, execution) {
            return Ok(());
        }
        let focused = |tree: &Tree| match matcher.find(tree) {
            Found::One(node) if tree[node].focused => Some(node),
            _ => None,
        };
        if let Some(node) = focused(&live) {
            (execution.target, execution.matched) = (Some(live[node].bounds), Some(matcher.explain(&live, node)));
            return Ok(());
        }
        let spot =
            self.reach(session, &matcher, Requirement::Touchable { aim: Aim::MIDDLE, enabled: true }, execution)?;
        if !spot.tree[spot.node].focused {
            session.send(finger::tap(spot.point))?;
            session.settle()?;
            session.note_adaptation("focus", format!("Tapped {} to give it the focus", matcher.name()));
        }
        let has_focus = session.poll(self.timeout, |tree| focused(tree))?;
        has_focus.map(drop).ok_or_else(|| Divergence::NoFocus { target: matcher.name() }.into())
    }

    fn gesture(
        &self,
        session: &mut DeviceSession,
        gesture: &Gesture,
        execution: &mut StepExecution,
    ) -> SessionResult<()> {
        let live = session.read_tree()?;
        let Some(target) = &self.step.target else {
            let mapping = Mapping::of_displays(self.display.unwrap_or(live.display()), &live);
            return execution.send(session, gesture::timed(gesture, &live, |_, point| mapping.apply(point)));
        };
        let (matcher, recorded) = self.matcher(target)?;
        if self.is_as_recorded(&live, target, &matcher, execution) {
            let Rect { left, top, .. } = target.on_display();
            return execution
                .send(session, gesture::timed(gesture, &live, |_, (x, y)| (x + left as f32, y + top as f32)));
        }
        match gesture.kind {
            GestureKind::Scroll => return self.scroll(session, gesture, target, execution),
            GestureKind::TapOutside if self.is_already_there(&live) => {
                return execution.skip("the window is not showing");
            }
            GestureKind::TapOutside => {
                let Some(point) = gesture::beside_top_window(&live) else {
                    return self.leave(session, "up", "Pressed Back, since the window fills this screen", execution);
                };
                return execution.send(session, gesture::timed(gesture, &live, |_, _| point));
            }
            _ => {}
        }
        match self.step_override(&live, target, &matcher) {
            Some((_, StepOverride::Skip(why))) => return execution.skip(why),
            Some((kind, StepOverride::PressBack(words))) => return self.leave(session, kind, words, execution),
            Some((kind, StepOverride::TapTab(tab))) => {
                let name = Identity::of(&live, tab).name();
                session.note_adaptation(kind, format!("Tapped the tab {name}, since these pages cannot be swiped"));
                let point = Aim::MIDDLE
                    .point(&live, tab)
                    .ok_or(Divergence::Unreachable { target: name, obstacle: Obstacle::Covered })?;
                return execution.send(session, finger::tap(point));
            }
            Some((kind, StepOverride::Swipe([from, to], words))) => {
                session.note_adaptation(kind, words.to_owned());
                return execution.send(session, finger::drag(from, to));
            }
            None => {}
        }
        let need =
            Requirement::Touchable { aim: gesture::aim(gesture, target), enabled: !recorded[target.node].disabled };
        let spot = self.reach(session, &matcher, need, execution)?;
        let second = gesture.second.as_deref().map(|second| match self.matcher(second)?.0.find(&spot.tree) {
            Found::One(node) if spot.tree.shown(node).is_some() => Ok(Mapping::new(second, recorded, &spot.tree, node)),
            _ => Err(SessionError::from(Divergence::SecondTargetHidden {
                target: matcher.name(),
                second: second.identity.name(),
            })),
        });
        let mapping = Mapping::new(target, recorded, &spot.tree, spot.node);
        execution.send(session, gesture::map_touches(gesture, target, &mapping, &spot, second.transpose()?.as_ref()))
    }

    /// What becomes of a step that only led somewhere, on another layout, with the pattern that says so.
    fn step_override(&self, live: &Arc<Tree>, target: &Target, matcher: &Matcher) -> Option<(&str, StepOverride)> {
        let change = self.change()?;
        let step = RecordedStep {
            recorded: change.before,
            node: target.node,
            is_drag: matches!(&self.step.action, Action::Gesture(gesture) if gesture.kind == GestureKind::Drag),
            change: &change,
            live,
            fit: self.fit,
            is_missing: matches!(matcher.find(live), Found::None),
            next: self.next,
        };
        patterns::all(self.user_patterns).find_map(|pattern| Some((pattern.name(), pattern.step_override(&step)?)))
    }

    /// Presses Back in place of the step.
    fn leave(
        &self,
        session: &mut DeviceSession,
        kind: &str,
        words: &str,
        execution: &mut StepExecution,
    ) -> SessionResult<()> {
        session.note_adaptation(kind, words.to_owned());
        self.back(session, execution)
    }

    /// Does a recorded scroll. It only serves to reach what comes next, so a screen that needs none may leave it out.
    fn scroll(
        &self,
        session: &mut DeviceSession,
        gesture: &Gesture,
        target: &Target,
        execution: &mut StepExecution,
    ) -> SessionResult<()> {
        let (matcher, recorded) = self.matcher(target)?;
        let more = gesture.heading().opposite();
        let must_scroll = self.fit.same_room && !self.has_drifted;
        let ready = |tree: &Arc<Tree>| {
            let Found::One(node) = matcher.find(tree) else { return None };
            let is_mirrored = !more.is_vertical() && tree[node].rtl != recorded[target.node].rtl;
            let (point, _) = scroll::drag_ends(tree, node, if is_mirrored { more.opposite() } else { more }, None)?;
            Some(TouchTarget { tree: Arc::clone(tree), node, point })
        };
        let Some(spot) = session.poll(if must_scroll { self.timeout } else { 0 }, ready)? else {
            let why = Divergence::EndOfList { target: matcher.name(), side: more };
            return if must_scroll { Err(why.into()) } else { execution.skip(&why.to_string()) };
        };
        execution.target = Some(spot.tree[spot.node].bounds);
        let mapping = Mapping::new(target, recorded, &spot.tree, spot.node);
        execution.send(session, gesture::map_touches(gesture, target, &mapping, &spot, None))
    }

    fn check(&self, session: &mut DeviceSession, check: &Check, execution: &mut StepExecution) -> SessionResult<()> {
        let check = session.redacted_check(check);
        let goal = CheckGoal { check: &check, strings: self.strings };
        if let Check::Visible(_) = check {
            // What lies in a menu or on another tab is not visible, so no pattern is tried.
            let search = TargetSearch { goal: &goal, need: Requirement::Visible, timeout: self.timeout, hints: None };
            // On the very same screen, something that is no longer scrolled into view is a failure.
            let spot = match search.spot(&session.read_tree()?) {
                None if self.fit.same_room && !self.has_drifted => search.wait(session)?,
                None => search
                    .run(session)
                    .map(Some)
                    .or_else(|error| if let SessionError::Diverged(_) = error { Ok(None) } else { Err(error) })?,
                spot => spot,
            };
            let spot = spot.ok_or_else(|| Divergence::CheckFailed(Box::new(check.clone())))?;
            execution.target = Some(spot.tree[spot.node].bounds);
            return execution.begin(session);
        }
        // Lying below the fold of a smaller screen is not being gone, unless the recording had it so too.
        let was_gone = self.before.is_some_and(|before| matches!(goal.find(&before.tree), Found::None));
        let is_gone = |tree: &Arc<Tree>| match goal.find(tree) {
            Found::One(node) => (tree.shown(node).is_none()
                && !(was_gone && tree[node].visible.is_none() && scroll::is_in_scroller(tree, node)))
            .then_some(()),
            _ => Some(()),
        };
        session.poll(self.timeout, is_gone)?.ok_or_else(|| Divergence::CheckFailed(Box::new(check.clone())))?;
        execution.begin(session)
    }
}

/// What a check names, in whichever language the screen is.
struct CheckGoal<'a> {
    check: &'a Check,
    strings: &'a [String],
}

impl Goal for CheckGoal<'_> {
    fn name(&self) -> String {
        self.check.selector().to_string()
    }

    fn find(&self, tree: &Tree) -> Found {
        let selector = self.check.selector();
        let translated =
            tree.open_nodes().chain(tree.toast_nodes()).filter(|&at| share_a_string(&tree[at].strings, self.strings));
        let reworded = translated
            .filter_map(|at| tree[at].label())
            .map(|text| Selector { text: Some(Selector::literal(text)), ..selector.clone() });
        let found = std::iter::once(selector.clone()).chain(reworded).map(|selector| {
            selector.find_with_toasts(tree).first().map_or_else(|| Goal::find(&selector, tree), |&at| Found::One(at))
        });
        found.into_iter().find(|found| matches!(found, Found::One(_))).unwrap_or(Found::None)
    }
}
