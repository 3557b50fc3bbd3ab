//! What follows from a queue's running one task at a time, in the order of posting.

use std::collections::{BTreeMap, HashMap};

use crate::clocks::{Clock, Clocks};
use crate::graph::Post;

/// Those put at the front may run in any order, so none stands for another. One that is left out costs only a flip.
const LATEST_IN_FRONT: usize = 16;

/// Tasks by the place of a node of theirs in one chain.
#[derive(Default)]
struct Along(BTreeMap<u32, usize>);

impl Along {
    fn latest_first(&self, within: u32) -> impl Iterator<Item = usize> {
        self.0.range(..=within).rev().map(|(_, &task)| task)
    }
}

/// All are by queue and chain. Of tasks that are alike, the latest in a chain stands for the earlier ones.
#[derive(Default)]
pub(crate) struct Queues {
    /// By delay and whether they are asynchronous.
    posts: HashMap<(u32, u32), BTreeMap<(i64, bool), Along>>,
    beginnings: HashMap<(u32, u32), Along>,
}

impl Queues {
    pub fn note_post(&mut self, clocks: &Clocks, queue: u32, post: Post, task: usize) {
        let (chain, place) = clocks.place(post.node);
        self.posts
            .entry((queue, chain))
            .or_default()
            .entry((post.delay, post.is_async))
            .or_default()
            .0
            .insert(place, task);
    }

    pub fn note_beginning(&mut self, clocks: &Clocks, queue: u32, first: usize, task: usize) {
        let (chain, place) = clocks.place(first);
        self.beginnings.entry((queue, chain)).or_default().0.insert(place, task);
    }

    /// Those that have run, and were posted before `post` with no longer a delay. A barrier lets an asynchronous
    /// message pass the others, and what is put at the front passes all.
    pub fn posted_before(&self, clocks: &Clocks, queue: u32, post: Post) -> Vec<usize> {
        let is_ahead =
            |delay, is_async| post.delay >= 0 && (0..=post.delay).contains(&delay) && (is_async || !post.is_async);
        self.posted_within(queue, clocks.of(post.node), is_ahead)
    }

    /// Those that have run, and were put at the front within `clock`.
    pub fn put_in_front(&self, queue: u32, clock: &Clock) -> Vec<usize> {
        self.posted_within(queue, clock, |delay, _| delay < 0)
    }

    /// Those that have begun within `clock`, and so have ended before the queue runs another.
    pub fn begun(&self, queue: u32, clock: &Clock) -> Vec<usize> {
        clock
            .iter()
            .filter_map(|&(chain, count)| self.beginnings.get(&(queue, chain))?.latest_first(count).next())
            .collect()
    }

    fn posted_within(&self, queue: u32, clock: &Clock, counts: impl Fn(i64, bool) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        for (classes, count) in
            clock.iter().filter_map(|&(chain, count)| Some((self.posts.get(&(queue, chain))?, count)))
        {
            found.extend(classes.iter().filter(|(class, _)| counts(class.0, class.1)).flat_map(|(class, along)| {
                along.latest_first(count).take(if class.0 < 0 { LATEST_IN_FRONT } else { 1 })
            }));
        }
        found
    }
}
