//! Where to hold the app so that the second of two accesses comes first.
//!
//! It is always a place where a phone could be slow by itself, so a flip never makes an order that cannot be.

use retake_recording::streams::{Flip, Hold, SchedulePoint};

use crate::graph::{Graph, Mark, Task};
use crate::trace::TaskKind;

/// How much longer than in the trace the second access may take to come, in milliseconds.
const SLACK_MS: u64 = 2000;
/// Dwells are multiples of this, so that flips share their unflipped replays.
const DWELL_STEP_MS: u64 = 4000;

/// A flip, with the indices of its two marks.
pub(crate) struct HoldPlan {
    pub marks: [usize; 2],
    pub flip: Flip,
}

/// Whether anything that leads to the first access, and not to the second, can be slow.
pub(crate) fn can_be_late(graph: &Graph, accesses: [usize; 2]) -> bool {
    let [first, second] = accesses.map(|access| graph.accesses[access].node);
    let is_slow = |task: &&Task| !task.is_main || task.kind == TaskKind::Source || task.kind == TaskKind::Step;
    let separates = |task: &Task| graph.order.reaches(task.first, first) && !graph.order.reaches(task.last, second);
    graph.tasks.iter().filter(is_slow).any(separates) || place_to_hold(graph, accesses).is_some()
}

fn place_to_hold(graph: &Graph, accesses: [usize; 2]) -> Option<(usize, &Mark)> {
    let ([first, second], order) = (accesses.map(|access| graph.accesses[access]), &graph.order);
    let task_of = |mark: &Mark| mark.task.map(|task| &graph.tasks[task]);
    let is_timer = |mark: &Mark| mark.opens_task && task_of(mark).is_some_and(|task| task.is_main && task.is_timer());
    // Timers keep their order, so while one is held no later one runs.
    let last_needed_timer =
        graph.marks[..second.marks].iter().rposition(|mark| is_timer(mark) && order.reaches(mark.node, second.node));
    let separates = |mark: &Mark| order.reaches(mark.node, first.node) && !order.reaches(mark.node, second.node);
    let candidates = || graph.marks[..first.marks].iter().enumerate().rev().filter(|(_, mark)| separates(mark));
    let has_slack = |&(index, mark): &(usize, &Mark)| {
        task_of(mark).is_some_and(|task| match task.kind {
            _ if !task.is_main => true,
            TaskKind::Step => true,
            TaskKind::Source => mark.opens_task,
            _ => is_timer(mark) && last_needed_timer < Some(index),
        })
    };
    let stops_main =
        |(_, mark): &(usize, &Mark)| !graph.task(accesses[1]).is_main && mark.task.is_some() && !mark.opens_task;
    candidates().find(has_slack).or_else(|| candidates().find(stops_main))
}

/// Plans the flip of two accesses, or gives `None` if the agent has no place to hold the first.
pub(crate) fn plan(graph: &Graph, accesses: [usize; 2]) -> Option<HoldPlan> {
    let [first, second] = accesses.map(|access| graph.accesses[access]);
    let (order, later) = (&graph.order, graph.task(accesses[1]));
    let task_of = |mark: &Mark| mark.task.map(|task| &graph.tasks[task]);
    let (at, held) = place_to_hold(graph, accesses)?;
    let is_free = |mark: &Mark| !order.reaches(held.node, mark.node);
    let follows_second = |mark: &Mark| {
        let is_on_its_thread = task_of(mark).map_or(later.is_main, |task| task.thread == later.thread);
        is_on_its_thread && (!later.is_main || mark.name.starts_with("end of "))
    };
    let (until, passed) =
        graph.marks.iter().enumerate().skip(second.marks).find(|(_, mark)| follows_second(mark) && is_free(mark))?;
    let point = |index: usize, counts: &dyn Fn(&Mark) -> bool| {
        let name = graph.marks[index].name.clone();
        SchedulePoint {
            nth: graph.marks[..=index].iter().filter(|mark| mark.name == name && counts(mark)).count() as u32,
            name,
        }
    };
    let limit = passed.time.saturating_sub(held.time) + SLACK_MS;
    let rest = graph.marks.get(first.marks).map_or(0, |next| next.time.saturating_sub(held.time));
    let hold = Hold { launch: graph.launch, at: point(at, &|_| true), until: point(until, &is_free), limit };
    let flip = Flip {
        hold: Some(hold),
        free_from: held.step,
        step: passed.step,
        dwell: (rest.div_ceil(DWELL_STEP_MS) + 1) * DWELL_STEP_MS,
        ..Flip::default()
    };
    Some(HoldPlan { marks: [at, until], flip })
}
