//! Finds the pool entries that some classes use, and numbers them in the order that a file needs.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashSet;

use crate::model::entry;
use crate::opcode::Pool;
use crate::{
    Annotation, AnnotationBody, Class, Code, Dex, Error, FieldRef, MethodHandle, MethodRef, Proto, Result, Value,
    debug, mutf8,
};

const UNUSED: u32 = u32::MAX;

/// The new index of each entry of the model, for each pool.
pub struct Numbering([Vec<u32>; 7]);

impl Numbering {
    /// Returns an entry's new index. It takes only what the classes use, all of which has been checked.
    #[inline]
    pub fn of(&self, pool: Pool, id: u32) -> u32 {
        self.0[pool as usize][id as usize]
    }

    #[inline]
    fn mark(&mut self, pool: Pool, index: u32) -> Result<()> {
        let Some(slot) = self.0[pool as usize].get_mut(index as usize) else {
            let names = ["string", "type", "prototype", "field", "method", "method handle", "call site"];
            return Err(Error::Index { pool: names[pool as usize], index });
        };
        *slot = 0;
        Ok(())
    }

    fn used(&self, pool: Pool) -> Vec<usize> {
        self.0[pool as usize].iter().enumerate().filter(|(_, slot)| **slot != UNUSED).map(|(id, _)| id).collect()
    }

    /// Numbers a pool's used entries by their new form, and gives those in order without duplicates.
    fn sort<T>(
        &mut self,
        pool: Pool,
        convert: impl Fn(&Self, usize) -> T,
        order: impl Fn(&T, &T) -> Ordering,
    ) -> Vec<T> {
        let mut entries: Vec<_> = self.used(pool).into_iter().map(|id| (convert(self, id), id)).collect();
        // A merge sort, so the run that came from the file costs one pass.
        entries.sort_by(|a, b| order(&a.0, &b.0));
        let mut sorted: Vec<T> = Vec::with_capacity(entries.len());
        for (entry, id) in entries {
            if sorted.last().is_none_or(|last| order(last, &entry).is_ne()) {
                sorted.push(entry);
            }
            self.0[pool as usize][id] = sorted.len() as u32 - 1;
        }
        sorted
    }

    fn mark_value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Array(items) => items.iter().try_for_each(|item| self.mark_value(item)),
            Value::Annotation(body) => self.mark_body(body),
            _ => value.reference().map_or(Ok(()), |(pool, id)| self.mark(pool, id)),
        }
    }

    fn mark_body(&mut self, body: &AnnotationBody) -> Result<()> {
        self.mark(Pool::Type, body.ty)?;
        body.elements.iter().try_for_each(|(name, value)| self.mark(Pool::String, *name).and(self.mark_value(value)))
    }

    fn mark_set(&mut self, set: &[Annotation]) -> Result<()> {
        set.iter().try_for_each(|annotation| self.mark_body(&annotation.body))
    }

    fn mark_code(&mut self, code: &Code, seen_debug: &mut HashSet<*const u8>) -> Result<()> {
        code.for_each_reference(|reference| self.mark(reference.pool, reference.index))?;
        code.handlers.iter().flatten().filter_map(|catch| catch.ty).try_for_each(|ty| self.mark(Pool::Type, ty))?;
        let Some(item) = code.debug_info.as_ref().filter(|item| item.len() < 32 || seen_debug.insert(item.as_ptr()))
        else {
            return Ok(());
        };
        let mut optional = |pool, id: Option<u32>| id.map_or(Ok(()), |id| self.mark(pool, id));
        let mut reader = debug::Reader::new(item)?;
        reader.parameter_names.iter().try_for_each(|&name| optional(Pool::String, name))?;
        while let Some((_, event)) = reader.next_event()? {
            match event {
                debug::Event::StartLocal { name, ty, signature, .. } => {
                    optional(Pool::String, name)?;
                    optional(Pool::Type, ty)?;
                    optional(Pool::String, signature)?;
                }
                debug::Event::File(name) => optional(Pool::String, name)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn mark_class(&mut self, class: &Class, seen_debug: &mut HashSet<*const u8>) -> Result<()> {
        for &ty in [class.ty].iter().chain(&class.superclass).chain(&class.interfaces) {
            self.mark(Pool::Type, ty)?;
        }
        class.source_file.map_or(Ok(()), |name| self.mark(Pool::String, name))?;
        self.mark_set(&class.annotations)?;
        for field in &class.fields {
            self.mark(Pool::Field, field.id)?;
            field.value.iter().try_for_each(|value| self.mark_value(value))?;
            self.mark_set(&field.annotations)?;
        }
        for method in &class.methods {
            self.mark(Pool::Method, method.id)?;
            method.parameter_annotations.iter().chain([&method.annotations]).try_for_each(|set| self.mark_set(set))?;
            method.code.iter().try_for_each(|code| self.mark_code(code, seen_debug))?;
        }
        Ok(())
    }

    /// Marks what the marked entries name. Each pool names only those that come after it here.
    fn mark_dependencies(&mut self, dex: &Dex) -> Result<()> {
        for id in self.used(Pool::CallSite) {
            dex.call_sites[id].iter().try_for_each(|value| self.mark_value(value))?;
        }
        for MethodHandle { kind, member } in self.used(Pool::MethodHandle).into_iter().map(|id| dex.method_handles[id])
        {
            self.mark(if kind.is_field() { Pool::Field } else { Pool::Method }, member)?;
        }
        for MethodRef { class, name, proto } in self.used(Pool::Method).into_iter().map(|id| dex.methods[id]) {
            self.mark(Pool::Type, class).and(self.mark(Pool::String, name)).and(self.mark(Pool::Proto, proto))?;
        }
        for FieldRef { class, name, ty } in self.used(Pool::Field).into_iter().map(|id| dex.fields[id]) {
            self.mark(Pool::Type, class).and(self.mark(Pool::String, name)).and(self.mark(Pool::Type, ty))?;
        }
        for proto in self.used(Pool::Proto).into_iter().map(|id| &dex.protos[id]) {
            proto.parameters.iter().chain([&proto.returns]).try_for_each(|&ty| self.mark(Pool::Type, ty))?;
        }
        self.used(Pool::Type).into_iter().try_for_each(|id| self.mark(Pool::String, dex.types[id]))
    }
}

impl Value {
    pub(super) fn reference(&self) -> Option<(Pool, u32)> {
        Some(match *self {
            Self::MethodType(id) => (Pool::Proto, id),
            Self::MethodHandle(id) => (Pool::MethodHandle, id),
            Self::String(id) => (Pool::String, id),
            Self::Type(id) => (Pool::Type, id),
            Self::Field(id) | Self::Enum(id) => (Pool::Field, id),
            Self::Method(id) => (Pool::Method, id),
            _ => return None,
        })
    }
}

/// The pools of one output file. Their entries hold new indices, except the call sites.
pub struct Pools<'d> {
    pub numbering: Numbering,
    pub strings: Vec<Cow<'d, [u8]>>,
    pub types: Vec<u32>,
    /// The prototypes, each with its short form.
    pub protos: Vec<(Proto, u32)>,
    pub fields: Vec<FieldRef>,
    pub methods: Vec<MethodRef>,
    pub method_handles: Vec<MethodHandle>,
    pub call_sites: Vec<&'d [Value]>,
}

impl<'d> Pools<'d> {
    pub fn new(dex: &'d Dex, classes: &[&Class]) -> Result<Self> {
        let sizes = [
            dex.strings.len(),
            dex.types.len(),
            dex.protos.len(),
            dex.fields.len(),
            dex.methods.len(),
            dex.method_handles.len(),
            dex.call_sites.len(),
        ];
        let mut numbering = Numbering(sizes.map(|size| vec![UNUSED; size]));
        let mut seen_debug = HashSet::default();
        classes.iter().try_for_each(|class| numbering.mark_class(class, &mut seen_debug))?;
        numbering.mark_dependencies(dex)?;

        // The model has no short forms. They are numbered as if they followed its strings, one for each prototype.
        let first_short = dex.strings.len();
        let mut short_forms = vec![Vec::new(); dex.protos.len()];
        for id in numbering.used(Pool::Proto) {
            short_forms[id] = short_form(dex, id as u32)?;
        }
        let proto_marks = numbering.0[Pool::Proto as usize].clone();
        numbering.0[Pool::String as usize].extend(proto_marks);
        let text = |id: usize| {
            dex.strings.get(id).map_or_else(|| short_forms[id - first_short].clone().into(), |s| Cow::from(&**s))
        };

        let strings = numbering.sort(Pool::String, |_, id| text(id), |a, b| mutf8::compare(a, b));
        let types = numbering.sort(Pool::Type, |new, id| new.of(Pool::String, dex.types[id]), Ord::cmp);
        let proto = |new: &Numbering, id: usize| {
            let Proto { returns, parameters } = &dex.protos[id];
            let parameters = parameters.iter().map(|&ty| new.of(Pool::Type, ty)).collect();
            (
                Proto { returns: new.of(Pool::Type, *returns), parameters },
                new.of(Pool::String, (first_short + id) as u32),
            )
        };
        let protos = numbering.sort(Pool::Proto, proto, Ord::cmp);
        let field = |new: &Numbering, id: usize| {
            let FieldRef { class, name, ty } = dex.fields[id];
            FieldRef { class: new.of(Pool::Type, class), name: new.of(Pool::String, name), ty: new.of(Pool::Type, ty) }
        };
        let fields = numbering.sort(Pool::Field, field, Ord::cmp);
        let method = |new: &Numbering, id: usize| {
            let MethodRef { class, name, proto } = dex.methods[id];
            let (class, name) = (new.of(Pool::Type, class), new.of(Pool::String, name));
            MethodRef { class, name, proto: new.of(Pool::Proto, proto) }
        };
        let methods = numbering.sort(Pool::Method, method, Ord::cmp);
        let handle = |new: &Numbering, id: usize| {
            let MethodHandle { kind, member } = dex.method_handles[id];
            MethodHandle { kind, member: new.of(if kind.is_field() { Pool::Field } else { Pool::Method }, member) }
        };
        let method_handles = numbering.sort(Pool::MethodHandle, handle, Ord::cmp);
        // Equal call sites stay apart, since each is linked by itself.
        let call_sites = numbering.sort(Pool::CallSite, |_, id| id, Ord::cmp);
        let call_sites = call_sites.into_iter().map(|id| &dex.call_sites[id][..]).collect();
        Ok(Self { numbering, strings, types, protos, fields, methods, method_handles, call_sites })
    }

    /// Whether every index fits the 16 bits that instructions and tables have for it.
    pub fn fit(&self) -> bool {
        let most = usize::from(u16::MAX);
        let others = [self.fields.len(), self.methods.len(), self.method_handles.len(), self.call_sites.len()];
        self.types.len() <= most && self.protos.len() <= most && others.iter().all(|&count| count <= most + 1)
    }
}

fn short_form(dex: &Dex, id: u32) -> Result<Vec<u8>> {
    let proto = entry(&dex.protos, id, "prototype")?;
    let letter = |&ty| Ok(dex.descriptor(ty)?.first().copied().filter(|&letter| letter != b'[').unwrap_or(b'L'));
    [&proto.returns].into_iter().chain(&proto.parameters).map(letter).collect()
}
