//! The text that was drawn in a frame, whichever view or window drew it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::geometry::Rect;

/// A run of text that one call drew, on one line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawnText {
    pub text: String,
    /// Where each character begins across the display, and where the last ends. Empty if the run is not level.
    pub edges: Vec<i32>,
    /// How many pixels a glyph may reach past its edges.
    pub overhang: i32,
    /// The parts of the run's box that are not clipped, and that nothing opaque lies over.
    pub visible: Vec<Rect>,
}

impl DrawnText {
    /// Where the glyphs of these bytes of the text show. Without edges that is all of the run.
    pub fn areas(&self, bytes: Range<usize>) -> impl Iterator<Item = Rect> {
        let [first, last] = [bytes.start, bytes.end].map(|byte| self.edges.get(self.characters_before(byte)));
        let (left, right) = match first.zip(last).filter(|_| self.has_edges()) {
            Some((&first, &last)) => {
                (first.min(last).saturating_sub(self.overhang), first.max(last).saturating_add(self.overhang))
            }
            None => (i32::MIN, i32::MAX),
        };
        self.visible.iter().filter_map(move |part| part.intersection(Rect { left, right, ..*part }))
    }

    /// Puts the one character `mark` in the place of these bytes, so that not even their widths are left.
    pub fn replace(&mut self, bytes: Range<usize>, mark: char) {
        if self.has_edges() && !bytes.is_empty() {
            self.edges.drain(self.characters_before(bytes.start) + 1..self.characters_before(bytes.end));
        }
        self.text.replace_range(bytes, mark.encode_utf8(&mut [0; 4]));
    }

    fn has_edges(&self) -> bool {
        self.edges.len() == self.text.chars().count() + 1
    }

    fn characters_before(&self, byte: usize) -> usize {
        self.text.char_indices().take_while(|&(at, _)| at < byte).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(edges: &[i32]) -> DrawnText {
        let visible = vec![[0, 0, 25, 10].into(), [28, 0, 50, 10].into()];
        DrawnText { text: "aéiö".to_owned(), edges: edges.to_vec(), overhang: 1, visible }
    }

    #[test]
    fn glyphs_are_found_in_either_direction_and_only_where_they_show() {
        let areas = |edges: &[i32]| run(edges).areas(1..4).map(<[i32; 4]>::from).collect::<Vec<_>>();
        assert_eq!(areas(&[0, 10, 20, 30, 40]), [[9, 0, 25, 10], [28, 0, 31, 10]]);
        assert_eq!(areas(&[40, 30, 20, 10, 0]), [[9, 0, 25, 10], [28, 0, 31, 10]]);
        assert_eq!(areas(&[0, 10, 20, 30]), [[0, 0, 25, 10], [28, 0, 50, 10]]);
    }

    #[test]
    fn replacing_leaves_only_the_outer_edges() {
        let mut run = run(&[0, 10, 20, 30, 40]);
        run.replace(1..4, '•');
        assert_eq!((run.text.as_str(), run.edges), ("a•ö", vec![0, 10, 30, 40]));
    }
}
