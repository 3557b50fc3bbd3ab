//! Finds a JDK and Maven on this machine, for the build script and at run time alike.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest JDK that will do. Robolectric's native graphics fail on anything older.
pub const OLDEST_JDK: u32 = 21;

/// A tool that is missing. The message says what to install.
#[derive(Debug, thiserror::Error)]
pub enum MissingTool {
    #[error(
        "no JDK {OLDEST_JDK} or later was found{}: install one (Temurin, or your system's openjdk package) \
         or point JAVA_HOME at it",
        .older.as_ref().map(|jdk| format!(" (the newest is {} in {})", jdk.major, jdk.home.display())).unwrap_or_default()
    )]
    Jdk { older: Option<Jdk> },
    #[error("Maven was not found: install it (your system's maven package) so that `mvn` is on PATH")]
    Maven,
}

/// A JDK on this machine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    pub major: u32,
}

impl Jdk {
    /// The first JDK that is new enough: `JAVA_HOME`, then `PATH`, then the usual install folders.
    pub fn find() -> Result<Self, MissingTool> {
        let from_path = on_path("java").filter_map(|java| Some(java.canonicalize().ok()?.ancestors().nth(2)?.into()));
        Self::first_usable(env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(from_path).chain(installed()))
    }

    fn first_usable(homes: impl Iterator<Item = PathBuf>) -> Result<Self, MissingTool> {
        let mut older: Option<Self> = None;
        for jdk in homes.filter_map(Self::at) {
            if jdk.major >= OLDEST_JDK {
                return Ok(jdk);
            }
            older = older.filter(|best| best.major >= jdk.major).or(Some(jdk));
        }
        Err(MissingTool::Jdk { older })
    }

    fn at(home: PathBuf) -> Option<Self> {
        let major = major_version(&std::fs::read_to_string(home.join("release")).ok()?)?;
        let jdk = Self { home, major };
        (jdk.tool("java").is_file() && jdk.tool("javac").is_file()).then_some(jdk)
    }

    /// The path of `java`, `javac` or another of its programs.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX))
    }

    /// Returns a command that runs Maven in batch mode, on this JDK.
    pub fn maven(&self) -> Result<Command, MissingTool> {
        let mut command = self.maven_with_progress()?;
        command.arg("--batch-mode");
        Ok(command)
    }

    /// Returns a command that runs Maven as on a terminal, where it prints how far each download has got.
    pub fn maven_with_progress(&self) -> Result<Command, MissingTool> {
        let mut command = Command::new(find_maven()?);
        command.env("JAVA_HOME", &self.home);
        // Maven runs are short, so the optimizing compiler only costs time.
        let options = env::var("MAVEN_OPTS").unwrap_or_default();
        command.env("MAVEN_OPTS", format!("-XX:TieredStopAtLevel=1 {options}"));
        Ok(command)
    }
}

pub fn find_maven() -> Result<PathBuf, MissingTool> {
    let name = if cfg!(windows) { "mvn.cmd" } else { "mvn" };
    let in_home = env::var_os("MAVEN_HOME").map(|home| Path::new(&home).join("bin").join(name));
    on_path(name).chain(in_home.filter(|mvn| mvn.is_file())).next().ok_or(MissingTool::Maven)
}

/// Returns every program of this name on `PATH`, in order.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let name = if name.contains('.') { name.to_owned() } else { format!("{name}{}", env::consts::EXE_SUFFIX) };
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(&name)).filter(|program| program.is_file())
}

/// Reads `JAVA_VERSION="21.0.2"` or `JAVA_VERSION="1.8.0_392"` from a JDK's `release` file.
fn major_version(release: &str) -> Option<u32> {
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?.trim().trim_matches('"');
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Where package managers, version managers and Android Studio put their JDKs.
fn installed() -> impl Iterator<Item = PathBuf> {
    const SYSTEM: [&str; 11] = [
        "/usr/lib/jvm",
        "/usr/lib64/jvm",
        "/usr/java",
        "/opt",
        "/opt/java",
        "/opt/homebrew/opt",
        "/usr/local/opt",
        "/Library/Java/JavaVirtualMachines",
        "/Applications",
        r"C:\Program Files\Eclipse Adoptium",
        r"C:\Program Files\Android",
    ];
    const PER_USER: [&str; 7] = [
        ".sdkman/candidates/java",
        ".jdks",
        ".asdf/installs/java",
        ".local/share/mise/installs/java",
        ".local/share/JetBrains/Toolbox/apps",
        "Library/Java/JavaVirtualMachines",
        "",
    ];
    const INSIDE: [&str; 5] =
        ["", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "jbr", "Contents/jbr/Contents/Home"];

    let per_user = env::home_dir().into_iter().flat_map(|home| PER_USER.map(|folder| home.join(folder)));
    SYSTEM.into_iter().map(PathBuf::from).chain(per_user).flat_map(|parent| {
        let mut children: Vec<_> =
            std::fs::read_dir(parent).into_iter().flatten().flatten().map(|e| e.path()).collect();
        children.sort();
        children.into_iter().flat_map(|child| INSIDE.map(|inside| child.join(inside).components().collect()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fake_jdk(parent: &Path, version: &str) -> PathBuf {
        let jdk = Jdk { home: parent.join(version), major: 0 };
        std::fs::create_dir_all(jdk.home.join("bin")).unwrap();
        std::fs::write(jdk.home.join("release"), format!("IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"{version}\"\n")).unwrap();
        for tool in ["java", "javac"] {
            std::fs::write(jdk.tool(tool), "").unwrap();
        }
        jdk.home
    }

    #[test]
    fn an_older_default_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let homes = ["17.0.15", "25-ea", "21.0.2"].map(|version| fake_jdk(folder.path(), version));
        assert_eq!(Jdk::first_usable(homes.into_iter()).unwrap().major, 25);
    }

    #[test]
    fn with_only_older_ones_the_error_names_the_newest_and_what_to_install() {
        let folder = tempfile::tempdir().unwrap();
        let homes = ["1.8.0_392", "17.0.15", "11"].map(|version| fake_jdk(folder.path(), version));
        let message = Jdk::first_usable(homes.into_iter()).unwrap_err().to_string();
        assert!(message.contains("the newest is 17") && message.contains("JAVA_HOME"), "{message}");
    }
}
