//! What has to be known about the whole app before one class can be translated.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use retake_dex::opcode::{self, Pool};
use retake_dex::{Class, Dex, StringId, TypeId, Visibility, access, mutf8};

use crate::nesting::Nesting;
use crate::{Redirects, jvm};

/// Bounds every walk up the hierarchy, which hostile input can make circular.
pub const MAX_SUPERTYPES: usize = 256;

/// ART allows no lone surrogate in a class's name, and no compiler writes one that is too long for a zip.
fn fits_in_jar(name: &[u8]) -> bool {
    const LONGEST: usize = 65_000;
    name.len() <= LONGEST && (name.is_ascii() || char::decode_utf16(mutf8::units(name)).all(|c| c.is_ok()))
}

/// A class of the app.
pub struct Source<'a> {
    pub name: &'a [u8],
    pub dex: &'a Dex<'a>,
    pub class: &'a Class<'a>,
    enum_names: OnceLock<HashMap<&'a [u8], StringId>>,
}

impl<'a> Source<'a> {
    pub fn is(&self, flag: u32) -> bool {
        self.class.access & flag != 0
    }

    pub fn superclass(&self) -> &'a [u8] {
        self.class.superclass.and_then(|ty| self.dex.class_name(ty).ok()).unwrap_or(jvm::OBJECT)
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let dex = self.dex;
        self.class.interfaces.iter().filter_map(move |&ty| dex.class_name(ty).ok())
    }

    /// The access flags of the method or field that it declares with this name and descriptor.
    pub fn member(&self, name: &[u8], descriptor: &[u8]) -> Option<u32> {
        let dex = self.dex;
        if descriptor.starts_with(b"(") {
            let matches = |id| {
                let method = dex.method(id).ok()?;
                Some(dex.string(method.name).ok()? == name && dex.method_descriptor(method.proto).ok()? == descriptor)
            };
            self.class.methods.iter().find(|method| matches(method.id) == Some(true)).map(|method| method.access)
        } else {
            let matches = |id| {
                let field = dex.field(id).ok()?;
                Some(dex.string(field.name).ok()? == name && dex.descriptor(field.ty).ok()? == descriptor)
            };
            self.class.fields.iter().find(|field| matches(field.id) == Some(true)).map(|field| field.access)
        }
    }

    /// The name that an enum's constant answers to. R8 renames the field, by which ART finds the constant of an
    /// annotation, but not the name, by which the JVM does.
    pub fn enum_name(&self, field: &[u8]) -> Option<&'a [u8]> {
        self.dex.string(*self.enum_names().get(field)?).ok()
    }

    /// Each field that has an [`Self::enum_name`], with that.
    pub fn enum_constants(&self) -> BTreeMap<&'a [u8], &'a [u8]> {
        self.enum_names().keys().filter_map(|&field| Some((field, self.enum_name(field)?))).collect()
    }

    fn enum_names(&self) -> &HashMap<&'a [u8], StringId> {
        self.enum_names.get_or_init(|| self.scan_enum_names().unwrap_or_default())
    }

    /// Follows each name from its `const-string` into a constructor, and the new object into its field.
    fn scan_enum_names(&self) -> Option<HashMap<&'a [u8], StringId>> {
        let initializer = access::STATIC | access::CONSTRUCTOR;
        let code =
            self.class.methods.iter().find(|method| method.access & initializer == initializer)?.code.as_ref()?;
        // Each register holds the address of the instruction that made its value.
        let (mut made_at, mut text_of, mut names) = (HashMap::default(), HashMap::default(), HashMap::default());
        for instruction in code.instructions().map_while(Result::ok) {
            match instruction.opcode {
                opcode::CONST_STRING | opcode::CONST_STRING_JUMBO => {
                    made_at.insert(instruction.a, instruction.address);
                    text_of.insert(instruction.address, instruction.index);
                }
                opcode::NEW_INSTANCE => drop(made_at.insert(instruction.a, instruction.address)),
                opcode::MOVE_OBJECT..=opcode::MOVE_OBJECT_16 => {
                    made_at.insert(instruction.a, made_at.get(&instruction.b).copied().unwrap_or(u32::MAX));
                }
                opcode::INVOKE_DIRECT | opcode::INVOKE_DIRECT_RANGE => {
                    let mut values = instruction.arguments.iter().map(|register| made_at.get(&register).copied());
                    if let (Some(Some(object)), Some(Some(name))) = (values.next(), values.next())
                        && let Some(&name) = text_of.get(&name)
                    {
                        text_of.insert(object, name);
                    }
                }
                opcode::SPUT_OBJECT => {
                    if let Some(&name) = made_at.get(&instruction.a).and_then(|object| text_of.get(object)) {
                        names.insert(self.dex.string(self.dex.field(instruction.index).ok()?.name).ok()?, name);
                    }
                }
                _ => {}
            }
        }
        Some(names)
    }
}

pub struct Program<'a> {
    pub classes: Vec<Source<'a>>,
    pub redirects: &'a Redirects,
    pub nesting: Nesting<'a>,
    by_name: HashMap<&'a [u8], usize>,
    uses: Uses<'a>,
}

#[derive(Default)]
struct Uses<'a> {
    /// Classes that another package catches or names as a member's owner. ART allows both, and the JVM neither.
    reached_from_outside: HashSet<&'a [u8]>,
    runtime_annotations: HashSet<&'a [u8]>,
    protected_names: HashSet<&'a [u8]>,
}

impl<'a> Program<'a> {
    pub fn new(dexes: &'a [Dex<'a>], redirects: &'a Redirects) -> Self {
        let (mut classes, mut by_name) = (Vec::new(), HashMap::default());
        for (dex, class) in dexes.iter().flat_map(|dex| dex.classes.iter().map(move |class| (dex, class))) {
            if let Some(name) = dex.class_name(class.ty).ok().filter(|name| fits_in_jar(name)) {
                by_name.entry(name).or_insert_with(|| {
                    classes.push(Source { name, dex, class, enum_names: OnceLock::new() });
                    classes.len() - 1
                });
            }
        }
        let mut program = Self { classes, redirects, nesting: Nesting::default(), by_name, uses: Uses::default() };
        program.nesting = Nesting::new(&program);
        let parts = program.classes.par_iter().fold(Uses::default, |mut uses, source| {
            program.survey(source, &mut uses);
            uses
        });
        for part in parts.collect::<Vec<_>>() {
            program.uses.reached_from_outside.extend(part.reached_from_outside);
            program.uses.runtime_annotations.extend(part.runtime_annotations);
            program.uses.protected_names.extend(part.protected_names);
        }
        program
    }

    fn survey(&self, source: &Source<'a>, uses: &mut Uses<'a>) {
        let Source { dex, class, .. } = *source;
        let mut reached: Vec<TypeId> = Vec::new();
        for code in class.methods.iter().filter_map(|method| method.code.as_ref()) {
            reached.extend(code.handlers.iter().flatten().filter_map(|catch| catch.ty));
            reached.extend(code.instructions().map_while(Result::ok).filter_map(|instruction| {
                match instruction.info.pool? {
                    Pool::Field => Some(dex.field(instruction.index).ok()?.class),
                    Pool::Method => Some(dex.method(instruction.index).ok()?.class),
                    _ => None,
                }
            }));
        }
        reached.sort_unstable();
        reached.dedup();
        let reached = reached.into_iter().filter_map(|ty| self.find(dex.class_name(ty).ok()?));
        uses.reached_from_outside.extend(reached.filter(|other| !source.can_see(other)).map(|other| other.name));

        let of_methods = class.methods.iter().flat_map(|m| m.parameter_annotations.iter().chain([&m.annotations]));
        let sets = class.fields.iter().map(|field| &field.annotations).chain(of_methods).chain([&class.annotations]);
        let visible = sets.flatten().filter(|annotation| annotation.visibility == Visibility::Runtime);
        uses.runtime_annotations.extend(visible.filter_map(|annotation| dex.class_name(annotation.body.ty).ok()));

        let protected = |flags: u32| flags & access::PROTECTED != 0;
        let fields =
            class.fields.iter().filter(|f| protected(f.access)).filter_map(|f| Some(dex.field(f.id).ok()?.name));
        let methods = class.methods.iter().filter(|m| protected(m.access));
        let names = fields.chain(methods.filter_map(|m| Some(dex.method(m.id).ok()?.name)));
        uses.protected_names.extend(names.filter_map(|name| dex.string(name).ok()));
    }

    pub fn find(&self, name: &[u8]) -> Option<&Source<'a>> {
        self.by_name.get(name).map(|&index| &self.classes[index])
    }

    /// The class and its superclasses, as far as the app defines them.
    pub fn ancestry(&self, name: &[u8]) -> impl Iterator<Item = &Source<'a>> {
        std::iter::successors(self.find(name), |source| self.find(source.superclass())).take(MAX_SUPERTYPES)
    }

    pub fn must_be_public(&self, source: &Source) -> bool {
        source.is(access::PROTECTED) || self.uses.reached_from_outside.contains(source.name)
    }

    pub fn is_used_at_run_time(&self, annotation: &[u8]) -> bool {
        self.uses.runtime_annotations.contains(annotation)
    }

    pub fn may_be_protected(&self, member: &[u8]) -> bool {
        self.uses.protected_names.contains(member)
    }
}

impl Source<'_> {
    pub fn can_see(&self, other: &Source) -> bool {
        fn package(name: &[u8]) -> &[u8] {
            &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
        }
        other.is(access::PUBLIC) || package(self.name) == package(other.name)
    }
}
