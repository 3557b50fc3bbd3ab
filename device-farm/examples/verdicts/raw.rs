//! Whether two replays differ at all, going by their files and by nothing of the verdict's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use retake_verdict::Trace;

use crate::Failure;

/// The bytes of each step's frame and tree, the outputs of each table, file and stream, and how the replay ended.
pub struct Raw(BTreeMap<String, Vec<u8>>);

impl Raw {
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let mut parts = BTreeMap::<String, Vec<u8>>::new();
        for entry in std::fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.starts_with("step-") && name.matches('.').count() == 1 {
                parts.insert(name.clone(), std::fs::read(folder.join(name))?);
            }
        }
        let trace = Trace::read(&mut std::fs::read(folder.join("trace.jsonl"))?.as_slice())?;
        let outputs: BTreeSet<_> =
            trace.outputs.all.iter().map(|it| (it.kind, &it.of, &it.wording.text, it.until.is_some())).collect();
        for (kind, of, text, is_gone) in outputs {
            parts.entry(format!("{} {of}", kind.name())).or_default().extend(format!("{text} {is_gone}\n").bytes());
        }
        parts.insert("end".to_owned(), serde_json::to_vec(&trace.end)?);
        Ok(Self(parts))
    }

    /// The names of the parts in which they differ.
    pub fn differences(&self, other: &Self) -> BTreeSet<String> {
        self.0.keys().chain(other.0.keys()).filter(|name| self.0.get(*name) != other.0.get(*name)).cloned().collect()
    }
}
