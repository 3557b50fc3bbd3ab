//! The actions that a screen offers, each with how promising it looks before it has been tried.

use std::collections::BTreeSet;

use retake_recording::screen::Side;
use retake_recording::{NodeRef, Role, Tree, WindowKind};

use crate::action::{Action, KEY_SEARCH, Setting, Verb};
use crate::control::{Control, without_digits};
use crate::key_of;
use crate::options::ExploreOptions;
use crate::values::Field;

const KEY_MENU: i32 = 82;

/// A hostile screen may have tens of thousands.
const MAX_CONTROLS: usize = 300;
const ACCEPTING: [&str; 16] = [
    "add", "apply", "button1", "confirm", "create", "done", "go", "login", "next", "ok", "save", "search", "send",
    "set", "sign", "submit",
];
const LEAVING: [&str; 8] = ["back", "button2", "cancel", "close", "exit", "no", "quit", "up"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// It gives an empty field a value that the app should take.
    Fills,
    /// It may act on what a form holds.
    Submits {
        looks_so: bool,
    },
    Other,
}

#[derive(Debug, Clone)]
pub(crate) struct Offer {
    pub action: Action,
    /// Equal wherever it is likely to be the same action.
    pub key: u64,
    /// Equal for actions that are likely to do alike, such as taps on the rows of one list.
    pub family: u64,
    pub promise: f32,
    pub part: Part,
}

/// A screen, as an explorer knows it.
pub(crate) struct Situation {
    /// The activity, and the dialog if there is one.
    pub place: u64,
    /// That, and its kinds of controls.
    pub shape: u64,
    /// That, and the controls' words.
    pub screen: u64,
    /// That, and all that it shows and holds.
    pub state: u64,
    pub offers: Vec<Offer>,
}

/// What is on offer besides the controls.
pub(crate) struct Surroundings<'a> {
    pub options: &'a ExploreOptions,
    pub general: &'a [Action],
    pub input_types: &'a [(usize, usize, i32)],
    /// Then every action is worth trying anew.
    pub denies_permissions: bool,
}

impl Situation {
    pub fn of(tree: &Tree, around: &Surroundings) -> Self {
        let top = tree.top_window().map(|top| (top, tree.windows[top].kind));
        let dialog = top.filter(|top| top.1 == WindowKind::Dialog).map(|_| without_digits(&title(tree)));
        let place = key_of((&tree.activity, top.map(|top| top.1), dialog));
        let mut controls = Control::all(tree);
        controls.truncate(MAX_CONTROLS);
        let distinct = |key: &dyn Fn(&Control) -> u64| {
            let keys: BTreeSet<u64> = controls.iter().map(|(_, control)| key(control)).collect();
            key_of((place, keys))
        };
        let shape = distinct(&|control| if control.in_list { 0 } else { key_of((&control.id, &control.class)) });
        let screen = distinct(&|control| key_of((&control.id, &control.class, control.words())));
        let contents: Vec<_> = tree
            .open_nodes()
            .filter(|at| tree.windows[at.window].kind != WindowKind::Toast)
            .map(|at| {
                (&tree[at].text, tree[at].checked, tree[at].selected, tree[at].range.map(|range| range.value.to_bits()))
            })
            .collect();
        let mut here = Self { place, shape, screen, state: key_of((screen, contents, tree.width)), offers: Vec::new() };

        let is_avoided = |text: &str| around.options.avoid.iter().any(|pattern| pattern.is_in(text));
        match &tree.activity {
            None => here.offer_general(Action::Return),
            Some(activity) if is_avoided(activity) => here.offer_general(Action::Back),
            Some(_) => {
                // A row or a button is avoided for any of its words.
                let words = |at| tree.named_by(at).into_iter().filter_map(|inner| tree[inner].label());
                controls.retain(|(at, control)| {
                    !(control.id.as_deref().is_some_and(is_avoided)
                        || (!control.role.holds_content() && words(*at).any(is_avoided)))
                });
                controls.iter().for_each(|(at, control)| here.offer_on(tree, *at, control, around));
                here.offer_pairs(tree, &controls);
                let wait = controls.is_empty().then_some(Action::Wait);
                let general = [Action::Back, Action::Key(KEY_MENU), Action::Key(KEY_SEARCH)].into_iter().chain(wait);
                general.chain(around.general.iter().cloned()).for_each(|action| here.offer_general(action));
                here.offers.retain(|offer| around.options.avoid.is_empty() || !is_avoided(&offer.action.to_string()));
            }
        }
        if around.denies_permissions {
            here.offers.iter_mut().map(|offer| &mut offer.key).chain([&mut here.screen]).for_each(|key| *key = !*key);
        }
        here
    }

    fn offer_general(&mut self, action: Action) {
        let (promise, scope) = match action {
            Action::Return | Action::Wait => (1.0, self.place),
            Action::Intent(_) => (0.6, 0),
            Action::Broadcast(_) => (0.4, 0),
            Action::Key(KEY_MENU) => (0.35, self.place),
            Action::Back => (0.25, self.shape),
            Action::Toggle(Setting::Rotation) => (0.2, self.shape),
            Action::Relaunch | Action::StopStart | Action::PauseResume => (0.17, self.place),
            _ => (0.13, self.place),
        };
        self.offers.push(Offer {
            key: key_of((scope, &action)),
            family: key_of(&action),
            action,
            promise,
            part: Part::Other,
        });
    }

    fn offer_on(&mut self, tree: &Tree, at: NodeRef, control: &Control, around: &Surroundings) {
        let node = &tree[at];
        // Scrolling is another action at each place in a list, and what a row holds goes by that row.
        let within = if node.role.holds_content() {
            tree.labelled(at).find(|&inner| tree.shown(inner).is_some())
        } else {
            tree.row_of(at).and_then(|row| tree.labelled(row).next())
        };
        let within = within.and_then(|inner| tree[inner].label()).map(without_digits);
        let own_words = (!control.in_list).then(|| control.words());
        let is_last_row = node
            .row
            .zip(tree.parent(at).and_then(|list| tree[list].rows))
            .is_some_and(|(row, rows)| rows.checked_sub(1) == Some(row));
        let (place, offers) = (self.place, &mut self.offers);
        let mut offer = |verb: Verb, promise, part| {
            let family = key_of((
                place,
                &control.id,
                &control.class,
                own_words.as_ref().filter(|_| verb == Verb::Tap || node.editable),
                is_last_row,
                std::mem::discriminant(&verb),
            ));
            let key = key_of((
                place,
                &control.id,
                &control.class,
                &control.words(),
                control.nth,
                &within,
                node.row.filter(|&row| row < 3 || is_last_row),
                &verb,
            ));
            offers.push(Offer { action: Action::On(control.clone(), verb), key, family, promise, part });
        };
        if node.editable {
            let before = tree.label_before(at).and_then(|label| tree[label].label());
            let words =
                [node.id(), node.tag.as_deref(), node.label().or(before)].map(Option::unwrap_or_default).join(" ");
            let input_type =
                around.input_types.iter().find(|one| (one.0, one.1) == (at.window, at.node)).map_or(0, |one| one.2);
            let holds = node.text.as_deref().unwrap_or_default();
            let values =
                Field { words: &words, input_type, is_password: node.password, holds }.values(&around.options.inputs);
            for (rank, value) in values.into_iter().enumerate().filter(|(_, value)| value != holds || node.password) {
                let part = if rank == 0 && holds.is_empty() { Part::Fills } else { Part::Other };
                offer(Verb::Type(value), [0.9, 0.5, 0.5].get(rank).copied().unwrap_or(0.25), part);
            }
            offer(Verb::Enter, 0.2, Part::Submits { looks_so: false });
        } else if control.is_picker() {
            [1, -1, 6].into_iter().for_each(|by| offer(Verb::Pick(by), 0.4, Part::Other));
        } else if node.role == Role::Slider {
            [100, 0, 50].into_iter().for_each(|percent| offer(Verb::Seek(percent), 0.5, Part::Other));
        } else if node.role == Role::Drawer {
            offer(Verb::Slide(if node.rtl { Side::Right } else { Side::Left }), 0.4, Part::Other);
        } else if node.role.holds_content() || !node.scrolls.is_empty() {
            let is_lazy = node.role != Role::Scroller || node.is_virtual;
            for &side in &node.scrolls {
                offer(
                    Verb::Slide(side),
                    if is_lazy && matches!(side, Side::Down | Side::Right) { 0.7 } else { 0.15 },
                    Part::Other,
                );
            }
            if !node.scrolls.contains(&Side::Up) && node.role == Role::List {
                offer(Verb::Slide(Side::Up), 0.1, Part::Other);
            }
            node.rows
                .filter(|_| node.scrolls.contains(&Side::Down))
                .and_then(|rows| rows.checked_sub(1))
                .into_iter()
                .for_each(|last| offer(Verb::ShowRow(last), 0.3, Part::Other));
        } else {
            let words = format!("{} {}", node.id().unwrap_or_default(), control.label).to_lowercase();
            let says = |known: &[&str]| words.split(|c: char| !c.is_alphanumeric()).any(|word| known.contains(&word));
            let submits = !control.in_list && node.checked.is_none() && !says(&LEAVING);
            offer(
                Verb::Tap,
                if says(&LEAVING) { 0.3 } else { 1.0 },
                if submits { Part::Submits { looks_so: says(&ACCEPTING) } } else { Part::Other },
            );
            offer(Verb::DoubleTap, 0.1, Part::Other);
            if node.long_clickable || tree.is_row(at) {
                offer(
                    Verb::LongPress,
                    if node.description.is_some() && !control.in_list { 0.1 } else { 0.55 },
                    Part::Other,
                );
            }
            if tree.is_row(at) || matches!(node.role, Role::View | Role::Surface) && !node.is_virtual {
                [Side::Left, Side::Right].into_iter().for_each(|side| offer(Verb::Slide(side), 0.12, Part::Other));
            }
        }
    }

    /// Neighbours of one kind, which two fingers may well hit at once.
    fn offer_pairs(&mut self, tree: &Tree, controls: &[(NodeRef, Control)]) {
        let is_tapped = |(at, control): &&(NodeRef, Control)| {
            tree.takes_taps(*at) && !tree[*at].editable && control.role != Role::Slider && tree.shown(*at).is_some()
        };
        let tapped: Vec<_> = controls.iter().filter(is_tapped).collect();
        for pair in tapped.windows(2).filter(|pair| tree.parent(pair[0].0) == tree.parent(pair[1].0)) {
            let [first, second] = [&pair[0].1, &pair[1].1];
            let family = key_of((self.place, "together", &first.class, first.in_list.then_some(&first.id)));
            let key = key_of((family, first.words(), second.words()));
            let promise = if first.in_list { 0.3 } else { 0.12 };
            self.offers.push(Offer {
                action: Action::Together(first.clone(), second.clone()),
                key,
                family,
                promise,
                part: Part::Other,
            });
        }
    }
}

/// The first words of the top window.
pub(crate) fn title(tree: &Tree) -> String {
    let root =
        tree.top_window().filter(|&top| !tree.windows[top].nodes.is_empty()).map(|window| NodeRef { window, node: 0 });
    let first = root
        .and_then(|root| tree.labelled(root).find_map(|at| tree[at].text.as_deref().filter(|_| !tree[at].editable)));
    first.unwrap_or_default().chars().take(60).collect()
}
