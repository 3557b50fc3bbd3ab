//! Takes the passwords that a script spells out from it, before it is stored. No screen tells which fields take one, so
//! the script's own names must, or the look of the text.

use retake_privacy::{Redactor, Secrets, looks_like_a_password, names_a_secret};
use serde_json::Value;

use super::{Command, Op};
use crate::recording::Recording;
use crate::selector::Selector;

/// A text that is typed, with what the script calls the field or the variable that it is for.
struct Password<'a> {
    name: Option<&'a str>,
    value: &'a str,
}

impl Recording {
    /// A copy of a script with a placeholder for each password, and their values. `None` if it spells none out.
    ///
    /// `name` is given the script's own name for each, if it has one, and the value. It gives the secret's name.
    pub fn without_passwords(&self, mut name: impl FnMut(Option<&str>, &str) -> String) -> Option<(Self, Secrets)> {
        let commands = self.to_flow()?.commands;
        let (mut found, mut secrets) = (Vec::new(), Secrets::default());
        find(&commands, &self.private_variables, &mut None, &mut found);
        for Password { name: own, value } in found {
            if secrets.name_of(value).is_none() {
                secrets.insert(&name(own, value), value);
            }
        }
        let redactor = Redactor::new(secrets.clone());
        let mut copy = Self::new(self.header.clone(), self.steps.clone());
        (copy.name, copy.crash, copy.state) = (self.name.clone(), self.crash.clone(), self.state.clone());
        for step in copy.steps.iter_mut().filter(|_| !secrets.is_empty()) {
            let mut fields = serde_json::to_value(&step.action).expect("an action is plain data");
            redact(&mut fields, &redactor, false);
            step.action = serde_json::from_value(fields).expect("only its texts have changed");
        }
        copy.header.secrets.extend(secrets.names().map(str::to_owned));
        (!secrets.is_empty()).then_some((copy, secrets))
    }
}

/// Collects the passwords that the commands type. `field` is what was tapped last, while nothing else may have taken
/// the focus.
fn find<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    variables: &'a Secrets,
    field: &mut Option<&'a Selector>,
    found: &mut Vec<Password<'a>>,
) {
    for command in commands {
        match &command.op {
            Op::Tap { place, .. } | Op::LongPress { place, .. } => *field = place.selector.as_ref(),
            Op::SetText { field: own, .. } => *field = Some(own),
            Op::Key { .. } | Op::Keys { .. } | Op::Gesture { .. } | Op::System(_) => *field = None,
            Op::Group { commands, .. } | Op::Retry { commands, .. } => find(commands, variables, field, found),
            _ => {}
        }
        let (Op::Type { text } | Op::SetText { text, .. } | Op::SetClipboard { text }) = &command.op else { continue };
        let mut names = field.iter().flat_map(|field| [&field.id, &field.text]).flatten().chain(&command.label);
        // After "Forgot your password?" comes an address.
        let is_address =
            text.split_once('@').is_some_and(|(_, host)| host.contains('.')) && !looks_like_a_password(text);
        let is_named = names.any(|name| names_a_secret(name)) && !is_address;
        // In a field that is called something else, `TestUser1` is more likely a user's name.
        let has_the_look = looks_like_a_password(text) && (field.is_none() || !text.chars().all(char::is_alphanumeric));
        if let Some(name) = variables.name_of(text) {
            found.push(Password { name: Some(name), value: text });
        } else if (is_named || has_the_look) && !text.is_empty() && !text.contains("${") {
            let id = field.and_then(|field| field.id.as_deref()).filter(|_| is_named);
            found.push(Password { name: id.and_then(|id| id.rsplit('/').next()), value: text });
        }
    }
}

/// A selector that reads `Password` names the field, whatever is typed in it.
fn redact(fields: &mut Value, redactor: &Redactor, is_selector: bool) {
    match fields {
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, redactor, is_selector)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("text", Value::String(text))
                        if is_selector && names_a_secret(text) && text.chars().all(char::is_alphabetic) => {}
                    ("text" | "link" | "label" | "pattern", Value::String(text)) => *text = redactor.data_text(text),
                    (name, field) => redact(field, redactor, is_selector || ["selector", "field"].contains(&name)),
                }
            }
        }
        _ => {}
    }
}
