//! Sentences that quote an app. [`quote`] is the one way in which an app's text gets into one, and [`Reason`] reads it back.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::HIDDEN;

const QUOTED_CHARS: usize = 60;
static QUOTED_DATA: LazyLock<Regex> = LazyLock::new(|| Regex::new("‹[^›]*›").expect("the pattern is valid"));

/// Puts text from an app or a file in quotes, short and on one line, with nothing that a terminal would obey.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}

/// Quotes what no screen shows, such as a preference's value. Its marks let [`without_app_data`] take it out again.
pub fn quote_data(value: &str) -> String {
    format!("‹{}›", shortened(&value.replace('›', ">")))
}

/// Gives a sentence as it is for someone who may see only the app's screens.
pub fn without_app_data(sentence: &str) -> String {
    QUOTED_DATA.replace_all(sentence, format!("‹{HIDDEN}›")).into_owned()
}

fn shortened(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let start: String = characters.by_ref().take(QUOTED_CHARS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

/// A step in words, a reason or a notice, in the parts that are ours and those that are the app's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reason(pub(crate) Vec<Part>);

/// One part of a [`Reason`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Ours(String),
    /// The app's text, from the first quotation to the last, since a quotation may have quotes of its own.
    Quoted(String),
    Url(String),
}

impl Reason {
    pub fn parse(sentence: &str) -> Self {
        let ours = |text: &str| {
            let word = |word: &str| if word.contains("://") { Part::Url(word.into()) } else { Part::Ours(word.into()) };
            let mut parts: Vec<Part> = Vec::new();
            for part in text.split_inclusive(' ').map(word) {
                match (parts.last_mut(), part) {
                    (Some(Part::Ours(earlier)), Part::Ours(word)) => earlier.push_str(&word),
                    (_, part) => parts.push(part),
                }
            }
            parts
        };
        match sentence.split_once('"').and_then(|(start, rest)| Some((start, rest.rsplit_once('"')?))) {
            Some((start, (quoted, end))) => Self([ours(start), vec![Part::Quoted(quoted.into())], ours(end)].concat()),
            None => Self(ours(sentence)),
        }
    }

    /// What it quotes first.
    pub fn subject(&self) -> Option<&str> {
        self.0.iter().find_map(|part| if let Part::Quoted(text) = part { text.split("\" ").next() } else { None })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Ours(text) | Part::Url(text) => out.write_str(text),
            Part::Quoted(text) => write!(out, "\"{text}\""),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_one_short_harmless_line() {
        assert_eq!(quote(" two\n lines\u{1b}[2J"), "\"two lines [2J\"");
        assert_eq!(quote(&"é".repeat(61)), format!("\"{}…\"", "é".repeat(60)));
    }

    #[test]
    fn quoted_data_is_taken_out_whatever_marks_it_has() {
        let sentence = format!("{} is {}, not {}", quote("a›"), quote_data("b›c‹d"), quote_data("\"e\""));
        assert_eq!(without_app_data(&sentence), format!("\"a›\" is ‹{HIDDEN}›, not ‹{HIDDEN}›"));
    }

    #[test]
    fn a_sentence_is_read_into_its_parts_and_written_as_it_was() {
        let sentence = format!("Type {} in {} at https://a.test/?q=1 now", quote("a\"b"), quote("Name"));
        let reason = Reason::parse(&sentence);
        assert_eq!((reason.0.len(), reason.subject(), reason.to_string()), (5, Some("a\"b"), sentence));
    }
}
