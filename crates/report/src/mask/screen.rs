//! Masks a frame by the tree of the same instant, in every window.

use retake_device::Frame;
use retake_recording::{Node, Rect, Role, Screen, Tree};

use super::{HIDDEN, Mask, has_secret};

const COVER: [u8; 4] = [140, 138, 150, 255];
/// In density-independent pixels: letters may reach a little beyond their view.
const MARGIN: f32 = 2.0;

impl Mask {
    pub fn tree(&self, screen: &mut Screen) {
        screen.preferences.retain(|_, _| !self.is_for_outsiders);
        screen.watched.retain(|_, _| !self.is_for_outsiders);
        for node in screen.windows.iter_mut().flat_map(|window| &mut window.nodes) {
            if self.hides_field(node) {
                node.text = node.text.as_ref().map(|_| HIDDEN.to_owned());
            }
            if self.hides_words_of(node) {
                node.strings.clear();
            }
            for text in [&mut node.text, &mut node.hint, &mut node.description].into_iter().flatten() {
                *text = self.text(text);
            }
            node.tag = node.tag.as_deref().map(|tag| self.words.hide(tag));
        }
    }

    /// With no tree that fits it, nothing of the frame can be vouched for.
    pub fn frame(&self, frame: &mut Frame, tree: Option<&Tree>) {
        let whole = Rect::from([0, 0, frame.width() as i32, frame.height() as i32]);
        match tree.filter(|tree| tree.display() == whole) {
            Some(tree) => self.covered(tree).for_each(|area| frame.fill(area, COVER)),
            None if self.hides_text() || self.images => frame.fill(whole, COVER),
            None => {}
        }
    }

    fn covered(&self, tree: &Tree) -> impl Iterator<Item = Rect> {
        let margin = -(MARGIN * tree.density()).ceil() as i32;
        let hidden = tree.nodes().filter(|&(at, node)| {
            let draws_itself = tree.is_leaf(at) && draws_itself(node);
            node.password
                || self.hides_field(node)
                || self.hides_words_of(node)
                || texts(node).any(has_secret)
                || (draws_itself && (self.hides_text() || self.images))
                || (node.role == Role::Image && self.images)
        });
        let areas = hidden.filter_map(|(_, node)| node.visible).map(move |area| area.inset([margin; 4].into()));
        // A keyboard shows the latest key, and suggests the word.
        areas.chain(tree.keyboard.filter(|_| self.hides_text()))
    }

    fn hides_field(&self, node: &Node) -> bool {
        self.fields && node.editable && node.text.as_ref().is_some_and(|text| !text.is_empty())
    }

    fn hides_words_of(&self, node: &Node) -> bool {
        texts(node).any(|text| self.text(text) != text)
    }
}

fn texts(node: &Node) -> impl Iterator<Item = &str> {
    [&node.text, &node.hint, &node.description].into_iter().flatten().map(String::as_str)
}

/// No tree tells what it shows. Android's plain views, such as dividers and scrims, show only a background.
fn draws_itself(node: &Node) -> bool {
    let is_plain = ["android.view.View", "android.widget.Space"].contains(&node.class.as_str());
    matches!(node.role, Role::View | Role::Surface | Role::Web) && !node.is_virtual && !is_plain
}
