//! A class-data archive: the classes that our own app makes a JVM load, parsed once for all later JVMs.

use std::fs;
use std::path::Path;

use retake_device::Cancel;

use super::backend::VirtualBackend;
use super::runtime::{CLASS_LIST, ClassSource, Runtime};
use crate::cache;
use crate::error::{At, FarmError};
use crate::settings::Progress;

const ARCHIVE: &str = "classes.jsa";

/// Gives the archive of a runtime, and makes it on first use from the class list that `list_classes` gives. Devices run
/// without one too, only slower, so no failure here is theirs.
pub(super) fn find_or_make(
    backend: &VirtualBackend,
    runtime: &Runtime,
    cancel: &Cancel,
    list_classes: impl FnOnce() -> Result<String, FarmError>,
) -> ClassSource {
    let java = runtime.jdk.tool("java");
    let build = java.metadata().and_then(|file| file.modified());
    // A JVM ignores an archive unless each jar still has its time.
    let jars = runtime.entries().map(cache::edition).concat();
    let key = cache::key(&[format!("{:?}", (&runtime.folder, java, build.ok())).as_bytes(), &jars]);
    let entry = backend.cache.get_or_fill("archives", &key, cancel, |entry| {
        backend.settings.report(Progress::Working("Making the virtual device start faster (once)".to_owned()));
        let list = entry.join(CLASS_LIST);
        let made = list_classes()
            .and_then(|listed| fs::write(&list, archivable(&listed)).at(&list))
            .and_then(|()| dump(runtime, entry, cancel));
        backend.settings.report(Progress::Done);
        made
    });
    let archive = entry.inspect_err(|why| tracing::debug!("no class-data archive: {why}")).map(|it| it.join(ARCHIVE));
    archive.ok().filter(|archive| archive.exists()).map_or(ClassSource::Jars, ClassSource::Archive)
}

/// The lines of a JVM's class list that may go into an archive.
///
/// A JVM that has time to exit adds `@cp` lines, which name the calls that it has resolved. From an archive, such a
/// call would go straight to the JDK's own method and pass by the device's patch of it, as that of `Thread.isAlive`.
fn archivable(listed: &str) -> String {
    // The JVM may have been ended in the middle of a line.
    listed.split_inclusive('\n').filter(|line| line.ends_with('\n') && !line.starts_with("@cp ")).collect()
}

/// Makes the archive. A JDK that cannot leaves the entry without it, and is not asked again.
fn dump(runtime: &Runtime, entry: &Path, cancel: &Cancel) -> Result<(), FarmError> {
    let archive = entry.join(ARCHIVE);
    match runtime.dump_archive(&entry.join(CLASS_LIST), &archive, cancel) {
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
