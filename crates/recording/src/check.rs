//! Checks: the assertions that a view is visible, or is not.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::selector::Selector;
use crate::tree::Tree;

/// Something that must be true of the screen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Visible(Selector),
    NotVisible(Selector),
}

impl Check {
    pub fn selector(&self) -> &Selector {
        let (Self::Visible(selector) | Self::NotVisible(selector)) = self;
        selector
    }

    pub fn holds(&self, tree: &Tree) -> bool {
        self.selector().find_with_toasts(tree).is_empty() == matches!(self, Self::NotVisible(_))
    }

    /// The same with each text changed, as redacting does.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Visible(selector) => Self::Visible(selector.with_texts(change)),
            Self::NotVisible(selector) => Self::NotVisible(selector.with_texts(change)),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visible(selector) => write!(out, "{selector} is visible"),
            Self::NotVisible(selector) => write!(out, "{selector} is not visible"),
        }
    }
}
