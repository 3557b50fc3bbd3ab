//! What to intercept.

mod parse;

use std::fmt;

use retake_dex::{descriptor, mutf8};

/// A mistake in a specification, with its line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct SpecError {
    pub line: usize,
    pub problem: String,
}

/// A list of interceptors. The default one is empty.
#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub(crate) entries: Vec<Entry>,
}

impl Spec {
    /// The most bytes that a file may hold.
    pub const MAX_SIZE: usize = 1 << 20;

    pub fn built_in() -> Self {
        let mut spec = Self::default().with(include_str!("../built-in.interceptors")).expect("a test parses this file");
        spec.entries.iter_mut().for_each(|entry| entry.line = None);
        spec
    }

    /// Adds the entries of a user's file. One for a method that is already listed replaces the earlier one.
    pub fn with(mut self, text: &str) -> Result<Self, SpecError> {
        let added = parse::entries(text)?;
        let keys: foldhash::HashSet<_> = added.iter().map(Entry::key).collect();
        self.entries.retain(|entry| !keys.contains(&entry.key()));
        self.entries.extend(added);
        self.entries.iter_mut().enumerate().for_each(|(number, entry)| entry.number = number);
        Ok(self)
    }
}

/// The kind of place that an interceptor hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Call,
    StaticCall,
    Constructor,
    Callback,
}

/// Who fills a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    In,
    Out,
    Varying,
}

/// One interceptor. Names and descriptors are as a dex has them.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// The interceptor's place in the specification.
    pub number: usize,
    /// Where a user wrote it. Built-in entries have none.
    pub line: Option<usize>,
    pub kind: Kind,
    pub stream: String,
    /// A descriptor.
    pub owner: Vec<u8>,
    pub name: Vec<u8>,
    pub parameters: Vec<(Mode, Vec<u8>)>,
    pub returns: Vec<u8>,
}

impl Entry {
    fn key(&self) -> (bool, Vec<u8>) {
        (self.kind == Kind::Callback, [&self.owner[..], &self.name, &self.descriptor()].concat())
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.parameters.iter().map(|(_, ty)| &ty[..])
    }

    pub fn descriptor(&self) -> Vec<u8> {
        method_descriptor(self.parameter_types(), &self.returns)
    }

    /// The text that `Hook.of` reads.
    pub fn hook(&self) -> Vec<u8> {
        let kind = match self.kind {
            Kind::Call | Kind::StaticCall => "call",
            Kind::Constructor => "constructor",
            Kind::Callback => "callback",
        };
        let modes: String = self.parameters.iter().map(|(mode, _)| ['i', 'o', 'v'][*mode as usize]).collect();
        let (name, descriptor) = (mutf8::decode(&self.name), self.descriptor());
        let (stream, owner, descriptor) = (&self.stream, for_people(&self.owner), mutf8::decode(&descriptor));
        mutf8::encode(&format!("{kind} {stream} {owner} {name} {descriptor} :{modes}"))
    }

    pub fn returns_for_people(&self) -> String {
        if self.kind == Kind::Constructor { "the constructor".into() } else { for_people(&self.returns) }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> = self.parameter_types().map(for_people).collect();
        write!(out, "{}.{}({})", for_people(&self.owner), mutf8::decode(&self.name), parameters.join(", "))
    }
}

pub(crate) fn method_descriptor<'t>(parameters: impl IntoIterator<Item = &'t [u8]>, returns: &'t [u8]) -> Vec<u8> {
    [&b"("[..]].into_iter().chain(parameters).chain([&b")"[..], returns]).flatten().copied().collect()
}

/// The primitive types, each with its descriptor, keyword and wrapper.
pub(crate) const PRIMITIVES: [(&str, &str, &str); 9] = [
    ("Z", "boolean", "Boolean"),
    ("B", "byte", "Byte"),
    ("S", "short", "Short"),
    ("C", "char", "Character"),
    ("I", "int", "Integer"),
    ("J", "long", "Long"),
    ("F", "float", "Float"),
    ("D", "double", "Double"),
    ("V", "void", "Void"),
];

/// A type as Java writes it, but with `$` before a nested class.
pub(crate) fn for_people(ty: &[u8]) -> String {
    let dimensions = ty.iter().take_while(|&&byte| byte == b'[').count();
    let element = match PRIMITIVES.iter().find(|(letter, ..)| letter.as_bytes() == &ty[dimensions..]) {
        Some(&(_, keyword, _)) => keyword.to_owned(),
        None => mutf8::decode(descriptor::class_name(&ty[dimensions..])).replace('/', "."),
    };
    element + &"[]".repeat(dimensions)
}
