//! What an app does that no layout changes: its toasts, requests and intents, and the data that it leaves.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use retake_privacy::{HIDDEN, Redactor};
use retake_recording::world::{Ignored, Kind, StreamEvent};

use super::difference::{Difference, Item, Subject};

/// Of one run. Later ones are not compared, on either side.
const MAX_EVENTS: usize = 2000;
const MAX_BODY_BYTES: usize = 32 << 10;
/// An HTTP client sets these by itself, and its next version may set them otherwise.
const CLIENT_HEADERS: [&str; 9] = [
    "Accept-Encoding",
    "Connection",
    "Content-Length",
    "Content-Type",
    "Host",
    "If-Modified-Since",
    "If-None-Match",
    "Transfer-Encoding",
    "User-Agent",
];
/// A shorter text occurs in data by chance.
const LEAST_TYPED_CHARS: usize = 4;
/// How the files of Android's and Google's libraries begin. They hold ids and times of the build.
const LIBRARIES: [&str; 8] = [
    ".",
    "com.google.",
    "androidx.",
    "android.",
    "google_",
    "profileInstalled",
    "profileinstaller_",
    "PersistedInstallation",
];

/// Those of a recording, or of a replay.
#[derive(Default)]
pub(crate) struct Outputs {
    by_subject: BTreeMap<Subject, Vec<Item>>,
    count: usize,
    /// When the app's data was read in the end. A recording that has none has no toasts or intents either.
    pub stored_at: Option<i64>,
}

impl Outputs {
    /// A request's body must have been decoded.
    pub fn note(&mut self, event: &StreamEvent, step: usize) {
        let data = |name| event.data.get(name).and_then(|value| value.as_str()).unwrap_or_default();
        let texts = |name| {
            event.data.get(name).and_then(|all| all.as_array()).into_iter().flatten().filter_map(|one| one.as_str())
        };
        let (subject, mut text) = match event.kind {
            Kind::Stored => return self.note_stored(event, step),
            _ if self.count == MAX_EVENTS => return,
            Kind::Shown => (Subject::Toasts, event.key.clone()),
            Kind::Sent => (Subject::Intents, event.key.clone()),
            Kind::Request | Kind::Exchange => {
                let line = if event.kind == Kind::Request {
                    format!("{} {}", data("method"), data("url"))
                } else {
                    event.key.clone()
                };
                let body = String::from_utf8_lossy(&event.bytes[..event.bytes.len().min(MAX_BODY_BYTES)]);
                let is_read = ["GET ", "HEAD ", "OPTIONS "].iter().any(|method| line.starts_with(method));
                let is_own =
                    |(name, _): &(&str, &str)| !CLIENT_HEADERS.iter().any(|other| name.eq_ignore_ascii_case(other));
                let headers: BTreeSet<_> = event
                    .headers()
                    .filter(is_own)
                    .map(|(name, value)| format!(" | {}: {value}", name.to_lowercase()))
                    .collect();
                let text = format!("{line} {body}").trim_end().to_owned() + &String::from_iter(headers);
                (if is_read { Subject::Reads } else { Subject::Writes }, text)
            }
            _ => return,
        };
        // A replayed app sends its own credentials as they really are.
        texts("own_stand_ins").filter(|it| !it.is_empty()).for_each(|stand_in| text = text.replace(stand_in, HIDDEN));
        self.count += 1;
        self.by_subject.entry(subject).or_default().push(Item {
            step,
            text,
            strings: texts("strings").map(str::to_owned).collect(),
        });
    }

    fn note_stored(&mut self, event: &StreamEvent, step: usize) {
        self.by_subject.retain(|subject, _| !matches!(subject, Subject::Stored(_)));
        self.stored_at = Some(event.at);
        for (place, text) in String::from_utf8_lossy(&event.bytes).lines().filter_map(|line| line.split_once('\t')) {
            self.by_subject.entry(Subject::Stored(place.to_owned())).or_default().push(Item::new(step, text));
        }
    }

    /// What of this recording's no layout may lose: each address that was written to, and each typed text that was kept.
    pub fn lost_in(&self, live: &Self, typed: &[&str], redactor: &Redactor, ignored: &[Ignored]) -> Option<Difference> {
        let addresses = |of: &Self| {
            let writes = of.by_subject.get(&Subject::Writes).into_iter().flatten();
            let address = |item: &Item| item.text.split([' ', '?']).take(2).collect::<Vec<_>>().join(" ");
            let mut seen = HashSet::new();
            writes
                .map(|item| Item::new(item.step, redactor.prose(&address(item))))
                .filter(|item| seen.insert(item.text.clone()))
                .collect()
        };
        // Another address in its place may differ only in an id.
        let unsent =
            Difference::between(Subject::Lost, addresses(self), addresses(live)).filter(|one| one.extra.is_empty());
        let keeper = |of: &Self, text: &str| {
            let kept =
                of.by_subject.iter().filter(|(subject, _)| matches!(subject, Subject::Writes | Subject::Stored(_)));
            kept.flat_map(|(_, items)| items).find(|item| item.text.contains(text)).map(|item| item.step)
        };
        let typed = typed.iter().filter(|text| text.chars().count() >= LEAST_TYPED_CHARS && !text.contains("${"));
        let unkept = typed.filter(|text| live.stored_at.is_some() && keeper(live, text).is_none());
        let unkept = unkept.filter_map(|text| Some(Item::new(keeper(self, text)?, *text)));
        let missing = unsent.into_iter().flat_map(|one| one.missing).chain(unkept);
        let missing = missing.filter(|item| live.count < MAX_EVENTS && !is_ignored(&item.text, ignored)).collect();
        Difference { subject: Subject::Lost, missing, extra: Vec::new() }.unless_empty()
    }

    /// This is the recording's. `last` is its last step.
    pub fn against(
        self,
        live: Self,
        last: usize,
        redactor: &Redactor,
        package: &str,
        ignored: &[Ignored],
    ) -> Vec<Difference> {
        let is_ignored = |text: &str| is_ignored(text, ignored);
        let is_compared = |subject: &&Subject| match subject {
            Subject::Stored(place) => {
                self.stored_at.and(live.stored_at).is_some()
                    && !is_ignored(place)
                    && !place.split('/').any(|name| is_a_librarys(name, package))
            }
            _ if self.count.max(live.count) == MAX_EVENTS => false,
            Subject::Writes | Subject::Reads => true,
            _ => self.stored_at.is_some(),
        };
        let items = |of: &Self, subject: &Subject| {
            let (mut seen, is_stored) = (HashSet::new(), matches!(subject, Subject::Stored(_)));
            let all = of.by_subject.get(subject).into_iter().flatten().filter(|item| !is_ignored(&item.text));
            let all = all.filter(|item| *subject != Subject::Reads || seen.insert(&item.text));
            // In a folder, an item begins with the name of its file.
            let is_folder = matches!(subject, Subject::Stored(place) if place.ends_with('/'));
            let all = all.filter(|item| !is_folder || !is_a_librarys(&item.text, package));
            let redacted = |item: &Item| Item {
                text: redactor.prose(&item.text),
                step: if is_stored { last } else { item.step },
                ..item.clone()
            };
            all.map(redacted).collect()
        };
        let subjects: BTreeSet<_> = self.by_subject.keys().chain(live.by_subject.keys()).filter(is_compared).collect();
        subjects
            .into_iter()
            .filter_map(|subject| Difference::between(subject.clone(), items(&self, subject), items(&live, subject)))
            .collect()
    }
}

fn is_ignored(text: &str, ignored: &[Ignored]) -> bool {
    ignored.iter().any(|one| matches!(one, Ignored::Key(name) if text.contains(name)))
}

pub(super) fn is_a_librarys(file: &str, package: &str) -> bool {
    LIBRARIES.iter().any(|start| file.starts_with(start)) && !file.starts_with(package)
}
