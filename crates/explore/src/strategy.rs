//! Chooses the next action.

use fastrand::Rng;
use retake_recording::Screen;

use crate::model::{Model, Route};
use crate::offers::{Offer, Part, Situation};
use crate::options::StrategyName;

/// What a screen is worth falls by this with each action that it takes to get there.
const PER_ACTION: f32 = 0.8;
/// Each step towards a screen makes it less wanted, until something new is done there.
const PER_ATTEMPT: f32 = 0.9;
const UNREACHABLE: f32 = 0.15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// By its index.
    Action(usize),
    /// Begin again, with no data.
    Restart,
    Stop,
}

/// A person or a program that chooses the actions.
pub trait Guide {
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Move;
}

/// All that a choice is made from.
pub(crate) struct Choice<'a> {
    pub model: &'a mut Model,
    pub here: &'a Situation,
    /// The index of `here` in the model.
    pub screen: usize,
    /// The keys of the edits that nothing has submitted yet.
    pub edits: &'a [u64],
    /// Nothing has been done since the app was started.
    pub is_fresh: bool,
    pub rng: &'a mut Rng,
}

impl Choice<'_> {
    pub fn make(mut self, strategy: StrategyName) -> Move {
        match strategy {
            _ if self.here.offers.is_empty() => Move::Restart,
            StrategyName::Guided => self.guided(),
            StrategyName::Random => Move::Action(self.rng.usize(..self.here.offers.len())),
            StrategyName::BreadthFirst => self.systematic(false),
            StrategyName::DepthFirst => self.systematic(true),
        }
    }

    fn guided(&mut self) -> Move {
        let worths: Vec<f32> = self.here.offers.iter().map(|offer| self.worth(offer)).collect();
        let jittered = worths.into_iter().map(|worth| worth * (0.7 + 0.6 * self.rng.f32()));
        let (best, worth) = jittered.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let lure = |route: &Route| {
            let screen = &self.model.screens[route.screen];
            let best = screen.untried.iter().map(|&prospect| self.model.worth(prospect)).fold(0.0, f32::max);
            best * screen.reachability * PER_ACTION.powi(route.length)
        };
        let routes = self.routes().into_iter().map(|route| (lure(&route), route));
        match routes.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|far| far.0 > worth * 1.5) {
            Some((_, route)) => self.follow(&route),
            None => Move::Action(best),
        }
    }

    fn worth(&self, offer: &Offer) -> f32 {
        let (is_new_here, is_editing) = (!self.model.is_tried_in(offer.key, self.here.state), !self.edits.is_empty());
        match offer.part {
            // A form is filled in and then sent, unless a field has just been emptied on purpose.
            Part::Fills if is_editing && !self.edits.contains(&offer.family) => 4.0,
            Part::Submits { looks_so } if is_editing && is_new_here => {
                offer.promise
                    * self.model.safety(offer.key).sqrt()
                    * if looks_so { 2.0 } else { 1.2 * self.model.rate(offer.key).sqrt() }
            }
            _ if !self.model.is_tried(offer.key) => self.model.worth(offer.into()),
            _ => offer.promise * self.model.rate(offer.key) * if is_new_here { 0.25 } else { 0.03 },
        }
    }

    /// Takes every action of one screen before it turns to the next: the oldest, or the newest.
    fn systematic(&mut self, newest_first: bool) -> Move {
        let is_open = |&index: &usize| {
            let screen = &self.model.screens[index];
            !screen.untried.is_empty() && (screen.reachability > UNREACHABLE || index == self.screen)
        };
        let mut open = (0..self.model.screens.len()).filter(is_open);
        let Some(target) = (if newest_first { open.next_back() } else { open.next() }) else { return Move::Stop };
        if target == self.screen {
            return self
                .here
                .offers
                .iter()
                .position(|offer| !self.model.is_tried(offer.key))
                .map_or(Move::Restart, Move::Action);
        }
        match self.routes().into_iter().find(|route| route.screen == target) {
            Some(route) => self.follow(&route),
            None if self.is_fresh => {
                self.model.screens[target].reachability = 0.0;
                self.systematic(newest_first)
            }
            None => Move::Restart,
        }
    }

    fn routes(&self) -> Vec<Route> {
        let mut routes = self.model.routes(self.screen);
        routes.retain(|route| self.here.offers.iter().any(|offer| offer.key == route.first));
        routes
    }

    fn follow(&mut self, route: &Route) -> Move {
        self.model.screens[route.screen].reachability *= PER_ATTEMPT;
        self.here.offers.iter().position(|offer| offer.key == route.first).map_or(Move::Restart, Move::Action)
    }
}
