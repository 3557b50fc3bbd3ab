//! Changes to a device's settings, each with the command that undoes it.
//!
//! Those commands are on the device before the change is made, so whoever has it next undoes what a host that died
//! has left.

use retake_adb::Handle;
use retake_adb::outputs::{self, Overridable};
use retake_device::{Change, DeviceError, Orientation, Profile, RealDevice, Theme};

use super::describe::night_mode;
use crate::conversation::to_json;

const UNDO_FILE: &str = "/data/local/tmp/retake-undo.json";
/// With power from a charger, USB or a pad.
const STAY_ON: &str = "7";

type Done = Result<(), DeviceError>;

pub(super) struct Adjustments {
    handle: Handle,
    /// Whether it is wider than tall when it is held the natural way.
    is_wide: bool,
    /// The name of what was changed, and the command, in the order of changing.
    undo: Vec<(String, Vec<String>)>,
}

impl Adjustments {
    pub fn new(handle: &Handle, profile: &Profile) -> Self {
        Self { handle: handle.clone(), is_wide: profile.size.0 > profile.size.1, undo: Vec::new() }
    }

    /// Makes a device what the profile says, but for the language, which goes with the app.
    pub fn impose(&mut self, device: &RealDevice, profile: &Profile) -> Done {
        self.setting("global", "stay_on_while_plugged_in", STAY_ON)?;
        self.setting("secure", "immersive_mode_confirmations", "confirmed")?;
        if profile.folded {
            self.change(&Change::Fold { folded: true })?;
        }
        if profile.size != device.size {
            self.display("size", &format!("{}x{}", profile.size.0, profile.size.1))?;
        }
        if profile.dpi != device.dpi {
            self.display("density", &profile.dpi.to_string())?;
        }
        if profile.font_scale != device.font_scale {
            self.setting("system", "font_scale", &profile.font_scale.to_string())?;
        }
        if profile.theme != device.theme {
            self.change(&Change::Theme { theme: profile.theme })?;
        }
        self.setting("system", "accelerometer_rotation", "0")?;
        let natural = if self.is_wide { Orientation::Landscape } else { Orientation::Portrait };
        self.change(&Change::Rotate { orientation: profile.orientation.unwrap_or(natural) })
    }

    pub fn change(&mut self, change: &Change) -> Done {
        let unsupported = |what: &str| DeviceError::Unsupported(format!("this device cannot {what}"));
        match *change {
            Change::Rotate { orientation } => {
                let is_natural = (orientation == Orientation::Landscape) == self.is_wide;
                self.setting("system", "user_rotation", if is_natural { "0" } else { "1" })
            }
            Change::Theme { theme } => {
                let before = night_mode(&self.handle)?.ok_or_else(|| unsupported("change its theme"))?;
                let wanted = if theme == Theme::Dark { "yes" } else { "no" };
                self.run("theme", &["cmd", "uimode", "night", wanted], &["cmd", "uimode", "night", &before])?;
                let holds = night_mode(&self.handle)?.as_deref() == Some(wanted);
                if holds { Ok(()) } else { Err(unsupported("change its theme")) }
            }
            Change::Fold { folded } => {
                let states = self.handle.try_run(&["cmd", "device_state", "print-states"])?.text;
                let state = outputs::posture(&states, if folded { "CLOSED" } else { "OPENED" });
                let state = state.ok_or_else(|| DeviceError::Refused("this device does not fold".to_owned()))?;
                self.run("fold", &["cmd", "device_state", "state", state], &["cmd", "device_state", "state", "reset"])
            }
            Change::Home => Ok(self.handle.run(&["input", "keyevent", "KEYCODE_HOME"]).map(drop)?),
            Change::KillProcess => Err(unsupported("end the app's process and keep its saved state")),
            Change::Interrupt | Change::Broadcast { .. } | Change::Network { .. } | Change::Storage { .. } => {
                Err(unsupported("stand in for the system's events"))
            }
        }
    }

    /// Has a command run at the end too.
    pub fn at_the_end(&mut self, name: &str, undo: &[&str]) -> Done {
        if self.undo.iter().all(|(changed, _)| changed != name) {
            self.undo.push((name.to_owned(), undo.iter().map(|&word| word.to_owned()).collect()));
            let commands: Vec<_> = self.undo.iter().map(|(_, command)| command).collect();
            self.handle.push(&to_json(&commands)?[..], UNDO_FILE)?;
        }
        Ok(())
    }

    fn setting(&mut self, table: &str, name: &str, value: &str) -> Done {
        let put = ["settings", "put", table, name, value];
        match self.handle.run(&["settings", "get", table, name])?.trim() {
            before if before == value => Ok(()),
            // Android reads this one only when it is written.
            "null" if name == "font_scale" => self.run(name, &put, &["settings", "put", table, name, "1.0"]),
            "null" => self.run(name, &put, &["settings", "delete", table, name]),
            before => self.run(name, &put, &["settings", "put", table, name, before]),
        }
    }

    /// Android silently takes the nearest value that it allows.
    fn display(&mut self, what: &str, value: &str) -> Done {
        let printed = self.handle.run(&["wm", what])?;
        let before = Overridable::of(&printed).and_then(|it| it.overridden).unwrap_or("reset");
        self.run(what, &["wm", what, value], &["wm", what, before])?;
        match Overridable::of(&self.handle.run(&["wm", what])?) {
            Some(now) if now.current() == value => Ok(()),
            _ => Err(DeviceError::Unsupported(format!("this device does not take the {what} {value}"))),
        }
    }

    fn run(&mut self, name: &str, command: &[&str], undo: &[&str]) -> Done {
        self.at_the_end(name, undo)?;
        Ok(self.handle.run(command).map(drop)?)
    }
}

/// Only the shell can write the file, so no app has chosen its commands.
pub(super) fn undo_leftovers(handle: &Handle) -> Done {
    let Some(file) = handle.pull(UNDO_FILE)? else { return Ok(()) };
    for command in serde_json::from_slice::<Vec<Vec<String>>>(&file).unwrap_or_default().iter().rev() {
        handle.try_run(&command.iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    Ok(handle.run(&["rm", "-f", UNDO_FILE]).map(drop)?)
}
