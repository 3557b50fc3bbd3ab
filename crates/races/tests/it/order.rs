//! Happens-before against a plain transitive closure.

use std::time::Instant;

use retake_races::detect::pairs;
use retake_races::graph::{Graph, Rule, Task};
use retake_races::trace::{BadTrace, TaskKind, parse};

use crate::random::trace;

/// For each node, whether each earlier one reaches it.
fn closure(graph: &Graph, most: Rule) -> Vec<Vec<bool>> {
    let mut reached: Vec<Vec<bool>> = Vec::new();
    for (node, edges) in graph.edges.iter().enumerate() {
        let edges = || edges.iter().filter(|edge| edge.1 <= most);
        reached.push(
            (0..graph.edges.len()).map(|from| from == node || edges().any(|edge| reached[edge.0][from])).collect(),
        );
    }
    reached
}

#[test]
fn the_clocks_agree_with_the_closure_of_the_edges() {
    for seed in 0..40 {
        let graph = Graph::of(&trace(seed, 60)).unwrap();
        let levels =
            [Rule::Plain, Rule::Queue, Rule::Wait, Rule::Lock].map(|rule| (rule, graph.clocks_by(rule).unwrap()));
        for (rule, clocks) in
            levels.iter().map(|(rule, clocks)| (*rule, clocks)).chain([(Rule::Lifecycle, &graph.order)])
        {
            for (to, reached) in closure(&graph, rule).iter().enumerate() {
                assert!(
                    reached.iter().enumerate().all(|(from, &is)| clocks.reaches(from, to) == is),
                    "seed {seed}, {rule:?}, node {to}"
                );
            }
        }
    }
}

#[test]
fn a_queue_orders_the_pairs_that_its_rules_name_and_each_such_edge_has_a_rule() {
    let mut ordered = 0;
    for seed in 0..150 {
        let graph = Graph::of(&trace(seed, if seed == 0 { 1500 } else { 60 })).unwrap();
        let reached = closure(&graph, Rule::Lifecycle);
        let must_precede = |earlier: &Task, later: &Task| {
            let posts = earlier
                .post
                .zip(later.post)
                .filter(|(_, later_post)| later.kind == TaskKind::Message && later_post.delay >= 0);
            let is_ahead = posts.is_some_and(|(first, second)| match first.delay {
                ..0 => reached[later.first][first.node],
                delay => {
                    delay <= second.delay && (first.is_async || !second.is_async) && reached[second.node][first.node]
                }
            });
            earlier.thread == later.thread && (is_ahead || reached[later.first][earlier.first])
        };
        for (index, later) in graph.tasks.iter().enumerate() {
            for earlier in graph.tasks[..index].iter().filter(|earlier| must_precede(earlier, later)) {
                assert!(reached[later.first][earlier.last], "seed {seed}: {earlier:?} and {later:?}");
                ordered += 1;
            }
            for (from, _) in graph.edges[later.first].iter().filter(|edge| edge.1 == Rule::Queue) {
                assert!(
                    graph.tasks.iter().any(|earlier| earlier.last == *from && must_precede(earlier, later)),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(ordered > 10_000, "{ordered}");
}

#[test]
fn a_pair_is_a_race_only_if_the_closure_leaves_it_open() {
    let mut races = 0;
    for seed in 0..40 {
        let graph = Graph::of(&trace(seed, 80)).unwrap();
        let [plain, full] = [Rule::Plain, Rule::Lifecycle].map(|rule| closure(&graph, rule));
        for pair in pairs(&graph, |_| true).unwrap() {
            let [first, second] = pair.accesses.map(|access| graph.accesses[access]);
            assert!(first.object == second.object && pair.accesses.iter().any(|&access| graph.site(access).writes));
            assert_eq!(
                (plain[second.node][first.node], full[second.node][first.node]),
                (false, !pair.is_race()),
                "seed {seed}"
            );
            races += usize::from(pair.is_race());
        }
    }
    assert!(races > 100, "{races}");
}

#[test]
fn a_longer_trace_has_no_more_edges_for_each_event() {
    let [few, many] = [500, 5000].map(|events| Graph::of(&trace(1, events)).unwrap().edges.concat().len());
    assert!(many < 12 * few, "{few} and {many}");
}

#[test]
fn a_forged_trace_is_refused() {
    let read =
        |text: &str| parse(format!(r#"{{"process":[]}} {text}"#).as_bytes()).and_then(|all| Graph::of(&all[0])).err();
    for text in [
        r#"{"access":[0,0,0]}"#,
        r#"{"begin":[1,true,"message",7,0]}"#,
        r#"{"begin":[1,true,"step",null,0]}"#,
        r#"{"mark":[null,"x",false,0]}"#,
        "{",
    ] {
        assert!(matches!(read(text), Some(BadTrace::Unreadable(_))), "{text}");
    }
    assert_eq!(read(r#"{"overflow":[]}"#), Some(BadTrace::TooLong));
}

#[test]
#[ignore = "is a benchmark"]
fn on_demand_ten_times_the_events() {
    let seconds = |events| {
        let ops = trace(1, events);
        let once = |_| {
            let began = Instant::now();
            std::hint::black_box(pairs(&Graph::of(&ops).unwrap(), |_| true).unwrap());
            began.elapsed().as_secs_f64()
        };
        (0..5).map(once).fold(f64::MAX, f64::min)
    };
    let (few, many) = (seconds(10_000), seconds(100_000));
    println!("10,000 events: {few:.3} s; 100,000 events: {many:.3} s; ratio {:.1}", many / few);
}
