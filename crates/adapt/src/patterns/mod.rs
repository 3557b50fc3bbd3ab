//! The ways in which an app hides on one screen what it shows on another, each with the move that brings it out.
//!
//! A pattern only reads trees. To add one, write it in a file of its own and list it in [`BUILT_IN`].

mod drawer;
mod expand;
mod overflow;
mod pager;
mod panes;
mod sheet;
mod tabs;
mod taken;
mod up;
mod user;

use std::sync::Arc;

use retake_recording::{NodeRef, Role, Selector, Tree, UserPattern};

use crate::finger::Point;
use retake_align::Goal;

/// In the order in which they are tried: the surest and least disturbing first.
const BUILT_IN: [&dyn Pattern; 14] = [
    &drawer::CloseDrawer,
    &sheet::RaiseSheet,
    &panes::BackToList,
    &up::NavigateUp,
    &panes::OpenDetails,
    &expand::Stub,
    &expand::Icon,
    &overflow::Overflow,
    &drawer::OpenDrawer,
    &tabs::FoldedTabs,
    &tabs::Tabs,
    &expand::Heading,
    &pager::NextPage,
    &pager::Pager,
];

/// A user knows the app, so theirs come first.
pub fn all(users: &[UserPattern]) -> impl Iterator<Item = &dyn Pattern> {
    users.iter().map(|pattern| pattern as &dyn Pattern).chain(BUILT_IN)
}

pub trait Pattern {
    /// What reports call it.
    fn name(&self) -> &str;

    /// The moves that may bring the goal out, the likeliest first. None may change the app's data.
    fn moves(&self, scene: &Scene) -> Vec<Move>;

    /// The other direction: the recorded step was this pattern's move, and the live screen is laid out otherwise.
    fn relief(&self, _step: &Taken) -> Option<Relief> {
        None
    }
}

pub enum Relief {
    /// With the reason.
    Skip(&'static str),
    /// Back does here what the step did. With the words for the report.
    Back(&'static str),
    /// A tap on this live tab does here what the step did.
    Tab(NodeRef),
}

impl Relief {
    const ALREADY_THERE: Self = Self::Skip("where it leads is already showing");
}

pub struct Scene<'a> {
    pub live: &'a Tree,
    pub goal: &'a dyn Goal,
    pub clues: Clues<'a>,
}

/// What the recording and the replay so far tell of where the goal is.
#[derive(Clone, Copy, Default)]
pub struct Clues<'a> {
    /// The recorded screen, and the goal's place in it. A script has none.
    pub recorded: Option<(&'a Tree, NodeRef)>,
    /// The live screens that the replay left where the recording stayed, the latest last.
    pub left_behind: &'a [Arc<Tree>],
    pub same_layout: bool,
    pub user_patterns: &'a [UserPattern],
}

pub struct Move {
    /// In the past tense: `Opened the drawer`.
    pub description: String,
    pub act: Act,
    pub undo: Undo,
}

#[derive(Clone, Copy)]
pub enum Act {
    Tap(NodeRef),
    TapAt(Point),
    Swipe(Point, Point),
    /// Returns to the screen that was left behind: by this Up button, or else by Back.
    Leave(Option<NodeRef>),
    Back,
}

pub enum Undo {
    /// Back if another window or activity has come up, and otherwise the same tap again.
    Dismiss,
    /// A node of the screen before the move.
    Tap(NodeRef),
    /// A node of the screen after it.
    TapOn(Box<Selector>),
    Swipe(Point, Point),
    CloseDrawer,
    /// The move only returns to where the recording still is, so it stays.
    Keep,
}

pub use drawer::scrim;
pub use taken::Taken;

/// The nodes of one role that show in the open windows.
fn shown(tree: &Tree, role: Role) -> impl Iterator<Item = NodeRef> {
    tree.open_nodes().filter(move |&at| tree[at].role == role && tree.shown(at).is_some())
}

/// Up, or the button that opens a drawer: the first thing in a toolbar, and no item of its menu.
fn is_navigation_button(tree: &Tree, at: NodeRef) -> bool {
    let is_first_in = |bar: NodeRef| {
        let (own, whole) = (tree[at].bounds, tree[bar].bounds);
        let gap = if tree[bar].rtl { whole.right.abs_diff(own.right) } else { own.left.abs_diff(whole.left) };
        (gap as f32) < 24.0 * tree.density() && own.width() < whole.width() / 2
    };
    let bar = tree.lineage(at).skip(1).find(|&outer| tree[outer].role == Role::Toolbar);
    tree.takes_taps(at) && tree[at].menu_item.is_none() && bar.is_some_and(is_first_in)
}
