//! A class-data archive: the classes that our own app makes a JVM load, parsed once for all later JVMs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_device::{Cancel, DeviceError, Network, Profile};

use super::device::VirtualDevice;
use super::host::Host;
use super::runtime::Runtime;
use crate::cache;
use crate::error::{At, FarmError};
use crate::settings::Progress;

const ARCHIVE: &str = "classes.jsa";
/// Within the device's temporary folder.
pub(super) const LIST: &str = "classes.txt";

/// Where a JVM's classes come from.
pub(super) enum Classes {
    Jars,
    /// From the jars, and it lists them.
    Listed,
    Archive(PathBuf),
}

/// Devices run without one too, only slower, so no failure here is theirs.
pub(super) fn find_or_make(host: &Arc<Host>, runtime: &Runtime, api: u32, cancel: &Cancel) -> Classes {
    let java = runtime.jdk.tool("java");
    let build = java.metadata().and_then(|file| file.modified());
    // A JVM ignores an archive unless each jar still has its time.
    let jars = runtime.entries().map(cache::edition).concat();
    let key = cache::key(&[format!("{:?}", (&runtime.folder, java, build.ok())).as_bytes(), &jars]);
    let entry = host.cache.get_or_fill("archives", &key, cancel, |entry| {
        host.settings.report(Progress::Working("Making the virtual device start faster (once)".to_owned()));
        let made = list_classes(host, api, &entry.join(LIST), cancel).and_then(|()| dump(runtime, entry, cancel));
        host.settings.report(Progress::Done);
        made
    });
    let archive = entry.inspect_err(|why| tracing::debug!("no class-data archive: {why}")).map(|it| it.join(ARCHIVE));
    archive.ok().filter(|archive| archive.exists()).map_or(Classes::Jars, Classes::Archive)
}

fn list_classes(host: &Arc<Host>, api: u32, list: &Path, cancel: &Cancel) -> Result<(), FarmError> {
    let failed = |why: DeviceError| FarmError::Setup(why.to_string());
    let profile: Profile = format!("pixel-8,api={api}").parse().expect("the level has a runtime");
    let device = VirtualDevice::new(Arc::clone(host), profile, Network::default(), false, cancel.clone());
    let mut device = device.map_err(failed)?;
    device.classes = Some(Classes::Listed);
    crate::sample::exercise(&mut device, &host.cache)?;
    device.jvm = None;
    let listed = fs::read_to_string(device.installed().map_err(failed)?.folder().join("tmp").join(LIST)).at(list)?;
    fs::write(list, archivable(&listed)).at(list)
}

/// The lines of a JVM's class list that may go into an archive.
///
/// A JVM that has time to exit adds `@cp` lines, which name the calls that it has resolved. From an archive, such a call
/// would go straight to the JDK's own method and pass by the device's patch of it, as that of `Thread.isAlive`.
fn archivable(listed: &str) -> String {
    // The JVM may have been ended in the middle of a line.
    listed.split_inclusive('\n').filter(|line| line.ends_with('\n') && !line.starts_with("@cp ")).collect()
}

/// A JDK that cannot make one leaves the entry without it, and is not asked again.
fn dump(runtime: &Runtime, entry: &Path, cancel: &Cancel) -> Result<(), FarmError> {
    let archive = entry.join(ARCHIVE);
    match runtime.dump_archive(&entry.join(LIST), &archive, cancel) {
        Err(FarmError::Setup(why)) => {
            tracing::debug!("the JDK makes no class-data archive: {why}");
            let _ = fs::remove_file(archive);
            Ok(())
        }
        dumped => dumped,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_resolved_call_and_no_half_line_is_archived() {
        let classes = "android/os/HandlerThread id: 1\n@lambda-proxy android/view/View run\n";
        assert_eq!(archivable(&format!("{classes}@cp android/os/HandlerThread 7 13\nandroid/os/Loo")), classes);
    }
}
