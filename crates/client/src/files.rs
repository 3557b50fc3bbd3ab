//! Saves the files of a replay or a search, whose names come from the server.

use std::fs;
use std::path::Path;

use crate::error::ClientError;

/// Returns the name of the file at `url` among those of `route`, unless it would lead out of the folder it is saved in.
pub(crate) fn name_in(url: &str, route: &str) -> Option<String> {
    let (_, name) = url.split_once(&format!("{route}/files/"))?;
    let is_plain = name.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':']));
    is_plain.then(|| name.to_owned())
}

pub(crate) fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<(), ClientError> {
    let path = folder.join(name);
    let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
    written.map_err(|cause| ClientError::Unwritable { path, cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_lead_out_of_its_folder() {
        let name = |name| name_in(&format!("https://retake.example/api/v1/replays/a/files/{name}"), "replays/a");
        assert_eq!(name("01/step-1.png").as_deref(), Some("01/step-1.png"));
        assert!(["", "../a", "/a", "a/./b", "C:a", "a\\b"].into_iter().all(|bad| name(bad).is_none()));
    }
}
