//! Mutations of one screen of a trace.

use std::sync::Arc;

use retake_align::Content;
use retake_recording::{Node, NodeRef, Screen, Tree};

use crate::*;

/// Returns a mutant for each node that the recording has expectations about, and for which `change` gives `Some`.
///
/// What only a tablet has room for is left to the control on the recording's own device, and so are its bars.
fn of_each_node(fixture: &Fixture, change: impl Fn(&mut Screen, NodeRef) -> Option<()>) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (index, step) in fixture.trace.steps.iter().enumerate().filter(|(_, step)| !step.is_skipped) {
        let (Some(live), Some(after)) = (&step.after, fixture.recording.steps[index].after) else { continue };
        let recorded = Content::new(Arc::new(fixture.recording.tree(after.screen).unwrap()));
        let (live, is_own_device) = (Content::new(Arc::clone(live)), live.width == recorded.width);
        let is_recorded = |&at: &NodeRef| {
            let count = |screen: &Content| {
                let is_like = |&other: &NodeRef| {
                    screen.text(other) == live.text(at)
                        && screen[other].id() == live[at].id()
                        && screen.row_of(other).is_some() == live.row_of(at).is_some()
                };
                screen
                    .labels
                    .iter()
                    .chain(&screen.views)
                    .copied()
                    .filter(is_like)
                    .filter(|&it| screen.is_open(it))
                    .count()
            };
            let is_shared = live.text(at).is_some() && !live.is_in_bar(at) && count(&live) <= count(&recorded);
            live.is_open(at) && count(&recorded) > 0 && (is_own_device || is_shared)
        };
        for at in live.labels.iter().chain(&live.views).copied().filter(is_recorded) {
            let mut screen = live.screen().clone();
            if change(&mut screen, at).is_some() {
                let trace =
                    fixture.mutated(|trace| trace.steps[index].after = Some(Arc::new(Tree::new(screen).unwrap())));
                mutants.push((format!("after step {}, {:?} {:?}", index + 1, live[at].id(), live[at].label()), trace));
            }
        }
    }
    mutants
}

fn node(screen: &mut Screen, at: NodeRef) -> &mut Node {
    &mut screen.windows[at.window].nodes[at.node]
}

/// Gives the node other words, which come from no string resource of the recording's.
fn relabel(node: &mut Node, label: String) -> Option<()> {
    let old = node.label()?.to_owned();
    let texts = [&mut node.text, &mut node.hint, &mut node.description].into_iter().flatten();
    texts.filter(|text| **text == old).for_each(|text| text.clone_from(&label));
    node.strings.clear();
    Some(())
}

#[test]
fn a_label_with_other_words_is_never_green() {
    none_is_green(300, |fixture| {
        of_each_node(fixture, |screen, at| {
            node(screen, at).templates.clear();
            relabel(node(screen, at), "Something else".to_owned())
        })
    });
}

#[test]
fn a_label_with_another_digit_is_never_green() {
    none_is_green(20, |fixture| {
        of_each_node(fixture, |screen, at| {
            let label = with_another_digit(node(screen, at).label()?)?;
            // These follow from where a slider was tapped, which has a tolerance on a screen of another size.
            if fixture.name == "squircle on pixel-tablet" && !label.contains("smoothing") {
                return None;
            }
            relabel(node(screen, at), label)
        })
    });
}

#[test]
fn a_node_that_is_dropped_is_never_green() {
    none_is_green(300, |fixture| {
        of_each_node(fixture, |screen, at| {
            // Compose has no node for what does not fit, so the lower part of a tablet held sideways proves nothing.
            let (is_sideways, middle) = (screen.width > screen.height, screen.height / 2);
            let nodes = &mut screen.windows[at.window].nodes;
            let is_low = nodes[at.node].is_virtual && nodes[at.node].bounds.bottom > middle;
            // There a row of the list still says what the title of its details did.
            let is_said_twice = nodes.iter().filter(|node| node.label() == nodes[at.node].label()).count() > 1;
            if is_sideways && (is_low || is_said_twice) {
                return None;
            }
            nodes.iter().all(|node| node.parent != Some(at.node)).then(|| nodes.remove(at.node))?;
            let parents = nodes.iter_mut().filter_map(|node| node.parent.as_mut());
            parents.filter(|parent| **parent > at.node).for_each(|parent| *parent -= 1);
            Some(())
        })
    });
}

#[test]
fn a_toggle_that_is_flipped_or_a_button_that_is_disabled_is_never_green() {
    none_is_green(40, |fixture| {
        of_each_node(fixture, |screen, at| {
            let node = node(screen, at);
            match &mut node.checked {
                Some(checked) => *checked ^= true,
                None => node.disabled = node.clickable.then_some(!node.disabled)?,
            }
            Some(())
        })
    });
}

#[test]
fn a_frame_that_differs_is_never_green_even_in_a_replay_that_is_late_or_has_new_random_numbers() {
    let mut fixture = Fixture::open("sample", DEVICES[0]);
    let (was, row_digits) = ("0".repeat(12 * 24 * 4), 12 * 4);
    fixture.recording.steps[1].checksums = Some(was.clone());
    fixture.recording.steps[1].volatile_rows = vec![3];
    let is_green = |row: usize, lag_ms, has_fresh_random| {
        let trace = fixture.mutated(|trace| {
            let is = trace.steps[1].pixels.checksums.insert(was.clone());
            is.replace_range(row * row_digits..=row * row_digits, "f");
            (trace.steps[1].lag_ms, trace.has_fresh_random) = (lag_ms, has_fresh_random);
        });
        matches!(fixture.conclusion(&trace), Conclusion::Passed { .. })
    };
    for (lag_ms, has_fresh_random) in [(0, false), (33, false), (0, true)] {
        assert!(!is_green(20, lag_ms, has_fresh_random), "{lag_ms} ms late");
        assert_eq!(
            is_green(3, lag_ms, has_fresh_random),
            lag_ms > 0 || has_fresh_random,
            "only the volatile row is free"
        );
    }
}

#[test]
fn a_view_that_takes_taps_no_more_or_is_read_out_otherwise_is_never_green_on_the_recordings_own_device() {
    let on_its_own = |change: fn(&mut Screen, NodeRef) -> Option<()>| {
        move |fixture: &Fixture| {
            if fixture.name.ends_with(DEVICES[0]) { of_each_node(fixture, change) } else { Vec::new() }
        }
    };
    let ignore_taps = |screen: &mut Screen, at: NodeRef| {
        let nodes = &mut screen.windows[at.window].nodes;
        nodes[at.node].clickable.then(|| nodes.iter_mut().for_each(|node| node.clickable = false))
    };
    let describe = |screen: &mut Screen, at: NodeRef| {
        let node = node(screen, at);
        (node.text.is_some() && !node.editable).then(|| node.description = Some("Something else".to_owned()))
    };
    none_is_green(20, on_its_own(ignore_taps));
    none_is_green(100, on_its_own(describe));
}

#[test]
fn a_view_with_other_bounds_is_never_green_even_if_no_pixel_differs_and_the_replay_is_late() {
    let mut fixture = Fixture::open("sample", DEVICES[0]);
    let checksums = Some("0".repeat(12 * 24 * 4));
    fixture.recording.steps[1].checksums.clone_from(&checksums);
    (fixture.trace.steps[1].pixels.checksums, fixture.trace.steps[1].lag_ms) = (checksums, 50);
    let mutants = of_each_node(&fixture, |screen, at| {
        node(screen, at).bounds.right -= 1;
        Some(())
    });
    let conclusions =
        mutants.iter().filter(|(what, _)| what.starts_with("after step 2,")).map(|it| fixture.conclusion(&it.1));
    let conclusions: Vec<_> = conclusions.collect();
    let names_the_bounds =
        |it: &Conclusion| matches!(it, Conclusion::Diverged { why, .. } if why.contains("pixels at"));
    assert!(conclusions.len() > 3 && conclusions.iter().all(names_the_bounds), "{conclusions:?}");
}

#[test]
fn a_label_that_has_lost_the_arguments_of_its_resource_is_never_green() {
    none_is_green(2, |fixture| {
        of_each_node(fixture, |screen, at| {
            let node = node(screen, at);
            node.label().filter(|label| label.contains(char::is_numeric))?;
            let (name, words) = node.templates.pop_first().filter(|(name, _)| name != "android:date")?;
            relabel(node, words.join(" "))?;
            node.strings.push(name);
            Some(())
        })
    });
}

#[test]
fn a_field_that_holds_other_text_is_never_green() {
    none_is_green(2, |fixture| {
        of_each_node(fixture, |screen, at| {
            let node = node(screen, at);
            node.editable.then(|| node.text.get_or_insert_default().push('x'))
        })
    });
}
