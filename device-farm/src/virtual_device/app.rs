//! An app as a virtual device has it installed: its APK, its translated code, and a folder for its data.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use retake_apk::Apk;
use retake_device::Cancel;
use retake_dex2jvm::Redirects;
use tempfile::TempDir;

use super::host::Host;
use super::runtime::{ASSETS, Runtime};
use super::sandbox::Mount;
use crate::cache;
use crate::error::{At, FarmError};

const REDIRECTS: &str = include_str!("../../virtual/redirects.txt");

/// The device's own folders, which it sees at the root when it is isolated.
const OWN: [&str; 3] = ["data", "storage", "tmp"];

/// Holds the base APK and its splits, and nothing else.
const APKS: &str = "apks";
/// What the agent replays from. The device cannot write to it.
const WORLD: &str = "world";
const BASE: &str = "base.apk";

pub(super) struct InstalledApp {
    package: String,
    apks: PathBuf,
    classes: PathBuf,
    folder: TempDir,
}

/// Where the device finds things.
pub(super) struct Layout {
    pub root: PathBuf,
    pub apk: PathBuf,
    pub classes: PathBuf,
    pub world: PathBuf,
    pub proxy: Option<PathBuf>,
    pub mounts: Vec<Mount>,
}

impl InstalledApp {
    pub fn install(host: &Host, apk: &Path, sha256: &str, cancel: &Cancel) -> Result<Self, FarmError> {
        let app = Apk::open_with(apk, &host.settings.apk_limits.for_rewritten())?;
        let redirects = Redirects::parse(REDIRECTS).map_err(|error| FarmError::Setup(error.to_string()))?;
        let key = cache::key(&[sha256.as_bytes(), APKS.as_bytes(), retake_dex2jvm::cache_key(&redirects).as_bytes()]);
        let entry = host.cache.get_or_fill("classes", &key, cancel, |entry| {
            let dex = app.dex_files()?;
            let mut jar = BufWriter::new(File::create(entry.join("classes.jar")).at(entry)?);
            retake_dex2jvm::translate(&dex.iter().map(Vec::as_slice).collect::<Vec<_>>(), &redirects, &mut jar)?;
            jar.flush().at(entry)?;
            // The device may run as another user, who need not be able to read the original.
            fs::create_dir(entry.join(APKS)).at(entry)?;
            app.extract(entry.join(APKS))?.iter().try_for_each(|apk| share(apk, 0o644).at(apk))
        })?;
        let devices = host.cache.root().join("devices");
        let folder = fs::create_dir_all(&devices).and_then(|()| tempfile::tempdir_in(&devices)).at(&devices)?;
        let package = app.info().package.clone();
        Ok(Self { package, apks: entry.join(APKS), classes: entry.join("classes.jar"), folder })
    }

    /// All that the device can write is below it.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn clear_data(&self) -> Result<(), FarmError> {
        let own = OWN.into_iter().chain([WORLD]).map(|name| self.folder().join(name));
        own.filter(|folder| folder.exists()).try_for_each(|folder| empty(&folder).at(&folder))
    }

    /// Gives the device the files of a folder, in place of any earlier ones.
    pub fn stage(&self, files: Option<&Path>) -> Result<(), FarmError> {
        let world = self.folder().join(WORLD);
        let fill = || {
            fs::create_dir_all(&world).and_then(|()| empty(&world)).and_then(|()| share(&world, 0o755))?;
            files.map(fs::read_dir).transpose()?.into_iter().flatten().try_for_each(|file| {
                let (from, to) = file.map(|file| (file.path(), world.join(file.file_name())))?;
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop)).and_then(|()| share(&to, 0o644))
            })
        };
        fill().at(&world)
    }

    /// Makes the device's folders. Isolated, it has a phone's paths, since apps show them and write them into code.
    pub fn lay_out(&self, host: &Host, runtime: &Runtime, proxy: Option<PathBuf>) -> Result<Layout, FarmError> {
        let sandbox = host.sandbox().ok();
        let own = OWN.map(|name| self.folder().join(name));
        let [_, _, temporary] = &own;
        let _ = empty(temporary);
        for folder in &own {
            fs::create_dir_all(folder).at(folder)?;
            sandbox.map_or(Ok(()), |sandbox| sandbox.hand_over(folder)).at(folder)?;
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(runtime.folder.join(ASSETS), temporary.join(ASSETS)).at(temporary)?;
        // It is there already unless the data is new.
        #[cfg(unix)]
        let _ = std::os::unix::fs::symlink("user/0", self.folder().join("data/data"));
        if sandbox.is_none() {
            let (apk, classes) = (self.apks.join(BASE), self.classes.clone());
            return Ok(Layout {
                root: self.folder().to_owned(),
                apk,
                classes,
                world: self.folder().join(WORLD),
                proxy,
                mounts: Vec::new(),
            });
        }

        let root = PathBuf::from("/");
        let code = root.join("app").join(&self.package);
        let (apk, classes) = (code.join(BASE), root.join("app/classes.jar"));
        let mut mounts: Vec<_> =
            own.into_iter().zip(OWN).map(|(from, name)| Mount { from, to: root.join(name), writable: true }).collect();
        mounts.extend(
            [&runtime.jdk.home, &runtime.jars.robolectric, &runtime.jars.android, &runtime.folder]
                .map(|path| Mount::read_only(path)),
        );
        mounts.push(Mount { from: self.apks.clone(), to: code, writable: false });
        mounts.push(Mount { from: self.classes.clone(), to: classes.clone(), writable: false });
        let world = root.join("app").join(WORLD);
        mounts.push(Mount { from: self.folder().join(WORLD), to: world.clone(), writable: false });
        let inside = proxy.as_ref().map(|_| root.join("app/proxy"));
        if let (Some(from), Some(to), Some(sandbox)) = (proxy, inside.clone(), sandbox) {
            sandbox.hand_over(&from).at(&from)?;
            mounts.push(Mount { from, to, writable: false });
        }
        Ok(Layout { root, apk, classes, world, proxy: inside, mounts })
    }
}

/// The folder itself stays, since a JVM may have it mounted.
fn empty(folder: &Path) -> std::io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| {
        let entry = entry?;
        if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }
    })
}

fn share(file: &Path, mode: u32) -> std::io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    file.metadata().map(drop)
}
