//! Starting a device's JVM, in the sandbox if there is one.

use std::path::Path;
use std::process::Command;

use retake_device::DeviceError;

use super::app::InstalledApp;
use super::archive::Classes;
use super::host::Host;
use super::jvm::Jvm;
use super::runtime::Runtime;
use super::sandbox::Mount;
use super::session::Session;

/// What cannot change once a JVM has started.
pub(super) struct Manner<'a> {
    pub classes: &'a Classes,
    pub is_reusable: bool,
    pub sees_accesses: bool,
}

impl Manner<'_> {
    /// `root` is where the JVM sees the app's folder.
    pub fn start(
        &self,
        host: &Host,
        runtime: &Runtime,
        app: &InstalledApp,
        mut mounts: Vec<Mount>,
        root: &Path,
    ) -> Result<Session, DeviceError> {
        if let Classes::Archive(archive) = self.classes {
            mounts.push(Mount::read_only(archive));
        }
        let java = runtime.jdk.tool("java");
        let mut command = match host.sandbox() {
            Ok(sandbox) => sandbox.command(&mounts, &java),
            Err(_) => unconfined(&java, app.folder()),
        };
        command.arg(format!("-Dretake.reusable={}", self.is_reusable));
        command.arg(format!("-Dretake.accesses={}", self.sees_accesses));
        command.args(runtime.device_arguments(&root.join("tmp"), self.classes, &host.settings.limits)?);
        let jvm = Jvm::start(command).map_err(|error| DeviceError::Fault(format!("cannot start Java: {error}")))?;
        Ok(Session::new(jvm, app.folder()))
    }
}

/// With no sandbox, the app at least does not see our environment, which may hold tokens.
fn unconfined(java: &Path, folder: &Path) -> Command {
    let mut command = Command::new(java);
    command.current_dir(folder).env_clear().env("LC_ALL", "C.UTF-8");
    // The framework works out the app's folders from these, and would otherwise use the host's own `/data`.
    command.env("ANDROID_DATA", folder.join("data")).env("ANDROID_STORAGE", folder.join("storage"));
    command.envs(std::env::var_os("SystemRoot").map(|windows| ("SystemRoot", windows)));
    command
}
