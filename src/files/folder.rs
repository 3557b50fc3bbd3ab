//! The folder of a run's frames and pages. The user may keep files there too, so it has a list of which are Retake's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use regex::Regex;
use retake_device_farm::sha256_of;
use serde::{Deserialize, Serialize};

use super::{FOREIGN, Files, OutputKind, lock, rewrite};
use crate::failure::Failure;

pub(super) const INDEX: &str = "index.html";
/// The list of Retake's files in a folder. Its lock keeps other runs out.
const LIST: &str = ".retake-files.json";

/// Files that a run may write, by their paths within its folder.
#[derive(Clone, Serialize, Deserialize)]
pub enum FileSet {
    Pages,
    /// The files of the replays whose folders have these names.
    Replays(Vec<String>),
    Crashes,
    Races,
}

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// The SHA-256 of each file, by its path.
    files: BTreeMap<String, String>,
    /// What a run has cleared for itself and not yet listed. All that has such a name is that run's, killed or not.
    unlisted: Vec<FileSet>,
}

pub(super) struct Folder {
    path: PathBuf,
    list: List,
    list_file: File,
}

impl Folder {
    /// Takes the folder for this run alone.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let open = || File::options().read(true).write(true).create(true).truncate(false).open(path.join(LIST));
        let list_file =
            fs::create_dir_all(path).and_then(|()| open()).map_err(|error| Failure::unwritable(path, error))?;
        lock(&list_file, path)?;
        let list = serde_json::from_reader(BufReader::new(&list_file)).or_else(|_| List::of_report(path));
        let list = list.map_err(|error| Failure::unwritable(path, error))?;
        let mut folder = Self { path: path.to_owned(), list, list_file };
        folder.list_new_files().map_err(|error| Failure::unwritable(path, error))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes an earlier run's files that have these names, or none of them if one may not be replaced.
    pub fn clear(&mut self, names: FileSet, files: &Files) -> Result<(), Failure> {
        let unwritable = |error| Failure::unwritable(&self.path, error);
        let (found, real) =
            (names.find(&self.path).map_err(unwritable)?, self.path.canonicalize().map_err(unwritable)?);
        for name in &found {
            let path = self.path.join(name);
            files.check_unused(&path, &path.canonicalize().unwrap_or_else(|_| real.join(name)))?;
            let is_empty = path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
            let is_ours = || sha256_of(&path).is_ok_and(|hash| self.list.files.get(name) == Some(&hash));
            if !is_empty && !is_ours() {
                return Err(Failure::bad_output(&path, FOREIGN));
            }
        }
        let matches = names.matcher();
        let is_named = |output: &&PathBuf| output.strip_prefix(&real).is_ok_and(|name| matches(&slashed(name)));
        files.outputs.iter().filter(is_named).try_for_each(|output| files.check_unused(output, output))?;
        found.iter().try_for_each(|name| fs::remove_file(self.path.join(name))).map_err(unwritable)?;
        self.list.unlisted.push(names.clone());
        self.save().map_err(|error| Failure::unwritable(&self.path, error))
    }

    fn list_new_files(&mut self) -> io::Result<()> {
        self.list.files.retain(|name, _| self.path.join(name).exists());
        for names in std::mem::take(&mut self.list.unlisted) {
            self.list.add(&self.path, &names)?;
        }
        Ok(())
    }

    fn save(&self) -> io::Result<()> {
        rewrite(&self.list_file, &serde_json::to_vec(&self.list)?)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // If this fails, the list that is there leaves it to the next run.
        if self.list_new_files().is_ok() {
            let _ = if self.list.files.is_empty() { fs::remove_file(self.path.join(LIST)) } else { self.save() };
        }
    }
}

impl List {
    /// Makes the list of a folder that lacks one, as when a copy left hidden files out.
    ///
    /// If its page is ours, so is the rest.
    fn of_report(folder: &Path) -> io::Result<Self> {
        let mut list = Self::default();
        if OutputKind::Page.is_in(&folder.join(INDEX)) {
            let folders = fs::read_dir(folder)?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
            list.unlisted = vec![FileSet::Pages, FileSet::Replays(folders.collect()), FileSet::Crashes, FileSet::Races];
        }
        Ok(list)
    }

    fn add(&mut self, folder: &Path, names: &FileSet) -> io::Result<()> {
        for name in names.find(folder)? {
            self.files.extend(sha256_of(&folder.join(&name)).map(|hash| (name, hash)));
        }
        Ok(())
    }
}

impl FileSet {
    fn matcher(&self) -> impl Fn(&str) -> bool {
        // A search on several devices, or on a server, has a numbered folder for each.
        let of_search = |files| format!(r"(\d{{2,}}/)?({files})");
        let pattern = match self {
            Self::Pages => r"(index|replay-\d+-step-\d+)\.html".to_owned(),
            Self::Replays(_) => r".*/.*\.(png|json|jsonl|html|log)".to_owned(),
            Self::Crashes => {
                of_search(r"screen-\d{3}\.png|(crash-\d{2,}(-\d)?|path-\d{3,}-\w*)(\.incomplete)?\.(retake|yaml)")
            }
            Self::Races => of_search(r"race-\d{2,}(\.retake|-(recorded|flipped)\.png)"),
        };
        let pattern = Regex::new(&format!("^({pattern})$")).expect("the pattern is valid");
        move |name| match (self, name.split_once('/')) {
            (Self::Replays(folders), Some((folder, _))) if folders.iter().all(|own| own != folder) => false,
            _ => pattern.is_match(name),
        }
    }

    /// Lists the files with these names that exist.
    ///
    /// Only numbered folders are looked in, so that a large one of the user's is not.
    fn find(&self, root: &Path) -> io::Result<Vec<String>> {
        let (matches, mut found, mut folders) = (self.matcher(), Vec::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(root.join(&folder))? {
                let entry = entry?;
                let (path, is_link) = (folder.join(entry.file_name()), entry.file_type()?.is_symlink());
                let name = slashed(&path);
                let is_numbered = name.starts_with(|c: char| c.is_ascii_digit());
                if matches(&name) {
                    found.push(name);
                } else if is_numbered && entry.path().is_dir() && !(is_link && name.contains('/')) {
                    folders.push(path);
                }
            }
        }
        Ok(found)
    }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
