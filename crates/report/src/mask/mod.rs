//! What a share link hides, in text, trees and frames alike. When in doubt, it hides.

mod screen;
mod words;

use serde::{Deserialize, Serialize};

use crate::{ReplayReport, StepReport};
use words::Words;

/// What stands in for hidden text, whatever its length.
pub const HIDDEN: &str = "•••";

/// What to hide besides passwords, which are always hidden.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Masking {
    /// What was typed, in its field and wherever its words come up again. The default is true.
    pub typed: bool,
    /// Every text of the app's, and its log.
    pub all_text: bool,
    pub images: bool,
    pub logs: bool,
    /// The bodies and queries of requests. The default is true.
    pub request_bodies: bool,
    /// Texts whose words are hidden as typed ones are.
    pub phrases: Vec<String>,
}

impl Default for Masking {
    fn default() -> Self {
        Self { typed: true, all_text: false, images: false, logs: false, request_bodies: true, phrases: Vec::new() }
    }
}

/// A [`Masking`] for one replay. The default hides nothing.
#[derive(Debug, Clone, Default)]
pub struct Mask {
    is_for_outsiders: bool,
    words: Words,
    fields: bool,
    secrets: bool,
    all_text: bool,
    images: bool,
    logs: bool,
    request_bodies: bool,
}

impl Mask {
    pub fn new(masking: &Masking, replay: &ReplayReport) -> Self {
        let typed = replay.typed.as_deref();
        let (secrets, plain): (Vec<_>, Vec<_>) = typed.unwrap_or_default().iter().partition(|text| has_secret(text));
        let own_words = plain.into_iter().cloned().chain(secrets.iter().map(|text| without_secrets(text)));
        // If it is not known what was typed, it may be anywhere.
        let all_text = masking.all_text || (masking.typed && typed.is_none());
        Self {
            is_for_outsiders: true,
            words: Words::of(own_words.filter(|_| masking.typed).chain(masking.phrases.iter().cloned())),
            fields: masking.typed && typed.is_none_or(|typed| !typed.is_empty()),
            secrets: !secrets.is_empty() || typed.is_none(),
            all_text,
            images: masking.images,
            logs: masking.logs || all_text,
            request_bodies: masking.request_bodies || all_text,
        }
    }

    pub fn hides_nothing(&self) -> bool {
        !(self.hides_text() || self.images || self.logs)
    }

    /// They see only what was on the screen and in the log, never what the app has stored.
    pub fn is_for_outsiders(&self) -> bool {
        self.is_for_outsiders
    }

    pub fn hides_logs(&self) -> bool {
        self.logs
    }

    fn hides_text(&self) -> bool {
        self.fields || self.secrets || self.all_text || !self.words.is_empty()
    }

    /// For a name that a member chose.
    pub fn name(&self, name: &str) -> String {
        self.words.hide(name)
    }

    /// For text that is all the app's.
    fn text(&self, text: &str) -> String {
        if self.all_text && !text.is_empty() { HIDDEN.to_owned() } else { self.words.hide(text) }
    }

    /// For a sentence of ours, in which the app's text is quoted. That text may have quotes of its own.
    fn sentence(&self, sentence: &mut String) {
        if let Some((first, last)) = sentence.find('"').zip(sentence.rfind('"')).filter(|(first, last)| first < last) {
            sentence.replace_range(first + 1..last, &self.text(&sentence[first + 1..last]));
        } else if sentence.starts_with("Press ") && sentence.contains("key ") && self.hides_text() {
            // A log of a keyboard spells out what was typed.
            *sentence = format!("Press {HIDDEN}");
        }
    }

    /// For a line that may name a URL. What is encoded in one could be a hidden word in another spelling.
    fn traffic(&self, line: &mut String) {
        let piece = |piece: &str| match piece.split_once("://") {
            Some((scheme, _)) if self.all_text => format!("{scheme}://{HIDDEN}"),
            Some((scheme, rest)) => {
                let (path, query) = rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query)));
                let query =
                    query.map(|query| if self.request_bodies { HIDDEN.to_owned() } else { self.encoded(query) });
                let path: Vec<String> = path.split('/').map(|part| self.encoded(part)).collect();
                format!("{scheme}://{}{}", path.join("/"), query.map(|query| format!("?{query}")).unwrap_or_default())
            }
            None => self.words.hide(piece),
        };
        *line = line.split(' ').map(piece).collect::<Vec<_>>().join(" ");
    }

    fn encoded(&self, text: &str) -> String {
        if self.hides_text() && (text.contains('%') || text.contains("\\u")) {
            HIDDEN.to_owned()
        } else {
            self.words.hide(text)
        }
    }

    /// Takes whole lines. Their times stay, since hiding a known text would tell what it is.
    pub fn log(&self, log: &str) -> String {
        let line = |line: &str| {
            let start = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit() || " .".contains(c)).len();
            let (time, rest) = line.split_at(if line[..start].ends_with(' ') && start <= 12 { start } else { 0 });
            format!("{time}{}", self.words.hide(rest))
        };
        if self.logs { String::new() } else { log.split_inclusive('\n').map(line).collect() }
    }

    pub fn report(&self, report: &mut ReplayReport) {
        report.typed = None;
        report.notices.iter_mut().for_each(|notice| self.traffic(notice));
        report.reason.iter_mut().for_each(|reason| self.sentence(reason));
        report.log.take_if(|_| self.logs);
        if let Some(crash) = &mut report.crash {
            crash.message = crash.message.as_deref().map(|message| self.text(message));
            let line = |line: &str| if is_stack_frame(line) { line.to_owned() } else { self.text(line) };
            crash.stack = crash.stack.split('\n').map(line).collect::<Vec<_>>().join("\n");
        }
        report.steps.iter_mut().for_each(|step| self.step(step));
    }

    pub fn step(&self, step: &mut StepReport) {
        let adaptations = step.adaptations.iter_mut().map(|adaptation| &mut adaptation.description);
        let notes = step.reason.iter_mut().chain(&mut step.matched).chain(&mut step.differences);
        notes.chain(adaptations).chain([&mut step.description]).for_each(|sentence| self.sentence(sentence));
        for happening in &mut step.happenings {
            self.traffic(&mut happening.text);
            happening.body = happening
                .body
                .as_deref()
                .map(|body| if self.request_bodies { HIDDEN.to_owned() } else { self.encoded(body) });
        }
        // No frame shows them, so a sharer cannot have seen what they hold.
        step.snapshots.retain(|_| !self.is_for_outsiders);
        // Where the fingers went tells what was entered on a keypad of the app's own.
        step.touch.take_if(|_| self.all_text);
    }
}

fn has_secret(text: &str) -> bool {
    text.contains("${")
}

fn without_secrets(text: &str) -> String {
    let mut pieces = text.split("${");
    let first = pieces.next();
    first
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `\tat app.Cart.total(Cart.java:10)`, which names only code.
fn is_stack_frame(line: &str) -> bool {
    let call = line.strip_prefix("\tat ").and_then(|call| call.strip_suffix(')')?.split_once('('));
    call.is_some_and(|(method, place)| !method.contains(' ') && place.split(' ').count() <= 2)
}
