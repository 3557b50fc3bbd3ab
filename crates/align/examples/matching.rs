//! Shows how the cost of segmenting and matching grows with a screen. See docs/figures.md.

use std::hint::black_box;
use std::time::Instant;

use retake_recording::{Node, NodeRef, Rect, Role, Screen, Tree, Window};

const ROUNDS: usize = 41;
const NODES_OF_A_CARD: usize = 5;

/// A page of cards, each with a title, a price and two buttons that all cards have alike.
fn page(nodes: usize, columns: usize, icon: &str) -> Tree {
    let node = |parent, role, bounds: Rect| Node { parent, role, bounds, visible: Some(bounds), ..Node::default() };
    let mut all = vec![node(None, Role::Scroller, [0, 0, 2000, 400_000].into())];
    for card in 0..nodes / NODES_OF_A_CARD {
        let (left, top, parent) = ((card % columns) as i32 * 500, (card / columns) as i32 * 400, Some(all.len()));
        let line =
            |role, line: i32| node(parent, role, [left, top + line * 80, left + 480, top + line * 80 + 80].into());
        all.push(node(Some(0), Role::Group, [left, top, left + 480, top + 320].into()));
        all.push(Node { text: Some(format!("Product {card}")), ..line(Role::Text, 0) });
        all.push(Node { text: Some(format!("{card}.99")), ..line(Role::Text, 1) });
        all.push(Node { text: Some("Buy".to_owned()), clickable: true, ..line(Role::Button, 2) });
        all.push(Node { resource: Some(icon.to_owned()), clickable: true, ..line(Role::Image, 3) });
    }
    let windows = vec![Window { nodes: all, ..Window::default() }];
    Tree::new(Screen { width: 2000, height: 2000, dpi: 320, windows, ..Screen::default() }).expect("it is a tree")
}

fn median_millis(work: impl Fn()) -> f64 {
    let time = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..ROUNDS).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() {
    println!("| Work | 500 nodes | 5,000 nodes | Ratio |\n|---|---|---|---|");
    for (work, place_in_card) in [("Segmenting", None), ("Matching a button", Some(4)), ("Inferring an icon", Some(5))]
    {
        let [small, large] = [500, 5000].map(|nodes| {
            let (recorded, live) = (page(nodes, 1, "like"), page(nodes, 4, "a"));
            let target = place_in_card.map(|place| NodeRef { window: 0, node: nodes / 2 + place });
            median_millis(|| match target {
                Some(target) => _ = black_box(retake_align::locate(&recorded, target, &live)),
                None => _ = black_box(retake_align::segments(&live)),
            })
        });
        println!("| {work} | {small:.2} ms | {large:.2} ms | {:.1} |", large / small);
    }
}
