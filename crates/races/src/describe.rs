//! A pair of accesses as a report shows it.

use retake_recording::Recording;
use retake_report::search::{Access, GraphNode, Race, RaceVerdict};

use crate::detect::Pair;
use crate::graph::{Graph, Rule, Task};
use crate::trace::TaskKind;
use crate::verify::Judgement;

/// How many causes of each access are shown.
const CAUSES: usize = 5;

/// Why a pair that happens-before puts in order is no race.
pub(crate) fn dismissal(pair: &Pair) -> Option<Judgement> {
    Some(match pair.rule? {
        Rule::Plain | Rule::Queue => {
            Judgement::new(RaceVerdict::Queued, "a queue runs the two in the order of their posting")
        }
        Rule::Wait => Judgement::new(RaceVerdict::Impossible, "the second waits for the first"),
        Rule::Lifecycle => Judgement::new(
            RaceVerdict::Impossible,
            "Android's lifecycle and the person's steps put the first before the second",
        ),
        Rule::Lock => return None,
    })
}

pub(crate) fn race(graph: &Graph, pair: &Pair, judgement: &Judgement, own: bool) -> Race {
    let location = graph.site(pair.accesses[1]).location.clone();
    let access = |index| Access {
        event: graph.task(index).label().to_owned(),
        on_main_thread: graph.task(index).is_main,
        step: graph.accesses[index].step,
        writes: graph.site(index).writes,
        place: graph.site(index).place.clone(),
        stack: None,
    };
    let locked =
        if pair.rule == Some(Rule::Lock) { "; a lock keeps the two apart, but does not fix their order" } else { "" };
    Race {
        verdict: judgement.verdict,
        reason: format!("{}{locked}", judgement.reason),
        locations: [location.clone()]
            .into_iter()
            .chain(pair.locations.iter().filter(|&other| *other != location).cloned())
            .collect(),
        location,
        own,
        accesses: pair.accesses.map(access),
        recording: None,
        crash: None,
        differences: Vec::new(),
        frames: [None, None],
        graph: Vec::new(),
    }
}

/// The two events, and what each follows from.
pub(crate) fn causes(graph: &Graph, pair: &Pair, recording: &Recording) -> Vec<GraphNode> {
    let is_told =
        |task: &Task| task.name.is_some() || matches!(task.kind, TaskKind::Step | TaskKind::Thread | TaskKind::Work);
    let lines = pair.accesses.map(|access| {
        let own = graph.accesses[access].task;
        let lineage = std::iter::successors(Some(own), |&task| graph.tasks[task].cause);
        lineage.filter(|&task| task == own || is_told(&graph.tasks[task])).take(CAUSES).collect::<Vec<_>>()
    });
    let mut tasks = lines.concat();
    tasks.sort_unstable();
    tasks.dedup();
    let node = |&index: &usize| {
        let (task, places) =
            (&graph.tasks[index], lines.each_ref().map(|line| line.iter().position(|&one| one == index)));
        let cause = (0..2)
            .find_map(|side| lines[side].get(places[side]? + 1))
            .and_then(|cause| tasks.binary_search(cause).ok());
        let how = match (task.kind, task.post) {
            (_, Some(post)) if post.delay > 0 => format!("posts, after {} ms", post.delay),
            (TaskKind::Message, _) => "posts".to_owned(),
            (TaskKind::Thread | TaskKind::Work, _) => "starts in the background".to_owned(),
            _ => "leads to".to_owned(),
        };
        let step = recording
            .steps
            .get(task.step)
            .filter(|_| task.kind == TaskKind::Step)
            .map(|step| format!("Step {}: {step}", task.step + 1));
        let side = if let [Some(_), Some(_)] = places { None } else { places.iter().position(Option::is_some) };
        GraphNode {
            event: step.unwrap_or_else(|| task.label().to_owned()),
            side,
            cause: cause.map(|cause| (cause, how)),
        }
    };
    tasks.iter().map(node).collect()
}
