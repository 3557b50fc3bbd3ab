//! What to type in a field.

use crate::options::InputRule;

const CLASS: i32 = 0xf;
const NUMBER: i32 = 2;
const PHONE: i32 = 3;
const DATE_TIME: i32 = 4;
const SIGNED: i32 = 0x1000;
const DECIMAL: i32 = 0x2000;
const VARIATION: i32 = 0xff0;
const URI: i32 = 0x10;
const EMAIL: [i32; 2] = [0x20, 0xd0];
const HUGE: &str = "99999999999";

/// Words in a field's id, hint or label, and a value that fits them.
const BY_WORD: [(&[&str], &str); 8] = [
    (&["mail"], "user@example.com"),
    (&["url", "link", "server", "website"], "https://example.com"),
    (&["phone", "mobile"], "5550100"),
    (&["date", "birthday"], "2026-01-15"),
    (&["zip", "postal"], "10115"),
    (&["city", "location"], "London"),
    (&["amount", "price", "count", "number", "quantity"], "5"),
    (&["search", "query", "filter"], "a"),
];

/// What is known of a text field.
pub(crate) struct Field<'a> {
    /// The field's id, its hint and the label before it.
    pub words: &'a str,
    /// An `android.text.InputType`, or zero.
    pub input_type: i32,
    pub is_password: bool,
    pub holds: &'a str,
}

impl Field<'_> {
    /// A value that the app should take, and then those at the edges, the likeliest to break it first.
    pub fn values(&self, rules: &[InputRule]) -> Vec<String> {
        if let Some(rule) = rules.iter().find(|rule| rule.field.is_in(self.words)) {
            return vec![rule.text.clone()];
        }
        let has = |flag| self.input_type & flag != 0;
        let owned = |values: &[&str]| values.iter().map(|&value| value.to_owned()).collect::<Vec<_>>();
        match self.input_type & CLASS {
            NUMBER => {
                let more = [has(SIGNED).then_some("-1"), has(SIGNED).then_some("-"), has(DECIMAL).then_some(".")];
                owned(&["5", HUGE, "", "0"].into_iter().chain(more.into_iter().flatten()).collect::<Vec<_>>())
            }
            PHONE => owned(&["5550100", HUGE, "", "+#"]),
            DATE_TIME => owned(&["2026-01-15", "99/99/9999", ""]),
            _ if self.is_password => owned(&["Explorer-42", ""]),
            _ => [owned(&[self.typical(), "", HUGE, "it's \"%s\" <é> \\ 😀", " "]), vec!["W".repeat(300)]].concat(),
        }
    }

    fn typical(&self) -> &'static str {
        let words = self.words.to_lowercase();
        let by_word = BY_WORD.iter().find(|(known, _)| known.iter().any(|word| words.contains(word)));
        match self.input_type & VARIATION {
            URI => "https://example.com",
            variation if EMAIL.contains(&variation) => "user@example.com",
            _ if self.holds.parse::<f64>().is_ok() && self.holds != HUGE => "5",
            _ => by_word.map_or("Retake", |found| found.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(words: &str, input_type: i32, rules: &[InputRule]) -> Vec<String> {
        Field { words, input_type, is_password: false, holds: "" }.values(rules)
    }

    #[test]
    fn a_field_gets_what_its_keyboard_could_type_and_a_rule_wins() {
        assert!(values("", NUMBER, &[]).concat().bytes().all(|byte| byte.is_ascii_digit()));
        assert!(values("", NUMBER | SIGNED, &[]).contains(&"-1".to_owned()));
        assert_eq!(values("Your E-Mail", 1, &[])[0], "user@example.com");
        assert_eq!(values("Your E-Mail", 1, &["mail=a=b".parse().unwrap()]), ["a=b"]);
    }
}
