//! Brings a target within reach: waits for it, closes the keyboard over it, scrolls to it, and tries the patterns.

mod pattern_search;

use std::sync::Arc;

use retake_adapt::aim::{Aim, TouchTarget, is_barely_visible, is_behind_drawer};
use retake_adapt::finger;
use retake_adapt::patterns::SearchHints;
use retake_adapt::scroll::{self, TrackedScroller};
use retake_align::{Found, Goal, has_moved};
use retake_device::Input;
use retake_recording::screen::Side;
use retake_recording::{NodeRef, Tree};

use crate::divergence::{Divergence, Obstacle};
use crate::error::SessionResult;
use crate::session::DeviceSession;
use pattern_search::PatternSearch;

/// The most drags in one direction of one list, and the most lists that are looked through.
const MAX_DRAGS: usize = 100;
const MAX_SCROLLERS: usize = 4;
/// A list that snaps or overshoots would be dragged to and fro for ever.
const MAX_REVERSALS: usize = 3;

/// What a search must make possible before it has found its goal.
#[derive(Clone, Copy)]
pub enum Requirement {
    /// Some of the goal shows.
    Visible,
    /// A finger can land on it at `aim`. With `enabled`, it must not be disabled either.
    Touchable { aim: Aim, enabled: bool },
}

/// A search for a goal. Every input that it gives is speculative.
pub struct TargetSearch<'a> {
    pub goal: &'a dyn Goal,
    pub need: Requirement,
    /// How long to wait for the goal, in milliseconds.
    pub timeout: u64,
    /// What the patterns go by. It is absent when none is to be tried.
    pub hints: Option<SearchHints<'a>>,
}

impl TargetSearch<'_> {
    /// Finds the goal by every means, or diverges.
    pub fn run(&self, session: &mut DeviceSession) -> SessionResult<TouchTarget> {
        let was_speculating = std::mem::replace(&mut session.is_speculating, true);
        let spot = self.find(session);
        session.is_speculating = was_speculating;
        spot
    }

    fn find(&self, session: &mut DeviceSession) -> SessionResult<TouchTarget> {
        let tree = session.read_tree()?;
        if let Some(spot) = self.spot(&tree).filter(|spot| !is_barely_visible(&tree, spot.node)) {
            return Ok(spot);
        }
        session.settle()?;
        if let Some(spot) = self.search_screen(session)? {
            return Ok(spot);
        }
        // On a like layout it is probably only late. On another it is probably elsewhere, and waiting wastes the pace.
        let is_elsewhere = self.hints.is_some_and(|hints| !hints.same_layout);
        for explores in [is_elsewhere, !is_elsewhere] {
            if let Some(spot) = if explores { self.explore(session)? } else { self.wait_and_search(session)? } {
                return Ok(spot);
            }
        }
        Err(self.divergence(&*session.read_tree()?).into())
    }

    fn wait_and_search(&self, session: &mut DeviceSession) -> SessionResult<Option<TouchTarget>> {
        let searched = session.read_tree()?;
        match self.wait(session)? {
            // What came meanwhile may hold it further down.
            None if session.latest.screen() != searched.screen() => self.search_screen(session),
            spot => Ok(spot),
        }
    }

    /// Tries the patterns. What is on this screen but cannot be used is not looked for elsewhere, where only a
    /// look-alike could be found.
    fn explore(&self, session: &mut DeviceSession) -> SessionResult<Option<TouchTarget>> {
        let tree = session.read_tree()?;
        let is_here = match self.goal.find(&tree) {
            Found::One(node) => tree[node].visible.is_some() && !is_behind_drawer(&tree, node),
            Found::Ambiguous(_) => true,
            Found::None => false,
        };
        match self.hints.filter(|_| !is_here) {
            Some(hints) => PatternSearch::new(self, hints).explore(session, 0),
            None => Ok(None),
        }
    }

    /// Waits for the goal, and does nothing else.
    pub fn wait(&self, session: &mut DeviceSession) -> SessionResult<Option<TouchTarget>> {
        session.poll(self.timeout, |tree| self.spot(tree))
    }

    /// Gives where the goal is, if it meets the requirement on this screen.
    pub fn spot(&self, tree: &Arc<Tree>) -> Option<TouchTarget> {
        let Found::One(node) = self.goal.find(tree) else { return None };
        let point = match self.need {
            Requirement::Visible => tree.shown(node)?.center(),
            Requirement::Touchable { enabled: true, .. } if tree[node].disabled => return None,
            Requirement::Touchable { aim, .. } => aim.point(tree, node)?,
        };
        Some(TouchTarget { tree: Arc::clone(tree), node, point })
    }

    /// Says why the goal cannot be used on this screen.
    pub fn divergence(&self, tree: &Tree) -> Divergence {
        let target = self.goal.name();
        let obstacle = match self.goal.find(tree) {
            Found::None if tree.activity.is_none() => Obstacle::AppLeft,
            Found::None => Obstacle::NotFound,
            Found::Ambiguous(count) => Obstacle::Ambiguous(count),
            Found::One(node) if tree[node].disabled => Obstacle::Disabled,
            Found::One(node) if tree[node].visible.is_none() => Obstacle::OffScreen,
            Found::One(_) => Obstacle::Covered,
        };
        Divergence::Unreachable { target, obstacle }
    }

    /// Looks on this screen, by all means that change nothing but what shows of it.
    pub fn search_screen(&self, session: &mut DeviceSession) -> SessionResult<Option<TouchTarget>> {
        let tree = session.read_tree()?;
        if tree.keyboard.is_some() && self.spot(&tree).is_none_or(|spot| is_barely_visible(&tree, spot.node)) {
            session.press(Input::HideKeyboard)?;
            session.settle()?;
            session.note_adaptation("keyboard", format!("Closed the keyboard to reach {}", self.goal.name()));
        }
        let tree = session.read_tree()?;
        if let Found::One(_) = self.goal.find(&tree) {
            return self.approach(session);
        }
        let lists: Vec<_> = scroll::scrollers(&tree)
            .into_iter()
            .map(|list| (TrackedScroller::new(&tree, list), self.sides(&tree, list)))
            .collect();
        for (list, sides) in lists.iter().take(MAX_SCROLLERS) {
            for &side in sides {
                if self.scan(session, list, side)? {
                    session.note_adaptation(
                        "scroll",
                        format!("Scrolled {} {side} to reach {}", list.name(), self.goal.name()),
                    );
                    return self.approach(session);
                }
            }
        }
        Ok(None)
    }

    /// Gives the two sides to scroll a list to, the likelier first.
    fn sides(&self, tree: &Tree, list: NodeRef) -> [Side; 2] {
        let scrolls = &tree[list].scrolls;
        let onward = match scrolls.iter().any(|side| side.is_vertical()) {
            true => Side::Down,
            false if tree[list].rtl => Side::Left,
            false => Side::Right,
        };
        let first_row = tree.children(list).filter_map(|row| tree[row].row).min();
        let is_behind = self.goal.row().zip(first_row).is_some_and(|(wanted, first)| wanted < first);
        let first = if is_behind { onward.opposite() } else { onward };
        [first, first.opposite()]
    }

    /// Scrolls a list until the goal is in its tree.
    fn scan(&self, session: &mut DeviceSession, list: &TrackedScroller, side: Side) -> SessionResult<bool> {
        for _ in 0..MAX_DRAGS {
            let tree = session.read_tree()?;
            let Some(scroller) = list.find(&tree) else { break };
            if !scroll_once(session, &tree, scroller, side, None)? {
                break;
            }
            if let Found::One(_) = self.goal.find(&*session.read_tree()?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Scrolls until a goal that is in the tree is in the open.
    fn approach(&self, session: &mut DeviceSession) -> SessionResult<Option<TouchTarget>> {
        let at = if let Requirement::Touchable { aim, .. } = self.need { aim.at } else { Aim::MIDDLE.at };
        let (mut last_side, mut reversals) = (None, 0);
        'nearer: for _ in 0..MAX_DRAGS {
            let tree = session.read_tree()?;
            let Found::One(node) = self.goal.find(&tree) else { break };
            if (self.spot(&tree).is_some() && !is_barely_visible(&tree, node)) || reversals == MAX_REVERSALS {
                break;
            }
            for (scroller, side, distance) in scroll::scrolls_towards(&tree, node, at) {
                if scroll_once(session, &tree, scroller, side, Some(distance))? {
                    let list = TrackedScroller::new(&tree, scroller).name();
                    session.note_adaptation("scroll", format!("Scrolled {list} {side} to reach {}", self.goal.name()));
                    reversals += usize::from(last_side.replace(side) == Some(side.opposite()));
                    continue 'nearer;
                }
            }
            break;
        }
        Ok(self.spot(&session.read_tree()?))
    }
}

/// Drags a list once, and gives whether anything moved.
pub(crate) fn scroll_once(
    session: &mut DeviceSession,
    tree: &Tree,
    scroller: NodeRef,
    side: Side,
    distance: Option<f32>,
) -> SessionResult<bool> {
    let Some((from, to)) = scroll::drag_ends(tree, scroller, side, distance) else { return Ok(false) };
    session.send(finger::drag(from, to))?;
    Ok(has_moved(tree, &*session.settle()?))
}
