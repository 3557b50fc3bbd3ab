//! Chooses the next action.

use fastrand::Rng;
use retake_recording::Screen;

use crate::candidates::{AbstractScreen, Candidate, FormRole};
use crate::model::{Model, Route};
use crate::options::StrategyName;

/// The factor by which a screen's worth falls with each action that it takes to get there.
const DISCOUNT_PER_ACTION: f32 = 0.8;
/// The factor by which each step towards a screen makes it less wanted, until something new is done there.
const DISCOUNT_PER_ATTEMPT: f32 = 0.9;
/// A systematic search gives up on a screen whose reachability has fallen to this.
const MIN_REACHABILITY: f32 = 0.15;

/// What an explorer does next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// Take the action with this index.
    Action(usize),
    /// Begin again, with no data.
    Restart,
    Stop,
}

/// A person or a program that chooses the actions.
pub trait Guide {
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Decision;
}

/// Chooses one action, from the model and the present screen.
pub(crate) struct Chooser<'a> {
    pub model: &'a mut Model,
    pub here: &'a AbstractScreen,
    /// The index of `here` in the model.
    pub screen: usize,
    /// The keys of the edits that nothing has submitted yet.
    pub edits: &'a [u64],
    /// Whether nothing has been done since the app was started.
    pub is_fresh: bool,
    pub rng: &'a mut Rng,
}

impl Chooser<'_> {
    pub fn make(mut self, strategy: StrategyName) -> Decision {
        match strategy {
            _ if self.here.candidates.is_empty() => Decision::Restart,
            StrategyName::Guided => self.guided(),
            StrategyName::Random => Decision::Action(self.rng.usize(..self.here.candidates.len())),
            StrategyName::BreadthFirst => self.systematic(false),
            StrategyName::DepthFirst => self.systematic(true),
        }
    }

    fn guided(&mut self) -> Decision {
        let worths: Vec<f32> = self.here.candidates.iter().map(|candidate| self.worth(candidate)).collect();
        let jittered = worths.into_iter().map(|worth| worth * (0.7 + 0.6 * self.rng.f32()));
        let (best, worth) = jittered.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let route_worth = |route: &Route| {
            let screen = &self.model.screens[route.screen];
            let best = screen.untried.iter().map(|&untried| self.model.worth(untried)).fold(0.0, f32::max);
            best * screen.reachability * DISCOUNT_PER_ACTION.powi(route.length)
        };
        let routes = self.routes().into_iter().map(|route| (route_worth(&route), route));
        match routes.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|far| far.0 > worth * 1.5) {
            Some((_, route)) => self.follow(&route),
            None => Decision::Action(best),
        }
    }

    fn worth(&self, candidate: &Candidate) -> f32 {
        let (is_new_here, is_editing) =
            (!self.model.is_tried_in(candidate.key, self.here.state), !self.edits.is_empty());
        match candidate.form_role {
            // A form is filled in and then sent, unless a field has just been emptied on purpose.
            FormRole::Fills if is_editing && !self.edits.contains(&candidate.family) => 4.0,
            FormRole::Submits { looks_so } if is_editing && is_new_here => {
                candidate.priority
                    * self.model.safety(candidate.key).sqrt()
                    * if looks_so { 2.0 } else { 1.2 * self.model.rate(candidate.key).sqrt() }
            }
            _ if !self.model.is_tried(candidate.key) => self.model.worth(candidate.into()),
            _ => candidate.priority * self.model.rate(candidate.key) * if is_new_here { 0.25 } else { 0.03 },
        }
    }

    /// Takes every action of one screen before it turns to the next: the oldest, or the newest.
    fn systematic(&mut self, newest_first: bool) -> Decision {
        let is_open = |&index: &usize| {
            let screen = &self.model.screens[index];
            !screen.untried.is_empty() && (screen.reachability > MIN_REACHABILITY || index == self.screen)
        };
        let mut open = (0..self.model.screens.len()).filter(is_open);
        let Some(target) = (if newest_first { open.next_back() } else { open.next() }) else { return Decision::Stop };
        if target == self.screen {
            return self
                .here
                .candidates
                .iter()
                .position(|candidate| !self.model.is_tried(candidate.key))
                .map_or(Decision::Restart, Decision::Action);
        }
        match self.routes().into_iter().find(|route| route.screen == target) {
            Some(route) => self.follow(&route),
            None if self.is_fresh => {
                self.model.screens[target].reachability = 0.0;
                self.systematic(newest_first)
            }
            None => Decision::Restart,
        }
    }

    fn routes(&self) -> Vec<Route> {
        let mut routes = self.model.routes(self.screen);
        routes.retain(|route| self.here.candidates.iter().any(|candidate| candidate.key == route.first));
        routes
    }

    fn follow(&mut self, route: &Route) -> Decision {
        self.model.screens[route.screen].reachability *= DISCOUNT_PER_ATTEMPT;
        self.here
            .candidates
            .iter()
            .position(|candidate| candidate.key == route.first)
            .map_or(Decision::Restart, Decision::Action)
    }
}
