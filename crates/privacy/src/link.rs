//! What a share link hides, in reasons, logs, trees and frames alike. When in doubt, it hides.

use retake_screen::{DrawnText, Frame, Node, Role, Screen, Tree};

use crate::HIDDEN;
use crate::encodings::{Edit, apply_to_text};
use crate::entered::{Entered, NUMBER};
use crate::glyphs;
use crate::keypad::Keypad;
use crate::reason::{Part, Reason, without_app_data};
use crate::redactor::{BULLETS, spot};
use crate::secrets::PLACEHOLDER;

/// What one link hides of one replay. Credentials are always hidden.
#[derive(Debug, Clone, Default)]
pub struct LinkPolicy {
    pub entered: Entered,
    /// The content of every text field is hidden.
    pub hides_fields: bool,
    /// A secret was typed, which frames that were stored uncovered may show.
    pub has_secrets: bool,
    pub hides_all_text: bool,
    pub hides_images: bool,
    pub hides_queries: bool,
}

impl LinkPolicy {
    /// Masks text that is all the app's.
    pub fn text(&self, text: &str) -> String {
        let own = |word: &str| if word.contains("://") { self.url(word) } else { word.to_owned() };
        let text = apply_to_text(text, self.find(text, false));
        text.split_inclusive(char::is_whitespace).map(own).collect()
    }

    /// Masks a name that a member chose.
    pub fn name(&self, name: &str) -> String {
        apply_to_text(name, self.entered.find(name))
    }

    pub fn reason(&self, reason: Reason) -> Reason {
        let part = |(index, part)| match part {
            Part::Ours(text) => {
                // Our verb stays, even if the person typed it.
                let is_verb = |edit: &Edit| {
                    index == 0
                        && edit.range.start == 0
                        && text.split(' ').next() == text.get(edit.range.clone())
                        && text.contains(' ')
                };
                let edits = [self.entered.find_distinct(&text), spot(&text)].concat();
                Part::Ours(apply_to_text(&text, edits.into_iter().filter(|edit| !is_verb(edit)).collect()))
            }
            Part::Quoted(text) => {
                // Every other piece is between two quotations, unless one has quotes of its own.
                let is_entry = |index: usize, piece: &str| {
                    (index.is_multiple_of(2) && self.entered.begins_a_text(piece))
                        || (self.entered.has_keyed() && Entered::key_named(piece).is_some())
                };
                let pieces =
                    text.split('"').enumerate().map(|(at, piece)| if is_entry(at, piece) { HIDDEN } else { piece });
                Part::Quoted(self.text(&pieces.collect::<Vec<_>>().join("\"")))
            }
            Part::Url(url) => Part::Url(self.text(&url)),
        };
        let reason = Reason::parse(&without_app_data(&reason.to_string()));
        Reason(reason.0.into_iter().enumerate().map(part).collect())
    }

    /// Hides all that it quotes.
    pub fn reason_without_quotations(&self, reason: Reason) -> Reason {
        Self { hides_all_text: true, ..Self::default() }.reason(self.reason(reason))
    }

    fn url(&self, word: &str) -> String {
        let url = word.trim_end_matches(|c: char| c.is_whitespace() || ",\"".contains(c));
        match url.split_once(['?', '#']).filter(|_| self.hides_queries) {
            Some((path, _)) => format!("{path}?{HIDDEN}{}", &word[url.len()..]),
            None => word.to_owned(),
        }
    }

    /// A link shows only what was on the screen, never what the app has stored.
    pub fn screen(&self, screen: &mut Screen) {
        let has_keypad = self.keypad(screen, &[]).is_some();
        screen.preferences.clear();
        screen.watched.clear();
        for node in screen.windows.iter_mut().flat_map(|window| &mut window.nodes) {
            if self.hides_content(node) {
                node.text = Some(HIDDEN.to_owned());
            }
            node.templates.clear();
            // The latest key may still be lit.
            (node.focused, node.selected) = (node.focused && !has_keypad, node.selected && !has_keypad);
        }
        glyphs::edit_screen(screen, &|text, is_resource| self.find_on_screen(text, is_resource, has_keypad));
        glyphs::edit_tags(screen, &|tag| self.entered.find(tag));
    }

    /// Covers what is hidden in a frame, and removes its drawn text. With no screen of the same instant, none of it can
    /// be vouched for.
    pub fn frame(&self, frame: &mut Frame, screen: Option<&Screen>) {
        let tree = screen.and_then(|screen| Tree::new(screen.clone()).ok());
        match tree.filter(|tree| tree.display() == glyphs::whole(frame)) {
            Some(tree) => self.cover(frame, &tree),
            None if self.hides_text() || self.hides_images => glyphs::cover(frame, glyphs::whole(frame)),
            None => {}
        }
        frame.text = None;
    }

    fn cover(&self, frame: &mut Frame, tree: &Tree) {
        let keypad = self.keypad(tree, frame.text.as_deref().unwrap_or_default());
        let find = |text: &str, is_resource| self.find_on_screen(text, is_resource, keypad.is_some());
        if frame.text.is_some() {
            let fields: Vec<_> = tree.nodes().map(|(_, node)| node).filter(|node| self.hides_content(node)).collect();
            let whole = |run: &DrawnText| match fields.iter().any(|field| glyphs::is_content_of(run, field)) {
                true => vec![Edit { range: 0..run.text.len(), with: Vec::new() }],
                false => Vec::new(),
            };
            glyphs::cover_glyphs(frame, tree, &find, &whole);
        } else {
            let mut masked = tree.screen().clone();
            glyphs::edit_screen(&mut masked, &find);
            let is_redacted = |text: &str| PLACEHOLDER.is_match(text.as_bytes()) || text.contains(BULLETS);
            glyphs::cover_nodes(frame, tree, |at, node| {
                let is_changed = masked.node(at).is_none_or(|masked| glyphs::texts(masked).ne(glyphs::texts(node)));
                node.password || self.hides_content(node) || is_changed || glyphs::texts(node).any(is_redacted)
            });
            if self.hides_text() {
                glyphs::cover_unread_text(frame, tree);
            }
        }
        keypad.iter().flat_map(Keypad::areas).for_each(|area| glyphs::cover(frame, area));
        glyphs::cover_nodes(frame, tree, |at, node| {
            self.hides_images && (node.role == Role::Image || (tree.is_leaf(at) && glyphs::draws_itself(node)))
        });
    }

    fn keypad(&self, screen: &Screen, drawn: &[DrawnText]) -> Option<Keypad> {
        self.entered.has_keyed().then(|| Keypad::of(&Tree::new(screen.clone()).ok()?, drawn)).flatten()
    }

    fn hides_text(&self) -> bool {
        self.hides_fields || self.has_secrets || self.hides_all_text || !self.entered.is_empty()
    }

    fn hides_content(&self, node: &Node) -> bool {
        (node.password || (self.hides_fields && node.editable))
            && node.text.as_ref().is_some_and(|text| !text.is_empty())
    }

    /// Finds what to hide in a text on the screen. Beside a keypad any number may be made of what was tapped, and
    /// hiding only some keys would tell which.
    fn find_on_screen(&self, text: &str, is_resource: bool, has_keypad: bool) -> Vec<Edit> {
        let mut edits = self.find(text, is_resource);
        if has_keypad {
            let keys = lines(text).filter(|line| Entered::key_named(&text[line.clone()]).is_some());
            let ranges = NUMBER.find_iter(text).map(|number| number.range()).chain(keys);
            edits.extend(ranges.map(|range| Edit { range, with: HIDDEN.into() }));
        }
        edits
    }

    /// One of the app's own strings was there before the person came, and hiding a known text would tell what it is.
    fn find(&self, text: &str, is_resource: bool) -> Vec<Edit> {
        if self.hides_all_text {
            vec![Edit { range: 0..text.len(), with: HIDDEN.into() }]
        } else if is_resource {
            self.entered.find_distinct(text)
        } else {
            [self.entered.find(text), spot(text)].concat()
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    text.split('\n').scan(0, |start, line| {
        *start += line.len() + 1;
        Some(*start - line.len() - 1..*start - 1)
    })
}
