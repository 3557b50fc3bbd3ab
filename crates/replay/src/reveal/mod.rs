//! Brings a target within reach: waits for it, closes the keyboard over it, scrolls to it, and tries the patterns.

mod explore;

use std::sync::Arc;

use retake_adapt::scroll::{self, Tracked};
use retake_align::{Found, Goal, has_moved};
use retake_device::Input;
use retake_recording::screen::Side;
use retake_recording::{NodeRef, Tree};

use crate::session::{Going, Session, Stop};
use explore::Explorer;
use retake_adapt::aim::{Aim, Spot, is_behind_drawer, is_sliver};
use retake_adapt::finger;
use retake_adapt::patterns::Clues;

/// The most drags in one direction of one list, and the most lists that are looked through.
const MAX_DRAGS: usize = 100;
const MAX_SCROLLERS: usize = 4;
/// A list that snaps or overshoots would be dragged to and fro for ever.
const MAX_REVERSALS: usize = 3;

/// What is to be done with a goal.
#[derive(Clone, Copy)]
pub enum Need {
    Sight,
    Touch { aim: Aim, enabled: bool },
}

/// A search for a goal. Every input that it gives is speculative.
pub struct Search<'a> {
    pub goal: &'a dyn Goal,
    pub need: Need,
    /// How long to wait for it, in milliseconds.
    pub patience: u64,
    /// Absent when no pattern is to be tried.
    pub clues: Option<Clues<'a>>,
}

impl Search<'_> {
    pub fn run(&self, session: &mut Session) -> Going<Spot> {
        let was_speculating = std::mem::replace(&mut session.is_speculating, true);
        let spot = self.find(session);
        session.is_speculating = was_speculating;
        spot
    }

    fn find(&self, session: &mut Session) -> Going<Spot> {
        let tree = session.look()?;
        if let Some(spot) = self.spot(&tree).filter(|spot| !is_sliver(&tree, spot.node)) {
            return Ok(spot);
        }
        session.settle()?;
        if let Some(spot) = self.look_around(session)? {
            return Ok(spot);
        }
        // On a like layout it is probably only late. On another it is probably elsewhere, and waiting wastes the pace.
        let is_elsewhere = self.clues.is_some_and(|clues| !clues.same_layout);
        for explores in [is_elsewhere, !is_elsewhere] {
            if let Some(spot) = if explores { self.explore(session)? } else { self.wait_and_look(session)? } {
                return Ok(spot);
            }
        }
        Err(Stop::Diverged(self.why_not(&*session.look()?)))
    }

    fn wait_and_look(&self, session: &mut Session) -> Going<Option<Spot>> {
        let searched = session.look()?;
        match self.wait(session)? {
            // What came meanwhile may hold it further down.
            None if session.latest.screen() != searched.screen() => self.look_around(session),
            spot => Ok(spot),
        }
    }

    /// What is on this screen but cannot be used is not looked for elsewhere: only a look-alike could be found.
    fn explore(&self, session: &mut Session) -> Going<Option<Spot>> {
        let tree = session.look()?;
        let is_here = match self.goal.find(&tree) {
            Found::One(node) => tree[node].visible.is_some() && !is_behind_drawer(&tree, node),
            Found::Ambiguous(_) => true,
            Found::None => false,
        };
        match self.clues.filter(|_| !is_here) {
            Some(clues) => Explorer::new(self, clues).explore(session, 0),
            None => Ok(None),
        }
    }

    /// Waits for it, and does nothing else.
    pub fn wait(&self, session: &mut Session) -> Going<Option<Spot>> {
        session.poll(self.patience, |tree| self.spot(tree))
    }

    pub fn spot(&self, tree: &Arc<Tree>) -> Option<Spot> {
        let Found::One(node) = self.goal.find(tree) else { return None };
        let point = match self.need {
            Need::Sight => tree.shown(node)?.center(),
            Need::Touch { enabled: true, .. } if tree[node].disabled => return None,
            Need::Touch { aim, .. } => aim.point(tree, node)?,
        };
        Some(Spot { tree: Arc::clone(tree), node, point })
    }

    pub fn why_not(&self, tree: &Tree) -> String {
        let name = self.goal.name();
        match self.goal.find(tree) {
            Found::None if tree.activity.is_none() => format!("{name} was not found: the app has left the screen"),
            Found::None => format!("{name} was not found"),
            Found::Ambiguous(count) => format!("{name} cannot be told from the others like it ({count} in all)"),
            Found::One(node) if tree[node].disabled => format!("{name} is disabled"),
            Found::One(node) if tree[node].visible.is_none() => format!("{name} is off the screen"),
            Found::One(_) => format!("{name} is covered"),
        }
    }

    /// Looks on this screen, by all means that change nothing but what shows of it.
    pub fn look_around(&self, session: &mut Session) -> Going<Option<Spot>> {
        let tree = session.look()?;
        if tree.keyboard.is_some() && self.spot(&tree).is_none_or(|spot| is_sliver(&tree, spot.node)) {
            session.press(Input::HideKeyboard)?;
            session.settle()?;
            session.adapt("keyboard", format!("Closed the keyboard to reach {}", self.goal.name()));
        }
        let tree = session.look()?;
        if let Found::One(_) = self.goal.find(&tree) {
            return self.approach(session);
        }
        let lists: Vec<_> = scroll::scrollers(&tree)
            .into_iter()
            .map(|list| (Tracked::new(&tree, list), self.sides(&tree, list)))
            .collect();
        for (list, sides) in lists.iter().take(MAX_SCROLLERS) {
            for &side in sides {
                if self.scan(session, list, side)? {
                    session.adapt("scroll", format!("Scrolled {} {side} to reach {}", list.name(), self.goal.name()));
                    return self.approach(session);
                }
            }
        }
        Ok(None)
    }

    /// The likelier side first.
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
    fn scan(&self, session: &mut Session, list: &Tracked, side: Side) -> Going<bool> {
        for _ in 0..MAX_DRAGS {
            let tree = session.look()?;
            let Some(scroller) = list.find(&tree) else { break };
            if !scroll_once(session, &tree, scroller, side, None)? {
                break;
            }
            if let Found::One(_) = self.goal.find(&*session.look()?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Scrolls until a goal that is in the tree is in the open.
    fn approach(&self, session: &mut Session) -> Going<Option<Spot>> {
        let at = if let Need::Touch { aim, .. } = self.need { aim.at } else { Aim::MIDDLE.at };
        let (mut last_side, mut reversals) = (None, 0);
        'nearer: for _ in 0..MAX_DRAGS {
            let tree = session.look()?;
            let Found::One(node) = self.goal.find(&tree) else { break };
            if (self.spot(&tree).is_some() && !is_sliver(&tree, node)) || reversals == MAX_REVERSALS {
                break;
            }
            for (scroller, side, distance) in scroll::ways_to(&tree, node, at) {
                if scroll_once(session, &tree, scroller, side, Some(distance))? {
                    let list = Tracked::new(&tree, scroller).name();
                    session.adapt("scroll", format!("Scrolled {list} {side} to reach {}", self.goal.name()));
                    reversals += usize::from(last_side.replace(side) == Some(side.opposite()));
                    continue 'nearer;
                }
            }
            break;
        }
        Ok(self.spot(&session.look()?))
    }
}

/// Drags a list once, and gives whether anything moved.
pub(crate) fn scroll_once(
    session: &mut Session,
    tree: &Tree,
    scroller: NodeRef,
    side: Side,
    distance: Option<f32>,
) -> Going<bool> {
    let Some((from, to)) = scroll::stroke(tree, scroller, side, distance) else { return Ok(false) };
    session.send(finger::drag(from, to))?;
    Ok(has_moved(tree, &*session.settle()?))
}
