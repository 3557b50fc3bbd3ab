//! All that a device's JVM runs on: a JDK, the fetched jars, our own, and what is made from them once.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use retake_device::Cancel;
use retake_jdk::Jdk;

use super::jars::{self, Jars};
use super::tool;
use crate::cache::{self, Cache};
use crate::error::{At, FarmError};
use crate::settings::{DeviceLimits, FarmSettings, Progress};

const KIND: &str = "runtime";
const OUR_JARS: [(&str, &[u8]); 3] = [
    ("virtual.jar", include_bytes!(concat!(env!("OUT_DIR"), "/virtual/virtual.jar"))),
    ("kernel.jar", include_bytes!(concat!(env!("OUT_DIR"), "/virtual/virtual-kernel.jar"))),
    ("agent.jar", include_bytes!(concat!(env!("OUT_DIR"), "/agent/agent.jar"))),
];
/// Names all that decides a device's pixels: our jars, which fix the fetched ones, and the graphics library's platform.
pub(super) static REVISION: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    use std::env::consts::{ARCH, OS};
    cache::key(&[OUR_JARS[0].1, OUR_JARS[1].1, OUR_JARS[2].1, OS.as_bytes(), ARCH.as_bytes()])
});
const FRAMEWORK: &str = "android-all-instrumented.jar";
const LINKED: &str = "linked.jar";
/// What comes before the fetched jars.
const CLASS_PATH: [&str; 3] = ["virtual.jar", "agent.jar", LINKED];
const ARCHIVE_FLAG: &str = "-XX:SharedArchiveFile=";

/// The folder, within the temporary one, where Robolectric looks for its unpacked fonts and ICU data.
pub(super) const ASSETS: &str = "robolectric-nativeruntime-assets";

const FLAGS: [&str; 19] = [
    // Translated classes have no stack map frames. The operating system is the boundary, not the verifier.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    // Most code runs only a few times, and a device should keep to one core.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-XX:-UsePerfData",
    // Android has many times the names that the JVM expects.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:SymbolTableSize=262144",
    // Standard output is the link to the host.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:-OmitStackTraceInFastThrow",
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.awt.headless=true",
    // Nothing of the host's may show in the app.
    "-Duser.timezone=UTC",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Dfile.encoding=UTF-8",
];

/// The JDK's packages into which Robolectric and the device reach by reflection.
const OPENED: [&str; 12] = [
    "java.io",
    "java.lang",
    "java.lang.reflect",
    "java.net",
    "java.nio",
    "java.security",
    "java.text",
    "java.util",
    "java.util.concurrent",
    "jdk.internal.access",
    "jdk.internal.misc",
    "jdk.internal.ref",
];

/// The file, within a device's temporary folder, in which its JVM lists the classes that it loads.
pub(super) const CLASS_LIST: &str = "classes.txt";

/// Where a JVM's classes come from.
pub(super) enum ClassSource {
    Jars,
    /// They come from the jars, and the JVM lists them.
    Listed,
    Archive(PathBuf),
}

/// The JDK and the jars for one API level, ready to start JVMs from.
pub(crate) struct Runtime {
    pub(super) jdk: Jdk,
    pub(super) jars: Jars,
    api: u32,
    pub(super) folder: PathBuf,
    key: String,
}

impl Runtime {
    /// Finds the JDK, and fetches and links the jars unless the cache has them.
    pub(super) fn set_up(cache: &Cache, api: u32, settings: &FarmSettings, cancel: &Cancel) -> Result<Self, FarmError> {
        let jdk = Jdk::find()?;
        let jars = jars::fetch(cache, &jdk, api, settings, cancel)?;
        let [robolectric, android] = [&jars.robolectric, &jars.android].map(|path| path.as_os_str().as_encoded_bytes());
        let key = cache::key(&[OUR_JARS[0].1, OUR_JARS[2].1, robolectric, android]);
        let mut runtime = Self { jdk, jars, api, folder: PathBuf::new(), key: key.clone() };
        runtime.folder = cache.get_or_fill(KIND, &key, cancel, |folder| {
            runtime.folder = folder.to_owned();
            settings.report(Progress::Working("Setting up the virtual device (once)".to_owned()));
            let made = runtime.make(cancel);
            settings.report(Progress::Done);
            made.inspect_err(|_| runtime.entries().into_iter().for_each(|entry| cache.verify(entry)))
        })?;
        Ok(runtime)
    }

    /// The entries of the cache that it consists of.
    pub(super) fn entries(&self) -> [&Path; 3] {
        [&self.folder, &self.jars.robolectric, &self.jars.android]
    }

    /// Whether the cache still has it. That also marks it as in use, for a server that runs longer than the cache keeps
    /// things.
    pub(super) fn is_cached(&self, cache: &Cache) -> bool {
        cache.find(KIND, &self.key).is_some() && jars::are_fetched(cache, self.api)
    }

    /// The arguments of `java` for a device.
    pub(super) fn device_arguments(
        &self,
        temporary: &Path,
        classes: &ClassSource,
        limits: &DeviceLimits,
    ) -> Result<Vec<OsString>, FarmError> {
        let mut arguments = self.common_arguments(temporary, &CLASS_PATH)?;
        match classes {
            ClassSource::Jars => {}
            ClassSource::Listed => arguments.push(flag("-XX:DumpLoadedClassList=", &temporary.join(CLASS_LIST))),
            ClassSource::Archive(archive) => arguments.push(flag(ARCHIVE_FLAG, archive)),
        }
        arguments.push(format!("-Xmx{}k", limits.heap_bytes / 1024).into());
        arguments.push(flag("-javaagent:", &self.folder.join("virtual.jar")));
        arguments.extend(["dev.retake.device.boot.Main".into(), self.jars.android.join(FRAMEWORK).into()]);
        Ok(arguments)
    }

    pub(super) fn dump_archive(&self, list: &Path, archive: &Path, cancel: &Cancel) -> Result<(), FarmError> {
        let mut arguments = self.common_arguments(&self.folder, &CLASS_PATH)?;
        // Some JDKs refuse to dump with an option about modules.
        arguments.retain(|argument| !argument.as_encoded_bytes().starts_with(b"--"));
        let mut java = Command::new(self.jdk.tool("java"));
        java.args(arguments).args([
            "-Xshare:dump".into(),
            flag("-XX:SharedClassListFile=", list),
            flag(ARCHIVE_FLAG, archive),
        ]);
        tool::run(java, cancel, |_| {})
    }

    fn make(&self, cancel: &Cancel) -> Result<(), FarmError> {
        for (name, bytes) in OUR_JARS {
            fs::write(self.folder.join(name), bytes).at(&self.folder)?;
        }
        let set_up = |ours: &[&str], arguments: &[PathBuf]| {
            let mut java = Command::new(self.jdk.tool("java"));
            java.args(self.common_arguments(&self.folder, ours)?).arg("dev.retake.device.boot.Setup");
            java.arg(self.jars.android.join(FRAMEWORK)).args(arguments);
            tool::run(java, cancel, |_| {})
        };
        set_up(
            &["virtual.jar", "agent.jar"],
            &[self.jars.robolectric.join("shadows-framework.jar"), self.folder.join(LINKED)],
        )?;
        set_up(&CLASS_PATH, &[])
    }

    fn common_arguments(&self, temporary: &Path, ours: &[&str]) -> Result<Vec<OsString>, FarmError> {
        let mut fetched: Vec<_> = fs::read_dir(&self.jars.robolectric)
            .at(&self.jars.robolectric)?
            .flatten()
            .map(|file| file.path())
            .collect();
        fetched.retain(|file| file.extension().is_some_and(|extension| extension == "jar"));
        fetched.sort();
        // The framework has old copies of some libraries, which must not win.
        fetched.push(self.jars.android.join(FRAMEWORK));
        let class_path = std::env::join_paths(ours.iter().map(|jar| self.folder.join(jar)).chain(fetched))
            .map_err(|_| FarmError::Setup(format!("Java cannot use the cache folder {}", self.folder.display())))?;

        let mut arguments: Vec<OsString> = FLAGS.map(OsString::from).into();
        arguments.extend(OPENED.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED").into()));
        arguments.push(format!("-Dretake.api={}", self.api).into());
        arguments.extend((self.jdk.major >= 23).then(|| "--sun-misc-unsafe-memory-access=allow".into()));
        arguments.push(flag("-Djava.io.tmpdir=", temporary));
        arguments.push(flag("-Xbootclasspath/a:", &self.folder.join("kernel.jar")));
        arguments.extend(["-cp".into(), class_path]);
        Ok(arguments)
    }
}

fn flag(name: &str, path: &Path) -> OsString {
    [name.as_ref(), path.as_os_str()].into_iter().collect()
}
