//! Searches text as a person sees it: wrapped, grouped, cut short, or spread over several views.

use std::ops::Range;

use crate::encodings::{Decoded, Edit, Replacement, resolve};
use crate::needles::{Fold, Needles, stands_alone};

/// Across spaces, fewer bytes than this count only from the start of one word to the end of another.
const DISTINCT_ACROSS_SPACES: usize = 8;

/// Whether an app or a layout may put it into a value, or take it out.
fn is_spacing(c: char) -> bool {
    c.is_whitespace() || matches!(c, '-' | '\u{feff}' | '\u{200b}'..='\u{200f}')
}

pub(crate) fn without_spacing(text: &str) -> String {
    text.replace(is_spacing, "")
}

/// Finds the values in any encoding and spacing.
pub(crate) fn find(text: &str, needles: &Needles, fold: Fold) -> Vec<Edit> {
    if needles.is_empty() {
        return Vec::new();
    }
    let in_any_encoding = |text: &[u8]| needles.search(text, Replacement::Plain, fold);
    let mut edits = in_any_encoding(text.as_bytes());
    let spaces = text.match_indices(is_spacing).map(|(at, space)| (at..at + space.len(), Vec::new()));
    if let Some(squeezed) = Decoded::new(text.as_bytes(), spaces) {
        for Edit { range, with } in in_any_encoding(&squeezed.bytes) {
            let (is_distinct, range) = (range.len() >= DISTINCT_ACROSS_SPACES, squeezed.source(range));
            edits.extend((is_distinct || stands_alone(text.as_bytes(), range.clone())).then_some(Edit { range, with }));
        }
    }
    edits.extend(needles.find_cut(&String::from_utf8_lossy(&fold(text.as_bytes()))));
    for Edit { range, .. } in &mut edits {
        *range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        // Padding tells a length.
        range.end += text[range.end..].bytes().take(2).take_while(|&byte| byte == b'=').count()
            * usize::from(needles.find(&fold(text[range.clone()].as_bytes())).is_empty());
    }
    resolve(text.as_bytes(), edits)
}

/// Has `find` search the pieces as the lines of one text, and gives each piece its part of the edits.
pub(crate) fn across(pieces: &[&str], find: impl Fn(&str) -> Vec<Edit>) -> Vec<Vec<Edit>> {
    let mut start = 0;
    let place = |piece: &&str| {
        start += piece.len() + 1;
        start - piece.len() - 1..start - 1
    };
    let places: Vec<Range<usize>> = pieces.iter().map(place).collect();
    // The keys of a keypad or the days of a month would spell out `1234`.
    let is_digit = |piece: &str| piece.len() == 1 && piece.as_bytes()[0].is_ascii_digit();
    let is_counting = ('1'..='9').all(|digit| pieces.iter().any(|piece| is_digit(piece) && piece.starts_with(digit)));
    let (text, mut parts) = (pieces.join("\n"), vec![Vec::new(); pieces.len()]);
    for Edit { range, with } in resolve(text.as_bytes(), find(&text)) {
        let first = places.partition_point(|place| place.end <= range.start);
        let touched = first..places.partition_point(|place| place.start < range.end);
        if is_counting && touched.len() > 1 && touched.clone().all(|index| is_digit(pieces[index])) {
            continue;
        }
        for (index, place) in touched.map(|index| (index, &places[index])).filter(|(_, place)| !place.is_empty()) {
            let own = range.start.max(place.start) - place.start..range.end.min(place.end) - place.start;
            parts[index].push(Edit { range: own, with: with.clone() });
        }
    }
    parts
}
