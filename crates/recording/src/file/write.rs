//! Writes a `.retake` file.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::validate::check_times;
use super::{EventLine, fused};
use crate::archive::Archive;
use crate::blob::BlobId;
use crate::error::RecordingError;
use crate::format::{EVENTS, HEADER, JOURNAL, STATE, STREAMS};
use crate::header::header_json;
use crate::journal_line::JournalLine;
use crate::recording::Recording;
use crate::streams::EventVisitor;

impl Recording {
    /// Writes a `.retake` file. Whatever was at `path` stays until the new file is whole.
    pub fn save(&self, path: &Path) -> Result<(), RecordingError> {
        let journal = self.archive.as_ref().filter(|_| !self.is_edited).map(Archive::journal).transpose()?;
        write(self, journal.as_deref().unwrap_or_default(), |id| self.blob(id), |visit| self.each_event(visit), path)
    }
}

/// Writes a recording whose journal, blobs and streams the caller supplies, from a draft or from an earlier file.
pub(crate) fn write(
    recording: &Recording,
    journal: &[u8],
    blob: impl Fn(BlobId) -> Result<Vec<u8>, RecordingError>,
    streams: impl FnOnce(EventVisitor) -> Result<(), RecordingError>,
    path: &Path,
) -> Result<(), RecordingError> {
    check_times(recording)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made by `File::create`, so that it gets the user's usual permissions.
    let file = tempfile::Builder::new().prefix(".retake").make_in(folder, |path| File::create_new(path))?;
    let mut zip = ZipWriter::new(fused::Fused::new(BufWriter::new(file.as_file())));
    put(&mut zip, HEADER, &header_json(&recording.header)?)?;
    put(&mut zip, EVENTS, &events_json(recording)?)?;
    put(&mut zip, JOURNAL, journal)?;
    if let Some(state) = &recording.state {
        put(&mut zip, STATE, state.bytes())?;
    }
    if recording.header.streams {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        zip.start_file(STREAMS, options.compression_level(Some(1)).large_file(true)).map_err(io::Error::other)?;
        let mut out = BufWriter::new(&mut zip);
        streams(&mut |event| Ok(event.write(None, &mut out)?))?;
        out.into_inner().map_err(io::Error::from)?;
    }
    let of_steps = recording.steps.iter().flat_map(|step| step.screens().chain(step.frame()));
    let of_journal = JournalLine::parse_all(journal).filter_map(|line| line.screen());
    for id in of_steps.chain(of_journal).collect::<BTreeSet<_>>() {
        put(&mut zip, &id.path(), &blob(id)?)?;
    }
    zip.finish().map_err(io::Error::other)?.flush()?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}

fn put(zip: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    zip.start_file(name, options).map_err(io::Error::other)?;
    zip.write_all(content)
}

fn events_json(recording: &Recording) -> io::Result<Vec<u8>> {
    let end = [recording.crash.clone().map(EventLine::Crash), Some(EventLine::End { complete: recording.complete })];
    let mut lines = Vec::new();
    for event in recording.steps.iter().map(EventLine::Step).chain(end.into_iter().flatten()) {
        serde_json::to_writer(&mut lines, &event)?;
        lines.push(b'\n');
    }
    Ok(lines)
}
