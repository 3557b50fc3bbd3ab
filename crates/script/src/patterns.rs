//! Reads a user's file of patterns, which docs/replay.md describes.

use retake_recording::{UserPattern, decode};

use crate::maestro::parser::{Parsed, Parser};
use crate::yaml::{self, Yaml};
use crate::{Env, ScriptError};

/// The largest file of patterns.
pub const MAX_PATTERNS_BYTES: u64 = 64 << 10;

pub fn parse_patterns(bytes: &[u8]) -> Result<Vec<UserPattern>, ScriptError> {
    if bytes.len() as u64 > MAX_PATTERNS_BYTES {
        return Err(ScriptError::too_large(MAX_PATTERNS_BYTES));
    }
    let mut parser = Parser::new(&Env::new(), None, MAX_PATTERNS_BYTES);
    match yaml::documents(&decode(bytes).map_err(ScriptError::not_text)?)?.as_slice() {
        [] => Err(ScriptError::new(0, "the file is empty")),
        [list] => list.list()?.iter().map(|item| read(&mut parser, item)).collect(),
        [_, extra, ..] => Err(extra.error("a file of patterns is one list")),
    }
}

fn read(parser: &mut Parser, item: &Yaml) -> Parsed<UserPattern> {
    let mut fields = item.fields(None)?;
    let [name, to_reach, first, undo] = ["name", "toReach", "firstTap", "undo"].map(|name| fields.take(name));
    fields.finish()?;
    let mut needed =
        |value: Option<Yaml>, name| parser.selector(&value.ok_or_else(|| item.error(format!("`{name}` is missing")))?);
    Ok(UserPattern {
        to_reach: needed(to_reach, "toReach")?,
        first: needed(first, "firstTap")?,
        undo: undo.map(|undo| parser.selector(&undo)).transpose()?,
        name: name.map_or(Ok("custom".to_owned()), |name| parser.text(&name))?,
    })
}
