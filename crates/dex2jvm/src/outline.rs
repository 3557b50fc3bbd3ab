//! Digests of all that the translation of one dex file learns from the others.
//!
//! Whatever [`Program`] can be asked must be in them, or a cache would serve a stale jar.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use retake_dex::Dex;

use crate::digest::{Digest, Facts};
use crate::program::Program;
use crate::source::Source;

/// Each class without its code.
pub struct Outlines<'a> {
    program: &'a Program<'a>,
    by_name: HashMap<&'a [u8], Digest>,
}

impl<'a> Outlines<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self { program, by_name: program.classes.par_iter().map(|source| (source.name, outline(source))).collect() }
    }

    /// `classes` are those of `dexes` that no earlier file defines.
    pub fn around(&self, dexes: &'a [Dex<'a>], classes: &[Source]) -> Digest {
        let (program, mut facts) = (self.program, Facts::default());
        for source in classes {
            let uses = [program.must_be_public(source), program.is_used_at_run_time(source.name)];
            program.nesting.describe(source, facts.add(source.name).add(uses.map(u8::from)));
        }
        let named = dexes.iter().flat_map(|dex| (0..dex.types.len() as u32).filter_map(|ty| dex.class_name(ty).ok()));
        let (mut pending, mut seen): (Vec<_>, _) = (named.collect(), HashSet::default());
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                pending.extend(program.redirects.supertypes(name));
                if let Some(source) = program.find(name) {
                    facts.add(self.by_name[name]);
                    pending.extend(source.interfaces().chain([source.superclass()]));
                }
            }
        }
        facts.digest()
    }
}

fn outline(source: &Source) -> Digest {
    let (Source { dex, class, .. }, mut facts) = (source, Facts::default());
    facts.add(source.name).add(class.access.to_le_bytes()).add(source.superclass());
    source.interfaces().fold(&mut facts, Facts::add);
    for field in &class.fields {
        let Ok(id) = dex.field(field.id) else { continue };
        let name = dex.string(id.name).unwrap_or_default();
        facts.add(name).add(dex.descriptor(id.ty).unwrap_or_default()).add(field.access.to_le_bytes());
    }
    for method in &class.methods {
        let Ok(id) = dex.method(method.id) else { continue };
        let name = dex.string(id.name).unwrap_or_default();
        facts.add(name).add(dex.method_descriptor(id.proto).unwrap_or_default()).add(method.access.to_le_bytes());
    }
    for (field, name) in source.enum_constants() {
        facts.add(field).add(name);
    }
    facts.digest()
}
