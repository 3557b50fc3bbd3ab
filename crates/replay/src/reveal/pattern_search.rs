//! Tries the patterns' moves, and takes back each that leads nowhere.

use std::sync::Arc;

use retake_adapt::aim::{Aim, TouchTarget};
use retake_adapt::finger;
use retake_adapt::patterns::{self, Move, MoveAction, PatternContext, SearchHints, Undo, scrim};
use retake_align::{Change, Content, Found, Goal, Matcher};
use retake_device::Input;
use retake_recording::{NodeRef, Target, Tree};

use super::{Requirement, TargetSearch};
use crate::divergence::Divergence;
use crate::error::SessionResult;
use crate::session::DeviceSession;

/// The most moves one after another, and the most in one search.
const MAX_DEPTH: usize = 3;
const MAX_MOVES: usize = 24;
const SWIPE_MS: u64 = 250;

/// A depth-first search through the moves that the patterns propose.
pub(super) struct PatternSearch<'a> {
    search: &'a TargetSearch<'a>,
    hints: SearchHints<'a>,
    /// The screens that have been looked through.
    seen: Vec<Content>,
    moves: usize,
}

impl<'a> PatternSearch<'a> {
    pub fn new(search: &'a TargetSearch<'a>, hints: SearchHints<'a>) -> Self {
        Self { search, hints, seen: Vec::new(), moves: 0 }
    }

    pub fn explore(&mut self, session: &mut DeviceSession, depth: usize) -> SessionResult<Option<TouchTarget>> {
        self.seen.push(Content::new(session.read_tree()?));
        for pattern in patterns::all(self.hints.user_patterns) {
            let live = session.read_tree()?;
            for next in pattern.moves(&PatternContext { live: &live, goal: self.search.goal, hints: self.hints }) {
                if self.moves == MAX_MOVES {
                    return Ok(None);
                }
                self.moves += 1;
                if let Some(spot) = self.attempt(session, &live, (pattern.name(), &next), depth)? {
                    return Ok(Some(spot));
                }
            }
        }
        Ok(None)
    }

    fn attempt(
        &mut self,
        session: &mut DeviceSession,
        from: &Arc<Tree>,
        (kind, next): (&str, &Move),
        depth: usize,
    ) -> SessionResult<Option<TouchTarget>> {
        if !act(session, from, next.action)? {
            return Ok(None);
        }
        session.note_adaptation(kind, format!("{} to reach {}", next.description, self.search.goal.name()));
        if let (MoveAction::Leave(_), [earlier @ .., _]) = (next.action, self.hints.left_behind) {
            self.hints.left_behind = earlier;
        }
        let here = Content::new(session.read_tree()?);
        if !self.seen.iter().any(|seen| is_same(seen, &here)) || matches!(next.undo, Undo::Keep) {
            let mut found = self.search.search_screen(session)?;
            if found.is_none() && depth + 1 < MAX_DEPTH {
                found = self.explore(session, depth + 1)?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        if !matches!(next.undo, Undo::Keep) {
            self.undo(session, from, next)?;
            session.note_adaptation(kind, "Took that back, since it did not help".to_owned());
        }
        Ok(None)
    }

    fn undo(&self, session: &mut DeviceSession, from: &Arc<Tree>, done: &Move) -> SessionResult<()> {
        let (before, now) = (Content::new(Arc::clone(from)), session.read_tree()?);
        let has_left = now.activity != from.activity || now.open_windows().start > from.open_windows().start;
        let back = match (&done.undo, done.action) {
            (Undo::CloseDrawer, _) => scrim(&now).map(MoveAction::TapAt),
            _ if is_same(&before, &Content::new(Arc::clone(&now))) && !has_left => None,
            (Undo::Dismiss, MoveAction::Tap(node)) if !has_left && is_there(from, node, &now) => {
                Some(MoveAction::Tap(node))
            }
            (Undo::Dismiss, _) => Some(MoveAction::Back),
            (&Undo::Tap(node), _) => Some(MoveAction::Tap(node)),
            (Undo::TapOn(selector), _) => {
                selector.find(&now).first().and_then(|&at| Aim::MIDDLE.point(&now, at)).map(MoveAction::TapAt)
            }
            (&Undo::Swipe(from, to), _) => Some(MoveAction::Swipe(from, to)),
            (Undo::Keep, _) => None,
        };
        back.map(|back| act(session, from, back)).transpose()?;
        let now = session.read_tree()?;
        if now.activity == from.activity && now.open_windows().start == from.open_windows().start {
            return Ok(());
        }
        let tried = done.description.to_lowercase();
        Err(Divergence::NoWayBack { target: self.search.goal.name(), tried }.into())
    }
}

/// Whether two screens show the same. Fields are counted, since an icon may become a field that has the same label.
fn is_same(a: &Content, b: &Content) -> bool {
    let fields = |content: &Content| content.all().filter(|&at| content[at].editable).count();
    Change::new(a, b).is_empty() && fields(a) == fields(b)
}

fn is_there(from: &Tree, node: NodeRef, now: &Tree) -> bool {
    matches!(Matcher::new(&Target::of(from, node), from, false).find(now), Found::One(_))
}

/// Makes a move, and gives whether it could. A node in it is one of `from`, and is found again on the present screen.
fn act(session: &mut DeviceSession, from: &Tree, act: MoveAction) -> SessionResult<bool> {
    match act {
        MoveAction::Tap(node) | MoveAction::Leave(Some(node)) => {
            let target = Target::of(from, node);
            let need = Requirement::Touchable { aim: Aim { may_hit_child: false, ..Aim::MIDDLE }, enabled: true };
            let search = TargetSearch { goal: &Matcher::new(&target, from, false), need, timeout: 0, hints: None };
            let Some(spot) = search.search_screen(session)? else { return Ok(false) };
            session.send(finger::tap(spot.point))?;
        }
        MoveAction::TapAt(point) => session.send(finger::tap(point))?,
        MoveAction::Swipe(from, to) => session.send(finger::swipe(from, to, SWIPE_MS))?,
        MoveAction::Back | MoveAction::Leave(None) => {
            session.press(Input::HideKeyboard)?;
            session.press(Input::Back)?;
        }
    }
    session.settle().map(|_| true)
}
