//! The state of reading a flow, and the readers of its plain values: texts, numbers, flags and choices.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use retake_privacy::{Secrets, names_a_secret};

use super::variables;
use crate::yaml::{Fields, Value, Yaml};
use crate::{Env, ScriptError};
use retake_recording::flow::SourceLocation;
use retake_recording::quote;

/// The most commands in a flow once it is written out, since nested repeats multiply.
const MAX_COMMANDS: usize = 20_000;
const MAX_WAIT_MS: u64 = 30 * 60 * 1000;
/// How many times the limit on a script's size its repeats may grow to.
const MAX_GROWTH: u64 = 16;

/// The result of reading a part of a script.
pub(crate) type Parsed<T> = Result<T, ScriptError>;

/// The state of reading one flow with its sub-flows.
pub(crate) struct Parser {
    pub app_id: Option<String>,
    /// The fields of the command being read that any command may have.
    pub optional: bool,
    pub label: Option<String>,
    pub(super) env: Env,
    /// Where sub-flows are looked for. Absent when the flow may name no file.
    pub(super) folder: Option<PathBuf>,
    pub(super) file: Option<String>,
    pub(super) secrets: BTreeMap<String, SourceLocation>,
    pub(super) private_variables: Secrets,
    pub(super) sub_flows: BTreeSet<PathBuf>,
    pub(super) limit: u64,
    pub(super) bytes_read: u64,
    bytes_made: u64,
    commands: usize,
    pub(super) nesting: usize,
}

impl Parser {
    pub fn new(env: &Env, folder: Option<&Path>, limit: u64) -> Self {
        Self {
            app_id: None,
            optional: false,
            label: None,
            env: env.clone(),
            private_variables: Secrets::default(),
            folder: folder.map(Path::to_owned),
            file: None,
            secrets: BTreeMap::new(),
            sub_flows: BTreeSet::new(),
            limit,
            bytes_read: 0,
            bytes_made: 0,
            commands: 0,
            nesting: 0,
        }
    }

    /// An app's id, unless that is a variable with no value, which stands for whichever app is given.
    pub fn app(&self, id: &Yaml) -> Parsed<Option<String>> {
        let (id, unset) = self.expand(id)?;
        Ok(unset.is_empty().then_some(id))
    }

    pub fn common_fields(&mut self, fields: &mut Fields) -> Parsed<()> {
        self.optional |= self.flag(fields, "optional")?.unwrap_or(false);
        if let Some(label) = fields.take("label") {
            self.label = Some(self.text(&label)?);
        }
        Ok(())
    }

    /// Counts commands and bytes against the limits on a flow once it is written out.
    pub(super) fn count(&mut self, commands: usize, bytes: u64, line: usize) -> Parsed<()> {
        self.commands = self.commands.saturating_add(commands);
        self.bytes_made = self.bytes_made.saturating_add(bytes);
        let most_bytes = self.limit.saturating_mul(MAX_GROWTH);
        let limit = if self.commands > MAX_COMMANDS {
            format!("{MAX_COMMANDS} commands")
        } else if self.bytes_made > most_bytes {
            format!("{most_bytes} bytes")
        } else {
            return Ok(());
        };
        Err(ScriptError::new(line, format!("written out, the flow is too long; it may have {limit}")))
    }

    fn expand(&self, value: &Yaml) -> Parsed<(String, Vec<String>)> {
        let Value::Text(text) = &value.value else { return Err(value.error("a value is needed here")) };
        let mut unset = Vec::new();
        let text = variables::expand(text, &self.env, &mut |name| unset.push(name.to_owned()));
        Ok((text.map_err(|message| ScriptError::refused(value.line, message))?, unset))
    }

    /// Reads a text, in which a variable with no value stands for a secret.
    pub fn text(&mut self, value: &Yaml) -> Parsed<String> {
        let (text, unset) = self.expand(value)?;
        self.count(0, text.len() as u64, value.line)?;
        let variable = self.env.iter().find(|(name, known)| **known == text && names_a_secret(name));
        variable.into_iter().for_each(|(name, value)| self.private_variables.insert(name, value));
        for name in unset {
            self.secrets.entry(name).or_insert_with(|| SourceLocation { file: self.file.clone(), line: value.line });
        }
        Ok(text)
    }

    /// A value that must be known now. `expected` completes "is not …".
    pub fn read<T>(&self, value: &Yaml, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        match self.expand(value)? {
            (_, unset) if !unset.is_empty() => {
                Err(value.error(format!("{} has no value; give it with --env", unset[0])))
            }
            (text, _) => parse(text.trim()).ok_or_else(|| value.error(format!("{} is not {expected}", quote(&text)))),
        }
    }

    pub fn choice<T: Clone>(&self, value: &Yaml, choices: &[(&str, T)]) -> Parsed<T> {
        let expected = format!("one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "));
        let chosen =
            |text: &str| choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|c| c.1.clone());
        self.read(value, &expected, chosen)
    }

    pub fn flag(&self, fields: &mut Fields, name: &str) -> Parsed<Option<bool>> {
        let choices = [("true", true), ("false", false), ("yes", true), ("no", false)];
        fields.take(name).map(|value| self.choice(&value, &choices)).transpose()
    }

    pub fn number<T: FromStr>(&self, fields: &mut Fields, name: &str) -> Parsed<Option<T>> {
        let parse = |text: &str| text.replace('_', "").parse().ok();
        fields.take(name).map(|value| self.read(&value, "a number that fits here", parse)).transpose()
    }

    /// Reads a field of milliseconds, and caps it at the longest wait.
    pub fn time(&self, fields: &mut Fields, name: &str, default: u64) -> Parsed<u64> {
        Ok(self.number(fields, name)?.unwrap_or(default).min(MAX_WAIT_MS))
    }
}
