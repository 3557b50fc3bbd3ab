//! What a caller can choose about an exploration.

use std::str::FromStr;
use std::time::Duration;

use regex::{Regex, RegexBuilder};
use retake_recording::state::AppState;
use retake_recording::{Flow, Secrets};
use serde::{Deserialize, Serialize};

/// How an app is to be explored.
#[derive(Debug, Clone)]
pub struct ExploreOptions {
    /// Exploring ends with whichever of these comes first. Diagnosis comes on top.
    pub actions: usize,
    pub time: Option<Duration>,
    pub seed: u64,
    pub strategy: StrategyName,
    pub mode: ExecutionMode,
    /// Verify the crashes, and record the ways to the activities. Without it, only coverage is measured.
    pub proves: bool,
    /// The data that each start of the app finds.
    pub state: Option<AppState>,
    /// A flow that is played at each start, in place of a plain launch.
    pub script: Option<Flow>,
    pub inputs: Vec<InputRule>,
    /// The widgets, activities and actions that are never to be used.
    pub avoid: Vec<TextPattern>,
    pub secrets: Secrets,
}

impl Default for ExploreOptions {
    fn default() -> Self {
        let (time, seed, strategy, mode, state, script, inputs, avoid, secrets) = Default::default();
        Self { actions: 1000, proves: true, time, seed, strategy, mode, state, script, inputs, avoid, secrets }
    }
}

/// How actions are done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExecutionMode {
    /// Handlers are called directly, and animations are off.
    #[default]
    Approximate,
    /// Real input, and the real lifecycle.
    Faithful,
}

/// How the next action is chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyName {
    #[default]
    Guided,
    Random,
    BreadthFirst,
    DepthFirst,
}

/// A regular expression that is looked for in any part of a text, in either case.
#[derive(Debug, Clone)]
pub struct TextPattern(Regex);

/// What to type in the fields whose id, hint or label fits.
#[derive(Debug, Clone)]
pub struct InputRule {
    pub field: TextPattern,
    pub text: String,
}

/// Why a pattern, an input rule or a strategy's name cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRule(String);

impl TextPattern {
    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

impl FromStr for TextPattern {
    type Err = BadRule;

    fn from_str(text: &str) -> Result<Self, BadRule> {
        let built = RegexBuilder::new(text).case_insensitive(true).build().ok().filter(|_| !text.is_empty());
        built.map(Self).ok_or_else(|| BadRule(format!("{text:?} is not a regular expression")))
    }
}

impl FromStr for InputRule {
    type Err = BadRule;

    fn from_str(rule: &str) -> Result<Self, BadRule> {
        let (field, text) = rule.split_once('=').ok_or_else(|| BadRule("write an input as FIELD=TEXT".to_owned()))?;
        Ok(Self { field: field.parse()?, text: text.to_owned() })
    }
}

impl FromStr for StrategyName {
    type Err = BadRule;

    fn from_str(name: &str) -> Result<Self, BadRule> {
        let unknown = |_: serde::de::value::Error| {
            BadRule("the strategies are guided, random, breadth-first and depth-first".to_owned())
        };
        Self::deserialize(serde::de::value::StrDeserializer::new(name)).map_err(unknown)
    }
}
