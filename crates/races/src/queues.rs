//! What follows from a queue's running one task at a time, in the order of posting.

use std::collections::{BTreeMap, HashMap};

use crate::clocks::{Clock, Clocks};
use crate::graph::Post;

/// How many tasks at a queue's front are considered. They may run in any order, so none stands for another. One that is
/// left out costs only a flip.
const LATEST_IN_FRONT: usize = 16;
/// How far back to look for a task that stands for all that came before it. With none, the search is only slower.
const RECENT: usize = 256;

/// Tasks by a node of theirs.
#[derive(Default)]
struct Index {
    /// The tasks' nodes, in the order in which they ran.
    nodes: Vec<usize>,
    /// For each chain: the places in it, with their tasks.
    chains: HashMap<u32, BTreeMap<u32, usize>>,
}

impl Index {
    fn add(&mut self, clocks: &Clocks, node: usize, task: usize) {
        let (chain, place) = clocks.place(node);
        self.nodes.push(node);
        self.chains.entry(chain).or_default().insert(place, task);
    }

    /// So many of the latest in each chain of `clock`, leaving out some that come before the node `since`.
    fn within(&self, clocks: &Clocks, clock: Clock, since: Option<usize>, each: usize) -> Vec<usize> {
        let latest = |(chain, count)| Some(self.chains.get(&chain)?.range(..=count).rev().take(each));
        clocks.news(clock, since).into_iter().filter_map(latest).flatten().map(|(_, &task)| task).collect()
    }

    /// Gives the tasks within `clock`, or later ones that stand for them. The tasks must be in order if their nodes
    /// are.
    fn latest(&self, clocks: &Clocks, clock: Clock) -> Vec<usize> {
        match recent(&self.nodes, clocks, clock) {
            None if self.nodes.len() <= RECENT => Vec::new(),
            since => self.within(clocks, clock, since, 1),
        }
    }
}

fn recent(nodes: &[usize], clocks: &Clocks, clock: Clock) -> Option<usize> {
    nodes.iter().rev().take(RECENT).copied().find(|&node| clocks.is_in(node, clock))
}

/// The tasks that one queue has run.
#[derive(Default)]
pub(crate) struct Queue {
    /// The tasks that were posted in turn, by their posts, for each delay and whether they are asynchronous.
    in_turn: BTreeMap<(i64, bool), Index>,
    in_front: Index,
    beginnings: Index,
    /// The first nodes of those in turn. Each follows all that was put at the front before it.
    turns: Vec<usize>,
}

impl Queue {
    pub fn note(&mut self, clocks: &Clocks, task: usize, first: usize, post: Option<Post>) {
        self.beginnings.add(clocks, first, task);
        match post {
            Some(Post { delay: ..0, node, .. }) => self.in_front.add(clocks, node, task),
            Some(Post { delay, is_async, node, .. }) => {
                self.in_turn.entry((delay, is_async)).or_default().add(clocks, node, task);
                self.turns.push(first);
            }
            None => {}
        }
    }

    /// Gives the tasks posted before `post` with no longer a delay. A barrier lets an asynchronous message pass the
    /// others.
    pub fn posted_before(&self, clocks: &mut Clocks, post: Post) -> Vec<usize> {
        let clock = clocks.after(Clock::default(), [post.node]);
        let ahead = self.in_turn.range(..=(post.delay, true)).filter(|((_, is_async), _)| *is_async || !post.is_async);
        ahead.flat_map(|(_, index)| index.latest(clocks, clock)).collect()
    }

    /// Gives the tasks that were put at the front within `clock`.
    pub fn put_in_front(&self, clocks: &Clocks, clock: Clock) -> Vec<usize> {
        if self.in_front.nodes.is_empty() {
            return Vec::new();
        }
        self.in_front.within(clocks, clock, recent(&self.turns, clocks, clock), LATEST_IN_FRONT)
    }

    /// Gives the tasks that have begun within `clock`, and so have ended before the queue runs another.
    pub fn begun(&self, clocks: &Clocks, clock: Clock) -> Vec<usize> {
        self.beginnings.latest(clocks, clock)
    }
}
