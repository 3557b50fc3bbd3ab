//! Does an action, in either mode.

use retake_adapt::finger;
use retake_device::{Act, Capability, Direct, Input, Sight, Theme, Writes};
use retake_record::{Driver, Wanted, scroll_stroke, touch_point};
use retake_recording::screen::Side;
use retake_recording::step::{Launch, SystemAct};
use retake_recording::{NodeRef, Rect, Role, Tree};
use retake_replay::{Going, Stop};

use crate::action::{Action, Setting, Verb};
use crate::control::Control;
use crate::options::ExploreOptions;

/// All in milliseconds.
const LONG_PRESS: u64 = 800;
const DOUBLE_TAP_PAUSE: u64 = 60;
const SWIPE: u64 = 160;
const WAIT: u64 = 3000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Handlers are called directly, and animations are off.
    #[default]
    Approximate,
    /// Real input, and the real lifecycle.
    Faithful,
}

pub(crate) struct Hands<'a, 's, 'd> {
    pub driver: &'a mut Driver<'s, 'd>,
    options: &'a ExploreOptions,
    mode: Mode,
    /// The settings that are not as the device began.
    toggled: Vec<Setting>,
    pub denies_permissions: bool,
    /// What becomes of the app's writes once the user's script has ended, on a device that guards them.
    pub writes: Writes,
}

impl<'a, 's, 'd> Hands<'a, 's, 'd> {
    pub fn new(driver: &'a mut Driver<'s, 'd>, options: &'a ExploreOptions, mode: Mode) -> Self {
        Self { driver, options, mode, toggled: Vec::new(), denies_permissions: false, writes: Writes::Refused }
    }

    /// What can be done to the device on any screen.
    pub fn general_actions(&self) -> Vec<Action> {
        let has_events = self.driver.supports(Capability::SystemEvents);
        let actions = [
            (Action::StopStart, true),
            (Action::Relaunch, true),
            (Action::Toggle(Setting::Rotation), true),
            (Action::Toggle(Setting::Theme), self.driver.profile().api >= 29),
            (Action::Toggle(Setting::Fold), self.driver.profile().folded_size.is_some()),
            (Action::ProcessDeath, self.driver.supports(Capability::ProcessDeath)),
            (Action::PauseResume, has_events),
            (Action::Toggle(Setting::Network), has_events),
            (Action::Toggle(Setting::Storage), has_events),
        ];
        actions.into_iter().filter(|one| one.1).map(|one| one.0).collect()
    }

    /// Gives what shows once the app is at rest. It has diverged if the action cannot be done.
    pub fn perform(&mut self, action: &Action, mode: Mode) -> Going<Sight> {
        let is_scripted = matches!(action, Action::Start { .. }) && self.options.script.is_some();
        self.driver.treat_writes(if is_scripted { Writes::Scripted } else { self.writes })?;
        let direct = if mode == Mode::Approximate { self.shortcut(action)? } else { None };
        if direct.is_none() {
            self.for_real(action)?;
        }
        let sight = self.rest(direct)?;
        self.driver.treat_writes(self.writes).map(|()| sight)
    }

    pub fn rest(&mut self, direct: Option<Direct>) -> Going<Sight> {
        let still = self.mode == Mode::Approximate;
        // Waiting for an idle app costs nothing on simulated time.
        let quiet = if still && !self.driver.supports(Capability::SimulatedTime) { 100 } else { 400 };
        self.driver.rest(&Act { direct, still, quiet, limit: if still { 600 } else { 3000 } })
    }

    fn shortcut(&self, action: &Action) -> Going<Option<Direct>> {
        let (tree, Action::On(control, verb)) = (self.driver.tree(), action) else {
            return Ok(match action {
                Action::PauseResume => Some(Direct::PauseResume),
                Action::StopStart => Some(Direct::StopStart),
                Action::Relaunch => Some(Direct::Recreate),
                _ => None,
            });
        };
        let node = control.find(&tree).ok_or_else(|| absent(control))?;
        Ok(match verb {
            // What is not clickable takes its taps, if at all, from a listener of its parent's.
            Verb::Tap if tree[node].clickable => Some(Direct::Click { node }),
            Verb::LongPress if tree[node].clickable || tree[node].long_clickable => Some(Direct::LongClick { node }),
            Verb::Type(text) => Some(Direct::SetText { node, text: self.driver.secrets().reveal(text) }),
            Verb::Enter if !tree[node].is_virtual => Some(Direct::Enter { node }),
            &Verb::Pick(by) => Some(Direct::Pick { node, by }),
            &Verb::ShowRow(row) => Some(Direct::ShowRow { node, row }),
            _ => None,
        })
    }

    fn for_real(&mut self, action: &Action) -> Going<()> {
        match action {
            &Action::Start { denies_permissions } => {
                self.denies_permissions = denies_permissions;
                match &self.options.script {
                    Some(flow) => self.driver.play(flow),
                    None => self.launch(None),
                }
            }
            Action::On(control, verb) => self.on(control, verb),
            Action::Together(first, second) => {
                let (_, point) = self.reach(first)?;
                let tree = self.driver.tree();
                let other =
                    second.find(&tree).and_then(|node| touch_point(&tree, node)).ok_or_else(|| absent(second))?;
                self.driver.send(finger::together(point, other))
            }
            Action::Back => {
                if self.driver.tree().keyboard.is_some() {
                    self.driver.press(Input::HideKeyboard).and_then(|()| self.rest(None))?;
                }
                self.driver.press(Input::Back)
            }
            &Action::Key(code) => self.driver.send(finger::key(code)),
            Action::Wait => self.driver.wait(WAIT),
            Action::Return => self.launch(None),
            Action::PauseResume => self.driver.system(&SystemAct::Interrupt),
            Action::StopStart => self.leave(&SystemAct::Home),
            Action::ProcessDeath => self.leave(&SystemAct::KillProcess),
            Action::Relaunch => {
                self.toggle(Setting::Rotation).and_then(|()| self.rest(None))?;
                self.toggle(Setting::Rotation)
            }
            Action::Intent(link) => self.launch(Some(link.clone())),
            Action::Broadcast(action) => self.driver.system(&SystemAct::Broadcast { action: action.clone() }),
            &Action::Toggle(setting) => self.toggle(setting),
        }
    }

    fn launch(&mut self, link: Option<String>) -> Going<()> {
        self.driver.system(&SystemAct::Launch(Launch {
            link,
            deny_permissions: self.denies_permissions,
            ..Launch::default()
        }))
    }

    fn leave(&mut self, how: &SystemAct) -> Going<()> {
        self.driver.system(how)?;
        if *how == SystemAct::Home {
            self.rest(None)?;
        }
        self.launch(None)
    }

    fn toggle(&mut self, setting: Setting) -> Going<()> {
        let is_back = self.toggled.extract_if(.., |one| *one == setting).count() > 0;
        self.toggled.extend((!is_back).then_some(setting));
        let profile = self.driver.profile();
        let (width, height) = profile.screen_size();
        self.driver.system(&match setting {
            Setting::Rotation => SystemAct::Rotate { landscape: (width > height) == is_back },
            Setting::Fold => SystemAct::Fold { folded: profile.folded == is_back },
            Setting::Theme => SystemAct::Theme { dark: (profile.theme == Theme::Dark) == is_back },
            Setting::Network => SystemAct::Network { connected: is_back },
            Setting::Storage => SystemAct::Storage { mounted: is_back },
        })
    }

    fn reach(&mut self, control: &Control) -> Going<(NodeRef, finger::Point)> {
        self.driver.reach(&Wanted { find: &|tree| control.find(tree), row: None })
    }

    fn on(&mut self, control: &Control, verb: &Verb) -> Going<()> {
        let (node, point) = self.reach(control)?;
        let tree = self.driver.tree();
        let area = tree.shown(node).and_then(|shown| shown.intersection(tree.touchable())).unwrap_or(tree[node].bounds);
        match *verb {
            Verb::Tap => self.driver.send(finger::tap(point)),
            Verb::DoubleTap => self.driver.send(finger::taps(point, 2, DOUBLE_TAP_PAUSE)),
            Verb::LongPress => self.driver.send(finger::press(point, LONG_PRESS)),
            Verb::Type(ref text) => self.focus(control, node, point).and_then(|()| self.driver.set_text(text)),
            Verb::Enter => {
                self.focus(control, node, point).and_then(|()| self.driver.press(Input::EditorAction { action: None }))
            }
            Verb::Pick(by) => (0..by.abs()).try_for_each(|_| {
                self.driver.send(finger::tap(within(area, 0.5, if by > 0 { 0.9 } else { 0.1 })))?;
                self.rest(None).map(drop)
            }),
            Verb::ShowRow(row) => {
                let find = |tree: &Tree| tree.children(control.find(tree)?).find(|&child| tree[child].row == Some(row));
                self.driver.reach(&Wanted { find: &find, row: Some(row) }).map(drop)
            }
            Verb::Seek(percent) => {
                self.driver.send(finger::tap(within(area, (f32::from(percent) / 100.0).clamp(0.01, 0.99), 0.5)))
            }
            Verb::Slide(side) => {
                match scroll_stroke(&tree, node, side).filter(|_| tree[node].role != Role::Pager) {
                    Some((from, to)) => self.driver.send(finger::drag(from, to)),
                    None => {
                        let edge = if tree[node].role == Role::Drawer { 0.01 } else { 0.15 };
                        let along =
                            if matches!(side, Side::Left | Side::Up) { [edge, 0.85] } else { [1.0 - edge, 0.15] };
                        let [from, to] = along.map(|along| {
                            if side.is_vertical() { within(area, 0.5, along) } else { within(area, along, 0.5) }
                        });
                        self.driver.send(finger::swipe(from, to, SWIPE))
                    }
                }
            }
        }
    }

    fn focus(&mut self, field: &Control, node: NodeRef, point: finger::Point) -> Going<()> {
        if !self.driver.tree()[node].focused {
            self.driver.send(finger::tap(point)).and_then(|()| self.rest(None))?;
        }
        let tree = self.driver.tree();
        let has_focus = field.find(&tree).is_some_and(|node| tree[node].focused);
        if has_focus { Ok(()) } else { Err(Stop::Diverged(format!("{field} does not take the focus"))) }
    }
}

fn absent(control: &Control) -> Stop {
    Stop::Diverged(format!("{control} is not there"))
}

fn within(area: Rect, x: f32, y: f32) -> finger::Point {
    (area.left as f32 + area.width() as f32 * x, area.top as f32 + area.height() as f32 * y)
}
