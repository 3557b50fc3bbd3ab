//! A tiny view toolkit, laid out in density-independent pixels.

use std::collections::BTreeMap;
use std::rc::Rc;

use retake_recording::screen::Side;
use retake_recording::{Node, Rect, Role};

pub const ROW: i32 = 56;

/// All that a fake app remembers.
#[derive(Clone, Default)]
pub struct State {
    /// The activities, from the bottom.
    pub stack: Vec<String>,
    /// The dialog or popup that is open.
    pub overlay: Option<String>,
    pub vars: BTreeMap<String, String>,
    pub scrolled: BTreeMap<String, i32>,
    pub focus: Option<String>,
    pub keyboard: bool,
    pub thrown: Option<&'static str>,
    pub log: Vec<String>,
    pub preferences: BTreeMap<String, String>,
    /// The rows of its one table.
    pub rows: Vec<String>,
    /// The URL and the body of each request that the agent has yet to tell of.
    pub posts: Vec<(String, String)>,
    pub toasts: Vec<String>,
    /// What it has met that the device lacks.
    pub gaps: Vec<String>,
    pub now: u64,
    pub width: i32,
    pub locale: String,
}

impl State {
    pub fn get(&self, name: &str) -> &str {
        self.vars.get(name).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.vars.insert(name.to_owned(), value.to_string());
    }

    pub fn post(&mut self, url: &str, body: &str) {
        self.posts.push((url.to_owned(), body.to_owned()));
    }

    pub fn number(&self, name: &str) -> i32 {
        self.get(name).parse().unwrap_or(0)
    }

    pub fn activity(&self) -> &str {
        self.stack.last().map_or("", String::as_str)
    }

    pub fn is_wide(&self) -> bool {
        self.width >= 720
    }
}

pub type Handler = Rc<dyn Fn(&mut State)>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    #[default]
    Column,
    Row,
    Stack,
}

#[derive(Clone, Default)]
pub struct View {
    pub node: Node,
    layout: Layout,
    /// Absent to share what is left.
    height: Option<i32>,
    width: Option<i32>,
    children: Vec<View>,
    on_tap: Option<Handler>,
}

fn leaf(role: Role, text: &str) -> View {
    let node = Node {
        class: format!("{role:?}"),
        role,
        text: Some(text.to_owned()).filter(|t| !t.is_empty()),
        ..Node::default()
    };
    View { node, height: Some(ROW), ..View::default() }
}

pub fn text(text: &str) -> View {
    leaf(Role::Text, text)
}

pub fn button(text: &str, on_tap: impl Fn(&mut State) + 'static) -> View {
    leaf(Role::Button, text).on_tap(on_tap)
}

pub fn field(id: &str, state: &State, password: bool) -> View {
    let name = id.to_owned();
    let mut view = leaf(Role::TextField, if password { "" } else { state.get(id) }).id(id);
    (view.node.editable, view.node.password, view.node.focused) = (true, password, state.focus.as_deref() == Some(id));
    view.node.hint = Some(id.to_uppercase());
    view.on_tap(move |state| (state.focus, state.keyboard) = (Some(name.clone()), true))
}

pub fn canvas(id: &str) -> View {
    View { height: None, ..leaf(Role::View, "").id(id) }
}

pub fn column(children: impl IntoIterator<Item = View>) -> View {
    View { children: children.into_iter().collect(), height: None, ..leaf(Role::Group, "") }
}

pub fn row(children: impl IntoIterator<Item = View>) -> View {
    View { layout: Layout::Row, ..column(children) }
}

pub fn stack(children: impl IntoIterator<Item = View>) -> View {
    View { layout: Layout::Stack, ..column(children) }
}

/// Only the rows that show are in the tree.
pub fn list(id: &str, rows: impl IntoIterator<Item = View>) -> View {
    column(rows).role(Role::List).id(id)
}

pub fn scroller(id: &str, children: impl IntoIterator<Item = View>) -> View {
    column(children).role(Role::Scroller).id(id)
}

pub fn toolbar(children: impl IntoIterator<Item = View>) -> View {
    row(children).role(Role::Toolbar).height(ROW)
}

impl View {
    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.node);
        self
    }

    pub fn id(self, id: &str) -> Self {
        self.with(|node| node.resource = Some(format!("app:id/{id}")))
    }

    pub fn role(self, role: Role) -> Self {
        self.with(|node| (node.role, node.class) = (role, format!("{role:?}")))
    }

    pub fn string(self, name: &str) -> Self {
        self.with(|node| node.strings = vec![name.to_owned()])
    }

    pub fn height(self, height: i32) -> Self {
        Self { height: Some(height), ..self }
    }

    pub fn width(self, width: i32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn on_tap(self, handler: impl Fn(&mut State) + 'static) -> Self {
        Self { on_tap: Some(Rc::new(handler)), ..self.with(|node| node.clickable = true) }
    }
}

/// A window's nodes, each with its handler.
pub struct Laid<'a> {
    pub state: &'a State,
    pub density: f32,
    pub nodes: Vec<(Node, Option<Handler>)>,
}

impl Laid<'_> {
    pub fn pixels(&self, area: Rect) -> Rect {
        <[i32; 4]>::from(area).map(|edge| (edge as f32 * self.density).round() as i32).into()
    }

    pub fn add(&mut self, view: &View, area: Rect, clip: Option<Rect>, parent: Option<usize>) {
        let (index, clip) = (self.nodes.len(), clip.and_then(|clip| clip.intersection(area)));
        let node = Node {
            parent,
            bounds: self.pixels(area),
            visible: clip.map(|clip| self.pixels(clip)),
            ..view.node.clone()
        };
        self.nodes.push((node, view.on_tap.clone()));
        let is_row = view.layout == Layout::Row;
        let size =
            |child: &View| if is_row { child.width } else { child.height.or(view.node.role.scrolls().then_some(ROW)) };
        let fixed: i32 = view.children.iter().filter_map(size).sum();
        let flexible = view.children.iter().filter(|child| size(child).is_none()).count().max(1) as i32;
        let share = (if is_row { area.width() } else { area.height() } - fixed).max(0) / flexible;
        let mut start = 0;
        if view.node.role.scrolls() {
            let (most, node) = ((fixed - area.height()).max(0), &mut self.nodes[index].0);
            let offset = self.state.scrolled.get(view.node.id().unwrap()).copied().unwrap_or(0).clamp(0, most);
            node.scrolls =
                [(Side::Up, offset > 0), (Side::Down, offset < most)].iter().filter(|s| s.1).map(|s| s.0).collect();
            node.rows = (node.role == Role::List).then_some(view.children.len() as u32);
            node.range = Some(retake_recording::screen::Range { min: 0.0, max: most as f32, value: offset as f32 });
            start = -offset;
        }
        for (position, child) in view.children.iter().enumerate() {
            let end = start + size(child).unwrap_or(share);
            let place = match view.layout {
                Layout::Column => Rect { top: area.top + start, bottom: area.top + end, ..area },
                Layout::Row => Rect { left: area.left + start, right: area.left + end, ..area },
                Layout::Stack => Rect { right: child.width.map_or(area.right, |width| area.left + width), ..area },
            };
            start = end;
            if view.node.role != Role::List {
                self.add(child, place, clip, Some(index));
            } else if place.intersection(area).is_some() {
                self.add(&child.clone().with(|node| node.row = Some(position as u32)), place, clip, Some(index));
            }
        }
    }
}
