//! Sentences that quote an app. [`quote`] is the one way in which an app's text gets into one, and [`Reason`] reads it back.

use std::fmt;

const QUOTED_CHARS: usize = 60;

/// Puts text from an app or a file in quotes, short and on one line, with nothing that a terminal would obey.
pub fn quote(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let start: String = characters.by_ref().take(QUOTED_CHARS).collect();
    format!("\"{start}{}\"", if characters.next().is_some() { "…" } else { "" })
}

/// A step in words, a reason or a notice, in the parts that are ours and those that are the app's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reason(pub(crate) Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Ours(String),
    /// All from the first quotation to the last, since a quotation may have quotes of its own.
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
    fn a_sentence_is_read_into_its_parts_and_written_as_it_was() {
        let sentence = format!("Type {} in {} at https://a.test/?q=1 now", quote("a\"b"), quote("Name"));
        let reason = Reason::parse(&sentence);
        assert_eq!((reason.0.len(), reason.subject(), reason.to_string()), (5, Some("a\"b"), sentence));
    }
}
