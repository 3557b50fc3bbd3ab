//! What a replay has in place of what the recording has, about one subject.

use std::collections::HashMap;
use std::fmt;

use retake_privacy::{HIDDEN, Redactor, Secrets};
use retake_recording::{quote, quote_data};

use crate::wording::{share_a_string, side_by_side};

/// Pairing costs the square of their number, and so many differences already tell the verdict.
const MAX_ITEMS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Labels,
    /// The order of the labels that are the app's data.
    Order,
    /// Of the view with this name.
    State(String),
    Drawing(String),
    /// Text that is drawn in the colour of its background.
    Unreadable,
    /// The file of preferences with this name.
    Preferences(String),
    /// Something that was given to `record --watch`.
    Watched(String),
    Toasts,
    /// Requests that may change something on a server.
    Writes,
    Reads,
    /// Those for other apps.
    Intents,
    /// A table or a file, as the app left it in the end.
    Stored(String),
    /// What was sent or stored in the recording, and on another device not at all.
    Lost,
}

/// A label, a request, a row of a table, or the like.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Item {
    pub step: usize,
    pub text: String,
    /// The string resources that it may be.
    pub strings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Difference {
    pub subject: Subject,
    /// Only the recording has these.
    pub missing: Vec<Item>,
    /// Only the replay has these.
    pub extra: Vec<Item>,
}

impl Item {
    pub fn new(step: usize, text: impl Into<String>) -> Self {
        Self { step, text: text.into(), strings: Vec::new() }
    }

    /// A hidden credential stands for any value, but not for a secret, which is known to be another.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let fits = |pattern: &str, text: &str| {
            let (start, end) = pattern.rsplit_once(HIDDEN)?;
            let mut pieces = start.split(HIDDEN);
            let rest = text.strip_prefix(pieces.next()?)?.strip_suffix(end)?;
            pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))?;
            (Secrets::named_in(pattern.as_bytes()) == Secrets::named_in(text.as_bytes())).then_some(())
        };
        self.text == other.text
            || share_a_string(&self.strings, &other.strings)
            || fits(&self.text, &other.text).or_else(|| fits(&other.text, &self.text)).is_some()
    }
}

impl Difference {
    /// `None` if each item has its like on the other side.
    pub fn between(subject: Subject, recorded: Vec<Item>, live: Vec<Item>) -> Option<Self> {
        let (mut missing, mut extra) = (unpaired(&recorded, &live), unpaired(&live, &recorded));
        missing.truncate(MAX_ITEMS);
        extra.truncate(MAX_ITEMS);
        missing.retain(|item| take(&mut extra, |other| item.agrees_with(other)).is_none());
        Self { subject, missing, extra }.unless_empty()
    }

    /// A read shows in what the app does with the answer, so only one in another's place is a difference.
    pub fn unless_empty(self) -> Option<Self> {
        let sides = usize::from(!self.missing.is_empty()) + usize::from(!self.extra.is_empty());
        (sides > usize::from(self.subject == Subject::Reads)).then_some(self)
    }

    /// Others are of the whole replay, since an event may come a step later on another device.
    pub fn is_of_a_step(&self) -> bool {
        !matches!(
            self.subject,
            Subject::Toasts | Subject::Writes | Subject::Reads | Subject::Intents | Subject::Stored(_) | Subject::Lost
        )
    }

    pub fn step(&self) -> usize {
        self.missing.iter().chain(&self.extra).map(|item| item.step).min().unwrap_or_default()
    }

    /// For what was found to be private only after the step. That may be all that differed.
    pub fn redacted(mut self, redactor: &Redactor) -> Option<Self> {
        self.missing.iter_mut().chain(&mut self.extra).for_each(|item| item.text = redactor.reported_text(&item.text));
        if let Subject::State(name) | Subject::Drawing(name) | Subject::Stored(name) = &mut self.subject {
            *name = redactor.reported_text(name);
        }
        match self.subject {
            // Two views of one name may have swapped their states.
            Subject::State(_) if self.missing.len() > 1 => Some(self),
            _ => Self::between(self.subject, self.missing, self.extra),
        }
    }

    /// The one of another replay that is about the same thing.
    pub fn counterpart<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        let is_alike =
            |other: &&Self| other.subject == self.subject && (!self.is_of_a_step() || other.step() == self.step());
        others.iter().find(is_alike)
    }

    /// The part of it that a replay on another device shows too.
    pub fn shared_with(mut self, others: &[Self], is_translated: bool) -> Option<Self> {
        let other = self.counterpart(others)?;
        let is_in = |items: &[Item], item: &Item| items.iter().any(|one| one.agrees_with(item));
        let has_same_missing = self.missing.iter().any(|item| is_in(&other.missing, item));
        // What is new has other words in another language, other pixels on another screen, and may be volatile.
        let is_reworded = (is_translated && self.missing.is_empty()) || self.subject != Subject::Labels;
        self.missing.retain(|item| is_in(&other.missing, item));
        self.extra
            .retain(|item| is_in(&other.extra, item) || (!other.extra.is_empty() && (is_reworded || has_same_missing)));
        self.unless_empty()
    }
}

/// Removes the first item that passes.
pub(super) fn take(items: &mut Vec<Item>, test: impl Fn(&Item) -> bool) -> Option<Item> {
    items.iter().position(test).map(|index| items.remove(index))
}

fn unpaired(items: &[Item], others: &[Item]) -> Vec<Item> {
    let mut counts = HashMap::<&str, usize>::new();
    others.iter().for_each(|other| *counts.entry(&other.text).or_default() += 1);
    let is_unpaired =
        |item: &&Item| counts.get_mut(&*item.text).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    items.iter().filter(is_unpaired).cloned().collect()
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote_item = match self.subject {
            Subject::Labels | Subject::Order | Subject::Unreadable | Subject::Toasts => quote,
            _ => quote_data,
        };
        let [was, is] = [&self.missing, &self.extra].map(|items| items.first().map(|item| &item.text));
        let [recorded, live] = side_by_side([was, is], quote_item);
        let (does, does_not) = match &self.subject {
            Subject::State(name) => {
                let [was, is] = [was, is].map(|text| text.map_or("is otherwise", String::as_str));
                return write!(out, "{name} {is}, but in the recording it {was}");
            }
            Subject::Drawing(name) => return write!(out, "{name} draws another picture than in the recording"),
            Subject::Unreadable => {
                return write!(out, "{live} cannot be read, since it has the colour of its background");
            }
            Subject::Lost => {
                return write!(out, "the app sends or stores {recorded} on the recording's device, but not here");
            }
            Subject::Labels => ("the screen shows".to_owned(), "the screen lacks".to_owned()),
            Subject::Order => ("the order of the screen has".to_owned(), "the order of the screen lacks".to_owned()),
            Subject::Toasts => ("the app showed the toast".to_owned(), "the app did not show the toast".to_owned()),
            Subject::Writes | Subject::Reads => ("the app sent".to_owned(), "the app did not send".to_owned()),
            Subject::Intents => ("the app started".to_owned(), "the app did not start".to_owned()),
            Subject::Preferences(name) => {
                ["have", "lack"].map(|verb| format!("the preferences {} {verb}", quote(name))).into()
            }
            Subject::Watched(name) | Subject::Stored(name) => {
                ["has", "lacks"].map(|verb| format!("{} {verb}", quote(name))).into()
            }
        };
        match (was, is) {
            (Some(_), Some(_)) => write!(out, "{does} {live}, where the recording has {recorded}"),
            (Some(_), None) => write!(out, "{does_not} {recorded}, which the recording has"),
            (None, _) => write!(out, "{does} {live}, which is not in the recording"),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn of(subject: Subject, recorded: &[&str], live: &[&str]) -> Option<Difference> {
        let items = |texts: &[&str]| texts.iter().map(|text| Item::new(3, *text)).collect();
        Difference::between(subject, items(recorded), items(live))
    }

    #[test]
    fn items_are_counted_in_any_order() {
        assert_eq!(of(Subject::Writes, &["a", "b"], &["b", "a"]), None);
        let twice = of(Subject::Writes, &["POST /pay"], &["POST /pay", "POST /pay"]).unwrap();
        assert_eq!(twice.to_string(), "the app sent ‹POST /pay›, which is not in the recording");
    }

    #[test]
    fn a_hidden_credential_stands_for_any_value_and_no_more() {
        let recorded = format!("key={HIDDEN}&sum=10&sig={HIDDEN}");
        assert_eq!(of(Subject::Writes, &[&recorded], &["key=abc&sum=10&sig=1"]), None);
        assert!(of(Subject::Writes, &[&recorded], &["key=abc&sum=99&sig=1"]).is_some());
        assert!(of(Subject::Writes, &["password=${password}"], &[&format!("password={HIDDEN}")]).is_some());
    }

    #[test]
    fn a_read_differs_only_in_the_place_of_another() {
        assert_eq!(of(Subject::Reads, &["GET /a"], &["GET /a", "GET /b"]), None);
        assert!(of(Subject::Reads, &["GET /a"], &["GET /b"]).is_some());
    }

    #[test]
    fn another_device_shares_only_what_it_shows_too() {
        let on_the_phone = of(Subject::Labels, &["Total $42"], &["Total $4200"]).unwrap();
        let second_pane = of(Subject::Labels, &["Total $42"], &["Total $42", "Inbox"]).unwrap();
        assert_eq!(on_the_phone.clone().shared_with(&[second_pane], false), None);
        let also_wrong = of(Subject::Labels, &["Total $42"], &["Total $4200", "Inbox"]).unwrap();
        assert_eq!(on_the_phone.clone().shared_with(&[also_wrong], false), Some(on_the_phone));
    }
}
