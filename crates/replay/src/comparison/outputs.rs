//! What an app does that no layout changes: its toasts, requests and intents, and the data that it leaves.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use retake_privacy::{HIDDEN, Redactor};
use retake_recording::world::{Ignored, Kind, StreamEvent};

use super::difference::{Difference, Item, Subject};

/// Of one run. Later ones are not compared, on either side.
const MAX_EVENTS: usize = 2000;
const MAX_BODY_BYTES: usize = 32 << 10;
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
                (if is_read { Subject::Reads } else { Subject::Writes }, format!("{line} {body}").trim_end().to_owned())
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

    /// This is the recording's. `last` is its last step.
    pub fn against(
        self,
        live: Self,
        last: usize,
        redactor: &Redactor,
        package: &str,
        ignored: &[Ignored],
    ) -> Vec<Difference> {
        let is_ignored =
            |text: &str| ignored.iter().any(|one| matches!(one, Ignored::Key(name) if text.contains(name)));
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

pub(super) fn is_a_librarys(file: &str, package: &str) -> bool {
    LIBRARIES.iter().any(|start| file.starts_with(start)) && !file.starts_with(package)
}
