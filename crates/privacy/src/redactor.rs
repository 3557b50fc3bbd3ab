//! Keeps secrets and credentials out of all that one run of an app stores.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use retake_screen::{DrawnText, Frame, Node, Screen, Tree};

use crate::credentials::{self, Credentials, Direction, KnownCredential, ShownCredential};
use crate::encodings::{Edit, Escaping, Replacement, apply, apply_to_text, is_text, resolve};
use crate::names::Meaning;
use crate::needles::{AS_IT_IS, Needle, Needles};
use crate::secrets::{DISTINCT_CHARS, PLACEHOLDER, Secrets};
use crate::shown::{self, without_spacing};
use crate::{HIDDEN, fields, glyphs};

/// A credential of fewer letters and digits than this occurs within other words by chance.
const DISTINCT_CREDENTIAL_CHARS: usize = 8;
/// What screens of recording formats 1 and 2 have in the place of any password.
pub(crate) const BULLETS: &str = "••••";

/// The filter for all that a run stores. It learns secrets and credentials as a run goes on, and takes them out of the
/// data that it is given.
#[derive(Debug, Default)]
pub struct Redactor {
    secrets: Secrets,
    /// What each secret was while it was still being typed, with its name.
    earlier: BTreeMap<String, String>,
    credentials: Credentials,
    keeps_credentials: bool,
    has_bullets: bool,
    /// The app's own credentials that the recording under replay showed.
    expected: Vec<ShownCredential>,
    /// The credentials that the screens of the recording under way have shown, by their stand-ins.
    shown: RefCell<BTreeMap<String, ShownCredential>>,
    is_late: bool,
    has_adopted: bool,
    /// The app has been given a secret, and so may draw it.
    has_revealed: bool,
    needles: [OnceCell<Needles>; 4],
}

/// What the text is for, which decides what is taken out of it and what is put in.
#[derive(Clone, Copy)]
enum Purpose {
    /// An app gets it back. Placeholders and stand-ins.
    Data,
    /// A replay compares it with the recording. Placeholders.
    Comparing,
    /// A recording holds it, for a replay to compare with. Placeholders and stand-ins.
    Recording,
    /// Text that only people read, which gets placeholders and [`HIDDEN`].
    Reading,
}

impl Redactor {
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }

    /// Makes it take only secrets out of a recording's data from now on.
    pub fn keep_credentials(&mut self) {
        self.keeps_credentials = true;
    }

    /// Makes live screens comparable with those of a recording, which may have bullets for passwords.
    pub fn compare_with(&mut self, shown: &[ShownCredential], has_bullets: bool) {
        (self.expected, self.has_bullets) = (shown.to_vec(), has_bullets);
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Returns the credentials that its screens have shown, for the recording's header.
    pub fn shown_credentials(&self) -> Vec<ShownCredential> {
        self.shown.borrow().values().cloned().collect()
    }

    /// Whether it has learnt something, since it was last asked, that data which it has already redacted may hold.
    pub fn take_lateness(&mut self) -> bool {
        std::mem::take(&mut self.is_late) | std::mem::take(&mut self.credentials.is_late)
    }

    /// Whether it knows more than the secrets that it began with. Any text from before may then hold that.
    pub fn has_learnt(&self) -> bool {
        self.has_adopted || !self.credentials.known.is_empty()
    }

    pub fn set_secret(&mut self, name: &str, value: &str) {
        let earlier = self.secrets.iter().find(|&(other, _)| other == name).map(|(_, earlier)| earlier.to_owned());
        self.has_revealed = true;
        if earlier.as_deref() != Some(value) {
            self.earlier
                .extend(earlier.filter(|earlier| !earlier.is_empty()).map(|earlier| (earlier, name.to_owned())));
            self.secrets.insert(name, value);
            (self.is_late, self.has_adopted, self.needles) = (true, true, Default::default());
        }
    }

    /// Keeps what a password field is to hold as a secret, under a name made from that field unless it has one.
    pub fn adopt_secret(&mut self, value: &str, field: &Node) -> String {
        let name = self.secrets.name_of(value).map(str::to_owned).unwrap_or_else(|| self.reserve_secret(Some(field)));
        self.set_secret(&name, value);
        name
    }

    /// Makes a secret that is empty so far, for what is about to be typed in this field, and gives its name.
    pub fn reserve_secret(&mut self, field: Option<&Node>) -> String {
        let id = field.and_then(|field| field.id().or(field.tag.as_deref()));
        let name = Secrets::name_for(id, |name| self.secrets.contains(name));
        self.set_secret(&name, "");
        name
    }

    /// Puts secrets in the place of their placeholders, in text that the app is about to be given.
    pub fn reveal(&mut self, text: &str) -> String {
        let revealed = self.secrets.reveal(text);
        self.has_revealed |= revealed != text;
        revealed
    }

    /// Notes what a password field holds for now. Until it is long enough, it would be mistaken for other text.
    pub fn set_unfinished_secret(&mut self, name: &str, value: &str) {
        if value.chars().count() >= DISTINCT_CHARS {
            self.set_secret(name, value);
        }
    }

    pub fn learn_data(&mut self, direction: Direction, data: &[u8]) {
        self.learn(|credentials| credentials.learn_data(direction, data));
    }

    pub fn learn_header(&mut self, direction: Direction, name: &str, value: &str) {
        self.learn(|credentials| credentials.learn_header(direction, name, value));
    }

    pub fn learn_field(&mut self, direction: Direction, name: &str, value: &str) {
        self.learn(|credentials| credentials.learn_field(direction, name, value));
    }

    /// Reads a file of the app's saved data.
    pub fn learn_file(&mut self, content: &[u8]) {
        self.learn(|credentials| credentials.learn_file(content));
    }

    pub fn learn_log(&mut self, line: &str) {
        self.learn(|credentials| credentials.learn_prose(line));
    }

    /// Takes bytes that the app drew for a key or a nonce.
    pub fn learn_key(&mut self, bytes: &[u8]) {
        self.learn(|credentials| credentials.add(Direction::Received, bytes));
    }

    /// Notes text that was typed outside a password field. It is a credential if the app goes on to send it as one.
    pub fn learn_typed(&mut self, text: &str) {
        self.credentials.note_received(text.as_bytes());
    }

    /// Takes what the app itself has put in password fields.
    pub fn learn_screen(&mut self, screen: &Screen) {
        for content in screen.nodes().filter_map(|(_, node)| password_of(node)) {
            let is_typed = self.secrets.name_of(content).is_some()
                || self.earlier.contains_key(content)
                || self.credentials.was_received(content.as_bytes());
            if !is_typed && content.chars().count() >= DISTINCT_CHARS {
                let count = self.credentials.known.len();
                self.learn(|credentials| credentials.add(Direction::Sent, content.as_bytes()));
                self.is_late |= self.credentials.known.len() > count;
            }
        }
    }

    /// Whether it has met more credentials than it can keep, and so has let some through.
    pub fn is_full(&self) -> bool {
        self.credentials.is_full()
    }

    fn learn(&mut self, learn: impl FnOnce(&mut Credentials)) {
        let count = self.credentials.known.len();
        if !self.keeps_credentials {
            learn(&mut self.credentials);
        }
        if self.credentials.known.len() > count {
            for purpose in [Purpose::Data, Purpose::Recording, Purpose::Reading] {
                self.needles[purpose as usize].take();
            }
        }
    }

    /// Redacts data that an app gets back in a replay: a URL, a header, a body or a file. What stands in the place of
    /// a value is encoded as that was, and [`Secrets::reveal_data`] brings secrets back.
    pub fn data(&self, data: &[u8]) -> Vec<u8> {
        let mut edits = self.needles(Purpose::Data).search(data, Replacement::Encoded, AS_IT_IS);
        if !self.earlier.is_empty() {
            edits.extend(fields::of_data(data).filter_map(|field| {
                Some(Edit { range: field.range, with: Secrets::placeholder(self.earlier.get(&field.value)?).into() })
            }));
        }
        apply(data, edits)
    }

    pub fn data_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.data(text.as_bytes())).into_owned()
    }

    /// Redacts one of the contents that a field went through. The start of a credential becomes that of its stand-in.
    pub fn typed(&self, content: &str, last_content: &str) -> String {
        let (whole, is_start) = (self.data_text(last_content), last_content.starts_with(content));
        match whole.get(..content.len()).filter(|_| whole.len() == last_content.len()) {
            _ if !is_start || whole == last_content => self.data_text(content),
            Some(start) if !PLACEHOLDER.is_match(whole.as_bytes()) => start.to_owned(),
            _ if last_content.bytes().zip(whole.bytes()).take(content.len()).all(|(a, b)| a == b) => content.to_owned(),
            _ => whole,
        }
    }

    /// The stand-ins in redacted data for which a replayed app has the real values, since they are its own.
    pub fn own_stand_ins(&self, redacted: &[u8]) -> BTreeSet<String> {
        let own = self.credentials.known.values().filter(|known| known.is_own && is_text(&known.stand_in));
        let own: Needles = own
            .map(|known| Needle { value: known.stand_in.clone(), with: known.stand_in.clone(), is_short: false })
            .collect();
        let found = own.search(redacted, Replacement::Plain, AS_IT_IS);
        found.into_iter().map(|edit| String::from_utf8_lossy(&edit.with).into_owned()).collect()
    }

    /// Redacts text that is to be compared with a screen that [`Self::live_screen`] has redacted.
    pub fn label(&self, text: &str) -> String {
        self.with_bullets(apply_to_text(text, self.find(text, Purpose::Comparing)))
    }

    /// Redacts text that is to be compared with a screen that [`Self::recorded_screen`] has redacted.
    pub fn recorded_text(&self, text: &str) -> String {
        apply_to_text(text, self.find(text, Purpose::Recording))
    }

    /// Redacts text for a report that quotes the screen, such as a step in words.
    pub fn reported_text(&self, text: &str) -> String {
        apply_to_text(text, self.find(text, Purpose::Reading))
    }

    /// Redacts text that may quote any of the app's data: a line of the log, an exception's message, a request.
    pub fn prose(&self, text: &str) -> String {
        let text = self.reported_text(text);
        apply_to_text(&text, spot(&text))
    }

    /// Redacts a screen for matching and judging. It keeps credentials, which in a replay are stand-ins already.
    pub fn live_screen(&self, screen: &mut Screen) {
        self.screen(screen, Purpose::Comparing);
        let texts = screen.nodes().flat_map(|(_, node)| glyphs::texts(node));
        let text = texts.chain(screen.preferences.values().map(String::as_str)).filter(|_| !self.expected.is_empty());
        let text = text.collect::<Vec<_>>().join("\n");
        let needle = |one: &ShownCredential| {
            let value = String::from_utf8_lossy(one.find(text.as_bytes())?);
            Some(Needle::new(&value, &one.stand_in, DISTINCT_CREDENTIAL_CHARS))
        };
        let own: Needles = self.expected.iter().filter_map(needle).collect();
        if !own.is_empty() {
            edit(screen, &|text| shown::find(text, &own, AS_IT_IS));
        }
        if self.has_bullets {
            edit(screen, &placeholders_as_bullets);
        }
    }

    /// Redacts a screen for a recording.
    pub fn recorded_screen(&self, screen: &mut Screen) {
        self.screen(screen, Purpose::Recording);
    }

    /// Redacts a screen for a report.
    pub fn reported_screen(&self, screen: &mut Screen) {
        self.screen(screen, Purpose::Reading);
    }

    /// Covers secrets and credentials in a frame. `screen` is of the same instant, and may be redacted already.
    pub fn frame(&self, frame: &mut Frame, screen: &Screen) {
        let fields: Vec<_> = screen.nodes().map(|(_, node)| node).filter(|node| node.password).collect();
        if self.needles(Purpose::Reading).is_empty() && fields.is_empty() {
            return;
        }
        if frame.text.is_some() {
            let find =
                |text: &str, is_resource| if is_resource { Vec::new() } else { self.find(text, Purpose::Reading) };
            return glyphs::cover_glyphs(frame, screen, &find, &|run| self.in_password_field(run, &fields));
        }
        let mut redacted = screen.clone();
        self.reported_screen(&mut redacted);
        let Some(tree) = Tree::new(redacted).ok().filter(|tree| tree.display() == glyphs::whole(frame)) else {
            return glyphs::cover(frame, glyphs::whole(frame));
        };
        let is_redacted = |text: &str| PLACEHOLDER.is_match(text.as_bytes()) || text.contains(HIDDEN);
        glyphs::cover_nodes(frame, &tree, |_, node| node.password || glyphs::texts(node).any(is_redacted));
        if self.has_revealed {
            glyphs::cover_unread_text(frame, &tree);
        }
    }

    /// Whether [`Self::frame`] may have more to cover in a frame that it has covered before, going by its text.
    pub fn finds_more(&self, runs: &[DrawnText]) -> bool {
        let lines: Vec<_> = runs.iter().map(|run| run.text.as_str()).collect();
        !self.find(&lines.join("\n"), Purpose::Reading).is_empty()
    }

    /// A password field shows its latest character for a moment, and all of them on request.
    fn in_password_field(&self, run: &DrawnText, fields: &[&Node]) -> Vec<Edit> {
        let is_masked = |c: char| "•●∙*\u{feff}".contains(c);
        let is_label =
            |field: &Node| field.hint.iter().chain(&field.description).any(|it| it.contains(run.text.trim()));
        let is_content = run.text.contains(is_masked)
            || run.text.chars().count() < DISTINCT_CHARS
            || self.secrets.iter().any(|(_, value)| value.contains(run.text.trim()));
        let is_own = is_content && fields.iter().any(|field| glyphs::lies_in(run, field) && !is_label(field));
        let shown = run.text.match_indices(|c| is_own && !is_masked(c));
        shown.map(|(at, c)| Edit { range: at..at + c.len(), with: Vec::new() }).collect()
    }

    fn screen(&self, screen: &mut Screen, purpose: Purpose) {
        for node in screen.windows.iter_mut().flat_map(|window| &mut window.nodes) {
            node.text.take_if(|_| node.password);
        }
        screen.preferences.retain(|key, value| {
            let name = key.split_once('/').map_or(key.as_str(), |(_, name)| name);
            let is_flag = matches!(value.as_str(), "true" | "false");
            is_flag || !(Meaning::of(name).is_private() || credentials::is_credential(Direction::Received, name, value))
        });
        if !self.needles(purpose).is_empty() {
            edit(screen, &|text| self.find(text, purpose));
            // Selectors name tags as the app has them.
            if !matches!(purpose, Purpose::Comparing) {
                glyphs::edit_tags(screen, &|tag| self.find(tag, purpose));
            }
        }
    }

    fn with_bullets(&self, text: String) -> String {
        if self.has_bullets { apply_to_text(&text, placeholders_as_bullets(&text)) } else { text }
    }

    fn find(&self, text: &str, purpose: Purpose) -> Vec<Edit> {
        let edits = shown::find(text, self.needles(purpose), AS_IT_IS);
        if matches!(purpose, Purpose::Recording) && !edits.is_empty() {
            for (value, known) in self.credentials.known.iter().filter(|(_, known)| known.is_own) {
                if edits.iter().any(|edit| edit.with == known.stand_in) {
                    let shown = ShownCredential::new(&known.stand_in, value);
                    self.shown.borrow_mut().insert(shown.stand_in.clone(), shown);
                }
            }
        }
        edits
    }

    fn needles(&self, purpose: Purpose) -> &Needles {
        self.needles[purpose as usize].get_or_init(|| {
            let is_data = matches!(purpose, Purpose::Data);
            let mut needles = Vec::new();
            // Two secrets may have one value, which must then read the same whichever of them a recording names.
            let first_name: BTreeMap<_, _> = self
                .secrets
                .iter()
                .map(|(name, value)| (name, self.secrets.name_of(value).filter(|_| !value.is_empty()).unwrap_or(name)))
                .collect();
            for (value, name, placeholder) in self.secrets.forms() {
                let with = if is_data { placeholder.clone() } else { Secrets::placeholder(first_name[name]) };
                needles.push(Needle::new(&value, &with, DISTINCT_CHARS));
                needles.extend((!is_data).then(|| Needle::new(&without_spacing(&value), &with, DISTINCT_CHARS)));
                // A secret may be a part of a placeholder.
                needles.push(Needle::new(&placeholder, &with, 0));
            }
            let known = self.credentials.known.iter().filter(|_| !matches!(purpose, Purpose::Comparing));
            let (own, given): (Vec<_>, Vec<_>) = known.partition(|(_, known)| known.is_own);
            let add = |needles: &mut Vec<Needle>, (value, known): (&Vec<u8>, &KnownCredential)| {
                let with = if matches!(purpose, Purpose::Reading) { HIDDEN.into() } else { known.stand_in.clone() };
                let text = String::from_utf8_lossy(value);
                let is_short = Needle::new(&text, "", DISTINCT_CREDENTIAL_CHARS).is_short;
                needles.push(Needle { value: value.clone(), with: with.clone(), is_short });
                if !is_data && is_text(value) && without_spacing(&text) != text {
                    needles.push(Needle { value: without_spacing(&text).into(), with, is_short });
                }
            };
            given.into_iter().for_each(|credential| add(&mut needles, credential));
            // A replay makes anew what the app made of another value, as it does `Authorization: Basic`.
            let sources: Needles =
                needles.iter().filter(|needle| !needle.is_short && !own.is_empty()).cloned().collect();
            let is_made = |value: &[u8]| !sources.search(value, Replacement::Plain, AS_IT_IS).is_empty();
            own.into_iter().filter(|(value, _)| !is_made(value)).for_each(|credential| add(&mut needles, credential));
            needles.into_iter().collect()
        })
    }
}

/// Where text has credentials by their names or shapes, in any encoding.
pub(crate) fn spot(text: &str) -> Vec<Edit> {
    let mut edits = credentials::spot(text.as_bytes(), HIDDEN);
    // JSON within JSON, and a URL within a URL.
    for escaping in [Escaping::Json, Escaping::Percent] {
        let Some(decoded) = escaping.decode(text.as_bytes()) else { continue };
        let inner = credentials::spot(&decoded.bytes, HIDDEN).into_iter();
        edits.extend(inner.map(|Edit { range, with }| Edit { range: decoded.source(range), with }));
    }
    resolve(text.as_bytes(), edits)
}

/// One of the app's own strings stays, since hiding a known text would tell what it is.
fn edit(screen: &mut Screen, find: &dyn Fn(&str) -> Vec<Edit>) {
    glyphs::edit_screen(screen, &|text, is_resource| if is_resource { Vec::new() } else { find(text) });
    let edited = |text: String| apply_to_text(&text, find(&text));
    screen.preferences =
        std::mem::take(&mut screen.preferences).into_iter().map(|(key, value)| (edited(key), edited(value))).collect();
}

fn placeholders_as_bullets(text: &str) -> Vec<Edit> {
    PLACEHOLDER.find_iter(text.as_bytes()).map(|found| Edit { range: found.range(), with: BULLETS.into() }).collect()
}

fn password_of(node: &Node) -> Option<&str> {
    node.text.as_deref().filter(|text| node.password && !text.contains('•'))
}
