//! A user's file of patterns, which docs/replay.md describes.

use serde::{Deserialize, Serialize};

use super::parser::{Parsed, Parser};
use super::yaml::{self, Yaml};
use super::{Env, ScriptError};
use crate::selector::Selector;
use crate::text::decode;

/// To reach a view that is not on the screen, first tap another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserPattern {
    /// What reports call it.
    pub name: String,
    pub to_reach: Selector,
    pub first: Selector,
    /// What takes the tap back. Without it: Back if a window came up, or else the same tap again.
    pub undo: Option<Selector>,
}

impl UserPattern {
    pub const MAX_FILE_BYTES: u64 = 64 << 10;

    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, ScriptError> {
        if bytes.len() as u64 > Self::MAX_FILE_BYTES {
            return Err(ScriptError::too_large(Self::MAX_FILE_BYTES));
        }
        let mut parser = Parser::new(&Env::new(), None, Self::MAX_FILE_BYTES);
        match yaml::documents(&decode(bytes).map_err(ScriptError::not_text)?)?.as_slice() {
            [] => Err(ScriptError::new(0, "the file is empty")),
            [list] => list.list()?.iter().map(|item| Self::read(&mut parser, item)).collect(),
            [_, extra, ..] => Err(extra.error("a file of patterns is one list")),
        }
    }

    fn read(parser: &mut Parser, item: &Yaml) -> Parsed<Self> {
        let mut fields = item.fields(None)?;
        let [name, to_reach, first, undo] = ["name", "toReach", "firstTap", "undo"].map(|name| fields.take(name));
        fields.finish()?;
        let mut needed = |value: Option<Yaml>, name| {
            parser.selector(&value.ok_or_else(|| item.error(format!("`{name}` is missing")))?)
        };
        Ok(Self {
            to_reach: needed(to_reach, "toReach")?,
            first: needed(first, "firstTap")?,
            undo: undo.map(|undo| parser.selector(&undo)).transpose()?,
            name: name.map_or(Ok("custom".to_owned()), |name| parser.text(&name))?,
        })
    }
}
