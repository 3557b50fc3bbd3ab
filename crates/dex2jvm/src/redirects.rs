//! The table of calls, fields and classes that the translator points elsewhere.

use foldhash::HashMap;
use retake_dex::{descriptor, mutf8};

/// A mistake in the table of redirects, with its line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct RedirectsError {
    pub line: usize,
    pub problem: String,
}

/// The parsed table of redirects.
#[derive(Debug, Clone, Default)]
pub struct Redirects {
    /// The rules, by the member's name.
    members: HashMap<Vec<u8>, Vec<Rule>>,
    classes: HashMap<Vec<u8>, Vec<u8>>,
    supertypes: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    exempt: Vec<Vec<u8>>,
    entries: String,
}

/// The kind of use that a rule redirects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RuleKind {
    Static,
    Virtual,
    /// The calls that `Virtual` redirects, and `super.` calls too, since nothing can override the method.
    Final,
    Field,
}

/// The redirect of one method or field.
#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub kind: RuleKind,
    pub owner: Vec<u8>,
    pub descriptor: Vec<u8>,
    pub target_owner: Vec<u8>,
    pub target_name: Vec<u8>,
}

impl Rule {
    pub fn target_descriptor(&self) -> Vec<u8> {
        match self.kind {
            RuleKind::Static => self.descriptor.clone(),
            RuleKind::Virtual | RuleKind::Final => [b"(L", &self.owner[..], b";", &self.descriptor[1..]].concat(),
            RuleKind::Field => [b"()", &self.descriptor[..]].concat(),
        }
    }
}

impl Redirects {
    /// Reads a table in the format of `docs/translator.md`.
    pub fn parse(text: &str) -> Result<Self, RedirectsError> {
        let mut table = Self::default();
        for (content, line) in text.lines().zip(1..) {
            let words: Vec<_> = content.split('#').next().unwrap_or_default().split_whitespace().collect();
            if !words.is_empty() {
                table.add(&words).map_err(|problem| RedirectsError { line, problem })?;
                table.entries += &(words.join(" ") + "\n");
            }
        }
        Ok(table)
    }

    fn add(&mut self, words: &[&str]) -> Result<(), String> {
        match *words {
            ["static", from, "->", to] => self.add_member(RuleKind::Static, from, to)?,
            ["virtual", from, "->", to] => self.add_member(RuleKind::Virtual, from, to)?,
            ["final", from, "->", to] => self.add_member(RuleKind::Final, from, to)?,
            ["field", from, "->", to] => self.add_member(RuleKind::Field, from, to)?,
            ["class", from, "->", to] => {
                if self.classes.insert(class_name(from)?, class_name(to)?).is_some() {
                    return Err(format!("{from} is already replaced"));
                }
            }
            ["subtype", child, "of", parent] => {
                self.supertypes.entry(class_name(child)?).or_default().push(class_name(parent)?);
            }
            ["exempt", prefix] => {
                class_name(prefix.trim_end_matches('/'))?;
                self.exempt.push(mutf8::encode(prefix));
            }
            [kind @ ("static" | "virtual" | "final" | "field" | "class"), ..] => {
                return Err(format!("expected `{kind} FROM -> TO`"));
            }
            ["subtype", ..] => return Err("expected `subtype CLASS of CLASS`".into()),
            ["exempt", ..] => return Err("expected `exempt PREFIX`".into()),
            _ => return Err("an entry starts with static, virtual, final, field, class, subtype or exempt".into()),
        }
        Ok(())
    }

    fn add_member(&mut self, kind: RuleKind, from: &str, to: &str) -> Result<(), String> {
        let (path, descriptor) = if kind == RuleKind::Field {
            from.split_once(':')
                .filter(|(_, ty)| *ty != "V" && descriptor::is_valid(ty.as_bytes()))
                .ok_or_else(|| format!("`{from}` is not a field like android/os/Build.MODEL:Ljava/lang/String;"))?
        } else {
            from.find('(')
                .map(|at| from.split_at(at))
                .filter(|(_, ty)| descriptor::split_method(ty.as_bytes()).is_some())
                .ok_or_else(|| format!("`{from}` is not a method like java/lang/Thread.sleep(J)V"))?
        };
        let ((owner, name), (target_owner, target_name)) = (member(path)?, member(to)?);
        let rule = Rule { kind, owner, descriptor: mutf8::encode(descriptor), target_owner, target_name };
        let rules = self.members.entry(name).or_default();
        if rules.iter().any(|other| other.owner == rule.owner && other.descriptor == rule.descriptor) {
            return Err(format!("{from} is already redirected"));
        }
        rules.push(rule);
        Ok(())
    }

    /// The table without its comments and spacing.
    pub(crate) fn entries(&self) -> &str {
        &self.entries
    }

    pub(crate) fn rules_named(&self, name: &[u8]) -> &[Rule] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn replacement(&self, class: &[u8]) -> Option<&[u8]> {
        self.classes.get(class).map(Vec::as_slice)
    }

    pub(crate) fn supertypes(&self, class: &[u8]) -> impl Iterator<Item = &[u8]> {
        self.supertypes.get(class).into_iter().flatten().map(Vec::as_slice)
    }

    pub(crate) fn exempts(&self, class: &[u8]) -> bool {
        self.exempt.iter().any(|prefix| class.starts_with(prefix))
    }
}

fn class_name(text: &str) -> Result<Vec<u8>, String> {
    let valid = descriptor::is_class_name(text.as_bytes());
    valid.then(|| mutf8::encode(text)).ok_or_else(|| format!("`{text}` is not a class name like java/lang/Thread"))
}

fn member(text: &str) -> Result<(Vec<u8>, Vec<u8>), String> {
    let (class, name) = text
        .rsplit_once('.')
        .filter(|(_, name)| !name.is_empty() && !name.contains(['(', ')', '<', '/', ';', ':']))
        .ok_or_else(|| format!("`{text}` is not a class and a member's name, like java/lang/Thread.sleep"))?;
    Ok((class_name(class)?, mutf8::encode(name)))
}
