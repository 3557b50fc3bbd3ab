use retake_recording::Tree;
use retake_recording::flow::Op;
use retake_script::Env;

use crate::*;

fn find(screen: Screen, selector: &str) -> Vec<usize> {
    let flow = retake_script::parse_flow(format!("- assertVisible: {selector}").as_bytes(), &Env::new()).unwrap();
    let Op::Assert { check, .. } = &flow.commands[1].op else { panic!("{flow:?}") };
    check.selector().find(&Tree::new(screen).unwrap()).iter().map(|at| at.node).collect()
}

#[test]
fn selectors_mean_what_they_do_in_maestro() {
    for (selector, expected) in [
        ("pear", &[7][..]),
        ("Pea", &[]),
        ("Apple pie", &[5]),
        ("'.*p.*'", &[5, 7]),
        ("OK (1+1)", &[1]),
        ("'OK ('", &[]),
        ("{id: name}", &[5, 7]),
        ("{id: 'app:id/o.'}", &[1]),
        ("{id: name, index: 1}", &[7]),
        ("{id: name, index: -2}", &[5]),
        ("{id: name, index: 2}", &[]),
        ("{id: name, below: Apple pie}", &[7]),
        ("{traits: text, above: Pear}", &[5, 1]),
        ("{traits: text, childOf: {id: fruit}}", &[5, 7]),
        ("{containsChild: Pear}", &[6]),
        ("{containsDescendants: [Pear, Apple pie]}", &[3]),
        ("{id: ok, enabled: false}", &[]),
        ("{width: 98, tolerance: 2}", &[1]),
    ] {
        assert_eq!(find(screen(), selector), expected, "{selector}");
    }
}

#[test]
fn what_is_clipped_covered_or_behind_a_dialog_is_not_visible() {
    let changes: [fn(&mut Screen); 4] = [
        |screen| screen.windows[0].nodes[7].visible = None,
        |screen| screen.windows[0].nodes[7].visible = Some([100, 1100, 300, 1000].into()),
        |screen| {
            screen.windows[0]
                .nodes
                .push(Node { opaque: true, ..node(Some(0), Role::Group, "", "", [0, 500, 600, 700]) })
        },
        |screen| screen.windows.push(Window { modal: true, ..Window::default() }),
    ];
    for change in changes {
        let mut screen = screen();
        change(&mut screen);
        assert_eq!(find(screen, "Pear"), [0; 0]);
    }
}
