//! Finds the words of some texts in another, however that has put them together or cut them short.

use std::collections::HashSet;

use super::HIDDEN;

/// So many letters in a row are taken to come from a hidden word. Fewer occur by chance.
const DISTINCT: usize = 4;

#[derive(Debug, Clone, Default)]
pub(super) struct Words {
    whole: HashSet<String>,
    /// Every run of [`DISTINCT`] letters in them, and every letter of a script that has no spaces.
    pieces: HashSet<Vec<char>>,
    /// The starts of them that are shorter than that.
    stubs: HashSet<String>,
}

impl Words {
    pub fn of(texts: impl Iterator<Item = String>) -> Self {
        let mut words = Self::default();
        for text in texts {
            for word in runs(&text).filter(|run| run.starts_with(is_letter)).map(str::to_lowercase) {
                let letters: Vec<char> = word.chars().collect();
                words.pieces.extend(letters.windows(DISTINCT).map(Vec::from));
                words.pieces.extend(letters.iter().filter(|&&letter| is_unspaced(letter)).map(|&letter| vec![letter]));
                words.stubs.extend(
                    (1..letters.len().min(DISTINCT)).map(|length| letters[..length].iter().collect::<String>()),
                );
                words.whole.insert(word);
            }
            // A text of signs alone, such as `-.--`, has no words.
            words
                .whole
                .extend(runs(&text).filter(|run| run.trim().len() >= DISTINCT).map(|run| run.trim().to_lowercase()));
        }
        words
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// Hidden words that follow one another become one mark, with the signs between them.
    pub fn hide(&self, text: &str) -> String {
        if self.is_empty() {
            return text.to_owned();
        }
        let (mut shown, mut hidden_until, mut runs) = (String::new(), None, runs(text).peekable());
        while let Some(run) = runs.next() {
            let is_cut = runs.peek().is_some_and(|next| next.starts_with('…'));
            if self.has(run, is_cut) {
                match hidden_until {
                    Some(end) => shown.truncate(end),
                    None => shown.push_str(HIDDEN),
                }
                hidden_until = Some(shown.len());
            } else {
                hidden_until.take_if(|_| run.starts_with(is_letter) || run.contains(['"', '\n']));
                shown.push_str(run);
            }
        }
        shown
    }

    fn has(&self, run: &str, is_cut: bool) -> bool {
        let word = run.trim().to_lowercase();
        let letters: Vec<char> = word.chars().collect();
        self.whole.contains(&word)
            || (is_cut && self.stubs.contains(&word))
            || letters.windows(DISTINCT).chain(letters.windows(1)).any(|piece| self.pieces.contains(piece))
    }
}

/// Emoji count too.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c >= '\u{1f000}'
}

/// Thai and its neighbours, and Chinese, Japanese and Korean, where a word may be one letter with nothing around it.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..)
}

/// The text in runs of letters and runs of anything else.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let kind = is_letter(text.chars().next()?);
        let (run, rest) = text.split_at(text.find(|c| is_letter(c) != kind).unwrap_or(text.len()));
        text = rest;
        Some(run)
    })
}
