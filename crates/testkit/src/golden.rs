//! Reads the golden messages, which the Rust and the Java side of each protocol are both tested against.

use std::collections::BTreeMap;
use std::fs;

/// The golden messages of one folder that a test has not yet checked.
pub struct GoldenMessages(BTreeMap<String, String>);

impl GoldenMessages {
    /// Reads a folder of `crates/device/tests/golden`.
    pub fn read(folder: &str) -> Self {
        let files = fs::read_dir(crate::checkout().join("crates/device/tests/golden").join(folder));
        let read = |file: fs::DirEntry| {
            let text = fs::read_to_string(file.path()).expect("a golden message is text");
            (file.file_name().to_string_lossy().replace(".json", ""), text.trim_end().to_owned())
        };
        Self(files.expect("the folder exists").flatten().map(read).collect())
    }

    /// Returns the JSON of a message, and counts it as checked.
    #[track_caller]
    pub fn take(&mut self, name: &str) -> String {
        let Some(json) = self.0.remove(name) else { panic!("{name}.json is missing, or is checked twice") };
        json
    }

    #[track_caller]
    pub fn assert_all_checked(self) {
        assert!(self.0.is_empty(), "no test checks {:?}", self.0.keys());
    }
}

/// Makes an array with a name and an example for each variant of an enum.
///
/// Each entry is `"name": pattern => example`. The patterns form a `match`, so a variant with no entry does not compile.
#[macro_export]
macro_rules! one_of_each {
    ($($name:literal: $pattern:pat => $example:expr),+ $(,)?) => {{
        let examples = [$(($name, $example)),+];
        for (name, example) in &examples {
            assert_eq!(*name, match example { $($pattern => $name),+ });
        }
        examples
    }};
}
