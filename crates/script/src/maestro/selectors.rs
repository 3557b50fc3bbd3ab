//! How a flow names nodes and points.

use super::parser::{Parsed, Parser};
use crate::ScriptError;
use crate::yaml::{Fields, Yaml};
use retake_recording::Check;
use retake_recording::flow::{Point, TouchLocation};
use retake_recording::{Relation, Selector, Trait};

pub(crate) const RELATIONS: [(&str, Relation); 6] = [
    ("above", Relation::Above),
    ("below", Relation::Below),
    ("leftOf", Relation::LeftOf),
    ("rightOf", Relation::RightOf),
    ("childOf", Relation::ChildOf),
    ("containsChild", Relation::ContainsChild),
];

pub(crate) const TRAITS: [(&str, Trait); 3] =
    [("text", Trait::Text), ("long-text", Trait::LongText), ("square", Trait::Square)];

impl Parser {
    /// A selector that stands as a value of its own.
    pub(crate) fn selector(&mut self, value: &Yaml) -> Parsed<Selector> {
        let mut fields = value.fields(Some("text"))?;
        self.common_fields(&mut fields)?;
        let selector = self.selector_in(&mut fields);
        fields.finish().and(selector)
    }

    /// A selector whose fields lie among those of its command.
    pub(crate) fn selector_in(&mut self, fields: &mut Fields) -> Parsed<Selector> {
        self.optional_selector(fields)?.ok_or_else(|| nothing_named(fields))
    }

    pub(crate) fn place(&mut self, fields: &mut Fields) -> Parsed<TouchLocation> {
        let place = TouchLocation { point: self.point(fields, "point")?, selector: self.optional_selector(fields)? };
        if place == TouchLocation::default() { Err(nothing_named(fields)) } else { Ok(place) }
    }

    pub(crate) fn point(&self, fields: &mut Fields, name: &str) -> Parsed<Option<Point>> {
        fields.take(name).map(|point| self.read(&point, "a point like 50%,80% or 120,300", Point::parse)).transpose()
    }

    /// The `visible` and `notVisible` of a wait or a condition.
    pub(crate) fn checks(&mut self, fields: &mut Fields) -> Parsed<Vec<Check>> {
        let visible = fields.take("visible").map(|value| self.selector(&value).map(Check::Visible));
        let hidden = fields.take("notVisible").map(|value| self.selector(&value).map(Check::NotVisible));
        visible.into_iter().chain(hidden).collect()
    }

    fn optional_selector(&mut self, fields: &mut Fields) -> Parsed<Option<Selector>> {
        if let Some(css) = fields.take("css") {
            return Err(ScriptError::refused(css.line, "`css` is for web pages"));
        }
        let mut selector = Selector {
            text: self.pattern(fields, "text")?,
            id: self.pattern(fields, "id")?,
            index: self.number(fields, "index")?,
            enabled: self.flag(fields, "enabled")?,
            checked: self.flag(fields, "checked")?,
            focused: self.flag(fields, "focused")?,
            selected: self.flag(fields, "selected")?,
            width: self.number(fields, "width")?,
            height: self.number(fields, "height")?,
            tolerance: self.number(fields, "tolerance")?.unwrap_or(0),
            ..Selector::default()
        };
        if let Some(traits) = fields.take("traits") {
            let named =
                |name: &str| TRAITS.iter().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| known.1);
            let all = |text: &str| text.split_whitespace().map(named).collect();
            selector.traits = self.read(&traits, "a list of the traits text, long-text and square", all)?;
        }
        for (name, relation) in RELATIONS {
            if let Some(other) = fields.take(name) {
                selector.relations.push((relation, self.selector(&other)?));
            }
        }
        if let Some(descendants) = fields.take("containsDescendants") {
            for other in descendants.list()? {
                selector.relations.push((Relation::ContainsDescendant, self.selector(other)?));
            }
        }
        Ok((selector != Selector::default()).then_some(selector))
    }

    fn pattern(&mut self, fields: &mut Fields, name: &str) -> Parsed<Option<String>> {
        let Some(value) = fields.take(name) else { return Ok(None) };
        let pattern = self.text(&value)?;
        if Selector::is_unsupported_pattern(&pattern) {
            let message = "this regular expression is too large, or uses look-around, back-references or \\Q";
            return Err(ScriptError::refused(value.line, message));
        }
        Ok(Some(pattern))
    }
}

/// Makes the error for a command that names no view. A misspelt field is the likelier mistake, so that is named first.
fn nothing_named(fields: &Fields) -> ScriptError {
    fields.unread().unwrap_or_else(|| ScriptError::new(fields.line, "say which view is meant, by `text` or `id`"))
}
