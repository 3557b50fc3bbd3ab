//! Makes the graph from a trace, by the rules of happens-before that docs/races.md lists.

use std::collections::HashMap;

use crate::clocks::Clock;
use crate::graph::{Access, Graph, Mark, Post, Rule, Site, Task};
use crate::queues::Queue;
use crate::trace::{BadTrace, TaskKind, TraceOp};

type Edges = Vec<(usize, Rule)>;

#[derive(Default)]
struct Builder {
    graph: Graph,
    /// The trace's tasks among the graph's, which has steps too.
    tasks: Vec<usize>,
    posts: Vec<Post>,
    queues: HashMap<u32, Queue>,
    /// For each object, a node that follows every signal on it.
    signals: HashMap<u32, usize>,
    /// For each lock, the task and node that last let go of it.
    unlocks: HashMap<u32, (usize, usize)>,
    /// For each thread, its first task, until another takes over.
    bases: HashMap<u32, usize>,
    /// For each thread, the mark that lies before its next task.
    openers: HashMap<u32, usize>,
    last_prompt: Option<usize>,
    /// The latest task on the main thread, not counting frames.
    last_on_main: Option<usize>,
    step: usize,
    step_task: Option<usize>,
}

impl Graph {
    /// Builds the graph of one process from its lines.
    pub fn of(ops: &[TraceOp]) -> Result<Self, BadTrace> {
        let mut builder = Builder::default();
        for op in ops {
            builder.add(op).ok_or_else(|| BadTrace::Unreadable("a line names what no earlier one has".to_owned()))?;
            if builder.graph.order.are_too_large() {
                return Err(BadTrace::TooEntangled);
            }
        }
        Ok(builder.graph)
    }
}

impl Builder {
    fn add(&mut self, op: &TraceOp) -> Option<()> {
        let task = |&index: &usize| self.tasks.get(index).copied();
        match op {
            TraceOp::Process() | TraceOp::Overflow() => {}
            &TraceOp::Begin(thread, is_main, kind, post, _) => {
                let post = if let Some(post) = post { Some(*self.posts.get(post)?) } else { None };
                let task = self.begin(thread, is_main, kind, post);
                self.tasks.push(task);
            }
            TraceOp::Name(by, name) => self.graph.tasks[task(by)?].name = Some(name.clone()),
            &TraceOp::Post(ref by, queue, delay, is_async) => {
                let task = task(by)?;
                let node = self.go_on(task, None);
                self.posts.push(Post { task, node, queue, delay, is_async });
            }
            TraceOp::Site(key, place, location, writes) => self.graph.sites.push(Site {
                key: *key,
                place: place.clone(),
                location: location.clone(),
                writes: *writes,
            }),
            &TraceOp::Access(ref by, object, site) => {
                let (task, marks) = (task(by).filter(|_| site < self.graph.sites.len())?, self.graph.marks.len());
                self.graph.accesses.push(Access {
                    task,
                    node: self.graph.tasks[task].last,
                    object,
                    site,
                    step: self.step,
                    marks,
                });
            }
            TraceOp::Stack(access, stack) => drop(self.graph.stacks.insert(*access, stack.clone())),
            TraceOp::Mark(by, name, opens_task, time) => {
                let task = if let Some(by) = by { Some(task(by)?) } else { None };
                self.mark(task, name, *opens_task, *time)?;
            }
            TraceOp::Join(by, other) => {
                let (task, end) = (task(by)?, self.graph.tasks[task(other)?].last);
                self.go_on(task, Some((end, Rule::Plain)));
            }
            TraceOp::Signal(by, object) => {
                let before = self.go_on(task(by)?, None);
                let all = self
                    .signals
                    .get(object)
                    .copied()
                    .map_or(before, |earlier| self.node(vec![(before, Rule::Wait), (earlier, Rule::Wait)]));
                self.signals.insert(*object, all);
            }
            TraceOp::Awaited(by, object) => {
                self.go_on(task(by)?, self.signals.get(object).map(|&node| (node, Rule::Wait)));
            }
            TraceOp::Unlock(by, lock) => {
                let task = task(by)?;
                let before = self.go_on(task, None);
                self.unlocks.insert(*lock, (task, before));
            }
            TraceOp::Lock(by, lock) => {
                let (task, tasks) = (task(by)?, &self.graph.tasks);
                let holder = self.unlocks.get(lock).filter(|holder| tasks[holder.0].thread != tasks[task].thread);
                self.go_on(task, holder.map(|holder| (holder.1, Rule::Lock)));
            }
        }
        Some(())
    }

    fn node(&mut self, edges: Edges) -> usize {
        self.graph.order.push(&edges.iter().filter(|edge| edge.1 < Rule::Lock).map(|edge| edge.0).collect::<Vec<_>>());
        self.graph.edges.push(edges);
        self.graph.edges.len() - 1
    }

    /// Gives a task its next node, and returns the one before.
    fn go_on(&mut self, task: usize, also: Option<(usize, Rule)>) -> usize {
        let before = self.graph.tasks[task].last;
        self.graph.tasks[task].last = self.node([(before, Rule::Plain)].into_iter().chain(also).collect());
        before
    }

    fn begin(&mut self, thread: u32, is_main: bool, kind: TaskKind, post: Option<Post>) -> usize {
        let (index, tasks) = (self.graph.tasks.len(), &self.graph.tasks);
        let end = |task: usize| tasks[task].last;
        // A frame comes whoever has asked for it. What it posts is put down to the event before it.
        let post = post.filter(|_| kind != TaskKind::Frame);
        let is_prompt = is_main
            && match (kind, post) {
                (TaskKind::Lifecycle | TaskKind::Step, _) => true,
                (TaskKind::Frame, _) => {
                    self.last_on_main == self.last_prompt || self.last_on_main.is_some_and(|task| tasks[task].is_prompt)
                }
                (TaskKind::Source, _) | (TaskKind::Message, Some(Post { delay: 1.., .. })) => false,
                (_, post) => post.is_none_or(|post| tasks[post.task].is_prompt),
            };

        let mut edges = Edges::new();
        edges.extend(post.map(|post| {
            let node = if tasks[post.task].thread == thread { end(post.task) } else { post.node };
            (node, if kind == TaskKind::Lifecycle { Rule::Lifecycle } else { Rule::Plain })
        }));
        edges.extend(self.bases.remove(&thread).map(|base| (end(base), Rule::Plain)));
        let follows_steps =
            is_prompt || (post.is_none() && matches!(kind, TaskKind::Source | TaskKind::System | TaskKind::Message));
        edges.extend(self.last_prompt.filter(|_| follows_steps).map(|task| (end(task), Rule::Lifecycle)));
        edges.extend(self.last_on_main.filter(|_| kind == TaskKind::Frame).map(|task| (end(task), Rule::Lifecycle)));
        let queue = if matches!(kind, TaskKind::Work | TaskKind::Thread) {
            post.and_then(|post| post.queue)
        } else {
            Some(thread)
        };
        let in_turn = post.filter(|_| matches!(kind, TaskKind::Message | TaskKind::Work));
        queue.into_iter().for_each(|queue| self.add_queue_edges(&mut edges, queue, in_turn));

        let first = self.node(edges);
        let cause = post.map(|post| post.task).or(if kind == TaskKind::Frame {
            self.last_on_main
        } else {
            self.step_task.filter(|_| kind != TaskKind::Step)
        });
        self.graph.tasks.push(Task {
            kind,
            thread,
            is_main,
            name: None,
            step: self.step,
            post,
            cause,
            is_prompt,
            first,
            last: first,
        });
        if let Some(queue) = queue {
            self.queues.entry(queue).or_default().note(&self.graph.order, index, first, in_turn);
        }
        if let Some(mark) = self.openers.remove(&thread).map(|mark| &mut self.graph.marks[mark]) {
            (mark.node, mark.task) = (first, Some(index));
        }
        self.bases.extend((kind == TaskKind::Thread).then_some((thread, index)));
        self.last_prompt = if is_prompt { Some(index) } else { self.last_prompt };
        self.last_on_main = if is_main && kind != TaskKind::Frame { Some(index) } else { self.last_on_main };
        index
    }

    fn add_queue_edges(&mut self, edges: &mut Edges, queue: u32, post: Option<Post>) {
        let (Graph { tasks, order, .. }, Some(queue)) = (&mut self.graph, self.queues.get(&queue)) else { return };
        let (post, end) = (post.filter(|post| post.delay >= 0), |task: usize| tasks[task].last);
        let ahead = post.map(|post| queue.posted_before(order, post)).unwrap_or_default();
        edges.extend(ahead.into_iter().map(|task| (end(task), Rule::Queue)));
        let (mut clock, mut known) = (Clock::default(), 0);
        while known < edges.len() {
            clock = order.after(clock, edges[known..].iter().map(|edge| edge.0));
            let is_first_round = std::mem::replace(&mut known, edges.len()) == 0;
            let in_front = post.map(|_| queue.put_in_front(order, clock)).unwrap_or_default();
            // An edge that others imply still says why.
            let in_front = in_front.into_iter().map(end).filter(|&end| is_first_round || !order.is_in(end, clock));
            let begun = queue.begun(order, clock).into_iter().map(end).filter(|&end| !order.is_in(end, clock));
            edges.extend(in_front.chain(begun).map(|end| (end, Rule::Queue)));
        }
    }

    fn mark(&mut self, task: Option<usize>, name: &str, opens_task: bool, time: u64) -> Option<()> {
        if let Some((launch, step)) = name.strip_prefix("launch ").and_then(|rest| rest.split_once(" in step ")) {
            (self.graph.launch, self.step) = (launch.parse().ok()?, step.parse().ok()?);
            return Some(());
        }
        let task = match (task, name.strip_prefix("step ").and_then(|step| step.parse().ok())) {
            (None, Some(step)) => {
                self.step = step;
                self.step_task = Some(self.begin(u32::MAX, true, TaskKind::Step, None));
                self.step_task
            }
            (Some(task), _) if opens_task => {
                self.openers.insert(self.graph.tasks[task].thread, self.graph.marks.len());
                Some(task)
            }
            (Some(task), _) => {
                self.go_on(task, None);
                Some(task)
            }
            (None, None) => None,
        };
        let node = self.graph.tasks[task.or(self.last_prompt)?].last;
        self.graph.marks.push(Mark { name: name.to_owned(), node, task, opens_task, step: self.step, time });
        Some(())
    }
}
