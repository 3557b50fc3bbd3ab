//! Segmenting, and the matches that only it can make.

use retake_align::{locate, segments};
use retake_device::Device;
use retake_recording::{Node, NodeRef, Role, Screen, Tree, Window};

use crate::*;

fn tree_of(app: &App, profile: &str) -> Tree {
    let mut device = Fake::new(profile, app);
    device.launch(&Default::default()).unwrap();
    Tree::new(device.screen().unwrap()).unwrap()
}

/// The first label of each segment.
fn outline(tree: &Tree) -> Vec<&str> {
    let first = |parts: Vec<NodeRef>| parts.into_iter().find_map(|part| tree[tree.labelled(part).next()?].label());
    segments(tree).into_iter().filter_map(|segment| first(segment.parts)).collect()
}

#[test]
fn a_bar_a_list_and_a_pane_are_segments() {
    assert_eq!(outline(&tree_of(&plays(), TABLET)), ["Plays", "Play 0", "The text of play 0"]);
}

#[test]
fn what_floats_over_a_list_is_a_segment_of_its_own_and_no_tap_lands_on_it() {
    let inbox = app(|state| {
        let mail = |index: i32| text(&format!("Mail {index}")).on_tap(move |state| state.set("status", index));
        let float = column([button("Write", |state| state.set("status", "written"))]).width(250);
        column([text(state.get("status")), stack([list("mails", (0..5).map(mail)), float])])
    });
    assert_eq!(outline(&tree_of(&inbox, PHONE)), ["Mail 0", "Write"]);
    let take = record(&inbox, TABLET, "tapOn: Mail 0");
    assert_eq!(take.replay(&inbox, PHONE).passed("done done").get("status"), "0");
}

#[test]
fn of_two_equal_buttons_the_one_among_the_same_neighbours_is_meant() {
    let section = |name: &'static str| {
        let reset = button("Reset", move |state| state.set("status", name));
        column([text(name), text(&format!("{name} level")), text("Default"), reset])
    };
    let one = one_button(move |_| vec![section("Sound")]);
    let two = one_button(move |_| vec![row([section("Light"), section("Sound")])]);
    assert_eq!(record(&one, PHONE, "tapOn: Reset").replay(&two, TABLET).passed("done done").get("status"), "Sound");
    let twins = one_button(move |_| vec![row([section("Sound"), section("Sound")])]);
    record(&one, PHONE, "tapOn: Reset").replay(&twins, TABLET).diverged(1, "cannot be told");
}

/// Three icons, each with an id and perhaps a description.
fn player(icons: [(&'static str, Option<&'static str>); 3]) -> App {
    one_button(move |_| {
        let icon = |(action, (id, description)): (&'static str, (&str, Option<&str>))| {
            let icon = button("", move |state| state.set("status", action)).id(id);
            icon.with(|node| node.description = description.map(str::to_owned))
        };
        vec![toolbar(["previous", "play", "next"].into_iter().zip(icons).map(icon))]
    })
}

#[test]
fn an_icon_whose_id_is_obfuscated_and_whose_label_is_missing_or_wrong_is_known_by_its_place() {
    let take =
        record(&player([("previous", None), ("play", Some("Play")), ("next", None)]), PHONE, "tapOn: {id: play}");
    for description in [None, Some("image_17")] {
        let played = take.follow(&player([("a", None), ("b", description), ("c", None)]), TABLET);
        assert!(played.report.steps[1].matched.as_ref().unwrap().ends_with("the only view that is left for it"));
        assert_eq!(played.passed("done done").get("status"), "play");
    }
    let without = take.follow(&player([("previous", None), ("next", None), ("c", None)]), PHONE);
    without.diverged(1, "");
}

#[test]
fn words_on_screen_are_never_overruled_by_a_place() {
    let take = record(&one_button(|_| vec![save()]), PHONE, "tapOn: Save");
    let other = one_button(|_| vec![button("Erase", |state| state.set("status", "erased")).id("a")]);
    assert_eq!(take.follow(&other, PHONE).diverged(1, "was not found").get("status"), "");
}

fn node(class: &str, bounds: [i32; 4], text: &str, description: &str, id: &str, clickable: bool) -> Node {
    let some = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let roles = [("ListView", Role::List), ("RecyclerView", Role::List), ("Layout", Role::Group), ("Text", Role::Text)];
    let role = roles.into_iter().find(|(name, _)| class.contains(name)).map_or(Role::View, |known| known.1);
    let (bounds, text, description, resource) = (bounds.into(), some(text), some(description), some(id));
    Node {
        class: class.to_owned(),
        role,
        bounds,
        visible: Some(bounds),
        text,
        description,
        resource,
        clickable,
        ..Node::default()
    }
}

fn numbers(text: &str) -> [i32; 4] {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|number| number.parse().ok());
    numbers.collect::<Vec<i32>>().try_into().unwrap_or_default()
}

/// Reads a fixture in the form of UI Automator's dumps.
fn read_dump(name: &str) -> Tree {
    let text = std::fs::read_to_string(format!("{}/tests/fixtures/{name}.xml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut nodes = vec![Node::default()];
    let document = roxmltree::Document::parse(&text).unwrap();
    let elements: Vec<_> = document.descendants().filter(|element| element.has_attribute("bounds")).collect();
    for element in &elements {
        let get = |name| element.attribute(name).unwrap_or_default();
        let (bounds, clickable) = (numbers(get("bounds")), get("clickable") == "true");
        let node = node(get("class"), bounds, get("text"), get("content-desc"), get("resource-id"), clickable);
        let parent = elements.iter().position(|other| element.parent() == Some(*other));
        nodes.push(Node { parent: Some(parent.map_or(0, |parent| parent + 1)), ..node });
    }
    let windows = vec![Window { nodes, ..Window::default() }];
    Tree::new(Screen { width: 3000, height: 3000, dpi: 420, windows, ..Screen::default() }).unwrap()
}

#[test]
fn every_dumped_hierarchy_segments_and_matches_itself() {
    for (name, labels) in [
        ("list-with-equal-rows", "Up Beds Beans Sown More Beans Sown More 大根 Sown More Add"),
        ("compose-without-ids", "Watering Morning Evening Today Week"),
        ("two-panes", "Beds Shed Name Leeks Save"),
    ] {
        let tree = read_dump(name);
        assert_eq!(tree.open_nodes().filter_map(|at| tree[at].label()).collect::<Vec<_>>().join(" "), labels);
        let found = segments(&tree);
        assert!(!found.is_empty(), "{name}");
        for at in tree.open_nodes().filter(|&at| tree.is_leaf(at) && tree[at].label().is_some()) {
            assert_eq!(found.iter().filter(|segment| segment.holds(&tree, at)).count(), 1, "{name} {at:?}");
        }
        for at in tree.open_nodes().filter(|&at| tree.takes_taps(at)) {
            assert_eq!(locate(&tree, at, &tree), Some(at), "{name} {:?}", tree[at]);
        }
    }
}
