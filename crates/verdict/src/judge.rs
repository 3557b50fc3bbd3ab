//! Defines the judge, which decides how exactly one replay can be compared with its recording, and compares their
//! texts.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use retake_align::wording::{Translation, Wording, digits, plain, share_a_string};
use retake_align::{Content, Fit};
use retake_privacy::Redactor;
use retake_recording::step::GestureKind;
use retake_recording::{Action, BlobId, ExpectationKind, Node, Recording, RecordingError, Role, Step, Tree};

use crate::pattern::{fits, is_same_but_for_credentials};
use crate::{Contradiction, Setup, Status, StepTrace, Unobservable, Waiver, tolerance};

/// How many recorded screens are cached. A step's are asked for several times, and a recording's are too many to keep.
const KEPT_SCREENS: usize = 4;
/// The most lag, in milliseconds, with which a step is still on time: one frame at 60 Hz, rounded up.
const ON_TIME: u64 = 17;

/// A cache of the recorded screens that were read last.
#[derive(Default)]
pub struct RecordedScreens(RefCell<Vec<(BlobId, Rc<Content>)>>);

/// Judges the steps of one replay of one recording.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub recording: &'a Recording,
    pub setup: &'a Setup,
    /// The replay's redactor. It is applied to recorded screens too, since the recording may have been made without
    /// knowing of a secret that this replay is given.
    pub redactor: &'a Redactor,
    pub screens: &'a RecordedScreens,
}

impl Judge<'_> {
    /// Reads a recorded screen, redacted as this replay's are.
    pub fn screen(&self, id: BlobId) -> Result<Rc<Content>, RecordingError> {
        let kept = &mut *self.screens.0.borrow_mut();
        if let Some((_, content)) = kept.iter().find(|(own, _)| *own == id) {
            return Ok(Rc::clone(content));
        }
        let mut screen = self.recording.screen(id)?;
        self.redactor.live_screen(&mut screen);
        let tree = Tree::new(screen).map_err(|error| RecordingError::Damaged(error.to_string()))?;
        let content = Rc::new(Content::new(Arc::new(tree)));
        kept.truncate(KEPT_SCREENS - 1);
        kept.insert(0, (id, Rc::clone(&content)));
        Ok(content)
    }

    /// Returns how closely the live screen can be expected to resemble the recorded one.
    pub fn fit(&self, recorded: &Tree, live: &Tree) -> Fit {
        let (own, device) = (self.recording.header.device.as_ref(), &self.setup.device);
        // Another version of Android has other fonts and bars.
        let same_font = own.is_none_or(|own| (own.font_scale, own.api) == (device.font_scale, device.api));
        Fit::new(recorded, live, same_font && self.was_simulated() == self.setup.is_simulated, self.is_translated())
    }

    /// Returns whether the replay is in another locale than the recording.
    pub fn is_translated(&self) -> bool {
        let own = self.recording.header.device.as_ref();
        own.is_some_and(|own| !own.locale.eq_ignore_ascii_case(&self.setup.device.locale))
    }

    /// Returns whether the replay is on the very virtual device that made the recording.
    pub fn is_own_device(&self) -> bool {
        let is_named = self.recording.header.device.as_ref().is_some_and(|own| own.name == self.setup.device.name);
        is_named && self.was_simulated() && self.setup.is_simulated
    }

    /// Returns whether the replay is known to run the build that was recorded.
    pub fn is_recorded_build(&self) -> bool {
        self.setup
            .build
            .as_ref()
            .is_some_and(|build| build.sha256.is_some() && build.sha256 == self.recording.header.app.sha256)
    }

    /// Returns whether this very revision of the virtual device has calibrated the recording. On a real device, any
    /// calibration will do.
    pub fn is_calibrated(&self) -> bool {
        let revision = &self.recording.header.calibrated_on;
        revision.is_some() && (*revision == self.setup.revision || !self.setup.is_simulated)
    }

    /// Returns whether the app is given the data and the sources that it had, except for what calibration has varied.
    pub fn has_recorded_inputs(&self) -> bool {
        let header = &self.recording.header;
        let is_calibrated_for = |stream: &String| stream == "random" || (stream == "clock" && self.setup.is_shifted);
        !header.is_altered
            && !self.setup.is_lenient
            && self.setup.live.iter().all(is_calibrated_for)
            && (header.streams || !self.setup.has_network)
    }

    /// Returns whether the replay sets out to give the app all that the recording did, on its device and at its times.
    pub fn reproduces(&self) -> bool {
        self.is_own_device() && self.has_recorded_inputs() && self.setup.live.is_empty() && self.setup.keeps_pace
    }

    /// Returns whether nothing but Retake itself can have changed since the recording was known to replay.
    pub fn is_only_upgraded(&self) -> bool {
        self.reproduces() && self.is_recorded_build() && !self.is_calibrated() && self.recording.is_self_contained()
    }

    /// Returns whether the recording's agent reported toasts and intents. Those of formats 1 and 2 did not.
    pub(crate) fn reports_toasts(&self) -> bool {
        self.recording.header.streams && !self.recording.header.redaction.has_bullets
    }

    /// Returns whether a live label stands for a recorded one of the target of step `index`, even if its text differs.
    pub fn label_agrees(&self, index: usize, recorded: &Node, live: &Node) -> bool {
        let (was, is) = (Wording::of(recorded), Wording::of(live));
        let earlier = self.recording.steps[..=index].iter().flat_map(|step| &step.amendments);
        let mut own =
            earlier.filter(|one| one.kind == ExpectationKind::Label && one.recorded.as_ref() == Some(&was.text));
        !matches!(self.compare(&was, &is), Status::Contradicted(_))
            || own.any(|one| one.becomes.as_ref().is_some_and(|pattern| fits(pattern, &is.text)))
    }

    /// Compares a text that the replay shows (`is`) with the recorded one (`was`).
    pub(crate) fn compare(&self, was: &Wording, is: &Wording) -> Status {
        let texts = [was.text.as_str(), is.text.as_str()];
        if was.text == is.text || is_same_but_for_credentials(texts[0], texts[1]) {
            return Status::Confirmed;
        }
        let header = &self.recording.header;
        // Each version of Android has its own capitals and spaces.
        let is_other_android = header.device.as_ref().is_none_or(|own| own.api != self.setup.device.api);
        let translation = was.translation(is);
        let has_other_template = was.templates != is.templates && !was.resources().is_empty();
        let is_reworded = share_a_string(&was.strings, &is.strings)
            || (translation == Translation::Same
                && has_other_template
                && digits(&was.arguments()) == digits(&is.arguments()));
        match translation {
            Translation::Same if self.is_translated() => Status::Confirmed,
            Translation::LocalFormat if self.is_translated() => Status::Unobservable(Unobservable::LocalFormat),
            // Formats 1 and 2 do not say which resources a text was put together from.
            Translation::Untraced
                if self.is_translated() && header.redaction.has_bullets && !is.resources().is_empty() =>
            {
                Status::Unobservable(Unobservable::LocalFormat)
            }
            Translation::Untraced if self.is_translated() => Status::Unobservable(Unobservable::Untraced),
            _ if is_other_android && plain(texts[0]) == plain(texts[1]) => Status::Confirmed,
            _ if is_reworded => Status::Waived(Waiver::Reworded),
            _ => self.waiver(texts).map_or(Status::Contradicted(Contradiction::Differs), Status::Waived),
        }
    }

    /// Returns the fact of this replay that accounts for the difference between a recorded text and a live one, if any
    /// does.
    pub(crate) fn waiver(&self, texts: [&str; 2]) -> Option<Waiver> {
        let header = &self.recording.header;
        let builds = self.setup.build.as_ref().map(|build| [&header.app, build]);
        match () {
            () if builds.is_some_and(|builds| tolerance::is_other_version(texts, builds)) => Some(Waiver::Version),
            () if header.clock.is_some_and(|clock| tolerance::is_host_time(texts, [clock.wall, self.setup.wall])) => {
                Some(Waiver::HostClock)
            }
            () if header
                .device
                .as_ref()
                .is_some_and(|own| tolerance::is_other_device(texts, [own, &self.setup.device])) =>
            {
                Some(Waiver::Device)
            }
            () => None,
        }
    }

    /// Waives a contradiction between near numbers, if a finger's place in a step up to `index` accounts for it. Any
    /// other status is returned as it is.
    pub(crate) fn allowing_for_position(&self, status: Status, [was, is]: [&str; 2], index: usize) -> Status {
        let is_contradicted = matches!(status, Status::Contradicted(_));
        if is_contradicted && self.follows_positions(index) && tolerance::has_near_numbers(was, is) {
            Status::Waived(Waiver::Position)
        } else {
            status
        }
    }

    /// Returns whether the step's screen was read at the recorded time, which only simulated clocks can ensure.
    pub(crate) fn is_on_time(&self, step: &StepTrace) -> bool {
        step.lag_ms <= ON_TIME && self.setup.is_simulated && self.was_simulated()
    }

    /// Returns whether the step is replayed so exactly that even what follows from the clock and the random numbers
    /// must be as recorded.
    pub(crate) fn is_exact(&self, step: &StepTrace, has_fresh_random: bool) -> bool {
        self.reproduces() && self.is_calibrated() && self.is_on_time(step) && !has_fresh_random
    }

    /// Returns whether the recording was made on a virtual device, in simulated time.
    pub fn was_simulated(&self) -> bool {
        self.recording.header.clock.is_some_and(|clock| clock.simulated)
    }

    /// Returns whether the screen has another size, and a step up to `index` gave the app a finger's place, as a drag
    /// does.
    pub(crate) fn follows_positions(&self, index: usize) -> bool {
        let size = |device: &retake_recording::DeviceInfo| (device.width, device.height);
        let is_by_position = |step: &Step| match (&step.action, step.target.as_ref().map(|target| &target.identity)) {
            (Action::Gesture(gesture), Some(target)) => {
                matches!(gesture.kind, GestureKind::Drag | GestureKind::MultiTouch)
                    || target.role == Role::Slider
                    || (matches!(target.role, Role::View | Role::Surface)
                        && target.labels.is_empty()
                        && !target.in_list)
            }
            _ => false,
        };
        self.recording.header.device.as_ref().map(size) != Some(size(&self.setup.device))
            && self.recording.steps.iter().take(index + 1).any(is_by_position)
    }
}
