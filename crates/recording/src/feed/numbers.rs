//! Numbers as spreadsheets write them, with a point or a comma before the decimals and anything between thousands.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::quote;

/// Which mark stands before the decimals in one file.
#[derive(Clone, Copy)]
pub(super) struct Notation(Option<char>);

impl Notation {
    /// The mark that the cells agree on. If none of them shows it, it is `usual`.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, usual: Option<char>) -> Self {
        let mut marks = cells.filter(|cell| is_number(cell)).filter_map(|cell| decimal_mark(&plain(cell)));
        Self(marks.next().map_or(usual, |first| marks.all(|mark| mark == first).then_some(first)))
    }

    pub fn read(self, cell: &str) -> Result<f64, String> {
        let text = plain(cell);
        let mark = match decimal_mark(&text).or(self.0) {
            None if is_ambiguous(&text) => {
                let (whole, fraction) = (text.replace(['.', ','], ""), text.replace(',', "."));
                return Err(format!("{} may be {whole} or a fraction; write {whole}, or {fraction}0", quote(cell)));
            }
            mark => mark.unwrap_or('.'),
        };
        number(&text, mark).ok_or_else(|| format!("{} is not a number", quote(cell)))
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|mark| number(&plain(cell), mark).is_some())
}

/// Normalizes a cell to an ASCII minus, and an apostrophe for each kind of gap between thousands.
fn plain(cell: &str) -> String {
    cell.replace(['\u{2212}', '\u{2013}'], "-").replace([' ', '\u{a0}', '\u{202f}', '\u{2009}', '’'], "'")
}

fn number(text: &str, mark: char) -> Option<f64> {
    static THOUSANDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^[+-]?[1-9][0-9]{0,2}([.,'][0-9]{3})+$").expect("the pattern is valid"));
    let (whole, rest) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let has_marks = whole.contains(['.', ',', '\'']);
    if has_marks && !THOUSANDS.is_match(whole) {
        return None;
    }
    (whole.replace(['.', ',', '\''], "") + &rest.replacen(mark, ".", 1)).parse().ok().filter(|it: &f64| it.is_finite())
}

/// The mark, if the text is a number with only one of the two.
fn decimal_mark(text: &str) -> Option<char> {
    match ['.', ','].map(|mark| number(text, mark).is_some()) {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        _ => None,
    }
}

fn is_ambiguous(text: &str) -> bool {
    number(text, '.').zip(number(text, ',')).is_some_and(|(one, other)| one != other)
}
