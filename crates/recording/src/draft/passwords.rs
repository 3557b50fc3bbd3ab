//! Names what is typed in password fields, so that the journal holds placeholders.

use retake_privacy::{Redactor, Secrets};

use crate::screen::Node;

/// The state of the password that is being typed, or is about to be.
#[derive(Default)]
pub(super) struct Passwords {
    /// The name that the host gave to the next one.
    announced: Option<String>,
    /// What the next password field will hold, if that is no secret.
    disclosed: Option<String>,
    typing: Option<Typing>,
}

struct Typing {
    name: String,
    /// The text so far, if only the agent knows it, as it does when a tester records.
    content: Option<String>,
    is_announced: bool,
}

impl Passwords {
    pub fn announce(&mut self, name: &str) {
        (self.announced, self.disclosed) = (Some(name.to_owned()), None);
    }

    pub fn disclose(&mut self, text: &str) {
        self.disclosed = Some(text.to_owned());
    }

    /// What the journal is to say that a field holds. The agent gives no text where it cannot read a password.
    pub fn content(&mut self, field: Option<&Node>, text: Option<String>, redactor: &mut Redactor) -> String {
        let is_password = field.is_none_or(|field| field.password);
        let plain = text.clone().filter(|text| !is_password || text.is_empty()).or_else(|| self.disclosed.clone());
        if let Some(plain) = plain {
            self.typing = None;
            redactor.learn_typed(&plain);
            return plain;
        }
        let named = |name, is_announced| Typing { name, content: None, is_announced };
        let typing = self.announced.take().map(|name| named(name, true)).or(self.typing.take());
        let typing = self.typing.insert(typing.unwrap_or_else(|| named(redactor.reserve_secret(field), false)));
        if let Some(text) = text.filter(|_| !typing.is_announced) {
            redactor.set_unfinished_secret(&typing.name, typing.content.insert(text));
        }
        Secrets::placeholder(&typing.name)
    }

    /// Something else has happened, so the password is whole, however short.
    pub fn end_typing(&mut self, redactor: &mut Redactor) {
        if let Some(Typing { name, content: Some(content), .. }) = self.typing.take() {
            redactor.set_secret(&name, &content);
        }
    }
}
