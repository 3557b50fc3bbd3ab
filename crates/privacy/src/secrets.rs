//! Values that are never stored. `${NAME}` stands in their place.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::encodings::{Edit, Replacement, Search, apply, pattern};
use crate::needles::{AS_IT_IS, Needle, Needles};

/// A value of fewer letters and digits than this occurs within other words by chance.
pub(crate) const DISTINCT_CHARS: usize = 4;

type Change = fn(&str) -> String;

/// What apps make of a value before they use it, by the name that follows `|` in a placeholder.
const CHANGES: [(&str, Change); 3] =
    [("trim", |value| value.trim().to_owned()), ("lower", str::to_lowercase), ("upper", str::to_uppercase)];

pub(crate) static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{(\w+)(?:\|[a-z]+)?\}"));

/// The values of secrets, by name.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    pub fn placeholder(name: &str) -> String {
        format!("${{{name}}}")
    }

    /// The names of the placeholders in some data, in any encoding.
    pub fn named_in(data: &[u8]) -> BTreeSet<String> {
        let name = |found: regex::bytes::Captures| Edit { range: found.get_match().range(), with: found[1].to_vec() };
        let find = |text: &[u8]| PLACEHOLDER.captures_iter(text).map(name).collect();
        let found = Search { replacement: Replacement::Plain, find: &find, shortest: "${a}".len() }.run(data);
        found.into_iter().map(|edit| String::from_utf8_lossy(&edit.with).into_owned()).collect()
    }

    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_owned(), value.to_owned());
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn name_of(&self, value: &str) -> Option<&str> {
        self.iter().find(|&(_, known)| known == value).map(|(name, _)| name)
    }

    /// A name that no secret has yet, made of a field's id: `pin`, `pin_2`, or `password` for a field with none.
    pub(crate) fn name_for(id: Option<&str>, is_taken: impl Fn(&str) -> bool) -> String {
        let is_word =
            |id: &&str| (1..=64).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let base = id.filter(is_word).unwrap_or("password");
        let numbered = (2..).map(|number| format!("{base}_{number}"));
        [base.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).expect("the numbers do not end")
    }

    /// Keeps a value under its name here, or else under a new one that is made of `id` and is not `taken`.
    pub fn adopt(&mut self, id: Option<&str>, value: &str, taken: &[String]) -> String {
        let is_taken = |name: &str| self.contains(name) || taken.iter().any(|other| other == name);
        let name = self.name_of(value).map_or_else(|| Self::name_for(id, is_taken), str::to_owned);
        self.insert(&name, value);
        name
    }

    /// Puts each secret's value in the place of its placeholder, in text that is to be typed or opened.
    pub fn reveal(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.reveal_data(text.as_bytes())).into_owned()
    }

    /// Undoes [`Redactor::data`](crate::Redactor::data), as far as secrets go.
    pub fn reveal_data(&self, data: &[u8]) -> Vec<u8> {
        apply(data, self.revealing().search(data, Replacement::Encoded, AS_IT_IS))
    }

    /// Returns each form of each value, with its placeholder. The value as it is comes first.
    pub(crate) fn forms(&self) -> impl Iterator<Item = (String, &str, String)> {
        let plain = self.iter().map(|(name, value)| (value.to_owned(), name, Self::placeholder(name)));
        plain.chain(self.iter().flat_map(|(name, value)| {
            CHANGES.map(|(change, apply)| (apply(value), name, Self::placeholder(&format!("{name}|{change}"))))
        }))
    }

    fn revealing(&self) -> Needles {
        self.forms().map(|(value, _, placeholder)| Needle::new(&placeholder, &value, 0)).collect()
    }
}

impl FromIterator<(String, String)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.names()).finish()
    }
}
