//! Traces of a made-up app, as a scheduler could have run it.

use fastrand::Rng;
use retake_races::trace::{TaskKind, TraceOp};

const MAIN: u32 = 1;
const LOOPERS: [u32; 2] = [MAIN, 2];
const SITES: usize = 40;

struct Queued {
    looper: u32,
    /// What is put at the front has the lowest.
    rank: (i64, i64),
    post: usize,
}

struct App {
    rng: Rng,
    ops: Vec<TraceOp>,
    now: u64,
    tasks: usize,
    posts: usize,
    queue: Vec<Queued>,
    /// Each with its thread.
    running: Vec<(usize, u32)>,
    ended_threads: Vec<usize>,
}

pub fn trace(seed: u64, events: usize) -> Vec<TraceOp> {
    let site = |index: usize| {
        TraceOp::Site(index as i32, format!("a.B.m{index}"), format!("a.B.f{}", index / 2), index.is_multiple_of(2))
    };
    let ops = (0..SITES).map(site).collect();
    let mut app = App {
        rng: Rng::with_seed(seed),
        ops,
        now: 0,
        tasks: 0,
        posts: 0,
        queue: Vec::new(),
        running: Vec::new(),
        ended_threads: Vec::new(),
    };
    while app.tasks < events {
        app.now += 1;
        let looper = LOOPERS[app.rng.usize(..2)];
        if app.running.iter().all(|task| task.1 != looper) {
            app.dispatch(looper);
        }
        if !app.running.is_empty() {
            app.work();
        }
    }
    app.ops
}

impl App {
    fn begin(&mut self, thread: u32, kind: TaskKind, post: Option<usize>) {
        self.ops.extend([
            TraceOp::Begin(thread, thread == MAIN, kind, post, self.now),
            TraceOp::Name(self.tasks, format!("a.B.e{}", self.rng.usize(..30))),
        ]);
        self.running.push((self.tasks, thread));
        self.tasks += 1;
    }

    fn dispatch(&mut self, looper: u32) {
        let due =
            self.queue.iter().enumerate().filter(|(_, one)| one.looper == looper && one.rank.0 <= self.now as i64);
        match due.min_by_key(|(_, one)| one.rank).map(|(index, _)| index) {
            Some(index) => {
                let post = self.queue.swap_remove(index).post;
                self.begin(looper, TaskKind::Message, Some(post));
            }
            None if looper == MAIN && self.rng.u8(..4) == 0 => {
                let kind =
                    [TaskKind::System, TaskKind::Lifecycle, TaskKind::Source, TaskKind::Frame][self.rng.usize(..4)];
                self.begin(MAIN, kind, None);
            }
            None => {}
        }
    }

    fn work(&mut self) {
        let index = self.rng.usize(..self.running.len());
        let ((task, thread), object) = (self.running[index], self.rng.u32(100..103));
        match self.rng.u8(..20) {
            0..=1 => {
                let (looper, delay) = (LOOPERS[self.rng.usize(..2)], [-1, 0, 0, 0, 5, 30][self.rng.usize(..6)]);
                let rank =
                    if delay < 0 { (-1, -(self.posts as i64)) } else { (self.now as i64 + delay, self.posts as i64) };
                self.ops.push(TraceOp::Post(task, Some(looper), delay, self.rng.u8(..5) == 0));
                self.queue.push(Queued { looper, rank, post: self.posts });
                self.posts += 1;
            }
            2 => {
                self.ops.push(TraceOp::Post(task, None, 0, false));
                self.posts += 1;
                self.begin(1000 + self.posts as u32, TaskKind::Thread, Some(self.posts - 1));
            }
            3 => self.ops.extend(self.ended_threads.pop().map(|other| TraceOp::Join(task, other))),
            4 => self.ops.push(
                [TraceOp::Signal, TraceOp::Awaited, TraceOp::Lock, TraceOp::Unlock][self.rng.usize(..4)](task, object)
            ),
            5..=13 => self.ops.push(TraceOp::Access(task, object, self.rng.usize(..SITES))),
            _ => {
                self.running.swap_remove(index);
                self.ended_threads.extend((!LOOPERS.contains(&thread)).then_some(task));
            }
        }
    }
}
