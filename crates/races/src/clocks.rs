//! Vector clocks over chains. A chain is a run of nodes that are all in order.

use crate::vectors::{Vector, Vectors};

const MAX_BYTES: usize = 800_000_000;

/// A vector clock: for each chain, how many of its nodes come first.
pub type Clock = Vector;

/// The vector clock of every node, which tells whether one comes before another.
#[derive(Default)]
pub struct Clocks {
    vectors: Vectors,
    /// Each node's clock. It may lag in the node's own chain, so that a chain's nodes can share one.
    clocks: Vec<Clock>,
    /// For each node: its chain, and its place in that from 1.
    places: Vec<(u32, u32)>,
    /// The length of each chain.
    lengths: Vec<u32>,
}

impl Clocks {
    /// What comes before a node that follows `clock` and these.
    pub fn after(&mut self, mut clock: Clock, earlier: impl IntoIterator<Item = usize>) -> Clock {
        for node in earlier {
            if !self.is_in(node, clock) {
                let (chain, place) = self.places[node];
                clock = self.vectors.max(clock, self.clocks[node]);
                clock = self.vectors.with(clock, chain, place);
            }
        }
        clock
    }

    /// Adds the next node.
    pub fn push(&mut self, earlier: &[usize]) {
        let ends_chain = |&node: &usize| self.lengths[self.places[node].0 as usize] == self.places[node].1;
        let continued = earlier.iter().copied().find(ends_chain);
        let chain = continued.map_or(self.lengths.len() as u32, |node| self.places[node].0);
        self.lengths.extend(continued.is_none().then_some(0));
        let others = earlier.iter().copied().filter(|&node| Some(node) != continued);
        let clock = self.after(continued.map(|node| self.clocks[node]).unwrap_or_default(), others);
        self.lengths[chain as usize] += 1;
        self.places.push((chain, self.lengths[chain as usize]));
        self.clocks.push(clock);
    }

    /// Whether `from` comes before `to`. A node reaches itself.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        if self.places[from].0 == self.places[to].0 { from <= to } else { self.is_in(from, self.clocks[to]) }
    }

    pub fn is_in(&self, node: usize, clock: Clock) -> bool {
        let (chain, place) = self.places[node];
        self.vectors.get(clock, chain) >= place
    }

    /// The chains and counts of `clock`, but for some that are already known at a node.
    pub fn news(&self, clock: Clock, since: Option<usize>) -> Vec<(u32, u32)> {
        self.vectors.excess(clock, since.map(|node| self.clocks[node]).unwrap_or_default())
    }

    pub fn place(&self, node: usize) -> (u32, u32) {
        self.places[node]
    }

    /// Whether they have outgrown what one analysis may hold. A hostile app can make them quadratic.
    pub fn are_too_large(&self) -> bool {
        self.vectors.bytes() > MAX_BYTES
    }
}
