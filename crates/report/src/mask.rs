//! Applies what a share link hides to a replay's report. The privacy crate decides what that is in each text.

use retake_device::{Frame, LogLine};
use retake_privacy::{Entered, LinkPolicy, Reason};
use retake_recording::Screen;
use serde::{Deserialize, Serialize};

use crate::{ReplayReport, StepReport};

pub use retake_privacy::HIDDEN;

/// What a link says in place of a step that enters one character.
const KEY_PRESS: &str = "Press a key";

/// What to hide besides passwords and credentials, which are always hidden.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Masking {
    /// What was typed or tapped on a keypad, in its field and wherever it comes up again. The default is true.
    pub typed: bool,
    /// Every text of the app's, and its log.
    pub all_text: bool,
    pub images: bool,
    /// The app's log. The default is true; with false the log is shown, without what else is hidden.
    pub logs: bool,
    /// The bodies and queries of requests. The default is true.
    pub request_bodies: bool,
    /// Texts that are hidden as typed ones are.
    pub phrases: Vec<String>,
}

impl Default for Masking {
    fn default() -> Self {
        Self { typed: true, all_text: false, images: false, logs: true, request_bodies: true, phrases: Vec::new() }
    }
}

/// A [`Masking`] for one replay. The default is a member's, and hides nothing.
#[derive(Debug, Clone, Default)]
pub struct Mask {
    policy: Option<LinkPolicy>,
    hides_keys: bool,
    hides_logs: bool,
    /// Whether key presses must be inferred, since the report's steps do not mark them.
    infers_keys: bool,
}

impl Mask {
    /// Makes the mask for a replay. `replay` is absent until the replay has ended.
    pub fn new(masking: &Masking, replay: Option<&ReplayReport>) -> Self {
        let (typed, keyed) =
            replay.map_or((Some(&[][..]), Some(&[][..])), |it| (it.typed.as_deref(), it.keyed.as_deref()));
        // If it is not known what was entered, it may be anywhere.
        let hides_all_text = masking.all_text || (masking.typed && typed.zip(keyed).is_none());
        let [own, keyed] = [typed, keyed].map(|texts| texts.filter(|_| masking.typed).unwrap_or_default());
        let policy = LinkPolicy {
            entered: Entered::new(own.iter().chain(&masking.phrases).map(String::as_str), keyed),
            hides_fields: hides_all_text || !own.is_empty() || !keyed.is_empty(),
            has_secrets: typed.is_none_or(|typed| typed.iter().any(|text| text.contains("${"))),
            hides_all_text,
            hides_images: masking.images,
            hides_queries: masking.request_bodies || hides_all_text,
        };
        Self {
            policy: Some(policy),
            hides_keys: masking.typed || hides_all_text,
            hides_logs: masking.logs || hides_all_text,
            infers_keys: false,
        }
    }

    /// The mask for a report that has no `keyed`, as those from before schema 5 have not. Its steps tell instead.
    pub fn inferring_keys(masking: &Masking, replay: &ReplayReport, steps: &[StepReport]) -> Self {
        let keys: String = steps.iter().filter_map(tapped_key).collect();
        let keyed = Some((!keys.is_empty()).then_some(keys).into_iter().collect());
        Self { infers_keys: true, ..Self::new(masking, Some(&ReplayReport { keyed, ..replay.clone() })) }
    }

    pub fn hides_nothing(&self) -> bool {
        self.policy.is_none()
    }

    pub fn hides_logs(&self) -> bool {
        self.hides_logs
    }

    /// Masks a name that a member chose.
    pub fn name(&self, name: &str) -> String {
        self.policy.as_ref().map_or_else(|| name.to_owned(), |policy| policy.name(name))
    }

    pub fn tree(&self, screen: &mut Screen) {
        self.policy.iter().for_each(|policy| policy.screen(screen));
    }

    pub fn frame(&self, frame: &mut Frame, screen: Option<&Screen>) {
        self.policy.iter().for_each(|policy| policy.frame(frame, screen));
    }

    /// Masks whole lines of a log. Their times stay, since hiding a known text would tell what it is.
    pub fn log(&self, log: &str) -> String {
        let Some(policy) = &self.policy else { return log.to_owned() };
        let lines = log.lines().filter(|_| !self.hides_logs).map(LogLine::split_time);
        lines.map(|(time, rest)| format!("{time}{}\n", policy.text(rest))).collect()
    }

    pub fn report(&self, report: &mut ReplayReport) {
        let Some(policy) = &self.policy else { return };
        (report.typed, report.keyed, report.trace) = (None, None, None);
        report.log.take_if(|_| self.hides_logs);
        for sentence in report.notices.iter_mut().chain(&mut report.reason) {
            *sentence = policy.reason(Reason::parse(sentence)).to_string();
        }
        if let Some(crash) = &mut report.crash {
            crash.message = crash.message.as_deref().map(|message| policy.text(message));
            let line = |line: &str| if is_stack_frame(line) { line.to_owned() } else { policy.text(line) };
            crash.stack = crash.stack.split('\n').map(line).collect::<Vec<_>>().join("\n");
        }
        report.steps.iter_mut().for_each(|step| self.step(step));
    }

    pub fn step(&self, step: &mut StepReport) {
        let Some(policy) = &self.policy else { return };
        let seems_a_key = tapped_key(step).is_some() || step.description.starts_with("Press key ");
        let hides_key = self.hides_keys && (step.presses_key || (self.infers_keys && seems_a_key));
        for sentence in step.sentences_mut() {
            let reason = Reason::parse(sentence);
            *sentence =
                if hides_key { policy.reason_without_quotations(reason) } else { policy.reason(reason) }.to_string();
        }
        if hides_key {
            (step.description, step.target, step.matched) = (KEY_PRESS.to_owned(), None, None);
        }
        // Where the fingers went tells what was entered on a keypad.
        step.touch.take_if(|_| hides_key || policy.hides_all_text);
        for happening in &mut step.happenings {
            happening.text = policy.reason(Reason::parse(&happening.text)).to_string();
            let masked = |body: &str| if policy.hides_queries { HIDDEN.to_owned() } else { policy.text(body) };
            happening.body = happening.body.as_deref().map(masked);
        }
        // No frame shows them, so a sharer cannot have seen what they hold.
        step.snapshots.clear();
        step.expectations.clear();
    }
}

fn tapped_key(step: &StepReport) -> Option<char> {
    Reason::parse(&step.description).subject().and_then(Entered::key_named).filter(|_| step.target.is_some())
}

/// Tells whether a line is like `\tat app.Cart.total(Cart.java:10)`, which names only code.
fn is_stack_frame(line: &str) -> bool {
    let call = line.strip_prefix("\tat ").and_then(|call| call.strip_suffix(')')?.split_once('('));
    call.is_some_and(|(method, place)| !method.contains(' ') && place.split(' ').count() <= 2)
}
