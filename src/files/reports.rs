//! A run's reports. From its first moment they say that it has no result, so that none of an earlier run's can stay.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use retake_report::NoResult;
use tempfile::TempDir;

use super::folder::INDEX;
use super::{FileSet, Files, Folder, OutputKind, is_stream, lock, rewrite};
use crate::failure::{Exit, Failure};

const UNDER_WAY: NoResult = NoResult { why: "the run is still under way, or was killed" };

/// What `--out`, `--junit` and `--summary` name.
#[derive(Default)]
pub struct ReportPaths {
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub summary: Option<PathBuf>,
}

/// The reports that a command has claimed and not yet written.
pub struct Reports {
    files: Files,
    junit: Option<ReportFile>,
    summary: Option<ReportFile>,
    folder: Option<Folder>,
    /// The folder when none was named, unless it has been kept.
    temporary: Option<TempDir>,
    has_page: bool,
}

struct ReportFile {
    path: PathBuf,
    /// The open file, which is locked. Absent for a stream.
    file: Option<File>,
}

impl ReportPaths {
    /// Finds the reports that exist, among the words of a command line that could not be parsed.
    pub fn of_words(words: &[OsString]) -> Self {
        let words: Vec<_> = words.iter().filter_map(|word| word.to_str()).take_while(|&word| word != "--").collect();
        let value = |flag: &str| {
            let apart = words.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
            let joined = || words.iter().find_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
            apart.or_else(joined).map(PathBuf::from).filter(|path| path.exists() && !is_stream(path))
        };
        let out = value("--out").filter(|folder| folder.join(INDEX).exists());
        Self { out, junit: value("--junit"), summary: value("--summary") }
    }

    /// Runs a command. If it fails, each report that it has not written says why.
    pub fn around(self, files: Files, command: impl FnOnce(&mut Reports) -> Exit) -> Exit {
        let mut reports = Reports { files, junit: None, summary: None, folder: None, temporary: None, has_page: false };
        let result = reports.claim(self).and_then(|()| command(&mut reports));
        if let Err(failure) = &result {
            reports.fail(&NoResult { why: &failure.detail });
        }
        result
    }
}

impl Reports {
    /// Claims each report. One that is refused must not leave the others as they were, so each is tried.
    fn claim(&mut self, paths: ReportPaths) -> Result<(), Failure> {
        let mut claim = |path: Option<PathBuf>, kind, text: String| {
            path.map(|path| ReportFile::claim(path, &mut self.files, kind, &text)).transpose()
        };
        let junit = claim(paths.junit, OutputKind::Junit, UNDER_WAY.junit());
        let summary = claim(paths.summary, OutputKind::Summary, UNDER_WAY.markdown());
        let folder = paths.out.map_or(Ok(()), |path| self.claim_folder(&path));
        let (junit, summary) = (junit.map(|it| self.junit = it), summary.map(|it| self.summary = it));
        junit.and(summary).and(folder)
    }

    fn claim_folder(&mut self, path: &Path) -> Result<(), Failure> {
        let mut folder = Folder::open(path)?;
        folder.clear(FileSet::Pages, &self.files)?;
        write_page(self.folder.insert(folder).path(), &UNDER_WAY)
    }

    /// Makes room for files with these names, and gives their folder. With no `--out` that is a temporary one.
    pub fn folder_for(&mut self, names: FileSet) -> Result<PathBuf, Failure> {
        if let Some(folder) = &mut self.folder {
            return folder.clear(names, &self.files).map(|()| folder.path().to_owned());
        }
        let made = tempfile::Builder::new().prefix("retake-").tempdir();
        let made = made.map_err(|error| Failure::unwritable(&std::env::temp_dir(), error))?;
        Ok(self.temporary.insert(made).path().to_owned())
    }

    /// Has `write` put the report's pages in the folder, which then stays even if it is a temporary one.
    pub fn write_pages<T>(&mut self, write: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        let written = write()?;
        (self.has_page, _) = (true, self.temporary.take().map(TempDir::keep));
        Ok(written)
    }

    /// Writes the JUnit report. `text` is called only if there is such a report to write.
    pub fn write_junit<E: From<Failure>>(&mut self, text: impl FnOnce() -> Result<String, E>) -> Result<(), E> {
        if let Some(report) = &self.junit {
            report.write(&text()?)?;
        }
        self.junit = None;
        Ok(())
    }

    pub fn write_summary(&mut self, text: &str) -> Result<(), Failure> {
        self.summary.as_ref().map(|report| report.write(text)).transpose()?;
        self.summary = None;
        Ok(())
    }

    /// Writes why there is no result.
    ///
    /// A report that cannot be written still says that there is no result, or is empty.
    fn fail(&self, unfinished: &NoResult<'_>) {
        let _ = self.junit.as_ref().map(|report| report.write(&unfinished.junit()));
        let _ = self.summary.as_ref().map(|report| report.write(&unfinished.markdown()));
        let _ = self.folder.as_ref().filter(|_| !self.has_page).map(|folder| write_page(folder.path(), unfinished));
    }
}

impl ReportFile {
    fn claim(path: PathBuf, files: &mut Files, kind: OutputKind, text: &str) -> Result<Self, Failure> {
        if is_stream(&path) {
            return Ok(Self { path, file: None });
        }
        files.claim(&path, kind)?;
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(|error| Failure::unwritable(&path, error))?;
        lock(&file, &path)?;
        let report = Self { path, file: Some(file) };
        report.write(text).map(|()| report)
    }

    fn write(&self, text: &str) -> Result<(), Failure> {
        let written = match &self.file {
            Some(file) => rewrite(file, text.as_bytes()),
            None => fs::write(&self.path, text),
        };
        written.map_err(|error| Failure::unwritable(&self.path, error))
    }
}

fn write_page(folder: &Path, unfinished: &NoResult<'_>) -> Result<(), Failure> {
    let index = folder.join(INDEX);
    unfinished.html().and_then(|html| fs::write(&index, html)).map_err(|error| Failure::unwritable(&index, error))
}
