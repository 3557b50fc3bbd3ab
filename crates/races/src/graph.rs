//! The event dependency graph of one process. A node is a stretch of a task in which it meets no other.

use std::collections::HashMap;

use crate::clocks::Clocks;
use crate::trace::{BadTrace, TaskKind};

/// Why one node comes before another. Each is known to fewer detectors than the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    /// Program order, fork, join and post.
    Plain,
    /// The order in which a queue runs what it is given.
    Queue,
    /// A future, a latch, a condition or the like.
    Wait,
    /// The order of Android's callbacks, and of the person's steps.
    Lifecycle,
    /// A lock keeps two accesses apart, but they may come the other way round in another run.
    Lock,
}

/// One event: a thread's body, a message, a callback or the like.
#[derive(Debug, Clone)]
pub struct Task {
    pub kind: TaskKind,
    pub thread: u32,
    pub is_main: bool,
    /// The first method of the app's that it ran.
    pub name: Option<String>,
    pub step: usize,
    pub post: Option<Post>,
    /// The task that posted it, or else the step that it came in.
    pub cause: Option<usize>,
    /// Whether it follows from a step by nothing that could be slow, and so has run before the person does more.
    pub is_prompt: bool,
    pub first: usize,
    pub last: usize,
}

/// The posting of a task by another.
#[derive(Debug, Clone, Copy)]
pub struct Post {
    pub task: usize,
    pub node: usize,
    pub queue: Option<u32>,
    /// The delay in milliseconds, which is negative for the front of the queue.
    pub delay: i64,
    pub is_async: bool,
}

/// A place in the code that reads or writes a location.
#[derive(Debug, Clone)]
pub struct Site {
    pub key: i32,
    pub place: String,
    pub location: String,
    pub writes: bool,
}

/// One read or write by a task.
#[derive(Debug, Clone, Copy)]
pub struct Access {
    pub task: usize,
    pub node: usize,
    pub object: u32,
    pub site: usize,
    pub step: usize,
    /// How many marks came before it.
    pub marks: usize,
}

/// A point of the agent's schedule. A hold there holds its node.
#[derive(Debug, Clone)]
pub struct Mark {
    pub name: String,
    pub node: usize,
    /// The task that passes it. It is absent for the host's marks, except those that begin a step.
    pub task: Option<usize>,
    pub opens_task: bool,
    pub step: usize,
    pub time: u64,
}

/// The tasks of one process, and the order among their nodes.
#[derive(Default)]
pub struct Graph {
    /// For each node, the earlier ones that it follows.
    pub edges: Vec<Vec<(usize, Rule)>>,
    pub tasks: Vec<Task>,
    pub sites: Vec<Site>,
    pub accesses: Vec<Access>,
    pub marks: Vec<Mark>,
    pub stacks: HashMap<usize, String>,
    /// How many launches came before the one that started the process.
    pub launch: u32,
    /// Happens-before: every rule but that of locks.
    pub order: Clocks,
}

impl Graph {
    /// The order that the rules up to this one give.
    pub fn clocks_by(&self, most: Rule) -> Result<Clocks, BadTrace> {
        let mut clocks = Clocks::default();
        for edges in &self.edges {
            clocks.push(&edges.iter().filter(|edge| edge.1 <= most).map(|edge| edge.0).collect::<Vec<_>>());
            if clocks.are_too_large() {
                return Err(BadTrace::TooEntangled);
            }
        }
        Ok(clocks)
    }

    pub fn site(&self, access: usize) -> &Site {
        &self.sites[self.accesses[access].site]
    }

    pub fn task(&self, access: usize) -> &Task {
        &self.tasks[self.accesses[access].task]
    }
}

impl Task {
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(match self.kind {
            TaskKind::Thread => "a thread",
            TaskKind::Work => "a task",
            TaskKind::Message => "a message",
            TaskKind::Lifecycle => "the lifecycle",
            TaskKind::Source => "a source",
            TaskKind::Frame => "a frame",
            TaskKind::System => "the framework",
            TaskKind::Step => "a step",
        })
    }

    pub fn is_timer(&self) -> bool {
        self.kind == TaskKind::Message && self.post.is_some_and(|post| post.delay > 0)
    }
}
