//! Redacts what a draft already holds. A value may turn out to be private only after it was written: a token when it
//! goes out in a header, and a password when it is typed.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter};

use retake_screen::Frame;

use super::Draft;
use crate::blob::{BlobId, parse_screen};
use crate::format::{JOURNAL, STREAMS};
use crate::journal::{Entry, Observation};
use crate::journal_line::JournalLine;
use crate::step::SystemAction;
use crate::streams;

impl Draft {
    /// Redacts the draft again if it may hold something private. One whose recorder is killed is sealed as it lies.
    pub(super) fn revise_if_late(&mut self) -> io::Result<()> {
        if self.redactor.take_lateness() { self.revise() } else { Ok(()) }
    }

    pub(super) fn revise(&mut self) -> io::Result<()> {
        self.revision += 1;
        self.revise_journal()?;
        self.revise_streams()?;
        self.write_state()
    }

    fn revise_journal(&mut self) -> io::Result<()> {
        let mut lines: Vec<_> = JournalLine::parse_all(&fs::read(self.folder.join(JOURNAL))?).collect();
        self.revise_texts(&mut lines)?;
        let (mut journal, mut screens, mut kept) = (Vec::new(), HashMap::new(), HashSet::new());
        for mut line in lines {
            if let JournalLine::Screen { screen, .. }
            | JournalLine::Check { screen, .. }
            | JournalLine::Settled { screen, .. } = &mut line
            {
                let earlier = *screen;
                *screen =
                    screens.get(&earlier).copied().map_or_else(|| self.put_screen(self.read_screen(earlier)?), Ok)?;
                screens.insert(earlier, *screen);
                let (screen, has_changed) = (*screen, *screen != earlier);
                kept.insert(screen.path());
                if let JournalLine::Settled { frame: Some(frame), .. } = &mut line {
                    *frame = self.revise_frame(*frame, screen, has_changed)?;
                    kept.insert(frame.path());
                }
            }
            journal.extend(self.redacted_line(line)?.to_json()?);
        }
        self.replace(JOURNAL, |file| file.write_all(&journal))?;
        self.journal = File::options().append(true).open(self.folder.join(JOURNAL))?;
        for blob in fs::read_dir(self.folder.join("blobs"))? {
            let blob = blob?;
            if !kept.contains(&format!("blobs/{}", blob.file_name().to_string_lossy())) {
                fs::remove_file(blob.path())?;
            }
        }
        Ok(())
    }

    /// Redacts each content of a field in the light of the last that the field went on to have.
    fn revise_texts(&mut self, lines: &mut [JournalLine]) -> io::Result<()> {
        let mut last = String::new();
        for line in lines.iter_mut().rev() {
            if let JournalLine::Input(Entry { observation: Observation::Text { text: Some(text), .. }, .. }) = line {
                if !last.starts_with(text.as_str()) {
                    last.clone_from(text);
                }
                *text = self.noted(self.redactor.typed(text, &last))?;
            }
        }
        Ok(())
    }

    pub(super) fn redacted_line(&mut self, mut line: JournalLine) -> io::Result<JournalLine> {
        match &mut line {
            JournalLine::System { act: SystemAction::Launch(launch), .. } => {
                launch.link =
                    launch.link.as_deref().map(|link| self.noted(self.redactor.data_text(link))).transpose()?;
            }
            JournalLine::Check { check, .. } => *check = check.with_texts(&|text| self.redactor.recorded_text(text)),
            JournalLine::Crash { crash, .. } => *crash = crash.redacted(&self.redactor),
            _ => {}
        }
        Ok(line)
    }

    fn revise_frame(&self, id: BlobId, screen: BlobId, has_screen_changed: bool) -> io::Result<BlobId> {
        let png = fs::read(self.folder.join(id.path()))?;
        let has_more = Frame::text_of_png(&png).map_or(has_screen_changed, |runs| self.redactor.finds_more(&runs));
        let Some(mut frame) = has_more.then(|| Frame::from_png(&png)).flatten() else { return Ok(id) };
        self.redactor.frame(&mut frame, &self.read_screen(screen)?);
        self.put(&frame.to_png())
    }

    fn revise_streams(&mut self) -> io::Result<()> {
        let mut earlier = BufReader::new(File::open(self.folder.join(STREAMS))?);
        let mut revised = BufWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        let mut revise = |event| Ok(self.redacted(event)?.write(None, &mut revised)?);
        streams::read_all(&mut earlier, true, &mut revise).map_err(io::Error::other)?;
        self.streams = BufWriter::new(revised.into_inner()?.persist(self.folder.join(STREAMS))?);
        Ok(())
    }

    fn read_screen(&self, id: BlobId) -> io::Result<crate::Screen> {
        parse_screen(&fs::read(self.folder.join(id.path()))?).map_err(io::Error::other)
    }
}
