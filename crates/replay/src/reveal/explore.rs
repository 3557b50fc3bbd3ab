//! Tries the patterns' moves, and takes back each that leads nowhere.

use std::sync::Arc;

use retake_device::Input;
use retake_recording::{NodeRef, Target, Tree};

use super::{Need, Search};
use crate::session::{Going, Session, Stop};
use retake_adapt::aim::{Aim, Spot};
use retake_adapt::finger;
use retake_adapt::patterns::{self, Act, Clues, Move, Scene, Undo, scrim};
use retake_align::Matcher;
use retake_align::{Change, Content, Found, Goal};

/// The most moves one after another, and the most in one search.
const MAX_DEPTH: usize = 3;
const MAX_MOVES: usize = 24;
const SWIPE_MS: u64 = 250;

pub(super) struct Explorer<'a> {
    search: &'a Search<'a>,
    clues: Clues<'a>,
    /// The screens that have been looked through.
    seen: Vec<Content>,
    moves: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(search: &'a Search<'a>, clues: Clues<'a>) -> Self {
        Self { search, clues, seen: Vec::new(), moves: 0 }
    }

    pub fn explore(&mut self, session: &mut Session, depth: usize) -> Going<Option<Spot>> {
        self.seen.push(Content::new(session.look()?));
        for pattern in patterns::all(self.clues.user_patterns) {
            let live = session.look()?;
            for next in pattern.moves(&Scene { live: &live, goal: self.search.goal, clues: self.clues }) {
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
        session: &mut Session,
        from: &Arc<Tree>,
        (kind, next): (&str, &Move),
        depth: usize,
    ) -> Going<Option<Spot>> {
        if !act(session, from, next.act)? {
            return Ok(None);
        }
        session.adapt(kind, format!("{} to reach {}", next.description, self.search.goal.name()));
        if let (Act::Leave(_), [earlier @ .., _]) = (next.act, self.clues.left_behind) {
            self.clues.left_behind = earlier;
        }
        let here = Content::new(session.look()?);
        if !self.seen.iter().any(|seen| is_same(seen, &here)) || matches!(next.undo, Undo::Keep) {
            let mut found = self.search.look_around(session)?;
            if found.is_none() && depth + 1 < MAX_DEPTH {
                found = self.explore(session, depth + 1)?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        if !matches!(next.undo, Undo::Keep) {
            self.undo(session, from, next)?;
            session.adapt(kind, "Took that back, since it did not help".to_owned());
        }
        Ok(None)
    }

    fn undo(&self, session: &mut Session, from: &Arc<Tree>, done: &Move) -> Going<()> {
        let (before, now) = (Content::new(Arc::clone(from)), session.look()?);
        let has_left = now.activity != from.activity || now.open_windows().start > from.open_windows().start;
        let back = match (&done.undo, done.act) {
            (Undo::CloseDrawer, _) => scrim(&now).map(Act::TapAt),
            _ if is_same(&before, &Content::new(Arc::clone(&now))) && !has_left => None,
            (Undo::Dismiss, Act::Tap(node)) if !has_left && is_there(from, node, &now) => Some(Act::Tap(node)),
            (Undo::Dismiss, _) => Some(Act::Back),
            (&Undo::Tap(node), _) => Some(Act::Tap(node)),
            (Undo::TapOn(selector), _) => {
                selector.find(&now).first().and_then(|&at| Aim::MIDDLE.point(&now, at)).map(Act::TapAt)
            }
            (&Undo::Swipe(from, to), _) => Some(Act::Swipe(from, to)),
            (Undo::Keep, _) => None,
        };
        back.map(|back| act(session, from, back)).transpose()?;
        let now = session.look()?;
        if now.activity == from.activity && now.open_windows().start == from.open_windows().start {
            return Ok(());
        }
        let tried = done.description.to_lowercase();
        Err(Stop::Diverged(format!(
            "{} was not found, and there was no way back once the replay had {tried}",
            self.search.goal.name()
        )))
    }
}

/// An icon may become a field that has the same label.
fn is_same(a: &Content, b: &Content) -> bool {
    let fields = |content: &Content| content.all().filter(|&at| content[at].editable).count();
    Change::new(a, b).is_empty() && fields(a) == fields(b)
}

fn is_there(from: &Tree, node: NodeRef, now: &Tree) -> bool {
    matches!(Matcher::new(&Target::of(from, node), from, false).find(now), Found::One(_))
}

/// A node is one of `from`, and is found again on the present screen. False if it is out of reach.
fn act(session: &mut Session, from: &Tree, act: Act) -> Going<bool> {
    match act {
        Act::Tap(node) | Act::Leave(Some(node)) => {
            let target = Target::of(from, node);
            let need = Need::Touch { aim: Aim { children_count: false, ..Aim::MIDDLE }, enabled: true };
            let search = Search { goal: &Matcher::new(&target, from, false), need, patience: 0, clues: None };
            let Some(spot) = search.look_around(session)? else { return Ok(false) };
            session.send(finger::tap(spot.point))?;
        }
        Act::TapAt(point) => session.send(finger::tap(point))?,
        Act::Swipe(from, to) => session.send(finger::swipe(from, to, SWIPE_MS))?,
        Act::Back | Act::Leave(None) => {
            session.press(Input::HideKeyboard)?;
            session.press(Input::Back)?;
        }
    }
    session.settle().map(|_| true)
}
