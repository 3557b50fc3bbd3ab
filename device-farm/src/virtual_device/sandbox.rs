//! Confines a device with bubblewrap. App code is unverified, so only the operating system can hold it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The id of the user `nobody`.
const UNPRIVILEGED: u32 = 65_534;

/// What a JVM needs of the system. None of it is the user's or a secret.
const SYSTEM: [&str; 8] =
    ["/usr", "/bin", "/lib", "/lib64", "/lib32", "/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs/java"];

/// A bubblewrap that is known to work on this machine.
#[derive(Debug)]
pub(crate) struct Sandbox {
    bubblewrap: PathBuf,
    /// Root's files stay root's in a user namespace, so root really changes user, with this program.
    setpriv: Option<PathBuf>,
}

/// A folder or file of the host, and where the device sees it.
pub(super) struct Mount {
    pub from: PathBuf,
    pub to: PathBuf,
    pub writable: bool,
}

impl Mount {
    pub fn read_only(path: &Path) -> Self {
        Self { from: path.to_owned(), to: path.to_owned(), writable: false }
    }
}

impl Sandbox {
    /// Finds bubblewrap and tries it out, since a container or a kernel setting may forbid it.
    pub(super) fn detect() -> Result<Self, String> {
        let program = |name| retake_jdk::on_path(name).next();
        let bubblewrap = program("bwrap").ok_or("bubblewrap (Linux only) is not installed")?;
        let setpriv =
            is_root().then(|| program("setpriv").ok_or("setpriv (util-linux) is not installed")).transpose()?;
        let sandbox = Self { bubblewrap, setpriv };
        let trial = sandbox.command(&[], Path::new("/bin/true")).stdin(Stdio::null()).output();
        match trial.map_err(|error| format!("bubblewrap does not start: {error}"))? {
            trial if trial.status.success() => Ok(sandbox),
            trial => Err(format!("bubblewrap does not work here: {}", String::from_utf8_lossy(&trial.stderr).trim())),
        }
    }

    /// Gives a command whose program sees only the system's libraries and these mounts, and has no network and no
    /// environment.
    pub(super) fn command(&self, mounts: &[Mount], program: &Path) -> Command {
        let mut command = Command::new(&self.bubblewrap);
        command.env_clear().args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
        command.args(["--unshare-cgroup-try", "--hostname", "localhost", "--die-with-parent", "--new-session"]);
        // Without it Java cannot name a file in any script but Latin.
        command.args(["--setenv", "LC_ALL", "C.UTF-8", "--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]);
        for path in SYSTEM.into_iter().map(PathBuf::from).chain(java_configuration()) {
            make_parents(&mut command, &path);
            command.arg("--ro-bind-try").args([&path, &path]);
        }
        for mount in mounts {
            make_parents(&mut command, &mount.to);
            command.arg(if mount.writable { "--bind" } else { "--ro-bind" }).args([&mount.from, &mount.to]);
        }
        command.args(["--perms", "0755", "--dir", "/mnt", "--symlink", "/sdcard", "/mnt/sdcard"]);
        command.args(["--symlink", "storage/emulated/0", "/sdcard", "--remount-ro", "/", "--chdir", "/"]);
        match &self.setpriv {
            None => command.arg("--unshare-user"),
            Some(setpriv) => command
                .args(["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"])
                .arg(setpriv)
                .args([format!("--reuid={UNPRIVILEGED}"), format!("--regid={UNPRIVILEGED}")])
                .args(["--clear-groups", "--inh-caps=-all"]),
        };
        command.arg("--").arg(program);
        command
    }

    /// Lets the device's user write in a folder of ours.
    pub(super) fn grant_write(&self, folder: &Path) -> std::io::Result<()> {
        #[cfg(unix)]
        if self.setpriv.is_some() {
            return std::os::unix::fs::chown(folder, Some(UNPRIVILEGED), Some(UNPRIVILEGED));
        }
        folder.metadata().map(drop)
    }
}

/// Makes the folders above a mount readable by all. Left to itself, bubblewrap makes them for their owner alone.
fn make_parents(command: &mut Command, path: &Path) {
    for parent in path.ancestors().skip(1).collect::<Vec<_>>().into_iter().rev().skip(1) {
        command.args(["--perms", "0755", "--dir"]).arg(parent);
    }
}

/// Gives the folders in `/etc` where distributions keep a JDK's settings.
fn java_configuration() -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("java")).map(|entry| entry.path())
}

fn is_root() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().any(|line| line.starts_with("Uid:") && line.split_whitespace().nth(2) == Some("0"))
}
