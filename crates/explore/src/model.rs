//! What an explorer has learnt: the screens, the ways between them, and which actions have paid.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use crate::action::Action;
use crate::candidates::{AbstractScreen, Candidate};

/// How often an action or a family of them was tried, and how often that paid.
#[derive(Clone, Copy, Default)]
struct Payoff {
    tries: u32,
    /// The tries after which something new ran or showed.
    gains: u32,
}

impl Payoff {
    /// How well an action has paid so far, from 0 to 1.
    fn rate(self) -> f32 {
        (self.gains + 1) as f32 / (self.tries + 1) as f32
    }
}

/// What is kept of a candidate for when its screen is not showing.
#[derive(Clone, Copy)]
pub(crate) struct UntriedAction {
    pub key: u64,
    family: u64,
    priority: f32,
    is_general: bool,
    is_edit: bool,
}

impl From<&Candidate> for UntriedAction {
    fn from(candidate: &Candidate) -> Self {
        let is_general = !matches!(candidate.action, Action::On(..) | Action::Together(..));
        Self {
            key: candidate.key,
            family: candidate.family,
            priority: candidate.priority,
            is_general,
            is_edit: candidate.action.is_edit(),
        }
    }
}

/// A screen in the graph of all that have been seen.
pub(crate) struct ScreenNode {
    /// Its actions that have not been tried anywhere.
    pub untried: Vec<UntriedAction>,
    /// For each action's key, the screen that it last led to.
    ways: BTreeMap<u64, usize>,
    /// How likely it is that the explorer can come back here, from 0 to 1. It falls as attempts fail.
    pub reachability: f32,
}

/// The graph of screens, and the record of each action.
#[derive(Default)]
pub(crate) struct Model {
    /// The screens, in the order of their discovery.
    pub screens: Vec<ScreenNode>,
    indices: HashMap<u64, usize>,
    offered: HashSet<u64>,
    actions: HashMap<u64, Payoff>,
    families: HashMap<u64, Payoff>,
    /// Each action's key with a state that it was tried in.
    tried_in: HashSet<(u64, u64)>,
    /// How often each action and each family has ended the app.
    fatal: HashMap<u64, i32>,
}

/// How to come to another screen.
pub(crate) struct Route {
    pub screen: usize,
    pub length: i32,
    /// The key of the action to begin with.
    pub first: u64,
}

impl Model {
    /// Gives the screen's index, and whether it offers a kind of action that no other has.
    pub fn see(&mut self, here: &AbstractScreen) -> (usize, bool) {
        let index = *self.indices.entry(here.screen).or_insert(self.screens.len());
        if index == self.screens.len() {
            self.screens.push(ScreenNode { untried: Vec::new(), ways: BTreeMap::new(), reachability: 1.0 });
        }
        self.screens[index].untried =
            here.candidates.iter().filter(|candidate| !self.is_tried(candidate.key)).map(UntriedAction::from).collect();
        let known = self.offered.len();
        self.offered.extend(here.candidates.iter().map(|candidate| candidate.family));
        (index, self.offered.len() > known)
    }

    /// Notes what came of an action. `to` is absent if it ended the app, or could not be done.
    pub fn learn(&mut self, from: (usize, u64), candidate: &Candidate, to: Option<usize>, has_gained: bool) {
        let (screen, state) = from;
        if !self.is_tried(candidate.key) {
            self.screens[screen].reachability = 1.0;
            self.screens.iter_mut().for_each(|screen| screen.untried.retain(|untried| untried.key != candidate.key));
            let family = self.families.entry(candidate.family).or_default();
            (family.tries, family.gains) = (family.tries + 1, family.gains + u32::from(has_gained));
        }
        let own = self.actions.entry(candidate.key).or_default();
        (own.tries, own.gains) = (own.tries + 1, own.gains + u32::from(has_gained));
        self.tried_in.insert((candidate.key, state));
        match to.filter(|&to| to != screen && candidate.action.is_plain_way()) {
            Some(to) => self.screens[screen].ways.insert(candidate.key, to),
            None => self.screens[screen].ways.remove(&candidate.key),
        };
        [candidate.key, candidate.family]
            .into_iter()
            .for_each(|key| *self.fatal.entry(key).or_default() += i32::from(to.is_none()));
    }

    pub fn is_tried(&self, key: u64) -> bool {
        self.actions.contains_key(&key)
    }

    pub fn is_tried_in(&self, key: u64, state: u64) -> bool {
        self.tried_in.contains(&(key, state))
    }

    /// Estimates the worth of an action that has not been tried.
    pub fn worth(&self, untried: UntriedAction) -> f32 {
        // What is done to a whole screen says little of the next screen, and what is typed pays only later.
        let least_rate = if untried.is_general || untried.is_edit { 0.45 } else { 0.0 };

        untried.priority
            * if untried.is_general { 1.0 } else { self.safety(untried.family) }
            * self.families.get(&untried.family).map_or(1.0, |family| family.rate().powf(0.8).max(least_rate))
    }

    /// How well it has paid so far.
    pub fn rate(&self, key: u64) -> f32 {
        self.actions.get(&key).map_or(1.0, |payoff| payoff.rate()) * self.safety(key)
    }

    /// A factor that falls each time that an action or a family has ended the app.
    pub fn safety(&self, key: u64) -> f32 {
        0.3_f32.powi(self.fatal.get(&key).copied().unwrap_or(0))
    }

    /// Gives a route to each other screen that known ways lead to, the nearest first.
    pub fn routes(&self, from: usize) -> Vec<Route> {
        let (mut routes, mut is_seen) = (Vec::new(), vec![false; self.screens.len()]);
        let mut open = VecDeque::from([(from, 0, None)]);
        is_seen[from] = true;
        while let Some((screen, length, first)) = open.pop_front() {
            for (&key, &next) in &self.screens[screen].ways {
                if !std::mem::replace(&mut is_seen[next], true) {
                    let first = first.unwrap_or(key);
                    routes.push(Route { screen: next, length: length + 1, first });
                    open.push_back((next, length + 1, Some(first)));
                }
            }
        }
        routes
    }
}
