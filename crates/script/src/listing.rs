//! Reads a list of expectations that a person has edited.

use retake_recording::{ListingLine, decode};

use crate::ScriptError;
use crate::yaml::{self, Value};

/// Gives each `name: value` of the file.
pub fn parse_listing(bytes: &[u8]) -> Result<Vec<ListingLine>, ScriptError> {
    let fields = match yaml::documents(&decode(bytes).map_err(ScriptError::not_text)?)?.as_slice() {
        [] => return Err(ScriptError::new(0, "the file is empty")),
        [map] => map.fields(None)?.into_rest(),
        [_, extra, ..] => return Err(extra.error("a list of expectations has no `---`")),
    };
    let line = |field: yaml::Field| match field.value.value {
        Value::Text(value) => Ok(ListingLine { number: field.line, name: field.name, value }),
        _ => Err(field.value.error("a text in quotes is needed here")),
    };
    fields.into_iter().map(line).collect()
}
