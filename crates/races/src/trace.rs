//! What the virtual device's probes write: a line of JSON for each thing that the app does.

use serde::Deserialize;

/// One line of a trace. Tasks, posts, sites and accesses are each numbered from 0 in the order of their lines. Times
/// are the uptime in milliseconds.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TraceOp {
    /// Another process begins, and numbers with it.
    Process(),
    Overflow(),
    /// A task: its thread, whether that is the main one, its kind, the post that caused it, and the time.
    Begin(u32, bool, TaskKind, Option<usize>, u64),
    /// The first method of the app's that a task ran.
    Name(usize, String),
    /// A task posts: the task, the queue if that runs one thing at a time, the delay or -1 for the front, and whether
    /// it is asynchronous.
    Post(usize, Option<u32>, i64, bool),
    /// A key that holds in every run, the method and line, what is accessed, and whether it is written.
    Site(i32, String, String, bool),
    /// An access: the task, the object or 0 for none, and the site.
    Access(usize, u32, usize),
    Stack(usize, String),
    /// A point of the agent's schedule: the task unless it is the host's, its name, whether it lies before the thread's
    /// next task, and the time.
    Mark(Option<usize>, String, bool, u64),
    /// The first task has waited for the thread of the second to end.
    Join(usize, usize),
    /// A task signals an object. This and the next three name the task and the object.
    Signal(usize, u32),
    Awaited(usize, u32),
    Unlock(usize, u32),
    Lock(usize, u32),
}

/// What a task is, by what started it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    Thread,
    /// What an executor or a dispatcher runs.
    Work,
    /// The app's own message or post.
    Message,
    Lifecycle,
    /// A sensor, a broadcast, a service's connection or the like.
    Source,
    Frame,
    /// Input, and the framework's own messages.
    System,
    /// The person begins a step. No line has this kind.
    #[serde(skip)]
    Step,
}

/// Why a trace cannot be analysed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTrace {
    #[error("the trace passes the limit of 3,000,000 lines; use a shorter recording")]
    TooLong,
    #[error("the app's events are too entangled to be put in order; use a shorter recording")]
    TooEntangled,
    #[error("the device's trace is unreadable: {0}")]
    Unreadable(String),
}

/// Reads a trace, and gives the lines of each process.
pub fn parse(bytes: &[u8]) -> Result<Vec<Vec<TraceOp>>, BadTrace> {
    let mut processes: Vec<Vec<TraceOp>> = Vec::new();
    for op in serde_json::Deserializer::from_slice(bytes).into_iter() {
        match (op.map_err(|error| BadTrace::Unreadable(error.to_string()))?, processes.last_mut()) {
            (TraceOp::Overflow(), _) => return Err(BadTrace::TooLong),
            (TraceOp::Process(), _) => processes.push(Vec::new()),
            (op, Some(ops)) => ops.push(op),
            (_, None) => return Err(BadTrace::Unreadable("it does not begin with a process".to_owned())),
        }
    }
    Ok(processes)
}
